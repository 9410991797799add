//! Writes the format of `docs/certificates.md`.

use modnim_checker::{Family, Linear};
use modnim_solver::{Budget, Convention, Question, Undecided};
use serde::{Serialize, Serializer};

use crate::automaton::Automaton;
use crate::laps::{Lap, OneWay};
use crate::marks::{self, Marks};
use crate::words::TwoWay;

/// A multiplier, with the witness that it is a unit.
pub struct Unit {
    pub multiplier: Linear,
    pub inverse: Linear,
}

/// How a class of a family turns into fixed steps.
#[derive(Serialize)]
pub struct Reduction {
    #[serde(serialize_with = "pair")]
    pub divisor: Linear,
    #[serde(serialize_with = "pair")]
    pub multiplier: Linear,
    #[serde(serialize_with = "pair")]
    pub inverse: Linear,
    pub images: Vec<i64>,
}

/// What settles one residue class of the parameter.
#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Class {
    Open,
    Game {
        game: usize,
        reduction: Reduction,
    },
    Renaming {
        #[serde(serialize_with = "pairs")]
        divisors: [Linear; 2],
        #[serde(serialize_with = "pair")]
        multiplier: Linear,
        #[serde(serialize_with = "pair")]
        inverse: Linear,
    },
    Fixed {
        reductions: [Reduction; 2],
    },
}

fn pair<S: Serializer>(form: &Linear, out: S) -> Result<S::Ok, S::Error> {
    [form.slope, form.offset].serialize(out)
}

fn pairs<S: Serializer>(forms: &[Linear], out: S) -> Result<S::Ok, S::Error> {
    out.collect_seq(forms.iter().map(|form| [form.slope, form.offset]))
}

#[derive(Serialize)]
struct FamilyText<'a> {
    #[serde(serialize_with = "pairs")]
    steps: &'a [Linear],
    #[serde(serialize_with = "pair")]
    size: Linear,
}

#[derive(Serialize)]
struct Statement<'a> {
    format: &'a str,
    version: u32,
    parameter: &'a str,
    from: i64,
    question: &'a str,
    families: Vec<FamilyText<'a>>,
    games: usize,
    classes: &'a [Class],
}

/// What a certificate is about. With no `question`, it is whether two families are the same.
pub struct Heading<'a> {
    pub parameter: &'a str,
    pub from: i64,
    pub question: Option<Question>,
    pub families: Vec<&'a Family>,
}

impl Heading<'_> {
    /// The whole certificate, given the line of each game.
    pub fn certificate(&self, classes: &[Class], games: &[&str]) -> String {
        let families = self.families.iter().map(|family| FamilyText {
            steps: &family.steps,
            size: family.size,
        });
        let statement = line(&Statement {
            format: "modnim-certificate",
            version: 1,
            parameter: printable(self.parameter).unwrap_or("t"),
            from: self.from,
            question: self.question.map_or("same", name),
            families: families.collect(),
            games: games.len(),
            classes,
        });
        [&[statement.as_str()], games].concat().concat()
    }
}

/// `name`, if the format allows it as a parameter.
fn printable(name: &str) -> Option<&str> {
    let letter = |c: char| c == '_' || (c.is_alphabetic() && c < '\u{530}');
    let allowed = name.starts_with(letter) && name.chars().all(|c| letter(c) || c.is_ascii_digit());
    (allowed && name.chars().count() <= 64).then_some(name)
}

fn name(question: Question) -> &'static str {
    match question {
        Question::Outcome(Convention::Normal) => "normal",
        Question::Outcome(Convention::Misere) => "misere",
        Question::Grundy => "grundy",
    }
}

#[derive(Serialize)]
struct Game<'a> {
    question: &'a str,
    steps: &'a [i64],
    proof: Method,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Method {
    None,
    Words(Table),
    Laps(Vec<LapText>),
}

#[derive(Serialize)]
struct LapText {
    guard: Table,
    starts: Vec<i32>,
    backward: Table,
    forward: Table,
}

#[derive(Serialize)]
struct Table {
    next: Vec<i32>,
    says: Vec<String>,
}

/// Casting a state to `i32` makes the dead one −1.
fn table(automaton: &Automaton, spell: impl Fn(Marks) -> String) -> Table {
    let next = automaton.next.as_flattened().iter();
    Table {
        next: next.map(|&state| state as i32).collect(),
        says: automaton.says.iter().map(|&marks| spell(marks)).collect(),
    }
}

/// A bound on the memory that writing one state takes.
const STATE_BYTES: usize = 128;

/// The line of a game that only the checker's own search settles.
pub fn unproved_game(question: Question, steps: &[i64]) -> String {
    game_line(question, steps, Method::None)
}

/// The line of a game proved by words.
pub fn words_game(game: &TwoWay, words: &Automaton, budget: &Budget) -> Result<String, Undecided> {
    let _held = budget.reserve(words.len() * STATE_BYTES)?;
    let words = table(words, |mark| {
        marks::spell(mark, 1, marks::bits(game.question))
    });
    Ok(game_line(game.question, &game.steps, Method::Words(words)))
}

/// The line of a game proved by laps.
pub fn laps_game(game: &OneWay, laps: &[Lap], budget: &Budget) -> Result<String, Undecided> {
    let states = |lap: &Lap| lap.guard.automaton.len() + lap.backward.len() + lap.forward.len();
    let _held = budget.reserve(laps.iter().map(states).sum::<usize>() * STATE_BYTES)?;
    let entries = |marks| marks::spell(marks, game.width(), game.bits());
    let accepts = |says| if says == 0 { "?" } else { "1" }.to_owned();
    let laps = laps.iter().map(|lap| LapText {
        guard: table(&lap.guard.automaton, accepts),
        starts: lap.guard.starts.iter().map(|&state| state as i32).collect(),
        backward: table(&lap.backward, entries),
        forward: table(&lap.forward, entries),
    });
    let back = game.retreats.then_some(-1).into_iter();
    let steps: Vec<i64> = back
        .chain(game.steps.iter().map(|&step| step as i64))
        .collect();
    Ok(game_line(
        game.question,
        &steps,
        Method::Laps(laps.collect()),
    ))
}

fn game_line(question: Question, steps: &[i64], proof: Method) -> String {
    line(&Game {
        question: name(question),
        steps,
        proof,
    })
}

fn line(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("these types have no map and no fallible field") + "\n"
}
