//! A law for numbers: a constant plus small multiples of at most three terms.

use num_integer::gcd;

use super::Columns;
use super::terms::{Term, signed};
use crate::formula::Line;

const MOST_TERMS: usize = 3;
/// The largest numerator and denominator of a coefficient.
const LARGEST: i128 = 100;
const FINEST: i128 = 12;
/// How many different values a table needs for a law to say anything.
const LEAST_VALUES: usize = 3;
/// The most terms that are combined in threes.
const MOST_COMBINED: usize = 60;

fn terms(columns: &Columns) -> Vec<Term> {
    let mut terms = columns.coordinates.clone();
    terms.extend(columns.nim_sums(2));
    terms.extend(
        [
            columns.of_lists("sum", |x, y| x + y),
            columns.of_lists("max", i64::max),
        ]
        .concat(),
    );
    for (x, y) in columns.pairs() {
        let (a, b) = (&x.text, &y.text);
        terms.push(x.with(y, format!("min({a}, {b})"), 1, i64::min));
        terms.push(x.with(y, format!("max({a}, {b})"), 1, i64::max));
        terms.push(x.with(y, format!("{a}*{b}"), 1, |x, y| x * y));
        for k in 2..=4 {
            terms.push(x.with(y, format!("({a} + {b}) mod {k}"), 3, |x, y| {
                (x + y).rem_euclid(k)
            }));
        }
    }
    for x in &columns.coordinates {
        let a = &x.text;
        terms.push(x.map(format!("{a}^2"), 1, |x| x * x));
        terms.push(x.map(format!("{a} mod 2"), 2, |x| x & 1));
        terms.extend(x.beatty());
        if x.is_at_least(0) {
            terms.push(x.map(format!("popcount({a})"), 3, |x| x.count_ones().into()));
        }
        if x.is_at_least(1) {
            terms.push(x.map(format!("v2({a})"), 2, |x| x.trailing_zeros().into()));
            terms.push(x.map(format!("{a}*v2({a})"), 3, |x| {
                x * i64::from(x.trailing_zeros())
            }));
            terms.push(x.map(format!("2^v2({a})"), 3, |x| 1 << x.trailing_zeros()));
            terms.push(x.map(format!("log2({a})"), 3, |x| x.ilog2().into()));
        }
    }
    terms.retain(Term::varies);
    terms.sort_by_key(|term| term.cost);
    terms
}

/// The coefficient of each term and then the constant, as fractions, if just one choice gives `values`.
fn solve(terms: &[&Term], values: &[Line]) -> Option<Vec<(i128, i128)>> {
    let width = terms.len() + 1;
    // Each equation is the only one with a number in the column that goes with it.
    let mut pivots: Vec<(usize, Vec<i128>)> = Vec::new();
    let eliminate = |row: &mut Vec<i128>, (column, pivot): (usize, &[i128])| {
        let (factor, scale) = (row[column], pivot[column]);
        for (entry, above) in row.iter_mut().zip(pivot) {
            *entry = entry
                .checked_mul(scale)?
                .checked_sub(above.checked_mul(factor)?)?;
        }
        let common = row
            .iter()
            .fold(0, |common, &entry| gcd(common, entry))
            .max(1);
        row.iter_mut().for_each(|entry| *entry /= common);
        Some(())
    };
    // The large points come first, since they show a misfit soonest.
    for (point, value) in values.iter().enumerate().rev() {
        let known = terms.iter().map(|term| term.values[point]).chain([1]);
        let mut row = Vec::from_iter(
            known
                .map(|it| i128::from(it) * value.below)
                .chain([value.offset]),
        );
        for (column, pivot) in &pivots {
            eliminate(&mut row, (*column, pivot))?;
        }
        match row.iter().position(|&entry| entry != 0) {
            None => {}
            Some(column) if column == width => return None,
            Some(column) => {
                for (_, earlier) in &mut pivots {
                    eliminate(earlier, (column, &row))?;
                }
                pivots.push((column, row));
            }
        }
    }
    pivots.sort_unstable();
    let fraction = |(column, row): &(usize, Vec<i128>)| {
        let (above, below) = (row[width] * row[*column].signum(), row[*column].abs());
        (above.abs() <= LARGEST && below <= FINEST).then_some((above, below))
    };
    pivots
        .iter()
        .map(fraction)
        .collect::<Option<Vec<_>>>()
        .filter(|all| all.len() == width)
}

/// Σ coefficient·text, where an empty text stands for 1.
fn sum(parts: &[(String, (i128, i128))]) -> String {
    let parts = parts.iter().filter(|(_, (above, _))| *above != 0);
    signed(parts.map(|(text, (above, below))| {
        let multiple = match (above.abs(), text.chars().all(char::is_alphabetic)) {
            (1, _) if !text.is_empty() => text.clone(),
            (size, true) => format!("{size}{text}"),
            (size, false) => format!("{size} * {text}"),
        };
        let text = if *below == 1 {
            multiple
        } else {
            format!("{multiple}/{below}")
        };
        (above.signum() as i64, text)
    }))
}

fn written(terms: &[&Term], coefficients: &[(i128, i128)]) -> String {
    if let ([only], [(1, 1), (0, _)]) = (terms, coefficients) {
        return only.text.clone();
    }
    let texts = terms
        .iter()
        .map(|term| term.factor())
        .chain([String::new()]);
    let mut parts = Vec::from_iter(texts.zip(coefficients.iter().copied()));
    parts[..terms.len()].reverse();
    // m*v2(m)/2 + m is m(v2(m)/2 + 1).
    let name = &terms[0].text;
    let cofactor = |(text, coefficient): &(String, (i128, i128))| match text.strip_prefix(name) {
        _ if coefficient.0 == 0 => Some((String::new(), *coefficient)),
        Some("") => Some((String::new(), *coefficient)),
        rest => Some((rest?.strip_prefix('*')?.to_owned(), *coefficient)),
    };
    match parts.iter().map(cofactor).collect::<Option<Vec<_>>>() {
        Some(rest) if terms.len() > 1 && !name.ends_with(']') => format!("{name}({})", sum(&rest)),
        _ => sum(&parts),
    }
}

/// The cheapest formula with the fewest terms that gives `values`.
pub(super) fn formula(columns: &Columns, values: &[Line]) -> Option<String> {
    if std::collections::BTreeSet::from_iter(values).len() < LEAST_VALUES {
        return None;
    }
    let terms = terms(columns);
    let mut choices: Vec<Vec<usize>> = vec![Vec::new()];
    for count in 1..=MOST_TERMS {
        let end = if count < 3 {
            terms.len()
        } else {
            terms.len().min(MOST_COMBINED)
        };
        let extended = |choice: &Vec<usize>| {
            let later = choice.last().map_or(0, |last| last + 1)..end;
            Vec::from_iter(later.map(|next| [&choice[..], &[next]].concat()))
        };
        choices = choices.iter().flat_map(extended).collect();
        choices.sort_by_cached_key(|choice| {
            choice.iter().map(|&place| terms[place].cost).sum::<u32>()
        });
        let found = choices.iter().find_map(|choice| {
            let chosen = Vec::from_iter(choice.iter().map(|&place| &terms[place]));
            Some(written(&chosen, &solve(&chosen, values)?))
        });
        if found.is_some() {
            return found;
        }
    }
    None
}
