use std::io::BufWriter;
use std::ops::ControlFlow;

use clap::ValueEnum;
use modnim_conjecture::{Conjecture, Diagnostic, Report, Session};
use modnim_report::rows::{Rows, columns};
use modnim_report::verdict::{counted, hindrance};

use crate::exit::{Exit, Status};
use crate::run::{self, Flags};
use crate::terminal::{Stream, note};

/// Table a game's outcomes, or a number's values, over some ranges
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  modnim table 'Γ(1,a;n)' --range a=2..9 --range n=1..40 --format csv"
)]
pub struct Arguments {
    /// A game, such as 'Γ(a,b;n)', or a number, such as 'p_count(m, 3)'
    #[arg(value_name = "EXPR")]
    expression: String,
    /// A parameter and its values, such as n=1..40. Later ranges may use earlier ones
    #[arg(long = "range", value_name = "NAME=RANGE", value_parser = run::range)]
    ranges: Vec<(String, String)>,
    /// Leave out the points where this is false
    #[arg(long = "where", value_name = "CONDITION", allow_hyphen_values = true)]
    hypothesis: Option<String>,
    /// Give Grundy values too
    #[arg(long)]
    grundy: bool,
    /// The format of the output
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Format {
    #[default]
    Text,
    Csv,
    Json,
}

pub fn run(arguments: &Arguments, flags: &Flags) -> Exit {
    let mut table = Conjecture::table(
        &arguments.expression,
        &arguments.ranges,
        arguments.hypothesis.as_deref(),
    )?;
    if arguments.grundy {
        table = table.with_grundy_values()?;
    }
    if columns(&table)
        .iter()
        .filter(|&&name| name == "outcome")
        .count()
        > 1
    {
        return Err(Diagnostic::new("`outcome` is the name of a column")
            .with_hint("give the parameter another name")
            .into());
    }
    let report = flags.with_session(|session| stream(session, &table, arguments.format))?;
    let Some(obstacle) = &report.obstacle else {
        return Ok(Status::Success);
    };
    note(format_args!(
        "{}; the table has {}",
        hindrance(&table, obstacle),
        counted(report.checked, "decided point")
    ));
    Ok(Status::Undecided)
}

fn stream(session: &mut Session, table: &Conjecture, format: Format) -> Exit<Report> {
    let out = BufWriter::with_capacity(1 << 16, Stream);
    let mut rows = match format {
        Format::Text => Rows::text(table, out),
        Format::Csv => Rows::csv(table, out),
        Format::Json => Rows::json(table, out),
    };
    let mut written = Ok(());
    let report = session.tabulate(table, |row| {
        written = rows.push(row).and_then(|()| {
            if row.ends_a_batch {
                rows.flush()
            } else {
                Ok(())
            }
        });
        if written.is_ok() {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    });
    written.and_then(|()| rows.flush())?;
    Ok(report?)
}
