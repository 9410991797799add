//! Finds the pattern or the formula of a table, and states it as a conjecture file.
//!
//! ```
//! use modnim_conjecture::{Conjecture, Options, Session};
//! use modnim_guess::{Patience, guess};
//!
//! let table = Conjecture::table("Γ(1, 3; n)", &[("n".into(), "1..40".into())], None)?;
//! let found = guess(&mut Session::new(Options::default())?, &table, Patience::default())?;
//! assert!(found.file.unwrap().text.contains("P <=> n ≡ 1, 3 (mod 6)"));
//! # Ok::<(), modnim_conjecture::Diagnostic>(())
//! ```
//!
//! A table in several parameters may follow one short `law`. Otherwise it is cut into rows along its
//! last range, and each row takes its periodic pattern from a theorem if the prover has one, or else
//! from a fit. [`strategy`] looks for a rule that wins. The verifier has the last word on the file.

mod automaton;
mod claim;
mod file;
mod fit;
mod formula;
mod law;
mod pattern;
mod residues;
mod rows;
mod strategy;
#[cfg(test)]
mod tests;
mod wrap;

use std::time::Duration;

use modnim_conjecture::{Conjecture, Diagnostic, FamilyKind, Obstacle, Report, Session, Verdict};
use modnim_solver::Undecided;

pub use automaton::Automaton;
use file::{Contents, Draft};
use law::Sample;
use pattern::{Pattern, Proved};
use rows::{Basis, Row, Table};
pub use strategy::strategy;

/// How many formulas are tried, each fitted on the counterexamples to those before it.
const MOST_LAWS: usize = 4;

/// How long each stage of a guess may take.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Patience {
    /// The table. The guess goes on with the points that are decided by then.
    pub table: Duration,
    /// The proof of one row. With zero, none is tried.
    pub proof: Duration,
    /// All the proofs together.
    pub proofs: Duration,
}

impl Default for Patience {
    /// Thirty seconds for each proof, and no other limit.
    fn default() -> Self {
        Patience {
            table: Duration::MAX,
            proof: Duration::from_secs(30),
            proofs: Duration::MAX,
        }
    }
}

/// What a guess found.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Guess {
    /// The conjecture, if some row has a pattern and there was time to verify it.
    pub file: Option<File>,
    /// A sentence on each part of the table that the file does not cover.
    pub misses: Vec<String>,
    /// A sentence on each proof that was given up for want of time or memory. For a strategy, those on
    /// why it has no proof and how little it has been tested.
    pub unfinished: Vec<String>,
    /// The first point of the table that was left undecided.
    pub obstacle: Option<Obstacle>,
    /// If no file covers the table: an automaton that is proved to, for all sizes.
    pub automaton: Option<Automaton>,
}

/// A conjecture file that has been verified.
#[derive(Debug)]
#[non_exhaustive]
pub struct File {
    /// Its contents.
    pub text: String,
    /// What the text reads as.
    pub conjecture: Conjecture,
    /// The verdict is `Holds` or `Proved`.
    pub report: Report,
}

/// Describes `table`, as [`Conjecture::table`] makes one.
pub fn guess(
    session: &mut Session,
    table: &Conjecture,
    patience: Patience,
) -> Result<Guess, Diagnostic> {
    let table = Table::new(table)?;
    let (statement, kind) = (
        table.conjecture.statement(),
        session.kind_of(table.conjecture),
    );
    let varying = statement
        .ranges
        .iter()
        .filter(|(_, range)| range.parse::<i64>().is_err());
    let is_on_lists = ["heaps", "tuples"]
        .iter()
        .any(|name| statement.ranges[table.axis].1.trim().starts_with(name));
    let is_wide = kind != FamilyKind::Cycle && (varying.count() > 1 || is_on_lists);

    let (mut found, mut refuted) = (Guess::default(), Vec::new());
    if is_wide {
        found.file = by_law(session, table, patience, 1, &mut refuted)?;
    }
    if found.file.is_none() && is_on_lists {
        found
            .misses
            .push("no short formula fits the table".to_owned());
    } else if found.file.is_none() {
        found = by_rows(session, table, patience)?;
    }
    if !is_wide && kind != FamilyKind::Cycle && found.file.is_none() && found.obstacle.is_none() {
        found.file = by_law(session, table, patience, 1, &mut refuted)?;
        found.misses.retain(|_| found.file.is_none());
    }
    if found.file.is_none() || !found.misses.is_empty() {
        found.misses.extend(refuted);
    }
    let is_proved = |file: &File| file.report.verdict == Verdict::Proved;
    let is_covered = found.misses.is_empty()
        && found
            .file
            .as_ref()
            .is_some_and(|file| !is_wide || is_proved(file));
    if !is_covered
        && kind != FamilyKind::Cycle
        && statement.game.is_some()
        && !patience.proof.is_zero()
    {
        let time = patience.proof.min(patience.proofs);
        let automaton = session.within(time, |session| session.automaton(table.conjecture))?;
        found.automaton = automaton.ok().map(Automaton::from);
    }
    Ok(found)
}

fn verify(session: &mut Session, text: String) -> Result<File, Diagnostic> {
    let conjecture = Conjecture::parse("the guess", &text)?;
    let report = session.verify(&conjecture)?;
    Ok(File {
        text,
        conjecture,
        report,
    })
}

/// A sentence on a claim that fits the table, if a proof has found it false beyond.
fn refutation(file: &File) -> Option<String> {
    let point = file
        .conjecture
        .describe(&file.report.counterexample.as_ref()?.point);
    let words = Vec::from_iter(
        file.conjecture
            .statement()
            .claim
            .as_ref()?
            .split_whitespace(),
    );
    Some(format!(
        "`{}` fits the table, but is false at {point}",
        words.join(" ")
    ))
}

/// The file for one formula in all the parameters, proved for all but at most `fixed` of them if it
/// can be.
fn by_law(
    session: &mut Session,
    table: Table,
    patience: Patience,
    fixed: usize,
    refuted: &mut Vec<String>,
) -> Result<Option<File>, Diagnostic> {
    let statement = table.conjecture.statement();
    let read = |session: &mut Session| Sample::read(session, table.conjecture, table.subject());
    let Some(mut sample) = session.within(patience.table, read)? else {
        return Ok(None);
    };
    let (fitted, tested) = (sample.fitted, sample.tested);
    let text = |claim: &str, prove: &[&str]| {
        let proof = if prove.is_empty() {
            "There is no proof"
        } else {
            "It was then proved"
        };
        let contents = Contents {
            notes: vec![format!(
                "Fitted on the {fitted} smallest points, and tested on the other {tested}. {proof}."
            )],
            hypothesis: statement.hypothesis.clone(),
            claims: vec![claim.to_owned()],
            prove: prove.to_vec(),
            ranges: statement.ranges.clone(),
            strategy: None,
        };
        contents.text(statement)
    };
    let names = table.conjecture.open_parameters();
    // Settings mostly come first, and are what a proof cannot follow.
    let tries = if patience.proof.is_zero() {
        0
    } else {
        names.len().min(1 + fixed)
    };
    'laws: for _ in 0..MOST_LAWS {
        // A term that the fitted points all allow may have no value at the others.
        let holding = sample
            .law()
            .and_then(|claim| Some((verify(session, text(&claim, &[])).ok()?, claim)));
        let Some((holding, claim)) = holding.filter(|(it, _)| it.report.verdict == Verdict::Holds)
        else {
            break;
        };
        for names in (0..tries).map(|fixed| &names[fixed..]) {
            let time = patience.proof.min(patience.proofs / 2);
            let Ok(file) = session.within(time, |session| verify(session, text(&claim, names)))
            else {
                continue;
            };
            if let Some(counterexample) = &file.report.counterexample {
                refuted.extend(refutation(&file));
                match sample.add(counterexample) {
                    true => continue 'laws,
                    false => break 'laws,
                }
            } else if file.report.verdict == Verdict::Proved {
                return Ok(Some(file));
            }
        }
        // After one law that was false, another needs a proof.
        return Ok(refuted.is_empty().then_some(holding));
    }
    Ok(None)
}

/// The file for a short formula in all the parameters of `table`, if one can be proved for them all.
pub fn proved_formula(
    session: &mut Session,
    table: &Conjecture,
) -> Result<Option<File>, Diagnostic> {
    let patience = Patience {
        proof: Duration::MAX,
        ..Patience::default()
    };
    let file = by_law(session, Table::new(table)?, patience, 0, &mut Vec::new())?;
    Ok(file.filter(|file| file.report.verdict == Verdict::Proved))
}

/// The file for the periodic patterns of the rows along the last range.
fn by_rows(session: &mut Session, table: Table, patience: Patience) -> Result<Guess, Diagnostic> {
    let (mut rows, obstacle) = session.within(patience.table, |session| table.rows(session))?;
    let (mut misses, mut unfinished) = (Vec::new(), Vec::new());
    session.within(patience.proofs, |session| {
        for row in rows.iter_mut().filter(|_| !patience.proof.is_zero()) {
            if let Err(why) = session.within(patience.proof, |session| prove(session, table, row)) {
                unfinished.push(format!("{}no proof: {why}", table.label(row)));
            }
        }
    });
    for row in rows.iter_mut().filter(|row| row.basis.is_none()) {
        row.basis = fit::fit(&row.samples).map(Basis::Fit);
        if row.basis.is_none() {
            let few = match row.samples.len() {
                ..fit::LEAST_POINTS => format!(": it takes at least {} points", fit::LEAST_POINTS),
                _ => String::new(),
            };
            misses.push(format!(
                "{}no pattern in {}{few}",
                table.label(row),
                table.span(&row.samples)
            ));
        }
    }
    let draft = Draft {
        table,
        rows: &rows,
        is_cut: obstacle.is_some(),
        proves: false,
        ignores_stride: false,
    };
    let file = verified(session, draft, patience, &mut misses)?;
    Ok(Guess {
        file,
        misses,
        unfinished,
        obstacle,
        ..Guess::default()
    })
}

/// Gives `row` a theorem, if there is one that covers it.
fn prove(session: &Session, table: Table, row: &mut Row) -> Result<(), Undecided> {
    let (conjecture, is_grundy) = (table.conjecture, table.subject() == "grundy");
    let stride = fit::stride(&row.samples);
    let covers = |theorem: &Proved| Pattern::proved(theorem, stride).is_some();
    let shortcuts = session.shortcuts(conjecture, &row.point, &[table.axis]);
    let by_shortcuts = || {
        let values = session.periodic(&shortcuts, row.samples[0].0.try_into().ok()?)?;
        Some(Proved::by_shortcuts(values.ok()?, is_grundy)).filter(covers)
    };
    let theorem = match shortcuts.come_first.then(by_shortcuts).flatten() {
        Some(theorem) => Some(theorem),
        None => match session.theorem(conjecture, &row.point, table.axis)? {
            Some(theorem) => Some(Proved::by_theorem(theorem, is_grundy)),
            None => (session.repetition(conjecture, &row.point, table.axis).ok())
                .and_then(Result::ok)
                .and_then(|it| Proved::by_window(it.answers, row.samples[0].0, is_grundy)),
        },
    };
    row.basis = theorem
        .filter(covers)
        .or_else(by_shortcuts)
        .map(Basis::Theorem);
    Ok(())
}

/// The strongest form of `draft` that the verifier accepts.
fn verified(
    session: &mut Session,
    draft: Draft,
    patience: Patience,
    misses: &mut Vec<String>,
) -> Result<Option<File>, Diagnostic> {
    let mut bases = draft.rows.iter().filter_map(|row| row.basis.as_ref());
    let has_theorems = bases.all(|basis| matches!(basis, Basis::Theorem(_)));
    // For Kotzig's Nim, a row with no theorem has had its proof tried already.
    let is_worth_a_try =
        !patience.proof.is_zero() && session.kind_of(draft.table.conjecture) != FamilyKind::Cycle;
    // The points of the table may share a stride that later ones do not. And a list of values,
    // or a hypothesis that is not periodic, allows no proof at all.
    let (tries, time): (&[bool], _) = match (has_theorems, is_worth_a_try) {
        (true, _) => (&[false, true], Duration::MAX),
        (_, true) => (&[false], patience.proof.min(patience.proofs)),
        _ => (&[], Duration::ZERO),
    };
    for &ignores_stride in tries {
        let text = Draft {
            proves: true,
            ignores_stride,
            ..draft
        }
        .text();
        match text.and_then(|text| session.within(time, |session| verify(session, text).ok())) {
            Some(file) if file.report.verdict == Verdict::Proved => return Ok(Some(file)),
            Some(file) if file.report.verdict == Verdict::Fails && !has_theorems => {
                misses.extend(refutation(&file));
                return Ok(None);
            }
            _ => {}
        }
    }
    let Some(file) = draft.text().map(|text| verify(session, text)).transpose()? else {
        return Ok(None);
    };
    match (file.report.verdict, &file.report.obstacle) {
        (Verdict::Holds, None) => Ok(Some(file)),
        (Verdict::Undecided, Some(obstacle)) => {
            misses.push(format!(
                "a pattern was found, but not verified: {}",
                obstacle.reason
            ));
            Ok(None)
        }
        _ => Err(
            Diagnostic::new(format!("the verifier refuses this guess:\n{}", file.text))
                .with_hint("this is a bug in modnim"),
        ),
    }
}
