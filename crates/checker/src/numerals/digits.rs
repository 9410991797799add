//! Numerals, and the few automata that all others are made from. None is a table to be trusted: each
//! is derived here from the place values.
//!
//! Automata read from the most significant digit down. They need only be right on numerals that are
//! well formed, with any number of leading zeros.

use std::collections::BTreeSet;

use super::dfa::Dfa;
use super::node::Test;
use crate::claim::{Automaton, Bits, Numerals};
use crate::error::{CheckError, Result};
use crate::limits::Budget;

/// The state of a small automaton after a digit that cannot be there.
const FAILED: i64 = -1;

impl Numerals {
    /// The place values are U₀ = 1 and Uᵢ₊₁ = a·Uᵢ + b·Uᵢ₋₁. This is a, b and U₋₁.
    pub(super) fn recurrence(self) -> [i64; 3] {
        match self {
            Self::Base(base) => [base.into(), 0, 0],
            Self::Fibonacci => [1, 1, 1],
            Self::Pell => [2, 1, 0],
        }
    }

    /// U₀, U₁, …, as far as they fit.
    fn places(self) -> impl Iterator<Item = i128> {
        let [a, b, before] = self.recurrence().map(i128::from);
        let next = move |&(u, v): &(i128, i128)| Some((u.checked_mul(a)?.checked_add(b * v)?, u));
        std::iter::successors(Some((1, before)), next).map(|(u, _)| u)
    }

    /// The number with these digits, the most significant first, if it fits.
    pub(super) fn value(self, digits: &[i64]) -> Option<i128> {
        let mut places = self.places();
        digits
            .iter()
            .rev()
            .try_fold(0i128, |sum, &digit| match (digit, places.next()) {
                (0, _) => Some(sum),
                (_, place) => sum.checked_add(place?.checked_mul(digit.into())?),
            })
    }

    /// The digits of `number`, the most significant first; none for 0.
    fn digits(self, mut number: i128) -> Vec<i64> {
        let places = Vec::from_iter(self.places().take_while(|&place| place <= number));
        let digit = |place: &i128| {
            let digit = number / place;
            number %= place;
            digit as i64
        };
        places.iter().rev().map(digit).collect()
    }

    /// The digit of `letter` on `track`.
    pub(super) fn digit(self, letter: usize, track: usize) -> i64 {
        (letter / self.radix().pow(track as u32) % self.radix()) as i64
    }

    /// An automaton on `N` tracks whose states are numbers, from 0.
    fn small<const N: usize>(
        self,
        budget: Budget,
        step: impl Fn(i64, [i64; N]) -> Option<i64>,
        accepts: impl Fn(i64) -> bool,
    ) -> Result<Dfa> {
        let letters = 0..self.radix().pow(N as u32);
        let inputs = letters.clone().map(|letter| letter as i64).collect();
        Dfa::build(inputs, vec![0], budget, |state| {
            let live = state[0] != FAILED;
            let after = |letter| {
                let digits = std::array::from_fn(|track| self.digit(letter, track));
                vec![
                    live.then(|| step(state[0], digits))
                        .flatten()
                        .unwrap_or(FAILED),
                ]
            };
            Ok((
                live && accepts(state[0]),
                letters.clone().map(after).collect(),
            ))
        })
    }

    /// The numeral is well formed. The state says whether a 0 has to come next.
    pub(super) fn well_formed(self, budget: Budget) -> Result<Dfa> {
        let [a, b, _] = self.recurrence();
        let step =
            |zero, [digit]: [i64; 1]| (zero * digit == 0).then_some((b == 1 && digit == a).into());
        self.small(budget, step, |zero| zero == 0 || self == Self::Fibonacci)
    }

    /// x = `number`. The state is the count of its digits that have been read.
    pub(super) fn constant(self, number: i128, budget: Budget) -> Result<Dfa> {
        let digits = self.digits(number);
        let step = |read, [digit]: [i64; 1]| match (read, digit) {
            (0, 0) => Some(0),
            _ => (digits.get(read as usize) == Some(&digit)).then_some(read + 1),
        };
        self.small(budget, step, |read| read as usize == digits.len())
    }

    /// z = x `operation` y, where the base is a power of 2.
    pub(super) fn bits(self, operation: Bits, budget: Budget) -> Result<Dfa> {
        let step = |_, [x, y, z]: [i64; 3]| {
            let result = match operation {
                Bits::Xor => x ^ y,
                Bits::And => x & y,
                Bits::Or => x | y,
            };
            (z == result).then_some(0)
        };
        self.small(budget, step, |_| true)
    }

    /// y is x with a 0 put behind it. The state is the last digit of y.
    pub(super) fn shift(self, budget: Budget) -> Result<Dfa> {
        self.small(
            budget,
            |last, [x, y]| (x == last).then_some(y),
            |last| last == 0,
        )
    }

    /// p is a place value, and x has the digit `wanted` there. The state says whether that place is past.
    pub(super) fn has_digit(self, wanted: i64, budget: Budget) -> Result<Dfa> {
        let step = |past, [x, p]: [i64; 2]| match (past, p) {
            (_, 0) => Some(past),
            (0, 1) if x == wanted => Some(1),
            _ => None,
        };
        self.small(budget, step, |past| past == 1)
    }

    /// p is the least place value at which x has a digit other than 0.
    pub(super) fn least_place(self, budget: Budget) -> Result<Dfa> {
        let step = |past, digits: [i64; 2]| match (past, digits) {
            (0, [_, 0]) | (1, [0, 0]) => Some(past),
            (0, [digit, 1]) if digit > 0 => Some(1),
            _ => None,
        };
        self.small(budget, step, |past| past == 1)
    }

    /// Σ cᵢ·xᵢ + `constant` passes `test`. It reads Σ cᵢ·(the digit of xᵢ).
    ///
    /// With i places to come, those read so far are worth p·Uᵢ + q·Uᵢ₋₁, and (p, q) is the state. Let
    /// M exceed the size of the constant and of every input. Once p ≥ M and q ≥ b·M, that stays so
    /// and the total is positive; likewise with the signs changed. Those are the two sinks. For a
    /// congruence, p and q are kept as residues instead.
    pub(super) fn linear(
        self,
        coefficients: &[i64],
        constant: i64,
        test: Test,
        budget: Budget,
    ) -> Result<Dfa> {
        let mut inputs = BTreeSet::from([0]);
        for c in coefficients {
            budget.afford(inputs.len() * self.radix() * 64)?;
            let digits = 0..self.radix() as i64;
            inputs = digits
                .flat_map(|d| inputs.iter().map(move |sum| sum + c * d))
                .collect();
        }
        let inputs = Vec::from_iter(inputs);
        let m = 1 + inputs
            .iter()
            .fold(constant.abs(), |m, input| m.max(input.abs()));
        let [a, b, before] = self.recurrence();
        Dfa::build(inputs.clone(), vec![0i64, 0], budget, |state| {
            let (p, q) = (state[0], state[1]);
            if p.abs().max(q.abs()) > 1 << 56 {
                return Err(CheckError::OutOfMemory);
            }
            let after = |input: &i64| match (a * p + q + input, b * p) {
                (p, q) if let Test::Multiple(modulus) = test => {
                    vec![p.rem_euclid(modulus), q.rem_euclid(modulus)]
                }
                (p, q) if p >= m && q >= b * m => vec![m, b * m],
                (p, q) if p <= -m && q <= -b * m => vec![-m, -b * m],
                (p, q) => vec![p, q],
            };
            let total = p + q * before + constant;
            let passes = match test {
                Test::Zero => total == 0,
                Test::AtMostZero => total <= 0,
                Test::Multiple(modulus) => total % modulus == 0,
            };
            Ok((passes, inputs.iter().map(after).collect()))
        })
    }
}

impl Automaton {
    pub(super) fn minimal(&self, budget: Budget) -> Result<Dfa> {
        let inputs = (0..self.next[0].len() as i64).collect();
        Dfa::build(inputs, vec![0u32], budget, |state| {
            let state = state[0] as usize;
            let successors = self.next[state].iter().map(|&next| vec![next]);
            Ok((self.accepts[state], successors.collect()))
        })
    }
}
