//! Standard output for results; standard error for diagnostics and the progress bar.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use indicatif::{HumanCount, ProgressBar, ProgressStyle};
use modnim_conjecture::{Diagnostic, Progress};

use crate::github;

static IS_WRITING: AtomicBool = AtomicBool::new(false);

/// indicatif draws it only when standard error is a terminal.
static BAR: LazyLock<ProgressBar> = LazyLock::new(|| {
    let template = "{elapsed:>3} {bar:20} {human_pos}/{human_len} games {wide_msg}";
    let style = ProgressStyle::with_template(template).expect("the template is valid");
    let bar = ProgressBar::new(0).with_style(style);
    // Otherwise a line printed before any work has started would leave the bar below it.
    bar.finish_and_clear();
    bar
});

/// The width of the terminal, or a width that suits a file.
pub fn width() -> usize {
    terminal_size::terminal_size().map_or(140, |(width, _)| width.0.into())
}

/// Prints a line of results. Styles are dropped in a pipe and under `NO_COLOR`.
pub fn say(line: impl Display) -> io::Result<()> {
    match github::is_listening() {
        true => say_as_it_is(&github::inert(&line.to_string())),
        false => say_as_it_is(&line),
    }
}

/// Prints a line of results, even if GitHub's runner takes it for a command.
pub fn say_as_it_is(line: &dyn Display) -> io::Result<()> {
    writing(|| above_the_bar(|| writeln!(anstream::stdout(), "{line}")))
}

/// Prints a line on standard error. There is nowhere to report a failure to do so.
pub fn note(line: impl Display) {
    match github::is_listening() {
        true => note_as_it_is(&github::inert(&line.to_string())),
        false => note_as_it_is(&line),
    }
}

/// Prints a line on standard error, even if GitHub's runner takes it for a command.
pub fn note_as_it_is(line: &dyn Display) {
    let _ = writing(|| above_the_bar(|| writeln!(anstream::stderr(), "{line}")));
}

fn writing<T>(write: impl FnOnce() -> T) -> T {
    IS_WRITING.store(true, Relaxed);
    let result = write();
    IS_WRITING.store(false, Relaxed);
    result
}

/// Whether the run is writing its output, and perhaps waiting for the reader.
pub fn is_writing() -> bool {
    IS_WRITING.load(Relaxed)
}

pub fn error(diagnostic: &Diagnostic) {
    note(diagnostic.styled(width()));
}

fn above_the_bar<T>(print: impl FnOnce() -> T) -> T {
    BAR.suspend(print)
}

/// Standard output for a stream of results.
pub struct Stream;

impl Write for Stream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        // Only whole lines can go above the bar, and standard output holds back the rest.
        writing(|| match io::stdout().is_terminal() {
            true => above_the_bar(|| io::stdout().write(bytes)),
            false => io::stdout().write(bytes),
        })
    }

    fn flush(&mut self) -> io::Result<()> {
        writing(|| io::stdout().flush())
    }
}

/// Starts the bar afresh, for the work called `name`.
pub fn start_bar(name: &str) {
    if BAR.is_finished() {
        BAR.reset();
    }
    BAR.set_position(0);
    BAR.set_length(0);
    BAR.set_prefix(name.to_owned());
    BAR.set_message(name.to_owned());
    if !BAR.is_hidden() {
        BAR.enable_steady_tick(Duration::from_millis(200));
    }
}

pub fn advance_bar(progress: Progress) {
    match progress {
        Progress::Queued(games) => BAR.inc_length(games as u64),
        Progress::Solved => BAR.inc(1),
        Progress::Checked(points) => {
            BAR.set_message(format!("{} points {}", HumanCount(points), BAR.prefix()))
        }
        Progress::Heap { reached, last } => {
            let (reached, last) = (HumanCount(reached), HumanCount(last));
            BAR.set_message(format!("heap {reached} of {last} {}", BAR.prefix()))
        }
        _ => {}
    }
}

pub fn clear_bar() {
    BAR.finish_and_clear();
}
