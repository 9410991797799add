//! The keys of a conjecture file. The JSON Schema is generated from these types and comments.

use std::collections::BTreeMap;
use std::fmt;

use modnim_solver::strategy;
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::de::value::SeqAccessDeserializer;
use serde::de::{SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use toml::{Spanned, Value};

use crate::statement::{Expect, Status};

pub(super) type Entries = BTreeMap<Spanned<String>, Spanned<Value>>;

/// One claim about an impartial game, and the range over which to check it.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "modnim conjecture")]
pub(super) struct File {
    /// A name for the claim.
    pub title: Option<String>,
    /// Where the statement comes from.
    pub source: Option<String>,
    /// Anything else that a reader should know.
    pub notes: Option<String>,
    /// The standing of the statement.
    pub status: Option<Status>,
    /// The game at each point of the range, such as "Γ(2, n-1; n)". Its outcomes are the table.
    #[schemars(with = "Option<String>")]
    pub game: Option<Spanned<String>>,
    /// In place of `game`: a number at each point, such as "p_count(m, 2)".
    #[schemars(with = "Option<String>")]
    pub value: Option<Spanned<String>>,
    /// What must be true at each point, such as "P <=> n ≡ 3, 7, 8 (mod 10)".
    #[schemars(with = "Option<String>")]
    pub claim: Option<Spanned<String>>,
    /// The hypothesis: points where it is false are left out.
    #[schemars(with = "Option<String>")]
    pub r#where: Option<Spanned<String>>,
    /// The expected verdict.
    #[schemars(with = "Option<Expect>")]
    pub expect: Option<Spanned<Expect>>,
    /// A parameter's name, or an array of them: the claim is for all values from the lower ends up.
    #[schemars(with = "Option<Texts>")]
    pub prove: Option<Spanned<Lines>>,
    /// Run only when named, or with --slow.
    #[serde(default)]
    pub slow: bool,
    /// A parameter a line, such as n = "4..120". Both ends are included.
    #[serde(default)]
    #[schemars(with = "BTreeMap<String, Expression>", skip_serializing)]
    pub range: Entries,
    /// Named expressions: name = "…", or "name(x, y)" = "…".
    #[serde(default)]
    #[schemars(with = "BTreeMap<String, Expression>", skip_serializing)]
    pub define: Entries,
    /// Games of your own, by their options: "take(n)" = ["take(n - k) for k in 1..3"].
    #[serde(default)]
    #[schemars(with = "BTreeMap<String, Texts>", skip_serializing)]
    pub rules: BTreeMap<Spanned<String>, Spanned<Lines>>,
    /// The strategy that `wins` speaks of.
    pub strategy: Option<Strategy>,
}

/// A rule for one player of Kotzig's Nim.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Strategy {
    /// Who follows the rule.
    pub player: Player,
    /// An expression for the move.
    #[schemars(with = "Expression")]
    pub play: Spanned<Value>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(super) enum Player {
    /// The player who moves first.
    First,
    /// The other player.
    Second,
    /// Whichever wins with best play.
    Winner,
}

impl From<Player> for strategy::Player {
    fn from(player: Player) -> Self {
        match player {
            Player::First => strategy::Player::First,
            Player::Second => strategy::Player::Second,
            Player::Winner => strategy::Player::Winner,
        }
    }
}

/// An expression in quotes, or a plain value.
#[derive(JsonSchema)]
#[schemars(untagged)]
#[expect(dead_code, reason = "it only describes a `toml::Value` to the schema")]
enum Expression {
    Text(String),
    Integer(i64),
    Truth(bool),
    Array(Vec<Expression>),
}

/// One text in quotes, or an array of them.
#[derive(JsonSchema)]
#[schemars(untagged)]
#[expect(dead_code, reason = "it only describes `Lines` to the schema")]
enum Texts {
    One(String),
    Several(Vec<String>),
}

/// One text or an array of them. An untagged enum would lose the places in the array.
pub(super) enum Lines {
    One(String),
    Several(Vec<Spanned<String>>),
}

impl<'de> Deserialize<'de> for Lines {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(LinesVisitor)
    }
}

struct LinesVisitor;

impl<'de> Visitor<'de> for LinesVisitor {
    type Value = Lines;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a text in quotes, or an array of them")
    }

    fn visit_str<E>(self, text: &str) -> Result<Lines, E> {
        Ok(Lines::One(text.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Lines, A::Error> {
        Deserialize::deserialize(SeqAccessDeserializer::new(items)).map(Lines::Several)
    }
}

/// The texts of `lines`, each with its place.
pub(super) fn texts(lines: Spanned<Lines>) -> Vec<Spanned<String>> {
    let place = lines.span();
    match lines.into_inner() {
        Lines::One(text) => vec![Spanned::new(place, text)],
        Lines::Several(texts) => texts,
    }
}

/// The keys that `T` takes.
pub(super) fn keys<T: JsonSchema>() -> Vec<String> {
    let schema = schemars::schema_for!(T);
    let properties = schema
        .get("properties")
        .and_then(|properties| properties.as_object());
    properties
        .into_iter()
        .flat_map(|properties| properties.keys().cloned())
        .collect()
}

/// The JSON Schema of conjecture files, for editors.
pub fn schema() -> String {
    // Draft 7 is the one that editors' TOML support reads.
    let schema = SchemaSettings::draft07()
        .into_generator()
        .into_root_schema_for::<File>();
    format!("{:#}\n", schema.as_value())
}
