use std::collections::BTreeSet;
use std::time::Duration;

use modnim_solver::one_heap::{Code, Heaps, Rules, Table};
use modnim_solver::{Budget, Undecided};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use rayon::ThreadPoolBuilder;

use crate::{amounts, code};

fn first(mut table: Table, len: usize) -> Vec<u32> {
    table.extend_to(len as u64 - 1, &Budget::default()).unwrap();
    table.values()[..len].to_vec()
}

#[test]
fn small_tables_are_as_worked_from_the_rules() {
    let take = Rules::Subtraction(amounts(&[1, 2]));
    assert_eq!(first(Table::grundy(take.clone()), 5), [0, 1, 2, 0, 1]);
    assert_eq!(first(Table::misere(take).unwrap(), 5), [1, 0, 1, 1, 0]);
    let all_but = Rules::AllBut(amounts(&[1]));
    assert_eq!(first(Table::grundy(all_but), 6), [0, 0, 1, 1, 2, 2]);
    assert_eq!(first(Table::grundy(code("0.77")), 7), [0, 1, 2, 3, 1, 4, 3]);
    assert!(Table::misere(code("0.77")).is_none());
}

/// The definition, through the options. A sum is worth the Nim sum of its parts.
fn by_options(rules: &Rules, len: usize, misere: bool) -> Vec<u32> {
    let mut values: Vec<u32> = Vec::new();
    for n in 0..len as u64 {
        let value = |option: Heaps| match option[..] {
            [] => values[0],
            _ => option
                .iter()
                .fold(0, |sum, &heap| sum ^ values[heap as usize]),
        };
        let seen: BTreeSet<u32> = rules.options(n).map(value).collect();
        values.push(match misere {
            true => (seen.is_empty() || seen.contains(&0)).into(),
            false => (0..).find(|value| !seen.contains(value)).unwrap(),
        });
    }
    values
}

/// The definition again, for octal codes, and quick enough to reach the heaps that are taken on trial.
fn by_all_pairs(text: &str, len: usize) -> Vec<u32> {
    let code: Code = text.parse().unwrap();
    let mut values: Vec<u32> = Vec::new();
    let mut seen_by = vec![usize::MAX; 1 << 16];
    for n in 0..len {
        for (digit, rest) in code.digits().iter().zip((0..=n).rev()) {
            if digit & if rest == 0 { 1 } else { 2 } != 0 {
                seen_by[if rest == 0 { 0 } else { values[rest] as usize }] = n;
            }
            for part in 1..if digit & 4 != 0 { rest / 2 + 1 } else { 0 } {
                seen_by[(values[part] ^ values[rest - part]) as usize] = n;
            }
        }
        values.push(seen_by.iter().position(|&heap| heap != n).unwrap() as u32);
    }
    values
}

/// Grows a table to each of `stops` and on to `len`, moving its values to a fresh table at every other stop.
fn in_steps(new: impl Fn() -> Table, stops: &[usize], len: usize) -> Vec<u32> {
    let (mut table, budget) = (new(), Budget::default());
    for (count, stop) in stops.iter().enumerate() {
        table.extend_to((stop % len) as u64, &budget).unwrap();
        if count % 2 == 1 {
            let earlier = std::mem::replace(&mut table, new());
            // A piece that would leave a gap, and then two that overlap.
            let (values, half) = (earlier.values(), earlier.values().len() / 2);
            for piece in [half..values.len(), 0..half, half / 2..values.len()] {
                table.resume(piece.start, &values[piece], &budget).unwrap();
            }
            assert_eq!(table.values(), earlier.values());
        }
    }
    first(table, len)
}

fn runner(cases: u32) -> TestRunner {
    let config = Config {
        failure_persistence: None,
        ..Config::with_cases(cases)
    };
    TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha))
}

fn agrees_with_the_options(rules: impl Strategy<Value = Rules>, cases: u32, len: usize) {
    let check = |(rules, stops): (Rules, Vec<usize>)| {
        let grundy = in_steps(|| Table::grundy(rules.clone()), &stops, len);
        prop_assert_eq!(grundy, by_options(&rules, len, false));
        if !rules.splits() {
            let misere = in_steps(|| Table::misere(rules.clone()).unwrap(), &stops, len);
            prop_assert_eq!(misere, by_options(&rules, len, true));
        }
        Ok(())
    };
    runner(cases)
        .run(&(rules, vec(0..len, 0..4)), check)
        .unwrap();
}

fn codes(before: &'static [u8], digits: u8, places: usize) -> impl Strategy<Value = String> {
    (select(before), vec(0..digits, 0..=places)).prop_map(|(before, after)| {
        let after: String = after.iter().map(|digit| format!("{digit:X}")).collect();
        format!("{before:X}.{after}")
    })
}

#[test]
fn subtraction_games_agree_with_their_options() {
    let sets = prop_oneof![
        vec(1..12i64, 0..5),
        vec(7..60i64, 0..6),
        vec(8..44i64, 50..140)
    ];
    agrees_with_the_options(
        sets.prop_map(|set| Rules::Subtraction(amounts(&set))),
        120,
        400,
    );
}

#[test]
fn all_but_games_agree_with_their_options() {
    let sets = prop_oneof![vec(1..6i64, 0..5), vec(1..30i64, 0..9)];
    agrees_with_the_options(sets.prop_map(|set| Rules::AllBut(amounts(&set))), 60, 120);
}

#[test]
fn codes_agree_with_their_options() {
    let whole = prop_oneof![codes(&[0], 4, 6), codes(&[0], 4, 80)];
    agrees_with_the_options(whole.prop_map(|text| code(&text)), 100, 200);
    agrees_with_the_options(codes(&[0, 0, 4], 8, 5).prop_map(|text| code(&text)), 60, 90);
    agrees_with_the_options(
        codes(&[0, 0, 4, 8, 12], 16, 3).prop_map(|text| code(&text)),
        40,
        40,
    );
}

#[test]
fn three_heaps_with_large_values_agree_with_their_options() {
    let values = by_options(&code("0.3F"), 130, false);
    assert!(values.iter().any(|&value| value > 64));
    assert_eq!(first(Table::grundy(code("0.3F")), 130), values);
}

#[test]
fn long_octal_tables_agree_with_all_their_pairs() {
    const LEN: usize = 3000;
    let check = |(text, stops): (String, Vec<usize>)| {
        let values = in_steps(|| Table::grundy(code(&text)), &stops, LEN);
        prop_assert!(values == by_all_pairs(&text, LEN));
        Ok(())
    };
    let texts = prop_oneof![8 => codes(&[0, 0, 4], 8, 4), 1 => codes(&[0], 8, 24)];
    runner(40).run(&(texts, vec(0..LEN, 0..4)), check).unwrap();
}

/// These have rare heaps long after the one before, alternating masks, large values, or a late first split.
#[test]
fn hard_octal_tables_agree_with_all_their_pairs_on_any_threads() {
    let late = format!("0.3{}7", "0".repeat(Code::MAX_PLACES - 2));
    for text in ["0.6", "0.376", "0.106", "0.104", "0.007", "0.064", &late] {
        let expected = by_all_pairs(text, 12_000);
        for threads in [1, 3] {
            let pool = ThreadPoolBuilder::new()
                .num_threads(threads)
                .build()
                .unwrap();
            let values = pool.install(|| first(Table::grundy(code(text)), expected.len()));
            assert!(values == expected, "{text} on {threads} threads");
        }
    }
}

#[test]
fn a_table_keeps_to_its_budget_and_goes_on_afterwards() {
    let set = amounts(&[2, 5]);
    for rules in [
        Rules::Subtraction(set.clone()),
        Rules::AllBut(set),
        code("0.6"),
        code("0.28"),
    ] {
        let (mut table, budget) = (Table::grundy(rules.clone()), Budget::with_memory(1 << 20));
        assert_eq!(table.extend_to(1 << 20, &budget), Err(Undecided::Memory));
        let spent = budget.within(Duration::ZERO);
        assert_eq!(table.extend_to(30, &spent), Err(Undecided::Time));
        let too_far = table.extend_to(Table::MAX_HEAP + 1, &budget);
        assert!(matches!(too_far, Err(Undecided::TooLarge(_))));
        table.extend_to(30, &budget).unwrap();
        assert_eq!(table.values(), by_options(&rules, 31, false));
        drop(table);
        assert_eq!(budget.memory_left(), 1 << 20);
    }
}

#[test]
fn a_value_that_cannot_be_one_is_computed_again() {
    let set = amounts(&[1, 2]);
    for rules in [
        Rules::Subtraction(set.clone()),
        Rules::AllBut(set),
        code("0.6"),
        code("0.28"),
    ] {
        let mut table = Table::grundy(rules.clone());
        table
            .resume(0, &[0, u32::MAX, 1], &Budget::default())
            .unwrap();
        assert_eq!(first(table, 20), by_options(&rules, 20, false));
    }
}
