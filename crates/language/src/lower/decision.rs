//! What the checker can say of one claim, and how it is asked.

use std::sync::Arc;

use modnim_checker::claim::{Argument, Claim, Evidence, Window};
use modnim_checker::{Certified, CheckError, Checker, Limits, Refusal, Subject, Theorem};
use modnim_solver::{Budget, Undecided};

/// A theorem that the checker made.
#[derive(Clone, Debug)]
pub struct Proved {
    /// The theorem.
    pub theorem: Arc<Theorem>,
    /// Why it leaves out some residue classes, if it does.
    pub gap: Option<String>,
}

/// A way to decide claims. Each has the games in the form that suits it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Method {
    /// One variable, by the periods of Kotzig's Nim and of games on one heap.
    Periods,
    /// Any number of variables, by automata over numerals.
    Numerals,
    /// Kotzig's Nim and `gcd` in any number of variables, and strategies, by tubes and pairings.
    /// Its games have the form that they have for periods.
    Lemmas,
}

/// A claim that the checker has accepted, with all that a certificate of it holds.
#[derive(Clone, Debug)]
pub struct Accepted {
    /// The checker's token.
    pub certified: Certified,
    /// What it was shown.
    pub evidence: Evidence,
    /// The certificates of the theorems on Kotzig's Nim that it used.
    pub theorems: Vec<Arc<str>>,
}

/// What became of a claim.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Decision {
    /// It is true.
    Holds(Box<Accepted>),
    /// It is false at these values of its variables, and true at all earlier ones.
    False(Vec<u128>),
    /// The method cannot follow it, and why. Another one may.
    Unsuited(String),
    /// No method can, and why.
    OutOfReach(String),
}

/// The least numbers for which s(n + `period`) = s(n) + `saltus` for all n ≥ `preperiod`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Repeats {
    /// At least 1.
    pub period: u64,
    /// Where the repetition starts.
    pub preperiod: u64,
    /// 0 for a plain period.
    pub saltus: u64,
}

/// Runs a check within `budget`. The checker takes its memory as one sum, so it is offered a little
/// first and more if it runs out, which leaves the rest to other threads.
pub fn within_budget<T>(
    budget: &Budget,
    check: impl Fn(&Limits) -> Result<T, Refusal>,
) -> Result<Result<T, Refusal>, Undecided> {
    let mut wanted = 16usize << 20;
    loop {
        let memory = wanted.min(budget.memory_left());
        let _held = budget.reserve(memory)?;
        let stop = &|| budget.check().is_err();
        match check(&Limits { memory, stop }) {
            Err(Refusal::Check(CheckError::OutOfMemory)) if memory == wanted => {
                wanted = wanted.saturating_mul(8);
            }
            Err(Refusal::Check(CheckError::OutOfMemory)) => return Err(Undecided::Memory),
            Err(Refusal::Check(CheckError::Stopped)) => {
                return Err(budget.check().err().unwrap_or(Undecided::Time));
            }
            result => return Ok(result),
        }
    }
}

/// Where theorems on Kotzig's Nim come from: see [`Oracle::theorem`](crate::Oracle::theorem).
pub type Theorems<'t> = dyn FnMut(&Subject, i64) -> Result<Result<Proved, String>, Undecided> + 't;

/// For fixed steps on a board that shrinks, as in `abs(n - 5)`: the same on boards of every size.
fn widened(subject: &Subject) -> Option<Subject> {
    let mut wider = subject.clone();
    let (Subject::Outcome(family) | Subject::MisereOutcome(family) | Subject::Grundy(family)) =
        &mut wider
    else {
        return None;
    };
    let shrinks = family.size.slope < 0 && family.steps.iter().all(|step| step.slope == 0);
    (family.size.slope, family.size.offset) = (1, 0);
    shrinks.then_some(wider)
}

/// Decides `claim` by [`Method::Periods`], from `windows` and the theorems that the checker asks for.
/// The result names no certificate of a theorem.
pub fn by_periods(
    claim: &Claim,
    windows: Vec<Window>,
    checker: &Checker,
    budget: &Budget,
    theorem: &mut Theorems,
) -> Result<Decision, Undecided> {
    let argument = Argument {
        claim: claim.clone(),
        evidence: Evidence::Periods(windows),
    };
    let (mut theorems, mut asked, mut gap) = (Vec::new(), Vec::new(), None);
    loop {
        let check = |limits: &Limits| checker.check_argument(&argument, &theorems, limits);
        return Ok(match within_budget(budget, check)? {
            Ok(certified) => Decision::Holds(Box::new(Accepted {
                certified,
                evidence: argument.evidence,
                theorems: Vec::new(),
            })),
            Err(Refusal::False { values, .. }) => Decision::False(values),
            Err(Refusal::Lacks { subject, from, .. })
                if !asked.contains(&(subject.clone(), from)) =>
            {
                let (wider, start) =
                    widened(&subject).map_or((*subject.clone(), from), |it| (it, 1));
                match theorem(&wider, start)? {
                    Ok(proved) => {
                        theorems.push(proved.theorem);
                        asked.push((subject, from));
                        gap = gap.or(proved.gap);
                        continue;
                    }
                    Err(why) => Decision::OutOfReach(why),
                }
            }
            Err(_) if gap.is_some() => Decision::OutOfReach(gap.unwrap_or_default()),
            Err(Refusal::OutOfReach { reason, .. } | Refusal::Open { reason, .. }) => {
                Decision::Unsuited(reason)
            }
            Err(refusal) => Decision::Unsuited(format!("the checker refused it: {refusal}")),
        });
    }
}
