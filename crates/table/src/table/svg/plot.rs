//! A sequence of integers as dots.

use maud::html;
use modnim_conjecture::Entry;
use modnim_solver::Answer;

use super::Drawing;
use super::tiles::{DARK, GREY, MARK};
use crate::table::{Cell, widest};

const WIDTH: f64 = 470.0;
const HEIGHT: f64 = 220.0;
const TOP: f64 = 10.0;

/// The stretch of integers that one side of the plot covers.
struct Scale {
    low: i128,
    high: i128,
}

impl Scale {
    /// None if the values are all the same.
    fn of(values: impl Iterator<Item = i64> + Clone) -> Option<Scale> {
        let (low, high) = (values.clone().min()?.into(), values.max()?.into());
        // An axis that nearly starts at 0 reads better if it does.
        let low = if 0 < low && 4 * low < high { 0 } else { low };
        (low < high).then_some(Scale { low, high })
    }

    /// How far along `length` the value lies, to a tenth.
    fn place(&self, value: i128, length: f64) -> f64 {
        let share = (value - self.low) as f64 / (self.high - self.low) as f64;
        (10.0 * share * length).round() / 10.0
    }

    /// A few round numbers within it.
    fn ticks(&self) -> Vec<i128> {
        let mut steps = (0..20).flat_map(|power| [1, 2, 5].map(|digit| digit * 10i128.pow(power)));
        let step = steps
            .find(|step| 6 * step >= self.high - self.low)
            .unwrap_or(i128::MAX);
        let multiples = self.low.div_euclid(step)..=self.high.div_euclid(step);
        multiples
            .map(|multiple| multiple * step)
            .filter(|&tick| tick >= self.low)
            .collect()
    }
}

/// The plot of `cells` against the parameter `name`, if they are integers that vary.
pub(super) fn plot(name: &str, cells: &[Cell]) -> Option<Drawing> {
    let dot = |cell: &Cell| match (&cell.point[..], cell.number()) {
        ([x], Some(y)) => Some((x.integer()?, y.integer()?, cell.fails)),
        _ => None,
    };
    let decided = cells.iter().filter(|cell| cell.is_decided());
    let dots: Vec<_> = decided.map(dot).collect::<Option<_>>()?;
    // A few small Grundy values show better as cells.
    let is_small = |cell: &Cell| matches!(cell.entry, Entry::Answer(Answer::Grundy(..=3)));
    if cells.iter().filter(|cell| cell.is_decided()).all(is_small) {
        return None;
    }
    let across = Scale::of(dots.iter().map(|dot| dot.0))?;
    let up = Scale::of(dots.iter().map(|dot| dot.1))?;
    let left = 12 + 6 * widest(up.ticks().iter().map(i128::to_string));
    let x = |value: i128| across.place(value, WIDTH);
    let y = |value: i128| up.place(up.high + up.low - value, HEIGHT);
    let markup = html! {
        g transform={ "translate(" (left) " " (TOP) ")" } {
            @for tick in up.ticks() {
                path d={ "M-4 " (y(tick)) "H" (WIDTH) } stroke="#ddd" {}
                text x="-8" y=(y(tick)) dy="3" fill=(GREY) text-anchor="end" { (tick) }
            }
            @for tick in across.ticks() {
                path d={ "M" (x(tick)) " 0V" (HEIGHT + 4.0) } stroke="#ddd" {}
                text x=(x(tick)) y=(HEIGHT + 16.0) fill=(GREY) text-anchor="middle" { (tick) }
            }
            text x=(WIDTH / 2.0) y=(HEIGHT + 32.0) font-size="12" font-style="italic" text-anchor="middle" { (name) }
            @for &(at, value, fails) in &dots {
                @let (cx, cy) = (x(at.into()), y(value.into()));
                circle cx=(cx) cy=(cy) r="2" fill=(DARK) {}
                @if fails { circle cx=(cx) cy=(cy) r="5" fill="none" stroke=(MARK) stroke-width="2" {} }
            }
        }
    };
    Some(Drawing {
        width: left + WIDTH as usize + 8 + 3 * widest([across.high.to_string()]),
        height: (TOP + HEIGHT) as usize + 38,
        markup,
    })
}
