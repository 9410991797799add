//! Members of a set.

use super::{DEAD, Set, Sets, Stop, Track};

impl Set {
    /// The first in alphabetical order of the shortest words that are accepted.
    pub fn shortest(&self) -> Option<Vec<u8>> {
        let mut state = self.table.accepts.iter().position(|&accepts| accepts)?;
        // The numbering is breadth-first, so the first entry that leads to a state is how it was
        // found.
        let mut word = Vec::new();
        while state != self.start() as usize {
            for layer in self.table.layers.iter().rev() {
                let entry = layer.iter().position(|&next| next as usize == state)?;
                word.push((entry % self.table.radix) as u8);
                state = entry / self.table.radix;
            }
            debug_assert_ne!(state, DEAD as usize);
        }
        word.reverse();
        Some(word)
    }
}

impl Sets<'_> {
    /// How many digits the numerals of a member need, at the least.
    pub fn nearest(self, set: &Set) -> Option<usize> {
        Some(set.shortest()?.len() / set.tracks.len().max(1))
    }

    /// Some member with short numerals, in the order of the tracks.
    pub fn member(self, set: &Set) -> Result<Option<Vec<u64>>, Stop> {
        let numbers = |word: Vec<u8>| {
            self.system
                .numbers(&word, set.tracks.len())
                .ok_or(Stop::Work)
        };
        set.shortest().map(numbers).transpose()
    }

    /// The least member, comparing the tracks `order` in turn, and its values on them.
    pub fn least(self, set: &Set, order: &[Track]) -> Result<Option<Vec<u64>>, Stop> {
        if set.is_empty() {
            return Ok(None);
        }
        let (mut set, mut least) = (self.widen(set, order)?, Vec::new());
        for &track in order {
            let others: Vec<Track> = set.tracks.iter().copied().filter(|&t| t != track).collect();
            let Some(value) = self.member(&self.exists(&set, &others)?)? else {
                return Ok(None);
            };
            set = self.fix(&set, track, value[0])?;
            least.push(value[0]);
        }
        Ok(Some(least))
    }

    /// The rest of the members that have `value` on `track`.
    pub fn fix(self, set: &Set, track: Track, value: u64) -> Result<Set, Stop> {
        self.exists(&self.and(set, &self.constant(track, value)?)?, &[track])
    }
}
