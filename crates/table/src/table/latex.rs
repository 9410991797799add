//! A table as a document that pdfLaTeX sets with its base packages and fonts.
//!
//! A long table is cut into plain `tabular`s that each fit a page. `longtable` would put its header
//! over the wrong columns until it is run a second time.

use std::iter::zip;

use modnim_text::latex::{label, math, text};
use modnim_text::theorem::{Math, Theorem, points};

use super::grid::Slice;
use super::{Cell, Table, widest, widths};

const PREAMBLE: &str = r"\documentclass{article}
\usepackage{amsmath,amssymb,array}
\pagestyle{empty}
\begin{document}
% The environment below can go into any document that loads these packages.
";
const SPACING: &str = r"\setlength{\tabcolsep}{3pt}\setlength{\parskip}{\medskipamount}\setlength{\lineskip}{\medskipamount}";
/// The most lines of tables that are left to float.
const MOST_IN_A_FLOAT: usize = 40;
/// TeX sets a caption on one line to measure it, and has a largest length.
const LONGEST_CAPTION: usize = 1200;

/// In points: the line of an article, a digit, and the gap between columns.
const LINE: usize = 340;
const DIGIT: usize = 5;
const GAP: usize = 6;
/// The rows that fit a page, under a title.
const ROWS: usize = 36;
/// The most characters in a cell. A table with longer ones has a paragraph for each point.
const WIDEST: usize = 24;

pub(super) fn write(table: &Table) -> String {
    let slice = Slice::for_text(table)
        .filter(|slice| column_width(slice).max(slice.rows.width()) <= WIDEST);
    let parts = slice.as_ref().map_or_else(|| list(table), grid).join("\n");
    let key = table.key("N", slice.is_some_and(|slice| slice.has_blanks()));
    let key = (!key.is_empty()).then(|| format!("\n{{\\small {}\\par}}\n", key.join(" ")));
    let (caption, above) = match caption(table) {
        long if long.len() > LONGEST_CAPTION => (String::new(), long + "\n\n"),
        caption => (caption, String::new()),
    };
    let name = label("tab", &table.title().unwrap_or_else(|| table.subject()));
    let is_small = parts.contains("tabular")
        && parts.lines().count() + (caption.len() + above.len()) / 100 <= MOST_IN_A_FLOAT;
    // A float cannot go on to another page, and elsewhere `\caption` must be told what it heads.
    let (open, environment) = match is_small {
        true => ("[htbp]\\centering", "table"),
        false => (
            "\\expandafter\\def\\csname @captype\\endcsname{table}",
            "flushleft",
        ),
    };
    let page = if is_small { "" } else { "\\clearpage\n" };
    format!(
        "{PREAMBLE}{page}\\begin{{{environment}}}{open}\n{{\\sloppy\\caption[]{{{caption}}}\\label{{{name}}}}}\n{SPACING}\n\
         {above}{parts}{}\\end{{{environment}}}\n\\end{{document}}\n",
        key.unwrap_or_default()
    )
}

/// The title, and what is tabled.
fn caption(table: &Table) -> String {
    let title = table.title().map(|title| {
        let stop = if title.ends_with(['.', '?', '!']) {
            ""
        } else {
            "."
        };
        format!("{}{stop}", text(&title))
    });
    let theorem = Theorem::new("", table.conjecture, None);
    let subject = match (table.columns, points(table.conjecture)) {
        ([], _) => Some(theorem.claim.clone()),
        (_, none) if none.0.is_empty() => None,
        (_, points) => Some(Math::joined(["For ".into(), points, ".".into()], "")),
    };
    let sentences = subject.into_iter().chain(theorem.defining_sentence());
    let sentences = sentences
        .chain(theorem.setting)
        .map(|sentence| math(&sentence));
    Vec::from_iter(title.into_iter().chain(sentences)).join(" ")
}

fn column_width(slice: &Slice) -> usize {
    widest(slice.cells().map(Cell::symbol)).max(slice.columns.width())
}

/// How many of `all` columns of `width` characters fit beside a `stub`, and how to declare one.
fn even_columns(stub: usize, width: usize, all: usize) -> (usize, String) {
    // P and N are wider than a digit.
    let points = DIGIT * width.max(2);
    let fit = LINE.saturating_sub((DIGIT + 1) * stub + GAP) / (points + GAP);
    let count = if fit < 5 || fit >= all {
        fit.max(1)
    } else {
        fit - fit % 5
    };
    (count, format!("w{{r}}{{{points}pt}}"))
}

fn grid(slice: &Slice) -> Vec<String> {
    let stub = widest([slice.corner()]).max(slice.rows.width());
    let (count, column) = even_columns(stub, column_width(slice), slice.columns.len());
    let block = |columns: std::ops::Range<usize>| {
        let declared = format!("r|*{{{}}}{{{column}}}", columns.len());
        tabulars(&declared, &slice.lines(columns, Cell::symbol), &cell)
    };
    slice.blocks(count).map(block).collect()
}

/// A sequence runs across the page, and any other list runs down it.
fn list(table: &Table) -> Vec<String> {
    let lines = table.list();
    let (header, rows) = (&lines[0], &lines[1..]);
    let cell = |content: &str| match table.columns.iter().any(|column| column.name == content) {
        true => math(&table.conjecture.typesetter().sentence(content)),
        false => cell(content),
    };
    let width = widest(rows.iter().flatten());
    let line_width: usize = widths(&lines).iter().map(|width| DIGIT * width + GAP).sum();
    if width > WIDEST || line_width > LINE {
        let pair = |(name, value): (&String, &String)| {
            let items = Vec::from_iter(cell(value).split_inclusive(',').map(String::from));
            format!("{}~=~{}", cell(name), in_paragraphs(&items, "\n", 400))
        };
        let paragraph = |row| Vec::from_iter(zip(header, row).map(pair)).join(";\n") + "\n";
        return rows.iter().map(paragraph).collect();
    }
    if table.conjecture.parameters().len() != 1 {
        return vec![tabulars(&"r".repeat(header.len()), &lines, &cell)];
    }
    let (count, column) = even_columns(widest(header), width, rows.len());
    let block = |rows: &[Vec<String>]| {
        let line = |index: usize| {
            let cells = [header].into_iter().chain(rows);
            Vec::from_iter(cells.map(|row| row[index].clone()))
        };
        let declared = format!("r|*{{{}}}{{{column}}}", rows.len());
        tabulars(
            &declared,
            &Vec::from_iter((0..header.len()).map(line)),
            &cell,
        )
    };
    rows.chunks(count).map(block).collect()
}

/// The first of `lines` heads each part. Parts stand side by side where there is room.
fn tabulars(columns: &str, lines: &[Vec<String>], cell: &dyn Fn(&str) -> String) -> String {
    let line = |line: &Vec<String>| {
        Vec::from_iter(line.iter().map(|content| cell(content))).join(" & ") + " \\\\\n"
    };
    let part = |rows: &[Vec<String>]| {
        let (header, rows) = (line(&lines[0]), String::from_iter(rows.iter().map(line)));
        format!("\\begin{{tabular}}[t]{{{columns}}}\n{header}\\hline\n{rows}\\end{{tabular}}\n")
    };
    in_paragraphs(
        &Vec::from_iter(lines[1..].chunks(ROWS).map(part)),
        "\\quad\n",
        12,
    )
}

/// `items` with `glue` between them, `most` to a paragraph. TeX holds a paragraph whole in a small memory.
fn in_paragraphs(items: &[String], glue: &str, most: usize) -> String {
    Vec::from_iter(items.chunks(most).map(|chunk| chunk.join(glue))).join("\n\n")
}

fn cell(content: &str) -> String {
    match content {
        "P" => r"\textbf{P}".to_owned(),
        "N" | "outcome" | "grundy" | "value" => content.to_owned(),
        // A parameter's name, or the two in a grid's corner.
        _ if content.starts_with(char::is_alphabetic) && !matches!(content, "true" | "false") => {
            let names = content
                .split(" \\ ")
                .map(|name| format!("\\textit{{{}}}", text(name)));
            Vec::from_iter(names).join(r" $\backslash$ ")
        }
        _ => text(content).replace('-', "$-$"),
    }
}
