//! Sums as the positions of one ruleset, for misère play.
//!
//! Each component gets a number, and a sum is the sorted numbers of its components. One with no
//! move is left out, since it changes no sum's options.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use foldhash::HashMap;
use smallvec::SmallVec;

use crate::ruleset::{Component, Options, Ruleset};
use crate::stop::Stop;
use crate::{Budget, Undecided};

const MOST_PARTS: usize = 256;

type Sum = SmallVec<[u64; 4]>;

#[derive(Debug, Default)]
pub(super) struct Sums(Mutex<Register>);

#[derive(Debug, Default)]
struct Register {
    /// `None` for a component with no move.
    numbers: HashMap<Component, Option<u64>>,
    /// Each component, with its options once they have been asked for.
    components: Vec<(Component, Option<Arc<[Sum]>>)>,
}

impl Register {
    fn sum(
        &mut self,
        parts: impl IntoIterator<Item = Component>,
        budget: &Budget,
    ) -> Result<Sum, Stop> {
        let mut sum = Sum::new();
        for part in parts {
            if let Some(&number) = self.numbers.get(&part) {
                sum.extend(number);
                continue;
            }
            budget.check()?;
            let can_move = listed(&part, budget)?.count() > 0;
            let number = can_move.then_some(self.components.len() as u64);
            if can_move {
                self.components.push((part.clone(), None));
            }
            self.numbers.insert(part, number);
            sum.extend(number);
        }
        sum.sort_unstable();
        Ok(sum)
    }

    fn options(&mut self, number: u64, budget: &Budget) -> Result<Arc<[Sum]>, Stop> {
        let component = match &self.components[number as usize] {
            (_, Some(known)) => return Ok(Arc::clone(known)),
            (component, None) => component.clone(),
        };
        let options = listed(&component, budget)?;
        let sums = (options.each(&component.ruleset)).map(|(_, parts)| self.sum(parts, budget));
        let mut sums = sums.collect::<Result<Vec<_>, _>>()?;
        sums.sort_unstable();
        sums.dedup();
        Ok(Arc::clone(
            self.components[number as usize].1.insert(sums.into()),
        ))
    }

    /// The component that a sum comes down to, if it has only one. That may have a tuned solver.
    fn alone(&self, sum: &[u64]) -> Option<&Component> {
        let &[only] = sum else { return None };
        Some(&self.components[only as usize].0)
    }
}

fn listed(component: &Component, budget: &Budget) -> Result<Options, Stop> {
    let mut options = Options::default();
    (component.ruleset).quick_options(&component.at, &mut options, budget)?;
    Ok(options)
}

impl Sums {
    fn register(&self) -> MutexGuard<'_, Register> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The sum of `parts` as one position.
    pub(super) fn join(
        self: &Arc<Self>,
        parts: impl IntoIterator<Item = Component>,
        budget: &Budget,
    ) -> Result<Component, Stop> {
        let mut register = self.register();
        let sum = register.sum(parts, budget)?;
        let whole = || Component::new(Arc::clone(self) as _, &sum);
        Ok(register.alone(&sum).cloned().unwrap_or_else(whole))
    }

    /// The same options, each as one position.
    pub(super) fn join_each(
        self: &Arc<Self>,
        options: &Options,
        own: &Arc<dyn Ruleset>,
        budget: &Budget,
    ) -> Result<Options, Stop> {
        let mut joined = Options::default();
        for (line, parts) in options.each(own) {
            let Component { ruleset, at } = self.join(parts, budget)?;
            joined.begin(1, line);
            joined.fixed_part(Some(&ruleset), &at);
        }
        Ok(joined)
    }
}

impl Ruleset for Sums {
    fn options(&self, at: &[u64], into: &mut Options, budget: &Budget) -> Result<(), Stop> {
        if at.len() > MOST_PARTS {
            return Err(Undecided::TooLarge("a misère sum has at most 256 parts").into());
        }
        let mut register = self.register();
        for (index, &number) in at.iter().enumerate() {
            if index > 0 && at[index - 1] == number {
                continue;
            }
            for left in &*register.options(number, budget)? {
                let mut sum: SmallVec<[u64; 16]> = SmallVec::from_slice(&at[..index]);
                sum.extend_from_slice(&at[index + 1..]);
                sum.extend_from_slice(left);
                sum.sort_unstable();
                match register.alone(&sum) {
                    Some(Component { ruleset, at }) => {
                        into.begin(1, 0);
                        into.fixed_part(Some(ruleset), at);
                    }
                    None => into.push([&sum[..]])?,
                }
            }
        }
        Ok(())
    }

    fn write(&self, at: &[u64], f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let register = self.register();
        let part = |&number: &u64| register.components[number as usize].0.to_string();
        f.write_str(&Vec::from_iter(at.iter().map(part)).join(" + "))
    }
}

impl PartialEq for Sums {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for Sums {}

impl Hash for Sums {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}
