//! Games that a file defines, sums, and the named games.

use std::collections::HashMap;

use modnim_conjecture::{Engine, Entry, Move, Rules, Session, Verdict};
use modnim_solver::{Answer, Budget, Outcome};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{assert_refused, check, check_in, session, session_with};

fn engines() -> [Session; 2] {
    [Engine::Auto, Engine::Reference].map(|engine| session_with(|options| options.engine = engine))
}

#[track_caller]
fn assert_holds_on_both_engines(text: &str) {
    for mut session in engines() {
        let checked = check_in(&mut session, text).unwrap_or_else(|error| panic!("{error}"));
        assert_eq!(
            checked.report.verdict,
            Verdict::Holds,
            "{text}\n{checked:?}"
        );
    }
}

/// A line of a rule on two heaps: take `take` once or any number of times, and perhaps split.
#[derive(Clone, Copy, Debug)]
struct Line {
    take: (i64, i64),
    repeats: bool,
    splits: bool,
    unless_multiple_of: i64,
}

type Heaps = (i64, i64);

impl Line {
    fn text(self) -> String {
        let (x, y) = (
            format!("x - {}k", self.take.0),
            format!("y - ({})k", self.take.1),
        );
        let game = match self.splits {
            true => format!("f({x}, 0) + f(0, {y})"),
            false => format!("f({x}, {y})"),
        };
        let most = if self.repeats { "x + y" } else { "1" };
        format!(
            "'{game} for k in 1..{most} if (x + k) mod {} != 0'",
            self.unless_multiple_of
        )
    }

    fn options(self, (x, y): Heaps) -> impl Iterator<Item = Vec<Heaps>> {
        (1..=if self.repeats { x + y } else { 1 })
            .filter(move |k| (x + k) % self.unless_multiple_of != 0)
            .map(move |k| (x - self.take.0 * k, y - self.take.1 * k))
            .filter(|&(x, y)| x >= 0 && y >= 0)
            .map(move |(x, y)| {
                if self.splits {
                    vec![(x, 0), (0, y)]
                } else {
                    vec![(x, y)]
                }
            })
    }
}

/// The Grundy value and whether it is P in misère play, with a sum searched as a whole.
fn brute_force(
    lines: &[Line],
    mut sum: Vec<Heaps>,
    known: &mut HashMap<Vec<Heaps>, (u32, bool)>,
) -> (u32, bool) {
    sum.retain(|&heaps| heaps != (0, 0));
    sum.sort_unstable();
    if let Some(&found) = known.get(&sum) {
        return found;
    }
    let mut options = Vec::new();
    for index in 0..sum.len() {
        for left in lines.iter().flat_map(|line| line.options(sum[index])) {
            let next = [&sum[..index], &left, &sum[index + 1..]].concat();
            options.push(brute_force(lines, next, known));
        }
    }
    let mex = (0..)
        .find(|n| options.iter().all(|(value, _)| value != n))
        .unwrap();
    let found = (
        mex,
        !options.is_empty() && options.iter().all(|(_, is_p)| !is_p),
    );
    known.insert(sum, found);
    found
}

fn line() -> impl Strategy<Value = Line> {
    // A move may add to the second heap if it takes more from the first, so play ends.
    let take = proptest::sample::select(vec![
        (1, 0),
        (0, 1),
        (2, 0),
        (0, 3),
        (1, 1),
        (2, 1),
        (2, -1),
    ]);
    (take, any::<bool>(), prop::bool::weighted(0.25), 2..9i64).prop_map(
        |(take, repeats, splits, unless_multiple_of)| Line {
            take,
            repeats,
            splits,
            unless_multiple_of,
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 40,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn both_engines_agree_with_brute_force_on_random_rules(lines in prop::collection::vec(line(), 1..4)) {
        let options = Vec::from_iter(lines.iter().map(|line| line.text())).join(", ");
        let text = format!(
            "value = '[grundy(g), if P(misere(g)) then 1 else 0, grundy(s), if P(misere(s)) then 1 else 0]'\n\
             [rules]\n'f(x, y)' = [{options}]\n[define]\ng = 'f(x, y)'\ns = 'g + f(2, 1)'\n\
             [range]\nx = '0..5'\ny = '0..4'"
        );
        let known = &mut HashMap::new();
        let points = (0..=5).flat_map(|x| (0..=4).map(move |y| (x, y)));
        let expected = Vec::from_iter(points.map(|heaps| {
            let both = [vec![heaps], vec![heaps, (2, 1)]].map(|sum| brute_force(&lines, sum, known));
            let numbers = both.into_iter().flat_map(|(value, is_p)| [value.into(), i64::from(is_p)]);
            Entry::Value(numbers.map(Into::into).collect())
        }));
        for mut session in engines() {
            let rows = check_in(&mut session, &text).unwrap().rows;
            prop_assert_eq!(&Vec::from_iter(rows.into_iter().map(|(_, entry)| entry)), &expected);
        }
    }
}

const RULES: &str = r#"
[rules]
"kayles(n)"     = ["kayles(i) + kayles(n - k - i) for k in 1..2, i in 0..n - k"]
"take(S; n)"    = "take(S; n - s) for s in S"
"others(S; n)"  = "others(S; n - s) for s in 1..n if s not in S"
"passing(x, y)" = ["passing(x - k, y) for k in 1..x", "passing(x, y - k) for k in 1..y", "nim(x, y) if x + y > 0"]
"ping(n)"       = "pong(n - k) for k in 1..2"
"pong(n)"       = "ping(n - k) for k in 1..2"
"stuck(n)"      = []
"#;

fn with_rules(lines: &str, ranges: &str) -> String {
    format!("{lines}\n{RULES}[range]\n{ranges}")
}

#[test]
fn rules_agree_with_the_tuned_games_that_they_describe() {
    for (written, tuned) in [
        ("kayles(n)", "octal(0.77; n)"),
        ("take({1, 3, 4}; n)", "subtraction(1, 3, 4; n)"),
        ("others({2, 3}; n)", "all_but([3, 2]; n)"),
        ("ping(n)", "octal(\".33\"; n)"),
        ("moore(1; n, 3, 2)", "nim(n, 3, 2)"),
        ("circular_nim(1; [n, 2])", "nim(n) + nim(2)"),
        (
            "passing(n, 0) + Γ(1, 2; 4)",
            "passing(0, n) + after(Γ(1, 2; 4), [])",
        ),
        ("stuck(n)", "nim(0)"),
    ] {
        let claim = format!(
            "claim = 'grundy({written}) == grundy({tuned}) and (P(misere({written})) <=> P(misere({tuned})))'"
        );
        assert_holds_on_both_engines(&with_rules(&claim, "n = '0..11'"));
    }
}

#[test]
fn known_values_of_classic_games() {
    assert_holds_on_both_engines(&with_rules(
        r#"claim = """
        [grundy(kayles(n)) for n in 0..11] == [0, 1, 2, 3, 1, 4, 3, 2, 1, 4, 2, 6]
        and [n for n in 0..12 if P(misere(kayles(n)))] == [1, 4, 9, 12]
        and [grundy(wythoff(2, y)) for y in 0..8] == [2, 0, 1, 5, 3, 4, 8, 6, 7]
        and [n for n in 1..22 if P(fibonacci_nim(n, n - 1))] == [1, 2, 3, 5, 8, 13, 21]
        and [grundy(grundys_game(n)) for n in 0..13] == [0, 0, 0, 1, 0, 2, 1, 0, 2, 1, 0, 2, 1, 3]
        and P(chomp(4, 2, 2)) and P(chomp([1])) and N(chomp(3, 3))
        and P(Γ(1, 2; 7) + nim(2) + nim(2)) and N(misere(nim(1) + nim(1)))
        and len(options(wythoff(3, 5))) == 11 and len(options(kayles(4))) == 4
        and all(g in options(misere(nim(1))): N(g))
        and legal(Γ(1, 2; 3), [1, 1]) and not legal(Γ(1, 2; 3), [1, 2]) and not legal(Γ(1, 2; 9), [3])
        """"#,
        "",
    ));
}

#[test]
fn a_name_of_the_file_hides_a_named_game() {
    assert_holds_on_both_engines(
        "claim = 'grundy(wythoff(3)) == 1 and octal(2) == chomp'\n\
         [rules]\n'wythoff(n)' = 'wythoff(n - 1)'\n[define]\n'octal(n)' = '8n'\n[range]\nchomp = 16",
    );
}

#[test]
fn a_file_on_one_heap_tables_its_grundy_values() {
    let last = |game: &str| {
        let text = with_rules(&format!("game = '{game}'"), "n = '0..5'");
        check(&text).rows.pop().unwrap().1
    };
    assert_eq!(last("kayles(n)"), Entry::Answer(Answer::Grundy(4)));
    for game in ["nim(n)", "misere(kayles(n))", "wythoff(n, 0)", "chomp([n])"] {
        assert_eq!(
            last(game),
            Entry::Answer(Answer::Outcome(Outcome::N)),
            "{game}"
        );
    }
}

#[test]
fn depth_costs_no_stack_and_far_positions_no_array() {
    let text = "claim = 'grundy(down(300000)) == 0 and grundy(halve(2^62, 2^61)) == 1'\n[rules]\n\
                'down(n)' = 'down(n - 1)'\n\
                'halve(x, y)' = ['halve(x div 2, y) if x > 0', 'halve(x, y div 2) if y > 0']";
    assert_eq!(check(text).report.verdict, Verdict::Holds);
}

fn one_rule(signature: &str, options: &str, game: &str) -> String {
    format!(
        "game = '{game}'\n[rules]\n'{signature}' = {options}\n[define]\nd = 'n + 1'\n[range]\nn = '0..9'"
    )
}

#[test]
fn a_slip_in_a_rule_is_refused_with_its_position() {
    let f = |options: &str| one_rule("f(x)", options, "f(n)");
    assert_refused([
        (
            f("['f(x - 1)', 'f(x + 2) if x == 3']"),
            "f(3) → f(5) → f(4) → f(3)",
        ),
        (f("'f(x)'"), "reached from itself: f(0) → f(0)"),
        (
            f("'f((x + 1) mod 20)'"),
            "f(5) → … 12 more → f(18) → f(19) → f(0)",
        ),
        (
            f("'f(x - 1 - 6 div abs(x - 3))'"),
            "division by zero, in the options of f(3)",
        ),
        (f("'f(x / 2) if x > 0'"), "1/2, in the options of f(1)"),
        (f("'f(x - 1, 2)'"), "wrong number of arguments"),
        (f("'f(x - n)'"), "cannot see the parameter `n`"),
        (f("'f(x - d)'"), "cannot see the parameter `n`"),
        (f("'f(x - 1) if P(nim(x))'"), "cannot ask about a game"),
        (f("'misere(nim(x))'"), "cannot be a misère game"),
        (f("'f(x - k) for k'"), "runs over"),
        (
            one_rule("f(k; x)", "'f(k + 1; x - 1)'", "f(1; n)"),
            "cannot change the settings",
        ),
        (one_rule("f(k; x)", "[]", "f(1, n)"), "needs a `;`"),
        (one_rule("f(x)", "[]", "f(n - 1)"), "cannot hold -1"),
        (one_rule("f", "[]", "nim(n)"), "needs a position"),
        (one_rule("n(x)", "[]", "nim(1)"), "given twice"),
        (
            one_rule("f(x)", "[]", "misere(f(n)) + nim(1)"),
            "misere(g + h)",
        ),
        (one_rule("f(x)", "[]", "octal(77; n)"), "with its point"),
        (
            one_rule("f(x)", "[]", "octal(0.7G; n)"),
            "not the code of a game",
        ),
        (
            one_rule("f(x)", "[]", "subtraction(0, 1; n)"),
            "must be positive",
        ),
    ]);
}

#[test]
fn a_cycle_is_an_error_on_both_engines_in_both_conventions_at_its_line() {
    for game in [
        "f(n)",
        "misere(f(n))",
        "f(n) + nim(2)",
        "misere(f(n) + nim(2))",
    ] {
        for mut session in engines() {
            // The first option already wins, and must not hide the second.
            let text = one_rule("f(x)", "[\n'nim(0)',\n'f(x) if x == 7']", game);
            let error = check_in(&mut session, &text).unwrap_err();
            assert!(error.message().contains("reached from itself"), "{error}");
            if !game.contains('+') {
                assert_eq!(error.line(), Some(5), "{error}");
            }
        }
    }
}

#[test]
fn rules_that_pass_a_limit_are_undecided_and_name_the_option_and_the_position() {
    for (option, words) in [
        ("f(x + 1) if x > 2", "play from f(3) has not ended"),
        (
            "nim(k) for k in 1..10^6 if x > 2",
            "f(3) has a million options",
        ),
    ] {
        let mut session = session_with(|options| options.budget = Budget::with_memory(2 << 20));
        let checked = check_in(
            &mut session,
            &one_rule("f(x)", &format!("'{option}'"), "f(n)"),
        )
        .unwrap();
        assert_eq!(
            (checked.report.verdict, checked.report.checked),
            (Verdict::Undecided, 3)
        );
        let reason = checked.report.obstacle.unwrap().reason;
        assert!(
            reason.contains(words) && reason.contains(option),
            "{reason}"
        );
    }
}

#[test]
fn a_session_finds_the_winning_moves_of_lent_rules() {
    let file =
        with_rules("game = 'kayles(n)'", "n = '0..9'") + "\n[define]\nS = '{1, 3, 4}'\nm = 'n + 1'";
    let to = |texts: &[&str]| Vec::from_iter(texts.iter().map(|text| Move::To(text.to_string())));
    for mut session in engines() {
        session.use_rules(Rules::parse("lent.toml", &file).unwrap());
        for (game, moves) in [
            ("take(S; 10)", to(&["take([1,3,4]; 7)", "take([1,3,4]; 9)"])),
            (
                "kayles(7)",
                to(&["kayles(1) + kayles(4)", "kayles(3) + kayles(3)"]),
            ),
            ("wythoff(0, 2) + nim(3)", to(&["wythoff(0,2) + nim(2)"])),
            ("misere(octal(0.77; 2))", to(&["octal(0.77; 1)"])),
        ] {
            let game = session.game(game).unwrap().unwrap();
            assert_eq!(
                session.solve(&game, false).unwrap().winning_moves,
                Ok(moves)
            );
        }
        let error = session.game("kayles(m)").unwrap_err();
        assert!(error.message().contains("unknown name `m`"), "{error}");
    }
    assert!(session().game("kayles(3)").is_err());
}
