//! From the boards that one lap can leave to the guard of the next.

use foldhash::HashMap;
use modnim_checker::Trails;
use modnim_checker::claim::Guard;
use modnim_solver::{Budget, Undecided};

/// Accepts free^m for every m ≡ `residue` (mod `modulus`).
pub fn free_rings(residue: u32, modulus: u32) -> Guard {
    Guard {
        next: (1..=modulus).map(|to| vec![(0, to % modulus)]).collect(),
        accepts: (0..modulus).map(|state| state == residue).collect(),
    }
}

/// The least automaton for the boards of `trails`, or `None` if there is no such board.
pub fn exact(mut trails: Trails, budget: &Budget) -> Result<Option<Guard>, Undecided> {
    let mut start = Vec::new();
    for (word, mut state) in std::mem::take(&mut trails.starts) {
        for &ring in word.iter().rev() {
            trails.next.push(vec![(ring, state)]);
            trails.accepts.push(false);
            state = trails.next.len() - 1;
        }
        start.push(state);
    }
    let is_live = live(&trails);
    let (classes, count) = classes(&trails.accepts, &trails.next, &is_live, budget)?;
    let mut members = vec![0; count];
    (classes.iter().enumerate()).for_each(|(state, &class)| members[class] = state);
    let set = |states: &mut dyn Iterator<Item = usize>| {
        let states = states.filter(|&state| is_live[state]);
        let mut set = Vec::from_iter(states.map(|state| members[classes[state]]));
        set.sort_unstable();
        set.dedup();
        set
    };

    let mut sets = vec![set(&mut start.into_iter())];
    if sets[0].is_empty() {
        return Ok(None);
    }
    let mut numbers = HashMap::from_iter([(sets[0].clone(), 0)]);
    let (mut next, mut accepts, mut held) = (Vec::new(), Vec::new(), Vec::new());
    while let Some(from) = sets.get(next.len()) {
        budget.check()?;
        accepts.push(from.iter().any(|&state| trails.accepts[state]));
        let mut edges = Vec::from_iter(from.iter().flat_map(|&state| &trails.next[state]));
        edges.sort_unstable();
        let mut row = Vec::new();
        for same in edges.chunk_by(|a, b| a.0 == b.0) {
            let to = set(&mut same.iter().map(|edge| edge.1));
            if to.is_empty() {
                continue;
            }
            if !numbers.contains_key(&to) {
                held.push(budget.reserve(16 * to.len() + 1024)?);
                numbers.insert(to.clone(), sets.len());
                sets.push(to.clone());
            }
            row.push((same[0].0, numbers[&to]));
        }
        next.push(row);
    }

    let (classes, count) = self::classes(&accepts, &next, &vec![true; next.len()], budget)?;
    let mut guard = Guard {
        next: vec![Vec::new(); count],
        accepts: vec![false; count],
    };
    for (state, &class) in classes.iter().enumerate() {
        let edges = next[state].iter();
        guard.next[class] = edges
            .map(|&(ring, to)| (ring, classes[to] as u32))
            .collect();
        guard.accepts[class] = accepts[state];
    }
    Ok(Some(guard))
}

/// The states from which some word is accepted.
fn live(trails: &Trails) -> Vec<bool> {
    let mut before = vec![Vec::new(); trails.next.len()];
    for (state, edges) in trails.next.iter().enumerate() {
        edges.iter().for_each(|&(_, to)| before[to].push(state));
    }
    let mut is_live = trails.accepts.clone();
    let mut waiting = Vec::from_iter((0..is_live.len()).filter(|&state| is_live[state]));
    while let Some(state) = waiting.pop() {
        for &from in &before[state] {
            if !std::mem::replace(&mut is_live[from], true) {
                waiting.push(from);
            }
        }
    }
    is_live
}

/// A class for each state, shared by those that can mimic each other, and the number of classes.
/// State 0 has class 0.
fn classes(
    accepts: &[bool],
    next: &[Vec<(u8, usize)>],
    is_live: &[bool],
    budget: &Budget,
) -> Result<(Vec<usize>, usize), Undecided> {
    let (mut classes, mut count) = (vec![0; next.len()], 0);
    loop {
        budget.check()?;
        let mut numbers = HashMap::default();
        let mut class = |(state, edges): (usize, &Vec<(u8, usize)>)| {
            let edges = edges.iter().filter(|edge| is_live[edge.1]);
            let mut edges = Vec::from_iter(edges.map(|&(ring, to)| (ring, classes[to])));
            edges.sort_unstable();
            edges.dedup();
            let fresh = numbers.len();
            *(numbers.entry((classes[state], accepts[state], edges))).or_insert(fresh)
        };
        classes = next.iter().enumerate().map(&mut class).collect();
        if numbers.len() == std::mem::replace(&mut count, numbers.len()) {
            return Ok((classes, count));
        }
    }
}
