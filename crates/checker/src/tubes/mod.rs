//! The values of a tube of every length. The source follows `docs/certificates-lemmas.md`:
//!
//! | file | job |
//! | --- | --- |
//! | `play.rs`, `circuit.rs`, `rule.rs` | the game on a few rings, and the rule of a strategy |
//! | `lap.rs` | the controls that come up in a lap |
//! | `backward.rs`, `forward.rs` | its vectors, and its automaton |
//! | `trails.rs` | help for a prover; no check uses it |

mod backward;
mod circuit;
mod forward;
mod lap;
mod play;
mod rule;
mod trails;

use backward::Backward;
use circuit::Circuit;
use forward::Forward;
use lap::{Lap, Root};
use play::{Exit, Frame, Play};
pub use trails::Trails;

use crate::claim::{Asked, Lengths, Question, Tube};
use crate::error::Result;
use crate::found::{Found, insert};
use crate::kotzig::{Mark, Periodic};
use crate::limits::Budget;

/// What a check has found of a tube. It is periodic in the length from some point on.
#[derive(Clone, Debug)]
pub struct TubeValues {
    lengths: Lengths,
    /// The start, and then each move.
    marks: Vec<Periodic>,
    states: usize,
}

impl TubeValues {
    /// The answer at `length`, if it is known: a value, or for a strategy 1 if it wins and 0 if not.
    pub fn value(&self, length: i64) -> Option<u32> {
        self.at(0, length)
    }

    /// The value after the move with that number, if the move is legal and its value known.
    pub fn after(&self, index: usize, length: i64) -> Option<u32> {
        self.at(index.checked_add(1)?, length)
    }

    /// A length from which all these repeat, and a period, as far as the tube's lengths go.
    pub fn repeats(&self) -> (i64, i64) {
        let each = (self.marks.iter()).map(|marks| (marks.start(), marks.period() as i64));
        let ends = (self.lengths.from, self.lengths.by.into());
        each.fold(ends, |a, b| (a.0.max(b.0), num_integer::lcm(a.1, b.1)))
    }

    /// The states of the largest automaton that the check has built.
    pub fn states(&self) -> usize {
        self.states
    }

    /// The answers, where the length is one of the tube's.
    pub(crate) fn answers(&self) -> &Periodic {
        &self.marks[0]
    }

    fn at(&self, index: usize, length: i64) -> Option<u32> {
        let marks = self
            .marks
            .get(index)
            .filter(|_| self.lengths.contains(length));
        marks?.at(length.into()).value()
    }
}

impl<'a> Play<'a> {
    fn new(tube: &'a Tube, about: &'a Asked, back: bool) -> Self {
        let (question, strategy) = match about {
            Asked::Value(question, _) => (*question, None),
            Asked::Wins(strategy) if strategy.misere => (Question::Misere, Some(strategy)),
            Asked::Wins(strategy) => (Question::Normal, Some(strategy)),
        };
        Self {
            tube,
            question,
            strategy,
            back,
        }
    }

    /// The exits of `opening` that go this way.
    fn roots(self, opening: &Circuit<Exit>) -> Vec<Root> {
        let exits = opening.exits().filter(|exit| exit.back == self.back);
        (exits.map(|exit| (exit.written.clone(), exit.control))).collect()
    }
}

/// Answers the question of `about` for a tube that is well formed.
pub fn check(tube: &Tube, about: &Asked, mut budget: Budget) -> Result<TubeValues> {
    let play = Play::new(tube, about, false);
    let opening = play.opening(Frame::Zone, &mut budget)?;
    let mut rows = Vec::new();
    for length in 1..=2 * i64::from(tube.zone) {
        rows.push(
            match tube.lengths.contains(length) {
                true => play.opening(Frame::Whole(length), &mut { budget })?,
                false => Circuit::new(play.question),
            }
            .marks(|_| Mark::UNKNOWN),
        );
    }

    let (mut firsts, mut states) = (Vec::new(), 0);
    for back in [false, true] {
        let (play, mut budget) = (Play { back, ..play }, budget);
        let mut laps = Lap::all(play, play.roots(&opening), &mut budget)?;
        let (mut next, mut first) = (Forward::default(), None);
        while let Some(lap) = laps.pop() {
            let backward = Backward::new(&lap, &next, play.question, budget)?;
            if laps.is_empty() {
                first = Some((lap.guard, backward));
            } else {
                let merged = backward.merged(&lap, budget)?;
                next = Forward::new(lap.guard, &merged, &mut budget)?;
                states = states.max(next.states());
            }
        }
        firsts.push(first);
    }

    // For each direction and each state r of its first guard: V(r, free^m), if r accepts that word.
    let mut vectors: Vec<Vec<Option<u32>>> = (firsts.iter())
        .map(|first| (first.iter().flat_map(|(_, backward)| backward.ends.clone())).collect())
        .collect();
    let mut seen = Found::default();
    let period = loop {
        budget.take(256 + 8 * (vectors[0].len() + vectors[1].len()))?;
        let count = seen.len();
        let earlier = insert(&mut seen, vectors.clone(), &mut budget)?;
        if earlier < count {
            break count - earlier;
        }
        let mut roots = [0, 1].map(|way| match (&firsts[way], vectors[way].first()) {
            (Some((_, backward)), Some(&Some(vector))) => backward.roots[vector as usize].iter(),
            _ => [].iter(),
        });
        rows.push(opening.marks(|exit| {
            *roots[usize::from(exit.back)]
                .next()
                .unwrap_or(&Mark::UNKNOWN)
        }));
        for (vectors, first) in vectors.iter_mut().zip(&firsts) {
            let Some((guard, backward)) = first else {
                continue;
            };
            let longer = |(edges, before): (&Vec<(u8, u32)>, &Vec<Vec<u32>>)| {
                let &(_, to) = edges.first().filter(|edge| edge.0 == 0)?;
                Some(before[0][vectors[to as usize]? as usize])
            };
            *vectors = guard
                .next
                .iter()
                .zip(&backward.before)
                .map(longer)
                .collect();
        }
    };

    let answer = |mark: Mark| match (play.strategy, mark.value()) {
        (Some(strategy), Some(value)) => Mark::from((value == 1) == strategy.first),
        _ => mark,
    };
    let column = |index: usize| {
        let marks = rows
            .iter()
            .map(|row| answer(*row.get(index).unwrap_or(&Mark::UNKNOWN)));
        Periodic::new(1, marks.collect(), period)
    };
    Ok(TubeValues {
        lengths: tube.lengths,
        marks: (0..opening.outputs.len()).map(column).collect(),
        states,
    })
}
