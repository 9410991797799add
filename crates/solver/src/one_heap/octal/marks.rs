//! The values of the pairs of heaps that have a given total and a rare part, as a set of bits.

use crate::vector::Instructions;

/// The neighbouring totals that are marked together.
pub(super) const TILE: usize = 8;

/// A rare heap and its value.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rare {
    heap: u32,
    value: u16,
}

impl Rare {
    pub fn new(heap: usize, value: u16) -> Self {
        let heap = heap as u32;
        Rare { heap, value }
    }

    pub fn heap(self) -> usize {
        self.heap as usize
    }
}

/// Adds to `set` the pairs of this total that have a part in `rare`, which is in order.
#[inline(always)]
pub(super) fn one(values: &[u16], rare: &[Rare], total: usize, set: &mut [u64]) {
    let parts = rare.iter().take_while(|rare| rare.heap() < total);
    let sums = parts.map(|rare| usize::from(rare.value ^ values[total - rare.heap()]));
    match set {
        [word] => *word = sums.fold(*word, |word, sum| word | 1 << (sum % 64)),
        _ => sums.for_each(|sum| set[sum / 64] |= 1 << (sum % 64)),
    }
}

/// The same for the [`TILE`] totals from `first`, whose `sets` lie one after another. Each rare heap is
/// below `first`, and all its partners have values.
pub(super) fn tile(
    values: &[u16],
    rare: [&[Rare]; 2],
    first: usize,
    sets: &mut [u64],
    scratch: &mut Vec<[u8; TILE]>,
    with: Instructions,
) {
    let words = sets.len() / TILE;
    with.run(
        #[inline(always)]
        || {
            if words == 1 {
                let mut found = [0u64; TILE];
                for rare in rare.into_iter().flatten() {
                    let partners = &values[first - rare.heap()..][..TILE];
                    for lane in 0..TILE {
                        found[lane] |= 1 << ((partners[lane] ^ rare.value) % 64);
                    }
                }
                sets.iter_mut()
                    .zip(found)
                    .for_each(|(set, found)| *set |= found);
                return;
            }
            // Storing a byte need not wait for the last store, as setting a bit must.
            scratch.clear();
            scratch.resize(64 * words, [0; TILE]);
            let last = scratch.len() - 1;
            let marks = &mut scratch[..=last];
            for list in rare {
                // Some processors hold a load back until they know where the stores before it go.
                let (groups, rest) = list.as_chunks::<4>();
                for group in groups {
                    let sums = [
                        sums(values, group[0], first),
                        sums(values, group[1], first),
                        sums(values, group[2], first),
                        sums(values, group[3], first),
                    ];
                    for sums in sums {
                        mark(marks, sums, last);
                    }
                }
                for &rare in rest {
                    mark(marks, sums(values, rare, first), last);
                }
            }
            for (word, marks) in marks.as_chunks::<64>().0.iter().enumerate() {
                // Byte `lane` of `bytes[i]` is byte i of that lane's word.
                let bytes: [[u8; TILE]; 8] = std::array::from_fn(|i| {
                    let bit = |bit: usize| u64::from_le_bytes(marks[8 * i + bit]) << bit;
                    (0..8).map(bit).sum::<u64>().to_le_bytes()
                });
                for lane in 0..TILE {
                    sets[lane * words + word] |= u64::from_le_bytes(bytes.map(|byte| byte[lane]));
                }
            }
        },
    );
}

/// The Nim sums of `rare` with its partners in the totals from `first`, four to a word.
#[inline(always)]
fn sums(values: &[u16], rare: Rare, first: usize) -> [u64; TILE / 4] {
    let partners = &values[first - rare.heap()..][..TILE];
    let word = |at: usize| (0..4).fold(0, |word, i| word | u64::from(partners[at + i]) << (16 * i));
    let own = u64::from(rare.value) * (u64::MAX / 0xFFFF);
    [word(0) ^ own, word(4) ^ own]
}

#[inline(always)]
fn mark(marks: &mut [[u8; TILE]], sums: [u64; TILE / 4], last: usize) {
    for lane in 0..TILE {
        marks[(sums[lane / 4] >> (lane % 4 * 16)) as usize & last][lane] = 1;
    }
}
