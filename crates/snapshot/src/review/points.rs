//! The points of a statement, which a table of P-positions does not list.

use std::ops::ControlFlow;

use modnim_conjecture::{Conjecture, Diagnostic, Session, Statement};

use modnim_text::verdict::hindrance;

/// The most points that are held in memory, and about the most bytes that they take as text.
const MOST_POINTS: usize = 4_000_000;
const MOST_BYTES: usize = 256 << 20;

/// Each point that meets the hypothesis, as `a=2 n=23`; or why they cannot be listed.
pub(super) fn points(statement: &Statement, session: &mut Session) -> Result<Vec<String>, String> {
    let why = |error: Diagnostic| error.message().to_owned();
    let conjecture = Conjecture::new(statement.clone()).map_err(why)?;
    let (mut points, mut bytes) = (Vec::new(), 0);
    let mut is_too_long = false;
    let obstacle = session.points(&conjecture, &mut |point| {
        let point = conjecture.describe(point);
        bytes += point.len();
        points.push(point);
        is_too_long = points.len() > MOST_POINTS || bytes > MOST_BYTES;
        match is_too_long {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        }
    });
    match obstacle.map_err(why)? {
        _ if is_too_long => Err("there are too many".to_owned()),
        Some(obstacle) => Err(hindrance(&conjecture, &obstacle)),
        None => Ok(points),
    }
}

/// `point` with its parameters in the order of their names, so that reordered ranges match.
pub(super) fn key(point: &str) -> String {
    let mut pairs: Vec<&str> = point.split(' ').collect();
    pairs.sort_unstable();
    pairs.join(" ")
}
