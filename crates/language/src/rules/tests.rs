//! The loops that `compile` makes, held to the evaluator.

use std::sync::Arc;

use modnim_solver::{Budget, Component, Method, Position, Stop};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use super::{Instance, NAMED_GAMES, RuleName, Shape, compile};
use crate::datum::Datum;
use crate::program::{Program, Source};

fn instance(program: &Program, name: RuleName, settings: &[i64], shape: Shape) -> Arc<Instance> {
    let (book, rule) = program.book_of(name, None).unwrap();
    let settings = settings.iter().map(|&n| Datum::from(n)).collect();
    Arc::new(Instance::new(book, rule, settings, shape))
}

/// The options as sorted text, or the error.
fn listed(instance: &Arc<Instance>, at: &[u64], method: Method) -> Result<Vec<String>, String> {
    let position = Position::from(Component::new(instance.clone(), at));
    match position.options(method, &Budget::default()) {
        Ok(options) => {
            let text = |option: &Position| {
                let mut parts = Vec::from_iter(option.parts().iter().map(Position::to_string));
                parts.sort();
                parts.join(" + ")
            };
            let mut options = Vec::from_iter(options.iter().map(text));
            options.sort();
            Ok(options)
        }
        Err(Stop::Error(fault) | Stop::OutOfReach(fault)) => Err(fault.message.clone()),
        Err(Stop::Undecided(why)) => panic!("{why}"),
    }
}

fn number(variables: &'static [&'static str]) -> BoxedStrategy<String> {
    let leaf = prop_oneof![
        3 => proptest::sample::select(variables).prop_map(str::to_owned),
        1 => (-2..5).prop_map(|n: i32| format!("({n})")),
    ];
    let forms = [
        "(A + B)",
        "(A - B)",
        "(A - B)",
        "(A * B)",
        "(2 * A - B)",
        "(A div 2)",
        "(A mod 3)",
        "(A div B)",
        "(A mod B)",
        "(A xor B)",
        "min(A, B)",
        "max(h, A)",
        "abs(A)",
        "gcd(A, B)",
        "(A^2)",
        "twice(A)",
        "floor(A / 3)",
        "ceil(A / B)",
        "(if A < B then A else B + 1)",
        "sum(z in h: z + A)",
        "count(z in h: z > A)",
        "len(h)",
    ];
    leaf.prop_recursive(2, 6, 2, move |inner| fill(&forms, inner))
        .boxed()
}

/// One of `forms`, with a part in place of each of `A` and `B`.
fn fill(forms: &[&'static str], part: BoxedStrategy<String>) -> BoxedStrategy<String> {
    let filled = |(form, a, b): (&str, String, String)| form.replace('A', &a).replace('B', &b);
    (proptest::sample::select(forms.to_vec()), part.clone(), part)
        .prop_map(filled)
        .boxed()
}

fn option() -> impl Strategy<Value = String> {
    const OUTER: &[&str] = &["x", "s", "h[1]", "h[2]"];
    const INNER: &[&str] = &["x", "s", "h[1]", "i", "k", "k"];
    let atoms = [
        "A < B",
        "A <= B",
        "A > B",
        "A >= B",
        "A == B",
        "A != B",
        "0 < A <= B",
        "odd(A)",
        "even(A)",
        "A in {1, 4, 2}",
        "A ≡ 1, B (mod 3)",
        "all(z in h: z < A)",
        "any(z in h: z == A)",
        "true",
    ];
    let joints = [
        "(A) and (B)",
        "(A) and (B)",
        "(A) or (B)",
        "(A) => (B)",
        "(A) <=> (B)",
        "not (A)",
        "A",
    ];
    let condition = fill(&joints, fill(&atoms, number(INNER)));
    let games = [
        "f(s; x - k, h)",
        "f(s; A, [h[1] - k, B])",
        "f(s; A, h) + f(s; B, h)",
        "f(s; k - i, [A])",
        "f(s; A, [z - k for z in h])",
        "nim(A, B)",
        "modular_nim(3; h, A)",
        "wythoff(A, B) + nim(k)",
        "octal(0.77; A)",
        "subtraction(1, 2; A)",
        "moore(2; h)",
        "f(s; A, replace(h, 2, B))",
    ];
    let lists = [
        "A..B",
        "A..B by 2",
        "1..A",
        "-A..B by 3",
        "[A, B]",
        "{1, 3}",
        "h",
    ];
    let list = || fill(&lists, number(OUTER));
    (fill(&games, number(INNER)), list(), list(), condition)
        .prop_map(|(game, i, k, condition)| format!("{game} for i in {i}, k in {k} if {condition}"))
}

#[test]
fn loops_list_the_options_that_the_evaluator_does() {
    let mut runner = TestRunner::new(Config {
        cases: 600,
        rng_seed: RngSeed::Fixed(12),
        failure_persistence: None,
        ..Config::default()
    });
    let with_options = std::cell::Cell::new(0);
    let positions = proptest::collection::vec([0..7u64, 0..5, 0..5], 4);
    let compared = runner.run(&(option(), 0..4i64, positions), |(option, s, positions)| {
        let (mut program, source) = (Program::default(), |text| Source { id: 0, text });
        let twice = program.declare(source("twice(n)")).unwrap();
        let rule = program.declare_rule(source("f(s; x, h)")).unwrap();
        program.define(twice, source("n + n")).unwrap();
        program.add_option(rule, source(&option)).unwrap();
        let shape = Shape::from_slice(&[None, Some(2)]);
        let instance = instance(&program, RuleName::Own(rule), &[s], shape);
        let is_compiled = compile::loops(&instance, &Budget::default()).is_some();
        for at in positions {
            let plain = listed(&instance, &at, Method::Reference);
            prop_assert_eq!(
                &listed(&instance, &at, Method::Fastest),
                &plain,
                "at {:?}",
                at
            );
            let counts = is_compiled && plain.is_ok_and(|options| options.len() > 1);
            with_options.set(with_options.get() + u32::from(counts));
        }
        Ok(())
    });
    compared.unwrap();
    assert!(
        with_options.get() > 200,
        "only {} cases tested the loops",
        with_options.get()
    );
}

#[test]
fn every_named_game_is_compiled_and_has_the_same_options_either_way() {
    for (index, game) in NAMED_GAMES.iter().enumerate() {
        let (program, name) = (Program::default(), RuleName::Named(index));
        let (_, rule) = program.rule(name).unwrap();
        let (shape, at): (Shape, &[u64]) = match rule.arguments.len() - rule.settings {
            _ if game.is_on_a_list() => (Shape::from_slice(&[Some(4)]), &[4, 3, 3, 1]),
            count => (Shape::from_elem(None, count), &[9, 4][..count]),
        };
        let instance = instance(&program, name, &[2][..rule.settings], shape);
        assert!(
            compile::loops(&instance, &Budget::default()).is_some(),
            "{game:?}"
        );
        let options = listed(&instance, at, Method::Reference).unwrap();
        assert!(options.len() > 3, "{game:?}");
        assert_eq!(listed(&instance, at, Method::Fastest).unwrap(), options);
    }
}
