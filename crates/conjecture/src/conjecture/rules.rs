//! The rules and definitions of one file, lent to expressions from elsewhere.

use std::path::Path;

use modnim_language::{Error, Kind, Span};

use super::texts::Texts;
use super::{Conjecture, Subject, compile, read_text};
use crate::diagnostic::Diagnostic;
use crate::file::{self, Origin};
use crate::statement::{Slot, Statement};

/// The `[rules]` of a file, and its definitions that use no parameter. The default has none.
#[derive(Clone, Debug, Default)]
pub struct Rules {
    statement: Statement,
    origin: Option<Origin>,
}

impl Rules {
    /// Reads them from a conjecture file, or from a file that has nothing else.
    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        Rules::parse(&path.display().to_string(), &read_text(path)?)
    }

    /// Reads them from the text of such a file. Errors call it `name`.
    pub fn parse(name: &str, text: &str) -> Result<Self, Diagnostic> {
        let (whole, mut origin) = file::read(name, text)?;
        if whole.rules.is_empty() && whole.definitions.is_empty() {
            let error = Diagnostic::new(format!("{name} has no `[rules]` and no `[define]`"));
            return Err(error.with_hint("`modnim rules wythoff` prints a game to start from"));
        }
        let program = compile::parse_all(Texts::new(whole.clone(), Some(origin.clone())))?.program;
        let mut places = std::mem::take(&mut origin.places);
        let mut definitions = Vec::new();
        for (index, definition) in whole.definitions.into_iter().enumerate() {
            let uses = program.uses(&program.reference(index).expect("it has been defined"));
            if uses.parameters.is_empty() && uses.game.or(uses.play).or(uses.wins).is_none() {
                for slot in [Slot::Signature, Slot::Definition] {
                    let place = places.remove(&slot(index));
                    (origin.places).extend(place.map(|place| (slot(definitions.len()), place)));
                }
                definitions.push(definition);
            }
        }
        places.retain(|slot, _| matches!(slot, Slot::Rule(_) | Slot::Option(..)));
        origin.places.extend(places);
        Ok(Rules {
            statement: Statement {
                rules: whole.rules,
                definitions,
                ..Statement::default()
            },
            origin: Some(origin),
        })
    }

    /// Parses `statement`, with these rules and definitions in place of its own.
    pub fn conjecture(&self, statement: Statement) -> Result<Conjecture, Diagnostic> {
        Conjecture::compile(self.texts(statement))
    }

    fn texts(&self, mut statement: Statement) -> Texts {
        statement.rules.clone_from(&self.statement.rules);
        (statement.definitions).clone_from(&self.statement.definitions);
        Texts::new(statement, self.origin.clone())
    }

    /// The table of `expression`, a game or a number, over `ranges` wherever `hypothesis` is true.
    pub fn table(
        &self,
        expression: &str,
        ranges: &[(String, String)],
        hypothesis: Option<&str>,
    ) -> Result<Conjecture, Diagnostic> {
        let mut statement = Statement {
            game: Some(expression.to_owned()),
            hypothesis: hypothesis.map(str::to_owned),
            ranges: ranges.to_vec(),
            ..Statement::default()
        };
        let parsed = compile::parse_all(self.texts(statement.clone()))?;
        if let Subject::Game(expr) = &parsed.subject {
            let kind = parsed.program.kind(&parsed.ranges, expr);
            if kind.map_err(|error| parsed.texts.relay(&error))? != Some(Kind::Game) {
                statement.value = statement.game.take();
            }
        }
        self.conjecture(statement)
    }

    /// Whether `name` is one of the rules or definitions.
    pub(crate) fn define(&self, name: &str) -> bool {
        let rules = self.statement.rules.iter().map(|(signature, _)| signature);
        let mut signatures = rules.chain(self.statement.definitions.iter().map(|(key, _)| key));
        signatures.any(|signature| signature.split('(').next().map(str::trim) == Some(name))
    }

    /// An error that arose in solving a game that these rules define.
    pub(crate) fn diagnose(&self, error: &Error) -> Diagnostic {
        let texts = Texts::new(self.statement.clone(), self.origin.clone());
        // A game may also come from a conjecture with other rules.
        let slot = texts.slots.get(error.span.source);
        if error.span != Span::NOWHERE && slot.is_some() {
            return texts.relay(error);
        }
        (error.hint.iter()).fold(Diagnostic::new(&error.message), Diagnostic::with_hint)
    }
}
