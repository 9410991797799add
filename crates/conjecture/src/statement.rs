//! What a conjecture file says, as text.

use std::fmt;

use modnim_solver::strategy::Player;
use schemars::JsonSchema;
use serde::Deserialize;

/// The contents of a conjecture file. `docs/conjectures.md` gives the meaning of each part.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Statement {
    /// Free text.
    pub title: Option<String>,
    /// Free text: where the statement comes from.
    pub source: Option<String>,
    /// Free text.
    pub notes: Option<String>,
    /// The standing of the statement in its source.
    pub status: Option<Status>,
    /// The game at each point.
    pub game: Option<String>,
    /// In place of `game`: a number at each point.
    pub value: Option<String>,
    /// The file's `where`: points at which it is false are left out.
    pub hypothesis: Option<String>,
    /// What must be true at each point.
    pub claim: Option<String>,
    /// The verdict that the file expects.
    pub expect: Expect,
    /// The parameter for all of whose values the claim is to be proved, or several with `, `
    /// between them.
    pub prove: Option<String>,
    /// Whether it runs only on request.
    pub slow: bool,
    /// Each parameter with its range, in the table's order.
    pub ranges: Vec<(String, String)>,
    /// Each name or signature with its meaning.
    pub definitions: Vec<(String, String)>,
    /// Each game of the file's own: its signature, and its options.
    pub rules: Vec<(String, Vec<String>)>,
    /// The strategy that `wins` speaks of.
    pub strategy: Option<Strategy>,
}

/// The standing of a statement.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Status {
    /// Published as a theorem.
    Theorem,
    /// Published as a conjecture.
    Conjecture,
    /// Our own statement.
    Computed,
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Status::Theorem => "theorem",
            Status::Conjecture => "conjecture",
            Status::Computed => "computed",
        })
    }
}

/// The verdict that a file expects.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Expect {
    /// The claim is true.
    #[default]
    Holds,
    /// The claim is false, and stays on record with its counterexample.
    Fails,
}

/// A rule for one player.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Strategy {
    /// Who follows it.
    pub player: Player,
    /// An expression for the move.
    pub play: String,
}

impl Strategy {
    /// The rule that `player` moves as the expression `play` says.
    pub fn new(player: Player, play: String) -> Self {
        Strategy { player, play }
    }
}

/// One of the texts of a [`Statement`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Slot {
    Game,
    Value,
    Hypothesis,
    Claim,
    Prove,
    Expect,
    Play,
    Parameter(usize),
    Range(usize),
    Signature(usize),
    Definition(usize),
    Rule(usize),
    /// A rule, and one of its options.
    Option(usize, usize),
}

impl Statement {
    pub(crate) fn text(&self, slot: Slot) -> Option<&str> {
        match slot {
            Slot::Game => self.game.as_deref(),
            Slot::Value => self.value.as_deref(),
            Slot::Hypothesis => self.hypothesis.as_deref(),
            Slot::Claim => self.claim.as_deref(),
            Slot::Prove => self.prove.as_deref(),
            Slot::Expect => (self.expect == Expect::Fails).then_some("fails"),
            Slot::Play => self.strategy.as_ref().map(|strategy| &*strategy.play),
            Slot::Parameter(index) => self.ranges.get(index).map(|(name, _)| &**name),
            Slot::Range(index) => self.ranges.get(index).map(|(_, range)| &**range),
            Slot::Signature(index) => self.definitions.get(index).map(|(name, _)| &**name),
            Slot::Definition(index) => self.definitions.get(index).map(|(_, body)| &**body),
            Slot::Rule(index) => self.rules.get(index).map(|(signature, _)| &**signature),
            Slot::Option(rule, index) => self.rules.get(rule)?.1.get(index).map(|text| &**text),
        }
    }
}
