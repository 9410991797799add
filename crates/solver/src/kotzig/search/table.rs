//! The transposition table: the latest proofs for each place of the token and size of the heap.
//!
//! Nothing is hashed. A hit is a proof whose whole zone fits the board, so none is false.

use super::node::Position;
use super::proof::{Proof, Verdict, Zone};

/// Old proofs seldom fit: a longer ring costs more time than it saves.
const WAYS: usize = 16;

/// A proof that fits at this age or more becomes the newest.
const RENEWED: usize = 4;

/// A new proof replaces the oldest one.
#[derive(Clone)]
struct Ring<const W: usize, const M: usize> {
    proofs: [Proof<W, M>; WAYS],
    newest: usize,
}

#[derive(Clone)]
pub(super) struct Table<const W: usize, const M: usize> {
    rings: Vec<Ring<W, M>>,
    n: usize,
}

impl<const W: usize, const M: usize> Table<W, M> {
    /// A table for `n` cells and heaps up to `heap`.
    pub fn new(n: usize, heap: usize) -> Self {
        let unused = Proof {
            zone: Zone::NO_BOARD,
            verdict: Verdict::Loses,
        };
        let ring = Ring {
            proofs: [unused; WAYS],
            newest: 0,
        };
        Table {
            rings: vec![ring; n * (heap + 1)],
            n,
        }
    }

    /// The size of [`Table::new`] for the same arguments.
    pub fn bytes(n: usize, heap: usize) -> usize {
        n * (heap + 1) * size_of::<Ring<W, M>>()
    }

    /// The newest proof that holds for `position`.
    #[inline(always)]
    pub fn find(&mut self, position: &Position<W, M>) -> Option<Proof<W, M>> {
        let place = self.place(position);
        let ring = &mut self.rings[place];
        for age in 0..WAYS {
            let way = (ring.newest + age) % WAYS;
            if ring.proofs[way].zone.fits(position.board) {
                let proof = ring.proofs[way];
                if age >= RENEWED {
                    ring.newest = (ring.newest + WAYS - 1) % WAYS;
                    ring.proofs.swap(way, ring.newest);
                }
                return Some(proof);
            }
        }
        None
    }

    #[inline(always)]
    pub fn insert(&mut self, position: &Position<W, M>, proof: Proof<W, M>) {
        let place = self.place(position);
        let ring = &mut self.rings[place];
        ring.newest = (ring.newest + WAYS - 1) % WAYS;
        ring.proofs[ring.newest] = proof;
    }

    fn place(&self, position: &Position<W, M>) -> usize {
        position.heap * self.n + position.token
    }
}
