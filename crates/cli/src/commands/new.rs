use std::path::{Component, Path, PathBuf};

use modnim_conjecture::{Diagnostic, schema};

use crate::commands::verify::accept_command;
use crate::exit::{Exit, Status};
use crate::files;
use crate::terminal::say;

const SCHEMA: &str = "schema.json";

/// Write a commented conjecture file that already holds
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  modnim new kotzig/my-claim    writes conjectures/kotzig/my-claim.toml"
)]
pub struct Arguments {
    /// The file's name under conjectures/, with or without .toml
    name: PathBuf,
}

pub fn run(arguments: &Arguments) -> Exit {
    let name = inside_the_folder(&arguments.name)?;
    let folder = files::root().join("conjectures");
    let path = folder.join(&name);
    let to_the_schema = "../".repeat(name.components().count() - 1);
    let text = format!(
        "#:schema ./{to_the_schema}{SCHEMA}\n\n{}",
        include_str!("template.toml")
    );
    if !files::create(&path, &text)? {
        return Err(
            Diagnostic::new(format!("{} exists already", path.display()))
                .with_hint("choose another name")
                .into(),
        );
    }
    files::create(&folder.join(SCHEMA), &schema())?;
    say(format_args!("wrote {}", path.display()))?;
    say(format_args!(
        "Edit it, then check it and write its snapshot:\n  {}",
        accept_command(&path)
    ))?;
    Ok(Status::Success)
}

/// The path from `conjectures/` to the file.
fn inside_the_folder(name: &Path) -> Result<PathBuf, Diagnostic> {
    let name = name.strip_prefix(".").unwrap_or(name);
    let name = name.strip_prefix("conjectures").unwrap_or(name);
    let is_plain = |part| matches!(part, Component::Normal(part) if !part.as_encoded_bytes().starts_with(b"."));
    if name.as_os_str().is_empty() || !name.components().all(is_plain) {
        let error = Diagnostic::new(
            "the name must lie under conjectures/, and no part of it may start with a dot",
        );
        return Err(error.with_hint("write it like `my-claim` or `kotzig/my-claim`"));
    }
    Ok(
        match name
            .extension()
            .is_some_and(|extension| extension == "toml")
        {
            true => name.to_owned(),
            false => name.with_added_extension("toml"),
        },
    )
}
