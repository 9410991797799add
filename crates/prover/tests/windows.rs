//! Windows of games on one heap, against long tables of their values.

use modnim_checker::claim::{HeapGame, Question};
use modnim_prover::{Unproved, windows};
use modnim_solver::one_heap::{Amounts, Code, Rules, Table};
use modnim_solver::{Budget, Undecided};
use proptest::collection::{btree_set, vec};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

fn code(text: &str) -> HeapGame {
    HeapGame::Code(text.parse::<Code>().unwrap().digits().to_vec())
}

/// The start, the period and the saltus.
fn find(game: &HeapGame, question: Question) -> (u64, u64, u64) {
    let window = windows::find(game, question, &Budget::default()).unwrap();
    (window.start, window.period, window.saltus)
}

#[test]
fn known_periods_are_found() {
    for (game, expected) in [
        (code("0.77"), (71, 12, 0)),
        (code("0.137"), (52, 34, 0)),
        (code("0.45"), (498, 20, 0)),
        (code("0.156"), (3479, 349, 0)),
        (code("0.16"), (105_351, 149_459, 0)),
        (code("0.56"), (326_640, 144, 0)),
        (HeapGame::Subtraction(vec![1, 3, 4]), (0, 7, 0)),
        (HeapGame::Subtraction(vec![]), (0, 1, 0)),
        (HeapGame::AllBut(vec![]), (0, 1, 1)),
    ] {
        assert_eq!(find(&game, Question::Grundy), expected, "{game:?}");
    }
    for (game, expected) in [
        (code("0.28"), (53, 16)),
        (HeapGame::AllBut(vec![2, 7, 9]), (48, 16)),
    ] {
        let (_, period, saltus) = find(&game, Question::Grundy);
        assert_eq!((period, saltus), expected, "{game:?}");
    }
    for (s, period) in [(1, 118), (2, 675), (3, 2008), (4, 4453)] {
        let game = HeapGame::Subtraction(vec![s, 4 * s, 12 * s + 1, 16 * s + 1]);
        assert_eq!(find(&game, Question::Grundy).1, period);
    }
}

#[test]
fn a_window_is_the_least_repetition_of_a_much_longer_table() {
    let set = || btree_set(1..24u64, 0..5).prop_map(Vec::from_iter);
    let games = prop_oneof![
        set().prop_map(HeapGame::Subtraction),
        set().prop_map(HeapGame::AllBut),
        vec(0..4u8, 0..12).prop_map(|after| HeapGame::Code([vec![0], after].concat())),
    ];
    let questions = prop_oneof![
        Just(Question::Grundy),
        Just(Question::Normal),
        Just(Question::Misere)
    ];
    let check = |(game, question): (HeapGame, Question)| {
        let window = windows::find(&game, question, &Budget::default()).unwrap();
        let amounts = |set: &[u64]| Amounts::new(set.iter().map(|&s| s as i64)).unwrap();
        let rules = match &game {
            HeapGame::Subtraction(set) => Rules::Subtraction(amounts(set)),
            HeapGame::AllBut(set) => Rules::AllBut(amounts(set)),
            HeapGame::Code(digits) => Rules::Code(digits[..].try_into().unwrap()),
            _ => unreachable!(),
        };
        let mut table = match window.question {
            Question::Misere => Table::misere(rules).unwrap(),
            _ => Table::grundy(rules),
        };
        let (start, period) = (window.start as usize, window.period as usize);
        let end = 20 * (start + period) + 1000;
        table
            .extend_to((end + period) as u64, &Budget::default())
            .unwrap();
        let cap = if window.question == Question::Normal {
            1
        } else {
            u32::MAX
        };
        let answer = |n: usize| i64::from(table.values()[n].min(cap));
        let gain = |n: usize, shift: usize| answer(n + shift) - answer(n);
        prop_assert!((start..end).all(|n| gain(n, period) == window.saltus as i64));
        prop_assert!(start == 0 || gain(start - 1, period) != window.saltus as i64);
        for shift in 1..period {
            prop_assert!((start..end).any(|n| gain(n, shift) != gain(start, shift)));
        }
        Ok(())
    };
    let config = Config {
        failure_persistence: None,
        ..Config::with_cases(1500)
    };
    let mut runner =
        TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    runner.run(&(games, questions), check).unwrap();
}

#[test]
fn what_has_no_window_is_unproved() {
    let find = |game, question, budget| windows::find(&game, question, &budget).unwrap_err();
    let error = find(code("0.6"), Question::Grundy, Budget::with_memory(1 << 16));
    assert_eq!(error, Unproved::Undecided(Undecided::Memory));
    let error = find(
        HeapGame::Subtraction(vec![1 << 30]),
        Question::Grundy,
        Budget::with_memory(1 << 20),
    );
    assert_eq!(error, Unproved::Undecided(Undecided::Memory));
    for (game, question) in [
        (code("0.77"), Question::Misere),
        (HeapGame::Subtraction(vec![0]), Question::Grundy),
        (HeapGame::AllBut(vec![u64::MAX]), Question::Grundy),
        (HeapGame::Code(vec![1, 7]), Question::Grundy),
        (HeapGame::Code(vec![]), Question::Grundy),
    ] {
        let error = find(game, question, Budget::default());
        assert!(matches!(error, Unproved::NoReduction { .. }), "{error}");
    }
}
