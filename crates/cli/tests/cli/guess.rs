//! `modnim guess`: whatever it prints is saved and verified.

use crate::support::{Project, Run};

/// Runs `guess EXPRESSION` with `flags`, in which `_` is a space inside a flag. The file must
/// get `verdict`, or be missing if that is empty.
#[track_caller]
fn guess(expression: &str, flags: &str, verdict: &str) -> Run {
    let project = Project::new();
    let flags = flags.split(' ').map(|flag| flag.replace('_', " "));
    let run = Run::of(project.command(&["guess", expression]).args(flags));
    if verdict.is_empty() {
        assert_eq!(run.stdout, "");
    } else {
        let verified = project.write("guess.toml", &run.stdout).run(&[
            "verify",
            "guess.toml",
            "--format",
            "json",
        ]);
        assert_eq!(
            verified.exits(0).json()[0]["verdict"],
            verdict,
            "{}",
            run.stdout
        );
    }
    run
}

#[test]
fn the_prover_gives_what_no_short_table_shows() {
    guess("Γ(1,5;n)", "--range n=1..40", "proved")
        .exits(0)
        .prints("Period 330 from n = 26")
        .prints("n ≢ 53, 63, 73, 173, 183, 273, 293 (mod 330)");
    guess("Γ(1,3;n)", "--range n=1..9 --grundy", "proved")
        .exits(0)
        .prints("grundy == (if ");
    guess("Γ(1,a;3a±1)", "--range a=2..9", "proved")
        .exits(0)
        .prints("sign == 1 => (P <=> a ≡ 2 (mod 4))");
    guess("Γ(1,a;n)", "--range n=1..9 --range a=2", "proved")
        .exits(0)
        .prints("P <=> n in {1, 3, 7}");
}

#[test]
fn a_proof_keeps_to_the_range_and_the_hypothesis() {
    guess("Γ(1,3;n)", "--range n=1..30_by_6", "proved").prints("claim  = \"P\"");
    guess("Γ(1,3;n)", "--range n=1..30 --where even(n)", "proved").prints("claim  = \"N\"");
    // The table has only even points, and the hypothesis has others too.
    guess(
        "Γ(1,3;n)",
        "--range n=2..30 --where even(n)_or_n>50",
        "proved",
    )
    .prints("n ≡ 1, 3 (mod 6)");
    guess("Γ(1,3;n)", "--range n=1..30 --where odd(v2(n))", "holds")
        .exits(0)
        .prints("only checks it on its range");
}

#[test]
fn a_fit_says_what_it_rests_on() {
    for flags in [
        "--range n=1..72 --engine search",
        "--range n=1..72 --proof-time 0s",
    ] {
        guess("Γ(1,4;n)", flags, "holds")
            .exits(0)
            .prints("P <=> n in {1, 3, 5, 7, 15} or (n ≡ 3 (mod 5) and n >= 23)")
            .prints("Fitted on n = 1..48 and tested on n = 49..72: 10 periods seen");
    }
    guess("p_count(m, 2)", "--range m=2..80_by_4", "holds")
        .exits(0)
        .prints("value == 3m/2");
    guess("modular_nim(4; 2, a)", "--range a=0..60 --grundy", "proved")
        .exits(0)
        .prints("then a - 3");
    guess("\\gcd(σ,\n4)", "--range σ=1..40", "proved").exits(0);
}

#[test]
fn no_pattern_is_no_file() {
    guess("is_prime(n)", "--range n=1..200", "")
        .exits(3)
        .notes("no pattern in n = 1..200");
    guess("n", "--range n=1..5", "")
        .exits(3)
        .notes("at least 9 points");
    guess("Γ(1,5;n)", "--range n=1..60 --engine search", "")
        .exits(3)
        .notes("no pattern");
}

#[test]
fn a_row_with_no_pattern_is_left_out() {
    guess(
        "n^k",
        "--range k=0..2 --range n=1..30 --where n>1_or_k>0",
        "proved",
    )
    .exits(3)
    .prints("where  = \"(k in {0, 1}) and (n>1 or k>0)\"")
    .notes("k=2: no pattern");
}

#[test]
fn undecided_points_never_enter_a_fit() {
    let game = "Γ(1, 3; if n == 40 then 10^9 else 2)";
    guess(game, "--range n=1..60 --engine search", "holds")
        .exits(3)
        .prints("n = \"1..39\"")
        .notes("first undecided at n=40");
    let game = "Γ(1, 3; if n == 20a then 10^9 else a)";
    guess(
        game,
        "--range a=1..2 --range n=1..60 --engine search",
        "holds",
    )
    .exits(3)
    .prints("a == 1 and n <= 19 or a == 2 and n <= 39");
    guess("Γ(1,2;n)", "--range n=1..60 --timeout 0s", "")
        .exits(3)
        .notes("out of time");
}

#[test]
fn what_has_no_rows_is_refused() {
    guess("Γ(1,2;7)", "--grundy", "")
        .exits(2)
        .notes("needs a parameter");
    guess("n", "--range n=[1/2,1]", "")
        .exits(2)
        .notes("n=1/2 is not an integer");
    guess("n", "--range n=1..10^18", "")
        .exits(2)
        .notes("at most 100000 points");
    guess("is_prime(a+n)", "--range a=1..900 --range n=1..2", "")
        .exits(2)
        .notes("at most 500 rows");
}

#[test]
fn a_file_gives_its_table_and_keeps_its_definitions() {
    let project = Project::new();
    let file = "game = 'Γ(1, step(1); n)'\nclaim = 'N'\n\
                [define]\n'step(i)' = 'i + 2'\n[range]\nn = '1..9'";
    let run = project
        .write("mine.toml", file)
        .run(&["guess", "mine.toml", "--range", "n=1..30"])
        .exits(0)
        .prints("P <=> n ≡ 1, 3 (mod 6)")
        .prints("n = \"1..30\"");
    assert!(run.stdout.starts_with("#:schema ./schema.json\n"));
    project.write("new.toml", &run.stdout);
    project.run(&["verify", "new.toml"]).exits(0);
}

#[test]
#[rustfmt::skip]
fn a_formula_in_several_parameters_is_found_and_proved() {
    for (game, flags, claim) in [
        ("nim(a, b)", "--range a=0..9 --range b=0..9", "P <=> a == b"),
        ("nim(h)", "--range h=heaps(3,0..12)", "P <=> xor(h) == 0"),
        ("nim(a, b)", "--range a=0..9 --range b=0..9 --grundy", "grundy == a xor b"),
        ("wythoff(x, y)", "--range x=0..30 --range y=x..30", "P <=> x == floor((y - x) * phi)"),
        ("circular_nim(2; h)", "--range h=tuples(4,0..3)", "P <=> h[1] == h[3] and h[2] == h[4]"),
        ("modular_nim(m; h)", "--range m=1..7_by_2 --range h=heaps(3,0..2m)", "P <=> xor(h) == 0 and sum(h) < 2m"),
    ] {
        guess(game, flags, "proved").exits(0).prints(&format!("claim  = \"{claim}\""));
    }
    guess("p_count(m, 2)", "--range m=1..60", "holds").exits(0).prints("value == m(v2(m)/2 + 1)");
}

#[test]
fn a_formula_that_fails_beyond_the_table_is_not_printed() {
    let rules = "[rules]\n'g(a, b)' = ['g(a - k, b) for k in 1..a', 'g(a, b - k) for k in 1..b', 'g(0, 0) if a > 99']";
    let arguments = [
        "guess", "g(a, b)", "--rules", "g.toml", "--range", "a=0..7", "--range", "b=0..7",
    ];
    let run = Project::new()
        .write("g.toml", rules)
        .run(&arguments)
        .exits(3);
    assert_eq!(
        run.notes("`P <=> a == b` fits the table, but is false at a=100 b=100")
            .stdout,
        ""
    );
}

#[test]
fn an_automaton_with_no_formula_is_told_of_and_drawn() {
    let project = Project::new();
    let arguments = [
        "guess",
        "modular_nim(4; h)",
        "--range",
        "h=heaps(3, 0..12)",
        "--draw",
        "a.dot",
    ];
    project
        .run(&arguments)
        .exits(3)
        .notes("no short formula")
        .notes("an automaton with");
    assert!(project.read("a.dot").contains("[shape=doublecircle]"));
}

#[test]
fn a_window_gives_what_no_short_table_shows() {
    guess("octal(0.77; n)", "--range n=0..20 --grundy", "proved")
        .exits(0)
        .prints("Period 12 from n = 71, after 14 exceptions");
}
