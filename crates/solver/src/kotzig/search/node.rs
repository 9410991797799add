//! A position under search, and how the proofs of its options add up to its own.

use std::ops::Range;

use super::cells::Cells;
use super::graph::Graph;
use super::proof::{Proof, Verdict, Zone};
use crate::Convention;

/// A board and its token, played in sum with a Nim heap.
#[derive(Clone, Copy)]
pub(super) struct Position<const W: usize> {
    pub free: Cells<W>,
    pub token: usize,
    pub heap: usize,
}

/// A position that needs a search.
pub(super) struct Node<const W: usize> {
    /// The position after its deletions.
    pub position: Position<W>,
    /// The number of the step that led here, unless the move was on the heap.
    pub step: Option<u16>,
    /// Where its deletions are on the trail.
    pub deletions: Range<usize>,
    /// A win, or else what the refutations so far depend on.
    pub proof: Proof<W>,
    /// The token's successors, free or not, that are not yet known to be losing moves.
    pub unrefuted: Cells<W>,
}

impl<const W: usize> Node<W> {
    pub fn is_won(&self) -> bool {
        self.proof.verdict != Verdict::Loses
    }

    /// Whether `option` is still unrefuted.
    pub fn needs(&self, graph: &Graph<W>, option: &Node<W>) -> bool {
        let cell = graph.vertices[option.position.token].itself;
        option.step.is_none() || self.unrefuted.meets(cell)
    }

    /// How many moves there are on the heap, and how many on the board.
    pub fn width(&self, graph: &Graph<W>) -> (usize, usize) {
        let Position { free, token, heap } = self.position;
        (heap, (graph.vertices[token].successors & free).len())
    }

    /// Takes in the proof for the option that `step` leads to.
    #[inline(always)]
    pub fn absorb(&mut self, graph: &Graph<W>, step: Option<u16>, option: Proof<W>) {
        let Zone {
            mut free,
            mut blocked,
        } = option.zone;
        if let Some(step) = step {
            let target = &graph.vertices[graph.target(self.position.token, step.into())];
            self.unrefuted -= target.itself | (target.twins & self.position.free);
            // A losing move need not be legal, unless a twin's refutation borrows its cell.
            if option.verdict == Verdict::Loses || free.meets(target.twins) {
                free |= target.itself;
            }
            // Steps commute: if `reply` refutes `step`, then `step` refutes `reply`, provided that
            // the proof does not tell the two ways round apart.
            if let Verdict::WinsBy(reply) = option.verdict
                && !blocked.meets(target.itself)
            {
                let other = graph.target(self.position.token, reply.into());
                self.unrefuted -= graph.vertices[other].itself - free;
            }
            blocked -= target.itself;
        }
        if option.verdict == Verdict::Loses {
            self.proof = Proof {
                zone: Zone { free, blocked },
                verdict: step.map_or(Verdict::WinsInPlace, Verdict::WinsBy),
            };
        } else {
            self.proof.zone.free |= free;
            self.proof.zone.blocked |= blocked;
        }
    }

    /// Completes the proof, once the node is won or every legal move is refuted.
    pub fn conclude(&mut self, graph: &Graph<W>, convention: Convention) {
        if self.is_won() {
            return;
        }
        self.proof.zone.blocked |= self.unrefuted;
        // A misère player loses only if there is a move to make.
        let moves = graph.vertices[self.position.token].successors & self.position.free;
        if convention == Convention::Misere && !moves.meets(self.proof.zone.free) {
            match moves.first() {
                Some(cell) => self.proof.zone.free |= graph.vertices[cell].itself,
                None => self.proof.verdict = Verdict::WinsInPlace,
            }
        }
    }
}
