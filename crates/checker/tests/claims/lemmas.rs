//! Tubes that no prover would write, and forged lemmas, against brute force.

use fastrand::Rng;
use modnim_checker::claim::*;
use modnim_checker::{Certificate, Checker, Limits, Refusal, TubeValues};

use crate::build::*;

use crate::oracle::{Oracle, kotzig};
use crate::random::rounds;

/// Mostly the guard that accepts all, and otherwise any of two states.
fn guard(random: &mut Rng, width: u8) -> Guard {
    let states = if random.u8(..4) == 0 { 2 } else { 1 };
    let mut row = || {
        let edge = |ring| (states == 1 || random.u8(..8) > 0).then(|| (ring, random.u32(..states)));
        Vec::from_iter((0..1 << width).filter_map(edge))
    };
    Guard {
        next: (0..states).map(|_| row()).collect(),
        accepts: (0..states).map(|q| q == 0 || random.bool()).collect(),
    }
}

/// For a tube of width 1.
fn any_word() -> Guard {
    Guard {
        next: vec![vec![(0, 0), (1, 0)]],
        accepts: vec![true],
    }
}

fn tube(random: &mut Rng, width: u8, moves: Vec<[i32; 2]>) -> Tube {
    let zone = random.u8(1..=4 - width.min(2));
    let mut laps = || Vec::from_iter((0..random.u8(1..=4)).map(|_| guard(random, width)));
    Tube {
        guards: [laps(), laps()],
        width,
        twist: random.u8(..width),
        moves,
        lengths: Lengths::ALL,
        zone,
        kept: random.u8(..=2 * zone + 1),
        ahead: random.u8(..=zone),
        turns: Counter::default(),
        rings: Counter::default(),
    }
}

/// `None` if the check is too large for a test.
fn values(tube: &Tube, about: &Asked) -> Option<std::sync::Arc<TubeValues>> {
    let limits = Limits {
        memory: 4 << 20,
        ..Limits::default()
    };
    Checker::default().check_tube(tube, about, &limits).ok()
}

#[test]
fn any_tube_gives_only_true_values() {
    let (mut random, mut confirmed) = (Rng::with_seed(1), 0);
    for _ in 0..rounds(600) {
        let width = random.u8(1..=3);
        let reach = if width == 1 { 3 } else { 1 };
        let count = 2 + random.u8(..4) / 3;
        let moves = (0..count).map(|_| [random.i32(-1..=reach), random.i32(-1..=2)]);
        let moves = moves.collect();
        let tube = tube(&mut random, width, moves);
        let question = [Question::Normal, Question::Misere, Question::Grundy][random.usize(..3)];
        let about = Asked::Value(question, Game::Kotzig(Vec::new(), Term::Int(1)));
        let Some(values) = values(&tube, &about) else {
            continue;
        };
        let (k, twist) = (i128::from(width), i128::from(tube.twist));
        for length in 1..=18 / k {
            let next = |at: i128| {
                let to = |&[d, s]: &[i32; 2]| {
                    let ring = at / k + i128::from(d);
                    let row = at % k + i128::from(s) + twist * ring.div_euclid(length);
                    ring.rem_euclid(length) * k + row.rem_euclid(k)
                };
                Vec::from_iter(tube.moves.iter().map(to))
            };
            let opened = (0..).zip(next(0));
            let opened = opened.map(|(index, to)| (to, values.after(index, length as i64)));
            for (at, said) in opened.chain([(0, values.value(length as i64))]) {
                let Some(said) = said else { continue };
                let truth = kotzig::value(&next, question, at, 1 | 1 << at);
                assert_eq!(i128::from(said), truth, "{length}, {question:?}, {tube:?}");
                confirmed += usize::from(length > 2 * i128::from(tube.zone));
            }
        }
    }
    assert!(confirmed > 1500, "{confirmed}");
}

#[test]
fn any_tube_gives_only_true_verdicts_on_a_strategy() {
    let (mut random, mut confirmed) = (Rng::with_seed(2), [0, 0]);
    for _ in 0..rounds(1500) {
        let [a, b] = [[1, 2], [2, -1], [1, 3], [-2, 1], [-1, -2], [1, -1]][random.usize(..6)];
        let (c, m) = (random.i32(-3..9), random.u32(2..4));
        let seen = ["turn", "last", "travelled", "at", "n", "(- n travelled)"][random.usize(..6)];
        let test = match random.u8(..4) {
            0 => format!("(free {c})"),
            1 => format!("(<= {seen} {c})"),
            2 => format!("(= {seen} {c})"),
            _ => format!("(= (mod {seen} {m}) 1)"),
        };
        let play = match random.u8(..8) {
            0 => format!("(if {test} {a} {c})"),
            // Few rules win at all, and diamonds often do.
            1..4 => format!("(if (or (= turn 1) {test}) {a} (- {} last))", a + b),
            _ => format!("(if (and (free {a}) (or {test} (not (free {b})))) {a} {b})"),
        };
        let strategy = Strategy {
            steps: vec![Term::Int(a.into()), Term::Int(b.into())],
            size: term("n"),
            misere: random.bool(),
            first: random.bool(),
            play: term(&play),
        };
        let mut tube = tube(&mut random, 1, vec![[a, 0], [b, 0]]);
        // A win needs every defence followed, so some tubes get the rings and laps for that.
        if a.abs() + b.abs() <= 3 && random.bool() {
            let kept = if a * b < 0 { 3 } else { 2 };
            (tube.ahead, tube.kept, tube.zone) = (2, kept, kept);
            tube.guards = [(); 2].map(|()| vec![any_word(); 2 + random.usize(..2)]);
        }
        for counter in [&mut tube.turns, &mut tube.rings] {
            counter.exact = random.u32(..6);
            counter.modulus = [1, m][random.usize(..2)];
        }
        tube.lengths = Lengths {
            from: random.i64(1..14),
            to: random.bool().then(|| random.i64(8..24)),
            by: [1, m][random.usize(..2)],
        };
        let Some(values) = values(&tube, &Asked::Wins(strategy.clone())) else {
            continue;
        };
        for (n, said) in (1..=24).filter_map(|n| Some((n, values.value(n)?))) {
            let truth = Oracle::new(&[], 0).wins(&strategy, &[("n", n.into())]);
            assert_eq!(Ok(said == 1), truth, "{n}, {strategy:?}, {tube:?}");
            confirmed[said as usize] += usize::from(n > 2 * i64::from(tube.zone));
        }
    }
    assert!(confirmed.iter().all(|&it| it > 100), "{confirmed:?}");
}

fn number(random: &mut Rng, depth: u8) -> String {
    let (c, m) = (random.i32(-2..7), random.u8(2..4));
    let seen = ["turn", "last", "travelled", "at", "n"][random.usize(..5)];
    let Some(depth) = depth.checked_sub(1) else {
        return if random.bool() {
            seen.into()
        } else {
            c.to_string()
        };
    };
    let inner = number(random, depth);
    match random.u8(..7) {
        0 => format!("(- {inner} {seen})"),
        1 => format!("(* {c} {inner})"),
        2 => format!("(div {inner} {m})"),
        3 => format!("(mod {inner} {m})"),
        4 => format!("(if {} {inner} {c})", condition(random, depth)),
        _ => inner,
    }
}

fn condition(random: &mut Rng, depth: u8) -> String {
    let word = ["=", "<=", "<", "divides", "free", "not", "and", "or", "iff"];
    let word = word[random.usize(..if depth == 0 { 5 } else { 9 })];
    let parts = match word {
        "free" => vec![number(random, 0)],
        "not" => vec![condition(random, depth - 1)],
        "and" | "or" | "iff" => [(); 2].map(|()| condition(random, depth - 1)).into(),
        _ => [(); 2].map(|()| number(random, depth)).into(),
    };
    format!("({word} {})", parts.join(" "))
}

/// With one step all play is forced, so the verdict shows what the rule said on one turn.
#[test]
fn a_rule_is_read_as_brute_force_reads_it() {
    let (mut random, mut confirmed) = (Rng::with_seed(5), Vec::new());
    for _ in 0..rounds(1500) {
        let (step, turn) = ([1, -1, 2][random.usize(..3)], random.u32(2..6));
        let test = condition(&mut random, 2);
        let strategy = Strategy {
            steps: vec![Term::Int(step.into())],
            size: term("n"),
            misere: random.bool(),
            first: random.bool(),
            play: term(&format!("(if (=> (= turn {turn}) {test}) {step} 0)")),
        };
        let mut tube = tube(&mut random, 1, vec![[step, 0]]);
        (tube.ahead, tube.kept, tube.zone) = (2, 2, 2);
        tube.guards = [(); 2].map(|()| vec![any_word(); 3]);
        (tube.turns.exact, tube.rings.exact) = (turn + 1, random.u32(..12));
        (tube.lengths.from, tube.lengths.by) = (random.i64(5..20), 6);
        let Some(values) = values(&tube, &Asked::Wins(strategy.clone())) else {
            continue;
        };
        for (n, said) in (1..=30).filter_map(|n| Some((n, values.value(n)?))) {
            let truth = Oracle::new(&[], 0).wins(&strategy, &[("n", n.into())]);
            assert_eq!(Ok(said == 1), truth, "{n}, {strategy:?}, {tube:?}");
            // These have reached that turn, and passed it.
            if said == 1 && n > 4 * i64::from(turn) {
                // What follows one of these three may not have been read.
                let words = Vec::from_iter(test.split(['(', ')', ' ']).map(String::from));
                let mut parts = words.split_inclusive(|it| ["and", "or", "if"].contains(&&it[..]));
                confirmed.extend_from_slice(parts.next().unwrap());
            }
        }
    }
    let all = "turn last travelled at n - * div mod if = <= < divides free not and or iff";
    for word in all.split(' ') {
        assert!(confirmed.iter().any(|it| it == word), "{word}");
    }
}

fn by_lemmas(claim: Claim, lemmas: Vec<Lemma>) -> Argument {
    let pair = ["a", "b"].map(term);
    let evidence = Evidence::Lemmas(Lemmas { pair, lemmas });
    Argument { claim, evidence }
}

/// A false lemma would rule out the true g, X and Y somewhere, and so prove that there are none.
#[test]
fn no_lemma_on_the_pair_denies_the_truth() {
    let mut random = Rng::with_seed(3);
    for _ in 0..rounds(150) {
        let lemma = match random.u8(..5) {
            0 => Lemma::Multiple([random.i32(-2..3), random.i32(-2..3)], random.i32(-2..3)),
            1 => Lemma::Divisor(random.u32(..4)),
            2 => Lemma::Residues(random.u32(1..5)),
            3 => Lemma::Coprime(random.u32(2..5)),
            _ => Lemma::Line([[0, 1], [1, 0], [1, 1], [1, 2], [3, 2]][random.usize(..5)]),
        };
        let (a, b) = (random.u64(..7), random.u64(1..7));
        let g = num_integer::gcd(a, b);
        let truth = format!(
            "(and (= (gcd a b) {g}) (= (reduced a b) {}) (= (reduced b a) {}))",
            a / g,
            b / g
        );
        let here = format!("(and (= a {a}) (= b {b}))");
        let claim = claim("a b", &here, &format!("(not {truth})"), &[]);
        let result = check(&by_lemmas(claim, vec![lemma.clone()]));
        assert_eq!(counterexample(result), Some(vec![a.into(), b.into()]));
    }
}

fn fixture(text: &str, edits: &[(&str, &str)]) -> Argument {
    let text = edits.iter().fold(text.to_owned(), |text, (old, new)| {
        assert!(text.contains(old), "{old}");
        text.replace(old, new)
    });
    let mut certificate = Certificate::read(&text, &Limits::default()).unwrap();
    certificate.arguments.remove(0)
}

/// Each edit is made everywhere, so that the lemmas are still about the claim's game.
#[test]
fn a_lemma_serves_only_the_game_that_it_fits() {
    let [tube, pairing, strategy] = [
        include_str!("../v2/tube.jsonl"),
        include_str!("../v2/pairing.jsonl"),
        include_str!("../v2/strategy.jsonl"),
    ];
    for (text, edit) in [
        (tube, (r#"{"times":[2,"#, r#"{"times":[3,"#)),
        (tube, (r#"[[{"var":"a"},"#, r#"[[{"int":1},"#)),
        (pairing, (r#""step":1"#, r#""step":0"#)),
        (pairing, (r#""odd_steps":1"#, r#""odd_steps":2"#)),
        (pairing, (r#"[[{"var":"a"},"#, r#"[[{"int":2},"#)),
        (pairing, (r#"{"times":[2,"#, r#"{"times":[3,"#)),
        (strategy, (r#"{"int":2}],"size""#, r#"{"int":3}],"size""#)),
        (strategy, (r#""from":2"#, r#""from":5"#)),
        (strategy, (r#""to":null"#, r#""to":1000"#)),
    ] {
        let result = check(&fixture(text, &[edit]));
        assert!(matches!(result, Err(Refusal::Open { .. })), "{edit:?}");
    }
    for (edit, least) in [
        ((r#""first":true"#, r#""first":false"#), 2),
        ((r#""misere":false"#, r#""misere":true"#), 2),
    ] {
        let result = check(&fixture(strategy, &[edit]));
        assert_eq!(counterexample(result), Some(vec![least]), "{edit:?}");
    }
}

#[test]
fn lemmas_that_would_be_false_are_refused() {
    let misere = Asked::Value(Question::Misere, Game::Kotzig(vec![term("a")], term("b")));
    let Asked::Value(_, game) = &misere else {
        unreachable!()
    };
    let normal = Asked::Value(Question::Normal, game.clone());
    let pairing = |about: &Asked, by| Lemma::Pairing {
        about: about.clone(),
        step: 0,
        by,
    };
    let flat = Lemma::Tube {
        about: normal.clone(),
        chart: Some(Chart {
            along: [2, 0],
            round: [0, 1],
        }),
        tube: tube(&mut Rng::with_seed(4), 1, vec![[1, 0]]).into(),
    };
    for (lemma, words) in [
        (Lemma::Coprime(1), "may divide coprime numbers"),
        (Lemma::Line([2, 4]), "not coprime"),
        (pairing(&misere, Pairing::OddSteps(1)), "in normal play"),
        (pairing(&normal, Pairing::OddSteps(0)), "with itself"),
        (pairing(&normal, Pairing::HalfTurn(2)), "with itself"),
        (flat, "determinant"),
    ] {
        let claim = claim("a b", "(< 0 b)", "(P (kotzig a b))", &[]);
        let argument = by_lemmas(claim, vec![lemma]);
        let result = Checker::default().check_argument(&argument, &[], &Limits::default());
        assert_refused(result, words);
    }
}

/// One variable for its answer would make this false claim true.
#[test]
fn a_game_under_a_quantifier_is_out_of_reach() {
    let game = "(P (kotzig 1 (+ i 1)))";
    let same = format!("(or (all i {game}) (all i (not {game})))");
    let result = check(&by_lemmas(claim("a b", "true", &same, &[]), Vec::new()));
    assert!(
        matches!(result, Err(Refusal::OutOfReach { .. })),
        "{result:?}"
    );
}
