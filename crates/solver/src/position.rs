//! A position of any game.
//!
//! Kotzig's Nim and the heap games have variants of their own, which tables fill by the million.
//! Every match on them is in this file; any other ruleset is a [`Component`].

use std::any::Any;
use std::cmp::Ordering;
use std::fmt;
use std::hash::BuildHasher;
use std::iter::zip;
use std::sync::Arc;

use foldhash::HashSet;
use foldhash::fast::FixedState;

use crate::ruleset::{Component, Options, Ruleset};
use crate::stop::{Place, Stop};
use crate::{Answer, Budget, Convention, HeapGame, HeapRules, Kotzig, Question, Undecided};

/// A position under some ruleset.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Position {
    /// Kotzig's Nim.
    Kotzig(Kotzig),
    /// Nim, m-Modular Nim or extended Nim.
    Heaps(HeapGame),
    /// Any other ruleset.
    Other(Component),
    /// Two or more games side by side, none of them a sum. A move is a move in one of them.
    Sum(Arc<[Position]>),
}

/// How an answer is to be found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Method {
    /// In the fastest way.
    Fastest,
    /// From the definition alone.
    Reference,
}

impl From<Component> for Position {
    fn from(component: Component) -> Self {
        let (ruleset, at): (&dyn Any, _) = (&*component.ruleset, component.at());
        if let Some(start) = ruleset.downcast_ref::<Kotzig>() {
            Position::Kotzig(start.with_path(at))
        } else if let Some(rules) = ruleset.downcast_ref::<HeapRules>()
            && let Ok(game) = HeapGame::new(rules.clone(), at.iter().copied())
        {
            Position::Heaps(game)
        } else {
            Position::Other(component)
        }
    }
}

impl Position {
    /// The sum of one or more positions.
    pub fn sum(terms: impl IntoIterator<Item = Position>) -> Position {
        let mut parts = Vec::new();
        for term in terms {
            parts.extend_from_slice(term.parts());
        }
        match <[Position; 1]>::try_from(parts) {
            Ok([only]) => only,
            Err(parts) => Position::Sum(parts.into()),
        }
    }

    /// The terms of a sum, or else the position itself.
    pub fn parts(&self) -> &[Position] {
        match self {
            Position::Sum(parts) => parts,
            Position::Kotzig(_) | Position::Heaps(_) | Position::Other(_) => {
                std::slice::from_ref(self)
            }
        }
    }

    /// Its parts, each as a ruleset and coordinates.
    pub fn components(&self) -> Vec<Component> {
        match self {
            Position::Kotzig(game) => {
                vec![Component::new(Arc::new(game.with_path(&[])), game.path())]
            }
            Position::Heaps(game) => {
                vec![Component::new(Arc::new(game.rules().clone()), game.heaps())]
            }
            Position::Other(component) => vec![component.clone()],
            Position::Sum(parts) => parts.iter().flat_map(Position::components).collect(),
        }
    }

    /// The ruleset and coordinates by which a [`Table`](crate::Table) answers it. A sum has none,
    /// and nor has a game that is searched for each position anew.
    #[inline]
    pub fn in_a_table(&self) -> Option<(&dyn Ruleset, &[u64])> {
        match self {
            Position::Heaps(game) => Some((game.rules(), game.heaps())),
            Position::Other(component) => Some((&*component.ruleset, component.at())),
            Position::Kotzig(_) | Position::Sum(_) => None,
        }
    }

    /// Whether its games are played on heaps or other numbers, and none on a cycle.
    pub fn is_on_heaps(&self) -> bool {
        (self.parts().iter()).all(|part| part.in_a_table().is_some())
    }

    /// One position for all that are the same game under other names.
    pub fn canonical(&self, budget: &Budget) -> Result<Position, Undecided> {
        Ok(match self {
            Position::Kotzig(game) => Position::Kotzig(game.canonical_if_of_use(budget)?),
            Position::Heaps(_) | Position::Other(_) | Position::Sum(_) => self.clone(),
        })
    }

    /// A name for the positions that share their work, which is the same on every machine.
    pub fn class(&self, budget: &Budget) -> Result<String, Undecided> {
        Ok(match self {
            Position::Kotzig(game) => game.canonical_if_of_use(budget)?.key(),
            Position::Heaps(game) => format!("{} on {}", game.rules().class(), game.heaps().len()),
            Position::Other(component) => {
                (component.ruleset.settings()).unwrap_or_else(|| component.to_string())
            }
            Position::Sum(_) => self.to_string(),
        })
    }

    /// How a store spells it, if its answers are worth keeping: a ruleset, its version, the game.
    /// Pass the [canonical](Self::canonical) form. A sieve is quicker than looking its positions up.
    pub fn record(&self) -> Option<(String, u32, String)> {
        match self {
            Position::Kotzig(game) => Some(("kotzig".to_owned(), Kotzig::VERSION, game.key())),
            Position::Heaps(_) => None,
            Position::Other(component) => {
                let (name, version) = component.ruleset.stored_as()?;
                Some((name.to_owned(), version, component.to_string()))
            }
            Position::Sum(parts) => {
                let ruleset = |part: &Position| match part {
                    Position::Heaps(_) => Some(format!("heaps/{}", HeapRules::VERSION)),
                    _ => part
                        .record()
                        .map(|(name, version, _)| format!("{name}/{version}")),
                };
                let rulesets = parts.iter().map(ruleset).collect::<Option<Vec<_>>>()?;
                Some((rulesets.join(" + "), 1, self.to_string()))
            }
        }
    }

    /// A number that grows with the work of solving it.
    pub fn effort(&self) -> u64 {
        let total = |numbers: &[u64]| numbers.iter().fold(0u64, |sum, &n| sum.saturating_add(n));
        match self {
            Position::Kotzig(game) => game.size().saturating_mul(game.steps().len() as u64),
            Position::Heaps(game) => total(game.heaps()),
            Position::Other(component) => total(component.at()),
            Position::Sum(parts) => total(&Vec::from_iter(parts.iter().map(Position::effort))),
        }
    }

    /// Orders positions of one kind by their coordinates, and sums part by part.
    pub fn by_coordinates(&self, other: &Position) -> Ordering {
        match (self, other) {
            (Position::Sum(_), _) | (_, Position::Sum(_)) => {
                let mut orders = zip(self.parts(), other.parts()).map(|(a, b)| a.by_coordinates(b));
                let lengths = self.parts().len().cmp(&other.parts().len());
                lengths.then_with(|| orders.find(|order| order.is_ne()).unwrap_or(lengths))
            }
            _ => self.coordinates().cmp(other.coordinates()),
        }
    }

    fn coordinates(&self) -> &[u64] {
        match self {
            Position::Kotzig(game) => game.path(),
            Position::Heaps(game) => game.heaps(),
            Position::Other(component) => component.at(),
            Position::Sum(_) => &[],
        }
    }

    /// The positions one move away. Moves in one part that leave the same games count once.
    pub fn options(&self, method: Method, budget: &Budget) -> Result<Vec<Position>, Stop> {
        let options = self.placed_options(method, budget)?;
        Ok(options.into_iter().map(|(option, _)| option).collect())
    }

    /// The same, each with the place of its rule.
    pub(crate) fn placed_options(
        &self,
        method: Method,
        budget: &Budget,
    ) -> Result<Vec<(Position, Option<Place>)>, Stop> {
        let (parts, mut all) = (self.parts(), Vec::new());
        let mut memory = budget.reserve(0)?;
        for (index, Component { ruleset, at }) in self.components().iter().enumerate() {
            let mut options = Options::default();
            match method {
                Method::Fastest => ruleset.quick_options(at, &mut options, budget)?,
                Method::Reference => ruleset.options(at, &mut options, budget)?,
            }
            let most = (all.len() + options.count() as usize).saturating_mul(parts.len() + 3);
            memory.resize(most.saturating_mul(size_of::<Position>()))?;
            let mut seen = HashSet::default();
            for (line, left) in options.each(ruleset) {
                if all.len() % 1024 == 0 {
                    budget.check()?;
                }
                let left = Position::sum(left.into_iter().map(Position::from));
                if seen.insert(left.unordered()) {
                    let (before, after) = (&parts[..index], &parts[index + 1..]);
                    let terms = before.iter().chain([&left]).chain(after);
                    all.push((Position::sum(terms.cloned()), ruleset.place(line)));
                }
            }
        }
        Ok(all)
    }

    /// The same game, with the terms of a sum in an order that does not depend on the given one.
    pub(crate) fn unordered(&self) -> Position {
        let mut parts = self.parts().to_vec();
        parts.sort_by_cached_key(|part| FixedState::default().hash_one(part));
        Position::sum(parts)
    }

    /// The options that are P-positions, if its ruleset finds them without listing all options.
    pub fn winning_options(
        &self,
        convention: Convention,
        budget: &Budget,
    ) -> Option<Result<Vec<Position>, Undecided>> {
        match self {
            Position::Heaps(game) => Some(
                (game.winning_moves(convention, budget))
                    .map(|options| options.into_iter().map(Position::Heaps).collect()),
            ),
            Position::Kotzig(_) | Position::Other(_) | Position::Sum(_) => None,
        }
    }

    /// The answer of a game that has a solver of its own for one position at a time.
    pub(crate) fn solve_alone(
        &self,
        question: Question,
        method: Method,
        budget: &Budget,
    ) -> Option<Result<Answer, Undecided>> {
        Some(match (self, method) {
            (Position::Kotzig(game), Method::Fastest) => game.solve(question, budget),
            (Position::Kotzig(game), Method::Reference) => game.reference(question, budget),
            (Position::Heaps(game), Method::Fastest) => game.solve(question, budget),
            (Position::Heaps(game), Method::Reference) => game.reference(question, budget),
            (Position::Other(_) | Position::Sum(_), _) => return None,
        })
    }

    /// Whether it shares no work with other positions, so that a [`Batch`](crate::Batch) is no use.
    pub fn is_solved_alone(&self, method: Method) -> bool {
        match self {
            Position::Kotzig(_) => true,
            Position::Heaps(_) => method == Method::Reference,
            Position::Other(_) | Position::Sum(_) => false,
        }
    }
}

/// Prints an expression of the conjecture language.
impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts: Vec<String> = self.components().iter().map(Component::to_string).collect();
        f.pad(&parts.join(" + "))
    }
}
