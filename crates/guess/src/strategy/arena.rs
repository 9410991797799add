//! The winner's choices on some small boards, solved as they are met.

use foldhash::{HashMap, HashSet};
use modnim_solver::{Budget, Kotzig, Outcome, Question, Reservation, Undecided};

use super::features::{Board, Feature, Sight};

/// A set of visited cells is one word.
pub(super) const MOST_CELLS: u64 = 64;
/// A generous share of the tables for one fork.
const FORK_BYTES: usize = 1024;
/// What solving a position counts for, in looks at a fork.
const SOLVING: u64 = 200;

/// A set of places among the steps.
pub(super) type Steps = u8;

/// A won position in which the winner has more than one step.
pub(super) struct Fork {
    /// The answer to each feature.
    pub(super) answers: Box<[u8]>,
    pub(super) legal: Steps,
    pub(super) winning: Steps,
    place: Place,
    /// For each step that has been followed, the forks that the winner may meet next.
    next: Vec<Option<Box<[usize]>>>,
}

#[derive(Clone)]
struct Place {
    board: usize,
    position: Kotzig,
    visited: u64,
    travelled: i64,
    last: Option<i64>,
}

/// All that the rest of a game, and any feature, depends on.
type Key = (usize, u64, i64, Option<i64>);

impl Place {
    fn key(&self) -> Key {
        (self.board, self.visited, self.travelled, self.last)
    }

    fn cell(&self, by: i64) -> u64 {
        1 << (self.travelled + by).rem_euclid(self.position.size().cast_signed())
    }

    fn is_free(&self, by: i64) -> bool {
        self.visited & self.cell(by) == 0
    }

    fn after(&self, step: i64) -> Option<Place> {
        Some(Place {
            board: self.board,
            position: self
                .is_free(step)
                .then(|| self.position.play(step).ok())??,
            visited: self.visited | self.cell(step),
            travelled: self.travelled + step,
            last: Some(step),
        })
    }
}

pub(super) struct Arena<'a> {
    pub(super) features: &'a [Feature],
    pub(super) forks: Vec<Fork>,
    /// The first forks of every board.
    pub(super) roots: Vec<usize>,
    /// A count of what has been done, which is the same on every machine.
    pub(super) work: u64,
    pub(super) boards: Vec<Board>,
    known: HashMap<Key, usize>,
    budget: &'a Budget,
    memory: Reservation,
}

impl<'a> Arena<'a> {
    pub(super) fn new(features: &'a [Feature], budget: &'a Budget) -> Result<Self, Undecided> {
        Ok(Arena {
            features,
            forks: Vec::new(),
            roots: Vec::new(),
            work: 0,
            boards: Vec::new(),
            known: HashMap::default(),
            budget,
            memory: budget.reserve(0)?,
        })
    }

    /// Adds a board of at most [`MOST_CELLS`].
    pub(super) fn add(&mut self, board: &Board) -> Result<(), Undecided> {
        let (game, size) = (&board.game, board.game.size().cast_signed());
        let mut start = Place {
            board: self.boards.len(),
            position: game.clone(),
            visited: 1,
            travelled: 0,
            last: None,
        };
        for &vertex in game.path() {
            let lands =
                |step: &i64| (start.travelled + step).rem_euclid(size) == vertex.cast_signed();
            start.last = board.steps.iter().copied().find(lands);
            start.travelled += start.last.unwrap_or(0);
            start.visited |= 1 << vertex;
        }
        self.boards.push(board.clone());
        let is_first = !self.is_p(&start)?;
        let roots = self.forks_from(start, is_first)?;
        self.roots.extend(roots);
        Ok(())
    }

    /// The forks that may come next after the winning step at `index`.
    pub(super) fn next(&mut self, fork: usize, index: usize) -> Result<&[usize], Undecided> {
        self.work += 1;
        if self.forks[fork].next[index].is_none() {
            let place = &self.forks[fork].place;
            let after = place.after(self.boards[place.board].steps[index]);
            let next = self.forks_from(after.expect("a winning step is legal"), false)?;
            self.forks[fork].next[index] = Some(next.into());
        }
        Ok(self.forks[fork].next[index].as_deref().unwrap_or_default())
    }

    /// Follows every defence, and the winner's forced moves.
    fn forks_from(&mut self, place: Place, winner_moves: bool) -> Result<Vec<usize>, Undecided> {
        let steps = self.boards[place.board].steps.clone();
        let (mut waiting, mut seen) = (vec![(place, winner_moves)], HashSet::default());
        let (mut found, mut memory) = (Vec::new(), self.budget.reserve(0)?);
        while let Some((place, winner_moves)) = waiting.pop() {
            self.budget.check()?;
            self.work += 10;
            if !seen.insert(place.key()) {
                continue;
            }
            memory.resize(seen.len() * 3 * size_of::<Key>())?;
            if winner_moves && steps.iter().filter(|&&step| place.is_free(step)).count() > 1 {
                found.push(self.fork(place, &steps)?);
            } else {
                let options = steps.iter().filter_map(|&step| place.after(step));
                waiting.extend(options.map(|option| (option, !winner_moves)));
            }
        }
        Ok(found)
    }

    fn fork(&mut self, place: Place, steps: &[i64]) -> Result<usize, Undecided> {
        if let Some(&known) = self.known.get(&place.key()) {
            return Ok(known);
        }
        self.memory.resize(self.forks.len() * FORK_BYTES)?;
        let (mut legal, mut winning) = (0, 0);
        for (index, option) in steps.iter().map(|&step| place.after(step)).enumerate() {
            let Some(option) = option else { continue };
            legal |= 1 << index;
            winning |= Steps::from(self.is_p(&option)?) << index;
        }
        let board = &self.boards[place.board];
        let moves = place.position.path().len() - board.game.path().len();
        let sight = Sight {
            board,
            turn: moves as u64 / 2 + 1,
            last: place.last,
            travelled: place.travelled,
            is_free: &|by| place.is_free(by),
        };
        let answers = self.features.iter().map(|it| it.answer(&sight)).collect();
        self.known.insert(place.key(), self.forks.len());
        self.forks.push(Fork {
            answers,
            legal,
            winning,
            place,
            next: vec![None; steps.len()],
        });
        Ok(self.forks.len() - 1)
    }

    fn is_p(&mut self, place: &Place) -> Result<bool, Undecided> {
        self.work += SOLVING;
        let question = Question::Outcome(self.boards[place.board].convention);
        Ok(place.position.solve(question, self.budget)?.outcome() == Outcome::P)
    }

    /// Whether the steps that `choose` gives win on all the boards.
    pub(super) fn is_won_by(&mut self, choose: &dyn Fn(&Fork) -> usize) -> Result<bool, Undecided> {
        self.budget.check()?;
        let mut met = self.roots.clone();
        let mut seen = HashSet::from_iter(met.iter().copied());
        for turn in 0.. {
            let Some(&fork) = met.get(turn) else { break };
            let index = choose(&self.forks[fork]);
            if self.forks[fork].winning >> index & 1 == 0 {
                return Ok(false);
            }
            met.extend(
                self.next(fork, index)?
                    .iter()
                    .filter(|&&next| seen.insert(next)),
            );
        }
        Ok(true)
    }
}
