//! Any game through every command that takes one.

use std::io::Write;
use std::process::Stdio;

use serde_json::json;

use crate::support::{Project, Run};

fn take(amounts: &str, helper: &str) -> String {
    format!(
        "[rules]\n\"take(n)\" = \"rest(n - s) for s in S\"\n\"rest(n)\" = \"take(n - {helper})\"\n\
         [define]\nS = \"{amounts}\"\n"
    )
}

fn table(project: &Project, more: &[&str]) -> Run {
    let table = [
        "table", "take(n)", "--range", "n=0..11", "--grundy", "--format", "csv",
    ];
    project
        .run(&[&table[..], &["--rules", "mine.toml"], more].concat())
        .exits(0)
}

#[test]
fn a_store_tells_rules_apart_whichever_part_was_edited() {
    let project = Project::new();
    let mut tables = Vec::new();
    for (amounts, helper) in [("[1, 2]", "1"), ("[1, 3]", "1"), ("[1, 3]", "2")] {
        project.write("mine.toml", take(amounts, helper));
        let plain = table(&project, &[]).stdout;
        for read in ["0 games read", "12 games read"] {
            assert_eq!(
                table(&project, &["--store", "s.db"]).notes(read).stdout,
                plain
            );
        }
        assert!(!tables.contains(&plain));
        tables.push(plain);
    }
    // Spacing, and what the rule does not use, are no edit.
    project.write("mine.toml", take("[1,   3]", "2") + "unused = 5\n");
    table(&project, &["--store", "s.db"]).notes("12 games read");
}

#[test]
fn shards_share_out_the_positions_of_a_rule() {
    let project = Project::new();
    project.write("mine.toml", take("[1, 2]", "1"));
    let rows = |run: Run| Vec::from_iter(run.stdout.lines().skip(1).map(str::to_owned));
    let parts = ["0/2", "1/2"].map(|shard| rows(table(&project, &["--shard", shard])));
    assert!(parts.iter().all(|part| !part.is_empty()));
    let (mut joined, mut whole) = (parts.concat(), rows(table(&project, &[])));
    joined.sort();
    whole.sort();
    assert_eq!(joined, whole);
}

#[test]
fn solve_gives_moves_as_games_that_it_reads() {
    let project = Project::new();
    let solve = |game| {
        project
            .run(&["solve", game, "--grundy", "--line", "--format", "json"])
            .exits(0)
            .json()
    };
    let solved = solve("wythoff(0, 2) + nim(3)").remove(0);
    assert_eq!(solved["grundy"], 1);
    assert_eq!(solved["winning_moves"], json!(["wythoff(0,2) + nim(2)"]));
    assert_eq!(solved["line"].as_array().unwrap().len() % 2, 1);
    assert_eq!(solve("wythoff(0,2) + nim(2)")[0]["outcome"], "P");
}

#[test]
fn solve_shows_the_line_of_a_fault_in_lent_rules() {
    let project = Project::new();
    project.write(
        "mine.toml",
        "[rules]\n\"round(n)\" = \"round(n)\"\n\"wide(n)\" = \"nim(k) for k in 0..n\"\n",
    );
    let solve = |game| project.run(&["solve", game, "--rules", "mine.toml"]);
    solve("round(4)")
        .exits(2)
        .notes("round(4) → round(4)")
        .notes("mine.toml:2:");
    solve("wide(10^6)")
        .exits(3)
        .prints("wide(1000000) has a million options")
        .prints("line 3");
}

#[test]
fn what_rules_prints_is_a_file_that_defines_the_same_game() {
    let project = Project::new();
    project
        .run(&["rules"])
        .exits(0)
        .prints("octal(0.77; n)")
        .prints("chomp(h)");
    project.run(&["rules", "chess"]).exits(2).notes("wythoff");
    for game in modnim_conjecture::NAMED_GAMES {
        let name = game.name();
        let printed = project.run(&["rules", name]).exits(0).stdout;
        project.write("copy.toml", printed.replace(&format!("{name}("), "copy("));
        let arguments = game.signature[name.len()..].replace('h', "[3, 2, 2]");
        let arguments = arguments
            .replace(['k', 'r', 'x'], "2")
            .replace(['n', 'y'], "7");
        let grundy = |name: &str| {
            let game = format!("{name}{arguments}");
            let run = project.run(&[
                "solve",
                &game,
                "--grundy",
                "--format",
                "json",
                "--rules",
                "copy.toml",
            ]);
            run.exits(0).json()[0]["grundy"].as_u64().unwrap()
        };
        assert_eq!(grundy("copy"), grundy(name), "{name}");
    }
}

#[test]
fn a_game_that_splits_can_be_played_to_its_end() {
    let mut command = Project::new().command(&["play", "octal(0.77; 5)"]);
    let command = command
        .current_dir(std::env::temp_dir())
        .stdin(Stdio::piped());
    let mut child = command
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let typed = "hint\n9\n#99\n2 + 2\nundo\noctal(0.77; 2)+octal(0.77;2)\n1 + 1\n0\n";
    child
        .stdin
        .take()
        .unwrap()
        .write_all(typed.as_bytes())
        .unwrap();
    Run::from(child.wait_with_output().unwrap())
        .exits(0)
        .prints("Hint: 2 + 2 wins.")
        .prints("no move leaves 9")
        .prints("the options are #1 to #5")
        .prints("I cannot move, so you win.");
}
