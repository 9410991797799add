//! A conjecture and its verdict in mathematics, for a reader who has not seen the file.

mod paper;

use modnim_conjecture::{Conjecture, Phrase, Report, Statement, Status, Verdict};
use modnim_language::Typesetter;
pub use modnim_language::{Math, Notation, Piece};
use modnim_solver::strategy::Player;

use crate::strategy::left_to_best;
use crate::verdict::{hindrance, one_line};
pub use paper::document;

/// What a run or a snapshot says of a conjecture.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Conclusion {
    /// The verdict.
    pub verdict: Verdict,
    /// The points that met the hypothesis and were decided.
    pub checked: u64,
    /// The first point at which the claim is false: `a=2 n=23`.
    pub counterexample: Option<String>,
    /// Sentences that must be read with the verdict, with expressions between backticks.
    pub remarks: Vec<String>,
}

impl Conclusion {
    /// A verdict with no counterexample and no remark.
    pub fn new(verdict: Verdict, checked: u64) -> Self {
        Conclusion {
            verdict,
            checked,
            counterexample: None,
            remarks: Vec::new(),
        }
    }

    /// What a run found.
    pub fn of(conjecture: &Conjecture, report: &Report) -> Self {
        let obstacle = (report.obstacle.iter()).map(|obstacle| hindrance(conjecture, obstacle));
        let best = (!report.victories.is_empty() && report.counterexample.is_none())
            .then(|| left_to_best(&report.victories));
        let remarks = report.remarks.iter().chain(&report.notes).cloned();
        Conclusion {
            verdict: report.verdict,
            checked: report.checked,
            counterexample: (report.counterexample.as_ref())
                .map(|found| conjecture.describe(&found.point)),
            remarks: obstacle.chain(best).chain(remarks).collect(),
        }
    }
}

/// A statement in sentences, with what became of it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Theorem {
    /// The name of its file, or whatever else tells it from others.
    pub name: String,
    /// The file's title, on one line.
    pub title: Option<String>,
    /// The file's source, on one line.
    pub source: Option<String>,
    /// Its standing in the source.
    pub status: Option<Status>,
    /// The verdict, if there is one.
    pub verdict: Option<Verdict>,
    /// A sentence for each of the file's own games, and one for its strategy.
    pub setting: Vec<Math>,
    /// The claim with the values that it is made for, or else what is tabled.
    pub claim: Math,
    /// The file's definitions, with no full stops.
    pub definitions: Vec<Math>,
    /// The verdict as a sentence. It is empty if there is none.
    pub finding: Math,
    /// Sentences that must be read with it.
    pub remarks: Vec<Math>,
    /// The meanings of the symbols that it uses, games first.
    pub notation: Vec<Notation>,
}

/// Joins words and mathematics.
macro_rules! row {
    ($($part:expr),* $(,)?) => { Math::joined([$(Math::from($part)),*], "") };
}

impl Theorem {
    /// The statement of `conjecture`, with the `conclusion` that was reached about it, if any.
    pub fn new(name: &str, conjecture: &Conjecture, conclusion: Option<&Conclusion>) -> Theorem {
        let statement = conjecture.statement();
        let mut setter = conjecture.typesetter();
        let line =
            |text: &Option<String>| text.as_deref().map(one_line).filter(|it| !it.is_empty());
        let verdict = conclusion.map(|conclusion| conclusion.verdict);
        let claim = claim(conjecture, verdict, &mut setter);
        let mut definitions = Vec::from_iter(setter.long_subject());
        let defined = statement.definitions.iter();
        definitions.extend(defined.map(|(signature, body)| setter.definition(signature, body)));
        let setting = setting(conjecture, &mut setter);
        let finding = conclusion.map(|conclusion| finding(statement, conclusion, &mut setter));
        let remarks = conclusion.iter().flat_map(|conclusion| &conclusion.remarks);
        Theorem {
            name: one_line(name),
            title: line(&statement.title),
            source: line(&statement.source),
            status: statement.status,
            verdict,
            setting,
            claim,
            definitions,
            finding: finding.unwrap_or_default(),
            remarks: remarks.map(|line| remark(line, &mut setter)).collect(),
            notation: setter.notation(),
        }
    }

    /// The definitions as a sentence, if there are any.
    pub fn defining_sentence(&self) -> Option<Math> {
        // After words, an "and" could be taken for part of the definition.
        let mut pieces = self.definitions.iter().flat_map(|definition| &definition.0);
        let has_words = pieces.any(|piece| matches!(piece, Piece::Words(_)));
        let glue = if has_words { ". Also " } else { " and " };
        let definitions = Math::joined(self.definitions.iter().cloned(), glue);
        (!self.definitions.is_empty()).then(|| row!["Here ", definitions, "."])
    }
}

/// The meanings of the symbols in `theorems`, each once, games first.
pub fn notation<'a>(theorems: impl IntoIterator<Item = &'a Theorem>) -> Vec<&'a Notation> {
    let mut all: Vec<&Notation> = Vec::new();
    for notation in theorems.into_iter().flat_map(|theorem| &theorem.notation) {
        if all.iter().all(|known| known.name != notation.name) {
            all.push(notation);
        }
    }
    all.sort_by_key(|notation| notation.game.is_none());
    all
}

/// The points of a table: "1 ≤ n ≤ 20 where n is odd".
pub fn points(conjecture: &Conjecture) -> Math {
    range(conjecture.statement(), &mut conjecture.typesetter())
}

fn subject(conjecture: &Conjecture, setter: &mut Typesetter) -> Math {
    let statement = conjecture.statement();
    match (&statement.game, &statement.value) {
        (Some(game), _) if conjecture.has_grundy_values() => {
            row!["the Grundy values of ", setter.phrase(game)]
        }
        (Some(game), _) => row!["the outcomes of ", setter.phrase(game)],
        (_, Some(value)) => row!["the values of ", setter.phrase(value)],
        _ => "the points".into(),
    }
}

/// The words of a [`Scope`](modnim_conjecture::Scope), with its formulas set in type.
fn scope(statement: &Statement, phrases: &[Phrase], setter: &mut Typesetter) -> Math {
    let mut is_hypothesis = false;
    let phrase = |phrase: &Phrase| match phrase {
        Phrase::Words(words) => {
            is_hypothesis = words.ends_with("where ");
            Math::from(&*words.replace(" by ", " in steps of "))
        }
        Phrase::Formula(text) => {
            let mut ranges = statement.ranges.iter().filter(|_| !is_hypothesis);
            match ranges.find(|(name, range)| *text == one_line(&format!("{name} = {range}"))) {
                Some((name, range)) => setter.range(name, range),
                None => setter.phrase(text),
            }
        }
    };
    Math::joined(Vec::from_iter(phrases.iter().map(phrase)), "")
}

/// The points of the table, without their number.
fn range(statement: &Statement, setter: &mut Typesetter) -> Math {
    let mut phrases = statement.scope(Verdict::Holds, 0).phrases();
    phrases.pop();
    scope(statement, &phrases, setter)
}

fn claim(conjecture: &Conjecture, verdict: Option<Verdict>, setter: &mut Typesetter) -> Math {
    let statement = conjecture.statement();
    // A claim with `prove` is for all values, unless all that is known is that it holds in its range.
    let unbounded = (verdict != Some(Verdict::Holds)).then(|| statement.scope(Verdict::Proved, 0));
    let values = match unbounded.as_ref().map(|scope| scope.proved()) {
        Some(phrases @ [_, ..]) => scope(statement, phrases, setter),
        _ => match range(statement, setter) {
            none if none.0.is_empty() => none,
            values if statement.ranges.is_empty() => values,
            values => row!["for ", values],
        },
    };
    let sentence = match (&statement.claim, values.0.is_empty()) {
        (Some(claim), true) => setter.sentence(claim),
        (Some(claim), false) => {
            let is_short = statement.ranges.len() == 1 && statement.hypothesis.is_none();
            row![
                values,
                if is_short { ", " } else { ": " },
                setter.sentence(claim)
            ]
        }
        (None, true) => subject(conjecture, setter),
        (None, false) => row![subject(conjecture, setter), " ", values],
    };
    row![sentence.capitalised(), "."]
}

fn setting(conjecture: &Conjecture, setter: &mut Typesetter) -> Vec<Math> {
    let statement = conjecture.statement();
    let rules = statement.rules.iter();
    let rules =
        rules.map(|(signature, options)| row![setter.rule(signature, options).capitalised(), "."]);
    let mut sentences = Vec::from_iter(rules);
    if !sentences.is_empty() {
        sentences.push("No move may make a number in the position negative.".into());
    }
    if let Some((strategy, game)) = statement.strategy.as_ref().zip(statement.game.as_ref()) {
        let player = match strategy.player {
            Player::First => "the first player",
            Player::Second => "the second player",
            Player::Winner => "the player who can win",
        };
        sentences.push(row![
            "In ",
            setter.phrase(game),
            " the strategy of ",
            player,
            " is to take the step ",
            setter.sentence(&strategy.play),
            ". It wins if it beats every defence.",
        ]);
    }
    if conjecture.parameters().len() > statement.ranges.len() {
        sentences.push("Take the upper sign throughout, or the lower.".into());
    }
    sentences
}

fn finding(statement: &Statement, conclusion: &Conclusion, setter: &mut Typesetter) -> Math {
    let points = &*many(conclusion.checked, "point");
    match (conclusion.verdict, conclusion.counterexample.as_deref()) {
        (Verdict::Fails, Some(point)) if !point.is_empty() => {
            row!["False at ", self::point(point, setter), "."]
        }
        (Verdict::Fails, _) => "False.".into(),
        (Verdict::Proved, _) => "Proved, by a certificate that a separate checker accepted.".into(),
        (Verdict::Holds, _) if statement.ranges.is_empty() => "True, by computation.".into(),
        (Verdict::Holds, _) => row![
            "Computed at ",
            points,
            ", which proves nothing beyond this range."
        ],
        (Verdict::Table, _) => row!["A table of ", points, ", with no claim."],
        _ => row![
            "Undecided, with no counterexample among the ",
            points,
            " decided."
        ],
    }
}

/// `a=2 n=23` in type. Values hold no spaces.
fn point(described: &str, setter: &mut Typesetter) -> Math {
    let pairs = described
        .split(' ')
        .map(|pair| setter.phrase(&pair.replacen('=', " = ", 1)));
    Math::joined(Vec::from_iter(pairs), ", ")
}

/// One of modnim's remarks, in the reader's words and not the file's.
fn remark(line: &str, setter: &mut Typesetter) -> Math {
    let line = one_line(line)
        .replace(
            "Nothing is left to `best`",
            "The strategy itself chooses every move",
        )
        .replace("`best`", "perfect play")
        .replace("a `=>`", "an implication")
        .replace("a `<=>`", "an equivalence");
    let parts = line.trim_end_matches('.').split('`').enumerate();
    let parts = parts.map(|(index, part)| match index % 2 {
        0 => part.into(),
        _ => row!["“", setter.sentence(part), "”"],
    });
    row![Math::joined(Vec::from_iter(parts), "").capitalised(), "."]
}

/// `184,032 points`.
pub fn many(count: u64, noun: &str) -> String {
    let digits = count.to_string();
    let groups = digits.as_bytes().rchunks(3).rev();
    let grouped = Vec::from_iter(groups.map(String::from_utf8_lossy)).join(",");
    format!("{grouped} {noun}{}", if count == 1 { "" } else { "s" })
}
