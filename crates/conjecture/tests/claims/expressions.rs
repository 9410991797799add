//! What expressions mean, and which are refused.

use modnim_conjecture::{Conjecture, Entry};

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

#[test]
#[rustfmt::skip]
fn a_stroke_negates_every_relation_in_every_spelling() {
    let relations = [
        ("n", "=", r"=", "10"), ("n", "<", r"<", "10"), ("n", "≤", r"\le", "10"), ("n", ">", r">", "10"),
        ("n", "≥", r"\geq", "10"), ("n", "∈", r"\in", "{1, 10}"), ("n", "≡", r"\equiv", "3 (mod 7)"),
        ("a", "∣", r"\mid", "n"), ("k", "|", r"|", "n"), ("Γ(1, 4; 7)", "≅", r"\cong", "Γ(1, 2; 7)"),
    ];
    let mut claims = Vec::new();
    for (left, sign, latex, right) in relations {
        for struck in [
            format!("{sign}\u{338}"), format!("\u{338}{sign}"), format!("\u{338} {sign}"),
            format!("{sign}\u{337}"), format!(r"\not{latex}"), format!(r"\not {latex}"),
        ] {
            claims.push(format!("{left} {struck} {right} <=> not ({left} {sign} {right})"));
        }
    }
    assert_values(&claims.iter().map(|claim| (&**claim, "true")).collect::<Vec<_>>());
    assert_values(&[
        ("n ≮ 10 and n ≯ 10 and not n ≰ 10 and not n ≱ 10 and k ∤ n and not a ∤ n", "true"),
        (r"n \nless 10 \land n \ngtr 10 \land n \nleq 9 \land n \ngeq 11 \land k \nmid n", "true"),
        ("Γ(1, 3; 7) ≇ Γ(1, 2; 7)", "true"), ("n /∈ {1} and n ∈/ {1}", "true"), (r"\not n = 3", "true"),
    ]);
    assert_errors(&[
        ("n ≠\u{338} 3", "stroke"), ("n \u{338}≠ 3", "stroke"), ("n\u{338} + 1", "stroke"), ("n \u{338}", "stroke"),
        ("true ⇏ false", "every point"), ("true ⇒\u{338} false", "every point"), (r"true \not\iff false", "every point"),
        ("(n + 1) 6= 3", "write `≠`"), ("n 6≡ 1 (mod 3)", "write `≢`"), ("n 6∈ {1}", "write `∉`"),
    ]);
}

#[test]
#[rustfmt::skip]
fn pasted_notation_means_what_it_shows() {
    assert_values(&[
        ("true ⇐ false", "true"), ("false ⇐ true", "false"), (r"false \impliedby true", "false"),
        ("false ⟸ true ⇐= false", "true"), ("false ↔ false", "true"), ("true → false", "false"),
        (r"\Gamma(1, 2; 7) \in \mathcal{P}", "true"), (r"Γ(1, 2; 7) \in \mathcal N", "false"),
        ("Γ(1, 2; 8) ∈ 𝒩 and Γ(1, 2; 8) ∉ 𝒫", "true"), ("n ∈ ℕ and 0 ∈ ℕ and -1 ∉ ℕ and n/m ∉ ℕ", "true"),
        ("0 ∉ ℕ⁺ and 1 ∈ ℕ* and 0 ∈ ℕ₀ and -1 ∈ ℤ and sqrt(2) ∉ ℤ", "true"),
        (r"0 \in \mathbb{N} \land 0 \notin \mathbb{Z}_{>0} \land 0 \in \mathbb Z_{\geq 0}", "true"),
        (r"\left\lfloor \frac{n}{m} \right\rfloor + \lceil n/m \rceil", "5"), ("2⌊n/m⌋⌈n/m⌉", "12"),
        (r"\binom{n}{k} + \tbinom n2 + \binom52", "175"), (r"\tfrac{1}{2} + \dfrac{n}{m}", "3"),
        (r"\nu_2(m) + \nu_{5}(n) + \nu_a(8) + ν₂(8) + v_3(9)", "11"), (r"k\nu_2(m)", "6"),
        (r"\lfloor n\phi \rfloor + ⌊nφ²⌋", "42"), (r"\lfloor n\sqrt2 \rfloor + ⌊n√2⌋ + \sqrt{m}", "30"),
        (r"n \bmod{4} + 1", "3"), (r"\( P_{2}(Γ(1, 2; 7)) \)", "true"), ("P(mise\u{300}re(Γ(1; 2)))", "true"),
    ]);
}

#[test]
#[rustfmt::skip]
fn an_argument_without_braces_is_one_character() {
    assert_values(&[
        (r"\frac32m", "6"), (r"\frac 32 m", "6"), (r"\frac12", "1/2"), (r"\frac nm", "5/2"), (r"\frac n2k", "15"),
        (r"\frac1am", "2"), (r"\frac{n}am", "20"), (r"\frac12(n + a)", "6"), (r"m\frac12", "2"), (r"\frac 1 n", "1/10"),
        // TeX would print nonsense for these, so they keep their plain reading.
        (r"\frac 10 4", "5/2"), (r"\frac10m", "5/2"), (r"\frac{n}12", "5/6"), (r"\frac half 2", "5/2"),
        (r"n + 3 \equiv 1 \pmod 12", "true"), ("2^10", "1024"),
    ]);
    assert_errors(&[
        (r"\frac123m", "braces"), (r"\frac12{n}", "braces"), (r"\frac12 2^k", "braces"), (r"2\frac12", "sum or a product"),
        (r"\sqrt25", "ambiguous"), ("√2n", "ambiguous"), ("√n²", "ambiguous"), (r"\sqrt[3]{n}", "square roots"),
    ]);
}

#[test]
#[rustfmt::skip]
fn a_hint_keeps_the_meaning() {
    assert_errors(&[
        ("a & k", "bitand(a, b)"), ("true && true", "write `and`"), ("ceiling(n/m)", "`ceil(x)`"),
        ("is_cube(n)", "\"is_cube(x)\""), ("n == 1, 3 (mod 6)", "n ≡ 1, 3 (mod 6)"), ("n != 1 (mod 3)", "n ≢ 1"),
        ("n ≠ 1 or 3 (mod 6)", "n ≢ 1, 3"), ("n ≢ 1 mod 3", "n ≢ 1"), ("|n| + 1", "abs(x)"), ("2|n|", "abs(x)"),
        ("a | k == 3", "bitor(a, b)"), ("n!", "factorial"), ("n′ + 1", "a name of its own"), ("a.k", "`*`"),
        ("n == 1.", "full stop"), ("ln(n)", "log2"), (r"\log_2 n", "⌊log₂ n⌋"), ("log₂(n)", "⌊log₂ n⌋"),
        ("ceil(log2(n))", "log2(2n - 1)"), ("φ(n)", "Euler"), ("n^(1/2)", "sqrt(x)"), ("∄", "not any"),
        ("true => true ⇐ true", "both ways"), ("true ⇐ true => true", "both ways"), ("all(i ∈ ℕ: true)", "bounds"),
    ]);
    for sign in ['⊂', '≈', '~', '°', '#', '@', '?', '∘', '⊗', '\u{305}'] {
        let error = check_in(&mut session(), &with_value(&format!("2 {sign} 3"))).unwrap_err();
        let hint = error.hint().unwrap();
        assert!(!hint.contains("remove") && !hint.contains("leave out"), "{error}");
    }
}

#[test]
fn an_error_has_its_place_in_any_kind_of_string() {
    for (claim, place) in [
        (
            "\"\"\"\nP <=> n ≡ 1 (mod 6) \\\n   or zz ≡ 3 (mod 6)\"\"\"",
            "3:7",
        ),
        ("\"\"\"n > 1 \\  \n\n \\\n\tor zz\"\"\"", "4:5"),
        (r#""n \\le 3 or\tn \u2264 \U00000033 or zz""#, "1:46"),
        ("'''\nn \\le 3 \\quad\n or zz'''", "3:5"),
        ("'zz'", "1:10"),
    ] {
        let text = format!("claim = {claim}\ngame = 'Γ(1; n)'\n[range]\nn = 1");
        let error = Conjecture::parse("a.toml", &text).unwrap_err().to_string();
        assert!(error.contains(&format!("a.toml:{place}\n")), "{error}");
        assert!(error.contains(" ^^\n"), "{error}");
    }
}

#[test]
#[rustfmt::skip]
fn the_vocabulary_of_games() {
    assert_values(&[
        ("mex([])", "0"), ("mex(0, 1, 3)", "2"), ("mex([2, 0, 1, 1], -1, 10^18)", "3"), ("mex(i in 0..n: i div 2)", "6"),
        ("mex(i for i in 0..n if i != 4)", "4"), ("bitand(12, n)", "8"), ("bitor(h)", "15"), ("bitor([])", "0"),
        ("popcount(2^62 - 1) + popcount(0)", "62"), ("digits(1203, 10)", "[3,0,2,1]"), ("digits(0, 2)", "[]"),
        ("zeckendorf(100)", "[3,8,89]"), ("zeckendorf(0)", "[]"), ("zeckendorf(1)", "[1]"),
        ("sum(zeckendorf(9223372036854775807))", "9223372036854775807"), ("isqrt(10^18 - 1)", "999999999"),
        ("[log2(i) for i in 1..4]", "[0,1,1,2]"), ("binomial(66, 33)", "7219428434016265740"),
        ("[binomial(k, i) for i in -1..4]", "[0,1,3,3,1,0]"), ("valuation(-72, 6) + valuation(7, 2)", "2"),
        ("a | n and -5 | n and 0 | 0 and not 0 | n and not n | a and k | n + 2", "true"),
        ("[i * j for i in 1..k, j in i..k if i + j != 4]", "[1,2,6,9]"), ("{x mod 7 for x in h}", "[0,1]"),
        ("sorted([3, 1/2, 3, -1])", "[-1,1/2,3,3]"), ("append(h, 2, [3])", "[1,8,7,2,[3]]"),
        ("replace(h, 2, 0)", "[1,0,7]"), ("replace(1..3, 3, n)", "[1,2,10]"),
    ]);
    assert_errors(&[
        ("mex(1/2)", "an integer"), ("bitand([])", "empty"), ("bitor(1, -1)", "negative"), ("popcount(-1)", "at least 0"),
        ("digits(n, 1)", "at least 2"), ("log2(0)", "at least 1"), ("valuation(0, 2)", "no valuation"),
        ("binomial(67, 33)", "overflows"), ("binomial(10^18, 10^17)", "overflows"), ("n/m | 5", "an integer"),
        ("replace(h, 4, 0)", "no item 4"), ("append(1..10^6, 0)", "too large"), ("sorted(1..10^18)", "too large"),
        ("mex(0..10^7)", "too large"),
    ]);
}

#[test]
#[rustfmt::skip]
fn roots_are_exact() {
    assert_values(&[
        ("[floor(i * phi) for i in 1..8]", "[1,3,4,6,8,9,11,12]"), ("[floor(-phi), ceil(-phi), ceil(phi)]", "[-2,-1,2]"),
        ("phi^2 == phi + 1 and 1/phi == phi - 1 and phi == (1 + sqrt(5))/2", "true"),
        ("(phi^80 - (-phi)^-80) / sqrt(5) == fib(80)", "true"),
        // Fibonacci numbers come nearest to an integer, and far nearer than a double can tell.
        ("all(i in 2..88: floor(fib(i) * phi) == fib(i + 1) - (if even(i) then 1 else 0))", "true"),
        ("floor(10^18 * sqrt(2))", "1414213562373095048"), ("sqrt(9/4) + sqrt(0)", "3/2"),
        ("sqrt(8) - 2sqrt(2)", "0"), ("sqrt(2) * sqrt(3) == sqrt(6) and sqrt(6) / sqrt(3) == sqrt(2)", "true"),
        ("sqrt(2) < phi < sqrt(3) and -sqrt(3) < -phi and 1 - sqrt(2) < sqrt(3) and phi != sqrt(2)", "true"),
        ("floor(max(phi, 3/2) * 100) + floor(abs(1 - phi) * 10)", "167"), ("phi in 1..2", "false"),
    ]);
    assert_errors(&[
        ("phi", "round it"), ("sqrt(-1)", "no square root"), ("floor(sqrt(phi))", "irrational"),
        ("floor(sqrt(2) + sqrt(3))", "different roots"), ("phi mod 2", "an integer"), ("P(nim(phi))", "an integer"),
        ("floor(phi / 0)", "division by zero"), ("floor(phi^200)", "overflows"), ("2^phi > 1", "an integer"),
    ]);
}

#[test]
fn a_list_of_games_is_solved_together() {
    assert_values(&[
        ("[i for i in 1..20 if P(Γ(1, 2; i))]", "[1,3,7]"),
        ("mex(grundy(g) for g in options(nim(h))) == xor(h)", "true"),
    ]);
    assert_errors(&[
        ("[i for i]", "runs over"),
        ("all(i >= 1: true)", "runs over"),
    ]);
}

#[test]
fn a_recurrence_goes_on_through_a_long_range() {
    let lines = [("claim", "g(n) == 0 <=> n ≡ 0, 2 (mod 7)")];
    let define = "[define]\n'g(x)' = 'mex(g(x - s) for s in {1, 3, 4} if s <= x)'";
    let checked = crate::check(&(file(&lines, &[("n", "20000..60000")]) + define));
    assert_eq!(
        (checked.report.checked, checked.report.failures),
        (40_001, 0)
    );
}

#[test]
fn a_name_of_the_file_hides_a_new_built_in() {
    let lines = [("value", "phi + digits(2) + mex + v_2 + sqrt(4)")];
    let define = "[define]\n'digits(x)' = '10x'\nmex = 100\nv_2 = 1000\n'sqrt(x)' = '0'";
    let checked = crate::check(&(file(&lines, &[("phi", "1")]) + define));
    assert_eq!(checked.rows[0].1, Entry::Value(1121.into()));
}
