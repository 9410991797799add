//! The columns that follow a table's parameters.

use modnim_conjecture::{Conjecture, Datum, Entry};
use modnim_solver::Outcome;

/// One of several expressions that are tabled side by side. The table's value is the list of them.
#[derive(Clone, Debug)]
pub(crate) struct Column {
    /// The expression, on one line.
    pub(crate) name: String,
    /// Whether it is a game, whose item in the list is 0 for P and 1 for N.
    pub(crate) is_outcome: bool,
}

/// What a column shows at one point.
pub(crate) enum Item {
    Outcome(Outcome),
    Value(Datum),
}

impl Item {
    pub(crate) fn json(&self) -> serde_json::Value {
        match self {
            Item::Outcome(outcome) => outcome.to_string().into(),
            Item::Value(value) => modnim_text::json::datum(value),
        }
    }
}

impl std::fmt::Display for Item {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Item::Outcome(outcome) => outcome.fmt(f),
            Item::Value(value) => value.fmt(f),
        }
    }
}

/// The parameters, and then `columns` or, with none, `outcome` (and `grundy`) or `value`.
pub(crate) fn names<'a>(conjecture: &'a Conjecture, columns: &'a [Column]) -> Vec<&'a str> {
    let mut names = Vec::from_iter(conjecture.parameters().iter().map(String::as_str));
    match (columns, &conjecture.statement().game) {
        ([_, ..], _) => names.extend(columns.iter().map(|column| &*column.name)),
        (_, Some(_)) if conjecture.has_grundy_values() => names.extend(["outcome", "grundy"]),
        (_, Some(_)) => names.push("outcome"),
        (_, None) => names.push("value"),
    }
    names
}

/// What follows the parameters in the line of `entry`. It is empty if that is undecided.
pub(crate) fn items(entry: &Entry, columns: &[Column]) -> Vec<Item> {
    match entry {
        Entry::Answer(answer) => {
            let grundy = answer
                .grundy()
                .map(|value| Item::Value(i64::from(value).into()));
            [Item::Outcome(answer.outcome())]
                .into_iter()
                .chain(grundy)
                .collect()
        }
        Entry::Value(value) if columns.is_empty() => vec![Item::Value(value.clone())],
        Entry::Value(list) => {
            let item =
                |(value, column): (Datum, &Column)| match (column.is_outcome, value.integer()) {
                    (true, Some(0)) => Item::Outcome(Outcome::P),
                    (true, _) => Item::Outcome(Outcome::N),
                    (false, _) => Item::Value(value),
                };
            list.items()
                .into_iter()
                .flatten()
                .zip(columns)
                .map(item)
                .collect()
        }
        _ => Vec::new(),
    }
}
