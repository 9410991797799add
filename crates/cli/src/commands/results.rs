use std::fs;
use std::path::{Path, PathBuf};

use clap::ValueEnum;
use modnim_conjecture::{Conjecture, Diagnostic};
use modnim_facade::diff::tree;
use modnim_facade::files;
use modnim_report::accepted::Accepted;
use modnim_report::results::Results;
use modnim_report::verdict::one_line;

use crate::exit::{Exit, Status};
use crate::terminal::{note, say};

/// List what the snapshots prove, check and refute
#[derive(clap::Args)]
#[command(after_help = "Example:\n  modnim results --out docs/results.md")]
pub struct Arguments {
    /// Write the page to this file, and not to standard output
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// The format of the output
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Format {
    /// A page for GitHub
    #[default]
    Markdown,
    /// A document of theorems for pdflatex
    Latex,
}

/// Lean's record, if there is one.
fn accepted(path: &Path) -> Result<Accepted, Diagnostic> {
    if !path.exists() {
        return Ok(Accepted::default());
    }
    let text = fs::read_to_string(path);
    let text = text.map_err(|error| Diagnostic::new(format!("snapshots/lean.tsv: {error}")))?;
    Accepted::read(&text).map_err(|line| {
        Diagnostic::new(format!(
            "snapshots/lean.tsv: line {line} is not the record of a theorem"
        ))
        .with_hint("`lake env lean Theorems.lean` prints it, once `lake build` has succeeded")
    })
}

pub fn run(arguments: &Arguments) -> Exit {
    let root = files::root();
    let folder = root.join("snapshots");
    let snapshots = folder.is_dir().then(|| tree::in_folder(&folder));
    let snapshots = snapshots.transpose()?.unwrap_or_default();
    if snapshots.is_empty() {
        return Err(Diagnostic::new("there is no snapshot")
            .with_hint("`modnim verify --accept` writes them")
            .into());
    }
    let mut results = Results::with_lean(accepted(&folder.join("lean.tsv"))?);
    for (name, stored) in snapshots {
        let unreadable = |error| Diagnostic::new(format!("snapshots/{name}.snap: {error}"));
        let snapshot = stored.read().map_err(unreadable)?;
        let file = Conjecture::read(&root.join(format!("conjectures/{name}.toml")));
        results.add(&name, &snapshot, file.ok().as_ref());
    }
    let page = match arguments.format {
        Format::Markdown => results.markdown(),
        Format::Latex => results.latex(),
    };
    match &arguments.out {
        Some(path) => files::write(&files::locate(path), &page)?,
        None => say(page.trim_end())?,
    }
    for (name, why) in results.unsettled() {
        note(format_args!(
            "conjectures/{}.toml has no verdict: {why}",
            one_line(name)
        ));
    }
    Ok(match results.unsettled() {
        [] => Status::Success,
        _ => Status::Unexpected,
    })
}
