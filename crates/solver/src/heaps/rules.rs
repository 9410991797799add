//! The rulesets: which totals may be taken from several heaps at once.

use std::num::NonZeroU64;
use std::sync::Arc;

/// The moves of a heap game. Every ruleset allows taking any number of tokens from one heap.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum HeapRules {
    /// Nim: no other move.
    Nim,
    /// m-Modular Nim: also take a positive multiple of m tokens in total, from any heaps.
    Modular(NonZeroU64),
    /// Also take one of these totals from any heaps.
    Extended(Totals),
}

impl HeapRules {
    /// The version of the rules, for stores of results.
    pub const VERSION: u32 = 1;

    /// Whether `total` tokens may be taken from any heaps.
    pub(super) fn allows(&self, total: u64) -> bool {
        match self {
            HeapRules::Nim => false,
            HeapRules::Modular(m) => total > 0 && total % *m == 0,
            HeapRules::Extended(totals) => totals.contains(total),
        }
    }

    /// The totals up to `most` that may be taken from any heaps.
    pub(super) fn totals(&self, most: u64) -> impl Iterator<Item = u64> {
        let (step, candidates) = match self {
            HeapRules::Nim => (1, 0),
            HeapRules::Modular(m) => (m.get(), most / *m),
            HeapRules::Extended(_) => (1, most),
        };
        (1..=candidates)
            .map(move |i| i * step)
            .filter(|&total| self.allows(total))
    }

    /// The largest number of tokens for which the rules are known.
    pub(super) fn most_tokens(&self) -> u64 {
        match self {
            HeapRules::Nim | HeapRules::Modular(_) => u64::MAX,
            HeapRules::Extended(totals) => totals.bound,
        }
    }
}

/// Which totals in `1..=bound` may be taken from any heaps. Clones share their storage.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Totals {
    bound: u64,
    /// Bit t stands for the total t. Bit 0 and the bits past `bound` are clear.
    bits: Arc<[u64]>,
}

impl Totals {
    /// Reads whether the totals 1, 2, 3, … are allowed. The last one read is the bound.
    pub fn new(allowed: impl IntoIterator<Item = bool>) -> Self {
        let (mut bound, mut word, mut bits) = (0, 0, Vec::new());
        for allowed in allowed {
            bound += 1;
            if bound % 64 == 0 {
                bits.push(std::mem::take(&mut word));
            }
            word |= u64::from(allowed) << (bound % 64);
        }
        bits.push(word);
        let bits = bits.into();
        Totals { bound, bits }
    }

    /// The largest total that is known to be allowed or not.
    pub fn bound(&self) -> u64 {
        self.bound
    }

    /// Whether `t` is allowed: false for 0 and past the bound.
    pub fn contains(&self, t: u64) -> bool {
        self.word(t / 64) >> (t % 64) & 1 == 1
    }

    /// The bits for the 64 totals from `first` up.
    pub(super) fn window(&self, first: i64) -> u64 {
        // A negative index wraps to one far past the end, which reads as clear.
        let index = first.div_euclid(64) as u64;
        let pair =
            u128::from(self.word(index.wrapping_add(1))) << 64 | u128::from(self.word(index));
        (pair >> first.rem_euclid(64)) as u64
    }

    fn word(&self, index: u64) -> u64 {
        let word = usize::try_from(index).ok().and_then(|i| self.bits.get(i));
        word.copied().unwrap_or(0)
    }
}
