use std::path::PathBuf;

use modnim_conjecture::Diagnostic;
use modnim_report::json;

use crate::exit::{Exit, Status};
use crate::files;
use crate::run::{Flags, Format};
use crate::terminal::{note, say};

/// Settle a family of Kotzig's Nim for every value of its one parameter
#[derive(clap::Args)]
#[command(after_help = "Example:\n  modnim prove 'Γ(3,5;n)' --certificate steps-3-5.jsonl")]
pub struct Arguments {
    /// A family, such as 'Γ(3,5;n)', 'Γ(1,a;3a+1)' or 'misere(Γ(2,n-1;n))'
    game: String,
    /// Settle its Grundy values
    #[arg(long)]
    grundy: bool,
    /// Write the proof to this file, for check-proof
    #[arg(long, value_name = "FILE")]
    certificate: Option<PathBuf>,
    /// The format of the output
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(arguments: &Arguments, flags: &Flags) -> Exit {
    let proofs = flags
        .unsharded()?
        .with_session(|session| Ok(session.prove(&arguments.game, arguments.grundy)?))?;
    if arguments.certificate.is_some() && proofs.len() > 1 {
        return Err(
            Diagnostic::new("`±` makes two families, and a certificate is for one")
                .with_hint("write `+` or `-`")
                .into(),
        );
    }
    let mut status = Status::Success;
    for proof in proofs {
        let gap = proof.as_ref().map_or_else(
            |why| Some(why.clone()),
            |proof| proof.gap.as_ref().map(ToString::to_string),
        );
        let theorem = proof.as_ref().ok().map(|proof| &*proof.theorem);
        match (arguments.format, theorem) {
            (Format::Json, _) => say(json::theorem(theorem, gap.as_deref()))?,
            (Format::Text, Some(theorem)) => say(format_args!(
                "{theorem}\n{}",
                super::check_proof::periodicity(theorem)
            ))?,
            (Format::Text, None) => {}
        }
        if let Some(gap) = gap {
            note(format_args!("undecided: {gap}"));
            status = Status::Undecided;
        }
        if let (Some(path), Ok(proof)) = (&arguments.certificate, &proof) {
            files::write(path, &proof.certificate)?;
        }
    }
    Ok(status)
}
