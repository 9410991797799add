//! What a place in an expression takes, and what to say when it gets something else.

use super::shape::{Kind, Type};
use crate::error::{Error, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Wanted {
    Number,
    Condition,
    Game,
    List,
    /// A number or a list of them.
    Numbers,
    /// What can be compared and tabled: a number, a condition, or a list of such.
    Plain,
    /// A number or `best`.
    Move,
    /// A number or a condition.
    Term,
}

/// An alternative that does not fit.
#[derive(Clone, Copy, Debug)]
pub(super) struct Misfit {
    pub(super) wanted: Wanted,
    pub(super) found: Kind,
    /// Whether it is an item of the expression, and not the expression itself.
    pub(super) is_an_item: bool,
}

impl Wanted {
    fn noun(self) -> &'static str {
        match self {
            Wanted::Number | Wanted::Move => "a number",
            Wanted::Condition => "a condition",
            Wanted::Game => "a game",
            Wanted::List => "a list",
            Wanted::Numbers | Wanted::Plain => "a number or a list of numbers",
            Wanted::Term => "a number or a condition",
        }
    }

    pub(super) fn misfit(self, found: &Type) -> Option<Misfit> {
        let (kinds, items): (&[Kind], _) = match self {
            Wanted::Number => (&[Kind::Number], None),
            Wanted::Condition => (&[Kind::Condition], None),
            Wanted::Game => (&[Kind::Game], None),
            Wanted::List => (&[Kind::List], None),
            Wanted::Numbers => (&[Kind::Number, Kind::List], Some(Wanted::Number)),
            Wanted::Plain => (&[Kind::Number, Kind::Condition, Kind::List], Some(self)),
            Wanted::Move => (&[Kind::Number, Kind::Best], None),
            Wanted::Term => (&[Kind::Number, Kind::Condition], None),
        };
        let (found, is_an_item) = match found.kinds().find(|kind| !kinds.contains(kind)) {
            Some(kind) => (kind, false),
            None if found.may_be(Kind::List) => (items?.misfit(&found.item())?.found, true),
            None => return None,
        };
        Some(Misfit {
            wanted: self,
            found,
            is_an_item,
        })
    }
}

/// What keeps `right` from being compared with `left`, which are both plain.
pub(super) fn incomparable(left: &Type, right: &Type) -> Option<Misfit> {
    for kind in left.kinds() {
        let wanted = match kind {
            Kind::Condition => Wanted::Condition,
            Kind::List => Wanted::List,
            _ => Wanted::Number,
        };
        if let misfit @ Some(_) = wanted.misfit(right) {
            return misfit;
        }
    }
    if !left.may_be(Kind::List) {
        return None;
    }
    let (left_items, right_items) = (left.item(), right.item());
    let is_mixed = |items: &Type| items.kinds().count() > 1;
    let misfit = match left.places().max(right.places()) {
        Some(places) => (0..places).find_map(|place| {
            incomparable(&left.item_at(Some(place)), &right.item_at(Some(place)))
        }),
        None if is_mixed(&left_items) && is_mixed(&right_items) => None,
        None => incomparable(&left_items, &right_items),
    }?;
    Some(Misfit {
        is_an_item: true,
        ..misfit
    })
}

impl Misfit {
    pub(super) fn error(self, span: Span) -> Box<Error> {
        let (wanted, (one, several)) = (self.wanted.noun(), self.found.nouns());
        if !self.is_an_item {
            return mismatch(span, wanted, self.found, one);
        }
        let mut error = mismatch(span, wanted, self.found, &format!("a list of {several}"));
        if !matches!(self.wanted, Wanted::Numbers | Wanted::Plain) {
            error.message = format!("expected {wanted}, found {one} in this list");
        }
        error
    }
}

/// The error for a value of the wrong kind, which `found` describes.
pub(crate) fn mismatch(span: Span, wanted: &str, kind: Kind, found: &str) -> Box<Error> {
    let hint = match (wanted, kind) {
        (_, Kind::Best) => "`best` can only be the move that `play` gives",
        ("a condition", Kind::Game) => "write `P(g)` or `N(g)`",
        ("a condition", Kind::List) => "ask something of its items, as in `all(x in h: odd(x))`",
        ("a condition", _) => "compare it with something, as in `n mod 2 == 1`",
        ("a game", _) => {
            "a game is written like `Γ(1, 2; n)` or `modular_nim(m; a, b)`; a number goes under `value`"
        }
        (_, Kind::Game) => "ask something of the game: `P(g)`, `grundy(g)`, `g ≅ h`",
        ("a list", _) => "a list is written like `1..9`, `[1, 8, 7]` or `{1, 3}`",
        (_, Kind::Condition) => "write `if c then 1 else 0` to count a condition",
        (_, Kind::Number) => {
            "round it with `floor`, `ceil` or `div`, or leave the point out with `where`"
        }
        (_, Kind::List) => {
            "take one item with `h[1]`, or combine them with `sum(h)`, `max(h)` or `len(h)`"
        }
    };
    Error::new(span, format!("expected {wanted}, found {found}")).hint(hint)
}
