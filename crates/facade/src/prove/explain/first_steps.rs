//! A winning first step for every value of the parameter, from the checked marks of the first moves.

use modnim_checker::{Limits, Subject, Theorem};
use num_integer::lcm;

use super::{linear, list};
use crate::prove::pattern::Pattern;

/// What can be said of the first move on one board.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Advice {
    /// The step at this place wins.
    Step(usize),
    /// In misère play, the first player wins by having no move.
    Stuck,
    /// The second player wins.
    Lost,
    /// The certificate does not tell.
    Open,
}

impl Advice {
    /// All the advice that is true where the start has `value` and these steps win. There is some.
    pub(super) fn among(
        wins: impl Iterator<Item = usize>,
        value: Option<u32>,
        is_stuck: bool,
    ) -> Vec<Self> {
        let steps = Vec::from_iter(wins.map(Self::Step));
        match value {
            _ if !steps.is_empty() => steps,
            Some(0) => vec![Self::Lost],
            Some(_) if is_stuck => vec![Self::Stuck],
            _ => vec![Self::Open],
        }
    }
}

/// The winning first steps of a theorem's family.
pub(super) fn first_steps(theorem: &Theorem, name: &str) -> Option<String> {
    let (Subject::Outcome(family) | Subject::MisereOutcome(family) | Subject::Grundy(family)) =
        theorem.subject()
    else {
        return None;
    };
    let openings =
        (0..family.steps.len()).map(|index| theorem.after(index, &Limits::default()).ok());
    let openings: Vec<Theorem> = openings.collect::<Option<_>>()?;
    let repeats = (openings.iter().chain([theorem])).fold((i64::MIN, 1), |(start, period), it| {
        (
            start.max(it.start()),
            lcm(period, it.period().cast_signed()),
        )
    });
    let advice = |t: i64| {
        let wins = (0..openings.len()).filter(|&index| openings[index].value(t) == Some(0));
        let is_stuck = openings.iter().all(|it| t < it.from() || it.is_illegal(t));
        Advice::among(wins, theorem.value(t), is_stuck)
    };
    let steps = family
        .steps
        .iter()
        .map(|it| linear([it.slope.into(), it.offset.into()], name));
    let table = advice_by_class(
        theorem.from(),
        repeats,
        &advice,
        &Vec::from_iter(steps),
        name,
    );
    Some(format!(
        "The first move, for all {name} ≥ {}:{table}",
        list([theorem.from()])
    ))
}

/// A line for each advice, by residue class for the least modulus that allows it, and then every
/// exception.
pub(super) fn advice_by_class(
    from: i64,
    repeats: (i64, i64),
    advice: &dyn Fn(i64) -> Vec<Advice>,
    steps: &[String],
    name: &str,
) -> String {
    let Pattern {
        modulus,
        regular,
        exceptions,
    } = Pattern::fit(from, repeats, advice);
    let words = |advice| match advice {
        Advice::Step(index) => format!("the step {} wins", steps[index]),
        Advice::Stuck => "the first player wins by having no move".to_owned(),
        Advice::Lost => "no step wins".to_owned(),
        Advice::Open => "the certificate names no step".to_owned(),
    };
    let mut text = String::new();
    for (advice, residues) in regular {
        text += &match modulus {
            1 => format!("\n  {}", words(advice)),
            _ => format!(
                "\n  {} if {name} ≡ {} (mod {modulus})",
                words(advice),
                list(residues)
            ),
        };
    }
    if !exceptions.is_empty() {
        text += "\nexcept that";
    }
    for (advice, values) in exceptions {
        text += &format!("\n  {} if {name} = {}", words(advice), list(values));
    }
    text
}
