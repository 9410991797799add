//! Notices claims that hold for an empty reason, or that may not say what was meant.

use std::ops::BitOrAssign;

use crate::builtin::{Function, Numbers};
use crate::error::Span;
use crate::program::Program;
use crate::syntax::{Connective, Expr, Node, Operator};

/// The bit for "the two sides are different games". The others follow [`Watch::parts`], and then
/// [`Watch::lists`] with two each: it was reached, and it had an item.
const DIFFERENT_GAMES: u64 = 1 << 63;
const MOST_READINGS: usize = 8;

/// The parts of a claim that ought to be true at some point.
#[derive(Clone, Debug, Default)]
pub struct Watch<'a> {
    parts: Vec<(&'a Expr, Connective)>,
    /// The lists that variables run over, and the ranges after `in`.
    lists: Vec<&'a Expr>,
    /// How the parts were read that a reader could take otherwise.
    readings: Vec<Remark>,
    /// The two games, if the claim only says that they have one outcome or one Grundy value.
    pub(crate) games: Option<[&'a Expr; 2]>,
    /// Whether some of the parts stand in definitions.
    pub(crate) reaches_definitions: bool,
}

/// What was seen of a [`Watch`] at some points. Join those of different points with `|=`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sightings(u64);

impl BitOrAssign for Sightings {
    #[inline]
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
    /// This list is empty whenever it is reached.
    AlwaysEmpty(Span),
    /// In this sum, `mod` applies to the last term alone.
    ModOfTheLastTerm {
        /// `n - 1 mod 6`.
        sum: Span,
        /// `1 mod 6`.
        term: Span,
    },
    /// This `x ∈ ℕ` is true of 0.
    ZeroIsNatural(Span),
}

impl Remark {
    /// The remark in words. `quote` gives a part of an expression as it is written.
    pub fn sentence(self, quote: impl Fn(Span) -> String) -> String {
        match self {
            Remark::SideNeverTrue(side) => {
                format!("`{}`, one side of a `<=>`, is never true in the range", quote(side))
            }
            Remark::PremiseNeverTrue(premise) => {
                format!("`{}`, the premise of a `=>`, is never true in the range", quote(premise))
            }
            Remark::SameGame => "the two sides are the same game at every point, under an isomorphism that the solver uses".to_owned(),
            Remark::AlwaysEmpty(list) => {
                format!("the list `{}` is always empty in the range", quote(list))
            }
            Remark::ModOfTheLastTerm { sum, term } => {
                let before = Span { end: term.start, ..sum };
                let after = Span { start: term.end, ..sum };
                let (before, whole) = (quote(before), quote(sum));
                let is_spaced = whole.starts_with(&format!("{before} "));
                let gap = if is_spaced { " " } else { "" };
                let read = format!("{before}{gap}({}){}", quote(term), quote(after));
                let advice = "to reduce the whole, put it in brackets before `mod`";
                format!("`{whole}` is read as `{read}`; {advice}")
            }
            Remark::ZeroIsNatural(part) => {
                format!("`{}` is read with 0 among the natural numbers; ℕ⁺ leaves it out", quote(part))
            }
        }
    }
}

/// How `part` was read, if a reader could take it otherwise.
fn reading(part: &Expr) -> Option<Remark> {
    match &part.node {
        Node::Arithmetic(Operator::Plus | Operator::Minus | Operator::Xor, terms) => {
            let (sum, term) = (part.span, terms[1].span);
            // Brackets would be part of the term.
            matches!(&terms[1].node, Node::Arithmetic(Operator::Mod, of) if of[0].span.start == term.start)
                .then_some(Remark::ModOfTheLastTerm { sum, term })
        }
        Node::Call(Function::IsIn(Numbers::Naturals), _) => Some(Remark::ZeroIsNatural(part.span)),
        _ => None,
    }
}

/// The lists that `part` runs through.
fn lists(part: &Expr) -> &[Expr] {
    match &part.node {
        Node::Quantifier(_, parts) => &parts[..parts.len() - 1],
        Node::Comprehension(parts) => &parts[..parts.len() - 2],
        Node::Member(pair) if pair[1].is_interval() => &pair[1..],
        _ => &[],
    }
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
        let lists = program.parts(claim).flat_map(lists);
        let lists: Vec<_> = lists.take((63 - parts.len()) / 2).collect();
        let mut watched = (parts.iter().map(|(part, _)| part)).chain(&lists);
        let watch = Watch {
            reaches_definitions: watched.any(|part| part.span.source != claim.span.source),
            parts,
            lists,
            readings: Vec::new(),
            games,
        };
        watch.reading(program, [claim])
    }

    /// Also notes how `others` were read, such as the hypothesis and the ranges.
    #[must_use]
    pub fn reading<'e>(
        mut self,
        program: &Program,
        others: impl IntoIterator<Item = &'e Expr>,
    ) -> Self {
        for expr in others {
            for remark in program.parts(expr).filter_map(reading) {
                if self.readings.len() < MOST_READINGS && !self.readings.contains(&remark) {
                    self.readings.push(remark);
                }
            }
        }
        self
    }

    /// What it is to reach `list`.
    pub(crate) fn sighting_of_list(&self, list: &Expr, is_empty: bool) -> Sightings {
        let place = self
            .lists
            .iter()
            .position(|watched| std::ptr::eq(*watched, list));
        let bits = if is_empty { 0b01 } else { 0b11 };
        Sightings(place.map_or(0, |place| bits << (self.parts.len() + 2 * place)))
    }

    /// Whether no further point could add to what was `seen`.
    pub fn has_seen_all(&self, seen: Sightings) -> bool {
        let parts = (1 << (self.parts.len() + 2 * self.lists.len())) - 1;
        let all = parts | self.games.map_or(0, |_| DIFFERENT_GAMES);
        seen.0 & all == all
    }

    /// What a snapshot does not record: the lists that were always empty, and how parts were read.
    pub fn notes(&self, seen: Sightings) -> Vec<Remark> {
        let is_empty = |place: usize| seen.0 >> (self.parts.len() + 2 * place) & 0b11 == 0b01;
        let empty = (0..self.lists.len()).filter(|&place| is_empty(place));
        let empty = empty.map(|place| Remark::AlwaysEmpty(self.lists[place].span));
        empty.chain(self.readings.iter().copied()).collect()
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
