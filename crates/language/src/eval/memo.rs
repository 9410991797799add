//! The remembered values of calls.

use std::sync::{Arc, Mutex, PoisonError};

use foldhash::{HashMap, HashSet};
use modnim_solver::{Budget, Convention, Position, Reservation};
use smallvec::SmallVec;

use crate::sequence::{Items, Selection};
use crate::value::Value;
use crate::watch::Sightings;

/// The most numbers in a key. A longer one would cost more to look up than it is likely to save.
const LONGEST_KEY: usize = 256;
/// A table has this many bytes without asking the budget.
const FIRST_ROOM: usize = 16 << 10;
/// It grows past this many only while its entries are being found again.
const TRIAL_ROOM: usize = 2 << 20;

/// A definition, and the values that decide its result. Equal keys come from equal values.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Key {
    words: SmallVec<[i64; 4]>,
    games: Vec<(Position, Convention)>,
}

impl Key {
    pub(super) fn new(definition: usize) -> Key {
        Key {
            words: SmallVec::from_slice(&[definition as i64]),
            games: Vec::new(),
        }
    }

    /// `None` if the value cannot be part of a key.
    pub(super) fn add(&mut self, value: &Value) -> Option<()> {
        // Every value but an ordinary integer starts with this, and then a number for its kind.
        const ESCAPE: i64 = i64::MIN;
        match value {
            Value::Integer(ESCAPE) => self.words.extend([ESCAPE, 0]),
            Value::Integer(integer) => self.words.push(*integer),
            Value::Truth(truth) => self.words.extend([ESCAPE, 1, i64::from(*truth)]),
            Value::Fraction(above, below) => self.words.extend([ESCAPE, 2, *above, *below]),
            Value::List(items) if items.len() < LONGEST_KEY => {
                self.words.extend([ESCAPE, 3, items.len() as i64]);
                items.iter().try_for_each(|item| self.add(item))?;
            }
            Value::Sequence(sequence) => match (&sequence.items, sequence.selection) {
                (Items::Interval(range), Selection::Each) => {
                    let len = range.len.try_into().ok()?;
                    self.words
                        .extend([ESCAPE, 4, range.first, range.stride, len]);
                }
                _ => return None,
            },
            Value::Game(game) => {
                self.words.extend([ESCAPE, 5]);
                self.games
                    .push((game.position().clone(), game.convention()));
            }
            Value::Surd(surd) => {
                self.words.extend([ESCAPE, 6]);
                for part in surd.parts() {
                    self.words.push(part.try_into().ok()?);
                }
            }
            _ => return None,
        }
        (self.words.len() <= LONGEST_KEY).then_some(())
    }
}

#[derive(Clone)]
pub(super) struct Entry {
    pub(super) value: Value,
    /// What the call showed to the watch, if it was watched.
    pub(super) seen: Option<Sightings>,
}

/// A generous guess at the memory that a game holds.
const GAME_BYTES: usize = 1024;

fn heap_bytes(value: &Value) -> usize {
    let list =
        |items: &[Value]| 32 + size_of_val(items) + items.iter().map(heap_bytes).sum::<usize>();
    match value {
        Value::Truth(_) | Value::Integer(_) | Value::Fraction(..) => 0,
        Value::List(items) => list(items),
        Value::Sequence(sequence) if let Items::Held(items) = &sequence.items => 128 + list(items),
        _ => GAME_BYTES,
    }
}

/// Entries in two generations. When the young one is full the old one goes, so that a recurrence
/// which looks only a little way back can go on for ever.
#[derive(Default)]
pub(super) struct Table {
    young: HashMap<Key, Entry>,
    old: HashMap<Key, Entry>,
    /// The bytes of the young entries.
    bytes: usize,
    /// The bytes that each generation may have beyond [`FIRST_ROOM`], and their reservation.
    room: Option<(usize, Reservation)>,
    hits: usize,
    /// Whether the budget has refused it room.
    pub(super) is_cramped: bool,
}

impl Table {
    #[inline]
    pub(super) fn clear(&mut self) {
        if self.bytes > 0 {
            self.young.clear();
            self.old.clear();
            (self.bytes, self.hits) = (0, 0);
        }
    }

    pub(super) fn get(&mut self, key: &Key, budget: &Budget) -> Option<Entry> {
        let entry = self.young.get(key).cloned().or_else(|| {
            let (key, entry) = self.old.remove_entry(key)?;
            self.insert(key, entry.clone(), budget);
            Some(entry)
        })?;
        self.hits += 1;
        Some(entry)
    }

    /// False if there is no room for it.
    pub(super) fn insert(&mut self, key: Key, entry: Entry, budget: &Budget) -> bool {
        // A hash table that is moving to a larger one holds over three slots for each entry.
        let bytes = 4 * size_of::<(Key, Entry)>()
            + if key.words.spilled() {
                16 + 8 * key.words.capacity()
            } else {
                0
            }
            + GAME_BYTES * key.games.len()
            + heap_bytes(&entry.value);
        let room = FIRST_ROOM + self.room.as_ref().map_or(0, |(room, _)| *room);
        if self.bytes + bytes > room {
            let is_useful = room < TRIAL_ROOM.max(bytes) || 4 * self.hits >= self.young.len();
            if !(is_useful && self.grow(2 * room + bytes, budget)) {
                if bytes > room {
                    return false;
                }
                self.old = std::mem::take(&mut self.young);
                (self.bytes, self.hits) = (0, 0);
            }
        }
        self.bytes += bytes;
        self.young.insert(key, entry);
        true
    }

    /// It leaves most of the memory to the solvers and the other threads.
    fn grow(&mut self, room: usize, budget: &Budget) -> bool {
        let reserved = (room <= budget.memory_left() / 6).then(|| budget.reserve(2 * room));
        let Some(Ok(reservation)) = reserved else {
            self.is_cramped = true;
            return false;
        };
        self.room = Some((room, reservation));
        true
    }
}

/// What is known of one definition.
#[derive(Clone, Default)]
pub(super) struct Habits {
    /// Whether a call of it has been remembered, so that the next is worth looking up.
    pub(super) is_remembered: bool,
    /// The parameters that it uses, if its values outlast a point. Worked out when first needed.
    pub(super) parameters: Option<Option<SmallVec<[usize; 4]>>>,
}

/// All that one evaluator remembers.
#[derive(Default)]
pub(super) struct Memo {
    pub(super) definitions: Vec<Habits>,
    /// Values that hold only at this point.
    pub(super) passing: Table,
    /// Values whose keys include the parameters that they depend on.
    pub(super) lasting: Table,
    /// The calls that were found to wait for a game, until the outermost one returns.
    pub(super) waiting: HashSet<Key>,
    /// The address of the watch that the sightings belong to.
    pub(super) watch: usize,
}

/// Carries the remembered values of definitions from one [`Evaluator`](crate::Evaluator) to the
/// next. All of them must have the same program and the same answers from their oracles.
#[derive(Clone, Default)]
pub struct Memos(Arc<Mutex<Vec<Memo>>>);

impl std::fmt::Debug for Memos {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Memos").finish_non_exhaustive()
    }
}

impl Memos {
    /// One that no other evaluator is using, so that no lookup takes a lock.
    pub(super) fn lend(&self) -> Loan {
        let memo = self.0.lock().unwrap_or_else(PoisonError::into_inner).pop();
        Loan {
            memo: memo.unwrap_or_default(),
            lender: Some(self.clone()),
        }
    }
}

/// A memo that goes back to its lender, if it has one.
#[derive(Default)]
pub(super) struct Loan {
    pub(super) memo: Memo,
    lender: Option<Memos>,
}

impl Drop for Loan {
    fn drop(&mut self) {
        if let Some(Memos(spare)) = &self.lender {
            self.memo.passing.clear();
            let mut spare = spare.lock().unwrap_or_else(PoisonError::into_inner);
            spare.push(std::mem::take(&mut self.memo));
        }
    }
}
