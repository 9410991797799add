//! What an expression evaluates to.

use std::sync::Arc;

use crate::game::Game;
use crate::sequence::Sequence;
use crate::surd::Surd;

/// It has no `==` on purpose: the evaluator compares values, and refuses those of different kinds.
#[derive(Clone, Debug)]
// With a one-byte tag, values are copied in unaligned pieces, and the evaluator stalls on each.
#[repr(u64)]
pub(crate) enum Value {
    Truth(bool),
    Integer(i64),
    /// In lowest terms, with a denominator above 1.
    Fraction(i64, i64),
    /// An irrational number, such as `phi`.
    Surd(Arc<Surd>),
    List(Arc<[Value]>),
    /// A list that is never held whole.
    Sequence(Arc<Sequence>),
    Game(Arc<Game>),
    Best,
}

impl Value {
    pub(crate) fn integers(items: impl IntoIterator<Item = i64>) -> Value {
        Value::List(items.into_iter().map(Value::Integer).collect())
    }

    /// Assigns, without the call that dropping any value takes.
    #[inline]
    pub(crate) fn set_integer(&mut self, integer: i64) {
        match self {
            Value::Integer(old) => *old = integer,
            _ => *self = Value::Integer(integer),
        }
    }

    /// What it is, for messages.
    pub(crate) fn kind(&self) -> String {
        match self {
            Value::Truth(_) => "a condition".into(),
            Value::Integer(number) => format!("the number {number}"),
            Value::Fraction(above, below) => format!("the fraction {above}/{below}"),
            Value::Surd(surd) => format!("the irrational number {surd}"),
            Value::List(_) | Value::Sequence(_) => "a list".into(),
            Value::Game(_) => "a game".into(),
            Value::Best => "`best`".into(),
        }
    }
}
