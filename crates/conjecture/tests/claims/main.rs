//! From the text of a conjecture to its verdict.

mod expressions;
mod files;
mod lowering;
mod proofs;
mod properties;
mod rules;
mod scope;
mod tubes;
mod verdicts;

use std::ops::ControlFlow;

use modnim_conjecture::{Conjecture, Diagnostic, Entry, Options, Report, Session};

/// A file with these top-level lines and these ranges.
fn file(lines: &[(&str, &str)], ranges: &[(&str, &str)]) -> String {
    let table = |lines: &[(&str, &str)]| -> String {
        lines
            .iter()
            .map(|(key, text)| format!("{key} = '''{text}'''\n"))
            .collect()
    };
    format!("{}[range]\n{}", table(lines), table(ranges))
}

/// A report, with its points as text.
#[derive(Debug)]
struct Checked {
    report: Report,
    counterexample: Option<String>,
    rows: Vec<(String, Entry)>,
}

fn check_in(session: &mut Session, text: &str) -> Result<Checked, Diagnostic> {
    let conjecture = Conjecture::parse("test.toml", text)?;
    let mut rows = Vec::new();
    let report = session.tabulate(&conjecture, |row| {
        rows.push((conjecture.describe(row.point), row.entry.clone()));
        ControlFlow::Continue(())
    })?;
    let counterexample = report
        .counterexample
        .as_ref()
        .map(|found| conjecture.describe(&found.point));
    Ok(Checked {
        report,
        counterexample,
        rows,
    })
}

fn session() -> Session {
    session_with(|_| ())
}

fn session_with(change: impl FnOnce(&mut Options)) -> Session {
    let mut options = Options::default();
    change(&mut options);
    Session::new(options).unwrap()
}

#[track_caller]
fn check(text: &str) -> Checked {
    match check_in(&mut session(), text) {
        Ok(checked) => checked,
        Err(error) => panic!("{error}"),
    }
}

/// Asserts that each text is refused with a hint, in words that include the given ones.
#[track_caller]
fn assert_refused<T: AsRef<str>>(cases: impl IntoIterator<Item = (T, &'static str)>) {
    let mut session = session();
    let mut wrong = Vec::new();
    for (text, words) in cases {
        let shown: String = text.as_ref().chars().take(200).collect();
        match check_in(&mut session, text.as_ref()) {
            Err(error)
                if error.hint().is_some()
                    && format!("{}\n{}", error.message(), error.hint().unwrap())
                        .contains(words) => {}
            Err(error) => wrong.push(format!("{shown}\nwanted {words:?} and a hint in:\n{error}")),
            Ok(checked) => wrong.push(format!(
                "{shown}\nwanted {words:?}, got {}",
                checked.report.verdict
            )),
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
}
