//! How a strategy fared, in words.

use modnim_solver::Kotzig;
use modnim_solver::strategy::{Refutation, Victory};

use crate::line;
use crate::position::{name_step, target};

/// The game that beats a strategy, move by move, with the first mistake marked `?`.
pub fn losing_game(refutation: &Refutation) -> String {
    let Refutation { side, steps, .. } = refutation;
    let positions = positions(refutation);
    let name = |index: usize, step| name_step(step, target(&positions[index], step));
    let played = steps.iter().chain(&refutation.illegal_step).enumerate();
    let mut moves: Vec<_> = played.map(|(index, &step)| name(index, step)).collect();
    let mut notes = Vec::new();
    if let Some(mistake) = refutation.mistake {
        moves[mistake.index] += " ?";
        let better = name(mistake.index, mistake.winning_step);
        notes.push((mistake.index, format!("the mistake: {better} wins")));
    }
    if let Some(index) = refutation.handed_over_at {
        notes.push((index, "`best` takes over, in a lost position".to_owned()));
    }
    let mut text = format!("The strategy plays {side}, and loses this game:\n");
    text += &line::table(&moves, &notes);
    text += &format!("{}\n", ending(refutation));
    if refutation.mistake.is_none() {
        text += &format!("{}\n", lost_from_the_start(refutation));
    }
    text
}

/// How much of some victories, one for each point of a range, was left to `best`.
pub fn left_to_best<'a>(victories: impl IntoIterator<Item = &'a Victory>) -> String {
    let (mut points, mut handed_over, mut own_steps) = (0u64, 0u64, false);
    let (mut earliest, mut latest, mut free_cells) = (u64::MAX, 0, 0);
    for victory in victories {
        points += 1;
        own_steps |= victory.chose_a_step;
        if let Some(handover) = victory.handover {
            handed_over += 1;
            earliest = earliest.min(handover.earliest_turn);
            latest = latest.max(handover.latest_turn);
            free_cells = free_cells.max(handover.free_cells);
        }
    }
    if handed_over == 0 {
        return "Nothing is left to `best`.".to_owned();
    }
    if !own_steps {
        return "Every move is left to `best`: this shows who wins, \
                and proves nothing about a strategy."
            .to_owned();
    }
    let place = match points {
        1 => String::new(),
        _ => format!(" at {handed_over} of {points} points,"),
    };
    let turns = if earliest == latest {
        format!("turn {earliest}")
    } else {
        format!("turns {earliest} to {latest}")
    };
    let vertices = if free_cells == 1 {
        "vertex"
    } else {
        "vertices"
    };
    format!("`best` takes over{place} on {turns}, with up to {free_cells} {vertices} unvisited.")
}

/// The start, and the position after each legal step.
pub(crate) fn positions(refutation: &Refutation) -> Vec<Kotzig> {
    let mut positions = vec![refutation.start.clone()];
    for (index, &step) in refutation.steps.iter().enumerate() {
        let next = positions[index].play(step);
        positions.push(next.expect("a refutation's steps are legal"));
    }
    positions
}

pub(crate) fn ending(refutation: &Refutation) -> String {
    let moves = refutation.steps.len();
    let refused = |step| positions(refutation)[moves].play(step).err();
    match refutation.illegal_step.and_then(refused) {
        Some(error) => format!("The strategy's last move is illegal: {error}."),
        None => line::ending(moves, refutation.convention),
    }
}

pub(crate) fn lost_from_the_start(refutation: &Refutation) -> String {
    let winner = refutation.side.opponent();
    format!("No move is to blame: the {winner} player wins with best play.")
}
