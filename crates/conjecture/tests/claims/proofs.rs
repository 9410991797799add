//! `prove`: a claim is proved, refuted at its least counterexample, or left undecided.

use modnim_checker::{Checker, Limits};
use modnim_conjecture::Verdict;

use crate::{check_in, file, session};

/// Each case is a game, a hypothesis, a claim, the range of `n`, and the verdict with its point.
#[track_caller]
fn assert_verdicts(cases: &[(&str, &str, &str, &str, &str)]) {
    let mut session = session();
    for &(game, hypothesis, claim, range, wanted) in cases {
        let text = file(
            &[
                ("game", game),
                ("where", hypothesis),
                ("claim", claim),
                ("prove", "n"),
            ],
            &[("n", range)],
        );
        let checked = check_in(&mut session, &text).unwrap_or_else(|error| panic!("{error}"));
        let found = format!(
            "{} {}",
            checked.report.verdict,
            checked.counterexample.unwrap_or_default()
        );
        assert_eq!(found.trim(), wanted, "{text}{:?}", checked.report.obstacle);
    }
}

const G: &str = "Γ(1, 3; n)";

#[test]
#[rustfmt::skip]
fn true_claims_are_proved() {
    assert_verdicts(&[
        (G, "true", "P <=> n ≡ 1, 3 (mod 6)", "1..5", "proved"),
        (G, "true", "N", "2..8 by 2", "proved"),
        (G, "n mod 6 == 5", "N", "1..9", "proved"),
        (G, "true", "P <=> P(Γ(1, 3; n + 6))", "1..5", "proved"),
        (G, "true", "P <=> any(r in {1, 3}: (n - r)/6 == floor(n/6))", "1..5", "proved"),
        (G, "true", "P <=> grundy == 0", "1..5", "proved"),
        ("Γ(1, 2; n)", "true", "N", "8..9", "proved"),
        ("Γ(1, 2; n/2)", "even(n)", "P <=> n in {2, 6, 14}", "2..4", "proved"),
        ("Γ(1, 2; abs(n - 5) + 1)", "true", "P <=> n in {3, 5, 7, 11}", "1..4", "proved"),
        ("Γ(1, 3; n + 9)", "true", "P <=> n ≡ 0, 4 (mod 6)", "-8..4", "proved"),
        (G, "true", "n > 0 or is_prime(n)", "1..5", "proved"),
        (G, "true", "P <=> [1, 0, 1, 0, 0, 0][((n - 1) mod 6) + 1] == 1", "1..5", "proved"),
        ("modular_nim(1; n, n)", "true", "N", "1..4", "proved"),
        ("Γ(2, n-1; n)", "true", "P <=> n ≡ 3, 7, 8 (mod 10)", "3..9", "proved"),
        ("Γ(1, n; 3n±1)", "true", "game ≅ Γ(3, ∓1; 3n±1)", "2..9", "proved"),
    ]);
}

#[test]
#[rustfmt::skip]
fn the_least_counterexample_is_found_far_beyond_the_table() {
    assert_verdicts(&[
        (G, "true", "n != 1000003", "1..9", "fails n=1000003"),
        (G, "true", "P <=> n ≡ 1, 3 (mod 6) and n != 1000003", "1..9", "fails n=1000003"),
        (G, "true", "P <=> n ≡ 1, 3 (mod 6) and n < 10^15", "1..9", "fails n=1000000000000003"),
        (G, "n > 3 and n mod 1009 == 2", "N", "1..3000 by 3", "fails n=5047"),
        (G, "true", "P => n div 1000 != 77", "1..9", "fails n=77001"),
        (G, "true", "all(i in 1..n: i != 1000003) or P", "1..9", "fails n=1000004"),
        (G, "true", "abs(n - 5000) > 10 or N", "1..9", "fails n=4993"),
        ("Γ(1, 2; n)", "true", "N", "4..6", "fails n=7"),
        ("Γ(1, 2; n)", "n < 9 or n > 10^9", "P <=> n in {1, 3, 7, 10^12}", "1..6", "fails n=1000000000000"),
    ]);
}

#[test]
#[rustfmt::skip]
fn what_is_not_periodic_by_its_form_is_undecided() {
    assert_verdicts(&[
        (G, "true", "is_prime(n) and n > 5 and n mod 6 != 5 => P", "1..9", "undecided"),
        (G, "is_square(n) and even(n)", "N", "1..9", "undecided"),
        (G, "true", "n^2 != 10^12", "1..9", "undecided"),
        (G, "true", "1000003 mod n != 0 or n == 1", "1..9", "undecided"),
        (G, "true", "all(i in 1..n: N(Γ(1, 3; 2i)))", "1..9", "undecided"),
        (G, "true", "len(subsets([n, 1, 2])) > 0", "1..9", "undecided"),
        (G, "true", "(n - 1) * 2^62 * 2 >= 0", "1..1", "undecided"),
        ("Γ(1, 2; n^2)", "true", "N", "2..4", "undecided"),
        ("Γ(17, 100; 2n)", "true", "N", "1..4", "undecided"),
    ]);
}

#[test]
fn each_value_of_the_other_parameters_has_its_own_proof() {
    let with = |steps| {
        let text = file(
            &[("game", "Γ(1, b; n)"), ("claim", "N"), ("prove", "n")],
            &[("b", steps), ("n", "8..8 by 2")],
        );
        check_in(&mut session(), &text).unwrap().report.verdict
    };
    assert_eq!(
        (with("1..3"), with("[2, 98]")),
        (Verdict::Proved, Verdict::Undecided)
    );
}

#[test]
fn an_error_beyond_the_table_names_its_point() {
    let text = file(
        &[("game", G), ("claim", "n < 50 or 1/0 == 1"), ("prove", "n")],
        &[("n", "1..9")],
    );
    crate::assert_refused([(text, "division by zero (at n=50)")]);
}

/// The verdict of a file, with its counterexample or else the reason that it is undecided.
#[track_caller]
fn verdict(text: &str) -> String {
    let checked = crate::check(text);
    let certificate = checked.report.certificate();
    assert_eq!(
        certificate.is_some(),
        checked.report.verdict == Verdict::Proved
    );
    if let Some(text) = certificate {
        Checker::default()
            .check_claims(&text, &Limits::default())
            .unwrap();
    }
    let reason = checked.report.obstacle.map(|obstacle| obstacle.reason);
    let detail = checked.counterexample.or(reason).unwrap_or_default();
    format!("{} {detail}", checked.report.verdict)
        .trim()
        .to_owned()
}

#[test]
#[rustfmt::skip]
fn heap_games_are_settled_for_all_sizes() {
    let pair = "x = '0..5'\ny = 'x..5'";
    for (game, claim, prove, ranges, wanted) in [
        ("nim(h)", "P <=> xor(h) == 0", "'h'", "k = '1..3'\nh = 'heaps(k, 0..3)'", "proved"),
        ("nim(h)", "P <=> xor(h) == 0 and h[3] != 999", "'h'", "h = 'heaps(3, 0..3)'", "fails h=[0,999,999]"),
        ("misere(nim(x, y))", "P <=> (if y <= 1 then x != y else x == y)", "['x', 'y']", pair, "proved"),
        ("nim(x) + nim(y)", "grundy == x xor y", "['y', 'x']", pair, "proved"),
        ("wythoff(x, y)", "P <=> x == floor((y - x) * phi)", "['x', 'y']", pair, "proved"),
        ("nim(x, y)", "P <=> x == y and x != 10^6", "['x', 'y']", pair, "fails x=1000000 y=1000000"),
        ("nim(x + 3, y + 3)", "P <=> x == y and x != 77", "['x', 'y']", "x = '-3..1'\ny = '-3..1'", "fails x=77 y=77"),
        ("nim(x, y)", "P => y < 500", "'x'", "x = '0..5'\ny = '0..x'", "fails x=500 y=500"),
        ("nim(x, y)", "P => x < 500", "'x'", "x = '0..5'\ny = '0..5'", "proved"),
        ("modular_nim(m; x, y)", "P <=> x == y and x < m", "['m', 'x', 'y']", "m = '1..3 by 2'\nx = '0..5'\ny = '0..5'", "proved"),
        ("octal(0.77; n)", "grundy(octal(0.77; n + 12)) == grundy", "'n'", "n = '71..72'", "proved"),
        ("extended_nim(t: odd(t); x)", "P <=> x[1] == x[2]", "'x'", "x = 'tuples(2, 0..3)'", "proved"),
        ("modular_nim(15; x, y)", "P <=> x == y and x < 15", "['x', 'y']", pair, "proved"),
        ("octal(0.77; n)", "grundy != 8", "'n'", "n = '0..9'", "fails n=27"),
        ("nim(x, y)", "P => x * y >= 0", "['x', 'y']", pair, "undecided `x * y`: a proof cannot multiply"),
    ] {
        let text = format!("game = '{game}'\nclaim = '{claim}'\nprove = {prove}\n[range]\n{ranges}");
        let found = verdict(&text);
        assert!(found.starts_with(wanted), "{text}\n{found}");
    }
}

#[test]
fn a_rule_that_changes_far_out_is_refuted_there() {
    let text = "game = 'g(n)'\nclaim = 'P <=> 3 | n'\nprove = 'n'\n[range]\nn = '0..9'\n\
                [rules]\n'g(n)' = ['g(n - k) for k in 1..2', 'g(n - 3) if n > 5000']";
    assert_eq!(verdict(text), "fails n=5001");
    assert_eq!(verdict(&text.replace("n - 3", "n - 4")), "proved");
}

#[test]
fn a_rule_that_has_no_value_far_out_is_not_proved() {
    let text = "game = 'g(n)'\nclaim = 'P <=> even(n)'\nprove = 'n'\n[range]\nn = '0..9'\n\
                [rules]\n'g(n)' = 'g(n - 1) if n < 5000 or 1/0 == 1'";
    assert!(
        verdict(text).starts_with("undecided `1/0`"),
        "{}",
        verdict(text)
    );
}

#[test]
fn euclid_is_undecided() {
    let text = include_str!("../../../../conjectures/other-games/euclid.toml");
    let names = crate::Conjecture::parse("euclid", text)
        .unwrap()
        .parameters()
        .join("', '");
    let found = verdict(&format!("prove = ['{names}']\n{text}"));
    assert!(found.starts_with("undecided `"), "{found}");
}

#[test]
fn periods_are_the_least_and_come_only_from_windows() {
    let rules = "[rules]\n'take(S; n)' = 'take(S; n - s) for s in S'\n\
                 'kayles(n)' = 'kayles(i) + kayles(n - k - i) for k in 1..2, i in 0..n - k'\n\
                 'late(n)' = ['late(n - 1)', 'late(n - 2) if n > 5000']";
    for (sequence, wanted) in [
        ("grundy(octal(0.77; n))", "[12, 71, 0]"),
        ("grundy(kayles(n))", "[12, 71, 0]"),
        ("grundy(take([1, 3, 4]; n))", "[7, 0, 0]"),
        ("grundy(all_but(2, 7, 9; n))", "[48, 0, 16]"),
        ("N(misere(subtraction(1, 2; n)))", "[3, 0, 0]"),
        ("P(Γ(2, 3; n))", "[5, 12, 0]"),
    ] {
        let all = ["period", "preperiod", "saltus"].map(|name| format!("{name}(n: {sequence})"));
        let text = format!("claim = '[{}] == {wanted}'\n{rules}", all.join(", "));
        assert_eq!(verdict(&text), "holds", "{sequence}");
    }
    for sequence in ["grundy(late(n))", "n mod 2", "grundy(nim(n, 3))"] {
        let found = verdict(&format!("claim = 'period(n: {sequence}) == 2'\n{rules}"));
        assert!(found.starts_with("undecided"), "{sequence}: {found}");
    }
}

/// A definition hides the game from the evaluator, so that it has to be lowered.
#[test]
fn a_period_is_the_same_whether_or_not_it_is_lowered() {
    let same = |question: &str| {
        let [plain, hidden] = ["subtraction(a, [x, 9], sum(i in 1..2: i); n)", "g(x, n)"]
            .map(|game| question.replace('_', game));
        format!(
            "period(n: {plain}) == period(n: {hidden}) and preperiod(n: {plain}) == preperiod(n: {hidden})"
        )
    };
    let claim = ["grundy(_)", "P(_)", "N(misere(_))"]
        .map(same)
        .join(" and ");
    let rest = "[define]\n'g(x, n)' = 'subtraction(a, x, 9, 3; n)'\n[range]\na = '1..12'";
    assert_eq!(
        verdict(&format!("claim = 'all(x in 1..12: {claim})'\n{rest}")),
        "holds"
    );
    for game in [
        "subtraction(n + 1; n)",
        "subtraction(1, 2; a)",
        "subtraction(1, 2; 2n)",
    ] {
        let found = verdict(&format!("claim = 'period(n: grundy({game})) > 0'\n{rest}"));
        assert!(found.starts_with("undecided"), "{game}: {found}");
    }
}

#[test]
fn what_is_true_only_finitely_often_is_pointed_out() {
    let notes = |claim: &str| {
        let lines = [("game", "Γ(1, 2; n)"), ("claim", claim), ("prove", "n")];
        let report = crate::check(&file(&lines, &[("n", "1..30")])).report;
        assert!(report.verdict == Verdict::Proved && report.remarks.is_empty());
        report.notes.join("\n")
    };
    let misread = notes("n-1 mod 6 == 0 => P");
    assert!(
        misread.contains("(1 mod 6)") && misread.contains("only finitely many"),
        "{misread}"
    );
    assert!(notes("P => odd(n)").contains("`P`, the premise"));
    assert_eq!(notes("even(n) => N"), "");
}

#[test]
fn prove_names_each_parameter_once_and_a_condition_is_no_number() {
    let with = |claim, prove| {
        format!("claim = '{claim}'\nprove = {prove}\n[range]\nn = '1..3'\nS = '[1, 2]'")
    };
    crate::assert_refused([
        (with("n > 0", "['n', 'n']"), "named twice"),
        (with("n > 0", "['n', 'm']"), "no parameter `m`"),
        (with("n > 0", "['n', 'S']"), "no lower end"),
        (with("n != 2 or 3", "'n'"), "expected a condition"),
    ]);
}
