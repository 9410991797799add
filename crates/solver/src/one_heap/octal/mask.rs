//! Which values are common, and which rare.
//!
//! The *colour* of a value is the parity of its bits under the mask, so the colour of a Nim sum is the sum of the
//! colours. In the plain form, common heaps have colour 1. Two of them add up to colour 0, which is rare.
//!
//! If the amounts that may split a heap are all even or all odd, the colour may also alternate with the heap.
//! With t such an amount, a heap of n is then common if its colour is n + t + 1. Two common heaps that are left of
//! it add up to the colour n + t, which again is rare for n.

/// A division of the values below a power of two.
#[derive(Debug)]
pub(super) struct Mask {
    /// A bit for each value that is common in an even heap, and the same for an odd one.
    common: [Vec<u64>; 2],
    /// How many heaps had each value when the mask was chosen.
    counts: Vec<u32>,
}

impl Mask {
    /// The mask that makes the fewest of these heaps rare. It covers every Nim sum of their values.
    pub fn choose(values: &[u16], leave_two: &[usize]) -> Mask {
        let largest = values.iter().max().map_or(0, |&value| usize::from(value));
        let size = (largest + 1).next_power_of_two().max(64);
        let mut by_parity = [vec![0i64; size], vec![0i64; size]];
        for (heap, &value) in values.iter().enumerate().skip(1) {
            by_parity[heap % 2][usize::from(value)] += 1;
        }
        let counts = (0..size)
            .map(|v| (by_parity[0][v] + by_parity[1][v]) as u32)
            .collect();
        by_parity
            .iter_mut()
            .for_each(|counts| walsh_transform(counts));

        // The colour of a common heap that is even, and of one that is odd.
        let mut forms = vec![[1, 1]];
        let t = leave_two[0] as u32 % 2;
        if leave_two.iter().all(|&amount| amount as u32 % 2 == t) {
            forms.push([1 - t, t]);
        }
        let lead = |&(bits, colours): &(usize, [u32; 2])| -> i64 {
            let signed =
                |parity: usize| by_parity[parity][bits] * (1 - 2 * i64::from(colours[parity]));
            signed(0) + signed(1)
        };
        let masks = forms
            .iter()
            .flat_map(|&colours| (0..size).map(move |bits| (bits, colours)));
        let (bits, colours) = masks.max_by_key(lead).expect("there is a mask");
        let common = colours.map(|colour| {
            let mut words = vec![0; size / 64];
            for value in (0..size).filter(|value| (value & bits).count_ones() % 2 == colour) {
                words[value / 64] |= 1 << (value % 64);
            }
            words
        });
        Mask { common, counts }
    }

    /// The words in a set of the values that it covers.
    pub fn words(&self) -> usize {
        self.common[0].len()
    }

    #[inline(always)]
    pub fn is_common(&self, heap: usize, value: usize) -> bool {
        self.common[heap % 2][value / 64] >> (value % 64) & 1 == 1
    }

    /// The least value outside `seen` that is common for `heap`, or else the least that the mask does not cover.
    #[inline(always)]
    pub fn first_common_outside(&self, heap: usize, seen: &[u64]) -> usize {
        let missing = self.common[heap % 2]
            .iter()
            .zip(seen)
            .map(|(common, seen)| common & !seen);
        match missing.enumerate().find(|&(_, word)| word != 0) {
            Some((place, word)) => 64 * place + word.trailing_zeros() as usize,
            None => 64 * seen.len(),
        }
    }

    pub fn frequency(&self, value: u16) -> u32 {
        self.counts[usize::from(value)]
    }
}

/// Turns a count for each value into, for each mask, the count of colour 0 less that of colour 1.
fn walsh_transform(counts: &mut [i64]) {
    for half in (0..counts.len().ilog2()).map(|bit| 1 << bit) {
        for pair in counts.chunks_exact_mut(2 * half) {
            let (low, high) = pair.split_at_mut(half);
            for (low, high) in low.iter_mut().zip(high) {
                (*low, *high) = (*low + *high, *low - *high);
            }
        }
    }
}
