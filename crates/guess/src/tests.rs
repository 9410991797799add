use modnim_conjecture::Options;

use super::*;
use crate::claim::joined;
use crate::formula::Formula;

/// SplitMix64.
struct Dice(u64);

impl Dice {
    fn below(&mut self, bound: i128) -> i128 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let z = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        i128::from(z ^ (z >> 31)) % bound
    }
}

type Noise = fn(&mut Dice, i128) -> Formula;

const NOISES: [(&str, Noise); 6] = [
    ("a fair coin", |dice, _| Formula::Truth(dice.below(2) == 0)),
    ("0, 1 or 2", |dice, _| Formula::number(dice.below(3), 1)),
    ("n plus a coin", |dice, n| {
        Formula::number(n + dice.below(2), 1)
    }),
    ("n times a coin", |dice, n| {
        Formula::number(n * dice.below(2), 1)
    }),
    ("P one time in 5", |dice, _| {
        Formula::Truth(dice.below(5) == 0)
    }),
    ("P one time in 20", |dice, _| {
        Formula::Truth(dice.below(20) == 0)
    }),
];

/// How many of `trials` rows of noise get a pattern, leaving out rows that are constant.
fn false_positives(noise: Noise, points: i128, trials: u64) -> usize {
    let mut dice = Dice(1);
    let rows = (0..trials).map(|_| Vec::from_iter((1..=points).map(|n| (n, noise(&mut dice, n)))));
    rows.filter(|row| row.iter().any(|(_, shown)| *shown != row[0].1) && fit::fit(row).is_some())
        .count()
}

#[test]
fn noise_has_no_pattern() {
    for (name, noise) in &NOISES[..5] {
        assert_eq!(false_positives(*noise, 100, 300), 0, "{name}");
    }
    assert!(false_positives(NOISES[0].1, 20, 1000) <= 5);
    assert!(false_positives(NOISES[5].1, 100, 300) <= 12);
}

#[test]
#[ignore = "prints the table of docs/guess.md"]
fn false_positives_in_ten_thousand_rows() {
    for (name, noise) in NOISES {
        let counts =
            [20, 50, 100, 200].map(|points| false_positives(noise, points, 10_000).to_string());
        println!("| {name} | {} |", counts.join(" | "));
    }
}

/// The file for `expression` over `n = range`.
fn guessed(
    session: &mut Session,
    expression: &str,
    range: &str,
    hypothesis: Option<&str>,
) -> Option<File> {
    let table = Conjecture::table(expression, &[("n".into(), range.into())], hypothesis).unwrap();
    guess(session, &table, Patience::default()).unwrap().file
}

#[test]
fn famous_sequences_have_no_pattern_at_any_length() {
    fn divisors(n: i128) -> i128 {
        (1..=n).filter(|d| n % d == 0).count() as i128
    }
    type Term = fn(i128) -> i128;
    let sequences: [(&str, Term); 9] = [
        ("primes", |n| (divisors(n) == 2).into()),
        ("squares", |n| (n.isqrt().pow(2) == n).into()),
        ("powers of 2", |n| (n.count_ones() == 1).into()),
        ("Thue-Morse", |n| (n.count_ones() % 2).into()),
        ("v2", |n| n.trailing_zeros().into()),
        ("log2", |n| n.ilog2().into()),
        ("square root", i128::isqrt),
        ("n^2", |n| n * n),
        ("divisors", divisors),
    ];
    let mut fitted = Vec::new();
    for (name, term) in sequences {
        let row = Vec::from_iter((1..=200).map(|n| (n, Formula::number(term(n), 1))));
        let lengths = (1..=row.len()).filter(|&length| fit::fit(&row[..length]).is_some());
        fitted.extend(lengths.map(|length| (name, length)));
    }
    assert_eq!(fitted, []);
}

#[test]
fn a_planted_pattern_is_found_and_holds_beyond_its_table() {
    let (mut dice, mut session) = (Dice(2), Session::new(Options::default()).unwrap());
    for trial in 0..200 {
        let (period, early, stride) = (1 + dice.below(12), dice.below(12), 1 + dice.below(3));
        let (first, values, skew) = (dice.below(9) - 4, 2 + dice.below(9), 2 + dice.below(3));
        let mut list = |length| joined((0..=length).map(|_| dice.below(values)));
        let step = format!("((n - {first}) div {stride})");
        let base = format!(
            "(if {step} < {early} then [{}][1 + {step}] else [{}][1 + ({step} mod {period})])",
            list(early),
            list(period)
        );
        let expression = match trial % 5 {
            0 => format!("{base} mod {skew} == 0"),
            1 => base,
            2 => format!("{base} - n/{skew}"),
            3 => format!("({base} mod 2) * n + 1"),
            _ => format!("[{base} mod 3]"),
        };
        let range = |points| format!("{first}..{} by {stride}", first + points * stride);
        let file = guessed(&mut session, &expression, &range(120), None).expect(&expression);
        let longer = file.conjecture.with_range("n", &range(200)).unwrap();
        let verdict = match longer.statement().prove {
            Some(_) => Verdict::Proved,
            None => Verdict::Holds,
        };
        assert_eq!(
            session.verify(&longer).unwrap().verdict,
            verdict,
            "{}",
            file.text
        );
    }
}

#[test]
fn claims_are_short() {
    let mut session = Session::new(Options::default()).unwrap();
    for (expression, hypothesis, claim) in [
        ("n mod 7 != 2", None, "value <=> n ≢ 2 (mod 7)"),
        ("n < 6", None, "value <=> n < 6"),
        ("n > 6", None, "value <=> n >= 7"),
        ("n > 6 or n == 2", None, "value <=> n == 2 or n >= 7"),
        (
            "odd(n) and n not in {9, 11, 17}",
            None,
            "value <=> odd(n) and n not in {9, 11, 17}",
        ),
        (
            "n mod 5 == 1 or n mod 7 == 0",
            None,
            "value <=> (n ≡ 1 (mod 5) or n ≡ 0 (mod 7))",
        ),
        (
            "n mod 3 == 0 and n mod 30 != 6",
            None,
            "value <=> n ≡ 0 (mod 3) and n ≢ 6 (mod 30)",
        ),
        (
            "n mod 7 != 1 and n != 7",
            Some("n mod 7 != 0 or n == 7"),
            "value <=> n ≢ 1 (mod 7) and n != 7",
        ),
        (
            "n div 2",
            None,
            "value == (if odd(n) then (n - 1)/2 else n/2)",
        ),
        (
            "2n + (n^2 mod 7)",
            None,
            "value == (if n ≡ 0 (mod 7) then 2n else if n ≡ 1, 6 (mod 7) then 2n + 1 else if n ≡ 3, 4 (mod 7) then 2n + 2 else 2n + 4)",
        ),
        (
            "n + (n mod 4)",
            None,
            "value == n + [0, 1, 2, 3][1 + (n mod 4)]",
        ),
    ] {
        let file = guessed(&mut session, expression, "1..150", hypothesis).expect(expression);
        let written = file.conjecture.statement().claim.as_ref().unwrap();
        assert_eq!(Vec::from_iter(written.split_whitespace()).join(" "), claim);
        assert!(
            file.text.lines().all(|line| line.chars().count() <= 112),
            "{}",
            file.text
        );
    }
}
