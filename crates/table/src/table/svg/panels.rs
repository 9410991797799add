//! Grids with their axes, and strips for one parameter.

use std::iter::zip;

use maud::html;
use modnim_conjecture::Datum;

use super::Drawing;
use super::tiles::{GREY, Lattice, Tile};
use crate::table::grid::{Axis, Slice};
use crate::table::{Cell, Table, widest};

/// The width of a digit, and the height of a line of labels.
const DIGIT: usize = 6;
const LABEL: usize = 13;

/// A drawing for each slice, all to one scale.
pub(super) fn grids(slices: &[Slice]) -> Vec<Drawing> {
    let cells = slices.iter().flat_map(Slice::cells);
    let characters = widest(cells.map(|cell| Tile::of(Some(cell)).text));
    let columns = slices.iter().map(|slice| slice.columns.len()).max();
    let room = if slices.len() == 1 { 840 } else { 290 };
    let is_countable = |axis: &Axis| axis.len() < 2 || axis.ticks(1).is_some();
    // A frame would hide the shade of a small cell.
    let needs_room = characters > 0
        || slices.iter().flat_map(Slice::cells).any(|cell| cell.fails)
        || !(slices.iter()).all(|slice| is_countable(&slice.rows) && is_countable(&slice.columns));
    let least = if needs_room { LABEL + 1 } else { 4 };
    let height = (room / columns.unwrap_or(1)).clamp(least, 18);
    let width = match characters {
        0 => height,
        _ => height.max(DIGIT * characters + 6),
    };
    slices
        .iter()
        .map(|slice| grid(slice, width, height))
        .collect()
}

/// The places to label on an axis whose values are `pitch` apart, if each label needs `room`.
fn labelled(axis: &Axis, pitch: usize, room: usize) -> Option<Vec<usize>> {
    let stride = [1, 5, 10, 20, 50]
        .into_iter()
        .find(|stride| stride * pitch >= room)?;
    match stride {
        1 => Some((0..axis.len()).collect()),
        // Too few evenly spaced values for two labels are counted from the first.
        _ => axis
            .ticks(stride)
            .or(axis.ticks(1).filter(|_| pitch < LABEL).map(|_| vec![0])),
    }
}

fn grid(slice: &Slice, width: usize, height: usize) -> Drawing {
    let Slice {
        label,
        rows,
        columns,
        ..
    } = slice;
    let label_width = DIGIT * columns.width() + 5;
    let across = labelled(columns, width, label_width);
    let down = labelled(rows, height, LABEL - 2).unwrap_or_else(|| (0..rows.len()).collect());
    // Labels that neither fit nor can be thinned out stand on end.
    let header = if across.is_some() {
        LABEL
    } else {
        label_width + 2
    };
    let heading = if label.is_empty() { 0 } else { 18 };
    let name_width = 7 * widest([&rows.name]) + 6;
    let lattice = Lattice {
        width,
        ..Lattice::square(
            name_width + DIGIT * rows.width() + 6,
            heading + LABEL + header + 2,
            height,
        )
    };
    let tiles = (0..rows.len()).map(|row| slice.row(row).iter().copied().map(Tile::of).collect());
    let markup = html! {
        @if !label.is_empty() { text y="12" font-size="12" font-weight="bold" { (label) } }
        g font-size="12" font-style="italic" {
            text x=(lattice.left) y=(heading + 10) { (columns.name) }
            text y=(lattice.top + 10) { (rows.name) }
        }
        g fill=(GREY) text-anchor="end" {
            @for row in down { text x=(lattice.left - 4) y=(lattice.baseline(row)) { (rows.label(row)) } }
        }
        g fill=(GREY) text-anchor=[across.as_ref().map(|_| "middle")] {
            @if let Some(across) = &across {
                @for &column in across {
                    text x=(lattice.centre(column)) y=(lattice.top - 5) { (columns.label(column)) }
                    @if across.len() < columns.len() {
                        path d={ "M" (lattice.centre(column)) " " (lattice.top - 4) "v3" } stroke=(GREY) {}
                    }
                }
            } @else {
                @for column in 0..columns.len() {
                    @let (x, y) = (lattice.centre(column) + 3.0, lattice.top - 4);
                    text transform={ "translate(" (x) " " (y) ") rotate(-90)" } { (columns.label(column)) }
                }
            }
        }
        (lattice.paint(&Vec::from_iter(tiles)))
    };
    let widths = [
        lattice.x(columns.len()) + if across.is_some() { label_width / 2 } else { 2 },
        lattice.left + 7 * widest([&columns.name]),
        7 * widest([label]),
    ];
    Drawing {
        width: widths.into_iter().fold(0, usize::max),
        height: lattice.y(rows.len()).max(lattice.top + LABEL) + 3,
        markup,
    }
}

/// Cells in reading order, as in a calendar. An outcome bears its point, and a number stands under it.
pub(super) fn strip(name: &str, cells: &[Cell]) -> Drawing {
    let label = |cell: &Cell| Vec::from_iter(cell.point.iter().map(Datum::to_string)).join(" ");
    let has_numbers = cells.iter().any(|cell| cell.number().is_some());
    let tile = |cell| {
        let mut tile = Tile::of(Some(cell));
        if !has_numbers {
            tile.text.insert_str(0, &label(cell));
        }
        tile
    };
    let characters = widest(cells.iter().flat_map(|cell| [label(cell), tile(cell).text]));
    let lattice = Lattice {
        left: 2,
        top: 18,
        width: (DIGIT * characters + 8).max(26),
        height: if has_numbers { 20 } else { 26 },
        headroom: if has_numbers { LABEL + 3 } else { 0 },
    };
    let length = row_length(cells, (540 / lattice.width).max(1));
    let rows = cells
        .chunks(length)
        .map(|row| row.iter().map(tile).collect());
    let markup = html! {
        text x="2" y="12" font-size="12" font-style="italic" { (name) }
        @if has_numbers {
            g fill=(GREY) text-anchor="middle" font-size="9" {
                @for (index, cell) in cells.iter().enumerate() {
                    text x=(lattice.centre(index % length)) y=(lattice.y(index / length) - 3) { (label(cell)) }
                }
            }
        }
        (lattice.paint(&Vec::from_iter(rows)))
    };
    Drawing {
        width: lattice.x(length.min(cells.len())).max(7 * widest([name])) + 2,
        height: lattice.y(cells.len().div_ceil(length)) - lattice.headroom + 2,
        markup,
    }
}

/// The length of row, up to `most`, at which cells agree most often with those above them. A period
/// then shows as columns.
fn row_length(cells: &[Cell], most: usize) -> usize {
    let changes = |&length: &usize| {
        let pairs = zip(cells, cells.iter().skip(length));
        let changes = pairs
            .filter(|(above, below)| above.entry != below.entry)
            .count();
        // In coarse steps, so that noise does not decide.
        20 * changes / cells.len().saturating_sub(length).max(1)
    };
    let lengths = (most.div_ceil(2)..=most).rev();
    lengths
        .min_by_key(|length| (changes(length), length % 10 != 0))
        .unwrap_or(most)
}

/// The first outcomes of a family with one parameter, small enough for a line of text.
pub fn sparkline(table: &Table) -> Option<Drawing> {
    let cells = &table.cells[..table.cells.len().min(48)];
    let is_a_family = cells.iter().all(|cell| {
        cell.outcome().is_some() && matches!(&cell.point[..], [value] if value.integer().is_some())
    });
    let lattice = Lattice {
        height: 11,
        ..Lattice::square(0, 0, 5)
    };
    let tiles = cells
        .iter()
        .map(|cell| Tile::plain(Tile::of(Some(cell)).shade, ""));
    (is_a_family && cells.len() > 1).then(|| Drawing {
        width: lattice.x(cells.len()),
        height: lattice.height,
        markup: lattice.paint(&[tiles.collect()]),
    })
}
