//! `modnim diff`, on snapshots that `verify` wrote.

use crate::support::{Project, Run};

const STEPS: &str = "game = 'Γ(1, 3; n)'\nclaim = 'P <=> n ≡ 1, 3 (mod 6)'\n[range]\nn = '2..20'";
const GRID: &str = "game = 'Γ(1, a; n)'\n[range]\na = '2..3'\nn = '1..9'";

/// The folders `old` and `new`, each a project with one accepted file.
fn accepted(old: &str, new: &str) -> Project {
    let project = Project::new();
    project
        .write("old/conjectures/x.toml", old)
        .write("new/conjectures/x.toml", new);
    project
        .run(&[
            "verify",
            "--accept",
            "--slow",
            "old/conjectures",
            "new/conjectures",
        ])
        .exits(0);
    project
}

fn summary(project: &Project) -> Run {
    project.run(&["diff", "old", "new"]).exits(0)
}

/// The summary after the file `text` has had `from` replaced by `to`.
fn edited(text: &str, from: &str, to: &str) -> Run {
    summary(&accepted(text, &text.replace(from, to)))
}

/// The summary after the snapshot itself has.
fn tampered(text: &str, from: &str, to: &str) -> Run {
    let project = accepted(text, text);
    let snapshot = project.read("new/snapshots/x.snap");
    assert!(snapshot.contains(from), "{snapshot}");
    summary(project.write("new/snapshots/x.snap", snapshot.replace(from, to)))
}

const ALARM: &str = "## ⚠ 1 snapshot needs a close look";
const CALM: &str = "## 1 snapshot changed, and nothing is lost";

#[test]
fn a_weaker_statement_is_an_alarm() {
    let proved = format!("prove = 'n'\n{STEPS}");
    let defined = format!("{STEPS}\n[define]\n'f(x)' = 'x'");
    let refuted = "game = 'Γ(1, 2; n)'\nclaim = 'N'\nexpect = 'fails'\n[range]\nn = '4..9'";
    let strategy = "game = 'Γ(1, 3; 8)'\nclaim = 'wins'\n[strategy]\nplayer = 'first'\nplay = '1'";
    for (text, from, to, said) in [
        (STEPS, "<=>", "=>", "Claim changed:"),
        (
            STEPS,
            "[range]",
            "where = 'n != 9'\n[range]",
            "1 point removed: `n=9`",
        ),
        (
            STEPS,
            "[range]",
            "where = 'n > 0'\n[range]",
            "Hypothesis added: `n > 0`",
        ),
        (STEPS, "2..20", "3..40", "1 point removed: `n=2`"),
        (STEPS, "[range]", "slow = true\n[range]", "Newly slow"),
        (
            STEPS,
            "[range]",
            "status = 'theorem'\n[range]",
            "Status added",
        ),
        (&proved, "prove = 'n'", "", "Verdict: proved → holds"),
        (
            &defined,
            "'x'",
            "'x + 1'",
            "Definition changed: `f(x) = x` → `f(x) = x + 1`",
        ),
        (
            refuted,
            "4..9",
            "2..9",
            "Counterexample changed: `n=7` → `n=3`",
        ),
        (strategy, "'1'", "'3'", "Strategy changed: `1` → `3`"),
        // Only N points go, and the count stays, so no row shows it.
        (
            GRID,
            "1..9",
            "[1,2,3,4,5,6,7,9,10]",
            "2 points removed: `a=2 n=8`, `a=3 n=8`",
        ),
        (
            "claim = 'n > 0'\n[range]\nn = '1..5'",
            "1..5",
            "2..9",
            "1 point removed: `n=1`",
        ),
    ] {
        edited(text, from, to).prints(ALARM).prints(said);
    }
}

#[test]
fn a_proof_can_shrink_while_its_table_does_not() {
    let text = "game = 'Γ(a; 2a*n)'\nclaim = 'N'\nprove = 'n'\n[range]\na = '1..3'\nn = 'a..1'";
    edited(text, "1..3", "1..2")
        .prints(ALARM)
        .prints("1 proof removed: `a=3`");
    edited(text, "a..1", "a..1 by 2")
        .prints(ALARM)
        .prints("`n ≥ a` → `n ≥ a by 2`");
}

#[test]
fn what_only_adds_is_no_alarm() {
    let proved = format!("prove = 'n'\n{STEPS}");
    let signed = "game = 'Γ(1, a; 3a±1)'\nwhere = 'P or a > 2'\n[range]\na = '2..4'";
    for (text, from, to, said) in [
        (STEPS, "2..20", "1..30", "11 points added, making 30."),
        (&proved, "2..20", "1..20", "`n ≥ 2` → `n ≥ 1`"),
        (GRID, "1..9", "1..15", "12 points added"),
        (signed, "2..4", "2..6", "4 points added"),
        (
            STEPS,
            "[range]",
            "prove = 'n'\n[range]",
            "Verdict: holds → proved",
        ),
        (
            GRID,
            "[range]",
            "claim = 'P => odd(n)'\n[range]",
            "Verdict: table → holds",
        ),
        (GRID, "1..9", "1..3^2", "### Other edits"),
    ] {
        edited(text, from, to).prints(CALM).prints(said);
    }
    edited(STEPS, "[range]", "notes = 'x'\n[range]").prints("## No snapshot changed");
    tampered(STEPS, "\n", "\r\n").prints("## No snapshot changed");
}

#[test]
fn a_flipped_outcome_is_named_in_any_layout() {
    tampered(STEPS, "n=9: P", "n=9: N")
        .prints(ALARM)
        .prints("1 outcome flipped: `n=9: P → N`");
    tampered(GRID, "a=2 n=7: P\n", "").prints("1 outcome flipped: `a=2 n=7: P → N`");
    tampered(GRID, "a=2 n=7: P", "a=2: P at n=7,8").prints("flipped: `a=2 n=8: N → P`");
    tampered(GRID, "a=2 n=7: P", "a=2: P at n=7")
        .prints(CALM)
        .prints("another layout");
    tampered("value = 'n'\n[range]\nn = '1..3'", "n=2: 2", "n=2: 5").prints("`n=2: 2 → 5`");

    // Among the new rows of a wider range, one is at an old point.
    let project = accepted(GRID, &GRID.replace("1..9", "1..15"));
    let snapshot = project.read("new/snapshots/x.snap") + "a=3 n=2: P\n";
    summary(project.write("new/snapshots/x.snap", snapshot)).prints("`a=3 n=2: N → P`");
}

#[test]
fn what_is_not_understood_is_an_alarm() {
    let cut = "and 1 more lines, with the checksum 00000000000000ff";
    for (text, from, to, said) in [
        (STEPS, "snapshot 1", "snapshot 7", "it has format 7"),
        (
            STEPS,
            "verdict:",
            "proof: trust me\nverdict:",
            "cannot be read: line 10",
        ),
        (
            STEPS,
            "verdict: holds",
            "verdict: proved",
            "cannot lock in the verdict `proved`",
        ),
        (STEPS, "n=20: N", "n=19: P", "a point is listed twice"),
        (STEPS, "n=20: N", cut, "a checksum stands for"),
        (
            GRID,
            "checked: 18",
            "checked: 19",
            "the ranges have 18 points",
        ),
        (
            GRID,
            "a=2 n=7: P",
            "a=2 n=70: P",
            "a point outside the ranges",
        ),
        (GRID, "n = 1..9", "n = 1..9 by", "Not understood"),
    ] {
        tampered(text, from, to).prints(ALARM).prints(said);
    }
}

#[test]
fn a_huge_change_stays_short_and_hides_no_kind_of_alarm() {
    let project = accepted(STEPS, STEPS);
    let snapshot = project.read("old/snapshots/x.snap");
    for index in 0..300 {
        project.write(&format!("old/snapshots/{index}.snap"), &snapshot);
        project.write(
            &format!("new/snapshots/{index}.snap"),
            snapshot.replace(": N", ": P"),
        );
    }
    project.write("old/snapshots/zz.snap", &snapshot);
    let run = summary(&project)
        .prints("301 snapshots")
        .prints("deleted (1): `zz`");
    assert!(run.stdout.lines().count() < 50, "{}", run.stdout);
}

#[test]
fn text_stays_text() {
    let title = "title = '</script> & $x_1$ | =1+1'\n[range]";
    edited(STEPS, "[range]", title)
        .prints(r"- `x`: \</script\> \& \$x\_1\$ \| =1+1")
        .prints("Title added: `</script> & $x_1$ | =1+1`");
    edited(STEPS, "[range]", "title = '@name, #12'\n[range]").prints("- `x`: `@name`, `#12`");
    let long = format!("title = '{} end'\n{STEPS}", "word ".repeat(500));
    let run = edited(&long, "end", "END")
        .prints("word end`")
        .prints("word END`");
    assert!(run.stdout.len() < 1000);
}

#[test]
fn a_change_to_what_is_proved_is_named_and_marked_within_a_long_claim() {
    let proved = format!("prove = 'n'\n{STEPS}");
    edited(&proved, "[range]", "where = 'n < 293'\n[range]")
        .prints(ALARM)
        .prints("What is proved changed")
        .prints("proved for all `n ≥ 2` where `n < 293`");
    let long = STEPS.replace(
        "(mod 6)",
        &format!("(mod 6){} or n < 0", " and n > 0".repeat(40)),
    );
    let new = long.replace("<=>", "=>").replace("n < 0", "n < 1");
    summary(&accepted(&long, &new))
        .prints("at `P` ~~`<=>`~~ **`=>`** `n ≡`")
        .prints("at `n <` ~~`0`~~ **`1`**");
}

#[test]
fn a_snapshot_that_is_behind_its_file_is_an_alarm() {
    let project = accepted(STEPS, STEPS);
    let file = "new/conjectures/x.toml";
    summary(project.write(file, STEPS.replace("<=>", "=>")))
        .prints(ALARM)
        .prints("The snapshot is stale")
        .prints("→ `P => n ≡ 1, 3 (mod 6)`");
    summary(project.write(file, "claim = '1 +'"))
        .prints(ALARM)
        .prints("cannot be read");
    summary(
        project
            .write(file, STEPS)
            .write("new/conjectures/y.toml", STEPS),
    )
    .prints("## ⚠")
    .prints("with no snapshot (1): `y`");
}

#[test]
fn a_changed_verdict_is_never_only_added() {
    let lines = "range:   n = 2..20\n\nverdict: ";
    let by_hand = tampered(
        STEPS,
        &format!("{lines}holds"),
        &format!("prove:   n\n{lines}proved"),
    );
    let by_a_proof = edited(STEPS, "[range]", "prove = 'n'\n[range]");
    for run in [by_hand.prints(ALARM).prints("stale"), by_a_proof] {
        let run = run
            .prints("### Stronger verdicts")
            .prints("now proved for all `n ≥ 2`");
        assert!(!run.stdout.contains("Only added"), "{run:?}");
    }
}

#[test]
fn a_grundy_sequence_and_its_rules_are_reviewed() {
    let file =
        "game = 'take(n)'\nrange.n = '0..5'\n[rules]\n'take(n)' = ['take(n - 1)', 'take(n - 2)']";
    edited(file, "0..5", "0..44")
        .prints(CALM)
        .prints("39 points added");
    edited(file, "n - 2", "n - 4")
        .prints(ALARM)
        .prints("Rule changed")
        .prints("~~`2)`~~ **`4)`**")
        .prints("`n=2: N, grundy 2 → P, grundy 0`");
    tampered(file, "0 1 2 0 1 2", "0 1 2 0 1 3")
        .prints(ALARM)
        .prints("1 value changed: `n=5: N, grundy 2 → N, grundy 3`");
}

fn git(project: &Project, arguments: &[&str]) {
    let mut git = project.program("git");
    git.args([
        "-c",
        "user.name=test",
        "-c",
        "user.email=test@example.org",
        "-c",
        "commit.gpgsign=false",
    ]);
    Run::of(git.args(arguments)).exits(0);
}

#[test]
fn revisions_and_folders_mix_from_any_folder() {
    let project = Project::new();
    let commit = |tag| {
        git(&project, &["add", "."]);
        git(&project, &["commit", "--allow-empty", "--message", tag]);
        git(&project, &["tag", tag]);
    };
    git(&project, &["init"]);
    commit("empty");
    project
        .write("work/conjectures/é a/x.toml", STEPS)
        .write("work/conjectures/y.toml", GRID);
    project
        .run(&["verify", "--accept", "work/conjectures"])
        .exits(0);
    commit("first");
    git(
        &project,
        &["mv", "work/snapshots/y.snap", "work/snapshots/z.snap"],
    );
    commit("conjectures");
    git(&project, &["rm", "work/snapshots/z.snap"]);

    for folder in ["work", "work/conjectures/é a"] {
        let diff = |old, new| {
            Run::of(
                project
                    .command(&["diff", old, new])
                    .current_dir(project.path(folder)),
            )
        };
        diff("empty", "first")
            .exits(0)
            .prints("### Only added")
            .prints("`é a/x`");
        diff("empty", "empty")
            .exits(0)
            .prints("No snapshots on either side");
        diff("first", "HEAD")
            .exits(0)
            .prints("Moved from `y`")
            .prints("1 snapshot unchanged");
        diff("HEAD", "snapshots")
            .exits(0)
            .prints(ALARM)
            .prints("Deleted: `Γ(1, a; n)`");
        diff("snapshots/é a", "HEAD")
            .exits(0)
            .prints("No snapshot changed");
        diff("nowhere", "HEAD")
            .exits(2)
            .notes("neither a folder nor a git revision");
        diff("conjectures", "HEAD")
            .exits(2)
            .notes("both a folder and a git revision");
    }
}

/// A repository in which `main` and `topic` have each gained a claim since they parted.
fn diverged() -> Project {
    let project = Project::new();
    let add = |name: &str| {
        project.write(
            &format!("conjectures/{name}.toml"),
            format!("title = '{name}'\n{STEPS}"),
        );
        project.run(&["verify", "--accept"]).exits(0);
        git(&project, &["add", "."]);
        git(&project, &["commit", "--message", name]);
    };
    git(&project, &["init", "--initial-branch=main"]);
    add("first");
    git(&project, &["branch", "topic"]);
    add("theirs");
    git(&project, &["switch", "topic"]);
    add("mine");
    project
}

#[test]
fn three_dots_compare_from_the_merge_base() {
    let project = diverged();
    let diff = |arguments: &[&str]| Run::of(project.command(&["diff"]).args(arguments));
    for arguments in [
        &["main...HEAD"][..],
        &["main..."],
        &["main...", "snapshots"],
    ] {
        let run = diff(arguments).exits(0).prints(CALM).prints("`mine`");
        assert!(
            !run.stdout.contains("theirs") && run.stderr.is_empty(),
            "{run:?}"
        );
    }
    for arguments in [&["main", "HEAD"][..], &["main..HEAD"]] {
        diff(arguments)
            .exits(0)
            .prints("Deleted")
            .notes("three dots");
    }
    diff(&["main"]).exits(2).notes("main...HEAD");

    project.write("conjectures/first.toml", STEPS.replace("<=>", "=>"));
    git(&project, &["commit", "--all", "--message", "weaken"]);
    diff(&["main...HEAD"]).prints(ALARM).prints("stale");
}

#[test]
#[cfg(unix)]
fn an_unknown_revision_gets_its_cause_and_a_command_that_works() {
    let project = diverged();
    let origin = format!("file://{}", project.path("").display());
    let diff = |clone: &str, old: &str| {
        Run::of(
            project
                .command(&["diff", old, "HEAD"])
                .current_dir(project.path(clone)),
        )
    };
    git(&project, &["clone", &origin, "full"]);
    for (old, cause) in [
        ("main", "write `origin/main`"),
        ("HEAD~9", "no such commit"),
        ("mian", "no branch"),
    ] {
        let run = diff("full", old).exits(2).notes(cause);
        assert!(!run.stderr.contains("shallow"), "{run:?}");
    }
    for (index, old) in ["HEAD~1", "main", "origin/main", "main..."]
        .into_iter()
        .enumerate()
    {
        let clone = index.to_string();
        git(&project, &["clone", "--depth=1", &origin, &clone]);
        let hint = diff(&clone, old).exits(2).stderr;
        let command = hint.split('`').find(|part| part.starts_with("git fetch"));
        let script = format!("cd {clone} && {}", command.unwrap());
        Run::of(project.program("sh").args(["-c", &script])).exits(0);
        diff(&clone, old).exits(0);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn the_workflow_runs_the_slow_files_that_a_change_touches() {
    let project = diverged();
    let slow = format!("slow = true\n{STEPS}");
    for name in ["é a", "kept", "gone"] {
        project.write(&format!("conjectures/{name}.toml"), &slow);
    }
    project.run(&["verify", "--accept", "--slow"]).exits(0);
    git(&project, &["add", "."]);
    git(&project, &["commit", "--message", "slow"]);
    let touched = || {
        let mut bash = project.program("bash");
        bash.arg(crate::support::repository().join(".ci/touched"));
        Run::of(bash.args(["HEAD", "modnim", "verify"]))
    };
    assert_eq!(touched().exits(0).stdout, "");

    // A forgery that only solving can find.
    git(
        &project,
        &["rm", "conjectures/gone.toml", "snapshots/gone.snap"],
    );
    let forged = project
        .read("snapshots/é a.snap")
        .replace("n=9: P", "n=9: N");
    project.write("snapshots/é a.snap", forged);
    project.run(&["verify"]).exits(0);
    let run = touched();
    assert!(
        run.code != Some(0) && !run.stdout.contains("kept"),
        "{run:?}"
    );
    run.prints("+n=9: P");
}
