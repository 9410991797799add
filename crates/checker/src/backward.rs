//! Check 1 of a lap: `backward` says only what follows from playing the lap out.
//!
//! The node (r, q, d) is the middle of a lap. The guard is in state r; the next lap's automaton is
//! in state q, after the board as this lap has left it; and the token is to be put on the d-th
//! cell of the unread rest y. V(y) gives each node its mark.
//!
//! What is known of y is stored as bytes: for each state r, whether the guard accepts y from r;
//! and then, for each r that does, the marks of the nodes with that r. All other marks are `?`.

use crate::automaton::Letter::{Free, Visited};
use crate::automaton::{Automaton, LETTERS, Letter, State};
use crate::error::{Result, require};
use crate::explore::{Found, Knowledge, explore, insert};
use crate::game::Rules;
use crate::limits::Budget;
use crate::mark::Mark;

/// The (d, q) of a node.
type Node = (u8, State);

/// `next` is the `forward` automaton of the next lap, whose marks are true.
pub fn check(
    rules: &Rules,
    guard: &Automaton,
    starts: &[State],
    next: &Automaton,
    backward: &Automaton,
    mut budget: Budget,
) -> Result<()> {
    let roots: Vec<(State, Node)> = starts.iter().zip(1..).map(|(&r, d)| (r, (d, 0))).collect();
    let nodes = find_nodes(rules, guard, next, &roots, &mut budget)?;
    let place = |r: State, node| nodes[r as usize].get_index_of(&node);

    let mut blocks = Vec::with_capacity(nodes.len());
    let mut empty: Vec<u8> = (0..=guard.dead())
        .map(|r| (guard.says(r)[0] == Mark::ONE).into())
        .collect();
    for (nodes, r) in nodes.iter().zip(0..) {
        // Room for the places below, and for a few vectors in the making.
        budget.take(nodes.len() * 8 * (rules.steps.len() + 2))?;
        let sources = LETTERS.map(|letter| {
            let sources = nodes
                .iter()
                .flat_map(|&node| sources(rules, next, node, letter));
            // The dead state has no nodes. It accepts nothing, so they are never asked for.
            sources
                .filter_map(|node| Some(place(guard.next(r, letter), node)? as u32))
                .collect()
        });
        let landings = nodes.partition_point(|&(d, _)| d == 1);
        blocks.push(Block {
            bytes: nodes.len().div_ceil(2),
            landings,
            sources,
        });
        if empty[r as usize] == 1 {
            let marks = nodes.iter().map(|&(d, q)| match d {
                1 => Mark::ILLEGAL,
                _ => next.says(q)[usize::from(d) - 2],
            });
            Mark::pack(&marks.collect::<Vec<_>>(), &mut empty);
        }
    }

    let roots = roots
        .iter()
        .map(|&(r, node)| place(r, node).map(|index| (r, index)))
        .collect();
    let mut play = Play {
        rules,
        guard,
        backward,
        roots,
        blocks,
        marks: Vec::new(),
    };
    explore(backward, 0, empty, &mut play, budget)
}

/// The nodes of y from which `node` gets its mark for `letter` followed by y.
fn sources(
    rules: &Rules,
    next: &Automaton,
    (d, q): Node,
    letter: Letter,
) -> impl Iterator<Item = Node> {
    let pass = (d > 1).then(|| (d - 1, next.next(q, letter)));
    let steps = if d == 1 && letter == Free {
        &rules.steps[..]
    } else {
        &[]
    };
    pass.into_iter()
        .chain(steps.iter().map(move |&s| (s as u8, next.next(q, Visited))))
}

/// For each state r of the guard, the nodes that the roots depend on, in increasing order.
fn find_nodes(
    rules: &Rules,
    guard: &Automaton,
    next: &Automaton,
    roots: &[(State, Node)],
    budget: &mut Budget,
) -> Result<Vec<Found<Node>>> {
    let states = guard.dead() as usize + 1;
    budget.take(states * (size_of::<Found<Node>>() + size_of::<Block>() + 32))?;
    let mut nodes = vec![Found::default(); states];
    let mut waiting = roots.to_vec();
    while let Some((r, node)) = waiting.pop() {
        if r == guard.dead() || nodes[r as usize].contains(&node) {
            continue;
        }
        insert(&mut nodes[r as usize], node, budget)?;
        if waiting.capacity() - waiting.len() < rules.steps.len().max(2) {
            budget.take(2 * size_of_val(&waiting[..]))?;
        }
        for letter in LETTERS {
            let r = guard.next(r, letter);
            waiting.extend(sources(rules, next, node, letter).map(|node| (r, node)));
        }
    }
    for nodes in &mut nodes {
        budget.poll()?;
        nodes.sort_unstable();
    }
    Ok(nodes)
}

/// The nodes that share a state r of the guard.
struct Block {
    /// The room that their marks take.
    bytes: usize,
    /// How many have d = 1. They come first.
    landings: usize,
    /// For each letter a, the `sources` of each node in turn, as places in the block of r·a.
    sources: [Vec<u32>; 2],
}

struct Play<'a> {
    rules: &'a Rules,
    guard: &'a Automaton,
    backward: &'a Automaton,
    /// For each entry, its r and its place in that block; `None` if r is dead.
    roots: Vec<Option<(State, usize)>>,
    blocks: Vec<Block>,
    /// The block in the making.
    marks: Vec<Mark>,
}

impl Play<'_> {
    /// For each state r that accepts y, the marks of its block.
    fn split<'k>(&self, known: &'k [u8]) -> Vec<Option<&'k [u8]>> {
        let (accepts, mut rest) = known.split_at(self.blocks.len());
        let blocks = self.blocks.iter().zip(accepts);
        blocks
            .map(|(block, &accepts)| {
                if accepts == 1 {
                    rest.split_off(..block.bytes)
                } else {
                    None
                }
            })
            .collect()
    }
}

impl Knowledge<u8> for Play<'_> {
    fn test(&mut self, state: State, known: &[u8]) -> Result<()> {
        let v = self.split(known);
        for ((claimed, root), entry) in self.backward.says(state).iter().zip(&self.roots).zip(1..) {
            let known = root.and_then(|(r, index)| Some(Mark::unpack(v[r as usize]?, index)));
            let known = known.unwrap_or(Mark::UNKNOWN);
            require!(
                claimed.follows_from(known),
                Wrong,
                "state {state} of `backward` says {claimed} of entry {entry}, and play gives {known}"
            );
        }
        Ok(())
    }

    fn advance(&mut self, known: &[u8], letter: Letter, next: &mut Vec<u8>) {
        let v = self.split(known);
        let rest = |r| v[self.guard.next(r, letter) as usize];
        next.extend((0..=self.guard.dead()).map(|r| u8::from(rest(r).is_some())));
        for (block, r) in self.blocks.iter().zip(0..) {
            let Some(rest) = rest(r) else { continue };
            let mark = |&place: &u32| Mark::unpack(rest, place as usize);
            let mut sources = &block.sources[letter as usize][..];
            self.marks.clear();
            if letter == Visited {
                self.marks.resize(block.landings, Mark::ILLEGAL);
            } else {
                let Rules {
                    question, steps, ..
                } = self.rules;
                let moves = sources.chunks_exact(steps.len()).take(block.landings);
                self.marks
                    .extend(moves.map(|moves| question.rule(moves.iter().map(mark))));
                sources = &sources[block.landings * steps.len()..];
            }
            self.marks.extend(sources.iter().map(mark));
            Mark::pack(&self.marks, next);
        }
    }
}
