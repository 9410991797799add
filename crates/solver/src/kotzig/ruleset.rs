//! Kotzig's Nim as a part of a sum, or an option of a rule. The ruleset is a game's start, and the
//! coordinates are the path.

use std::fmt;

use super::Kotzig;
use crate::ruleset::{Options, Ruleset, Table};
use crate::stop::Stop;
use crate::{Answer, Budget, Question};

impl Kotzig {
    /// The same game after moves to the vertices of `path`, which must be legal.
    pub(crate) fn with_path(&self, path: &[u64]) -> Kotzig {
        Kotzig {
            size: self.size,
            path: path.to_vec(),
            steps: self.steps.clone(),
        }
    }
}

impl Ruleset for Kotzig {
    fn options(&self, at: &[u64], into: &mut Options, _: &Budget) -> Result<(), Stop> {
        let position = self.with_path(at);
        (position.options()).try_for_each(|(_, option)| into.push([option.path()]))
    }

    fn write(&self, at: &[u64], f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.with_path(at))
    }

    fn table(&self, _: usize, question: Question) -> Option<Box<dyn Table>> {
        Some(Box::new(Searches(self.clone(), question)))
    }
}

/// Searches each position on its own.
struct Searches(Kotzig, Question);

impl Table for Searches {
    fn get(&self, _: &[u64]) -> Option<Answer> {
        None
    }

    fn solve(&mut self, positions: &[&[u64]], budget: &Budget) -> Vec<Result<Answer, Stop>> {
        let search = |path: &&[u64]| Ok(self.0.with_path(path).solve(self.1, budget)?);
        positions.iter().map(search).collect()
    }
}
