//! Looks for a word that a product accepts, and that none of some projections does.
//!
//! A *case* is the product's tuple with each projection's set. If a case has the same tuple as an
//! earlier one, and its sets accept all that the earlier sets do, then any word that succeeds from it
//! succeeds from the earlier one too. So it need not be followed.

use super::product::{Product, Projection, Tuple};
use crate::claim::Numerals;
use crate::error::Result;
use crate::found::{Found, insert};
use crate::limits::Budget;

/// A projection, with the numbers that stand for its sets.
struct Other {
    projection: Projection,
    /// The product's tracks that it reads.
    tracks: Vec<usize>,
    sets: Found<Vec<Tuple>>,
    /// For each set, once it is needed, the set after each letter.
    next: Vec<Vec<u32>>,
}

impl Other {
    fn after(&mut self, set: u32, letter: usize, budget: &mut Budget) -> Result<u32> {
        let set = set as usize;
        self.next.resize(self.sets.len(), Vec::new());
        if self.next[set].is_empty() {
            let successors = self.projection.step(&self.sets[set], budget)?;
            let mut bytes = 8 * successors.len();
            for successor in successors {
                let (count, size) = (self.sets.len(), 4 * successor.capacity() + 128);
                self.next[set].push(insert(&mut self.sets, successor, budget)? as u32);
                bytes += size * (self.sets.len() - count);
            }
            budget.take(bytes)?;
        }
        Ok(self.next[set][letter])
    }

    fn includes(&self, greater: u32, lesser: u32) -> bool {
        let set = |number: u32| &self.sets[number as usize];
        greater == lesser || self.projection.includes(set(greater), set(lesser))
    }
}

/// A shortest such word. Each projection comes with the tracks of the product that it reads.
pub fn search(
    numerals: Numerals,
    mut product: Product,
    projections: Vec<(Projection, Vec<usize>)>,
    mut budget: Budget,
) -> Result<Option<Vec<usize>>> {
    let mut others = Vec::new();
    for (mut projection, tracks) in projections {
        others.push(Other {
            sets: Found::from_iter([projection.start(&mut budget)?]),
            projection,
            tracks,
            next: Vec::new(),
        });
    }
    // A case lists its sets, and then its tuple.
    let count = others.len();
    let mut seen = Found::from_iter([vec![0; count + 1]]);
    // The cases to follow: each with the place of the one before it here, and the letter between.
    let mut queue = vec![(0, 0, 0)];
    // For each tuple, the cases that no other has made needless.
    let mut least: Vec<Vec<usize>> = vec![vec![0]];
    let mut done = 0;
    while let Some(&(number, ..)) = queue.get(done) {
        let case = seen[number].clone();
        let accepts =
            |(other, &set): (&Other, &u32)| other.projection.accepts(&other.sets[set as usize]);
        if product.accepts(case[count]) && !others.iter().zip(&case).any(accepts) {
            let path = std::iter::successors(Some(done), |&place| Some(queue[place].1));
            let mut word = Vec::from_iter(path.take_while(|&p| p > 0).map(|p| queue[p].2));
            word.reverse();
            return Ok(Some(word));
        }
        let mut next = case.clone();
        for (letter, tuple) in product.step(case[count], &mut budget)? {
            for (index, other) in others.iter_mut().enumerate() {
                let digits = other
                    .tracks
                    .iter()
                    .rev()
                    .map(|&t| numerals.digit(letter, t));
                let own = digits.fold(0, |own, digit| own * numerals.radix() + digit as usize);
                next[index] = other.after(case[index], own, &mut budget)?;
            }
            next[count] = tuple;
            if seen.contains(&next) {
                continue;
            }
            budget.take(4 * next.len() + 256)?;
            let number = insert(&mut seen, next.clone(), &mut budget)?;
            let includes = |greater: usize, lesser: usize| {
                let sets = seen[greater].iter().zip(&seen[lesser]);
                (others.iter().zip(sets)).all(|(other, (&g, &l))| other.includes(g, l))
            };
            least.resize(least.len().max(tuple as usize + 1), Vec::new());
            let rivals = &mut least[tuple as usize];
            if !rivals.iter().any(|&rival| includes(number, rival)) {
                rivals.retain(|&rival| !includes(rival, number));
                rivals.push(number);
                queue.push((number, done, letter));
            }
        }
        done += 1;
    }
    Ok(None)
}
