//! Searches take turns at one position, on any number of threads, and the first verdict counts.
//!
//! The main search has most turns. Rivals, which are far faster on some boards, get a fixed share. A thread with
//! nothing to do borrows an option that some search has not reached yet, and can lend in its turn. A search that
//! reaches a lent option waits for the verdict, and leaves its thread to help the borrower.
//!
//! The other threads are idle ones of the rayon pool. The caller waits only for a turn that is under way, so a busy
//! pool costs nothing and cannot deadlock.

use std::collections::BTreeMap;
use std::sync::{Arc, Condvar, Mutex, PoisonError};

use super::turns::{Loan, Need, Search};
use crate::{Budget, Outcome, Undecided};

/// A search, and the turns of the main one that pass for each of its own.
pub(super) struct Rival(pub Box<dyn Search>, pub u64);

pub(super) fn outcome(
    main: Box<dyn Search>,
    rivals: Vec<Rival>,
    budget: &Budget,
) -> Result<Outcome, Undecided> {
    let race = Arc::new(Race {
        state: Mutex::new(State::new(main, rivals, budget)),
        changed: Condvar::new(),
    });
    for _ in 1..rayon::current_num_threads() {
        // The job may start long after the race is over, and must not keep it alive.
        let race = Arc::downgrade(&race);
        rayon::spawn(move || {
            if let Some(race) = race.upgrade() {
                let _ = race.run();
            }
        });
    }
    race.run()
}

struct Race {
    state: Mutex<State>,
    changed: Condvar,
}

impl Race {
    /// Takes turns until the race is over.
    fn run(&self) -> Result<Outcome, Undecided> {
        let lock = || self.state.lock().unwrap_or_else(PoisonError::into_inner);
        let _alarm = Alarm(self);
        let mut state = lock();
        loop {
            if let Some(result) = state.result {
                return result;
            }
            if let Some(mut turn) = state.next_turn() {
                drop(state);
                let result = turn.take();
                state = lock();
                state.end_turn(turn, result);
                if state.idle > 0 {
                    self.changed.notify_all();
                }
            } else {
                state.idle += 1;
                state = (self.changed.wait(state)).unwrap_or_else(PoisonError::into_inner);
                state.idle -= 1;
            }
        }
    }
}

/// Ends the race if its thread panics, so that the others do not wait for ever.
struct Alarm<'a>(&'a Race);

impl Drop for Alarm<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            let mut state = self.0.state.lock().unwrap_or_else(PoisonError::into_inner);
            state.end(Err(Undecided::Interrupted));
            self.0.changed.notify_all();
        }
    }
}

struct State {
    budget: Budget,
    /// By number. A borrower comes after its lender.
    tasks: BTreeMap<usize, Task>,
    made: usize,
    /// The turns of the main search and its borrowers.
    turns: u64,
    /// The threads that wait for work.
    idle: usize,
    result: Option<Result<Outcome, Undecided>>,
}

struct Task {
    /// Absent during its turn.
    search: Option<Box<dyn Search>>,
    role: Role,
    /// The depth of its position.
    depth: usize,
    /// The depth of the option that it could lend.
    offer: Option<usize>,
    /// The borrowers that have finished since its last turn.
    returned: Vec<(Loan, Box<dyn Search>)>,
}

#[derive(Clone, Copy)]
enum Role {
    Main,
    Rival {
        every: u64,
        due: u64,
    },
    Borrower {
        lender: usize,
        loan: Loan,
        need: Need,
    },
}

struct Turn {
    task: usize,
    search: Box<dyn Search>,
    returned: Vec<(Loan, Box<dyn Search>)>,
}

impl Turn {
    fn take(&mut self) -> Result<Option<Outcome>, Undecided> {
        for (loan, borrower) in self.returned.drain(..) {
            self.search.settle(loan, borrower);
        }
        self.search.take_turn()
    }
}

impl State {
    fn new(main: Box<dyn Search>, rivals: Vec<Rival>, budget: &Budget) -> State {
        let mut state = State {
            budget: budget.clone(),
            tasks: BTreeMap::new(),
            made: 0,
            turns: 0,
            idle: 0,
            result: None,
        };
        state.add(main, Role::Main, 0);
        for Rival(search, every) in rivals {
            state.add(search, Role::Rival { every, due: every }, 0);
        }
        state
    }

    fn add(&mut self, search: Box<dyn Search>, role: Role, depth: usize) {
        let task = Task {
            search: Some(search),
            role,
            depth,
            offer: None,
            returned: Vec::new(),
        };
        self.tasks.insert(self.made, task);
        self.made += 1;
    }

    /// The loans between the main search and this task that may turn out not to be needed.
    fn doubts(&self, task: &Task) -> usize {
        match task.role {
            Role::Borrower { lender, need, .. } => {
                usize::from(need != Need::Now) + self.doubts(&self.tasks[&lender])
            }
            _ => 0,
        }
    }

    /// The tasks that can have a turn, each with its rank: the least goes first.
    fn ready(&self) -> impl Iterator<Item = ((usize, usize), usize)> {
        let waits = |number: usize| {
            (self.tasks.values()).any(|other| matches!(other.role, Role::Borrower { lender, need: Need::Now, .. } if lender == number))
        };
        self.tasks.iter().filter_map(move |(&number, task)| {
            task.search.as_ref()?;
            let rank = match task.role {
                // With the main search gone, the turns no longer count up.
                Role::Rival { due, .. } if due > self.turns && self.tasks.contains_key(&0) => {
                    return None;
                }
                Role::Rival { due, .. } => (0, due as usize),
                _ if task.returned.is_empty() && waits(number) => return None,
                _ => (1 + self.doubts(task), task.depth),
            };
            Some((rank, number))
        })
    }

    fn next_turn(&mut self) -> Option<Turn> {
        let (_, number) = self.ready().min()?;
        let task = self.tasks.get_mut(&number)?;
        match &mut task.role {
            Role::Rival { every, due } => *due += *every,
            _ => self.turns += 1,
        }
        Some(Turn {
            task: number,
            search: task.search.take()?,
            returned: std::mem::take(&mut task.returned),
        })
    }

    fn end_turn(&mut self, turn: Turn, result: Result<Option<Outcome>, Undecided>) {
        let Turn {
            task: number,
            search,
            ..
        } = turn;
        // It may have been dropped in the meantime.
        if let Some(role) = self.tasks.get(&number).map(|task| task.role) {
            match (result, role) {
                (Ok(None), _) => self.put_back(number, search),
                (Ok(Some(_)), Role::Borrower { lender, loan, .. }) => {
                    self.tasks
                        .entry(lender)
                        .and_modify(|task| task.returned.push((loan, search)));
                    self.remove(number);
                }
                (Ok(Some(outcome)), _) => self.end(Ok(outcome)),
                // It has outgrown the memory, and leaves its share to the others.
                (Err(_), _) => self.remove(number),
            }
        }
        match self.budget.check() {
            Err(why) => self.end(Err(why)),
            Ok(()) if self.tasks.is_empty() => self.end(Err(Undecided::Memory)),
            Ok(()) => {}
        }
    }

    /// Notes what a paused search needs of its borrowers, and has it lend if a thread is idle.
    fn put_back(&mut self, number: usize, mut search: Box<dyn Search>) {
        let mut needless = Vec::new();
        for (&borrower, task) in &mut self.tasks {
            if let Role::Borrower { lender, loan, need } = &mut task.role
                && *lender == number
            {
                *need = search.need(*loan);
                needless.extend((*need == Need::Never).then_some(borrower));
            }
        }
        needless
            .into_iter()
            .for_each(|borrower| self.remove(borrower));

        let Task { role, depth, .. } = self.tasks[&number];
        while self.idle > 0 && !matches!(role, Role::Rival { .. }) {
            let offer = search.offer();
            self.tasks
                .entry(number)
                .and_modify(|task| task.offer = offer.map(|loan| depth + loan.depth));
            // The best loan is the surest to be needed, and then the largest.
            let rank = |task: &Task| Some((self.doubts(task), task.offer?));
            let others = self.tasks.values().filter(|task| task.search.is_none());
            let is_best = others.filter_map(rank).min() == rank(&self.tasks[&number]);
            let Some(loan) = offer.filter(|_| is_best && self.ready().count() < self.idle) else {
                break;
            };
            let Ok(borrower) = search.lend(loan, &self.budget) else {
                break;
            };
            let (lender, need) = (number, Need::Perhaps);
            self.add(
                borrower,
                Role::Borrower { lender, loan, need },
                depth + loan.depth + 1,
            );
        }
        self.tasks
            .entry(number)
            .and_modify(|task| task.search = Some(search));
    }

    /// Drops a task, and all who borrow from it.
    fn remove(&mut self, number: usize) {
        let mut gone = vec![number];
        self.tasks.retain(|&other, task| {
            let lost = matches!(task.role, Role::Borrower { lender, .. } if gone.contains(&lender));
            gone.extend(lost.then_some(other));
            !lost && other != number
        });
    }

    /// Ends the race with `result`, unless it has one already.
    fn end(&mut self, result: Result<Outcome, Undecided>) {
        self.tasks.clear();
        self.result.get_or_insert(result);
    }
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;

    /// Runs a search on imagined threads that take their turns in step. Returns the outcome, and how many turns long
    /// that was.
    pub fn in_step(main: Box<dyn Search>, threads: usize) -> (Outcome, u64) {
        let mut state = State::new(main, Vec::new(), &Budget::default());
        for rounds in 1.. {
            let turns = Vec::from_iter((0..threads).map_while(|_| state.next_turn()));
            assert!(!turns.is_empty(), "every search waits for another");
            state.idle = threads - turns.len();
            for mut turn in turns {
                let result = turn.take();
                state.end_turn(turn, result);
            }
            if let Some(result) = state.result {
                return (result.unwrap(), rounds);
            }
        }
        unreachable!()
    }
}
