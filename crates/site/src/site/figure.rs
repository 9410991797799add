//! A table and a counterexample, as a claim's page shows them.

use maud::{Markup, PreEscaped, html};
use modnim_conjecture::{Conjecture, Counterexample, Report};
use modnim_solver::{Answer, Outcome};
use modnim_table::table::Table;
use modnim_table::table::svg::Figure;
use modnim_text::picture;
use modnim_text::strategy::losing_game;
use modnim_text::theorem::many;
use modnim_text::verdict::quoted;

use super::prose::math;

/// The largest cycle on which a losing game can still be followed.
const LARGEST_DRAWN: u64 = 80;

/// A picture keeps its size, so that its text stays legible. The style sheet shows the hint if it
/// is wider than the page.
fn panel(width: usize, picture: Markup) -> Markup {
    html! {
        div.panel style={ "--width:" (width) "px" } {
            p.hint { "Scroll sideways for the rest →" }
            div.scroller tabindex="0" { (picture) }
        }
    }
}

/// As much of `table` as suits a page. The whole of it has `points`.
pub(super) fn table(table: &Table, points: u64, is_complete: bool) -> Option<Markup> {
    let figure = Figure::excerpt(table, is_complete && table.points() as u64 == points)?;
    let shown = figure.points as u64;
    Some(html! {
        figure {
            figcaption {
                @for (swatch, meaning) in &figure.legend { span { (swatch.svg(meaning)) (meaning) } }
                @if shown < points { span { "Shown: " (many(shown, "point")) " of " (many(points, "point")) "." } }
            }
            div.panels {
                @for drawing in &figure.panels { (panel(drawing.width, drawing.svg("The table as a picture"))) }
            }
        }
    })
}

fn position(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::P => "a P-position",
        Outcome::N => "an N-position",
    }
}

pub(super) fn counterexample(
    conjecture: &Conjecture,
    report: &Report,
    found: &Counterexample,
) -> Markup {
    let mut setter = conjecture.typesetter();
    let game = found.game.as_ref().map(ToString::to_string);
    // The sentence on the game says these already.
    let is_said =
        |part: &str| found.answer.is_some() && ["P", "N", "P1", "P2", "grundy"].contains(&part);
    let parts = Vec::from_iter(found.parts.iter().filter(|(part, _)| !is_said(part)));
    html! {
        h2 #counterexample { "The counterexample" }
        p {
            @if let Some((game, answer)) = game.as_ref().zip(found.answer) {
                (math(&setter.phrase(game)))
                @match answer {
                    Answer::Grundy(value) => { " has the Grundy value " (value) }
                    Answer::Outcome(outcome) => { " is " (position(outcome)) }
                }
                @if let Some(expected) = found.expected { ", and the claim needs " (position(expected)) }
                ". "
            }
            @if found.beyond_the_table { "This point lies beyond the table. " }
            @if found.perhaps_not_first { "An undecided point may be an earlier counterexample. " }
            @if report.failures > 1 { "The claim is false at " (many(report.failures, "point")) " of the table." }
        }
        @if !parts.is_empty() {
            table.parts {
                thead { tr { th { "Part of the claim" } th { "Its value there" } } }
                @for (part, value) in parts { tr { td { (math(&setter.sentence(part))) } td { (value) } } }
            }
        }
        @if let Some(refutation) = &found.refutation {
            pre { (losing_game(refutation).replace("`best`", "perfect play")) }
            @if let Some(game) = game.as_ref().filter(|_| refutation.start.size() <= LARGEST_DRAWN) {
                @let svg = picture::losing_game(refutation, game);
                @let width = svg.split_once(" width=\"").and_then(|(_, rest)| rest.split(['"', '.']).next()?.parse().ok());
                figure { div.panels { (panel(width.unwrap_or_default(), PreEscaped(svg))) } }
            }
        }
        @if let Some(game) = game.filter(|_| conjecture.statement().rules.is_empty()) {
            pre { "modnim solve " (quoted(&game)) @if let Some(Answer::Grundy(_)) = found.answer { " --grundy" } }
        }
    }
}
