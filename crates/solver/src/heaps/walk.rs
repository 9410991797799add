//! The sieve's inner loop: marks each position that has no move to a marked position.
//!
//! Heaps are kept in non-decreasing order, and there are at least two. A *line* is a choice of
//! all heaps but the last. It holds at most one marked position, since a Nim move joins any two.
//! Lines are visited in the order of their [`Ranks`], so a position comes after its options.

use std::ops::Range;

use super::below::{Below, NONE};
use super::ranks::Ranks;
use super::resources::{Block, Meter};
use super::{HeapGame, HeapRules};
use crate::{Budget, Undecided};

/// The largest last heap that a walk can look at.
pub(super) const MAX_CAP: u64 = 1 << 30;

/// What a line holds.
pub(super) enum Mark {
    /// The position with this last heap is marked.
    At(u64),
    /// No position in non-decreasing order is marked, however large.
    Nowhere,
    /// None is marked up to the cap.
    NotUpToCap,
}

pub(super) struct Walk<'a> {
    lines: &'a Ranks,
    /// The largest last heap to look at.
    cap: u64,
    most_tokens: u64,
    /// A *plane* is a line less one heap.
    planes: Ranks,
    /// For each plane, the set of last heaps of its marked positions: a Nim move in the missing
    /// heap reaches one from any later line of the plane.
    taken: Block<u64>,
    /// The words in one set of `taken`, and those of them that may be non-zero.
    words: usize,
    dirty: Range<usize>,
    below: Below<'a>,
    meter: Meter<'a>,
}

impl<'a> Walk<'a> {
    /// A walk over `lines`, the ranks under `corner`, with last heaps up to `cap`.
    pub fn new(
        rules: &'a HeapRules,
        corner: &[u64],
        lines: &'a Ranks,
        cap: u64,
        budget: &'a Budget,
    ) -> Result<Self, Undecided> {
        let planes = Ranks::new(&corner[1..], budget)?;
        let words = cap as usize / 64 + 1;
        let most_tokens = rules.most_tokens();
        let tokens = most_tokens.min(corner.iter().sum::<u64>() + cap);
        Ok(Walk {
            lines,
            cap,
            most_tokens,
            below: Below::new(rules, lines, tokens, budget)?,
            taken: Block::filled(planes.count(planes.places()), words, 0, budget)?,
            planes,
            words,
            dirty: 0..0,
            meter: Meter::new(budget),
        })
    }

    /// Forgets the marks, to start again from the first line.
    pub fn clear(&mut self) {
        let dirty = std::mem::take(&mut self.dirty);
        for set in self.taken.chunks_exact_mut(self.words) {
            set[dirty.clone()].fill(0);
        }
        self.below.clear();
    }

    /// Visits the next line and marks its first position with no move to a marked one. It passes
    /// over last heaps below `from`, which is at least the line's largest, and those in the bit
    /// set `skip`.
    #[inline]
    pub fn visit(&mut self, line: &[u64], from: u64, skip: &[u64]) -> Result<Mark, Undecided> {
        self.meter.spend(1 + self.below.columns())?;
        let (tokens, largest) = (line.iter().sum::<u64>(), line[line.len() - 1]);
        if tokens + largest > self.most_tokens {
            return Ok(Mark::Nowhere);
        }
        self.below.enter(line, self.lines);

        // The line's marked position may have been met already, with its heaps in another order.
        let plane = self.planes.rank(line) * self.words;
        if self.taken[plane + largest as usize / 64] >> (largest % 64) & 1 == 1 {
            return Ok(Mark::Nowhere);
        }
        // The first last heap that cannot be marked, nor any after it.
        let end = match self.below.horizon() {
            NONE => (self.most_tokens - tokens).saturating_add(1),
            horizon => horizon as u64,
        };
        let stop = end.min(self.cap + 1);
        if from < stop
            && let Some(last) = self.mark_first(line, tokens, from..stop, skip)?
        {
            return Ok(Mark::At(last));
        }
        Ok(if stop == end {
            Mark::Nowhere
        } else {
            Mark::NotUpToCap
        })
    }

    #[inline]
    fn mark_first(
        &mut self,
        line: &[u64],
        tokens: u64,
        lasts: Range<u64>,
        skip: &[u64],
    ) -> Result<Option<u64>, Undecided> {
        let mut planes = [0; HeapGame::MAX_HEAPS];
        let planes = &mut planes[..line.len()];
        for (i, plane) in planes.iter_mut().enumerate() {
            *plane = self.planes.rank(line[..i].iter().chain(&line[i + 1..])) * self.words;
        }
        let mut passed = !(u64::MAX << (lasts.start % 64));
        for word in lasts.start as usize / 64..lasts.end.div_ceil(64) as usize {
            passed |= skip.get(word).copied().unwrap_or(0);
            let blocked = (planes.iter()).fold(passed, |set, plane| set | self.taken[plane + word]);
            passed = 0;
            self.meter.spend(1)?;
            if blocked == u64::MAX {
                continue;
            }
            self.meter.spend(self.below.columns())?;
            let safe = self.below.first_safe(tokens, word as u64 * 64, !blocked);
            if let Some(last) = safe.filter(|&last| last < lasts.end) {
                for plane in planes {
                    self.taken[*plane + word] |= 1 << (last % 64);
                }
                let first = if self.dirty.is_empty() {
                    word
                } else {
                    self.dirty.start
                };
                self.dirty = first.min(word)..self.dirty.end.max(word + 1);
                self.below.mark(tokens, last);
                return Ok(Some(last));
            }
        }
        Ok(None)
    }
}
