//! m-Modular Nim and its relatives.

use crate::games::{fixed_modular, heaps, modular, remainder};
use crate::{out_of_reach, proved, refuted};

fn xor_and_sum(count: usize) {
    let (names, xor, sum) = (
        heaps(count, ", "),
        heaps(count, " xor "),
        heaps(count, " + "),
    );
    let claim = format!(
        "m {names} | m mod 2 == 1 | P modular(m, {names}) <=> {xor} == 0 and {sum} < 2 * m"
    );
    proved(&claim, &[modular(count)]);
}

#[test]
fn odd_m_on_two_and_three_heaps() {
    proved(
        "m a b | m mod 2 == 1 and a <= b | P modular(m, a, b) <=> a == b and a < m",
        &[modular(2)],
    );
    xor_and_sum(3);
}

#[test]
fn odd_m_on_four_heaps() {
    xor_and_sum(4);
}

#[test]
#[ignore = "takes seconds"]
fn odd_m_on_five_heaps() {
    xor_and_sum(5);
}

#[test]
fn odd_m_on_two_heaps_in_misere_play() {
    let listed = "[a == 0 or 2 * a == m + 1 or a == m + 1] and b == a + 1
        or a == b and 2 <= a and a <= m and 2 * a != m + 1 and 2 * a != m + 3";
    proved(
        &format!(
            "m a b | 3 <= m and m mod 2 == 1 and a <= b | misere modular(m, a, b) <=> {listed}"
        ),
        &[modular(2)],
    );
}

/// (a, b) with a ≤ b is a P-position on two heaps, where v2(m) = `i`.
fn pair(i: u32, a: &str, b: &str) -> String {
    let stretch = |j: u32| {
        let end = if j < i {
            format!("2 * {a} < {} * m", j + 1)
        } else {
            "true".into()
        };
        format!(
            "{j} * m <= 2 * {a} and {end} and ({a} - {j} * m div 2) xor ({b} - {j} * m div 2) == {}",
            (1 << j) - 1
        )
    };
    let stretches: Vec<String> = (0..=i).map(stretch).collect();
    format!("[2 * {b} < {} * m and [{}]]", i + 2, stretches.join(" or "))
}

#[test]
fn two_heaps_when_v2_of_m_is_1_or_2() {
    two_heaps(1);
    two_heaps(2);
}

#[test]
#[ignore = "takes seconds"]
fn two_heaps_when_v2_of_m_is_3() {
    two_heaps(3);
}

fn two_heaps(i: u32) {
    let hypothesis = format!("m mod {} == {} and a <= b", 2 << i, 1 << i);
    proved(
        &format!(
            "m a b | {hypothesis} | P modular(m, a, b) <=> {}",
            pair(i, "a", "b")
        ),
        &[modular(2)],
    );
    let misere = "a <= 1 and a + b == 1 or 1 < a and 2 * a <= m + 2 and a == b or m + 2 < 2 * a and P modular(m, a, b)";
    proved(
        &format!("m a b | {hypothesis} | misere modular(m, a, b) <=> {misere}"),
        &[modular(2)],
    );
}

fn three_heaps(i: u32) {
    let place = "(if least_bit a < least_bit b then least_bit b else least_bit a)";
    let high = format!("(a + b - (a + b) bitand ({place} - 1))");
    let listed = format!(
        "a + b + c < m and a xor b xor c == 0 or m <= a + b + c and a + b + c < 2 * m and a xor b xor c == 1
         or 2 * m <= a + b + c and [a == 0 and {} or 0 < a and a xor b == a + b and {high} < m and m <= a + b
            and a + b + c == m + 2 * {high} + 3]",
        pair(i, "b", "c")
    );
    let hypothesis = format!("m mod {} == {} and a <= b and b <= c", 2 << i, 1 << i);
    proved(
        &format!("m a b c | {hypothesis} | P modular(m, a, b, c) <=> {listed}"),
        &[modular(3)],
    );
}

#[test]
#[ignore = "takes seconds"]
fn three_heaps_when_v2_of_m_is_2() {
    three_heaps(2);
}

#[test]
#[ignore = "takes seconds"]
fn three_heaps_when_v2_of_m_is_3() {
    three_heaps(3);
}

#[test]
fn three_heaps_when_v2_of_m_is_1_have_no_automaton_in_reach() {
    let reason = out_of_reach(
        "m a b c | m mod 4 == 2 and P modular(m, a, b, c) | a + b + c < 9 * m",
        &[modular(3)],
    );
    assert!(
        reason.starts_with("no automaton was found for the P-positions of modular in base 2"),
        "{reason}"
    );
}

#[test]
fn one_fixed_m() {
    let odd = "a mod 2 == 1 and b mod 2 == 1 and c mod 2 == 1";
    let claim = |m| format!("a b c | {odd} and P modular({m}, a, b, c) | a + b + c <= 2 * {m} + 3");
    proved(&claim(46), &[modular(3)]);
    assert_eq!(refuted(&claim(50), &[modular(3)]).iter().sum::<u64>(), 123);
    proved(
        "a b c d | P modular(10, a, b, c, d) and 2 divides a + b + c + d | a + b + c + d < 10",
        &[modular(4)],
    );
    proved(
        "a b c | P modular(a, b, c) and 2 divides a + b + c | a + b + c < 6",
        &[fixed_modular(6, 3)],
    );
}

#[test]
fn taking_a_remainder() {
    proved(
        "a b c d | true | P extended(a, b, c, d) <=> a xor b xor c xor d == 0",
        &[remainder(6, 3, 4)],
    );
    for (m, r) in [(3, 1), (4, 2), (5, 1), (7, 4)] {
        let claim = format!(
            "a b | {m} * 3 <= a and a <= b | P extended(a, b) <=> P extended(a + {m}, b + {m})"
        );
        proved(&claim, &[remainder(m, r, 2)]);
    }
}
