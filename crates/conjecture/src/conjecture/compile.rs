//! Parses the expressions of a statement, and refuses those that do not fit together.

use modnim_language::{Error, Expr, Program, Source, nearest};

use super::texts::Texts;
use super::{Conjecture, Subject};
use crate::diagnostic::Diagnostic;
use crate::statement::Slot;

impl Conjecture {
    pub(super) fn compile(texts: Texts) -> Result<Self, Diagnostic> {
        check_keys(&texts)?;
        let conjecture = parse_all(texts)?;
        conjecture.check_uses()?;
        let conditions = Vec::from_iter(conjecture.hypothesis.iter().chain(&conjecture.claim));
        let typed = (conjecture.program).check_types(&conjecture.ranges, &conditions);
        typed.map_err(|error| conjecture.texts.relay(&error))?;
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
                    Some("a range is written like `8..20`, and may use the parameters that come before it"),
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

pub(super) fn parse_all(texts: Texts) -> Result<Conjecture, Diagnostic> {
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
    for signature in all(Slot::Rule) {
        program.declare_rule(signature).map_err(relay)?;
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
    for rule in 0..statement.rules.len() {
        for option in (0..).map_while(|index| texts.source(Slot::Option(rule, index))) {
            program.add_option(rule, option).map_err(relay)?;
        }
    }
    program.check_rules().map_err(relay)?;

    let parse = |slot| {
        texts
            .source(slot)
            .map(|source| program.parse(source))
            .transpose()
            .map_err(relay)
    };
    if let Some(span) = parse(Slot::Game)?.and_then(|game| program.uses(&game).game) {
        let hint =
            "a game is written like `Γ(1, 2; n)`; what is true of it goes under `claim` in a file";
        return Err(texts.refuse_part(
            span,
            "this speaks of the game that it should describe",
            Some(hint),
        ));
    }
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
    let is_in_a_file = (texts.origin.iter()).any(|origin| origin.places.contains_key(&Slot::Game));
    let is_a_sequence = is_in_a_file && program.is_played_on_one_heap(&ranges);
    Ok(Conjecture {
        prove: proved_parameters(&texts, &program, &ranges)?,
        grundy: is_a_sequence || (claim.as_ref()).is_some_and(|claim| program.uses(claim).grundy),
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

/// The places of the parameters that `prove` names, in increasing order.
fn proved_parameters(
    texts: &Texts,
    program: &Program,
    ranges: &[Expr],
) -> Result<Vec<usize>, Diagnostic> {
    let (names, mut places) = (program.parameters(), Vec::new());
    let wanted = texts.statement.prove.iter().flat_map(|it| it.split(','));
    for name in wanted.map(str::trim) {
        let Some(place) = names.iter().position(|known| known == name) else {
            let hint = match nearest(name, names.iter().map(String::as_str)) {
                Some(near) => format!("did you mean `{near}`?"),
                None => "`prove` names parameters of `[range]`: `prove = \"n\"`, or `prove = [\"x\", \"y\"]`".to_owned(),
            };
            return Err(texts.refuse(Slot::Prove, format!("there is no parameter `{name}`"), hint));
        };
        let (fault, hint) = match ranges[place].open_range() {
            _ if places.contains(&place) => (format!("`{name}` is named twice"), "name it once"),
            None => (
                format!("the range of `{name}` has no lower end to start from"),
                "write its range as \"lo..hi\", \"heaps(k, lo..hi)\" or \"subsets(lo..hi, k)\": the claim is proved from lo up, and hi bounds the table",
            ),
            Some(_) => {
                places.push(place);
                continue;
            }
        };
        return Err(texts.refuse(Slot::Prove, fault, hint));
    }
    places.sort_unstable();
    Ok(places)
}
