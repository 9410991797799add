//! The set that a formula defines.
//!
//! The order of the work decides whether it can be done. Equations are substituted away first.
//! Then one variable at a time is projected, from the product of just the parts that hold it.

use std::cell::Cell;

use num_integer::Integer;

use super::automata::{Relation, Set, Sets, Stop, Track};
use super::logic::{Logic, Sum};

/// The track of a Grundy value, after those of all arguments.
pub const VALUE: Track = 1 << 56;

/// The track of a rule's argument or a claim's variable.
pub fn argument(index: usize) -> Track {
    (index as Track + 1) << 36
}

/// The tracks of the first `count` arguments.
pub fn arguments(count: usize) -> Vec<Track> {
    (0..count).map(argument).collect()
}

/// Turns formulas into sets, and hands out the tracks that they bind.
pub struct Decider<'a> {
    pub sets: Sets<'a>,
    used: Cell<Track>,
}

impl<'a> Decider<'a> {
    pub fn new(sets: Sets<'a>) -> Self {
        let used = Cell::new(0);
        Decider { sets, used }
    }

    /// A new track after all others.
    pub fn fresh(&self) -> Track {
        self.fresh_after(2 * VALUE)
    }

    /// A new track, read soon after `track`. Related tracks side by side keep the layers narrow.
    pub fn fresh_after(&self, track: Track) -> Track {
        self.used.set(self.used.get() + 1);
        track + self.used.get()
    }

    /// `values` are natural numbers that make a member of `set`.
    pub fn apply(&self, set: &Set, values: &[Sum]) -> Logic {
        let tracks: Vec<Track> = set.tracks().iter().map(|&t| self.fresh_after(t)).collect();
        let equal = |(&track, value)| Logic::equal(&Sum::track(track), value);
        let member = Logic::In(set.clone(), tracks.clone());
        let body = Logic::all(tracks.iter().zip(values).map(equal).chain([member]));
        Logic::exists(tracks, body)
    }

    /// Whether some values of the free tracks `free` make `logic` true.
    pub fn can_hold(&self, free: Vec<Track>, logic: Logic) -> Result<bool, Stop> {
        Ok(!self.set(Logic::exists(free, logic))?.is_empty())
    }

    /// The set on `tracks`, which must include the free ones.
    pub fn set_on(&self, tracks: &[Track], logic: Logic) -> Result<Set, Stop> {
        self.sets.widen(&self.set(logic)?, tracks)
    }

    /// The set on some of the free tracks; the others do not matter.
    pub fn set(&self, logic: Logic) -> Result<Set, Stop> {
        let sets = self.sets;
        sets.work.spend(64)?;
        match logic {
            Logic::Linear(sum, relation) => self.linear(sum, relation),
            Logic::In(set, tracks) => sets.rename(&set, &tracks),
            Logic::Not(inner) => sets.not(&self.set(*inner)?),
            Logic::Differ(left, right) => sets.differ(&self.set(*left)?, &self.set(*right)?),
            Logic::Or(parts) => (parts.into_iter()).try_fold(sets.truth(false)?, |all, part| {
                sets.or(&all, &self.set(part)?)
            }),
            Logic::And(_) | Logic::Exists(..) => self.conjunction(logic),
        }
    }

    fn linear(&self, mut sum: Sum, relation: Relation) -> Result<Set, Stop> {
        let common = sum.terms.iter().fold(0, |gcd: i64, term| gcd.gcd(&term.1));
        if common > 1 && !matches!(relation, Relation::MultipleOf(_)) {
            if relation == Relation::Zero && sum.constant % common != 0 {
                return self.sets.truth(false);
            }
            sum.terms.iter_mut().for_each(|term| term.1 /= common);
            sum.constant = sum.constant.div_euclid(common);
        }
        self.sets.linear(&sum.terms, sum.constant, relation)
    }

    fn conjunction(&self, logic: Logic) -> Result<Set, Stop> {
        let (mut bound, mut parts) = (Vec::new(), Vec::new());
        flatten(logic, &mut bound, &mut parts);
        while let Some((at, track, value)) = equation(&parts, &bound) {
            self.sets.work.spend(16 * parts.len())?;
            parts[at] = Logic::natural(&value);
            bound.retain(|&other| other != track);
            let rest = Logic::all(parts.drain(..).map(|part| part.substituted(track, &value)));
            flatten(rest, &mut bound, &mut parts);
        }
        if let [Logic::Or(cases)] = &mut parts[..] {
            let each = |case| Logic::exists(bound.clone(), case);
            return self.set(Logic::Or(cases.drain(..).map(each).collect()));
        }
        self.name_totals(&mut bound, &mut parts);
        let mut sets = Vec::new();
        for part in parts {
            let set = self.set(part)?;
            if set.is_empty() {
                return self.sets.truth(false);
            } else if !sets.contains(&set) {
                sets.push(set);
            }
        }
        self.eliminate(&bound, sets)
    }

    /// Gives a track to the bound half of a wide equation or congruence, such as the tokens that
    /// a move leaves. The bound tracks can then go one by one without meeting the free ones.
    fn name_totals(&self, bound: &mut Vec<Track>, parts: &mut Vec<Logic>) {
        let half = |sum: &Sum, bound: &[Track]| {
            let mut half = sum.offset(-sum.constant);
            half.terms.retain(|term| bound.contains(&term.0));
            half
        };
        let wide = |part: &Logic| match part {
            Logic::Linear(sum, Relation::Zero | Relation::MultipleOf(_)) => {
                let half = half(sum, bound);
                let wide = half.terms.len() >= 2 && sum.terms.len() >= half.terms.len() + 2;
                [half.times(-1), half]
                    .into_iter()
                    .find(|half| wide && half.is_natural())
            }
            _ => None,
        };
        let Some(total) = parts.iter().find_map(wide) else {
            return;
        };
        let track = self.fresh();
        let zero = Sum::track(track).minus(&total);
        for part in parts.iter_mut() {
            if let Logic::Linear(sum, _) = part
                && let Some(sign) = [1, -1]
                    .into_iter()
                    .find(|&s| half(sum, bound) == total.times(s))
            {
                *sum = sum.plus(sign, &zero);
            }
        }
        parts.push(Logic::Linear(zero, Relation::Zero));
        bound.push(track);
    }

    /// The intersection of `parts`, with the tracks `bound` projected away.
    fn eliminate(&self, bound: &[Track], mut parts: Vec<Set>) -> Result<Set, Stop> {
        loop {
            let neighbours = |track: &Track| {
                let holding = parts.iter().filter(|part| part.tracks().contains(track));
                let mut all: Vec<Track> = holding.flat_map(Set::tracks).copied().collect();
                all.sort_unstable();
                all.dedup();
                (!all.is_empty()).then_some((all.len(), *track))
            };
            let Some((_, track)) = bound.iter().filter_map(neighbours).min() else {
                return self.intersection(parts);
            };
            let holding = parts.extract_if(.., |part| part.tracks().contains(&track));
            let product = self.intersection(holding.collect())?;
            let closed = parts.is_empty() && product.tracks().iter().all(|t| bound.contains(t));
            let projected = self.sets.exists(
                &product,
                if closed {
                    bound
                } else {
                    std::slice::from_ref(&track)
                },
            )?;
            if projected.is_empty() {
                return self.sets.truth(false);
            }
            parts.push(projected);
        }
    }

    /// Starts with the part on most tracks, which is likely to constrain the rest.
    fn intersection(&self, mut parts: Vec<Set>) -> Result<Set, Stop> {
        parts.sort_by_key(|part| std::cmp::Reverse(part.tracks().len()));
        (parts.iter()).try_fold(self.sets.truth(true)?, |all, part| {
            self.sets.and(&all, part)
        })
    }
}

fn flatten(logic: Logic, bound: &mut Vec<Track>, parts: &mut Vec<Logic>) {
    match logic {
        Logic::And(more) => more
            .into_iter()
            .for_each(|part| flatten(part, bound, parts)),
        Logic::Exists(tracks, body) => {
            bound.extend(tracks);
            flatten(*body, bound, parts);
        }
        part => parts.push(part),
    }
}

/// A part that gives a bound track's value, the track, and the value. A track that a set reads has
/// its place in the order for a reason, so it goes last, and only for another track.
fn equation(parts: &[Logic], bound: &[Track]) -> Option<(usize, Track, Sum)> {
    let mut renaming = None;
    for (at, part) in parts.iter().enumerate() {
        let Logic::Linear(sum, Relation::Zero) = part else {
            continue;
        };
        for &(track, sign) in sum.terms.iter().rev() {
            if sign.abs() != 1 || !bound.contains(&track) {
                continue;
            }
            let value = Sum::track(track).plus(-sign, sum);
            if !parts.iter().any(|part| part.is_argument(track)) {
                return Some((at, track, value));
            } else if value.as_track().is_some() && renaming.is_none() {
                renaming = Some((at, track, value));
            }
        }
    }
    renaming
}
