//! Kotzig's Nim for `igs`, Piotr Beling's library for impartial games in normal play.

use std::array;
use std::iter::Flatten;

use igs::game::{Game, SimpleGame};
use igs::solver::dedicated::DefSolver;
use igs::solver::lvb::LVBSimpleGameSolver;
use igs::solver::{Solver, SolverForSimpleGame, StatsCollector};
use modnim_solver::{Kotzig, Outcome};

/// The outcome of a starting position with two steps and fewer than 64 cells.
pub fn outcome(game: &Kotzig) -> Outcome {
    let rules = TwoSteps {
        steps: game.steps().try_into().expect("the game has two steps"),
        n: game.size(),
    };
    // Its transposition table only slows it down here, since positions seldom recur.
    match Solver::new(&rules, (), (), (), ()).has_nimber(&rules.initial_position(), 0) {
        true => Outcome::P,
        false => Outcome::N,
    }
}

/// In a position, bit `i` says that the cell `i` after the token is free.
struct TwoSteps {
    steps: [u64; 2],
    n: u64,
}

impl TwoSteps {
    fn options(&self, free: u64) -> [Option<u64>; 2] {
        self.steps.map(|step| {
            let turned = free >> step | free << (self.n - step);
            (turned & 1 == 1).then_some(turned & self.initial_position())
        })
    }
}

impl Game for TwoSteps {
    type Position = u64;
    type NimberSet = u64;

    fn moves_count(&self, free: &u64) -> u16 {
        self.steps
            .iter()
            .map(|step| (free >> step & 1) as u16)
            .sum()
    }

    fn initial_position(&self) -> u64 {
        !(u64::MAX << self.n | 1)
    }
}

impl SimpleGame for TwoSteps {
    type Successors<'s> = Flatten<array::IntoIter<Option<u64>, 2>>;
    type HeuristicallyOrderedSuccessors<'s> = Self::Successors<'s>;

    fn successors(&self, free: &u64) -> Self::Successors<'_> {
        self.options(*free).into_iter().flatten()
    }

    fn successors_in_heuristic_ordered(&self, free: &u64) -> Self::Successors<'_> {
        self.successors(free)
    }

    fn solver_with_stats<'s, S: 's + StatsCollector>(
        &'s self,
        stats: S,
    ) -> Box<dyn SolverForSimpleGame<Game = Self, StatsCollector = S> + 's> {
        let solver = Solver::new(self, (), (), (), stats);
        Box::new(DefSolver { solver })
    }
}
