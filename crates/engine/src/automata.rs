//! Kotzig's Nim can also be answered by the prover's automata, where those cost less than search.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use foldhash::HashMap;
use modnim_prover::lemmas::{Kind, Member, Tubes, member};
use modnim_prover::{FixedSteps, Prover, Reduced, Unproved, reduce};
use modnim_solver::{Answer, Budget, Kotzig, Position, Question, Undecided};

use crate::lock;
use crate::proofs::Proofs;

/// One game, as a member of a family that has an automaton.
enum Shortcut {
    Fixed(Reduced),
    Tube(Member),
}

/// Names that automaton.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Key {
    Fixed(FixedSteps),
    Tube(Kind),
}

impl Shortcut {
    fn of(game: &Kotzig, question: Question) -> Option<Self> {
        let fixed = reduce(game, question).map(Self::Fixed);
        fixed.or_else(|| member(game, question).map(Self::Tube))
    }
}

pub(crate) struct Automata {
    pub(crate) proofs: Proofs,
    /// The time spent searching games that an automaton could have answered. `None` where the
    /// automaton could not be built.
    searched: Mutex<HashMap<Key, Option<Duration>>>,
}

impl Automata {
    /// A run that has a time-out may spend it on steps that are not known to be within reach.
    pub(crate) fn new(run: &Budget) -> Self {
        let mut proofs = Proofs::default();
        if run.has_deadline() {
            proofs.prover = Prover::for_any_steps();
            proofs.tubes = Tubes::patient();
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
        self.known(&Shortcut::of(game, question)?)?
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

    /// What the automaton of `shortcut` says, if it has been built.
    fn known(&self, shortcut: &Shortcut) -> Option<Option<Answer>> {
        Some(match shortcut {
            Shortcut::Fixed(reduced) => reduced.answer(&*self.proofs.prover.known(&reduced.fixed)?),
            Shortcut::Tube(member) => member.answer(&self.proofs.tubes.known(&member.kind)?.1),
        })
    }

    fn build(&self, shortcut: &Shortcut, budget: &Budget) -> Result<(), Unproved> {
        match shortcut {
            Shortcut::Fixed(reduced) => self
                .proofs
                .prover
                .classify(&reduced.fixed, budget)
                .map(drop),
            Shortcut::Tube(member) => self.proofs.tube(&member.kind, budget).map(drop),
        }
    }

    /// Searches until the games of one automaton have cost as much as it would, and then builds it.
    /// That takes at most about twice as long as the better choice.
    fn search_or_prove(
        &self,
        game: &Kotzig,
        question: Question,
        budget: &Budget,
    ) -> Result<Answer, Undecided> {
        let Some(shortcut) = Shortcut::of(game, question) else {
            return game.solve(question, budget);
        };
        let (key, cost) = match &shortcut {
            Shortcut::Fixed(reduced) => (Key::Fixed(reduced.fixed), reduced.fixed.cost()),
            Shortcut::Tube(member) => (Key::Tube(member.kind.clone()), member.kind.cost()),
        };
        let Some(spent) = *lock(&self.searched)
            .entry(key.clone())
            .or_insert(Some(Duration::ZERO))
        else {
            return game.solve(question, budget);
        };
        if self.known(&shortcut).is_none() && spent < cost {
            let start = Instant::now();
            let searched = game.solve(question, &budget.within(cost - spent));
            if let Some(Some(spent)) = lock(&self.searched).get_mut(&key) {
                *spent += start.elapsed();
            }
            if searched.is_ok() {
                return searched;
            }
        }
        let built = self.build(&shortcut, budget);
        if built.is_err() {
            lock(&self.searched).insert(key, None);
        }
        match (self.known(&shortcut).flatten(), built) {
            (Some(answer), _) => Ok(answer),
            (None, Err(Unproved::Undecided(why))) if game.size() > Kotzig::MAX_CELLS => Err(why),
            (None, _) => game.solve(question, budget),
        }
    }
}
