//! Whatever is changed in a true certificate, no false statement is accepted.

use modnim_checker::{CheckError, Checker, Limits, Theorem};
use serde_json::{Value, json};

use crate::examples::Certificate;
use crate::fixtures::FIXTURES;
use crate::oracle::Oracle;

const MUTANTS_OF_EACH_KIND: usize = 60;

/// Each kind of mutation, and the fields that it changes.
const KINDS: [(&str, &[&str]); 5] = [
    ("transitions", &["/next/", "/starts/"]),
    ("outputs", &["/says/"]),
    (
        "multipliers",
        &["/divisor", "/multiplier/", "/inverse/", "/images/", "/game"],
    ),
    ("statement", &["/0/from", "/0/question", "/0/families/"]),
    ("rules", &["/question", "/steps/"]),
];

/// The pointer to each number and string.
fn leaves(value: &Value, pointer: String, found: &mut Vec<String>) {
    let mut visit =
        |key: &dyn std::fmt::Display, part| leaves(part, format!("{pointer}/{key}"), found);
    match value {
        Value::Array(parts) => parts
            .iter()
            .enumerate()
            .for_each(|(i, part)| visit(&i, part)),
        Value::Object(parts) => parts.iter().for_each(|(key, part)| visit(key, part)),
        _ => found.push(pointer),
    }
}

fn flip(old: &Value, pointer: &str, random: &mut fastrand::Rng) -> Value {
    let new = match old {
        Value::String(_) if pointer.ends_with("question") => {
            json!(random.choice(["normal", "misere", "grundy", "same"]))
        }
        Value::String(marks) => {
            let (mut marks, place) = (marks.clone(), random.usize(..marks.len()));
            marks.replace_range(
                place..=place,
                random.choice(["0", "1", "2", "x", "?"]).unwrap(),
            );
            json!(marks)
        }
        _ => {
            let old = old.as_i64().unwrap();
            let near = random.i64(-1..=old.max(3));
            json!(random.choice([old + 1, old - 1, -old, 0, near, near]))
        }
    };
    if &new == old {
        flip(old, pointer, random)
    } else {
        new
    }
}

fn judge(theorem: &Theorem, original: &Theorem, oracle: &mut Oracle) {
    oracle.confirm(theorem);
    // Past the reach of brute force, it cannot contradict the original.
    for t in (0..200).filter(|_| theorem.subject() == original.subject()) {
        let both = theorem.value(t).zip(original.value(t));
        assert!(both.is_none_or(|(a, b)| a == b), "at {t}: {theorem}");
    }
}

#[test]
fn no_false_statement_is_accepted() {
    let (mut random, mut oracle, checker) = (
        fastrand::Rng::with_seed(1),
        Oracle::default(),
        Checker::default(),
    );
    for (kind, fields) in KINDS {
        let (mut accepted, mut wrong, mut malformed) = (0, 0, 0);
        for (name, text, _) in FIXTURES {
            let truth = checker.check(text, &Limits::default()).unwrap();
            let original = Certificate::parse(text);
            let mut pointers = Vec::new();
            leaves(&original.0, String::new(), &mut pointers);
            pointers.retain(|pointer| fields.iter().any(|field| pointer.contains(field)));
            if pointers.is_empty() {
                continue;
            }
            for round in 0..MUTANTS_OF_EACH_KIND {
                // Two changes at once may hide each other.
                let mut mutant = original.clone();
                for _ in 0..=round % 2 {
                    let pointer = random.choice(&pointers).unwrap();
                    let new = flip(mutant.0.pointer(pointer).unwrap(), pointer, &mut random);
                    mutant = mutant.with(pointer, new);
                }
                match checker.check(&mutant.text(), &Limits::default()) {
                    Ok(theorem) => {
                        accepted += 1;
                        judge(&theorem, &truth, &mut oracle);
                    }
                    Err(CheckError::Wrong { .. }) => wrong += 1,
                    Err(CheckError::Malformed { .. }) => malformed += 1,
                    Err(error) => panic!("{name}: {error}"),
                }
            }
        }
        println!("{kind}: {accepted} still true, {wrong} wrong, {malformed} malformed");
        assert!(
            accepted > 0 && wrong > malformed,
            "the mutants of {kind} test too little"
        );
    }
}

#[test]
fn parts_cannot_be_dropped_repeated_or_swapped_to_prove_something_false() {
    let (mut oracle, checker) = (Oracle::default(), Checker::default());
    let (mut accepted, mut refused) = (0, 0);
    for (_, text, _) in FIXTURES {
        let truth = checker.check(text, &Limits::default()).unwrap();
        let original = Certificate::parse(text);
        for pointer in [
            "/0/classes",
            "/0/families",
            "/0/families/0/steps",
            "/1/proof/laps",
        ] {
            let Some(Value::Array(parts)) = original.0.pointer(pointer) else {
                continue;
            };
            for (i, j) in (0..parts.len()).flat_map(|i| (0..parts.len()).map(move |j| (i, j))) {
                let [mut dropped, mut repeated, mut swapped] = [(); 3].map(|()| parts.clone());
                dropped.drain(i.min(j)..=i.max(j));
                repeated.insert(i, parts[j].clone());
                swapped.swap(i, j);
                for parts in [dropped, repeated, swapped] {
                    let mutant = original.clone().with(pointer, parts);
                    match checker.check(&mutant.text(), &Limits::default()) {
                        Ok(theorem) => {
                            accepted += 1;
                            judge(&theorem, &truth, &mut oracle);
                        }
                        Err(_) => refused += 1,
                    }
                }
            }
        }
    }
    assert!(0 < accepted && accepted < refused, "{accepted}, {refused}");
}

#[test]
fn extreme_numbers_cause_no_panic() {
    const EXTREMES: [i64; 7] = [i64::MIN, i64::MIN + 1, -1, 0, 1 << 32, 1 << 62, i64::MAX];
    let (mut random, checker) = (fastrand::Rng::with_seed(2), Checker::default());
    let mut accepted = 0;
    for (_, text, _) in FIXTURES {
        let (statement, games) = text.split_once('\n').unwrap();
        let original = Certificate::parse(statement);
        let mut pointers = Vec::new();
        leaves(&original.0, String::new(), &mut pointers);
        pointers.retain(|pointer| original.0.pointer(pointer).unwrap().is_number());
        for round in 0..400 {
            let mut mutant = original.clone();
            for _ in 0..=round % 4 {
                mutant = mutant.with(random.choice(&pointers).unwrap(), random.choice(EXTREMES));
            }
            if let Ok(theorem) = checker.check(&(mutant.text() + games), &Limits::default()) {
                accepted += 1;
                assert!(theorem.to_string().starts_with("For all"));
                for t in EXTREMES.into_iter().filter(|&t| t < theorem.from()) {
                    assert_eq!((theorem.value(t), theorem.opening(t, 0)), (None, None));
                }
            }
        }
    }
    assert!(accepted > 0);
}
