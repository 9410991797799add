//! `guess --strategy`: whatever it prints wins when every game is played out.

use crate::support::{Project, Run};

fn guess(game: &str, flags: &[&str]) -> Run {
    Project::new().run(&[&["guess", "--strategy", game], flags].concat())
}

/// Asserts that the printed rule wins on another `range`, by the reference engine.
#[track_caller]
fn wins(run: Run, range: &str) -> Run {
    let run = run.exits(0);
    assert!(!run.stdout.contains("best"), "{}", run.stdout);
    let project = Project::new();
    project.write("a.toml", run.stdout.replace("prove  =", "#"));
    let verify = [
        "verify",
        "a.toml",
        "--engine",
        "reference",
        "--range",
        range,
    ];
    project.run(&verify).exits(0).prints("holds");
    run
}

#[test]
fn the_diamonds_are_found() {
    let flags = ["--range", "n=4..40", "--where", "n ≡ -1 (mod 5)"];
    wins(guess("Γ(2,3;n)", &flags), "n=4..44")
        .notes("proved for all n ≥ 4")
        .prints("player = \"first\"")
        .prints("\"if turn == 1 or last == 3 then 2 else 3\"");
    let flags = [
        "--range",
        "a=1..4",
        "--range",
        "k=1..4",
        "--proof-time",
        "0s",
    ];
    wins(guess("Γ(a,a+1;k*(2a+1)-1)", &flags), "a=5..5")
        .prints("\"if turn == 1 or last == a+1 then a else a+1\"");
}

#[test]
fn one_rule_serves_whichever_player_wins() {
    for game in ["Γ(2,-1;n)", "Γ(1,3;n)"] {
        wins(guess(game, &["--range", "n=1..26"]), "n=27..31")
            .prints("player = \"winner\"")
            .notes("proved for all n ≥ 1;");
    }
}

#[test]
fn other_games_and_ways_to_write_them() {
    let unproved = |game, range| guess(game, &["--range", range, "--proof-time", "0s"]);
    wins(unproved("after(Γ(2,3;n),[2])", "n=4..40 by 5"), "n=44").prints("player = \"second\"");
    wins(unproved("misere(Γ(1,-1;n))", "n=1..20"), "n=21..30");
    wins(unproved("Γ(1..2;n)", "n=8..40 by 3"), "n=41");
    wins(unproved("Γ(1,2,b;2b)", "b=3..9"), "b=10").prints("play   = \"b\"");
    wins(unproved("Γ(2,3;n)", "n=1..12"), "n=1..12").notes("try a longer range");
}

#[test]
fn it_says_when_there_is_no_rule() {
    let none = |run: Run, why| assert_eq!(run.exits(3).notes(why).stdout, "");
    none(
        guess("Γ(1,4;n)", &["--range", "n=1..40"]),
        "no rule was found",
    );
    none(
        guess("Γ(2,3;n)", &["--range", "n=99..104"]),
        "boards of up to 64 cells",
    );
    none(
        guess("Γ(1,3;n)", &["--range", "n=1..1025"]),
        "at most 1024 cells",
    );
    none(
        guess("Γ(M;9)", &["--range", "M=subsets(1..3, 2)"]),
        "write them out",
    );
    guess("nim(n)", &["--range", "n=1..9"])
        .exits(2)
        .notes("Kotzig's Nim");
    guess("n + 1", &["--range", "n=1..9"])
        .exits(2)
        .notes("no game");
    guess("Γ(1,2;last)", &["--range", "last=1..9"])
        .exits(2)
        .notes("`last`");
    guess("Γ(1,2;n)", &["--range", "n=1..9", "--grundy"]).exits(2);
}

#[test]
fn a_rule_that_loses_beyond_the_range_is_not_printed() {
    let run = guess("Γ(1,3;n)", &["--range", "n=1..2"]).exits(3);
    assert_eq!(run.notes("`1` wins the range, but loses at n=5").stdout, "");
}
