//! The front page: the main results, and then every claim, by its game.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use maud::{Markup, PreEscaped, html};
use modnim_conjecture::{Conjecture, Status};
use modnim_text::theorem::{Math, many};

use super::prose::math;
use super::standing::Standing;

pub(super) const TITLE: &str = "Claims about impartial games";
/// An index with fewer entries shows them all at a glance, and picks no main results.
const LONG: usize = 10;
const MOST_MAIN_RESULTS: usize = 6;

/// The game that a file is about.
#[derive(Clone, PartialEq)]
pub(super) struct Family {
    pub(super) title: String,
    /// Its rules, unless each file gives its own.
    rules: Option<Math>,
}

impl Default for Family {
    fn default() -> Self {
        Family {
            title: "Other statements".to_owned(),
            rules: None,
        }
    }
}

impl Family {
    /// The first game that `conjecture` names in its game or value, or else in the rest.
    pub(super) fn of(conjecture: &Conjecture) -> Family {
        let statement = conjecture.statement();
        if !statement.rules.is_empty() {
            let title = "Games with rules of their own".to_owned();
            return Family { title, rules: None };
        }
        let mut setter = conjecture.typesetter();
        let texts = [&statement.game, &statement.value, &statement.claim].map(Option::as_deref);
        let texts = texts.into_iter().flatten().map(|text| ("x", text));
        let defined = statement
            .definitions
            .iter()
            .map(|(name, body)| (&**name, &**body));
        let game = texts.chain(defined).find_map(|(signature, text)| {
            setter.definition(signature, text);
            let notation = setter.notation().into_iter().next()?;
            let (title, rules) = (notation.game?, Some(notation.meaning));
            Some(Family { title, rules })
        });
        game.unwrap_or_default()
    }
}

/// One conjecture file in the index.
pub(super) struct Entry {
    pub(super) family: Family,
    pub(super) status: Option<Status>,
    pub(super) source: Option<String>,
    pub(super) standing: Standing,
    /// How many parameters its `prove` names.
    pub(super) unbounded: usize,
    /// What a search finds it by, besides what it shows.
    pub(super) words: String,
    pub(super) markup: Markup,
}

/// What a file's `status` says of its statement: alone, and before its source.
pub(super) fn status_name(status: Status) -> (&'static str, &'static str) {
    match status {
        Status::Conjecture => ("Published as a conjecture", "Published as a conjecture"),
        Status::Theorem => ("Published as a theorem", "Published as a theorem"),
        _ => (
            "Stated from computation",
            "Stated from computation. Source of the question",
        ),
    }
}

/// The work that `source` cites: the shortest of `sources` that it starts with.
fn work<'a>(source: &'a str, sources: &BTreeSet<&'a str>) -> &'a str {
    let starts = |shorter: &&&str| {
        source
            .strip_prefix(**shorter)
            .is_some_and(|rest| rest.starts_with([',', ';']))
    };
    sources.iter().find(starts).unwrap_or(&source)
}

/// The published conjectures that are proved, and then the broadest proof about each other game.
fn main_results<'a>(games: &[Vec<&'a Entry>]) -> Vec<&'a Entry> {
    let (mut settled, mut others) = (Vec::new(), Vec::new());
    for game in games {
        let proved = (game.iter().copied()).filter(|entry| entry.standing == Standing::Proved);
        let before = settled.len();
        settled.extend((proved.clone()).filter(|entry| entry.status == Some(Status::Conjecture)));
        if settled.len() == before {
            others.extend(proved.min_by_key(|entry| Reverse(entry.unbounded)));
        }
    }
    settled
        .into_iter()
        .chain(others)
        .take(MOST_MAIN_RESULTS)
        .collect()
}

/// The entries of each game by their verdicts, with the game that has the most first.
fn by_game(entries: &[Entry]) -> Vec<Vec<&Entry>> {
    let mut sorted = Vec::from_iter(entries);
    sorted.sort_by_key(|&entry| (&entry.family.title, entry.standing));
    let games = sorted.chunk_by(|a, b| a.family == b.family);
    let mut games = Vec::from_iter(games.map(<[_]>::to_vec));
    games.sort_by_key(|game| (game[0].family == Family::default(), Reverse(game.len())));
    games
}

fn choice<'a>(name: &str, all: &str, options: impl IntoIterator<Item = &'a str>) -> Markup {
    html! {
        select name=(name) aria-label=(name) {
            option value="" { (all) }
            @for option in options { option { (option) } }
        }
    }
}

/// `atlas` is the sentence that leads to the atlas, if there is one.
pub(super) fn body(entries: &[Entry], atlas: Option<Markup>) -> Markup {
    let games = by_game(entries);
    let standings = BTreeSet::from_iter(entries.iter().map(|entry| entry.standing));
    let sources = BTreeSet::from_iter(entries.iter().filter_map(|entry| entry.source.as_deref()));
    let works = BTreeSet::from_iter(sources.iter().map(|source| work(source, &sources)));
    let main = main_results(&games);
    html! {
        header {
            h1 { (TITLE) }
            p {
                "modnim is a program that tests conjectures about impartial games: it checks a claim over a range, \
                 finds a counterexample, or proves it for all values with a certificate that a separate checker accepts. \
                 These pages give what it found for " (many(entries.len() as u64, "statement")) "."
            }
            p {
                "The second player wins a P-position, and the first an N-position. The player who cannot move loses, \
                 unless play is misère. " @if let Some(atlas) = atlas { (atlas) }
            }
        }
        table.summary {
            @for &standing in &standings {
                tr {
                    td { (entries.iter().filter(|entry| entry.standing == standing).count()) }
                    th scope="row" { (standing.badge()) }
                    td { (standing.meaning()) }
                }
            }
        }
        @if entries.len() >= LONG && !main.is_empty() {
            section #main {
                h2 { "Main results" }
                ul.entries { @for entry in main { li { (entry.markup) } } }
            }
        }
        h2 #all { "All statements" }
        // The script shows it, since it does nothing without one.
        form #filter role="search" hidden {
            input type="search" name="words" aria-label="words" placeholder="Words, such as an author or a game";
            (choice("game", "Any game", games.iter().map(|game| &*game[0].family.title)))
            (choice("source", "Any source", works))
            (choice("verdict", "Any verdict", standings.iter().map(|standing| standing.name())))
            output role="status" {}
        }
        @for game in &games {
            @let Family { title, rules } = &game[0].family;
            section.game {
                h3 { (title) }
                @if let Some(rules) = rules { p.rules { (math(rules)) } }
                ul.entries {
                    @for entry in game {
                        li data-game=(title) data-verdict=(entry.standing.name()) data-words=(entry.words)
                            data-source=[entry.source.as_deref().map(|source| work(source, &sources))] { (entry.markup) }
                    }
                }
            }
        }
        script { (PreEscaped(include_str!("index.js"))) }
    }
}
