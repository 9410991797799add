//! Kotzig's Nim can also be answered by the prover's automata, where those cost less than search.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use foldhash::HashMap;
use modnim_prover::{FixedSteps, Prover, Unproved, reduce};
use modnim_solver::{Answer, Budget, Kotzig, Position, Question, Undecided};

use crate::lock;
use crate::proofs::Proofs;

pub(crate) struct Automata {
    pub(crate) proofs: Proofs,
    /// The time spent searching games that an automaton could have answered. `None` where the
    /// automaton could not be built.
    searched: Mutex<HashMap<FixedSteps, Option<Duration>>>,
}

impl Automata {
    /// A run that has a time-out may spend it on steps that are not known to be within reach.
    pub(crate) fn new(run: &Budget) -> Self {
        let mut proofs = Proofs::default();
        if run.has_deadline() {
            proofs.prover = Prover::for_any_steps();
        }
        Automata {
            proofs,
            searched: Mutex::default(),
        }
    }

    /// The answer, if an automaton that has been built gives it.
    pub(crate) fn read(&self, position: &Position, question: Question) -> Option<Answer> {
        let Position::Kotzig(game) = position else {
            return None;
        };
        let reduced = reduce(game, question)?;
        reduced.answer(&*self.proofs.prover.known(&reduced.fixed)?)
    }

    /// The answer by search or by an automaton, or `None` for a game that has no automata.
    pub(crate) fn solve(
        &self,
        position: &Position,
        question: Question,
        budget: &Budget,
    ) -> Option<Result<Answer, Undecided>> {
        let Position::Kotzig(game) = position else {
            return None;
        };
        Some(self.search_or_prove(game, question, budget))
    }

    /// Searches until the games of one step set have cost as much as their automaton would, and
    /// then builds it. That takes at most about twice as long as the better choice.
    fn search_or_prove(
        &self,
        game: &Kotzig,
        question: Question,
        budget: &Budget,
    ) -> Result<Answer, Undecided> {
        let Some(reduced) = reduce(game, question) else {
            return game.solve(question, budget);
        };
        let fixed = reduced.fixed;
        let Some(spent) = *lock(&self.searched)
            .entry(fixed)
            .or_insert(Some(Duration::ZERO))
        else {
            return game.solve(question, budget);
        };
        if self.proofs.prover.known(&fixed).is_none() && spent < fixed.cost() {
            let start = Instant::now();
            let searched = game.solve(question, &budget.within(fixed.cost() - spent));
            if let Some(Some(spent)) = lock(&self.searched).get_mut(&fixed) {
                *spent += start.elapsed();
            }
            if searched.is_ok() {
                return searched;
            }
        }
        let theorem = self.proofs.prover.classify(&fixed, budget);
        if theorem.is_err() {
            lock(&self.searched).insert(fixed, None);
        }
        match (
            theorem
                .as_ref()
                .ok()
                .and_then(|theorem| reduced.answer(theorem)),
            theorem,
        ) {
            (Some(answer), _) => Ok(answer),
            (None, Err(Unproved::Undecided(why))) if game.size() > Kotzig::MAX_CELLS => Err(why),
            (None, _) => game.solve(question, budget),
        }
    }
}
