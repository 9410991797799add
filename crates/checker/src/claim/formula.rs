//! Terms and formulas: all that a claim can say.
//!
//! Terms are integers, and variables range over the natural numbers. Some terms are undefined in
//! places. A claim is accepted only if it never needs one there, where `and`, `or` and `if` read
//! from the left and no further than they must.

use serde::{Deserialize, Serialize};

/// An integer.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
pub enum Term {
    /// A constant.
    Int(i64),
    /// The nearest variable of that name.
    Var(String),
    /// A sum; 0 if it is empty.
    Sum(Vec<Term>),
    /// A constant multiple.
    Times(i64, Box<Term>),
    /// The quotient by a positive constant, rounded down.
    Div(Box<Term>, i64),
    /// The remainder by a positive constant, from 0 up.
    Mod(Box<Term>, i64),
    /// An operation on binary digits. It is undefined if a term is negative.
    Bits(Bits, Box<Term>, Box<Term>),
    /// The first term where the formula holds, and the second elsewhere.
    If(Box<Formula>, Box<Term>, Box<Term>),
    /// The term times an irrational number, rounded down.
    Floor(Quadratic, Box<Term>),
    /// The least place value at which the term's digit is not 0: 2^v2(t) in base 2, and the least
    /// Zeckendorf term in Fibonacci numerals. It is undefined unless the term is positive.
    LeastPlace(Numerals, Box<Term>),
    /// The digit of the first term at the place whose value is the second, and 0 if there is no such
    /// place. It is undefined if a term is negative.
    Digit(Numerals, Box<Term>, Box<Term>),
    /// The Grundy value.
    Grundy(Box<Game>),
    /// The least p ≥ 1 for which s(n + p) − s(n) is constant from some n on.
    Period(Box<Sequence>),
    /// The least n from which it is.
    Preperiod(Box<Sequence>),
    /// That constant.
    Saltus(Box<Sequence>),
    /// The greatest common divisor. It is undefined if a term is negative.
    Gcd(Box<Term>, Box<Term>),
    /// The first term divided by the greatest common divisor of both. It is undefined if a term is
    /// negative, or both are 0.
    Reduced(Box<Term>, Box<Term>),
    /// In the rule of a strategy: something about the game so far.
    View(View),
}

/// A statement that is true or false.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
pub enum Formula {
    /// The terms are equal.
    Eq(Term, Term),
    /// The first term is at most the second.
    Le(Term, Term),
    /// The first term is less than the second.
    Lt(Term, Term),
    /// The second term is an integer multiple of the first.
    Divides(Term, Term),
    /// The formula is false.
    Not(Box<Formula>),
    /// All are true; so it is true if there is none.
    And(Vec<Formula>),
    /// One is true; so it is false if there is none.
    Or(Vec<Formula>),
    /// Both are true or both false.
    Iff(Box<Formula>, Box<Formula>),
    /// The formula holds for some natural numbers. It must be defined for all.
    Exists(Vec<String>, Box<Formula>),
    /// The formula holds for all natural numbers. It must be defined for all.
    Forall(Vec<String>, Box<Formula>),
    /// The automaton accepts the terms. It is undefined if one is negative.
    Accepts(Automaton, Vec<Term>),
    /// The second player wins in normal play.
    P(Game),
    /// The second player wins in misère play.
    MisereP(Game),
    /// A unit multiplier and a common divisor turn one game of Kotzig's Nim into the other.
    Same(Game, Game),
    /// The strategy wins against every defence.
    Wins(Box<Strategy>),
    /// In the rule of a strategy: the vertex so far on from the token is unvisited.
    Free(Term),
}

/// A rule for one player of Kotzig's Nim. It is undefined if the size is below 1.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Strategy {
    /// The steps of the game.
    pub steps: Vec<Term>,
    /// The number of its vertices.
    pub size: Term,
    /// Whether a player who cannot move wins.
    pub misere: bool,
    /// Whether the rule's player moves first.
    pub first: bool,
    /// The step to take, mod the size, whenever that player has a legal move. An illegal step
    /// loses, and so does a rule that has no value.
    pub play: Term,
}

/// A number that the rule of a strategy can read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum View {
    /// 1 at the player's first move, 2 at the second, and so on.
    Turn,
    /// The opponent's last step. It is undefined before there is one.
    Last,
    /// The sum of all steps so far.
    Travelled,
    /// That sum mod the size.
    At,
}

/// An operation on the binary digits of two natural numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Bits {
    /// The digits differ.
    Xor,
    /// Both digits are 1.
    And,
    /// Some digit is 1.
    Or,
}

/// The number (`rational` + `multiple`·√`radicand`) / `denominator`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Quadratic {
    /// Any integer.
    pub rational: i64,
    /// Any integer.
    pub multiple: i64,
    /// Positive. Fibonacci numerals can follow 5, and Pell numerals 2.
    pub radicand: i64,
    /// Positive.
    pub denominator: i64,
}

/// A way to write natural numbers: greedily, as sums of place values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Numerals {
    /// Place values 1, k, k², … and digits below k, for k from 2 to 16.
    Base(u8),
    /// Place values 1, 2, 3, 5, 8, … and digits 0 and 1.
    Fibonacci,
    /// Place values 1, 2, 5, 12, 29, … and digits 0 to 2.
    Pell,
}

/// Reads numbers side by side, padded to one length, from their most significant digits down.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Automaton {
    /// How the numbers are written.
    pub numerals: Numerals,
    /// `next[state][letter]`. With r possible digits, the column d₀, d₁, … is the letter Σ dᵢ·rⁱ.
    /// State 0 is the start, and `next[0][0]` must be 0, so that leading zeros change nothing.
    pub next: Vec<Vec<u32>>,
    /// Whether each state accepts.
    pub accepts: Vec<bool>,
}

/// A position of some game. It is undefined if a heap or an argument is negative.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
pub enum Game {
    /// A position of one of the claim's rules.
    Rule(Position),
    /// One heap of that size.
    Heap(HeapGame, Term),
    /// The start of Kotzig's Nim with those steps on that many cells, which must be at least 1.
    Kotzig(Vec<Term>, Term),
    /// A start of Kotzig's Nim after one step. It is undefined unless, modulo the size, that is one
    /// of the game's steps and is not 0.
    After(Box<Game>, Term),
}

/// A position of a named rule.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Position {
    /// The rule's name.
    pub rule: String,
    /// Its settings, and then its coordinates.
    pub arguments: Vec<Term>,
}

/// A game on one heap, with fixed rules.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum HeapGame {
    /// Take one of these amounts, which are positive and increasing.
    Subtraction(Vec<u64>),
    /// Take any positive amount but these, which are positive and increasing.
    AllBut(Vec<u64>),
    /// An octal or hexadecimal code, from the digit before the point: 0.77 is `[0, 7, 7]`. Bit j of
    /// digit t lets a move take t tokens and leave j heaps that are not empty. Digit 0 is 0, 4, 8 or 12.
    Code(Vec<u8>),
}

/// What is asked of a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Question {
    /// The outcome in normal play: 0 for P, 1 for N.
    Normal,
    /// The outcome in misère play: 0 for P, 1 for N.
    Misere,
    /// The Grundy value.
    Grundy,
}

/// The answers to `question` about `game`, for `variable` = `from`, `from` + 1, …
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sequence {
    /// It is the heap itself, or else Kotzig's Nim is linear in it.
    pub variable: String,
    /// Its first value.
    pub from: i64,
    /// What is asked.
    pub question: Question,
    /// Of what.
    pub game: Game,
}

impl Term {
    /// The variable `name`.
    pub fn var(name: &str) -> Self {
        Self::Var(name.into())
    }

    /// `self` + `other`.
    pub fn plus(self, other: Self) -> Self {
        Self::Sum(vec![self, other])
    }

    /// `self` − `other`.
    pub fn minus(self, other: Self) -> Self {
        self.plus(other.times(-1))
    }

    /// `factor`·`self`.
    pub fn times(self, factor: i64) -> Self {
        Self::Times(factor, self.into())
    }
}

impl Formula {
    /// Always true.
    pub const TRUE: Self = Self::And(Vec::new());
    /// Never true.
    pub const FALSE: Self = Self::Or(Vec::new());

    /// `self` is false.
    pub fn negated(self) -> Self {
        Self::Not(self.into())
    }

    /// `self` is false or `other` is true.
    pub fn implies(self, other: Self) -> Self {
        Self::Or(vec![self.negated(), other])
    }
}
