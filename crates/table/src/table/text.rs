//! A table for a terminal: a grid for two coordinates, and otherwise a list.

use std::iter::zip;

use modnim_solver::Outcome;

use super::grid::Slice;
use super::{Cell, Table, widest, widths};
use crate::rows::{LEAST_WIDTH, aligned, padded};

/// Among dots, the P-positions stand out with no need of colour.
const N: &str = "·";
/// When there is no room for every column's label, one in so many is shown.
const STRIDE: usize = 5;

pub(super) fn write(table: &Table, width: usize) -> String {
    let wrapped = |text: &str| textwrap::fill(text, width.max(1)) + "\n";
    let title = table.title().map(|title| wrapped(&title));
    let parts = match Slice::for_text(table) {
        Some(slice) => {
            let key = table
                .key(&format!("{N} (N)"), slice.has_blanks())
                .join("\n");
            let mut parts = vec![title.unwrap_or_default() + &wrapped(&table.subject())];
            parts.extend(grid(&slice, width));
            parts.extend((!key.is_empty()).then(|| wrapped(&key)));
            parts
        }
        None => title.into_iter().chain([list(table)]).collect(),
    };
    parts.join("\n")
}

fn list(table: &Table) -> String {
    let lines = table.list();
    let widths = Vec::from_iter(
        widths(&lines)
            .into_iter()
            .map(|width| width.max(LEAST_WIDTH)),
    );
    lines
        .iter()
        .map(|line| aligned(line, &widths) + "\n")
        .collect()
}

fn symbol(cell: &Cell) -> String {
    match (cell.number(), cell.outcome()) {
        (None, Some(Outcome::N)) => N.to_owned(),
        _ => cell.symbol(),
    }
}

/// The grid in blocks that fit `width`.
fn grid(slice: &Slice, width: usize) -> Vec<String> {
    let stub = widest([slice.corner()]).max(slice.rows.width());
    let (label, cell) = (slice.columns.width(), widest(slice.cells().map(symbol)));
    let (margin, roomy) = (stub + 1, 1 + label.max(cell));
    let ticks = slice.columns.ticks(STRIDE).filter(|_| {
        margin + roomy * slice.columns.len() > width && cell < label && label < STRIDE * (1 + cell)
    });
    // A label ends above its column, so the first one may need room on its left.
    let (margin, pitch) = match ticks {
        Some(_) => (margin + label - cell - 1, 1 + cell),
        None => (margin, roomy),
    };
    let fit = width.saturating_sub(margin) / pitch;
    let size = match fit {
        _ if fit >= slice.columns.len() || fit < STRIDE => fit,
        _ => fit - fit % STRIDE,
    };

    let block = |columns: std::ops::Range<usize>| {
        let lines = slice.lines(columns.clone(), symbol);
        // A block with no tick is labelled at its start.
        let ticks =
            ticks.as_ref().map(
                |ticks| match ticks.iter().find(|tick| columns.contains(tick)) {
                    Some(_) => ticks.clone(),
                    None => vec![columns.start],
                },
            );
        let mut text = String::new();
        for (number, line) in lines.iter().enumerate() {
            text += &padded(&line[0], stub);
            let mut written = stub;
            for (index, item) in zip(columns.clone(), &line[1..]) {
                let is_shown =
                    number > 0 || ticks.as_ref().is_none_or(|ticks| ticks.contains(&index));
                if is_shown && !item.is_empty() {
                    let end = margin + pitch * (index + 1 - columns.start);
                    text += &padded(item, end - written);
                    written = end;
                }
            }
            text.push('\n');
        }
        text
    };
    slice.blocks(size).map(block).collect()
}
