//! Tables of games on one heap, with octal games beside `ogs`.

use modnim_solver::Budget;
use modnim_solver::one_heap::{Amounts, Rules, Table};

use crate::{Row, on_threads, timed};

/// Each code, and its last heap.
const CODES: [(&str, u64); 9] = [
    ("0.6", 1_000_000),
    ("0.007", 100_000),
    ("0.376", 4_600_000),
    ("0.16", 500_000),
    ("0.56", 700_000),
    ("0.127", 100_000),
    ("0.77", 1_000_000),
    ("0.106", 50_000),
    ("0.137", 50_000),
];

/// The last heaps for the sweeps over all codes with so many digits.
const SWEEPS: [(usize, u64); 3] = [(3, 100), (3, 2000), (2, 20_000)];

pub fn run(word: &str) {
    for (digits, last) in SWEEPS {
        let name = format!("octal, every code of {digits} digits to {last}");
        if name.contains(word) {
            sweep(&name, digits, last);
        }
    }
    for (code, last) in CODES {
        let name = format!("octal {code} to {last}");
        if !name.contains(word) {
            continue;
        }
        let rules = Rules::Code(code.parse().expect("it is a code"));
        let [one, two] = [1, 2].map(|threads| on_threads(threads, || table(&rules, last)));
        assert!(
            one.0.values() == two.0.values(),
            "the threads disagree on {code}"
        );
        let beside = quickest_of_ogs(code, one.0.values());
        for (name, seconds) in [(&name, one.1), (&format!("{name}, two threads"), two.1)] {
            Row {
                beside,
                ..Row::new(name, seconds)
            }
            .print();
        }
    }
    let set = |set: [i64; 3]| Amounts::new(set).expect("they are positive");
    for (rules, last) in [
        (Rules::Subtraction(set([2, 5, 7])), 20_000_000),
        (Rules::Subtraction(set([100, 200, 317])), 20_000_000),
        (Rules::AllBut(set([2, 7, 9])), 20_000_000),
        (Rules::Code("0.3F".parse().expect("it is a code")), 10_000),
    ] {
        let name = format!("{rules} to {last}");
        if name.contains(word) {
            Row::new(&name, on_threads(1, || table(&rules, last)).1).print();
        }
    }
}

/// Prints the total on one thread, and then the code on which `ogs` comes closest.
fn sweep(name: &str, digits: usize, last: u64) {
    let time = |code: String| {
        let rules = Rules::Code(code.parse().expect("it is a code"));
        // The least of three, since a run of microseconds is easily disturbed.
        let runs = [(); 3].map(|()| timed(|| table(&rules, last)));
        let ours = runs.iter().map(|run| run.1).fold(f64::INFINITY, f64::min);
        let theirs = quickest_of_ogs(&code, runs[0].0.values());
        (code, ours, theirs.map(|(_, seconds)| seconds))
    };
    let codes = (1..1 << (3 * digits)).map(|code| format!("0.{code:0digits$o}"));
    let (mut times, _) = on_threads(1, || Vec::from_iter(codes.map(time)));
    let ratio = |(_, ours, theirs): &(String, f64, Option<f64>)| theirs.unwrap_or(0.0) / ours;
    times.sort_by(|a, b| ratio(a).total_cmp(&ratio(b)));
    let total = Row::new(name, times.iter().map(|time| time.1).sum());
    let Some(theirs) = times.iter().map(|time| time.2).sum() else {
        return total.print();
    };
    let median = Some(ratio(&times[times.len() / 2]));
    Row {
        median,
        ..total.beside("ogs", theirs)
    }
    .print();
    let (code, ours, _) = &times[0];
    let closest = format!("  the closest, {code}");
    Row::new(&closest, *ours)
        .beside("ogs", ours * ratio(&times[0]))
        .print();
}

fn table(rules: &Rules, last: u64) -> Table {
    let mut table = Table::grundy(rules.clone());
    (table.extend_to(last, &Budget::default())).expect("it fits the default budget");
    table
}

/// Races the five methods of `ogs`, always advancing the one that has taken the least time. After five seconds
/// each, the one that has come furthest goes on alone.
#[cfg(feature = "peers")]
fn quickest_of_ogs(code: &str, values: &[u32]) -> Option<(&'static str, f64)> {
    use ogs::{NaiveSolver, RC2Solver, RCSolver, Solver};

    struct Runner {
        name: &'static str,
        /// Computes the next values, and says whether they are these.
        agrees: Box<dyn FnMut(&[u32]) -> bool>,
        done: usize,
        seconds: f64,
    }

    fn runner<S: Solver<Stats = ()> + 'static>(
        name: &'static str,
        code: &str,
        len: usize,
    ) -> Runner {
        let game = code.parse().expect("ogs reads the code");
        let (mut solver, seconds) = timed(|| S::with_capacity(game, len));
        let agrees = move |some: &[u32]| {
            some.iter()
                .all(|&value| solver.next().map(u32::from) == Some(value))
        };
        Runner {
            name,
            agrees: Box::new(agrees),
            done: 0,
            seconds,
        }
    }

    let len = values.len();
    let mut runners = vec![
        runner::<NaiveSolver>("ogs, naive", code, len),
        runner::<RCSolver<true>>("ogs, rc", code, len),
        runner::<RCSolver<false>>("ogs, rcs", code, len),
        runner::<RC2Solver<true>>("ogs, rc2", code, len),
        runner::<RC2Solver<false>>("ogs, rc2s", code, len),
    ];
    loop {
        if runners.iter().all(|runner| runner.seconds > 5.0) {
            runners.sort_by_key(|runner| std::cmp::Reverse(runner.done));
            runners.truncate(1);
        }
        let runner = (runners.iter_mut()).min_by(|a, b| a.seconds.total_cmp(&b.seconds))?;
        if runner.done == len {
            return Some((runner.name, runner.seconds));
        }
        // Long enough for its tables to be back in the cache.
        let some =
            &values[runner.done..len.min(runner.done + (runner.done / 16).clamp(1 << 10, 1 << 14))];
        let (agrees, seconds) = timed(|| (runner.agrees)(some));
        assert!(agrees, "the solvers disagree on {code}");
        runner.done += some.len();
        runner.seconds += seconds;
    }
}

#[cfg(not(feature = "peers"))]
fn quickest_of_ogs(_: &str, _: &[u32]) -> Option<(&'static str, f64)> {
    None
}
