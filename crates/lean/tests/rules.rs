//! Exports of certificates that are written out here.

use modnim_checker::claim::{
    Argument, Automaton, Bits, Claim, Evidence, Formula, Game, Numerals, Position, Question, Rule,
    Solution, Term,
};
use modnim_checker::{Certificate, Checker, Limits};
use modnim_lean::{Package, Trust};

/// Nim on one heap as a rule named `open`, proved by the window of an all-but game.
const ONE_HEAP: &str = concat!(
    r#"{"format":"modnim-certificate","version":2,"claims":1,"theorems":[]}"#,
    "\n",
    r#"{"claim":{"variables":["n"],"hypothesis":{"and":[]},"#,
    r#""conclusion":{"iff":[{"p":{"rule":{"rule":"open","arguments":[{"var":"n"}]}}},"#,
    r#"{"eq":[{"var":"n"},{"int":0}]}]},"#,
    r#""rules":[{"name":"open","settings":[],"coordinates":["x"],"options":[{"variables":["y"],"#,
    r#""guard":{"lt":[{"var":"y"},{"var":"x"}]},"#,
    r#""components":[{"rule":"open","arguments":[{"var":"y"}]}]}]}]},"#,
    r#""evidence":{"periods":[{"game":{"all_but":[]},"rule":"open","question":"grundy","#,
    r#""start":0,"period":1,"saltus":1}]}}"#,
    "\n",
);

#[test]
fn a_rule_with_a_window_is_stated_by_its_own_moves() {
    let limits = Limits::default();
    Checker::default().check_claims(ONE_HEAP, &limits).unwrap();
    let mut package = Package::default();
    let [first, second] = ["one-heap", "One heap"]
        .map(|name| package.add(&[name], "", "", ONE_HEAP, &limits).unwrap());
    assert_eq!(first.trust, Trust::Compiler);
    assert_eq!(
        [&first.file, &second.file],
        ["Theorems/OneHeap.lean", "Theorems/OneHeap_2.lean"]
    );

    let (_, text) = package
        .files()
        .find(|(path, _)| *path == first.file)
        .unwrap();
    let moves = "| .open' x, parts =>\n    (∃ y : Int, 0 ≤ y ∧ y < x ∧ parts = [.open' y])";
    assert!(text.contains(moves), "{text}");
    assert!(
        text.contains("(h₁ : 0 ≤ n) :\n    IsP (open' n) ↔ n = 0 :="),
        "{text}"
    );
}

/// The XOR-and-sum rule on five heaps, for the m that `odd` accepts.
fn xor_and_sum(odd: Automaton) -> String {
    let rule = Rule::modular_nim("game", 5);
    let heaps = Vec::from_iter(rule.coordinates.iter().map(|name| Term::var(name)));
    let xor = |s, t| Term::Bits(Bits::Xor, Box::new(s), Box::new(t));
    let candidate = Formula::And(vec![
        Formula::Eq(heaps.iter().cloned().reduce(xor).unwrap(), Term::Int(0)),
        Formula::Lt(Term::Sum(heaps), Term::var("m").times(2)),
    ]);
    let start = Formula::P(Game::Rule(Position {
        rule: rule.name.clone(),
        arguments: rule.arguments().map(|name| Term::var(name)).collect(),
    }));
    let solution = Solution {
        rule: rule.name.clone(),
        question: Question::Normal,
        domain: Formula::Accepts(odd, vec![Term::var("m")]),
        candidate: candidate.clone(),
        measure: Vec::new(),
        multiples: Some(5),
        repeat: None,
    };
    let claim = Claim {
        variables: rule.arguments().cloned().collect(),
        hypothesis: Formula::Eq(Term::Mod(Term::var("m").into(), 2), Term::Int(1)),
        conclusion: Formula::Iff(start.into(), candidate.into()),
        rules: vec![rule],
    };
    let evidence = Evidence::Numerals(Numerals::Base(2), vec![solution]);
    let arguments = vec![Argument { claim, evidence }];
    Certificate {
        arguments,
        theorems: Vec::new(),
    }
    .to_string()
}

#[test]
fn many_heaps_rest_on_the_direct_proof_and_need_odd_m() {
    let last_digit = |accepts: [bool; 2]| Automaton {
        numerals: Numerals::Base(2),
        next: vec![vec![0, 1], vec![0, 1]],
        accepts: accepts.into(),
    };
    let (mut package, limits) = (Package::default(), Limits::default());
    let any = package.add(
        &["any"],
        "",
        "",
        &xor_and_sum(last_digit([true, true])),
        &limits,
    );
    assert!(any.unwrap_err().to_string().contains("m-Modular Nim"));
    let odd = package.add(
        &["odd"],
        "",
        "",
        &xor_and_sum(last_digit([false, true])),
        &limits,
    );
    let (_, text) = package
        .files()
        .find(|(path, _)| *path == odd.as_ref().unwrap().file)
        .unwrap();
    assert!(text.contains("Modular.solves_odd 5"), "{text}");
}
