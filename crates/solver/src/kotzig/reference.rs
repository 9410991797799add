//! The definition of the game, which every faster method is tested against.

use super::Kotzig;
use crate::{Answer, Budget, Convention, Outcome, Question, Undecided};

pub(super) fn solve(
    game: &Kotzig,
    question: Question,
    budget: &Budget,
) -> Result<Answer, Undecided> {
    let mut walk = Walk {
        steps: game.steps().iter().map(|&step| step as usize).collect(),
        free: (0..game.size()).map(|v| game.is_free(v)).collect(),
        budget,
        visits: 0,
    };
    let token = game.token() as usize;
    Ok(match question {
        Question::Outcome(convention) => Answer::Outcome(walk.outcome(token, convention)?),
        Question::Grundy => Answer::Grundy(walk.grundy(token)?),
    })
}

struct Walk<'a> {
    steps: Vec<usize>,
    free: Vec<bool>,
    budget: &'a Budget,
    visits: u64,
}

impl Walk<'_> {
    fn outcome(&mut self, token: usize, convention: Convention) -> Result<Outcome, Undecided> {
        self.poll()?;
        let mut stuck = true;
        for i in 0..self.steps.len() {
            match self.after(token, i, |walk, to| walk.outcome(to, convention))? {
                Some(Outcome::P) => return Ok(Outcome::N),
                Some(Outcome::N) => stuck = false,
                None => {}
            }
        }
        Ok(match convention {
            Convention::Misere if stuck => Outcome::N,
            _ => Outcome::P,
        })
    }

    fn grundy(&mut self, token: usize) -> Result<u32, Undecided> {
        self.poll()?;
        let mut values = Vec::new();
        for i in 0..self.steps.len() {
            values.extend(self.after(token, i, Self::grundy)?);
        }
        let mut mex = 0;
        while values.contains(&mex) {
            mex += 1;
        }
        Ok(mex)
    }

    /// Evaluates the position after step number `i`, if that step is legal.
    fn after<T>(
        &mut self,
        token: usize,
        i: usize,
        evaluate: impl FnOnce(&mut Self, usize) -> Result<T, Undecided>,
    ) -> Result<Option<T>, Undecided> {
        let to = (token + self.steps[i]) % self.free.len();
        if !self.free[to] {
            return Ok(None);
        }
        self.free[to] = false;
        let value = evaluate(self, to)?;
        self.free[to] = true;
        Ok(Some(value))
    }

    fn poll(&mut self) -> Result<(), Undecided> {
        if self.visits.is_multiple_of(4096) {
            self.budget.check()?;
        }
        self.visits += 1;
        Ok(())
    }
}
