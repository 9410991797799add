//! The members of a set, one by one.

use smallvec::SmallVec;

use super::{DEAD, Set, Sets};

pub type Numbers = SmallVec<[u64; 6]>;

/// A list is cut off after this many columns of digits have been tried.
pub const MOST_COLUMNS: usize = 1 << 25;

/// Lists the members of a set that start with given numbers.
pub struct Lister {
    set: Set,
    /// How many more digits than those the other numbers can have.
    spare: usize,
    radix: usize,
    places: Vec<u64>,
}

impl Lister {
    pub fn new(sets: Sets, set: Set, given: usize) -> Self {
        // Follow the columns whose given digits are 0. If they go round, the members never end, and
        // a few digits have to do.
        let (mut spare, mut states) = (0, vec![set.start()]);
        while spare < 40 && given < set.tracks().len() {
            for layer in 0..set.tracks().len() {
                let digits = if layer < given {
                    1
                } else {
                    sets.system.radix()
                };
                let next = |&state: &u32| (0..digits).map(move |digit| (state, digit));
                states = states
                    .iter()
                    .flat_map(next)
                    .map(|(s, d)| set.next(layer, s, d))
                    .collect();
                states.sort_unstable();
                states.dedup();
            }
            states.retain(|&state| state != DEAD && state != set.start());
            if states.is_empty() {
                break;
            }
            spare += 1;
        }
        Lister {
            set,
            spare: if spare == 40 { 2 } else { spare },
            radix: sets.system.radix(),
            places: (0..)
                .map_while(|length| sets.system.side(length).filter(|&p| p < 1 << 48))
                .collect(),
        }
    }

    /// Calls `visit` with the other numbers of each member, of `length` digits if that is given,
    /// until it returns false. Returns the columns tried.
    pub fn each(
        &self,
        given: &[u64],
        length: Option<usize>,
        visit: &mut dyn FnMut(&[u64]) -> bool,
    ) -> usize {
        let largest = given.iter().copied().max().unwrap_or(0);
        let length =
            length.unwrap_or_else(|| self.places.partition_point(|&p| p <= largest) + self.spare);
        let mut walk = Walk {
            lister: self,
            given: given.len(),
            digits: SmallVec::new(),
            numbers: SmallVec::from_elem(0, self.set.tracks().len() - given.len()),
            tried: 0,
            visit,
        };
        let (length, mut rest) = (length.min(self.places.len()), Numbers::from_slice(given));
        walk.digits.resize(length * given.len(), 0);
        for place in (0..length).rev() {
            for (track, rest) in rest.iter_mut().enumerate() {
                while *rest >= self.places[place]
                    && usize::from(walk.digits[place * given.len() + track]) + 1 < self.radix
                {
                    *rest -= self.places[place];
                    walk.digits[place * given.len() + track] += 1;
                }
            }
        }
        walk.column(self.set.start(), length);
        walk.tried
    }
}

struct Walk<'a> {
    lister: &'a Lister,
    given: usize,
    digits: SmallVec<[u8; 64]>,
    numbers: Numbers,
    tried: usize,
    visit: &'a mut dyn FnMut(&[u64]) -> bool,
}

impl Walk<'_> {
    fn column(&mut self, mut state: u32, left: usize) -> bool {
        let set = &self.lister.set;
        if left == 0 {
            return !set.accepts(state) || (self.visit)(&self.numbers);
        }
        for (layer, &digit) in self.digits[(left - 1) * self.given..][..self.given]
            .iter()
            .enumerate()
        {
            state = set.next(layer, state, digit.into());
        }
        self.tried += 1;
        state == DEAD || (self.tried < MOST_COLUMNS && self.choose(state, left - 1, 0))
    }

    fn choose(&mut self, state: u32, place: usize, track: usize) -> bool {
        if track == self.numbers.len() {
            return self.column(state, place);
        }
        let before = self.numbers[track];
        for digit in 0..self.lister.radix {
            let next = self.lister.set.next(self.given + track, state, digit);
            self.numbers[track] = before + digit as u64 * self.lister.places[place];
            if next != DEAD && !self.choose(next, place, track + 1) {
                return false;
            }
        }
        self.numbers[track] = before;
        true
    }
}
