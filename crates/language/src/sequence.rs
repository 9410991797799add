//! Lists that are streamed, in lexicographic order, however long they are.

use std::sync::Arc;

use modnim_solver::PPositions;

use crate::value::Value;

/// `first`, `first + stride`, … with `len` terms.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Interval {
    pub(crate) first: i64,
    pub(crate) stride: i64,
    pub(crate) len: u128,
}

impl Interval {
    #[inline]
    fn get(&self, place: u128) -> i64 {
        // The term fits, so wrapping on the way to it does no harm.
        self.first
            .wrapping_add(self.stride.wrapping_mul(place as i64))
    }
}

/// A list whose items can be reached by their place.
#[derive(Clone, Debug)]
pub(crate) enum Items {
    Held(Arc<[Value]>),
    Interval(Interval),
    Positions(Arc<PPositions>),
}

impl Items {
    pub(crate) fn len(&self) -> u128 {
        match self {
            Items::Held(items) => items.len() as u128,
            Items::Interval(interval) => interval.len,
            Items::Positions(positions) => positions.len() as u128,
        }
    }

    /// The item at `place`, which is below [`Items::len`].
    pub(crate) fn get(&self, place: u128) -> Value {
        match self {
            Items::Held(items) => items[place as usize].clone(),
            Items::Interval(interval) => Value::Integer(interval.get(place)),
            Items::Positions(positions) => {
                let heaps = positions.get(place as usize).unwrap_or_default();
                Value::integers(heaps.iter().map(|heap| heap.cast_signed()))
            }
        }
    }
}

/// Which selections of items a sequence lists.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Selection {
    /// The items themselves.
    Each,
    Tuples(usize),
    NonDecreasing(usize),
    Subsets(usize),
    NonEmptySubsets,
}

#[derive(Clone, Debug)]
pub(crate) struct Sequence {
    pub(crate) items: Items,
    pub(crate) selection: Selection,
}

impl Sequence {
    pub(crate) fn each(items: Items) -> Sequence {
        let selection = Selection::Each;
        Sequence { items, selection }
    }

    /// The length, or `u128::MAX` for any that is far beyond 64 bits.
    pub(crate) fn len(&self) -> u128 {
        let n = self.items.len();
        match self.selection {
            Selection::Each => n,
            Selection::Tuples(k) => n.saturating_pow(k as u32),
            Selection::NonDecreasing(k) => binomial((n + k as u128).saturating_sub(1), k as u128),
            Selection::Subsets(k) => binomial(n, k as u128),
            Selection::NonEmptySubsets if n < 128 => (1 << n) - 1,
            Selection::NonEmptySubsets => u128::MAX,
        }
    }

    pub(crate) fn cursor(&self) -> Cursor {
        let places: Vec<u128> = match self.selection {
            Selection::Each => Vec::new(),
            Selection::Tuples(k) | Selection::NonDecreasing(k) => vec![0; k],
            Selection::Subsets(k) => (0..k as u128).collect(),
            Selection::NonEmptySubsets => vec![0],
        };
        Cursor {
            done: self.len() == 0,
            sequence: self.clone(),
            place: 0,
            places,
        }
    }
}

/// `u128::MAX` for any that is far beyond 64 bits.
pub(crate) fn binomial(n: u128, k: u128) -> u128 {
    if k > n {
        return 0;
    }
    let product = (0..k.min(n - k)).try_fold(1u128, |b, i| Some(b.checked_mul(n - i)? / (i + 1)));
    product.unwrap_or(u128::MAX)
}

/// An iterator over a [`Sequence`].
#[derive(Clone, Debug)]
pub(crate) struct Cursor {
    sequence: Sequence,
    /// The next item, when they are listed one by one.
    place: u128,
    /// The next selection otherwise.
    places: Vec<u128>,
    done: bool,
}

impl Cursor {
    /// Moves to the next selection, and says whether there is one.
    #[inline]
    fn advance(&mut self) -> bool {
        // Nearly always, only the last place moves.
        if let (Some(last), Items::Interval(interval)) =
            (self.places.last_mut(), &self.sequence.items)
            && *last + 1 < interval.len
            && !matches!(self.sequence.selection, Selection::NonEmptySubsets)
        {
            *last += 1;
            return true;
        }
        self.carry()
    }

    fn carry(&mut self) -> bool {
        let (n, k) = (self.sequence.items.len(), self.places.len());
        let (places, selection) = (&mut self.places, self.sequence.selection);
        if let Selection::NonEmptySubsets = selection {
            if places[k - 1] + 1 < n {
                places.push(places[k - 1] + 1);
                return true;
            }
            places.pop();
            return places.last_mut().map(|last| *last += 1).is_some();
        }
        let room_after = |i: usize| match selection {
            Selection::Subsets(_) => (k - 1 - i) as u128,
            _ => 0,
        };
        let Some(moved) = (0..k).rfind(|&i| places[i] + 1 + room_after(i) < n) else {
            return false;
        };
        places[moved] += 1;
        for i in moved + 1..k {
            places[i] = match selection {
                Selection::Subsets(_) => places[i - 1] + 1,
                Selection::NonDecreasing(_) => places[moved],
                _ => 0,
            };
        }
        true
    }
}

impl Cursor {
    /// Passes over up to `most` items, and says how many.
    pub(crate) fn pass(&mut self, most: usize) -> usize {
        let (len, mut passed) = (self.sequence.items.len(), 0);
        while !self.done && passed < most {
            let left = most - passed;
            if let Selection::Each = self.sequence.selection {
                let step = (len - self.place).min(left as u128);
                (self.place, passed) = (self.place + step, passed + step as usize);
                self.done = self.place == len;
                continue;
            }
            // Until the last place is at the end, no other moves.
            if let Some(last) = self.places.last_mut()
                && !matches!(self.sequence.selection, Selection::NonEmptySubsets)
            {
                let step = (len - 1 - *last).min(left as u128 - 1);
                (*last, passed) = (*last + step, passed + step as usize);
            }
            (self.done, passed) = (!self.advance(), passed + 1);
        }
        passed
    }

    /// Makes `value` the next item, in the memory that it has if it is a list. False at the end.
    #[inline(always)]
    pub(crate) fn next_into(&mut self, value: &mut Value) -> bool {
        if let (false, Items::Interval(interval), Value::List(list)) =
            (self.done, &self.sequence.items, &mut *value)
            && !matches!(self.sequence.selection, Selection::Each)
            && list.len() == self.places.len()
            && let Some(items) = Arc::get_mut(list)
        {
            for (item, &at) in items.iter_mut().zip(&self.places) {
                item.set_integer(interval.get(at));
            }
            self.done = !self.advance();
            return true;
        }
        let next = self.next();
        match next {
            Some(Value::Integer(integer)) => value.set_integer(integer),
            Some(next) => *value = next,
            None => return false,
        }
        true
    }
}

impl Iterator for Cursor {
    type Item = Value;

    fn next(&mut self) -> Option<Value> {
        if self.done {
            return None;
        }
        let items = &self.sequence.items;
        if let Selection::Each = self.sequence.selection {
            self.place += 1;
            self.done = self.place == items.len();
            return Some(items.get(self.place - 1));
        }
        let places = self.places.iter();
        let selected = match items {
            // The same, but written straight into the list.
            Items::Interval(interval) => {
                places.map(|&at| Value::Integer(interval.get(at))).collect()
            }
            _ => places.map(|&at| items.get(at)).collect(),
        };
        self.done = !self.advance();
        Some(Value::List(selected))
    }
}
