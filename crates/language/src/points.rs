//! The points of a range, streamed in lexicographic order.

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
