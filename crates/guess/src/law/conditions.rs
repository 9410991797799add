//! A law for a set of points: the cheapest few conditions that all of them meet and no other does.

use foldhash::HashMap;

use super::Columns;
use super::terms::{Term, written};
use crate::claim::joined;

const MOST_CONDITIONS: usize = 4;
/// The most that a law may cost, and the most sets of conditions that are tried.
const MOST_COST: u32 = 26;
const MOST_TRIALS: u32 = 300_000;
/// How many points must lie on each side of a law.
const LEAST_ON_A_SIDE: usize = 4;

/// The points outside the set that a condition rules out, a bit for each.
type Excluded = Vec<u64>;

/// Conditions that every point of a set meets.
struct Invariants {
    inside: Vec<usize>,
    outside: Vec<usize>,
    /// The cheapest way found to rule out just those points.
    found: HashMap<Excluded, (u32, String)>,
}

fn bits(constant: i64) -> u32 {
    (constant.unsigned_abs() + 1).ilog2()
}

impl Invariants {
    /// Adds a condition, unless a point of the set breaks it.
    fn add(&mut self, cost: u32, text: &dyn Fn() -> String, holds: &dyn Fn(usize) -> bool) {
        if !self.inside.iter().all(|&point| holds(point)) {
            return;
        }
        let word = |points: &[usize]| {
            (points.iter().rev()).fold(0, |word, &it| word << 1 | u64::from(!holds(it)))
        };
        let excluded: Excluded = self.outside.chunks(64).map(word).collect();
        if self
            .found
            .get(&excluded)
            .is_none_or(|(known, _)| cost < *known)
        {
            self.found.insert(excluded, (cost, text()));
        }
    }

    /// Adds what holds of a sum of terms: its value, and with `is_linear` its bound and residues.
    fn add_sum(&mut self, parts: &[(i64, &Term)], is_linear: bool) {
        let value = |point: usize| {
            parts
                .iter()
                .map(|(factor, term)| factor * term.values[point])
                .sum::<i64>()
        };
        let cost = parts
            .iter()
            .map(|(factor, term)| term.cost + bits(factor.abs() - 1))
            .sum::<u32>()
            + 1;
        let side = |sign: i64| {
            let parts = parts.iter().filter(|(factor, _)| factor * sign > 0);
            Vec::from_iter(parts.map(|&(factor, term)| (factor * sign, term)))
        };
        let (left, right) = (side(1), side(-1));
        let compared = |sign: &str, constant: i64| match (&left[..], sign) {
            ([], "<=") => format!("{} >= {}", written(&right, 0), -constant),
            _ => format!("{} {sign} {}", written(&left, 0), written(&right, constant)),
        };
        let most = self
            .inside
            .iter()
            .map(|&point| value(point))
            .max()
            .unwrap_or(0);
        if parts[0].0 > 0 {
            self.add(cost + bits(most), &|| compared("==", most), &|point| {
                value(point) == most
            });
        }
        if !is_linear {
            return;
        }
        self.add(cost + 2 + bits(most), &|| compared("<=", most), &|point| {
            value(point) <= most
        });
        if !left.is_empty() {
            self.add(cost + 1, &|| compared("<", 0), &|point| value(point) < 0);
        }
        self.add(cost + 2, &|| compared("<=", 0), &|point| value(point) <= 0);
        let is_plain = parts[0].0 > 0 && parts.iter().all(|(factor, _)| factor.abs() == 1);
        for modulus in (2..=8).filter(|_| is_plain) {
            let seen = (self.inside.iter()).fold(0u32, |seen, &point| {
                seen | 1 << value(point).rem_euclid(modulus)
            });
            let text = || match (modulus, seen) {
                (2, 1) => format!("even({})", written(parts, 0)),
                (2, _) => format!("odd({})", written(parts, 0)),
                _ => {
                    let residues = joined((0..modulus).filter(|residue| seen >> residue & 1 == 1));
                    format!("{} ≡ {residues} (mod {modulus})", written(parts, 0))
                }
            };
            if i64::from(seen.count_ones()) < modulus {
                let cost = cost + seen.count_ones() + bits(modulus);
                self.add(cost, &text, &|point| {
                    seen >> value(point).rem_euclid(modulus) & 1 == 1
                });
            }
        }
    }

    /// Adds the sums of `terms` with small coefficients.
    fn add_linear(&mut self, terms: &[&Term]) {
        let reach: i64 = if terms.len() <= 5 { 2 } else { 1 };
        let radix = 2 * reach + 1;
        for code in 0..radix.pow(terms.len() as u32) {
            let factors = (0..).map(|place| code / radix.pow(place) % radix - reach);
            let parts = terms
                .iter()
                .copied()
                .zip(factors)
                .filter(|(_, factor)| *factor != 0);
            let parts = Vec::from_iter(parts.map(|(term, factor)| (factor, term)));
            if parts.iter().any(|(factor, _)| factor.abs() == 1) {
                self.add_sum(&parts, true);
            }
        }
    }

    /// Adds the pairs (⌊nα⌋, ⌊nα⌋ + n) and (⌊nα⌋, ⌊nα⌋ + 2n), in one order or in both.
    fn add_beatty(&mut self, x: &Term, y: &Term) {
        let (a, b) = (&x.text, &y.text);
        let (least, gap) = match x.values.iter().zip(&y.values).all(|(x, y)| x <= y) {
            true => (x.clone(), x.with(y, format!("{b} - {a}"), 0, |x, y| y - x)),
            false => (
                x.with(y, format!("min({a}, {b})"), 0, i64::min),
                x.with(y, format!("abs({a} - {b})"), 0, |x, y| (x - y).abs()),
            ),
        };
        let half = gap.map(format!("{} div 2", gap.factor()), 1, |gap| gap / 2);
        for rounded in [gap.beatty(), half.beatty()].concat() {
            self.add_sum(&[(1, &least), (-1, &rounded)], false);
        }
        for (first, second) in [(x, y), (y, x)] {
            for rounded in first.beatty() {
                self.add_sum(&[(1, second), (-1, &rounded)], false);
            }
            let (n, r) = (&first.text, &second.text);
            let is_below = |point: usize| {
                first.values[point] <= 0 || second.values[point] < least_term(first.values[point])
            };
            if first.is_at_least(0) {
                self.add(
                    9,
                    &|| format!("({n} == 0 or {r} < min(zeckendorf({n})))"),
                    &is_below,
                );
            }
        }
    }

    fn add_all(&mut self, columns: &Columns) {
        self.add_linear(&Vec::from_iter(&columns.coordinates));
        let scalars = columns
            .coordinates
            .iter()
            .filter(|it| !it.text.ends_with(']'));
        let sums = columns.of_lists("sum", |x, y| x + y);
        let largest = columns.of_lists("max", i64::max);
        for total in sums.iter().chain(&largest) {
            self.add_linear(&Vec::from_iter([total].into_iter().chain(scalars.clone())));
        }
        // Two numbers have the nim-sum 0 when they are equal, which is better said so.
        for nim_sum in columns.nim_sums(3) {
            self.add_sum(&[(1, &nim_sum)], false);
        }
        for (list, terms) in columns.groups() {
            for k in 3..terms.len() as i64 + 1 {
                let text = || {
                    format!(
                        "all(j in 0..log2(max(1, {list})): {k} | count(t in {list}: odd(t div 2^j)))"
                    )
                };
                let column = |point: usize, j: u32| {
                    terms
                        .iter()
                        .map(|it| it.values[point] >> j & 1)
                        .sum::<i64>()
                };
                self.add(12, &text, &|point| {
                    (0..28).all(|j| column(point, j) % k == 0)
                });
            }
        }
        columns.pairs().for_each(|(x, y)| self.add_beatty(x, y));
    }
}

/// The least Zeckendorf term of a positive number.
fn least_term(n: i64) -> i64 {
    let (mut term, mut next) = (1, 2);
    while next <= n {
        (term, next) = (next, term + next);
    }
    if term == n {
        term
    } else {
        least_term(n - term)
    }
}

/// The search for the cheapest conditions that together rule out every point outside the set.
struct Cover {
    /// In order of cost.
    conditions: Vec<(u32, String, Excluded)>,
    best: (u32, Vec<usize>),
    trials: u32,
}

impl Cover {
    fn extend(&mut self, left: &[u64], chosen: &mut Vec<usize>, cost: u32, room: usize) {
        let Some(word) = left.iter().position(|&word| word != 0) else {
            self.best = (cost, chosen.clone());
            return;
        };
        let bit = left[word] & left[word].wrapping_neg();
        for place in 0..if room == 0 { 0 } else { self.conditions.len() } {
            let (more, _, excluded) = &self.conditions[place];
            if cost + more >= self.best.0 || self.trials == MOST_TRIALS {
                return;
            }
            let mut rest = left.iter().zip(excluded).map(|(left, out)| left & !out);
            if excluded[word] & bit != 0 && (room > 1 || rest.clone().all(|word| word == 0)) {
                let (rest, cost) = (Vec::from_iter(&mut rest), cost + more);
                self.trials += 1;
                chosen.push(place);
                self.extend(&rest, chosen, cost, room - 1);
                chosen.pop();
            }
        }
    }
}

/// The cheapest condition for just those points whose truth is `side`.
fn condition(columns: &Columns, truths: &[bool], side: bool) -> Option<String> {
    let (inside, outside): (Vec<_>, Vec<_>) =
        (0..truths.len()).partition(|&point| truths[point] == side);
    if inside.len().min(outside.len()) < LEAST_ON_A_SIDE {
        return None;
    }
    let all = Vec::from_iter(
        outside
            .chunks(64)
            .map(|points| u64::MAX >> (64 - points.len())),
    );
    let found = HashMap::default();
    let mut invariants = Invariants {
        inside,
        outside,
        found,
    };
    invariants.add_all(columns);
    let conditions = invariants
        .found
        .into_iter()
        .map(|(excluded, (cost, text))| (cost, text, excluded));
    let mut cover = Cover {
        conditions: conditions.collect(),
        best: (MOST_COST + 1, Vec::new()),
        trials: 0,
    };
    cover.conditions.sort_unstable();
    for room in 1..=MOST_CONDITIONS {
        cover.extend(&all, &mut Vec::new(), 0, room);
    }
    let mut texts = Vec::from_iter(
        cover
            .best
            .1
            .iter()
            .map(|&place| &*cover.conditions[place].1),
    );
    texts.sort_by_key(|text| (!text.contains("=="), *text));
    (!texts.is_empty()).then(|| texts.join(" and "))
}

/// The claim that `subject` is true at just those points where `truths` says so.
pub(super) fn claim(subject: &str, columns: &Columns, truths: &[bool]) -> Option<String> {
    let opposite = if subject == "P" {
        "N".to_owned()
    } else {
        format!("(not {subject})")
    };
    // The rarer side has the more invariants, and is the quicker to search.
    let rarer = truths.iter().filter(|&&truth| truth).count() * 2 <= truths.len();
    [rarer, !rarer].into_iter().find_map(|side| {
        let condition = condition(columns, truths, side)?;
        Some(format!(
            "{} <=> {condition}",
            if side { subject } else { &opposite }
        ))
    })
}
