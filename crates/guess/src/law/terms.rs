//! The terms that a law is made of.

use super::Columns;

/// An expression, with its value at each fitted point.
#[derive(Clone, Debug)]
pub(super) struct Term {
    pub(super) text: String,
    /// How hard it is to read. Of the laws that fit, the cheapest is taken.
    pub(super) cost: u32,
    pub(super) values: Vec<i64>,
}

impl Term {
    pub(super) fn new(text: String, cost: u32, values: impl Iterator<Item = i64>) -> Term {
        let values = values.collect();
        Term { text, cost, values }
    }

    pub(super) fn varies(&self) -> bool {
        self.values.iter().any(|value| *value != self.values[0])
    }

    pub(super) fn is_at_least(&self, least: i64) -> bool {
        self.values.iter().all(|&value| value >= least)
    }

    /// Its text, in brackets unless it is a name or a call.
    pub(super) fn factor(&self) -> String {
        let mut depth = 0;
        let is_loose = self.text.chars().any(|c| {
            depth += i32::from(c == '(') - i32::from(c == ')');
            c == ' ' && depth == 0
        });
        if is_loose {
            format!("({})", self.text)
        } else {
            self.text.clone()
        }
    }

    pub(super) fn map(&self, text: String, cost: u32, value: impl Fn(i64) -> i64) -> Term {
        Term::new(
            text,
            self.cost + cost,
            self.values.iter().copied().map(value),
        )
    }

    pub(super) fn with(
        &self,
        other: &Term,
        text: String,
        cost: u32,
        value: impl Fn(i64, i64) -> i64,
    ) -> Term {
        let values = self
            .values
            .iter()
            .zip(&other.values)
            .map(|(&x, &y)| value(x, y));
        Term::new(text, self.cost + other.cost + cost, values)
    }

    /// It times φ and times √2, rounded down, unless it is negative somewhere.
    pub(super) fn beatty(&self) -> Vec<Term> {
        if !self.is_at_least(0) {
            return Vec::new();
        }
        let x = self.factor();
        vec![
            self.map(format!("floor({x} * phi)"), 3, |x| {
                (x + (5 * x * x).isqrt()) / 2
            }),
            self.map(format!("floor({x} * sqrt(2))"), 4, |x| (2 * x * x).isqrt()),
        ]
    }
}

fn folded(text: String, cost: u32, terms: &[&Term], value: fn(i64, i64) -> i64) -> Term {
    let at = |point: usize| terms.iter().map(|term| term.values[point]).reduce(value);
    Term::new(text, cost, (0..terms[0].values.len()).filter_map(at))
}

impl Columns {
    pub(super) fn pairs(&self) -> impl Iterator<Item = (&Term, &Term)> {
        let all = &self.coordinates;
        (0..all.len()).flat_map(move |j| all[..j].iter().map(move |x| (x, &all[j])))
    }

    /// `name(h)` for each list.
    pub(super) fn of_lists(&self, name: &str, value: fn(i64, i64) -> i64) -> Vec<Term> {
        let lists = self.lists.iter().filter(|(_, items)| items.len() > 2);
        let fold = |(list, items): &(String, Vec<Term>)| {
            folded(format!("{name}({list})"), 2, &Vec::from_iter(items), value)
        };
        lists.map(fold).collect()
    }

    /// The sets of two or more natural coordinates, each written as a list.
    pub(super) fn groups(&self) -> Vec<(String, Vec<&Term>)> {
        let naturals = Vec::from_iter(self.coordinates.iter().filter(|it| it.is_at_least(0)));
        let subsets = (0..1u32 << naturals.len()).filter(|bits| bits.count_ones() > 1);
        let group = |bits: u32| {
            let terms = naturals
                .iter()
                .enumerate()
                .filter(|(place, _)| bits >> place & 1 == 1);
            let terms = Vec::from_iter(terms.map(|(_, &term)| term));
            let texts = Vec::from_iter(terms.iter().map(|term| &*term.text));
            let is_it = |items: &[Term]| {
                items
                    .iter()
                    .map(|item| &*item.text)
                    .eq(texts.iter().copied())
            };
            let list = self.lists.iter().find(|(_, items)| is_it(items));
            (
                list.map_or(format!("[{}]", texts.join(", ")), |(name, _)| name.clone()),
                terms,
            )
        };
        subsets.map(group).collect()
    }

    /// The nim-sums of `least` coordinates or more.
    pub(super) fn nim_sums(&self, least: usize) -> Vec<Term> {
        let nim_sum = |(list, terms): (String, Vec<&Term>)| {
            let (text, cost) = match list.starts_with('[') {
                true => (
                    Vec::from_iter(terms.iter().map(|it| &*it.text)).join(" xor "),
                    terms.iter().map(|it| it.cost).sum::<u32>() + 1,
                ),
                false => (format!("xor({list})"), terms.len() as u32 + 1),
            };
            folded(text, cost, &terms, |x, y| x ^ y)
        };
        self.groups()
            .into_iter()
            .filter(|(_, terms)| terms.len() >= least)
            .map(nim_sum)
            .collect()
    }
}

/// `2a + b - 3`, from terms with their coefficients and a constant.
pub(super) fn written(parts: &[(i64, &Term)], constant: i64) -> String {
    let parts = parts.iter().map(|&(factor, term)| match factor.abs() {
        1 => (factor, term.text.clone()),
        size if !term.text.contains(['(', ' ']) => (factor, format!("{size}{}", term.text)),
        size => (factor, format!("{size} * {}", term.factor())),
    });
    let parts = parts.chain((constant != 0).then(|| (constant, constant.abs().to_string())));
    signed(parts)
}

/// The sum of texts, each with the sign of its number.
pub(super) fn signed(parts: impl Iterator<Item = (i64, String)>) -> String {
    let mut sum = String::new();
    for (sign, text) in parts {
        sum += match (sign < 0, sum.is_empty()) {
            (true, true) => "-",
            (true, false) => " - ",
            (false, true) => "",
            (false, false) => " + ",
        };
        sum += &text;
    }
    if sum.is_empty() { "0".into() } else { sum }
}
