//! Numbers for short lists of numbers: the states of an automaton under construction.

/// Gives each distinct list the next number, from 0.
pub struct Interner {
    words: Vec<u32>,
    ends: Vec<usize>,
    /// Open addressing: the high half of a list's hash, and its number plus one.
    slots: Vec<(u32, u32)>,
}

impl Default for Interner {
    fn default() -> Self {
        Interner {
            words: Vec::new(),
            ends: vec![0],
            slots: vec![(0, 0); 16],
        }
    }
}

impl Interner {
    pub fn len(&self) -> usize {
        self.ends.len() - 1
    }

    pub fn get(&self, number: usize) -> &[u32] {
        &self.words[self.ends[number]..self.ends[number + 1]]
    }

    pub fn bytes(&self) -> usize {
        4 * self.words.capacity() + 8 * (self.ends.capacity() + self.slots.capacity())
    }

    pub fn clear(&mut self) {
        self.words.clear();
        self.ends.truncate(1);
        self.slots.fill((0, 0));
    }

    #[inline]
    pub fn number(&mut self, list: &[u32]) -> u32 {
        let mix = |hash: u64, &word| {
            (hash.rotate_left(29) ^ u64::from(word)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        };
        let hash = (list.iter().fold(1, mix) >> 32) as u32;
        let mut at = self.home(hash);
        while let (found, number @ 1..) = self.slots[at] {
            if found == hash && self.get(number as usize - 1).iter().eq(list) {
                return number - 1;
            }
            at = (at + 1) & (self.slots.len() - 1);
        }
        self.words.extend(list.iter().copied());
        self.ends.push(self.words.len());
        self.slots[at] = (hash, self.len() as u32);
        if 2 * self.len() > self.slots.len() {
            self.grow();
        }
        self.len() as u32 - 1
    }

    fn home(&self, hash: u32) -> usize {
        ((u64::from(hash) * self.slots.len() as u64) >> 32) as usize
    }

    #[cold]
    fn grow(&mut self) {
        let wider = vec![(0, 0); 4 * self.slots.len()];
        for slot in std::mem::replace(&mut self.slots, wider) {
            if slot.1 != 0 {
                let mut at = self.home(slot.0);
                while self.slots[at].1 != 0 {
                    at = (at + 1) & (self.slots.len() - 1);
                }
                self.slots[at] = slot;
            }
        }
    }
}
