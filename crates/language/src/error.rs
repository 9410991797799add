//! Faults in an expression, each with its place.

use std::ops::Range;

/// A stretch of one of the texts that were given to a [`Program`](crate::Program).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    /// The caller's number for the text.
    pub source: usize,
    pub(crate) start: usize,
    pub(crate) end: usize,
}

impl Span {
    /// The place of a fault in a built-in game, which lies in none of the caller's texts.
    pub const NOWHERE: Span = Span {
        source: usize::MAX,
        start: 0,
        end: 0,
    };

    /// The bytes of the text that it covers.
    pub fn bytes(self) -> Range<usize> {
        self.start..self.end
    }

    pub(crate) fn to(self, last: Span) -> Span {
        Span {
            end: if last.source == self.source {
                last.end.max(self.end)
            } else {
                self.end
            },
            ..self
        }
    }
}

/// What is wrong with an expression, where, and how to mend it.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct Error {
    /// What is wrong.
    pub message: String,
    /// The faulty part.
    pub span: Span,
    /// How to mend it.
    pub hint: Option<String>,
}

impl Error {
    pub(crate) fn new(span: Span, message: impl Into<String>) -> Box<Self> {
        Box::new(Error {
            message: message.into(),
            span,
            hint: None,
        })
    }

    pub(crate) fn hint(mut self: Box<Self>, hint: impl Into<String>) -> Box<Self> {
        self.hint = Some(hint.into());
        self
    }
}

/// The candidate that `word` most likely misspells, if any is close.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    let allowed = (word.chars().count() + 1) / 3;
    candidates
        .into_iter()
        .filter(|candidate| candidate.len().abs_diff(word.len()) <= 8)
        .map(|name| (strsim::osa_distance(&word, &name.to_lowercase()), name))
        .filter(|&(distance, _)| distance <= allowed)
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, name)| name)
}
