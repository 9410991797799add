//! Automata run side by side, and the same with some variables guessed.

use std::cmp::Reverse;

use super::dfa::State;
use super::node::{Atom, Var};
use crate::claim::Numerals;
use crate::error::Result;
use crate::found::{Found, insert};
use crate::limits::Budget;

/// The number of a list of states, one of each atom. The start is number 0.
pub type Tuple = u32;

/// Accepts where all its atoms hold. Its letters are Σ digitᵢ·radixⁱ over its variables.
pub struct Product {
    parts: Vec<Part>,
    letters: usize,
    /// For each letter, the column that each part reads.
    columns: Vec<u32>,
    tuples: Found<Box<[State]>>,
}

struct Part {
    atom: Atom,
    /// The state from which the atom can no longer hold.
    lost: Option<State>,
    /// Runs of this many letters agree on its variables.
    run: usize,
}

impl Product {
    pub fn new(
        numerals: Numerals,
        atoms: Vec<Atom>,
        vars: &[Var],
        budget: &mut Budget,
    ) -> Result<Self> {
        let track = |var: Var| vars.iter().position(|&v| v == var).expect("all are listed");
        let part = |atom: Atom| {
            let first = atom.weights.iter().map(|&(var, _)| track(var)).min();
            Part {
                lost: atom.dfa.sink(atom.negated),
                run: numerals.radix().pow(first.unwrap_or(vars.len()) as u32),

                atom,
            }
        };
        let mut parts = Vec::from_iter(atoms.into_iter().map(part));
        parts.sort_by_key(|part| Reverse(part.run));

        let letters = numerals.radix().pow(vars.len() as u32);
        budget.take_each(letters, 4 * parts.len() + 96)?;
        let mut columns = vec![0; letters * parts.len()];
        for (index, Part { atom, .. }) in parts.iter().enumerate() {
            budget.poll()?;
            let mut inputs = vec![0];
            for &var in vars {
                let weights = atom.weights.iter().filter(|&&(v, _)| v == var);
                let weight: i64 = weights.map(|&(_, weight)| weight).sum();
                let with = |digit| inputs.iter().map(move |input| input + digit * weight);
                inputs = (0..numerals.radix() as i64).flat_map(with).collect();
            }
            for (letter, input) in inputs.into_iter().enumerate() {
                columns[letter * parts.len() + index] = atom.dfa.column(input) as u32;
            }
        }
        let tuples = Found::from_iter([vec![0; parts.len()].into()]);
        Ok(Self {
            parts,
            letters,
            columns,
            tuples,
        })
    }

    fn accepts(&self, tuple: Tuple) -> bool {
        let mut states = self.parts.iter().zip(&self.tuples[tuple as usize]);
        states.all(|(Part { atom, .. }, &state)| atom.dfa.accepts(state) != atom.negated)
    }

    /// A shortest word that it accepts.
    pub fn word(&mut self, budget: &mut Budget) -> Result<Option<Vec<usize>>> {
        // For each tuple, the one from which it was first reached, and the letter.
        let mut ways = vec![(0, 0)];
        let mut tuple = 0;
        while !self.accepts(tuple) {
            for (letter, next) in self.step(tuple, budget)? {
                if next as usize == ways.len() {
                    ways.push((tuple, letter));
                }
            }
            tuple += 1;
            if tuple as usize == ways.len() {
                return Ok(None);
            }
        }
        let path = std::iter::successors(Some(tuple), |&t| Some(ways[t as usize].0));
        let mut word = Vec::from_iter(path.take_while(|&t| t > 0).map(|t| ways[t as usize].1));
        word.reverse();
        Ok(Some(word))
    }

    /// True only if `greater` accepts every word that `lesser` does.
    fn includes(&self, greater: Tuple, lesser: Tuple) -> bool {
        let (greater, lesser) = (
            &self.tuples[greater as usize],
            &self.tuples[lesser as usize],
        );
        let mut states = self.parts.iter().zip(greater.iter().zip(lesser));
        states.all(|(Part { atom, .. }, (&g, &l))| match atom.negated {
            false => atom.dfa.includes(g, l),
            true => atom.dfa.includes(l, g),
        })
    }

    /// Each letter after which no atom is lost, with the tuple that it leads to.
    fn step(&mut self, tuple: Tuple, budget: &mut Budget) -> Result<Vec<(usize, Tuple)>> {
        budget.poll()?;
        let states = self.parts.iter().zip(&self.tuples[tuple as usize]);
        let rows = Vec::from_iter(states.map(|(part, &state)| part.atom.dfa.row(state)));
        let (mut successors, mut next, mut letter) = (Vec::new(), vec![0; rows.len()], 0);
        'letters: while letter < self.letters {
            let columns = &self.columns[letter * rows.len()..];
            for (index, part) in self.parts.iter().enumerate() {
                next[index] = rows[index][columns[index] as usize];
                if Some(next[index]) == part.lost {
                    letter += part.run - letter % part.run;
                    continue 'letters;
                }
            }
            let number = match self.tuples.get_index_of(&next[..]) {
                Some(number) => number,
                None => {
                    budget.take(4 * next.len() + 128)?;
                    insert(&mut self.tuples, next[..].into(), budget)?
                }
            };
            successors.push((letter, number as Tuple));
            letter += 1;
        }
        Ok(successors)
    }
}

/// Reads the first variables of a product, and guesses the others. Its state is the set of tuples
/// that the guesses lead to, less any whose words another of them accepts too.
pub struct Projection {
    product: Product,
    letters: usize,
    /// For each tuple: pairs of a letter and a tuple that it can lead to, in order.
    moves: Vec<Vec<(u32, Tuple)>>,
}

impl Projection {
    /// The variables that are read have `letters` letters.
    pub fn new(product: Product, letters: usize, budget: &mut Budget) -> Result<Self> {
        let mut projection = Self {
            product,
            letters,
            moves: Vec::new(),
        };
        projection.explore(budget)?;
        Ok(projection)
    }

    /// The guessed numbers may be longer than the others, which then start with more zeros.
    pub fn start(&self, budget: &mut Budget) -> Result<Vec<Tuple>> {
        let (mut reached, mut done) = (Found::from_iter([0]), 0);
        while let Some(&tuple) = reached.get_index(done) {
            for &(_, next) in self.moves[tuple as usize].iter().filter(|m| m.0 == 0) {
                insert(&mut reached, next, budget)?;
            }
            done += 1;
        }
        let mut set = Vec::new();
        for tuple in reached {
            budget.poll()?;
            self.add(&mut set, tuple);
        }
        Ok(set)
    }

    pub fn accepts(&self, set: &[Tuple]) -> bool {
        set.iter().any(|&tuple| self.product.accepts(tuple))
    }

    /// The set after each letter.
    pub fn step(&self, set: &[Tuple], budget: &Budget) -> Result<Vec<Vec<Tuple>>> {
        let mut sets = vec![Vec::new(); self.letters];
        for &tuple in set {
            budget.poll()?;
            for &(letter, next) in &self.moves[tuple as usize] {
                self.add(&mut sets[letter as usize], next);
            }
        }
        Ok(sets)
    }

    fn covers(&self, set: &[Tuple], tuple: Tuple) -> bool {
        set.contains(&tuple) || set.iter().any(|&t| self.product.includes(t, tuple))
    }

    /// Sets are kept in increasing order, so that equal ones look alike.
    fn add(&self, set: &mut Vec<Tuple>, tuple: Tuple) {
        if !self.covers(set, tuple) {
            set.retain(|&t| !self.product.includes(tuple, t));
            set.insert(set.partition_point(|&t| t < tuple), tuple);
        }
    }

    /// Finds the moves of every tuple, but for those to a tuple that accepts nothing.
    fn explore(&mut self, budget: &mut Budget) -> Result<()> {
        let mut before: Vec<Vec<Tuple>> = Vec::new();
        while self.moves.len() < self.product.tuples.len() {
            let tuple = self.moves.len() as Tuple;
            let mut sets = vec![Vec::new(); self.letters];
            for (letter, next) in self.product.step(tuple, budget)? {
                self.add(&mut sets[letter % self.letters], next);
            }
            let pairs = sets.iter().zip(0..);
            let pairs = pairs.flat_map(|(set, letter)| set.iter().map(move |&next| (letter, next)));
            let pairs = Vec::from_iter(pairs);
            budget.take_each(pairs.capacity() + 16, 16)?;
            before.resize(self.product.tuples.len(), Vec::new());
            pairs
                .iter()
                .for_each(|&(_, next)| before[next as usize].push(tuple));
            self.moves.push(pairs);
        }
        let mut live = vec![false; before.len()];
        let mut waiting =
            Vec::from_iter((0..live.len() as Tuple).filter(|&t| self.product.accepts(t)));
        while let Some(tuple) = waiting.pop() {
            if !std::mem::replace(&mut live[tuple as usize], true) {
                waiting.extend(std::mem::take(&mut before[tuple as usize]));
            }
        }
        for moves in &mut self.moves {
            moves.retain(|&(_, next)| live[next as usize]);
        }
        Ok(())
    }
}
