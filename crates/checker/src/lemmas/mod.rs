//! Proof by lemmas: games and a greatest common divisor become variables, of which the lemmas say
//! enough for the claim to follow by numerals.

mod facts;
mod unknowns;

use std::sync::Arc;

use facts::Pair;
use unknowns::Unknowns;

use crate::claim::{Asked, Claim, Formula, Lemma, Lemmas, Numerals, Term, Tube};
use crate::error::{Result, exact};
use crate::limits::Budget;
use crate::numerals;
use crate::refusal::{Checked, Refusal};
use crate::tubes::TubeValues;

/// Checks a claim that is well formed, and returns the values of the tubes among the lemmas.
pub fn check(
    claim: &Claim,
    evidence: &Lemmas,
    values: &dyn Fn(&Tube, &Asked) -> Result<Arc<TubeValues>>,
    budget: Budget,
) -> Checked<Vec<Arc<TubeValues>>> {
    let mut unknowns = Unknowns::new(&evidence.pair);
    let statement =
        unknowns.formula(&claim.hypothesis.clone().implies(claim.conclusion.clone()))?;
    let pair = Pair(&evidence.pair);
    let (mut on_the_pair, mut facts, mut tubes) = (vec![pair.basis()], Vec::new(), Vec::new());
    for lemma in &evidence.lemmas {
        match lemma {
            Lemma::Pairing { about, step, by } => {
                let answer = unknowns.answer(about)?;
                facts.push(facts::pairing(about, *step, *by, answer));
            }
            Lemma::Tube { about, chart, tube } => {
                let (answer, values) = (unknowns.answer(about)?, values(tube, about)?);
                let fact = pair.tube(about, *chart, tube, &values, &answer);
                match chart {
                    Some(_) => on_the_pair.push(fact),
                    None => facts.push(fact),
                }
                tubes.push(values);
            }
            _ => on_the_pair.push(pair.arithmetic(lemma)),
        }
    }
    // Without these, no formula mentions g, X or Y.
    let mut added = Vec::new();
    if unknowns.has_gcd || on_the_pair.len() > 1 {
        facts.extend(pair.where_it_is_natural(on_the_pair));
        added.extend(facts::NAMES.map(String::from));
    }
    let answers = unknowns.names();
    let sentence = |hypothesis: Vec<Formula>, conclusion: Formula| Claim {
        variables: [&claim.variables[..], &added, &answers].concat(),
        hypothesis: Formula::And(hypothesis),
        conclusion,
        rules: Vec::new(),
    };
    let decide = |sentence: Claim| numerals::check(&sentence, Numerals::Base(2), &[], budget);
    let (values, is_false) = match decide(sentence(facts.clone(), statement.clone())) {
        Err(Refusal::False { values, .. }) => (values, true),
        Err(Refusal::Undefined { values, .. }) => (values, false),
        other => return other.map(|()| tubes),
    };

    // The claim holds before this point. Here it may only seem to fail.
    let point = &values[..claim.variables.len()];
    for (name, &value) in claim.variables.iter().zip(point) {
        let value = Term::Int(exact(value.try_into().ok())?);
        facts.push(Formula::Eq(Term::var(name), value));
    }
    if !added.is_empty() {
        facts.extend(pair.at(&claim.variables, point));
    }
    match decide(sentence(facts, statement.negated())) {
        Ok(()) if is_false => Err(Refusal::False {
            claim: 0,
            values: point.into(),
        }),
        Ok(()) | Err(Refusal::False { .. } | Refusal::Undefined { .. }) => Err(Refusal::Open {
            claim: 0,
            values: values[..claim.variables.len() + added.len()].into(),
            reason: "the lemmas do not settle it".into(),
        }),
        Err(refusal) => Err(refusal),
    }
}
