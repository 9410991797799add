//! The store as threads use it: answers queue in memory, and one thread commits them in groups.

use std::collections::BTreeMap;
use std::mem;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use modnim_solver::Budget;
use modnim_solver::one_heap::Rules;
use rusqlite::{Connection, TransactionBehavior};

use crate::block::{self, BLOCK};
use crate::database::{self, Source};
use crate::error::Fault;
use crate::{Key, Problem, StoreError, Stored};

/// About the most work that a killed process loses.
const COMMIT_INTERVAL: Duration = Duration::from_millis(200);

/// With about this many bytes waiting, `put` commits them itself, so that memory stays bounded.
const MAX_WAITING: usize = 16 << 20;
const BYTES_PER_KEY: usize = 256;

/// A file of decided games. Threads may share a `Store`, and processes may share its file.
///
/// Dropping it commits what is waiting; call [`flush`](Store::flush) to learn whether that worked.
#[derive(Debug)]
pub struct Store {
    shared: Arc<Shared>,
    /// The committing thread, which stops when the sender is dropped.
    writer: Option<(mpsc::Sender<()>, JoinHandle<()>)>,
}

#[derive(Debug)]
struct Shared {
    path: PathBuf,
    budget: Budget,
    /// Held from taking answers off the queue until they are committed, so `get` misses none.
    connection: Mutex<Connection>,
    queue: Mutex<Queue>,
}

#[derive(Debug, Default)]
struct Queue {
    waiting: BTreeMap<Key, String>,
    bytes: usize,
    /// The first write that failed. Every later `put` and `flush` reports it.
    failure: Option<Problem>,
}

impl Store {
    /// Opens the store at `path`, which is created if it is missing.
    ///
    /// The whole file is checked. A damaged, foreign or newer one is refused and left as it is.
    pub fn open(path: impl AsRef<Path>) -> Result<Store, StoreError> {
        Store::open_within(path, &Budget::default())
    }

    /// Does what [`open`](Store::open) does, and stops checking, merging or waiting for another
    /// process when `budget` is spent. From then on a locked store seems empty, and only
    /// [`flush`](Store::flush) reports the lock, so that the run can still give what it decided.
    pub fn open_within(path: impl AsRef<Path>, budget: &Budget) -> Result<Store, StoreError> {
        let path = path.as_ref();
        let connection = database::open(path, budget).map_err(|fault| fault.at(path))?;
        let shared = Arc::new(Shared {
            path: path.to_owned(),
            budget: budget.clone(),
            connection: Mutex::new(connection),
            queue: Mutex::default(),
        });
        let (stop, stopped) = mpsc::channel();
        let theirs = Arc::clone(&shared);
        let writer = thread::Builder::new().spawn(move || {
            while stopped.recv_timeout(COMMIT_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                theirs.commit();
            }
            theirs.commit();
        });
        let writer = writer.map_err(|error| Fault::from(error).at(path))?;
        Ok(Store {
            shared,
            writer: Some((stop, writer)),
        })
    }

    /// The answer for `key`, whether it was put here or committed by another process.
    pub fn get(&self, key: &Key) -> Result<Option<Stored>, StoreError> {
        self.read(key, |text| key.read(text))
    }

    /// The Grundy values of the [`BLOCK`] heaps among which is `heap`.
    pub fn get_block(
        &self,
        rules: &Rules,
        heap: usize,
    ) -> Result<Option<[u32; BLOCK]>, StoreError> {
        self.read(&block::key(rules, heap), block::read)
    }

    fn read<T>(
        &self,
        key: &Key,
        parse: impl Fn(&str) -> Option<T>,
    ) -> Result<Option<T>, StoreError> {
        if let Some(text) = lock(&self.shared.queue).waiting.get(key) {
            return Ok(parse(text));
        }
        let text = match database::select(&lock(&self.shared.connection), key) {
            Err(Fault(problem)) if self.gave_up(&problem) => None,
            text => text.map_err(|fault| fault.at(&self.shared.path))?,
        };
        let unreadable = || self.error(Problem::Damaged(format!("{key} has no valid answer")));
        text.map(|text| parse(&text).ok_or_else(unreadable))
            .transpose()
    }

    /// Queues an answer, which reaches the file within a fraction of a second.
    ///
    /// A failure to write it, or a different answer in the file, is reported by a later `put` or
    /// by [`flush`](Store::flush).
    pub fn put(&self, key: Key, answer: Stored) -> Result<(), StoreError> {
        let text = answer.text();
        if key.read(&text) != Some(answer) {
            return Err(self.error(Problem::WrongKind(key.to_string())));
        }
        self.enqueue(key, text)
    }

    /// Queues the Grundy values of the [`BLOCK`] heaps among which is `heap`, as [`put`](Store::put) does.
    pub fn put_block(
        &self,
        rules: &Rules,
        heap: usize,
        values: &[u32; BLOCK],
    ) -> Result<(), StoreError> {
        self.enqueue(block::key(rules, heap), block::write(values))
    }

    fn enqueue(&self, key: Key, text: String) -> Result<(), StoreError> {
        let mut queue = lock(&self.shared.queue);
        if let Some(kept) = queue.waiting.get(&key)
            && let Err(conflict) = database::agree(&key, kept, &text)
        {
            queue.failure.get_or_insert(conflict);
        }
        if let Some(failure) = queue.failure.as_ref().filter(|it| !self.gave_up(it)) {
            return Err(self.error(failure.clone()));
        }
        queue.bytes += BYTES_PER_KEY + text.len();
        queue.waiting.insert(key, text);
        let full = queue.bytes >= MAX_WAITING;
        drop(queue);
        if full { self.flush() } else { Ok(()) }
    }

    /// Commits what is waiting. `Ok` means that every answer put so far is in the file.
    pub fn flush(&self) -> Result<(), StoreError> {
        self.shared.commit();
        let failure = lock(&self.shared.queue).failure.clone();
        failure.map_or(Ok(()), |failure| Err(self.error(failure)))
    }

    /// Adds every answer of the store at `path`, or none if there is an error, and returns how
    /// many were not here before. That store is neither created nor changed.
    pub fn merge_from(&self, path: impl AsRef<Path>) -> Result<u64, StoreError> {
        let path = path.as_ref();
        self.flush()?;
        let source = Source::open(path, &self.shared.budget).map_err(|fault| fault.at(path))?;
        let Some(source) = &source.connection else {
            return Ok(0);
        };
        merge(source, &mut lock(&self.shared.connection)).map_err(|Fault(problem)| match problem {
            Problem::Conflict { .. } | Problem::Stopped => problem.at(path),
            _ => self.error(problem),
        })
    }

    fn gave_up(&self, problem: &Problem) -> bool {
        *problem == Problem::Locked && self.shared.budget.check().is_err()
    }

    fn error(&self, problem: Problem) -> StoreError {
        problem.at(&self.shared.path)
    }
}

impl Drop for Store {
    fn drop(&mut self) {
        if let Some((stop, writer)) = self.writer.take() {
            drop(stop);
            // A panic there has been printed already.
            let _ = writer.join();
        }
    }
}

impl Shared {
    fn commit(&self) {
        let mut connection = lock(&self.connection);
        let mut queue = lock(&self.queue);
        let group = mem::take(&mut queue.waiting);
        queue.bytes = 0;
        drop(queue);
        if !group.is_empty()
            && let Err(Fault(problem)) = write(&mut connection, &group)
        {
            lock(&self.queue).failure.get_or_insert(problem);
        }
    }
}

/// A conflict is reported, but does not cost the group's other answers.
fn write(connection: &mut Connection, group: &BTreeMap<Key, String>) -> Result<(), Fault> {
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let mut conflict = Ok(());
    for (key, answer) in group {
        match database::insert(&transaction, key, answer) {
            Ok(_) => {}
            Err(fault @ Fault(Problem::Conflict { .. })) => conflict = conflict.and(Err(fault)),
            Err(fault) => return Err(fault),
        }
    }
    transaction.commit()?;
    conflict
}

fn merge(source: &Connection, target: &mut Connection) -> Result<u64, Fault> {
    let transaction = target.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let mut added = 0;
    database::for_each(source, |key, answer| {
        added += u64::from(database::insert(&transaction, key, answer)?);
        Ok(())
    })?;
    transaction.commit()?;
    Ok(added)
}

/// No critical section here leaves its data half changed, so a poisoned lock is still good.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
