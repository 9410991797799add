//! From theorems and windows to a claim in one variable.

use modnim_checker::claim::*;
use modnim_checker::{Certified, Family, Linear, Refusal, Subject};

use crate::build::*;

const THEOREMS: [&str; 5] = [
    include_str!("../v1/laps-misere.jsonl"),
    include_str!("../v1/laps-normal.jsonl"),
    include_str!("../v1/laps-grundy.jsonl"),
    include_str!("../v1/two-classes.jsonl"),
    include_str!("../v1/fixed.jsonl"),
];

fn settle(hypothesis: &str, conclusion: &str) -> Result<Certified, Refusal> {
    let windows = vec![
        window("0.77", [71, 12, 0]),
        window("but:2,7,9", [0, 48, 16]),
    ];
    let argument = Argument {
        claim: claim("n", hypothesis, conclusion, &[]),
        evidence: Evidence::Periods(windows),
    };
    check_with(&argument, &THEOREMS)
}

#[track_caller]
fn fails_at(hypothesis: &str, conclusion: &str) -> Option<u128> {
    counterexample(settle(hypothesis, conclusion)).map(|values| values[0])
}

#[test]
fn theorems_answer_for_any_linear_board() {
    let two_or_four = |t: &str| format!("(or (= (mod {t} 6) 2) (= (mod {t} 6) 4))");
    for size in ["n", "(+ (* 5 n) 7)", "(div (+ n 2) 3)", "(+ (mod n 7) 1)"] {
        let rule = format!("(iff (misere (kotzig 1 3 {size})) {})", two_or_four(size));
        assert_eq!(fails_at("(<= 1 n)", &rule), None, "{size}");
    }
    assert_eq!(
        fails_at("(<= 13 n)", "(iff (P (kotzig 2 3 n)) (< 1 (mod n 5)))"),
        Some(14)
    );
    assert_eq!(
        fails_at("(= (mod n 10) 3)", "(P (kotzig 2 n (+ n n 2)))"),
        None
    );
    assert_eq!(
        fails_at(
            "(<= 1 n)",
            "(iff (same (kotzig 1 3 n) (kotzig 1 2 n)) (< n 3))"
        ),
        Some(5)
    );
    assert_eq!(
        fails_at("(<= 1 n)", "(= (grundy (kotzig 1 3 (* 2 n))) 1)"),
        None
    );
    let used = settle("(<= 1 n)", "(not (misere (kotzig 1 3 (* 6 n))))").unwrap();
    assert_eq!(used.theorems().len(), 1);
}

#[test]
fn thresholds_far_out_are_cheap() {
    let far = 1_000_000_000_000_000;
    assert_eq!(
        fails_at(
            "(<= 1 n)",
            &format!("(or (< n {far}) (not (misere (kotzig 1 3 n))))")
        ),
        Some(far)
    );
    let down = format!("(not (P (heap 0.77 (- {far} n))))");
    assert_eq!(fails_at("true", &down), Some(far));
    let values = vec![far + 1];
    let beyond = settle(&format!("(not (= n {far}))"), &down);
    assert_eq!(beyond.unwrap_err(), Refusal::Undefined { claim: 0, values });
    assert_eq!(
        fails_at(
            "true",
            &format!("(< (grundy (heap but:2,7,9 (* 48 n))) {})", 16 * far)
        ),
        Some(far)
    );
}

#[test]
fn a_missing_theorem_is_named() {
    let form = |slope, offset| Linear { slope, offset };
    let lacks = |size, from| Refusal::Lacks {
        claim: 0,
        subject: Subject::Outcome(Family {
            steps: vec![form(0, 1), form(0, 3)],
            size,
        })
        .into(),
        from,
    };
    // The theorems on these steps are for other questions.
    assert_eq!(
        settle("(<= 4 n)", "(P (kotzig 1 3 (- n 2)))").unwrap_err(),
        lacks(form(1, -2), 4)
    );
    assert_eq!(
        settle("(<= 4 n)", "(P (kotzig 1 3 (div n 2)))").unwrap_err(),
        lacks(form(1, 0), 2)
    );
    // This board exists at n = 0, where its theorem does not start.
    assert!(matches!(
        settle("true", "(P (kotzig 2 n (+ n n 2)))"),
        Err(Refusal::Lacks { from: 0, .. })
    ));
    assert!(matches!(
        settle("true", "(P (kotzig 2 3 n))"),
        Err(Refusal::Undefined { .. })
    ));
}

#[test]
fn what_is_not_periodic_stays_open() {
    for conclusion in [
        "(< 0 (xor n 1))",
        "(< 0 (phi n))",
        "(any k (= k n))",
        "(P (heap 0.7 n))",
    ] {
        let Err(Refusal::Open { values, .. }) = settle("(<= 9 n)", conclusion) else {
            panic!("{conclusion}");
        };
        assert_eq!(values, [9]);
    }
    assert_refused(settle("true", "(< (mod n 1000000007) 1000000007)"), "cases");
    assert_eq!(fails_at("(< n 50)", "(< 0 (xor n 49))"), Some(49));
}

#[test]
fn a_divisor_may_grow() {
    let mut random = fastrand::Rng::with_seed(14);
    for _ in 0..2000 {
        let [a, c] = [3, 9].map(|most| random.i64(-most..=most));
        let [b, d] = [9, 40].map(|most| random.i64(-most..=most));
        let (from, wanted) = (random.i64(0..12), random.bool());
        let formula = format!("(divides (+ (* {a} n) {b}) (+ (* {c} n) {d}))");
        let formula = if wanted {
            formula
        } else {
            format!("(not {formula})")
        };
        let holds = |n: &i64| {
            let (divisor, number) = (a * n + b, c * n + d);
            (number.checked_rem(divisor).unwrap_or(number) == 0) == wanted
        };
        // A divisor of the number also divides ad − bc, so nothing changes further out.
        let least = (from..1000).find(|n| !holds(n)).map(|n| n as u128);
        let argument = Argument {
            claim: claim("n", &format!("(<= {from} n)"), &formula, &[]),
            evidence: Evidence::Periods(Vec::new()),
        };
        let found = counterexample(check_with(&argument, &[]));
        assert_eq!(found.map(|values| values[0]), least, "{formula}");
    }
}

#[test]
fn periods_of_sequences() {
    for (sequence, [start, period, saltus]) in [
        ("k 0 grundy (heap 0.77 k)", [71, 12, 0]),
        ("k 100 grundy (heap 0.77 k)", [100, 12, 0]),
        ("k 0 grundy (heap 0.77 (* 12 k))", [1, 1, 0]),
        ("k 0 normal (heap 0.77 k)", [1, 1, 0]),
        ("k 0 grundy (heap but:2,7,9 (* 96 k))", [0, 1, 32]),
        ("k 1 normal (kotzig 2 3 k)", [12, 5, 0]),
        ("k -2 misere (kotzig 1 3 (+ k 3))", [-2, 6, 0]),
    ] {
        for (function, value) in [("preperiod", start), ("period", period), ("saltus", saltus)] {
            let conclusion = format!("(= ({function} {sequence}) {value})");
            assert_eq!(fails_at("true", &conclusion), None, "{conclusion}");
        }
    }
    for heap in ["(div k 2)", "(- 500 k)", "(if (< k 999) k 0)"] {
        assert_refused(
            settle(
                "true",
                &format!("(= (period k 0 grundy (heap 0.77 {heap})) 12)"),
            ),
            "not linear",
        );
    }
    assert_refused(
        settle("true", "(= (period k 0 grundy (heap 0.77 (+ k n))) 12)"),
        "may not depend on `n`",
    );
}
