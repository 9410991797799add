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
    let long = format!("title = '{} end'\n{STEPS}", "word ".repeat(500));
    let run = edited(&long, "end", "END")
        .prints("word end`")
        .prints("word END`");
    assert!(run.stdout.len() < 1000);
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
