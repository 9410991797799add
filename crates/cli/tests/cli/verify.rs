//! `verify`: verdicts, exit codes and JSON.

use serde_json::json;

use crate::support::{Project, Run, repository};

pub const TRUE: &str =
    "game = 'Γ(1, 2; n)'\nclaim = 'P <=> n in {1, 3, 7}'\n[range]\nn = '1..20'\n";
pub const FALSE: &str = "game = 'Γ(1, 2; n)'\nclaim = 'P <=> n == 1'\n[range]\nn = '1..20'\n";
const OUT_OF_REACH: &str = "claim = 'is_prime(n) => n > 1'\nprove = 'n'\n[range]\nn = '1..9'\n";
const BAD: &str = "claim = '1 +'\n";

#[test]
#[cfg(unix)]
fn a_false_claim_shows_its_first_counterexample_and_a_line_to_paste() {
    let project = Project::new();
    project.write("false.toml", FALSE);
    let run = project
        .run(&["verify", "false.toml"])
        .exits(1)
        .prints("counterexample: n=3");
    let run = run.prints("the claim expected N, and Γ(1,2;3) is P");
    let line = run
        .stdout
        .lines()
        .find(|line| line.contains("modnim solve"))
        .unwrap();
    Run::of(project.program("sh").args(["-c", line]))
        .exits(0)
        .prints("Γ(1,2;3) is P");
}

#[test]
fn all_lists_every_counterexample() {
    let project = Project::new();
    project.write("false.toml", FALSE);
    let run = project
        .run(&["verify", "false.toml", "--all", "--format", "json"])
        .exits(1);
    assert_eq!(
        run.json()[0]["counterexamples"],
        json!([{"n": 3}, {"n": 7}])
    );
    let run = project.run(&["verify", "false.toml", "--all"]).exits(1);
    assert!(
        run.stdout
            .ends_with("table:\n            n=3\n            n=7\n"),
        "{run:?}"
    );
}

#[test]
fn json_has_an_object_for_each_file() {
    let project = Project::new();
    let table = "game = 'Γ(1, 2; n)'\nwhere = 'odd(n)'\n[range]\nn = '1..20'";
    let files = [
        ("a.toml", TRUE.to_owned(), "holds", 20, json!(null)),
        ("b.toml", FALSE.to_owned(), "fails", 20, json!({"n": 3})),
        (
            "c.toml",
            format!("prove = 'n'\n{TRUE}"),
            "proved",
            20,
            json!(null),
        ),
        (
            "d.toml",
            OUT_OF_REACH.to_owned(),
            "undecided",
            9,
            json!(null),
        ),
        ("e.toml", table.to_owned(), "table", 10, json!(null)),
        ("f.toml", BAD.to_owned(), "error", 0, json!(null)),
    ];
    for (name, text, ..) in &files {
        project.write(&format!("claims/{name}"), text);
    }
    let objects = project
        .run(&["verify", "claims", "--format", "json"])
        .exits(2)
        .json();
    assert_eq!(objects.len(), files.len());
    for (object, (name, _, verdict, checked, counterexample)) in objects.iter().zip(files) {
        let fields = ["file", "verdict", "checked", "counterexample"].map(|field| &object[field]);
        assert_eq!(
            json!(fields),
            json!([format!("claims/{name}"), verdict, checked, counterexample])
        );
    }
}

#[test]
fn bad_input_wins_over_a_wrong_verdict_and_that_over_undecided() {
    let project = Project::new();
    project
        .write("0", TRUE)
        .write("1", FALSE)
        .write("2", BAD)
        .write("3", OUT_OF_REACH);
    project.run(&["verify", "0"]).exits(0);
    project.run(&["verify", "3", "0"]).exits(3);
    project.run(&["verify", "3", "1", "0"]).exits(1);
    project
        .run(&["verify", "2", "3", "1", "0"])
        .exits(2)
        .prints("holds");
}

#[test]
fn expect_turns_the_exit_code_around() {
    let project = Project::new();
    project.write("refuted.toml", format!("expect = 'fails'\n{FALSE}"));
    project.write("unrefuted.toml", format!("expect = 'fails'\n{TRUE}"));
    project
        .run(&["verify", "refuted.toml"])
        .exits(0)
        .prints("n=3");
    project.run(&["verify", "unrefuted.toml"]).exits(1);
}

#[test]
fn nothing_to_check_is_an_error() {
    let project = Project::new();
    project.run(&["verify"]).exits(2).notes("does not exist");
    project.write("conjectures/notes.txt", "");
    project
        .run(&["verify"])
        .exits(2)
        .notes("holds no conjecture");
    project.write("none.toml", format!("where = 'n > 20'\n{TRUE}"));
    project
        .run(&["verify", "none.toml"])
        .exits(2)
        .notes("no point to check");
}

#[test]
fn a_slow_file_runs_only_on_request_and_is_named_when_left_out() {
    let project = Project::new();
    project
        .write("claims/quick.toml", TRUE)
        .write("claims/long.toml", format!("slow = true\n{FALSE}"));
    project
        .run(&["verify", "claims"])
        .exits(0)
        .prints("claims/long.toml");
    project
        .run(&["verify", "claims", "--format", "json"])
        .exits(0)
        .notes("claims/long.toml");
    project.run(&["verify", "claims", "--slow"]).exits(1);
    project.run(&["verify", "claims/long.toml"]).exits(1);
}

#[test]
fn range_replaces_one_parameter_for_one_run() {
    let project = Project::new();
    project.write("conjectures/a.toml", FALSE);
    project
        .run(&["verify", "--range", "n=8..30"])
        .exits(0)
        .prints("n = 8..30: 23 points");
    project
        .run(&["verify", "--range", "m=8..30"])
        .exits(2)
        .notes("`m`");
    project
        .run(&["verify", "--range", "n=8..30", "--accept"])
        .exits(2);
    assert!(!project.path("snapshots").exists());
}

#[test]
fn an_error_looks_like_rustcs() {
    let project = Project::new();
    project.write(
        "a.toml",
        "game = \"Γ(1, 2; n)\"\nclaim = \"P <=> n = 1 (mod 3)\"\n[range]\nn = \"1..9\"\n",
    );
    project
        .run(&["verify", "a.toml"])
        .exits(2)
        .notes("a.toml:2:")
        .notes("^")
        .notes("help: ")
        .notes("≡");
}

#[test]
fn an_annotation_names_the_line_and_keeps_the_title_as_text() {
    let project = Project::new();
    project.write(
        "a,b.toml",
        format!("title = \"</script> & $x_1$ | =1+1 ::x 5%\\n::warning::y\"\n{FALSE}"),
    );
    let run = Run::of(
        project
            .command(&["verify", "a,b.toml"])
            .env("GITHUB_ACTIONS", "true"),
    )
    .exits(1);
    let commands: Vec<_> = run
        .stdout
        .lines()
        .filter(|line| line.trim_start().starts_with("::"))
        .collect();
    let start = "::error file=a%2Cb.toml,line=3,title=</script> & $x_1$ | =1+1 %3A%3Ax 5%25%0A%3A%3Awarning%3A%3Ay::fails";
    assert!(
        matches!(commands[..], [only] if only.starts_with(start)),
        "{commands:?}"
    );
}

#[test]
fn new_writes_a_file_that_holds_and_overwrites_nothing() {
    let project = Project::new();
    project.run(&["new", "mes idées/café"]).exits(0);
    project
        .run(&["verify", "--accept"])
        .exits(0)
        .prints("holds");
    project.run(&["verify"]).exits(0);
    assert!(
        project
            .read("conjectures/mes idées/café.toml")
            .starts_with("#:schema ./../schema.json")
    );
    let published = std::fs::read_to_string(repository().join("conjectures/schema.json")).unwrap();
    assert!(
        project
            .read("conjectures/schema.json")
            .lines()
            .eq(published.lines())
    );

    project.write("conjectures/mine.toml", "mine");
    project
        .run(&["verify", "mine"])
        .exits(2)
        .notes("did you mean conjectures/mine.toml?");
    project
        .run(&["new", "mine"])
        .exits(2)
        .notes("exists already");
    assert_eq!(project.read("conjectures/mine.toml"), "mine");
    project.run(&["new", "../outside"]).exits(2);
}

#[test]
fn the_scope_of_a_proof_has_its_hypothesis_and_its_other_parameters() {
    let project = Project::new();
    let file = "game = 'Γ(a; 2a*n)'\nclaim = 'N'\nwhere = 'n > 2'\nprove = 'n'\n\
                [range]\na = '1..2'\nn = '1..5'";
    let scope = "for all n ≥ 1 and each a = 1..2 where n > 2; tabled for n = 1..5: 6 points";
    project.write("a.toml", file);
    project.run(&["verify", "a.toml"]).exits(0).prints(scope);
    let run = project.run(&["verify", "a.toml", "--format=json"]);
    assert_eq!(run.json()[0]["scope"], scope);
}

#[test]
#[cfg(unix)]
fn no_name_or_text_reaches_the_log_of_a_workflow_as_a_command() {
    let project = Project::new();
    let name = "work/conjectures/a\n::warning::b##[error]";
    project
        .write(".git/HEAD", "")
        .write(
            &format!("{name}.toml"),
            format!("title = '##[warning]x'\n{TRUE}"),
        )
        .write(&format!("{name}-bad.toml"), "claim = '1 + ##[warning]x'")
        .write("work/snapshots/c\r::warning::d.snap", "")
        .write(
            "work/snapshots/a\n::warning::b##[error].snap",
            "\r::warning::e ##[group]",
        );
    for format in ["--format=text", "--format=json"] {
        let mut command = project.command(&["verify", format]);
        command.current_dir(project.path("work/conjectures"));
        let run = Run::of(command.env("GITHUB_ACTIONS", "true")).exits(2);
        let log = [&*run.stdout, &run.stderr].concat();
        assert!(!log.contains("##["), "{log}");
        let lines = log.split(['\n', '\r']).map(str::trim_start);
        let commands = Vec::from_iter(lines.filter(|line| line.starts_with("::")));
        assert_eq!(commands.len(), 3, "{log}");
        assert!(
            commands
                .iter()
                .all(|it| it.starts_with("::error file=work/")),
            "{log}"
        );
        if format.ends_with("json") {
            assert!(
                run.json()[0]["file"]
                    .as_str()
                    .unwrap()
                    .contains("b##[error]")
            );
        }
    }
}

#[test]
fn certificates_are_written_for_the_proved_files_and_check() {
    let project = Project::new();
    let proved = format!("prove = 'n'\n{TRUE}");
    project
        .write("conjectures/x/v1.2.toml", &proved)
        .write("conjectures/holds.toml", TRUE)
        .write("conjectures/false.toml", format!("prove = 'n'\n{FALSE}"));
    project.run(&["verify", "--certificates=out"]).exits(1);
    let written = walkdir::WalkDir::new(project.path("out"))
        .into_iter()
        .flatten();
    assert_eq!(written.filter(|it| it.path().is_file()).count(), 1);
    project
        .run(&["check-proof", "out/x/v1.2.jsonl"])
        .exits(0)
        .prints("P(Γ(1, 2; n)) ⇔ (n = 1 or n = 3 or n = 7)");

    project
        .write("a/y.toml", &proved)
        .write("b/y.toml", &proved);
    let verify = |more: &[&str]| {
        Run::of(
            project
                .command(&["verify", "--certificates=out", "a"])
                .args(more),
        )
    };
    verify(&["b"]).exits(2).notes("share a certificate");
    verify(&["--range=n=5..9"]).exits(2);
    verify(&["--shard=0/2"]).exits(2);
    assert!(!project.path("out/y.jsonl").exists());
    verify(&[]).exits(0);
    project.run(&["check-proof", "out/y.jsonl"]).exits(0);
}

#[test]
fn latex_calls_only_what_is_proved_a_theorem_and_keeps_messages_out() {
    let project = Project::new();
    project
        .write("a/proved.toml", format!("prove = 'n'\n{TRUE}"))
        .write("a/holds.toml", TRUE)
        .write("a/false.toml", FALSE)
        .write("a/open.toml", OUT_OF_REACH)
        .write("a/bad.toml", BAD);
    let run = project
        .run(&["verify", "a", "--format=latex", "--all"])
        .exits(2);
    for kind in ["theorem", "computation", "refuted", "undecided"] {
        assert_eq!(
            run.stdout.matches(&format!("\\begin{{{kind}}}")).count(),
            1,
            "{kind}"
        );
    }
    assert!(run.stdout.ends_with("\\end{document}\n") && !run.stdout.contains("bad.toml"));
    run.notes("bad.toml").notes("counterexample: n=3");
}
