//! Families that `prove` and `guess` settle by tubes and pairings.

use crate::support::Project;

#[test]
fn a_family_in_two_parameters_is_proved_and_its_certificate_checks() {
    let project = Project::new();
    (project.run(&["prove", "Γ(a,b;3(a+b))", "--certificate", "p.jsonl"]))
        .exits(0)
        .prints("For all a ≥ 1, b ≥ 1, Γ(a,b;3(a+b)) is P iff (a/gcd(a, b) ≡ 1 (mod 3) and (a+b)/gcd(a, b) ≡ 5 (mod 6)) or (a/gcd(a, b) ≡ 2 (mod 3) and (a+b)/gcd(a, b) ≡ 1 (mod 6)).");
    (project.run(&["check-proof", "p.jsonl"]))
        .exits(0)
        .prints("P(Γ(a, b; ");

    // The lemmas still hold, but of other games.
    let forged = project
        .read("p.jsonl")
        .replace("\"twist\":1", "\"twist\":2");
    project.write("forged.jsonl", forged);
    let refused = project.run(&["check-proof", "forged.jsonl"]);
    assert!(!refused.stdout.contains("For all"), "{}", refused.stdout);
    refused.exits(1);
}

#[test]
fn the_explanation_gives_the_pairing_or_the_tube() {
    for (game, statement, reason) in [
        (
            "Γ(1,7;2n)",
            "For all n ≥ 1, Γ(1,7;2n) is N.",
            "Pair each even vertex v with v + 1.",
        ),
        (
            "Γ(1,b;3b)",
            "is P iff b ≡ 1, 3, 5, 7, 9, 11, 13, 15, 17, 19, 21, 23 (mod 42).",
            "a tube of width 3 and length L = b",
        ),
    ] {
        (Project::new().run(&["prove", game, "--explain"]))
            .exits(0)
            .prints(statement)
            .prints(reason);
    }
}

/// With positive steps no tube has the length 1, whose value is an exception.
#[test]
fn the_explanation_speaks_only_of_tubes_that_come_up() {
    let run = Project::new().run(&["prove", "Γ(a,b;3(a+b))", "--explain"]);
    let run = run.exits(0).prints("no step wins if L ≡ 5 (mod 6)");
    assert!(!run.stdout.contains("L = 1"), "{}", run.stdout);
}

#[test]
fn guess_states_what_a_tube_proves_beyond_its_table() {
    let project = Project::new();
    let guess = project.run(&["guess", "Γ(1,b;3b)", "--range", "b=1..20"]);
    let guess = guess.exits(0).prints("(mod 42)").prints("prove  = \"b\"");
    project.write("guess.toml", &guess.stdout);
    (project.run(&["verify", "guess.toml"]))
        .exits(0)
        .prints("proved");
}

#[test]
fn a_false_claim_on_a_tube_gets_its_least_counterexample() {
    let project = Project::new();
    let file = r#"
        game  = "Γ(a, b; 4b)"
        where = "a > 1000"
        claim = "N"
        prove = ["a", "b"]
        range = { a = "1001..1001", b = "1..2" }
    "#;
    project.write("even.toml", file);
    // The twist is 1, and the length 8 is the least that is P with it.
    (project.run(&["verify", "even.toml"]))
        .exits(1)
        .prints("counterexample: a=1001 b=8");
}
