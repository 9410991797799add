//! Sets of boards, as zero-suppressed decision diagrams (Minato, 1993).
//!
//! A board is the set of its visited cells. A node splits a set on one cell, into the boards where
//! that cell is free and those where it is visited; a cell that a path skips is free. Equal sets
//! are one node, so k independent choices cost about k nodes and not 2^k boards. Both tables
//! compare whole keys.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use num_integer::gcd;

use crate::{Budget, Kotzig, Reservation, Undecided};

/// A set of boards, meaningful in the [`Boards`] that made it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Set(u32);

impl Set {
    pub const EMPTY: Set = Set(0);
    /// Holds one board, on which every cell is free.
    const BLANK: Set = Set(1);
}

/// Levels fall from the root down; the two leaves are on level 0.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Node {
    level: u32,
    free: Set,
    visited: Set,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Operation {
    Union(Set),
    Intersection(Set),
    KeepFree(u32),
    KeepVisited(u32),
    Flip(u32),
}

type Memo = Option<(Set, Operation, Set)>;

pub(super) struct Boards<'a> {
    level_of_cell: Vec<u32>,
    nodes: Vec<Node>,
    /// Open addressing over `nodes`, at most half full.
    slots: Vec<Set>,
    /// Recent results. A newer one overwrites an older.
    memo: Vec<Memo>,
    operations: u32,
    budget: &'a Budget,
    memory: Reservation,
}

impl<'a> Boards<'a> {
    pub fn new(game: &Kotzig, budget: &'a Budget) -> Result<Self, Undecided> {
        let leaf = |set| Node {
            level: 0,
            free: set,
            visited: Set::EMPTY,
        };
        let mut boards = Boards {
            level_of_cell: levels(game),
            nodes: vec![leaf(Set::EMPTY), leaf(Set::BLANK)],
            slots: Vec::new(),
            memo: Vec::new(),
            operations: 0,
            budget,
            memory: budget.reserve(0)?,
        };
        boards.grow()?;
        Ok(boards)
    }

    pub fn singleton(&mut self, visited: &[bool]) -> Result<Set, Undecided> {
        (0..visited.len())
            .filter(|&cell| visited[cell])
            .try_fold(Set::BLANK, |set, cell| self.flip(set, cell))
    }

    pub fn union(&mut self, a: Set, b: Set) -> Result<Set, Undecided> {
        self.apply(a, Operation::Union(b))
    }

    pub fn intersection(&mut self, a: Set, b: Set) -> Result<Set, Undecided> {
        self.apply(a, Operation::Intersection(b))
    }

    /// The boards of `set` on which `cell` is free, and those on which it is visited.
    pub fn split(&mut self, set: Set, cell: usize) -> Result<(Set, Set), Undecided> {
        let level = self.level_of_cell[cell];
        let free = self.apply(set, Operation::KeepFree(level))?;
        let visited = match free {
            Set::EMPTY => set,
            _ if free == set => Set::EMPTY,
            _ => self.apply(set, Operation::KeepVisited(level))?,
        };
        Ok((free, visited))
    }

    /// Every board of `set`, with `cell` changed from free to visited or back.
    pub fn flip(&mut self, set: Set, cell: usize) -> Result<Set, Undecided> {
        self.apply(set, Operation::Flip(self.level_of_cell[cell]))
    }

    /// One board of a set that is not empty.
    pub fn sample(&self, mut set: Set) -> Vec<bool> {
        let mut by_level = vec![false; self.level_of_cell.len() + 1];
        while let node @ Node { level: 1.., .. } = self.node(set) {
            let visited = node.free == Set::EMPTY;
            by_level[node.level as usize] = visited;
            set = if visited { node.visited } else { node.free };
        }
        let levels = self.level_of_cell.iter();
        levels.map(|&level| by_level[level as usize]).collect()
    }

    pub fn contains(&self, mut set: Set, visited: &[bool]) -> bool {
        let mut by_level = vec![false; visited.len() + 1];
        for (&level, &visited) in self.level_of_cell.iter().zip(visited) {
            by_level[level as usize] = visited;
        }
        for level in (1..by_level.len()).rev() {
            let (free, visited) = self.halves(set, level as u32);
            set = if by_level[level] { visited } else { free };
        }
        set == Set::BLANK
    }

    fn node(&self, set: Set) -> Node {
        self.nodes[set.0 as usize]
    }

    /// The two branches of `set` on a level that is not below its root.
    fn halves(&self, set: Set, level: u32) -> (Set, Set) {
        match self.node(set) {
            node if node.level == level => (node.free, node.visited),
            _ => (set, Set::EMPTY),
        }
    }

    fn apply(&mut self, set: Set, operation: Operation) -> Result<Set, Undecided> {
        use Operation::{Flip, Intersection, KeepFree, KeepVisited, Union};
        let top = self.node(set).level;
        let level = match operation {
            Union(other) if set == Set::EMPTY || set == other => return Ok(other),
            Union(Set::EMPTY) => return Ok(set),
            Intersection(other) if other == Set::EMPTY || set == other => return Ok(other),
            _ if set == Set::EMPTY => return Ok(set),
            KeepFree(level) if top <= level => return Ok(self.halves(set, level).0),
            KeepVisited(level) if top <= level => {
                return self.join(level, Set::EMPTY, self.halves(set, level).1);
            }
            Flip(level) if top <= level => {
                let (free, visited) = self.halves(set, level);
                return self.join(level, visited, free);
            }
            Union(other) | Intersection(other) => top.max(self.node(other).level),
            KeepFree(_) | KeepVisited(_) | Flip(_) => top,
        };
        if let Some((a, b, result)) = self.memo[index(&(set, operation), self.memo.len())]
            && (a, b) == (set, operation)
        {
            return Ok(result);
        }
        self.operations = self.operations.wrapping_add(1);
        if self.operations.is_multiple_of(4096) {
            self.budget.check()?;
        }
        let both = |make: fn(Set) -> Operation, (free, visited)| (make(free), make(visited));
        let (on_free, on_visited) = match operation {
            Union(other) => both(Union, self.halves(other, level)),
            Intersection(other) => both(Intersection, self.halves(other, level)),
            _ => (operation, operation),
        };
        let (free, visited) = self.halves(set, level);
        let (free, visited) = (self.apply(free, on_free)?, self.apply(visited, on_visited)?);
        let result = self.join(level, free, visited)?;
        let place = index(&(set, operation), self.memo.len());
        self.memo[place] = Some((set, operation, result));
        Ok(result)
    }

    fn join(&mut self, level: u32, free: Set, visited: Set) -> Result<Set, Undecided> {
        if visited == Set::EMPTY {
            return Ok(free);
        }
        if 2 * self.nodes.len() >= self.slots.len() {
            self.grow()?;
        }
        let node = Node {
            level,
            free,
            visited,
        };
        let slot = self.slot_of(node);
        if self.slots[slot] == Set::EMPTY {
            self.slots[slot] = Set(self.nodes.len() as u32);
            self.nodes.push(node);
        }
        Ok(self.slots[slot])
    }

    fn slot_of(&self, node: Node) -> usize {
        let mut slot = index(&node, self.slots.len());
        while self.slots[slot] != Set::EMPTY && self.node(self.slots[slot]) != node {
            slot = (slot + 1) & (self.slots.len() - 1);
        }
        slot
    }

    fn grow(&mut self) -> Result<(), Undecided> {
        let capacity = self.slots.len().max(512);
        // The tables are freed first, which leaves room for the copy that `nodes` may need.
        let per_node = size_of::<Node>() + 2 * size_of::<Set>() + size_of::<Memo>() / 2;
        if u32::try_from(capacity).is_err() {
            return Err(Undecided::Memory);
        }
        self.memory.resize(capacity.saturating_mul(per_node))?;
        (self.slots, self.memo) = (Vec::new(), Vec::new());
        (self.nodes.try_reserve_exact(capacity - self.nodes.len()))
            .and_then(|()| self.slots.try_reserve_exact(2 * capacity))
            .and_then(|()| self.memo.try_reserve_exact(capacity / 2))
            .map_err(|_| Undecided::Memory)?;
        self.slots.resize(2 * capacity, Set::EMPTY);
        self.memo.resize(capacity / 2, None);
        for number in 2..self.nodes.len() {
            if number.is_multiple_of(1 << 16) {
                self.budget.check()?;
            }
            let slot = self.slot_of(self.nodes[number]);
            self.slots[slot] = Set(number as u32);
        }
        Ok(())
    }
}

/// `len` is a power of two.
fn index(key: &impl std::hash::Hash, len: usize) -> usize {
    FixedState::default().hash_one(key) as usize & (len - 1)
}

/// A diagram is small when few moves cross any cut between its levels. So the cells are ordered by
/// their multiples mod n, with the multiplier that makes the steps shortest. Play should
/// drift towards the root, where a change is cheap.
fn levels(game: &Kotzig) -> Vec<u32> {
    let n = game.size();
    let width = |&factor: &u64| {
        let images = game.steps().iter().map(|step| step * factor % n);
        let crossings: u64 = images.clone().map(|step| step.min(n - step)).sum();
        let downward = images.filter(|&step| 2 * step > n).map(|step| n - step);
        (crossings + gcd(factor, n), downward.sum::<u64>())
    };
    let factor = (1..n).min_by_key(width).unwrap_or(1);
    let mut cells: Vec<u64> = (0..n).collect();
    cells.sort_by_key(|cell| cell * factor % n);
    let mut levels = vec![0; cells.len()];
    for (level, cell) in (1..).zip(cells) {
        levels[cell as usize] = level;
    }
    levels
}
