//! True certificates are accepted, and prove all that they should.

use serde_json::json;

use crate::examples::*;
use crate::oracle::Oracle;

#[track_caller]
fn proves(certificate: Certificate, expected: &str) {
    let theorem = certificate.check().unwrap();
    assert_eq!(theorem.to_string(), expected);
    Oracle::default().confirm(&theorem);
}

#[test]
fn one_step() {
    proves(by_words(), "For all n ≥ 1, Γ(1;n) is P iff n ≡ 1 (mod 2).");
    proves(by_laps(), "For all n ≥ 1, Γ(1;n) is P iff n ≡ 1 (mod 2).");
    proves(
        by_words_backwards(),
        "For all n ≥ 1, Γ(−1;n) is P iff n ≡ 1 (mod 2).",
    );
}

#[test]
fn no_step() {
    proves(
        game("normal", &[], json!("none")),
        "For all n ≥ 1, Γ(∅;n) is P.",
    );
    proves(
        game("misere", &[], json!("none")),
        "For all n ≥ 1, misère Γ(∅;n) is N.",
    );
}

#[test]
fn without_a_proof_just_the_small_cycles_are_settled() {
    let mut oracle = Oracle::default();
    for question in ["normal", "misere", "grundy"] {
        for steps in [&[1, 2][..], &[-3, 2, 7], &[i64::MIN + 1, i64::MAX]] {
            let theorem = game(question, steps, json!("none")).check().unwrap();
            assert_eq!(oracle.confirm(&theorem), 16);
            assert_eq!(
                (theorem.start(), theorem.period(), theorem.value(17)),
                (17, 1, None)
            );
        }
    }
}

#[test]
fn the_table_waits_until_the_size_is_large() {
    for (size, from, start) in [([1, -29], 30, 46), ([2, -29], 15, 23), ([3, 4], -1, 5)] {
        let late = game("normal", &[1], json!("none"))
            .with("/0/from", from)
            .with("/0/families/0/size", json!(size));
        let theorem = late.check().unwrap();
        assert_eq!((theorem.start(), theorem.period()), (start, 1));
        assert_eq!(Oracle::default().confirm(&theorem) as i64, start - from);
    }
}

#[test]
fn the_table_waits_for_the_last_class() {
    let small = game("normal", &[1], json!("none"));
    let mut classes = vec![json!({"kind": "open"}); 4];
    classes.push(small.0[0]["classes"][0].clone());
    proves(
        small.with("/0/classes", classes),
        "For all n ≥ 1, Γ(1;n) is P if n = 9; N if n ∈ {4, 14}. Nothing is claimed for any other n.",
    );
}

#[test]
fn an_automaton_may_reach_its_cycle_late() {
    // This counts the free cells before the token, and gives up at the 24th.
    let next: Vec<i64> = (1..24).chain([-1]).flat_map(|longer| [0, longer]).collect();
    let says = ["0", "1"].repeat(12);
    let words = json!({"next": next, "says": says});
    let theorem = by_words_backwards()
        .with("/1/proof/words", words)
        .check()
        .unwrap();
    assert_eq!((theorem.start(), theorem.period()), (26, 1));
    assert_eq!(Oracle::default().confirm(&theorem), 25);
}

#[test]
fn a_dead_state_or_a_strict_guard_only_loses_claims() {
    let silent = json!({"next": [-1, -1], "says": ["?"]});
    let lap = json!({"guard": silent, "starts": [-1], "backward": silent, "forward": silent});
    for certificate in [
        by_words().with("/1/proof/words", silent.clone()),
        by_laps().with("/1/proof/laps", vec![lap; 16]),
        by_laps().with("/1/proof/laps/0/forward/next/5", -1),
    ] {
        assert_eq!(Oracle::default().confirm(&certificate.check().unwrap()), 16);
    }
}

#[test]
fn reductions() {
    for (from, family, reduction, expected) in [
        (
            1,
            family(&[[1, 0]], [2, -1]),
            reduction([0, 1], [0, 2], [1, 0], &[1]),
            "Γ(n;2n−1) is P.",
        ),
        (
            1,
            family(&[[0, 2]], [2, 1]),
            reduction([0, 1], [1, 1], [0, 2], &[1]),
            "Γ(2;2n+1) is P.",
        ),
        (
            1,
            family(&[[1, -1]], [1, 0]),
            reduction([0, 1], [1, -1], [1, -1], &[1]),
            "Γ(n−1;n) is P iff n ≡ 1 (mod 2).",
        ),
        (
            1,
            family(&[[0, 3]], [3, 3]),
            reduction([0, 3], [0, 1], [0, 1], &[1]),
            "Γ(3;3n+3) is P iff n ≡ 0 (mod 2).",
        ),
        (
            1,
            family(&[[2, 1]], [40, 20]),
            reduction([2, 1], [0, 1], [0, 1], &[1]),
            "Γ(2n+1;40n+20) is N.",
        ),
        (
            0,
            family(&[[5, 2]], [0, 5]),
            reduction([0, 1], [5, 3], [5, 2], &[1]),
            "Γ(5n+2;5) is P.",
        ),
        (
            2,
            family(&[[1, 0], [0, 1], [1, 1]], [1, 0]),
            unchanged(&[0, 1, 1]),
            "Γ(n,1,n+1;n) is P iff n ≡ 1 (mod 2).",
        ),
    ] {
        proves(
            reduced(from, family, reduction),
            &format!("For all n ≥ {from}, {expected}"),
        );
    }
}

#[test]
fn classes_may_be_open_and_the_parameter_negative() {
    // n + 6 cells are 2u + 6 for n = 2u, and 2u + 7 for n = 2u + 1.
    let even =
        json!({"kind": "game", "game": 0, "reduction": reduction([0, 2], [0, 1], [0, 1], &[1])});
    let odd =
        json!({"kind": "game", "game": 0, "reduction": reduction([0, 1], [1, 4], [0, 2], &[1])});
    let both =
        reduced(-5, constant(&[2], [1, 6]), json!(null)).with("/0/classes", json!([even, odd]));
    proves(
        both.clone(),
        "For all n ≥ −5, Γ(2;n+6) is P iff n ≡ 0, 1, 3 (mod 4).",
    );
    proves(
        both.with("/0/classes/0", json!({"kind": "open"})),
        "For all n ≥ −5, Γ(2;n+6) is P if n ≡ 1 (mod 2). Nothing is claimed for any other n.",
    );
}

#[test]
fn values_and_openings_reach_the_ends_of_the_integers() {
    let theorem = reduced(3, family(&[[4, 0], [0, 1]], [4, 0]), unchanged(&[0, 1]))
        .check()
        .unwrap();
    for t in [3, 4, 5, i64::MAX] {
        assert_eq!(theorem.value(t), Some(1));
        assert_eq!(
            [0, 1, 2].map(|index| theorem.opening(t, index)),
            [None, Some(0), None]
        );
    }
    for t in [2, 0, i64::MIN] {
        assert_eq!((theorem.value(t), theorem.opening(t, 1)), (None, None));
    }
    let theorem = reduced(i64::MIN, constant(&[1], [0, 19]), unchanged(&[1]))
        .check()
        .unwrap();
    assert_eq!(
        (theorem.start(), theorem.value(i64::MAX)),
        (i64::MIN, Some(0))
    );
}

#[test]
fn renamings() {
    let families = [
        family(&[[0, 2], [2, 0], [4, -2]], [4, -2]),
        family(&[[0, 6], [0, 3], [0, 0]], [6, -3]),
    ];
    let certificate = renaming(families, [[0, 2], [0, 3]], [0, 2], [1, 0]);
    assert_eq!(certificate.check().unwrap().opening(5, 0), None);
    proves(
        certificate,
        "For all n ≥ 1, Γ(2,2n,4n−2;4n−2) ≅ Γ(6,3,0;6n−3).",
    );
}

#[test]
fn fixed_steps_are_compared_for_every_size() {
    let steps: [&[i64]; 8] = [
        &[0],
        &[1],
        &[-1, 1],
        &[1, 2],
        &[-2, -1],
        &[-1, 2],
        &[2, 3],
        &[1, 3, 4],
    ];
    let sizes = [
        ([1, 0], [1, 0]),
        ([2, 1], [2, 1]),
        ([1, 40], [2, 0]),
        ([3, 0], [1, 41]),
        ([4, 1], [1, 121]),
        ([0, 45], [1, 3]),
        ([0, 5], [0, 5]),
        ([1, 0], [1, 1]),
    ];
    for (f, g) in steps.iter().flat_map(|f| steps.map(|g| (f, g))) {
        for (n, other) in sizes {
            let theorem = fixed(f, n, g, other).check().unwrap();
            assert_eq!(Oracle::default().confirm(&theorem), 60, "{theorem}");
        }
    }
    proves(
        fixed(&[1, 2], [1, 0], &[1, 3], [1, 0]),
        "For all n ≥ 1, Γ(1,2;n) ≅ Γ(1,3;n) iff n ∈ {1, 2, 5}.",
    );
}

#[test]
fn units_are_tried_on_ten_thousand_cells_at_most() {
    let value = |n| {
        fixed(&[1, 100], [0, n], &[1, 101], [0, n])
            .check()
            .unwrap()
            .value(1)
    };
    assert_eq!(
        [10_000, 10_001, 20_200, 20_201].map(value),
        [Some(0), None, None, Some(0)]
    );
}

#[test]
fn products_may_pass_64_bits() {
    let n = 1_000_000_000_000;
    let negate = reduction([0, 1], [0, n - 1], [0, n - 1], &[1]);
    let theorem = reduced(1, constant(&[n - 1], [0, n]), negate)
        .check()
        .unwrap();
    assert_eq!(theorem.value(1), Some(1));
}
