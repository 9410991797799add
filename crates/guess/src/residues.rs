//! A set of residues in few words.

use std::collections::BTreeSet;

use crate::claim::joined;
use crate::formula::Formula;
use crate::pattern::Pattern;

type Set = BTreeSet<i128>;

/// The residues that a condition must take in, and those that it must leave out. Others do not occur.
struct Residues<'a> {
    name: &'a str,
    stride: i128,
    modulus: i128,
    inside: Set,
    outside: Set,
}

/// Conditions that hold together, and how many residues they list.
struct Wording {
    conditions: Vec<String>,
    length: usize,
}

/// Conditions on `name` that together pick out the classes of `pattern` that have `formula`.
pub(crate) fn conditions(name: &str, pattern: &Pattern, formula: &Formula) -> Vec<String> {
    let chosen = |inside: bool| {
        let classes = pattern
            .classes
            .iter()
            .filter(|(_, class)| (*class == formula) == inside);
        classes.map(|(residue, _)| *residue).collect()
    };
    let mut set = Residues {
        name,
        stride: pattern.stride,
        modulus: pattern.modulus,
        inside: chosen(true),
        outside: chosen(false),
    };
    if set.outside.is_empty() {
        return Vec::new();
    }
    // One formula's own period may be shorter than the pattern's.
    let is_period = |&divisor: &i128| {
        reduced(&set.inside, divisor).is_disjoint(&reduced(&set.outside, divisor))
    };
    set.modulus = set.divisors().find(is_period).unwrap_or(set.modulus);
    (set.inside, set.outside) = (
        reduced(&set.inside, set.modulus),
        reduced(&set.outside, set.modulus),
    );

    // A plain list is the easiest to read, unless it is more than twice as long.
    let others = set
        .divisors()
        .map(|coarse| set.with_holes(coarse))
        .chain([set.as_a_union()]);
    match others.min_by_key(|wording| wording.length) {
        Some(best) if 2 * best.length + 1 < set.inside.len() => best.conditions,
        _ => vec![set.congruence(&set.inside, set.modulus)],
    }
}

fn reduced(residues: &Set, modulus: i128) -> Set {
    residues.iter().map(|residue| residue % modulus).collect()
}

impl Residues<'_> {
    /// The divisors of the modulus that the stride divides, the least first.
    fn divisors(&self) -> impl Iterator<Item = i128> + use<> {
        let (stride, modulus) = (self.stride, self.modulus);
        let multiples = (1..=modulus / stride).map(move |times| times * stride);
        multiples.filter(move |multiple| modulus % multiple == 0)
    }

    fn congruence(&self, residues: &Set, modulus: i128) -> String {
        let name = self.name;
        match (modulus, residues.first()) {
            (2, Some(0)) => format!("even({name})"),
            (2, _) => format!("odd({name})"),
            _ => format!("{name} ≡ {} (mod {modulus})", joined(residues)),
        }
    }

    /// As a set with the shorter period `coarse`, less some residues.
    fn with_holes(&self, coarse: i128) -> Wording {
        let cover = reduced(&self.inside, coarse);
        let holes = self
            .outside
            .iter()
            .filter(|&residue| cover.contains(&(residue % coarse)));
        let holes: Vec<_> = holes.collect();
        let cover = Some(cover).filter(|_| holes.len() < self.outside.len());
        let mut conditions =
            Vec::from_iter(cover.iter().map(|cover| self.congruence(cover, coarse)));
        conditions.push(format!(
            "{} ≢ {} (mod {})",
            self.name,
            joined(&holes),
            self.modulus
        ));
        let length = cover.map_or(0, |cover| cover.len()) + holes.len();
        Wording { conditions, length }
    }

    /// As a union of sets with shorter periods, taking the shortest first.
    fn as_a_union(&self) -> Wording {
        let (mut left, mut parts, mut length) = (self.inside.clone(), Vec::new(), 0);
        for coarse in self.divisors() {
            let whole = &reduced(&left, coarse) - &reduced(&self.outside, coarse);
            if !whole.is_empty() {
                left.retain(|residue| !whole.contains(&(residue % coarse)));
                parts.push(self.congruence(&whole, coarse));
                length += whole.len();
            }
        }
        let conditions = vec![format!("({})", parts.join(" or "))];
        Wording { conditions, length }
    }
}
