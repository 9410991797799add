//! What is known of a file, in a word.

use maud::{Markup, html};
use modnim_conjecture::Verdict;

/// In the order of the index.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Standing {
    Proved,
    Holds,
    Fails,
    Table,
    Undecided,
    NotRun,
    Error,
}

impl Standing {
    pub(super) fn of(verdict: Verdict) -> Standing {
        match verdict {
            Verdict::Proved => Standing::Proved,
            Verdict::Holds => Standing::Holds,
            Verdict::Fails => Standing::Fails,
            Verdict::Table => Standing::Table,
            _ => Standing::Undecided,
        }
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            Standing::Proved => "proved",
            Standing::Holds => "holds",
            Standing::Fails => "fails",
            Standing::Table => "table",
            Standing::Undecided => "undecided",
            Standing::NotRun => "not run",
            Standing::Error => "error",
        }
    }

    pub(super) fn meaning(self) -> &'static str {
        match self {
            Standing::Proved => "true for all the values that it names, by a checked certificate",
            Standing::Holds => {
                "true at every point of a finite range, which proves nothing beyond it"
            }
            Standing::Fails => "false, with a counterexample",
            Standing::Table => "computed values, with no claim",
            Standing::Undecided => {
                "no counterexample was found, but a point or a proof was out of reach"
            }
            Standing::NotRun => "too slow to check for these pages, with no earlier result to show",
            Standing::Error => "a file that could not be checked",
        }
    }

    pub(super) fn badge(self) -> Markup {
        html! { span class={ "badge is-" (self.name().replace(' ', "-")) } { (self.name()) } }
    }
}
