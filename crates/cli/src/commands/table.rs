use std::io::{BufWriter, Write};
use std::path::Path;

use clap::ValueEnum;
use modnim_conjecture::{Diagnostic, Report, Session};
use modnim_report::rows::Rows;
use modnim_report::sheet::{Layout, Request, Sheet, is_file};
use modnim_report::table::Export;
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
    /// A game, such as 'Γ(a,b;n)'; a number, such as 'p_count(m, 3)'; or a conjecture file. Several games and numbers get a column each
    #[arg(value_name = "EXPR", required = true)]
    expressions: Vec<String>,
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
    /// Number the terms of a b-file from 1, in the table's order
    #[arg(long)]
    renumber: bool,
    #[command(flatten)]
    rules: run::RulesFile,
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
    fn export(self, renumber: bool) -> Option<Export> {
        match self {
            Format::Csv | Format::Json => None,
            Format::Text => Some(Export::Text {
                width: terminal::width(),
            }),
            Format::Markdown => Some(Export::Markdown),
            Format::Latex => Some(Export::Latex),
            Format::Bfile if renumber => Some(Export::RenumberedBFile),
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
    if arguments.renumber && format != Format::Bfile {
        let error = Diagnostic::new("only a b-file is renumbered");
        return Err(error.with_hint("add `--format bfile`").into());
    }
    let sheet = request(arguments)?.compile()?;
    let report = flags.with_session(|session| {
        let export = format.export(arguments.renumber);
        let Some(export) = export.filter(|_| flags.shard.is_none()) else {
            return stream(session, &sheet, format).map(Ok);
        };
        match sheet.lay_out(session, &flags.budget(), export)? {
            Layout::Written(text, report) => {
                Stream.write_all(text.as_bytes())?;
                Ok(Ok(*report))
            }
            _ if format == Format::Text => stream(session, &sheet, format).map(Ok),
            Layout::TooLarge => Err(export.too_large().into()),
            Layout::Undecided(why) => Ok(Err(why)),
        }
    })?;
    let message = match &report {
        Err(why) => format!(
            "undecided: {why}; nothing was written. This format holds the whole table at once, and `--format csv` does not"
        ),
        Ok(Report { obstacle: None, .. }) => return Ok(Status::Success),
        Ok(Report {
            obstacle: Some(obstacle),
            checked,
            ..
        }) => {
            let rest = match format {
                Format::Bfile => "the b-file ends before it".to_owned(),
                _ => format!("the table has {}", counted(*checked, "decided point")),
            };
            format!("{}; {rest}", hindrance(sheet.conjecture(), obstacle))
        }
    };
    note(message);
    Ok(Status::Undecided)
}

fn request(arguments: &Arguments) -> Result<Request, Diagnostic> {
    if arguments.rules.file.is_some() && arguments.expressions.iter().any(|it| is_file(it)) {
        let error = Diagnostic::new("a conjecture file has its own rules");
        return Err(error.with_hint("leave out `--rules`, or name a game in place of the file"));
    }
    let located = |expression: &String| match is_file(expression) {
        true => files::locate(Path::new(expression)).display().to_string(),
        false => expression.clone(),
    };
    let mut request = Request::default();
    request.expressions = arguments.expressions.iter().map(located).collect();
    request.ranges.clone_from(&arguments.ranges);
    request.hypothesis.clone_from(&arguments.hypothesis);
    request.grundy = arguments.grundy;
    request.title.clone_from(&arguments.title);
    request.rules = arguments.rules.read()?;
    Ok(request)
}

fn stream(session: &mut Session, sheet: &Sheet, format: Format) -> Exit<Report> {
    let rows = match format {
        Format::Csv => Rows::csv,
        Format::Json => Rows::json,
        _ => Rows::text,
    };
    let mut out = BufWriter::with_capacity(1 << 16, Stream);
    Ok(sheet.stream(session, rows, &mut out)??)
}
