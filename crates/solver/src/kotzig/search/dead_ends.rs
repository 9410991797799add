//! Deleting cells that it loses to enter.
//!
//! A dead end is a free cell with no free successor. It stays so until it is entered, and whoever
//! enters it wins. So a move to one of its predecessors loses. Unless the token can enter the dead
//! end now, the outcome is therefore the same with the dead end and its predecessors deleted.
//! Deleting them may leave new dead ends.
//!
//! In misère play a deleted cell still counts as a move, a losing one. So a dead end with a deleted
//! successor works as above. One whose successors are all visited loses for whoever enters it, and
//! is deleted alone.

use super::cells::{Board, Cells};
use super::graph::{Graph, Vertex};
use super::proof::{Proof, Verdict, Zone};

/// A dead end, and the cells that were deleted for it.
#[derive(Clone, Copy)]
pub(super) struct Deletion<const W: usize> {
    dead_end: usize,
    cells: Cells<W>,
}

/// Deletes dead ends from `board` until none is left, noting each on `trail`. Stops with a proof
/// for the board as it then is when the player at `token` has no free cell to move to, or wins by
/// entering a dead end.
///
/// Only the cells `token + suspects[i]` may be dead ends to begin with.
#[inline(always)]
pub(super) fn delete<const W: usize, const M: usize>(
    graph: &Graph<W>,
    token: usize,
    board: &mut Board<W, M>,
    suspects: &[usize],
    trail: &mut Vec<Deletion<W>>,
) -> Option<Proof<W, M>> {
    let targets = graph.vertices[token].successors;
    let (mut centre, mut suspects) = (token, suspects);
    // The trail doubles as the queue. Breadth first finds the shortest reason for each deletion.
    let mut done = trail.len();
    let mut queued = Cells::NONE;
    let proof = 'search: loop {
        if !targets.meets(board.free) {
            break Some(stuck(targets, *board));
        }
        for &offset in suspects {
            let dead_end = graph.add(centre, offset);
            let vertex = &graph.vertices[dead_end];
            let free = board.free;
            if ((vertex.itself - (free - queued)) | (vertex.successors & free)).is_empty() {
                let mut cells = vertex.itself;
                if !board.wins_at(vertex.successors) {
                    if targets.meets(vertex.itself) {
                        break 'search Some(entering(graph, token, dead_end, *board));
                    }
                    cells |= vertex.predecessors;
                }
                queued |= vertex.itself;
                trail.push(Deletion { dead_end, cells });
            }
        }
        let Some(next) = trail.get_mut(done) else {
            break None;
        };
        next.cells = next.cells & board.free;
        board.free -= next.cells;
        done += 1;
        centre = next.dead_end;
        suspects = match board.wins_at(graph.vertices[centre].successors) {
            true => &graph.one_back,
            false => &graph.two_back,
        };
    };
    trail.truncate(done);
    proof
}

/// Turns a zone for `board`, as `deletions` left it, into one for the board before them. Where the
/// zone needs a deleted cell blocked, it needs the dead end that deleted it instead.
#[inline(always)]
pub(super) fn restore<const W: usize, const M: usize>(
    graph: &Graph<W>,
    deletions: &[Deletion<W>],
    board: Board<W, M>,
    mut zone: Zone<W, M>,
) -> Zone<W, M> {
    for deletion in deletions.iter().rev() {
        if zone.blocked.meets(deletion.cells) {
            let vertex = &graph.vertices[deletion.dead_end];
            zone.blocked -= vertex.itself;
            if board.wins_at(vertex.successors) {
                zone.visited |= vertex.successors.resized();
            } else {
                zone.blocked -= vertex.predecessors;
                add_dead_end(&mut zone, vertex, board);
            }
        }
    }
    zone
}

/// Adds to `zone` what makes it win to enter `vertex`.
fn add_dead_end<const W: usize, const M: usize>(
    zone: &mut Zone<W, M>,
    vertex: &Vertex<W>,
    board: Board<W, M>,
) {
    zone.free |= vertex.itself;
    zone.blocked |= vertex.successors;
    zone.keep_a_move(vertex.successors, board);
}

fn stuck<const W: usize, const M: usize>(targets: Cells<W>, board: Board<W, M>) -> Proof<W, M> {
    let mut zone = Zone::EVERY_BOARD;
    let verdict = if board.wins_at(targets) {
        zone.visited = targets.resized();
        Verdict::WinsInPlace
    } else {
        zone.blocked = targets;
        zone.keep_a_move(targets, board);
        Verdict::Loses
    };
    Proof { zone, verdict }
}

fn entering<const W: usize, const M: usize>(
    graph: &Graph<W>,
    token: usize,
    dead_end: usize,
    board: Board<W, M>,
) -> Proof<W, M> {
    let mut zone = Zone::EVERY_BOARD;
    add_dead_end(&mut zone, &graph.vertices[dead_end], board);
    let step = graph.add(dead_end, graph.vertices.len() - token);
    Proof {
        zone,
        verdict: Verdict::WinsBy(graph.steps.partition_point(|&s| s < step) as u16),
    }
}
