//! What a game has to say of itself: its options, and how a position prints.
//!
//! That is enough for the generic solver, the reference solver, sums, winning moves and play. A
//! ruleset may add a faster listing of its options, or a solver of its own.

use std::any::Any;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::panic::RefUnwindSafe;
use std::sync::Arc;

use smallvec::SmallVec;

use crate::stop::{Place, Stop};
use crate::{Answer, Budget, Question};

/// The rules of an impartial game, with its settings fixed. A position is a list of naturals, its
/// coordinates. Two rulesets that are equal must have the same options everywhere.
pub trait Ruleset: Comparable + fmt::Debug + Send + Sync + RefUnwindSafe {
    /// Lists the options of a position, straight from the definition.
    fn options(&self, at: &[u64], into: &mut Options, budget: &Budget) -> Result<(), Stop>;

    /// Writes a position as an expression that stands for it.
    fn write(&self, at: &[u64], f: &mut fmt::Formatter<'_>) -> fmt::Result;

    /// Lists the same options, by any means.
    fn quick_options(&self, at: &[u64], into: &mut Options, budget: &Budget) -> Result<(), Stop> {
        self.options(at, into, budget)
    }

    /// A solver of its own for positions of `coordinates` numbers, in place of the generic one.
    fn table(&self, _coordinates: usize, _question: Question) -> Option<Box<dyn Table>> {
        None
    }

    /// The name and version under which a store keeps its answers, if it should. With the text of
    /// a position they must determine the game for good.
    fn stored_as(&self) -> Option<(&str, u32)> {
        None
    }

    /// Its settings as text, if it has any. All positions with the same settings go to one shard,
    /// since they share their work.
    fn settings(&self) -> Option<String> {
        None
    }

    /// Where the `line` of the rules that [`Options::begin`] was given is written.
    fn place(&self, _line: usize) -> Option<Place> {
        None
    }
}

/// `Eq` and `Hash` behind a pointer. Every type that has those has this.
pub trait Comparable: Any {
    /// Whether `other` is of this type, and equal.
    fn equals(&self, other: &dyn Any) -> bool;

    /// Feeds it to `state`.
    fn hash_into(&self, state: &mut dyn Hasher);
}

impl<T: Any + Eq + Hash> Comparable for T {
    fn equals(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }

    fn hash_into(&self, mut state: &mut dyn Hasher) {
        self.hash(&mut state);
    }
}

impl PartialEq for dyn Ruleset {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::addr_eq(self, other) || self.equals(other)
    }
}

impl Eq for dyn Ruleset {}

impl Hash for dyn Ruleset {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.hash_into(state);
    }
}

/// The answers to one question for the positions of one ruleset, as far as they have been asked for.
pub trait Table: Any + Send + Sync {
    /// The answer, if the table holds it.
    fn get(&self, at: &[u64]) -> Option<Answer>;

    /// Answers `positions`, in their order. It may keep what it likes for [`get`](Self::get).
    fn solve(&mut self, positions: &[&[u64]], budget: &Budget) -> Vec<Result<Answer, Stop>>;
}

/// A position under one ruleset.
#[derive(Clone, Debug, Eq)]
pub struct Component {
    pub(crate) ruleset: Arc<dyn Ruleset>,
    pub(crate) at: SmallVec<[u64; 4]>,
}

impl Component {
    /// The most numbers that a rule may put in a position.
    pub const MAX_COORDINATES: usize = 1024;

    /// The position with these coordinates.
    pub fn new(ruleset: Arc<dyn Ruleset>, at: &[u64]) -> Self {
        let at = SmallVec::from_slice(at);
        Component { ruleset, at }
    }

    /// Its rules.
    pub fn ruleset(&self) -> &Arc<dyn Ruleset> {
        &self.ruleset
    }

    /// Its coordinates.
    pub fn at(&self) -> &[u64] {
        &self.at
    }
}

impl PartialEq for Component {
    fn eq(&self, other: &Self) -> bool {
        self.at == other.at && *self.ruleset == *other.ruleset
    }
}

impl Hash for Component {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.ruleset, &self.at).hash(state);
    }
}

impl fmt::Display for Component {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.ruleset.write(&self.at, f)
    }
}

/// The options of one position. Each is a sum of one or more parts.
///
/// They come in runs, along which every coordinate changes by a fixed step. The generic solver
/// reads a run at the speed of a loop over an array.
#[derive(Debug, Default)]
pub struct Options {
    pub(crate) runs: Vec<Run>,
    parts: Vec<Part>,
    /// Each coordinate at the start of its run, and its step.
    coordinates: Vec<(u64, i64)>,
    count: u64,
}

#[derive(Debug)]
pub(crate) struct Run {
    pub(crate) count: u64,
    pub(crate) line: usize,
    parts: std::ops::Range<usize>,
}

#[derive(Debug)]
pub(crate) struct Part {
    /// `None` for the ruleset of the position itself.
    pub(crate) ruleset: Option<Arc<dyn Ruleset>>,
    coordinates: std::ops::Range<usize>,
}

impl Options {
    /// A position must have fewer options than this to be solved through them.
    pub const LIMIT: u64 = 1_000_000;

    /// Starts a run of `count` ≥ 1 options, which come from `line` of the rules.
    #[inline]
    pub fn begin(&mut self, count: u64, line: usize) {
        let parts = self.parts.len()..self.parts.len();
        self.runs.push(Run { count, line, parts });
        self.count = self.count.saturating_add(count);
    }

    /// Adds a part to the options of the last run: its ruleset, if that is another one, and each
    /// coordinate's first value and step.
    #[inline]
    pub fn part(
        &mut self,
        ruleset: Option<&Arc<dyn Ruleset>>,
        coordinates: impl IntoIterator<Item = (u64, i64)>,
    ) {
        let start = self.coordinates.len();
        self.coordinates.extend(coordinates);
        self.parts.push(Part {
            ruleset: ruleset.cloned(),
            coordinates: start..self.coordinates.len(),
        });
        let run = self.runs.last_mut().expect("a run has begun");
        run.parts.end = self.parts.len();
    }

    /// Adds a part that is the same all along the last run.
    pub fn fixed_part(&mut self, ruleset: Option<&Arc<dyn Ruleset>>, at: &[u64]) {
        self.part(ruleset, at.iter().map(|&coordinate| (coordinate, 0)));
    }

    /// Adds one option, whose parts are positions of the same ruleset.
    pub fn push<'p>(&mut self, parts: impl IntoIterator<Item = &'p [u64]>) -> Result<(), Stop> {
        self.begin(1, 0);
        parts.into_iter().for_each(|at| self.fixed_part(None, at));
        match self.count < Options::LIMIT {
            true => Ok(()),
            false => Err(crate::Undecided::TooLarge("a position has a million options").into()),
        }
    }

    /// Forgets all options.
    pub fn clear(&mut self) {
        self.runs.clear();
        self.parts.clear();
        self.coordinates.clear();
        self.count = 0;
    }

    /// How many there are.
    pub fn count(&self) -> u64 {
        self.count
    }

    pub(crate) fn has_sums(&self) -> bool {
        self.parts.len() > self.runs.len()
    }

    pub(crate) fn parts(&self, run: &Run) -> &[Part] {
        &self.parts[run.parts.clone()]
    }

    pub(crate) fn coordinates(&self, part: &Part) -> &[(u64, i64)] {
        &self.coordinates[part.coordinates.clone()]
    }

    /// The coordinates of `part` in option `k` of its run.
    pub(crate) fn at(&self, part: &Part, k: u64) -> impl Iterator<Item = u64> {
        let along = move |&(first, step): &(u64, i64)| {
            first.wrapping_add(step.cast_unsigned().wrapping_mul(k))
        };
        self.coordinates(part).iter().map(along)
    }

    /// Each option's line and parts, given the ruleset of the position itself.
    pub(crate) fn each<'o>(
        &'o self,
        own: &'o Arc<dyn Ruleset>,
    ) -> impl Iterator<Item = (usize, SmallVec<[Component; 2]>)> + 'o {
        self.runs.iter().flat_map(move |run| {
            (0..run.count).map(move |k| {
                let component = |part: &Part| Component {
                    ruleset: Arc::clone(part.ruleset.as_ref().unwrap_or(own)),
                    at: self.at(part, k).collect(),
                };
                (run.line, self.parts(run).iter().map(component).collect())
            })
        })
    }
}

/// Writes numbers with commas between, and `[]` for none.
pub(crate) fn write_numbers(
    numbers: impl IntoIterator<Item: fmt::Display>,
    f: &mut fmt::Formatter<'_>,
) -> fmt::Result {
    let mut numbers = numbers.into_iter();
    let Some(first) = numbers.next() else {
        return f.write_str("[]");
    };
    write!(f, "{first}")?;
    numbers.try_for_each(|number| write!(f, ",{number}"))
}
