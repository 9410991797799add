use std::path::PathBuf;

use modnim_conjecture::Diagnostic;
use modnim_facade::prove::{Wanted, prove};

use crate::exit::{Exit, Status};
use crate::files;
use crate::run::{Flags, RulesFile};
use crate::terminal::{note, say};

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
    Latex,
}

/// Settle a family of games for all values of its parameters
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  modnim prove 'Γ(3,5;n)' --certificate steps-3-5.jsonl\n  modnim prove 'wythoff(x,y)' --explain"
)]
pub struct Arguments {
    /// A family, such as 'Γ(1,a;3a+1)', 'octal(0.77;n)' or 'misere(nim(a,b,c))'
    game: String,
    #[command(flatten)]
    rules: RulesFile,
    /// Settle its Grundy values
    #[arg(long)]
    grundy: bool,
    /// Add the argument in words
    #[arg(long)]
    explain: bool,
    /// Write the proof to this file, for check-proof
    #[arg(long, value_name = "FILE")]
    certificate: Option<PathBuf>,
    /// The format of the output
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(arguments: &Arguments, flags: &Flags) -> Exit {
    let mut wanted = Wanted::default();
    (wanted.grundy, wanted.explain) = (arguments.grundy, arguments.explain);
    wanted.latex = arguments.format == Format::Latex;
    let rules = arguments.rules.read()?;
    let results = flags.unsharded()?.with_session(|session| {
        session.use_rules(rules);
        Ok(prove(session, &arguments.game, wanted)?)
    })?;
    if arguments.certificate.is_some() && results.len() > 1 {
        return Err(
            Diagnostic::new("`±` makes two families, and a certificate is for one")
                .with_hint("write `+` or `-`")
                .into(),
        );
    }
    let mut status = Status::Success;
    for result in &results {
        let output = match arguments.format {
            Format::Text => result.to_string(),
            Format::Json => result.json().to_string(),
            Format::Latex => result.latex().unwrap_or_default(),
        };
        if !output.is_empty() {
            say(output.trim_end())?;
        }
        if let Some(gap) = result.gap() {
            note(format_args!("undecided: {gap}"));
            status = Status::Undecided;
        }
        if let Some((path, certificate)) = arguments.certificate.as_ref().zip(result.certificate())
        {
            files::write(path, &certificate)?;
        }
    }
    if wanted.latex && status == Status::Success && results[0].latex().is_none() {
        note(format_args!(
            "there is no formula to typeset. {}",
            results[0]
        ));
        return Ok(Status::Undecided);
    }
    Ok(status)
}
