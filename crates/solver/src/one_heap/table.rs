//! The values of the heaps 0, 1, 2, … in one game.

use super::Rules;
use crate::{Budget, Convention, Outcome, Reservation, Undecided};

/// The Grundy values, or the misère outcomes, of the heaps 0, 1, 2, … as far as they have been computed.
#[derive(Debug)]
pub struct Table {
    rules: Rules,
    convention: Convention,
    values: Vec<u32>,
    memory: Option<Reservation>,
}

impl Table {
    /// The largest heap that a table can reach.
    pub const MAX_HEAP: u64 = (1 << 31) - 1;

    /// An empty table of Grundy values.
    pub fn grundy(rules: Rules) -> Table {
        Table {
            rules,
            convention: Convention::Normal,
            values: Vec::new(),
            memory: None,
        }
    }

    /// An empty table of misère outcomes: 0 for P and 1 for N. There is none for rules that
    /// [split](Rules::splits), because the outcomes of the parts do not decide that of a sum.
    pub fn misere(rules: Rules) -> Option<Table> {
        (!rules.splits()).then(|| Table {
            convention: Convention::Misere,
            ..Table::grundy(rules)
        })
    }

    /// The game.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The values so far, by heap size.
    pub fn values(&self) -> &[u32] {
        &self.values
    }

    /// The value of a heap of `n`, if the table has reached it.
    pub fn get(&self, n: u64) -> Option<u32> {
        self.values.get(usize::try_from(n).ok()?).copied()
    }

    /// Who wins a heap of `n` under the table's convention, if the table has reached it.
    pub fn outcome(&self, n: u64) -> Option<Outcome> {
        self.get(n)
            .map(|value| if value == 0 { Outcome::P } else { Outcome::N })
    }

    /// Continues from the [`values`](Table::values) of an earlier table of the same rules and kind.
    /// They are trusted. Nothing happens if this table is as long already.
    pub fn resume(&mut self, values: &[u32], budget: &Budget) -> Result<(), Undecided> {
        if let Some(more) = values.get(self.values.len()..) {
            self.make_room(values.len(), budget)?;
            self.values.extend_from_slice(more);
        }
        Ok(())
    }

    /// Computes the values of all heaps up to `n`, and perhaps a few more.
    ///
    /// If the budget ends first, the values so far stay and a later call goes on from them. Growing in
    /// steps costs no more than growing at once, so a caller can show progress or save between calls.
    pub fn extend_to(&mut self, n: u64, budget: &Budget) -> Result<(), Undecided> {
        if n > Table::MAX_HEAP {
            return Err(Undecided::TooLarge("a heap has fewer than 2^31 tokens"));
        }
        self.make_room(n as usize + 1, budget)?;
        for heap in self.values.len() as u64..=n {
            let mut seen = Vec::new();
            for (count, option) in self.rules.options(heap).enumerate() {
                if count % 4096 == 0 {
                    budget.check()?;
                }
                let parts = option.iter().map(|&part| self.values[part as usize]);
                let value = match self.convention {
                    Convention::Normal => parts.fold(0, |sum, part| sum ^ part),
                    Convention::Misere => parts.min().unwrap_or(1),
                } as usize;
                seen.resize(seen.len().max(value + 1), false);
                seen[value] = true;
            }
            self.values.push(match self.convention {
                Convention::Normal => seen.iter().take_while(|&&seen| seen).count() as u32,
                Convention::Misere => seen.first().is_none_or(|&wins| wins).into(),
            });
        }
        Ok(())
    }

    fn make_room(&mut self, len: usize, budget: &Budget) -> Result<(), Undecided> {
        let bytes = len.max(self.values.len()) * size_of::<u32>();
        match &mut self.memory {
            Some(memory) => memory.resize(bytes),
            None => budget.reserve(bytes).map(|held| self.memory = Some(held)),
        }
    }
}
