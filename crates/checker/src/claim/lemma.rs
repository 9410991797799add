//! The evidence of a proof by lemmas. `docs/certificates-lemmas.md` says what each lemma gives.

use serde::{Deserialize, Serialize};

use super::formula::{Game, Question, Strategy, Term};

/// Facts about the games of a claim, and about one greatest common divisor.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lemmas {
    /// The terms x and y. The lemmas speak of g = gcd(x, y), X = x/g and Y = y/g.
    pub pair: [Term; 2],
    /// The facts.
    pub lemmas: Vec<Lemma>,
}

/// One fact.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
pub enum Lemma {
    /// For `[p, q]` and c: px + qy compares with cg as pX + qY does with c.
    Multiple([i32; 2], i32),
    /// If g is this number, x and y are that many times X and Y.
    Divisor(u32),
    /// x ≡ gX and y ≡ gY modulo this number.
    Residues(u32),
    /// This number does not divide both X and Y.
    Coprime(u32),
    /// X and Y are these coprime numbers, if they are in their ratio.
    Line([u32; 2]),
    /// The first player wins by always taking one step.
    Pairing {
        /// An outcome in normal play, or a strategy for the first player.
        about: Asked,
        /// Which step, from 0.
        step: usize,
        /// Why it is always legal.
        by: Pairing,
    },
    /// The game is a tube.
    Tube {
        /// The question.
        about: Asked,
        /// How the tube lies on the cycle. A strategy has none.
        chart: Option<Chart>,
        /// The tube, with what its check needs.
        tube: Box<Tube>,
    },
}

/// A question that a claim asks about Kotzig's Nim.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
pub enum Asked {
    /// An outcome or a Grundy value.
    Value(Question, Game),
    /// Whether a strategy wins.
    Wins(Strategy),
}

/// The condition under which one step pairs off the vertices.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Pairing {
    /// Every step is an odd multiple of this number, and the size an even one.
    OddSteps(u32),
    /// Twice the step is this odd multiple of the size.
    HalfTurn(i32),
}

/// Two combinations of the pair, as their coefficients. The determinant is 1 or −1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Chart {
    /// The step to the next ring.
    pub along: [i32; 2],
    /// The step to the next row.
    pub round: [i32; 2],
}

/// Kotzig's Nim on rings of one width, joined into a loop of any length.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tube {
    /// The cells in a ring.
    pub width: u8,
    /// The rows by which the loop is turned where it closes.
    pub twist: u8,
    /// The rings and the rows by which each move goes on.
    pub moves: Vec<[i32; 2]>,
    /// The lengths that are covered.
    pub lengths: Lengths,
    /// The opening is searched within this many rings of the start.
    pub zone: u8,
    /// The rings that a lap keeps at hand while it waits for the next.
    pub kept: u8,
    /// A move waits until this many rings beyond it are at hand.
    pub ahead: u8,
    /// A guard for each lap, going forward and going back.
    pub guards: [Vec<Guard>; 2],
    /// How a strategy counts its turns.
    #[serde(default)]
    pub turns: Counter,
    /// How it counts the rings that a lap has read.
    #[serde(default)]
    pub rings: Counter,
}

/// The numbers `from`, `from` + `by`, … up to `to`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lengths {
    /// At least 1.
    pub from: i64,
    /// `None` for no end.
    pub to: Option<i64>,
    /// At least 1.
    pub by: u32,
}

/// Knows a count below `exact`, and of a larger one only its residue.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Counter {
    /// The least count that is not known exactly.
    pub exact: u32,
    /// At least 1.
    pub modulus: u32,
}

/// An automaton that accepts the boards worth reading in one lap.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Guard {
    /// For each state, the rings that may come next, in increasing order, and where each leads.
    pub next: Vec<Vec<(u8, u32)>>,
    /// Whether each state accepts. State 0 is the start.
    pub accepts: Vec<bool>,
}

impl Default for Counter {
    fn default() -> Self {
        Self {
            exact: 0,
            modulus: 1,
        }
    }
}

impl Lengths {
    /// Every length.
    pub const ALL: Self = Self {
        from: 1,
        to: None,
        by: 1,
    };

    /// Whether `length` is one of these.
    pub fn contains(self, length: i64) -> bool {
        (self.from..=self.to.unwrap_or(i64::MAX)).contains(&length)
            && (length - self.from) % i64::from(self.by) == 0
    }
}

impl Asked {
    /// The steps and the size, if the game is Kotzig's Nim.
    pub fn board(&self) -> Option<(&[Term], &Term)> {
        match self {
            Self::Value(_, Game::Kotzig(steps, size)) => Some((steps, size)),
            Self::Wins(strategy) => Some((&strategy.steps, &strategy.size)),
            Self::Value(..) => None,
        }
    }
}
