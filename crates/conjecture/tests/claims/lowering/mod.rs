//! A lowered claim means what the evaluator makes of the claim, at every point.

mod meaning;
mod random;

use modnim_engine::{Engine, Options, Scheduler};
use modnim_language::{Datum, Evaluator, Goal, Halt, Method, Oracle, Program, Source};

use meaning::{Meaning, Values, choices};
use random::Random;

/// How many points came out in each way.
#[derive(Debug, Default)]
struct Tally {
    holds: u32,
    fails: u32,
    errors: u32,
    refused: u32,
}

struct Case<'t> {
    ranges: &'t [(&'t str, &'t str)],
    rules: &'t [(&'t str, Vec<String>)],
    claim: &'t str,
    /// The largest value of a variable that is tried.
    most: i128,
}

fn scheduler() -> Scheduler {
    let mut options = Options::default();
    (options.engine, options.jobs) = (Engine::Reference, std::num::NonZero::new(1));
    Scheduler::new(options).unwrap()
}

/// Compares the formula with the evaluator, with every parameter unbounded.
fn compare(case: &Case, method: Method, oracle: &dyn Oracle, tally: &mut Tally) {
    let source = |text| Source { id: 0, text };
    let mut program = Program::default();
    for (name, _) in case.ranges {
        program.declare_parameter(source(name)).unwrap();
    }
    let definitions = [
        ("half(t)", "t div 2"),
        ("ones(t)", "if t <= 0 then 0 else (t mod 2) + ones(t div 2)"),
    ];
    for (signature, body) in definitions {
        let index = program.declare(source(signature)).unwrap();
        program.define(index, source(body)).unwrap();
    }
    for (signature, _) in case.rules {
        program.declare_rule(source(signature)).unwrap();
    }
    for (index, (_, options)) in case.rules.iter().enumerate() {
        for option in options {
            (program.add_option(index, source(option)))
                .unwrap_or_else(|it| panic!("{option}: {it}"));
        }
    }
    let parse = |text| {
        program
            .parse(source(text))
            .unwrap_or_else(|it| panic!("{text}: {it}"))
    };
    let ranges = Vec::from_iter(case.ranges.iter().map(|(_, range)| parse(range)));
    let (claim, all) = (parse(case.claim), Vec::from_iter(0..ranges.len()));
    let goal = Goal::new(&program, &ranges, &all, None, &claim).unwrap();
    let blank = vec![Datum::from(0); ranges.len()];
    let lowered = goal.lower(&blank, method, oracle.budget()).unwrap();
    let wholeness = lowered.wholeness();
    let meaning = Meaning::new(&lowered.claim.rules);

    let nowhere = Values::new();
    for at in choices(&lowered.claim.variables, &nowhere, case.most) {
        if !meaning.formula(&lowered.claim.hypothesis, &at).unwrap() {
            continue;
        }
        let values = Vec::from_iter(at.iter().map(|(_, value)| value.unsigned_abs()));
        let point = goal
            .point(&blank, Some((&lowered, &values)), oracle)
            .unwrap();
        let is_whole = (wholeness.as_ref()).map_or(Some(true), |it| {
            Meaning::new(&it.rules).formula(&it.conclusion, &at)
        });
        let found = Evaluator::new(&program, oracle).at(&point).truth(&claim);
        let context = || {
            format!(
                "{} at {point:?}: {found:?}\n{:?}\n{}",
                case.claim, case.rules, lowered.claim
            )
        };
        match (is_whole, &found) {
            (Some(true), Ok(truth)) => {
                let formula = meaning.formula(&lowered.claim.conclusion, &at);
                assert_eq!(formula, Some(*truth), "{}", context());
                *if *truth {
                    &mut tally.holds
                } else {
                    &mut tally.fails
                } += 1;
            }
            (Some(false), Err(Halt::Error(_))) => tally.errors += 1,
            (Some(false), Ok(_)) => tally.refused += 1,
            _ => panic!("a gap is missing or undefined: {}", context()),
        }
    }
}

#[test]
fn random_claims_keep_their_meaning() {
    let (scheduler, mut tally) = (scheduler(), Tally::default());
    let asker = scheduler.asker();
    let ranges = [
        [("x", "0..9"), ("y", "0..9")],
        [("x", "-3..9"), ("y", "x..9")],
        [("x", "1..9 by 2"), ("y", "-x..9 by 3")],
    ];
    for seed in 0..1500 {
        let mut random = Random::new(seed, &["x", "y"]);
        let case = Case {
            ranges: &ranges[seed as usize % 3],
            rules: &[],
            claim: &random.condition(3),
            most: 6,
        };
        let method = [Method::Periods, Method::Numerals][seed as usize % 2];
        compare(&case, method, asker.immediate(), &mut tally);
    }
    let Tally {
        holds,
        fails,
        errors,
        refused,
    } = tally;
    assert!(
        holds.min(fails) > 10_000 && errors > 2_000 && refused < 4_000,
        "{tally:?}"
    );
}

#[test]
fn exponents_roots_and_digits_are_followed_exactly() {
    let scheduler = scheduler();
    let asker = scheduler.asker();
    for claim in [
        "x > 0 and v2(x) == 1",
        "x > 0 and y > 0 and v2(x) < v2(y) - 1",
        "x != y and 2^v2(x - y) <= y",
        "x > 0 and y > 0 and (x + y) mod (2^max(v2(x), v2(y))) == 2",
        "x > 0 and log2(x) == 2",
        "x > 0 and y > 0 and log2(x) + 1 <= v2(y)",
        "x > 0 and y > 0 and v2(y) <= log2(x) - 1",
        "any(j in 1..log2(x + 1): y == 2^j - 1)",
        "any(0 <= j < log2(x + 1), 0 <= a < 2^(j - 1): y == 2^j + a)",
        "all(j in 0..log2(x + y + 1): count(t in [x, y, 5]: odd(t div 2^j)) != 2)",
        "x == floor((y - x) * phi)",
        "x == ceil(y * sqrt(2) / 2 - 1/3)",
        "x == floor(y / phi + x/2)",
        "x * phi < y + 1/2",
        "(x - 3) * sqrt(2) == y - 4",
        "x == 0 or y < min(zeckendorf(x))",
        "x > 0 and zeckendorf(x)[1] == y",
        "(x mod 3) * y == 4",
        "2^(x mod 4) <= y",
        "is_prime(x mod 7) <=> 3 | y",
        "ones(x mod 8) == y",
        "mex(x mod 3, y mod 2) == 2",
        "sorted([x, y, 3])[2] == 3",
        "[t for t in [x, y, 4] if odd(t)] == [x]",
        "replace(append([x], y), 1 + (x mod 2), 3) == [3, y]",
        "any(h in heaps(2, 1..x): sum(h) == y and xor(h) == 1)",
    ] {
        let mut tally = Tally::default();
        let ranges = &[("x", "0..9"), ("y", "0..9")];
        let case = Case {
            ranges,
            rules: &[],
            claim,
            most: 16,
        };
        compare(&case, Method::Numerals, asker.immediate(), &mut tally);
        let Tally {
            holds,
            fails,
            errors,
            refused,
        } = tally;
        assert!(
            holds.min(fails) > 0 && errors + refused == 0,
            "{claim}: {tally:?}"
        );
    }
}

#[test]
fn built_in_games_keep_their_values() {
    let scheduler = scheduler();
    let asker = scheduler.asker();
    for game in [
        "nim(x, y, 2)",
        "modular_nim(3; x, y)",
        "modular_nim(13; 3x, 3y)",
        "modular_nim(x + 1; y, 3)",
        "extended_nim(t: t mod 3 == 1 or t == x; y, 3)",
        "subtraction(2, 5, x + 1; 2y)",
        "all_but(1, x + 2; 2y)",
        "octal(0.137; x + y)",
        "octal(4.3F; x + y)",
        "wythoff(x, y)",
        "moore(2; x, y, 1)",
        "circular_nim(2; x, 1, y, 1)",
        "fibonacci_nim(x + y, x)",
        "grundys_game(x + y)",
        "chomp(x + y + 1, y, min(y, 1))",
        "nim(x) + wythoff(y, 2) + octal(0.77; x)",
    ] {
        let splits = ["octal", "grundys"].iter().any(|name| game.contains(name));
        let mut claims = vec![format!("P({game})"), format!("grundy({game}) mod 3 == 1")];
        claims.extend((!splits).then(|| format!("N(misere({game}))")));
        for claim in &claims {
            let mut tally = Tally::default();
            let ranges = &[("x", "0..9"), ("y", "0..9")];
            let case = Case {
                ranges,
                rules: &[],
                claim,
                most: 4,
            };
            compare(&case, Method::Numerals, asker.immediate(), &mut tally);
            assert_eq!(tally.holds + tally.fails, 25, "{claim}: {tally:?}");
        }
    }
}

#[test]
fn random_rules_keep_their_values() {
    let (scheduler, mut tally) = (scheduler(), Tally::default());
    let asker = scheduler.asker();
    for seed in 0..150 {
        let mut random = Random::new(seed, &["a", "b", "c"]);
        let options = Vec::from_iter((0..3).map(|_| random.option()));
        let value = seed % 3;
        let case = Case {
            ranges: &[("x", "0..9"), ("y", "0..9")],
            rules: &[("g(c; a, b)", options)],
            claim: &match seed % 2 {
                0 => format!("grundy(g(2; x, y)) == {value}"),
                _ => format!("grundy(g(y; x, 3)) == {value}"),
            },
            most: 4,
        };
        compare(&case, Method::Numerals, asker.immediate(), &mut tally);
    }
    assert!(
        tally.holds.min(tally.fails) > 700 && tally.refused == 0,
        "{tally:?}"
    );
}
