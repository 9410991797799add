//! The games on one heap as a ruleset.

use std::fmt;
use std::sync::Arc;

use super::{Amounts, Code, Rules, Table};
use crate::ruleset::{self, Options, Ruleset, write_numbers};
use crate::stop::Stop;
use crate::{Answer, Budget, Convention, Question};

pub(crate) fn subtraction(amounts: &[i64]) -> Result<Arc<dyn Ruleset>, String> {
    Ok(Arc::new(Rules::Subtraction(set(amounts)?)))
}

pub(crate) fn all_but(amounts: &[i64]) -> Result<Arc<dyn Ruleset>, String> {
    Ok(Arc::new(Rules::AllBut(set(amounts)?)))
}

fn set(amounts: &[i64]) -> Result<Amounts, String> {
    Amounts::new(amounts.iter().copied()).map_err(|error| error.to_string())
}

pub(crate) fn octal(digits: &[i64]) -> Result<Arc<dyn Ruleset>, String> {
    let mut text = String::new();
    for (place, digit) in digits.iter().enumerate() {
        if !(0..16).contains(digit) {
            return Err(format!(
                "{digit} is not a digit: a code is written with its point"
            ));
        }
        text += &format!("{digit:X}{}", if place == 0 { "." } else { "" });
    }
    let code = text.parse::<Code>().map_err(|error| error.to_string())?;
    Ok(Arc::new(Rules::Code(code)))
}

impl Ruleset for Rules {
    fn options(&self, at: &[u64], into: &mut Options, _: &Budget) -> Result<(), Stop> {
        Rules::options(self, at[0]).try_for_each(|heaps| match &heaps[..] {
            [] => into.push([&[0][..]]),
            heaps => into.push(heaps.chunks(1)),
        })
    }

    fn write(&self, at: &[u64], f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Rules::Subtraction(set) => {
                f.write_str("subtraction(")?;
                write_numbers(set.as_slice(), f)?;
            }
            Rules::AllBut(set) => {
                f.write_str("all_but(")?;
                write_numbers(set.as_slice(), f)?;
            }
            Rules::Code(code) => write!(f, "octal({code}")?,
        }
        write!(f, "; {})", at[0])
    }

    fn table(&self, _: usize, question: Question) -> Option<Box<dyn ruleset::Table>> {
        let table = match question {
            Question::Outcome(Convention::Misere) => Table::misere(self.clone())?,
            Question::Outcome(Convention::Normal) | Question::Grundy => Table::grundy(self.clone()),
        };
        Some(Box::new(Values(table, question)))
    }

    fn stored_as(&self) -> Option<(&str, u32)> {
        Some(("one-heap", Rules::VERSION))
    }

    fn settings(&self) -> Option<String> {
        Some(self.to_string())
    }
}

pub(crate) struct Values(pub Table, Question);

impl ruleset::Table for Values {
    fn get(&self, at: &[u64]) -> Option<Answer> {
        match self.1 {
            Question::Grundy => self.0.get(at[0]).map(Answer::Grundy),
            Question::Outcome(_) => self.0.outcome(at[0]).map(Answer::Outcome),
        }
    }

    fn solve(&mut self, positions: &[&[u64]], budget: &Budget) -> Vec<Result<Answer, Stop>> {
        // One long step is the fastest. If it fails, the heaps within reach still get their turn.
        let largest = positions.iter().map(|at| at[0]).max().unwrap_or(0);
        let _ = self.0.extend_to(largest, budget);
        let solve = |at: &&[u64]| {
            if self.get(at).is_none() {
                self.0.extend_to(at[0], budget)?;
            }
            Ok(self.get(at).expect("the table has reached it"))
        };
        positions.iter().map(solve).collect()
    }
}
