//! Which states of a projection are redundant beside others.
//!
//! A state *covers* another if it can answer each of its digits, with the same digit on a track
//! that is read and with any on one that is guessed, and accepts whenever the other does. It then
//! accepts all that the other does, and a set of states need not hold both. Left in, covered
//! states make the sets for "some y ≤ x" many thousand times more numerous than their languages.

use modnim_solver::Reservation;

use super::{DEAD, Set, Sets, Stop};

pub struct Simulation {
    layers: Vec<Square>,
    _memory: Reservation,
}

/// For each state of a layer, the states that cover it, as bits.
#[derive(PartialEq)]
struct Square {
    stride: usize,
    bits: Vec<u64>,
}

impl Square {
    fn new(rows: usize, columns: usize) -> Self {
        let stride = columns.div_ceil(64);
        let bits = vec![0; rows * stride];
        Square { stride, bits }
    }

    fn row(&self, row: usize) -> &[u64] {
        &self.bits[row * self.stride..][..self.stride]
    }

    fn row_mut(&mut self, row: usize) -> &mut [u64] {
        &mut self.bits[row * self.stride..][..self.stride]
    }

    fn get(&self, row: u32, column: u32) -> bool {
        self.bits[row as usize * self.stride + column as usize / 64] >> (column % 64) & 1 == 1
    }

    /// Transposes it in blocks of 64 by 64 bits.
    fn transposed(&self) -> Square {
        let rows = self.bits.len() / self.stride;
        let mut result = Square::new(64 * self.stride, rows);
        for top in (0..rows).step_by(64) {
            for word in 0..self.stride {
                let mut block = [0; 64];
                for (row, bits) in (top..rows).zip(&mut block) {
                    *bits = self.bits[row * self.stride + word];
                }
                let (mut width, mut mask) = (32, u64::from(u32::MAX));
                while width > 0 {
                    for pair in block.chunks_exact_mut(2 * width) {
                        let (low, high) = pair.split_at_mut(width);
                        for (low, high) in low.iter_mut().zip(high) {
                            let swapped = (*low >> width ^ *high) & mask;
                            *low ^= swapped << width;
                            *high ^= swapped;
                        }
                    }
                    width /= 2;
                    mask ^= mask << width;
                }
                for (column, bits) in block.into_iter().enumerate() {
                    result.bits[(64 * word + column) * result.stride + top / 64] = bits;
                }
            }
        }
        result
    }
}

impl Simulation {
    /// The greatest such relation, when the layers `kept` are read.
    pub fn new(sets: Sets, set: &Set, kept: &[usize]) -> Result<Self, Stop> {
        let (layers, radix) = (&set.table.layers, set.table.radix);
        let words = |layer: &Vec<u32>| (layer.len() / radix + 64).pow(2) / 64;
        let all: usize = layers.iter().map(words).sum();
        sets.work.afford(4 * radix * all)?;
        let widest = layers.iter().map(words).max().unwrap_or(0);
        let memory = sets.work.budget.reserve(8 * (all + 4 * widest))?;

        let states = set.table.accepts.len();
        let mut first = Square::new(states, states);
        let mut accepting = Square::new(1, states);
        for state in (0..states).filter(|&state| set.table.accepts[state]) {
            accepting.bits[state / 64] |= 1 << (state % 64);
        }
        for state in 0..states {
            match set.table.accepts[state] {
                true => first.row_mut(state).copy_from_slice(&accepting.bits),
                false => first.row_mut(state).fill(!0),
            }
        }
        loop {
            let mut squares: Vec<Square> = Vec::new();
            for (layer, rows) in layers.iter().enumerate().rev() {
                sets.work.spend(radix * words(rows))?;
                let below = squares.last().unwrap_or(&first);
                squares.push(pull_back(below, rows, radix, kept.contains(&layer)));
            }
            squares.reverse();
            for (new, old) in squares[0].bits.iter_mut().zip(&first.bits) {
                *new &= old;
            }
            if squares[0] == first {
                return Ok(Simulation {
                    layers: squares,
                    _memory: memory,
                });
            }
            first = squares.swap_remove(0);
        }
    }

    /// Drops from `states`, which are in order, each that another covers.
    pub fn prune(&self, layer: usize, states: &mut Vec<u32>) {
        let square = &self.layers[layer];
        let mut at = states.len();
        while at > 0 {
            at -= 1;
            let state = states[at];
            if states
                .iter()
                .any(|&other| other != state && square.get(state, other))
            {
                states.remove(at);
            }
        }
    }
}

/// The relation on a layer with the transitions `rows`, given that on the next.
fn pull_back(below: &Square, rows: &[u32], radix: usize, read: bool) -> Square {
    let states = rows.len() / radix;
    let covered = below.transposed();
    let mut result = Square::new(states, states);
    result.bits.fill(!0);
    let answers = if read { 1 } else { radix };
    for lowest in (0..radix).step_by(answers) {
        let digits = lowest..lowest + answers;
        // For each state, the states of the next layer that it covers after one of the digits.
        let mut reach = Square::new(states, 64 * covered.stride);
        for (state, row) in rows.chunks_exact(radix).enumerate() {
            for &next in &row[digits.clone()] {
                for (bits, more) in reach
                    .row_mut(state)
                    .iter_mut()
                    .zip(covered.row(next as usize))
                {
                    *bits |= more;
                }
            }
        }
        let answering = reach.transposed();
        for (state, row) in rows.chunks_exact(radix).enumerate() {
            for &next in row[digits.clone()].iter().filter(|&&next| next != DEAD) {
                for (bits, only) in result
                    .row_mut(state)
                    .iter_mut()
                    .zip(answering.row(next as usize))
                {
                    *bits &= only;
                }
            }
        }
    }
    result
}
