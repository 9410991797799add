//! The tuned search of Kotzig's Nim, held to the reference solver.

use std::thread;
use std::time::Duration;

use modnim_solver::{Answer, Budget, Convention, Kotzig, Outcome, Question, Undecided};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rayon::ThreadPoolBuilder;
use rayon::prelude::*;

const NORMAL: Question = Question::Outcome(Convention::Normal);
const MISERE: Question = Question::Outcome(Convention::Misere);
const QUESTIONS: [Question; 3] = [NORMAL, MISERE, Question::Grundy];

fn game(steps: &[i64], n: u64) -> Kotzig {
    Kotzig::new(steps.iter().copied(), n).unwrap()
}

/// The position after the moves that `picks` select, as far as the game lasts.
fn after(mut game: Kotzig, picks: &[usize]) -> Kotzig {
    for pick in picks {
        let mut options: Vec<_> = game.options().collect();
        if !options.is_empty() {
            game = options.swap_remove(pick % options.len()).1;
        }
    }
    game
}

#[track_caller]
fn check(game: &Kotzig, questions: &[Question]) {
    let budget = Budget::default();
    for &question in questions {
        let expected = game.reference(question, &budget).unwrap();
        assert_eq!(
            game.solve(question, &budget),
            Ok(expected),
            "{question:?} of {game}"
        );
    }
}

#[test]
fn every_step_set_on_small_boards() {
    for n in 1..=9 {
        for set in 0..1 << (n - 1) {
            let steps: Vec<_> = (1..n).filter(|step| set >> (step - 1) & 1 == 1).collect();
            check(&game(&steps, n as u64), &QUESTIONS);
        }
    }
}

fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    let pool = ThreadPoolBuilder::new().num_threads(threads).build();
    pool.unwrap().install(work)
}

/// No machine will finish this one.
fn endless() -> Kotzig {
    game(&[1, 58, 411], 1021)
}

#[test]
fn games_that_take_many_turns_agree_on_any_number_of_threads() {
    let games: Vec<_> = (6..12)
        .map(|step| game(&[1, 2, 3, 4, 5, step], 16))
        .collect();
    let budget = Budget::default();
    for question in [NORMAL, MISERE] {
        let expected: Vec<_> = games
            .iter()
            .map(|g| g.reference(question, &budget))
            .collect();
        let solve = |game: &Kotzig| game.solve(question, &budget);
        for threads in [1, 2, 5] {
            let in_turn: Vec<_> = on_threads(threads, || games.iter().map(solve).collect());
            let at_once: Vec<_> = on_threads(threads, || games.par_iter().map(solve).collect());
            assert_eq!((&in_turn, &at_once), (&expected, &expected));
        }
    }
}

#[test]
fn beyond_the_reference_a_value_is_still_the_mex_of_its_options() {
    let budget = Budget::default();
    let grundy = |game: &Kotzig| game.solve(Question::Grundy, &budget).unwrap().grundy();
    let misere = |game: &Kotzig| game.solve(MISERE, &budget).unwrap().outcome();
    for step in 2..12 {
        let game = game(&[1, step], 67);
        let options: Vec<_> = game.options().map(|(_, option)| option).collect();
        let values: Vec<_> = options.iter().map(grundy).collect();
        assert_eq!(
            grundy(&game),
            (0..).find(|&value| !values.contains(&Some(value))),
            "{game}"
        );
        let wins = options.iter().any(|option| misere(option) == Outcome::P);
        assert_eq!(misere(&game) == Outcome::N, wins, "{game}");
    }
}

#[test]
fn the_longest_games_fit_a_small_stack() {
    // With one step or with all of them, every game takes n − 1 moves.
    let solve_all = || {
        let games = [
            game(&[1], 1023),
            game(&[1], 1024),
            game(&Vec::from_iter(1..130), 130),
        ];
        for game in games {
            let (normal, misere) = match game.size() % 2 {
                0 => (Outcome::N, Outcome::P),
                _ => (Outcome::P, Outcome::N),
            };
            let solve = |question| game.solve(question, &Budget::default());
            assert_eq!(solve(NORMAL), Ok(Answer::Outcome(normal)));
            assert_eq!(solve(MISERE), Ok(Answer::Outcome(misere)));
        }
    };
    let thread = thread::Builder::new()
        .stack_size(256 << 10)
        .spawn(solve_all);
    thread.unwrap().join().unwrap();
}

#[test]
fn the_limit_on_cells_is_for_the_canonical_board() {
    let budget = Budget::default();
    let too_large = game(&[1], 1025).solve(NORMAL, &budget);
    assert!(matches!(too_large, Err(Undecided::TooLarge(_))));
    let scaled = game(&[1000, 2000], 7000).solve(NORMAL, &budget);
    assert_eq!(scaled, game(&[1, 2], 7).reference(NORMAL, &budget));
}

#[test]
fn a_deadline_ends_the_search_and_gives_the_memory_back() {
    let budget = Budget::with_memory(1 << 30);
    for question in QUESTIONS {
        let brief = budget.within(Duration::from_millis(30));
        let answer = on_threads(1, || endless().solve(question, &brief));
        assert_eq!(
            (answer, budget.memory_left()),
            (Err(Undecided::Time), 1 << 30)
        );
    }
}

#[test]
fn an_interrupt_ends_the_search() {
    let budget = Budget::default();
    let answer = thread::scope(|scope| {
        scope.spawn(|| {
            thread::sleep(Duration::from_millis(30));
            budget.interrupt();
        });
        on_threads(3, || endless().solve(NORMAL, &budget))
    });
    assert_eq!(answer, Err(Undecided::Interrupted));
}

#[test]
fn less_memory_gives_the_same_answer_or_none() {
    let game = game(&[1, 2, 3, 4, 5, 9], 16);
    let expected = game.reference(MISERE, &Budget::default());
    let solve = |kib: usize| game.solve(MISERE, &Budget::with_memory(kib << 10));
    let answers: Vec<_> = on_threads(1, || (0..40).map(solve).collect());
    let (refused, answered) = answers.split_at(answers.partition_point(Result::is_err));
    assert!(!refused.is_empty() && refused.iter().all(|a| *a == Err(Undecided::Memory)));
    assert!(!answered.is_empty() && answered.iter().all(|a| *a == expected));
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 400,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn two_steps(n in 10..32u64, steps in vec(1..32i64, 2), picks in vec(0..2usize, 0..8)) {
        check(&after(game(&steps, n), &picks), &QUESTIONS);
    }

    #[test]
    fn more_steps(n in 8..18u64, steps in vec(1..18i64, 3..6), picks in vec(0..60usize, 2..8)) {
        check(&after(game(&steps, n), &picks), &QUESTIONS);
    }

    #[test]
    fn threads_and_scant_memory_change_no_answer(
        (n, steps) in (1..=4usize).prop_flat_map(|count| {
            let n = [60u64, 36, 22, 18][count - 1];
            (n - 6..n, vec(1..n as i64, count))
        }),
        picks in vec(0..12usize, 0..6),
        question in 0..QUESTIONS.len(),
        threads in 1..4usize,
        kib in 0..200usize,
    ) {
        let (game, question) = (after(game(&steps, n), &picks), QUESTIONS[question]);
        let budget = Budget::with_memory(kib << 10);
        match on_threads(threads, || game.solve(question, &budget)) {
            Err(why) => prop_assert!(why == Undecided::Memory && kib < 128),
            answer => prop_assert_eq!(answer, game.reference(question, &Budget::default())),
        }
    }

    #[test]
    fn late_positions_on_boards_of_every_width(
        n in prop_oneof![60..70u64, 124..134u64, 252..262u64, 1000..=1024u64],
        longer in vec(2..5i64, 1..3),
        picks in vec(0..6usize, 1..20),
    ) {
        let mut position = game(&[&[1], &longer[..]].concat(), n);
        // Four visited cells in a row stop the second lap, which keeps the reference quick.
        let wall = [0; 4];
        let lap = picks.iter().take(4).chain(&wall).chain(picks.iter().cycle());
        for &pick in lap {
            if position.token() + 16 > n {
                break;
            }
            position = after(position, &[pick]);
        }
        check(&position, &QUESTIONS);
    }
}
