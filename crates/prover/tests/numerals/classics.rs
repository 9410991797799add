//! Known theorems about heap games.

use modnim_checker::claim::Numerals;
use modnim_prover::numerals::Origin;

use crate::games::{amalgamation, circular, heaps, nim, taking, wythoff, wythoff_if};
use crate::text::rule;
use crate::{out_of_reach, proved};

#[test]
fn bouton() {
    for count in 1..=6 {
        let (names, xor) = (heaps(count, ", "), heaps(count, " xor "));
        let proof = proved(
            &format!("{names} | true | P nim({names}) <=> {xor} == 0"),
            &[nim(count)],
        );
        assert_eq!(
            (proof.solved[0].states, proof.solved[0].origin),
            (1, Origin::Claim)
        );
    }
}

#[test]
fn nim_in_misere_play_and_its_grundy_values() {
    let small = "x < 2 and y < 2 and z < 2";
    proved(
        &format!(
            "x y z | true | misere nim(x, y, z) <=> x xor y xor z == if {small} then 1 else 0"
        ),
        &[nim(3)],
    );
    proved(
        "x y z | x <= y and y <= z | G nim(x, y, z) == x xor y xor z",
        &[nim(3)],
    );
}

#[test]
fn lasker() {
    let lasker = rule("l(n): l(k) for k if k < n; l(i) + l(n - i) for i if 0 < i and i < n");
    proved(
        "n | 1 <= n | G l(n) == if 4 divides n then n - 1 else if n mod 4 == 3 then n + 1 else n",
        &[lasker],
    );
}

#[test]
fn moore() {
    let pairs = [[1, 2], [1, 3], [1, 4], [2, 3], [2, 4], [3, 4]].map(Vec::from);
    let columns = "all p: (bit(a, p) + bit(b, p) + bit(c, p) + bit(d, p)) mod 3 == 0";
    let claim =
        format!("a b c d | a <= b and b <= c and c <= d | P moore(a, b, c, d) <=> {columns}");
    proved(&claim, &[taking("moore", 4, &pairs)]);
}

#[test]
fn circular_nim() {
    proved(
        "a b c d | true | P circular(a, b, c, d) <=> a == c and b == d",
        &[circular(4, 2)],
    );
    let claim =
        "a b c d e f | true | P circular(a, b, c, d, e, f) <=> a + b == d + e and b + c == e + f";
    proved(claim, &[circular(6, 3)]);
}

#[test]
fn wythoffs_pairs() {
    let proof = proved(
        "x y | x <= y | P w(x, y) <=> x == phi (y - x)",
        &[wythoff()],
    );
    assert_eq!(
        (proof.numerals, proof.solved[0].origin),
        (Numerals::Fibonacci, Origin::Claim)
    );
}

#[test]
fn wythoff_that_leaves_at_least_k() {
    let game = rule(
        "w(k; x, y): w(k, z, y) for z if z < x; w(k, x, z) for z if z < y;
         w(k, x - t, y - t) for t if 0 < t and k <= x - t and k <= y - t",
    );
    let pairs = "x == y and x < k or [any n: x == phi n + k and y == phi n + n + k]";
    proved(
        &format!("k x y | x <= y | P w(k, x, y) <=> {pairs}"),
        &[game],
    );
}

#[test]
fn two_wythoff() {
    let game = rule(
        "w(x, y): w(z, y) for z if z < x; w(x, z) for z if z < y;
         w(x - k, y - l) for k l if 0 < k and 0 < l and k <= l + 1 and l <= k + 1",
    );
    let proof = proved(
        "x y | x <= y | P w(x, y) <=> any n: x == root2 n and y == x + 2 * n",
        &[game],
    );
    assert_eq!(proof.numerals, Numerals::Pell);
}

#[test]
fn wythoff_that_ends_at_two_tokens_is_learned() {
    let pairs =
        "x == 3 and y == 6 or x == 4 and y == 8 or x == 5 and y == 10 or x == 7 and y == 13";
    let start = format!("3 <= x and x <= 8 and x <= y => [P w(x, y) <=> {pairs}]");
    let claim = format!("x y | true | [any z: P w(x, z)] and [{start}]");
    let proof = proved(&claim, &[wythoff_if("2 < x + y", "2 < x + y")]);
    assert_eq!(
        (proof.numerals, proof.solved[0].states),
        (Numerals::Fibonacci, 28)
    );
}

#[test]
fn fibonacci_nim() {
    let game = rule("f(n, r): f(n - k, 2 * k) for k if 0 < k and k <= r");
    proved(
        "n r | true | P f(n, r) <=> n == 0 or r < least_fibonacci n",
        &[game],
    );
}

#[test]
fn restricted_amalgamation_nim() {
    let proof = proved(
        "x y z | true | G a(x, y, z) div 2 == (x xor y xor z) div 2",
        &[amalgamation()],
    );
    assert_eq!(proof.solved[0].measure.len(), 2);
}

#[test]
fn grundys_game_is_out_of_reach() {
    let game = rule("g(n): g(i) + g(n - i) for i if 0 < i and 2 * i < n");
    let reason = out_of_reach("n | 1222 < n | not P g(n)", &[game]);
    assert!(
        reason.starts_with("no automaton was found for the Grundy values of g in base 2"),
        "{reason}"
    );
}

#[test]
fn euclids_game_is_out_of_reach() {
    let game = rule("e(x, y): e(x, z) for z if 0 < z and z < y and x divides y - z");
    let reason = out_of_reach("x | true | P e(x, x)", &[game]);
    assert!(
        reason.ends_with("is out of reach: the divisor is not a constant"),
        "{reason}"
    );
}
