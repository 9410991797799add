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
mod sprinter;
mod table;
mod turns;

use std::sync::Arc;

use super::Kotzig;
use crate::{Answer, Budget, Convention, Outcome, Question, Undecided};
use cells::{Board, Cells};
use graph::Graph;
use node::Position;
use order::Habit;
use race::Rival;
use searcher::Searcher;
use sprinter::Sprinter;
use turns::Search;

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
        outcome(&graph, Position { board, token, heap }, budget)
    };
    match question {
        Question::Outcome(Convention::Normal) => normal(0).map(Answer::Outcome),
        Question::Outcome(Convention::Misere) => {
            let (board, heap) = (Board::<W, W>::new(free), 0);
            outcome(&graph, Position { board, token, heap }, budget).map(Answer::Outcome)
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

/// Chooses the searches for a position, and races them.
fn outcome<const W: usize, const M: usize>(
    graph: &Arc<Graph<W>>,
    position: Position<W, M>,
    budget: &Budget,
) -> Result<Outcome, Undecided> {
    budget.check()?;
    let searcher = |habit| Searcher::new(Arc::clone(graph), position, habit, budget).map(Box::new);
    let (steps, is_wide) = (graph.steps.len(), !graph.is_narrow());
    let is_local = is_wide && steps == 2;
    let mut first = searcher(if is_local { Habit::Local } else { Habit::Vary })?;
    // Most games end within one turn, and should not pay for a race.
    if let Some(outcome) = first.take_turn()? {
        return Ok(outcome);
    }
    if is_local {
        return race::outcome(first, Vec::new(), budget);
    }
    if is_wide && let Some(sprinter) = sprinter(graph, position, budget) {
        // The search with zones stays in, since only it knows pairings and twins.
        return race::outcome(sprinter, vec![Rival(first, 8)], budget);
    }
    // With more than two steps the habits seldom differ by much. One that does not fit in memory stays out.
    let every = if steps <= 2 { 4 } else { 32 };
    let rival = |habit| Some(Rival(searcher(habit).ok()?, every));
    let rivals = [Habit::Least, Habit::Stubborn]
        .into_iter()
        .filter_map(rival);
    race::outcome(first, rivals.collect(), budget)
}

/// A sprinter, if one can search this position and fits in memory.
fn sprinter<const W: usize, const M: usize>(
    graph: &Graph<W>,
    Position { board, token, heap }: Position<W, M>,
    budget: &Budget,
) -> Option<Box<dyn Search>> {
    fn boxed(search: Result<impl Search, Undecided>) -> Option<Box<dyn Search>> {
        Some(Box::new(search.ok()?))
    }
    let free = board.free.as_word().filter(|_| heap == 0)?;
    let (n, token) = (graph.vertices.len() as u64, token as u64);
    let steps = Vec::from_iter(graph.steps.iter().map(|&step| step as u64));
    match (&steps[..], M > 0) {
        (&[a, b, c], false) => boxed(Sprinter::<3, false>::new([a, b, c], n, free, token, budget)),
        (&[a, b, c], true) => boxed(Sprinter::<3, true>::new([a, b, c], n, free, token, budget)),
        (&[a, b, c, d], false) => boxed(Sprinter::<4, false>::new(
            [a, b, c, d],
            n,
            free,
            token,
            budget,
        )),
        (&[a, b, c, d], true) => boxed(Sprinter::<4, true>::new(
            [a, b, c, d],
            n,
            free,
            token,
            budget,
        )),
        _ => None,
    }
}
