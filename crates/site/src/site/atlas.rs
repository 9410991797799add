//! The outcome of every Γ(a,b;n) up to some n, and the page that looks one up.

use maud::{Markup, PreEscaped, html};
use modnim_conjecture::{Conjecture, Datum, Diagnostic, Entry, Row};
use modnim_solver::Outcome;

use super::page::ATLAS;

pub(super) const TITLE: &str = "An atlas of two-step games";

/// The outcomes of two-step games. Steps count mod n, so those with 0 ≤ a ≤ b < n are all of them.
pub struct Atlas {
    /// For each n from 1, the symbol of Γ(a,b;n) at b(b+1)/2 + a: `P`, `N`, or `?` until it is decided.
    boards: Vec<Vec<char>>,
}

impl Atlas {
    /// An atlas for boards of up to `largest` vertices, with nothing decided yet.
    pub fn new(largest: u8) -> Atlas {
        let sizes = 1..=usize::from(largest);
        Atlas {
            boards: sizes.map(|n| vec!['?'; n * (n + 1) / 2]).collect(),
        }
    }

    /// The table whose rows fill it in.
    pub fn conjecture(&self) -> Result<Conjecture, Diagnostic> {
        let sizes = format!("1..{}", self.largest());
        let ranges = [("n", &*sizes), ("b", "0..n-1"), ("a", "0..b")];
        Conjecture::table(
            "Γ(a, b; n)",
            &ranges.map(|(name, range)| (name.to_owned(), range.to_owned())),
            None,
        )
    }

    /// Takes in a row of [`conjecture`](Self::conjecture).
    pub fn push(&mut self, row: Row) {
        let index = |datum: &Datum| usize::try_from(datum.integer()?).ok();
        if let ([n, b, a], Entry::Answer(answer)) = (row.point, row.entry)
            && let [Some(n), Some(b), Some(a)] = [n, b, a].map(index)
        {
            self.boards[n - 1][b * (b + 1) / 2 + a] = match answer.outcome() {
                Outcome::P => 'P',
                Outcome::N => 'N',
            };
        }
    }

    fn largest(&self) -> usize {
        self.boards.len()
    }

    /// The sentence that leads to it from the index.
    pub(super) fn invitation(&self) -> Markup {
        html! {
            "The " a href=(ATLAS) { "atlas" } " looks up who wins Kotzig’s Nim with any two steps on up to "
            (self.largest()) " vertices."
        }
    }

    pub(super) fn body(&self) -> Markup {
        let boards = Vec::from_iter(self.boards.iter().map(String::from_iter)).join(" ");
        html! {
            header {
                h1 { (TITLE) }
                p.source {
                    "Who wins Kotzig’s Nim, Γ(" var { "a" } ", " var { "b" } "; " var { "n" } "), for all integers "
                    var { "a" } " and " var { "b" } " and 1 ≤ " var { "n" } " ≤ " (self.largest()) ". A token moves "
                    var { "a" } " or " var { "b" } " places on round a cycle of " var { "n" }
                    " vertices, never to one that it has been on. The player who cannot move loses."
                }
            }
            noscript { p { "The atlas needs JavaScript." } }
            div #lookup {
                form #game data-boards=(boards) autocomplete="off" {
                    "Γ("
                    @for (name, after) in [("a", ","), ("b", ";"), ("n", ")")] {
                        label { input name=(name) size="4"; var { (name) } } (after)
                    }
                }
                p #answer role="status" {}
            }
            pre #command {}
            figure #pictures {
                figcaption {
                    span { i.P {} "P: the second player wins" }
                    span { i.N {} "N: the first player wins" }
                    @if boards.contains('?') { span { i.undecided {} "undecided" } }
                    span { "Choose a cell to look it up." }
                }
                section #steps {
                    h2 {}
                    div.calendar {}
                }
                section #board {
                    h2 {}
                    canvas role="img" aria-label="The outcomes for every pair of steps on this board" {}
                }
            }
            script { (PreEscaped(include_str!("atlas.js"))) }
        }
    }
}
