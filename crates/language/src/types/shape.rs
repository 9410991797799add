//! A type: everything that an expression may turn out to be.

use std::rc::Rc;

use crate::value::Value;

/// The most parts in a type. It ends recursions such as `f(x) = f([x])`.
const MOST_PARTS: usize = 256;

/// What sort of thing an expression stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// An integer, a fraction or a root.
    Number,
    /// True or false.
    Condition,
    /// A game.
    Game,
    /// A strategy's `best`.
    Best,
    /// A list or a set.
    List,
}

impl Kind {
    const ALL: [Kind; 5] = [
        Kind::Number,
        Kind::Condition,
        Kind::Game,
        Kind::Best,
        Kind::List,
    ];

    pub(crate) fn of(value: &Value) -> Kind {
        match value {
            Value::Truth(_) => Kind::Condition,
            Value::List(_) | Value::Sequence(_) => Kind::List,
            Value::Game(_) => Kind::Game,
            Value::Best => Kind::Best,
            Value::Integer(_) | Value::Fraction(..) | Value::Surd(_) => Kind::Number,
        }
    }

    /// For messages: one of them, and several.
    pub(crate) fn nouns(self) -> (&'static str, &'static str) {
        match self {
            Kind::Number => ("a number", "numbers"),
            Kind::Condition => ("a condition", "conditions"),
            Kind::Game => ("a game", "games"),
            Kind::Best => ("`best`", "`best`"),
            Kind::List => ("a list", "lists"),
        }
    }
}

/// A set of alternatives. The empty one, the default, says that nothing is known, and fits
/// anywhere: it is the type of an item of `[]`, and of a recursive call before its base case.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Type {
    /// A bit for each [`Kind`] but lists.
    scalars: u8,
    list: Option<Rc<Items>>,
}

#[derive(Debug, PartialEq, Eq)]
enum Items {
    Each(Type),
    /// A list of a fixed length whose items differ in type.
    Placed(Vec<Type>),
}

impl From<Kind> for Type {
    fn from(kind: Kind) -> Type {
        match kind {
            Kind::List => Type::default().listed(),
            _ => Type {
                scalars: 1 << kind as u8,
                list: None,
            },
        }
    }
}

impl Type {
    pub(super) fn of(value: &Value) -> Type {
        match value {
            Value::List(items) => Type::tuple(items.iter().map(Type::of).collect()),
            _ => Kind::of(value).into(),
        }
    }

    /// A list of these.
    pub(super) fn listed(self) -> Type {
        let item = if self.parts() < MOST_PARTS {
            self
        } else {
            Type::default()
        };
        Type {
            scalars: 0,
            list: Some(Rc::new(Items::Each(item))),
        }
    }

    /// A list of just these items.
    pub(super) fn tuple(items: Vec<Type>) -> Type {
        let is_uniform = items.windows(2).all(|pair| pair[0] == pair[1]);
        if is_uniform || items.iter().map(Type::parts).sum::<usize>() >= MOST_PARTS {
            return Type::any_of(&items).listed();
        }
        Type {
            scalars: 0,
            list: Some(Rc::new(Items::Placed(items))),
        }
    }

    pub(super) fn any_of(types: &[Type]) -> Type {
        types.iter().fold(Type::default(), |all, next| all.or(next))
    }

    fn parts(&self) -> usize {
        1 + match self.list.as_deref() {
            None => 0,
            Some(Items::Each(item)) => item.parts(),
            Some(Items::Placed(items)) => items.iter().map(Type::parts).sum(),
        }
    }

    pub(super) fn or(&self, other: &Type) -> Type {
        let list = match (self.list.as_deref(), other.list.as_deref()) {
            (Some(Items::Placed(a)), Some(Items::Placed(b))) if a.len() == b.len() => {
                Type::tuple(a.iter().zip(b).map(|(a, b)| a.or(b)).collect()).list
            }
            (Some(_), Some(_)) => self.item().or(&other.item()).listed().list,
            _ => self.list.clone().or(other.list.clone()),
        };
        Type {
            scalars: self.scalars | other.scalars,
            list,
        }
    }

    pub(super) fn kinds(&self) -> impl Iterator<Item = Kind> {
        Kind::ALL.into_iter().filter(|&kind| self.may_be(kind))
    }

    pub(super) fn may_be(&self, kind: Kind) -> bool {
        match kind {
            Kind::List => self.list.is_some(),
            _ => self.scalars >> kind as u8 & 1 == 1,
        }
    }

    /// Its kind, if it has just one.
    pub(super) fn kind(&self) -> Option<Kind> {
        let mut kinds = self.kinds();
        kinds.next().filter(|_| kinds.next().is_none())
    }

    /// Every item that it may have.
    pub(super) fn item(&self) -> Type {
        match self.list.as_deref() {
            None => Type::default(),
            Some(Items::Each(item)) => item.clone(),
            Some(Items::Placed(items)) => Type::any_of(items),
        }
    }

    /// Itself if it is no list, and otherwise its items.
    pub(super) fn spread(&self) -> Type {
        self.item().or(&Type {
            scalars: self.scalars,
            list: None,
        })
    }

    /// Its length, if its items differ by their place.
    pub(super) fn places(&self) -> Option<usize> {
        match self.list.as_deref() {
            Some(Items::Placed(items)) => Some(items.len()),
            _ => None,
        }
    }

    /// The item after `before` others. Where a list is mixed and the place does not tell the
    /// kind, nothing is known, and evaluation has to check.
    pub(super) fn item_at(&self, before: Option<usize>) -> Type {
        let item = match (self.list.as_deref(), before) {
            (Some(Items::Placed(items)), Some(before)) => {
                items.get(before).cloned().unwrap_or_default()
            }
            _ => self.item(),
        };
        item.kind().map(|_| item).unwrap_or_default()
    }
}
