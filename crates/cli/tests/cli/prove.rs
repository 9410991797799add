//! `prove` and `check-proof`: statements, JSON, exit codes, and certificates that must be refused.

use serde_json::{Value, json};

use crate::support::{Project, Run};

const STEPS_2_3: &str =
    "For all n ≥ 1, Γ(2,3;n) is P iff n ∈ {1, 5, 11}, or n ≡ 2, 3 (mod 5) and n ≠ 2.";

fn prove(arguments: &[&str]) -> Run {
    Project::new().run(&[&["prove"], arguments].concat())
}

/// The certificate that `prove` writes for `game`.
fn certificate(game: &str) -> String {
    let project = Project::new();
    project
        .run(&["prove", game, "--certificate", "proof.jsonl"])
        .exits(0);
    project.read("proof.jsonl")
}

fn check_proof(contents: impl AsRef<[u8]>, flags: &[&str]) -> Run {
    let project = Project::new();
    project.write("proof.jsonl", contents);
    project.run(&[&["check-proof", "proof.jsonl"], flags].concat())
}

/// `certificate` with the value at a JSON pointer replaced. The pointer starts with the line, from 0.
fn altered(certificate: &str, pointer: &str, value: Value) -> String {
    let lines = certificate.lines();
    let mut lines: Value = lines.map(|line| line.parse::<Value>().unwrap()).collect();
    let old = std::mem::replace(lines.pointer_mut(pointer).unwrap(), value.clone());
    assert_ne!(old, value);
    let lines = lines.as_array().unwrap().iter();
    lines.map(|line| format!("{line}\n")).collect()
}

#[test]
fn a_classification_comes_with_its_least_period_and_start() {
    prove(&["Γ(2,3;n)"])
        .exits(0)
        .prints(STEPS_2_3)
        .prints("The least period is 5, from 12 on.");
}

#[test]
fn json_describes_every_value_of_the_parameter() {
    for (game, fields) in [
        ("Γ(1,2;n)", json!([1, 8, [1, 3, 7], []])),
        ("Γ(1,3;n)", json!([6, 1, [], [1, 3]])),
        ("Γ(2,3;n)", json!([5, 12, [1, 3, 5, 7, 8, 11], [2, 3]])),
        ("Γ(1,2;n-5)", json!([1, 13, [6, 8, 12], []])),
        ("Γ(3,m;m+1)", json!([4, 1, [], [2]])),
        ("Γ(2,a;2a+2)", json!([10, 1, [], [2, 3, 6]])),
        ("misere(Γ(1;n))", json!([2, 1, [], [0]])),
    ] {
        let proved = &prove(&[game, "--format", "json"]).exits(0).json()[0];
        let found = ["period", "start", "p_before", "p_residues"].map(|name| &proved[name]);
        assert_eq!(json!(found), fields, "{game}");
        assert_eq!(proved["verdict"], "proved");
    }
}

#[test]
fn grundy_values_are_those_of_the_definition() {
    let project = Project::new();
    let json = ["Γ(1,2;n)", "--grundy", "--format", "json"];
    let proved = &prove(&json).exits(0).json()[0];
    let table = ["--range", "n=1..24", "--engine", "reference"];
    let rows = project.run(&[&["table"], &json[..], &table].concat());
    let rows = rows.exits(0).json();
    assert_eq!(rows.len(), 24);
    for (row, n) in rows.iter().zip(1..) {
        let periodic = &proved["grundy_by_residue"][n % 3];
        let value = proved["grundy_before"].get(n - 1).unwrap_or(periodic);
        assert_eq!(&row["grundy"], value, "n = {n}");
    }
}

#[test]
fn a_bound_name_is_not_a_parameter() {
    prove(&["Γ(sum(i in 1..2: i), 5; n)"])
        .exits(0)
        .prints("is P iff n ≡ 1 (mod 2) and n ∉ {9, 11, 17}.");
    prove(&["extended_nim(t: odd(t); n)"])
        .exits(0)
        .prints("For all n ≥ 1, extended_nim");
    prove(&["Γ(1, 2; sum(n in 1..2: n))"])
        .exits(2)
        .notes("this has none");
}

#[test]
fn a_sign_makes_two_theorems_but_no_certificate() {
    prove(&["Γ(1,a;3a±1)"])
        .exits(0)
        .prints("Γ(1,a;3a−1) is N.")
        .prints("Γ(1,a;3a+1) is P iff a ≡ 2 (mod 4).");
    prove(&["Γ(1,a;3a±1)", "--certificate", "proof.jsonl"])
        .exits(2)
        .notes("two families");
}

#[test]
fn what_is_out_of_reach_is_undecided_with_its_reason() {
    for (arguments, reason) in [
        (&["Γ(17,101;n)"][..], "{17, 101}, which is too wide"),
        (&["Γ(1,a;9a+1)"], "too wide"),
        (&["Γ(1,8;n)"], "give a time-out such as `--timeout 30m`"),
        (&["Γ(1,9;n)", "--timeout", "1h"], "can try steps up to 8"),
        (
            &["Γ(1,8;n)", "--timeout", "1h", "--memory", "48MiB"],
            "{1, 8}, and the proof stopped in lap ",
        ),
        (&["Γ(4,7;n)", "--grundy"], "too wide"),
        (&["Γ(1,a;7a)"], "too wide"),
        (&["Γ(a,b;n)"], "no small combination of two steps"),
        (&["Γ(1,2;n^2)"], "`n^2`: a proof follows no power"),
        (&["Γ(1,2;abs(n-5)+1)"], "linear in the parameter"),
        (&["nim(a*b)"], "`a*b`: a proof cannot multiply"),
        (&["Γ(4,7;n)", "--timeout", "50ms"], "out of time"),
        (&["Γ(4,7;n)", "--memory", "8MiB"], "out of memory"),
    ] {
        let project = Project::new();
        let flags = ["prove", "--format", "json", "--certificate", "proof.jsonl"];
        let run = project.run(&[&flags, arguments].concat());
        let answer = &run.exits(3).notes(reason).json()[0];
        assert_eq!(answer["verdict"], "undecided");
        assert!(answer["reason"].as_str().unwrap().contains(reason));
        assert!(answer.get("p_residues").is_none());
        assert!(!project.path("proof.jsonl").exists());
    }
}

#[test]
fn a_time_out_has_unlisted_steps_tried() {
    let project = Project::new();
    let file = r#"
        game = "Γ(1, 2, -2; n)"
        claim = "grundy <= 1"
        prove = "n"
        range.n = "1..9"
    "#;
    project.write("wide.toml", file);
    let verify = |flags: &[&str]| project.run(&[&["verify", "wide.toml"], flags].concat());
    verify(&[]).exits(3).prints("give a time-out");
    verify(&["--timeout", "1h"]).exits(0).prints("proved");
}

#[test]
fn what_is_not_a_family_is_bad_input() {
    for (arguments, message) in [
        (&["Γ(1,2;7)"][..], "one parameter"),
        (&["Γ(1,2;10-n)"], "at least 1"),
        (&["misere(Γ(1,2;n))", "--grundy"], "no Grundy value"),
        (&["Γ(1,2;n)", "--shard", "0/2"], "shards"),
    ] {
        assert_eq!(prove(arguments).exits(2).notes(message).stdout, "");
    }
}

#[test]
fn check_proof_prints_what_prove_did() {
    for game in [
        "Γ(2,3;n)",
        "misere(Γ(2,n-1;n))",
        "Γ(1,2,-1;n)",
        "Γ(2,a;2a+2)",
    ] {
        let certificate = certificate(game);
        for format in ["text", "json"] {
            let proved = prove(&[game, "--format", format]).exits(0);
            let checked = check_proof(&certificate, &["--format", format]).exits(0);
            assert_eq!(checked.stdout, proved.stdout);
        }
    }
}

#[test]
fn a_certificate_with_a_gap_claims_only_the_rest() {
    let certificate = certificate("Γ(2,a;2a+2)");
    let partial = altered(&certificate, "/0/classes/1", json!({"kind": "open"}));
    let answer = &check_proof(partial, &["--format", "json"]).exits(3).json()[0];
    assert_eq!(answer["verdict"], "undecided");
    assert!(answer.get("p_residues").is_none());
}

#[test]
fn a_certificate_survives_an_editor() {
    let saved = format!("\u{feff}{}", certificate("Γ(2,3;n)").replace('\n', "\r\n"));
    check_proof(saved, &[]).exits(0).prints(STEPS_2_3);
}

#[test]
fn a_wrong_certificate_exits_1_and_proves_nothing() {
    let certificate = certificate("Γ(2,3;n)");
    for (pointer, value, line) in [
        ("/0/question", json!("misere"), "line 1"),
        ("/0/families/0/steps/1", json!([0, 4]), "line 1"),
        ("/0/classes/0/reduction/multiplier", json!([0, 2]), "line 1"),
        ("/1/question", json!("misere"), "line 2"),
        ("/1/proof/laps/0/forward/says/5", json!("?xx"), "line 2"),
        ("/1/proof/laps/1/backward/next/1", json!(0), "line 2"),
    ] {
        let run = check_proof(altered(&certificate, pointer, value), &[]);
        let run = run.exits(1).notes(line).notes("the proof is wrong");
        assert_eq!(run.stdout, "", "{pointer}");
    }
}

#[test]
fn a_truncated_or_foreign_file_is_bad_input() {
    let certificate = certificate("Γ(2,3;n)");
    let statement = certificate.find('\n').unwrap() + 1;
    for end in [0, statement / 2, statement, certificate.len() - 9] {
        check_proof(&certificate[..end], &[])
            .exits(2)
            .notes("proof.jsonl");
    }
    for foreign in [
        &b"game = 'nim(1)'"[..],
        br#"{"format":"x"}"#,
        b"\xff\xfe{\0",
    ] {
        check_proof(foreign, &[]).exits(2).notes("certificate");
    }
    check_proof(altered(&certificate, "/0/version", json!(3)), &[])
        .exits(2)
        .notes("version");
    Project::new()
        .run(&["check-proof", "missing.jsonl"])
        .exits(2)
        .notes("missing.jsonl");
}

#[test]
fn a_certificate_that_claims_a_trillion_states_is_refused_in_little_memory() {
    let certificate = certificate("Γ(2,3;n)");
    for pointer in [
        "/0/games",
        "/0/classes/0/game",
        "/1/steps/1",
        "/1/proof/laps/0/starts/1",
        "/1/proof/laps/1/forward/next/0",
    ] {
        let huge = altered(&certificate, pointer, json!(1u64 << 40));
        let run = check_proof(huge, &["--memory", "64MiB"]);
        assert_eq!(run.exits(2).notes("line").stdout, "", "{pointer}");
    }
}

#[test]
fn a_check_that_is_cut_short_is_undecided() {
    let certificate = certificate("Γ(3,4;n)");
    for (flags, reason) in [
        (["--timeout", "0s"], "out of time"),
        (["--memory", "100KiB"], "out of memory"),
    ] {
        let run = check_proof(&certificate, &flags).exits(3).notes(reason);
        assert_eq!(run.stdout, "");
    }
}

#[test]
fn one_heap_has_its_least_period_start_and_saltus() {
    for (arguments, fields) in [
        (&["octal(0.77;n)", "--grundy"][..], json!([12, 71, 0])),
        (&["all_but(2,7,9;n)", "--grundy"], json!([48, 0, 16])),
        (&["subtraction(1,3,4;n)"], json!([7, 0, 0])),
    ] {
        let proved = &prove(&[arguments, &["--format", "json"]].concat())
            .exits(0)
            .json()[0];
        assert_eq!(
            json!(["period", "start", "saltus"].map(|name| &proved[name])),
            fields
        );
    }
    let proved = &prove(&["octal(0.77;n)", "--grundy", "--format", "json"]).json()[0];
    assert_eq!(
        proved["grundy_by_residue"],
        json!([4, 1, 2, 8, 1, 4, 7, 2, 1, 8, 2, 7])
    );
}

#[test]
fn several_parameters_give_a_formula_or_else_an_automaton() {
    prove(&["wythoff(x,y)"])
        .exits(0)
        .prints("P <=> min(x, y) == floor(abs(x - y) * phi)");
    prove(&["modular_nim(4;a,b,c)"])
        .exits(0)
        .prints("an automaton with");
}

#[test]
fn check_proof_prints_the_claim_and_the_rules_of_a_game_of_ones_own() {
    let project = Project::new();
    project.write(
        "rules.toml",
        "[rules]\n'two(a, b)' = ['two(a - k, b) for k in 1..a', 'two(a, b - k) for k in 1..b']",
    );
    let arguments = [
        "prove",
        "two(x,y)",
        "--rules",
        "rules.toml",
        "--certificate",
        "proof.jsonl",
    ];
    project.run(&arguments).exits(0).prints("P <=> x == y");
    let certificate = project.read("proof.jsonl");
    check_proof(&certificate, &[])
        .exits(0)
        .prints("P(two(x, y)) ⇔ x = y")
        .prints("two(a − k, b)");
    let other = altered(
        &certificate,
        "/1/claim/conclusion/iff/1/eq/1",
        json!({"int": 0}),
    );
    assert_eq!(check_proof(other, &[]).exits(1).notes("false").stdout, "");
}

#[test]
fn the_argument_is_explained_and_the_theorem_typeset() {
    prove(&["Γ(1,a;3a+1)", "--explain"])
        .exits(0)
        .prints("Multiply the steps by the unit");
    prove(&["nim(a,b)", "--explain"])
        .exits(0)
        .prints("so play ends");
    for game in ["Γ(2,3;n)", "subtraction(1,3,4;n)", "nim(a,b)"] {
        prove(&[game, "--format", "latex"])
            .exits(0)
            .prints("\\begin{theorem}");
    }
}
