//! `prove`: one proof for each value of the other parameters.

use modnim_language::{Datum, Evaluator, Finding, Halt, Oracle};
use rayon::prelude::*;

use super::Session;
use super::verify::{counterexample, obstacle};
use crate::conjecture::Conjecture;
use crate::diagnostic::Diagnostic;
use crate::report::{Certification, Counterexample, Obstacle, Report};

/// What the proofs of all cases have found.
#[derive(Default)]
struct Findings {
    /// What the checker has accepted. It is the whole claim unless there is one of the others.
    certification: Certification,
    /// The least counterexample.
    counterexample: Option<Counterexample>,
    /// The first thing that stood in the way.
    halt: Option<(Vec<Datum>, Halt)>,
}

impl Findings {
    fn halt_at(&mut self, point: &[Datum], halt: Halt) {
        if (self.halt.as_ref()).is_none_or(|(first, _)| point < &first[..]) {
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
            .filter(|conjecture| !conjecture.prove.is_empty());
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
        let Findings {
            certification,
            counterexample,
            halt,
        } = self.scheduler.pool().install(|| self.settle(conjecture));
        let is_refuted = counterexample.is_some() || report.counterexample.is_some();
        if !is_refuted && halt.is_none() && report.obstacle.is_none() {
            report.certification = Some(certification).filter(|it| !it.accepted.is_empty());
            (report.notes).extend(
                self.scheduler
                    .pool()
                    .install(|| self.rare_premises(conjecture)),
            );
        }
        if let Some(found) = counterexample
            && (report.counterexample.as_ref()).is_none_or(|first| found.point < first.point)
        {
            let beyond_the_table =
                (report.obstacle.as_ref()).is_none_or(|obstacle| found.point < obstacle.point);
            report.counterexample = Some(Counterexample {
                beyond_the_table,
                ..found
            });
        }
        // The table has settled its own points, and what comes after a counterexample is moot.
        let matters = |(point, _): &(Vec<Datum>, Halt)| {
            let others = |point: &[Datum]| point.get(..conjecture.prove[0]).map(<[Datum]>::to_vec);
            (report.counterexample.as_ref()).is_none_or(|first| match first.beyond_the_table {
                true => *point < first.point,
                false => others(point) < others(&first.point),
            })
        };
        if let Some((point, halt)) = halt.filter(matters) {
            let found = Obstacle {
                in_proof: true,
                ..obstacle(conjecture, &point, halt)?
            };
            if (report.obstacle.as_ref()).is_none_or(|first| found.point < first.point) {
                report.obstacle = Some(found);
            }
        }
        Ok(())
    }

    fn settle(&self, conjecture: &Conjecture) -> Findings {
        let mut findings = Findings::default();
        let Some(goal) = conjecture.goal() else {
            return findings;
        };
        let asker = self.scheduler.asker();
        let oracle = asker.immediate();
        let mut evaluator = Evaluator::new(&conjecture.program, oracle);
        let mut cases = goal.cases(&conjecture.ranges);
        loop {
            let next = oracle.budget().check().map_err(Halt::from);
            let case = match next.and_then(|()| cases.next(&mut evaluator)) {
                Ok(Some(case)) => case,
                Ok(None) => return findings,
                Err(halt) => {
                    let outer = cases.outer();
                    findings.halt_at(&outer[..outer.len().min(conjecture.prove[0])], halt);
                    return findings;
                }
            };
            match goal.settle(&case, oracle) {
                Finding::Proved(accepted) => findings.certification.add(accepted),
                Finding::Open(point, halt) => findings.halt_at(&point, halt),
                Finding::Fails(point, explanation) => {
                    let least = findings.counterexample.as_ref();
                    if least.is_none_or(|least| point[..] < least.point[..]) {
                        let found = counterexample(conjecture, &point, *explanation);
                        findings.counterexample = Some(found);
                    }
                }
            }
        }
    }

    /// A sentence on each premise of a proved claim that is true only finitely often.
    fn rare_premises(&self, conjecture: &Conjecture) -> Vec<String> {
        let asker = self.scheduler.asker();
        let is_finite = |premise| conjecture.is_finite(premise, asker.immediate());
        let mut premises = conjecture.goal().map_or(Vec::new(), |goal| goal.premises());
        // The scope says so if the hypothesis is the cause.
        premises.retain(|&premise| is_finite(Some(premise)) && !is_finite(None));
        let sentence = |premise: &modnim_language::Expr| {
            let premise = conjecture.quote(premise.span());
            format!("`{premise}`, the premise of a `=>`, is true for only finitely many values")
        };
        premises.into_iter().map(sentence).collect()
    }
}
