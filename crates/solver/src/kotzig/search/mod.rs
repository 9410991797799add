//! The tuned search. `docs/search.md` says why each part is sound.

mod cells;
mod dead_ends;
mod graph;
mod node;
mod order;
mod pairing;
mod proof;
mod searcher;
mod table;

use super::Kotzig;
use crate::{Answer, Budget, Convention, Outcome, Question, Undecided};
use graph::Graph;
use node::Position;
use order::Habit;
use proof::{Proof, Verdict};
use searcher::Searcher;
use table::Table;

const HABITS: [Habit; 4] = [
    Habit::Vary,
    Habit::Repeat,
    Habit::Always(0),
    Habit::Always(1),
];

/// `game` has at most [`Kotzig::MAX_CELLS`] cells.
pub(super) fn solve(
    game: &Kotzig,
    question: Question,
    budget: &Budget,
) -> Result<Answer, Undecided> {
    match game.size() {
        ..=64 => answer::<1>(game, question, budget),
        65..=128 => answer::<2>(game, question, budget),
        129..=256 => answer::<4>(game, question, budget),
        _ => answer::<16>(game, question, budget),
    }
}

fn answer<const W: usize>(
    game: &Kotzig,
    question: Question,
    budget: &Budget,
) -> Result<Answer, Undecided> {
    let n = game.size() as usize;
    let graph = Graph::<W>::new(game.steps(), n);
    let free = (0..n).filter(|&v| game.is_free(v as u64)).collect();
    let token = game.token() as usize;
    let loses =
        |convention, heap| loses(&graph, convention, Position { free, token, heap }, budget);
    match question {
        Question::Outcome(convention) => Ok(Answer::Outcome(match loses(convention, 0)? {
            true => Outcome::P,
            false => Outcome::N,
        })),
        // The value is the Nim heap whose sum with the game is P, and at most the number of options.
        Question::Grundy => {
            let (mut heap, options) = (0, game.options().count());
            while heap < options && !loses(Convention::Normal, heap)? {
                heap += 1;
            }
            Ok(Answer::Grundy(heap as u32))
        }
    }
}

/// Lets searchers with different habits take turns until one of them has the verdict.
fn loses<const W: usize>(
    graph: &Graph<W>,
    convention: Convention,
    position: Position<W>,
    budget: &Budget,
) -> Result<bool, Undecided> {
    let places = graph.vertices.len() * (position.heap + 1);
    let row = HABITS.len() * places * size_of::<Proof<W>>();
    let ways = (budget.memory_left() / 4 / row).clamp(1, 16);
    let _memory = budget.reserve(row * ways)?;
    let mut searchers = Vec::new();
    loop {
        for (turn, &habit) in HABITS.iter().enumerate() {
            budget.check()?;
            let mut verdict = None;
            if turn == searchers.len() {
                searchers.push(Searcher::new(
                    graph,
                    convention,
                    habit,
                    Table::new(places, ways),
                ));
                verdict = searchers[turn].start(position);
            }
            let nodes = if turn == 0 { 4096 } else { 1024 };
            if let Some(verdict) = verdict.or_else(|| searchers[turn].resume(nodes)) {
                return Ok(verdict == Verdict::Loses);
            }
        }
    }
}
