//! `modnim solve`.

use serde_json::{Value, json};

use crate::support::{Project, Run};

fn solve(arguments: &[&str]) -> Run {
    Project::new().run(&[&["solve"], arguments].concat())
}

#[track_caller]
fn object(arguments: &[&str], code: i32) -> Value {
    let run = solve(&[arguments, &["--format", "json"]].concat());
    let [object] = run.exits(code).json().try_into().unwrap();
    object
}

#[test]
fn json_has_the_outcome_and_the_winning_moves() {
    for (game, outcome, moves) in [
        ("Γ(1,2;7)", "P", json!([])),
        ("kotzig(1,2;5)", "N", json!([1])),
        ("Γ(2,-1;12)", "N", json!([-1])),
        ("Γ(2,11,-1,0;12)", "N", json!([11])),
        ("after(Γ(1,2;5), [1])", "P", json!([])),
        ("misere(Γ(1;4))", "P", json!([])),
        ("misere(Γ(1;1))", "N", json!([])),
        ("nim(3,4,5)", "N", json!([[1, 4, 5]])),
        ("misere(nim(1,2))", "N", json!([[1, 0]])),
        ("modular_nim(3; 4,4)", "N", json!([[1, 1]])),
        ("extended_nim(t: t == 2; 1,1)", "N", json!([[0, 0]])),
    ] {
        for engine in ["auto", "reference"] {
            let object = object(&[game, "--engine", engine], 0);
            assert_eq!(object["outcome"], outcome, "{game}");
            assert_eq!(object["winning_moves"], moves, "{game}");
            assert!(object.get("grundy").or(object.get("line")).is_none());
        }
    }
}

#[test]
fn grundy_values_are_given_when_asked_and_refused_in_misere_play() {
    assert_eq!(object(&["nim(3,4,9)", "--grundy"], 0)["grundy"], 14);
    assert_eq!(object(&["Γ(1,2;7)", "--grundy"], 0)["grundy"], 0);
    let run = solve(&["Γ(1;4)", "--grundy"]).exits(0);
    let words = "Γ(1;4) is N: the first player wins\nGrundy value: 1\nwinning moves: step 1\n";
    assert_eq!(run.stdout, words);
    let run = solve(&["misere(Γ(1;4))", "--grundy"]);
    run.exits(2).notes("no Grundy value");
}

#[test]
fn words_stay_short_where_json_lists_everything() {
    let squares = "extended_nim(t: is_square(t); 300, 400)";
    assert!(solve(&[squares]).exits(0).stdout.starts_with(squares));
    let many = "modular_nim(5; 1,1,1,1,1,1,1,1,1)";
    let moves = object(&[many], 0)["winning_moves"]
        .as_array()
        .unwrap()
        .len();
    let run = solve(&[many]).exits(0);
    assert_eq!(run.stdout.matches("to [").count(), 20);
    run.prints(&format!("and {} more", moves - 20));
}

#[test]
fn an_automaton_answers_for_a_board_that_no_search_could_hold() {
    assert_eq!(object(&["Γ(3,5;10^12+1)"], 0)["outcome"], "P");
    let even = object(&["Γ(3,5;10^12)"], 0);
    assert_eq!(even["outcome"], "N");
    assert_eq!(even["winning_moves"], json!([3, 5]));
}

#[test]
fn what_is_out_of_reach_is_undecided() {
    for arguments in [
        &["Γ(1,2;10^12)", "--engine", "search"][..],
        &["Γ(17,101;1000)", "--timeout", "0s", "--line"],
        &["extended_nim(t: odd(t); 2^30)"],
    ] {
        let object = object(arguments, 3);
        assert!(object["outcome"].is_null() && object["winning_moves"].is_null());
        assert!(object["reason"].is_string());
    }
    let unshown = object(&["Γ(1,3;6001)", "--line"], 3);
    assert!(unshown["outcome"] == "P" && unshown["line"].is_null());
    let run = solve(&["Γ(1,3;6001)", "--format", "svg"]).exits(3);
    assert_eq!(run.notes("at most 1,024 cells").stdout, "");
}

#[test]
fn what_is_not_one_game_is_bad_input() {
    for game in ["Γ(1,2;n)", "Γ(1,2;0)", "Γ(1,±2;9)", "3", "Γ(1,2;"] {
        assert_eq!(solve(&[game]).exits(2).notes("error").stdout, "");
    }
    let run = solve(&["nim(1,2)", "--format", "svg"]);
    run.exits(2).notes("only a game of Kotzig's Nim");
}

#[test]
fn the_winner_of_the_game_wins_the_line() {
    for game in ["Γ(2,-1;17)", "Γ(2,3;14)", "Γ(1,4,6;15)", "Γ(3,5;41)"] {
        for game in [game.to_owned(), format!("misere({game})")] {
            let solved = object(&[&game, "--line"], 0);
            let moves = solved["line"].as_array().unwrap().len();
            let first_wins = (moves % 2 == 1) != game.starts_with("misere");
            assert_eq!(solved["outcome"] == "N", first_wins, "{game}");
            // `after` refuses an illegal step.
            let end = format!("after({game}, {})", solved["line"]);
            assert_eq!(object(&[&end, "--line"], 0)["line"], json!([]));
        }
    }
}

#[test]
fn a_line_on_heaps_lists_what_each_move_leaves() {
    let arguments = ["modular_nim(3; 4,4)", "--line"];
    let line = json!([[1, 1], [1, 0], [0, 0]]);
    assert_eq!(object(&arguments, 0)["line"], line);
    let run = solve(&arguments).exits(0);
    run.prints("1  take 6 → (1, 1)  take 1 → (1, 0)\n")
        .prints("The second player cannot move, and loses.\n");
}
