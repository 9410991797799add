//! Theorems in a mathematician's notation.

use std::collections::BTreeSet;
use std::fmt;

use super::algebra::{Family, Linear};
use super::mark::Mark;
use super::theorem::{Subject, Theorem};

impl fmt::Display for Theorem {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (asked, opening) = match &self.subject {
            Subject::After(start, index) => (&**start, Some(*index)),
            subject => (subject, None),
        };
        let game = |g: &Family| match opening {
            Some(index) => format!("after({},[{}])", self.game(g), self.linear(g.steps[index])),
            None => self.game(g),
        };
        let (lead, words) = match asked {
            Subject::Outcome(g) => (format!("{} is", game(g)), Some(["P", "N"])),
            Subject::MisereOutcome(g) => (format!("misère {} is", game(g)), Some(["P", "N"])),
            Subject::Grundy(g) => (format!("the Grundy value of {} is", game(g)), None),
            Subject::Same(g, h) => (
                format!("{} ≅ {} is", game(g), game(h)),
                Some(["false", "true"]),
            ),
            Subject::After(..) => unreachable!("a theorem goes one move deep"),
        };
        let word = |value: u32| words.map_or(value.to_string(), |w| w[value as usize].into());
        let values: BTreeSet<u32> = self
            .values
            .terms()
            .iter()
            .filter_map(|m| m.value())
            .collect();
        let total = !self.values.terms().contains(&Mark::UNKNOWN);
        let same = matches!(self.subject, Subject::Same(..));

        write!(f, "For all {} ≥ {}", self.parameter, number(self.from()))?;
        if let Some(illegal) = self.condition(&|t| self.is_illegal(t)) {
            write!(f, " except {illegal}")?;
        }
        f.write_str(", ")?;
        match (total, &Vec::from_iter(values)[..]) {
            (_, []) => f.write_str("nothing is claimed."),
            (true, [1]) if same => write!(f, "{}.", lead.trim_end_matches(" is")),
            (true, &[only]) => write!(f, "{lead} {}.", word(only)),
            (true, _) if same => {
                write!(f, "{} iff {}.", lead.trim_end_matches(" is"), self.when(1))
            }
            (true, _) if words.is_some() => write!(f, "{lead} P iff {}.", self.when(0)),
            (_, values) => {
                let mut cases: Vec<_> = values.iter().map(|&v| (word(v), self.when(v))).collect();
                // Of a total theorem's cases, the wordiest needs no condition.
                let wordiest = (0..cases.len()).max_by_key(|&i| cases[i].1.chars().count());
                let otherwise = wordiest.filter(|_| total).map(|i| cases.remove(i).0);
                let cases = cases
                    .iter()
                    .map(|(value, when)| format!("{value} if {when}"));
                write!(f, "{lead} {}", join(cases, "; "))?;
                match otherwise {
                    Some(value) => write!(f, "; and {value} otherwise."),
                    None => write!(f, ". Nothing is claimed for any other {}.", self.parameter),
                }
            }
        }
    }
}

impl Theorem {
    fn game(&self, family: &Family) -> String {
        let steps = join(family.steps.iter().map(|&step| self.linear(step)), ",");
        let steps = if steps.is_empty() { "∅" } else { &steps };
        format!("Γ({steps};{})", self.linear(family.size))
    }

    fn linear(&self, Linear { slope, offset }: Linear) -> String {
        let t = &self.parameter;
        let term = match slope {
            0 => return number(offset),
            1 => t.clone(),
            -1 => format!("−{t}"),
            _ => format!("{}{t}", number(slope)),
        };
        match offset {
            0 => term,
            1.. => format!("{term}+{offset}"),
            _ => format!("{term}{}", number(offset)),
        }
    }

    /// A condition that holds for exactly those `t >= from` at which the theorem gives `value`.
    fn when(&self, value: u32) -> String {
        (self.condition(&|t| self.value(t) == Some(value))).unwrap_or_default()
    }

    /// In words, the `t >= from()` that pass `test`, unless none does. The test must depend only on
    /// what the theorem says at `t`.
    pub fn condition(&self, test: &dyn Fn(i64) -> bool) -> Option<String> {
        let name = &self.parameter;
        let (from, start, period) = (self.from(), self.start(), self.period() as i64);
        let has = |t: &i64| test(*t);
        let in_cycle = |offset: i64| has(&(start + offset.rem_euclid(period)));
        let regular = |t: &i64| in_cycle(t - start);
        let member = |set: &[i64], one: &str, many: &str| match set {
            [t] => format!("{name} {one} {}", number(*t)),
            _ => format!("{name} {many} {{{}}}", list(set)),
        };

        let mut extra: Vec<i64> = (from..start).filter(|t| has(t) && !regular(t)).collect();
        let mut residues: Vec<i64> = (start..start + period).filter(has).collect();
        let Some(&first) = residues.first() else {
            return (!extra.is_empty()).then(|| member(&extra, "=", "∈"));
        };
        // One value's own period may be shorter than the theorem's.
        let modulus = (1..period)
            .find(|m| period % m == 0 && residues.iter().all(|t| in_cycle(t - start + m)))
            .unwrap_or(period);
        residues.retain(|&t| t < start + modulus);
        residues.iter_mut().for_each(|t| *t = t.rem_euclid(modulus));
        residues.sort_unstable();
        let mut pattern = Vec::new();
        if modulus > 1 {
            pattern.push(format!("{name} ≡ {} (mod {modulus})", list(&residues)));
        }

        // Either list the gaps in the pattern, or begin it after the last of them.
        let gaps: Vec<i64> = (from..start).filter(|t| regular(t) && !has(t)).collect();
        if let Some(&last) = gaps.last() {
            let bound = (last..first)
                .find(|t| regular(t) && has(t))
                .unwrap_or(first);
            let early = (from..bound).filter(|t| regular(t) && has(t));
            if early.clone().count() + 1 < gaps.len() {
                extra.extend(early);
                extra.sort_unstable();
                pattern.push(format!("{name} ≥ {}", number(bound)));
            } else {
                pattern.push(member(&gaps, "≠", "∉"));
            }
        }
        Some(match &extra[..] {
            [] if pattern.is_empty() => format!("{name} ≥ {}", number(from)),
            [] => pattern.join(" and "),
            _ => format!("{}, or {}", member(&extra, "=", "∈"), pattern.join(" and ")),
        })
    }
}

fn number(n: i64) -> String {
    n.to_string().replace('-', "−")
}

fn list(numbers: &[i64]) -> String {
    join(numbers.iter().map(|&n| number(n)), ", ")
}

fn join(parts: impl Iterator<Item = String>, separator: &str) -> String {
    parts.collect::<Vec<_>>().join(separator)
}

#[cfg(test)]
mod tests;
