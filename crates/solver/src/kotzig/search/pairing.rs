//! Pairing strategies, in normal play.
//!
//! The second player answers every move with one fixed step. Follow that policy from the token,
//! ignoring what is visited on the way. If every answer is free, and no answer is a cell that the
//! first player can reach, then an answer is only ever entered from its own partner, so it is
//! still free when it is needed, and the first player runs out of moves. Half a turn is its
//! own inverse, so its pairs are used up together and may be entered from either side.

use super::cells::Cells;
use super::graph::Graph;
use super::node::Position;
use super::proof::Zone;

/// The zone in which the player to move loses to a pairing, if there is one.
pub(super) fn find<const W: usize, const M: usize>(
    graph: &Graph<W>,
    &Position { board, token, heap }: &Position<W, M>,
) -> Option<Zone<W, M>> {
    // Running out of moves on the board loses only in normal play, with the heap empty.
    if M > 0 || heap > 0 {
        return None;
    }
    (0..graph.steps.len()).find_map(|step| answering_with(step, graph, token, board.free))
}

fn answering_with<const W: usize, const M: usize>(
    step: usize,
    graph: &Graph<W>,
    token: usize,
    free: Cells<W>,
) -> Option<Zone<W, M>> {
    let is_half_turn = 2 * graph.steps[step] == graph.vertices.len();
    let mut reached = graph.vertices[token].successors;
    let (mut answered, mut answers) = (Cells::NONE, Cells::NONE);
    while let Some(cell) = ((reached & free) - answered).first() {
        let answer = &graph.vertices[graph.target(cell, step)];
        answered |= graph.vertices[cell].itself;
        answers |= answer.itself;
        reached |= answer.successors;
        if (answers.meets(reached) && !is_half_turn) || !free.meets(answer.itself) {
            return None;
        }
    }
    Some(Zone {
        free: answers,
        blocked: reached - free,
        ..Zone::EVERY_BOARD
    })
}
