//! The period of a subtraction game whose amounts depend on a setting.
//!
//! Such a game repeats for ever once a window as long as its largest amount repeats. The checker
//! confirms that for all settings at once, but has to be told where. That is fitted here: in each
//! residue class of the setting, the start and the period are taken to grow evenly.

use modnim_checker::claim::{Formula, Question, Repeat, Term};

use super::automata::{Lister, Set, Stop};
use super::choice::beyond;
use super::decide::argument;
use super::plan::Plan;
use crate::parts::{self, Part};

/// How many of the least settings are looked at.
const SETTINGS: usize = 160;

/// The most residue classes, and the most early settings that may be exceptions.
const MOST_CASES: usize = 24;

/// The most heaps for one setting.
const MOST_HEAPS: usize = 1 << 16;

/// A setting, and its least start and period.
type Row = [i64; 3];

impl Plan<'_> {
    /// Where `answer` repeats, if the claim is about the period of `need`.
    pub fn repeat(&self, need: usize, answer: &Set) -> Result<Option<Repeat>, Stop> {
        let (sets, needs) = (self.arena.sets, self.arena.needs);
        let is_of_need = |part: &Part| {
            let asked = part.sequence().and(part.asked());
            asked.is_some_and(|(position, question)| {
                needs.find(&position.rule, question) == Some(need)
            })
        };
        let Some(part) = parts::of_claim(self.claim).find(is_of_need) else {
            return Ok(None);
        };
        let rule = needs.all[need].rule;
        let ([name], [_]) = (&rule.settings[..], &rule.coordinates[..]) else {
            return Err(beyond(
                &part,
                "only games on one heap with one setting have their periods followed",
            ));
        };
        let (mut settings, mut rows) = (
            sets.exists(&self.domains[need], &[argument(1)])?,
            Vec::new(),
        );
        while let Some(&[setting]) = sets
            .member(&settings)?
            .as_deref()
            .filter(|_| rows.len() < SETTINGS)
        {
            settings = sets.minus(&settings, &sets.constant(argument(0), setting)?)?;
            let window = self.window(need, setting, &self.values(need, answer, setting)?);
            rows.push(window.ok_or_else(|| {
                beyond(
                    &part,
                    &format!("no period shows early enough for {name} = {setting}"),
                )
            })?);
        }
        let fitted = fit(&rows, &Term::var(name));
        fitted.map(Some).ok_or_else(|| {
            beyond(
                &part,
                &format!("the periods follow no linear rule in {name}"),
            )
        })
    }

    /// The answers for the heaps from 0 up, as far as the domain goes.
    fn values(&self, need: usize, answer: &Set, setting: u64) -> Result<Vec<u64>, Stop> {
        let (sets, mut values) = (self.arena.sets, Vec::new());
        let lister = Lister::new(sets, answer.clone(), 2);
        while values.len() < MOST_HEAPS
            && self.domains[need].contains(sets.system, &[setting, values.len() as u64])
        {
            let (is_grundy, mut value) =
                (self.arena.needs.all[need].question == Question::Grundy, 1);
            lister.each(&[setting, values.len() as u64], None, &mut |found| {
                value = if is_grundy { found[0] } else { 0 };
                false
            });
            values.push(value);
            sets.work.spend(16)?;
        }
        Ok(values)
    }

    /// The least period with which the last window of `values` repeats, and where that starts.
    fn window(&self, need: usize, setting: u64, values: &[u64]) -> Option<Row> {
        let left = self.arena.options[need]
            .iter()
            .flat_map(|moves| &moves.components);
        let amounts = left.filter_map(|to| to.arguments.last()).map(|heap| {
            let per_setting = heap.coefficient(argument(0)).saturating_mul(setting as i64);
            heap.constant.saturating_add(per_setting).saturating_neg()
        });
        let last = values.len().checked_sub(amounts.max()?.max(1) as usize)?;
        let period =
            (1..=last).find(|period| values[last - period..].starts_with(&values[last..]))?;
        let start = (0..last - period).rfind(|&heap| values[heap] != values[heap + period]);
        Some([
            setting as i64,
            start.map_or(0, |heap| heap as i64 + 1),
            period as i64,
        ])
    }
}

/// Terms in `setting` that give the starts and the periods of `rows`.
fn fit(rows: &[Row], setting: &Term) -> Option<Repeat> {
    let either = |test, yes, no| Term::If(Box::new(test), Box::new(yes), Box::new(no));
    let term = |column: usize, modulus: i64, early: usize| {
        let (early, late) = rows.split_at(early.min(rows.len()));
        let mut term = Term::Int(1);
        for residue in 0..modulus {
            let class: Vec<&Row> = late
                .iter()
                .filter(|row| row[0] % modulus == residue)
                .collect();
            let (first, second) = match class[..] {
                [] => continue,
                [first, second, _, ..] => (first, second),
                _ => return None,
            };
            let (rise, run) = (second[column] - first[column], second[0] - first[0]);
            if class
                .iter()
                .any(|row| (row[column] - first[column]) * run != (row[0] - first[0]) * rise)
            {
                return None;
            }
            let beyond_first = setting.clone().minus(Term::Int(first[0]));
            let growth = match rise % run {
                0 => beyond_first.times(rise / run),
                _ => Term::Div(beyond_first.times(rise).into(), run),
            };
            let test = Formula::Divides(
                Term::Int(modulus),
                setting.clone().minus(Term::Int(residue)),
            );
            term = either(test, growth.plus(Term::Int(first[column])), term);
        }
        let exception = |term, row: &Row| {
            either(
                Formula::Eq(setting.clone(), Term::Int(row[0])),
                Term::Int(row[column]),
                term,
            )
        };
        Some(early.iter().fold(term, exception))
    };
    let fitted = |column| {
        let shapes = (0..=MOST_CASES)
            .flat_map(|early| (1..=MOST_CASES as i64).map(move |modulus| (modulus, early)));
        shapes
            .into_iter()
            .find_map(|(modulus, early)| term(column, modulus, early))
    };
    Some(Repeat {
        start: fitted(1)?,
        period: fitted(2)?,
    })
}
