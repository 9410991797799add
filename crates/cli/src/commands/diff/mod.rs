mod git;
pub mod tree;

use std::collections::BTreeSet;
use std::time::Duration;

use modnim_report::review::Review;

use crate::exit::{Exit, Status};
use crate::run::Flags;
use crate::terminal::say;

/// How long the points of one snapshot may take to list, before it counts as not understood.
const PATIENCE: Duration = Duration::from_secs(60);

/// Say in Markdown what changed between two sets of snapshots, the alarming first
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  modnim diff main HEAD\n  modnim diff HEAD snapshots")]
pub struct Arguments {
    /// A folder of snapshots, or a git revision
    old: String,
    /// Another of either kind
    new: String,
}

pub fn run(arguments: &Arguments, flags: &Flags) -> Exit {
    let [old, new] = tree::pair(&arguments.old, &arguments.new)?;
    let names: BTreeSet<&String> = old.keys().chain(new.keys()).collect();
    let mut review = Review::default();
    flags.unsharded()?.with_session(|session| {
        for name in names {
            let [old, new] = [&old, &new].map(|tree| tree.get(name));
            if old == new {
                review.skip();
                continue;
            }
            let [old, new] = [old, new].map(|stored| stored.map(tree::Stored::read));
            session.within(PATIENCE, |session| review.compare(name, old, new, session));
        }
        Ok(())
    })?;
    say(review.to_string().trim_end())?;
    Ok(Status::Success)
}
