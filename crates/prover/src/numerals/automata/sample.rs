//! From all the members of a set that have short numerals, to a guess at the whole set.
//!
//! The guess is that of Trakhtenbrot and Barzdin: two prefixes lead to one state if the sample
//! shows no ending that tells them apart. If the set has an automaton, this is it as soon as the
//! numerals are long enough to reach each transition and then to tell its state from all others.

use modnim_solver::Reservation;

use super::interner::Interner;
use super::{DEAD, Set, Sets, Stop, Track};

/// The end of a member's word.
const END: u32 = 1;

/// Collects the members that have at most `length` digits on every track.
pub struct Members<'a> {
    sets: Sets<'a>,
    tracks: Vec<Track>,
    length: usize,
    bits: usize,
    /// For each number that is short enough, its digits, a column apart.
    spread: Vec<u128>,
    words: Vec<u128>,
    memory: Reservation,
}

/// The words of the members, all of one length, as a decision diagram.
pub struct Sample {
    tracks: Vec<Track>,
    nodes: Interner,
    /// For each r up to the length, the node after all but r columns of zeros.
    start: Vec<u32>,
}

impl<'a> Members<'a> {
    pub fn new(sets: Sets<'a>, tracks: Vec<Track>, length: usize) -> Result<Self, Stop> {
        let bits = (sets.system.radix() - 1).ilog2() as usize + 1;
        let side = sets.system.side(length).ok_or(Stop::Work)?;
        if bits * tracks.len() * length > 127 {
            return Err(Stop::Work);
        }
        sets.work.spend((side as usize).saturating_mul(length))?;
        let memory = sets.work.budget.reserve(16 * side as usize)?;
        let spread = |number| {
            let digits = sets.system.digits(number).into_iter();
            digits.fold(0, |word, digit| {
                word << (bits * tracks.len()) | u128::from(digit)
            })
        };
        Ok(Members {
            spread: (0..side).map(spread).collect(),
            words: Vec::new(),
            sets,
            tracks,
            length,
            bits,
            memory,
        })
    }

    /// Adds the member `numbers`, unless one of them is too long.
    pub fn add(&mut self, numbers: impl IntoIterator<Item = u64>) -> Result<(), Stop> {
        let push = |word: u128, number| Some(word << self.bits | self.spread.get(number as usize)?);
        if let Some(word) = numbers.into_iter().try_fold(0, push) {
            if self.words.len() == self.words.capacity() {
                self.memory
                    .resize(16 * (self.spread.len() + 3 * self.words.len()))?;
            }
            self.words.push(word);
        }
        self.sets.work.spend(1)
    }

    pub fn sample(mut self) -> Result<Sample, Stop> {
        self.words.sort_unstable();
        let mut nodes = Interner::default();
        nodes.number(&[]);
        nodes.number(&[END]);
        let mut start =
            vec![self.node(&self.words, self.length * self.tracks.len(), &mut nodes)?];
        for _ in 0..self.length {
            let zero = |node, _| child(&nodes, node, 0);
            start.insert(0, self.tracks.iter().fold(start[0], zero));
        }
        Ok(Sample {
            tracks: self.tracks,
            nodes,
            start,
        })
    }

    /// The node of `words`, which agree but for their last `digits` digits.
    fn node(&self, mut words: &[u128], digits: usize, nodes: &mut Interner) -> Result<u32, Stop> {
        if words.is_empty() {
            return Ok(DEAD);
        } else if digits == 0 {
            return Ok(END);
        }
        self.sets.work.spend(1)?;
        let digit = |word: &u128| (word >> (self.bits * (digits - 1))) as usize % (1 << self.bits);
        let mut children = [DEAD; 16];
        while let Some(first) = words.first().map(digit) {
            let (these, rest) = words.split_at(words.partition_point(|word| digit(word) == first));
            children[first] = self.node(these, digits - 1, nodes)?;
            words = rest;
        }
        Ok(nodes.number(&children[..self.sets.system.radix()]))
    }
}

fn child(nodes: &Interner, node: u32, digit: usize) -> u32 {
    nodes.get(node as usize).get(digit).copied().unwrap_or(DEAD)
}

impl Sample {
    /// The set of just these members.
    pub fn exact(&self, sets: Sets) -> Result<Set, Stop> {
        self.automaton(sets, &mut |_| {})
    }

    /// A set with these members and no other as short, that has few states.
    pub fn guess(&self, sets: Sets) -> Result<Set, Stop> {
        // For each beginning of a state's list, the first state that has it.
        let (mut beginnings, mut owners, mut states) =
            (Interner::default(), Vec::new(), Vec::new());
        let mut merge = |endings: &mut Vec<u32>| {
            if let Some(&owner) = owners.get(beginnings.number(endings) as usize) {
                return endings.clone_from(&states[owner]);
            }
            for end in 1..endings.len() {
                beginnings.number(&endings[..end]);
            }
            owners.resize(beginnings.len(), states.len());
            states.push(endings.clone());
        };
        merge(&mut self.start.clone());
        let guess = self.automaton(sets, &mut merge)?;
        sets.and(&guess, &sets.everything(self.tracks.clone())?)
    }

    /// A state is what the sample shows of a prefix: for each r, the node of its endings of r
    /// columns. `merge` may replace it after each column.
    fn automaton(&self, sets: Sets, merge: &mut dyn FnMut(&mut Vec<u32>)) -> Result<Set, Stop> {
        // One more entry, at the end, says whether all the digits so far are zeros.
        let start = [&self.start[..], &[1]].concat();
        let step = |layer: usize, state: &[u32], digit, next: &mut Vec<u32>| {
            let (endings, zeros) = (
                &state[..state.len() - 1],
                digit == 0 && state.ends_with(&[1]),
            );
            let longer = &endings[usize::from(layer == 0)..];
            next.extend(longer.iter().map(|&node| child(&self.nodes, node, digit)));
            if !zeros && next.iter().all(|&node| node == DEAD) {
                return next.clear();
            }
            match (layer + 1 == self.tracks.len(), zeros) {
                (true, true) => next.clone_from(&self.start),
                (true, false) => merge(next),
                _ => {}
            }
            next.push(zeros.into());
        };
        sets.unfold(self.tracks.clone(), &start, step, |endings| {
            endings[0] == END
        })
    }
}
