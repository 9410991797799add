//! Seeded properties of the whole path from text to verdict.

use std::ops::ControlFlow;

use modnim_conjecture::{Conjecture, Engine, Entry, Options, Session, Verdict};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::{check_in, file, session};

fn for_all<S: Strategy>(cases: u32, strategy: S, property: impl FnMut(S::Value)) {
    let config = Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    };
    let property = std::cell::RefCell::new(property);
    let result = TestRunner::new(config).run(&strategy, |value| {
        property.borrow_mut()(value);
        Ok(())
    });
    result.unwrap();
}

/// An integer expression printed with no more brackets than it needs, and its value.
#[derive(Clone, Debug)]
struct Printed {
    text: String,
    /// The place of its outermost operator in the table of `docs/language.md`.
    looseness: u8,
    value: i64,
}

impl Printed {
    fn within(&self, looseness: u8) -> String {
        if self.looseness > looseness {
            format!("({})", self.text)
        } else {
            self.text.clone()
        }
    }
}

fn printed() -> impl Strategy<Value = Printed> {
    let leaf = |text, value| Printed {
        text,
        looseness: 0,
        value,
    };
    let leaves = prop_oneof![
        (0..9i64).prop_map(move |k| leaf(k.to_string(), k)),
        Just(leaf("n".into(), 7))
    ];
    leaves.prop_recursive(4, 16, 2, |inner| {
        (inner.clone(), 0..8, inner).prop_map(|(a, operator, b)| {
            let infix = |sign, looseness| {
                (
                    format!("{} {sign} {}", a.within(looseness), b.within(looseness - 1)),
                    looseness,
                )
            };
            let ((text, looseness), value) = match operator {
                0 if a.value.abs() < 30 => ((format!("{}^2", a.within(0)), 1), a.value.pow(2)),
                1 => ((format!("-{}", a.within(2)), 2), -a.value),
                2 => ((format!("3({})", a.text), 3), 3 * a.value),
                3 => (infix("*", 4), a.value * b.value),
                4 if b.value > 0 && b.looseness != 3 => {
                    (infix("div", 4), a.value.div_euclid(b.value))
                }
                5 => (infix("-", 5), a.value - b.value),
                6 if a.value >= 0 && b.value >= 0 => (infix("xor", 6), a.value ^ b.value),
                _ => (infix("+", 5), a.value + b.value),
            };
            Printed {
                text,
                looseness,
                value,
            }
        })
    })
}

#[test]
fn a_printed_expression_parses_back_to_its_value() {
    let mut session = session();
    for_all(500, printed(), |Printed { text, value, .. }| {
        let checked = check_in(&mut session, &file(&[("value", &text)], &[("n", "7")])).unwrap();
        assert_eq!(checked.rows[0].1, Entry::Value(value.into()));
    });
}

/// A game with the parameter `n`.
fn games() -> impl Strategy<Value = String> {
    let steps = prop::collection::vec(
        select(&["-2", "-1", "0", "1", "2", "3", "n-1", "n div 2", "7"][..]),
        1..4,
    );
    let game = prop_oneof![
        steps.prop_map(|steps| format!("Γ({}; n)", steps.join(", "))),
        Just("after(Γ(2, -1; n + 3), [2, -1])".to_owned()),
        (1..6, 0..5).prop_map(|(m, a)| format!("modular_nim({m}; {a}, n div 2, 2)")),
        (2..5, 0..2).prop_map(|(m, r)| format!("extended_nim(t: t mod {m} == {r}; 3, n)")),
        Just("nim(n, 4)".to_owned()),
    ];
    (game, any::<bool>()).prop_map(|(game, misere)| {
        if misere {
            format!("misere({game})")
        } else {
            game
        }
    })
}

#[test]
fn a_printed_game_parses_back_to_itself() {
    let mut session = session();
    for_all(200, (games(), 1..20u64), |(game, n)| {
        let game = session.game(&substituted(&game, n)).unwrap().unwrap();
        let again = session.game(&game.to_string()).unwrap().unwrap();
        assert_eq!(again.to_string(), game.to_string());
        let [first, second] = [game, again].map(|game| session.solve(&game, false).unwrap());
        assert_eq!(
            (first.answer, first.winning_moves),
            (second.answer, second.winning_moves)
        );
    });
}

/// `game` with a value for its `n`, which always follows a space or a bracket.
fn substituted(game: &str, n: u64) -> String {
    game.replace("(nim", "(NIM")
        .replace(" n", &format!(" {n}"))
        .replace("(n", &format!("({n}"))
        .replace("NIM", "nim")
}

#[test]
fn verdicts_do_not_depend_on_the_threads_or_the_engine() {
    let settings = [
        (Engine::Reference, 1),
        (Engine::Search, 1),
        (Engine::Search, 3),
        (Engine::Auto, 2),
    ];
    let mut sessions = settings.map(|(engine, jobs)| {
        let mut options = Options::default();
        (options.engine, options.jobs) = (engine, std::num::NonZero::new(jobs));
        Session::new(options).unwrap()
    });
    for_all(
        80,
        (games(), select(&["N", "P <=> odd(n)", "P => n < 12"][..])),
        |(game, claim)| {
            let text = file(&[("game", &game), ("claim", claim)], &[("n", "1..18")]);
            let [reference, others @ ..] = sessions.each_mut().map(|session| {
                let checked = check_in(session, &text).unwrap();
                (checked.report.verdict, checked.counterexample, checked.rows)
            });
            assert_ne!(reference.0, Verdict::Undecided);
            others
                .iter()
                .for_each(|other| assert_eq!(other, &reference));
        },
    );
}

/// A claim that is eventually periodic by its form.
fn periodic_claims() -> impl Strategy<Value = String> {
    let leaves =
        prop_oneof![2 => Just("n".to_owned()), 1 => (-9..60).prop_map(|k: i32| format!("({k})"))];
    let number = leaves.prop_recursive(3, 8, 2, |inner| {
        (inner.clone(), inner, 1..5, 0..11).prop_map(|(a, b, k, form)| match form {
            0 => format!("({a} + {b})"),
            1 => format!("({a} - {b})"),
            2 => format!("({k} * {a})"),
            3 => format!("({a} div {k})"),
            4 => format!("({a} mod {k})"),
            5 => format!("ceil({a} / (-{k}))"),
            6 => format!("abs({a})"),
            7 => format!("min({a}, {b})"),
            8 => format!("gcd({a}, 6)"),
            9 => format!("len({{{a}, {b}, 9}})"),
            _ => format!("(if {a} < {b} then {a} else {k})"),
        })
    });
    let atom = (number.clone(), number, 1..5, 0..9).prop_map(|(a, b, k, form)| match form {
        0 => format!("{a} / {k} < {b}"),
        1 => format!("{a} != {b}"),
        2 => format!("{a} >= {b}"),
        3 => format!("{a} ≡ {b}, 1 (mod {k})"),
        4 => format!("{a} not in 20..{b} by {k}"),
        5 => format!("n > 40 + {k}"),
        6 => format!("N(Γ(1, {k}; {k}n + ({a} mod 5)))"),
        7 => format!("all(i in 1..{k}: {a} != 30i)"),
        _ => "P".to_owned(),
    });
    atom.prop_recursive(2, 6, 2, |inner| {
        (
            inner.clone(),
            select(&["or", "or", "and", "=>", "<=>"][..]),
            inner,
        )
            .prop_map(|(a, connective, b)| format!("(({a}) {connective} ({b}))"))
    })
}

#[test]
fn a_proof_agrees_with_a_long_table() {
    let mut session = session();
    let (mut proved, mut refuted) = (0, 0);
    for_all(
        600,
        (periodic_claims(), 1..30, 1..4),
        |(claim, low, stride)| {
            let lines = [("game", "Γ(2, 3; n)"), ("claim", &*claim), ("prove", "n")];
            let mut run = |lines, high| {
                check_in(
                    &mut session,
                    &file(lines, &[("n", &format!("{low}..{high} by {stride}"))]),
                )
                .unwrap()
            };
            let (proof, table) = (run(&lines, low), run(&lines[..2], 600));
            assert_ne!(
                proof.report.verdict,
                Verdict::Undecided,
                "{:?}",
                proof.report.obstacle
            );
            let found = proof.report.counterexample.as_ref();
            let is_in_the_table = found.is_some_and(|found| found.point[0] <= 600.into());
            assert_eq!(
                proof.counterexample.filter(|_| is_in_the_table),
                table.counterexample
            );
            proved += u32::from(proof.report.verdict == Verdict::Proved);
            refuted += u32::from(found.is_some_and(|found| found.beyond_the_table));
        },
    );
    assert!(
        proved > 50 && refuted > 50,
        "{proved} proved, {refuted} refuted beyond the table"
    );
}

#[test]
fn a_long_table_is_the_same_whether_or_not_it_is_compiled() {
    let heaps = [("m", "3..4"), ("k", "2..3"), ("h", "heaps(k, 0..22)")];
    let pairs = [("x", "0..3"), ("y", "0..1500")];
    for (subject, claim, ranges) in [
        (
            ("game", "modular_nim(m; h)"),
            "P <=> xor(h) == 0 and sum(h) < 2m",
            &heaps[..],
        ),
        (
            ("game", "misere(nim(h))"),
            "sum(h) > 60 => N or all(x in h: x > 21)",
            &heaps,
        ),
        (
            ("game", "subtraction(2, 5 + x; y)"),
            "grundy < 2 or y mod 1000 < 990",
            &pairs,
        ),
        (("value", "(x + y) / 2"), "y > 2000 => value > 0", &pairs),
        (("value", "x xor y"), "1000 / (y - 1400) != 1", &pairs),
    ] {
        // `sorted` is left to the evaluator.
        let [quick, plain] = ["", " and sorted([LAST]) != []"].map(|more| {
            let last = ranges[ranges.len() - 1].0;
            let hypothesis = format!("sum({last}) mod 5 != 1{}", more.replace("LAST", last));
            let text = file(&[subject, ("where", &hypothesis), ("claim", claim)], ranges);
            let checked =
                check_in(&mut session(), &text).map_err(|error| error.message().to_owned())?;
            assert!(checked.rows.len() > 2000);
            Ok::<_, String>((
                checked.rows,
                checked.counterexample,
                checked.report.failures,
                checked.report.remarks,
            ))
        });
        assert!(quick == plain, "{claim}");
    }
}

/// Long enough for the shortcut to take whole batches, with failures, gaps and errors far in.
#[test]
fn points_that_are_only_counted_give_the_report_of_the_evaluator() {
    let ranges = [("x", "0..2"), ("y", "0..29999")];
    for (claim, failures) in [
        ("P <=> y mod 7 in {0, 2}", Some(0)),
        ("x < 2 or y mod 9000 != 7", Some(4)),
        ("x == 0 or y / 2 >= 0", Some(0)),
        ("x < 2 or 1000 div (20000 - y) >= 0", None),
    ] {
        let text = |hypothesis| {
            let lines = [
                ("game", "subtraction(1, 3, 4; y)"),
                ("where", hypothesis),
                ("claim", claim),
            ];
            Conjecture::parse("test.toml", &file(&lines, &ranges)).unwrap()
        };
        let [quick, plain] = ["y mod 5 != 1", "y mod 5 != 1 and sorted([y]) != []"].map(text);
        let run = |conjecture, wants_rows| {
            let (mut failing, mut rows) = (Vec::new(), 0);
            let report = match wants_rows {
                false => {
                    session().list_failures(conjecture, &mut |point| failing.push(point.to_vec()))
                }
                true => session().tabulate(conjecture, |row| {
                    failing.extend(row.fails.then(|| row.point.to_vec()));
                    rows += 1;
                    ControlFlow::Continue(())
                }),
            };
            let report = report.map_err(|error| error.message().to_owned())?;
            assert!(report.checked == 72_000 && (rows == 72_000 || !wants_rows));
            Ok::<_, String>((report.failures, failing))
        };
        let expected = run(&plain, true);
        assert_eq!(expected.as_ref().ok().map(|it| it.0), failures, "{claim}");
        assert_eq!(run(&quick, false), expected, "{claim}");
        assert_eq!(run(&quick, true), expected, "{claim}");
    }
}
