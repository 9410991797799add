//! Evidence that would prove something false, or prove it badly, if one check were missing.

use modnim_checker::claim::*;
use modnim_checker::{Certificate, Checker, Limits};

use crate::build::*;
use crate::games::*;

#[track_caller]
fn forge(mut argument: Argument, change: impl FnOnce(&mut Solution), words: &str) {
    change(&mut solutions(&mut argument)[0]);
    assert_refused(check(&argument), words);
}

fn one_heap(options: &[&str], question: Question, candidate: &str) -> Argument {
    outcome(
        rule("g; n", options),
        Numerals::Base(2),
        question,
        candidate,
    )
}

#[test]
fn play_must_end() {
    // Both candidates satisfy the equation.
    for candidate in ["(divides 2 n)", "(not (divides 2 n))"] {
        let endless = || one_heap(&[" | true | (g (+ n 1))"], Question::Normal, candidate);
        for measure in ["n", "(- 0 n)", "(- 1000000000000 n)", "(xor (- -1 n) 0)"] {
            forge(
                endless(),
                |s| s.measure = vec![term(measure)],
                "does not lower the measure",
            );
        }
        forge(
            endless(),
            |s| s.measure.clear(),
            "does not lower the measure",
        );
        let bounded =
            |s: &mut Solution| (s.domain, s.measure) = (formula("(< n 9)"), vec![term("(- 9 n)")]);
        forge(endless(), bounded, "leaves the domain at [8]");
    }
    let cycle = one_heap(
        &[" | true | (g (xor n 1))"],
        Question::Normal,
        "(divides 2 n)",
    );
    forge(
        cycle,
        |s| s.measure = vec![term("(mod n 2)"), term("(mod (+ n 1) 2)")],
        "measure",
    );
}

#[test]
fn both_halves_of_the_equation_count() {
    forge(
        bouton(2),
        |s| s.candidate = Formula::TRUE,
        "breaks the game's equation",
    );
    forge(
        bouton(2),
        |s| s.candidate = Formula::FALSE,
        "breaks the game's equation at [0, 0]",
    );
    forge(
        bouton(2),
        |s| s.domain = Formula::FALSE,
        "the evidence leaves out",
    );
}

#[test]
fn the_position_with_no_move_is_n_in_misere_play() {
    let take = [" | true | (g (- n 1))"];
    assert!(check(&one_heap(&take, Question::Misere, "(= (mod n 2) 1)")).is_ok());
    assert_refused(
        check(&one_heap(&take, Question::Misere, "(= (mod n 2) 0)")),
        "equation at [0]",
    );
    // A move to no component ends the game too.
    let end = [" | (< 0 n) | "];
    assert!(check(&one_heap(&end, Question::Misere, "(< 0 n)")).is_ok());
    assert!(check(&one_heap(&end, Question::Normal, "(= n 0)")).is_ok());
    assert_refused(
        check(&one_heap(&end, Question::Misere, "false")),
        "equation",
    );
    let split = [" | (< 0 n) | (g 0) (g 0)"];
    assert_refused(
        check(&one_heap(&split, Question::Misere, "true")),
        "a sum in misère play",
    );
    // Outcomes in one convention say nothing of the other.
    let mut argument = bouton(2);
    argument.claim.conclusion = formula("(iff (misere (g x1 x2)) (= x1 x2))");
    assert_refused(check(&argument), "does not give the misère outcomes");
}

#[test]
fn a_grundy_candidate_is_a_function_and_a_mex() {
    let with = |candidate: &str| {
        let nim = nim(1);
        check(&Argument {
            evidence: Evidence::Numerals(
                Numerals::Base(2),
                vec![solution(&nim, Question::Grundy, candidate)],
            ),
            claim: claim("", "true", "true", &[nim]),
        })
    };
    assert!(with("(= value x1)").is_ok());
    for candidate in [
        "false",
        "(and (= value x1) (< x1 99))",
        "(= value (* 2 x1))",
        "(= value 0)",
    ] {
        assert_refused(with(candidate), "equation");
    }
    // Without moves, nothing but uniqueness is left to object.
    let still = rule("g; n", &[] as &[&str]);
    let argument = Argument {
        evidence: Evidence::Numerals(
            Numerals::Base(2),
            vec![solution(&still, Question::Grundy, "true")],
        ),
        claim: claim("", "true", "(= (grundy (g 0)) 5)", &[still]),
    };
    assert_refused(check(&argument), "equation");
}

#[test]
fn multiples_are_only_for_modular_nim_and_must_suffice() {
    forge(xor_and_sum(2), |s| s.multiples = None, "the divisor varies");
    forge(xor_and_sum(2), |s| s.multiples = Some(2), "equation");
    forge(
        xor_and_sum(2),
        |s| s.domain = formula("(or (= m 0) (= m 3))"),
        "the modulus is 0",
    );
    forge(
        xor_and_sum(2),
        |s| s.domain = formula("(and (= m 3) (< 0 x1))"),
        "leaves the domain",
    );
    forge(
        xor_and_sum(2),
        |s| s.question = Question::Grundy,
        "only for the outcomes",
    );
    forge(
        bouton(2),
        |s| s.multiples = Some(3),
        "only for the outcomes",
    );
    // One more P-position, further above the others than the multiples reach.
    let far = "(and (= x1 x2) (or (< x1 m) (= x1 (* 20 m))))";
    forge(xor_and_sum(2), |s| s.candidate = formula(far), "equation");
    // Nim's answer would do if no multiple were looked at.
    forge(
        xor_and_sum(2),
        |s| (s.candidate, s.multiples) = (formula("(= x1 x2)"), Some(0)),
        "equation",
    );
    let mut other = xor_and_sum(2);
    other.claim.rules[0].options[2].guard = Formula::FALSE;
    assert_refused(check(&other), "only for the outcomes");
}

#[test]
fn a_repeat_needs_a_whole_window_of_a_subtraction_game() {
    let repeat = |start: &str, period: &str| {
        let (start, period) = (term(start), term(period));
        move |s: &mut Solution| s.repeat = Some(Repeat { start, period })
    };
    forge(one_and_c(), repeat("0", "2"), "does not repeat");
    forge(
        one_and_c(),
        repeat("0", "0"),
        "a period or an amount below 1",
    );
    forge(one_and_c(), repeat("-1", "(+ c 1)"), "a start below 0");
    forge(one_and_c(), repeat("2", "(+ c 1)"), "leaves the domain");
    forge(one_and_c(), repeat("(xor -1 0)", "2"), "is undefined");
    forge(one_and_c(), |s| s.repeat = None, "does not say where");
    // These moves agree with the game's inside the domain, and differ beyond it.
    for option in [
        " | (< n (* 9 c)) | (s c (- n 1))",
        " | true | (s c (- n (if (< n (* 9 c)) 1 2)))",
    ] {
        let mut argument = one_and_c();
        argument.claim.rules[0].options[0] = rule("s c; n", &[option]).options.remove(0);
        assert_refused(check(&argument), "only for a subtraction game");
    }
    let mut argument = one_and_c();
    argument.claim.conclusion = formula("(= (period c 1 grundy (s c c)) 1)");
    assert_refused(check(&argument), "only the heap of a sequence");
}

#[test]
fn a_window_s_rule_must_have_the_same_moves() {
    for (option, words) in [
        (
            "k i | (and (<= 1 k) (<= k 2) (< n 1000000007)) | (kayles i) (kayles (- n (+ k i)))",
            "at n = 1000000007",
        ),
        (
            "k i | (and (<= 1 k) (<= k 3)) | (kayles i) (kayles (- n (+ k i)))",
            "at n = 3",
        ),
        ("k | (and (<= 1 k) (<= k 2)) | (kayles (- n k))", "at n = 3"),
        (
            " | true | (kayles 0) (kayles 0) (kayles 0) (kayles 0)",
            "at most three heaps",
        ),
    ] {
        let mut argument = kayles();
        argument.claim.rules = vec![rule("kayles; n", &[option])];
        assert_refused(check(&argument), words);
    }
}

#[test]
fn ill_formed_claims_are_named() {
    let accepts = |next: Vec<Vec<u32>>| {
        let (numerals, accepts) = (Numerals::Base(2), vec![true, false]);
        Formula::Accepts(
            Automaton {
                numerals,
                next,
                accepts,
            },
            vec![term("x1")],
        )
    };
    for (conclusion, words) in [
        (formula("(= z 0)"), "there is no variable `z`"),
        (formula("(= value 0)"), "a name must be"),
        (formula("(= (div x1 0) 0)"), "a positive number"),
        (formula("(= (mod x1 -2) 0)"), "a positive number"),
        (formula("(P (h x1))"), "there is no rule `h`"),
        (formula("(P (g x1))"), "`g` takes 2 arguments"),
        (formula("(any k k true)"), "`k` is named twice"),
        (formula("(any \u{1b}k true)"), "a name must be"),
        (formula("(= (least 17 1) 1)"), "a base must lie"),
        (
            formula("(= (least 3 1) 1)"),
            "automata in base 2 cannot follow",
        ),
        (
            formula("(= (phi 1) 1)"),
            "automata in base 2 cannot follow φ",
        ),
        (formula("(P (heap take:2,1 x1))"), "amounts must increase"),
        (formula("(P (heap 1.7 x1))"), "the first is 0, 4, 8 or 12"),
        (formula("(same (g 1 1) (g 1 1))"), "only for Kotzig's Nim"),
        (
            formula(&format!("(= 0 (* {0} (* {0} (* {0} x1))))", i64::MAX)),
            "too large",
        ),
        (accepts(vec![vec![1, 0], vec![1, 1]]), "leading zeros"),
        (
            accepts(vec![vec![0, 2], vec![1, 1]]),
            "a state for each letter",
        ),
        (accepts(vec![vec![0], vec![1]]), "a state for each letter"),
        (
            (0..200).fold(Formula::TRUE, |f, _| f.negated()),
            "recursion limit",
        ),
    ] {
        let mut argument = bouton(2);
        argument.claim.conclusion = conclusion;
        assert_refused(check(&argument), words);
        let direct = Checker::default().check_argument(&argument, &[], &Limits::default());
        assert_refused(direct, words);
    }
    let asks = one_heap(&[" | (P (g 0)) | (g (- n 1))"], Question::Normal, "true");
    assert_refused(check(&asks), "only a claim or a candidate");
    let negative = one_heap(&[" | true | (g (xor (- n 1) 0))"], Question::Normal, "true");
    assert_refused(check(&negative), "a move is undefined at [0]");
    let mut twice = bouton(2);
    solutions(&mut twice).extend_from_within(..);
    assert_refused(check(&twice), "two solutions answer the same question");
}

#[test]
fn damaged_files_are_named() {
    let mut wrong = bouton(2);
    wrong.claim.conclusion = formula("(< x1 5)");
    let theorem = include_str!("../v1/laps-normal.jsonl");
    let file = |arguments, theorem: &str| {
        Certificate {
            arguments,
            theorems: vec![theorem.into()],
        }
        .to_string()
    };
    let good = file(vec![bouton(2)], theorem);
    let read = |text: &str| Checker::default().check_claims(text, &Limits::default());
    assert!(read(&format!("\u{feff}{}\r\n", good.replace('\n', "\r\n"))).is_ok());
    for (text, words) in [
        (
            file(vec![bouton(2), wrong], theorem),
            "line 3: the claim is false at [5, 0]",
        ),
        (
            file(
                vec![bouton(2)],
                &theorem.replace("\"steps\":[2,3]", "\"steps\":[1,3]"),
            ),
            "line 4: the proof is wrong",
        ),
        (file(Vec::new(), theorem), "there must be a claim"),
        (good.replace("\"claims\":1", "\"claims\":2"), "is cut short"),
        (
            good.replace("\"theorems\":[2]", "\"theorems\":[]"),
            "is too long",
        ),
        (
            good.replace("\"version\":2", "\"version\":3"),
            "has version 3",
        ),
        (good.replace("\"measure\"", "\"size\""), "line 2: column"),
        (theorem.into(), "has version 1"),
    ] {
        assert_refused(read(&text).map(|mut all| all.remove(0)), words);
    }
}
