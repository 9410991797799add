//! Expressions in integers alone, over numbered slots. A condition is 0 or 1.

use std::ops::Range;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Op {
    Plus,
    Minus,
    Times,
    /// A division that leaves no fraction.
    Over,
    Div,
    Mod,
    Power,
    Xor,
    BitAnd,
    BitOr,
    Min,
    Max,
    Gcd,
    Equal,
    /// `a <= b`.
    AtMost,
}

#[derive(Clone, Debug)]
pub(crate) enum Term {
    Constant(i64),
    Slot(usize),
    Apply(Op, Arc<[Term; 2]>),
    If(Arc<[Term; 3]>),
    /// An operation over two or more consecutive slots, from the left: the sum of a list.
    Total(Op, Range<usize>),
    /// Whether a number is in a sorted list.
    Member(Arc<Term>, Arc<[i64]>),
}

impl Op {
    /// `None` wherever the evaluator has an error, a fraction, or anything else unusual.
    #[inline(always)]
    fn apply(self, a: i64, b: i64) -> Option<i64> {
        match self {
            Op::Plus => a.checked_add(b),
            Op::Minus => a.checked_sub(b),
            Op::Times => a.checked_mul(b),
            Op::Over => (b > 0 && a % b == 0).then(|| a / b),
            Op::Div => (b > 0).then(|| a.div_euclid(b)),
            Op::Mod => (b > 0).then(|| a.rem_euclid(b)),
            Op::Power => a.checked_pow(b.try_into().ok()?),
            Op::Xor => (a >= 0 && b >= 0).then_some(a ^ b),
            Op::BitAnd => (a >= 0 && b >= 0).then_some(a & b),
            Op::BitOr => (a >= 0 && b >= 0).then_some(a | b),
            Op::Min => Some(a.min(b)),
            Op::Max => Some(a.max(b)),
            Op::Gcd => (a >= 0 && b >= 0).then(|| num_integer::gcd(a, b)),
            Op::Equal => Some((a == b).into()),
            Op::AtMost => Some((a <= b).into()),
        }
    }
}

impl Term {
    pub(crate) const FALSE: Term = Term::Constant(0);
    pub(crate) const TRUE: Term = Term::Constant(1);

    pub(crate) fn apply(self, op: Op, other: Term) -> Term {
        match (op, self, other) {
            (_, Term::Constant(a), Term::Constant(b)) if let Some(value) = op.apply(a, b) => {
                Term::Constant(value)
            }
            (Op::Plus | Op::Minus, term, Term::Constant(0))
            | (Op::Plus, Term::Constant(0), term)
            | (Op::Times, Term::Constant(1), term) => term,
            (_, a, b) => Term::Apply(op, Arc::new([a, b])),
        }
    }

    /// The `terms` combined from the left. `None` if there is none.
    pub(crate) fn total(op: Op, terms: Vec<Term>) -> Option<Term> {
        if let [Term::Slot(first), _, _, ..] = terms[..]
            && (terms.iter().zip(first..))
                .all(|(term, next)| matches!(*term, Term::Slot(slot) if slot == next))
        {
            return Some(Term::Total(op, first..first + terms.len()));
        }
        terms.into_iter().reduce(|a, b| a.apply(op, b))
    }

    /// `if self then yes else no`, which evaluates only the branch that it needs.
    pub(crate) fn choose(self, yes: Term, no: Term) -> Term {
        match self {
            Term::Constant(0) => no,
            Term::Constant(_) => yes,
            condition => Term::If(Arc::new([condition, yes, no])),
        }
    }

    pub(crate) fn and(self, other: Term) -> Term {
        self.choose(other, Term::FALSE)
    }

    pub(crate) fn not(self) -> Term {
        self.apply(Op::Equal, Term::FALSE)
    }

    /// Its value, or `None` if the evaluator has to be asked.
    #[inline(always)]
    pub(crate) fn value(&self, slots: &[i64]) -> Option<i64> {
        match self {
            Term::Constant(value) => Some(*value),
            Term::Slot(slot) => Some(slots[*slot]),
            _ => self.compound_value(slots),
        }
    }

    fn compound_value(&self, slots: &[i64]) -> Option<i64> {
        match self {
            Term::Constant(_) | Term::Slot(_) => self.value(slots),
            Term::Apply(op, pair) => op.apply(pair[0].value(slots)?, pair[1].value(slots)?),
            Term::If(parts) => parts[if parts[0].value(slots)? != 0 { 1 } else { 2 }].value(slots),
            Term::Total(op, range) => {
                let (first, rest) = slots[range.clone()].split_first()?;
                let total = |op: Op| rest.iter().try_fold(*first, |a, &b| op.apply(a, b));
                // Each of these gets a loop of its own.
                match op {
                    Op::Plus => total(Op::Plus),
                    Op::Xor => total(Op::Xor),
                    _ => total(*op),
                }
            }
            Term::Member(item, set) => Some(set.binary_search(&item.value(slots)?).is_ok().into()),
        }
    }

    /// How it depends on `slot`: 0 if not at all, 1 if linearly, and more otherwise.
    pub(crate) fn degree(&self, slot: usize) -> u8 {
        let unless_constant = |degree| if degree == 0 { 0 } else { 2 };
        match self {
            Term::Constant(_) => 0,
            Term::Slot(own) => (*own == slot).into(),
            Term::Apply(op, pair) => match (op, pair[0].degree(slot), pair[1].degree(slot)) {
                (Op::Plus | Op::Minus, a, b) => a.max(b),
                (Op::Times, a, b) => (a + b).min(2),
                (_, a, b) => unless_constant(a + b),
            },
            Term::If(parts) => (unless_constant(parts[0].degree(slot)))
                .max(parts[1].degree(slot))
                .max(parts[2].degree(slot)),
            Term::Total(Op::Plus, range) => range.contains(&slot).into(),
            Term::Total(_, range) => unless_constant(range.contains(&slot).into()),
            Term::Member(item, _) => unless_constant(item.degree(slot)),
        }
    }

    /// Whether only an overflow can leave it without a value.
    pub(crate) fn is_total(&self) -> bool {
        use Op::*;
        match self {
            Term::Constant(_) | Term::Slot(_) => true,
            Term::Apply(Div | Mod, pair) => {
                pair[0].is_total() && matches!(pair[1], Term::Constant(1..))
            }
            Term::Apply(op, pair) => {
                matches!(op, Plus | Minus | Times | Min | Max | Equal | AtMost)
                    && pair.iter().all(Term::is_total)
            }
            Term::Total(op, _) => matches!(op, Plus | Min | Max),
            Term::If(parts) => parts.iter().all(Term::is_total),
            Term::Member(item, _) => item.is_total(),
        }
    }

    /// Takes its operations out of `room`, shared ones as often as they are evaluated. `None` if
    /// they do not fit.
    pub(crate) fn weigh(&self, room: usize) -> Option<usize> {
        let parts: &[Term] = match self {
            Term::Constant(_) | Term::Slot(_) | Term::Total(..) => &[],
            Term::Apply(_, pair) => &pair[..],
            Term::If(parts) => &parts[..],
            Term::Member(item, _) => std::slice::from_ref(item),
        };
        (parts.iter()).try_fold(room.checked_sub(1)?, |room, part| part.weigh(room))
    }
}
