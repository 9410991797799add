//! What is known of the positions of one ruleset that have a given number of coordinates.
//!
//! Positions inside a box at the origin have a cell each in an array, and the others are hashed.
//! The box grows whenever the positions met so far would fill a fair share of it.

use std::iter::zip;

use foldhash::HashMap;
use smallvec::SmallVec;

use crate::{Budget, Reservation, Undecided};

/// One of the three states below, or a value plus [`SOLVED`].
pub(super) type Cell = u32;

pub(super) const UNKNOWN: Cell = 0;
/// On the line of play that the solver is following.
pub(super) const OPEN: Cell = 1;
/// It leads to a position that could not be solved.
pub(super) const FAILED: Cell = 2;
pub(super) const SOLVED: Cell = 3;

/// A box may have this many cells, and [`CELLS_PER_POSITION`] more for each position met.
const FREE_CELLS: u64 = 1 << 10;
const CELLS_PER_POSITION: u64 = 32;

type Coordinates = SmallVec<[u64; 3]>;

pub(super) struct Memo {
    sides: Coordinates,
    /// In lexicographic order of the positions.
    cells: Vec<Cell>,
    outside: HashMap<Coordinates, Cell>,
    met: u64,
    memory: Option<Reservation>,
}

/// Evenly spaced cells of the box.
#[derive(Clone, Copy)]
pub(super) struct Run<'m> {
    cells: &'m [Cell],
    start: usize,
    /// It wraps round for a run that goes down.
    stride: usize,
}

impl Run<'_> {
    #[inline]
    pub(super) fn get(self, k: usize) -> Cell {
        self.cells[self.start.wrapping_add(k.wrapping_mul(self.stride))]
    }
}

impl Memo {
    pub(super) fn new(coordinates: usize) -> Self {
        Memo {
            sides: SmallVec::from_elem(1, coordinates),
            cells: vec![UNKNOWN],
            outside: HashMap::default(),
            met: 0,
            memory: None,
        }
    }

    pub(super) fn coordinates(&self) -> usize {
        self.sides.len()
    }

    #[inline]
    pub(super) fn get(&self, at: &[u64]) -> Cell {
        match index(&self.sides, at) {
            Some(index) => self.cells[index],
            None => self.outside.get(at).copied().unwrap_or(UNKNOWN),
        }
    }

    /// The cells of a run, if the run lies in the box. The box is convex, so
    /// it does if its two ends do.
    #[inline]
    pub(super) fn run(&self, coordinates: &[(u64, i64)], count: u64) -> Option<Run<'_>> {
        let (mut start, mut stride) = (0u64, 0u64);
        for (&(first, step), &side) in zip(coordinates, &self.sides) {
            let step = step.cast_unsigned();
            if first >= side || first.wrapping_add(step.wrapping_mul(count - 1)) >= side {
                return None;
            }
            start = start * side + first;
            stride = stride.wrapping_mul(side).wrapping_add(step);
        }
        Some(Run {
            cells: &self.cells,
            start: start as usize,
            stride: stride as usize,
        })
    }

    /// Makes room for a position that has not been met before.
    #[inline]
    pub(super) fn meet(&mut self, at: &[u64], budget: &Budget) -> Result<(), Undecided> {
        self.met += 1;
        if index(&self.sides, at).is_some() || self.grow_to(at, budget) {
            return Ok(());
        }
        if self.outside.len() == self.outside.capacity() {
            // While the map doubles, the old one is there too.
            self.hold(self.cells.len(), 3 * self.outside.len() + 8, budget)?;
        }
        Ok(())
    }

    /// Sets the cell of a position that has been [met](Self::meet).
    #[inline]
    pub(super) fn set(&mut self, at: &[u64], cell: Cell) {
        match index(&self.sides, at) {
            Some(index) => self.cells[index] = cell,
            None => drop(self.outside.insert(SmallVec::from_slice(at), cell)),
        }
    }

    fn hold(&mut self, cells: usize, hashed: usize, budget: &Budget) -> Result<(), Undecided> {
        let entry = size_of::<(Coordinates, Cell)>() + 8 * self.sides.len();
        let bytes = cells * size_of::<Cell>() + hashed * entry;
        match &mut self.memory {
            Some(memory) => memory.resize(bytes),
            None => budget.reserve(bytes).map(|held| self.memory = Some(held)),
        }
    }

    /// Widens the box to hold `at`, if that is worth its memory.
    fn grow_to(&mut self, at: &[u64], budget: &Budget) -> bool {
        // Growing by a factor keeps the copying linear, and a small one suits many dimensions.
        let widened = |(&side, &wanted): (&u64, &u64)| match wanted < side {
            true => side,
            false => (side + side.div_ceil(at.len() as u64)).max(wanted.saturating_add(1)),
        };
        let sides: Coordinates = zip(&self.sides, at).map(widened).collect();
        let volume = (sides.iter()).try_fold(1u64, |volume, &side| volume.checked_mul(side));
        let Some(volume) = volume.filter(|&v| v <= FREE_CELLS + CELLS_PER_POSITION * self.met)
        else {
            return false;
        };
        let (volume, hashed) = (volume as usize, self.outside.capacity());
        if (self.hold(volume + self.cells.len(), hashed, budget)).is_err() {
            return false;
        }
        let mut cells = vec![UNKNOWN; volume];
        let width = self.sides.last().map_or(1, |&side| side as usize);
        let mut corner: Coordinates = SmallVec::from_elem(0, sides.len());
        for row in self.cells.chunks(width) {
            let start = index(&sides, &corner).expect("the box has only grown");
            cells[start..start + width].copy_from_slice(row);
            for (coordinate, &side) in zip(&mut corner, &self.sides).rev().skip(1) {
                *coordinate = (*coordinate + 1) % side;
                if *coordinate > 0 {
                    break;
                }
            }
        }
        self.outside.retain(|at, cell| {
            let inside = index(&sides, at);
            inside.inspect(|&index| cells[index] = *cell).is_none()
        });
        self.outside.shrink_to_fit();
        (self.sides, self.cells) = (sides, cells);
        let hashed = self.outside.capacity().min(hashed);
        (self.hold(volume, hashed, budget)).expect("it is less than was held");
        true
    }
}

#[inline]
fn index(sides: &[u64], at: &[u64]) -> Option<usize> {
    let next = |index: u64, (&side, &at): (&u64, &u64)| (at < side).then(|| index * side + at);
    zip(sides, at).try_fold(0, next).map(|index| index as usize)
}
