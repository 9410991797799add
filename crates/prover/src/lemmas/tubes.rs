//! Gives a tube what its check needs: enough rings at hand, and a guard for each lap.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use foldhash::HashMap;
use modnim_checker::claim::{Asked, Claim, Counter, Game, Lengths, Question, Strategy, Term, Tube};
use modnim_checker::{CheckError, Checker, Limits, Trails, TubeValues};
use modnim_solver::Budget;

use super::chart::Shape;
use super::guards;
use super::memory::Memory;
use crate::checking::within;
use crate::error::Unproved;

const ASK: &str = "; to have it tried, give a time-out such as `--timeout 30m`";
const MOST_LAPS: usize = 16;
/// Play that still goes further back than this many rings is taken to do so without bound.
const MOST_BEHIND: u8 = 12;
/// Without a deadline, a strategy gets no more memory than this.
const STRATEGY_MEMORY: usize = 512 << 20;

/// A tube, with what the checker has found of it.
pub type Solved = Arc<(Tube, Arc<TubeValues>)>;

/// The tubes that have been solved so far.
#[derive(Default)]
pub struct Tubes {
    /// Whether to try those that are not known to be within reach.
    is_patient: bool,
    known: Mutex<HashMap<Kind, Solved>>,
}

fn beyond(reason: &str) -> Unproved {
    Unproved::OutOfReach {
        reason: reason.into(),
    }
}

/// A question about the tubes of one shape and twist, of every length.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Kind {
    /// The width and the moves.
    pub shape: Shape,
    /// The rows by which the tube is turned where it closes.
    pub twist: u8,
    /// What is asked.
    pub question: Question,
}

impl Kind {
    /// Roughly how long its automata take, if they are known to be within reach.
    pub fn cost(&self) -> Duration {
        self.shape.estimate(self.question).unwrap_or(Duration::MAX)
    }
}

impl Shape {
    /// The table of the tubes that are tried without a deadline. `docs/proofs.md` has the measured figures.
    fn estimate(&self, question: Question) -> Option<Duration> {
        let (forward, back) = self.span();
        let is_outcome = question != Question::Grundy;
        let milliseconds = match (self.moves.len(), forward.min(back) > 0, self.crossings()) {
            (..=2, _, ..=4) | (_, false, ..=2) | (3, false, 3) => 20,
            (..=2, false, 5) if is_outcome => 1_000,
            (..=2, true, 5 | 6) if is_outcome && (self.width > 1 || forward.min(back) > 1) => 100,
            (2, true, 8) if question == Question::Normal && self.width == 4 => 70_000,
            _ => return None,
        };
        Some(Duration::from_millis(milliseconds))
    }

    pub(super) fn is_known(&self, question: Question) -> bool {
        self.estimate(question).is_some()
    }

    fn tube(&self, twist: u8) -> Tube {
        Tube {
            width: self.width,
            twist,
            moves: self.moves.clone(),
            lengths: Lengths::ALL,
            zone: 0,
            kept: 0,
            ahead: 0,
            guards: [Vec::new(), Vec::new()],
            turns: Counter::default(),
            rings: Counter::default(),
        }
    }
}

impl Tubes {
    /// Also tries tubes that may take any time and memory.
    pub fn patient() -> Self {
        Self {
            is_patient: true,
            ..Self::default()
        }
    }

    /// The tube, if it has been solved.
    pub fn known(&self, kind: &Kind) -> Option<Solved> {
        let known = self.known.lock().unwrap_or_else(PoisonError::into_inner);
        known.get(kind).cloned()
    }

    /// Solves the tubes of `kind`.
    pub fn solve(
        &self,
        kind: &Kind,
        checker: &Checker,
        budget: &Budget,
    ) -> Result<Solved, Unproved> {
        if let Some(solved) = self.known(kind) {
            return Ok(solved);
        }
        let (shape, twist, question) = (&kind.shape, kind.twist, kind.question);
        let crossings = shape.crossings();
        if !(shape.is_known(question) || self.is_patient && crossings <= 10) {
            return Err(beyond(&format!(
                "the board is a tube of width {} that {crossings} moves cross at each place, which is too wide{}",
                shape.width,
                if crossings <= 10 { ASK } else { "" }
            )));
        }
        let about = Asked::Value(question, Game::Kotzig(Vec::new(), Term::Int(1)));
        let means = Means {
            budget,
            most: usize::MAX,
        };
        let tube = widened(shape.tube(twist), 0, &about, means)?;
        let tube = tube.ok_or_else(|| beyond("play can go back along the board without bound"))?;
        let tube = guarded(tube, &about, means)?.0;
        let values = means.check(&|limits| checker.check_tube(&tube, &about, limits))?;
        let solved = Arc::new((tube, values));
        let mut known = self.known.lock().unwrap_or_else(PoisonError::into_inner);
        known.insert(kind.clone(), solved.clone());
        Ok(solved)
    }

    /// Plays `strategy` on the boards of one class, that of `size`.
    pub(super) fn play(
        &self,
        strategy: &Strategy,
        size: i64,
        claim: &Claim,
        checker: &Checker,
        budget: &Budget,
    ) -> Result<Solved, Unproved> {
        let fixed = |step: &Term| match step {
            Term::Int(step @ -20..=20) => Some([*step as i32, 0]),
            _ => None,
        };
        let moves: Option<Vec<_>> = strategy.steps.iter().map(fixed).collect();
        let moves = moves.filter(|moves| moves.len() <= 9).ok_or_else(|| {
            beyond("a strategy that is no pairing is proved for up to 9 fixed steps of at most 20; write a step back as `-1`, and not as `n-1`")
        })?;
        let shape = Shape { width: 1, moves };
        let (forward, back) = shape.span();
        let longest = i64::from(forward.max(back));
        let no_memory = || {
            beyond(
                "a proof needs a rule that has a value on every turn and a small memory: it may read `last` and nearby cells, and compare `turn`, `travelled`, `at` and the size with constants, or take them modulo constants; `n - travelled` only up to about 40",
            )
        };
        let memory = Memory::of(strategy, longest, claim).ok_or_else(no_memory)?;
        let ahead = u8::try_from(memory.sight).map_err(|_| no_memory())?;
        // How far the start of a lap may lie before the origin.
        let slack = (longest + 2) * (2 * memory.sight + 2) + i64::from(memory.margin.min(64));
        let lengths = memory.lengths(size, slack);
        // On one short board, a counter can know every ring.
        let (margin, reach) = match is_short(lengths) {
            true => (0, size),
            false => (memory.margin, 0),
        };
        let about = Asked::Wins(strategy.clone());
        let most = if self.is_patient {
            usize::MAX
        } else {
            STRATEGY_MEMORY
        };
        let means = Means { budget, most };
        for exact in [0]
            .into_iter()
            .chain(memory.landmark.map(|it| reach.max(it) + slack))
        {
            let tube = Tube {
                lengths,
                ahead,
                turns: memory.turns,
                rings: Counter {
                    exact: exact as u32,
                    ..memory.rings
                },
                ..shape.tube(0)
            };
            if let Some(tube) = widened(tube, margin, &about, means)?
                && let (tube, false) = guarded(tube, &about, means)?
            {
                let values = means.check(&|limits| checker.check_tube(&tube, &about, limits))?;
                return Ok(Arc::new((tube, values)));
            }
        }
        Err(no_memory())
    }
}

/// Whether these are one length, of which every ring can be counted.
fn is_short(lengths: Lengths) -> bool {
    lengths.to == Some(lengths.from) && lengths.from <= 1 << 12
}

/// What the checker may use.
#[derive(Clone, Copy)]
struct Means<'a> {
    budget: &'a Budget,
    /// The most bytes, if that is less than the budget has.
    most: usize,
}

impl Means<'_> {
    fn check<T>(self, check: &dyn Fn(&Limits) -> Result<T, CheckError>) -> Result<T, Unproved> {
        let check = |limits: &Limits| {
            let memory = limits.memory.min(self.most);
            check(&Limits { memory, ..*limits }).map_err(|error| (error, memory < self.most))
        };
        let is_short = |it: &(CheckError, bool)| *it == (CheckError::OutOfMemory, true);
        within(self.budget, 1 << 30, &check, is_short)?.map_err(|(error, _)| match error {
            CheckError::OutOfMemory => beyond(&format!("its automata are large{ASK}")),
            error => Unproved::Refused(error),
        })
    }

    fn trails(self, tube: &Tube, about: &Asked, back: bool) -> Result<Trails, Unproved> {
        self.check(&|limits| Trails::new(tube, about, back, limits))
    }
}

/// Keeps more rings at hand until the first lap can follow every move, with a zone that is `margin`
/// more. The later laps have fewer moves. `None` if that would take too many rings.
fn widened(
    mut tube: Tube,
    margin: u8,
    about: &Asked,
    means: Means,
) -> Result<Option<Tube>, Unproved> {
    for kept in tube.ahead..=tube.ahead.saturating_add(MOST_BEHIND) {
        (tube.kept, tube.zone) = (kept, kept.saturating_add(margin));
        let rings = 2 * i64::from(tube.zone) + 1;
        if rings * i64::from(tube.width) > Tube::MAX_CELLS as i64 {
            break;
        }
        let Lengths { from, by, .. } = tube.lengths;
        let mut first = guards::free_rings((from - rings).rem_euclid(by.into()) as u32, by);
        if is_short(tube.lengths) {
            let count = (from - rings).max(0) as u32;
            first = guards::free_rings(count, count + 1);
            first.next[count as usize].clear();
        }
        tube.guards = [vec![first.clone()], vec![first]];
        let escapes = |back| Ok::<_, Unproved>(means.trails(&tube, about, back)?.escapes);
        if !escapes(false)? && !escapes(true)? {
            return Ok(Some(tube));
        }
    }
    Ok(None)
}

/// Adds a guard for each lap after the first, and says whether some move cannot be followed.
fn guarded(mut tube: Tube, about: &Asked, means: Means) -> Result<(Tube, bool), Unproved> {
    let mut escapes = false;
    for back in [false, true] {
        let way = usize::from(back);
        while tube.guards[way].len() < MOST_LAPS {
            let trails = means.trails(&tube, about, back)?;
            escapes |= trails.escapes;
            match guards::exact(trails, means.budget)? {
                Some(guard) => tube.guards[way].push(guard),
                None => break,
            }
        }
    }
    Ok((tube, escapes))
}
