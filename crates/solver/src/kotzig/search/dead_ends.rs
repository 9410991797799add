//! Deleting dead ends, in normal play.
//!
//! A dead end is a free cell with no free successor. It stays so until it is entered, and whoever
//! enters it wins. So a move to one of its predecessors loses, and a player is no worse off
//! without it. Unless the token can enter the dead end now, the outcome is therefore the same
//! without the dead end and its predecessors. Deleting them may leave new dead ends.

use super::cells::Cells;
use super::graph::Graph;
use super::proof::{Proof, Verdict, Zone};

/// A dead end, and the cells that were deleted for it.
#[derive(Clone, Copy)]
pub(super) struct Deletion<const W: usize> {
    dead_end: usize,
    cells: Cells<W>,
}

/// Deletes dead ends from `free` until none is left, noting each on `trail`. Stops with a proof
/// for the board as it then is when the player at `token` is stuck or can enter a dead end.
///
/// Only the cells `token + suspects[i]` may be dead ends to begin with.
pub(super) fn delete<const W: usize>(
    graph: &Graph<W>,
    token: usize,
    free: &mut Cells<W>,
    suspects: &[usize],
    trail: &mut Vec<Deletion<W>>,
) -> Option<Proof<W>> {
    let targets = graph.vertices[token].successors;
    let (mut centre, mut suspects) = (token, suspects);
    // The trail doubles as the queue. Breadth first finds the shortest reason for each deletion.
    let mut done = trail.len();
    let mut queued = Cells::NONE;
    let proof = 'search: loop {
        if !targets.meets(*free) {
            break Some(stuck(targets));
        }
        for &offset in suspects {
            let dead_end = graph.add(centre, offset);
            let vertex = &graph.vertices[dead_end];
            if ((vertex.itself - (*free - queued)) | (vertex.successors & *free)).is_empty() {
                if targets.meets(vertex.itself) {
                    break 'search Some(entering(graph, token, dead_end));
                }
                queued |= vertex.itself;
                let cells = vertex.itself | vertex.predecessors;
                trail.push(Deletion { dead_end, cells });
            }
        }
        let Some(next) = trail.get_mut(done) else {
            break None;
        };
        next.cells = next.cells & *free;
        *free -= next.cells;
        done += 1;
        (centre, suspects) = (next.dead_end, &graph.two_back);
    };
    trail.truncate(done);
    proof
}

/// Turns a zone for the board after `deletions` into one for the board before them. Where the
/// zone needs a deleted cell blocked, it needs the dead end that deleted it instead.
pub(super) fn restore<const W: usize>(
    graph: &Graph<W>,
    deletions: &[Deletion<W>],
    mut zone: Zone<W>,
) -> Zone<W> {
    for deletion in deletions.iter().rev() {
        if zone.blocked.meets(deletion.cells) {
            let vertex = &graph.vertices[deletion.dead_end];
            zone.free |= vertex.itself;
            zone.blocked -= vertex.itself | vertex.predecessors;
            zone.blocked |= vertex.successors;
        }
    }
    zone
}

fn stuck<const W: usize>(targets: Cells<W>) -> Proof<W> {
    Proof {
        zone: Zone {
            free: Cells::NONE,
            blocked: targets,
        },
        verdict: Verdict::Loses,
    }
}

fn entering<const W: usize>(graph: &Graph<W>, token: usize, dead_end: usize) -> Proof<W> {
    let vertex = &graph.vertices[dead_end];
    let step = graph.add(dead_end, graph.vertices.len() - token);
    Proof {
        zone: Zone {
            free: vertex.itself,
            blocked: vertex.successors,
        },
        verdict: Verdict::WinsBy(graph.steps.partition_point(|&s| s < step) as u16),
    }
}
