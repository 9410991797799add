//! Seeded random formulas, rules and faults, against brute force. `NUMERALS_SEEDS=0..1000` runs
//! those seeds in place of the first few.

use std::ops::Range;

use modnim_checker::Checker;
use modnim_checker::claim::{Claim, Formula, Question, Rule};
use modnim_prover::Unproved;
use modnim_prover::numerals::{Classification, Finding, Subject, classify, prove};
use modnim_solver::Budget;

use crate::brute::{Game, holds};
use crate::text::{formula, position, rule};

fn seeds(usual: u64) -> Range<u64> {
    let Ok(text) = std::env::var("NUMERALS_SEEDS") else {
        return 0..usual;
    };
    let (start, end) = text.split_once("..").expect("a range such as 0..1000");
    start.parse().unwrap()..end.parse().unwrap()
}

/// SplitMix64.
struct Random(u64);

impl Random {
    fn below(&mut self, end: u64) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mix = |z: u64, shift: u32, factor: u64| (z ^ z >> shift).wrapping_mul(factor);
        mix(
            mix(
                mix(self.0, 30, 0xbf58_476d_1ce4_e5b9),
                27,
                0x94d0_49bb_1331_11eb,
            ),
            31,
            1,
        ) % end
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len() as u64) as usize]
    }

    /// A term that may be negative. `special` names the functions that decide the numerals.
    fn term(&mut self, depth: u32, names: &[&str], special: &[&str]) -> String {
        if depth == 0 {
            return if self.below(4) == 0 {
                self.below(12).to_string()
            } else {
                self.pick(names).into()
            };
        }
        let (a, b) = (
            self.term(depth - 1, names, special),
            self.term(0, names, special),
        );
        let natural = format!("(if {a} < 0 then 0 else {a})");
        match self.below(if special.is_empty() { 7 } else { 10 }) {
            0 => format!("({a} + {b})"),
            1 | 2 => format!("({a} - {b})"),
            3 => format!("({} * {a})", self.pick(&[-2, 2, 3])),
            4 => format!("({a} div {})", 1 + self.below(4)),
            5 => format!("({a} mod {})", 1 + self.below(5)),
            6 => format!(
                "(if {} then {a} else {b})",
                self.formula(0, 0, names, special)
            ),
            _ => match self.pick(special) {
                sign @ ("xor" | "bitand" | "bitor") => format!("({natural} {sign} {b})"),
                "bit" => format!("bit({natural}, {b})"),
                least if least.starts_with("least") => format!("{least} ({natural} + 1)"),
                root => format!("{root} ({a})"),
            },
        }
    }

    fn formula(&mut self, depth: u32, terms: u32, names: &[&str], special: &[&str]) -> String {
        if depth == 0 {
            let (a, b) = (
                self.term(terms, names, special),
                self.term(0, names, special),
            );
            return match self.below(5) {
                0 => format!("{} divides {a}", self.below(5)),
                _ => format!("{a} {} {b}", self.pick(&["==", "!=", "<", "<="])),
            };
        }
        let a = self.formula(depth - 1, terms, names, special);
        let bound = [names, &["q"]].concat();
        match self.below(6) {
            0 => format!(
                "[any q: q < 5 and {}]",
                self.formula(depth - 1, terms, &bound, special)
            ),
            1 => format!(
                "[all q: q < 3 => {}]",
                self.formula(depth - 1, terms, &bound, special)
            ),
            2 => format!("not {a}"),
            _ => format!(
                "[{a} {} {}]",
                self.pick(&["and", "or", "<=>"]),
                self.formula(0, 1, names, special)
            ),
        }
    }

    /// An option of `g(x)` or `g(x, y)`, which may lead to `h(x)`.
    fn option(&mut self, heaps: usize, question: Question) -> String {
        let (a, b, residue) = (1 + self.below(4), self.below(3), self.below(2));
        let heap = self.pick(&["x", "y"][..heaps]);
        let condition = match self.below(8) {
            0 => format!("{heap} mod {} == {residue}", 2 + self.below(2)),
            1 => format!("{} < {heap}", self.below(5)),
            2 if heaps == 2 => "x <= y".into(),
            _ => "true".into(),
        };
        let choice = self.pick(&["true", "true", "k <= 3", "k mod 2 == 1"]);
        let (game, has_choice) = match (heaps, self.below(9)) {
            (_, 0) if b == 0 => (format!("end if {heap} == {a} and"), false),
            (_, 1) if b == 0 => (format!("h({heap}) if"), false),
            (1, 2) => ("g(x div 2) if 0 < x and".into(), false),
            (1, 3) if question != Question::Misere => (format!("g(x - {a}) + h({b}) if"), false),
            (1, 4) => ("g(x - k)".into(), true),
            (1, _) => (format!("g(x - {a}) if"), false),
            (_, 2 | 3) => ("g(x - k, y)".into(), true),
            (_, 4 | 5) => ("g(x, y - k)".into(), true),
            (_, 6) => (format!("g(x - {a}, y + {residue}) if"), false),
            (_, 7) => (format!("g(x - {b}, y - {a}) if"), false),
            _ => (format!("g(x - {a}, y - {b}) if"), false),
        };
        match has_choice {
            true => format!("{game} for k if 0 < k and {choice} and {condition}"),
            false => format!("{game} {condition}"),
        }
    }

    fn subject(&mut self) -> Subject {
        let heaps = 1 + self.below(2) as usize;
        let question = self.pick(&[Question::Normal, Question::Misere, Question::Grundy]);
        let head = ["g(x)", "g(x, y)"][heaps - 1];
        let options: Vec<String> = (0..2 + self.below(2))
            .map(|_| self.option(heaps, question))
            .collect();
        let rules = vec![
            rule(&format!("{head}: {}", options.join("; "))),
            rule("h(x): h(x - 1); h(x - 2)"),
        ];
        Subject {
            variables: rules[0].coordinates.clone(),
            hypothesis: Formula::TRUE,
            position: position(head),
            question,
            rules,
        }
    }
}

/// The points with coordinates below `side`, in lexicographic order.
fn points(dimensions: usize, side: u64) -> impl Iterator<Item = Vec<u64>> {
    let point = move |code: u64| {
        (0..dimensions as u32)
            .rev()
            .map(|i| code / side.pow(i) % side)
            .collect()
    };
    (0..side.pow(dimensions as u32)).map(point)
}

fn classified(subject: &Subject) -> Option<Classification> {
    match classify(subject, &Checker::default(), &Budget::default()) {
        Ok(classification) => Some(classification),
        Err(Unproved::OutOfReach { .. }) => None,
        Err(other) => panic!("{other}: {} {}", subject.hypothesis, subject.rules[0]),
    }
}

/// The counterexample or the lack of one, if the claim is settled.
fn counterexample(claim: &Claim) -> Option<Option<Vec<u64>>> {
    match prove(claim, &Checker::default(), &Budget::default()) {
        Ok(Finding::Holds(_)) => Some(None),
        Ok(Finding::False(point)) => Some(Some(point)),
        Err(Unproved::OutOfReach { .. }) => None,
        other => panic!("{other:?}: {claim}"),
    }
}

#[test]
fn a_formula_defines_the_right_set() {
    let specials: [&[&str]; 4] = [
        &[],
        &["xor", "bitand", "bitor", "bit", "least_bit"],
        &["phi", "least_fibonacci"],
        &["root2", "one_less_root8_over_3"],
    ];
    let (mut settled, mut mixed) = (0, 0);
    for seed in seeds(24) {
        let random = &mut Random(seed);
        let text = random.formula(1, 2, &["x", "y"], specials[seed as usize % 4]);
        let subject = Subject {
            variables: vec!["x".into(), "y".into()],
            hypothesis: formula(&text),
            position: position("still(0)"),
            question: Question::Normal,
            rules: vec![rule("still(x)")],
        };
        let Some(set) = classified(&subject) else {
            continue;
        };
        let far: Vec<Vec<u64>> = (0..40)
            .map(|bits| vec![random.below(2 << bits), random.below(2 << bits)])
            .collect();
        let mut seen = [false; 2];
        for point in points(2, 14).chain(far) {
            let expected = holds(
                &subject.hypothesis,
                &vec![("x", point[0].into()), ("y", point[1].into())],
            );
            assert_eq!(
                set.value(&point),
                expected.then_some(0),
                "seed {seed}: {text} at {point:?}"
            );
            seen[usize::from(expected)] = true;
        }
        settled += 1;
        mixed += usize::from(seen == [true; 2]);
    }
    println!("{settled} settled, {mixed} neither always nor never true");
    assert!(10 * settled >= 9 * seeds(24).count() && 2 * mixed > settled);
}

/// For each random game that has an automaton: the automaton is right, a fault in the claim is
/// found however far out, and so is the first point at which a change in the rules shows.
#[test]
fn games_and_planted_faults() {
    let (mut solved, mut refuted, mut survived) = (0, 0, 0);
    for seed in seeds(16) {
        let random = &mut Random(seed);
        let subject = random.subject();
        let heaps = subject.variables.len();
        let Some(automaton) = classified(&subject) else {
            continue;
        };
        solved += 1;
        let mut game = Game::new(&subject.rules, subject.question);
        for point in points(heaps, [100, 16][heaps - 1]) {
            assert_eq!(
                automaton.value(&point),
                Some(game.answer(&point)),
                "seed {seed} at {point:?}"
            );
        }
        let truth = automaton.proof.certified.claim();
        let is_at = |point: &[u64]| {
            let equal = subject
                .variables
                .iter()
                .zip(point)
                .map(|(name, value)| format!("{name} == {value}"));
            formula(&equal.collect::<Vec<_>>().join(" and "))
        };

        let far: Vec<u64> = (0..heaps).map(|_| random.below(1 << 40)).collect();
        let conclusion = Formula::Iff(
            truth.conclusion.clone().into(),
            is_at(&far).negated().into(),
        );
        assert_eq!(
            counterexample(&Claim {
                conclusion,
                ..truth.clone()
            }),
            Some(Some(far)),
            "seed {seed}"
        );

        // An option goes missing at one position.
        let side = [600, 40][heaps - 1];
        let at: Vec<u64> = (0..heaps)
            .map(|_| side / 2 + random.below(side / 4))
            .collect();
        let mut rules: Vec<Rule> = subject.rules.clone();
        let index = random.below(rules[0].options.len() as u64) as usize;
        let guard = &mut rules[0].options[index].guard;
        *guard = Formula::And(vec![is_at(&at).negated(), guard.clone()]);
        let mut game = Game::new(&rules, subject.question);
        let mut differs = |point: &Vec<u64>| automaton.value(point) != Some(game.answer(point));
        let nearest = points(heaps, side).find(&mut differs);
        match counterexample(&Claim {
            rules: rules.clone(),
            ..truth.clone()
        }) {
            Some(None) => {
                assert_eq!(nearest, None, "seed {seed}");
                survived += 1;
            }
            Some(Some(point)) => {
                assert_eq!(Some(point), nearest, "seed {seed}");
                refuted += 1;
            }
            None => println!(
                "seed {seed}: the change at {at:?} is out of reach: {}",
                rules[0]
            ),
        }
    }
    println!("{solved} solved; with a changed rule, {refuted} refuted and {survived} proved");
    assert!(4 * solved >= 3 * seeds(16).count() && refuted > 0 && survived > 0);
    assert!(10 * (refuted + survived) >= 9 * solved);
}
