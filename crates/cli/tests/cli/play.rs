//! `modnim play`. The dialogue itself is tested in the report crate.

use std::fs::File;

use crate::support::{Project, Run};

fn play(arguments: &[&str], typed: &str) -> Run {
    let project = Project::new();
    let input = File::open(project.write("typed", typed).path("typed")).unwrap();
    Run::of(project.command(&["play"]).args(arguments).stdin(input))
}

#[test]
fn a_hint_wins_and_a_mistake_loses_on_the_cycle() {
    let run = play(&["Γ(1,2;5)"], "hint\nx\n1\n1\n2\nquit\n").exits(0);
    run.prints("Hint: 1 wins.")
        .prints("Try again: \"x\" is not a step")
        .prints("You play: +1 → 1");
    let run = play(&["Γ(1,2;4)"], "1\nundo\n2\n1\n2\n").exits(0);
    run.prints("I play: +2 → 3")
        .prints("You cannot move, so I win.")
        .prints("I cannot move, so you win.");
}

#[test]
fn the_computer_opens_when_the_person_plays_second() {
    let run = play(&["modular_nim(3; 4,4)", "--player", "second"], "0 1\n");
    run.exits(0)
        .prints("I play: take 6 → (1, 1)")
        .prints("You cannot move, so I win.");
}

#[test]
fn the_computer_plays_misere_games_to_lose_the_last_move() {
    let run = play(&["misere(nim(1,2))", "--player", "second"], "0 0\n");
    run.exits(0)
        .prints("I play: take 2 → (1, 0)")
        .prints("I cannot move, so I win.");
}

#[test]
fn the_end_of_the_input_quits() {
    let run = play(&["after(Γ(2,-1;9), [2])"], "").exits(0);
    assert!(run.stdout.ends_with("Your step (2 or -1): \n"), "{run:?}");
    assert_eq!(run.stderr, "");
}

#[test]
fn a_game_that_cannot_be_played_says_why() {
    play(&["Γ(1,2;n)"], "").exits(2).notes("`n`");
    play(&["Γ(1,2;2000)"], "").exits(3).notes("1,024 cells");
    let run = play(&["Γ(17,101;1000)", "--timeout", "0s"], "17\n").exits(3);
    assert!(!run.notes("out of time").stdout.contains("I play"));
}
