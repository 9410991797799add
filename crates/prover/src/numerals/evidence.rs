//! Writes answers down for the checker, and has them checked.

use std::fmt;

use modnim_checker::claim::{
    Argument, Automaton, Claim, Evidence, Formula, Numerals, Question, Solution, Term,
};
use modnim_checker::{Certificate, Certified, CheckError, Checker, Refusal};

use super::automata::{DEAD, Set, Sets, Stop};
use super::choice::numerals;
use super::plan::{Origin, Plan};
use crate::Unproved;
use crate::checking::within;

/// What became of a claim.
#[derive(Clone, Debug)]
pub enum Finding {
    /// It holds.
    Holds(Box<Proof>),
    /// It fails for these values of its variables, and for none that come before them in
    /// lexicographic order. The checker has confirmed both.
    False(Vec<u64>),
    /// It holds up to these values, where it needs something undefined, such as a negative heap.
    Undefined(Vec<u64>),
}

/// A claim that the checker has accepted. It displays as an account of the method.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Proof {
    /// What the checker was given.
    pub evidence: Evidence,
    /// What it gave back.
    pub certified: Certified,
    /// How the automata read numbers.
    pub numerals: Numerals,
    /// The rules that had to be solved.
    pub solved: Vec<Solved>,
}

/// How one question about one rule was answered.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Solved {
    /// The rule's name.
    pub rule: String,
    /// The question.
    pub question: Question,
    /// What every move lowers, in lexicographic order.
    pub measure: Vec<Term>,
    /// The states of the least automaton for the answer, not counting one that rejects all.
    pub states: usize,
    /// Where the automaton came from.
    pub origin: Origin,
    /// For m-Modular Nim with many m, the largest multiple of m that a move had to take.
    pub multiples: Option<u8>,
}

impl Proof {
    /// The text of a certificate for this claim alone.
    pub fn certificate(&self) -> String {
        let (claim, evidence) = (self.certified.claim().clone(), self.evidence.clone());
        let arguments = vec![Argument { claim, evidence }];
        Certificate {
            arguments,
            theorems: Vec::new(),
        }
        .to_string()
    }
}

impl fmt::Display for Proof {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Write the numbers side by side in {}.", self.numerals)?;
        for solved in &self.solved {
            let (rule, states) = (&solved.rule, solved.states);
            let (answer, equation) = match solved.question {
                Question::Normal => (
                    "P-positions",
                    "it accepts a position iff it accepts none of its options",
                ),
                Question::Misere => (
                    "misère P-positions",
                    "it accepts a position iff that has options and it accepts none of them",
                ),
                Question::Grundy => (
                    "Grundy values",
                    "each value is the mex of those of the options",
                ),
            };
            let origin = match solved.origin {
                Origin::Claim => "read off the claim".into(),
                Origin::Listed => "made from their finite list".into(),
                Origin::Learned(side) => {
                    format!("learned from the positions with numbers below {side}")
                }
            };
            let plural = if states == 1 { "" } else { "s" };
            write!(
                f,
                "\nAn automaton with {states} state{plural}, {origin}, gives the {answer} of {rule}: {equation}"
            )?;
            let measure: Vec<String> = solved.measure.iter().map(Term::to_string).collect();
            match &measure[..] {
                [] => write!(f, ", and no move leads to {rule} again.")?,
                [only] => write!(f, ", and play ends because every move lowers {only}.")?,
                all => write!(
                    f,
                    ", and play ends because every move lowers ({}) in lexicographic order.",
                    all.join(", ")
                )?,
            }
            if let Some(multiples) = solved.multiples {
                let most = Term::var("m").times(multiples.into());
                write!(
                    f,
                    " Moves that take up to {most} tokens suffice, by induction on taking m from one heap."
                )?;
            }
        }
        write!(
            f,
            "\nThe claim is then a statement about automata, which is decided for all values at once."
        )
    }
}

/// The checker's form of `set`: a row of all columns for each state.
pub fn automaton(sets: Sets, set: &Set) -> Result<Automaton, Stop> {
    let (radix, live) = (sets.system.radix(), set.states());
    let letters = radix
        .checked_pow(set.tracks().len() as u32)
        .ok_or(Stop::Work)?;
    let entries = letters.saturating_mul(live + 1);
    if entries > 1 << 24 {
        return Err(Stop::Work);
    }
    sets.work.spend(entries)?;
    drop(sets.work.budget.reserve(32 * entries)?);
    // The dead state goes last, so that the start is 0.
    let states = || (1..=live as u32).chain([DEAD]);
    let row = |state| {
        let mut row = vec![state];
        for layer in 0..set.tracks().len() {
            let after = |digit| row.iter().map(move |&state| set.next(layer, state, digit));
            row = (0..radix).flat_map(after).collect();
        }
        row.into_iter()
            .map(|state| state.checked_sub(1).unwrap_or(live as u32))
            .collect()
    };
    Ok(Automaton {
        numerals: numerals(sets.system),
        next: states().map(row).collect(),
        accepts: states().map(|state| set.accepts(state)).collect(),
    })
}

/// `set` as a formula in those of `names` that matter. They are for its tracks in order.
fn formula(sets: Sets, set: &Set, names: &[&str]) -> Result<Formula, Stop> {
    let (mut set, mut terms) = (set.clone(), Vec::new());
    for (track, name) in set.tracks().to_vec().into_iter().zip(names) {
        let at_zero = sets.fix(&set, track, 0)?;
        match sets.widen(&at_zero, &[track])? == set {
            true => set = at_zero,
            false => terms.push(Term::var(name)),
        }
    }
    Ok(match (&terms[..], set.is_empty()) {
        (_, true) => Formula::FALSE,
        ([], false) => Formula::TRUE,
        _ => Formula::Accepts(automaton(sets, &set)?, terms),
    })
}

impl Plan<'_> {
    /// The answers, of which there must be one for every need, as evidence.
    pub fn evidence(&self) -> Result<(Evidence, Vec<Solved>), Stop> {
        let (sets, needs) = (self.arena.sets, self.arena.needs);
        let (mut solutions, mut solved) = (Vec::new(), Vec::new());
        for (group, standing) in needs.groups.iter().zip(&self.standings) {
            for (index, answer) in group
                .clone()
                .zip(self.answers[group.clone()].iter().flatten())
            {
                let (rule, question) = (needs.all[index].rule, needs.all[index].question);
                let names: Vec<&str> = rule
                    .arguments()
                    .map(String::as_str)
                    .chain([Solution::VALUE])
                    .collect();
                solutions.push(Solution {
                    rule: rule.name.clone(),
                    question,
                    domain: formula(sets, &self.domains[index], &names)?,
                    candidate: formula(sets, answer, &names)?,
                    measure: self.measures[index].clone(),
                    multiples: standing.multiples,
                    repeat: self.repeat(index, answer)?,
                });
                solved.push(Solved {
                    rule: rule.name.clone(),
                    question,
                    measure: self.measures[index].clone(),
                    states: answer.states(),
                    origin: standing.origin,
                    multiples: standing.multiples,
                });
            }
        }
        Ok((Evidence::Numerals(numerals(sets.system), solutions), solved))
    }

    /// What the checker makes of `claim`, given these answers.
    pub fn check(&self, claim: &Claim, checker: &Checker) -> Result<Finding, Unproved> {
        let (evidence, solved) = self.evidence()?;
        let (claim, budget) = (claim.clone(), self.arena.sets.work.budget);
        let argument = Argument { claim, evidence };
        let is_short = |refusal: &Refusal| *refusal == Refusal::Check(CheckError::OutOfMemory);
        let point = |values: Vec<u128>| -> Result<Vec<u64>, Unproved> {
            let values = values
                .into_iter()
                .map(u64::try_from)
                .collect::<Result<_, _>>();
            values.map_err(|_| {
                Stop::Beyond("the claim fails, but only at a number of 2^64 or more".into()).into()
            })
        };
        match within(
            budget,
            256 << 20,
            &|limits| checker.check_argument(&argument, &[], limits),
            is_short,
        )? {
            Ok(certified) => Ok(Finding::Holds(Box::new(Proof {
                evidence: argument.evidence,
                certified,
                numerals: numerals(self.arena.sets.system),
                solved,
            }))),
            Err(Refusal::False { values, .. }) => point(values).map(Finding::False),
            Err(Refusal::Undefined { values, .. }) => point(values).map(Finding::Undefined),
            Err(Refusal::OutOfReach { reason, .. }) => Err(Unproved::OutOfReach { reason }),
            Err(Refusal::Check(error)) => Err(Unproved::Refused(error)),
            Err(other) => Err(Unproved::Disputed(other.to_string())),
        }
    }
}
