//! A game of Kotzig's Nim drawn on its cycle, as SVG.
//!
//! Vertex 0 is at the top and the vertices run clockwise. Each visited vertex holds the number of
//! the move that reached it. Colour only repeats what weight and dashes say, so the picture
//! survives printing in grey.

mod shapes;

use maud::{Markup, html};
use modnim_solver::Kotzig;
use modnim_solver::strategy::{Refutation, Side};

use crate::line::Line;
use crate::position::{Cycle, name_step, target};
use crate::strategy;
use shapes::{Disc, Point, Ring, Stroke, label, round};

/// The width that the caption is laid out for. It is scaled to the picture.
const CAPTION_WIDTH: f64 = 420.0;
const CAPTION_COLUMNS: usize = 62;
const LINE_HEIGHT: f64 = 18.0;

/// Draws a game of best play, with `title` under it.
pub fn line(line: &Line<Cycle>, title: &str) -> String {
    let positions = line.positions();
    let picture = Picture {
        start: positions[0].position(),
        end: positions[positions.len() - 1].position(),
        marks: Vec::new(),
        remarks: vec![line.ending()],
    };
    picture.svg(title)
}

/// Draws a strategy's losing game, with its first mistake and the move that would have won.
pub fn losing_game(refutation: &Refutation, title: &str) -> String {
    let positions = strategy::positions(refutation);
    let moves = refutation.steps.len();
    let mark = |stroke, index: usize, step, meaning: &str| {
        let (from, to) = (positions[index].token(), target(&positions[index], step));
        let legend = format!("{meaning} {}", name_step(step, to));
        Mark {
            stroke,
            from,
            to,
            legend,
        }
    };
    let mut marks = Vec::new();
    let mut remarks = vec![format!("The strategy plays {}.", refutation.side)];
    if let Some(mistake) = refutation.mistake {
        let (index, better) = (mistake.index, mistake.winning_step);
        if let Some(&step) = refutation.steps.get(index) {
            let meaning = format!("the first mistake, move {}:", index + 1);
            marks.push(mark(Stroke::Mistake, index, step, &meaning));
        }
        let meaning = format!("what would have won at move {}:", index + 1);
        marks.push(mark(Stroke::Winning, index, better, &meaning));
    } else {
        remarks.push(strategy::lost_from_the_start(refutation));
    }
    if let Some(step) = refutation.illegal_step {
        let meaning = format!("the illegal move {}:", moves + 1);
        marks.push(mark(Stroke::Illegal, moves, step, &meaning));
    }
    if let Some(index) = refutation.handed_over_at {
        remarks.push(format!("Best play takes over at move {}.", index + 1));
    }
    remarks.push(strategy::ending(refutation));
    let picture = Picture {
        start: &positions[0],
        end: &positions[moves],
        marks,
        remarks,
    };
    picture.svg(title)
}

struct Picture<'a> {
    start: &'a Kotzig,
    end: &'a Kotzig,
    marks: Vec<Mark>,
    remarks: Vec<String>,
}

/// An arrow that stands out, with its line in the legend.
struct Mark {
    stroke: Stroke,
    from: u64,
    to: u64,
    legend: String,
}

impl Picture<'_> {
    fn svg(&self, title: &str) -> String {
        // XML has no way to write most control characters.
        let unwritable = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
        let title = title.replace(unwritable, " ");
        let ring = Ring::new(self.start.size());
        let (caption, caption_height) = self.caption(&title);
        let width = (2.0 * ring.extent()).max(CAPTION_WIDTH);
        let scale = (0.75 * width / CAPTION_WIDTH).max(1.0);
        let height = round(2.0 * ring.extent() + scale * caption_height);
        let (left, top) = (round(-width / 2.0), round(-ring.extent()));
        let svg = html! {
            svg xmlns="http://www.w3.org/2000/svg" role="img" width=(round(width)) height=(height)
                viewBox={ (left) " " (top) " " (round(width)) " " (height) }
                font-family="Helvetica, Arial, sans-serif" font-size="12" text-anchor="middle" {
                title { (title) }
                rect x=(left) y=(top) width=(round(width)) height=(height) fill="white" {}
                (self.board(&ring))
                g transform={ "translate(0 " (round(ring.extent())) ") scale(" (round(scale)) ")" } {
                    (caption)
                }
            }
        };
        svg.into_string() + "\n"
    }

    fn board(&self, ring: &Ring) -> Markup {
        let opening = self.start.path().len();
        let path = [&[0], self.end.path()].concat();
        let is_marked = |from, to| (self.marks.iter()).any(|m| (m.from, m.to) == (from, to));
        html! {
            (ring.outline())
            @for (index, pair) in path.windows(2).enumerate() {
                @let stroke = if index < opening { Stroke::Opening } else { Stroke::Move };
                @if !is_marked(pair[0], pair[1]) { (ring.arrow(pair[0], pair[1], stroke)) }
            }
            @for mark in self.marks.iter().filter(|mark| mark.from != mark.to) {
                (ring.arrow(mark.from, mark.to, mark.stroke))
            }
            @for vertex in 0..self.start.size() {
                @let disc = match path.iter().position(|&visited| visited == vertex) {
                    None => Disc::Unvisited,
                    Some(moves) if moves <= opening => Disc::Start,
                    Some(moves) => Disc::Move(Side::to_move(moves - opening - 1), moves - opening),
                };
                (disc.draw(ring.vertex(vertex)))
                (ring.name(vertex))
            }
        }
    }

    /// The title, the legend and the remarks, centred on x = 0 from y = 0 down, and their height.
    fn caption(&self, title: &str) -> (Markup, f64) {
        let mut y = 0.0;
        let mut next_line = |x, space: f64| {
            y += space * LINE_HEIGHT;
            Point { x, y }
        };
        let discs = [
            (-190.0, Disc::Start, "start"),
            (-120.0, Disc::Move(Side::First, 1), "first player"),
            (-12.0, Disc::Move(Side::Second, 2), "second player"),
            (112.0, Disc::Unvisited, "unvisited"),
        ];
        let caption = html! {
            g font-size="14" font-weight="bold" {
                @for line in textwrap::wrap(title, CAPTION_COLUMNS * 3 / 4) {
                    (label(next_line(0.0, 1.0), &line))
                }
            }
            g text-anchor="start" {
                @let y = next_line(0.0, 1.6).y;
                @for (x, disc, meaning) in discs {
                    g text-anchor="middle" { (disc.draw(Point { x: x + 10.0, y })) }
                    (label(Point { x: x + 26.0, y }, meaning))
                }
                @let _ = next_line(0.0, 0.5);
                @for mark in &self.marks {
                    @let at = next_line(-150.0, 1.0);
                    (mark.stroke.sample(at))
                    (label(Point { x: at.x + 44.0, ..at }, &mark.legend))
                }
            }
            @for line in textwrap::wrap(&self.remarks.join("\n"), CAPTION_COLUMNS) {
                (label(next_line(0.0, 1.0), &line))
            }
        };
        (caption, y + LINE_HEIGHT)
    }
}
