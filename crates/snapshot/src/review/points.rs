//! The points of a statement, which a table of P-positions does not list.

use std::ops::ControlFlow;

use modnim_conjecture::{Conjecture, Session, Statement};

use modnim_text::verdict::hindrance;

/// The most points that are held in memory, and about the most bytes that they take as text.
const MOST_POINTS: usize = 4_000_000;
const MOST_BYTES: usize = 256 << 20;

/// Each point that meets the hypothesis, as `a=2 n=23`; or why they cannot be listed.
pub(super) fn points(statement: &Statement, session: &mut Session) -> Result<Vec<String>, String> {
    let table = table(statement)?;
    let (mut points, mut bytes) = (Vec::new(), 0);
    let mut is_too_long = false;
    let report = session.tabulate(&table, |row| {
        let point = table.describe(row.point);
        bytes += point.len();
        points.push(point);
        is_too_long = points.len() > MOST_POINTS || bytes > MOST_BYTES;
        match is_too_long {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        }
    });
    match report.map_err(|error| error.message().to_owned())?.obstacle {
        _ if is_too_long => Err("there are too many".to_owned()),
        Some(obstacle) => Err(hindrance(&table, &obstacle)),
        None => Ok(points),
    }
}

/// A table with the same points, and with no game to solve if the points do not depend on it.
fn table(statement: &Statement) -> Result<Conjecture, String> {
    let mut plain = statement.clone();
    (plain.claim, plain.prove, plain.strategy) = (Some("0 == 0".to_owned()), None, None);
    let full = Conjecture::new(plain.clone()).map_err(|error| error.message().to_owned())?;
    (plain.game, plain.value) = (None, None);
    // This fails if anything speaks of the game or the value, and loses the parameter of a `±`.
    let idle = Conjecture::new(plain).ok();
    Ok(idle
        .filter(|idle| idle.parameters() == full.parameters())
        .unwrap_or(full))
}

/// `point` with its parameters in the order of their names, so that reordered ranges match.
pub(super) fn key(point: &str) -> String {
    let mut pairs: Vec<&str> = point.split(' ').collect();
    pairs.sort_unstable();
    pairs.join(" ")
}
