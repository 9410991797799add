//! Times the search beside other solvers in one run, and checks that they agree.
//!
//! `cargo xtask bench WORD` runs only the rows whose names hold `WORD`.

#[cfg(feature = "igs")]
mod peer;

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

use modnim_solver::{Answer, Budget, Convention, Kotzig, Question};
use rayon::ThreadPoolBuilder;
use rayon::prelude::*;

const NORMAL: Question = Question::Outcome(Convention::Normal);
const MISERE: Question = Question::Outcome(Convention::Misere);

/// The reference is stopped after this long on one game, which makes the ratio a lower bound.
const PATIENCE: Duration = Duration::from_secs(6);

/// What the search on one thread is compared with.
enum Rival {
    Reference,
    #[cfg(feature = "igs")]
    Igs,
    TwoThreads,
}

fn main() {
    use Rival::*;
    let rows = [
        ("two steps, n ≤ 44", NORMAL, classes(2, 3..=44), Reference),
        #[cfg(feature = "igs")]
        ("two steps, n ≤ 44", NORMAL, classes(2, 3..=44), Igs),
        ("two steps, n = 79", NORMAL, sample(2, 79), Reference),
        (
            "two steps, n = 79, misère",
            MISERE,
            sample(2, 79),
            Reference,
        ),
        (
            "two steps, n = 41, Grundy",
            Question::Grundy,
            sample(2, 41),
            Reference,
        ),
        ("three steps, n = 47", NORMAL, sample(3, 47), Reference),
        (
            "three steps, n = 47, misère",
            MISERE,
            sample(3, 47),
            Reference,
        ),
        (
            "two steps, n ≤ 100",
            NORMAL,
            classes(2, 3..=100),
            TwoThreads,
        ),
        ("Γ(4,7;118)", NORMAL, vec![game(&[4, 7], 118)], TwoThreads),
        ("Γ(4,7;190)", NORMAL, vec![game(&[4, 7], 190)], TwoThreads),
    ];
    let word = std::env::args().nth(1).unwrap_or_default();
    print([
        "work", "games", "search", "beside", "time", "ratio", "median",
    ]);
    for (name, question, games, rival) in rows {
        if name.contains(&word) {
            compare(name, question, &games, rival);
        }
    }
}

fn compare(name: &str, question: Question, games: &[Kotzig], rival: Rival) {
    let search = |game: &Kotzig| game.solve(question, &Budget::default()).ok();
    let ours = Run::new(games, 1, search);
    let (label, theirs) = match rival {
        Rival::Reference => {
            let solve = |game: &Kotzig| {
                game.reference(question, &Budget::default().within(PATIENCE))
                    .ok()
            };
            ("reference", Run::new(games, 1, solve))
        }
        #[cfg(feature = "igs")]
        Rival::Igs => {
            let solve = |game: &Kotzig| Some(Answer::Outcome(peer::outcome(game)));
            ("igs", Run::new(games, 1, solve))
        }
        Rival::TwoThreads => ("two threads", Run::new(games, 2, search)),
    };
    let (mut ratios, mut bound) = (Vec::new(), "");
    for (game, (ours, theirs)) in games.iter().zip(ours.games.iter().zip(&theirs.games)) {
        assert!(ours.0.is_some(), "the search did not decide {game}");
        match theirs.0 {
            Some(_) => assert_eq!(ours.0, theirs.0, "the solvers disagree on {game}"),
            None => bound = "> ",
        }
        ratios.push(theirs.1 / ours.1);
    }
    ratios.sort_by(f64::total_cmp);
    let (ratio, median) = match rival {
        Rival::TwoThreads => (ours.seconds / theirs.seconds, String::new()),
        _ => (
            theirs.seconds / ours.seconds,
            format!("{:.1}", ratios[ratios.len() / 2]),
        ),
    };
    print([
        name,
        &games.len().to_string(),
        &format!("{:.3} s", ours.seconds),
        label,
        &format!("{bound}{:.3} s", theirs.seconds),
        &format!("{bound}{ratio:.2}"),
        &median,
    ]);
}

fn print([work, games, search, rival, time, ratio, median]: [&str; 7]) {
    println!("{work:28}{games:>6}{search:>10}  {rival:12}{time:>11}{ratio:>11}{median:>9}");
}

/// One solver's work on a list of games.
struct Run {
    seconds: f64,
    /// The answer for each game, and the seconds that it took.
    games: Vec<(Option<Answer>, f64)>,
}

impl Run {
    fn new(
        games: &[Kotzig],
        threads: usize,
        solve: impl Fn(&Kotzig) -> Option<Answer> + Sync,
    ) -> Run {
        let pool = ThreadPoolBuilder::new().num_threads(threads).build();
        let pool = pool.expect("threads can be started");
        let tasks = games.par_iter().with_max_len(1);
        let work = || tasks.map(|game| timed(|| solve(game))).collect();
        let (games, seconds) = timed(|| pool.install(work));
        Run { seconds, games }
    }
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    (work(), start.elapsed().as_secs_f64())
}

fn game(steps: &[i64], n: i64) -> Kotzig {
    Kotzig::new(steps.iter().copied(), n.cast_unsigned()).expect("the board has a cell")
}

/// One game of each class that has this many steps on a board of one of these sizes.
fn classes(steps: usize, sizes: RangeInclusive<i64>) -> Vec<Kotzig> {
    let mut classes = BTreeSet::new();
    for n in sizes {
        let mut sets = vec![Vec::new()];
        for _ in 0..steps {
            let longer = |set: &Vec<i64>| {
                let steps = set.last().map_or(1, |last| last + 1)..n;
                Vec::from_iter(steps.map(|step| [&set[..], &[step]].concat()))
            };
            sets = sets.iter().flat_map(longer).collect();
        }
        let games = sets.iter().map(|set| game(set, n).canonical());
        classes.extend(games.filter(|game| game.size() == n.cast_unsigned()));
    }
    Vec::from_iter(classes)
}

/// Seven classes at even distances through the list of all, so that none is picked for its time.
fn sample(steps: usize, n: i64) -> Vec<Kotzig> {
    let classes = classes(steps, n..=n);
    let middles = (0..7).map(|part| (2 * part + 1) * classes.len() / 14);
    middles.map(|place| classes[place].clone()).collect()
}
