//! Plain values: what a parameter takes and a table holds.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};

use crate::value::Value;

/// A number, a truth value, or a list of such. Lists are ordered lexicographically.
///
/// It prints as an expression without spaces: `7`, `3/2`, `true`, `[1,8,7]`.
#[derive(Clone, Debug)]
pub struct Datum(pub(crate) Value);

impl Datum {
    pub(crate) fn new(value: Value) -> Option<Datum> {
        is_plain(&value).then_some(Datum(value))
    }

    /// The integer, if it is one.
    pub fn integer(&self) -> Option<i64> {
        match self.0 {
            Value::Integer(integer) => Some(integer),
            _ => None,
        }
    }

    /// The truth value, if it is one.
    pub fn truth(&self) -> Option<bool> {
        match self.0 {
            Value::Truth(truth) => Some(truth),
            _ => None,
        }
    }

    /// The items, if it is a list.
    pub fn items(&self) -> Option<impl ExactSizeIterator<Item = Datum>> {
        match &self.0 {
            Value::List(items) => Some(items.iter().cloned().map(Datum)),
            _ => None,
        }
    }
}

fn is_plain(value: &Value) -> bool {
    match value {
        Value::Truth(_) | Value::Integer(_) | Value::Fraction(..) => true,
        Value::List(items) => items.iter().all(is_plain),
        _ => false,
    }
}

impl From<i64> for Datum {
    fn from(integer: i64) -> Self {
        Datum(Value::Integer(integer))
    }
}

impl From<bool> for Datum {
    fn from(truth: bool) -> Self {
        Datum(Value::Truth(truth))
    }
}

impl FromIterator<Datum> for Datum {
    fn from_iter<I: IntoIterator<Item = Datum>>(items: I) -> Self {
        Datum(Value::List(items.into_iter().map(|item| item.0).collect()))
    }
}

/// A rank that keeps kinds apart, then a fraction.
fn scalar(value: &Value) -> (u8, i128, i128) {
    match *value {
        Value::Truth(truth) => (0, truth.into(), 1),
        Value::Integer(integer) => (1, integer.into(), 1),
        Value::Fraction(above, below) => (1, above.into(), below.into()),
        _ => (2, 0, 1),
    }
}

fn order(left: &Value, right: &Value) -> Ordering {
    if let (Value::List(left), Value::List(right)) = (left, right) {
        let mut orders = left.iter().zip(&**right).map(|(a, b)| order(a, b));
        let first = orders.find(|order| order.is_ne());
        return first.unwrap_or(left.len().cmp(&right.len()));
    }
    let ((left, a, b), (right, c, d)) = (scalar(left), scalar(right));
    (left, a * d).cmp(&(right, c * b))
}

impl Ord for Datum {
    fn cmp(&self, other: &Self) -> Ordering {
        order(&self.0, &other.0)
    }
}

impl PartialOrd for Datum {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Datum {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Datum {}

impl Hash for Datum {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self.items() {
            Some(items) => {
                items.len().hash(state);
                items.for_each(|item| item.hash(state));
            }
            None => scalar(&self.0).hash(state),
        }
    }
}

impl fmt::Display for Datum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Value::Integer(integer) => integer.fmt(f),
            Value::Truth(truth) => truth.fmt(f),
            Value::Fraction(above, below) => f.pad(&format!("{above}/{below}")),
            _ => {
                let items = self.items().into_iter().flatten();
                let items: Vec<String> = items.map(|item| item.to_string()).collect();
                f.pad(&format!("[{}]", items.join(",")))
            }
        }
    }
}
