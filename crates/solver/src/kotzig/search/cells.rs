//! Sets of vertices, a bit each, and boards. Vertex `v` is bit `v % 64` of word `v / 64`.

use std::array;
use std::ops::{BitAnd, BitOr, BitOrAssign, Sub, SubAssign};

/// Each cell is free, visited, or deleted because it loses to enter it.
///
/// Only misère play has to tell deleted cells from visited ones. There `M` is `W`, and in normal
/// play it is 0, so that all the work on the second set compiles away.
#[derive(Clone, Copy, Debug)]
pub(super) struct Board<const W: usize, const M: usize> {
    pub free: Cells<W>,
    /// Free or deleted.
    pub unvisited: Cells<M>,
}

impl<const W: usize, const M: usize> Board<W, M> {
    /// The board on which no cell is deleted.
    pub fn new(free: Cells<W>) -> Self {
        let unvisited = free.resized();
        Board { free, unvisited }
    }

    pub fn visiting(self, cell: Cells<W>) -> Self {
        Board {
            free: self.free - cell,
            unvisited: self.unvisited - cell.resized(),
        }
    }

    /// Whether a player whose steps lead to `targets` has no move and has won by it.
    pub fn wins_at(self, targets: Cells<W>) -> bool {
        M > 0 && !self.unvisited.meets(targets.resized())
    }
}

/// A set of vertices below `64 * W`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Cells<const W: usize>([u64; W]);

impl<const W: usize> Cells<W> {
    pub const NONE: Self = Cells([0; W]);
    pub const ALL: Self = Cells([u64::MAX; W]);

    pub fn is_empty(self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    pub fn len(self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    pub fn meets(self, other: Self) -> bool {
        !(self & other).is_empty()
    }

    pub fn first(self) -> Option<usize> {
        let word = self.0.iter().position(|&word| word != 0)?;
        Some(64 * word + self.0[word].trailing_zeros() as usize)
    }

    pub fn only_first(self) -> Self {
        let mut rest = u64::MAX;
        Cells(self.0.map(|word| {
            let first = word & word.wrapping_neg() & rest;
            rest = if word == 0 { rest } else { 0 };
            first
        }))
    }

    /// The set as one word, on a board that needs no more.
    pub fn as_word(self) -> Option<u64> {
        (W == 1).then(|| self.0[0])
    }

    /// Mixes the set with `seed`. The high bits are the best.
    pub fn hash(self, seed: u64) -> u64 {
        let mix = |hash: u64, word: &u64| {
            (hash.rotate_left(29) ^ word).wrapping_mul(0x9E37_79B9_7F4A_7C15)
        };
        mix(self.0.iter().fold(0, mix), &seed)
    }

    /// The members that are below `64 * V`.
    pub fn resized<const V: usize>(self) -> Cells<V> {
        Cells(array::from_fn(|i| self.0.get(i).copied().unwrap_or(0)))
    }

    fn zip(self, other: Self, combine: impl Fn(u64, u64) -> u64) -> Self {
        Cells(array::from_fn(|i| combine(self.0[i], other.0[i])))
    }
}

impl<const W: usize> FromIterator<usize> for Cells<W> {
    fn from_iter<I: IntoIterator<Item = usize>>(vertices: I) -> Self {
        let mut words = [0; W];
        for vertex in vertices {
            words[vertex / 64] |= 1 << (vertex % 64);
        }
        Cells(words)
    }
}

impl<const W: usize> BitAnd for Cells<W> {
    type Output = Self;
    fn bitand(self, other: Self) -> Self {
        self.zip(other, |a, b| a & b)
    }
}

impl<const W: usize> BitOr for Cells<W> {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        self.zip(other, |a, b| a | b)
    }
}

impl<const W: usize> Sub for Cells<W> {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        self.zip(other, |a, b| a & !b)
    }
}

impl<const W: usize> BitOrAssign for Cells<W> {
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl<const W: usize> SubAssign for Cells<W> {
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}
