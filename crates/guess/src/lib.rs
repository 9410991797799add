//! Finds the eventually periodic pattern of a table, and states it as a conjecture file.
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
//! The table is cut into rows along its last range. Each row takes its pattern from a theorem if
//! the prover has one, and otherwise from a fit. The verifier has the last word on the file.

mod claim;
mod file;
mod fit;
mod formula;
mod pattern;
mod residues;
mod rows;
#[cfg(test)]
mod tests;
mod wrap;

use std::time::Duration;

use modnim_conjecture::{Conjecture, Diagnostic, Obstacle, Report, Session, Verdict};
use modnim_solver::Undecided;

use file::Draft;
use pattern::Pattern;
use rows::{Basis, Row, Table};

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
#[derive(Debug)]
#[non_exhaustive]
pub struct Guess {
    /// The conjecture, if some row has a pattern and there was time to verify it.
    pub file: Option<File>,
    /// A sentence on each part of the table that the file does not cover.
    pub misses: Vec<String>,
    /// A sentence on each proof that was given up for want of time or memory.
    pub unfinished: Vec<String>,
    /// The first point of the table that was left undecided.
    pub obstacle: Option<Obstacle>,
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

/// Describes `table`, as [`Conjecture::table`] makes one, along its last range.
pub fn guess(
    session: &mut Session,
    table: &Conjecture,
    patience: Patience,
) -> Result<Guess, Diagnostic> {
    let table = Table::new(table)?;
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
    let file = verified(session, draft, &mut misses)?;
    Ok(Guess {
        file,
        misses,
        unfinished,
        obstacle,
    })
}

/// Gives `row` a theorem, if there is one that covers it.
fn prove(session: &Session, table: Table, row: &mut Row) -> Result<(), Undecided> {
    let theorem = session.theorem(table.conjecture, &row.point, table.axis)?;
    let stride = fit::stride(&row.samples);
    row.basis = theorem
        .filter(|theorem| Pattern::proved(theorem, stride).is_some())
        .map(Basis::Theorem);
    Ok(())
}

/// The strongest form of `draft` that the verifier accepts.
fn verified(
    session: &mut Session,
    draft: Draft,
    misses: &mut Vec<String>,
) -> Result<Option<File>, Diagnostic> {
    let mut check = |text: String| {
        let conjecture = Conjecture::parse("the guess", &text)?;
        let report = session.verify(&conjecture)?;
        Ok::<_, Diagnostic>(File {
            text,
            conjecture,
            report,
        })
    };
    let mut bases = draft.rows.iter().filter_map(|row| row.basis.as_ref());
    if bases.all(|basis| matches!(basis, Basis::Theorem(_))) {
        // The points of the table may share a stride that later ones do not. And a list of values,
        // or a hypothesis that is not periodic, allows no proof at all.
        for ignores_stride in [false, true] {
            let text = Draft {
                proves: true,
                ignores_stride,
                ..draft
            }
            .text();
            let file = text.and_then(|text| check(text).ok());
            if file
                .as_ref()
                .is_some_and(|file| file.report.verdict == Verdict::Proved)
            {
                return Ok(file);
            }
        }
    }
    let Some(file) = draft.text().map(check).transpose()? else {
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
