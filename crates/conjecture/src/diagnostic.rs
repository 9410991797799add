//! Errors in the manner of rustc: the place, the faulty part underlined, and a hint.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

/// What is wrong with the input, where, and how to mend it. It displays without colour.
#[derive(Clone, Debug)]
pub struct Diagnostic(Box<Parts>);

#[derive(Clone, Debug)]
struct Parts {
    message: String,
    hint: Option<String>,
    excerpt: Option<Excerpt>,
}

/// The faulty bytes of a text.
#[derive(Clone, Debug)]
pub(crate) struct Excerpt {
    /// The file that the text is, if it is one.
    pub(crate) file: Option<String>,
    pub(crate) text: Arc<str>,
    pub(crate) bytes: Range<usize>,
}

impl Diagnostic {
    /// An error with no place in a text.
    pub fn new(message: impl fmt::Display) -> Self {
        Diagnostic(Box::new(Parts {
            message: message.to_string(),
            hint: None,
            excerpt: None,
        }))
    }

    /// Adds advice on how to mend it.
    #[must_use]
    pub fn with_hint(mut self, hint: impl Into<String>) -> Self {
        self.0.hint = Some(hint.into());
        self
    }

    pub(crate) fn at(mut self, mut excerpt: Excerpt) -> Self {
        let start = excerpt.text.floor_char_boundary(excerpt.bytes.start);
        excerpt.bytes = start
            ..excerpt
                .text
                .ceil_char_boundary(excerpt.bytes.end)
                .max(start);
        self.0.excerpt = Some(excerpt);
        self
    }

    /// What is wrong.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// How to mend it.
    pub fn hint(&self) -> Option<&str> {
        self.0.hint.as_deref()
    }

    /// The line of the file that is at fault, from 1.
    pub fn line(&self) -> Option<usize> {
        let excerpt = self
            .0
            .excerpt
            .as_ref()
            .filter(|excerpt| excerpt.file.is_some())?;
        Some(excerpt.text[..excerpt.bytes.start].matches('\n').count() + 1)
    }

    /// The text with a terminal's colours, for a terminal of `width` columns.
    pub fn styled(&self, width: usize) -> String {
        self.render(Renderer::styled().term_width(width))
    }

    fn render(&self, renderer: Renderer) -> String {
        let Parts {
            message,
            hint,
            excerpt,
        } = &*self.0;
        let snippet = excerpt.as_ref().map(|Excerpt { file, text, bytes }| {
            let underline = AnnotationKind::Primary.span(bytes.clone());
            let snippet = Snippet::source(&**text).path(file.as_deref());
            snippet.line_numbering(file.is_some()).annotation(underline)
        });
        let group = Group::with_title(Level::ERROR.primary_title(message));
        let hint = hint.as_ref().map(|hint| Level::HELP.message(hint));
        renderer.render(&[group.elements(snippet).elements(hint)])
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(Renderer::plain()))
    }
}

impl std::error::Error for Diagnostic {}
