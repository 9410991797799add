//! Rows of shaded cells.

use std::fmt::Write;

use maud::{Markup, html};

use super::Drawing;
use crate::table::Cell;

pub(super) const DARK: &str = "#1c2b45";
const PALE: &str = "#dfdcd4";
/// Vermilion, which shows on both shades with every common kind of colour blindness.
pub(super) const MARK: &str = "#d55e00";
/// The colour of labels.
pub(super) const GREY: &str = "#555";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Shade {
    Dark,
    Pale,
    Clear,
}

pub(super) struct Tile {
    pub(super) shade: Shade,
    pub(super) text: String,
    /// Whether it has a frame, which says that the claim is false there.
    pub(super) is_marked: bool,
}

impl Tile {
    pub(super) fn plain(shade: Shade, text: &str) -> Tile {
        Tile {
            shade,
            text: text.to_owned(),
            is_marked: false,
        }
    }

    /// An outcome is told by its shade alone, and what is undecided has none.
    pub(super) fn of(cell: Option<&Cell>) -> Tile {
        let Some(cell) = cell else {
            return Tile::plain(Shade::Clear, "");
        };
        let number = cell.number().map(|number| number.to_string());
        let (shade, text) = match cell.is_decided() {
            true if cell.is_p() => (Shade::Dark, number.unwrap_or_default()),
            true => (Shade::Pale, number.unwrap_or_default()),
            false => (Shade::Clear, cell.symbol()),
        };
        Tile {
            shade,
            text,
            is_marked: cell.fails,
        }
    }

    /// A sample for the legend.
    pub(super) fn swatch(self) -> Drawing {
        let lattice = Lattice::square(2, 2, 14);
        let markup = html! {
            rect x="2.5" y="2.5" width="12" height="12" fill="none" stroke="#bbb" {}
            (lattice.paint(&[vec![self]]))
        };
        Drawing {
            width: 18,
            height: 18,
            markup,
        }
    }
}

/// Where tiles go. Each leaves a gap of one unit to its right and below.
#[derive(Clone, Copy)]
pub(super) struct Lattice {
    pub(super) left: usize,
    pub(super) top: usize,
    pub(super) width: usize,
    pub(super) height: usize,
    /// The room above each row.
    pub(super) headroom: usize,
}

impl Lattice {
    pub(super) fn square(left: usize, top: usize, side: usize) -> Lattice {
        Lattice {
            left,
            top,
            width: side,
            height: side,
            headroom: 0,
        }
    }

    pub(super) fn x(&self, column: usize) -> usize {
        self.left + column * self.width
    }

    pub(super) fn y(&self, row: usize) -> usize {
        self.top + self.headroom + row * (self.height + self.headroom)
    }

    pub(super) fn centre(&self, column: usize) -> f64 {
        self.x(column) as f64 + (self.width - 1) as f64 / 2.0
    }

    /// The baseline of digits in the middle of a row.
    pub(super) fn baseline(&self, row: usize) -> usize {
        self.y(row) + self.height / 2 + 3
    }

    pub(super) fn paint(&self, rows: &[Vec<Tile>]) -> Markup {
        let tiles = || {
            let rows = rows.iter().enumerate();
            rows.flat_map(|(y, row)| row.iter().enumerate().map(move |(x, tile)| (x, y, tile)))
        };
        html! {
            @for (shade, colour) in [(Shade::Pale, PALE), (Shade::Dark, DARK)] {
                @let runs = self.runs(rows, shade);
                @if !runs.is_empty() {
                    path d=(runs) fill="none" stroke=(colour) stroke-width=(self.height - 1)
                        stroke-dasharray={ (self.width - 1) " 1" } {}
                }
            }
            @for (x, y, _) in tiles().filter(|(.., tile)| tile.is_marked) {
                @for (colour, width) in [("white", 4), (MARK, 2)] {
                    rect x=(self.x(x)) y=(self.y(y)) width=(self.width - 1) height=(self.height - 1)
                        fill="none" stroke=(colour) stroke-width=(width) {}
                }
            }
            g text-anchor="middle" {
                @for (x, y, tile) in tiles().filter(|(.., tile)| !tile.text.is_empty()) {
                    text x=(self.centre(x)) y=(self.baseline(y))
                        fill=[(tile.shade == Shade::Dark).then_some("white")] { (tile.text) }
                }
            }
        }
    }

    /// Each run of one shade is a thick line whose dashes are its tiles, which keeps the file small.
    fn runs(&self, rows: &[Vec<Tile>], shade: Shade) -> String {
        let mut path = String::new();
        for (index, row) in rows.iter().enumerate() {
            let y = self.y(index) as f64 + (self.height - 1) as f64 / 2.0;
            let mut column = 0;
            for run in row.chunk_by(|left, right| left.shade == right.shade) {
                if run[0].shade == shade {
                    let _ = write!(
                        path,
                        "M{} {y}h{}",
                        self.x(column),
                        run.len() * self.width - 1
                    );
                }
                column += run.len();
            }
        }
        path
    }
}
