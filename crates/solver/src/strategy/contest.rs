//! The terms of a trial, and the account of its result. The searches share them.

use super::view::{Spot, target, turn};
use super::{Choice, Handover, Mistake, Player, Refutation, Side, Stop, Trial, Victory, View};
use crate::{Answer, Budget, Convention, Kotzig, Outcome, Question, Undecided};

pub(super) type Rule<'a, E> = dyn FnMut(&View) -> Result<Choice, E> + 'a;
type Solver = fn(&Kotzig, Question, &Budget) -> Result<Answer, Undecided>;

pub(super) struct Contest<'a> {
    pub start: &'a Kotzig,
    pub size: usize,
    /// Every spelling of a step of the game, in the written order.
    pub steps: Vec<i64>,
    /// The steps that lead to `start`.
    pub opening: Vec<i64>,
    pub side: Side,
    pub budget: &'a Budget,
    pub convention: Convention,
    solver: Solver,
}

/// What a search found.
pub(super) enum Finding<E> {
    Wins(Tally),
    /// The steps from the start, and what goes wrong after them.
    Fails(Vec<i64>, Failure<E>),
}

pub(super) enum Failure<E> {
    GameOver,
    IllegalStep(i64),
    HandedOverLost,
    Error(E),
}

/// What the games won so far have in common. Moves are counted from the start.
#[derive(Default)]
pub(super) struct Tally {
    chose_a_step: bool,
    handovers: Option<(usize, usize)>,
    finished_a_game: bool,
}

impl Tally {
    pub fn chose_a_step(&mut self) {
        self.chose_a_step = true;
    }

    pub fn handed_over(&mut self, moves: usize) {
        let (earliest, latest) = self.handovers.unwrap_or((moves, moves));
        self.handovers = Some((earliest.min(moves), latest.max(moves)));
    }

    pub fn finished_a_game(&mut self) {
        self.finished_a_game = true;
    }
}

impl<'a> Contest<'a> {
    pub fn new(
        start: &'a Kotzig,
        written_steps: &[i64],
        convention: Convention,
        player: Player,
        solver: Solver,
        budget: &'a Budget,
    ) -> Result<Self, Undecided> {
        if start.size() > Kotzig::MAX_CELLS {
            return Err(Undecided::TooLarge(
                "a strategy is checked on boards of at most 1,024 cells",
            ));
        }
        let size = start.size() as usize;
        let mut contest = Contest {
            start,
            size,
            steps: Vec::new(),
            opening: Vec::new(),
            side: Side::First,
            budget,
            convention,
            solver,
        };
        for &step in written_steps {
            budget.check()?;
            let is_step = start.steps().contains(&(target(0, step, size) as u64));
            if is_step && !contest.steps.contains(&step) {
                contest.steps.push(step);
            }
        }
        // The opponent keeps a step that the caller did not spell.
        for step in start.steps().iter().map(|step| step.cast_signed()) {
            if contest.spelling(step).is_none() {
                contest.steps.push(step);
            }
        }
        let origins = [0].iter().chain(start.path());
        contest.opening = (origins.zip(start.path()))
            .filter_map(|(from, to)| contest.first_spelling(to.cast_signed() - from.cast_signed()))
            .collect();
        contest.side = match player {
            Player::First => Side::First,
            Player::Winner if contest.mover_wins(start)? => Side::First,
            Player::Second | Player::Winner => Side::Second,
        };
        Ok(contest)
    }

    /// `step` itself if it is written so, or else the first written step congruent to it.
    pub fn spelling(&self, step: i64) -> Option<i64> {
        if self.steps.contains(&step) {
            return Some(step);
        }
        self.first_spelling(step)
    }

    fn first_spelling(&self, step: i64) -> Option<i64> {
        let congruent = |&other: &i64| target(0, other, self.size) == target(0, step, self.size);
        self.steps.iter().copied().find(congruent)
    }

    /// The token, and which vertices are visited, after `line` from the start.
    pub fn board_after(&self, line: &[i64]) -> (Spot, Vec<bool>) {
        let mut spot = Spot {
            token: 0,
            travelled: 0,
            last: None,
        };
        let mut visited = vec![false; self.size];
        visited[0] = true;
        for &step in self.opening.iter().chain(line) {
            spot = spot.after(step, self.size);
            visited[spot.token] = true;
        }
        (spot, visited)
    }

    pub fn rule_moves_after(&self, moves: usize) -> bool {
        Side::to_move(moves) == self.side
    }

    /// Whether the rule has won if no move is left after `moves` moves.
    pub fn won_if_over_after(&self, moves: usize) -> bool {
        self.rule_moves_after(moves) == (self.convention == Convention::Misere)
    }

    /// Whether the player to move after `line` wins with best play.
    pub fn mover_wins_after(&self, line: &[i64]) -> Result<bool, Undecided> {
        self.mover_wins(&self.position_after(line))
    }

    /// Where the rule fails is ranked by this key, and the least is reported.
    pub fn rank(&self, line: &[i64]) -> (usize, Vec<Option<usize>>) {
        let place = |step| self.steps.iter().position(|other| other == step);
        (line.len(), line.iter().rev().map(place).collect())
    }

    pub fn explain<E>(&self, finding: Finding<E>) -> Result<Trial, Stop<E>> {
        let (mut steps, failure) = match finding {
            Finding::Wins(tally) => return Ok(Trial::Wins(self.victory(&tally))),
            Finding::Fails(steps, failure) => (steps, failure),
        };
        let (illegal_step, handed_over_at) = match failure {
            Failure::Error(error) => return Err(Stop::Rule(error, steps)),
            Failure::GameOver => (None, None),
            Failure::IllegalStep(step) => (Some(step), None),
            Failure::HandedOverLost => (None, Some(steps.len())),
        };
        let mistake = self.first_mistake(&steps)?;
        if handed_over_at.is_some() {
            self.play_out(&mut steps)?;
        }
        Ok(Trial::Loses(Refutation {
            start: self.start.clone(),
            convention: self.convention,
            side: self.side,
            steps,
            illegal_step,
            handed_over_at,
            mistake,
        }))
    }

    pub fn victory(&self, tally: &Tally) -> Victory {
        let handover = tally.handovers.map(|(earliest, latest)| Handover {
            earliest_turn: turn(earliest),
            latest_turn: turn(latest),
            free_cells: (self.size - 1 - self.opening.len() - earliest) as u64,
            always: !tally.finished_a_game,
        });
        Victory {
            side: self.side,
            chose_a_step: tally.chose_a_step,
            handover,
        }
    }

    /// The rule has lost after `line`, by an illegal step if by nothing earlier.
    fn first_mistake(&self, line: &[i64]) -> Result<Option<Mistake>, Undecided> {
        if self.mover_wins(self.start)? != (self.side == Side::First) {
            return Ok(None);
        }
        let mut index = line.len();
        for own in (0..line.len()).filter(|&moves| self.rule_moves_after(moves)) {
            if self.mover_wins_after(&line[..=own])? {
                index = own;
                break;
            }
        }
        let winning_step = self.winning_step(&self.position_after(&line[..index]))?;
        Ok(winning_step.map(|winning_step| Mistake {
            index,
            winning_step,
        }))
    }

    /// Finishes a game that the rule's side has lost.
    fn play_out(&self, line: &mut Vec<i64>) -> Result<(), Undecided> {
        loop {
            let position = self.position_after(line);
            let step = if self.rule_moves_after(line.len()) {
                self.options(&position).next().map(|(step, _)| step)
            } else {
                self.winning_step(&position)?
            };
            match step {
                Some(step) => line.push(step),
                None => return Ok(()),
            }
        }
    }

    fn winning_step(&self, position: &Kotzig) -> Result<Option<i64>, Undecided> {
        for (step, option) in self.options(position) {
            if !self.mover_wins(&option)? {
                return Ok(Some(step));
            }
        }
        Ok(None)
    }

    fn options(&self, position: &Kotzig) -> impl Iterator<Item = (i64, Kotzig)> {
        (self.steps.iter()).filter_map(|&step| Some((step, position.play(step).ok()?)))
    }

    fn position_after(&self, line: &[i64]) -> Kotzig {
        line.iter().fold(self.start.clone(), |position, &step| {
            position.play(step).expect("a line holds only legal steps")
        })
    }

    fn mover_wins(&self, position: &Kotzig) -> Result<bool, Undecided> {
        let answer = (self.solver)(position, Question::Outcome(self.convention), self.budget)?;
        Ok(answer.outcome() == Outcome::N)
    }
}
