//! The points of a range, streamed in lexicographic order.

use smallvec::SmallVec;

use crate::datum::Datum;
use crate::eval::Evaluator;
use crate::oracle::Halt;
use crate::sequence::Cursor;
use crate::syntax::Expr;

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

    /// The values chosen so far. After a halt, they are those at which a range had no value.
    pub fn outer(&self) -> &[Datum] {
        &self.point
    }

    /// The next point. After [`Halt::Pending`] the walk goes on from where it was.
    pub fn next(&mut self, evaluator: &mut Evaluator<'a>) -> Result<Option<Point>, Halt> {
        let mut empty_ranges = 0u32;
        while !self.done {
            let depth = self.point.len();
            if depth == self.ranges.len() {
                let point = self.point.clone();
                self.done = self.point.pop().is_none();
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
