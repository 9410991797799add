//! The sets from which all others are made: sums, congruences, binary digits and ⌊nα⌋.

use super::{Set, Sets, Stop, System, Track};

/// How a sum stands to 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Relation {
    Zero,
    NotNegative,
    MultipleOf(i64),
}

/// A track after all that callers use.
const SPARE: Track = Track::MAX;

/// An automaton for a sum has at least as many states as a coefficient is large.
const LARGEST_COEFFICIENT: i64 = 1 << 24;

impl Sets<'_> {
    /// All tuples on `tracks`, which are in order.
    pub fn everything(self, tracks: Vec<Track>) -> Result<Set, Stop> {
        self.machine(tracks, [0; 2], &|_, state, _| Some(state), &|_| true)
    }

    /// The numerals that a machine with two registers accepts.
    fn machine(
        self,
        tracks: Vec<Track>,
        start: [i64; 2],
        step: &dyn Fn(usize, [i64; 2], i64) -> Option<[i64; 2]>,
        accepts: &dyn Fn([i64; 2]) -> bool,
    ) -> Result<Set, Stop> {
        let read = |state: &[u32]| [state[0] as i32 as i64, state[1] as i32 as i64];
        let step = |layer, state: &[u32], digit: usize, next: &mut Vec<u32>| {
            if let Some([p, q]) = step(layer, read(state), digit as i64) {
                next.extend([p as u32, q as u32]);
            }
        };
        let start = start.map(|register| register as u32);
        let mut set = self.unfold(tracks, &start, step, |state| accepts(read(state)))?;
        if !matches!(self.system, System::Base(_)) {
            for track in set.tracks.clone() {
                set = self.and(&set, &self.numerals(track)?)?;
            }
        }
        Ok(set)
    }

    /// The words on one track that are Fibonacci or Pell numerals.
    fn numerals(self, track: Track) -> Result<Set, Stop> {
        let top = self.system.radix() - 1;
        let step = |_, after_top: &[u32], digit, next: &mut Vec<u32>| {
            if after_top[0] == 0 || digit == 0 {
                next.push(u32::from(digit == top));
            }
        };
        let accepts = |after_top: &[u32]| after_top[0] == 0 || self.system == System::Fibonacci;
        self.unfold(vec![track], &[0], step, accepts)
    }

    /// The one number `value`.
    pub fn constant(self, track: Track, value: u64) -> Result<Set, Stop> {
        let digits = self.system.digits(value);
        let step = |_, read: &[u32], digit: usize, next: &mut Vec<u32>| {
            if digits.get(read[0] as usize) == Some(&(digit as u8)) {
                next.push(read[0] + 1);
            } else if read[0] == 0 && digit == 0 {
                next.push(0);
            }
        };
        self.unfold(vec![track], &[0], step, |read| {
            read[0] as usize == digits.len()
        })
    }

    /// Where `constant` plus the `terms`, which are in the order of their tracks, is in `relation`.
    ///
    /// The registers (p, q) say that the digits so far add up to p times the current place and q
    /// times the next. Once both are far enough from 0, no digits can bring them back.
    pub fn linear(
        self,
        terms: &[(Track, i64)],
        constant: i64,
        relation: Relation,
    ) -> Result<Set, Stop> {
        let tracks: Vec<Track> = terms.iter().map(|term| term.0).collect();
        let (a, b, last) = self.system.recurrence();
        if let Relation::MultipleOf(modulus) = relation {
            if modulus > LARGEST_COEFFICIENT {
                return Err(Stop::Work);
            }
            let step = |layer: usize, [p, q]: [i64; 2], digit| {
                let [p, q] = if layer == 0 {
                    [a * p + q, b * p]
                } else {
                    [p, q]
                };
                Some([
                    (p + terms[layer].1.rem_euclid(modulus) * digit) % modulus,
                    q,
                ])
            };
            let accepts = |[p, q]: [i64; 2]| (p + last * q + constant % modulus) % modulus == 0;
            return self.machine(tracks, [0; 2], &step, &accepts);
        }
        if constant.unsigned_abs() > 8 && !terms.is_empty() {
            // On a track of its own, a constant costs its length and not its size.
            let terms = [terms, &[(SPARE, constant.signum())]].concat();
            let sum = self.linear(&terms, 0, relation)?;
            let sum = self.and(&sum, &self.constant(SPARE, constant.unsigned_abs())?)?;
            return self.exists(&sum, &[SPARE]);
        }
        let total = terms
            .iter()
            .fold(0u64, |sum, term| sum.saturating_add(term.1.unsigned_abs()));
        if total > LARGEST_COEFFICIENT as u64 {
            return Err(Stop::Work);
        }
        let top = if b == 0 { 1 } else { a };
        let pull = |sign: i64| {
            top * terms
                .iter()
                .map(|term| (-sign * term.1).max(0))
                .sum::<i64>()
        };
        let (down, up) = (pull(1), pull(-1));
        const ABOVE: [i64; 2] = [i32::MAX as i64, 0];
        let step = |layer: usize, state @ [p, q]: [i64; 2], digit| {
            if state == ABOVE {
                return Some(ABOVE);
            }
            let [p, q] = if layer == 0 {
                [a * p + q, b * p]
            } else {
                [p, q]
            };
            let p = p + terms[layer].1 * digit;
            if layer + 1 < terms.len() {
                Some([p, q])
            } else if p >= down && q >= b * down && p + constant > 0 {
                (relation == Relation::NotNegative).then_some(ABOVE)
            } else if -p >= up && -q >= b * up && p + constant < 0 {
                None
            } else {
                Some([p, q])
            }
        };
        let accepts = |[p, q]: [i64; 2]| match relation {
            Relation::Zero => p + last * q + constant == 0,
            _ => p + last * q + constant >= 0,
        };
        self.machine(tracks, [0; 2], &step, &accepts)
    }

    /// The tuples on `tracks` in which every column of binary digits is `allowed`, as zeros must
    /// be. Bit i of a column is that of `tracks[i]`. The base is a power of 2.
    pub fn bitwise(self, tracks: &[Track], allowed: &dyn Fn(u32) -> bool) -> Result<Set, Stop> {
        let bits = self.system.radix().ilog2() as usize;
        let step = |layer: usize, columns: &[u32], digit: usize, next: &mut Vec<u32>| {
            let bit = |place: usize| (digit as u32 >> place & 1) << layer;
            next.extend((0..bits).map(|place| columns[place] | bit(place)));
            if layer + 1 == tracks.len() && next.iter().all(|&column| allowed(column)) {
                next.fill(0);
            } else if layer + 1 == tracks.len() {
                next.clear();
            }
        };
        let in_order = (0..tracks.len() as Track).collect();
        self.rename(
            &self.unfold(in_order, &vec![0; bits], step, |_| true)?,
            tracks,
        )
    }

    /// The triples (n, p, d) in which d is the digit of n at the place of value p, or 0 if there is
    /// no such place.
    pub fn digit(self, tracks: [Track; 3]) -> Result<Set, Stop> {
        // The registers: 0, 1 or 2 for no 1 in p, one, and anything else; and n's digit there.
        let radix = self.system.radix() as i64;
        let step = |layer, [ones, found]: [i64; 2], digit| {
            Some(match (layer, ones, digit) {
                (0, 0, _) => [0, digit],
                (0, ..) | (_, 1.., 0) => [ones, found],
                (_, 0, 0) => [0, 0],
                (_, 0, 1) => [1, found],
                _ => [2, 0],
            })
        };
        let mut all = self.truth(false)?;
        for value in 0..radix {
            let places = self.machine(vec![0, 1], [0; 2], &step, &|[_, found]| found == value)?;
            all = self.or(&all, &self.and(&places, &self.constant(2, value as u64)?)?)?;
        }
        self.rename(&all, &tracks)
    }

    /// The pairs (n, p) in which p is the least place at which n has a digit other than 0.
    pub fn least_place(self, tracks: [Track; 2]) -> Result<Set, Stop> {
        let step = |layer, [passed, last]: [i64; 2], digit| match (layer, passed, digit) {
            (_, 1, _) => (digit == 0).then_some([1, 0]),
            (0, ..) => Some([0, digit]),
            (.., 0) => Some([0, 0]),
            _ => (digit == 1 && last != 0).then_some([1, 0]),
        };
        let places = self.machine(vec![0, 1], [0; 2], &step, &|[passed, _]| passed == 1)?;
        self.rename(&places, &tracks)
    }

    /// The pairs (n, ⌊nα⌋), where α is φ for Fibonacci numerals and 1 + √2 for Pell's.
    ///
    /// A 0 after the numeral of n makes a number within 1 of nα. Each place is α times the last
    /// but for an error, whose sign alternates, and the lowest digit's error outweighs the rest.
    pub fn times_root(self, n: Track, floor: Track) -> Result<Set, Stop> {
        // The shifted numeral runs one digit ahead: tracks 0 and 1 are n and it.
        let shift = |layer, [due, _]: [i64; 2], digit| match layer {
            0 => (digit == due).then_some([0; 2]),
            _ => Some([digit, 0]),
        };
        let shifted = self.machine(vec![0, 1], [0; 2], &shift, &|[due, _]| due == 0)?;
        let zeros = |_, [seen, odd]: [i64; 2], digit| {
            Some(if digit > 0 {
                [1, 0]
            } else {
                [seen, seen - odd]
            })
        };
        let above = [1, i64::from(self.system == System::Pell)];
        let above = self.machine(vec![0], [0; 2], &zeros, &|state| state == above)?;
        let less = |by| self.linear(&[(1, -1), (2, 1)], by, Relation::Zero);
        let rounded = self.or(
            &self.and(&less(1)?, &above)?,
            &self.minus(&less(0)?, &above)?,
        )?;
        self.rename(
            &self.exists(&self.and(&shifted, &rounded)?, &[1])?,
            &[n, floor],
        )
    }
}
