use std::path::PathBuf;

use modnim_conjecture::Diagnostic;
use modnim_report::verdict::counted;
use modnim_store::{Problem, Store, StoreError};

use crate::exit::{Exit, Status};
use crate::run::{Flags, blame};
use crate::terminal::say;

/// Join result stores into the one that --store names
#[derive(clap::Args)]
#[command(after_help = "Example:\n  modnim merge shard-0.db shard-1.db --store all.db")]
pub struct Arguments {
    /// The stores to read. They are not changed
    #[arg(required = true, value_name = "FILE")]
    sources: Vec<PathBuf>,
}

pub fn run(arguments: &Arguments, flags: &Flags) -> Exit {
    let Some(target) = &flags.unsharded()?.store else {
        return Err(Diagnostic::new("there is no store to merge into")
            .with_hint("name it with `--store FILE`")
            .into());
    };
    let budget = flags.budget();
    let failure = |error: StoreError| match error.problem {
        Problem::Locked | Problem::Stopped => blame(&budget, Diagnostic::new(error)),
        _ => Diagnostic::new(error).into(),
    };
    let store = Store::open_within(target, &budget).map_err(failure)?;
    for source in &arguments.sources {
        budget.check()?;
        let added = store.merge_from(source).map_err(failure)?;
        say(format_args!(
            "{}: {} added",
            source.display(),
            counted(added, "game")
        ))?;
    }
    Ok(Status::Success)
}
