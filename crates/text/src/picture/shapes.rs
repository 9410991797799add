//! The geometry of the picture: the ring, its discs and its arrows.

use std::f64::consts::TAU;

use maud::{Markup, html};
use modnim_solver::strategy::Side;

const DISC_RADIUS: f64 = 11.0;
/// The distance between neighbours, which leaves room for an arrow between two discs.
const SPACING: f64 = 46.0;
const GREY: &str = "#999";

/// Two decimals keep the file short, and the same wherever `sin` differs in its last bit.
pub fn round(number: f64) -> f64 {
    // Adding zero turns -0 into 0.
    (number * 100.0).round() / 100.0 + 0.0
}

#[derive(Clone, Copy)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

impl Point {
    /// The point `distance` from here in the direction of `other`.
    fn towards(self, other: Point, distance: f64) -> Point {
        let (dx, dy) = (other.x - self.x, other.y - self.y);
        let share = distance / dx.hypot(dy);
        Point {
            x: self.x + share * dx,
            y: self.y + share * dy,
        }
    }
}

impl std::fmt::Display for Point {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{},{}", round(self.x), round(self.y))
    }
}

/// Text whose digits are centred on `at`. Converters to PDF disagree about `dominant-baseline`.
pub fn label(at: Point, text: &str) -> Markup {
    html! { text x=(round(at.x)) y=(round(at.y + 4.0)) { (text) } }
}

/// The cycle, centred on the origin.
pub struct Ring {
    size: f64,
    radius: f64,
}

impl Ring {
    pub fn new(size: u64) -> Self {
        let size = size as f64;
        let radius = (size * SPACING / TAU).max(110.0);
        Ring { size, radius }
    }

    /// Half the side of the square that holds the ring and its names.
    pub fn extent(&self) -> f64 {
        self.radius + 44.0
    }

    pub fn vertex(&self, vertex: u64) -> Point {
        self.polar(vertex as f64, self.radius)
    }

    pub fn outline(&self) -> Markup {
        html! { circle r=(round(self.radius)) fill="none" stroke="#ddd" {} }
    }

    pub fn name(&self, vertex: u64) -> Markup {
        let at = self.polar(vertex as f64, self.radius + DISC_RADIUS + 14.0);
        html! { g fill="#555" font-style="italic" { (label(at, &vertex.to_string())) } }
    }

    /// An arrow that bows inwards, to clear the discs that it passes.
    pub fn arrow(&self, from: u64, to: u64, stroke: Stroke) -> Markup {
        let half = self.size / 2.0;
        let hop = (to as f64 - from as f64 + half).rem_euclid(self.size) - half;
        let (sine, cosine) = (TAU * hop.abs() / self.size / 2.0).sin_cos();
        let (chord, chord_radius) = (2.0 * self.radius * sine, self.radius * cosine);
        let mut bow = match hop.abs() {
            ..1.5 => 0.0,
            _ => (0.5 * chord).min(0.6 * chord_radius),
        };
        // An illegal step may retrace a move that was played.
        if stroke == Stroke::Illegal {
            bow += 30.0;
        }
        let control = self.polar(from as f64 + hop / 2.0, chord_radius - bow);
        let end = |vertex| self.vertex(vertex).towards(control, DISC_RADIUS + 1.0);
        stroke.arrow(end(from), control, end(to))
    }

    fn polar(&self, vertex: f64, radius: f64) -> Point {
        let (sine, cosine) = (TAU * vertex / self.size).sin_cos();
        Point {
            x: radius * sine,
            y: -radius * cosine,
        }
    }
}

#[derive(Clone, Copy)]
pub enum Disc {
    Unvisited,
    /// Visited before the first move.
    Start,
    /// Who moved here, and the number of the move.
    Move(Side, usize),
}

impl Disc {
    pub fn draw(self, at: Point) -> Markup {
        let (radius, fill, outline, ink) = match self {
            Disc::Unvisited => (3.0, "white", GREY, "none"),
            Disc::Start => (DISC_RADIUS, "#ccc", GREY, "none"),
            Disc::Move(Side::First, _) => (DISC_RADIUS, "black", "black", "white"),
            Disc::Move(Side::Second, _) => (DISC_RADIUS, "white", "black", "black"),
        };
        html! {
            circle cx=(round(at.x)) cy=(round(at.y)) r=(radius) fill=(fill) stroke=(outline) {}
            @if let Disc::Move(_, number) = self {
                g fill=(ink) font-size=(if number < 100 { 11 } else { 10 }) {
                    (label(at, &number.to_string()))
                }
            }
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Stroke {
    /// A move that leads to the starting position.
    Opening,
    Move,
    Mistake,
    Winning,
    Illegal,
}

impl Stroke {
    /// A short arrow for the legend.
    pub fn sample(self, at: Point) -> Markup {
        let along = |dx| Point { x: at.x + dx, ..at };
        self.arrow(at, along(18.0), along(36.0))
    }

    fn arrow(self, tail: Point, control: Point, tip: Point) -> Markup {
        // Vermilion and blue are told apart with every common kind of colour blindness.
        let (colour, width, dashes) = match self {
            Stroke::Opening => (GREY, 1.1, None),
            Stroke::Move => ("black", 1.1, None),
            Stroke::Mistake => ("#d55e00", 3.0, None),
            Stroke::Winning => ("#0072b2", 1.8, Some("6 3")),
            Stroke::Illegal => ("#d55e00", 2.2, Some("2 2.5")),
        };
        let base = tip.towards(control, 6.0 + 1.4 * width);
        let barb = |side: f64| Point {
            x: base.x + side * (tip.y - base.y),
            y: base.y - side * (tip.x - base.x),
        };
        html! {
            path d={ "M" (tail) " Q" (control) " " (base) } fill="none" stroke=(colour)
                stroke-width=(width) stroke-dasharray=[dashes] {}
            polygon points={ (tip) " " (barb(0.4)) " " (barb(-0.4)) } fill=(colour) {}
        }
    }
}
