//! Random claims and rules, against brute force.

use fastrand::Rng;
use modnim_checker::claim::*;
use modnim_checker::{Certified, Refusal};

use crate::build::*;
use crate::games::solutions;
use crate::oracle::{Missing, Oracle, points};

const NUMERALS: [(Numerals, &str); 5] = [
    (Numerals::Base(2), "2"),
    (Numerals::Base(2), "2"),
    (Numerals::Base(3), "3"),
    (Numerals::Fibonacci, "fibonacci"),
    (Numerals::Pell, "pell"),
];

/// `MODNIM_ROUNDS=20` makes a test twenty times as long.
pub fn rounds(usual: u64) -> u64 {
    usual * std::env::var("MODNIM_ROUNDS").map_or(1, |factor| factor.parse().unwrap())
}

/// Writes formulas. Without `numerals` they are for periods.
struct Writer {
    random: Rng,
    numerals: Option<&'static str>,
    leaves: Vec<String>,
}

impl Writer {
    fn term(&mut self, depth: u32) -> String {
        let small = self.random.i64(-3..6);
        if depth == 0 {
            let leaf = self.leaves.get(self.random.usize(..=self.leaves.len()));
            return leaf.cloned().unwrap_or(small.to_string());
        }
        let (s, t, c) = (self.term(depth - 1), self.term(0), self.random.i64(1..4));
        match (self.random.u8(..11), self.numerals) {
            (0, _) => format!("(+ {s} {t})"),
            (1, _) => format!("(- {t} {s})"),
            (2, _) => format!("(* {} {s})", small % 3),
            (3, None | Some("2" | "3")) => format!("(div (- {s} 2) {c})"),
            (3, _) => format!("(div {} {c})", self.term(0)),
            (4, _) => format!("(mod (- 1 {s}) {c})"),
            (5, _) => format!("(if {} {s} {t})", self.formula(0)),
            (6 | 7, None) => format!(
                "(grundy (heap {} {s}))",
                ["0.77", "but:1,3"][c as usize % 2]
            ),
            (6, Some(numerals)) => format!("(least {numerals} {s})"),
            (7, Some(numerals)) => format!("(digit {numerals} {s} {t})"),
            (8 | 9, Some("2")) => {
                format!("({} {s} {t})", ["xor", "bitand", "bitor"][c as usize - 1])
            }
            (8, Some("fibonacci")) => format!("(phi (- {t} {c}))"),
            (8, Some("pell")) => format!("(root2 (- {t} {c}))"),
            _ => s,
        }
    }

    fn formula(&mut self, depth: u32) -> String {
        let kind = self.random.u8(..if depth == 0 { 4 } else { 10 });
        if kind < 3 {
            let (s, t) = (self.term(depth.min(2)), self.term(0));
            return format!("({} {s} {t})", ["=", "<=", "<"][kind as usize]);
        } else if kind == 3 {
            return format!(
                "(divides {} {})",
                self.random.i64(-2..5),
                self.term(depth.min(1))
            );
        } else if kind > 7 && self.numerals.is_some() {
            self.leaves.push("k".into());
            let (body, end) = (self.formula(depth - 1), self.random.u8(..5));
            self.leaves.pop();
            return match kind {
                8 => format!("(any k (and (< k {end}) {body}))"),
                _ => format!("(all k (=> (< k {end}) {body}))"),
            };
        }
        let (f, g) = (self.formula(depth - 1), self.formula(depth - 1));
        format!(
            "({} {f} {g})",
            ["and", "or", "iff", "=>"][kind as usize % 4]
        )
    }
}

/// Holds `result` to the first of `points` at which the claim is not true, and says which kind it is.
#[track_caller]
fn compare(claim: &Claim, points: Vec<Vec<i128>>, result: Result<Certified, Refusal>) -> usize {
    let mut oracle = Oracle::new(&claim.rules, 5);
    for point in points {
        let values = point.iter().map(|&x| x as u128).collect();
        let (kind, expected) = match oracle.claim(claim, &point) {
            Ok(true) => continue,
            Ok(false) => (1, Refusal::False { claim: 0, values }),
            Err(Missing::Undefined) => (2, Refusal::Undefined { claim: 0, values }),
            Err(Missing::Beyond) => return 3,
        };
        assert_eq!(result.err(), Some(expected), "{claim}");
        return kind;
    }
    assert_eq!(result.err(), None, "{claim}");
    0
}

#[test]
fn formulas_by_numerals() {
    let mut counts = [0; 4];
    for seed in 0..rounds(400) {
        let (numerals, name) = NUMERALS[seed as usize % 5];
        let mut writer = Writer {
            random: Rng::with_seed(seed),
            numerals: Some(name),
            leaves: vec!["x".into(), "y".into()],
        };
        let low = if seed % 7 == 0 {
            writer.random.i128(..1 << 40).rem_euclid(1 << 40)
        } else {
            0
        };
        let hypothesis = format!("(and (<= {low} x) (< x (+ {low} 9)) (< y 9))");
        let claim = claim("x y", &hypothesis, &writer.formula(2), &[]);
        let evidence = Evidence::Numerals(numerals, Vec::new());
        let result = check(&Argument {
            claim: claim.clone(),
            evidence,
        });
        let points = points(2, 9)
            .iter()
            .map(|p| vec![low + p[0], p[1]])
            .collect();
        counts[compare(&claim, points, result)] += 1;
    }
    assert!(
        counts[..3].iter().all(|&count| count > 10) && counts[3] == 0,
        "{counts:?}"
    );
}

/// A formula that brute force finds true at first is given one fault, far out.
#[test]
fn formulas_by_periods() {
    let windows = vec![window("0.77", [71, 12, 0]), window("but:1,3", [0, 4, 2])];
    let mut counts = [0; 4];
    for seed in 0..rounds(1000) {
        let mut writer = Writer {
            random: Rng::with_seed(seed),
            numerals: None,
            leaves: vec!["n".into(), "(- 40 n)".into(), "(+ n n 50)".into()],
        };
        let (low, conclusion) = (writer.random.u8(..45), writer.formula(3));
        let mut argument = Argument {
            claim: claim(
                "n",
                &format!("(and (<= {low} n) (< n 90))"),
                &conclusion,
                &[],
            ),
            evidence: Evidence::Periods(windows.clone()),
        };
        counts[compare(&argument.claim, points(1, 90), check(&argument))] += 1;

        argument.claim.hypothesis = formula(&format!("(<= {low} n)"));
        if check(&argument).is_ok() {
            compare(&argument.claim, points(1, 200), check(&argument));
            let far = writer.random.u64(1 << 40..1 << 50).into();
            argument.claim.conclusion = formula(&format!("(iff {conclusion} (not (= n {far})))"));
            assert_eq!(counterexample(check(&argument)), Some(vec![far]));
        }
    }
    assert!(counts[..3].iter().all(|&count| count > 10), "{counts:?}");
}

fn random_rule(writer: &mut Writer, sums: bool) -> Rule {
    let option = |_| {
        let (c, d) = (writer.random.u8(..3), writer.random.u8(..3));
        let components = match writer.random.u8(..if sums { 7 } else { 5 }) {
            0 => format!("(g (- x (+ k 1)) (- y {c}))"),
            1 => format!("(g (- y (+ k 1)) (- x (* {c} k)))"),
            2 => format!("(g (- x {}) (+ y {c}))", c + d + 1),
            3 => "(g (div (- x 1) 2) y)".into(),
            4 => String::new(),
            5 => format!("(g k 0) (g (- x (+ k 1)) (- y {d}))"),
            _ => "(g (- x 1) 0) (g 0 (- y 1)) (g 0 0)".into(),
        };
        let (bound, residue) = (writer.random.u8(..9), writer.random.u8(1..4));
        format!("k | (and (< k {bound}) (divides {residue} (+ k (* {d} x) y))) | {components}")
    };
    rule("g; x y", &Vec::from_iter((0..3).map(option)))
}

/// On the positions with few tokens, the true table is accepted and no other. The fault is planted far
/// out, at one value of a setting that the game ignores.
#[test]
fn rules_on_a_triangle() {
    let triangle = Vec::from_iter(points(2, 6).into_iter().filter(|p| p[0] + p[1] < 6));
    for seed in 0..rounds(120) {
        let (numerals, name) = NUMERALS[seed as usize % 5];
        let question = [Question::Normal, Question::Misere, Question::Grundy][seed as usize % 3];
        let mut writer = Writer {
            random: Rng::with_seed(seed),
            numerals: None,
            leaves: Vec::new(),
        };
        let mut rule = random_rule(&mut writer, question == Question::Grundy && name == "2");
        let rules = [rule.clone()];
        let mut oracle = Oracle::new(&rules, 9);
        let mut table = Vec::from_iter(
            triangle
                .iter()
                .map(|p| oracle.position("g", p, question).unwrap()),
        );
        let candidate = |table: &[i128]| {
            let row = |(p, value): (&Vec<i128>, &i128)| match question {
                Question::Grundy => {
                    format!("(and (= x {}) (= y {}) (= value {value}))", p[0], p[1])
                }
                _ => format!("(and (= x {}) (= y {}) (= 0 {value}))", p[0], p[1]),
            };
            format!(
                "(or {})",
                String::from_iter(triangle.iter().zip(table).map(row))
            )
        };
        rule.settings.push("s".into());
        for to in rule
            .options
            .iter_mut()
            .flat_map(|option| &mut option.components)
        {
            to.arguments.insert(0, term("s"));
        }
        let right = candidate(&table);
        let solution = Solution {
            domain: formula("(< (+ x y) 6)"),
            ..solution(&rule, question, &right)
        };
        let mut argument = Argument {
            claim: claim("", "true", "true", &[rule]),
            evidence: Evidence::Numerals(numerals, vec![solution]),
        };
        assert_eq!(check(&argument).err(), None, "{}", argument.claim);

        table[writer.random.usize(..triangle.len())] ^= 1;
        let (far, wrong) = (writer.random.u32(1 << 20..), candidate(&table));
        let planted = format!("(or (and (= s {far}) {wrong}) (and (not (= s {far})) {right}))");
        solutions(&mut argument)[0].candidate = formula(&planted);
        let Err(Refusal::Unsolved { values, .. }) = check(&argument) else {
            panic!("{}", argument.claim);
        };
        assert_eq!(values[0], far.into());
    }
}
