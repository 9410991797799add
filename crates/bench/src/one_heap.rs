//! Tables of games on one heap, with octal games beside `ogs`.

use modnim_solver::Budget;
use modnim_solver::one_heap::{Amounts, Rules, Table};

use crate::{Row, on_threads};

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

pub fn run(word: &str) {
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

fn table(rules: &Rules, last: u64) -> Table {
    let mut table = Table::grundy(rules.clone());
    (table.extend_to(last, &Budget::default())).expect("it fits the default budget");
    table
}

/// Races the four methods of `ogs` that use rare values, one after another. Each is stopped once it is behind.
#[cfg(feature = "peers")]
fn quickest_of_ogs(code: &str, values: &[u32]) -> Option<(&'static str, f64)> {
    use ogs::{RC2Solver, RCSolver, Solver};

    fn seconds<S: Solver<Stats = ()>>(code: &str, values: &[u32], best: f64) -> f64 {
        let start = std::time::Instant::now();
        let game = code.parse().expect("ogs reads the code");
        let mut solver = S::with_capacity(game, values.len());
        for some in values.chunks(1 << 12) {
            let theirs = solver.by_ref().take(some.len()).map(u32::from);
            assert!(
                theirs.eq(some.iter().copied()),
                "the solvers disagree on {code}"
            );
            if start.elapsed().as_secs_f64() > best {
                break;
            }
        }
        start.elapsed().as_secs_f64()
    }

    let methods = [
        ("ogs, rc2s", seconds::<RC2Solver<false>> as fn(_, _, _) -> _),
        ("ogs, rc2", seconds::<RC2Solver<true>>),
        ("ogs, rcs", seconds::<RCSolver<false>>),
        ("ogs, rc", seconds::<RCSolver<true>>),
    ];
    let mut best = ("", f64::INFINITY);
    for (name, method) in methods {
        let seconds = method(code, values, best.1);
        if seconds < best.1 {
            best = (name, seconds);
        }
    }
    Some(best)
}

#[cfg(not(feature = "peers"))]
fn quickest_of_ogs(_: &str, _: &[u32]) -> Option<(&'static str, f64)> {
    None
}
