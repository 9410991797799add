//! A position under search, and how the proofs of its options add up to its own.

use std::ops::Range;

use super::cells::{Board, Cells};
use super::graph::Graph;
use super::proof::{Proof, Verdict};

/// A board and its token, played in sum with a Nim heap.
#[derive(Clone, Copy)]
pub(super) struct Position<const W: usize, const M: usize> {
    pub board: Board<W, M>,
    pub token: usize,
    pub heap: usize,
}

/// A position that needs a search.
pub(super) struct Node<const W: usize, const M: usize> {
    /// The position after its deletions.
    pub position: Position<W, M>,
    /// The number of the step that led here, unless the move was on the heap.
    pub step: Option<u16>,
    /// Whether another search is at work on it.
    pub is_lent: bool,
    /// Where its deletions are on the trail.
    pub deletions: Range<usize>,
    /// A win, or else what the refutations so far depend on.
    pub proof: Proof<W, M>,
    /// The token's successors, free or not, that are not yet known to be losing moves.
    pub unrefuted: Cells<W>,
}

impl<const W: usize, const M: usize> Node<W, M> {
    pub fn is_won(&self) -> bool {
        self.proof.verdict != Verdict::Loses
    }

    /// Whether `option` is still unrefuted.
    pub fn needs(&self, graph: &Graph<W>, option: &Node<W, M>) -> bool {
        let cell = graph.vertices[option.position.token].itself;
        option.step.is_none() || self.unrefuted.meets(cell)
    }

    /// How many moves there are on the heap, and how many on the board.
    pub fn width(&self, graph: &Graph<W>) -> (usize, usize) {
        let Position { board, token, heap } = self.position;
        (heap, (graph.vertices[token].successors & board.free).len())
    }

    /// Takes in the proof for the option that `step` leads to.
    #[inline(always)]
    pub fn absorb(&mut self, graph: &Graph<W>, step: Option<u16>, option: Proof<W, M>) {
        let mut zone = option.zone;
        if let Some(step) = step {
            let target = &graph.vertices[graph.target(self.position.token, step.into())];
            self.unrefuted -= target.itself | (target.twins & self.position.board.free);
            // A losing move need not be legal, unless a twin's refutation borrows its cell.
            if option.verdict == Verdict::Loses || zone.needed().meets(target.twins) {
                zone.free |= target.itself;
            }
            // Steps commute: if `reply` refutes `step`, then `step` refutes `reply`, provided that
            // the proof does not tell the two ways round apart.
            if let Verdict::WinsBy(reply) = option.verdict
                && !(zone.blocked | zone.visited.resized()).meets(target.itself)
            {
                let other = graph.target(self.position.token, reply.into());
                self.unrefuted -= graph.vertices[other].itself - zone.needed();
            }
            zone.blocked -= target.itself;
            zone.visited -= target.itself.resized();
        }
        if option.verdict == Verdict::Loses {
            self.proof = Proof {
                zone,
                verdict: step.map_or(Verdict::WinsInPlace, Verdict::WinsBy),
            };
        } else {
            self.proof.zone |= zone;
        }
    }

    /// Completes the proof, once the node is won or every move to a free cell is refuted.
    pub fn conclude(&mut self, graph: &Graph<W>) {
        if !self.is_won() {
            let Position { board, token, .. } = self.position;
            let zone = &mut self.proof.zone;
            zone.blocked |= self.unrefuted;
            zone.keep_a_move(graph.vertices[token].successors, board);
        }
    }
}
