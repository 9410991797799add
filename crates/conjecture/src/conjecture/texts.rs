//! The way back from a part of an expression to its place in the file.

use std::ops::Range;

use modnim_language::{Error, Source, Span};

use crate::diagnostic::{Diagnostic, Excerpt};
use crate::file::Origin;
use crate::statement::{Slot, Statement};

/// The statement's texts, and where they came from.
#[derive(Debug)]
pub(super) struct Texts {
    pub(super) statement: Statement,
    pub(super) origin: Option<Origin>,
    /// By the number that the language knows them by.
    pub(super) slots: Vec<Slot>,
}

impl Texts {
    pub(super) fn new(statement: Statement, origin: Option<Origin>) -> Texts {
        let mut slots = vec![
            Slot::Game,
            Slot::Value,
            Slot::Hypothesis,
            Slot::Claim,
            Slot::Play,
        ];
        slots.extend(
            (0..statement.definitions.len())
                .flat_map(|i| [Slot::Signature(i), Slot::Definition(i)]),
        );
        for (rule, (_, options)) in statement.rules.iter().enumerate() {
            slots.push(Slot::Rule(rule));
            slots.extend((0..options.len()).map(|index| Slot::Option(rule, index)));
        }
        // These come last, so that statements which share their rules number them alike.
        slots
            .extend((0..statement.ranges.len()).flat_map(|i| [Slot::Parameter(i), Slot::Range(i)]));
        Texts {
            statement,
            origin,
            slots,
        }
    }

    pub(super) fn source(&self, slot: Slot) -> Option<Source<'_>> {
        let text = self.statement.text(slot)?;
        let id = self.slots.iter().position(|&known| known == slot)?;
        Some(Source { id, text })
    }

    /// The `bytes` of a slot's text, in the file if it came from one.
    fn excerpt(&self, slot: Slot, bytes: Option<Range<usize>>) -> Excerpt {
        let text = self.statement.text(slot).unwrap_or_default();
        let placed = self
            .origin
            .as_ref()
            .and_then(|origin| Some((origin, origin.places.get(&slot)?.clone())));
        let Some((origin, place)) = placed else {
            let bytes = bytes.unwrap_or(0..text.len());
            return Excerpt {
                file: None,
                text: text.into(),
                bytes,
            };
        };
        let within = bytes.and_then(|bytes| written_at(&origin.text[place.clone()], text, bytes));
        let start = place.start;
        origin.excerpt(within.map_or(place, |within| start + within.start..start + within.end))
    }

    pub(super) fn refuse(
        &self,
        slot: Slot,
        message: impl Into<String>,
        hint: impl Into<String>,
    ) -> Diagnostic {
        Diagnostic::new(message.into())
            .with_hint(hint)
            .at(self.excerpt(slot, None))
    }

    pub(super) fn refuse_part(
        &self,
        span: Span,
        message: impl Into<String>,
        hint: Option<&str>,
    ) -> Diagnostic {
        let excerpt = self.excerpt(self.slots[span.source], Some(span.bytes()));
        let diagnostic = Diagnostic::new(message.into()).at(excerpt);
        hint.into_iter().fold(diagnostic, Diagnostic::with_hint)
    }

    pub(super) fn relay(&self, error: &Error) -> Diagnostic {
        self.refuse_part(error.span, &error.message, error.hint.as_deref())
    }
}

/// Where some `bytes` of `text` stand in `written`, the TOML that gave the text.
fn written_at(written: &str, text: &str, bytes: Range<usize>) -> Option<Range<usize>> {
    let mut quotes = ["\"\"\"", "'''", "\"", "'"].into_iter();
    let Some(quote) = quotes.find(|quote| written.starts_with(quote)) else {
        let start = written.find(text)?;
        return Some(start + bytes.start..start + bytes.end);
    };
    let mut rest = &written[quote.len()..];
    rest = rest.strip_prefix('\n').unwrap_or(rest);
    let has_escapes = quote.starts_with('"');
    let (mut start, mut end) = (None, written.len() - rest.len());
    for (offset, character) in text[..text.floor_char_boundary(bytes.end)].char_indices() {
        // A backslash at the end of a line takes away all the space after it.
        while let Some(after) = rest.strip_prefix('\\')
            && has_escapes
            && after.starts_with([' ', '\t', '\n'])
        {
            rest = after.trim_start_matches([' ', '\t', '\n']);
        }
        if offset >= bytes.start {
            start.get_or_insert(written.len() - rest.len());
        }
        let length = match rest.as_bytes() {
            [b'\\', b'x', ..] if has_escapes => 4,
            [b'\\', b'u', ..] if has_escapes => 6,
            [b'\\', b'U', ..] if has_escapes => 10,
            [b'\\', ..] if has_escapes => 2,
            _ => character.len_utf8(),
        };
        rest = rest.get(length..)?;
        end = written.len() - rest.len();
    }
    Some(start.unwrap_or(end)..end)
}
