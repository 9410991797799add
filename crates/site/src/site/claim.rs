//! The page of one conjecture file, and its entry in the index.

use maud::{Markup, PreEscaped, html};
use modnim_conjecture::{Conjecture, Counterexample, Expect, Report, Statement, Verdict};

use super::prose::{formula, grouped, many, paragraphs, sentence};
use super::statement::{gist, terms};
use super::{Finding, Standing, index};
use modnim_snapshot::snapshot::Snapshot;
use modnim_table::table::Table;
use modnim_table::table::svg::{Figure, sparkline};
use modnim_text::picture;
use modnim_text::strategy::left_to_best;
use modnim_text::verdict::{details, hindrance, one_line, quoted};

/// The largest cycle on which a losing game can still be followed.
const LARGEST_DRAWN: u64 = 80;

pub(super) struct Claim<'a> {
    file: &'a str,
    finding: Finding<'a>,
}

/// What a verdict says, whether it was computed or recorded.
struct Conclusion {
    verdict: Verdict,
    checked: u64,
    /// The point: `a=2 n=23`.
    counterexample: Option<String>,
    remarks: Vec<String>,
}

impl<'a> Claim<'a> {
    pub(super) fn new(file: &'a str, mut finding: Finding<'a>) -> Self {
        if let Finding::LeftOut(conjecture, snapshot) = &mut finding {
            snapshot.take_if(|snapshot| !snapshot.states(conjecture.statement()));
        }
        Claim { file, finding }
    }

    fn conjecture(&self) -> Option<&'a Conjecture> {
        match self.finding {
            Finding::Checked(table, _) => Some(table.conjecture()),
            Finding::LeftOut(conjecture, _) => Some(conjecture),
            Finding::Error(_) => None,
        }
    }

    fn statement(&self) -> Option<&'a Statement> {
        self.conjecture().map(Conjecture::statement)
    }

    fn conclusion(&self) -> Option<Conclusion> {
        match self.finding {
            Finding::Checked(table, report) => Some(computed(table.conjecture(), report)),
            Finding::LeftOut(_, snapshot) => snapshot.map(recorded),
            Finding::Error(_) => None,
        }
    }

    fn standing(&self) -> Standing {
        match (self.conclusion(), self.finding) {
            (Some(conclusion), _) => Standing::of(conclusion.verdict),
            (None, Finding::Error(_)) => Standing::Error,
            (None, _) => Standing::NotRun,
        }
    }

    /// The verdict, and whatever must be read with it.
    fn badges(&self) -> Markup {
        let verdict = self.conclusion().map(|conclusion| conclusion.verdict);
        let expect = self.statement().map(|statement| statement.expect);
        html! {
            (self.standing().badge())
            @if let Finding::LeftOut(_, Some(_)) = self.finding { " " span.badge.aside { "from its snapshot" } }
            @if verdict.zip(expect).is_some_and(|(verdict, expect)| verdict.contradicts(expect)) {
                " " span.badge.is-error { "unexpected" }
            }
        }
    }

    pub(super) fn title(&self) -> String {
        let title = self
            .statement()
            .and_then(|statement| statement.title.as_deref());
        let title = title.map(one_line).filter(|title| !title.is_empty());
        title.unwrap_or_else(|| one_line(self.file))
    }

    pub(super) fn entry(&self, path: &str) -> index::Entry {
        let spark = match self.finding {
            Finding::Checked(table, _) => sparkline(table),
            _ => None,
        };
        let markup = html! {
            p.head { a href=(path) { (self.title()) } span.badges { (self.badges()) } }
            @if let Some(conjecture) = self.conjecture() {
                p { (gist(conjecture.statement())) }
                div.foot {
                    p { @if let Some(conclusion) = self.conclusion() { (conclusion.in_brief(conjecture)) } }
                    @if let Some(spark) = spark { (spark.svg("The first outcomes; P is dark")) }
                }
            }
        };
        index::Entry {
            status: self.statement().and_then(|statement| statement.status),
            standing: self.standing(),
            markup,
        }
    }

    pub(super) fn body(&self) -> Markup {
        let statement = self.statement();
        html! {
            header {
                @if let Some(status) = statement.and_then(|statement| statement.status) {
                    p.kicker { (index::status_name(Some(status))) }
                }
                h1 { (self.title()) }
                @if let Some(source) = statement.and_then(|statement| statement.source.as_ref()) {
                    p.source { (one_line(source)) }
                }
            }
            @if let Some(conjecture) = self.conjecture() { (terms(conjecture)) }
            section #verdict { p { (self.badges()) } (self.verdict()) }
            @if let Finding::Checked(table, report) = self.finding {
                @if let Some(found) = &report.counterexample {
                    (counterexample(table.conjecture(), report, found))
                }
            }
            @if let Some(notes) = statement.and_then(|statement| statement.notes.as_ref()) {
                h2 { "Notes" }
                (paragraphs(notes))
            }
            @if let Finding::Checked(table, report) = self.finding { (figure(table, report)) }
            h2 { "To check it" }
            pre { "modnim verify " (quoted(self.file)) }
        }
    }

    fn verdict(&self) -> Markup {
        html! {
            @if let Some((conclusion, conjecture)) = self.conclusion().zip(self.conjecture()) {
                p { (conclusion.in_full(conjecture)) }
                @for remark in &conclusion.remarks { p.remark { (sentence(remark)) } }
            }
            @match self.finding {
                Finding::Checked(..) => {}
                Finding::LeftOut(_, Some(_)) => p.remark {
                    "This file is slow, and was not run for this page. The verdict is the one \
                     recorded in its snapshot, which has the same statement and range."
                },
                Finding::LeftOut(_, None) => p {
                    "This file is slow, and was not run for this page. No snapshot of this \
                     statement was found, so there is no verdict to show."
                },
                Finding::Error(error) => pre { (error.to_string()) },
            }
        }
    }
}

fn computed(conjecture: &Conjecture, report: &Report) -> Conclusion {
    let obstacle = report
        .obstacle
        .iter()
        .map(|obstacle| hindrance(conjecture, obstacle));
    let best = (!report.victories.is_empty() && report.counterexample.is_none())
        .then(|| left_to_best(&report.victories));
    Conclusion {
        verdict: report.verdict,
        checked: report.checked,
        counterexample: (report.counterexample.as_ref())
            .map(|found| conjecture.describe(&found.point)),
        remarks: obstacle.chain(best).chain(report.remarks.clone()).collect(),
    }
}

fn recorded(snapshot: &Snapshot) -> Conclusion {
    Conclusion {
        verdict: snapshot.verdict,
        checked: snapshot.checked,
        counterexample: snapshot.counterexample.clone(),
        remarks: snapshot
            .best
            .iter()
            .chain(&snapshot.remarks)
            .cloned()
            .collect(),
    }
}

impl Conclusion {
    fn in_brief(&self, conjecture: &Conjecture) -> Markup {
        let ranges = conjecture.statement().ranges.iter();
        let proved = conjecture
            .proved_values()
            .filter(|_| self.verdict == Verdict::Proved);
        let is_proved = |name: &str| {
            proved.is_some() && conjecture.statement().prove.as_deref().map(str::trim) == Some(name)
        };
        let ranges = ranges.filter(|(name, _)| !is_proved(name));
        let ranges =
            Vec::from_iter(ranges.map(|(name, range)| format!("{name} = {range}"))).join(", ");
        html! {
            @match (&proved, &self.counterexample) {
                (_, Some(point)) => { "false" @if !point.is_empty() { " at " (formula(&spaced(point))) } }
                (Some(values), _) => { "for all " (formula(values)) @if !ranges.is_empty() { ", with " (formula(&ranges)) } }
                _ => {
                    @if !ranges.is_empty() { (formula(&ranges)) ": " }
                    (many(self.checked, "point"))
                    @if self.verdict == Verdict::Undecided { " decided" }
                }
            }
        }
    }

    fn in_full(&self, conjecture: &Conjecture) -> Markup {
        let points = many(self.checked, "point");
        let has_hypothesis = conjecture.statement().hypothesis.is_some();
        let meeting = if has_hypothesis {
            " at which the hypothesis is met"
        } else {
            ""
        };
        html! {
            @match self.verdict {
                Verdict::Proved => {
                    "The claim is true " (self.in_brief(conjecture)) (meeting) ". "
                    "A checker accepted the certificates, and the table has " (points) "."
                }
                Verdict::Holds => {
                    "The claim is true at every point of the range" (meeting) ": " (points) ". "
                    "This proves nothing beyond the range."
                }
                Verdict::Fails => {
                    "The claim is " (self.in_brief(conjecture))
                    @if conjecture.statement().expect == Expect::Fails { ", as its file expects" } "."
                }
                Verdict::Table => { "Nothing is claimed. The table has " (points) "." }
                _ => { "The check was not finished. It decided " (points) ", and found no counterexample." }
            }
        }
    }
}

/// `a=2 n=23` as `a = 2, n = 23`. Values hold no spaces.
fn spaced(point: &str) -> String {
    point.replace(' ', ", ").replace('=', " = ")
}

fn counterexample(conjecture: &Conjecture, report: &Report, found: &Counterexample) -> Markup {
    let drawn = found
        .refutation
        .as_ref()
        .filter(|game| game.start.size() <= LARGEST_DRAWN);
    // A headline comes first, and the explanation is indented under it.
    let lines = details(conjecture, report);
    let explanation = lines[1..].iter().map_while(|line| line.strip_prefix("  "));
    html! {
        h2 #counterexample { "Counterexample" }
        p {
            (formula(&spaced(&conjecture.describe(&found.point))))
            @if let Some((_, caveats)) = lines[0].split_once(" (") { " (" (caveats) }
        }
        pre { (Vec::from_iter(explanation).join("\n")) }
        @if let Some((refutation, game)) = drawn.zip(found.game.as_ref()) {
            figure.cycle { (PreEscaped(picture::losing_game(refutation, &game.to_string()))) }
        }
    }
}

fn figure(table: &Table, report: &Report) -> Markup {
    let is_whole = report.obstacle.is_none() && table.points() as u64 == report.checked;
    let Some(figure) = Figure::excerpt(table, is_whole) else {
        return Markup::default();
    };
    html! {
        h2 { "The table" }
        figure {
            figcaption {
                @for (swatch, meaning) in &figure.legend { span { (swatch.svg(meaning)) (meaning) } }
                @if (figure.points as u64) < report.checked {
                    span { "Shown: " (grouped(figure.points as u64)) " of " (many(report.checked, "point")) "." }
                }
            }
            div.panels {
                @for panel in &figure.panels {
                    // On a phone a panel shrinks as far as it stays legible, and then scrolls.
                    div style={ "--width:" (panel.width) "px" } { (panel.svg("The table as a picture")) }
                }
            }
        }
    }
}
