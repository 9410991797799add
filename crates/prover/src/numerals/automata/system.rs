//! Ways to write a natural number.

use std::fmt;

/// A way to write natural numbers as digits, the most significant first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum System {
    /// Places 1, k, k², …
    Base(u8),
    /// Places 1, 2, 3, 5, 8, …, with no two ones side by side.
    Fibonacci,
    /// Places 1, 2, 5, 12, 29, …, with a 0 after every 2.
    Pell,
}

impl System {
    /// The number of digits.
    pub fn radix(self) -> usize {
        match self {
            System::Base(base) => base.into(),
            System::Fibonacci => 2,
            System::Pell => 3,
        }
    }

    /// (a, b, u): each place is a times the last plus b times the one before, and u stands
    /// before the first.
    pub fn recurrence(self) -> (i64, i64, i64) {
        match self {
            System::Base(base) => (base.into(), 0, 0),
            System::Fibonacci => (1, 1, 1),
            System::Pell => (2, 1, 0),
        }
    }

    /// The places, from the units up, as far as 64 bits go.
    fn places(self) -> impl Iterator<Item = u64> {
        let (a, b, before) = self.recurrence();
        let next = move |&(last, before): &(u64, u64)| {
            let sum = last.checked_mul(a as u64)?.checked_add(before * b as u64)?;
            Some((sum, last))
        };
        std::iter::successors(Some((1, before as u64)), next).map(|(place, _)| place)
    }

    /// How many numbers have at most `length` digits, if that fits.
    pub fn side(self, length: usize) -> Option<u64> {
        self.places().nth(length)
    }

    /// The digits of `number`, with no leading zero.
    pub fn digits(self, mut number: u64) -> Vec<u8> {
        let places: Vec<u64> = self.places().take_while(|&p| p <= number).collect();
        let digit = |place: &u64| {
            let digit = number / place;
            number %= place;
            digit as u8
        };
        places.iter().rev().map(digit).collect()
    }

    /// The number that `digits` write, if they are a numeral and it fits.
    pub fn value(self, digits: &[u8]) -> Option<u64> {
        let mut places = self.places();
        let mut sum = 0u64;
        for &digit in digits.iter().rev() {
            let place = places.next();
            if digit != 0 {
                sum = sum.checked_add(place?.checked_mul(digit.into())?)?;
            }
        }
        let top = self.radix() as u8 - 1;
        let overfull = |pair: &[u8]| pair[0] == top && pair[1] != 0;
        let valid = match self {
            System::Base(_) => true,
            System::Fibonacci => !digits.windows(2).any(overfull),
            System::Pell => !digits.windows(2).any(overfull) && digits.last() != Some(&top),
        };
        valid.then_some(sum)
    }

    /// The digits of `numbers` side by side: for each place, one digit of each.
    pub fn word(self, numbers: &[u64]) -> Vec<u8> {
        let numerals: Vec<Vec<u8>> = numbers.iter().map(|&n| self.digits(n)).collect();
        let length = numerals.iter().map(Vec::len).max().unwrap_or(0);
        let mut word = vec![0; length * numbers.len()];
        for (track, numeral) in numerals.iter().enumerate() {
            for (place, &digit) in (length - numeral.len()..).zip(numeral) {
                word[place * numbers.len() + track] = digit;
            }
        }
        word
    }

    /// The `count` numbers that `word` writes side by side.
    pub fn numbers(self, word: &[u8], count: usize) -> Option<Vec<u64>> {
        let number = |track| {
            let digits: Vec<u8> = word.iter().copied().skip(track).step_by(count).collect();
            self.value(&digits)
        };
        (0..count).map(number).collect()
    }
}

impl fmt::Display for System {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            System::Base(base) => write!(f, "base {base}"),
            System::Fibonacci => f.write_str("Fibonacci numerals"),
            System::Pell => f.write_str("Pell numerals"),
        }
    }
}
