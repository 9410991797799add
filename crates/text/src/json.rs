//! Results as JSON objects. `docs/commands.md` lists the fields.

use modnim_checker::{Subject, Theorem};
use modnim_conjecture::{Conjecture, Datum, Diagnostic, Game, Move, Report, Solution};
use serde_json::{Map, Value, json};

use crate::strategy::left_to_best;
use crate::verdict::{extent, hindrance};

/// A datum. A fraction is a string, such as `"3/2"`.
pub fn datum(datum: &Datum) -> Value {
    let list = || {
        datum
            .items()
            .map(|items| items.map(|item| self::datum(&item)).collect())
    };
    let plain = datum
        .integer()
        .map(Value::from)
        .or(datum.truth().map(Value::from));
    plain
        .or_else(list)
        .unwrap_or_else(|| datum.to_string().into())
}

/// A point, as an object with a field for each parameter.
pub fn point(conjecture: &Conjecture, point: &[Datum]) -> Map<String, Value> {
    conjecture
        .parameters()
        .iter()
        .cloned()
        .zip(point.iter().map(datum))
        .collect()
}

/// The result of `verify` for one file.
pub fn report(file: &str, conjecture: &Conjecture, report: &Report) -> Value {
    let counterexample = report.counterexample.as_ref();
    let mut object = json!({
        "file": file,
        "verdict": report.verdict.to_string(),
        "scope": extent(conjecture, report),
        "checked": report.checked,
        "counterexample": counterexample.map(|found| point(conjecture, &found.point)),
        "perhaps_not_first": counterexample.is_some_and(|found| found.perhaps_not_first),
        "reason": report.obstacle.as_ref().map(|obstacle| hindrance(conjecture, obstacle)),
        "remarks": ([&report.remarks[..], &report.notes].concat()),
    });
    if !report.victories.is_empty() {
        object["best"] = left_to_best(&report.victories).into();
    }
    if let Some(loss) = counterexample.and_then(|found| found.refutation.as_ref()) {
        let steps: Vec<_> = loss.steps.iter().chain(&loss.illegal_step).collect();
        object["losing_game"] = json!({
            "player": loss.side.to_string(),
            "steps": steps,
            "ends_illegally": loss.illegal_step.is_some(),
            "mistake": loss.mistake.map(|mistake| mistake.index + 1),
            "winning_step": loss.mistake.map(|mistake| mistake.winning_step),
        });
    }
    object
}

/// The result of `verify` for a file that could not be checked.
pub fn error(file: &str, error: &Diagnostic) -> Value {
    json!({
        "file": file,
        "verdict": "error",
        "checked": 0,
        "counterexample": null,
        "reason": error.message(),
        "line": error.line(),
    })
}

/// The result of `solve`. What is undecided is null.
pub fn solution(game: &Game, solution: &Solution) -> Value {
    let written = |moves: &Vec<Move>| {
        let written = moves.iter().map(|winning| match winning {
            Move::Step(step) => json!(step),
            Move::Heaps(heaps) => json!(heaps),
            Move::To(game) => json!(game),
            _ => Value::Null,
        });
        written.collect::<Value>()
    };
    let mut object = json!({
        "game": game.to_string(),
        "outcome": solution.answer.ok().map(|answer| answer.outcome().to_string()),
        "winning_moves": solution.winning_moves.as_ref().ok().map(written),
    });
    if let Some(value) = solution.answer.ok().and_then(|answer| answer.grundy()) {
        object["grundy"] = value.into();
    }
    if let Some(why) = solution.why_undecided() {
        object["reason"] = why.into();
    }
    object
}

/// The result of `prove` or `check-proof`: a theorem if there is one, and why it is not whole.
///
/// A theorem that leaves some values open has no `p_before` and `p_residues`, since a reader
/// would take the values that are not listed for N.
pub fn theorem(theorem: Option<&Theorem>, gap: Option<&str>) -> Value {
    let Some(theorem) = theorem else {
        return json!({ "verdict": "undecided", "reason": gap });
    };
    let (from, start, period) = (
        theorem.from(),
        theorem.start(),
        theorem.period().cast_signed(),
    );
    if (from..start + period).any(|t| theorem.value(t).is_none() && !theorem.is_illegal(t)) {
        return json!({ "verdict": "undecided", "reason": gap, "statement": theorem.to_string() });
    }
    let mut object = json!({ "verdict": "proved", "statement": theorem.to_string(), "from": from, "period": period, "start": start });
    let (asked, is_opening) = match theorem.subject() {
        Subject::After(start, _) => (&**start, true),
        subject => (subject, false),
    };
    let before = Vec::from_iter((from..start).map(|t| theorem.value(t)));
    let by_residue = (0..period)
        .map(|residue| theorem.value(start + (residue - start % period).rem_euclid(period)));
    let by_residue = Vec::from_iter(by_residue);
    let places = |first: i64, values: &[Option<u32>], wanted: Option<u32>| {
        (first..)
            .zip(values)
            .filter(|(_, value)| **value == wanted)
            .map(|(t, _)| t)
            .collect()
    };
    if !matches!(asked, Subject::Same(..)) {
        object["p_before"] = places(from, &before, Some(0));
        object["p_residues"] = places(0, &by_residue, Some(0));
    }
    if is_opening {
        object["illegal_before"] = places(from, &before, None);
        object["illegal_residues"] = places(0, &by_residue, None);
    }
    if let Subject::Grundy(_) = asked {
        object["grundy_before"] = before.into();
        object["grundy_by_residue"] = by_residue.into();
    }
    object
}
