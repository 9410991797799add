//! The flags that every command shares, and the session that they describe.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use clap::{Args, ValueEnum};
use modnim_conjecture::{Diagnostic, Engine, Options, Progress, Rules, Session, Shard};
use modnim_facade::limits::{self, Meter};
use modnim_report::verdict::counted;
use modnim_solver::Budget;

use crate::exit::{Exit, Failure};
use crate::{terminal, watch};

#[derive(Args)]
#[command(next_help_heading = "Shared options")]
pub struct Flags {
    /// The number of threads [default: one for each core]
    #[arg(long, short, global = true, value_name = "N", value_parser = limits::jobs)]
    jobs: Option<NonZeroUsize>,
    /// Stop the whole run after this long, such as 90s or 2h; what is left is undecided
    #[arg(long, global = true, value_name = "TIME", value_parser = humantime::parse_duration)]
    pub timeout: Option<Duration>,
    /// The most memory to use, such as 4GiB [default: 7/8 of the machine's]
    #[arg(long, global = true, value_name = "SIZE", value_parser = limits::memory)]
    memory: Option<u64>,
    /// Keep decided games in this SQLite file, and go on from what it holds
    #[arg(long, global = true, value_name = "FILE")]
    pub store: Option<PathBuf>,
    /// Do only part I of N of a table, with I from 0
    #[arg(long, global = true, value_name = "I/N")]
    pub shard: Option<Shard>,
    /// Which solvers fill in tables
    #[arg(long, global = true, value_enum, default_value_t)]
    engine: EngineName,
    #[arg(skip)]
    budget: Budget,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum EngineName {
    /// Search, or an automaton where that is cheaper
    #[default]
    Auto,
    /// No automaton
    Search,
    /// Only the definition, with no symmetry
    Reference,
}

/// The formats of a command that has only these two.
#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
}

/// The flag of the commands that take an expression.
#[derive(Args)]
pub struct RulesFile {
    /// Use the [rules] and [define] of this file
    #[arg(long = "rules", value_name = "FILE")]
    pub file: Option<PathBuf>,
}

impl RulesFile {
    pub fn read(&self) -> Result<Rules, Diagnostic> {
        let read = |path: &PathBuf| Rules::read(&crate::files::locate(path));
        self.file
            .as_ref()
            .map_or_else(|| Ok(Rules::default()), read)
    }
}

/// Reads the value of `--range`.
pub fn range(text: &str) -> Result<(String, String), &'static str> {
    let (name, range) = text
        .split_once('=')
        .filter(|(name, _)| !name.contains(".."))
        .ok_or("write it like n=1..40")?;
    Ok((name.trim().to_owned(), range.trim().to_owned()))
}

impl Flags {
    /// Starts the clock, and holds the process to the limits from now on.
    pub fn start(&mut self) {
        let meter = Meter::start(self.timeout, self.memory);
        self.budget = meter.budget().clone();
        watch::start(meter);
    }

    /// The limits on time and memory.
    pub fn budget(&self) -> Budget {
        self.budget.clone()
    }

    /// The settings for a session, with no progress bar and no handling of Ctrl-C.
    pub fn options(&self) -> Options {
        let mut options = Options::default();
        options.engine = match self.engine {
            EngineName::Auto => Engine::Auto,
            EngineName::Search => Engine::Search,
            EngineName::Reference => Engine::Reference,
        };
        options.jobs = self.jobs;
        options.budget = self.budget();
        options.store.clone_from(&self.store);
        options.shard = self.shard;
        options
    }

    /// Refuses `--shard` for a command that has no table to split.
    pub fn unsharded(&self) -> Result<&Self, Diagnostic> {
        match self.shard {
            Some(_) => Err(Diagnostic::new("this command cannot be split into shards")
                .with_hint("`--shard` is for `verify` and `table`")),
            None => Ok(self),
        }
    }

    /// Does `work` in a session, under a progress bar.
    pub fn with_session<T>(&self, work: impl FnOnce(&mut Session) -> Exit<T>) -> Exit<T> {
        with_session(self.options(), work)
    }
}

/// Does `work` in a session, under a progress bar. Ctrl-C leaves the rest undecided.
pub fn with_session<T>(
    mut options: Options,
    work: impl FnOnce(&mut Session) -> Exit<T>,
) -> Exit<T> {
    let (budget, store) = (options.budget.clone(), options.store.clone());
    watch::catch_signals();
    let resumed = Arc::new(AtomicU64::new(0));
    let heaps = Arc::clone(&resumed);
    options.on_progress = Some(Box::new(move |progress| match progress {
        Progress::Resumed(more) => drop(heaps.fetch_add(more, Relaxed)),
        _ => terminal::advance_bar(progress),
    }));

    let mut session = Session::new(options).map_err(|error| blame(&budget, error))?;
    terminal::start_bar("");
    let result = work(&mut session);
    terminal::clear_bar();
    let (recalled, solved) = session.finish()?;
    if let (Some(store), Ok(_)) = (store, &result) {
        let resumed = match resumed.load(Relaxed) {
            0 => String::new(),
            heaps => format!("; the values of {} were there", counted(heaps, "heap")),
        };
        terminal::note(format_args!(
            "{}: {} read from the store, {solved} solved{resumed}",
            store.display(),
            counted(recalled, "game")
        ));
    }
    result
}

/// A store that could not be used is bad input, unless the run ended while it waited or read.
pub fn blame(budget: &Budget, error: Diagnostic) -> Failure {
    match budget.check() {
        Ok(()) => Failure::Input(error),
        Err(why) => Failure::Undecided(format!("{why}; {}", error.message())),
    }
}
