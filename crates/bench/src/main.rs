//! Times modnim beside other solvers in one run, and stops if two answers differ.
//!
//! `cargo xtask bench WORD` runs only the rows whose names hold `WORD`. If `MODNIM_BASELINE` is the path of
//! another build of `modnim`, the commands are timed beside that one.

mod commands;
mod one_heap;
#[cfg(feature = "peers")]
mod peer;
mod search;

use std::time::Instant;

use rayon::ThreadPoolBuilder;

fn main() {
    let word = std::env::args().nth(1).unwrap_or_default();
    print(["work", "modnim", "beside", "time", "ratio", "median"]);
    search::run(&word);
    one_heap::run(&word);
    commands::run(&word);
}

/// One line of the results.
struct Row<'a> {
    work: &'a str,
    seconds: f64,
    /// Another solver, and its seconds.
    beside: Option<(&'a str, f64)>,
    /// `> ` if that one was stopped early.
    bound: &'a str,
    /// The median of the ratios for single games.
    median: Option<f64>,
}

impl<'a> Row<'a> {
    fn new(work: &'a str, seconds: f64) -> Self {
        Row {
            work,
            seconds,
            beside: None,
            bound: "",
            median: None,
        }
    }

    fn beside(self, solver: &'a str, seconds: f64) -> Self {
        let beside = Some((solver, seconds));
        Row { beside, ..self }
    }

    fn print(&self) {
        let bound = self.bound;
        let (solver, time, ratio) =
            self.beside
                .map_or_else(Default::default, |(solver, seconds)| {
                    let ratio = seconds / self.seconds;
                    (
                        solver,
                        format!("{bound}{seconds:.3} s"),
                        format!("{bound}{ratio:.2}"),
                    )
                });
        let ours = format!("{:.3} s", self.seconds);
        let median = self.median.map(|median| format!("{median:.1}"));
        print([
            self.work,
            &ours,
            solver,
            &time,
            &ratio,
            &median.unwrap_or_default(),
        ]);
    }
}

fn print([work, ours, solver, time, ratio, median]: [&str; 6]) {
    let line = format!("{work:46}{ours:>10}  {solver:12}{time:>11}{ratio:>11}{median:>9}");
    println!("{}", line.trim_end());
}

/// The result of `work`, and its seconds by the clock.
fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    (work(), start.elapsed().as_secs_f64())
}

/// The same, in a pool of this many threads.
fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> (T, f64) {
    let pool = ThreadPoolBuilder::new().num_threads(threads).build();
    let pool = pool.expect("threads can be started");
    timed(|| pool.install(work))
}
