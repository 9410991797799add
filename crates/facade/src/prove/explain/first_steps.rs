//! A winning first step for every value of the parameter, from the checked marks of the first moves.

use std::collections::BTreeMap;

use modnim_checker::{Limits, Subject, Theorem};
use num_integer::lcm;

use super::{linear, list};

/// What can be said of the first move on one board.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Advice {
    /// The step at this place wins.
    Step(usize),
    /// In misère play, the first player wins by having no move.
    Stuck,
    /// The second player wins.
    Lost,
    /// The certificate does not tell.
    Open,
}

/// The theorem on the start of a family, and one for the position after each of its steps.
struct Marks<'t> {
    start: &'t Theorem,
    openings: Vec<Theorem>,
}

impl Marks<'_> {
    /// All the advice that is true at `t`. There is some.
    fn advice(&self, t: i64) -> Vec<Advice> {
        let wins = |&index: &usize| self.openings[index].value(t) == Some(0);
        let steps = Vec::from_iter((0..self.openings.len()).filter(wins).map(Advice::Step));
        let is_illegal = |opening: &Theorem| t < opening.from() || opening.is_illegal(t);
        match self.start.value(t) {
            _ if !steps.is_empty() => steps,
            Some(0) => vec![Advice::Lost],
            Some(_) if self.openings.iter().all(is_illegal) => vec![Advice::Stuck],
            _ => vec![Advice::Open],
        }
    }

    /// The place from which all the marks repeat, and a common period.
    fn repetition(&self) -> (i64, i64) {
        let all = self.openings.iter().chain([self.start]);
        all.fold((i64::MIN, 1), |(start, period), it| {
            (
                start.max(it.start()),
                lcm(period, it.period().cast_signed()),
            )
        })
    }

    /// For each residue mod `modulus`, advice that is true of all large values in its class, and of
    /// as many others as can be.
    fn by_residue(&self, modulus: i64) -> Option<Vec<Advice>> {
        let (from, (start, period)) = (self.start.from(), self.repetition());
        let choose = |residue: i64| {
            let class = |from: i64, to| {
                (from + (residue - from).rem_euclid(modulus)..to).step_by(modulus as usize)
            };
            let misses = |advice: &Advice, from, to| {
                class(from, to)
                    .filter(|&t| !self.advice(t).contains(advice))
                    .count()
            };
            let candidates = self
                .advice(class(start, start + period).next()?)
                .into_iter();
            candidates
                .filter(|advice| misses(advice, start, start + period) == 0)
                .min_by_key(|advice| misses(advice, from, start))
        };
        (0..modulus).map(choose).collect()
    }
}

/// A table by residue class, for the least modulus that allows one, and then every exception to it.
pub(super) fn first_steps(theorem: &Theorem, name: &str) -> Option<String> {
    let (Subject::Outcome(family) | Subject::MisereOutcome(family) | Subject::Grundy(family)) =
        theorem.subject()
    else {
        return None;
    };
    let openings =
        (0..family.steps.len()).map(|index| theorem.after(index, &Limits::default()).ok());
    let marks = Marks {
        start: theorem,
        openings: openings.collect::<Option<_>>()?,
    };
    let (start, period) = marks.repetition();
    let mut moduli = (1..=period).filter(|modulus| period % modulus == 0);
    let table = moduli.find_map(|modulus| marks.by_residue(modulus))?;
    let modulus = table.len() as i64;

    let mut regular: BTreeMap<Advice, Vec<i64>> = BTreeMap::new();
    let mut exceptions = regular.clone();
    for (residue, &advice) in (0..).zip(&table) {
        regular.entry(advice).or_default().push(residue);
    }
    for t in theorem.from()..start {
        let advice = marks.advice(t);
        if !advice.contains(&table[t.rem_euclid(modulus) as usize]) {
            exceptions.entry(advice[0]).or_default().push(t);
        }
    }

    let words = |advice| match advice {
        Advice::Step(index) => {
            let step = family.steps[index];
            format!(
                "the step {} wins",
                linear([step.slope.into(), step.offset.into()], name)
            )
        }
        Advice::Stuck => "the first player wins by having no move".to_owned(),
        Advice::Lost => "no step wins".to_owned(),
        Advice::Open => "the certificate names no step".to_owned(),
    };
    let mut text = format!(
        "The first move, for all {name} ≥ {}:",
        list([theorem.from()])
    );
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
    Some(text)
}
