//! Plays the first lap, on as few of the second lap's [`Fronts`] as it can.
//!
//! All of them would be far more than the states of the other automata together, but the winner has
//! to know only the boards that the winning strategy can leave. So an alpha-beta search settles the
//! least sizes that are still open, making fronts as it meets them, until those settle every size.

use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::quality::FixedState;
use modnim_solver::{Budget, Question, Undecided};
use smallvec::SmallVec;

use super::OneWay;
use super::fronts::Fronts;
use crate::automaton::{Automaton, Meter, Numbering, State};
use crate::marks::{self, ILLEGAL, Marks, UNKNOWN};
use crate::stop::Stop;

/// The search recurses once for each move, so it is kept to boards that any thread's stack holds.
const LONGEST: usize = 4000;
const TOO_LONG: &str = "the automaton needs too long a board";

/// What is known of the first lap. A position is a front, and the number of cells *ahead*: between
/// the token and cell 0.
pub struct Opening<'a> {
    pub game: &'a OneWay,
    pub fronts: Fronts,
    /// For each number of cells ahead, the mark of each front. A short row ends in unknown marks.
    rows: Vec<Vec<u8>>,
    held: Meter<'a>,
}

/// What the fronts at hand make of the empty boards, by their lengths.
enum Survey {
    /// Every first move is known, and the rows for these lengths repeat for ever.
    Settled { cycle: Range<usize> },
    /// The first of these is the least with an unknown first move.
    Open(Range<usize>),
}

impl<'a> Opening<'a> {
    /// Settles every first move, given the `second` lap's backward automaton. Also gives the cells
    /// ahead for which the marks, of positions and of their moves, repeat from then on.
    pub fn settle(
        game: &'a OneWay,
        second: &Automaton,
        budget: &'a Budget,
    ) -> Result<(Self, Range<usize>), Stop> {
        budget.reserve(second.len() * 128).map(drop)?;
        let mut opening = Opening {
            game,
            fronts: Fronts::new(game, second),
            rows: Vec::new(),
            held: Meter::new(budget)?,
        };
        let cycle = opening.search(budget);
        let cycle = cycle.map_err(Stop::after(opening.fronts.len()))?;
        Ok((opening, cycle))
    }

    /// The least length of a board that is left to the automata, or less.
    pub fn shortest(&self) -> usize {
        2 * self.game.width()
    }

    /// The indices of the steps.
    pub fn moves(&self) -> Range<usize> {
        0..self.game.steps.len()
    }

    /// Whether a move with this `mark` makes the other moves irrelevant.
    pub fn wins(&self, mark: Marks) -> bool {
        mark == marks::value(0) && self.game.question != Question::Grundy
    }

    /// What is known of the step at `index`, without search.
    pub fn known(&self, front: State, ahead: usize, index: usize) -> Marks {
        let step = self.game.steps[index];
        if step <= ahead {
            let mark = self.rows[ahead - step].get(self.fronts.after(front, index) as usize);
            mark.map_or(UNKNOWN, |&mark| mark.into())
        } else if step == ahead + 1 {
            ILLEGAL
        } else {
            let entries = self.fronts.says(front, ahead);
            marks::unpack(entries, step - ahead - 2, self.game.bits())
        }
    }

    fn search(&mut self, budget: &Budget) -> Result<Range<usize>, Undecided> {
        loop {
            match self.survey(budget)? {
                Survey::Settled { cycle } => return Ok(cycle),
                Survey::Open(lengths) => {
                    for length in lengths {
                        for index in self.moves() {
                            self.mark_of_step(0, length, index)?;
                        }
                    }
                }
            }
        }
    }

    /// Fills in all that follows from the fronts at hand, row by row.
    fn survey(&mut self, budget: &Budget) -> Result<Survey, Undecided> {
        let (mut fingerprints, mut windows) = (Vec::new(), Numbering::default());
        let mut least = None;
        loop {
            let ahead = fingerprints.len();
            budget.check()?;
            self.fill_row(ahead)?;
            fingerprints.push(FixedState::default().hash_one(&self.rows[ahead]));
            if ahead < self.shortest() {
                continue;
            }
            let is_open = |index| self.known(0, ahead, index) == UNKNOWN;
            least = least.or(self.moves().any(is_open).then_some(ahead));
            match least {
                Some(least) if least > LONGEST => return Err(Undecided::TooLarge(TOO_LONG)),
                Some(least) if ahead < least + least / 8 => continue,
                Some(least) => return Ok(Survey::Open(least..ahead + 1)),
                None => {}
            }
            // All later rows follow from the last few.
            let window = fingerprints[ahead + 1 - self.game.width()..].to_vec();
            let first = self.shortest() + windows.of(window) as usize;
            if first < ahead {
                let cycle = first + 1..ahead + 1;
                return Ok(Survey::Settled { cycle });
            }
        }
    }

    fn fill_row(&mut self, ahead: usize) -> Result<(), Undecided> {
        self.rows.resize(self.rows.len().max(ahead + 1), Vec::new());
        self.tick()?;
        let mut row = std::mem::take(&mut self.rows[ahead]);
        row.resize(self.fronts.len(), UNKNOWN as u8);
        for (mark, front) in row.iter_mut().zip(0..) {
            if *mark == UNKNOWN as u8 {
                let moves = self.moves().map(|index| self.known(front, ahead, index));
                *mark = marks::rule(self.game.question, moves) as u8;
            }
        }
        self.rows[ahead] = row;
        Ok(())
    }

    fn tick(&mut self) -> Result<(), Undecided> {
        let rows = 2 * self.rows.len() * self.fronts.len();
        self.held.tick(self.fronts.bytes() + rows)
    }

    /// The mark of the step at `index` from `front`, which is the end of the trail.
    fn mark_of_step(
        &mut self,
        front: State,
        ahead: usize,
        index: usize,
    ) -> Result<Marks, Undecided> {
        let step = self.game.steps[index];
        if step <= ahead && self.known(front, ahead, index) == UNKNOWN {
            let after = self.fronts.play(front, index);
            // The front may be an old one after all.
            if self.known(front, ahead, index) == UNKNOWN {
                let mark = self.mark_of_position(after, ahead - step)?;
                let row = &mut self.rows[ahead - step];
                row.resize(row.len().max(after as usize + 1), UNKNOWN as u8);
                row[after as usize] = mark as u8;
            }
            self.fronts.undo();
        }
        let mark = self.known(front, ahead, index);
        assert_ne!(
            mark, UNKNOWN,
            "the second lap knows every entry that the first can make"
        );
        Ok(mark)
    }

    fn mark_of_position(&mut self, front: State, ahead: usize) -> Result<Marks, Undecided> {
        self.tick()?;
        if (self.moves()).any(|index| self.wins(self.known(front, ahead, index))) {
            return Ok(marks::value(1));
        }
        // The oldest front comes first, since most is known of what follows it.
        let mut order = SmallVec::<[(State, usize); 4]>::new();
        for index in self.moves() {
            if self.known(front, ahead, index) == UNKNOWN {
                self.fronts.play(front, index);
                self.fronts.undo();
            }
            order.push((self.fronts.after(front, index), index));
        }
        order.sort_unstable();
        let mut moves = SmallVec::<[Marks; 4]>::new();
        for (_, index) in order {
            let mark = self.mark_of_step(front, ahead, index)?;
            moves.push(mark);
            if self.wins(mark) {
                break;
            }
        }
        Ok(marks::rule(self.game.question, moves))
    }
}
