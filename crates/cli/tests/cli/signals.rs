//! What each signal does to a run.
#![cfg(unix)]

use std::io::Read;
use std::process::{Child, Stdio};

use crate::support::{Project, Run};

/// Starts an endless table behind `prefix`, and waits for its first rows.
fn endless(project: &Project, prefix: &str) -> Child {
    let script = format!("{prefix} modnim table n --range 'n=1..10^18' --format csv");
    let mut shell = project.program("sh");
    shell.args(["-c", &script]).stdin(Stdio::null());
    let mut child = shell
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    read(&mut child, 8);
    child
}

#[track_caller]
fn read(child: &mut Child, bytes: usize) {
    let output = child.stdout.as_mut().unwrap();
    output
        .read_exact(&mut vec![0; bytes])
        .expect("the run has ended");
}

fn send(project: &Project, child: &Child, signals: &[&str]) {
    let kills = signals
        .iter()
        .map(|signal| format!("kill -{signal} {};", child.id()));
    Run::of(
        project
            .program("sh")
            .args(["-c", &String::from_iter(kills)]),
    )
    .exits(0);
}

/// The rest of the output is read only now, so the run cannot have ended before.
fn end(child: Child) -> Run {
    child.wait_with_output().unwrap().into()
}

fn pause() {
    std::thread::sleep(std::time::Duration::from_millis(500));
}

#[test]
fn a_signal_that_was_ignored_at_the_start_stays_ignored() {
    let project = Project::new();
    for (prefix, signal) in [("exec nohup", "HUP"), ("trap '' INT; exec", "INT")] {
        let mut child = endless(&project, prefix);
        send(&project, &child, &[signal]);
        pause();
        // More than a batch of rows.
        read(&mut child, 4 << 20);
        send(&project, &child, &["TERM"]);
        end(child).exits(3);
    }
}

#[test]
fn only_a_second_ctrl_c_loses_the_report() {
    let project = Project::new();
    for signal in ["TERM", "HUP"] {
        let child = endless(&project, "exec");
        send(&project, &child, &[signal, signal]);
        pause();
        send(&project, &child, &[signal]);
        end(child).exits(3).notes("interrupted; the table has");
    }
    let mut child = endless(&project, "exec");
    // By now the pipe is full, so the run cannot wind up.
    pause();
    while child.try_wait().unwrap().is_none() {
        send(&project, &child, &["INT"]);
        pause();
    }
    end(child).exits(130);
}
