//! The `modnim` command. It is a library so that the Python package can provide it too.

mod commands;
mod exit;
mod github;
mod run;
mod terminal;
mod watch;

use std::ffi::OsString;

use clap::{Parser, Subcommand};
use modnim_facade::files;

use commands::{
    check_proof, completions, diff, guess, lean, merge, new, play, prove, replay, report, results,
    rules, solve, table, verify,
};

/// Checks, refutes and proves conjectures about impartial games.
#[derive(Parser)]
#[command(name = "modnim", version, after_help = HELP)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    flags: run::Flags,
}

const HELP: &str = "\
Example:
  modnim new my-claim && modnim verify --accept

Exit codes:
  0  as expected
  1  an unexpected verdict, a changed snapshot or a wrong certificate
  2  bad input
  3  undecided";

#[derive(Subcommand)]
enum Command {
    Verify(verify::Arguments),
    New(new::Arguments),
    Solve(solve::Arguments),
    Table(table::Arguments),
    Prove(prove::Arguments),
    CheckProof(check_proof::Arguments),
    Play(play::Arguments),
    Rules(rules::Arguments),
    Replay(replay::Arguments),
    Diff(diff::Arguments),
    Guess(guess::Arguments),
    Lean(lean::Arguments),
    Results(results::Arguments),
    Report(report::Arguments),
    Merge(merge::Arguments),
    Completions(completions::Arguments),
}

/// Runs a command line, whose first word is the program, and returns the exit code. It takes over
/// the process's signals and may end the process, so it is called once.
pub fn main(words: Vec<OsString>) -> u8 {
    let Arguments { command, mut flags } = Arguments::parse_from(words);
    flags.start();
    exit::code(match command {
        Command::Verify(arguments) => verify::run(&arguments, &flags),
        Command::New(arguments) => new::run(&arguments),
        Command::Solve(arguments) => solve::run(&arguments, &flags),
        Command::Table(arguments) => table::run(&arguments, &flags),
        Command::Prove(arguments) => prove::run(&arguments, &flags),
        Command::CheckProof(arguments) => check_proof::run(&arguments, &flags),
        Command::Play(arguments) => play::run(&arguments, &flags),
        Command::Rules(arguments) => rules::run(&arguments),
        Command::Replay(arguments) => replay::run(&arguments, &flags),
        Command::Diff(arguments) => diff::run(&arguments, &flags),
        Command::Guess(arguments) => guess::run(&arguments, &flags),
        Command::Lean(arguments) => lean::run(&arguments, &flags),
        Command::Results(arguments) => results::run(&arguments),
        Command::Report(arguments) => report::run(&arguments, &flags),
        Command::Merge(arguments) => merge::run(&arguments, &flags),
        Command::Completions(arguments) => completions::run(&arguments),
    })
}
