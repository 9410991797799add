//! Depth-first search that returns a zone with every verdict.
//!
//! It keeps its own stack, so it can pause after any node and needs no room on the thread's.

use super::cells::Cells;
use super::dead_ends::{self, Deletion};
use super::graph::Graph;
use super::node::{Node, Position};
use super::order::{Habit, Order};
use super::pairing;
use super::proof::{Proof, Verdict, Zone};
use super::table::Table;
use crate::Convention;

/// A pairing is looked for once a node has cost this many others.
const NODES_BEFORE_PAIRING: u64 = 16;

/// A node on the path from the root.
struct Frame {
    node: usize,
    /// Its open options are the nodes from here on.
    options: usize,
    /// The next of them to search.
    next: usize,
    trail: usize,
    situation: usize,
    pairing_due: u64,
}

pub(super) struct Searcher<'a, const W: usize> {
    graph: &'a Graph<W>,
    convention: Convention,
    table: Table<W>,
    order: Order,
    path: Vec<Frame>,
    nodes: Vec<Node<W>>,
    trail: Vec<Deletion<W>>,
    searched: u64,
}

impl<'a, const W: usize> Searcher<'a, W> {
    pub fn new(graph: &'a Graph<W>, convention: Convention, habit: Habit, table: Table<W>) -> Self {
        Searcher {
            graph,
            convention,
            table,
            order: Order::new(habit, graph.vertices.len(), graph.steps.len()),
            path: Vec::new(),
            nodes: Vec::new(),
            trail: Vec::new(),
            searched: 0,
        }
    }

    /// Begins the search of `position`, and returns its verdict if that takes no search.
    pub fn start(&mut self, position: Position<W>) -> Option<Verdict> {
        let proof = self.open(position, None);
        if proof.is_none() {
            self.enter(0);
        }
        proof.map(|proof| proof.verdict)
    }

    /// Goes on for at most `nodes` more nodes.
    pub fn resume(&mut self, nodes: u64) -> Option<Verdict> {
        let limit = self.searched + nodes;
        while self.searched < limit {
            if let Some(option) = self.next_option() {
                self.enter(option);
                continue;
            }
            let (step, proof) = self.leave();
            let Some(frame) = self.path.last() else {
                return Some(proof.verdict);
            };
            let parent = &mut self.nodes[frame.node];
            parent.absorb(self.graph, step, proof);
            if let Verdict::WinsBy(step) = parent.proof.verdict
                && frame.next > frame.options + 1
            {
                self.order.learn(frame.situation, step);
            }
        }
        None
    }

    fn place(&self, position: &Position<W>) -> usize {
        position.heap * self.graph.vertices.len() + position.token
    }

    fn is_normal(&self, position: &Position<W>) -> bool {
        self.convention == Convention::Normal && position.heap == 0
    }

    /// Proves `position` without search, or else adds it to the open nodes.
    #[inline(always)]
    fn open(&mut self, mut position: Position<W>, step: Option<u16>) -> Option<Proof<W>> {
        let graph = self.graph;
        let start = self.trail.len();
        let mut proof = None;
        if self.is_normal(&position) {
            let suspects = match step {
                Some(_) => &graph.one_back,
                None => &graph.everywhere,
            };
            let Position { free, token, .. } = &mut position;
            proof = dead_ends::delete(graph, *token, free, suspects, &mut self.trail);
        }
        let known = || self.table.find(self.place(&position), position.free);
        if let Some(mut proof) = proof.or_else(|| known().copied()) {
            proof.zone = dead_ends::restore(graph, &self.trail[start..], proof.zone);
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
    fn enter(&mut self, at: usize) {
        let graph = self.graph;
        let Node { position, step, .. } = self.nodes[at];
        let last = step.unwrap_or(0).into();
        let situation = self.order.situation(self.path.len(), position.token, last);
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
            if let Some(proof) = self.open(Position { heap, ..position }, None) {
                self.nodes[at].absorb(graph, None, proof);
                if proof.verdict == Verdict::Loses {
                    return;
                }
            }
        }
        let first = self.order.first(situation);
        for step in (first..graph.steps.len()).chain(0..first) {
            let token = graph.target(position.token, step);
            let cell = graph.vertices[token].itself;
            if !cell.meets(position.free & self.nodes[at].unrefuted) {
                continue;
            }
            let (free, heap) = (position.free - cell, position.heap);
            let step = Some(step as u16);
            if let Some(proof) = self.open(Position { free, token, heap }, step) {
                self.nodes[at].absorb(graph, step, proof);
                if proof.verdict == Verdict::Loses {
                    return;
                }
            }
        }
    }

    /// The next option of the deepest node that needs a search.
    fn next_option(&mut self) -> Option<usize> {
        let node = &self.nodes[self.path.last()?.node];
        if node.is_won() {
            return None;
        }
        let (normal, position) = (self.is_normal(&node.position), node.position);
        let frame = self.path.last_mut()?;
        let needed = |&option: &usize| {
            let option = &self.nodes[option];
            let cell = self.graph.vertices[option.position.token].itself;
            option.step.is_none() || node.unrefuted.meets(cell)
        };
        let option = (frame.next..self.nodes.len()).find(needed)?;
        frame.next = option + 1;
        if normal && self.searched >= frame.pairing_due {
            frame.pairing_due = u64::MAX;
            if let Some(zone) = pairing::find(self.graph, position.token, position.free) {
                let node = &mut self.nodes[frame.node];
                (node.proof.zone, node.unrefuted) = (zone, Cells::NONE);
                return None;
            }
        }
        Some(option)
    }

    /// Takes the deepest node off the path. Returns the step to it and its proof.
    fn leave(&mut self) -> (Option<u16>, Proof<W>) {
        let frame = self.path.pop().expect("a search under way has a path");
        self.nodes.truncate(frame.options);
        self.trail.truncate(frame.trail);
        self.nodes[frame.node].conclude(self.graph, self.convention);
        let node = &self.nodes[frame.node];
        self.table.insert(self.place(&node.position), node.proof);
        let deletions = &self.trail[node.deletions.clone()];
        let zone = dead_ends::restore(self.graph, deletions, node.proof.zone);
        (node.step, Proof { zone, ..node.proof })
    }
}
