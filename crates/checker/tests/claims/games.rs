//! Known theorems on heap games, as arguments.

use modnim_checker::claim::*;

use crate::build::*;

fn heaps(count: usize) -> Vec<String> {
    (1..=count).map(|i| format!("x{i}")).collect()
}

/// P ⇔ `candidate` everywhere.
pub fn outcome(rule: Rule, numerals: Numerals, question: Question, candidate: &str) -> Argument {
    let arguments = Vec::from_iter(rule.arguments().cloned()).join(" ");
    let atom = if question == Question::Misere {
        "misere"
    } else {
        "P"
    };
    let conclusion = format!("(iff ({atom} ({} {arguments})) {candidate})", rule.name);
    Argument {
        evidence: Evidence::Numerals(numerals, vec![solution(&rule, question, candidate)]),
        claim: claim(&arguments, "true", &conclusion, &[rule]),
    }
}

pub fn solutions(argument: &mut Argument) -> &mut Vec<Solution> {
    match &mut argument.evidence {
        Evidence::Numerals(_, solutions) => solutions,
        _ => panic!("expected solutions"),
    }
}

/// A move takes tokens from the heaps of one of `groups`.
pub fn groups(count: usize, groups: impl Iterator<Item = Vec<usize>>) -> Rule {
    let option = |group: Vec<usize>| {
        let taken = Vec::from_iter(group.iter().map(|i| format!("k{i}"))).join(" ");
        let mut left = heaps(count);
        group
            .iter()
            .for_each(|&i| left[i] = format!("(- {} k{i})", left[i]));
        format!("{taken} | (< 0 (+ {taken})) | (g {})", left.join(" "))
    };
    rule(
        &format!("g; {}", heaps(count).join(" ")),
        &Vec::from_iter(groups.map(option)),
    )
}

pub fn nim(count: usize) -> Rule {
    groups(count, (0..count).map(|i| vec![i]))
}

pub fn bouton(count: usize) -> Argument {
    let zero = format!("(= (xor {}) 0)", heaps(count).join(" "));
    outcome(nim(count), Numerals::Base(2), Question::Normal, &zero)
}

pub fn misere_nim() -> Argument {
    let candidate = "(= (xor x1 x2 x3) (if (and (< x1 2) (< x2 2) (< x3 2)) 1 0))";
    outcome(nim(3), Numerals::Base(2), Question::Misere, candidate)
}

pub fn moore() -> Argument {
    let pairs = (0..4).flat_map(|i| (0..i).map(move |j| vec![j, i]));
    let columns =
        "(all p (divides 3 (+ (digit 2 x1 p) (digit 2 x2 p) (digit 2 x3 p) (digit 2 x4 p))))";
    outcome(
        groups(4, pairs),
        Numerals::Base(2),
        Question::Normal,
        columns,
    )
}

pub fn circular() -> Argument {
    let rule = groups(6, (0..6).map(|i| vec![i, (i + 1) % 6, (i + 2) % 6]));
    let sums = "(and (= (+ x1 x2) (+ x4 x5)) (= (+ x2 x3) (+ x5 x6)))";
    outcome(rule, Numerals::Base(2), Question::Normal, sums)
}

pub fn wythoff() -> Argument {
    let options = [
        "k | (<= 1 k) | (w (- x k) y)",
        "k | (<= 1 k) | (w x (- y k))",
        "k | (and (<= 1 k) (<= k (if (< x y) x y))) | (w (- x k) (- y k))",
    ];
    let pairs = "(or (= x (phi (- y x))) (= y (phi (- x y))))";
    outcome(
        rule("w; x y", &options),
        Numerals::Fibonacci,
        Question::Normal,
        pairs,
    )
}

pub fn wythoff_k() -> Argument {
    let options = [
        "j | (<= 1 j) | (w k (- x j) y)",
        "j | (<= 1 j) | (w k x (- y j))",
        "j | (and (<= 1 j) (<= k (- x j)) (<= k (- y j))) | (w k (- x j) (- y j))",
    ];
    let pairs = "(or (and (= x y) (< x k))
        (any n (and (= x (+ (phi n) k)) (= y (+ x n))))
        (any n (and (= y (+ (phi n) k)) (= x (+ y n)))))";
    outcome(
        rule("w k; x y", &options),
        Numerals::Fibonacci,
        Question::Normal,
        pairs,
    )
}

pub fn two_wythoff() -> Argument {
    let options = [
        "k | (<= 1 k) | (w (- x k) y)",
        "k | (<= 1 k) | (w x (- y k))",
        "k l | (and (< 0 k) (< 0 l) (<= (- k l) 1) (<= (- l k) 1)) | (w (- x k) (- y l))",
    ];
    let pairs =
        "(any n (or (and (= x (root2 n)) (= y (+ x n n))) (and (= y (root2 n)) (= x (+ y n n)))))";
    outcome(
        rule("w; x y", &options),
        Numerals::Pell,
        Question::Normal,
        pairs,
    )
}

pub fn fibonacci_nim() -> Argument {
    let rule = rule(
        "f; n r",
        &["k | (and (<= 1 k) (<= k r)) | (f (- n k) (* 2 k))"],
    );
    let candidate = "(or (= n 0) (< r (least fibonacci n)))";
    let mut argument = outcome(rule, Numerals::Fibonacci, Question::Normal, candidate);
    solutions(&mut argument)[0].measure = vec![term("n")];
    argument
}

pub fn lasker() -> Argument {
    let options = [
        "k | (<= 1 k) | (l (- n k))",
        "i | (and (< 0 i) (< i n)) | (l i) (l (- n i))",
    ];
    let rule = rule("l; n", &options);
    let value = "(if (= n 0) 0 (if (divides 4 n) (- n 1) (if (= (mod n 4) 3) (+ n 1) n)))";
    let solution = solution(&rule, Question::Grundy, &format!("(= value {value})"));
    Argument {
        claim: claim("n", "true", &format!("(= (grundy (l n)) {value})"), &[rule]),
        evidence: Evidence::Numerals(Numerals::Base(2), vec![solution]),
    }
}

pub fn modular(
    count: usize,
    question: Question,
    domain: &str,
    candidate: &str,
    multiples: u8,
) -> Argument {
    let rule = Rule::modular_nim("g", count);
    let mut argument = outcome(rule, Numerals::Base(2), question, candidate);
    argument.claim.hypothesis = formula(domain);
    let solution = &mut solutions(&mut argument)[0];
    (solution.domain, solution.multiples) = (formula(domain), Some(multiples));
    argument
}

pub fn xor_and_sum(count: usize) -> Argument {
    let all = heaps(count).join(" ");
    let candidate = format!("(and (= (xor {all}) 0) (< (+ {all}) (* 2 m)))");
    modular(
        count,
        Question::Normal,
        "(= (mod m 2) 1)",
        &candidate,
        (2 * count as u8 - 2).max(3),
    )
}

pub fn misere_modular() -> Argument {
    let listed = |a: &str, b: &str| {
        format!(
            "(and (or (= {a} 0) (= (* 2 {a}) (+ m 1)) (= {a} (+ m 1))) (= {b} (+ {a} 1)))
             (and (= {a} {b}) (<= 2 {a}) (<= {a} m) (not (= (* 2 {a}) (+ m 1))) (not (= (* 2 {a}) (+ m 3))))"
        )
    };
    let candidate = format!("(or {} {})", listed("x1", "x2"), listed("x2", "x1"));
    modular(
        2,
        Question::Misere,
        "(and (= (mod m 2) 1) (<= 3 m))",
        &candidate,
        6,
    )
}

/// Subtraction {1, c} has period 2 for odd c, and c + 1 for even c.
pub fn one_and_c() -> Argument {
    let rule = rule(
        "s c; n",
        &[" | true | (s c (- n 1))", " | true | (s c (- n c))"],
    );
    let place = "(if (< n (+ c 1)) n (- n (+ c 1)))";
    let value = format!("(if (divides 2 c) (if (= {place} c) 2 (mod {place} 2)) (mod n 2))");
    let period = "(if (divides 2 c) (+ c 1) 2)";
    let solution = Solution {
        domain: formula("(and (<= 1 c) (<= n (+ c c 1)))"),
        repeat: Some(Repeat {
            start: term("0"),
            period: term("(+ c 1)"),
        }),
        ..solution(&rule, Question::Grundy, &format!("(= value {value})"))
    };
    let sequence = "n 0 grundy (s c n)";
    let conclusion = format!("(and (= (period {sequence}) {period}) (= (preperiod {sequence}) 0))");
    Argument {
        claim: claim("c", "(<= 1 c)", &conclusion, &[rule]),
        evidence: Evidence::Numerals(Numerals::Base(2), vec![solution]),
    }
}

/// A user's own Kayles, by the window of 0.77.
pub fn kayles() -> Argument {
    let option = "k i | (and (<= 1 k) (<= k 2)) | (kayles i) (kayles (- n (+ k i)))";
    let conclusion = "(and (iff (P (kayles n)) (= n 0)) (= (period j 0 grundy (kayles j)) 12))";
    let window = Window {
        rule: Some("kayles".into()),
        ..window("0.77", [71, 12, 0])
    };
    Argument {
        claim: claim("n", "true", conclusion, &[rule("kayles; n", &[option])]),
        evidence: Evidence::Periods(vec![window]),
    }
}
