//! A table in GitHub's Markdown.

use std::iter::zip;

use super::grid::Slice;
use super::{Cell, Table, widths};
use crate::rows::padded;
use modnim_text::markdown::{code, text};

/// The columns of a grid that a page shows without scrolling.
const COLUMNS: usize = 20;

pub(super) fn write(table: &Table) -> String {
    let slice = Slice::for_text(table);
    let mut parts = Vec::from_iter(table.title().map(|title| format!("### {}\n", text(&title))));
    parts.push(code(&table.subject()) + "\n");
    match &slice {
        Some(slice) => {
            let blocks = slice.blocks(COLUMNS);
            parts.extend(blocks.map(|columns| pipes(&slice.lines(columns, Cell::symbol))));
        }
        None => parts.push(pipes(&table.list())),
    }
    let key = table.key("N", slice.is_some_and(|slice| slice.has_blanks()));
    parts.extend((!key.is_empty()).then(|| key.join(" ") + "\n"));
    parts.join("\n")
}

/// The first of `lines` is the header. Columns line up in the source too.
fn pipes(lines: &[Vec<String>]) -> String {
    let cell = |cell: &String| match &**cell {
        "P" => "**P**".to_owned(),
        other => text(other),
    };
    let mut lines = Vec::from_iter(
        lines
            .iter()
            .map(|line| Vec::from_iter(line.iter().map(cell))),
    );
    let widths = Vec::from_iter(widths(&lines).into_iter().map(|width| width.max(3)));
    let rule = widths.iter().map(|width| "-".repeat(width - 1) + ":");
    lines.insert(1, rule.collect());
    let line = |line: &Vec<String>| {
        let cells = zip(line, &widths).map(|(cell, &width)| padded(cell, width));
        format!("| {} |\n", Vec::from_iter(cells).join(" | "))
    };
    lines.iter().map(line).collect()
}
