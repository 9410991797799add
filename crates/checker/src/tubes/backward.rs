//! Finds every vector V(r, y) of a lap, by putting one letter after another in front of y.

use super::circuit::Gate;
use super::forward::Forward;
use super::lap::Lap;
use crate::claim::Question;
use crate::error::Result;
use crate::found::{Found, insert};
use crate::kotzig::Mark;
use crate::limits::Budget;

/// The vectors of a lap, numbered for each state of its guard.
pub struct Backward {
    /// For a state r, how many there are.
    pub counts: Vec<usize>,
    /// For r: V(r, empty), if r accepts.
    pub ends: Vec<Option<u32>>,
    /// For r, its edge σ, and V(r·σ, y): V(r, σy).
    pub before: Vec<Vec<Vec<u32>>>,
    /// For V(0, y): the marks of the roots.
    pub roots: Vec<Vec<Mark>>,
}

/// A state of the next lap's automaton, and a control.
type Node = (usize, usize);

/// Works out V(r, σy). Its registers hold V(r·σ, y), and then the result of each gate.
struct Program {
    gates: Vec<Gate<()>>,
    /// The register of each node.
    outputs: Vec<u32>,
}

impl Backward {
    /// Plays `lap` on top of `next`.
    pub fn new(lap: &Lap, next: &Forward, question: Question, mut budget: Budget) -> Result<Self> {
        let (guard, rule) = (lap.guard, question.table());
        let (nodes, roots) = nodes(lap, next, &mut budget)?;
        let mut into = Vec::from_iter(nodes.iter().map(|_| Vec::new()));
        for (state, edges) in guard.next.iter().enumerate() {
            for (edge, &(letter, to)) in edges.iter().enumerate() {
                let ends = [&nodes[state], &nodes[to as usize]];
                let program = Program::new(lap, next, letter, ends, &mut budget)?;
                into[to as usize].push((state, edge, program));
            }
        }

        let mut vectors: Vec<Found<Box<[Mark]>>> = vec![Found::default(); nodes.len()];
        let mut waiting = std::collections::VecDeque::new();
        let mut ends = vec![None; nodes.len()];
        for state in (0..nodes.len()).filter(|&state| guard.accepts[state]) {
            let marks =
                (nodes[state].iter()).map(|&(q, control)| next.says(q, lap.entry_of[&control]));
            ends[state] = Some(insert(&mut vectors[state], marks.collect(), &mut budget)? as u32);
            waiting.push_back((state, 0));
        }
        let mut before =
            Vec::from_iter(guard.next.iter().map(|edges| vec![Vec::new(); edges.len()]));
        let mut registers = Vec::new();
        // The vectors of one state come up in order, so each list of `before` grows in order.
        while let Some((to, index)) = waiting.pop_front() {
            for (state, edge, program) in &into[to] {
                let vector = program.run(&vectors[to][index], &rule, &mut registers);
                let (bytes, count) = (vector.len(), vectors[*state].len());
                let number = insert(&mut vectors[*state], vector, &mut budget)?;
                if number == count {
                    budget.take(bytes + 64 + 8 * into[*state].len())?;
                    waiting.push_back((*state, number));
                }
                before[*state][*edge].push(number as u32);
            }
            budget.poll()?;
        }
        let at_roots = |vector: &[Mark]| roots.iter().map(|&root| vector[root]).collect();
        Ok(Self {
            counts: vectors.iter().map(Found::len).collect(),
            ends,
            before,
            roots: vectors[0].iter().map(|vector| at_roots(vector)).collect(),
        })
    }

    /// Merges the vectors that no word in front of them tells apart at the roots.
    pub fn merged(self, lap: &Lap, mut budget: Budget) -> Result<Self> {
        let mut classes = Vec::from_iter(self.counts.iter().map(|&count| vec![0; count]));
        let mut counts = Vec::from_iter(self.counts.iter().map(|&count| count.min(1)));
        counts[0] = refine(&mut classes[0], |vector| &self.roots[vector]);
        loop {
            let total: usize = counts.iter().sum();
            for (state, edges) in lap.guard.next.iter().enumerate() {
                budget.poll()?;
                for (&(_, to), before) in edges.iter().zip(&self.before[state]) {
                    let keys = Vec::from_iter(before.iter().map(|&v| classes[state][v as usize]));
                    counts[to as usize] = refine(&mut classes[to as usize], |vector| keys[vector]);
                }
            }
            if total == counts.iter().sum::<usize>() {
                break;
            }
        }
        let mut merged = Self {
            ends: Vec::new(),
            before: Vec::new(),
            roots: vec![Vec::new(); counts[0]],
            counts,
        };
        for (marks, &class) in self.roots.into_iter().zip(&classes[0]) {
            merged.roots[class as usize] = marks;
        }
        for (state, edges) in lap.guard.next.iter().enumerate() {
            let class = |vector: u32| classes[state][vector as usize];
            let mut lists = Vec::new();
            for (&(_, to), before) in edges.iter().zip(&self.before[state]) {
                budget.take_each(before.len(), 4)?;
                let mut list = vec![0; merged.counts[to as usize]];
                for (&from, &vector) in classes[to as usize].iter().zip(before) {
                    list[from as usize] = class(vector);
                }
                lists.push(list);
            }
            merged.before.push(lists);
            merged.ends.push(self.ends[state].map(class));
        }
        Ok(merged)
    }
}

/// Splits `classes` by `key`, and returns how many there are then.
fn refine<K: std::hash::Hash + Eq>(classes: &mut [u32], key: impl Fn(usize) -> K) -> usize {
    let mut found = Found::default();
    for (index, class) in classes.iter_mut().enumerate() {
        *class = found.insert_full((*class, key(index))).0 as u32;
    }
    found.len()
}

/// The nodes that can come with each state of the guard, and the places of the roots among those of state 0.
fn nodes(lap: &Lap, next: &Forward, budget: &mut Budget) -> Result<(Vec<Found<Node>>, Vec<usize>)> {
    let mut nodes = vec![Found::default(); lap.guard.next.len()];
    let mut roots = Vec::new();
    for (written, control) in &lap.roots {
        let q = (written.iter()).fold(0, |q, &letter| next.after(q, letter));
        roots.push(insert(&mut nodes[0], (q, *control), budget)?);
    }
    let mut waiting = Vec::from_iter(nodes[0].iter().map(|&node| (0, node)));
    while let Some((state, (q, control))) = waiting.pop() {
        budget.poll()?;
        for &(letter, to) in &lap.guard.next[state] {
            let found = &mut nodes[to as usize];
            for &(written, control) in lap.circuits[&(control, letter)].exits() {
                let (node, count) = ((next.after(q, written), control), found.len());
                if insert(found, node, budget)? == count {
                    waiting.push((to as usize, node));
                }
            }
        }
    }
    Ok((nodes, roots))
}

impl Program {
    fn new(
        lap: &Lap,
        next: &Forward,
        letter: u8,
        [from, to]: [&Found<Node>; 2],
        budget: &mut Budget,
    ) -> Result<Self> {
        let (mut gates, mut outputs) = (Found::default(), Vec::new());
        let mut scratch = *budget;
        for &(q, control) in from {
            let circuit = &lap.circuits[&(control, letter)];
            let mut registers: Vec<usize> = Vec::new();
            for gate in &circuit.gates {
                let gate = match gate {
                    Gate::Exit((written, control)) => {
                        let node = (next.after(q, *written), *control);
                        registers.extend(to.get_index_of(&node));
                        continue;
                    }
                    Gate::Known(mark) => Gate::Known(*mark),
                    Gate::Rule(moves) => Gate::Rule(moves.iter().map(|&g| registers[g]).collect()),
                };
                registers.push(to.len() + insert(&mut gates, gate, &mut scratch)?);
            }
            outputs.push(registers[circuit.outputs[0]] as u32);
        }
        budget.take(80 * gates.len() + 4 * outputs.len() + 64)?;
        let gates = gates.into_iter().collect();
        Ok(Self { gates, outputs })
    }

    fn run(&self, vector: &[Mark], rule: &[Mark], registers: &mut Vec<Mark>) -> Box<[Mark]> {
        registers.clear();
        registers.extend(vector);
        for gate in &self.gates {
            registers.push(match gate {
                Gate::Rule(moves) => rule[Mark::set(moves.iter().map(|&at| registers[at]))],
                Gate::Known(mark) => *mark,
                Gate::Exit(()) => Mark::UNKNOWN,
            });
        }
        (self.outputs.iter().map(|&at| registers[at as usize])).collect()
    }
}
