use std::path::PathBuf;

use modnim_conjecture::Diagnostic;
use modnim_report::results;

use super::diff::tree;
use crate::exit::{Exit, Status};
use crate::files;
use crate::terminal::say;

/// List in Markdown what the snapshots prove, check and refute
#[derive(clap::Args)]
#[command(after_help = "Example:\n  modnim results --out docs/results.md")]
pub struct Arguments {
    /// Write the page to this file, and not to standard output
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

pub fn run(arguments: &Arguments) -> Exit {
    let folder = files::root().join("snapshots");
    let mut snapshots = Vec::new();
    for (name, stored) in folder
        .is_dir()
        .then(|| tree::in_folder(&folder))
        .transpose()?
        .unwrap_or_default()
    {
        let unreadable = |error| Diagnostic::new(format!("snapshots/{name}.snap: {error}"));
        let snapshot = stored.read().map_err(unreadable)?;
        snapshots.push((name, snapshot));
    }
    if snapshots.is_empty() {
        return Err(Diagnostic::new("there is no snapshot")
            .with_hint("`modnim verify --accept` writes them")
            .into());
    }
    let page = results::page(&snapshots);
    match &arguments.out {
        Some(path) => files::write(&files::locate(path), &page)?,
        None => say(page.trim_end())?,
    }
    Ok(Status::Success)
}
