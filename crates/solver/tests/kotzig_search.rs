//! The tuned search of Kotzig's Nim, held to the reference solver.

use modnim_solver::{Budget, Convention, Kotzig, Question};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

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
    for n in 1..=10 {
        for set in 0..1 << (n - 1) {
            let steps: Vec<_> = (1..n).filter(|step| set >> (step - 1) & 1 == 1).collect();
            check(&game(&steps, n as u64), &QUESTIONS);
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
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
}
