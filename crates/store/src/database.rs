//! The SQLite file. `docs/clusters.md` describes the format.
//!
//! It keeps SQLite's default rollback journal: a write-ahead log needs shared memory, which
//! processes on different machines do not have.

use std::fs;
use std::path::{self, Path};
use std::time::{Duration, Instant};

use modnim_solver::Budget;
use rusqlite::config::DbConfig;
use rusqlite::{Connection, OpenFlags, Row, TransactionBehavior, ffi, params};
use tempfile::TempDir;

use crate::error::Fault;
use crate::{Key, Problem, block};

const APPLICATION_ID: i32 = i32::from_be_bytes(*b"MNim");
const FORMAT: i32 = 1;
const LOCK_WAIT: Duration = Duration::from_secs(120);
/// The wait once the budget is spent: time for another run's commit, so that ours is not lost.
const LAST_WAIT: Duration = Duration::from_millis(500);
/// SQLite's instructions between two looks at the budget. Only a pass over the table takes so many.
const STEPS: i32 = 100_000;

const SCHEMA: &str = "CREATE TABLE results (
    ruleset    TEXT NOT NULL,
    version    INTEGER NOT NULL,
    convention TEXT NOT NULL,
    question   TEXT NOT NULL,
    game       TEXT NOT NULL,
    answer     TEXT NOT NULL,
    checksum   INTEGER NOT NULL,
    PRIMARY KEY (ruleset, version, convention, question, game)
) STRICT, WITHOUT ROWID";
const SELECT_ALL: &str = "SELECT * FROM results";
const SELECT_ONE: &str = "SELECT * FROM results
    WHERE (ruleset, version, convention, question, game) = (?, ?, ?, ?, ?)";
const INSERT: &str = "INSERT INTO results VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING";

/// Opens a store for reading and writing, after checking all of it. An empty file is a store
/// whose first run was killed before it wrote anything.
pub fn open(path: &Path, budget: &Budget) -> Result<Connection, Fault> {
    let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_CREATE;
    let mut connection = connect(path, flags, budget)?;
    if is_blank(&connection, path)? {
        let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        // Another process may have got there first.
        if is_blank(&transaction, path)? {
            transaction.pragma_update(None, "application_id", APPLICATION_ID)?;
            transaction.pragma_update(None, "user_version", FORMAT)?;
            transaction.execute(SCHEMA, [])?;
        }
        transaction.commit()?;
    }
    check(&connection)?;
    // What was decided is written even after the budget is spent.
    connection.progress_handler(0, None::<fn() -> bool>)?;
    Ok(connection)
}

/// A checked store that is only read.
pub struct Source {
    /// `None` for an empty file.
    pub connection: Option<Connection>,
    _copy: Option<TempDir>,
}

impl Source {
    /// Opens `path` without creating or changing it.
    pub fn open(path: &Path, budget: &Budget) -> Result<Source, Fault> {
        let path = fs::canonicalize(path)?;
        let connection = connect(&path, OpenFlags::SQLITE_OPEN_READ_ONLY, budget)?;
        let failure = pragma(&connection, "application_id").err();
        let code = failure.as_ref().and_then(rusqlite::Error::sqlite_error);
        if code.is_some_and(|code| code.extended_code.get() == ffi::SQLITE_READONLY_ROLLBACK) {
            return Source::recovered(&path, budget);
        }
        let blank = is_blank(&connection, &path)?;
        if !blank {
            check(&connection)?;
        }
        Ok(Source {
            connection: (!blank).then_some(connection),
            _copy: None,
        })
    }

    /// A writer was killed in mid-commit. Undoing that is a write, so it is done on a copy.
    fn recovered(path: &Path, budget: &Budget) -> Result<Source, Fault> {
        let folder = tempfile::tempdir()?;
        for suffix in ["-journal", ""] {
            let mut from = path.as_os_str().to_owned();
            from.push(suffix);
            let mut to = fs::File::create(folder.path().join(format!("copy{suffix}")))?;
            std::io::copy(&mut fs::File::open(from)?, &mut to)?;
        }
        Ok(Source {
            connection: Some(open(&folder.path().join("copy"), budget)?),
            _copy: Some(folder),
        })
    }
}

fn connect(path: &Path, flags: OpenFlags, budget: &Budget) -> Result<Connection, Fault> {
    // SQLite gives `:memory:` and `file:…` meanings of their own; an absolute path has none.
    let mut connection = Connection::open_with_flags(path::absolute(path)?, flags)?;
    connection.busy_handler(Some(wait_for_a_lock(budget.clone())))?;
    let budget = budget.clone();
    connection.progress_handler(STEPS, Some(move || budget.check().is_err()))?;
    // Closing another program's database would otherwise fold its write-ahead log into it.
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
    Ok(connection)
}

/// Pauses, and says whether to try again. SQLite counts the tries at one lock from 0.
fn wait_for_a_lock(budget: Budget) -> impl FnMut(i32) -> bool {
    let (mut began, mut spent) = (Instant::now(), None);
    move |tries| {
        if tries == 0 {
            began = Instant::now();
        }
        if budget.check().is_err() && spent.get_or_insert_with(Instant::now).elapsed() > LAST_WAIT {
            return false;
        }
        std::thread::sleep(Duration::from_millis(1 << tries.min(5)));
        began.elapsed() < LOCK_WAIT
    }
}

fn pragma(connection: &Connection, name: &str) -> rusqlite::Result<i32> {
    connection.pragma_query_value(None, name, |row| row.get(0))
}

fn is_blank(connection: &Connection, path: &Path) -> Result<bool, Fault> {
    // Reading comes first, because it undoes a creation that was cut short.
    Ok(pragma(connection, "application_id")? == 0 && fs::metadata(path)?.len() == 0)
}

fn check(connection: &Connection) -> Result<(), Fault> {
    if pragma(connection, "application_id")? != APPLICATION_ID {
        return Err(Problem::Foreign.into());
    }
    match pragma(connection, "user_version")? {
        FORMAT => {}
        format if format > FORMAT => return Err(Problem::Newer(format).into()),
        format => return Err(Problem::Damaged(format!("there is no format {format}")).into()),
    }
    let report: String = connection.query_row("PRAGMA integrity_check(1)", [], |row| row.get(0))?;
    if report != "ok" {
        let finding = report.lines().last().unwrap_or_default();
        return Err(Problem::Damaged(finding.to_owned()).into());
    }
    connection.prepare_cached(SELECT_ONE)?;
    for_each(connection, |_, _| Ok(()))
}

/// Visits every key with its answer.
pub fn for_each(
    connection: &Connection,
    mut visit: impl FnMut(&Key, &str) -> Result<(), Fault>,
) -> Result<(), Fault> {
    let mut statement = connection.prepare(SELECT_ALL)?;
    let mut rows = statement.query([])?;
    while let Some(row) = rows.next()? {
        let (key, answer) = entry(row)?;
        visit(&key, &answer)?;
    }
    Ok(())
}

/// The answer that is stored for `key`.
pub fn select(connection: &Connection, key: &Key) -> Result<Option<String>, Fault> {
    let mut statement = connection.prepare_cached(SELECT_ONE)?;
    let mut rows = statement.query(params![
        key.ruleset,
        key.version,
        key.convention,
        key.question,
        key.game
    ])?;
    rows.next()?.map(|row| Ok(entry(row)?.1)).transpose()
}

/// Adds an answer and says whether it is new. A different answer that is there already stays.
pub fn insert(connection: &Connection, key: &Key, answer: &str) -> Result<bool, Fault> {
    let added = connection.prepare_cached(INSERT)?.execute(params![
        key.ruleset,
        key.version,
        key.convention,
        key.question,
        key.game,
        answer,
        checksum(key, answer)
    ])?;
    if added == 0
        && let Some(kept) = select(connection, key)?
    {
        agree(key, &kept, answer)?;
    }
    Ok(added != 0)
}

/// Fails unless two answers for `key` are the same.
pub fn agree(key: &Key, kept: &str, offered: &str) -> Result<(), Problem> {
    if kept == offered {
        return Ok(());
    }
    let whole = || Problem::Conflict {
        game: key.to_string(),
        kept: kept.to_owned(),
        refused: offered.to_owned(),
    };
    Err(block::conflict(key, kept, offered).unwrap_or_else(whole))
}

fn entry(row: &Row<'_>) -> Result<(Key, String), Fault> {
    let key = Key {
        ruleset: row.get(0)?,
        version: row.get(1)?,
        convention: row.get(2)?,
        question: row.get(3)?,
        game: row.get(4)?,
    };
    let answer: String = row.get(5)?;
    if checksum(&key, &answer) != row.get::<_, u32>(6)? {
        return Err(Problem::Damaged(format!("the entry for {key} fails its checksum")).into());
    }
    Ok((key, answer))
}

/// SQLite checks the file's structure but not its contents, where one bad byte turns N into P.
fn checksum(key: &Key, answer: &str) -> u32 {
    let Key {
        ruleset,
        version,
        convention,
        question,
        game,
    } = key;
    let line = format!("{ruleset} {version} {convention} {question} {game} {answer}");
    crc32fast::hash(line.as_bytes())
}
