//! Rules, and the claim that is made about them.

use serde::{Deserialize, Serialize};

use super::formula::{Formula, Position, Term};

/// For all natural values of `variables` that meet `hypothesis`, `conclusion` holds.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Claim {
    /// The unbounded parameters. There may be none.
    pub variables: Vec<String>,
    /// Their lower ends, strides and other conditions.
    pub hypothesis: Formula,
    /// What is claimed.
    pub conclusion: Formula,
    /// Every rule that the claim names, or that one of these rules names. Their names differ.
    pub rules: Vec<Rule>,
}

/// A ruleset. Its settings and coordinates are natural numbers.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rule {
    /// Like a variable's, it is 1 to 64 letters, digits or `_`, and does not start with a digit.
    pub name: String,
    /// The arguments before the `;`. One that is constant is better written into the options.
    pub settings: Vec<String>,
    /// The arguments that make the position.
    pub coordinates: Vec<String>,
    /// The kinds of move.
    pub options: Vec<Move>,
}

/// A move to the sum of `components`, for all natural values of `variables` that meet `guard` and
/// leave no coordinate negative. It mentions no outcome and no Grundy value.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Move {
    /// The choices of the player. Their names differ from those of the rule's arguments.
    pub variables: Vec<String>,
    /// Their bounds, and any other condition.
    pub guard: Formula,
    /// What is left. With no component, that is a position with no move.
    pub components: Vec<Position>,
}

impl Rule {
    /// The settings, and then the coordinates.
    pub fn arguments(&self) -> impl Iterator<Item = &String> {
        self.settings.iter().chain(&self.coordinates)
    }

    /// m-Modular Nim on `heaps` heaps, with m as its one setting. A proof for all m needs the rule
    /// in exactly this form.
    pub fn modular_nim(name: &str, heaps: usize) -> Self {
        let names = |letter| (1..=heaps).map(|i| format!("{letter}{i}")).collect();
        let (before, after): (Vec<String>, Vec<String>) = (names('x'), names('y'));
        let terms = |names: &[String]| names.iter().map(|name| Term::var(name)).collect();
        let (x, y): (Vec<Term>, Vec<Term>) = (terms(&before), terms(&after));
        let to = |heaps: Vec<Term>| {
            vec![Position {
                rule: name.into(),
                arguments: [vec![Term::var("m")], heaps].concat(),
            }]
        };
        let from_one = |i: usize| Move {
            variables: vec![after[i].clone()],
            guard: Formula::Lt(y[i].clone(), x[i].clone()),
            components: to([&x[..i], &y[i..=i], &x[i + 1..]].concat()),
        };
        let mut options: Vec<Move> = (0..heaps).map(from_one).collect();
        let taken = Term::Sum(x.clone()).minus(Term::Sum(y.clone()));
        let lower = (0..heaps).map(|i| Formula::Le(y[i].clone(), x[i].clone()));
        let total = [
            Formula::Lt(Term::Int(0), taken.clone()),
            Formula::Divides(Term::var("m"), taken),
        ];
        options.push(Move {
            variables: after,
            guard: Formula::And(lower.chain(total).collect()),
            components: to(y),
        });
        Self {
            name: name.into(),
            settings: vec!["m".into()],
            coordinates: before,
            options,
        }
    }
}
