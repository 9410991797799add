//! The position after one step. A theorem on the start has the marks of the first moves already,
//! but its file cannot state them, so they become a claim.

use std::sync::Arc;

use modnim_checker::claim::{Argument, Claim, Evidence, Formula, Game, Term};
use modnim_checker::{Certificate, CheckError, Checker, Limits, Linear, Refusal, Subject, Theorem};
use modnim_solver::Budget;

use crate::checking::within;
use crate::{Proof, Unproved};

/// The memory that the checker is offered first.
const MEMORY: usize = 16 << 20;

/// From the proof for the start of a family to one for the position after its step at `index`.
pub fn prove(
    start: Proof,
    index: usize,
    name: &str,
    checker: &Checker,
    budget: &Budget,
) -> Result<Proof, Unproved> {
    let after = |limits: &Limits| start.theorem.after(index, limits);
    let theorem = within(budget, MEMORY, &after, |it| *it == CheckError::OutOfMemory)?;
    let theorem = theorem.map_err(Unproved::Refused)?;
    let mut table = theorem.from()..theorem.start().saturating_add_unsigned(theorem.period());
    let out_of_reach = |reason: &str| Unproved::OutOfReach {
        reason: reason.to_owned(),
    };
    if table.clone().all(|t| theorem.is_illegal(t)) {
        return Err(out_of_reach("the step is illegal on every board"));
    }
    let is_open = table.any(|t| theorem.value(t).is_none() && !theorem.is_illegal(t));
    let gap = (start.gap).or(is_open.then(|| out_of_reach("the automata leave this step open")));

    let argument = Argument {
        claim: claim(&theorem, start.theorem.subject(), index, name),
        evidence: Evidence::Periods(Vec::new()),
    };
    let theorems = [start.theorem];
    let check = |limits: &Limits| checker.check_argument(&argument, &theorems, limits);
    let is_short = |it: &Refusal| matches!(it, Refusal::Check(CheckError::OutOfMemory));
    within(budget, MEMORY, &check, is_short)?.map_err(|it| Unproved::Disputed(it.to_string()))?;
    let certificate = Certificate {
        arguments: vec![argument],
        theorems: vec![start.certificate],
    };
    Ok(Proof {
        theorem: Arc::new(theorem),
        certificate: certificate.to_string(),
        gap,
    })
}

/// All that `theorem` says.
fn claim(theorem: &Theorem, start: &Subject, index: usize, name: &str) -> Claim {
    let (Subject::Outcome(family) | Subject::MisereOutcome(family) | Subject::Grundy(family)) =
        start
    else {
        unreachable!("no other subject has first moves");
    };
    let t = Term::var(name);
    let term = |&Linear { slope, offset }: &Linear| match (slope, offset) {
        (0, _) => Term::Int(offset),
        (1, 0) => t.clone(),
        (_, 0) => t.clone().times(slope),
        (1, _) => t.clone().plus(Term::Int(offset)),
        _ => t.clone().times(slope).plus(Term::Int(offset)),
    };
    let board = Game::Kotzig(family.steps.iter().map(term).collect(), term(&family.size));
    let game = Game::After(board.into(), term(&family.steps[index]));
    let giving = |value| cases(theorem, &t, value);
    let conclusion = match start {
        Subject::Outcome(_) => Formula::Iff(Formula::P(game).into(), giving(Some(0)).into()),
        Subject::MisereOutcome(_) => {
            Formula::Iff(Formula::MisereP(game).into(), giving(Some(0)).into())
        }
        _ => {
            let tests = (1..=family.steps.len() as u32)
                .rev()
                .map(|it| (it, giving(Some(it))));
            let tests = tests.filter(|(_, test)| *test != Formula::FALSE);
            let value = tests.fold(Term::Int(0), |otherwise, (value, test)| {
                Term::If(
                    test.into(),
                    Term::Int(value.into()).into(),
                    otherwise.into(),
                )
            });
            Formula::Eq(Term::Grundy(game.into()), value)
        }
    };
    let from = Formula::Le(Term::Int(theorem.from()), t.clone());
    Claim {
        variables: vec![name.to_owned()],
        hypothesis: match giving(None) {
            none if none == Formula::FALSE => from,
            silent => Formula::And(vec![from, silent.negated()]),
        },
        conclusion,
        rules: Vec::new(),
    }
}

/// That `theorem` gives `value` at `t`, which is in its range.
fn cases(theorem: &Theorem, t: &Term, value: Option<u32>) -> Formula {
    let (start, period) = (theorem.start(), theorem.period().cast_signed());
    let gives = |at: &i64| theorem.value(*at) == value;
    let is = |term: Term, number| Formula::Eq(term, Term::Int(number));
    let any = |mut parts: Vec<Formula>| match parts.len() {
        1 => parts.remove(0),
        _ => Formula::Or(parts),
    };
    let early = (theorem.from()..start).filter(gives);
    let mut parts = Vec::from_iter(early.map(|at| is(t.clone(), at)));
    let mut residues = Vec::from_iter((start..start + period).filter(gives).map(|at| at % period));
    residues.sort_unstable();
    let late = Formula::Le(Term::Int(start), t.clone());
    if residues.len() as i64 == period {
        parts.push(late);
    } else if !residues.is_empty() {
        let residues = residues
            .iter()
            .map(|&it| is(Term::Mod(t.clone().into(), period), it));
        parts.push(Formula::And(vec![late, any(residues.collect())]));
    }
    any(parts)
}
