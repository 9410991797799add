//! A report in words.

use std::fmt::Write;

use modnim_conjecture::{Conjecture, Counterexample, Expect, Obstacle, Report};
use modnim_solver::Answer;

use crate::strategy::{left_to_best, losing_game};

/// `text` with every run of spaces, line ends and control characters as one space.
pub fn one_line(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control());
    words
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
}

/// `word` as a shell reads it back.
pub fn quoted(word: &str) -> String {
    shlex::try_quote(word).map_or_else(|_| word.to_owned(), String::from)
}

/// `3 points`, `1 point`.
pub fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// What the verdict covers, on one line: `n = 4..120: 117 points`.
pub fn extent(conjecture: &Conjecture, report: &Report) -> String {
    let scope = conjecture.statement().scope(report.verdict, report.checked);
    scope.to_string()
}

/// Whatever else a reader should know, as lines.
pub fn details(conjecture: &Conjecture, report: &Report) -> Vec<String> {
    let expect = conjecture.statement().expect;
    let mut lines = Vec::new();
    if let Some(counterexample) = &report.counterexample {
        lines.push(headline(conjecture, report, counterexample));
        lines.extend(
            explanation(counterexample)
                .into_iter()
                .map(|line| format!("  {line}")),
        );
    } else if report.verdict.contradicts(expect) {
        lines.push("the file expects the claim to fail, and there is no counterexample".to_owned());
    }
    lines.extend(
        report
            .obstacle
            .as_ref()
            .map(|obstacle| hindrance(conjecture, obstacle)),
    );
    if !report.victories.is_empty() && report.counterexample.is_none() {
        lines.push(left_to_best(&report.victories));
    }
    lines.extend(
        (report.remarks.iter().chain(&report.notes)).map(|remark| format!("note: {remark}")),
    );
    lines
}

/// What was left undecided, where and why.
pub fn hindrance(conjecture: &Conjecture, obstacle: &Obstacle) -> String {
    let place = match (obstacle.in_proof, conjecture.describe(&obstacle.point)) {
        (true, point) if point.is_empty() => "no proof".to_owned(),
        (true, point) => format!("no proof from {point} on"),
        (false, point) if point.is_empty() => "undecided".to_owned(),
        (false, point) => format!("first undecided at {point}"),
    };
    format!("{place}: {}", obstacle.reason)
}

fn headline(conjecture: &Conjecture, report: &Report, counterexample: &Counterexample) -> String {
    let mut line = match conjecture.describe(&counterexample.point) {
        point if point.is_empty() => "the claim is false".to_owned(),
        point => format!("counterexample: {point}"),
    };
    let notes = [
        (conjecture.statement().expect == Expect::Fails).then(|| "as expected".to_owned()),
        counterexample
            .perhaps_not_first
            .then(|| "perhaps not the first".to_owned()),
        counterexample
            .beyond_the_table
            .then(|| "beyond the table".to_owned()),
        (report.failures > 1).then(|| format!("false at {} points of the table", report.failures)),
    ];
    let notes: Vec<String> = notes.into_iter().flatten().collect();
    if !notes.is_empty() {
        let _ = write!(line, " ({})", notes.join("; "));
    }
    line
}

fn explanation(counterexample: &Counterexample) -> Vec<String> {
    let Counterexample {
        game,
        answer,
        expected,
        parts,
        refutation,
        ..
    } = counterexample;
    let mut lines = Vec::new();
    if let (Some(game), Some(answer)) = (game, answer) {
        lines.push(match (answer, expected) {
            (Answer::Grundy(value), _) => format!("{game} has the Grundy value {value}"),
            (Answer::Outcome(outcome), Some(expected)) => {
                format!("the claim expected {expected}, and {game} is {outcome}")
            }
            (Answer::Outcome(outcome), None) => format!("{game} is {outcome}"),
        });
    }
    lines.extend(
        parts
            .iter()
            // The line above has said that already.
            .filter(|(part, _)| {
                answer.is_none() || !["P", "N", "P1", "P2", "grundy"].contains(&&**part)
            })
            .map(|(part, value)| format!("`{part}` is {value}")),
    );
    lines.extend(refutation.iter().flat_map(|refutation| {
        losing_game(refutation)
            .lines()
            .map(str::to_owned)
            .collect::<Vec<_>>()
    }));
    if let Some(game) = game {
        let flag = if matches!(answer, Some(Answer::Grundy(_))) {
            " --grundy"
        } else {
            ""
        };
        lines.push(format!("modnim solve {}{flag}", quoted(&game.to_string())));
    }
    lines
}
