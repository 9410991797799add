//! Codes that can leave three heaps.
//!
//! The values of the ways to split each total in two are kept as a set. Three heaps are the smallest one and such
//! a pair, so each size of the smallest brings in a whole set, 64 values at a time.
//!
//! Rare values do not help here: three common heaps add up to a common value.

use super::Code;
use super::octal::TOO_LARGE;
use crate::Undecided;

#[derive(Debug)]
pub(super) struct Hexadecimal {
    code: Code,
    leave_two: Vec<usize>,
    leave_three: Vec<usize>,
    /// For each total, a bit for the value of each pair of heaps with that total.
    pairs: Vec<Box<[u64]>>,
    /// A power of two. No value that `pairs` has read needs more words.
    words: usize,
    bytes: usize,
    /// The pairs, and the words of sets, that it has read.
    pub work: u64,
}

impl Hexadecimal {
    pub fn new(code: &Code) -> Self {
        Hexadecimal {
            code: code.clone(),
            leave_two: code.amounts_leaving(2),
            leave_three: code.amounts_leaving(3),
            pairs: Vec::new(),
            words: 1,
            bytes: 0,
            work: 0,
        }
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// Adds a set of pairs, or else a value.
    pub fn advance(&mut self, values: &mut Vec<u32>) -> Result<(), Undecided> {
        if self.pairs.len() <= values.len() {
            self.add_pairs(&values[..self.pairs.len()]);
        } else {
            let value = u16::try_from(self.next_value(values)).map_err(|_| TOO_LARGE)?;
            values.push(value.into());
            let n = values.len();
            self.work += (n / 2 + self.leave_three.len() * n / 3 * self.words) as u64;
        }
        Ok(())
    }

    /// Adds the set for the total `values.len()`.
    fn add_pairs(&mut self, values: &[u32]) {
        let newest = values.last().map_or(0, |&value| value as usize);
        self.words = self.words.max((newest / 64 + 1).next_power_of_two());
        let mut marks = vec![0u8; 64 * self.words];
        let smaller = values.iter().skip(1).take(values.len() / 2);
        for (a, b) in smaller.zip(values.iter().rev()) {
            marks[(a ^ b) as usize] = 1;
        }
        let pack =
            |marks: &[u8]| (marks.iter().rev()).fold(0, |word, &mark| word << 1 | u64::from(mark));
        self.pairs.push(marks.chunks_exact(64).map(pack).collect());
        self.bytes += 8 * self.words + 2 * size_of::<Box<[u64]>>();
    }

    fn next_value(&self, values: &[u32]) -> usize {
        let n = values.len();
        let mut seen = vec![0u64; self.words];
        for value in self.code.unsplit(values) {
            seen[value / 64] |= 1 << (value % 64);
        }
        for total in self.leave_two.iter().filter_map(|&t| n.checked_sub(t)) {
            add_sums(&mut seen, &self.pairs[total], 0);
        }
        // Sums move bits within a word slowly, so the sets that need the same movement are joined first.
        let mut joined = vec![0u64; 64 * self.words];
        for total in self.leave_three.iter().filter_map(|&t| n.checked_sub(t)) {
            for (smallest, &value) in values.iter().enumerate().take(total / 3 + 1).skip(1) {
                let value = value as usize;
                let row = &mut joined[value % 64 * self.words..][..self.words];
                for (place, word) in self.pairs[total - smallest].iter().enumerate() {
                    row[place ^ (value / 64)] |= word;
                }
            }
        }
        for (value, row) in joined.chunks_exact(self.words).enumerate() {
            add_sums(&mut seen, row, value);
        }
        let full = seen.iter().take_while(|&&word| word == u64::MAX).count();
        64 * full
            + seen
                .get(full)
                .map_or(0, |word| word.trailing_ones() as usize)
    }
}

/// Adds to `seen` the Nim sum of `value`, which is below 64, with each member of `set`.
fn add_sums(seen: &mut [u64], set: &[u64], value: usize) {
    for (seen, &(mut word)) in seen.iter_mut().zip(set) {
        for bit in (0..6).filter(|bit| value >> bit & 1 == 1) {
            // Swap neighbouring runs of this many bits.
            let run = 1 << bit;
            let lower = u64::MAX / ((1 << run) + 1);
            word = (word & lower) << run | (word >> run) & lower;
        }
        *seen |= word;
    }
}
