//! Runs work on a thread of its own, while the calling thread lets go of the GIL and looks after
//! Ctrl-C, the limit on memory and the display of progress.

use std::fmt::Display;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use modnim_conjecture::{Diagnostic, Engine, Options, Progress, Rules, Session};
use modnim_facade::files;
use modnim_facade::limits::{self, INTERVAL, Meter};
use modnim_solver::Budget;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::refusal;

const BETWEEN_REPORTS: Duration = Duration::from_millis(200);

/// The fields of `modnim._settings.Settings`. The limits are written as on the command line.
#[derive(FromPyObject)]
pub struct Settings {
    timeout: Option<String>,
    memory: Option<String>,
    jobs: Option<String>,
    engine: String,
    store: Option<PathBuf>,
    rules_file: Option<PathBuf>,
    rules_text: Option<String>,
    report: Option<Py<PyAny>>,
    /// Whether every game is solved again, whatever the store holds.
    #[pyo3(default)]
    pub afresh: bool,
}

/// What work has at hand.
pub struct Run {
    pub session: Session,
    pub budget: Budget,
    pub timeout: Option<Duration>,
    pub engine: Engine,
    pub rules: Rules,
}

/// The games solved, the games queued, and the points decided.
#[derive(Default)]
struct Counts([AtomicU64; 3]);

impl Counts {
    fn advance(&self, progress: Progress) {
        let [solved, queued, points] = &self.0;
        match progress {
            Progress::Solved => drop(solved.fetch_add(1, Relaxed)),
            Progress::Queued(games) => drop(queued.fetch_add(games as u64, Relaxed)),
            Progress::Checked(count) => points.store(count, Relaxed),
            _ => {}
        }
    }
}

/// The value of the keyword `name`.
pub fn parsed<T, E: Display>(
    name: &str,
    text: &str,
    parse: fn(&str) -> Result<T, E>,
) -> PyResult<T> {
    let error = |why| Diagnostic::new(format!("`{name}` cannot have this value: {why}"));
    parse(text).map_err(error).map_err(refusal)
}

fn optional<T, E: Display>(
    name: &str,
    text: &Option<String>,
    parse: fn(&str) -> Result<T, E>,
) -> PyResult<Option<T>> {
    text.as_ref()
        .map(|text| parsed(name, text, parse))
        .transpose()
}

impl Settings {
    /// Does `work` within the limits. An exception, as from Ctrl-C, stops it and is raised again.
    pub fn run<T: Send + 'static>(
        self,
        py: Python,
        work: impl FnOnce(&mut Run) -> Result<T, Diagnostic> + Send + 'static,
    ) -> PyResult<T> {
        let timeout = optional("timeout", &self.timeout, humantime::parse_duration)?;
        let mut meter = Meter::start(timeout, optional("memory", &self.memory, limits::memory)?);
        let counts = Arc::new(Counts::default());
        let mut options = self.options(meter.budget())?;
        let theirs = Arc::clone(&counts);
        options.on_progress = Some(Box::new(move |progress| theirs.advance(progress)));

        let (sender, receiver) = mpsc::channel();
        let (file, text) = (self.rules_file, self.rules_text);
        let in_a_session = move || {
            let rules = match (file, text) {
                (Some(file), _) => Rules::read(&files::locate(&file))?,
                (_, Some(text)) => Rules::parse("rules", &text)?,
                _ => Rules::default(),
            };
            let (budget, engine) = (options.budget.clone(), options.engine);
            let mut session = Session::new(options)?;
            session.use_rules(rules.clone());
            let mut run = Run {
                session,
                budget,
                timeout,
                engine,
                rules,
            };
            let result = work(&mut run);
            run.session.finish().and(result)
        };
        std::thread::Builder::new()
            .stack_size(16 << 20)
            .spawn(move || drop(sender.send(in_a_session())))?;

        let receiver = Mutex::new(receiver);
        let (mut reported, mut raised) = (Instant::now(), None);
        loop {
            let received = py.detach(|| {
                meter.read();
                (receiver.lock().expect("one thread uses it")).recv_timeout(INTERVAL)
            });
            match received {
                Ok(result) => return raised.map_or_else(|| result.map_err(refusal), Err),
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(PyRuntimeError::new_err(
                        "modnim has a bug: its work ended in a panic",
                    ));
                }
                Err(RecvTimeoutError::Timeout) => {}
            }
            let mut step = py.check_signals();
            if let (Some(report), Ok(()), None) = (&self.report, &step, &raised)
                && reported.elapsed() > BETWEEN_REPORTS
            {
                let [solved, queued, points] = counts.0.each_ref().map(|it| it.load(Relaxed));
                step = report.call1(py, (solved, queued, points)).map(drop);
                reported = Instant::now();
            }
            if let Err(error) = step {
                meter.budget().interrupt();
                // The first time the work is waited for, so that its store is written.
                if let Some(first) = raised.replace(error) {
                    return Err(first);
                }
            }
        }
    }

    fn options(&self, budget: &Budget) -> PyResult<Options> {
        let mut options = Options::default();
        options.engine = match &*self.engine {
            "auto" => Engine::Auto,
            "search" => Engine::Search,
            "reference" => Engine::Reference,
            other => {
                let error = Diagnostic::new(format!("there is no engine `{other}`"));
                return Err(refusal(error.with_hint("write auto, search or reference")));
            }
        };
        options.jobs = optional("jobs", &self.jobs, limits::jobs)?;
        options.budget = budget.clone();
        options.store.clone_from(&self.store);
        options.afresh = self.afresh;
        Ok(options)
    }
}
