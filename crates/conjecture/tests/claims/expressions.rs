//! What expressions mean, and which are refused.

use modnim_conjecture::Entry;

use crate::{assert_refused, check_in, file, session};

const RANGES: &[(&str, &str)] = &[
    ("a", "2"),
    ("k", "3"),
    ("m", "4"),
    ("n", "10"),
    ("h", "[[1, 8, 7]]"),
];
const DEFINITIONS: &str = "[define]
half = 'n / 2'
'fib(i)' = 'if i < 2 then i else fib(i-1) + fib(i-2)'
'ever(i)' = 'ever(i + 1)'
'lcm(x)' = 'x + 100'
";

fn with_value(expression: &str) -> String {
    file(&[("value", expression)], RANGES) + DEFINITIONS
}

#[track_caller]
fn assert_values(cases: &[(&str, &str)]) {
    let mut session = session();
    let mut wrong = Vec::new();
    for (expression, wanted) in cases {
        let found = match check_in(&mut session, &with_value(expression))
            .map(|checked| checked.rows[0].1.clone())
        {
            Ok(Entry::Value(value)) => value.to_string(),
            Ok(other) => format!("{other:?}"),
            Err(error) => error.to_string(),
        };
        if found != *wanted {
            wrong.push(format!("{expression} should be {wanted}, not {found}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[track_caller]
fn assert_errors(cases: &[(&str, &'static str)]) {
    assert_refused(
        cases
            .iter()
            .map(|&(expression, words)| (with_value(expression), words)),
    );
}

#[test]
#[rustfmt::skip]
fn operators_bind_as_documented() {
    assert_values(&[
        ("2^3^2", "512"), ("-2^2", "-4"), ("2^-2", "1/4"), ("(-2)^3", "-8"), ("0^0", "1"),
        ("3a^2", "12"), ("-3a", "-6"), ("2(a+k)", "10"), ("m(a+1)^2", "36"), ("(a+1)(k+1)", "12"),
        ("n mod 2a", "2"), ("n mod 4 + 1", "3"), ("2 * n mod 3", "2"), ("n % 4", "2"),
        ("n - k - a", "5"), ("n / m / a", "5/4"), ("1 + 2 xor 4 + 2", "5"), ("1 ⊕ 3 == 2", "true"),
        ("len(1..a+1)", "3"), ("0 <= a < 2^k", "true"), ("1 < n < k", "false"), ("a = 2", "true"),
        ("not a == 3", "true"), ("not true and false", "false"), ("true or true and false", "true"),
        ("false => true => false", "true"), ("true or false => false", "false"),
        ("false => false <=> false", "false"), ("false iff false", "true"),
    ]);
}

#[test]
#[rustfmt::skip]
fn division_is_exact_and_rounding_goes_down() {
    assert_values(&[
        ("n / m", "5/2"), ("n / m * 2", "5"), ("1/3 + 1/6 == 1/2", "true"), ("m(v2(m)/2 + 1)", "8"),
        ("-7 div 2", "-4"), ("-7 mod 2", "1"), ("7 div -2", "-4"), ("7 mod -2", "-1"),
        ("floor(-7/2)", "-4"), ("ceil(-7/2)", "-3"), ("ceil(7/2)", "4"), ("abs(-7/2)", "7/2"),
        ("(2/3)^-2", "9/4"), ("5/2 in 1..9", "false"),
    ]);
}

#[test]
#[rustfmt::skip]
fn congruences_and_sets() {
    assert_values(&[
        ("n ≡ 1, 4 (mod 6)", "true"), ("n ≡ 1 or 3 (mod 6)", "false"), ("n ≡ 1 or 4 (mod 6)", "true"),
        ("n ≡ ±3 (mod 7)", "true"), ("n + 1 ≡ ±3 (mod 7)", "true"), ("n ≡ ±2 (mod 7)", "false"),
        ("n ≡ -1 (mod 2a+7)", "true"), ("n ≢ 0 (mod 5)", "false"), ("n ≡ 1 (mod 3) or a == 9", "true"),
        ("n in {1, 10}", "true"), ("n not in {1, a}", "true"), ("n in 1..20 by 2", "false"),
        ("n in 1..10^18", "true"), ("{k, a, k} == [2, 3]", "true"), ("[0, 0] in p_positions(3, 2)", "true"),
    ]);
}

#[test]
#[rustfmt::skip]
fn lists_functions_and_quantifiers() {
    assert_values(&[
        ("h[1] + h[3]", "8"), ("len(h)", "3"), ("sum(h)", "16"), ("xor(h)", "14"), ("min(h)", "1"),
        ("max(h, n)", "10"), ("gcd(n, -m)", "2"), ("odd(-3) and even(0)", "true"), ("v2(-48)", "4"),
        ("count(-4 <= i <= 50: is_square(i))", "8"), ("count(i in -9..100: is_prime(i))", "25"),
        ("all(s in []: false)", "true"), ("any(s in 3..2: true)", "false"), ("sum(i in 1..n: i^2)", "385"),
        ("count(j in 1..k, 0 <= i < 2^(j-1): true)", "7"), ("count(1/2 < i < 7/2: true)", "3"),
        ("len(heaps(3, 0..9))", "220"), ("len(tuples(3, 0..9))", "1000"),
        ("len(subsets(1..9, 3))", "84"), ("len(subsets(1..9))", "511"),
        ("half", "5"), ("fib(80)", "23416728348467685"), ("lcm(1)", "101"),
    ]);
}

#[test]
#[rustfmt::skip]
fn only_what_is_needed_is_evaluated() {
    assert_values(&[
        ("false and 1/0 == 1", "false"), ("true or 1/0 == 1", "true"), ("false => 1/0 == 1", "true"),
        ("if a == 2 then 1 else 1/0", "1"), ("any(i in 1..10^18: i == 5)", "true"),
    ]);
}

#[test]
#[rustfmt::skip]
fn games() {
    assert_values(&[
        ("P(Γ(1, 2; 7)) and P2(Gamma(1, 2; 7)) and P(kotzig([1], 2; 7))", "true"),
        ("N(Γ(1, 2; 8)) and P1(Γ(9, -6, 0, 1; 8))", "true"), ("P(Γ(1; 1)) and N(misere(Γ(1; 1)))", "true"),
        ("grundy(nim(h))", "14"), ("P(modular_nim(3; 2, 2)) and N(modular_nim(3; [3, 3]))", "true"),
        ("grundy(extended_nim(t: t mod 3 == 0; h)) == grundy(modular_nim(3; h))", "true"),
        ("P(after(Γ(1; 4), [1]))", "true"), ("p_count(4, 2)", "8"), ("p_count(3, 3)", "7"),
        ("Γ(1, 4; 7) ≅ Γ(1, 2; 7)", "true"), ("same(Γ(2, 4; 14), Γ(1, 2; 7))", "true"),
        ("Γ(1, 3; 7) ≅ Γ(1, 2; 7)", "false"), ("misere(Γ(1, 2; 7)) ≅ Γ(1, 2; 7)", "false"),
    ]);
}

#[test]
#[rustfmt::skip]
fn pasted_signs_mean_what_they_show() {
    assert_values(&[
        ("n\u{a0}−\u{2009}2·a × k", "-2"), ("a ≤ k ∧ k ≥ a ∧ a ≠ k", "true"), ("a ∈ {2} ∨ a ∉ {2}", "true"),
        ("¬(a = 2) ⇒ false", "true"), ("(a = 2 ⇔ k = 3) ⟺ true", "true"), ("n²", "100"), ("2a⁻¹", "1"),
        ("𝑛 + 1", "11"), (r"$n \equiv 1 \pmod{3}$", "true"), (r"n \in \{1, 10\} \land n \neq 3", "true"),
        (r"\frac{n}{4} \times 2^{a+1}", "20"), (r"P_2 \text{ wins } \Gamma(1, 2; n) \iff n \in \{1, 3, 7\}", "true"),
        (r"n \equiv 1 \text{ or } 4 \pmod{6}", "true"), (r"m\left(\frac{a}{2}+1\right)", "8"),
    ]);
}

#[test]
#[rustfmt::skip]
fn what_could_mean_two_things_is_refused() {
    assert_errors(&[
        ("1/2m", "ambiguous"), ("n div 2m", "ambiguous"), ("2^2k", "ambiguous"), ("n mod 2a+1", "ambiguous"),
        ("n = 1 (mod 3)", "≡"), ("n = 1 mod 3", "≡"), ("n ≡ 1 mod 3", "(mod"), ("true <=> true <=> true", "ambiguous"),
        ("km", "k*m"), ("n ± 1", "residues"), ("2ⁿ", "power"), ("1.5", "fraction"), ("a == k == m", "chain"),
        ("n – 1", "dash"), (r"n \foo 1", "LaTeX"), ("half(2)", "half * (…)"), ("gdc(a, k)", "`gcd`"),
        ("P", "`game`"), ("turn", "strategy"), ("Γ(1, 2, 7)", "`;`"), ("(n", "bracket"), ("", "the end"),
    ]);
}

#[test]
#[rustfmt::skip]
fn what_has_no_value_is_an_error() {
    assert_errors(&[
        ("1 / (a - 2)", "division by zero (at a=2 k=3"), ("n mod 0", "division by zero"), ("0^-1", "division by zero"),
        ("2^2^2^2^2", "overflows"), ("2^62 + 2^62", "overflows"), ("-2^62 * 2 div -1", "overflows"),
        ("abs(-2^62 * 2)", "overflows"), ("10^19", "overflows"), ("99999999999999999999", "too large"),
        ("v2(0)", "v2(0)"), ("odd(n / m)", "expected an integer"), ("4^(1/2)", "expected an integer"),
        ("P(Γ(1, 2; n/m))", "expected an integer"), ("P(Γ(1, 2; 0))", "at least 1"), ("h[0]", "from 1"),
        ("h[4]", "no item 4"), ("min([])", "empty"), ("-1 xor 1", "negative"), ("ever(0)", "recursion"),
        ("grundy(misere(nim(h)))", "no Grundy value"), ("P(after(Γ(1; 2), [1, 1]))", "legal"),
        ("P(nim(-1))", "-1 tokens"), ("P(modular_nim(0; h))", "at least 1"), ("n and true", "a condition"),
        ("true + 1", "a number"),
    ]);
}

#[test]
fn input_past_a_limit_is_refused() {
    assert_errors(&[
        (&"(".repeat(100_000), "nested too deeply"),
        (&"-".repeat(100_000), "nested too deeply"),
        (&"1+".repeat(100_000), "too many operators"),
        ("sum(i in 1..10^15: i)", "10^9"),
        ("sum(1..10^15)", "10^9"),
        ("[1..10^7]", "too large to hold"),
        ("len(subsets(1..200))", "overflows"),
        ("len(tuples(10^6, 0..1))", "1000"),
        ("P(nim(1..17))", "17 heaps"),
    ]);
}
