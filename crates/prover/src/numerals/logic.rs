//! Formulas over tracks, with every term reduced to a sum.

use super::automata::{Relation, Set, Track};

/// A constant plus multiples of tracks, which are in order. It saturates rather than overflow:
/// no automaton is made for a coefficient of that size.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sum {
    pub terms: Vec<(Track, i64)>,
    pub constant: i64,
}

impl Sum {
    pub fn constant(constant: i64) -> Self {
        let terms = Vec::new();
        Sum { terms, constant }
    }

    pub fn track(track: Track) -> Self {
        Sum::of(&[track])
    }

    /// The sum of `tracks`, which are in order.
    pub fn of(tracks: &[Track]) -> Self {
        let terms = tracks.iter().map(|&track| (track, 1)).collect();
        Sum { terms, constant: 0 }
    }

    /// `self` + `factor`·`other`.
    pub fn plus(&self, factor: i64, other: &Sum) -> Sum {
        let add = |a: i64, b: i64| a.saturating_add(b.saturating_mul(factor)).max(-i64::MAX);
        let mut terms = self.terms.clone();
        for &(track, coefficient) in &other.terms {
            match terms.binary_search_by_key(&track, |term| term.0) {
                Ok(at) => terms[at].1 = add(terms[at].1, coefficient),
                Err(at) => terms.insert(at, (track, add(0, coefficient))),
            }
        }
        terms.retain(|term| term.1 != 0);
        let constant = add(self.constant, other.constant);
        Sum { terms, constant }
    }

    pub fn minus(&self, other: &Sum) -> Sum {
        self.plus(-1, other)
    }

    pub fn times(&self, factor: i64) -> Sum {
        Sum::default().plus(factor, self)
    }

    pub fn offset(&self, by: i64) -> Sum {
        self.plus(by, &Sum::constant(1))
    }

    pub fn coefficient(&self, track: Track) -> i64 {
        let term = self.terms.iter().find(|term| term.0 == track);
        term.map_or(0, |term| term.1)
    }

    pub fn as_track(&self) -> Option<Track> {
        match self.terms[..] {
            [(track, 1)] if self.constant == 0 => Some(track),
            _ => None,
        }
    }

    pub fn as_constant(&self) -> Option<i64> {
        self.terms.is_empty().then_some(self.constant)
    }

    /// Whether it is never negative.
    pub fn is_natural(&self) -> bool {
        self.constant >= 0 && self.terms.iter().all(|term| term.1 > 0)
    }

    /// With `value` in place of `track`.
    pub fn substituted(&self, track: Track, value: &Sum) -> Sum {
        self.plus(self.coefficient(track), &value.minus(&Sum::track(track)))
    }
}

/// The constructors flatten, and fold constants. A track is bound at most once.
#[derive(Clone, Debug)]
pub enum Logic {
    Linear(Sum, Relation),
    /// These tracks, in place of the set's own, hold a member.
    In(Set, Vec<Track>),
    Not(Box<Logic>),
    And(Vec<Logic>),
    Or(Vec<Logic>),
    Differ(Box<Logic>, Box<Logic>),
    Exists(Vec<Track>, Box<Logic>),
}

impl Logic {
    pub const TRUE: Logic = Logic::And(Vec::new());
    pub const FALSE: Logic = Logic::Or(Vec::new());

    pub fn truth(holds: bool) -> Logic {
        if holds { Logic::TRUE } else { Logic::FALSE }
    }

    pub fn as_truth(&self) -> Option<bool> {
        match self {
            Logic::And(parts) if parts.is_empty() => Some(true),
            Logic::Or(parts) if parts.is_empty() => Some(false),
            _ => None,
        }
    }

    pub fn linear(sum: Sum, relation: Relation) -> Logic {
        match (relation, sum.as_constant()) {
            (Relation::NotNegative, _) if sum.is_natural() => Logic::TRUE,
            (Relation::NotNegative | Relation::Zero, _)
                if sum.times(-1).offset(-1).is_natural() =>
            {
                Logic::FALSE
            }
            (Relation::Zero, Some(constant)) => Logic::truth(constant == 0),
            (Relation::MultipleOf(modulus), Some(constant)) => {
                Logic::truth(constant % modulus == 0)
            }
            _ => Logic::Linear(sum, relation),
        }
    }

    pub fn natural(sum: &Sum) -> Logic {
        Logic::linear(sum.clone(), Relation::NotNegative)
    }

    pub fn equal(left: &Sum, right: &Sum) -> Logic {
        Logic::linear(left.minus(right), Relation::Zero)
    }

    pub fn at_most(left: &Sum, right: &Sum) -> Logic {
        Logic::natural(&right.minus(left))
    }

    pub fn less(left: &Sum, right: &Sum) -> Logic {
        Logic::at_most(&left.offset(1), right)
    }

    /// The set on its own tracks.
    pub fn set(set: &Set) -> Logic {
        Logic::In(set.clone(), set.tracks().to_vec())
    }

    pub fn all(parts: impl IntoIterator<Item = Logic>) -> Logic {
        Logic::junction(parts.into_iter().collect(), true)
    }

    pub fn any(parts: impl IntoIterator<Item = Logic>) -> Logic {
        Logic::junction(parts.into_iter().collect(), false)
    }

    fn junction(parts: Vec<Logic>, and: bool) -> Logic {
        let mut flat = Vec::new();
        for part in parts {
            match part {
                Logic::And(more) if and => flat.extend(more),
                Logic::Or(more) if !and => flat.extend(more),
                _ if part.as_truth().is_some() => return part,
                _ => flat.push(part),
            }
        }
        match (flat.len(), and) {
            (1, _) => flat.remove(0),
            (_, true) => Logic::And(flat),
            (_, false) => Logic::Or(flat),
        }
    }

    pub fn exists(tracks: Vec<Track>, body: Logic) -> Logic {
        match tracks.is_empty() || body.as_truth().is_some() {
            true => body,
            false => Logic::Exists(tracks, body.into()),
        }
    }

    pub fn negated(self) -> Logic {
        let each = |parts: Vec<Logic>| parts.into_iter().map(Logic::negated);
        match self {
            Logic::Linear(sum, Relation::NotNegative) => Logic::less(&sum, &Sum::default()),
            Logic::Not(inner) => *inner,
            Logic::And(parts) => Logic::any(each(parts)),
            Logic::Or(parts) => Logic::all(each(parts)),
            other => Logic::Not(other.into()),
        }
    }

    pub fn mentions(&self, track: Track) -> bool {
        match self {
            Logic::Linear(sum, _) => sum.coefficient(track) != 0,
            Logic::In(_, tracks) => tracks.contains(&track),
            Logic::Not(inner) | Logic::Exists(_, inner) => inner.mentions(track),
            Logic::And(parts) | Logic::Or(parts) => parts.iter().any(|part| part.mentions(track)),
            Logic::Differ(left, right) => left.mentions(track) || right.mentions(track),
        }
    }

    /// Whether `track` is given to a set, and so cannot be replaced by a sum.
    pub fn is_argument(&self, track: Track) -> bool {
        match self {
            Logic::Linear(..) => false,
            Logic::In(_, tracks) => tracks.contains(&track),
            Logic::Not(inner) | Logic::Exists(_, inner) => inner.is_argument(track),
            Logic::And(parts) | Logic::Or(parts) => parts.iter().any(|p| p.is_argument(track)),
            Logic::Differ(left, right) => left.is_argument(track) || right.is_argument(track),
        }
    }

    /// With `value` in place of `track`. It must be a track too if that is given to a set.
    pub fn substituted(self, track: Track, value: &Sum) -> Logic {
        let each = |part: Logic| part.substituted(track, value);
        match self {
            Logic::Linear(sum, relation) => Logic::linear(sum.substituted(track, value), relation),
            Logic::In(set, tracks) => {
                let new = |old| value.as_track().filter(|_| old == track).unwrap_or(old);
                Logic::In(set, tracks.into_iter().map(new).collect())
            }
            Logic::Not(inner) => each(*inner).negated(),
            Logic::And(parts) => Logic::all(parts.into_iter().map(each)),
            Logic::Or(parts) => Logic::any(parts.into_iter().map(each)),
            Logic::Differ(left, right) => Logic::Differ(each(*left).into(), each(*right).into()),
            Logic::Exists(tracks, body) => Logic::exists(tracks, each(*body)),
        }
    }
}
