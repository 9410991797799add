//! Small certificates whose checks would run for ever stay within their limits.

use std::sync::atomic::{AtomicUsize, Ordering};

use modnim_checker::{CheckError, Checker, Limits, Refusal, check};
use peak_alloc::PeakAlloc;
use serde_json::{Value, json};

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

fn statement(classes: &str) -> String {
    format!(
        r#"{{"format":"modnim-certificate","version":1,"parameter":"n","from":1,"question":"normal",
        "families":[{{"steps":[[0,1]],"size":[1,0]}}],"games":1,"classes":[{classes}]}}"#
    )
    .replace('\n', "")
}

fn certificate(proof: Value) -> String {
    let game = json!({"question": "normal", "steps": [1, 2, 3], "proof": proof});
    format!("{}\n{game}", statement(r#"{"kind":"open"}"#))
}

/// Each letter permutes the states, so different words seldom have the same effect. The states
/// take turns to say each of `sayings`.
fn shuffler(states: usize, sayings: &[&str]) -> Value {
    let mut random = fastrand::Rng::with_seed(states as u64);
    let [visited, free] = [(); 2].map(|()| {
        let mut order = Vec::from_iter(0..states);
        random.shuffle(&mut order);
        order
    });
    let next: Vec<_> = (0..states).flat_map(|q| [visited[q], free[q]]).collect();
    json!({"next": next, "says": Vec::from_iter(sayings.iter().cycle().take(states))})
}

fn lap(guard: Value, backward: Value, forward: Value) -> Value {
    json!({"guard": guard, "starts": [0, 0, 0], "backward": backward, "forward": forward})
}

/// State 0 is cut off from the others, so that only check 2 meets them.
fn apart(states: usize) -> Value {
    let mut apart = shuffler(states, &["???", "000", "111"]);
    for state in apart["next"].as_array_mut().unwrap() {
        *state = state.as_u64().unwrap().max(1).into();
    }
    (apart["next"][0], apart["next"][1]) = (0.into(), 0.into());
    apart
}

/// A path of free cells with a dead end at each visited one. No state has a second way in, and the
/// dead ends all wait until the path has been followed.
fn comb(teeth: i64) -> Value {
    let tooth = |i| {
        [
            2 * i + 1,
            if i + 1 < teeth { 2 * i + 2 } else { -1 },
            -1,
            -1,
        ]
    };
    let next = Vec::from_iter((0..teeth).flat_map(tooth));
    json!({"next": next, "says": vec!["???"; 2 * teeth as usize]})
}

/// For each search of the checker, a certificate that makes it huge.
fn endless() -> [(&'static str, String); 5] {
    let (silent, all) = (|| shuffler(1, &["???"]), || shuffler(1, &["1"]));
    let over = |guard, states| {
        let last = lap(all(), silent(), shuffler(states, &["???"]));
        json!({"laps": [lap(guard, silent(), silent()), last]})
    };
    let guard = |states| shuffler(states, &["1", "?"]);
    [
        ("words", json!({"words": shuffler(1000, &["?"])})),
        ("nodes", over(guard(3000), 3001)),
        ("few nodes", over(guard(100), 1)),
        ("many nodes", over(guard(100), 101)),
        (
            "forward",
            json!({"laps": [lap(all(), apart(200), silent())]}),
        ),
    ]
    .map(|(name, proof)| (name, certificate(proof)))
}

/// Texts that take the most memory for their length, and one that fills a table.
fn bulky() -> [(&'static str, String); 10] {
    // Just past a power of two, a vector has the most room to spare.
    let many = |item: &str| vec![item; (1 << 16) + 1].join(",");
    let words = |next: &str, says: &str| {
        certificate(json!({"words": "here"})).replace(
            r#""here""#,
            &format!(r#"{{"next":[{next}],"says":[{says}]}}"#),
        )
    };
    let claiming = |formula: &str| {
        argument("here".into(), json!({"periods": []})).replace(r#""here""#, formula)
    };
    let classes = |classes: &str| statement(classes).replace(r#""games":1"#, r#""games":0"#);
    let unchanged = r#"{"divisor":[0,1],"multiplier":[0,1],"inverse":[0,1],"images":[1]}"#;
    let table = classes(&format!(
        r#"{{"kind":"fixed","reductions":[{unchanged},{unchanged}]}}"#
    ))
    .replace("normal", "same")
    .replace(
        "}],\"games",
        r#"},{"steps":[[0,1]],"size":[0,200000]}],"games"#,
    );
    let games = statement(r#"{"kind":"open"}"#).replace(r#""games":1"#, r#""games":400"#)
        + &"\n{\"question\":\"normal\",\"steps\":[1],\"proof\":\"none\"}".repeat(400);
    let waiting = lap(shuffler(1, &["1"]), apart(3000), comb(2000));
    [
        ("comb", certificate(json!({"laps": [waiting]}))),
        ("games", games),
        ("next", words(&many("0"), r#""?""#)),
        ("says", words("0,0", &many(r#""""#))),
        ("states", words(&many("0,0"), &many(r#""?""#))),
        ("classes", classes(&many(r#"{"kind":"open"}"#))),
        (
            "lists",
            classes(&format!(r#"{{"a":[{}],"kind":"open"}}"#, many("[[[0]]]"))),
        ),
        ("table", table),
        (
            "formulas",
            claiming(&format!(r#"{{"and":[{}]}}"#, many(r#"{"and":[]}"#))),
        ),
        (
            "names",
            claiming(&format!(
                r#"{{"exists":[[{}],{{"and":[]}}]}}"#,
                many(r#""""#)
            )),
        ),
    ]
}

fn argument(conclusion: Value, evidence: Value) -> String {
    let claim = json!({"variables": ["x"], "hypothesis": {"and": []}, "conclusion": conclusion, "rules": []});
    let header = json!({"format": "modnim-certificate", "version": 2, "claims": 1, "theorems": []});
    format!(
        "{header}\n{}",
        json!({"claim": claim, "evidence": evidence})
    )
}

/// The same for version 2.
fn endless_claims() -> [(&'static str, String); 6] {
    let (x, y) = (json!({"var": "x"}), json!({"var": "y"}));
    let by_numerals = |conclusion| argument(conclusion, json!({"numerals": [{"base": 2}, []]}));
    let window = |game| {
        let window =
            json!({"game": game, "question": "grundy", "start": 200_000, "period": 1, "saltus": 0});
        argument(json!({"and": []}), json!({"periods": [window]}))
    };
    let divides = |c: u32| json!({"divides": [{"int": c}, x]});
    let positive = json!({"lt": [{"int": 0}, x]});
    // It must remember the last 30 digits of x.
    let digit = json!({"digit": [{"base": 2}, x, {"int": 1 << 30}]});
    let steep =
        json!({"exists": [["y"], {"eq": [{"times": [999_983, y]}, {"times": [999_979, x]}]}]});
    let classes = json!({"or": [divides(1009), divides(1013), {"and": []}]});
    [
        ("linear", by_numerals(steep)),
        (
            "product",
            by_numerals(
                json!({"not": {"and": [divides(1009), divides(1013), divides(1019), positive]}}),
            ),
        ),
        ("subsets", by_numerals(json!({"eq": [digit, {"int": 0}]}))),
        ("splits", window(json!({"code": [0, 0, 0, 7]}))),
        ("all but", window(json!({"all_but": [1_000_000]}))),
        ("classes", argument(classes, json!({"periods": []}))),
    ]
}

fn refusal(text: &str, limits: &Limits) -> Option<CheckError> {
    if !text.contains(r#""claims""#) {
        return check(text, limits).err();
    }
    match Checker::default().check_claims(text, limits).err()? {
        Refusal::Check(error) => Some(error),
        other => panic!("{other}"),
    }
}

/// Panics if the check allocates more than it may.
fn check_within(name: &str, text: &str, memory: usize) -> Option<CheckError> {
    let before = HEAP.current_usage();
    HEAP.reset_peak_usage();
    let error = refusal(
        text,
        &Limits {
            memory,
            ..Limits::default()
        },
    );
    let used = HEAP.peak_usage() - before;
    assert!(used <= memory, "{name} took {used} bytes of {memory}");
    error
}

/// One test, because the heap is shared.
#[test]
fn limits_are_honoured() {
    for (name, text) in endless() {
        for memory in [1 << 16, 1 << 20, 3 << 20, 7 << 20] {
            let error = check_within(name, &text, memory);
            assert_eq!(error, Some(CheckError::OutOfMemory), "{name}");
        }
        // Nor does it give up while most of its memory is unused.
        let used = HEAP.peak_usage() - HEAP.current_usage();
        assert!(used > 1 << 19, "{name} took only {used} bytes");
        for patience in [0, 10, 10_000] {
            let polls = AtomicUsize::new(0);
            let stop = &|| polls.fetch_add(1, Ordering::Relaxed) >= patience;
            let error = refusal(
                &text,
                &Limits {
                    stop,
                    ..Limits::default()
                },
            );
            assert_eq!(error, Some(CheckError::Stopped), "{name}");
            assert_eq!(polls.into_inner(), patience + 1, "{name}");
        }
    }
    for (name, text) in endless_claims() {
        for memory in [1 << 16, 1 << 20, 3 << 20, 7 << 20] {
            let error = check_within(name, &text, memory);
            assert_eq!(error, Some(CheckError::OutOfMemory), "{name}");
        }
        let polls = AtomicUsize::new(0);
        let stop = &|| polls.fetch_add(1, Ordering::Relaxed) >= 300;
        let error = refusal(
            &text,
            &Limits {
                stop,
                ..Limits::default()
            },
        );
        assert_eq!(error, Some(CheckError::Stopped), "{name}");
    }
    for (name, text) in bulky() {
        let mut memory = 1 << 16;
        while check_within(name, &text, memory) == Some(CheckError::OutOfMemory) {
            memory += memory / 8;
            assert!(memory < 1 << 27, "{name} needs too much");
        }
    }
}
