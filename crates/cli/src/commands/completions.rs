use std::io::Write;

use clap::CommandFactory;
use clap_complete::Shell;

use crate::exit::{Exit, Status};

/// Print the script that completes modnim's commands in a shell
#[derive(clap::Args)]
#[command(after_help = "Example:\n  source <(modnim completions bash)")]
pub struct Arguments {
    /// The shell
    shell: Shell,
}

pub fn run(arguments: &Arguments) -> Exit {
    // The generator panics if it cannot write, so it is given memory to write to.
    let mut script = Vec::new();
    clap_complete::generate(
        arguments.shell,
        &mut crate::Arguments::command(),
        "modnim",
        &mut script,
    );
    std::io::stdout().write_all(&script)?;
    Ok(Status::Success)
}
