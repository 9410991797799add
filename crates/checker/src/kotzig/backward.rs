//! Check 1 of a lap: `backward` says only what follows from playing the lap out.
//!
//! The node (r, q, c, d) is the middle of a lap. The guard is in state r; the next lap's automaton
//! is in state q, after the board as this lap has left it, but for c free cells that the token may
//! still step back on; and the token is to be put on the d-th cell of the unread rest y. Without a
//! step back, c is 0. V(y) gives each node its mark.
//!
//! V(y) is stored as the support of the guard, which is the states r that accept y, and for each
//! r in turn the marks of the nodes with that r. All other marks are `?`.

use std::iter::repeat_n;

use super::automaton::Letter::{Free, Visited};
use super::automaton::{Automaton, LETTERS, Letter, MAX_SPAN, State};
use super::explore::{Knowledge, Known, explore};
use super::mark::Mark;
use super::rules::Rules;
use super::support::Supports;
use crate::error::{Result, require};
use crate::found::{Found, insert};
use crate::limits::Budget;

/// A node without its r.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Node {
    d: u8,
    c: u8,
    q: State,
}

impl Node {
    /// The token is in the air, and has just left a cell or jumped over a visited one.
    fn jump(d: u8, q: State) -> Self {
        Self { d, c: 0, q }
    }
}

/// `next` is the `forward` automaton of the next lap, whose marks are true.
pub fn check(
    rules: &Rules,
    guard: &Automaton,
    starts: &[State],
    next: &Automaton,
    backward: &Automaton,
    mut budget: Budget,
) -> Result<()> {
    let roots = Vec::from_iter(starts.iter().zip(1..).map(|(&r, d)| (r, Node::jump(d, 0))));
    let nodes = find_nodes(rules, guard, next, &roots, &mut budget)?;
    let place = |r: State, node| nodes[r as usize].get_index_of(&node);

    let mut blocks = Vec::with_capacity(nodes.len());
    for (nodes, r) in nodes.iter().zip(0..) {
        // Room for the places below, and for a few vectors in the making.
        budget.take_each(nodes.len(), 8 * (rules.ahead + 2))?;
        let landings = nodes.iter().take_while(|node| node.d == 1);
        let landings = landings
            .map(|&node| sources(rules, next, node, Free).len() as u8)
            .collect();
        let sources = LETTERS.map(|letter| {
            let sources = nodes
                .iter()
                .flat_map(|&node| sources(rules, next, node, letter));
            // The dead state has no nodes. It accepts nothing, so they are never asked for.
            sources
                .filter_map(|node| Some(place(guard.next(r, letter), node)? as u32))
                .collect()
        });
        blocks.push(Block {
            nodes: nodes.len(),
            landings,
            sources,
        });
    }

    let supports = Supports::new(guard, &mut budget)?;
    let accepted = supports.states(0).iter().flat_map(|&r| &nodes[r as usize]);
    let marks = accepted.map(|&Node { d, c, q }| match d {
        1 => Mark::ILLEGAL,
        _ => next.says(next.repeat(q, Free, c))[usize::from(d) - 2],
    });
    let items = Mark::pack(&Vec::from_iter(marks));
    let roots = roots.iter().map(|&(r, node)| Some((r, place(r, node)?)));
    let mut play = Play {
        backward,
        steps_back: rules.steps_back(),
        rule: rules.question.table(),
        roots: roots.collect(),
        blocks,
        supports,
    };
    explore(backward, 0, Known { support: 0, items }, &mut play, budget)
}

/// The nodes of y from which `node` gets its mark for `letter` followed by y.
fn sources(rules: &Rules, next: &Automaton, node: Node, letter: Letter) -> Vec<Node> {
    let Node { d, c, q } = node;
    let after_free = |count| next.repeat(q, Free, count);
    match (letter, d, rules.steps_back()) {
        (Visited, 1, _) => Vec::new(),
        (Free, 1, false) => {
            let jump = |&s| Node::jump(s as u8, next.next(q, Visited));
            rules.steps.iter().map(jump).collect()
        }
        // The jump after j steps back, from the most steps to none.
        (Free, 1, true) => {
            let jump = |j| {
                Node::jump(
                    rules.ahead as u8 - j,
                    next.repeat(after_free(c - j), Visited, j + 1),
                )
            };
            (0..=c).rev().map(jump).collect()
        }
        (Free, _, true) => vec![Node {
            d: d - 1,
            c: c + 1,
            q,
        }],
        _ => vec![Node::jump(d - 1, next.next(after_free(c), letter))],
    }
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
    budget.take_each(states, size_of::<(Found<Node>, Block)>())?;
    let mut nodes = vec![Found::default(); states];
    let mut waiting = roots.to_vec();
    while let Some((r, node)) = waiting.pop() {
        if r == guard.dead() || nodes[r as usize].contains(&node) {
            continue;
        }
        insert(&mut nodes[r as usize], node, budget)?;
        if waiting.capacity() < waiting.len() + MAX_SPAN {
            budget.take_each(2, size_of_val(&waiting[..]))?;
        }
        for letter in LETTERS {
            let r = guard.next(r, letter);
            waiting.extend(
                sources(rules, next, node, letter)
                    .iter()
                    .map(|&node| (r, node)),
            );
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
    nodes: usize,
    /// Those with d = 1 come first. This is the number of `sources` of each on a free cell.
    landings: Vec<u8>,
    /// For each letter a, the `sources` of each node in turn, as places in the block of r·a.
    sources: [Vec<u32>; 2],
}

struct Play<'a> {
    backward: &'a Automaton,
    steps_back: bool,
    rule: Vec<Mark>,
    /// For each entry, its r and its place in that block; `None` if r is dead.
    roots: Vec<Option<(State, usize)>>,
    blocks: Vec<Block>,
    supports: Supports,
}

impl Play<'_> {
    /// For each state of the support, the place of the first mark of its block.
    fn offsets(&self, v: &Known<u8>) -> Vec<usize> {
        let mut end = 0;
        let offset = |&r: &State| {
            let start = end;
            end += self.blocks[r as usize].nodes;
            start
        };
        self.supports.states(v.support).iter().map(offset).collect()
    }
}

impl Knowledge<u8> for Play<'_> {
    fn test(&self, state: State, v: &Known<u8>) -> Result<()> {
        let (accepting, offsets) = (self.supports.states(v.support), self.offsets(v));
        let mark = |(r, place): (State, usize)| {
            let place = offsets[accepting.binary_search(&r).ok()?] + place;
            Some(Mark::unpack(v.items[place / 2])[place % 2])
        };
        for ((claimed, root), entry) in self.backward.says(state).iter().zip(&self.roots).zip(1..) {
            let known = root.and_then(mark).unwrap_or(Mark::UNKNOWN);
            require!(
                claimed.follows_from(known),
                Wrong,
                "state {state} of `backward` says {claimed} of entry {entry}, and play gives {known}"
            );
        }
        Ok(())
    }

    fn advance(&mut self, v: &Known<u8>, a: Letter, budget: &mut Budget) -> Result<Known<u8>> {
        let offsets = self.offsets(v);
        let old = Vec::from_iter(v.items.iter().map(|&byte| Mark::unpack(byte))).into_flattened();
        let (shift, accepting) = self.supports.shift(v.support, a, budget)?;
        let mut marks = Vec::with_capacity(old.len());
        for (&r, &place) in accepting.iter().zip(&shift.places) {
            let (block, rest) = (&self.blocks[r as usize], &old[offsets[place as usize]..]);
            let mark = |&place: &u32| rest[place as usize];
            let mut places = &block.sources[a as usize][..];
            if a == Visited {
                marks.extend(repeat_n(Mark::ILLEGAL, block.landings.len()));
            } else {
                marks.extend(block.landings.iter().map(|&count| {
                    let jumps;
                    (jumps, places) = places.split_at(count.into());
                    let jumps = jumps.iter().map(mark);
                    if self.steps_back {
                        jumps.fold(Mark::ILLEGAL, |back, jump| {
                            self.rule[back.bit() | jump.bit()]
                        })
                    } else {
                        self.rule[Mark::set(jumps)]
                    }
                }));
            }
            marks.extend(places.iter().map(mark));
        }
        Ok(Known {
            support: shift.support,
            items: Mark::pack(&marks),
        })
    }
}
