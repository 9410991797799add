//! What a certificate offers for a claim. None of it is believed.

use serde::{Deserialize, Serialize};

use super::formula::{Formula, HeapGame, Numerals, Question, Term};
use super::lemma::Lemmas;
use super::rules::Claim;

/// A claim with its evidence: one line of a certificate.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Argument {
    /// What is to be proved.
    pub claim: Claim,
    /// Why it holds.
    pub evidence: Evidence,
}

/// The method of a proof, and what it needs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
pub enum Evidence {
    /// For a claim with at most one variable and no quantifier: these windows, and the
    /// certificate's theorems on Kotzig's Nim.
    Periods(Vec<Window>),
    /// For a claim about rules: a solution for each rule and question that it needs.
    Numerals(Numerals, Vec<Solution>),
    /// For a claim about Kotzig's Nim: facts that leave only a statement about numbers.
    Lemmas(Lemmas),
}

/// From the heap `start` on, adding `period` tokens adds `saltus` to the answer. These need not be
/// the least such numbers.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Window {
    /// The game.
    pub game: HeapGame,
    /// A rule of the claim, with one coordinate and no setting, that has the same moves.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rule: Option<String>,
    /// An outcome is for subtraction games and codes that never split a heap. Grundy values also
    /// give the outcome in normal play.
    pub question: Question,
    /// Where the repetition starts.
    pub start: u64,
    /// At least 1.
    pub period: u64,
    /// 0 for a plain period.
    pub saltus: u64,
}

/// The answer to one question about one rule. Its formulas and terms are in the rule's arguments.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Solution {
    /// The rule's name.
    pub rule: String,
    /// Grundy values also give the outcome in normal play, and a move to a sum needs them.
    pub question: Question,
    /// The positions that are covered. No move may leave them, and the claim asks about no other.
    pub domain: Formula,
    /// True at the P-positions; or, for Grundy values, where the variable [`Solution::VALUE`] is the
    /// position's value. It may ask about the solutions before this one.
    pub candidate: Formula,
    /// Natural numbers that every move lowers lexicographically, in each of its components, and
    /// from one rule to another too. A shorter list is padded with zeros.
    pub measure: Vec<Term>,
    /// For [`Rule::modular_nim`](super::Rule::modular_nim) and an outcome: the check follows moves
    /// of up to this many times m. No P-position may exceed another by more, and no N-position may
    /// need more, unless a heap of it can lose m and leave no winning Nim move. The domain must
    /// exclude m = 0.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub multiples: Option<u8>,
    /// For a subtraction game whose amounts are terms in the settings, and a claim about its period.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub repeat: Option<Repeat>,
}

impl Solution {
    /// The name of the Grundy value in a candidate. No other variable can have it.
    pub const VALUE: &'static str = "#value";
}

/// The answers repeat from `start` on with `period`. Both are terms in the settings, and need not be
/// least. The domain must hold every heap below `start` + `period` + the largest amount.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Repeat {
    /// Where the repetition starts.
    pub start: Term,
    /// At least 1.
    pub period: Term,
}
