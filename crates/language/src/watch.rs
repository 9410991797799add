//! Notices claims that hold for an empty reason.

use std::ops::BitOrAssign;

use crate::builtin::Function;
use crate::error::Span;
use crate::program::Program;
use crate::syntax::{Connective, Expr, Node};

/// The bit for "the two sides are different games". The others follow [`Watch::parts`].
const DIFFERENT_GAMES: u64 = 1 << 63;

/// The parts of a claim that ought to be true at some point.
#[derive(Clone, Debug, Default)]
pub struct Watch<'a> {
    parts: Vec<(&'a Expr, Connective)>,
    /// The two games, if the claim only says that they have one outcome or one Grundy value.
    pub(crate) games: Option<[&'a Expr; 2]>,
    /// Whether some of the parts stand in definitions.
    pub(crate) reaches_definitions: bool,
}

/// What was seen of a [`Watch`] at some points. Join those of different points with `|=`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sightings(u64);

impl BitOrAssign for Sightings {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl Sightings {
    pub(crate) const DIFFERENT_GAMES: Sightings = Sightings(DIFFERENT_GAMES);
}

/// A reason why a claim says less than it seems to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Remark {
    /// This side of a `<=>` is never true.
    SideNeverTrue(Span),
    /// This premise of a `=>` is never true.
    PremiseNeverTrue(Span),
    /// At every point the two sides ask about one game under two names.
    SameGame,
}

impl<'a> Watch<'a> {
    /// Watches `claim` and the definitions that it uses.
    pub fn new(program: &'a Program, claim: &'a Expr) -> Self {
        let parts = program.parts(claim).flat_map(|part| match &part.node {
            Node::Logic(Connective::Iff, sides) => {
                sides.iter().map(|side| (side, Connective::Iff)).collect()
            }
            Node::Logic(Connective::Implies, sides) => vec![(&sides[0], Connective::Implies)],
            _ => Vec::new(),
        });
        let asked = |side: &'a Expr| match &side.node {
            Node::Call(Function::IsP | Function::IsN | Function::Grundy, of) => Some(&of[0]),
            _ => None,
        };
        let games = claim
            .sides()
            .and_then(|[left, right]| Some([asked(left)?, asked(right)?]));
        let parts: Vec<_> = parts.take(63).collect();
        Watch {
            reaches_definitions: parts
                .iter()
                .any(|(part, _)| part.span.source != claim.span.source),
            parts,
            games,
        }
    }

    /// What it is to see `part` true.
    pub(crate) fn sighting(&self, part: &Expr) -> Sightings {
        let place = self
            .parts
            .iter()
            .position(|(watched, _)| std::ptr::eq(*watched, part));
        Sightings(place.map_or(0, |place| 1 << place))
    }

    /// What there is to say, given all that was seen over a range.
    pub fn remarks(&self, seen: Sightings) -> Vec<Remark> {
        let unseen = self
            .parts
            .iter()
            .enumerate()
            .filter(|(place, _)| seen.0 >> place & 1 == 0);
        let never_true = unseen.map(|(_, (part, connective))| match connective {
            Connective::Iff => Remark::SideNeverTrue(part.span),
            _ => Remark::PremiseNeverTrue(part.span),
        });
        let same = self.games.is_some() && seen.0 & DIFFERENT_GAMES == 0;
        never_true.chain(same.then_some(Remark::SameGame)).collect()
    }
}
