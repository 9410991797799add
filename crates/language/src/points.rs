//! The points of a range, streamed in lexicographic order.

use std::ops::ControlFlow;

use smallvec::SmallVec;

use crate::datum::Datum;
use crate::error::Error;
use crate::eval::Evaluator;
use crate::oracle::Halt;
use crate::program::Program;
use crate::sequence::Cursor;
use crate::syntax::Expr;
use crate::value::Value;

/// A value for each parameter, in order.
pub type Point = SmallVec<[Datum; 4]>;

/// Walks through every point of some ranges, each of which may use the parameters before it.
#[derive(Debug)]
pub struct Points<'a> {
    ranges: Vec<&'a Expr>,
    /// One for each parameter of `point`, and perhaps one for the next.
    cursors: Vec<Cursor>,
    point: Point,
    done: bool,
}

/// Consecutive points that differ only in their last parameter. They take no memory one by one.
#[derive(Clone, Debug)]
pub struct Run {
    first: Point,
    /// The values of the last parameter after the first.
    cursor: Cursor,
    count: usize,
}

impl Run {
    /// How many points it has, at least one.
    pub fn count(&self) -> usize {
        self.count
    }

    /// Calls `visit` on each point, in order, until it breaks off.
    #[inline]
    pub fn walk<B>(&self, mut visit: impl FnMut(&Point) -> ControlFlow<B>) -> ControlFlow<B> {
        visit(&self.first)?;
        if self.count > 1 {
            let (mut point, mut cursor) = (self.first.clone(), self.cursor.clone());
            let last = point.len() - 1;
            for _ in 1..self.count {
                cursor.next_into(&mut point[last].0);
                visit(&point)?;
            }
        }
        ControlFlow::Continue(())
    }
}

impl<'a> Points<'a> {
    /// The points of `ranges`, one for each parameter. With no range there is one point.
    pub fn new(ranges: impl IntoIterator<Item = &'a Expr>) -> Self {
        Points {
            ranges: ranges.into_iter().collect(),
            cursors: Vec::new(),
            point: Point::new(),
            done: false,
        }
    }

    /// One point for each proof over the parameter at `place`: it takes only its lower end.
    pub fn with_lower_end(
        program: &Program,
        ranges: &'a [Expr],
        place: usize,
    ) -> Result<Self, Halt> {
        let mut used = ranges
            .iter()
            .flat_map(|range| program.uses(range).parameters);
        if let Some((_, span)) = used.find(|&(parameter, _)| parameter == place) {
            let error = Error::new(
                span,
                "a later range uses the parameter that is to be proved for",
            );
            return Err(Halt::Unproved(error.hint("put that parameter last")));
        }
        let mut points = Points::new(ranges);
        if let Some((low, _)) = ranges[place].lower_end_and_stride() {
            points.ranges[place] = low;
        }
        Ok(points)
    }

    /// The values chosen so far. After a halt, they are those at which a range had no value.
    pub fn outer(&self) -> &[Datum] {
        &self.point
    }

    /// Like [`next`](Self::next), but into the memory of an earlier `point`. False at the end.
    #[inline]
    pub fn next_into<'e>(
        &mut self,
        evaluator: &mut Evaluator<'e>,
        point: &mut Point,
    ) -> Result<bool, Halt>
    where
        'a: 'e,
    {
        if self.cursors.len() == self.ranges.len()
            && point.len() == self.ranges.len()
            && let (Some(cursor), [outer @ .., last]) = (self.cursors.last_mut(), &mut point[..])
            && cursor.next_into(&mut last.0)
        {
            for (old, new) in outer.iter_mut().zip(&self.point) {
                match new.0 {
                    Value::Integer(integer) => old.0.set_integer(integer),
                    _ => old.clone_from(new),
                }
            }
            return Ok(true);
        }
        Ok(self.next(evaluator)?.map(|next| *point = next).is_some())
    }

    /// The next points, from one to `most`. `None` at the end, and if there is no parameter.
    pub fn next_run<'e>(
        &mut self,
        evaluator: &mut Evaluator<'e>,
        most: usize,
    ) -> Result<Option<Run>, Halt>
    where
        'a: 'e,
    {
        if self.ranges.is_empty() {
            return Ok(None);
        }
        let first = self.next(evaluator)?;
        Ok(first
            .zip(self.cursors.last_mut())
            .map(|(first, cursor)| Run {
                first,
                cursor: cursor.clone(),
                count: 1 + cursor.pass(most.saturating_sub(1)),
            }))
    }

    /// The next point. After [`Halt::Pending`] the walk goes on from where it was.
    #[inline]
    pub fn next<'e>(&mut self, evaluator: &mut Evaluator<'e>) -> Result<Option<Point>, Halt>
    where
        'a: 'e,
    {
        let mut empty_ranges = 0u32;
        while !self.done {
            let depth = self.point.len();
            if depth == self.ranges.len() {
                let last = self.point.pop();
                self.done = last.is_none();
                let mut point = Point::new();
                for datum in self.point.iter().cloned().chain(last) {
                    point.push(datum);
                }
                return Ok(Some(point));
            }
            if self.cursors.len() == depth {
                let cursor = evaluator.at(&self.point).range(self.ranges[depth])?;
                self.cursors.push(cursor);
            }
            if let Some(value) = self.cursors[depth].next() {
                self.point.push(Datum(value));
                continue;
            }
            self.cursors.pop();
            self.done = self.point.pop().is_none();
            empty_ranges = empty_ranges.wrapping_add(1);
            if empty_ranges.is_multiple_of(1024) {
                evaluator.poll()?;
            }
        }
        Ok(None)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{File, Plain};

    #[test]
    fn runs_of_any_length_list_the_same_points() {
        for last in [
            "n..7 by 2",
            "[5, 1, 3]",
            "n",
            "heaps(n, 0..4)",
            "heaps(2, [1, 4, 9])",
            "tuples(n, 1..3)",
            "subsets(1..5, n)",
            "subsets(1..n)",
        ] {
            let (file, oracle) = (
                File::new(&[("n", "0..4"), ("x", last)], &[], &[]),
                Plain::default(),
            );
            let ranges = ["0..4", last].map(|text| file.parse(text));
            let mut evaluator = Evaluator::new(&file.program, &oracle);
            let mut points = Points::new(&ranges);
            let expected =
                Vec::from_iter(std::iter::from_fn(|| points.next(&mut evaluator).unwrap()));
            for most in [1, 2, 3, 7, 1000] {
                let (mut points, mut listed) = (Points::new(&ranges), Vec::new());
                while let Some(run) = points.next_run(&mut evaluator, most).unwrap() {
                    assert!(run.count() <= most);
                    let _ = run.walk(|point| {
                        listed.push(point.clone());
                        ControlFlow::<()>::Continue(())
                    });
                }
                assert_eq!(listed, expected, "{last} by {most}");
            }
        }
    }
}
