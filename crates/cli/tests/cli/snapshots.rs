//! `verify` and its snapshots.

use crate::support::{Project, Run};
use crate::verify::{FALSE, TRUE};

const FILE: &str = "conjectures/x/y.toml";
const SNAPSHOT: &str = "snapshots/x/y.snap";
const PENDING: &str = "snapshots/x/y.snap.new";

fn accepted(text: &str) -> Project {
    let project = Project::new();
    project
        .write(FILE, text)
        .run(&["verify", "--accept"])
        .exits(0);
    project
}

#[test]
fn a_missing_snapshot_is_pending_until_it_is_accepted() {
    let project = Project::new();
    project
        .write(FILE, TRUE)
        .run(&["verify"])
        .exits(1)
        .prints("modnim verify --accept conjectures/x/y.toml");
    let pending = project.read(PENDING);
    assert!(!project.path(SNAPSHOT).exists());
    project.run(&["verify", "--accept", FILE]).exits(0);
    assert_eq!(project.read(SNAPSHOT), pending);
    assert!(!project.path(PENDING).exists());
    Run::of(
        project
            .command(&["verify"])
            .current_dir(project.path("conjectures/x")),
    )
    .exits(0);
}

#[test]
fn a_changed_outcome_is_a_diff_of_one_line() {
    let project = accepted(TRUE);
    let true_one = project.read(SNAPSHOT);
    let flip = |line: &str| {
        if line.starts_with("n=7:") {
            line.replace('P', "N")
        } else {
            line.to_owned()
        }
    };
    project.write(
        SNAPSHOT,
        true_one
            .lines()
            .map(|line| flip(line) + "\n")
            .collect::<String>(),
    );
    let run = project.run(&["verify"]).exits(1);
    let changed = run
        .stdout
        .lines()
        .map(str::trim)
        .filter(|line| line.starts_with(['+', '-']));
    let words: Vec<Vec<&str>> = changed
        .map(|line| line.split_whitespace().collect())
        .collect();
    assert_eq!(words, [["-n=7:", "N"], ["+n=7:", "P"]]);
    assert_eq!(project.read(PENDING), true_one);
}

#[test]
fn a_claim_cannot_be_weakened_unseen() {
    let text = format!(
        "where = 'n > 0'\n{}[define]\nfew = '{{1, 3, 7}}'\n",
        TRUE.replace("{1, 3, 7}", "few")
    );
    let project = accepted(&text);
    for (old, new) in [
        ("<=>", "=>"),
        ("n > 0", "n > -1"),
        ("3, 7", "3, 7, 99"),
        ("1..20", "1..19"),
        ("where", "slow = true\nwhere"),
    ] {
        project
            .write(FILE, text.replace(old, new))
            .run(&["verify", FILE])
            .exits(1)
            .prints("differs");
    }
}

#[test]
fn an_unexpected_or_undecided_result_is_never_written() {
    let project = accepted(TRUE);
    let before = project.read(SNAPSHOT);
    project
        .write(FILE, FALSE)
        .run(&["verify", "--accept"])
        .exits(1);
    project
        .write(FILE, "game = 'Γ(17, 101; 5003)'")
        .run(&["verify", "--accept"])
        .exits(3);
    assert_eq!(project.read(SNAPSHOT), before);
    assert!(!project.path(PENDING).exists());
}

#[test]
fn accept_touches_only_the_files_that_it_was_given() {
    let project = accepted(TRUE);
    project
        .write(SNAPSHOT, "stale")
        .write("snapshots/lost.snap", "lost")
        .write("conjectures/z.toml", TRUE);
    project
        .run(&["verify", "--accept", "conjectures/z.toml"])
        .exits(0);
    assert_eq!(project.read(SNAPSHOT), "stale");
    project
        .run(&["verify", "--accept"])
        .exits(1)
        .prints("lost its conjecture file");
    assert_eq!(project.read("snapshots/lost.snap"), "lost");
}

#[test]
fn a_snapshot_is_the_same_however_it_was_computed_or_saved() {
    let project = accepted(TRUE);
    project
        .run(&["verify", "--jobs", "3", "--engine", "reference"])
        .exits(0);
    project.write(FILE, format!("\u{feff}{}", TRUE.replace('\n', "\r\n")));
    project.write(SNAPSHOT, project.read(SNAPSHOT).replace('\n', "\r\n"));
    project
        .run(&["verify", "--jobs", "1", "--engine", "search"])
        .exits(0);
}

#[test]
fn a_slow_file_that_is_left_out_is_still_held_to_its_snapshot() {
    let slow = format!("slow = true\n{TRUE}");
    let project = Project::new();
    project
        .write(FILE, &slow)
        .run(&["verify"])
        .exits(1)
        .prints("is missing");
    project.run(&["verify", "--accept", FILE]).exits(0);
    project.run(&["verify"]).exits(0).prints("Left out as slow");
    let snapshot = project.read(SNAPSHOT);

    project.write(FILE, slow.replace("3, 7", "3, 8"));
    for accept in [&[][..], &["--accept"]] {
        let run = Run::of(project.command(&["verify"]).args(accept)).exits(1);
        let run = run.prints("+claim:   P <=> n in {1, 3, 8}");
        assert!(!run.stdout.contains("as expected"), "{run:?}");
    }
    let json = project.run(&["verify", "--format=json"]).exits(1).json();
    assert_eq!(json[0]["snapshot"], "differs");
    assert_eq!(project.read(SNAPSHOT), snapshot);

    project.write(FILE, format!("notes = 'free'\n{slow}"));
    project.run(&["verify"]).exits(0);
    for (from, to, said) in [
        ("holds", "proved", "cannot lock in the verdict `proved`"),
        ("n=20: N\n", "", "the table has 19 points"),
    ] {
        project.write(SNAPSHOT, snapshot.replace(from, to));
        project.run(&["verify"]).exits(1).prints(said);
    }
}

#[test]
fn accept_says_why_a_file_elsewhere_gets_no_snapshot() {
    let project = Project::new();
    let (accept, why) = (["verify", "--accept", "a.toml"], "no snapshot was written");
    project
        .write("a.toml", TRUE)
        .run(&accept)
        .exits(0)
        .prints(why);
    Run::of(project.command(&accept).arg("--format=json")).notes(why);
}

#[test]
fn a_run_clears_what_earlier_runs_left_and_nothing_else() {
    let project = Project::new();
    project.write(FILE, TRUE).run(&["verify"]).exits(1);
    let moved = "conjectures/z.toml";
    std::fs::rename(project.path(FILE), project.path(moved)).unwrap();
    let [killed, live] = ["snapshots/x/.modnim-a.tmp", "snapshots/.modnim-b.tmp"];
    let others = [
        live,
        "snapshots/x/.tmp123456",
        "snapshots/x/other__test.snap.new",
    ];
    for name in others.into_iter().chain([killed]) {
        project.write(name, "half");
    }
    let writer = std::fs::File::open(project.path(live)).unwrap();
    writer.lock().unwrap();

    project.run(&["verify"]).exits(1);
    assert!(!project.path(PENDING).exists() && !project.path(killed).exists());
    assert!(project.path("snapshots/z.snap.new").exists());
    assert!(others.iter().all(|name| project.path(name).exists()));
}
