//! Proof by automata over numerals.
//!
//! | file | job |
//! | --- | --- |
//! | `equation.rs`, `modular.rs`, `repeat.rs` | what is asked of a solution |
//! | `lower.rs`, `parts.rs`, `node.rs` | from formulas to a logic of `not`, `and` and `exists` |
//! | `decide.rs`, `cases.rs` | whether a statement of that logic holds anywhere |
//! | `product.rs`, `dfa.rs`, `digits.rs` | the automata |

mod cases;
mod decide;
mod dfa;
mod digits;
mod equation;
mod lower;
mod modular;
mod node;
mod parts;
mod product;
mod repeat;

use decide::Decider;
use equation::Equation;
use lower::Lowering;
use node::{Form, Node};
use parts::bind;

use crate::claim::{Claim, Numerals, Solution};
use crate::limits::Budget;
use crate::refusal::{Checked, Refusal, out_of_reach};

/// Checks the solutions, and then the claim. Both are well formed.
pub fn check(
    claim: &Claim,
    numerals: Numerals,
    solutions: &[Solution],
    budget: Budget,
) -> Checked<()> {
    let mut lowering = Lowering {
        decider: Decider::new(numerals, budget)?,
        solved: Vec::new(),
        domains_only: false,
    };
    for solution in solutions {
        let solved = equation::read(&mut lowering, claim.rule(&solution.rule)?, solution)?;
        lowering.solved.push(solved);
    }
    for index in 0..solutions.len() {
        Equation::check(&mut lowering, claim, solutions, index)?;
    }
    for (index, solution) in solutions.iter().enumerate() {
        if let Some(repeat) = &solution.repeat {
            let (rule, solved) = (claim.rule(&solution.rule)?, lowering.solved[index].clone());
            lowering.solved[index].repeat =
                Some(repeat::check(&mut lowering, rule, &solved, repeat)?);
        }
    }

    let vars = lowering.decider.several(claim.variables.len());
    let scope = bind(&[], &claim.variables, &vars);
    let formula = claim.hypothesis.clone().implies(claim.conclusion.clone());
    let truth = lowering.formula(&formula, &scope)?;
    // These are asked apart, since a search is faster on a plain list of conditions.
    let fault = lowering.decider.least(&truth.fault, &vars)?;
    let failure = lowering.decider.least(&truth.holds.not(), &vars)?;
    let Some(point) = fault.iter().chain(&failure).min() else {
        return Ok(());
    };
    let values = point.iter().map(|value| value.unsigned_abs()).collect();
    if fault.as_ref() != Some(point) {
        return Err(Refusal::False { claim: 0, values });
    }
    lowering.domains_only = true;
    let mut outside = vec![lowering.formula(&formula, &scope)?.fault];
    for (&var, &value) in vars.iter().zip(point) {
        outside.push(Node::equal(&Form::var(var), &Form::int(value))?);
    }
    if lowering.decider.find(&Node::and(outside), &[])?.is_some() {
        out_of_reach!("at {point:?} the claim asks about a position that the evidence leaves out");
    }
    Err(Refusal::Undefined { claim: 0, values })
}
