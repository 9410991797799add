//! A statement whose expressions have been parsed and found to fit together.

use std::io::Read;
use std::ops::Range;
use std::path::Path;

use modnim_language::{Datum, Error, Expr, Program, Source, Span, nearest};

use crate::diagnostic::{Diagnostic, Excerpt};
use crate::file::{self, MOST_BYTES, Origin};
use crate::statement::{Slot, Statement};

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
    /// The place among the parameters of the one to prove the claim for.
    pub(crate) prove: Option<usize>,
    grundy: bool,
}

/// The statement's texts, and where they came from.
#[derive(Debug)]
struct Texts {
    statement: Statement,
    origin: Option<Origin>,
    /// By the number that the language knows them by.
    slots: Vec<Slot>,
}

impl Texts {
    fn new(statement: Statement, origin: Option<Origin>) -> Texts {
        let mut slots = vec![
            Slot::Game,
            Slot::Value,
            Slot::Hypothesis,
            Slot::Claim,
            Slot::Play,
        ];
        slots
            .extend((0..statement.ranges.len()).flat_map(|i| [Slot::Parameter(i), Slot::Range(i)]));
        slots.extend(
            (0..statement.definitions.len())
                .flat_map(|i| [Slot::Signature(i), Slot::Definition(i)]),
        );
        Texts {
            statement,
            origin,
            slots,
        }
    }

    fn source(&self, slot: Slot) -> Option<Source<'_>> {
        let text = self.statement.text(slot)?;
        let id = self.slots.iter().position(|&known| known == slot)?;
        Some(Source { id, text })
    }

    /// The `bytes` of a slot's text, in the file if it is written there as it reads.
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
        let start = origin.text[place.clone()]
            .find(text)
            .map(|offset| place.start + offset);
        origin.excerpt(start.zip(bytes).map_or(place, |(start, bytes)| {
            start + bytes.start..start + bytes.end
        }))
    }

    fn refuse(
        &self,
        slot: Slot,
        message: impl Into<String>,
        hint: impl Into<String>,
    ) -> Diagnostic {
        Diagnostic::new(message.into())
            .with_hint(hint)
            .at(self.excerpt(slot, None))
    }

    fn refuse_part(
        &self,
        span: Span,
        message: impl Into<String>,
        hint: Option<&str>,
    ) -> Diagnostic {
        let excerpt = self.excerpt(self.slots[span.source], Some(span.bytes()));
        let diagnostic = Diagnostic::new(message.into()).at(excerpt);
        hint.into_iter().fold(diagnostic, Diagnostic::with_hint)
    }

    fn relay(&self, error: &Error) -> Diagnostic {
        self.refuse_part(error.span, &error.message, error.hint.as_deref())
    }
}

impl Conjecture {
    /// Reads a conjecture file.
    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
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
        Conjecture::parse(&name, text)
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
        let mut statement = Statement {
            game: Some(expression.to_owned()),
            hypothesis: hypothesis.map(str::to_owned),
            ranges: ranges.to_vec(),
            ..Statement::default()
        };
        let as_a_game = Conjecture::new(statement.clone())?;
        let texts = &as_a_game.texts;
        let parsed = texts
            .source(Slot::Game)
            .and_then(|source| as_a_game.program.parse(source).ok());
        if parsed.is_some_and(|expr| expr.is_game()) {
            return Ok(as_a_game);
        }
        statement.value = statement.game.take();
        Conjecture::new(statement)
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

    /// Whether its table holds Grundy values, as it does when the claim speaks of them.
    pub fn has_grundy_values(&self) -> bool {
        self.grundy
    }

    /// The values that `prove` speaks of, as text: `n ≥ 4`, or `n ≥ 1 by 2`.
    pub fn proved_values(&self) -> Option<String> {
        let place = self.prove?;
        let (low, stride) = self.ranges[place].lower_end_and_stride()?;
        let values = format!("{} ≥ {}", self.parameters()[place], self.quote(low.span()));
        Some(match self.quote(stride.span()) {
            stride if stride.is_empty() => values,
            stride => format!("{values} by {stride}"),
        })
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

    /// A part of an expression as it is written, on one line.
    pub(crate) fn quote(&self, span: Span) -> String {
        let text = self
            .statement()
            .text(self.texts.slots[span.source])
            .unwrap_or_default();
        let words = text.get(span.bytes()).unwrap_or(text).split_whitespace();
        words.collect::<Vec<_>>().join(" ")
    }

    fn compile(texts: Texts) -> Result<Self, Diagnostic> {
        check_keys(&texts)?;
        let conjecture = parse_all(texts)?;
        conjecture.check_uses()?;
        Ok(conjecture)
    }

    /// Refuses names that have no value where they are used.
    fn check_uses(&self) -> Result<(), Diagnostic> {
        let (texts, program) = (&self.texts, &self.program);
        let subject = match &self.subject {
            Subject::Game(expr) | Subject::Value(expr) => Some(expr),
            Subject::Nothing => None,
        };
        for expr in self
            .ranges
            .iter()
            .chain(subject)
            .chain(&self.hypothesis)
            .chain(&self.claim)
        {
            if let Some(span) = program.uses(expr).play {
                let hint = "use it in `play`, under `[strategy]`, or give a parameter this name";
                return Err(texts.refuse_part(
                    span,
                    "this name has a meaning only while a strategy is played",
                    Some(hint),
                ));
            }
        }
        for (index, range) in self.ranges.iter().enumerate() {
            if let Some(&(later, span)) = program
                .uses(range)
                .parameters
                .iter()
                .find(|(used, _)| *used >= index)
            {
                let names = self.parameters();
                let message = format!(
                    "the range of `{}` uses `{}`, which has no value yet",
                    names[index], names[later]
                );
                return Err(texts.refuse_part(
                    span,
                    message,
                    Some("a range may use the parameters that come before it"),
                ));
            }
        }
        let wins = self
            .claim
            .iter()
            .chain(subject)
            .find_map(|expr| program.uses(expr).wins);
        match (wins, &self.statement().strategy) {
            (Some(span), None) => {
                let hint = "add a `[strategy]` with `player` and `play`";
                Err(texts.refuse_part(
                    span,
                    "`wins` speaks of a strategy, and there is none",
                    Some(hint),
                ))
            }
            (None, Some(_)) => Err(texts.refuse(
                Slot::Play,
                "nothing is claimed of this strategy",
                "write `claim = \"wins\"`",
            )),
            _ => Ok(()),
        }
    }
}

/// Refuses keys that do not go together.
fn check_keys(texts: &Texts) -> Result<(), Diagnostic> {
    let has = |slot| texts.statement.text(slot).is_some();
    let (slot, message, hint) = if has(Slot::Game) && has(Slot::Value) {
        (
            Slot::Value,
            "a file has a `game` or a `value`, not both",
            "name the other one under `[define]`",
        )
    } else if has(Slot::Prove) && !has(Slot::Claim) {
        (
            Slot::Prove,
            "`prove` needs a `claim`",
            "add a `claim`; `modnim guess` suggests one",
        )
    } else if has(Slot::Play) && !has(Slot::Game) {
        (
            Slot::Play,
            "a strategy needs a `game`",
            "add `game = \"Γ(…)\"`",
        )
    } else if [Slot::Game, Slot::Value, Slot::Claim].into_iter().any(has) {
        return check_dashes(texts);
    } else {
        let name = texts
            .origin
            .as_ref()
            .map_or("the statement", |origin| &origin.name);
        let empty = Diagnostic::new(format!("{name} has no `game`, `value` or `claim`"));
        return Err(empty.with_hint("`modnim new NAME` writes a file to start from"));
    };
    Err(texts.refuse(slot, message, hint))
}

/// `n = "4-120"` is the number −116 to the language and a range to most people.
fn check_dashes(texts: &Texts) -> Result<(), Diagnostic> {
    for (index, (_, range)) in texts.statement.ranges.iter().enumerate() {
        let end = |text: &str| text.trim().parse::<u64>().ok();
        if let Some((Some(low), Some(high))) = range
            .split_once(['-', '−'])
            .map(|(low, high)| (end(low), end(high)))
        {
            return Err(texts.refuse(
                Slot::Range(index),
                "this could be a range or a difference",
                format!("write `{low}..{high}` for the range"),
            ));
        }
    }
    Ok(())
}

fn parse_all(texts: Texts) -> Result<Conjecture, Diagnostic> {
    let statement = &texts.statement;
    let relay = |error: Box<Error>| texts.relay(&error);
    let all = |slot: fn(usize) -> Slot| (0..).map(slot).map_while(|slot| texts.source(slot));

    let mut program = Program::default();
    for name in all(Slot::Parameter) {
        program.declare_parameter(name).map_err(relay)?;
    }
    let mut bodies = Vec::new();
    for (signature, body) in all(Slot::Signature).zip(all(Slot::Definition)) {
        bodies.push((program.declare(signature).map_err(relay)?, body));
    }
    let game = texts.source(Slot::Game);
    let signed = game.filter(|game| game.has_sign());
    if signed.is_some() && !program.declare_sign() {
        return Err(texts.refuse(
            Slot::Game,
            "`±` in the game adds the parameter `sign`, and that name is taken",
            "rename your own `sign`",
        ));
    }
    let subject = game.or(texts.source(Slot::Value)).map(|body| {
        let definition = program.declare_subject(if game.is_some() { "game" } else { "value" });
        bodies.insert(0, (definition, body));
        definition
    });
    for (definition, body) in bodies {
        program.define(definition, body).map_err(relay)?;
    }

    let parse = |slot| {
        texts
            .source(slot)
            .map(|source| program.parse(source))
            .transpose()
            .map_err(relay)
    };
    let (hypothesis, claim, play) = (
        parse(Slot::Hypothesis)?,
        parse(Slot::Claim)?,
        parse(Slot::Play)?,
    );
    let signs = signed.map(|game| Source {
        text: "[-1, 1]",
        ..game
    });
    let ranges = all(Slot::Range)
        .chain(signs)
        .map(|range| program.parse(range));
    let ranges: Vec<Expr> = ranges.collect::<Result<_, _>>().map_err(relay)?;
    if let Some((strategy, play)) = statement.strategy.as_ref().zip(play) {
        program.set_strategy(strategy.player, play);
    }
    Ok(Conjecture {
        prove: statement
            .prove
            .as_deref()
            .map(|name| proved_parameter(&texts, &program, &ranges, name))
            .transpose()?,
        grundy: claim
            .as_ref()
            .is_some_and(|claim| program.uses(claim).grundy),
        subject: match subject.and_then(|definition| program.reference(definition)) {
            Some(expr) if statement.game.is_some() => Subject::Game(expr),
            Some(expr) => Subject::Value(expr),
            None => Subject::Nothing,
        },
        texts,
        program,
        hypothesis,
        claim,
        ranges,
    })
}

fn proved_parameter(
    texts: &Texts,
    program: &Program,
    ranges: &[Expr],
    name: &str,
) -> Result<usize, Diagnostic> {
    let names = program.parameters();
    let Some(index) = names.iter().position(|known| known == name.trim()) else {
        let hint = match nearest(name, names.iter().map(String::as_str)) {
            Some(near) => format!("did you mean `{near}`?"),
            None => "`prove` names one parameter of `[range]`, as in `prove = \"n\"`".to_owned(),
        };
        return Err(texts.refuse(Slot::Prove, format!("there is no parameter `{name}`"), hint));
    };
    if !ranges[index].is_interval() {
        let hint = "write its range as \"lo..hi\": the claim is proved from lo up, and hi bounds the table";
        return Err(texts.refuse(
            Slot::Prove,
            format!("the range of `{name}` has no lower end to start from"),
            hint,
        ));
    }
    Ok(index)
}
