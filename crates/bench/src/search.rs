//! The search on one thread, beside the reference solver, `igs` and two threads.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::time::Duration;

use modnim_solver::{Answer, Budget, Convention, Kotzig, Question};
use rayon::prelude::*;

use crate::{Row, on_threads, timed};

const NORMAL: Question = Question::Outcome(Convention::Normal);
const MISERE: Question = Question::Outcome(Convention::Misere);

/// The reference is stopped after this long on one game, which makes the ratio a lower bound.
const PATIENCE: Duration = Duration::from_secs(6);

/// What the search on one thread is compared with.
enum Rival {
    Reference,
    #[cfg(feature = "peers")]
    Igs,
    TwoThreads,
}

pub fn run(word: &str) {
    use Rival::*;
    let rows = [
        ("two steps, n ≤ 44", NORMAL, classes(2, 3..=44), Reference),
        #[cfg(feature = "peers")]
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
        ("Γ(1,43;139)", NORMAL, vec![game(&[1, 43], 139)], TwoThreads),
        (
            "Γ(1,6,16;53)",
            NORMAL,
            vec![game(&[1, 6, 16], 53)],
            TwoThreads,
        ),
        ("Γ(4,7;190)", NORMAL, vec![game(&[4, 7], 190)], TwoThreads),
    ];
    for (name, question, games, rival) in rows {
        if name.contains(word) {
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
        #[cfg(feature = "peers")]
        Rival::Igs => {
            let solve = |game: &Kotzig| Some(Answer::Outcome(crate::peer::outcome(game)));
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
    let name = &format!("{name} ({})", games.len());
    match rival {
        Rival::TwoThreads => Row::new(name, theirs.seconds).beside("one thread", ours.seconds),
        _ => Row {
            bound,
            median: Some(ratios[ratios.len() / 2]),
            ..Row::new(name, ours.seconds).beside(label, theirs.seconds)
        },
    }
    .print();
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
        let tasks = games.par_iter().with_max_len(1);
        let work = || tasks.map(|game| timed(|| solve(game))).collect();
        let (games, seconds) = on_threads(threads, work);
        Run { seconds, games }
    }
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
