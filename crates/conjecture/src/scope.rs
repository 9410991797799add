//! What a verdict covers, in words. Whatever shows a verdict takes its words from here.

use std::fmt;

use modnim_language::{Evaluator, Expr, NoGames, Oracle, Order};
use modnim_solver::Budget;

use crate::conjecture::Conjecture;
use crate::report::Verdict;
use crate::statement::Statement;

/// With more values of the other parameters than this, no hypothesis is looked into.
const MOST_CASES: usize = 10_000;

/// A stretch of a sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Phrase {
    /// modnim's own words, with the spaces around them.
    Words(String),
    /// An expression from the file, on one line. Markup has to escape it.
    Formula(String),
}

/// What a verdict covers.
///
/// It displays as `for all n ≥ 1 and each a = 2..3 where n > a; tabled for n = 1..20: 35 points`
/// for a proof, and otherwise as `a = 2..3, n = 1..20 where n > a: 35 points`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Scope {
    /// The values that a proof covers. It is empty for any other verdict.
    proved: Vec<Phrase>,
    /// The points of the table.
    tabled: Vec<Phrase>,
}

impl Scope {
    /// The whole sentence.
    pub fn phrases(&self) -> Vec<Phrase> {
        let mut phrases = self.proved.clone();
        if !phrases.is_empty() {
            phrases.push(words("; tabled for "));
        }
        phrases.extend_from_slice(&self.tabled);
        phrases
    }

    /// The part on the proof, without the table: `for all n ≥ 1 where n > a`. It is empty unless
    /// the verdict is `Proved`.
    pub fn proved(&self) -> &[Phrase] {
        &self.proved
    }
}

impl fmt::Display for Phrase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Phrase::Words(text) | Phrase::Formula(text)) = self;
        f.write_str(text)
    }
}

impl fmt::Display for Scope {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.phrases().iter().try_for_each(|phrase| phrase.fmt(f))
    }
}

impl Statement {
    /// What `verdict` covers, when `checked` points of the table were decided. No game is solved,
    /// so the statement and the figures of a snapshot are enough.
    pub fn scope(&self, verdict: Verdict, checked: u64) -> Scope {
        let points = format!("{checked} point{}", if checked == 1 { "" } else { "s" });
        let hypothesis = self.hypothesis.iter();
        let hypothesis: Vec<_> = hypothesis
            .flat_map(|text| [words(" where "), formula(text)])
            .collect();
        let ranges = |wanted: &dyn Fn(usize) -> bool| {
            let ranges = self.ranges.iter().enumerate();
            let ranges = ranges.filter(|&(place, _)| wanted(place));
            listed(ranges.map(|(_, (name, range))| vec![formula(&format!("{name} = {range}"))]))
        };
        // A statement that does not compile proves nothing, whatever its snapshot says.
        let conjecture = (verdict == Verdict::Proved)
            .then(|| Conjecture::new(self.clone()).ok())
            .flatten()
            .filter(|conjecture| !conjecture.prove.is_empty());
        let Some(conjecture) = conjecture else {
            let mut tabled = ranges(&|_| true);
            tabled.extend(hypothesis);
            let colon = if tabled.is_empty() { "" } else { ": " };
            tabled.push(words(&format!("{colon}{points}")));
            if let Some(Phrase::Words(first)) = tabled.first_mut() {
                *first = first.trim_start().to_owned();
            }
            let proved = Vec::new();
            return Scope { proved, tabled };
        };

        let unbounded = &conjecture.prove;
        let mut proved = vec![words("for all ")];
        proved.extend(listed(
            unbounded.iter().map(|&place| conjecture.all_values(place)),
        ));
        let others = ranges(&|place| !unbounded.contains(&place));
        if !others.is_empty() {
            proved.push(words(" and each "));
            proved.extend(others);
        }
        proved.extend(hypothesis);
        if conjecture.hypothesis.is_some()
            && conjecture.is_finite(None, &NoGames(&Budget::default()))
        {
            proved.push(words(" (only finitely many values meet the hypothesis)"));
        }
        let mut tabled = ranges(&|place| unbounded.contains(&place));
        tabled.push(words(&format!(": {points}")));
        Scope { proved, tabled }
    }
}

impl Conjecture {
    /// The values that `prove` speaks of, as text: `n ≥ 4`, or `m ≥ 1 by 2, n ≥ 0`.
    pub fn proved_values(&self) -> Option<String> {
        let values = listed(self.prove.iter().map(|&place| self.all_values(place)));
        (!values.is_empty()).then(|| values.iter().map(Phrase::to_string).collect())
    }

    /// The values that a proof gives to the parameter at `place`.
    fn all_values(&self, place: usize) -> Vec<Phrase> {
        let name = &self.parameters()[place];
        let Some(range) = self.ranges[place].open_range() else {
            return vec![formula(name)];
        };
        let quote = |expr: &Expr| self.quote(expr.span());
        let mut phrases = match range.tuple {
            None => vec![formula(&format!("{name} ≥ {}", quote(range.low)))],
            Some((size, order)) => vec![
                formula(name),
                words(" of "),
                formula(&quote(size)),
                words(match order {
                    Order::Any => " heaps ≥ ",
                    Order::Sorted => " sorted heaps ≥ ",
                    Order::Increasing => " different numbers ≥ ",
                }),
                formula(&quote(range.low)),
            ],
        };
        let stride = quote(range.stride);
        if !stride.is_empty() {
            phrases.extend([words(" by "), formula(&stride)]);
        }
        phrases
    }

    /// Whether it can be shown that only finitely many points of a proof meet the hypothesis and
    /// `premise`.
    pub(crate) fn is_finite(&self, premise: Option<&Expr>, oracle: &dyn Oracle) -> bool {
        let Some(goal) = self.goal() else {
            return false;
        };
        let mut evaluator = Evaluator::new(&self.program, oracle);
        let mut cases = goal.cases(&self.ranges);
        for _ in 0..MOST_CASES {
            match cases.next(&mut evaluator) {
                Ok(Some(case)) if goal.is_finite(&case, premise, oracle) => {}
                last => return matches!(last, Ok(None)),
            }
        }
        false
    }
}

fn words(text: &str) -> Phrase {
    Phrase::Words(text.to_owned())
}

fn formula(text: &str) -> Phrase {
    let parts = text.split(|c: char| c.is_whitespace() || c.is_control());
    Phrase::Formula(Vec::from_iter(parts.filter(|part| !part.is_empty())).join(" "))
}

fn listed(items: impl Iterator<Item = Vec<Phrase>>) -> Vec<Phrase> {
    Vec::from_iter(items).join(&words(", "))
}
