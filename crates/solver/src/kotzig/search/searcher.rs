//! Depth-first search that returns a zone with every verdict.
//!
//! It keeps its own stack, so it can pause after any node and needs no room on the thread's.

use std::sync::Arc;

use super::cells::Cells;
use super::dead_ends::{self, Deletion};
use super::graph::Graph;
use super::node::{Node, Position};
use super::order::{Habit, Order, Situation};
use super::pairing;
use super::proof::{Proof, Verdict, Zone};
use super::table::Table;
use crate::{Budget, Outcome, Reservation, Undecided};

/// A pairing is looked for once a node has cost this many others.
const NODES_BEFORE_PAIRING: u64 = 16;

/// The nodes in a turn times the square of the number of steps, which is what a node costs.
const WORK_IN_A_TURN: usize = 1 << 13;

/// The search of one position with one habit.
pub(super) struct Searcher<const W: usize, const M: usize> {
    graph: Arc<Graph<W>>,
    root: Position<W, M>,
    walk: Walk<W, M>,
    memory: Reservation,
    rounds: u64,
    turns: u64,
}

impl<const W: usize, const M: usize> Searcher<W, M> {
    pub fn new(
        graph: Arc<Graph<W>>,
        root: Position<W, M>,
        habit: Habit,
        budget: &Budget,
    ) -> Result<Self, Undecided> {
        let n = graph.vertices.len();
        let memory = budget.reserve(Table::<W, M>::bytes(n, root.heap))?;
        let walk = Walk {
            table: Table::new(n, root.heap),
            order: Order::new(habit, n, graph.steps.len()),
            path: Vec::with_capacity(n),
            nodes: Vec::with_capacity(n),
            trail: Vec::with_capacity(n),
            searched: 0,
        };
        Ok(Searcher {
            rounds: habit.rounds(graph.steps.len()),
            graph,
            root,
            walk,
            memory,
            turns: 0,
        })
    }

    /// The round of a race in which its next turn falls.
    pub fn due(&self) -> u64 {
        (self.turns + 1) * self.rounds
    }

    /// Searches for about a millisecond. Fails if that left the search too large for the budget.
    pub fn take_turn(&mut self) -> Result<Option<Outcome>, Undecided> {
        self.turns += 1;
        let (graph, walk) = (&*self.graph, &mut self.walk);
        if walk.path.is_empty() {
            match walk.open(graph, self.root, None) {
                Some(proof) => return Ok(Some(proof.verdict.outcome())),
                None => walk.enter(graph, 0),
            }
        }
        let nodes = WORK_IN_A_TURN.div_ceil(graph.steps.len().max(1).pow(2));
        if let Some(verdict) = walk.resume(graph, nodes as u64) {
            return Ok(Some(verdict.outcome()));
        }
        let table = Table::<W, M>::bytes(graph.vertices.len(), self.root.heap);
        let stacks = bytes(&walk.path) + bytes(&walk.nodes) + bytes(&walk.trail);
        self.memory.resize(table + walk.order.bytes() + stacks)?;
        Ok(None)
    }
}

fn bytes<T>(stack: &Vec<T>) -> usize {
    stack.capacity() * size_of::<T>()
}

struct Walk<const W: usize, const M: usize> {
    table: Table<W, M>,
    order: Order,
    path: Vec<Frame>,
    /// The root, then the open options of each node on the path.
    nodes: Vec<Node<W, M>>,
    /// The deletions of all those nodes.
    trail: Vec<Deletion<W>>,
    searched: u64,
}

/// A node on the path from the root. Its fields are places in the stacks of the [`Walk`].
struct Frame {
    node: usize,
    /// Its open options are the nodes from here on.
    options: usize,
    /// Those before this one have been searched.
    next: usize,
    /// The deletions of its options begin here.
    trail: usize,
    situation: Situation,
    /// The count of searched nodes at which to look for a pairing.
    pairing_due: u64,
}

impl<const W: usize, const M: usize> Walk<W, M> {
    /// Goes on for at most `nodes` more nodes.
    fn resume(&mut self, graph: &Graph<W>, nodes: u64) -> Option<Verdict> {
        let limit = self.searched + nodes;
        while self.searched < limit {
            if let Some(option) = self.next_option(graph) {
                self.enter(graph, option);
                continue;
            }
            let (step, proof) = self.leave(graph);
            let Some(frame) = self.path.last() else {
                return Some(proof.verdict);
            };
            let parent = &mut self.nodes[frame.node];
            parent.absorb(graph, step, proof);
            if let Verdict::WinsBy(step) = parent.proof.verdict
                && frame.next > frame.options + 1
            {
                self.order.learn(frame.situation, step);
            }
        }
        None
    }

    /// Proves `position` without search, or else adds it to the open nodes.
    #[inline(always)]
    fn open(
        &mut self,
        graph: &Graph<W>,
        mut position: Position<W, M>,
        step: Option<u16>,
    ) -> Option<Proof<W, M>> {
        let start = self.trail.len();
        let mut proof = None;
        // With a move left on the heap, entering a dead end does not end the game.
        if position.heap == 0 {
            // The board before a step had no dead end, so any new one leads to the token.
            let suspects = match step {
                Some(_) => &graph.one_back,
                None => &graph.everywhere,
            };
            let Position { board, token, .. } = &mut position;
            proof = dead_ends::delete(graph, *token, board, suspects, &mut self.trail);
        }
        // An opening that wins by a pairing must not wait for a hard one that is tried before it.
        if self.path.len() == 1 && proof.is_none() {
            let verdict = Verdict::Loses;
            proof = pairing::find(graph, &position).map(|zone| Proof { zone, verdict });
        }
        if let Some(mut proof) = proof.or_else(|| self.table.find(&position)) {
            proof.zone =
                dead_ends::restore(graph, &self.trail[start..], position.board, proof.zone);
            self.trail.truncate(start);
            return Some(proof);
        }
        self.nodes.push(Node {
            position,
            step,
            deletions: start..self.trail.len(),
            proof: Proof {
                zone: Zone::EVERY_BOARD,
                verdict: Verdict::Loses,
            },
            unrefuted: graph.vertices[position.token].successors,
        });
        None
    }

    /// Puts node number `at` on the path and opens its options, until one of them wins.
    fn enter(&mut self, graph: &Graph<W>, at: usize) {
        let Node { position, step, .. } = self.nodes[at];
        let situation = Order::situation(self.path.len(), position.token, step);
        self.searched += 1;
        self.path.push(Frame {
            node: at,
            options: self.nodes.len(),
            next: self.nodes.len(),
            trail: self.trail.len(),
            situation,
            pairing_due: self.searched + NODES_BEFORE_PAIRING,
        });
        for heap in 0..position.heap {
            if self.wins_at_once(graph, at, Position { heap, ..position }, None) {
                return;
            }
        }
        let first = self.order.first(situation);
        for step in (first..graph.steps.len()).chain(0..first) {
            let token = graph.target(position.token, step);
            let cell = graph.vertices[token].itself;
            let (board, heap) = (position.board.visiting(cell), position.heap);
            if cell.meets(position.board.free & self.nodes[at].unrefuted)
                && self.wins_at_once(
                    graph,
                    at,
                    Position { board, token, heap },
                    Some(step as u16),
                )
            {
                return;
            }
        }
    }

    /// Opens an option of node number `at`, and says whether that alone wins the node.
    #[inline(always)]
    fn wins_at_once(
        &mut self,
        graph: &Graph<W>,
        at: usize,
        option: Position<W, M>,
        step: Option<u16>,
    ) -> bool {
        let Some(proof) = self.open(graph, option, step) else {
            return false;
        };
        self.nodes[at].absorb(graph, step, proof);
        proof.verdict == Verdict::Loses
    }

    /// The next option to search of the deepest node, unless that node is settled.
    fn next_option(&mut self, graph: &Graph<W>) -> Option<usize> {
        let node = &self.nodes[self.path.last()?.node];
        if node.is_won() {
            return None;
        }
        let position = node.position;
        let frame = self.path.last_mut()?;
        // Forcing moves go first, and the habit breaks ties.
        let option = (frame.next..self.nodes.len())
            .filter(|&option| node.needs(graph, &self.nodes[option]))
            .min_by_key(|&option| self.nodes[option].width(graph))?;
        if self.searched >= frame.pairing_due {
            frame.pairing_due = u64::MAX;
            if let Some(zone) = pairing::find(graph, &position) {
                let node = &mut self.nodes[frame.node];
                (node.proof.zone, node.unrefuted) = (zone, Cells::NONE);
                return None;
            }
        }
        let next = frame.next;
        if option != next {
            self.nodes.swap(option, next);
        }
        frame.next += 1;
        Some(next)
    }

    /// Takes the deepest node off the path. Returns the step to it and its proof.
    fn leave(&mut self, graph: &Graph<W>) -> (Option<u16>, Proof<W, M>) {
        let frame = self.path.pop().expect("a search under way has a path");
        self.nodes.truncate(frame.options);
        self.trail.truncate(frame.trail);
        let node = &mut self.nodes[frame.node];
        node.conclude(graph);
        self.table.insert(&node.position, node.proof);
        let deletions = &self.trail[node.deletions.clone()];
        let zone = dead_ends::restore(graph, deletions, node.position.board, node.proof.zone);
        (node.step, Proof { zone, ..node.proof })
    }
}

#[cfg(test)]
mod tests;
