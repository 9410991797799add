//! `cargo xtask ARGS` is `modnim ARGS`, and `cargo xtask bench` the benchmarks; both optimised.
//!
//! It has no dependencies, so the alias that starts it costs nothing to build unoptimised.

use std::env;
use std::process::{Command, ExitCode};

fn main() -> ExitCode {
    let mut arguments = env::args_os().skip(1).peekable();
    let package: &[&str] = match arguments.next_if(|first| first == "bench") {
        Some(_) => &["modnim-bench", "--features", "peers"],
        None => &["modnim"],
    };
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    cargo
        .args(["run", "--release", "--package"])
        .args(package)
        .arg("--")
        .args(arguments);
    // So that the commands which modnim suggests can be pasted.
    cargo.env("MODNIM_COMMAND", "cargo xtask");
    hand_over(cargo)
}

/// Becomes the command, so that Ctrl-C and the exit code are its own.
#[cfg(unix)]
fn hand_over(mut cargo: Command) -> ExitCode {
    eprintln!(
        "cannot run cargo: {}",
        std::os::unix::process::CommandExt::exec(&mut cargo)
    );
    ExitCode::from(2)
}

#[cfg(not(unix))]
fn hand_over(mut cargo: Command) -> ExitCode {
    let code = cargo.status().ok().and_then(|status| status.code());
    ExitCode::from(code.and_then(|code| u8::try_from(code).ok()).unwrap_or(2))
}
