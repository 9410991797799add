//! `prove = "n"`: one proof for each value of the other parameters.

use modnim_language::{Datum, Evaluator, Halt, Oracle, Points, Settled};
use rayon::prelude::*;

use super::Session;
use super::verify::{counterexample, obstacle};
use crate::conjecture::{self, Conjecture};
use crate::diagnostic::Diagnostic;
use crate::report::{Counterexample, Obstacle, Report};

/// The first of each thing that keeps a claim from being proved.
#[derive(Default)]
struct Setbacks {
    counterexample: Option<Counterexample>,
    halt: Option<(Vec<Datum>, Halt)>,
}

impl Setbacks {
    fn halt_at(&mut self, point: &[Datum], halt: Halt) {
        if self
            .halt
            .as_ref()
            .is_none_or(|(first, _)| point < &first[..])
        {
            self.halt = Some((point.to_vec(), halt));
        }
    }
}

impl Session {
    /// Builds the automata that `conjectures` will need, on all threads. One proof runs on one
    /// thread, so this saves time when there are several.
    pub fn prepare<'c>(&self, conjectures: impl IntoIterator<Item = &'c Conjecture>) {
        let to_prove = conjectures
            .into_iter()
            .filter(|conjecture| conjecture.prove.is_some());
        let to_prove: Vec<_> = to_prove
            .filter(|_| self.scheduler.options().shard.is_none())
            .collect();
        // A proof that runs out of time should not take its own table with it.
        if to_prove.len() < 2 {
            return;
        }
        self.scheduler.pool().install(|| {
            to_prove
                .into_iter()
                .par_bridge()
                .for_each(|conjecture| drop(self.settle(conjecture)))
        });
    }

    /// Adds to the report on the table what the proofs find.
    pub(super) fn prove_claim(
        &self,
        conjecture: &Conjecture,
        report: &mut Report,
    ) -> Result<(), Diagnostic> {
        let Setbacks {
            counterexample,
            halt,
        } = self.scheduler.pool().install(|| self.settle(conjecture));
        if let Some(found) = counterexample
            && report
                .counterexample
                .as_ref()
                .is_none_or(|first| found.point < first.point)
        {
            let beyond_the_table = report
                .obstacle
                .as_ref()
                .is_none_or(|obstacle| found.point < obstacle.point);
            report.counterexample = Some(Counterexample {
                beyond_the_table,
                ..found
            });
        }
        // The table has settled its own points, and what comes after a counterexample is moot.
        let matters = |(point, _): &(Vec<Datum>, Halt)| {
            let others = |point: &[Datum]| {
                point
                    .get(..conjecture.prove.unwrap_or(0))
                    .map(<[Datum]>::to_vec)
            };
            report
                .counterexample
                .as_ref()
                .is_none_or(|first| match first.beyond_the_table {
                    true => *point < first.point,
                    false => others(point) < others(&first.point),
                })
        };
        if let Some((point, halt)) = halt.filter(matters) {
            let found = Obstacle {
                in_proof: true,
                ..obstacle(conjecture, &point, halt)?
            };
            if report
                .obstacle
                .as_ref()
                .is_none_or(|first| found.point < first.point)
            {
                report.obstacle = Some(found);
            }
        }
        Ok(())
    }

    fn settle(&self, conjecture: &Conjecture) -> Setbacks {
        let mut setbacks = Setbacks::default();
        let (Some(place), Some(claim)) = (conjecture.prove, &conjecture.claim) else {
            return setbacks;
        };
        let (program, ranges) = (&conjecture.program, &conjecture.ranges);
        let asker = self.scheduler.asker();
        let mut evaluator = Evaluator::new(program, asker.immediate());
        let mut points = match Points::with_lower_end(program, ranges, place) {
            Ok(points) => points,
            Err(halt) => {
                return Setbacks {
                    halt: Some((Vec::new(), halt)),
                    ..setbacks
                };
            }
        };
        let (mut certified, mut first) = (false, None);
        loop {
            let point = match asker
                .budget()
                .check()
                .map_err(Halt::from)
                .and_then(|()| points.next(&mut evaluator))
            {
                Ok(Some(point)) => point,
                Ok(None) => break,
                Err(halt) => {
                    setbacks.halt_at(points.outer(), halt);
                    return setbacks;
                }
            };
            match evaluator.settle(
                &point,
                place,
                &ranges[place],
                conjecture.hypothesis.as_ref(),
                claim,
            ) {
                Settled::Holds(theorems) => certified |= !theorems.is_empty(),
                Settled::Open(point, halt) => setbacks.halt_at(&point, halt),
                Settled::Fails(point, explanation) => {
                    if setbacks
                        .counterexample
                        .as_ref()
                        .is_none_or(|first| point[..] < first.point[..])
                    {
                        setbacks.counterexample =
                            Some(counterexample(conjecture, &point, *explanation));
                    }
                }
            }
            first.get_or_insert(point);
        }
        // Only a checked certificate gives `proved`, even to a claim that is plain arithmetic.
        if !certified && setbacks.halt.is_none() && setbacks.counterexample.is_none() {
            let game = match &conjecture.subject {
                conjecture::Subject::Game(game) => Some(game),
                _ => None,
            };
            let point = first.unwrap_or_default();
            if let Err(halt) = evaluator.certify(&point, place, game, claim) {
                setbacks.halt_at(&point, halt);
            }
        }
        setbacks
    }
}
