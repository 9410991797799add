//! What a certificate proves: the classes put together.

use std::sync::Arc;

use num_integer::{div_mod_floor, lcm};

use super::algebra::{Family, form, narrow};
use super::class::Class;
use super::format::{self, Asked, Statement};
use super::game::Game;
use super::mark::Mark;
use super::periodic::Periodic;
use crate::claim::Question;
use crate::error::{Result, refuse, require};
use crate::limits::{Budget, Limits};
use crate::name::require_name;

const MAX_STEPS: usize = 64;
const MAX_CLASSES: usize = 100_000;
const MAX_TABLE: i128 = 10_000_000;

/// The quantity that a theorem gives for each value of the parameter.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Subject {
    /// The outcome in normal play: 0 for P, 1 for N.
    Outcome(Family),
    /// The outcome in misère play: 0 for P, 1 for N.
    MisereOutcome(Family),
    /// The Grundy value.
    Grundy(Family),
    /// 1 if a unit multiplier and a common divisor turn one game into the other, 0 if not.
    Same(Family, Family),
    /// An outcome or a Grundy value after one move: the step at this place among the family's.
    After(Box<Subject>, usize),
}

/// A statement that has been proved. Only the check of a certificate makes one.
///
/// It displays as a sentence: "For all n ≥ 1, Γ(1,2;n) is P iff n ∈ {1, 3, 7}."
#[derive(Clone, Debug)]
pub struct Theorem {
    pub(crate) subject: Subject,
    pub(crate) parameter: String,
    pub(crate) values: Periodic,
    /// A theorem on the position after a move has none.
    pub(crate) classes: Vec<Class>,
}

impl Theorem {
    /// What the theorem is about.
    pub fn subject(&self) -> &Subject {
        &self.subject
    }

    /// The theorem covers the parameters `t >= from()`.
    pub fn from(&self) -> i64 {
        self.values.from
    }

    /// The least `t >= from()` from which the values repeat.
    pub fn start(&self) -> i64 {
        self.values.start()
    }

    /// The least period of the values, with "no claim" as one more value.
    pub fn period(&self) -> u64 {
        self.values.period() as u64
    }

    /// The value at `t`, as [`Subject`] defines it; `None` where the theorem makes no claim.
    pub fn value(&self, t: i64) -> Option<u32> {
        self.values.at(t.into()).value()
    }

    /// The value of the position after the first move `steps[step_index]`; `None` where the
    /// certificate does not show it, or the move is illegal. These values need not repeat with
    /// [`period`](Self::period).
    pub fn opening(&self, t: i64, step_index: usize) -> Option<u32> {
        if t < self.from() || self.classes.is_empty() {
            return None;
        }
        let (class, u) = locate(&self.classes, t);
        class.opening(u, step_index).value()
    }

    /// What the same certificate proves of the position after the first move `steps[step_index]`.
    /// It starts where that move is first legal.
    pub fn after(&self, step_index: usize, limits: &Limits) -> Result<Self> {
        self.after_within(step_index, Budget::new(limits))
    }

    /// Whether this is a theorem [`after`](Self::after) a move that is illegal at `t >= from()`.
    pub fn is_illegal(&self, t: i64) -> bool {
        self.values.at(t.into()) == Mark::ILLEGAL
    }

    pub(crate) fn after_within(&self, index: usize, budget: Budget) -> Result<Self> {
        let (Subject::Outcome(family) | Subject::MisereOutcome(family) | Subject::Grundy(family)) =
            &self.subject
        else {
            refuse!(Malformed, "this theorem is not about the start of a game");
        };
        require!(
            index < family.steps.len(),
            Malformed,
            "there is no step {index}"
        );
        let mark = |class: &Class, u| class.opening(u, index);
        let mut values = tabulate(&self.classes, self.from(), &mark, budget)?;
        if let Some(late @ 1..) = values.terms().iter().position(|&it| it != Mark::ILLEGAL) {
            values = tabulate(&self.classes, self.from() + late as i64, &mark, budget)?;
        }
        Ok(Self {
            subject: Subject::After(self.subject.clone().into(), index),
            parameter: self.parameter.clone(),
            values,
            classes: Vec::new(),
        })
    }

    /// The size of its table.
    pub(crate) fn bytes(&self) -> usize {
        self.values.terms().len()
    }

    /// Checks the statement, given its checked `games`.
    pub(crate) fn check(statement: Statement, games: &[Arc<Game>], budget: Budget) -> Result<Self> {
        let Statement {
            parameter, from, ..
        } = statement;
        require_name(&parameter, "`parameter`")?;
        let families = statement
            .families
            .iter()
            .map(|written| family(written, from));
        let families = families.collect::<Result<Vec<_>>>()?;
        let (subject, question) = match (statement.question, &families[..]) {
            (Asked::Normal, [g]) => (Subject::Outcome(g.clone()), Some(Question::Normal)),
            (Asked::Misere, [g]) => (Subject::MisereOutcome(g.clone()), Some(Question::Misere)),
            (Asked::Grundy, [g]) => (Subject::Grundy(g.clone()), Some(Question::Grundy)),
            (Asked::Same, [g, h]) => (Subject::Same(g.clone(), h.clone()), None),
            _ => refuse!(
                Malformed,
                "`same` needs two families, and any other question one"
            ),
        };

        let q = statement.classes.len();
        require!(
            (1..=MAX_CLASSES).contains(&q),
            Malformed,
            "there must be 1 to {MAX_CLASSES} classes"
        );
        let mut classes = Vec::with_capacity(q);
        for (entry, r) in statement.classes.iter().zip(0..) {
            budget.poll()?;
            let t = form([q as i64, r]);
            let check = || {
                let families = families
                    .iter()
                    .map(|family| family.map(|term| term.after(t)));
                let families = families.collect::<Result<Vec<_>>>()?;
                Class::check(
                    entry,
                    question,
                    &families,
                    narrow(t.reaches(from.into()))?,
                    games,
                )
            };
            classes.push(check().map_err(|error| error.within(format_args!("class {r}")))?);
        }
        let values = tabulate(&classes, from, &Class::value, budget)?;
        Ok(Self {
            subject,
            parameter,
            values,
            classes,
        })
    }
}

fn family(written: &format::Family, from: i64) -> Result<Family> {
    require!(
        written.steps.len() <= MAX_STEPS,
        Malformed,
        "a family has at most {MAX_STEPS} steps"
    );
    let size = form(written.size);
    require!(
        size.stays_positive(from),
        Malformed,
        "a `size` must be positive from `from` on"
    );
    Ok(Family {
        steps: written.steps.iter().copied().map(form).collect(),
        size,
    })
}

/// The class of t = q·u + r, and u.
fn locate(classes: &[Class], t: i64) -> (&Class, i64) {
    let (u, r) = div_mod_floor(t, classes.len() as i64);
    (&classes[r as usize], u)
}

/// Lists the marks until every class repeats, and then for one common period.
fn tabulate(
    classes: &[Class],
    from: i64,
    mark: &dyn Fn(&Class, i64) -> Mark,
    mut budget: Budget,
) -> Result<Periodic> {
    let q = classes.len() as i128;
    let (mut start, mut cycle) = (i128::from(from), 1);
    for (class, r) in classes.iter().zip(0..) {
        let (thresholds, periods) = class.repetition();
        start = thresholds.iter().map(|u| q * u + r).fold(start, i128::max);
        for period in periods {
            cycle = lcm(cycle, period as i128);
            require!(
                cycle <= MAX_TABLE,
                Malformed,
                "the period is more than {MAX_TABLE}"
            );
        }
    }
    let period = q * cycle;
    let length = start + period - i128::from(from);
    require!(
        length <= MAX_TABLE,
        Malformed,
        "the table would have more than {MAX_TABLE} entries"
    );

    budget.take(length as usize)?;
    let mut terms = Vec::with_capacity(length as usize);
    for t in from..narrow(start + period)? {
        budget.poll()?;
        let (class, u) = locate(classes, t);
        terms.push(mark(class, u));
    }
    Ok(Periodic::new(from, terms, period as usize))
}
