//! A statement whose expressions have been parsed and found to fit together.

mod compile;
mod rules;
mod texts;
mod typeset;

use std::io::Read;
use std::path::Path;

use modnim_language::{Datum, Error, Expr, Goal, Program, Span};

pub use rules::Rules;

use crate::diagnostic::Diagnostic;
use crate::file::{self, MOST_BYTES};
use crate::statement::{Expect, Slot, Statement};
use texts::Texts;

/// What the table of a conjecture shows.
#[derive(Debug)]
pub(crate) enum Subject {
    Game(Expr),
    Value(Expr),
    Nothing,
}

/// A claim, or just a table, that is ready to be checked.
#[derive(Debug)]
pub struct Conjecture {
    texts: Texts,
    pub(crate) program: Program,
    pub(crate) subject: Subject,
    pub(crate) hypothesis: Option<Expr>,
    pub(crate) claim: Option<Expr>,
    /// One for each parameter.
    pub(crate) ranges: Vec<Expr>,
    /// The places of the parameters to prove the claim for, in increasing order.
    pub(crate) prove: Vec<usize>,
    grundy: bool,
}

impl Conjecture {
    /// Reads a conjecture file.
    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        Conjecture::parse(&path.display().to_string(), &read_text(path)?)
    }

    /// Reads the text of a conjecture file. Errors call it `name`.
    pub fn parse(name: &str, text: &str) -> Result<Self, Diagnostic> {
        let (statement, origin) = file::read(name, text)?;
        Conjecture::compile(Texts::new(statement, Some(origin)))
    }

    /// Parses the expressions of `statement`.
    pub fn new(statement: Statement) -> Result<Self, Diagnostic> {
        Conjecture::compile(Texts::new(statement, None))
    }

    /// The table of `expression`, a game or a number, over `ranges` wherever `hypothesis` is true.
    pub fn table(
        expression: &str,
        ranges: &[(String, String)],
        hypothesis: Option<&str>,
    ) -> Result<Self, Diagnostic> {
        Rules::default().table(expression, ranges, hypothesis)
    }

    /// The table of the file at `path`, without its claim. `ranges` replace those of the same
    /// names, and `hypothesis` is added to the file's own.
    pub fn table_of_file(
        path: &Path,
        ranges: &[(String, String)],
        hypothesis: Option<&str>,
    ) -> Result<Self, Diagnostic> {
        let mut file = Conjecture::read(path)?;
        if let Subject::Nothing = file.subject {
            let error = Diagnostic::new(format!("{} has no table", path.display()));
            return Err(error.with_hint("give it a `game` or a `value`"));
        }
        for (name, range) in ranges {
            if (file.statement().ranges.iter()).all(|(known, _)| known != name) {
                let error =
                    Diagnostic::new(format!("{} has no parameter `{name}`", path.display()));
                return Err(error.with_hint("`--range` replaces a line of `[range]`"));
            }
            file = file.with_range(name, range)?;
        }
        let mut statement = file.statement().clone();
        (statement.claim, statement.prove, statement.strategy) = (None, None, None);
        statement.expect = Expect::Holds;
        statement.hypothesis = match (statement.hypothesis, hypothesis) {
            (Some(own), Some(more)) => Some(format!("({own}) and ({more})")),
            (own, more) => own.or(more.map(str::to_owned)),
        };
        Ok(Conjecture {
            grundy: file.grundy,
            ..Conjecture::new(statement)?
        })
    }

    /// The same with another range for `parameter`, if it has a parameter of that name.
    pub fn with_range(self, parameter: &str, range: &str) -> Result<Self, Diagnostic> {
        let Some(index) = self
            .statement()
            .ranges
            .iter()
            .position(|(name, _)| name == parameter)
        else {
            return Ok(self);
        };
        let mut texts = self.texts;
        range.clone_into(&mut texts.statement.ranges[index].1);
        if let Some(origin) = &mut texts.origin {
            origin.places.remove(&Slot::Range(index));
        }
        Conjecture::compile(texts)
    }

    /// The same with Grundy values in its table.
    pub fn with_grundy_values(mut self) -> Result<Self, Diagnostic> {
        if let Subject::Value(_) = self.subject {
            return Err(self.texts.refuse(
                Slot::Value,
                "only a game has Grundy values",
                "leave out `--grundy`",
            ));
        }
        self.grundy = true;
        Ok(self)
    }

    /// What it says.
    pub fn statement(&self) -> &Statement {
        &self.texts.statement
    }

    /// The parameters in the table's order. `±` in the game adds a last one, `sign`.
    pub fn parameters(&self) -> &[String] {
        self.program.parameters()
    }

    /// The parameters that `prove` can name, since their ranges have lower ends to start from.
    pub fn open_parameters(&self) -> Vec<&str> {
        let both = self.parameters().iter().zip(&self.ranges);
        both.filter_map(|(name, range)| range.open_range().map(|_| &**name))
            .collect()
    }

    /// Whether its table holds Grundy values, as it does when the claim speaks of them, and
    /// in a file whose game is played on one heap.
    pub fn has_grundy_values(&self) -> bool {
        self.grundy
    }

    /// What `prove` asks for, if the file has it.
    pub(crate) fn goal(&self) -> Option<Goal<'_>> {
        let claim = self.claim.as_ref().filter(|_| !self.prove.is_empty())?;
        let hypothesis = self.hypothesis.as_ref();
        Goal::new(&self.program, &self.ranges, &self.prove, hypothesis, claim)
    }

    /// The line of the file, from 1, that holds the claim, or else the game or value.
    pub fn line(&self) -> Option<usize> {
        let slots = [Slot::Claim, Slot::Game, Slot::Value];
        let slot = slots
            .into_iter()
            .find(|&slot| self.statement().text(slot).is_some())?;
        self.texts.refuse(slot, "", "").line()
    }

    /// A point, or its outer part, as text: `a=2 n=23`.
    pub fn describe(&self, point: &[Datum]) -> String {
        let pairs = self
            .parameters()
            .iter()
            .zip(point)
            .map(|(name, value)| format!("{name}={value}"));
        pairs.collect::<Vec<_>>().join(" ")
    }

    /// The expressions beside the claim: the ranges, the game or value, and the hypothesis.
    pub(crate) fn givens(&self) -> impl Iterator<Item = &Expr> {
        let subject = match &self.subject {
            Subject::Game(expr) | Subject::Value(expr) => Some(expr),
            Subject::Nothing => None,
        };
        self.ranges.iter().chain(subject).chain(&self.hypothesis)
    }

    /// An error that arose in evaluation at `point`.
    pub(crate) fn diagnose(&self, error: &Error, point: &[Datum]) -> Diagnostic {
        let message = match point {
            [] => error.message.clone(),
            _ => format!("{} (at {})", error.message, self.describe(point)),
        };
        self.texts
            .refuse_part(error.span, message, error.hint.as_deref())
    }

    pub(crate) fn no_point(&self, left_out: u64) -> Diagnostic {
        let message = "there is no point to check";
        match left_out {
            0 => self.texts.refuse(
                Slot::Range(self.statement().ranges.len().saturating_sub(1)),
                message,
                "the ranges are empty; a range runs upwards, as in \"1..20\"",
            ),
            _ => self.texts.refuse(
                Slot::Hypothesis,
                message,
                "`where` is false at every point of the range",
            ),
        }
    }

    /// The steps and the size of its game as they are written, if that is plainly Kotzig's Nim. The
    /// steps are left out unless each is one number.
    pub fn cycle_as_written(&self) -> Option<(Option<Vec<String>>, String)> {
        let Subject::Game(game) = &self.subject else {
            return None;
        };
        let (size, steps) = self.program.cycle_arguments(game)?.split_last()?;
        let quote = |expr: &Expr| self.quote(expr.span());
        let number = |step| {
            let kind = self.program.kind(&self.ranges, step);
            matches!(kind, Ok(Some(modnim_language::Kind::Number))).then(|| quote(step))
        };
        Some((steps.iter().map(number).collect(), quote(size)))
    }

    /// A part of an expression as it is written, on one line.
    pub(crate) fn quote(&self, span: Span) -> String {
        let text = self
            .statement()
            .text(self.texts.slots[span.source])
            .unwrap_or_default();
        let words = text.get(span.bytes()).unwrap_or(text).split_whitespace();
        words.collect::<Vec<_>>().join(" ")
    }
}

fn read_text(path: &Path) -> Result<String, Diagnostic> {
    let name = path.display().to_string();
    let mut bytes = Vec::new();
    std::fs::File::open(path)
        .and_then(|file| file.take(MOST_BYTES as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| Diagnostic::new(format!("cannot read {name}: {error}")))?;
    if bytes.len() > MOST_BYTES {
        return Err(file::too_large(&name));
    }
    let text = str::from_utf8(&bytes).map_err(|error| {
        let line = bytes[..error.valid_up_to()]
            .split(|&byte| byte == b'\n')
            .count();
        Diagnostic::new(format!("{name}:{line}: the file is not UTF-8"))
            .with_hint("save it again with the encoding UTF-8")
    })?;
    Ok(text.to_owned())
}
