//! A table as a picture. P is dark and N is pale, so that it reads the same without colour.

mod panels;
mod plot;
mod tiles;

use maud::{Markup, html};
use modnim_conjecture::Diagnostic;

use super::grid::{self, Slice};
use super::{Cell, Table, widest};
pub use panels::sparkline;
use tiles::{Shade, Tile};

/// The most points of a table with one coordinate.
const LONGEST_STRIP: usize = 10_000;
const LEFT_OUT: &str = "blank: not in the table";
const MARGIN: usize = 16;
const LINE: usize = 18;
/// The width at which slices go on in a new row.
const SHELF: usize = 1100;

/// A part of a picture, with its top left corner at the origin.
pub struct Drawing {
    /// In pixels.
    pub width: usize,
    height: usize,
    markup: Markup,
}

impl Drawing {
    /// An `svg` element, which a screen reader calls `name`.
    pub fn svg(&self, name: &str) -> Markup {
        html! {
            svg xmlns="http://www.w3.org/2000/svg" role="img" aria-label=(name)
                width=(self.width) height=(self.height) viewBox={ "0 0 " (self.width) " " (self.height) }
                font-family="Helvetica, Arial, sans-serif" font-size="10" { (self.markup) }
        }
    }

    /// `drawings` from left to right, in rows no wider than `width`.
    fn shelved(drawings: &[Drawing], width: usize, gap: usize) -> Drawing {
        let (mut x, mut y, mut right, mut bottom) = (0, 0, 0, 0);
        let mut markup = Markup::default();
        for drawing in drawings {
            if x > 0 && x + drawing.width > width {
                (x, y) = (0, bottom + gap);
            }
            markup.0 +=
                &html! { g transform={ "translate(" (x) " " (y) ")" } { (drawing.markup) } }.0;
            (right, bottom) = (right.max(x + drawing.width), bottom.max(y + drawing.height));
            x += drawing.width + gap;
        }
        Drawing {
            width: right,
            height: bottom,
            markup,
        }
    }

    /// Lines of `text` that fit `width`, in a font of `size`.
    fn paragraph(text: &str, width: usize, size: usize, weight: &str) -> Drawing {
        // Letters are on average less than 2/3 of the size wide.
        let options = textwrap::Options::new(width * 3 / (2 * size))
            .word_splitter(textwrap::WordSplitter::NoHyphenation);
        let lines = textwrap::wrap(text, options);
        let markup = html! {
            g font-size=(size) font-weight=(weight) {
                @for (index, line) in lines.iter().enumerate() {
                    text y=(index * LINE + size) { (line) }
                }
            }
        };
        Drawing {
            width,
            height: lines.len() * LINE,
            markup,
        }
    }
}

/// A table, or a part of one, drawn.
pub struct Figure {
    /// Its parts, which may stand side by side or one under another.
    pub panels: Vec<Drawing>,
    /// Each kind of cell with its meaning.
    pub legend: Vec<(Drawing, &'static str)>,
    /// How many points it shows.
    pub points: usize,
}

impl Figure {
    /// `blank` is what an empty cell means.
    fn of_slices(table: &Table, slices: &[Slice], blank: &'static str) -> Figure {
        let cells = Vec::from_iter(slices.iter().flat_map(Slice::cells));
        Figure {
            panels: panels::grids(slices),
            legend: legend(
                table,
                &cells,
                slices.iter().any(Slice::has_blanks).then_some(blank),
            ),
            points: cells.len(),
        }
    }

    fn of_strip(table: &Table, cells: &[Cell]) -> Figure {
        let name = table.conjecture.parameters().join(", ");
        let plot = plot::plot(&name, cells);
        Figure {
            panels: plot
                .into_iter()
                .chain([panels::strip(&name, cells)])
                .collect(),
            legend: legend(table, &Vec::from_iter(cells), None),
            points: cells.len(),
        }
    }

    /// As much of `table` as suits a page, if it can be drawn at all. Unless it `is_whole`, it
    /// lacks some of the conjecture's points.
    pub fn excerpt(table: &Table, is_whole: bool) -> Option<Figure> {
        let is_drawable = table.cells.iter().any(Cell::is_decided)
            && !table.conjecture.parameters().is_empty()
            && widest(table.cells.iter().map(Cell::symbol)) <= 24;
        if !is_drawable {
            return None;
        }
        let Some(mut places) = grid::places(table) else {
            let focus = table.cells.iter().position(|cell| cell.fails);
            let cells = grid::window(&table.cells, focus.unwrap_or(0), 400);
            return Some(Figure::of_strip(table, cells));
        };
        let size = if table.has_only_outcomes() {
            [8, 128, 140]
        } else {
            [6, 40, 40]
        };
        grid::crop(&mut places, size);
        let blank = if is_whole {
            LEFT_OUT
        } else {
            "blank: not shown"
        };
        Some(Figure::of_slices(
            table,
            &grid::slices(&places).ok()?,
            blank,
        ))
    }
}

fn legend(
    table: &Table,
    cells: &[&Cell],
    blank: Option<&'static str>,
) -> Vec<(Drawing, &'static str)> {
    let (outcomes, grundy) = (
        table.has_only_outcomes(),
        table.conjecture.has_grundy_values(),
    );
    let undecided = !cells.iter().all(|cell| cell.is_decided());
    let fails = cells.iter().any(|cell| cell.fails);
    let kinds = [
        (
            outcomes,
            Tile::plain(Shade::Dark, ""),
            "P: the second player wins",
        ),
        (
            outcomes,
            Tile::plain(Shade::Pale, ""),
            "N: the first player wins",
        ),
        (grundy, Tile::plain(Shade::Dark, "0"), "Grundy value 0: P"),
        (
            grundy,
            Tile::plain(Shade::Pale, "1"),
            "other Grundy values: N",
        ),
        (undecided, Tile::plain(Shade::Clear, "?"), "undecided"),
        (
            blank.is_some(),
            Tile::plain(Shade::Clear, ""),
            blank.unwrap_or_default(),
        ),
        (
            fails,
            Tile {
                is_marked: true,
                ..Tile::plain(Shade::Clear, "")
            },
            "the claim is false",
        ),
    ];
    let shown = kinds.into_iter().filter(|(is_shown, ..)| *is_shown);
    shown
        .map(|(_, tile, meaning)| (tile.swatch(), meaning))
        .collect()
}

pub(super) fn check(table: &Table) -> Result<(), Diagnostic> {
    match grid::places(table) {
        Some(places) => grid::slices(&places).map(drop),
        None => check_strip(table),
    }
}

fn check_strip(table: &Table) -> Result<(), Diagnostic> {
    let (message, hint) = match table.cells.len() {
        _ if table.conjecture.parameters().is_empty() => (
            "a picture of a table needs a parameter".to_owned(),
            "add a `--range`; `modnim solve GAME --format svg` draws one game",
        ),
        points if points > LONGEST_STRIP => (
            format!("a picture of one parameter takes at most {LONGEST_STRIP} points"),
            "narrow the range, or use `--format csv`, which has no limit",
        ),
        _ => return Ok(()),
    };
    Err(Diagnostic::new(message).with_hint(hint))
}

pub(super) fn write(table: &Table) -> Result<String, Diagnostic> {
    let figure = match grid::places(table) {
        Some(places) => Figure::of_slices(table, &grid::slices(&places)?, LEFT_OUT),
        None => check_strip(table).map(|()| Figure::of_strip(table, &table.cells))?,
    };
    let shelf = if table.conjecture.parameters().len() == 1 && !table.on_heaps {
        0
    } else {
        SHELF
    };
    let panels = Drawing::shelved(&figure.panels, shelf, MARGIN);
    let width = panels.width.max(440);
    let legend = figure.legend.iter().map(|(swatch, meaning)| Drawing {
        width: swatch.width + 10 + 6 * meaning.len(),
        height: swatch.height,
        markup: html! { (swatch.markup) text x=(swatch.width + 4) y="13" font-size="12" { (meaning) } },
    });

    // XML has no way to write these two.
    let writable = |text: String| text.replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    let (title, subject) = (table.title().map(writable), writable(table.subject()));
    let mut parts = Vec::from_iter(
        title
            .iter()
            .map(|title| Drawing::paragraph(title, width, 15, "bold")),
    );
    parts.extend([
        Drawing::paragraph(&subject, width, 12, "normal"),
        panels,
        Drawing::shelved(&Vec::from_iter(legend), width, 6),
    ]);
    let (content, name) = (Drawing::shelved(&parts, 0, 8), title.unwrap_or(subject));
    let (width, height) = (content.width + 2 * MARGIN, content.height + 2 * MARGIN);
    let markup = html! {
        title { (name) }
        rect width=(width) height=(height) fill="white" {}
        g transform={ "translate(" (MARGIN) " " (MARGIN) ")" } { (content.markup) }
    };
    Ok(Drawing {
        width,
        height,
        markup,
    }
    .svg(&name)
    .into_string()
        + "\n")
}
