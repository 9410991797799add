use modnim_facade::diff::{Sides, review};

use crate::exit::{Exit, Status};
use crate::run::Flags;
use crate::terminal::{note, say};

/// Say in Markdown what changed between two sets of snapshots, the alarming first
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  modnim diff main...HEAD\n  modnim diff HEAD snapshots")]
pub struct Arguments {
    /// A folder of snapshots or a git revision; or A...B, for what B changed since it left A
    old: String,
    /// Another folder or revision [default: B]
    new: Option<String>,
}

pub fn run(arguments: &Arguments, flags: &Flags) -> Exit {
    let flags = flags.unsharded()?;
    let sides = Sides::named(&arguments.old, arguments.new.as_deref())?;
    let review = flags.with_session(|session| Ok(review(session, &sides, &flags.budget())))??;
    say(review.to_string().trim_end())?;
    if sides.have_diverged {
        note(
            "note: the old revision has commits that the new one lacks, so their work shows as undone; \
             three dots, as in `main...HEAD`, compare from the merge base",
        );
    }
    Ok(Status::Success)
}
