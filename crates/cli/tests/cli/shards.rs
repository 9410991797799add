//! `--shard` and `merge`, and the scripts of docs/clusters.md.
#![cfg(unix)]

use std::fs;
use std::process::Stdio;

use serde_json::json;

use crate::store::{tally, write_a_wrong_store};
use crate::support::{Project, Run, is_installed, repository};

/// Most of its games are isomorphic to others in it.
const CENSUS: [&str; 7] = [
    "table",
    "Γ(a,b;n)",
    "--range=n=3..24",
    "--range=a=1..n-2",
    "--range=b=a+1..n-1",
    "--engine=search",
    "--format=csv",
];
const MERGE: [&str; 5] = ["merge", "0.db", "1.db", "2.db", "--store=all.db"];

fn with(project: &Project, arguments: &[&str], more: &[&str]) -> Run {
    Run::of(project.command(arguments).args(more))
}

/// Runs three shards, each with a store of its own.
fn shards(project: &Project, arguments: &[&str]) -> [Run; 3] {
    [0, 1, 2].map(|i| {
        let (shard, store) = (format!("--shard={i}/3"), format!("--store={i}.db"));
        with(project, arguments, &[&shard, &store]).exits(0)
    })
}

fn sorted_rows(runs: &[Run]) -> Vec<&str> {
    let rows = runs.iter().flat_map(|run| run.stdout.lines().skip(1));
    let mut rows: Vec<&str> = rows.collect();
    rows.sort_unstable();
    rows
}

#[test]
fn a_shard_with_no_rows_still_has_the_header() {
    let one_row = ["table", "Γ(1,2;n)", "--range=n=3", "--format=csv"];
    let mut tables = shards(&Project::new(), &one_row).map(|run| run.stdout);
    tables.sort();
    assert_eq!(tables, ["n,outcome\n", "n,outcome\n", "n,outcome\n3,P\n"]);
}

#[test]
fn shards_solve_no_class_twice_and_merge_into_the_whole_table() {
    let project = Project::new();
    let whole = [with(&project, &CENSUS, &["--store=whole.db"]).exits(0)];
    let (_, classes) = tally(&whole[0]);
    assert!(classes < sorted_rows(&whole).len() / 4);

    let parts = shards(&project, &CENSUS);
    assert_eq!(sorted_rows(&parts), sorted_rows(&whole));
    let solved = parts.each_ref().map(|part| tally(part).1);
    assert_eq!(solved.iter().sum::<usize>(), classes);
    assert!(solved.iter().all(|&count| count > classes / 6));

    project.run(&MERGE).exits(0);
    let merged = with(&project, &CENSUS, &["--store=all.db"]).exits(0);
    assert_eq!(tally(&merged), (classes, 0));
    assert_eq!(merged.stdout, whole[0].stdout);
}

#[test]
fn shards_split_heap_games_and_numbers() {
    for expression in ["modular_nim(m; a, 5)", "p_count(m, a)"] {
        let project = Project::new();
        let ranges = ["--range=m=1..12", "--range=a=1..3", "--format=csv"];
        let table = [&["table", expression][..], &ranges].concat();
        let parts = shards(&project, &table);
        assert!(parts.iter().all(|part| part.stdout.lines().count() > 1));
        assert_eq!(sorted_rows(&parts), sorted_rows(&[project.run(&table)]));
    }
}

/// A task that is run again, perhaps elsewhere or by a later release, must get the same games.
#[test]
fn the_split_is_stable() {
    let table = ["table", "Γ(4,7;n)", "--range=n=11..30", "--format=json"];
    let run = with(&Project::new(), &table, &["--shard=1/4"]).exits(0);
    let boards: Vec<_> = run.json().iter().map(|row| row["n"].clone()).collect();
    assert_eq!(json!(boards), json!([12, 18, 20, 22, 28]));
}

#[test]
fn shards_that_run_at_once_may_share_a_store() {
    let project = Project::new();
    let running = [0, 1, 2, 3].map(|i| {
        let mut command = project.command(&CENSUS);
        command.args([&format!("--shard={i}/4"), "--store=all.db"]);
        command.stdout(Stdio::null()).stderr(Stdio::piped());
        command.spawn().unwrap()
    });
    let ended = running.map(|child| Run::from(child.wait_with_output().unwrap()));
    let solved = ended.map(|run| tally(&run.exits(0)).1).iter().sum();

    let whole = with(&project, &CENSUS, &["--store=all.db"]).exits(0);
    assert_eq!(tally(&whole), (solved, 0));
    assert_eq!(whole.stdout, project.run(&CENSUS).stdout);
}

#[test]
fn a_shard_is_partial_and_the_merged_store_gives_the_verdict() {
    for (claim, code, verdict, counterexample) in [
        ("P <=> n in {1, 3, 7}", 0, "proved", json!(null)),
        ("P <=> n in {1, 3}", 1, "fails", json!({"n": 7})),
    ] {
        let project = Project::new();
        let file =
            format!("game = 'Γ(1,2;n)'\nclaim = '{claim}'\nprove = 'n'\n[range]\nn = '1..30'");
        project.write("conjectures/steps.toml", file);
        let verify = ["verify", "--engine=search", "--format=json"];

        let parts = shards(&project, &verify).map(|run| run.json().remove(0));
        assert!(parts.iter().all(|part| part["verdict"] == "partial"));
        let checked = parts.iter().map(|part| part["checked"].as_u64().unwrap());
        assert_eq!(checked.sum::<u64>(), 30);
        with(&project, &verify, &["--shard=0/3", "--accept"]).exits(2);
        assert!(!project.path("snapshots").exists());

        project.run(&MERGE).exits(0);
        with(&project, &verify, &["--accept"]).exits(code);
        let whole = with(&project, &verify, &["--store=all.db"]).exits(code);
        assert_eq!(tally(&whole), (30, 0));
        assert_eq!(whole.json()[0]["verdict"], verdict);
        assert_eq!(whole.json()[0]["counterexample"], counterexample);
    }
}

#[test]
fn a_shard_that_meets_a_counterexample_claims_no_more_than_it_knows() {
    let project = Project::new();
    for name in ["conjectures/a.toml", "conjectures/b.toml"] {
        project.write(name, "game = 'Γ(1,3;n)'\nclaim = 'N'\n[range]\nn = '1..30'");
    }
    for part in shards(&project, &["verify"]) {
        let part = part.prints("perhaps not the first").prints("merge");
        assert!(!part.stdout.contains("as expected"), "{part:?}");
    }
}

#[test]
fn a_shard_with_no_game_has_finished_its_part() {
    let parts = shards(&Project::new(), &["table", "Γ(1,2;n)", "--range=n=7"]);
    assert_eq!(parts.map(|part| tally(&part).1).iter().sum::<usize>(), 1);
}

#[test]
fn merge_names_a_game_with_two_answers_and_adds_nothing_of_that_store() {
    let project = Project::new();
    write_a_wrong_store(&project, "wrong.db");
    let table = ["table", "Γ(1,2;n)", "--range=n=3..9", "--store=right.db"];
    project.run(&table).exits(0);
    let before = fs::read(project.path("wrong.db")).unwrap();

    let merge = project.run(&["merge", "right.db", "--store=wrong.db"]);
    (merge.exits(2).notes("right.db")).notes("two different answers for Γ(1,2;7)");
    assert!(fs::read(project.path("wrong.db")).unwrap() == before);
}

#[test]
fn merge_refuses_a_store_that_is_missing() {
    let project = Project::new();
    project.run(&MERGE).exits(2).notes("0.db");
    assert!(!project.path("0.db").exists());
}

/// The `sh` block of docs/clusters.md that begins with `start`.
fn script(start: &str) -> String {
    let page = fs::read_to_string(repository().join("docs/clusters.md")).unwrap();
    let mut blocks = page
        .split("```")
        .filter_map(|part| part.strip_prefix("sh\n"));
    blocks
        .find(|block| block.starts_with(start))
        .unwrap()
        .into()
}

#[test]
fn the_gnu_parallel_line_gives_the_unsharded_table() {
    let project = Project::new();
    // moreutils has another program of this name.
    let version = project.program("parallel").arg("--version").output();
    if !version.is_ok_and(|version| version.stdout.starts_with(b"GNU parallel")) {
        assert!(std::env::var_os("CI").is_none(), "CI needs GNU parallel");
        // Unlike `eprintln!`, this is not captured.
        let note = b"note: GNU parallel is missing, so its line in docs/clusters.md was not run\n";
        return std::io::Write::write_all(&mut std::io::stderr(), note).unwrap();
    }
    let shell = |script: &str| {
        let mut shell = project.program("sh");
        Run::of(shell.env("HOME", project.path("")).args(["-ec", script])).exits(0)
    };
    let lines = script("parallel ");
    let (sharded, last) = lines.trim_end().rsplit_once('\n').unwrap();
    shell(sharded);
    let merged = shell(last);
    // Not all, since a shard does not store what it reads off an automaton.
    let (read, solved) = tally(&merged);
    assert!(read > 4 * solved, "{merged:?}");
    let (unsharded, _) = last.split_once(" --store").unwrap();
    assert_eq!(merged.stdout, shell(unsharded).stdout);
}

#[test]
fn the_stores_of_other_machines_come_back() {
    if !is_installed("parallel") || !is_installed("rsync") {
        return;
    }
    // In place of ssh: a login is a folder, and the command follows it and a `--`. Like sshd it
    // sets SHELL, without which GNU parallel runs nothing on the far side.
    let project = Project::new();
    let ssh = "#!/bin/sh\nexport SHELL=/bin/sh\nwhile [ ! -d \"$HOME/$1\" ]; do shift; done\n\
               cd \"$HOME/$1\"; shift; [ \"$1\" != -- ] || shift; exec sh -c \"$*\"\n";
    project
        .write("ssh", ssh)
        .write("alpha/.keep", "")
        .write("beta/.keep", "");
    let lines = format!(
        "chmod +x ssh\n{}modnim merge shard-*.db --store all.db",
        script("parallel --sshlogin")
    );
    let mut shell = project.program("sh");
    shell
        .env_remove("SHELL")
        .env("HOME", project.path(""))
        .env("PARALLEL_SSH", project.path("ssh"));
    let run = Run::of(shell.args(["-ec", &lines])).exits(0);
    assert_eq!(run.stdout.matches("games added").count(), 4, "{run:?}");
    assert!(
        ["alpha", "beta"]
            .iter()
            .any(|host| project.path(host).join("shard-0.db").exists())
    );
}

#[test]
fn the_tasks_of_the_slurm_script_cover_the_table() {
    let project = Project::new();
    project.write("shard.sbatch", script("#!/bin/sh"));
    // What --mem, --mem-per-cpu, --mem=0 and a cluster that does not count memory give.
    let memories = [
        ("0", "SLURM_MEM_PER_NODE", "2048"),
        ("1", "SLURM_MEM_PER_CPU", "2048"),
        ("2", "SLURM_MEM_PER_NODE", "0"),
        ("3", "SLURM_JOB_NAME", "modnim"),
    ];
    let tasks = memories.map(|(task, name, value)| {
        let mut shell = project.program("sh");
        shell.arg("shard.sbatch").args(CENSUS).envs([
            ("SLURM_ARRAY_TASK_ID", task),
            ("SLURM_CPUS_PER_TASK", "1"),
            (name, value),
        ]);
        Run::of(&mut shell).exits(0)
    });
    assert_eq!(sorted_rows(&tasks), sorted_rows(&[project.run(&CENSUS)]));
}
