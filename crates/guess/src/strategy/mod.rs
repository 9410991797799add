//! Looks for a short rule that wins a family of Kotzig's Nim.
//!
//! | file | job |
//! | --- | --- |
//! | `features.rs` | what a rule may look at |
//! | `arena.rs` | the winner's choices on small boards, solved |
//! | `table.rs` | whether a few features are enough to win there |
//! | `rule.rs` | from such a table to a short expression |
//! | `search.rs` | which features to try, and the test on every board |

mod arena;
mod features;
mod rule;
mod search;
mod table;
#[cfg(test)]
mod tests;

use std::ops::ControlFlow;

use modnim_conjecture::{Conjecture, Datum, Diagnostic, Position, Session, Verdict};
use modnim_solver::Kotzig;

use crate::file::Contents;
use crate::rows::MOST_POINTS;
use crate::{File, Guess, Patience, verify};
use features::{Board, Words, operand};
use search::{Found, MOST_FEATURES, MOST_TESTS, Search};

/// How many rules are handed to the verifier, each found with the boards that the others lost.
const MOST_RULES: usize = 4;
/// How many boards, the smallest, a rule must win before that.
const MOST_BOARDS: usize = 200;
const ADVICE: &str = "one residue class, chosen with `--where`, or a range that starts after the early \
                      exceptions may have one";
const UNTESTED: &str = "the rule was fitted on some of the largest boards, so try a longer range before \
                        you trust it beyond";
const MOST_STEPS: usize = arena::Steps::BITS as usize;
/// No sum of steps overflows.
const LONGEST_STEP: u64 = 1 << 40;
/// The names that a rule is written in.
const RESERVED: [&str; 8] = [
    "wins",
    "turn",
    "last",
    "at",
    "travelled",
    "free",
    "odd",
    "even",
];

/// A conjecture file with a `[strategy]` that wins the game of `table` at every point.
pub fn strategy(
    session: &mut Session,
    table: &Conjecture,
    patience: Patience,
) -> Result<Guess, Diagnostic> {
    let statement = table.statement();
    let own = statement
        .ranges
        .iter()
        .chain(&statement.definitions)
        .map(|(name, _)| name);
    let own = own.chain(statement.rules.iter().map(|(signature, _)| signature));
    let mut own = own.filter_map(|signature| signature.split('(').next());
    if let Some(name) = own.find(|name| RESERVED.contains(&name.trim())) {
        let error = format!("a strategy needs the name `{name}` in its own meaning");
        return Err(Diagnostic::new(error).with_hint("rename yours"));
    }
    let mut points = Vec::new();
    let obstacle = session.within(patience.table, |session| {
        session.points(table, &mut |point| {
            points.push(point.to_vec());
            match points.len() > MOST_POINTS {
                true => ControlFlow::Break(()),
                false => ControlFlow::Continue(()),
            }
        })
    })?;
    if points.len() > MOST_POINTS {
        let error = Diagnostic::new(format!("a guess reads at most {MOST_POINTS} points"));
        return Err(error
            .with_hint("guess on a shorter range, then check a longer one with `verify --range`"));
    }
    let mut found = Guess::default();
    match obstacle {
        Some(obstacle) => found
            .misses
            .push(format!("no rule was sought: {}", obstacle.reason)),
        None => match seek(session, table, &points, patience, &mut found)? {
            Ok(file) => (found.file, found.misses) = (Some(file), Vec::new()),
            Err(why) => {
                found.unfinished.clear();
                found.misses.push(why);
            }
        },
    }
    Ok(found)
}

/// The file, or why there is none. `found` takes the remarks on the way.
fn seek(
    session: &mut Session,
    table: &Conjecture,
    points: &[Vec<Datum>],
    patience: Patience,
    found: &mut Guess,
) -> Result<Result<File, String>, Diagnostic> {
    let (mut boards, words) = match family(session, table, points)? {
        Ok(family) => family,
        Err(why) => return Ok(Err(format!("no rule was sought: {why}"))),
    };
    let features = features::features(&boards, words.size.is_some());
    let largest = boards[boards.len() - 1].game.size();
    // The others are left to the verifier, and join these if a rule loses on them.
    boards.retain(|board| board.game.size() <= arena::MOST_CELLS);
    boards.truncate(MOST_BOARDS);
    let budget = session.budget().within(patience.table);
    for _ in 0..MOST_RULES {
        let rule = match Search::new(&boards, &features, &words, &budget).and_then(Search::run) {
            Ok(Ok(rule)) => rule,
            Ok(Err(tried)) => {
                return Ok(Err(format!(
                    "no rule was found: {tried} sets of up to {MOST_FEATURES} features were tried, for a rule of at most {MOST_TESTS} tests\n{ADVICE}"
                )));
            }
            Err(why) => return Ok(Err(format!("no rule was found: {why}"))),
        };
        let file = strongest(session, table, &rule, patience, &mut found.unfinished)?;
        let lost = match (file.report.verdict, &file.report.counterexample) {
            (Verdict::Proved, _) => return Ok(Ok(file)),
            // After a proof has refuted one rule, another needs a proof.
            (Verdict::Holds, _) if found.misses.is_empty() => {
                if rule.fitted.iter().any(|size| 3 * size > 2 * largest) {
                    found.unfinished.push(UNTESTED.to_owned());
                }
                return Ok(Ok(file));
            }
            (_, Some(lost)) => lost,
            _ if let Some(obstacle) = &file.report.obstacle => {
                return Ok(Err(format!(
                    "a rule was found, but not verified: {}",
                    obstacle.reason
                )));
            }
            _ => break,
        };
        if lost.beyond_the_table {
            let (play, point) = (&rule.strategy.play, table.describe(&lost.point));
            found
                .misses
                .push(format!("`{play}` wins the range, but loses at {point}"));
        }
        match board(session, table, &lost.point)? {
            Ok(board) if board.steps.len() == words.steps.len() => boards.push(board),
            _ => break,
        }
        boards.sort_by_key(|board| board.game.size());
    }
    Ok(Err(format!(
        "no rule was found: those that win the small boards lose on larger ones, and a longer range may help\n{ADVICE}"
    )))
}

/// The board at `point`, or why no rule can be played on it.
fn board(
    session: &Session,
    table: &Conjecture,
    point: &[Datum],
) -> Result<Result<Board, String>, Diagnostic> {
    let game = match session.game_at(table, point)? {
        Ok(game) => game,
        Err(why) => return Ok(Err(why.to_string())),
    };
    let Position::Kotzig(position) = game.position() else {
        let error = Diagnostic::new("a strategy needs a game of Kotzig's Nim");
        return Err(error.with_hint("this one is not played on a cycle"));
    };
    let steps = game.written_steps();
    Ok(if !(1..=MOST_STEPS).contains(&steps.len()) {
        Err(format!("a game must have from 1 to {MOST_STEPS} steps"))
    } else if steps.iter().any(|step| step.unsigned_abs() > LONGEST_STEP) {
        Err("a step may be at most 2^40".to_owned())
    } else if position.size() > Kotzig::MAX_CELLS {
        Err(format!(
            "a rule is played on boards of at most {} cells",
            Kotzig::MAX_CELLS
        ))
    } else {
        Ok(Board {
            game: position.clone(),
            steps: steps.to_vec(),
            convention: game.convention(),
        })
    })
}

/// The boards at `points` in order of size, with the words for them, or why no rule can be sought.
fn family(
    session: &Session,
    table: &Conjecture,
    points: &[Vec<Datum>],
) -> Result<Result<(Vec<Board>, Words), String>, Diagnostic> {
    let mut boards = Vec::new();
    for point in points {
        match board(session, table, point)? {
            Ok(board) => boards.push(board),
            Err(why) => return Ok(Err(why)),
        }
    }
    boards.sort_by_key(|board| board.game.size());
    let Some(least) = boards.first() else {
        let error = Diagnostic::new("there is no game to win");
        return Err(error.with_hint("the ranges are empty, or `where` is false throughout"));
    };
    if least.game.size() > arena::MOST_CELLS {
        let most = arena::MOST_CELLS;
        return Ok(Err(format!(
            "it is learnt on boards of up to {most} cells, and the range has none"
        )));
    }
    let (steps, size) = table.cycle_as_written().unzip();
    let steps = match steps.flatten() {
        Some(steps) => steps.iter().map(|step| whole(step)).collect(),
        None if boards.iter().all(|board| board.steps == least.steps) => {
            least.steps.iter().map(i64::to_string).collect()
        }
        None => {
            return Ok(Err(
                "a rule names its steps, so write them out, as in `Γ(a, a+1; n)`".into(),
            ));
        }
    };
    let may_start = boards.iter().any(|board| board.game.path().is_empty());
    let words = Words {
        steps,
        size: size.as_deref().map(operand),
        start: may_start.then_some(["travelled == 0", "travelled != 0"]),
    };
    Ok(Ok((boards, words)))
}

/// `expression`, in brackets unless it is plain arithmetic.
fn whole(expression: &str) -> String {
    let is_plain = |word: &str| !word.chars().all(char::is_alphabetic) || word.chars().count() == 1;
    match expression.split(' ').all(is_plain) {
        true => expression.to_owned(),
        false => operand(expression),
    }
}

/// The file for `rule`, checked on its range. If it holds there, a proof for all the parameters or for
/// the last may have the last word.
fn strongest(
    session: &mut Session,
    table: &Conjecture,
    rule: &Found,
    patience: Patience,
    unfinished: &mut Vec<String>,
) -> Result<File, Diagnostic> {
    let statement = table.statement();
    let fitted = match (rule.fitted.len(), rule.fitted.iter().max()) {
        (_, None) => "no board".to_owned(),
        (1, Some(size)) => format!("one board of size {size}"),
        (count, Some(size)) => format!("{count} boards of size up to {size}"),
    };
    let text = |prove: &[&str]| {
        let proof = if prove.is_empty() {
            "There is no proof"
        } else {
            "It was then proved"
        };
        let contents = Contents {
            notes: vec![
                format!("The rule was fitted on {fitted}."),
                format!("It has won against every defence on the whole range. {proof}."),
            ],
            hypothesis: statement.hypothesis.clone(),
            claims: vec!["wins".to_owned()],
            prove: prove.to_vec(),
            ranges: statement.ranges.clone(),
            strategy: Some(&rule.strategy),
        };
        contents.text(statement)
    };
    let holding = verify(session, text(&[]))?;
    let names = table.open_parameters();
    let mut tries = vec![&names[..], &names[names.len().saturating_sub(1)..]];
    tries.dedup();
    let is_wanted = holding.report.verdict == Verdict::Holds && !patience.proof.is_zero();
    unfinished.clear();
    for names in tries
        .into_iter()
        .filter(|names| is_wanted && !names.is_empty())
    {
        let time = patience.proof.min(patience.proofs / 2);
        // Beyond the range, the game itself may have an error.
        let why = match session.within(time, |session| verify(session, text(names))) {
            Ok(file) => match &file.report.obstacle {
                Some(obstacle) if file.report.counterexample.is_none() => obstacle.reason.clone(),
                _ => {
                    unfinished.clear();
                    return Ok(file);
                }
            },
            Err(error) => error.message().to_owned(),
        };
        *unfinished = vec![format!("no proof: {why}")];
    }
    Ok(holding)
}
