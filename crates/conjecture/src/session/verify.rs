//! From the findings at each point, and the proofs, to a verdict.

use std::ops::ControlFlow;

use modnim_engine::Progress;
use modnim_language::{Datum, Evaluator, Explanation, Halt, Remark, Sightings, Watch};
use modnim_solver::Undecided;

use super::Session;
use super::sweep::{Finding, Found, Sweep};
use crate::conjecture::Conjecture;
use crate::diagnostic::Diagnostic;
use crate::report::{Counterexample, Obstacle, Report, Row, Verdict};

impl Session {
    /// Checks `conjecture` over its range, and proves it if it asks for that.
    pub fn verify(&mut self, conjecture: &Conjecture) -> Result<Report, Diagnostic> {
        self.list_failures(conjecture, &mut |_| {})
    }

    /// Does what [`verify`](Self::verify) does, and tells `on_failure` of each point of the table at
    /// which the claim is false, in order. That is quicker than to [`tabulate`](Self::tabulate).
    pub fn list_failures(
        &mut self,
        conjecture: &Conjecture,
        on_failure: &mut dyn FnMut(&[Datum]),
    ) -> Result<Report, Diagnostic> {
        let report = self.check(conjecture, false, &mut |row| {
            if row.fails {
                on_failure(row.point);
            }
            ControlFlow::Continue(())
        });
        self.scheduler.end_table();
        report
    }

    /// Does what [`verify`](Self::verify) does, and hands each row of the table to `on_row`, in
    /// order. If that breaks off, the rest is undecided.
    pub fn tabulate(
        &mut self,
        conjecture: &Conjecture,
        mut on_row: impl FnMut(Row) -> ControlFlow<()>,
    ) -> Result<Report, Diagnostic> {
        let report = self.check(conjecture, true, &mut on_row);
        self.scheduler.end_table();
        report
    }

    fn check(
        &mut self,
        conjecture: &Conjecture,
        wants_every_row: bool,
        on_row: &mut dyn FnMut(Row) -> ControlFlow<()>,
    ) -> Result<Report, Diagnostic> {
        let is_shard = self.scheduler.options().shard.is_some();
        let mut report = self.sweep(conjecture, wants_every_row, on_row)?;
        if !is_shard && !conjecture.prove.is_empty() {
            self.prove_claim(conjecture, &mut report)?;
        }
        if let Some(counterexample) = &mut report.counterexample {
            let is_earlier = |obstacle: &Obstacle| obstacle.point < counterexample.point;
            counterexample.perhaps_not_first =
                is_shard || report.obstacle.as_ref().is_some_and(is_earlier);
        }
        report.verdict = match (&report.counterexample, &report.obstacle) {
            (_, None) if is_shard => Verdict::Partial,
            (Some(_), _) if !is_shard => Verdict::Fails,
            (_, Some(_)) => Verdict::Undecided,
            _ if report.certification.is_some() => Verdict::Proved,
            _ if !conjecture.prove.is_empty() => Verdict::Undecided,
            _ if conjecture.claim.is_some() => Verdict::Holds,
            _ => Verdict::Table,
        };
        if !matches!(report.verdict, Verdict::Holds | Verdict::Proved) {
            report.remarks.clear();
        }
        Ok(report)
    }

    /// The report on the table alone, without its verdict.
    fn sweep(
        &mut self,
        conjecture: &Conjecture,
        wants_every_row: bool,
        on_row: &mut dyn FnMut(Row) -> ControlFlow<()>,
    ) -> Result<Report, Diagnostic> {
        let program = &conjecture.program;
        let watch = conjecture
            .claim
            .as_ref()
            .map(|claim| Watch::new(program, claim).reading(program, conjecture.givens()));
        let mut sweep = Sweep::new(conjecture, watch.as_ref(), wants_every_row);
        let mut report = Report {
            verdict: Verdict::Undecided,
            checked: 0,
            failures: 0,
            counterexample: None,
            obstacle: None,
            remarks: Vec::new(),
            notes: Vec::new(),
            victories: Vec::new(),
            certification: None,
        };
        let (mut left_out, mut elsewhere, mut all_seen) = (0, 0u64, Sightings::default());
        while sweep.advance(self)? {
            for passed in sweep.passed() {
                report.checked += passed.checked;
                left_out += passed.left_out;
            }
            let flow = sweep.visit(|point, found, ends_a_batch| {
                let mut fails = false;
                let Found { entry, finding, .. } = found;
                match finding {
                    Ok(Finding::LeftOut) => {
                        left_out += 1;
                        return ControlFlow::Continue(());
                    }
                    Ok(Finding::Elsewhere) => {
                        elsewhere += 1;
                        return ControlFlow::Continue(());
                    }
                    Ok(Finding::Decided {
                        holds,
                        seen,
                        victory,
                    }) => {
                        fails = !holds;
                        report.checked += 1;
                        report.failures += u64::from(fails);
                        all_seen |= *seen;
                        report.victories.extend(victory.as_deref());
                        if fails && report.counterexample.is_none() {
                            report.counterexample = Some(self.explain(conjecture, point));
                        }
                    }
                    Err(halt) if report.obstacle.is_none() || matches!(halt, Halt::Error(_)) => {
                        match obstacle(conjecture, point, halt.clone()) {
                            Ok(obstacle) => report.obstacle = Some(obstacle),
                            Err(error) => return ControlFlow::Break(Err(error)),
                        }
                    }
                    Err(_) => {}
                }
                let row = Row {
                    point,
                    entry,
                    on_heaps: found.on_heaps,
                    in_sequence: found.in_sequence,
                    fails,
                    ends_a_batch,
                };
                if point.len() == conjecture.parameters().len() && on_row(row).is_break() {
                    return ControlFlow::Break(obstacle(
                        conjecture,
                        point,
                        Undecided::Interrupted.into(),
                    ));
                }
                ControlFlow::Continue(())
            });
            if let ControlFlow::Break(interruption) = flow {
                report.obstacle.get_or_insert(interruption?);
                break;
            }
            self.scheduler.report(Progress::Checked(report.checked));
        }
        if report.checked + elsewhere == 0 && report.obstacle.is_none() {
            return Err(conjecture.no_point(left_out));
        }
        if let Some(watch) = &watch {
            let worded = |remarks: Vec<Remark>| {
                let quote = |span| conjecture.quote(span);
                remarks.iter().map(|it| it.sentence(quote)).collect()
            };
            report.remarks = worded(watch.remarks(all_seen));
            report.notes = worded(watch.notes(all_seen));
        }
        Ok(report)
    }

    fn explain(&self, conjecture: &Conjecture, point: &[Datum]) -> Counterexample {
        let explanation = self.scheduler.pool().install(|| {
            let asker = self.scheduler.asker();
            let mut evaluator = Evaluator::new(&conjecture.program, &asker);
            conjecture
                .claim
                .as_ref()
                .map(|claim| evaluator.at(point).explain(claim))
        });
        counterexample(conjecture, point, explanation.unwrap_or_default())
    }
}

pub(super) fn counterexample(
    conjecture: &Conjecture,
    point: &[Datum],
    explanation: Explanation,
) -> Counterexample {
    let parts = explanation
        .parts
        .into_iter()
        .map(|(span, value)| (conjecture.quote(span), value));
    Counterexample {
        point: point.to_vec(),
        perhaps_not_first: false,
        beyond_the_table: false,
        game: explanation.game,
        answer: explanation.answer,
        expected: explanation.expected,
        parts: parts.collect(),
        refutation: explanation.refutation,
    }
}

/// A halt as something undecided or, if the file is at fault, as an error.
pub(super) fn obstacle(
    conjecture: &Conjecture,
    point: &[Datum],
    halt: Halt,
) -> Result<Obstacle, Diagnostic> {
    let reason = match halt {
        Halt::Error(error) => return Err(conjecture.diagnose(&error, point)),
        Halt::Undecided(why) => why.to_string(),
        Halt::Unproved(error) => format!("`{}`: {}", conjecture.quote(error.span), error.message),
        _ => "a game was left unsolved".to_owned(),
    };
    Ok(Obstacle {
        point: point.to_vec(),
        in_proof: false,
        reason,
    })
}
