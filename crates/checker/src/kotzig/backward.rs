//! Check 1 of a lap: `backward` says only what follows from playing the lap out.
//!
//! The node (r, q, c, d) is the middle of a lap. The guard is in state r; the next lap's automaton
//! is in state q, after the board as this lap has left it, but for c free cells that the token may
//! still step back on; and the token is to be put on the d-th cell of the unread rest y. Without a
//! step back, c is 0. V(y) gives each node its mark.
//!
//! The nodes with the same r and d make a *block*. V(y) is stored as the support of the guard, which
//! is the states r that accept y, and for each r and d in turn the number of that block's marks. All
//! other marks are `?`. A block depends on few others, and the same marks come up again and again, so
//! each is worked out once.

use foldhash::HashMap;

use super::automaton::Letter::{Free, Visited};
use super::automaton::{Automaton, LETTERS, Letter, MAX_SPAN, State};
use super::explore::{Knowledge, Known, explore};
use super::lists::Lists;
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
    let mut blocks = Vec::new();
    for (r, d) in (0..guard.dead()).flat_map(|r| (1..=rules.ahead as u8).map(move |d| (r, d))) {
        let own = block(&nodes[r as usize], d);
        // Room for the places below, and for a few vectors in the making.
        budget.take_each(own.len() + 32, 8 * (rules.ahead + 2))?;
        blocks.push(LETTERS.map(|letter| {
            let sources = own.iter().map(|&node| sources(rules, next, node, letter));
            Recipe::new(sources, &nodes[guard.next(r, letter) as usize])
        }));
    }

    let root = |&(r, node): &(State, Node)| {
        Some((
            r,
            block(&nodes[r as usize], node.d)
                .binary_search(&node)
                .ok()?,
        ))
    };
    let mut play = Play {
        backward,
        roots: roots.iter().map(root).collect(),
        supports: Supports::new(guard, &mut budget)?,
        blocks: Blocks {
            ahead: rules.ahead,
            steps_back: rules.steps_back(),
            rule: rules.question.table(),
            recipes: blocks,
            marks: Lists::default(),
            reads: Lists::default(),
            answers: HashMap::default(),
        },
    };
    let mut items = Vec::new();
    for &r in play.supports.states(0) {
        for d in 1..=rules.ahead as u8 {
            let marks = block(&nodes[r as usize], d)
                .iter()
                .map(|&Node { d, c, q }| match d {
                    1 => Mark::ILLEGAL,
                    _ => next.says(next.repeat(q, Free, c))[usize::from(d) - 2],
                });
            let packed = Mark::pack(&Vec::from_iter(marks));
            items.push(play.blocks.marks.number(&packed, &mut budget)?);
        }
    }
    explore(backward, 0, Known { support: 0, items }, &mut play, budget)
}

/// Those of `nodes`, which are in order, that have this d.
fn block(nodes: &[Node], d: u8) -> &[Node] {
    &nodes[nodes.partition_point(|node| node.d < d)..nodes.partition_point(|node| node.d <= d)]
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
) -> Result<Vec<Vec<Node>>> {
    let states = guard.dead() as usize + 1;
    budget.take_each(states, size_of::<(Found<Node>, Vec<Node>)>())?;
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
    let sorted = |nodes: Found<Node>| {
        budget.poll()?;
        let mut nodes = Vec::from_iter(nodes);
        nodes.sort_unstable();
        Ok(nodes)
    };
    nodes.into_iter().map(sorted).collect()
}

/// How a block of a y gets its marks from the blocks of y that have the state r·a.
struct Recipe {
    /// The d of each block that it reads, with that block's length.
    reads: Vec<(u8, usize)>,
    /// The number of `sources` of each node.
    counts: Vec<u8>,
    /// The `sources` of each node in turn, as places in those blocks laid end to end.
    places: Vec<u32>,
}

impl Recipe {
    /// `after` are the nodes of r·a. The dead state has none. It accepts nothing, so its recipes are
    /// never followed.
    fn new(sources: impl Iterator<Item = Vec<Node>>, after: &[Node]) -> Self {
        let (mut reads, mut counts, mut places) = (Vec::new(), Vec::new(), Vec::new());
        for sources in sources {
            counts.push(sources.len() as u8);
            for node in sources {
                let block = block(after, node.d);
                if !reads.contains(&(node.d, block.len())) {
                    reads.push((node.d, block.len()));
                }
                let before = reads.iter().take_while(|(d, _)| *d != node.d);
                let offset: usize = before.map(|(_, length)| length).sum();
                places.extend(
                    block
                        .binary_search(&node)
                        .map(|place| (offset + place) as u32),
                );
            }
        }
        Self {
            reads,
            counts,
            places,
        }
    }
}

struct Blocks {
    ahead: usize,
    steps_back: bool,
    rule: Vec<Mark>,
    /// For each r and d in turn, and each letter.
    recipes: Vec<[Recipe; 2]>,
    /// The marks of blocks, packed, by number.
    marks: Lists<u8>,
    /// The lists of blocks that landings have read, by number.
    reads: Lists<u32>,
    /// The block that a recipe gave, by the recipe and the block or list that it read.
    answers: HashMap<(State, u8, Letter, u32), u32>,
}

impl Blocks {
    /// The block (r, d) of a y, where `old` are the blocks of y that have the state r·a.
    fn after(
        &mut self,
        r: State,
        d: usize,
        a: Letter,
        old: &[u32],
        budget: &mut Budget,
    ) -> Result<u32> {
        let recipe = &self.recipes[r as usize * self.ahead + d - 1][a as usize];
        let block = |&(d, _): &(u8, usize)| old[usize::from(d) - 1];
        let read = match &recipe.reads[..] {
            [] => 0,
            [one] => block(one),
            many => (self.reads).number(&Vec::from_iter(many.iter().map(block)), budget)?,
        };
        let key = (r, d as u8, a, read);
        if let Some(&answer) = self.answers.get(&key) {
            return Ok(answer);
        }
        let marks = self.follow(recipe, d, a, old);
        let answer = self.marks.number(&Mark::pack(&marks), budget)?;
        if self.answers.len() == self.answers.capacity() {
            // The table doubles, and a slot takes 17 bytes.
            budget.take_each(2 * (self.answers.len() + 4), 20)?;
        }
        self.answers.insert(key, answer);
        Ok(answer)
    }

    /// The marks that the `recipe` for d and a gives.
    fn follow(&self, recipe: &Recipe, d: usize, a: Letter, old: &[u32]) -> Vec<Mark> {
        let mut known = Vec::new();
        for &(d, length) in &recipe.reads {
            let packed = self.marks.get(old[usize::from(d) - 1]);
            let pairs = Vec::from_iter(packed.iter().map(|&byte| Mark::unpack(byte)));
            known.extend_from_slice(&pairs.as_flattened()[..length]);
        }
        let mark = |&place: &u32| known[place as usize];
        let mut places = &recipe.places[..];
        let landing = |&count: &u8| {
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
        };
        match (d, a) {
            (1, Visited) => vec![Mark::ILLEGAL; recipe.counts.len()],
            (1, Free) => recipe.counts.iter().map(landing).collect(),
            _ => recipe.places.iter().map(mark).collect(),
        }
    }
}

struct Play<'a> {
    backward: &'a Automaton,
    /// For each entry d, its r and its place in the block (r, d); `None` if r is dead.
    roots: Vec<Option<(State, usize)>>,
    supports: Supports,
    blocks: Blocks,
}

impl Knowledge<u32> for Play<'_> {
    fn test(&self, state: State, v: &Known<u32>) -> Result<()> {
        let accepting = self.supports.states(v.support);
        for ((claimed, root), entry) in self.backward.says(state).iter().zip(&self.roots).zip(1..) {
            let mark = |(r, place): (State, usize)| {
                let block =
                    v.items[accepting.binary_search(&r).ok()? * self.blocks.ahead + entry - 1];
                Some(Mark::unpack(self.blocks.marks.get(block)[place / 2])[place % 2])
            };
            let known = root.and_then(mark).unwrap_or(Mark::UNKNOWN);
            require!(
                claimed.follows_from(known),
                Wrong,
                "state {state} of `backward` says {claimed} of entry {entry}, and play gives {known}"
            );
        }
        Ok(())
    }

    fn advance(&mut self, v: &Known<u32>, a: Letter, budget: &mut Budget) -> Result<Known<u32>> {
        let (shift, accepting) = self.supports.shift(v.support, a, budget)?;
        let ahead = self.blocks.ahead;
        let mut items = Vec::with_capacity(accepting.len() * ahead);
        for (&r, &place) in accepting.iter().zip(&shift.places) {
            let old = &v.items[place as usize * ahead..][..ahead];
            for d in 1..=ahead {
                items.push(self.blocks.after(r, d, a, old, budget)?);
            }
        }
        Ok(Known {
            support: shift.support,
            items,
        })
    }
}
