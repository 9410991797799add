//! Kearns and Vazirani's learner, with Rivest and Schapire's use of counterexamples.
//!
//! Each state has a word that leads to it. A tree of *endings* tells the states apart: a word is
//! sifted down it by asking the value of the word followed by each ending on the way.

use modnim_solver::{Budget, Undecided};
use smallvec::{SmallVec, smallvec};

use super::TwoWay;
use super::search::Search;
use super::word::Word;
use crate::automaton::{Automaton, LETTERS, Meter, State};
use crate::marks::Marks;

enum Node {
    Leaf(State),
    Test {
        ending: Word,
        children: SmallVec<[(Marks, usize); 2]>,
    },
}

struct Known {
    word: Word,
    says: Marks,
    leaf: usize,
    /// How far down the tree the word has been sifted with each letter after it.
    next: [usize; 2],
}

/// A guess at the automaton that can be improved.
pub struct Learner<'a> {
    search: Search<'a>,
    tree: Vec<Node>,
    states: Vec<Known>,
    held: Meter<'a>,
}

impl<'a> Learner<'a> {
    pub fn new(
        game: &'a TwoWay,
        positions: &'a Automaton,
        budget: &'a Budget,
    ) -> Result<Self, Undecided> {
        let root = Node::Test {
            ending: Word::default(),
            children: SmallVec::new(),
        };
        let mut learner = Learner {
            search: Search::new(game, positions, budget)?,
            tree: vec![root],
            states: Vec::new(),
            held: Meter::new(budget)?,
        };
        learner.sift(Word::default(), 0)?;
        Ok(learner)
    }

    /// The number of states so far.
    pub fn states(&self) -> usize {
        self.states.len()
    }

    /// The present guess.
    pub fn guess(&mut self) -> Result<Automaton, Undecided> {
        let mut guess = Automaton::default();
        while guess.len() < self.states.len() {
            let mut next = [0; 2];
            for letter in LETTERS {
                next[letter] = self.step(guess.len() as State, letter)?;
            }
            guess.says.push(self.states[guess.len()].says);
            guess.next.push(next);
        }
        Ok(guess)
    }

    /// Adds states until the guess is right about `word`.
    pub fn correct(&mut self, word: Word) -> Result<(), Undecided> {
        let truth = self.search.value(word)?;
        loop {
            let mut run = vec![0];
            for at in 0..word.len {
                run.push(self.step(run[at as usize], word.letter(at))?);
            }
            let known = |at: u32| &self.states[run[at as usize] as usize];
            if known(word.len).says == truth {
                return Ok(());
            }
            // Swap a front part of the word for the word of its state. That keeps the value for the
            // empty part and changes it for the whole, so some one letter makes the change.
            let (mut kept, mut changed, mut other) = (0, word.len, known(word.len).says);
            while changed - kept > 1 {
                let middle = kept.midpoint(changed);
                let swapped = known(middle).word.then(word.skip(middle))?;
                match self.search.value(swapped)? {
                    mark if mark == truth => kept = middle,
                    mark => (changed, other) = (middle, mark),
                }
            }
            let parted = known(kept).word.then(Word::single(word.letter(kept)))?;
            let (state, leaf) = (run[changed as usize], known(changed).leaf);
            let moved = self.tree.len();
            self.tree.push(Node::Leaf(state));
            self.states[state as usize].leaf = moved;
            self.tree[leaf] = Node::Test {
                ending: word.skip(changed),
                children: smallvec![(other, moved)],
            };
            self.sift(parted, leaf)?;
        }
    }

    fn step(&mut self, from: State, letter: usize) -> Result<State, Undecided> {
        let known = &self.states[from as usize];
        let word = known.word.then(Word::single(letter))?;
        let to = self.sift(word, known.next[letter])?;
        self.states[from as usize].next[letter] = self.states[to as usize].leaf;
        Ok(to)
    }

    /// The state at the leaf that `word` comes to from `node`; a new one if there is no such leaf.
    fn sift(&mut self, word: Word, mut node: usize) -> Result<State, Undecided> {
        loop {
            let leaf = self.tree.len();
            let (ending, children) = match &mut self.tree[node] {
                Node::Leaf(state) => return Ok(*state),
                Node::Test { ending, children } => (*ending, children),
            };
            let mark = self.search.value(word.then(ending)?)?;
            if let Some(&(_, child)) = children.iter().find(|child| child.0 == mark) {
                node = child;
                continue;
            }
            children.push((mark, leaf));
            self.held.tick(self.states.len() * 512)?;
            self.tree.push(Node::Leaf(self.states.len() as State));
            self.states.push(Known {
                word,
                says: self.search.value(word)?,
                leaf,
                next: [0; 2],
            });
            node = leaf;
        }
    }
}
