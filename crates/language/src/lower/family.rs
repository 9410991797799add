//! Kotzig's Nim as a family that is linear in one variable.

use modnim_checker::claim::{Game, Question, Term};
use modnim_checker::{Family, Linear, Subject};

/// `term` as a linear function of the variable `name`, if it is written as one.
pub(super) fn linear(term: &Term, name: &str) -> Option<Linear> {
    let line = |slope, offset| Some(Linear { slope, offset });
    match term {
        Term::Int(offset) => line(0, *offset),
        Term::Var(known) if known == name => line(1, 0),
        Term::Times(factor, term) => {
            let Linear { slope, offset } = linear(term, name)?;
            line(slope.checked_mul(*factor)?, offset.checked_mul(*factor)?)
        }
        Term::Sum(terms) => terms.iter().try_fold(line(0, 0)?, |sum, term| {
            let Linear { slope, offset } = linear(term, name)?;
            line(
                sum.slope.checked_add(slope)?,
                sum.offset.checked_add(offset)?,
            )
        }),
        _ => None,
    }
}

/// The least x ≥ `lowest` from which a growing board has a vertex.
pub(super) fn least_valid(size: Linear, lowest: i64) -> i64 {
    if size.slope <= 0 {
        return lowest;
    }
    let least = num_integer::div_ceil(1 - i128::from(size.offset), size.slope.into());
    i64::try_from(least).unwrap_or(i64::MAX).max(lowest)
}

/// The place of a step of the family that is congruent to `step` on every board.
fn place_of(step: Linear, start: &Subject) -> Option<usize> {
    let (Subject::Outcome(family) | Subject::MisereOutcome(family) | Subject::Grundy(family)) =
        start
    else {
        return None;
    };
    let wide = |form: Linear| [form.slope, form.offset].map(i128::from);
    let ([a, b], [slope, offset]) = (wide(step), wide(family.size));
    let is_congruent = |listed: &Linear| {
        let [c, d] = wide(*listed);
        match slope {
            0 => [a - c, b - d]
                .iter()
                .all(|it| it.checked_rem(offset) == Some(0)),
            _ => (a - c) % slope == 0 && ((a - c) / slope).checked_mul(offset) == Some(b - d),
        }
    };
    let as_written = family.steps.iter().position(|listed| *listed == step);
    as_written.or_else(|| family.steps.iter().position(is_congruent))
}

/// What a theorem on `game` has to be about, if it is Kotzig's Nim and linear in `variable`, and
/// the least value ≥ 1 at which it has a board.
pub fn subject(game: &Game, question: Question, variable: &str) -> Option<(Subject, i64)> {
    if let Game::After(start, step) = game {
        let (start, from) = subject(start, question, variable)?;
        let index = place_of(linear(step, variable)?, &start)?;
        return Some((Subject::After(start.into(), index), from));
    }
    let Game::Kotzig(steps, size) = game else {
        return None;
    };
    let family = Family {
        steps: (steps.iter().map(|step| linear(step, variable))).collect::<Option<_>>()?,
        size: linear(size, variable)?,
    };
    let from = least_valid(family.size, 1);
    Some(match question {
        Question::Normal => (Subject::Outcome(family), from),
        Question::Misere => (Subject::MisereOutcome(family), from),
        Question::Grundy => (Subject::Grundy(family), from),
    })
}
