//! The shortest way to say what is true at every place of an eventually periodic sequence.

use std::collections::BTreeMap;

/// An answer for each residue, and the places that it does not fit.
pub(super) struct Pattern<A> {
    pub(super) modulus: i64,
    /// The residues of each answer.
    pub(super) regular: BTreeMap<A, Vec<i64>>,
    /// The places at which an answer stands in for the regular one.
    pub(super) exceptions: BTreeMap<A, Vec<i64>>,
}

impl<A: Copy + Ord> Pattern<A> {
    /// Fits the least modulus to the `answers` that would do at each place from `from` on. They
    /// repeat from `start` on with `period`. A place with none is one that never comes up.
    pub(super) fn fit(
        from: i64,
        (start, period): (i64, i64),
        answers: &dyn Fn(i64) -> Vec<A>,
    ) -> Self {
        let start = start.max(from);
        let all = Vec::from_iter((from..start + period).map(answers));
        let fits = |answer: &A, t: i64| {
            let answers = &all[(t - from) as usize];
            answers.is_empty() || answers.contains(answer)
        };
        // `None` if no answer fits the whole class, and `Some(None)` if the class needs none.
        let choose = |residue: i64, modulus: i64| {
            let class = |from: i64, to| {
                (from + (residue - from).rem_euclid(modulus)..to).step_by(modulus as usize)
            };
            let misses =
                |answer: &A, from, to| class(from, to).filter(|&t| !fits(answer, t)).count();
            let mut late = class(start, start + period).map(|t| &all[(t - from) as usize]);
            let Some(candidates) = late.find(|answers| !answers.is_empty()) else {
                return Some(None);
            };
            let fitting = candidates
                .iter()
                .filter(|it| misses(it, start, start + period) == 0);
            fitting
                .min_by_key(|it| misses(it, from, start))
                .map(|&it| Some(it))
        };
        let mut moduli = (1..=period).filter(|modulus| period % modulus == 0);
        let table = moduli.find_map(|modulus| (0..modulus).map(|r| choose(r, modulus)).collect());
        let table: Vec<Option<A>> = table.unwrap_or_default();

        let mut pattern = Self {
            modulus: table.len().max(1) as i64,
            regular: BTreeMap::new(),
            exceptions: BTreeMap::new(),
        };
        for (residue, &answer) in (0..).zip(&table) {
            answer
                .into_iter()
                .for_each(|it| pattern.regular.entry(it).or_default().push(residue));
        }
        for (t, answers) in (from..start)
            .zip(&all)
            .filter(|(_, answers)| !answers.is_empty())
        {
            if !pattern
                .by_residue(t)
                .is_some_and(|it| answers.contains(&it))
            {
                pattern.exceptions.entry(answers[0]).or_default().push(t);
            }
        }
        pattern
    }

    /// The regular answer for the residue of `t`.
    fn by_residue(&self, t: i64) -> Option<A> {
        let mut regular = self.regular.iter();
        Some(
            *regular
                .find(|(_, residues)| residues.contains(&t.rem_euclid(self.modulus)))?
                .0,
        )
    }

    /// A condition in the language, true just where `name` has `answer`. `None` if it never has.
    pub(super) fn condition(&self, answer: A, name: &str) -> Option<String> {
        let list = |items: &[i64]| Vec::from_iter(items.iter().map(i64::to_string)).join(", ");
        let others = self.exceptions.values().flatten().copied();
        let mut lost = Vec::from_iter(others.filter(|&t| self.by_residue(t) == Some(answer)));
        lost.sort_unstable();
        let regular = self.regular.get(&answer).map(|residues| {
            let mut parts = Vec::new();
            if self.regular.len() > 1 {
                parts.push(format!(
                    "{name} ≡ {} (mod {})",
                    list(residues),
                    self.modulus
                ));
            }
            parts.extend((!lost.is_empty()).then(|| format!("{name} ∉ {{{}}}", list(&lost))));
            if parts.is_empty() {
                "true".into()
            } else {
                parts.join(" and ")
            }
        });
        let gained = self
            .exceptions
            .get(&answer)
            .map(|places| format!("{name} ∈ {{{}}}", list(places)));
        let parts = Vec::from_iter(regular.into_iter().chain(gained));
        (!parts.is_empty()).then(|| parts.join(" or "))
    }
}
