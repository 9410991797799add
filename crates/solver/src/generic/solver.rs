//! A search in depth with a stack of its own, so that long play costs only memory.
//!
//! The top position lists its options. If all are solved, it is. If not, the missing ones go on
//! the stack, the smallest on top, and it lists them again when it comes back up. So a position is
//! listed at most twice, and the stack holds nothing but coordinates.

use std::sync::Arc;

use foldhash::HashMap;
use smallvec::SmallVec;

use super::memo::{Cell, FAILED, Memo, OPEN, SOLVED, UNKNOWN};
use super::sums::Sums;
use crate::position::Position;
use crate::ruleset::{Component, Options, Part, Ruleset, Table};
use crate::stop::{self, LONGEST_PLAY, Stop};
use crate::{Answer, Budget, Convention, Outcome, Question, Undecided};

/// After one line of play has been given up, the others get this long.
const PATIENCE: usize = 1 << 14;
const MOST_WAITING: usize = 4 * LONGEST_PLAY;
/// How many options are read between two looks at the clock.
const POLL: u64 = 1 << 14;

type Coordinates = SmallVec<[u64; 8]>;

/// The positions of one ruleset with one number of coordinates.
struct Space {
    ruleset: Arc<dyn Ruleset>,
    tuned: Option<Box<dyn Table>>,
    memo: Memo,
}

/// A position on the stack. Its coordinates are on a second one.
#[derive(Clone, Copy)]
struct Frame {
    space: u32,
    /// The line of the rule that led to it.
    line: u16,
    is_open: bool,
}

/// The cells that one scan has seen.
struct Marks<'s> {
    seen: &'s mut [u32],
    scan: u32,
}

impl Marks<'_> {
    // Apart from its caller, the loop keeps everything in registers.
    #[inline(never)]
    fn along(&mut self, count: u64, cell: impl Fn(usize) -> Cell) {
        let (seen, scan) = (&mut *self.seen, self.scan);
        for k in 0..count as usize {
            if let Some(mark) = seen.get_mut(cell(k) as usize) {
                *mark = scan;
            }
        }
    }
}

/// The place of the first mark that is not `scan`.
fn first_other(marks: &[u32], scan: u32) -> usize {
    // Whole blocks are compared with vector instructions.
    let (blocks, _) = marks.as_chunks::<8>();
    let full = 8 * blocks
        .iter()
        .take_while(|&block| *block == [scan; 8])
        .count();
    full + marks[full..]
        .iter()
        .take_while(|&&mark| mark == scan)
        .count()
}

/// The cell of a sum of two. If either is not solved, nor is the sum.
#[inline]
fn sum(a: Cell, b: Cell) -> Cell {
    match a.min(b) {
        SOLVED.. => ((a - SOLVED) ^ (b - SOLVED)) + SOLVED,
        missing => missing,
    }
}

pub(crate) struct Generic {
    question: Question,
    /// The first is that of the batch, if it has one.
    spaces: Vec<Space>,
    numbers: HashMap<(Arc<dyn Ruleset>, usize), u32>,
    sums: Arc<Sums>,
    frames: Vec<Frame>,
    coordinates: Vec<u64>,
    /// How many of the frames are open.
    depth: usize,
    longest: usize,
    /// For each cell, the number of the last scan that saw it among the options.
    seen: Vec<u32>,
    scans: u32,
    options: Options,
    unpolled: u64,
    /// What became of the positions that are marked [`FAILED`].
    failure: Option<Stop>,
}

impl Generic {
    pub(crate) fn new(question: Question, first: Option<&(Arc<dyn Ruleset>, usize)>) -> Self {
        let mut generic = Generic {
            question,
            spaces: Vec::new(),
            numbers: HashMap::default(),
            sums: Arc::default(),
            frames: Vec::new(),
            coordinates: Vec::new(),
            depth: 0,
            longest: LONGEST_PLAY,
            seen: Vec::new(),
            scans: 0,
            options: Options::default(),
            unpolled: POLL,
            failure: None,
        };
        if let Some((ruleset, coordinates)) = first {
            generic.space(ruleset, *coordinates);
        }
        generic
    }

    fn is_misere(&self) -> bool {
        self.question == Question::Outcome(Convention::Misere)
    }

    /// A value is a Grundy value or, in misère play, 0 for P and 1 for N.
    fn answer(&self, value: u32) -> Answer {
        match (self.question, value) {
            (Question::Grundy, _) => Answer::Grundy(value),
            (_, 0) => Answer::Outcome(Outcome::P),
            _ => Answer::Outcome(Outcome::N),
        }
    }

    /// The answer for a position of the first space, if it is solved.
    #[inline]
    pub(crate) fn get(&self, at: &[u64]) -> Option<Answer> {
        Some(self.answer(self.spaces[0].memo.get(at).checked_sub(SOLVED)?))
    }

    pub(crate) fn solve(&mut self, position: &Position, budget: &Budget) -> Result<Answer, Stop> {
        if let Some((_, at)) = position.in_a_table()
            && !self.spaces.is_empty()
        {
            return self.value(0, at, budget).map(|value| self.answer(value));
        }
        let mut parts = position.components();
        if self.is_misere() {
            parts = vec![self.sums.join(parts, budget)?];
        }
        let mut value = 0;
        for Component { ruleset, at } in &parts {
            let space = self.space(ruleset, at.len());
            value ^= self.value(space, at, budget)?;
        }
        Ok(self.answer(value))
    }

    fn space(&mut self, ruleset: &Arc<dyn Ruleset>, coordinates: usize) -> u32 {
        let question = match self.is_misere() {
            true => self.question,
            false => Question::Grundy,
        };
        let entry = self.numbers.entry((Arc::clone(ruleset), coordinates));
        *entry.or_insert_with(|| {
            self.spaces.push(Space {
                ruleset: Arc::clone(ruleset),
                tuned: ruleset.table(coordinates, question),
                memo: Memo::new(coordinates),
            });
            self.spaces.len() as u32 - 1
        })
    }

    /// The space of a part of an option of a position in the space `own`.
    #[inline]
    fn space_of(&mut self, options: &Options, part: &Part, own: u32) -> u32 {
        let (coordinates, space) = (options.coordinates(part).len(), &self.spaces[own as usize]);
        match &part.ruleset {
            None if coordinates == space.memo.coordinates() => own,
            None => self.space(&Arc::clone(&space.ruleset), coordinates),
            Some(ruleset) => self.space(ruleset, coordinates),
        }
    }

    fn value(&mut self, space: u32, at: &[u64], budget: &Budget) -> Result<u32, Stop> {
        if let Some(value) = self.spaces[space as usize].memo.get(at).checked_sub(SOLVED) {
            return Ok(value);
        }
        self.push(space, 0, at);
        let mut options = std::mem::take(&mut self.options);
        let ended = self.work(&mut options, budget);
        self.options = options;
        if let Err(stop) = ended {
            return Err(self.give_up(stop));
        }
        Ok(self.spaces[space as usize].memo.get(at) - SOLVED)
    }

    fn push(&mut self, space: u32, line: usize, at: &[u64]) {
        self.frames.push(Frame {
            space,
            line: line as u16,
            is_open: false,
        });
        self.coordinates.extend_from_slice(at);
    }

    /// Solves everything on the stack.
    fn work(&mut self, options: &mut Options, budget: &Budget) -> Result<(), Stop> {
        let (mut at, mut memory) = (Coordinates::new(), None);
        while let Some(&Frame { space, is_open, .. }) = self.frames.last() {
            let here = &mut self.spaces[space as usize];
            let start = self.coordinates.len() - here.memo.coordinates();
            at.clear();
            at.extend_from_slice(&self.coordinates[start..]);
            let cell = here.memo.get(&at);
            if cell == FAILED {
                return Err(self.past_failure());
            } else if cell < SOLVED {
                if !is_open {
                    here.memo.meet(&at, budget)?;
                    here.memo.set(&at, OPEN);
                    self.frames.last_mut().expect("it is the top").is_open = true;
                    self.depth += 1;
                }
                if self.unpolled >= POLL {
                    self.unpolled = 0;
                    budget.check()?;
                }
                let Some(value) = self.evaluate(space, &at, options, budget)? else {
                    if self.depth > self.longest || self.frames.len() > MOST_WAITING {
                        return Err(self.endless(None));
                    }
                    // Both stacks may double before the next look.
                    let bytes = 16 * (self.frames.len() + self.coordinates.len());
                    let held = memory.take().map_or_else(|| budget.reserve(0), Ok)?;
                    memory.insert(held).resize(bytes)?;
                    continue;
                };
                self.spaces[space as usize].memo.set(&at, value + SOLVED);
                self.depth -= 1;
            }
            self.frames.pop();
            self.coordinates.truncate(start);
        }
        if memory.is_some() {
            self.frames.shrink_to(1 << 10);
            self.coordinates.shrink_to(1 << 10);
        }
        Ok(())
    }

    /// The value of the top position, or `None` when its missing options have been put on it.
    fn evaluate(
        &mut self,
        space: u32,
        at: &[u64],
        options: &mut Options,
        budget: &Budget,
    ) -> Result<Option<u32>, Stop> {
        let is_misere = self.is_misere();
        let here = &mut self.spaces[space as usize];
        self.unpolled += 64;
        if let Some(table) = &mut here.tuned {
            let answer = match table.get(at) {
                Some(answer) => answer,
                None => table.solve(&[at], budget).swap_remove(0)?,
            };
            let is_n = answer.outcome() == Outcome::N;
            return Ok(Some(answer.grundy().unwrap_or(is_n.into())));
        }
        options.clear();
        here.ruleset.quick_options(at, options, budget)?;
        if is_misere && options.has_sums() {
            *options = self.sums.join_each(options, &here.ruleset, budget)?;
        }
        self.unpolled += options.count();
        self.scan(space, options);
        let is_seen = |cell: Cell| self.seen[cell as usize] == self.scans;
        if (0..SOLVED).any(is_seen) {
            return self.wait_for_the_missing(space, options).map(|()| None);
        }
        Ok(Some(match is_misere {
            true => u32::from(is_seen(SOLVED) || options.count() == 0),
            false => first_other(&self.seen[SOLVED as usize..], self.scans) as u32,
        }))
    }

    /// Marks the cell of each option as seen. An option with a part that is not solved marks one
    /// of the cells below [`SOLVED`].
    fn scan(&mut self, own: u32, options: &Options) {
        // The mex is at most the number of options, so larger values need no mark.
        let beyond = options.count() as usize + SOLVED as usize + 1;
        if self.seen.len() <= beyond || self.scans == u32::MAX {
            (self.seen, self.scans) = (vec![0; 2 * beyond], 0);
        }
        self.scans += 1;
        let mut spaces = SmallVec::<[u32; 4]>::new();
        for run in &options.runs {
            let parts = options.parts(run);
            spaces.clear();
            for part in parts {
                spaces.push(self.space_of(options, part, own));
            }
            let mut marks = Marks {
                seen: &mut self.seen[..=beyond],
                scan: self.scans,
            };
            let memo = |index: usize| &self.spaces[spaces[index] as usize].memo;
            let in_a_box =
                |index: usize| memo(index).run(options.coordinates(&parts[index]), run.count);
            if let (1, Some(only)) = (parts.len(), in_a_box(0)) {
                marks.along(run.count, move |k| only.get(k));
            } else if parts.len() == 2
                && let Some((left, right)) = in_a_box(0).zip(in_a_box(1))
            {
                marks.along(run.count, move |k| sum(left.get(k), right.get(k)));
            } else {
                marks.along(run.count, |k| {
                    let cell = |(index, part)| {
                        memo(index).get(&Coordinates::from_iter(options.at(part, k as u64)))
                    };
                    parts.iter().enumerate().map(cell).fold(SOLVED, sum)
                });
            }
        }
    }

    fn wait_for_the_missing(&mut self, own: u32, options: &Options) -> Result<(), Stop> {
        let mut missing = SmallVec::<[_; 4]>::new();
        for run in &options.runs {
            for part in options.parts(run) {
                let space = self.space_of(options, part, own);
                for k in 0..run.count {
                    let at: Coordinates = options.at(part, k).collect();
                    match self.spaces[space as usize].memo.get(&at) {
                        UNKNOWN => {
                            let size = at.iter().fold(0, |sum: u64, &n| sum.saturating_add(n));
                            missing.push((std::cmp::Reverse(size), space, run.line, part, k));
                        }
                        OPEN => return Err(self.cycle(space, &at, own, run.line)),
                        FAILED => return Err(self.past_failure()),
                        _ => {}
                    }
                }
            }
        }
        missing.sort_by_key(|&(size, ..)| size);
        for (_, space, line, part, k) in missing {
            self.push(space, line, &Coordinates::from_iter(options.at(part, k)));
        }
        Ok(())
    }

    /// The line of play that the solver is following, from its start.
    fn open_frames(&self) -> impl Iterator<Item = (Frame, &[u64])> {
        let mut rest = &self.coordinates[..];
        let frames = self.frames.iter().map(move |&frame| {
            let at;
            (at, rest) = rest.split_at(self.spaces[frame.space as usize].memo.coordinates());
            (frame, at)
        });
        frames.filter(|(frame, _)| frame.is_open)
    }

    fn component(&self, (frame, at): (Frame, &[u64])) -> Component {
        Component::new(Arc::clone(&self.spaces[frame.space as usize].ruleset), at)
    }

    /// The top position has a move, by `line` of the rules of `own`, to one that is open.
    #[cold]
    fn cycle(&self, space: u32, at: &[u64], own: u32, line: usize) -> Stop {
        let round = || (self.open_frames()).skip_while(|&(f, open)| (f.space, open) != (space, at));
        let position = |index| {
            let frame = round().nth(index).expect("it is on the cycle");
            self.component(frame).to_string()
        };
        let place = self.spaces[own as usize].ruleset.place(line);
        stop::cycle(round().count(), &position, place)
    }

    #[cold]
    fn endless(&mut self, why: Option<Undecided>) -> Stop {
        self.longest = PATIENCE;
        let (mut start, mut before, mut last) = (None, None, None);
        for frame in self.open_frames() {
            (start, before, last) = (start.or(Some(frame)), last, Some(frame));
        }
        let (start, last) = start.zip(last).expect("a frame is open");
        let place = before.and_then(|(before, _)| {
            (self.spaces[before.space as usize].ruleset).place(last.0.line.into())
        });
        let ends = [self.component(start), self.component(last)];
        stop::endless(why, [&ends[0], &ends[1]], self.depth - 1, place)
    }

    fn past_failure(&self) -> Stop {
        self.failure.clone().expect("a position has failed")
    }

    /// Empties the stack. All that is open leads to the trouble, and is not tried again.
    #[cold]
    fn give_up(&mut self, stop: Stop) -> Stop {
        let stop = match stop {
            Stop::Undecided(why @ (Undecided::Time | Undecided::Memory))
                if self.depth > PATIENCE =>
            {
                self.endless(Some(why))
            }
            stop => stop,
        };
        let mut rest = &std::mem::take(&mut self.coordinates)[..];
        for frame in std::mem::take(&mut self.frames) {
            let (memo, at);
            memo = &mut self.spaces[frame.space as usize].memo;
            (at, rest) = rest.split_at(memo.coordinates());
            if frame.is_open {
                memo.set(at, FAILED);
            }
        }
        self.depth = 0;
        if !matches!(self.failure, Some(Stop::Error(_))) {
            self.failure = Some(stop.clone());
        }
        stop
    }
}
