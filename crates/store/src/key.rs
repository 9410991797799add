//! Questions and answers as a store spells them. The spellings are part of the format.

use std::fmt;

use modnim_solver::one_heap::Rules;
use modnim_solver::{Answer, Convention, HeapRules, Kotzig, Outcome, Position, Question};

const KOTZIG: &str = "kotzig";
const MODULAR_NIM: &str = "modular-nim";
const ONE_HEAP: &str = "one-heap";
const OUTCOME: &str = "outcome";
const GRUNDY: &str = "grundy";
const P_COUNT: &str = "p-count";
const VALUES: &str = "values";

/// A question about a game, under one version of its rules.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Key {
    pub(crate) ruleset: String,
    pub(crate) version: u32,
    pub(crate) convention: String,
    pub(crate) question: String,
    pub(crate) game: String,
}

/// The answer to a [`Key`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stored {
    /// An outcome or a Grundy value.
    Answer(Answer),
    /// A number of positions.
    Count(u64),
}

impl Key {
    /// `question` about `game`. Pass the [canonical](Kotzig::canonical) form, so that isomorphic
    /// games share an entry.
    pub fn kotzig(game: &Kotzig, question: Question) -> Key {
        Key::about(KOTZIG, Kotzig::VERSION, game.key(), question)
    }

    /// `question` about any position that a store keeps. Pass the canonical form.
    pub fn of(position: &Position, question: Question) -> Option<Key> {
        let (ruleset, version, game) = position.record()?;
        Some(Key::about(&ruleset, version, game, question))
    }

    fn about(ruleset: &str, version: u32, game: String, question: Question) -> Key {
        let (convention, question) = match question {
            Question::Outcome(convention) => (convention, OUTCOME),
            Question::Grundy => (Convention::Normal, GRUNDY),
        };
        Key::new(ruleset, version, convention, question, game)
    }

    /// The number of ordered P-positions of `m`-Modular Nim on `heaps` heaps.
    pub fn p_count(m: impl Into<u64>, heaps: usize, convention: Convention) -> Key {
        let game = format!("{};{heaps}", m.into());
        Key::new(MODULAR_NIM, HeapRules::VERSION, convention, P_COUNT, game)
    }

    /// The Grundy values of a block of heaps.
    pub(crate) fn values(block: String) -> Key {
        Key::new(ONE_HEAP, Rules::VERSION, Convention::Normal, VALUES, block)
    }

    fn new(
        ruleset: &str,
        version: u32,
        convention: Convention,
        question: &str,
        game: String,
    ) -> Key {
        let convention = match convention {
            Convention::Normal => "normal",
            Convention::Misere => "misere",
        };
        Key {
            ruleset: ruleset.to_owned(),
            version,
            convention: convention.to_owned(),
            question: question.to_owned(),
            game,
        }
    }

    /// Reads `text` as an answer to this question.
    pub(crate) fn read(&self, text: &str) -> Option<Stored> {
        Some(match (self.question.as_str(), text) {
            (OUTCOME, "P") => Stored::Answer(Answer::Outcome(Outcome::P)),
            (OUTCOME, "N") => Stored::Answer(Answer::Outcome(Outcome::N)),
            (GRUNDY, _) => Stored::Answer(Answer::Grundy(text.parse().ok()?)),
            (P_COUNT, _) => Stored::Count(text.parse().ok()?),
            _ => return None,
        })
    }
}

/// Names the question as the conjecture language would.
impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let misere = self.convention == "misere";
        let parts: Vec<&str> = self.game.split(';').collect();
        match (self.ruleset.as_str(), self.question.as_str(), &parts[..]) {
            (KOTZIG, OUTCOME | GRUNDY, [steps, n, path @ ..]) => {
                let game = format!("Γ({steps};{n})");
                match (self.question == GRUNDY, misere) {
                    (true, _) => write!(f, "grundy({game})")?,
                    (false, true) => write!(f, "misere({game})")?,
                    (false, false) => f.write_str(&game)?,
                }
                path.iter()
                    .try_for_each(|path| write!(f, " after visiting {path}"))
            }
            (MODULAR_NIM, P_COUNT, [m, heaps]) if misere => {
                write!(f, "misere_p_count({m}, {heaps})")
            }
            (MODULAR_NIM, P_COUNT, [m, heaps]) => write!(f, "p_count({m}, {heaps})"),
            (ONE_HEAP, VALUES, _) => write!(f, "the values of {}", self.game),
            (ruleset, question, _) => {
                let (convention, game) = (&self.convention, &self.game);
                write!(f, "the {convention} {question} of {ruleset} {game}")
            }
        }
    }
}

impl Stored {
    pub(crate) fn text(self) -> String {
        match self {
            Stored::Answer(Answer::Outcome(Outcome::P)) => "P".to_owned(),
            Stored::Answer(Answer::Outcome(Outcome::N)) => "N".to_owned(),
            Stored::Answer(Answer::Grundy(value)) => value.to_string(),
            Stored::Count(count) => count.to_string(),
        }
    }
}
