//! Positions of Kotzig's Nim, and their canonical forms.

use modnim_solver::{Kotzig, KotzigError};
use num_integer::Integer;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn played(steps: &[i64], n: u64, moves: &[i64]) -> Kotzig {
    let start = Kotzig::new(steps.iter().copied(), n).unwrap();
    moves.iter().fold(start, |game, &s| game.play(s).unwrap())
}

/// The moves that `picks` select, as far as the game lasts.
fn legal_moves(steps: &[i64], n: u64, picks: &[usize]) -> Vec<i64> {
    let mut moves = Vec::new();
    for pick in picks {
        let legal: Vec<_> = played(steps, n, &moves).options().collect();
        if !legal.is_empty() {
            moves.push(legal[pick % legal.len()].0 as i64);
        }
    }
    moves
}

fn renamed(steps: &[i64], n: u64, moves: &[i64], divisor: u64, unit: u64) -> Kotzig {
    let n = n / divisor;
    let rename = |numbers: &[i64]| -> Vec<i64> {
        let one = |&x| (i128::from(x) / i128::from(divisor) * i128::from(unit)) % i128::from(n);
        numbers.iter().map(|x| one(x) as i64).collect()
    };
    played(&rename(steps), n, &rename(moves))
}

#[test]
fn steps_count_mod_n() {
    let game = played(&[12, -1, 0, 2, 10, i64::MIN], 10, &[]);
    assert_eq!(game.steps(), [2, 9]);
    assert_eq!(game.play(-11).unwrap().path(), [9]);
}

#[test]
fn impossible_positions_are_errors() {
    assert_eq!(Kotzig::new([1], 0), Err(KotzigError::Size(0)));
    assert_eq!(Kotzig::new([1], 1 << 63), Err(KotzigError::Size(1 << 63)));
    let game = played(&[1, -1], 5, &[1]);
    assert_eq!(game.play(2), Err(KotzigError::NotAStep(2)));
    let (step, vertex) = (-1, 0);
    assert_eq!(game.play(step), Err(KotzigError::Visited { step, vertex }));
}

#[test]
fn texts() {
    let check = |game: Kotzig, key: &str, shown: &str| {
        assert_eq!((&*game.key(), &*game.to_string()), (key, shown));
    };
    check(played(&[5, 3], 111, &[]), "3,5;111", "Γ(3,5;111)");
    check(played(&[4], 4, &[]), ";4", "Γ(0;4)");
    let game = played(&[3, 5], 7, &[5, 3]);
    check(game, "3,5;7;5,1", "after(Γ(3,5;7), [5, 3])");
}

#[test]
fn a_game_with_very_many_symmetries_has_a_canonical_form() {
    let primes = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47];
    let n: i64 = primes.iter().product();
    let steps = primes.iter().flat_map(|&p| (1..p).map(move |k| n / p * k));
    let game = Kotzig::new(steps, n as u64).unwrap();
    assert_eq!(game.canonical(), game);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 3000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_canonical_form_is_the_least_over_all_units(
        n in prop_oneof![1..80u64, (1..12u64).prop_map(|k| 30 * k)],
        factors in vec((-12..12i64, 1..7i64), 0..5),
        picks in vec(0..12usize, 0..3),
    ) {
        let steps: Vec<_> = factors.iter().map(|(a, b)| a * b).collect();
        let moves = legal_moves(&steps, n, &picks);
        let divisor = steps.iter().fold(n, |d, step| d.gcd(&step.unsigned_abs()));
        let units = (1..=n).filter(|unit| unit.gcd(&(n / divisor)) == 1);
        let least = units.map(|unit| renamed(&steps, n, &moves, divisor, unit)).min();
        prop_assert_eq!(Some(played(&steps, n, &moves).canonical()), least);
    }

    #[test]
    fn huge_boards_keep_their_canonical_form_under_a_unit(
        factors in [1..1u64 << 21, 1..1u64 << 21, 1..1u64 << 21],
        steps in vec((any::<i32>(), 0..4usize), 1..4),
        picks in vec(0..12usize, 0..3),
        mut unit in 1..1u64 << 62,
    ) {
        let n = factors.iter().product();
        let step = |&(k, i): &(i32, usize)| i64::from(k) * *factors.get(i).unwrap_or(&1) as i64;
        let steps: Vec<_> = steps.iter().map(step).collect();
        let moves = legal_moves(&steps, n, &picks);
        while unit.gcd(&n) != 1 {
            unit += 1;
        }
        let canonical = played(&steps, n, &moves).canonical();
        prop_assert_eq!(renamed(&steps, n, &moves, 1, unit).canonical(), canonical);
    }
}
