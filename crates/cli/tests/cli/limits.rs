//! Input that is too large, output that is cut short, and the terminal's settings.

use std::io::Read;
use std::process::Stdio;

use crate::support::{Project, Run};
use crate::verify::{FALSE, TRUE};

/// Checks the file `text` with these flags, and returns the run with the most memory seen in use.
/// A run that ignores its limit dies at the cap, and so does not take the machine with it.
#[cfg(target_os = "linux")]
fn capped(text: &str, flags: &str) -> (Run, u64) {
    let project = Project::new();
    project.write("huge.toml", text);
    let script = format!("ulimit -v 2000000; exec modnim verify huge.toml -j2 {flags} >out 2>&1");
    let mut child = project.program("sh").args(["-c", &script]).spawn().unwrap();
    let (file, mut peak) = (format!("/proc/{}/status", child.id()), 0);
    while child.try_wait().unwrap().is_none() {
        let status = std::fs::read_to_string(&file).unwrap_or_default();
        let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
        let kibibytes =
            line.and_then(|line| line.trim_end_matches("kB").trim().parse::<u64>().ok());
        peak = peak.max(kibibytes.unwrap_or(0) << 10);
        std::thread::sleep(std::time::Duration::from_millis(2));
    }
    let run = Run {
        code: child.wait().unwrap().code(),
        stdout: project.read("out"),
        stderr: format!("{text:.80}"),
    };
    assert!(!run.stdout.contains("wound up"), "{run:?}");
    (run, peak)
}

/// With no timeout, so that only the limit in question can end a run.
#[test]
#[cfg(target_os = "linux")]
fn huge_input_ends_in_an_error_or_undecided_under_a_memory_cap() {
    let brackets = format!("claim = '{}'", "(".repeat(100_000));
    let arrays = format!("claim = 'true'\nrange.n = {}", "[".repeat(100_000));
    for (text, code, said) in [
        ("value = '2^2^2^2^2'", 2, "error"),
        ("value = 'sum(i in 1..10^15: 1)'", 2, "error"),
        (&brackets, 2, "error"),
        (&arrays, 2, "error"),
        ("value = 'f(1)'\ndefine.'f(x)' = '1 + f(x + 1)'", 2, "error"),
        ("value = 'x'\ndefine.x = 'x'", 2, "error"),
        ("game = 'nim(101..112)'", 3, "undecided"),
        ("value = 'p_count(50, 12)'", 3, "undecided"),
        // Its sieve fits the machine, and not the cap.
        ("game = 'nim(2000, 2100, 2200, 2300)'", 3, "out of memory"),
    ] {
        capped(text, "").0.exits(code).prints(said);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn the_process_stays_within_its_memory() {
    // The list of these grows slowly enough for a meter that a busy machine holds up.
    let long_points = format!("claim = 'false'\nrange.{} = '1..10^18'", "n".repeat(40));
    for (text, code, said) in [
        // Kept, these points or their games would take more.
        ("claim = 'n > 0'\nrange.n = '1..10^6'", 0, "holds"),
        ("game = 'Γ(1, 2; n)'\nrange.n = '1..500000'", 0, "table"),
        ("game = 'nim(8000, 9000, 10000)'", 3, "out of memory"),
        ("game = 'Γ(1..10000; 10007)'", 3, "undecided"),
        ("game = 'Γ(1..999999; 10^6)'", 3, "undecided"),
        // Nothing reserves the list of counterexamples, so only the meter can end this.
        (&long_points, 1, "out of memory"),
    ] {
        let (run, peak) = capped(text, "--all --memory 64MiB");
        run.exits(code).prints(said);
        assert!(peak <= 64 << 20, "{text}: {} MiB", peak >> 20);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn endless_work_ends_on_time() {
    for text in [
        "claim = 'n > 0'\nrange.n = '1..10^18'",
        "game = 'Γ(1, 2; n)'\nrange.n = '1..10^18'",
        "game = 'Γ(M; 9)'\nrange.M = 'subsets(1..200)'",
        "claim = 'all(i in 1..10^15: i > 0)'",
        "game = 'Γ(17, 101; 999)'",
    ] {
        capped(text, "--timeout 200ms")
            .0
            .exits(3)
            .prints("out of time");
    }
}

#[test]
#[cfg(unix)]
fn a_wait_for_input_ends_with_the_time() {
    let project = Project::new();
    let mut command = project.command(&["check-proof", "/dev/stdin", "--timeout=10ms"]);
    let mut child = command
        .stdin(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let _open = child.stdin.take();
    Run::from(child.wait_with_output().unwrap())
        .exits(3)
        .notes("out of time");
}

#[test]
fn no_memory_at_all_is_bad_input() {
    let run = Project::new().run(&["solve", "nim(1)", "--memory", "0MiB"]);
    run.exits(2).notes("no memory");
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

#[test]
fn nothing_is_drawn_when_time_runs_out_before_any_point_is_decided() {
    let table = ["table", "Γ(17, 101; n)", "--range", "n=999"];
    let limits = ["--format", "svg", "--timeout", "300ms"];
    let run = Project::new().run(&[&table[..], &limits].concat());
    assert_eq!(run.exits(3).notes("out of time").stdout, "");
}
