use std::io::{BufWriter, Write};
use std::ops::ControlFlow;
use std::path::Path;

use clap::ValueEnum;
use modnim_conjecture::{Conjecture, Diagnostic, Expect, Report, Session};
use modnim_report::rows::{Rows, columns};
use modnim_report::table::{Export, MOST_POINTS, Table};
use modnim_report::verdict::{counted, hindrance};

use crate::exit::{Exit, Status};
use crate::files;
use crate::run::{self, Flags};
use crate::terminal::{self, Stream, note};

/// Table a game's outcomes, or a number's values, over some ranges
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  modnim table 'Γ(1,a;n)' --range a=2..9 --range n=1..40 --format csv"
)]
pub struct Arguments {
    /// A game, such as 'Γ(a,b;n)'; a number, such as 'p_count(m, 3)'; or a conjecture file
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
    /// A title, for text, markdown, latex and svg [default: the conjecture file's]
    #[arg(long, allow_hyphen_values = true)]
    title: Option<String>,
    /// The format of the output
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
enum Format {
    /// A grid for two parameters, and otherwise a list
    #[default]
    Text,
    /// A row a point, of any length
    Csv,
    /// An object a point, of any length
    Json,
    /// A table for GitHub
    Markdown,
    /// A document for pdflatex
    Latex,
    /// A sequence for the OEIS
    Bfile,
    /// A picture
    Svg,
}

impl Format {
    /// How to lay out the whole table, unless it is only ever written a row at a time.
    fn export(self) -> Option<Export> {
        match self {
            Format::Csv | Format::Json => None,
            Format::Text => Some(Export::Text {
                width: terminal::width(),
            }),
            Format::Markdown => Some(Export::Markdown),
            Format::Latex => Some(Export::Latex),
            Format::Bfile => Some(Export::BFile),
            Format::Svg => Some(Export::Svg),
        }
    }
}

pub fn run(arguments: &Arguments, flags: &Flags) -> Exit {
    let format = arguments.format;
    if arguments.title.is_some() && matches!(format, Format::Csv | Format::Json | Format::Bfile) {
        let error = Diagnostic::new("this format has no place for a title");
        return Err(error.with_hint("leave out `--title`").into());
    }
    if flags.shard.is_some() && !matches!(format, Format::Text | Format::Csv | Format::Json) {
        let error = Diagnostic::new("this format needs the whole table, and a shard has a part");
        return Err(error
            .with_hint("run the shards with `--store`, merge the stores, and table from the result")
            .into());
    }
    let table = compile(arguments)?;
    let report = flags.with_session(|session| {
        let Some(export) = format.export().filter(|_| flags.shard.is_none()) else {
            return stream(session, &table, format);
        };
        match session.outline(&table, MOST_POINTS)? {
            Some(outline) => lay_out(session, &table, Table::unsolved(&table, outline), export),
            None if format == Format::Text => stream(session, &table, format),
            None => Err(export.too_large().into()),
        }
    })?;
    let Some(obstacle) = &report.obstacle else {
        return Ok(Status::Success);
    };
    let rest = match format {
        Format::Bfile => "the b-file ends before it".to_owned(),
        _ => format!("the table has {}", counted(report.checked, "decided point")),
    };
    note(format_args!("{}; {rest}", hindrance(&table, obstacle)));
    Ok(Status::Undecided)
}

/// The table that the arguments ask for. A file's claim is no part of it.
fn compile(arguments: &Arguments) -> Result<Conjecture, Diagnostic> {
    let Arguments {
        expression,
        ranges,
        hypothesis,
        ..
    } = arguments;
    let path = Path::new(expression);
    let is_file = path
        .extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("toml"));
    let source = match is_file {
        true => from_file(&files::locate(path), ranges)?,
        false => Conjecture::table(expression, ranges, hypothesis.as_deref())?,
    };
    let mut statement = source.statement().clone();
    (statement.claim, statement.prove, statement.strategy) = (None, None, None);
    statement.expect = Expect::Holds;
    statement.title = arguments.title.clone().or(statement.title);
    if let Some(more) = hypothesis.as_ref().filter(|_| is_file) {
        let both = statement
            .hypothesis
            .map(|own| format!("({own}) and ({more})"));
        statement.hypothesis = both.or_else(|| Some(more.clone()));
    }
    let mut table = Conjecture::new(statement)?;
    if arguments.grundy || source.has_grundy_values() {
        table = table.with_grundy_values()?;
    }
    if columns(&table)
        .iter()
        .filter(|&&name| name == "outcome")
        .count()
        > 1
    {
        return Err(Diagnostic::new("`outcome` is the name of a column")
            .with_hint("give the parameter another name"));
    }
    Ok(table)
}

fn from_file(path: &Path, ranges: &[(String, String)]) -> Result<Conjecture, Diagnostic> {
    let mut conjecture = Conjecture::read(path)?;
    let statement = conjecture.statement();
    if statement.game.is_none() && statement.value.is_none() {
        let error = Diagnostic::new(format!("{} has no table", path.display()));
        return Err(error.with_hint("give it a `game` or a `value`"));
    }
    for (name, range) in ranges {
        if conjecture
            .statement()
            .ranges
            .iter()
            .all(|(known, _)| known != name)
        {
            let error = Diagnostic::new(format!("{} has no parameter `{name}`", path.display()));
            return Err(error.with_hint("`--range` replaces a line of `[range]`"));
        }
        conjecture = conjecture.with_range(name, range)?;
    }
    Ok(conjecture)
}

/// Solves and prints a table that is held whole, unless `unsolved` shows that it does not suit.
fn lay_out(
    session: &mut Session,
    conjecture: &Conjecture,
    unsolved: Table,
    export: Export,
) -> Exit<Report> {
    unsolved.check(export)?;
    let (mut table, mut fits) = (Table::new(conjecture), Ok(()));
    let report = session.tabulate(conjecture, |row| {
        table.push(row);
        // Only the terms can show that a b-file is not one of integers.
        if row.ends_a_batch && export == Export::BFile {
            fits = table.check(export);
        }
        go_on(&fits)
    })?;
    fits?;
    if report.obstacle.is_some() {
        table.pad(unsolved);
    }
    Stream.write_all(table.export(export)?.as_bytes())?;
    Ok(report)
}

fn stream(session: &mut Session, table: &Conjecture, format: Format) -> Exit<Report> {
    let out = BufWriter::with_capacity(1 << 16, Stream);
    let mut rows = match format {
        Format::Csv => Rows::csv(table, out),
        Format::Json => Rows::json(table, out),
        _ => Rows::text(table, out),
    };
    let mut written = Ok(());
    let report = session.tabulate(table, |row| {
        written = rows.push(row);
        if written.is_ok() && row.ends_a_batch {
            written = rows.flush();
        }
        go_on(&written)
    });
    written?;
    if report.is_ok() {
        rows.start()?;
    }
    rows.flush()?;
    Ok(report?)
}

fn go_on<E>(so_far: &Result<(), E>) -> ControlFlow<()> {
    match so_far {
        Ok(()) => ControlFlow::Continue(()),
        Err(_) => ControlFlow::Break(()),
    }
}
