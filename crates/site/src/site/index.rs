//! The front page: every claim, by its status in its source and by its verdict.

use std::collections::BTreeSet;

use maud::{Markup, html};
use modnim_conjecture::Status;

use super::prose::{formula, many};
use super::{ATLAS, Atlas, Standing};

pub(super) const TITLE: &str = "Claims about impartial games";

/// One conjecture file in the index.
pub(super) struct Entry {
    pub(super) status: Option<Status>,
    pub(super) standing: Standing,
    pub(super) markup: Markup,
}

/// What a file's `status` says of its statement.
pub(super) fn status_name(status: Option<Status>) -> &'static str {
    match status {
        Some(Status::Conjecture) => "Published as a conjecture",
        Some(Status::Theorem) => "Published as a theorem",
        Some(_) => "Computed",
        None => "No status given",
    }
}

fn anchor(status: Option<Status>, standing: Standing) -> String {
    let status = status.map_or("other".to_owned(), |status| status.to_string());
    format!("{status}-{}", standing.name().replace(' ', "-"))
}

pub(super) fn body(entries: &[Entry], atlas: Option<&Atlas>) -> Markup {
    let mut statuses = vec![
        Some(Status::Conjecture),
        Some(Status::Theorem),
        Some(Status::Computed),
        None,
    ];
    statuses.retain(|&status| entries.iter().any(|entry| entry.status == status));
    let standings = BTreeSet::from_iter(entries.iter().map(|entry| entry.standing));
    let among = |status, standing| {
        Vec::from_iter(
            entries
                .iter()
                .filter(|entry| (entry.status, entry.standing) == (status, standing)),
        )
    };
    html! {
        header {
            h1 { (TITLE) }
            p.source {
                (many(entries.len() as u64, "statement")) ". "
                "A game is P if the second player wins it, and N if the first does."
            }
        }
        table.summary {
            thead { tr { td {} @for &status in &statuses { th scope="col" { (status_name(status)) } } } }
            tbody {
                @for &standing in &standings {
                    tr {
                        th scope="row" { (standing.badge()) small { (standing.meaning()) } }
                        @for &status in &statuses {
                            @let count = among(status, standing).len();
                            td { @if count > 0 { a href={ "#" (anchor(status, standing)) } { (count) } } }
                        }
                    }
                }
            }
        }
        @if let Some(atlas) = atlas {
            p {
                "The " a href=(ATLAS) { "atlas" } " looks up any " (formula("Γ(a, b; n)"))
                " with " (formula(&format!("n ≤ {}", atlas.largest()))) "."
            }
        }
        @for &status in &statuses {
            h2 { (status_name(status)) }
            @for &standing in &standings {
                @let entries = among(status, standing);
                @if !entries.is_empty() {
                    ul.entries id=(anchor(status, standing)) { @for entry in entries { li { (entry.markup) } } }
                }
            }
        }
        h2 { "The games" }
        p {
            "In Kotzig’s Nim, " (formula("Γ(a, b; n)")) ", a token starts on vertex 0 of a cycle with "
            var { "n" } " vertices. A move takes it " var { "a" } " or " var { "b" }
            " places on, to a vertex that it has not visited; 0 counts as visited."
        }
        p {
            "In " var { "m" } "-Modular Nim, " (formula("modular_nim(m; h)")) ", a move takes tokens from one heap, \
             or a positive multiple of " var { "m" } " tokens in total from any heaps. "
            (formula("extended_nim")) " names its own totals, and " (formula("p_count(m, k)"))
            " counts the ordered P-positions on " var { "k" } " heaps."
        }
        p { "Whoever cannot move loses; in misère play, wins. A range " (formula("1..9")) " includes both ends." }
    }
}
