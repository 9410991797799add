//! Games on one heap: their rules, and their tables against the definition.

mod rules;
mod tables;

use modnim_solver::one_heap::{Amounts, Rules};

fn code(text: &str) -> Rules {
    Rules::Code(text.parse().unwrap())
}

fn amounts(set: &[i64]) -> Amounts {
    Amounts::new(set.iter().copied()).unwrap()
}
