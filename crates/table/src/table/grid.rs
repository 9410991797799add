//! Points as the cells of a grid.
//!
//! The coordinates of a point are its parameters, with a list of heaps taken apart. The last one
//! runs across, the one before it runs down, and each value of the others is a slice.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use modnim_conjecture::{Datum, Diagnostic};

use super::{Cell, Table, widest};

const MOST_SLICES: usize = 500;
const LONGEST_AXIS: usize = 2_000;
const MOST_CELLS: usize = 2_000_000;
/// Text is a list, and not a grid, when fewer than one cell in so many would be filled.
const SPARSEST: usize = 10;

/// A parameter, or one heap of a parameter that is a list of heaps.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Name<'a> {
    parameter: &'a str,
    heap: Option<usize>,
}

impl std::fmt::Display for Name<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.heap {
            Some(heap) => write!(f, "{}[{heap}]", self.parameter),
            None => f.write_str(self.parameter),
        }
    }
}

type Coordinate<'a> = (Name<'a>, Datum);

/// Where a cell goes.
#[derive(Clone)]
pub(super) struct Place<'a> {
    cell: &'a Cell,
    slice: Vec<Coordinate<'a>>,
    row: Coordinate<'a>,
    column: Coordinate<'a>,
}

impl<'a> Place<'a> {
    /// Slices that differ only in their last coordinate belong together, and share their axes.
    fn family(&self) -> (&[Coordinate<'a>], Name<'a>, Name<'a>) {
        let outer = &self.slice[..self.slice.len().saturating_sub(1)];
        (outer, self.row.0, self.column.0)
    }
}

/// The place of each cell, if every point has two coordinates or more.
pub(super) fn places<'a>(table: &'a Table) -> Option<Vec<Place<'a>>> {
    let parameters = table.conjecture.parameters();
    let has_sign = parameters.len() > table.conjecture.statement().ranges.len();
    let place = |cell: &'a Cell| {
        let name = |parameter: &'a String| Name {
            parameter,
            heap: None,
        };
        let mut all: Vec<Coordinate> = parameters
            .iter()
            .map(name)
            .zip(cell.point.clone())
            .collect();
        // The two signs make better rows than columns.
        if has_sign && let [.., last, sign] = &mut all[..] {
            std::mem::swap(last, sign);
        }
        if let Some((name, list)) = all.pop_if(|(_, last)| table.on_heaps && last.items().is_some())
        {
            let names = (1..).map(Some).map(|heap| Name { heap, ..name });
            all.extend(names.zip(list.items()?));
        }
        let (column, row) = (all.pop()?, all.pop()?);
        Some(Place {
            cell,
            slice: all,
            row,
            column,
        })
    };
    table.cells.iter().map(place).collect()
}

/// The values along one side of a grid, in increasing order.
pub(super) struct Axis {
    pub(super) name: String,
    pub(super) values: Vec<Datum>,
}

impl Axis {
    fn of<'a>(name: Name, values: impl Iterator<Item = &'a Datum>) -> Axis {
        let mut values: Vec<Datum> = BTreeSet::from_iter(values).into_iter().cloned().collect();
        // A list of positions may skip a heap's size, and closing the gap would bend the picture.
        if name.heap.is_some()
            && let Some(largest) = values.last().and_then(Datum::integer)
            && let Some(least) = values[0].integer()
            && largest.abs_diff(least) < LONGEST_AXIS as u64
            && values.iter().all(|value| value.integer().is_some())
        {
            values = (least..=largest).map(Datum::from).collect();
        }
        let name = name.to_string();
        Axis { name, values }
    }

    fn index(&self, value: &Datum) -> usize {
        self.values.partition_point(|known| known < value)
    }

    /// Its start, as far as the largest of `values`.
    fn through<'a>(&self, values: impl Iterator<Item = &'a Datum>) -> Axis {
        let end = values.max().map_or(0, |largest| self.index(largest) + 1);
        Axis {
            name: self.name.clone(),
            values: self.values[..end].to_vec(),
        }
    }

    pub(super) fn len(&self) -> usize {
        self.values.len()
    }

    pub(super) fn label(&self, index: usize) -> String {
        self.values[index].to_string()
    }

    /// The length of the longest label.
    pub(super) fn width(&self) -> usize {
        widest(self.values.iter().map(Datum::to_string))
    }

    /// The places of every `stride`th value, round ones if there are any. Only evenly spaced
    /// integers have them, since a reader must be able to count out the others.
    pub(super) fn ticks(&self, stride: usize) -> Option<Vec<usize>> {
        let integer = |value: &Datum| value.integer().map(i128::from);
        let values: Vec<i128> = self.values.iter().map(integer).collect::<Option<_>>()?;
        let step = values.get(1)? - values[0];
        let is_even = values.windows(2).all(|pair| pair[1] - pair[0] == step);
        let is_round = |value: &i128| value % (step * stride as i128) == 0;
        let first = values.iter().position(is_round).unwrap_or(0);
        let ticks: Vec<usize> = (first..values.len()).step_by(stride).collect();
        (is_even && ticks.len() > 1).then_some(ticks)
    }
}

/// A grid over two coordinates.
pub(super) struct Slice<'a> {
    /// The values of the other coordinates: `m = 4, h[1] = 0`.
    pub(super) label: String,
    pub(super) rows: Axis,
    pub(super) columns: Axis,
    /// Row by row. A point that is not in the table has none.
    cells: Vec<Option<&'a Cell>>,
}

impl<'a> Slice<'a> {
    /// The grid that text shows, if the table has two coordinates and fills enough of it.
    pub(super) fn for_text(table: &'a Table) -> Option<Self> {
        if !table.columns.is_empty() {
            return None;
        }
        let places = places(table).filter(|all| all.iter().all(|place| place.slice.is_empty()))?;
        let [slice] = <[Slice; 1]>::try_from(slices(&places).ok()?).ok()?;
        (slice.cells.len() <= SPARSEST * places.len()).then_some(slice)
    }

    pub(super) fn row(&self, index: usize) -> &[Option<&'a Cell>] {
        &self.cells[index * self.columns.len()..][..self.columns.len()]
    }

    pub(super) fn cells(&self) -> impl Iterator<Item = &'a Cell> {
        self.cells.iter().flatten().copied()
    }

    pub(super) fn has_blanks(&self) -> bool {
        self.cells.iter().any(Option::is_none)
    }

    /// The names of its axes: `a \ n`.
    pub(super) fn corner(&self) -> String {
        format!("{} \\ {}", self.rows.name, self.columns.name)
    }

    /// Its columns, `size` at a time.
    pub(super) fn blocks(&self, size: usize) -> impl Iterator<Item = Range<usize>> {
        let (all, size) = (self.columns.len(), size.max(1));
        (0..all)
            .step_by(size)
            .map(move |start| start..all.min(start + size))
    }

    /// A line of labels for `columns`, then each row that has a cell among them, after its label.
    pub(super) fn lines(
        &self,
        columns: Range<usize>,
        symbol: fn(&Cell) -> String,
    ) -> Vec<Vec<String>> {
        let mut header = vec![self.corner()];
        header.extend(columns.clone().map(|index| self.columns.label(index)));
        let mut lines = vec![header];
        for index in 0..self.rows.len() {
            let cells = &self.row(index)[columns.clone()];
            if cells.iter().any(Option::is_some) {
                let mut line = vec![self.rows.label(index)];
                line.extend(
                    cells
                        .iter()
                        .map(|cell| cell.map(symbol).unwrap_or_default()),
                );
                lines.push(line);
            }
        }
        lines
    }
}

fn grouped<'p, 'a, K: Ord>(
    places: impl IntoIterator<Item = &'p Place<'a>>,
    key: impl Fn(&'p Place<'a>) -> K,
) -> BTreeMap<K, Vec<&'p Place<'a>>> {
    let mut groups = BTreeMap::<K, Vec<_>>::new();
    for place in places {
        groups.entry(key(place)).or_default().push(place);
    }
    groups
}

/// Lays `places` out, unless the grid would be too large to take in.
pub(super) fn slices<'a>(places: &[Place<'a>]) -> Result<Vec<Slice<'a>>, Diagnostic> {
    let refuse = |limit: usize, what: &str| {
        Err(Diagnostic::new(format!("the picture would have more than {limit} {what}"))
            .with_hint("narrow a range: the last parameter runs across, the one before it down, and the others make slices"))
    };
    let (mut slices, mut area) = (Vec::new(), 0);
    for ((_, down, across), family) in grouped(places, Place::family) {
        let all_rows = Axis::of(down, family.iter().map(|place| &place.row.1));
        let all_columns = Axis::of(across, family.iter().map(|place| &place.column.1));
        if all_rows.len().max(all_columns.len()) > LONGEST_AXIS {
            return refuse(LONGEST_AXIS, "rows or columns");
        }
        for (outer, places) in grouped(family, |place| &place.slice) {
            let rows = all_rows.through(places.iter().map(|place| &place.row.1));
            let columns = all_columns.through(places.iter().map(|place| &place.column.1));
            area += rows.len() * columns.len();
            if area > MOST_CELLS {
                return refuse(MOST_CELLS, "cells");
            }
            if slices.len() == MOST_SLICES {
                return refuse(MOST_SLICES, "slices");
            }
            let mut cells = vec![None; rows.len() * columns.len()];
            for Place {
                cell, row, column, ..
            } in places
            {
                cells[rows.index(&row.1) * columns.len() + columns.index(&column.1)] = Some(*cell);
            }
            let label = outer
                .iter()
                .map(|(name, value)| format!("{name} = {value}"));
            slices.push(Slice {
                label: Vec::from_iter(label).join(", "),
                rows,
                columns,
                cells,
            });
        }
    }
    Ok(slices)
}

/// Cuts `places` down to so many slices, rows and columns: those around the first counterexample
/// or, with none, the start of the family of slices that has the most P-positions.
pub(super) fn crop(places: &mut Vec<Place>, [slices, rows, columns]: [usize; 3]) {
    let richest = || {
        let families = grouped(places.iter(), Place::family).into_values();
        let family =
            families.max_by_key(|family| family.iter().filter(|place| place.cell.is_p()).count());
        family.map(|family| family[0])
    };
    let Some(focus) = places
        .iter()
        .find(|place| place.cell.fails)
        .or_else(richest)
    else {
        return;
    };
    let focus = focus.clone();
    if grouped(places.iter(), |place| &place.slice).len() > slices {
        places.retain(|place| place.family() == focus.family());
    }
    keep_near(places, &focus, slices, |place| &place.slice);
    keep_near(places, &focus, rows, |place| &place.row.1);
    keep_near(places, &focus, columns, |place| &place.column.1);
}

fn keep_near<'a, K: Ord + Clone>(
    places: &mut Vec<Place<'a>>,
    focus: &Place<'a>,
    size: usize,
    key: for<'p> fn(&'p Place<'a>) -> &'p K,
) {
    let keys = Vec::from_iter(BTreeSet::from_iter(places.iter().map(key)));
    let near = window(
        &keys,
        keys.partition_point(|&known| known < key(focus)),
        size,
    );
    let kept = near[0].clone()..=near[near.len() - 1].clone();
    places.retain(|place| kept.contains(key(place)));
}

/// The first `size` of `items` or, if `focus` is not among them, as many around it.
pub(super) fn window<T>(items: &[T], focus: usize, size: usize) -> &[T] {
    let start = if focus < size { 0 } else { focus - size / 2 };
    &items[start..items.len().min(start + size)]
}
