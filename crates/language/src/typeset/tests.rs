use std::collections::HashMap;

use super::*;
use crate::builtin::BUILTINS;
use crate::program::Source;
use crate::syntax::{Expr, Node, Operator};

const GAME: &str = "Γ(1, a; n)";

fn source(text: &str) -> Source<'_> {
    Source { id: 0, text }
}

fn program() -> Program {
    let mut program = Program::default();
    for name in ["a", "b", "n", "h", "x_1"] {
        program.declare_parameter(source(name)).unwrap();
    }
    assert!(program.declare_sign());
    let game = program.declare_subject("game");
    program.define(game, source(GAME)).unwrap();
    program.declare_rule(source("take(S; n)")).unwrap();
    program
}

fn set(program: &Program, text: &str) -> Math {
    Typesetter::new(program, Some(GAME)).sentence(text)
}

#[test]
fn expressions_read_as_in_a_book() {
    let program = program();
    for (typed, read) in [
        (
            "P <=> n ≡ 1 or 3 (mod 6)",
            "Γ(1, a; n) is a P-position if and only if n ≡ 1, 3 (mod 6)",
        ),
        ("xor(h) == 0 and sum(h) < 2*a", "⨁h = 0 and ∑h < 2a"),
        (
            "odd(n) and n not in [9, 11] or not N",
            "(n is odd and n ∉ {9, 11}) or Γ(1, a; n) is not an N-position",
        ),
        (
            "a > 0 => b > 0 => n > 0",
            "if a > 0, then (if b > 0, then n > 0)",
        ),
        ("not (a > 0 or b > 0)", "not (a > 0 or b > 0)"),
        ("a - (b - n) - (-2)^2 - -a^2", "a − (b − n) − (−2)² − (−a²)"),
        ("a(v2(a)/2 + 1) * (b/2) * 3", "a(ν₂(a)/2 + 1)·(b/2)·3"),
        ("a xor b + 1 xor 2^(n-1)", "a ⊕ (b + 1) ⊕ 2^{n − 1}"),
        ("a + b mod 3 == (n mod 2)", "a + (b mod 3) = (n mod 2)"),
        ("(a + 1) div (2b)", "⌊(a + 1)/(2b)⌋"),
        ("Γ(3, ∓1; 3a±1) ≅ game", "Γ(3, ∓1; 3a ± 1) ≅ Γ(1, a; n)"),
        ("h[1] + h[a + 1] + x_1", "h₁ + h_{a + 1} + x₁"),
        (
            "[7] == h or (1, 2) == h or {2, 1} == h",
            "[7] = h or (1, 2) = h or {1, 2} = h",
        ),
        (
            "grundy == (if a < 1 then 0 else if b < 1 then 2 else 1)",
            "𝒢(Γ(1, a; n)) = 0 if a < 1; otherwise 2 if b < 1; otherwise 1",
        ),
        (
            "(if a < 1 then 0 else 1) + 1",
            "(0 if a < 1; otherwise 1) + 1",
        ),
        (
            "all(0 < i <= a/2, j in 1..9 by 2: i < j) and P",
            "(for all 0 < i ≤ a/2, j ∈ {1, 3, …, 9}: i < j) and Γ(1, a; n) is a P-position",
        ),
        (
            "any(j in 1..n by 2: j in a..n by 3)",
            "for some 1 ≤ j ≤ n with j odd: j ∈ {a, …, n in steps of 3}",
        ),
        ("sum(0 <= i < n: i + 1) + 1", "(∑_{0 ≤ i < n} (i + 1)) + 1"),
        (
            "count(i in 1..n: odd(i) or i < 3)",
            "#{i : 1 ≤ i ≤ n and (i is odd or i < 3)}",
        ),
        ("max(g in p_positions(a, 3): g[1])", "max{g₁ : g ∈ 𝒫₃(a)}"),
        (
            "extended_nim(t: t mod a == 1; h)",
            "ExtNim({t : t mod a = 1}; h)",
        ),
        (
            "period(k: grundy(octal(0.77; k) + take([1, 2]; k)))",
            "period(k ↦ 𝒢(octal(0.77; k) + take((1, 2); k)))",
        ),
        ("[2i for i in h if i > 1]", "[2i : i in h and i > 1]"),
        ("{2i for i in 1..n} == h", "{2i : 1 ≤ i ≤ n} = h"),
        (
            "a + 1 | n and 3 ∤ b and n/2 ∈ ℕ",
            "a + 1 divides n and 3 does not divide b and n/2 is a non-negative integer",
        ),
        (
            "floor(n * phi) + isqrt(n + 1) + log2(n) + binomial(n, 2)",
            "⌊n·φ⌋ + ⌊√(n + 1)⌋ + ⌊log₂(n)⌋ + C(n, 2)",
        ),
        // Equal heaps count separately, so this is not the size of a set.
        (
            "count(x in h: odd(x)) == 3",
            "(the number of x in h such that x is odd) = 3",
        ),
        // The game's n is not the bound one.
        (
            "all(n in 1..a: P or n > 1)",
            "for all 1 ≤ n′ ≤ a: Γ(1, a; n) is a P-position or n′ > 1",
        ),
        (
            "all(n in 1..a: P(nim(n)))",
            "for all 1 ≤ n ≤ a: Nim(n) is a P-position",
        ),
        ("1 +", "`1 +`"),
    ] {
        assert_eq!(set(&program, typed).to_string(), read, "{typed}");
    }
}

#[test]
fn ranges_definitions_and_rules_have_their_own_forms() {
    let program = program();
    let mut setter = Typesetter::new(&program, None);
    let options = ["take(S; n - s) for s in S if s < n", "nim(n)"].map(String::from);
    let found = [
        setter.range("n", "4..2a"),
        setter.range("n", "[8, 20]"),
        setter.range("n", "7"),
        setter.range("n", "h"),
        setter.definition("f(u, v)", "u + v"),
        setter.definition("f(u)", "odd(u)"),
        setter.rule("take(S; n)", &options),
    ];
    let wanted = [
        "4 ≤ n ≤ 2a",
        "n ∈ {8, 20}",
        "n = 7",
        "n running over h",
        "f(u, v) = u + v",
        "f(u) means that u is odd",
        "from take(S; n) a move leads to take(S; n − s) for s in S if s < n; or to Nim(n)",
    ];
    assert_eq!(found.map(|math| math.to_string()), wanted);
}

#[test]
fn the_meaning_of_every_name_is_set_in_type() {
    let games = crate::NAMED_GAMES.iter().map(crate::NamedGame::name);
    let names = BUILTINS.iter().map(|builtin| builtin.name).chain(games);
    let names = names.chain(modnim_solver::TUNED.iter().map(|tuned| tuned.name));
    let program = program();
    let mut setter = Typesetter::new(&program, None);
    setter.used = names.collect();
    let notation = setter.notation();
    assert!(notation.len() > 30);
    for Notation { meaning, .. } in notation {
        assert!(!meaning.to_string().contains('`'), "{meaning}");
    }
}

/// Every expression of up to `depth` operators, with brackets round each, by its kind.
fn expressions(depth: usize, atoms: &[&str], forms: &[&str]) -> Vec<String> {
    let mut by_depth = vec![Vec::from_iter(atoms.iter().map(|atom| (*atom).to_owned()))];
    for size in 1..=depth {
        let mut level = Vec::new();
        for form in forms {
            for left in (0..size).filter(|&left| form.contains('Y') || left == size - 1) {
                for x in &by_depth[left] {
                    let with = |y: &String| format!("({})", form.replace('X', x).replace('Y', y));
                    level.extend(by_depth[size - 1 - left].iter().map(with));
                }
            }
        }
        level.dedup();
        by_depth.push(level);
    }
    by_depth.concat()
}

/// The value of plain arithmetic in floating point, in which no two operators agree by chance.
fn worth(expr: &Expr) -> f64 {
    match (
        &expr.node,
        &Vec::from_iter(expr.node.children().iter().map(worth))[..],
    ) {
        (Node::Parameter(_), _) => 1.37,
        (Node::Arithmetic(operator, _), &[x, y]) => match operator {
            Operator::Plus => x + y,
            Operator::Minus => x - y,
            Operator::Times => x * y,
            Operator::Over => x / y,
            Operator::Power => (x + 0.3).abs().powf(y.sin()),
            _ => (x + 0.1).sin() + (y * f64::from(*operator as u8)).cos(),
        },
        _ => setter::literal(expr).unwrap() as f64,
    }
}

#[test]
fn arithmetic_reads_back_with_the_same_value() {
    let program = program();
    let forms = [
        "X + Y", "X - Y", "X * Y", "X / Y", "X ^ Y", "X mod Y", "X xor Y", "-X",
    ];
    let all = expressions(3, &["a", "(-3)"], &forms);
    assert!(all.len() > 20_000);
    for typed in all {
        let read = set(&program, &typed).to_string();
        let [before, after] = [&typed, &read].map(|text| match program.parse(source(text)) {
            Ok(expr) => worth(&expr),
            Err(error) => panic!("{typed} reads as {text}: {}", error.message),
        });
        let is_huge = !before.is_finite() || before.abs() > 1e9;
        assert!(
            is_huge || (before - after).abs() < 1e-6,
            "{typed} reads as {read}"
        );
    }
}

#[test]
fn no_two_conditions_read_alike() {
    let program = program();
    let forms = [
        "X and Y",
        "X or Y",
        "X => Y",
        "X <=> Y",
        "not X",
        "all(i in h: X)",
        "if X then Y else odd(b)",
        "if odd(b) then X else Y",
    ];
    let mut seen = HashMap::new();
    for typed in expressions(3, &["a < 1"], &forms) {
        let read = set(&program, &typed).to_string();
        assert!(!read.contains('`'), "{typed}");
        // Only a chain of one connective may lose its brackets.
        let outside = |word| read.contains(word) && typed.matches(word).count() > 1;
        if let Some(other) = seen.insert(read.clone(), typed.clone()) {
            let is_chain = outside(" and ") != outside(" or ");
            let flat = |text: &str| text.replace(['(', ')'], "");
            assert!(
                is_chain && flat(&other) == flat(&typed),
                "{typed} and {other} read as {read}"
            );
        }
    }
    assert!(seen.len() > 1_000);
    // A reader has no rule for `a or b and c`, so the two never stand at one level.
    for read in seen.keys() {
        let mut levels = vec![String::new()];
        for c in format!("({})", read.replace(" if and only if ", ";")).chars() {
            match c {
                '(' => levels.push(String::new()),
                ')' => {
                    let level = levels.pop().unwrap().replace(" if ", ";");
                    let is_mixed = |part: &str| part.contains(" and ") && part.contains(" or ");
                    assert!(!level.split([';', ',']).any(is_mixed), "{read}");
                }
                _ => levels.last_mut().unwrap().push(c),
            }
        }
    }
}
