//! The table of tuned rulesets that are written `name(settings; position)`.

use std::sync::Arc;

use crate::one_heap::ruleset as one_heap;
use crate::ruleset::Ruleset;

/// How the settings of a [`Tuned`] ruleset are written. Either way they are a list of integers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Settings {
    /// As numbers and lists of them: `1, 3, 4`.
    Numbers,
    /// Also as a code such as `0.77`, which stands for its hexadecimal digits.
    Code,
}

type Maker = fn(&[i64]) -> Result<Arc<dyn Ruleset>, String>;

/// A ruleset that has a solver of its own.
#[derive(Debug)]
#[non_exhaustive]
pub struct Tuned {
    /// What it is called in expressions.
    pub name: &'static str,
    /// A correct call.
    pub example: &'static str,
    /// The rule for moving, in words.
    pub description: &'static str,
    /// How its settings are written.
    pub settings: Settings,
    /// How many numbers make a position.
    pub coordinates: usize,
    /// The ruleset with given settings, or what is wrong with them.
    pub ruleset: Maker,
}

/// Every such ruleset. A row here is all that the language needs to know of one.
pub const TUNED: &[Tuned] = &[
    Tuned {
        name: "subtraction",
        example: "subtraction(1, 3, 4; n)",
        description: "Take an amount in the set from one heap.",
        settings: Settings::Numbers,
        coordinates: 1,
        ruleset: one_heap::subtraction,
    },
    Tuned {
        name: "all_but",
        example: "all_but(2, 3, 5; n)",
        description: "Take any positive amount outside the set from one heap.",
        settings: Settings::Numbers,
        coordinates: 1,
        ruleset: one_heap::all_but,
    },
    Tuned {
        name: "octal",
        example: "octal(0.77; n)",
        description: "Take k tokens and leave j heaps, if bit j of the code's digit k is set.",
        settings: Settings::Code,
        coordinates: 1,
        ruleset: one_heap::octal,
    },
];
