//! Depth-first search that returns a zone with every verdict.
//!
//! It keeps its own stack, so it can pause after any node and needs no room on the thread's.

use std::any::Any;
use std::ops::Range;
use std::sync::Arc;

use super::cells::Cells;
use super::dead_ends::{self, Deletion};
use super::graph::Graph;
use super::node::{Node, Position};
use super::order::{Habit, Order, Situation};
use super::pairing;
use super::proof::{Proof, Verdict, Zone};
use super::table::Table;
use super::turns::{Loan, Need, Search};
use crate::vector::Instructions;
use crate::{Budget, Outcome, Reservation, Undecided};

/// A pairing is looked for once a node has cost this many others.
const NODES_BEFORE_PAIRING: u64 = 16;

/// The nodes in a turn times the square of the number of steps, which is what a node costs.
const WORK_IN_A_TURN: usize = 1 << 13;

/// The search of one position.
pub(super) struct Searcher<const W: usize, const M: usize> {
    graph: Arc<Graph<W>>,
    walk: Walk<W, M>,
    /// The verdict on the root, once there is one.
    proof: Option<Proof<W, M>>,
    nodes_in_a_turn: u64,
    instructions: Instructions,
    /// What the tables take.
    bytes: usize,
    memory: Reservation,
}

impl<const W: usize, const M: usize> Searcher<W, M> {
    pub fn new(
        graph: Arc<Graph<W>>,
        root: Position<W, M>,
        habit: Habit,
        budget: &Budget,
    ) -> Result<Self, Undecided> {
        let n = graph.vertices.len();
        let bytes = Table::<W, M>::bytes(n, root.heap) + Order::bytes(habit, n);
        let memory = budget.reserve(bytes)?;
        let mut walk = Walk::new(Table::new(n, root.heap), Order::new(habit, n), 0);
        Ok(Searcher {
            proof: walk.open(&graph, root, None),
            nodes_in_a_turn: WORK_IN_A_TURN.div_ceil(graph.steps.len().max(1).pow(2)) as u64,
            instructions: Instructions::best(),
            graph,
            walk,
            bytes,
            memory,
        })
    }

    /// The place of a lent option among the nodes, while its verdict is wanted.
    fn option(&self, loan: Loan) -> Option<usize> {
        let Walk { path, nodes, .. } = &self.walk;
        let frame = path
            .get(loan.depth)
            .filter(|frame| frame.entered == loan.entered)?;
        let (node, mut options) = (&nodes[frame.node], self.walk.options(loan.depth));
        let option = options.find(|&option| nodes[option].step == Some(loan.option as u16))?;
        (!node.is_won() && node.needs(&self.graph, &nodes[option])).then_some(option)
    }
}

impl<const W: usize, const M: usize> Search for Searcher<W, M> {
    fn take_turn(&mut self) -> Result<Option<Outcome>, Undecided> {
        let (graph, walk, nodes) = (&*self.graph, &mut self.walk, self.nodes_in_a_turn);
        if self.proof.is_none() {
            // Narrower boards gain too little to be compiled twice.
            self.proof = match W {
                4.. => self.instructions.run(
                    #[inline(always)]
                    || walk.resume(graph, nodes),
                ),
                _ => walk.resume(graph, nodes),
            };
        }
        if self.proof.is_none() {
            let stacks = bytes(&walk.path) + bytes(&walk.nodes) + bytes(&walk.trail);
            self.memory.resize(self.bytes + stacks)?;
        }
        Ok(self.proof.map(|proof| proof.verdict.outcome()))
    }

    fn offer(&self) -> Option<Loan> {
        let Walk {
            path,
            nodes,
            searched,
            ..
        } = &self.walk;
        let old = path
            .iter()
            .take_while(|frame| frame.entered + self.nodes_in_a_turn <= *searched);
        old.enumerate().find_map(|(depth, frame)| {
            let waiting = &nodes[frame.next..self.walk.options(depth).end];
            let steps = waiting
                .iter()
                .filter(|option| !option.is_lent)
                .filter_map(|option| option.step);
            let entered = frame.entered;
            let mut loans = steps.map(|step| Loan {
                depth,
                entered,
                option: step.into(),
            });
            loans.find(|&loan| self.option(loan).is_some())
        })
    }

    fn lend(&mut self, loan: Loan, budget: &Budget) -> Result<Box<dyn Search>, Undecided> {
        let memory = budget.reserve(self.bytes)?;
        let option = self.option(loan).expect("it has just been offered");
        let own = &mut self.walk;
        own.nodes[option].is_lent = true;
        let mut walk = Walk::new(
            own.table.clone(),
            own.order.clone(),
            own.side + loan.depth + 1,
        );
        walk.nodes.push(Node {
            deletions: 0..0,
            ..own.nodes[option]
        });
        Ok(Box::new(Searcher {
            graph: Arc::clone(&self.graph),
            walk,
            memory,
            ..*self
        }))
    }

    fn need(&self, loan: Loan) -> Need {
        match self.option(loan) {
            None => Need::Never,
            Some(option) if option < self.walk.path[loan.depth].next => Need::Now,
            Some(_) => Need::Perhaps,
        }
    }

    fn settle(&mut self, loan: Loan, borrower: Box<dyn Any>) {
        let proof = borrower
            .downcast_ref::<Self>()
            .and_then(|search| search.proof);
        let proof = proof.expect("a borrower is a search of the same kind, and has finished");
        let Some(option) = self.option(loan) else {
            return;
        };
        let is_under_way = self.need(loan) == Need::Now;
        let (graph, walk) = (&*self.graph, &mut self.walk);
        let (step, proof) = walk.record(graph, option, proof);
        let node = &mut walk.nodes[walk.path[loan.depth].node];
        node.absorb(graph, step, proof);
        if (is_under_way || node.is_won())
            && let Some(deeper) = walk.path.get(loan.depth + 1)
        {
            walk.nodes.truncate(deeper.options);
            walk.trail.truncate(deeper.trail);
            walk.path.truncate(loan.depth + 1);
        }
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
    /// The moves before the root, which say who is to move.
    side: usize,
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
    /// The count of searched nodes when it was entered.
    entered: u64,
    /// The count of searched nodes at which to look for a pairing.
    pairing_due: u64,
}

impl<const W: usize, const M: usize> Walk<W, M> {
    fn new(table: Table<W, M>, order: Order, side: usize) -> Self {
        Walk {
            table,
            order,
            path: Vec::new(),
            nodes: Vec::new(),
            trail: Vec::new(),
            searched: 0,
            side,
        }
    }

    /// The places of the open options of the node at this depth of the path.
    fn options(&self, depth: usize) -> Range<usize> {
        let deeper = self.path.get(depth + 1);
        self.path[depth].options..deeper.map_or(self.nodes.len(), |frame| frame.options)
    }

    /// Goes on for at most `nodes` more nodes. Returns the proof of the root, once there is one.
    #[inline(always)]
    fn resume(&mut self, graph: &Graph<W>, nodes: u64) -> Option<Proof<W, M>> {
        let limit = self.searched + nodes;
        while self.searched < limit {
            let next = if self.path.is_empty() {
                Some(0)
            } else {
                self.next_option(graph)
            };
            if let Some(option) = next {
                self.enter(graph, option);
                continue;
            }
            let (step, proof) = self.leave(graph);
            let Some(frame) = self.path.last() else {
                return Some(proof);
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
            is_lent: false,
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
    #[inline(always)]
    fn enter(&mut self, graph: &Graph<W>, at: usize) {
        let Node { position, step, .. } = self.nodes[at];
        let around = position.board.free & graph.vertices[position.token].surroundings;
        let situation =
            self.order
                .situation(self.side + self.path.len(), position.token, step, around);
        self.searched += 1;
        self.path.push(Frame {
            node: at,
            options: self.nodes.len(),
            next: self.nodes.len(),
            trail: self.trail.len(),
            situation,
            entered: self.searched,
            pairing_due: self.searched + NODES_BEFORE_PAIRING,
        });
        for heap in 0..position.heap {
            if self.wins_at_once(graph, at, Position { heap, ..position }, None) {
                return;
            }
        }
        let steps = graph.steps.len();
        let first = self.order.first(situation, step, steps);
        for step in first..first + steps {
            let step = step.min(step.wrapping_sub(steps));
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
    #[inline(always)]
    fn next_option(&mut self, graph: &Graph<W>) -> Option<usize> {
        let node = &self.nodes[self.path.last()?.node];
        if node.is_won() {
            return None;
        }
        let position = node.position;
        let frame = self.path.last_mut()?;
        // Smaller heaps go first. So do forcing moves, with the habit to break ties.
        let mut needed =
            (frame.next..self.nodes.len()).filter(|&option| node.needs(graph, &self.nodes[option]));
        let option = match self.order.habit {
            Habit::Local => needed.next()?,
            _ => needed.min_by_key(|&option| self.nodes[option].width(graph))?,
        };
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
    #[inline(always)]
    fn leave(&mut self, graph: &Graph<W>) -> (Option<u16>, Proof<W, M>) {
        let frame = self.path.pop().expect("a search under way has a path");
        self.nodes.truncate(frame.options);
        self.trail.truncate(frame.trail);
        let node = &mut self.nodes[frame.node];
        node.conclude(graph);
        let proof = node.proof;
        self.record(graph, frame.node, proof)
    }

    /// Notes the proof of node number `at`. Returns the step to it, and the proof for the board before its deletions.
    #[inline(always)]
    fn record(
        &mut self,
        graph: &Graph<W>,
        at: usize,
        proof: Proof<W, M>,
    ) -> (Option<u16>, Proof<W, M>) {
        let node = &self.nodes[at];
        self.table.insert(&node.position, proof);
        let deletions = &self.trail[node.deletions.clone()];
        let zone = dead_ends::restore(graph, deletions, node.position.board, proof.zone);
        (node.step, Proof { zone, ..proof })
    }
}

#[cfg(test)]
mod tests;
