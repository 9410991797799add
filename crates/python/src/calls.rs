//! The calls whose result is one object: the fields of the command's JSON, and some texts.

use std::path::PathBuf;

use modnim_conjecture::{Conjecture, Diagnostic, Game, Position};
use modnim_facade::verify::{Snapshots, check};
use modnim_facade::{Status, files, guess::Request};
use modnim_report::theorem::document;
use modnim_report::verdict::{details, extent};
use pyo3::prelude::*;
use serde_json::json;

use crate::refusal;
use crate::run::Settings;

/// The fields, and the texts.
type Answer = PyResult<(String, String)>;

#[pyfunction]
pub fn solve(py: Python, game: String, grundy: bool, line: bool, settings: Settings) -> Answer {
    use modnim_facade::solve::{Wanted, solve};
    settings.run(py, move |run| {
        let picture = false;
        let solved = solve(
            &mut run.session,
            &game,
            Wanted {
                grundy,
                line,
                picture,
            },
        )?;
        let texts = json!({
            "text": solved.to_string(),
            "svg": solved.svg(),
            "can_be_drawn": matches!(solved.game().map(Game::position), Some(Position::Kotzig(_))),
        });
        Ok((solved.json().to_string(), texts.to_string()))
    })
}

#[pyfunction]
pub fn prove(
    py: Python,
    game: String,
    grundy: bool,
    explain: bool,
    latex: bool,
    settings: Settings,
) -> Answer {
    use modnim_facade::prove::{Wanted, prove};
    let mut wanted = Wanted::default();
    (wanted.grundy, wanted.explain, wanted.latex) = (grundy, explain, latex);
    settings.run(py, move |run| {
        let [proved] = &prove(&mut run.session, &game, wanted)?[..] else {
            let error = Diagnostic::new("`±` makes two families, and a call settles one");
            return Err(error.with_hint("write `+` or `-`"));
        };
        let gap = proved.gap().map(|gap| format!("\nundecided: {gap}"));
        let texts = json!({
            "text": (proved.to_string() + &gap.unwrap_or_default()).trim_start(),
            "certificate": proved.certificate(),
            "latex": proved.latex(),
        });
        Ok((proved.json().to_string(), texts.to_string()))
    })
}

#[pyfunction]
pub fn verify(
    py: Python,
    path: PathBuf,
    ranges: Vec<(String, String)>,
    accept: bool,
    mut settings: Settings,
) -> Answer {
    let snapshots = Snapshots::of(accept, ranges.is_empty()).map_err(refusal)?;
    settings.afresh = accept;
    settings.run(py, move |run| {
        let path = files::locate(&path);
        let mut conjecture = Conjecture::read(&path)?;
        for (name, range) in &ranges {
            if !conjecture.parameters().contains(name) {
                let file = files::printable(&path);
                return Err(Diagnostic::new(format!("{file} has no parameter `{name}`")));
            }
            conjecture = conjecture.with_range(name, range)?;
        }
        let checked = check(&mut run.session, &path, &conjecture, snapshots, &mut |_| {})?;
        let (file, report) = (path.display().to_string(), &checked.report);
        let mut lines = vec![format!(
            "{}: {}",
            report.verdict,
            extent(&conjecture, report)
        )];
        lines.extend(details(&conjecture, report));
        lines.extend(checked.lock.sentence());
        let texts = json!({
            "text": lines.join("\n"),
            "latex": document(&[checked.theorem(&path, &conjecture)]),
            "certificate": report.certificate(),
            "ok": checked.status == Status::Success,
        });
        Ok((
            checked.json(&file, &conjecture).to_string(),
            texts.to_string(),
        ))
    })
}

#[pyfunction]
#[expect(
    clippy::too_many_arguments,
    reason = "they are those of the Python call"
)]
pub fn guess(
    py: Python,
    expression: String,
    ranges: Vec<(String, String)>,
    hypothesis: Option<String>,
    grundy: bool,
    strategy: bool,
    proof_time: &str,
    settings: Settings,
) -> Answer {
    let proof_time = crate::run::parsed("proof_time", proof_time, humantime::parse_duration)?;
    settings.run(py, move |run| {
        let rules = run.rules.clone();
        let request = Request {
            expression,
            ranges,
            hypothesis,
            grundy,
            proof_time,
            rules,
        };
        let guessed = match strategy {
            true => request.strategy(&mut run.session, run.engine, run.timeout)?,
            false => request.guess(&mut run.session, run.engine, run.timeout)?,
        };
        let texts = json!({
            "text": guessed.file.as_ref().map_or("", |file| &file.text),
            "notes": guessed.notes,
            "ok": guessed.status == Status::Success,
        });
        Ok((guessed.json().to_string(), texts.to_string()))
    })
}
