//! True claims are proved, and false ones get their least counterexample.

use modnim_checker::Refusal;
use modnim_checker::claim::*;

use crate::build::*;
use crate::games::*;

const FAR: u128 = 1_000_000_000_000_000;

fn arithmetic(numerals: Numerals, variables: &str, conclusion: &str) -> Argument {
    Argument {
        claim: claim(variables, "true", conclusion, &[]),
        evidence: Evidence::Numerals(numerals, Vec::new()),
    }
}

#[test]
fn known_theorems() {
    let all = [
        bouton(6),
        misere_nim(),
        lasker(),
        wythoff(),
        two_wythoff(),
        moore(),
        circular(),
        wythoff_k(),
        xor_and_sum(3),
        misere_modular(),
    ];
    for argument in all {
        assert_eq!(counterexample(check(&argument)), None, "{}", argument.claim);
    }
}

#[test]
fn a_counterexample_is_the_least_however_far_out() {
    let mut argument = bouton(2);
    let fault = format!("(or (and (= x1 (+ {FAR} 1)) (= x2 3)) (and (= x1 {FAR}) (< {FAR} x2)))");
    argument.claim.conclusion = formula(&format!("(iff (P (g x1 x2)) (or (= x1 x2) {fault}))"));
    assert_eq!(counterexample(check(&argument)), Some(vec![FAR, FAR + 1]));
}

#[test]
fn a_rule_that_changes_far_out_breaks_the_candidate_there() {
    for (mut argument, name, x, y) in [
        (bouton(2), "g", "x1", "x2"),
        (fibonacci_nim(), "f", "n", "r"),
    ] {
        let option = format!(
            " | (and (= {x} {FAR}) (= {y} {})) | ({name} 0 0)",
            if name == "g" { FAR } else { 0 }
        );
        argument.claim.rules[0]
            .options
            .extend(rule("r; x", &[option]).options);
        let Err(Refusal::Unsolved { values, .. }) = check(&argument) else {
            panic!("{}", argument.claim);
        };
        assert_eq!(values[0], FAR);

        // Below that point the candidate is still right, and nothing is known from there on.
        solutions(&mut argument)[0].domain = formula(&format!("(< {x} {FAR})"));
        assert_refused(check(&argument), "the evidence leaves out");
        argument.claim.hypothesis = formula(&format!("(< {x} {FAR})"));
        assert_eq!(counterexample(check(&argument)), None);
    }
}

#[test]
fn a_witness_may_be_longer_than_the_numbers_given() {
    for numerals in [
        Numerals::Base(2),
        Numerals::Base(7),
        Numerals::Fibonacci,
        Numerals::Pell,
    ] {
        let holds = |text| counterexample(check(&arithmetic(numerals, "x", text)));
        assert_eq!(holds("(any y (= y (+ x x x 1000)))"), None);
        assert_eq!(holds("(all y (<= y (+ x 1000)))"), Some(vec![0]));
        assert_eq!(holds("(all y (=> (and (< x y) (<= y x)) false))"), None);
        assert_eq!(holds("(any y (< y x))"), Some(vec![0]));
        assert_eq!(holds("(any x (= x 3))"), None);
    }
}

#[test]
fn rounding_is_down_below_zero() {
    let holds = |numerals, text| counterexample(check(&arithmetic(numerals, "x", text)));
    assert_eq!(
        holds(Numerals::Base(2), "(= (div (- -1 x) 3) (- -1 (div x 3)))"),
        None
    );
    assert_eq!(
        holds(Numerals::Base(2), "(= (mod (- -1 x) 3) (- 2 (mod x 3)))"),
        None
    );
    assert_eq!(
        holds(
            Numerals::Fibonacci,
            "(iff (= (+ (phi x) (phi (- 0 x))) -1) (< 0 x))"
        ),
        None
    );
    assert_eq!(
        holds(Numerals::Pell, "(<= (+ (root2 x) (root2 (- 5 x))) 6)"),
        Some(vec![0])
    );
}

#[test]
fn what_is_undefined_is_not_proved() {
    let mut argument = bouton(2);
    argument.claim.conclusion = formula("(not (P (g (- 7 x1) 8)))");
    let values = vec![8, 0];
    assert_eq!(
        check(&argument).unwrap_err(),
        Refusal::Undefined { claim: 0, values }
    );
    argument.claim.conclusion = formula("(or (< 7 x1) (not (P (g (- 7 x1) 8))))");
    assert_eq!(counterexample(check(&argument)), None);
}

#[test]
fn a_fixed_modulus_needs_no_bound() {
    let options = [
        "k | (< 0 k) | (g (- x k) y)",
        "k | (< 0 k) | (g x (- y k))",
        "j k | (and (< 0 (+ j k)) (divides 5 (+ j k))) | (g (- x j) (- y k))",
    ];
    let with = |candidate| {
        outcome(
            rule("g; x y", &options),
            Numerals::Base(2),
            Question::Normal,
            candidate,
        )
    };
    assert_eq!(counterexample(check(&with("(and (= x y) (< x 5))"))), None);
    assert_refused(check(&with("(and (= x y) (< x 4))")), "equation at [4, 4]");
    assert_refused(check(&with("(and (= x y) (< x 6))")), "equation at [5, 5]");
}

#[test]
fn rules_may_call_each_other() {
    // One pass, which may not be the last move.
    let options = ["k | (< 0 k) | (passing (- x k))", " | (< 0 x) | (g x)"];
    let (passing, nim) = (rule("passing; x", &options), nim(1));
    let value = "(if (= x 0) 0 (if (divides 2 x) (- x 1) (+ x 1)))";
    let mut outer = solution(&passing, Question::Grundy, &format!("(= value {value})"));
    outer.measure = vec![term("x"), term("1")];
    let inner = solution(&nim, Question::Grundy, "(= value x1)");
    let mut argument = Argument {
        claim: claim(
            "x",
            "true",
            "(iff (P (passing x)) (P (g x)))",
            &[passing, nim],
        ),
        evidence: Evidence::Numerals(Numerals::Base(2), vec![outer, inner]),
    };
    assert_eq!(counterexample(check(&argument)), None);
    solutions(&mut argument)[0].measure.pop();
    assert_refused(check(&argument), "does not lower the measure");
    solutions(&mut argument).pop();
    assert_refused(check(&argument), "does not give the Grundy values of g");
}

#[test]
fn a_period_may_depend_on_the_settings() {
    // With the one amount c, the outcomes from c on are those of the start, reversed.
    let rule = rule("s c; n", &[" | true | (s c (- n c))"]);
    let solution = Solution {
        domain: formula("(and (<= 1 c) (< n (* 4 c)))"),
        repeat: Some(Repeat {
            start: term("c"),
            period: term("(* 2 c)"),
        }),
        ..solution(
            &rule,
            Question::Misere,
            "(or (and (<= c n) (< n (* 2 c))) (<= (* 3 c) n))",
        )
    };
    let sequence = "n 3 misere (s c n)";
    let all = format!(
        "(and (= (period {sequence}) (* 2 c)) (= (preperiod {sequence}) 3) (= (saltus {sequence}) 0))"
    );
    let argument = Argument {
        claim: claim("c", "(<= 1 c)", &all, &[rule]),
        evidence: Evidence::Numerals(Numerals::Base(2), vec![solution]),
    };
    assert_eq!(counterexample(check(&argument)), None);
}

#[test]
fn a_window_on_a_rule_finds_the_least_preperiod() {
    let rule = rule(
        "s c; n",
        &["2", "4", "c"].map(|a| format!(" | true | (s c (- n {a}))")),
    );
    let values = crate::oracle::heap_answers(&heap_game("take:2,4,7"), Question::Grundy, 30);
    let rows = values
        .iter()
        .enumerate()
        .map(|(n, g)| format!("(and (= n {n}) (= value {g}))"));
    let solution = Solution {
        domain: formula("(and (= c 7) (< n 30))"),
        repeat: Some(Repeat {
            start: term("12"),
            period: term("6"),
        }),
        ..solution(
            &rule,
            Question::Grundy,
            &format!("(or {})", String::from_iter(rows)),
        )
    };
    let both = "(and (= (period n 0 grundy (s 7 n)) 3) (= (preperiod n 0 grundy (s 7 n)) 8))";
    let argument = Argument {
        claim: claim("", "true", both, &[rule]),
        evidence: Evidence::Numerals(Numerals::Base(2), vec![solution]),
    };
    assert_eq!(counterexample(check(&argument)), None);
}
