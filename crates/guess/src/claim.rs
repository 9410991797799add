//! A pattern as a claim, in the words that a paper would use.

use std::collections::{BTreeMap, BTreeSet};

use crate::formula::{Formula, Line};
use crate::pattern::Pattern;
use crate::residues::conditions;

/// With more cases than this, a list is easier to read than a chain of `if`.
const MOST_CASES: usize = 6;

/// The claim that `subject` (`P`, `grundy` or `value`) follows `pattern` in the parameter `name`.
pub(crate) fn claim(subject: &str, name: &str, pattern: &Pattern) -> String {
    let words = Words { name, pattern };
    let early = pattern.early.iter().map(|(_, shown)| shown);
    let all: BTreeSet<&Formula> = early.chain(pattern.classes.values()).collect();
    let (yes, no) = (Formula::Truth(true), Formula::Truth(false));
    let equals = |expression: String| match expression.starts_with("if ") {
        true => format!("{subject} == ({expression})"),
        false => format!("{subject} == {expression}"),
    };
    match Vec::from_iter(all)[..] {
        [only] if *only == yes => subject.to_owned(),
        [only] if *only == no && subject == "P" => "N".to_owned(),
        [only] if *only == no => format!("not {subject}"),
        [first, second] if (first, second) == (&no, &yes) => {
            format!("{subject} <=> {}", words.when(&yes))
        }
        ref few if few.len() <= MOST_CASES && few.iter().all(|formula| formula.is_constant()) => {
            equals(words.chain(few.iter().map(|&formula| (words.when(formula), formula))))
        }
        _ => {
            let mut exceptions: BTreeMap<&Formula, Vec<i128>> = BTreeMap::new();
            for (t, shown) in pattern.exceptions() {
                exceptions.entry(shown).or_default().push(*t);
            }
            if exceptions.len() > MOST_CASES {
                let pairs = pattern
                    .early
                    .iter()
                    .map(|(t, shown)| format!("[{t}, {}]", shown.written(name)));
                let (start, pairs, cycle) = (pattern.start, joined(pairs), equals(words.cycle()));
                return format!(
                    "if {name} < {start} then [{name}, {subject}] in {{{pairs}}} else {cycle}"
                );
            }
            let mut exceptions = Vec::from_iter(exceptions);
            exceptions.sort_by_key(|(_, points)| points[0]);
            let cases = exceptions.iter().map(|(shown, points)| {
                format!(
                    "if {} then {} else ",
                    among(name, points),
                    shown.written(name)
                )
            });
            equals(cases.collect::<String>() + &words.cycle())
        }
    }
}

pub(crate) fn joined(items: impl IntoIterator<Item = impl ToString>) -> String {
    Vec::from_iter(items.into_iter().map(|item| item.to_string())).join(", ")
}

/// That `name` is one of `values`.
pub(crate) fn among(name: &str, values: &[impl ToString]) -> String {
    match values {
        [only] => format!("{name} == {}", only.to_string()),
        _ => format!(
            "{name} in {{{}}}",
            joined(values.iter().map(ToString::to_string))
        ),
    }
}

struct Words<'a> {
    name: &'a str,
    pattern: &'a Pattern,
}

impl Words<'_> {
    /// `if … then … else …`, in which the longest condition is left unsaid.
    fn chain<'f>(&self, cases: impl Iterator<Item = (String, &'f Formula)>) -> String {
        let mut cases: Vec<_> = cases
            .map(|(condition, formula)| (condition, formula.written(self.name)))
            .collect();
        let longest = (0..cases.len()).max_by_key(|&index| cases[index].0.chars().count());
        let otherwise = longest
            .map(|index| cases.remove(index).1)
            .unwrap_or_default();
        let cases = cases
            .iter()
            .map(|(condition, value)| format!("if {condition} then {value} else "));
        cases.collect::<String>() + &otherwise
    }

    /// The value from the start of the pattern on.
    fn cycle(&self) -> String {
        let Pattern {
            classes,
            stride,
            modulus,
            ..
        } = self.pattern;
        let name = self.name;
        let formulas: BTreeSet<&Formula> = classes.values().collect();
        if formulas.len() <= MOST_CASES.min(1 + classes.len() / 2).max(3) {
            return self.chain(formulas.into_iter().map(|formula| {
                (
                    conditions(name, self.pattern, formula).join(" and "),
                    formula,
                )
            }));
        }
        let growths: BTreeSet<Option<Line>> = formulas
            .iter()
            .map(|formula| Some(formula.line()?.parts().0))
            .collect();
        let shared = growths
            .first()
            .copied()
            .flatten()
            .filter(|growth| growths.len() == 1 && growth.slope != 0);
        let mut items = vec!["0".to_owned(); (modulus / stride) as usize];
        for (residue, formula) in classes {
            items[(residue / stride) as usize] = match formula.line().filter(|_| shared.is_some()) {
                Some(line) => line.parts().1.written(name),
                None => formula.written(name),
            };
        }
        let growth = shared
            .map(|growth| growth.written(name) + " + ")
            .unwrap_or_default();
        let scale = if *stride == 1 {
            String::new()
        } else {
            format!(" div {stride}")
        };
        format!(
            "{growth}[{}][1 + ({name} mod {modulus}){scale}]",
            joined(items)
        )
    }

    /// A condition for exactly those points at which the table shows `constant`.
    fn when(&self, constant: &Formula) -> String {
        let (name, pattern) = (self.name, self.pattern);
        let is_due = |t: i128| pattern.rule(t) == Some(constant);
        let (mut extra, mut gaps, mut regular) = (Vec::new(), Vec::new(), Vec::new());
        for (t, shown) in &pattern.early {
            match (shown == constant, is_due(*t)) {
                (true, false) => extra.push(*t),
                (true, true) => regular.push(*t),
                // The congruences may take in a class that has ended.
                (false, due) if due || pattern.rule(*t).is_none() => gaps.push(*t),
                (false, _) => {}
            }
        }
        let cycle =
            (0..pattern.modulus / pattern.stride).map(|step| pattern.start + step * pattern.stride);
        let Some(first) = cycle.into_iter().find(|&t| is_due(t)) else {
            return match extra.len() > 3 && extra.len() == pattern.early.len() {
                true => format!("{name} < {}", pattern.start),
                false => among(name, &extra),
            };
        };
        let mut conditions = conditions(name, pattern, constant);
        // Either list the gaps in the pattern, or begin it after the last of them.
        if let Some(last) = gaps.last() {
            let (before, after) = regular.split_at(regular.partition_point(|t| t < last));
            conditions.push(match &gaps[..] {
                [only] => format!("{name} != {only}"),
                _ if before.len() + 1 >= gaps.len() => {
                    format!("{name} not in {{{}}}", joined(&gaps))
                }
                _ => {
                    extra.extend(before);
                    extra.sort_unstable();
                    format!("{name} >= {}", after.first().unwrap_or(&first))
                }
            });
        }
        match (&extra[..], &conditions[..]) {
            ([], _) => conditions.join(" and "),
            (_, [only]) => format!("{} or {only}", among(name, &extra)),

            _ => format!("{} or ({})", among(name, &extra), conditions.join(" and ")),
        }
    }
}
