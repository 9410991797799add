//! The page of one conjecture file, and its entry in the index.

use maud::{Markup, html};
use modnim_conjecture::{Conjecture, Diagnostic, Report, Statement};
use modnim_snapshot::snapshot::Snapshot;
use modnim_table::table::Table;
use modnim_table::table::svg::sparkline;
use modnim_text::theorem::{Conclusion, Math, Theorem};
use modnim_text::verdict::{one_line, quoted};

use super::figure;
use super::index::{Entry, Family, status_name};
use super::prose::{math, paragraphs};
use super::standing::Standing;
use crate::results::conclusion;

/// The most characters of rules and definitions that the index shows with a claim.
const LONGEST_TERMS: usize = 240;

/// What is known of one conjecture file.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub enum Finding<'a> {
    /// It was checked in this run.
    Checked(&'a Table<'a>, &'a Report),
    /// It is slow and was left out. A snapshot counts only if it has the same statement.
    LeftOut(&'a Conjecture, Option<&'a Snapshot>),
    /// The same, with the table that the snapshot holds.
    Recalled(&'a Table<'a>, &'a Snapshot),
    /// It could not be checked.
    Error(&'a Diagnostic),
}

/// A file that a claim's page offers.
pub(crate) struct Download {
    /// What it is, for the link.
    pub(crate) label: &'static str,
    /// Where it is in the site's folder.
    pub(crate) path: String,
    /// The name to save it under.
    pub(crate) name: String,
    pub(crate) bytes: u64,
}

pub(super) struct Claim<'a> {
    file: &'a str,
    finding: Finding<'a>,
    table: Option<&'a Table<'a>>,
    conclusion: Option<Conclusion>,
    /// What the file says, unless it has an error.
    stated: Option<(&'a Statement, Theorem)>,
    family: Family,
}

impl<'a> Claim<'a> {
    pub(super) fn new(file: &'a str, finding: Finding<'a>) -> Self {
        let recorded = |conjecture: &Conjecture, snapshot: &Snapshot| {
            let is_current = snapshot.is_behind(conjecture.statement()).is_none();
            is_current.then(|| conclusion(snapshot))
        };
        let (conjecture, table, conclusion) = match finding {
            Finding::Checked(table, report) => {
                let found = Conclusion::of(table.conjecture(), report);
                (Some(table.conjecture()), Some(table), Some(found))
            }
            Finding::Recalled(table, snapshot) => {
                let found = recorded(table.conjecture(), snapshot);
                (Some(table.conjecture()), Some(table), found)
            }
            Finding::LeftOut(conjecture, snapshot) => {
                let found = snapshot.and_then(|snapshot| recorded(conjecture, snapshot));
                (Some(conjecture), None, found)
            }
            Finding::Error(_) => (None, None, None),
        };
        Claim {
            file,
            finding,
            table: table.filter(|_| conclusion.is_some()),
            stated: conjecture
                .map(|it| (it.statement(), Theorem::new(file, it, conclusion.as_ref()))),
            family: conjecture.map(Family::of).unwrap_or_default(),
            conclusion,
        }
    }

    fn theorem(&self) -> Option<&Theorem> {
        self.stated.as_ref().map(|(_, theorem)| theorem)
    }

    fn standing(&self) -> Standing {
        match (&self.conclusion, self.finding) {
            (Some(conclusion), _) => Standing::of(conclusion.verdict),
            (None, Finding::Error(_)) => Standing::Error,
            (None, _) => Standing::NotRun,
        }
    }

    fn is_recorded(&self) -> bool {
        self.conclusion.is_some() && !matches!(self.finding, Finding::Checked(..))
    }

    fn is_unexpected(&self) -> bool {
        let both = self.conclusion.as_ref().zip(self.stated.as_ref());
        both.is_some_and(|(conclusion, (statement, _))| {
            conclusion.verdict.contradicts(statement.expect)
        })
    }

    /// The verdict, and whatever must be read with it.
    fn badges(&self) -> Markup {
        html! {
            (self.standing().badge())
            @if self.is_recorded() { " " span.badge.aside { "in an earlier run" } }
            @if self.is_unexpected() { " " span.badge.is-error { "unexpected" } }
        }
    }

    pub(super) fn title(&self) -> String {
        let title = self.theorem().and_then(|theorem| theorem.title.clone());
        title.unwrap_or_else(|| one_line(self.file))
    }

    pub(super) fn entry(&self, path: &str) -> Entry {
        let theorem = self.theorem();
        let markup = html! {
            p.head { a href=(path) { (self.title()) } " " span.badges { (self.badges()) } }
            @if let Some(theorem) = theorem {
                " " p.gist { (math(&theorem.claim)) }
                @let terms = Math::joined(theorem.setting.iter().cloned().chain(theorem.defining_sentence()), " ");
                @match terms.to_string().chars().count() {
                    0 => {}
                    ..=LONGEST_TERMS => { " " p.aside { (math(&terms)) } }
                    _ => { " " p.aside { "Its page defines the terms." } }
                }
                @if self.standing() != Standing::Proved { " " p.aside { (math(&theorem.finding)) } }
                @for remark in &theorem.remarks { " " p.aside { (math(remark)) } }
                div.foot {
                    " " p.aside { (origin(theorem)) }
                    @if let Some(spark) = self.table.and_then(sparkline) { (spark.svg("The first outcomes; P is dark")) }
                }
            }
        };
        let unseen = self
            .stated
            .iter()
            .flat_map(|(it, _)| [&it.game, &it.value, &it.claim, &it.notes]);
        let words = [self.file, &self.family.title].into_iter();
        Entry {
            family: self.family.clone(),
            status: theorem.and_then(|theorem| theorem.status),
            source: theorem.and_then(|theorem| theorem.source.clone()),
            standing: self.standing(),
            unbounded: (self.stated.iter().flat_map(|(it, _)| &it.prove))
                .flat_map(|names| names.split(','))
                .count(),
            words: one_line(
                &Vec::from_iter(words.chain(unseen.flatten().map(String::as_str))).join(" "),
            ),
            markup,
        }
    }

    /// `page_of` gives the address for the name of another file.
    pub(super) fn body(
        &self,
        downloads: &[Download],
        page_of: &dyn Fn(&str) -> Option<String>,
    ) -> Markup {
        html! {
            header {
                p.kicker { (self.family.title) }
                h1 { (self.title()) }
                @if let Some(theorem) = self.theorem() { p.source { (origin(theorem)) } }
            }
            @if let Some(theorem) = self.theorem() {
                section #statement {
                    @for sentence in &theorem.setting { p { (math(sentence)) } }
                    p.claim { (math(&theorem.claim)) }
                    @if !theorem.definitions.is_empty() {
                        p { "Here" }
                        ul { @for definition in &theorem.definitions { li { (math(definition)) "." } } }
                    }
                }
            }
            section #verdict { (self.verdict()) }
            @if let Finding::Checked(table, report @ Report { counterexample: Some(found), .. }) = self.finding {
                (figure::counterexample(table.conjecture(), report, found))
            }
            @if let Some((Statement { notes: Some(notes), .. }, _)) = &self.stated {
                h2 { "Notes" }
                (paragraphs(notes, page_of))
            }
            @if let Some(figure) = self.figure() { h2 { "The table" } (figure) }
            @if !downloads.is_empty() {
                h2 #downloads { "Downloads" }
                ul {
                    @for Download { label, path, name, bytes } in downloads {
                        li { a href={ "../" (path) } download=(name) { (label) } " " span.aside { (size(*bytes)) } }
                    }
                }
            }
            @if let Some(Theorem { notation, .. }) = self.theorem().filter(|it| !it.notation.is_empty()) {
                h2 { "Notation" }
                ul.notation { @for symbol in notation { li { (math(&symbol.meaning)) } } }
            }
            h2 { "Check it yourself" }
            pre { "modnim verify " (quoted(self.file)) }
            @if self.standing() == Standing::Proved {
                p {
                    "Lean 4 can check the proof without modnim. This writes the statement and its proof as a \
                     Lean theorem, or says which argument the library lacks:"
                }
                pre { "modnim lean " (quoted(self.file)) " --out proofs\ncd proofs && lake build" }
            }
        }
    }

    fn figure(&self) -> Option<Markup> {
        let is_stopped =
            matches!(self.finding, Finding::Checked(_, report) if report.obstacle.is_some());
        figure::table(self.table?, self.conclusion.as_ref()?.checked, !is_stopped)
    }

    fn verdict(&self) -> Markup {
        html! {
            p { (self.badges()) @if let Some(theorem) = self.theorem() { " " (math(&theorem.finding)) } }
            @for remark in self.theorem().iter().flat_map(|theorem| &theorem.remarks) { p.aside { (math(remark)) } }
            @if self.is_unexpected() { p { "Its author expected the opposite." } }
            @match self.finding {
                Finding::Error(error) => pre { (error.to_string()) },
                _ if self.is_recorded() => p.aside {
                    "This check is slow, and was not repeated for this page. The result is the one \
                     recorded for the same statement and range."
                },
                _ if self.conclusion.is_none() => p {
                    "This check is slow, and was not run for this page. No result is on record \
                     for this statement, so there is no verdict to show."
                },
                _ => {}
            }
        }
    }
}

/// Whose statement it is.
fn origin(theorem: &Theorem) -> String {
    match (theorem.status.map(status_name), &theorem.source) {
        (Some((_, before)), Some(source)) => format!("{before}: {source}"),
        (Some((alone, _)), None) => alone.to_owned(),
        (None, source) => source.clone().unwrap_or_default(),
    }
}

fn size(bytes: u64) -> String {
    match bytes {
        ..1_000_000 => format!("{} kB", bytes.div_ceil(1_000)),
        _ => format!("{:.1} MB", bytes as f64 / 1e6),
    }
}
