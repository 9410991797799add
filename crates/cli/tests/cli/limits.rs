//! Input that is too large, output that is cut short, and the terminal's settings.

use std::io::Read;
use std::process::Stdio;

use crate::support::{Project, Run};
use crate::verify::{FALSE, TRUE};

#[test]
#[cfg(target_os = "linux")]
fn huge_input_ends_in_an_error_or_undecided_under_a_memory_cap() {
    let project = Project::new();
    let brackets = format!("claim = '{}'", "(".repeat(100_000));
    let arrays = format!("claim = 'true'\nrange.n = {}", "[".repeat(100_000));
    for (text, code) in [
        ("claim = 'n > 0'\nrange.n = '1..10^18'", 3),
        ("game = 'Γ(1, 2; n)'\nrange.n = '1..10^18'", 3),
        ("game = 'Γ(M; 9)'\nrange.M = 'subsets(1..200)'", 3),
        ("value = '2^2^2^2^2'", 2),
        ("value = 'sum(i in 1..10^15: 1)'", 2),
        ("claim = 'all(i in 1..10^15: i > 0)'", 3),
        (&brackets, 2),
        (&arrays, 2),
        ("value = 'f(1)'\ndefine.'f(x)' = '1 + f(x + 1)'", 2),
        ("value = 'x'\ndefine.x = 'x'", 2),
        ("game = 'nim(101..112)'", 3),
        ("value = 'p_count(50, 12)'", 3),
        ("game = 'Γ(17, 101; 999)'", 3),
    ] {
        project.write("conjectures/huge.toml", text);
        let timeout = if code == 3 { "200ms" } else { "1h" };
        let script = format!("ulimit -v 2000000; exec modnim verify --jobs 2 --timeout {timeout}");
        let run = Run::of(project.program("sh").args(["-c", &script]));
        assert_eq!(
            run.code,
            Some(code),
            "{text:.80}: {}{:.500}",
            run.stdout,
            run.stderr
        );
    }
}

#[test]
fn too_little_memory_leaves_a_game_undecided() {
    let run = Project::new().run(&["solve", "nim(8000, 9000, 10000)", "--memory", "32MiB"]);
    run.exits(3).prints("memory");
}

#[test]
fn a_file_that_is_not_utf_8_is_refused_with_its_line() {
    let project = Project::new();
    project.write("latin.toml", b"claim = 'true'\ntitle = 'mis\xe8re'");
    project
        .run(&["verify", "latin.toml"])
        .exits(2)
        .notes("latin.toml:2: the file is not UTF-8");
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let project = Project::new();
    let mut command = project.command(&["table", "n", "--range", "n=1..10^18", "--format", "csv"]);
    let mut child = command
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child
        .stdout
        .take()
        .unwrap()
        .read_exact(&mut [0; 8])
        .unwrap();
    let run = Run::from(child.wait_with_output().unwrap()).exits(141);
    assert_eq!(run.stderr, "");
}

#[test]
fn colour_and_the_progress_bar_stay_out_of_a_pipe() {
    let project = Project::new();
    project.write("true.toml", TRUE).write("false.toml", FALSE);
    let mut command = project.command(&["verify", "true.toml", "false.toml"]);
    let plain = Run::of(&mut command);
    assert!(
        !plain.stdout.contains('\x1b') && plain.stderr.is_empty(),
        "{plain:?}"
    );
    Run::of(command.env("CLICOLOR_FORCE", "1")).prints("\x1b[");
    assert_eq!(Run::of(command.env("NO_COLOR", "1")).stdout, plain.stdout);
}
