//! Plays all defences at once, a move at a time.
//!
//! The search's usual reductions are unsound here: a rule may walk into a dead end that best play
//! avoids, or look at a cell that the token cannot reach. So no board is changed or dropped. Games
//! of the same length with the same [`Spot`] form a group, whose boards are one [`Set`]. The rule is
//! shown one board of the group, and its answer stands for every board that agrees on the cells
//! that it read. Only `history` could tell those apart, and a rule that reads it is sent back.

use std::collections::BTreeMap;

use super::boards::{Boards, Set};
use super::contest::{Contest, Failure, Finding, Rule, Tally};
use super::view::{Spot, target};
use super::{Choice, View};
use crate::{Reservation, Undecided};

/// The groups after some number of moves.
type Layer = BTreeMap<Spot, Group>;

struct Group {
    boards: Set,
    /// The boards of the layer before that move into this group.
    sources: Vec<(Spot, Set)>,
}

/// A generous share of a map and a vector, for one source or one failure.
const ENTRY_BYTES: usize = 512;

struct Sweep<'a, E> {
    contest: &'a Contest<'a>,
    sets: Boards<'a>,
    layers: Vec<Layer>,
    next: Layer,
    failures: Vec<(Spot, Set, Failure<E>)>,
    tally: Tally,
    entries: usize,
    memory: Reservation,
}

/// Gives `None` if the rule reads the history.
pub(super) fn run<E>(
    contest: &Contest,
    rule: &mut Rule<E>,
) -> Result<Option<Finding<E>>, Undecided> {
    let mut sets = Boards::new(contest.start, contest.budget)?;
    let (spot, visited) = contest.board_after(&[]);
    let start = Group {
        boards: sets.singleton(&visited)?,
        sources: Vec::new(),
    };
    let mut sweep = Sweep {
        contest,
        sets,
        layers: Vec::new(),
        next: Layer::from([(spot, start)]),
        failures: Vec::new(),
        tally: Tally::default(),
        entries: 0,
        memory: contest.budget.reserve(0)?,
    };
    while !sweep.next.is_empty() {
        let layer = std::mem::take(&mut sweep.next);
        let groups: Vec<_> = layer
            .iter()
            .map(|(&at, group)| (at, group.boards))
            .collect();
        sweep.layers.push(layer);
        for (spot, boards) in groups {
            let playing = sweep.end_games(spot, boards)?;
            if !contest.rule_moves_after(sweep.moves()) {
                for &step in &contest.steps {
                    sweep.play(spot, playing, step)?;
                }
            } else if !sweep.follow(rule, spot, playing)? {
                return Ok(None);
            }
        }
        if !sweep.failures.is_empty() {
            return sweep.least_failure().map(Some);
        }
    }
    Ok(Some(Finding::Wins(sweep.tally)))
}

impl<E> Sweep<'_, E> {
    fn moves(&self) -> usize {
        self.layers.len() - 1
    }

    /// Scores the boards that have no move left, and gives the others.
    fn end_games(&mut self, spot: Spot, boards: Set) -> Result<Set, Undecided> {
        self.contest.budget.check()?;
        let (mut playing, mut over) = (Set::EMPTY, boards);
        for &step in &self.contest.steps {
            let cell = target(spot.token, step, self.contest.size);
            let (free, visited) = self.sets.split(over, cell)?;
            (playing, over) = (self.sets.union(playing, free)?, visited);
        }
        if over != Set::EMPTY {
            self.tally.finished_a_game();
            if !self.contest.won_if_over_after(self.moves()) {
                self.fail(spot, over, Failure::GameOver)?;
            }
        }
        Ok(playing)
    }

    /// Plays `step` wherever it is legal, and gives the boards where it is not.
    fn play(&mut self, spot: Spot, boards: Set, step: i64) -> Result<Set, Undecided> {
        let next = spot.after(step, self.contest.size);
        let (legal, illegal) = self.sets.split(boards, next.token)?;
        if legal != Set::EMPTY {
            self.reserve_entry()?;
            let moved = self.sets.flip(legal, next.token)?;
            let group = self.next.entry(next).or_insert(Group {
                boards: Set::EMPTY,
                sources: Vec::new(),
            });
            group.boards = self.sets.union(group.boards, moved)?;
            group.sources.push((spot, legal));
        }
        Ok(illegal)
    }

    /// Makes the rule's move on every board. Gives false if the rule reads the history.
    fn follow(&mut self, rule: &mut Rule<E>, spot: Spot, boards: Set) -> Result<bool, Undecided> {
        let (contest, moves) = (self.contest, self.moves());
        let mut pending = vec![boards];
        while let Some(boards) = pending.pop() {
            if boards == Set::EMPTY {
                continue;
            }
            contest.budget.check()?;
            let board = self.sets.sample(boards);
            let recall = || [&contest.opening[..], &self.line_to(spot, &board)].concat();
            let view = View::new(moves, spot, &board, &recall);
            let choice = rule(&view);
            let Some(mut cells) = view.into_cells_read() else {
                return Ok(false);
            };
            if matches!(choice, Ok(Choice::Best)) {
                cells.extend(self.cells_in_play(spot, &board));
            }
            let alike = self.agreeing(boards, &board, &cells, &mut pending)?;
            match choice {
                Ok(Choice::Step(step)) => {
                    self.tally.chose_a_step();
                    let illegal = match contest.spelling(step) {
                        Some(step) => self.play(spot, alike, step)?,
                        None => alike,
                    };
                    if illegal != Set::EMPTY {
                        self.fail(spot, illegal, Failure::IllegalStep(step))?;
                    }
                }
                Ok(Choice::Best) => {
                    self.tally.handed_over(moves);
                    if !contest.mover_wins_after(&self.line_to(spot, &board))? {
                        self.fail(spot, alike, Failure::HandedOverLost)?;
                    }
                }
                Err(error) => self.fail(spot, alike, Failure::Error(error))?,
            }
        }
        Ok(true)
    }

    /// The boards that agree with `board` on `cells`. The others join `pending`.
    fn agreeing(
        &mut self,
        mut boards: Set,
        board: &[bool],
        cells: &[usize],
        pending: &mut Vec<Set>,
    ) -> Result<Set, Undecided> {
        for &cell in cells {
            let (free, visited) = self.sets.split(boards, cell)?;
            let (same, other) = if board[cell] {
                (visited, free)
            } else {
                (free, visited)
            };
            pending.extend((other != Set::EMPTY).then_some(other));
            boards = same;
        }
        Ok(boards)
    }

    /// The cells that the token can reach or be blocked by. No other cell bears on best play.
    fn cells_in_play(&self, spot: Spot, visited: &[bool]) -> Vec<usize> {
        let mut seen = vec![false; visited.len()];
        let (mut cells, mut reached) = (Vec::new(), vec![spot.token]);
        while let Some(from) = reached.pop() {
            for &step in &self.contest.steps {
                let cell = target(from, step, visited.len());
                if !std::mem::replace(&mut seen[cell], true) {
                    cells.push(cell);
                    reached.extend((!visited[cell]).then_some(cell));
                }
            }
        }
        cells
    }

    /// Some game that leads to one board of the last layer.
    fn line_to(&self, mut spot: Spot, board: &[bool]) -> Vec<i64> {
        let mut board = board.to_vec();
        let mut line = Vec::new();
        for layer in self.layers[1..].iter().rev() {
            line.extend(spot.last);
            board[spot.token] = false;
            let mut sources = layer[&spot].sources.iter();
            let source = sources.find(|&&(_, boards)| self.sets.contains(boards, &board));
            spot = source.expect("every board of a group has a source").0;
        }
        line.reverse();
        line
    }

    /// Goes back from the failures, each time by the earliest written step that leads to one.
    fn least_failure(mut self) -> Result<Finding<E>, Undecided> {
        let mut failing: Vec<_> = (self.failures.iter())
            .map(|&(spot, boards, _)| (spot, boards))
            .collect();
        let mut line = Vec::new();
        for layer in self.layers[1..].iter().rev() {
            let mut steps = self.contest.steps.iter().copied();
            let last = steps.find(|&step| failing.iter().any(|(spot, _)| spot.last == Some(step)));
            line.extend(last);
            let mut before = BTreeMap::new();
            for (spot, boards) in failing.into_iter().filter(|(spot, _)| spot.last == last) {
                let taken_back = self.sets.flip(boards, spot.token)?;
                for &(source, moving) in &layer[&spot].sources {
                    let found = self.sets.intersection(moving, taken_back)?;
                    if found != Set::EMPTY {
                        let known = before.entry(source).or_insert(Set::EMPTY);
                        *known = self.sets.union(*known, found)?;
                    }
                }
            }
            failing = before.into_iter().collect();
        }
        line.reverse();
        let (end, board) = self.contest.board_after(&line);
        let (.., failure) = (self.failures.into_iter())
            .find(|&(spot, boards, _)| spot == end && self.sets.contains(boards, &board))
            .expect("the line was traced back from a failure");
        Ok(Finding::Fails(line, failure))
    }

    fn fail(&mut self, spot: Spot, boards: Set, failure: Failure<E>) -> Result<(), Undecided> {
        self.reserve_entry()?;
        self.failures.push((spot, boards, failure));
        Ok(())
    }

    fn reserve_entry(&mut self) -> Result<(), Undecided> {
        self.entries += 1;
        self.memory.resize(self.entries.saturating_mul(ENTRY_BYTES))
    }
}
