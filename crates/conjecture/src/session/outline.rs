//! The points of a table, found without solving its games.

use std::ops::ControlFlow;

use modnim_language::{Datum, Evaluator, Halt, Oracle, Points};

use super::Session;
use super::verify::obstacle;
use crate::conjecture::{Conjecture, Subject};
use crate::diagnostic::Diagnostic;
use crate::report::Obstacle;

/// How many points may be left out by the hypothesis for each one that is asked for.
const LEFT_OUT: usize = 20;

/// The size and shape of a table.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Outline {
    /// Its points in order, with those at which the hypothesis cannot be told without a solver.
    pub points: Vec<Vec<Datum>>,
    /// Whether its game is played on heaps.
    pub on_heaps: bool,
}

impl Session {
    /// Hands each point that meets the hypothesis to `on_point`, in order, until that breaks off.
    /// Only the games that the ranges and the hypothesis ask about are solved. The result is what
    /// stood in the way, if anything did.
    pub fn points(
        &mut self,
        conjecture: &Conjecture,
        on_point: &mut dyn FnMut(&[Datum]) -> ControlFlow<()>,
    ) -> Result<Option<Obstacle>, Diagnostic> {
        let (mut points, mut waiting) = (Points::new(&conjecture.ranges), None);
        loop {
            let asker = self.scheduler.asker();
            let mut evaluator = Evaluator::new(&conjecture.program, &asker);
            let halt = loop {
                let next = (waiting.take())
                    .map_or_else(|| points.next(&mut evaluator), |point| Ok(Some(point)));
                let point = match next {
                    Ok(Some(point)) => point,
                    Ok(None) => return Ok(None),
                    Err(halt) => break halt,
                };
                let is_met = (asker.budget().check().map_err(Halt::from)).and_then(|()| {
                    let hypothesis = conjecture.hypothesis.as_ref();
                    hypothesis.map_or(Ok(true), |hypothesis| {
                        evaluator.at(&point).truth(hypothesis)
                    })
                });
                match is_met {
                    Ok(true) if on_point(&point).is_break() => return Ok(None),
                    Ok(_) => {}
                    Err(halt) => {
                        waiting = Some(point);
                        break halt;
                    }
                }
            };
            if !matches!(halt, Halt::Pending) {
                let point = waiting.as_deref().unwrap_or(points.outer());
                return obstacle(conjecture, point, halt).map(Some);
            }
            let needs = asker.take_needs();
            self.scheduler.solve(needs)?;
        }
    }

    /// The outline of a table, or `None` if it has more than `most` points or its ranges have 20
    /// times as many. It ends early at an error or a limit, which [`tabulate`](Self::tabulate) reports.
    pub fn outline(
        &mut self,
        conjecture: &Conjecture,
        most: usize,
    ) -> Result<Option<Outline>, Diagnostic> {
        let (mut outline, mut seen) = (Outline::default(), 0);
        let mut points = Points::new(&conjecture.ranges);
        loop {
            // Only the games that the ranges ask for get solved.
            let [for_ranges, for_points] = [(); 2].map(|()| self.scheduler.asker());
            let mut walker = Evaluator::new(&conjecture.program, &for_ranges);
            let mut evaluator = Evaluator::new(&conjecture.program, &for_points);
            loop {
                let point = match points.next(&mut walker) {
                    Ok(Some(point)) if self.scheduler.options().budget.check().is_ok() => point,
                    Err(Halt::Pending) => break,
                    _ => return Ok(Some(outline)),
                };
                // Long lists count for more, since they are kept.
                seen += 1 + point
                    .iter()
                    .filter_map(Datum::items)
                    .map(|items| items.len() / 4)
                    .sum::<usize>();
                evaluator.at(&point);
                let met =
                    (conjecture.hypothesis.as_ref()).map(|hypothesis| evaluator.truth(hypothesis));
                match met {
                    Some(Ok(false)) => {}
                    Some(Err(Halt::Error(_))) => return Ok(Some(outline)),
                    _ => {
                        if let (Subject::Game(expr), []) =
                            (&conjecture.subject, &outline.points[..])
                        {
                            let game = evaluator.game(expr);
                            outline.on_heaps = game.is_ok_and(|game| game.position().is_on_heaps());
                        }
                        outline.points.push(point.to_vec());
                    }
                }
                for_points.take_needs();
                if outline.points.len() > most || seen > most.saturating_mul(LEFT_OUT) {
                    return Ok(None);
                }
            }
            let needs = for_ranges.take_needs();
            self.scheduler.solve(needs)?;
        }
    }
}
