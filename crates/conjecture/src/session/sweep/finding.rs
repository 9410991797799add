//! What a conjecture says at one point.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use modnim_engine::{Asker, Shard};
use modnim_language::{
    Datum, Evaluator, Halt, Memos, Oracle, Passage, Point, Position, Shortcut, Sightings, Tabled,
    Watch,
};
use modnim_solver::strategy::{Side, Victory};
use modnim_solver::{Answer, Outcome};

use crate::conjecture::{Conjecture, Subject};
use crate::report::Entry;

/// A shortcut is compiled only for at least this many points in a row.
const WORTH_COMPILING: usize = 256;
/// How many points the evaluator takes between two looks for such a run.
const LOOK_AHEAD_EVERY: usize = 32;

/// One point, and how far its evaluation has come.
#[derive(Default)]
pub(super) struct Visit {
    pub(super) point: Point,
    pub(super) found: Found,
}

/// What is known at one point.
pub(crate) struct Found {
    pub(crate) entry: Entry,
    pub(crate) on_heaps: bool,
    pub(crate) in_sequence: bool,
    pub(crate) finding: Result<Finding, Halt>,
}

pub(crate) enum Finding {
    /// The hypothesis is false.
    LeftOut,
    /// The point belongs to another shard.
    Elsewhere,
    Decided {
        holds: bool,
        seen: Sightings,
        victory: Option<Box<Victory>>,
    },
}

impl Default for Found {
    fn default() -> Self {
        Found::halted(Halt::Pending)
    }
}

impl Found {
    #[inline]
    pub(super) fn halted(halt: Halt) -> Self {
        Found {
            entry: Entry::Undecided,
            on_heaps: false,
            in_sequence: false,
            finding: Err(halt),
        }
    }
}

pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// What the points so far leave for the later ones.
#[derive(Default)]
pub(super) struct Learned {
    memos: Memos,
    seen: Mutex<Sightings>,
    shortcut: Mutex<Option<Arc<Shortcut>>>,
}

/// Evaluates consecutive points on one thread.
pub(super) struct Finder<'a> {
    conjecture: &'a Conjecture,
    watch: Option<&'a Watch<'a>>,
    shard: Option<Shard>,
    asker: &'a Asker<'a>,
    learned: &'a Learned,
    evaluator: Evaluator<'a>,
    evaluated: usize,
    taken: usize,
    seen: Sightings,
    shortcut: Option<Arc<Shortcut>>,
    /// With the [`marks`] of its games.
    passage: Option<(Passage<'a>, (bool, bool))>,
}

/// Whether a row is on heaps, and whether it is part of a sequence.
fn marks(conjecture: &Conjecture, position: &Position) -> (bool, bool) {
    let in_sequence =
        conjecture.has_grundy_values() && matches!(position, Position::Other(_) | Position::Sum(_));
    (position.is_on_heaps(), in_sequence)
}

impl<'a> Finder<'a> {
    pub(super) fn new(
        conjecture: &'a Conjecture,
        watch: Option<&'a Watch<'a>>,
        shard: Option<Shard>,
        asker: &'a Asker<'a>,
        learned: &'a Learned,
    ) -> Self {
        let mut finder = Finder {
            conjecture,
            watch,
            shard,
            asker,
            learned,
            evaluator: Evaluator::new(&conjecture.program, asker).remembering(&learned.memos),
            evaluated: 0,
            taken: 0,
            seen: *lock(&learned.seen),
            shortcut: lock(&learned.shortcut).clone(),
            passage: None,
        };
        finder.open_passage();
        finder
    }

    /// Says whether a shortcut took nearly all the points that it visited.
    pub(super) fn finish(self) -> bool {
        *lock(&self.learned.seen) |= self.seen;
        16 * self.evaluated < self.taken
    }

    /// Evaluates a point, and says whether the shortcut did it, which asks for nothing.
    #[inline]
    pub(super) fn visit(&mut self, visit: &mut Visit, later: &[Visit]) -> bool {
        if let Some(found) = self.take_the_shortcut(&visit.point) {
            (visit.found, self.taken) = (found, self.taken + 1);
            return true;
        }
        visit.found.finding = self.evaluate(&visit.point, &mut visit.found);
        if let Ok(Finding::Decided { seen, .. }) = visit.found.finding {
            self.seen |= seen;
        }
        if self.evaluated.is_multiple_of(LOOK_AHEAD_EVERY)
            && let Some(far) = later.get(WORTH_COMPILING)
        {
            self.look_for_a_shortcut(&visit.point, &far.point);
        }
        self.evaluated += 1;
        false
    }

    /// A shortcut shows the watch nothing, and does not know which shard a game is in.
    fn may_take_a_shortcut(&self) -> bool {
        self.shard.is_none() && self.watch.is_none_or(|watch| watch.has_seen_all(self.seen))
    }

    fn look_for_a_shortcut(&mut self, point: &[Datum], far: &[Datum]) {
        let is_wanted = |old: &Arc<Shortcut>| !old.is_for(point) && old.could_join(point, far);
        if self.may_take_a_shortcut() && self.shortcut.as_ref().is_none_or(is_wanted) {
            let conjecture = self.conjecture;
            let mut tabled = Tabled {
                hypothesis: conjecture.hypothesis.as_ref(),
                claim: conjecture.claim.as_ref(),
                ..Tabled::default()
            };
            match &conjecture.subject {
                Subject::Game(game) => tabled.game = Some((game, conjecture.has_grundy_values())),
                Subject::Value(value) => tabled.value = Some(value),
                Subject::Nothing => {}
            }
            self.shortcut =
                Some(Shortcut::new(&conjecture.program, self.asker, tabled, point).into());
            lock(&self.learned.shortcut).clone_from(&self.shortcut);
            self.passage = None;
        }
        if self.passage.is_none() {
            self.open_passage();
        }
    }

    fn open_passage(&mut self) {
        let shortcut = self
            .shortcut
            .as_ref()
            .filter(|_| self.may_take_a_shortcut());
        self.passage = shortcut.and_then(|shortcut| {
            let passage = shortcut.passage(self.asker)?;
            let marks = passage
                .sample()
                .map(|sample| marks(self.conjecture, sample));
            Some((passage, marks.unwrap_or_default()))
        });
    }

    /// Whether the point meets the hypothesis, if the shortcut shows that it is no counterexample.
    #[inline(always)]
    pub(super) fn passes(&mut self, point: &[Datum]) -> Option<bool> {
        let (passage, _) = self.passage.as_mut()?;
        if !passage.enter(point)? {
            return Some(false);
        }
        match self.conjecture.subject {
            Subject::Game(_) => drop(passage.answer()?),
            Subject::Value(_) => drop(passage.value()?),
            Subject::Nothing => {}
        }
        passage.holds().filter(|&holds| holds)
    }

    /// `None` leaves the point to [`visit`](Self::visit).
    #[inline(always)]
    pub(super) fn take_the_shortcut(&mut self, point: &[Datum]) -> Option<Found> {
        let (passage, marks) = self.passage.as_mut()?;
        if !passage.enter(point)? {
            let finding = Ok(Finding::LeftOut);
            return Some(Found {
                finding,
                ..Found::default()
            });
        }
        let entry = match self.conjecture.subject {
            Subject::Game(_) => Entry::Answer(passage.answer()?),
            Subject::Value(_) => Entry::Value(passage.value()?),
            Subject::Nothing => Entry::Blank,
        };
        Some(Found {
            finding: Ok(Finding::Decided {
                holds: passage.holds()?,
                seen: Sightings::default(),
                victory: None,
            }),
            entry,
            on_heaps: marks.0,
            in_sequence: marks.1,
        })
    }

    #[inline(never)]
    fn evaluate(&mut self, point: &[Datum], found: &mut Found) -> Result<Finding, Halt> {
        let Finder {
            conjecture,
            watch,
            shard,
            asker,
            ..
        } = *self;
        let (evaluator, budget) = (&mut self.evaluator, asker.budget());
        evaluator.at(point);
        if let Some(hypothesis) = &conjecture.hypothesis
            && !evaluator.truth(hypothesis)?
        {
            return Ok(Finding::LeftOut);
        }
        found.entry = match &conjecture.subject {
            Subject::Game(expr) => {
                let game = evaluator.game(expr)?;
                if let Some(shard) = shard
                    && !shard.has_game(game.position(), budget)?
                {
                    return Ok(Finding::Elsewhere);
                }
                (found.on_heaps, found.in_sequence) = marks(conjecture, game.position());
                Entry::Answer(match shown_by_the_strategy(conjecture, evaluator)? {
                    Some(outcome) => Answer::Outcome(outcome),
                    None => evaluator.solve(expr, conjecture.has_grundy_values())?,
                })
            }
            _ if shard.is_some_and(|shard| !shard.has_point(point)) => {
                return Ok(Finding::Elsewhere);
            }
            Subject::Value(expr) => Entry::Value(evaluator.datum(expr)?),
            Subject::Nothing => Entry::Blank,
        };
        let (holds, seen) = match conjecture.claim.as_ref().zip(watch) {
            Some((claim, watch)) => evaluator.watched(claim, watch)?,
            None => (true, Sightings::default()),
        };
        Ok(Finding::Decided {
            holds,
            seen,
            victory: evaluator.victory().map(Box::new),
        })
    }
}

/// A strategy that wins shows who does, even in a game that is too large to solve.
fn shown_by_the_strategy<'a>(
    conjecture: &'a Conjecture,
    evaluator: &mut Evaluator<'a>,
) -> Result<Option<Outcome>, Halt> {
    let (Some(claim), Some(_), false) = (
        &conjecture.claim,
        &conjecture.statement().strategy,
        conjecture.has_grundy_values(),
    ) else {
        return Ok(None);
    };
    evaluator.truth(claim)?;
    Ok(evaluator.victory().map(|victory| match victory.side {
        Side::First => Outcome::N,
        Side::Second => Outcome::P,
    }))
}
