//! The definition: play out every game that the rule allows, one at a time.

use super::contest::{Contest, Failure, Finding, Rule, Tally};
use super::view::{Spot, target};
use super::{Choice, View};
use crate::Undecided;

pub(super) fn run<E>(contest: &Contest, rule: &mut Rule<E>) -> Result<Finding<E>, Undecided> {
    let (spot, visited) = contest.board_after(&[]);
    let mut walk = Walk {
        contest,
        rule,
        visited,
        line: Vec::new(),
        tally: Tally::default(),
        failure: None,
    };
    walk.visit(spot)?;
    Ok(match walk.failure {
        Some((line, failure)) => Finding::Fails(line, failure),
        None => Finding::Wins(walk.tally),
    })
}

struct Walk<'a, 'r, E> {
    contest: &'a Contest<'a>,
    rule: &'a mut Rule<'r, E>,
    visited: Vec<bool>,
    line: Vec<i64>,
    tally: Tally,
    failure: Option<(Vec<i64>, Failure<E>)>,
}

impl<E> Walk<'_, '_, E> {
    fn visit(&mut self, spot: Spot) -> Result<(), Undecided> {
        let (contest, moves) = (self.contest, self.line.len());
        contest.budget.check()?;
        if matches!(&self.failure, Some((line, _)) if line.len() < moves) {
            return Ok(());
        }
        if !contest.steps.iter().any(|&step| self.is_free(spot, step)) {
            self.tally.finished_a_game();
            if !contest.won_if_over_after(moves) {
                self.fail(Failure::GameOver);
            }
        } else if !contest.rule_moves_after(moves) {
            for &step in &contest.steps {
                if self.is_free(spot, step) {
                    self.play(spot, step)?;
                }
            }
        } else if let Some(step) = self.consult(spot)? {
            self.play(spot, step)?;
        }
        Ok(())
    }

    /// The rule's step, if it gives a legal one.
    fn consult(&mut self, spot: Spot) -> Result<Option<i64>, Undecided> {
        let (contest, moves) = (self.contest, self.line.len());
        let recall = || [&contest.opening[..], &self.line].concat();
        let choice = (self.rule)(&View::new(moves, spot, &self.visited, &recall));
        match choice {
            Ok(Choice::Step(step)) => {
                self.tally.chose_a_step();
                match contest.spelling(step) {
                    Some(step) if self.is_free(spot, step) => return Ok(Some(step)),
                    _ => self.fail(Failure::IllegalStep(step)),
                }
            }
            Ok(Choice::Best) => {
                self.tally.handed_over(moves);
                if !contest.mover_wins_after(&self.line)? {
                    self.fail(Failure::HandedOverLost);
                }
            }
            Err(error) => self.fail(Failure::Error(error)),
        }
        Ok(None)
    }

    fn play(&mut self, spot: Spot, step: i64) -> Result<(), Undecided> {
        let next = spot.after(step, self.contest.size);
        self.visited[next.token] = true;
        self.line.push(step);
        self.visit(next)?;
        self.line.pop();
        self.visited[next.token] = false;
        Ok(())
    }

    fn is_free(&self, spot: Spot, step: i64) -> bool {
        !self.visited[target(spot.token, step, self.contest.size)]
    }

    fn fail(&mut self, failure: Failure<E>) {
        let rank = |line| self.contest.rank(line);
        if (self.failure.as_ref()).is_none_or(|(line, _)| rank(&self.line) < rank(line)) {
            self.failure = Some((self.line.clone(), failure));
        }
    }
}
