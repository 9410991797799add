//! Intersection, union, difference and renaming.

use super::{DEAD, Set, Sets, Stop, Track};

impl Sets<'_> {
    pub fn and(self, left: &Set, right: &Set) -> Result<Set, Stop> {
        match (left.tracks.is_empty(), right.tracks.is_empty()) {
            (true, _) if !left.is_empty() => Ok(right.clone()),
            (_, true) if !right.is_empty() => Ok(left.clone()),
            _ => self.product(left, right, |a, b| a && b),
        }
    }

    pub fn or(self, left: &Set, right: &Set) -> Result<Set, Stop> {
        let (wide_left, wide_right) = (
            self.widen(left, &right.tracks)?,
            self.widen(right, &left.tracks)?,
        );
        self.product(&wide_left, &wide_right, |a, b| a || b)
    }

    pub fn minus(self, left: &Set, right: &Set) -> Result<Set, Stop> {
        self.product(&self.widen(left, &right.tracks)?, right, |a, b| a && !b)
    }

    /// The tuples that are in just one of the two.
    pub fn differ(self, left: &Set, right: &Set) -> Result<Set, Stop> {
        let (wide_left, wide_right) = (
            self.widen(left, &right.tracks)?,
            self.widen(right, &left.tracks)?,
        );
        self.product(&wide_left, &wide_right, |a, b| a != b)
    }

    pub fn not(self, set: &Set) -> Result<Set, Stop> {
        self.minus(&self.truth(true)?, set)
    }

    /// The same set with any numbers on those of `tracks` that it lacks.
    pub fn widen(self, set: &Set, tracks: &[Track]) -> Result<Set, Stop> {
        let mut lacking: Vec<Track> = tracks.to_vec();
        lacking.retain(|track| !set.tracks.contains(track));
        if lacking.is_empty() {
            return Ok(set.clone());
        }
        lacking.sort_unstable();
        self.and(set, &self.everything(lacking)?)
    }

    /// The tuples that `keep` wants, given which sides hold them. It wants none that neither holds.
    fn product(self, left: &Set, right: &Set, keep: fn(bool, bool) -> bool) -> Result<Set, Stop> {
        let mut tracks = [&left.tracks[..], &right.tracks].concat();
        tracks.sort_unstable();
        tracks.dedup();
        let layer = |set: &Set, track| set.tracks.binary_search(track).ok();
        let layers: Vec<_> = (tracks.iter())
            .map(|track| (layer(left, track), layer(right, track)))
            .collect();
        let alive = [false, keep(false, true), keep(true, false), true];
        let step = |layer: usize, state: &[u32], digit, next: &mut Vec<u32>| {
            let (on_left, on_right) = layers[layer];
            let a = on_left.map_or(state[0], |layer| left.next(layer, state[0], digit));
            let b = on_right.map_or(state[1], |layer| right.next(layer, state[1], digit));
            if alive[2 * usize::from(a != DEAD) + usize::from(b != DEAD)] {
                next.extend([a, b]);
            }
        };
        let accepts = |state: &[u32]| keep(left.accepts(state[0]), right.accepts(state[1]));
        self.unfold(tracks, &[left.start(), right.start()], step, accepts)
    }

    /// `set` with the digits `column` leading from the state `from` to the state `to`.
    pub fn redirect(self, set: &Set, from: u32, column: &[u8], to: u32) -> Result<Set, Stop> {
        // The second entry says whether this is that very transition so far.
        let step = |layer: usize, state: &[u32], digit: usize, next: &mut Vec<u32>| {
            let was_it = if layer == 0 {
                state[0] == from
            } else {
                state[1] == 1
            };
            let is_it = was_it && digit == usize::from(column[layer]);
            match is_it && layer + 1 == column.len() {
                true => next.extend([to, 0]),
                false => next.extend([set.next(layer, state[0], digit), is_it.into()]),
            }
        };
        self.unfold(set.tracks.clone(), &[set.start(), 0], step, |state| {
            set.accepts(state[0])
        })
    }

    /// `set` with its tracks replaced by `names`, which may come in any order, and repeat.
    pub fn rename(self, set: &Set, names: &[Track]) -> Result<Set, Stop> {
        let mut tracks = names.to_vec();
        tracks.sort_unstable();
        tracks.dedup();
        if tracks == names {
            let table = set.table.clone();
            return Ok(Set { tracks, table });
        }
        // A state is one of `set`, and the digits that have come too early for it.
        let source: Vec<usize> = (names.iter())
            .map(|name| tracks.partition_point(|track| track < name))
            .collect();
        let ready = |read: usize| source.iter().take_while(|&&layer| layer < read).count();
        let ready: Vec<usize> = (0..=tracks.len()).map(ready).collect();
        let step = |layer: usize, state: &[u32], digit: usize, next: &mut Vec<u32>| {
            next.extend_from_slice(state);
            for old in (0..source.len()).filter(|&old| source[old] == layer) {
                next[1 + old] = digit as u32;
            }
            for old in ready[layer]..ready[layer + 1] {
                let digit = std::mem::take(&mut next[1 + old]);
                next[0] = set.next(old, next[0], digit as usize);
            }
            if next[0] == DEAD {
                next.clear();
            }
        };
        let mut start = vec![0; 1 + names.len()];
        start[0] = set.start();
        self.unfold(tracks, &start, step, |state| set.accepts(state[0]))
    }
}
