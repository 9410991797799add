//! The checker against the evaluator.

use proptest::prelude::*;
use proptest::sample::select;

use super::Kind;
use crate::testing::{File, Plain, for_all};
use crate::{Evaluator, Halt};

const DEFINITIONS: &[(&str, &str)] = &[
    ("same_as(x)", "x"),
    ("pair(x, y)", "[x, y]"),
    ("fold(k, x)", "if k <= 0 then x else fold(k - 1, x)"),
    ("then_true(c)", "c or true"),
    ("then_false(c)", "c and false"),
    ("is_even(k)", "k == 0 or is_odd(k - 1)"),
    ("is_odd(k)", "k != 0 and is_even(k - 1)"),
];
const RANGES: &[(&str, &str)] = &[("n", "2"), ("h", "heaps(2, 1..n)"), ("s", "[1, [2, 3]]")];

/// The faulty part and the message.
fn refusal(file: &File, claim: &str) -> Option<(String, String)> {
    let claim = file.parse(claim);
    let error = file.program.check_types(&file.ranges, &[&claim]).err()?;
    assert!(error.hint.is_some());
    Some((file.quote(error.span), error.message))
}

#[test]
fn well_typed_claims_pass() {
    let file = File::new(RANGES, DEFINITIONS, &[]);
    for claim in [
        "same_as(n) == 2 and same_as(true) and P(same_as(nim(h))) and len(same_as(h)) == 2",
        "fold(3, true) and fold(3, n) > 1 and is_even(n)",
        "P(Γ(s, h, 1; n)) and sum(h, s, 1) > 0 and n ≡ h, 1 (mod 3)",
        "pair(1, true)[2] and pair(1, [2])[2][1] > pair(1, true)[1]",
        "all(p in [[1, [2]], [2, []]]: sum(p[2]) > p[1])",
        "[1, true] == [n, n > 1] and {1, true} == {true, 1} and [] != h and h in [[1], []]",
        "if n == 1 then [1, true][n] > 0 else [1, true][n]",
        "all(g in [nim(1), Γ(1; n)]: P(g + g)) and all(g in {nim(n)}: N(g))",
        "sum(if n > 1 then h else n) > 0 and len([1..n, [1]]) > 0",
        "P(moore(2; h)) and all(g in options(wythoff(n, 1)): N(g))",
    ] {
        assert_eq!(refusal(&file, claim), None, "{claim}");
    }
}

#[test]
#[rustfmt::skip]
fn a_slip_is_found_where_evaluation_would_not_look() {
    let file = File::new(RANGES, DEFINITIONS, &[]);
    for (slip, part, message) in [
        ("3", "3", "expected a condition, found a number"),
        ("(if n > 9 then nim(n) else true)", "nim(n)", "expected a condition, found a game"),
        ("all(i in []: i + 1)", "i + 1", "expected a condition, found a number"),
        ("fold(2, n)", "fold(2, n)", "expected a condition, found a number"),
        ("is_even(h)", "0", "expected a list, found a number"),
        ("s > 1", "s", "expected a number, found a list"),
        ("n == {1, 3}", "{1, 3}", "expected a number, found a list"),
        ("h in 1..3", "h", "expected a number, found a list"),
        ("1 in [1, true]", "[1, true]", "expected a number, found a condition in this list"),
        ("[1, true] == [1, 2]", "[1, 2]", "expected a condition, found a number in this list"),
        ("h == append(h, true)", "append(h, true)", "expected a number, found a condition in this list"),
        ("P(nim([h]))", "[h]", "expected a number or a list of numbers, found a list of lists"),
        ("P(nim(n) + 1)", "1", "expected a game, found a number"),
        ("nim(n) == nim(n)", "nim(n)", "expected a number or a list of numbers, found a game"),
        ("n ∈ N", "n", "expected a game, found a number"),
        ("pair(1, true)[1]", "pair(1, true)[1]", "expected a condition, found a number"),
        ("P(wythoff(h, 1))", "wythoff(h, 1)", "`wythoff` has a wrong argument: expected a number, found a list"),
    ] {
        let found = refusal(&file, &format!("true or {slip}"));
        assert_eq!(found, Some((part.to_owned(), message.to_owned())), "{slip}");
    }
}

#[test]
fn every_part_of_a_file_is_checked() {
    let part = |file: File, claim| refusal(&file, claim).map(|(part, _)| part);
    let unused = File::new(&[], &[("f(x)", "x == 2 or 3")], &[]);
    assert_eq!(part(unused, "true").unwrap(), "3");
    // The wrong branch shows only once the recursion's type is known.
    let late = ("f(k)", "if k > 0 then (if f(k - 1) then 1 else 2) else 0");
    assert_eq!(
        part(File::new(&[], &[late], &[]), "true").unwrap(),
        "f(k - 1)"
    );
    let range = File::new(&[("n", "[nim(1)]")], &[], &[]);
    assert_eq!(part(range, "true").unwrap(), "[nim(1)]");
    let rule = |option| File::new(&[], &[], &[("take(S; n)", option)]);
    assert_eq!(part(rule("n - 1"), "true").unwrap(), "n - 1");
    assert_eq!(part(rule("take(S; 0) if n - 1"), "true").unwrap(), "n - 1");
    let take = "take(S; n - s) for s in S";
    assert_eq!(part(rule(take), "P(take([1, 2]; 5))"), None);
    assert_eq!(part(rule(take), "P(take(1; 5))").unwrap(), "S");

    let with_play = |play| {
        let mut file = File::new(&[], &[], &[]);
        let play = file.parse(play);
        file.program
            .set_strategy(modnim_solver::strategy::Player::First, play);
        part(file, "true")
    };
    assert_eq!(with_play("if turn == 1 then best else last"), None);
    assert!(with_play("(if turn == 1 then best else last) + 1").is_some());
    assert_eq!(
        with_play("if turn < 99 then 1 else free(1)").unwrap(),
        "free(1)"
    );
}

#[test]
fn types_that_grow_without_end_are_left_to_evaluation() {
    let nest = (
        "nest(k, x)",
        "if k == 0 then x else [nest(k - 1, [x, 1, x])]",
    );
    let file = File::new(&[], &[nest], &[]);
    assert_eq!(refusal(&file, "len([nest(3, 1)]) == 1"), None);
}

#[test]
fn an_expression_has_a_kind() {
    let file = File::new(RANGES, DEFINITIONS, &[]);
    let kind = |text| file.program.kind(&file.ranges, &file.parse(text)).unwrap();
    assert_eq!(kind("fold(n, nim(h)) + [nim(1)][1]"), Some(Kind::Game));
    assert_eq!(kind("grundy(nim(h)) + 1"), Some(Kind::Number));
    assert_eq!(kind("h"), Some(Kind::List));
    assert_eq!(kind("s"), None);
}

/// Forms in which `#`, `?`, `@` and `%` stand for a number, a condition, a list of numbers and a
/// game, and `$` for the type of the form itself. None can fail for any reason but a type, and none
/// picks from a mixed list by a computed index, which is left to evaluation.
#[rustfmt::skip]
fn forms(sort: char) -> [&'static [&'static str]; 2] {
    match sort {
        '#' => [&["n", "1", "3"], &[
            "# + #", "max(#, @)", "len(@)", "abs(#)", "@[1]", "pair(true, abs(#))[2]", "sum(i in @: #) + 1",
            "count(i in @: ?) + 1", "gcd(@)", "floor(# * phi)", "mex(@) + 1", "valuation(#, 2) + 1",
        ]],
        '?' => [&["true", "false"], &[
            "? & ?", "not ?", "? <=> ?", "# < #", "# == #", "@ != @", "? == ?", "# in @", "@ in [@]", "odd(#)",
            "# | #", "# ≡ @ (mod #)", "P(%)", "# ∈ ℕ", "[true, abs(#)] == [not ?, 1]", "grundy(%) == #",
        ]],
        '@' => [&["h", "[1]"], &[
            "[abs(#), abs(#)]", "{abs(#), 1}", "1..1 + (# mod 3)", "append(@, abs(#))", "replace(@, #^0, 2)", "sorted(@)",
            "[abs(#) for i in @]", "heaps(1, @)[1]", "zeckendorf(#)",
        ]],
        _ => [&["nim(1)"], &["nim(#, len(@))", "Γ(@; #)", "modular_nim(#; 1)"]],
    }
}

/// An expression of the `sort`, but for slips. `choices` decide everything.
fn expression(sort: char, depth: u32, choices: &mut impl Iterator<Item = usize>) -> String {
    let mut choose = |among: usize| choices.next().unwrap_or(1) % among;
    let sort = match choose(12) {
        0 => ['#', '?', '@', '%'][choose(4)],
        _ => sort,
    };
    let [leaves, forms] = forms(sort);
    let form = match choose(8) {
        _ if depth == 0 => return leaves[choose(leaves.len())].to_owned(),
        0 => "if ¶(?) then $ else $",
        1 => ["same_as($)", "fold(2, $)"][choose(2)],
        _ => forms[choose(forms.len())],
    };
    let parts = form.chars().map(|c| match c {
        '#' | '?' | '@' | '%' => expression(c, depth - 1, choices),
        '$' => expression(sort, depth - 1, choices),
        _ => c.to_string(),
    });
    format!("({})", parts.collect::<String>())
}

fn claims() -> impl Strategy<Value = String> {
    let choices = prop::collection::vec(0..5040usize, 200);
    (select(&[2, 3][..]), choices)
        .prop_map(|(depth, choices)| expression('?', depth, &mut choices.into_iter()))
}

/// Whether evaluation meets a value of the wrong kind.
fn meets_a_mismatch(file: &File, claim: &str) -> bool {
    let (claim, oracle) = (file.parse(claim), Plain::default());
    let point = [
        2.into(),
        [1.into(), 2.into()].into_iter().collect(),
        1.into(),
    ];
    match Evaluator::new(&file.program, &oracle)
        .at(&point)
        .truth(&claim)
    {
        Ok(_) => false,
        Err(Halt::Error(error)) if error.message.starts_with("expected") => true,
        Err(other) => panic!("{other:?}"),
    }
}

#[test]
fn what_is_accepted_never_meets_a_mismatch_and_what_is_refused_does_on_some_path() {
    let file = File::new(RANGES, DEFINITIONS, &[]);
    let (mut accepted, mut refused, mut hidden) = (0, 0, 0);
    for_all(2000, claims(), |form| {
        if form.matches('¶').count() > 5 {
            return;
        }
        let claim = form.replace('&', "or").replace('¶', "");
        // The paths evaluate both sides of each `or`, and take every choice of branches.
        let path = |taken: u32| {
            let mut branches = (0..).map(|branch| taken >> branch & 1 == 1);
            let strict = form.replace('&', "<=>");
            let parts = strict.chars().map(|c| match c {
                '¶' if branches.next() == Some(true) => "then_true".to_owned(),
                '¶' => "then_false".to_owned(),
                _ => c.to_string(),
            });
            parts.collect::<String>()
        };
        let mut paths = (0..1 << form.matches('¶').count()).map(path);
        let is_ill_typed = paths.any(|path| meets_a_mismatch(&file, &path));
        let refusal = refusal(&file, &claim);
        assert_eq!(refusal.is_some(), is_ill_typed, "{claim}: {refusal:?}");
        accepted += u32::from(!is_ill_typed);
        refused += u32::from(is_ill_typed);
        hidden += u32::from(is_ill_typed && !meets_a_mismatch(&file, &claim));
    });
    assert!(
        accepted > 500 && refused > 500 && hidden > 50,
        "{accepted} {refused} {hidden}"
    );
}
