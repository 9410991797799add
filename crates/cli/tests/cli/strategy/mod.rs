//! `[strategy]` in `verify`, and `replay`.

mod model;

use std::fs;

use serde_json::json;

use crate::support::{Project, Run, repository};

const NOT_ENOUGH: &str = "conjectures/kotzig/strategies/diamonds-are-not-enough.toml";

/// A project whose one file, `conjectures/s.toml`, claims that `play` wins `game`.
fn project(game: &str, player: &str, play: &str, ranges: &str) -> Project {
    let project = Project::new();
    let strategy = format!("[strategy]\nplayer = {player:?}\nplay = {play:?}");
    let file = format!("game = {game:?}\nclaim = \"wins\"\n{strategy}\n[range]\n{ranges}\n");
    project.write("conjectures/s.toml", file);
    project
}

fn verify(game: &str, player: &str, play: &str, n: &str) -> Run {
    project(game, player, play, &format!("n = {n:?}")).run(&["verify", "--accept"])
}

fn edit(project: &Project, old: &str, new: &str) {
    let file = project.read("conjectures/s.toml");
    project.write("conjectures/s.toml", file.replace(old, new));
}

#[test]
fn a_failure_shows_the_game_the_mistake_and_the_better_move() {
    let project = project("Γ(1, 2; n)", "first", "2", "n = 8");
    let run = project.run(&["verify"]).exits(1);
    run.prints("1  +2 → 2 ?  +1 → 3    the mistake: +1 → 1 wins")
        .prints("the step 2 lands on vertex 0, which has been visited")
        .prints("modnim replay conjectures/s.toml --range n=8 --format svg");
    let loss = json!({
        "player": "first",
        "steps": [2, 1, 2, 1, 2],
        "ends_illegally": true,
        "mistake": 1,
        "winning_step": 1,
    });
    let run = project.run(&["verify", "--format", "json"]);
    assert_eq!(run.json()[0]["losing_game"], loss);
}

#[test]
fn a_step_that_the_game_lacks_loses_even_in_misere_play() {
    for game in ["Γ(1, 3; n)", "misere(Γ(1, 3; n))"] {
        let run = verify(game, "winner", "2", "8").exits(1);
        run.prints("2 is not a step of this game");
    }
}

#[test]
fn last_is_the_step_as_the_game_writes_it() {
    // The winner's reply to a step back is a step back, to the end of the board.
    let play = |back| format!("if last == {back} and turn == 1 then -1 else best");
    let handed_over = "on turns 1 to 2";
    let run = verify("Γ(2, -1; n)", "second", &play("-1"), "7");
    run.exits(0).prints(handed_over);
    let run = verify("Γ(2, n-1; n)", "second", &play("n-1"), "7");
    run.exits(0).prints(handed_over);
    let run = verify("Γ(2, n-1; n)", "second", &play("-1"), "7");
    run.exits(0).prints("Every move is left to `best`");
}

#[test]
fn what_is_left_to_best_is_in_the_report_the_json_and_the_snapshot() {
    let some = "`best` takes over at 2 of 2 points, on turn 3, with up to 7 vertices unvisited.";
    for (play, sentence) in [
        ("1", "Nothing is left to `best`."),
        ("if turn < 3 then 1 else best", some),
        ("best", "proves nothing about a strategy"),
    ] {
        let project = project("Γ(1, 3; n)", "first", play, "n = [10, 12]");
        let run = project.run(&["verify", "--accept"]);
        run.exits(0).prints(sentence);
        let run = project.run(&["verify", "--format", "json"]);
        run.exits(0).prints(sentence);
        let snapshot = project.read("snapshots/s.snap");
        assert!(snapshot.contains(sentence) && snapshot.contains(&format!("play:    {play}\n")));
    }
}

#[test]
fn a_rule_that_has_no_value_is_an_error_with_its_place() {
    for (play, message) in [
        ("3 - last", "there is no last step before the first move"),
        ("1 div (2 - turn)", "after the steps [1, 1] (at n=8)"),
        ("1/2", "expected an integer"),
        ("free(1)", "expected a number, found a condition"),
        ("best + 1", "`best` can only be the move"),
        ("if wins then 1 else 2", "cannot ask whether it wins"),
    ] {
        let run = verify("Γ(1, 2; n)", "first", play, "8");
        run.exits(2).notes(message).notes("s.toml:5");
    }
    let run = verify("nim(n, 2)", "first", "1", "8");
    run.exits(2).notes("needs a game of Kotzig's Nim");
}

#[test]
fn wins_is_undecided_for_a_rule_with_a_long_memory_and_past_the_largest_board() {
    let play = "if len(history) < n then 1 else 3";
    let project = project("Γ(1, 3; n)", "first", play, "n = \"2..8 by 2\"");
    edit(&project, "claim", "prove = \"n\"\nclaim");
    project.run(&["verify"]).exits(3).prints("no proof");
    let run = verify("Γ(1, 3; n)", "first", "1", "1026");
    run.exits(3).prints("at most 1,024 cells");
}

#[test]
fn a_strategy_that_wins_needs_no_solver() {
    let project = project("Γ(1, 3, 22, n/2; n)", "first", "n/2", "n = 300");
    project.run(&["verify", "--accept"]).exits(0);
    assert!(project.read("snapshots/s.snap").ends_with("n=300: N\n"));
}

#[cfg(unix)]
#[test]
fn the_advised_command_draws_the_game_of_the_report() {
    let ranges = "M = \"subsets(1..3, 2)\"\nn = \"4..9\"";
    let project = project("Γ(M; n)", "first", "M[2]", ranges);
    // The strategy first loses on an earlier board than the one where this claim first fails.
    edit(&project, "\"wins\"", "\"n == 8 => wins\"");
    let report = project.run(&["verify"]).exits(1).stdout;
    let advised = report.lines().find(|line| line.contains("modnim replay"));
    Run::of(project.program("sh").args(["-c", advised.unwrap()])).exits(0);
    assert!(project.read("loss.svg").contains("<title>Γ(1,2;8)</title>"));
    let first = project.run(&["replay", "conjectures/s.toml"]).exits(0);
    first.prints("n=5: Γ(1,2;5)\nThe strategy plays first, and loses");
}

#[test]
fn replay_says_when_it_has_nothing_to_show() {
    let project = project("Γ(1, 3; n)", "first", "1", "n = 8");
    let replay = |more: &[&str]| project.run(&[&["replay", "conjectures/s.toml"], more].concat());
    let run = replay(&["--format", "svg"]).exits(1);
    assert_eq!(run.notes("no game beats the strategy").stdout, "");
    replay(&["--range", "m=3"]).exits(2).notes("`m`");
    replay(&["--range", "n=2000"]).exits(3).notes("1,024");
    project.write("conjectures/s.toml", "game = \"Γ(1; 3)\"");
    replay(&[]).exits(2).notes("has no `[strategy]`");
}

#[test]
fn the_pictures_in_the_docs_are_what_the_commands_draw() {
    let file = repository().join(NOT_ENOUGH);
    let loss = ["replay", file.to_str().unwrap(), "--range", "n=13"];
    for (command, name) in [
        (&loss[..], "losing-game.svg"),
        (&["solve", "Γ(2,3;13)"], "best-play.svg"),
    ] {
        let run = Project::new().run(&[command, &["--format", "svg"]].concat());
        let stored = fs::read_to_string(repository().join("docs/images").join(name)).unwrap();
        assert_eq!(run.exits(0).stdout.trim_end(), stored.trim_end(), "{name}");
    }
}
