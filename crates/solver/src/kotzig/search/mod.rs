//! The tuned search. `docs/search.md` says why each part is sound.

mod cells;
mod dead_ends;
mod graph;
mod node;
mod order;
mod pairing;
mod proof;
mod race;
mod searcher;
mod table;

use std::sync::Arc;

use super::Kotzig;
use crate::{Answer, Budget, Convention, Outcome, Question, Undecided};
use cells::{Board, Cells};
use graph::Graph;
use node::Position;

/// `game` has at most [`Kotzig::MAX_CELLS`] cells.
pub(super) fn solve(
    game: &Kotzig,
    question: Question,
    budget: &Budget,
) -> Result<Answer, Undecided> {
    match game.size().div_ceil(64) {
        1 => answer::<1>(game, question, budget),
        2 => answer::<2>(game, question, budget),
        3..=4 => answer::<4>(game, question, budget),
        _ => answer::<{ Kotzig::MAX_CELLS as usize / 64 }>(game, question, budget),
    }
}

fn answer<const W: usize>(
    game: &Kotzig,
    question: Question,
    budget: &Budget,
) -> Result<Answer, Undecided> {
    let n = game.size() as usize;
    let _memory = budget.reserve(Graph::<W>::bytes(n))?;
    let graph = Arc::new(Graph::<W>::new(game.steps(), n));
    let visited: Cells<W> = game.path().iter().map(|&vertex| vertex as usize).collect();
    let free = (1..n).collect::<Cells<W>>() - visited;
    let token = game.token() as usize;
    let normal = |heap| {
        let board = Board::<W, 0>::new(free);
        race::outcome(&graph, Position { board, token, heap }, budget)
    };
    match question {
        Question::Outcome(Convention::Normal) => normal(0).map(Answer::Outcome),
        Question::Outcome(Convention::Misere) => {
            let (board, heap) = (Board::<W, W>::new(free), 0);
            race::outcome(&graph, Position { board, token, heap }, budget).map(Answer::Outcome)
        }
        // The value is the Nim heap whose sum with the game is P, and at most the number of options.
        Question::Grundy => {
            let options = (graph.vertices[token].successors & free).len();
            let mut heap = 0;
            while heap < options && normal(heap)? == Outcome::N {
                heap += 1;
            }
            Ok(Answer::Grundy(heap as u32))
        }
    }
}
