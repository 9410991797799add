//! Windows against the definition.

use std::collections::BTreeSet;

use fastrand::Rng;
use modnim_checker::claim::*;
use modnim_checker::{Limits, Periodicity, check_period, check_window};

use crate::build::*;
use crate::oracle::heap_answers;

fn shape(answers: &Periodicity) -> [u64; 3] {
    [answers.preperiod(), answers.period(), answers.saltus()]
}

/// The start, period and saltus that the last three quarters of `values` suggest.
fn apparent(values: &[i128]) -> Option<[u64; 3]> {
    (1..values.len() / 5).find_map(|p| {
        let rise = |n: usize| values[n + p] - values[n];
        let saltus = rise(values.len() - p - 1);
        let start = (0..values.len() - p)
            .rfind(|&n| rise(n) != saltus)
            .map_or(0, |n| n + 1);
        (start < values.len() / 4).then_some([start as u64, p as u64, saltus.try_into().ok()?])
    })
}

#[test]
fn known_periods() {
    for (game, least) in [
        ("0.77", [71, 12, 0]),
        ("0.137", [52, 34, 0]),
        ("0.45", [498, 20, 0]),
        ("0.156", [3479, 349, 0]),
        ("0.16", [105_351, 149_459, 0]),
        ("0.56", [326_640, 144, 0]),
        ("0.28", [1, 53, 16]),
        ("0.3F", [0, 6, 3]),
        ("but:2,7,9", [0, 48, 16]),
        ("but:", [0, 1, 1]),
        ("take:", [0, 1, 0]),
    ] {
        let ([start, period, saltus], limits) = (least, Limits::default());
        let answers = check_window(&window(game, [start + 3, 2 * period, 2 * saltus]), &limits);
        let answers = answers.expect(game);
        assert_eq!(shape(&answers), least, "{game}");
        for (n, value) in (0..).zip(heap_answers(&heap_game(game), Question::Grundy, 300)) {
            assert_eq!(answers.value(n), value as u128, "{game} at {n}");
        }
        if (1..5000).contains(&start) {
            assert!(check_window(&window(game, [start - 1, period, saltus]), &limits).is_err());
        }
    }
}

/// Every window that is accepted is true and comes back least. Short windows fit many sequences at
/// first, so most of these are traps.
#[test]
fn random_games() {
    let mut random = Rng::with_seed(1);
    // By kind: the true windows that were accepted, and the false ones that were refused.
    let mut counts = [[0; 2]; 5];
    for round in 0..400 {
        let kind = round % 5;
        let amounts = BTreeSet::from_iter((0..random.usize(..5)).map(|_| random.u64(1..12)));
        let mut code = |limit: u8| {
            let first = random.u8(..limit) & 12 & random.u8(..);
            HeapGame::Code(
                [
                    vec![first],
                    (0..random.usize(1..4))
                        .map(|_| random.u8(..limit))
                        .collect(),
                ]
                .concat(),
            )
        };
        let game = match kind {
            0 => HeapGame::Subtraction(amounts.into_iter().collect()),
            1 => HeapGame::AllBut(amounts.into_iter().collect()),
            _ => code(1 << kind),
        };
        let questions = [Question::Grundy, Question::Normal, Question::Misere];
        let question = questions[if kind < 3 { random.usize(..3) } else { 0 }];
        let values = heap_answers(&game, question, if kind == 4 { 120 } else { 300 });
        let least = apparent(&values);
        let fits = |[start, period, saltus]: [u64; 3], end: u64| {
            (start..end)
                .all(|n| values[(n + period) as usize] == values[n as usize] + i128::from(saltus))
        };
        let short = (0..90).map(|i| [i % 5, 1 + i / 5 % 6, i / 30]);
        for shown @ [start, period, saltus] in
            short.filter(|&w| fits(w, w[0] + w[1] + 1)).chain(least)
        {
            if saltus > 0
                && (question != Question::Grundy
                    || kind == 4 && random.u8(..4) > 0 && Some(shown) != least)
            {
                continue;
            }
            let window = Window {
                game: game.clone(),
                rule: None,
                question,
                start,
                period,
                saltus,
            };
            let looks_true = fits(shown, values.len() as u64 - period);
            let Ok(answers) = check_window(&window, &Limits::default()) else {
                // The theorem on hexadecimal codes does not reach every one.
                assert!(!looks_true || kind >= 3, "{window:?}");
                counts[kind][1] += usize::from(!looks_true);
                continue;
            };
            counts[kind][0] += 1;
            assert!(looks_true && Some(shape(&answers)) == least, "{window:?}");
            for (n, &value) in (0..).zip(&values) {
                assert_eq!(answers.value(n), value as u128, "{window:?}");
                assert_eq!(
                    answers.outcomes().value(n),
                    value.min(1) as u128,
                    "{window:?}"
                );
            }
        }
    }
    assert!(
        counts.iter().flatten().all(|&count| count >= 10),
        "{counts:?}"
    );
}

#[test]
fn a_late_move_is_waited_for() {
    let limits = Limits::default();
    assert!(check_window(&window("take:1,100000", [0, 2, 0]), &limits).is_err());
    assert!(check_window(&window("take:1,100001", [0, 2, 0]), &limits).is_ok());
    assert!(check_window(&window("but:1000", [0, 1, 1]), &limits).is_err());
    let late = format!("0.77{}3", "0".repeat(237));
    assert!(check_window(&window(&late, [71, 12, 0]), &limits).is_err());
}

#[test]
fn ill_formed_windows() {
    let refusal = |window| {
        check_window(&window, &Limits::default())
            .unwrap_err()
            .to_string()
    };
    assert!(refusal(window("0.77", [71, 0, 0])).contains("a period of at least 1"));
    assert!(refusal(window("0.77", [u64::MAX, 1, 0])).contains("no number above"));
    assert!(refusal(window("0.77", [1 << 30, 1, 0])).contains("at most 2147483648 heaps"));
    let outcomes = Window {
        question: Question::Misere,
        ..window("0.77", [1, 1, 0])
    };
    assert!(refusal(outcomes).contains("never splits a heap"));
}

/// Amounts on both sides of a word, and windows near the true one.
#[test]
fn a_period_alone_is_checked_as_the_whole_window_is() {
    let (mut random, limits, mut counts) = (Rng::with_seed(2), Limits::default(), [0; 2]);
    for round in 0..300 {
        let most = [8, 70, 140][round % 3];
        let amounts = BTreeSet::from_iter((0..random.usize(..6)).map(|_| random.u64(1..most)));
        let question = [Question::Grundy, Question::Normal, Question::Misere][random.usize(..3)];
        let mut values: Vec<i128> = Vec::new();
        for n in 0..1500 {
            let options = amounts
                .range(..=n)
                .map(|amount| values[(n - amount) as usize]);
            let mex = (0..)
                .find(|&value| options.clone().all(|option| option != value))
                .unwrap();
            values.push(match question {
                Question::Grundy => mex,
                Question::Misere if options.count() == 0 => 1,
                _ => mex.min(1),
            });
        }
        let game = HeapGame::Subtraction(amounts.into_iter().collect());
        let [start, period, _] = apparent(&values).unwrap_or([99, 99, 0]);
        for [start, period, saltus] in [
            [start, period, 0],
            [start + random.u64(..200), period * random.u64(1..13), 0],
            [start.saturating_sub(1), period, 0],
            [start, period + 1, 0],
            [start, period, 1],
            [random.u64(..70), random.u64(1..4), 0],
        ] {
            let window = Window {
                game: game.clone(),
                rule: None,
                question,
                start,
                period,
                saltus,
            };
            let expected = check_window(&window, &limits)
                .ok()
                .map(|answers| shape(&answers));
            assert_eq!(check_period(&window, &limits).ok(), expected, "{window:?}");
            counts[usize::from(expected.is_some())] += 1;
        }
    }
    assert!(counts.iter().all(|&count| count > 400), "{counts:?}");
    assert!(check_period(&window("take:1,100000", [0, 2, 0]), &limits).is_err());
    let small = Limits {
        memory: 1 << 20,
        ..limits
    };
    assert!(check_period(&window("take:1,100000001", [0, 2, 0]), &small).is_err());
}
