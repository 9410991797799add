//! One thing that a reviewer is told.

use std::time::Duration;

use modnim_text::markdown::code;
use similar::TextDiff;

/// The most characters of a user's text that are shown.
const LONGEST: usize = 240;
/// The points that are named in one finding.
const EXAMPLES: usize = 5;
/// The words that are shown on each side of a change.
const CONTEXT: usize = 2;

/// The kinds of change, the gravest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    Stale,
    Flipped,
    Verdict,
    NotUnderstood,
    Reworded,
    Removed,
    Deleted,
    Slow,
    Caveat,
    Upgraded,
    New,
    Strengthened,
    Extended,
    Minor,
}

impl Kind {
    pub(super) fn is_alarming(self) -> bool {
        self < Kind::Upgraded
    }

    pub(super) fn label(self) -> &'static str {
        match self {
            Kind::Stale => "stale",
            Kind::Flipped => "outcome or value flipped",
            Kind::Verdict => "verdict or counterexample changed",
            Kind::NotUnderstood => "not understood",
            Kind::Reworded => "statement reworded",
            Kind::Removed => "points removed",
            Kind::Deleted => "deleted",
            Kind::Slow => "newly slow",
            Kind::Caveat => "new caveat",
            Kind::Upgraded => "stronger verdict",
            Kind::New => "new",
            Kind::Strengthened => "strengthened",
            Kind::Extended => "points added",
            Kind::Minor => "other edits",
        }
    }
}

pub(super) struct Finding {
    pub(super) kind: Kind,
    /// Markdown, on one line.
    pub(super) sentence: String,
    /// More such lines, for a list below it.
    pub(super) details: Vec<String>,
}

impl Finding {
    pub(super) fn new(kind: Kind, sentence: impl Into<String>) -> Finding {
        Finding {
            kind,
            sentence: sentence.into(),
            details: Vec::new(),
        }
    }

    /// That `what` was `old` and is `new`, if those differ.
    pub(super) fn edit(
        kind: Kind,
        what: &str,
        old: Option<&str>,
        new: Option<&str>,
    ) -> Option<Finding> {
        let shown = |text, at| code(&clipped(text, at));
        Some(match (old, new) {
            (None, Some(new)) => Finding::new(kind, format!("{what} added: {}", shown(new, 0))),
            (Some(old), None) => Finding::new(kind, format!("{what} dropped: {}", shown(old, 0))),
            (Some(old), Some(new)) if old != new => {
                let at = old
                    .chars()
                    .zip(new.chars())
                    .take_while(|(a, b)| a == b)
                    .count();
                let highlights = highlights(old, new);
                let (old, new) = (shown(old, at), shown(new, at));
                if old.len() + new.len() < 60 {
                    Finding::new(kind, format!("{what} changed: {old} → {new}"))
                } else {
                    Finding {
                        details: [format!("was {old}"), format!("now {new}")]
                            .into_iter()
                            .chain(highlights)
                            .collect(),
                        ..Finding::new(kind, format!("{what} changed:"))
                    }
                }
            }
            _ => return None,
        })
    }
}

/// A line for each place where two texts differ, with the old words struck out and the new in bold.
fn highlights(old: &str, new: &str) -> Vec<String> {
    let [old, new] = [old, new].map(|text| Vec::from_iter(text.split_whitespace()));
    let mut patience = TextDiff::configure();
    let diff = patience
        .timeout(Duration::from_secs(2))
        .diff_slices(&old, &new);
    let places = diff.grouped_ops(CONTEXT);
    let marked = |words: &[&str], mark: &str| {
        (!words.is_empty()).then(|| format!("{mark}{}{mark}", code(&clipped(&words.join(" "), 0))))
    };
    let line = |place: &Vec<similar::DiffOp>| {
        let parts = place.iter().take(2 * EXAMPLES).flat_map(|part| {
            let (was, now) = (&old[part.old_range()], &new[part.new_range()]);
            match was == now {
                true => [marked(was, ""), None],
                false => [marked(was, "~~"), marked(now, "**")],
            }
        });
        let dots = if place.len() > 2 * EXAMPLES {
            " …"
        } else {
            ""
        };
        format!("at {}{dots}", Vec::from_iter(parts.flatten()).join(" "))
    };
    let mut lines = Vec::from_iter(places.iter().take(EXAMPLES).map(line));
    if let rest @ 1.. = places.len() - lines.len() {
        lines.push(format!("and at {rest} more"));
    }
    lines
}

/// `text`, or as much of it as is shown from a little before the character `at`.
pub(super) fn clipped(text: &str, at: usize) -> String {
    let spare = text.chars().count().saturating_sub(LONGEST);
    let start = at.saturating_sub(LONGEST / 4).min(spare);
    let part: String = text.chars().skip(start).take(LONGEST).collect();
    let dots = |is_cut| if is_cut { "…" } else { "" };
    format!("{}{part}{}", dots(start > 0), dots(start < spare))
}

/// A count of points, and the first few.
#[derive(Default)]
pub(super) struct Tally {
    pub(super) count: u64,
    examples: Vec<String>,
}

impl Tally {
    pub(super) fn add(&mut self, example: impl FnOnce() -> String) {
        self.count += 1;
        if self.examples.len() < EXAMPLES {
            self.examples.push(code(&clipped(&example(), 0)));
        }
    }

    /// Unless it is empty: `3 points removed: …`, from the noun `point` and the `event`.
    pub(super) fn finding(self, kind: Kind, noun: &str, event: &str) -> Option<Finding> {
        let rest = match self.count - self.examples.len() as u64 {
            0 => String::new(),
            rest => format!(" and {rest} more"),
        };
        let count = modnim_text::verdict::counted(self.count, noun);
        let sentence = format!("{count} {event}: {}{rest}.", self.examples.join(", "));
        (self.count > 0).then(|| Finding::new(kind, sentence))
    }
}
