//! The transposition table. Nothing is hashed: a hit is a proof whose whole zone fits the board.

use super::cells::Cells;
use super::proof::{Proof, Verdict, Zone};

/// The latest proofs for each place of the token. Nothing is hashed: a hit is a proof whose whole
/// zone fits the board.
pub(super) struct Table<const W: usize> {
    /// A ring of `ways` proofs for each place.
    proofs: Vec<Proof<W>>,
    newest: Vec<usize>,
    ways: usize,
}

impl<const W: usize> Table<W> {
    pub fn new(places: usize, ways: usize) -> Self {
        let unused = Proof {
            zone: Zone::NO_BOARD,
            verdict: Verdict::Loses,
        };
        Table {
            proofs: vec![unused; places * ways],
            newest: vec![0; places],
            ways,
        }
    }

    pub fn find(&self, place: usize, free: Cells<W>) -> Option<&Proof<W>> {
        let ring = &self.proofs[place * self.ways..][..self.ways];
        let (older, newer) = ring.split_at(self.newest[place]);
        newer.iter().chain(older).find(|p| p.zone.fits(free))
    }

    pub fn insert(&mut self, place: usize, proof: Proof<W>) {
        let newest = &mut self.newest[place];
        *newest = newest.checked_sub(1).unwrap_or(self.ways - 1);
        self.proofs[place * self.ways + *newest] = proof;
    }
}
