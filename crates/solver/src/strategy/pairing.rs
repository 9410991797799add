//! Rules that pair the vertices off, and so win in normal play whatever the board looks like.
//!
//! Suppose that whenever the rule moves, it moves from a vertex to that vertex's one partner. Then
//! after each of its moves, the vertices visited since the start are whole pairs. The opponent
//! has to enter a fresh pair, so the partner is free, and the rule always has its move.
//!
//! This is tested with no boards, on every vertex that the token could be on after each number of
//! moves if the opponent could also land on visited ones. That takes in all real games. The rule is
//! shown a made-up board, sum and history, so its answer counts only if it looks at none of them,
//! other than at the partner itself.

use std::collections::BTreeSet;

use super::contest::{Contest, Rule, Tally};
use super::view::{Spot, target};
use super::{Choice, View};
use crate::{Convention, Undecided};

/// Gives `None` unless the rule is a pairing. It may win all the same.
pub(super) fn run<E>(contest: &Contest, rule: &mut Rule<E>) -> Result<Option<Tally>, Undecided> {
    if contest.convention != Convention::Normal {
        return Ok(None);
    }
    let (start, visited) = contest.board_after(&[]);
    let mut partners = vec![None; contest.size];
    let mut tally = Tally::default();
    let mut spots = BTreeSet::from([start]);
    // No game has more moves than there are free vertices.
    for moves in 0..=visited.iter().filter(|&&visited| !visited).count() {
        let mut next = BTreeSet::new();
        for spot in spots {
            contest.budget.check()?;
            let after = |step| Spot {
                travelled: 0,
                ..spot.after(step, contest.size)
            };
            if !contest.rule_moves_after(moves) {
                let options = contest.steps.iter().map(|&step| after(step));
                // If the rule opens, the partner of the start is visited in every game.
                let is_taken = |cell: usize| visited[cell] || partners[cell] == Some(start.token);
                next.extend(options.filter(|option| !is_taken(option.token)));
                continue;
            }
            let Some(reply) = blind_step(contest, rule, moves, spot, &visited).map(after) else {
                return Ok(None);
            };
            let (from, to) = (spot.token, reply.token);
            let mut pair = |cell: usize, other| *partners[cell].get_or_insert(other) == other;
            if visited[to] || !pair(from, to) || !pair(to, from) {
                return Ok(None);
            }
            tally.chose_a_step();
            next.insert(reply);
        }
        spots = next;
    }
    Ok(Some(tally))
}

/// The rule's step, if it is a step of the game and would be the same in every real game in which
/// the vertex that it leads to is free.
fn blind_step<E>(
    contest: &Contest,
    rule: &mut Rule<E>,
    moves: usize,
    spot: Spot,
    visited: &[bool],
) -> Option<i64> {
    let is_free = |&step: &i64| !visited[target(spot.token, step, contest.size)];
    if !contest.steps.iter().any(is_free) {
        return None;
    }
    let view = View::new(moves, spot, visited, &Vec::new);
    let Ok(Choice::Step(step)) = rule(&view) else {
        return None;
    };
    let partner = target(spot.token, step, contest.size);
    let is_blind =
        !view.has_read_the_sum() && view.into_cells_read()?.iter().all(|&cell| cell == partner);
    contest.spelling(step).filter(|_| is_blind)
}
