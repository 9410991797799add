//! Making lists, and looking things up in them.

use std::sync::Arc;

use super::arithmetic::{Operand, integer, overflow};
use super::{Evaluated, Evaluator, mismatch};
use crate::builtin::Function;
use crate::datum::Datum;
use crate::error::{Error, Span};
use crate::limits::{LIST, LIST_DEPTH, TUPLE};
use crate::oracle::Halt;
use crate::sequence::{Cursor, Interval, Items, Selection, Sequence};
use crate::syntax::{Expr, Node};
use crate::value::Value;

#[cold]
pub(super) fn too_long(span: Span) -> Halt {
    let hint =
        format!("a list in memory has at most {LIST} items, nested at most {LIST_DEPTH} deep");
    Error::new(span, "this list is too large to hold")
        .hint(hint)
        .into()
}

/// Takes the items of `value`, at every depth, out of `room`. `None` if they do not fit.
pub(super) fn weigh(value: &Value, depth: usize, room: usize) -> Option<usize> {
    let Value::List(items) = value else {
        return Some(room);
    };
    let depth = depth.checked_sub(1)?;
    items
        .iter()
        .try_fold(room.checked_sub(items.len())?, |room, item| {
            weigh(item, depth, room)
        })
}

fn streamed(items: Items, selection: Selection) -> Value {
    Value::Sequence(Arc::new(Sequence { items, selection }))
}

impl<'a> Evaluator<'a> {
    pub(super) fn sequence(&self, (value, span): Operand) -> Evaluated<Sequence> {
        match value {
            Value::List(items) => Ok(Sequence::each(Items::Held(items.clone()))),
            Value::Sequence(sequence) => Ok(Sequence::clone(sequence)),
            _ => Err(mismatch(span, "a list", value)),
        }
    }

    pub(super) fn sequence_of(&mut self, expr: &'a Expr) -> Evaluated<Sequence> {
        let value = self.eval(expr)?;
        self.sequence((&value, expr.span))
    }

    /// The same value, but in memory if it was streamed.
    pub(super) fn held(&mut self, value: Value, span: Span) -> Evaluated {
        match value {
            Value::Sequence(sequence) if sequence.len() > LIST as u128 => Err(too_long(span)),
            Value::Sequence(sequence) => self.gather(sequence.cursor(), span).map(Value::List),
            other => Ok(other),
        }
    }

    fn gather(
        &mut self,
        items: impl Iterator<Item = Value>,
        span: Span,
    ) -> Evaluated<Arc<[Value]>> {
        let (mut gathered, mut room) = (Vec::new(), LIST);
        for item in items {
            let left = room
                .checked_sub(1)
                .and_then(|room| weigh(&item, LIST_DEPTH - 1, room));
            room = left.ok_or_else(|| too_long(span))?;
            gathered.push(item);
        }
        self.spend((LIST - room) as u64, span)?;
        Ok(gathered.into())
    }

    /// `[a, b]` or `{a, b}`. A range among the items stands for its terms.
    pub(super) fn list(&mut self, items: &'a [Expr], is_set: bool, span: Span) -> Evaluated {
        let mut values = Vec::with_capacity(items.len());
        for item in items {
            let value = self.eval(item)?;
            match self.held(value, item.span)? {
                Value::List(terms) if item.is_interval() => values.extend_from_slice(&terms),
                value => values.push(value),
            }
            if values.len() > LIST {
                return Err(too_long(span));
            }
        }
        let values = self.gather(values.into_iter(), span)?;
        Ok(Value::List(if is_set {
            self.sorted(&values, true, span)?
        } else {
            values
        }))
    }

    /// The items in increasing order, each once if `is_set`.
    fn sorted(&mut self, items: &[Value], is_set: bool, span: Span) -> Evaluated<Arc<[Value]>> {
        if let Some(mut data) = items
            .iter()
            .cloned()
            .map(Datum::new)
            .collect::<Option<Vec<_>>>()
        {
            self.spend(data.len() as u64, span)?;
            data.sort_unstable();
            if is_set {
                data.dedup();
            }
            return Ok(data.into_iter().map(|datum| datum.0).collect());
        }
        // Irrational items have to go through `compare`.
        let mut sorted: Vec<Value> = Vec::new();
        'items: for item in items {
            let mut place = sorted.len();
            while place > 0 {
                self.spend(1, span)?;
                match self.compare((&sorted[place - 1], span), (item, span))? {
                    std::cmp::Ordering::Equal if is_set => continue 'items,
                    std::cmp::Ordering::Greater => place -= 1,
                    _ => break,
                }
            }
            sorted.insert(place, item.clone());
        }
        Ok(sorted.into())
    }

    /// `sorted(h)`, `append(h, x)` and `replace(h, i, v)`.
    pub(super) fn altered(
        &mut self,
        function: Function,
        arguments: &'a [Expr],
        span: Span,
    ) -> Evaluated {
        let list = self.sequence_of(&arguments[0])?;
        let mut items = self.gather(list.cursor(), arguments[0].span)?.to_vec();
        let item = |this: &mut Self, expr: &'a Expr| {
            let value = this.eval(expr)?;
            this.held(value, expr.span)
        };
        match (function, &arguments[1..]) {
            (Function::Replace, [index, new]) => {
                let place = self.place(index, list.len())? as usize;
                items[place] = item(self, new)?;
            }
            (Function::Append, more) => {
                for expr in more {
                    items.push(item(self, expr)?);
                }
            }
            _ => {
                let is_set = function == Function::Distinct;
                return self.sorted(&items, is_set, span).map(Value::List);
            }
        }
        self.gather(items.into_iter(), span).map(Value::List)
    }

    pub(super) fn stride(&mut self, expr: &'a Expr) -> Evaluated<i64> {
        match self.integer(expr)? {
            stride @ 1.. => Ok(stride),
            stride => {
                let error = Error::new(expr.span, format!("a range cannot go by {stride}"));
                Err(error.hint("ranges run upwards: write `1..9 by 2`").into())
            }
        }
    }

    pub(super) fn interval(&mut self, [low, high, stride]: &'a [Expr; 3]) -> Evaluated {
        let (first, last, stride) = (
            self.integer(low)?,
            self.integer(high)?,
            self.stride(stride)?,
        );
        let len = match first <= last {
            true => u128::from(first.abs_diff(last) / stride.cast_unsigned()) + 1,
            false => 0,
        };
        Ok(streamed(
            Items::Interval(Interval { first, stride, len }),
            Selection::Each,
        ))
    }

    /// The values of a parameter, in increasing order.
    pub(crate) fn range(&mut self, expr: &'a Expr) -> Evaluated<Cursor> {
        let items = match self.eval(expr)? {
            Value::Sequence(sequence) => return Ok(sequence.cursor()),
            list @ Value::List(_) => self.pool((&list, expr.span))?,
            single => Items::Held([self.plain(single, expr.span)?.0].into()),
        };
        Ok(Sequence::each(items).cursor())
    }

    /// The distinct items of a list, in increasing order, to choose from.
    fn pool(&mut self, (value, span): Operand) -> Evaluated<Items> {
        if let (
            Value::Sequence(_),
            Sequence {
                items,
                selection: Selection::Each,
            },
        ) = (value, self.sequence((value, span))?)
        {
            return Ok(items);
        }
        let list = self.held(value.clone(), span)?;
        if weigh(&list, LIST_DEPTH - 1, LIST).is_none() {
            return Err(too_long(span));
        }
        let plain = self.plain(list, span)?;
        let items: Vec<Value> = plain
            .items()
            .into_iter()
            .flatten()
            .map(|datum| datum.0)
            .collect();
        self.sorted(&items, true, span).map(Items::Held)
    }

    pub(super) fn listing(
        &mut self,
        function: Function,
        arguments: &'a [Expr],
        span: Span,
    ) -> Evaluated {
        let (list, selection) = match (function, arguments) {
            (Function::Len, _) => {
                let len = self.sequence_of(&arguments[0])?.len();
                return len
                    .try_into()
                    .map(Value::Integer)
                    .map_err(|_| overflow(span));
            }
            (Function::Heaps, [k, list]) => (list, Selection::NonDecreasing(self.tuple_size(k)?)),
            (Function::Tuples, [k, list]) => (list, Selection::Tuples(self.tuple_size(k)?)),
            (_, [list, k]) => (list, Selection::Subsets(self.tuple_size(k)?)),
            _ => (&arguments[0], Selection::NonEmptySubsets),
        };
        let value = self.eval(list)?;
        let items = self.pool((&value, list.span))?;
        if matches!(selection, Selection::NonEmptySubsets) && items.len() > TUPLE as u128 {
            return Err(tuple_limit(list.span, items.len()));
        }
        Ok(streamed(items, selection))
    }

    fn tuple_size(&mut self, expr: &'a Expr) -> Evaluated<usize> {
        let size = self.integer(expr)?;
        let fitting = usize::try_from(size).ok().filter(|&size| size <= TUPLE);
        fitting.ok_or_else(|| tuple_limit(expr.span, size))
    }

    /// How many items come before the one that `index` names, in a list of `len`.
    fn place(&mut self, index: &'a Expr, len: u128) -> Evaluated<u128> {
        let place = self.integer(index)?;
        match u128::try_from(place) {
            Ok(place) if (1..=len).contains(&place) => Ok(place - 1),
            _ => {
                let message = format!("there is no item {place} in a list of {len}");
                let error = Error::new(index.span, message);
                Err(error.hint("lists are indexed from 1").into())
            }
        }
    }

    pub(super) fn index(&mut self, [list, index]: &'a [Expr; 2]) -> Evaluated {
        let sequence = self.sequence_of(list)?;
        let before = self.place(index, sequence.len())?;
        if let Selection::Each = sequence.selection {
            return Ok(sequence.items.get(before));
        }
        let mut cursor = sequence.cursor();
        for _ in 0..before {
            self.spend(1, index.span)?;
            cursor.next();
        }
        cursor.next().ok_or_else(|| overflow(index.span))
    }

    pub(super) fn member(&mut self, [item, list]: &'a [Expr; 2], span: Span) -> Evaluated<bool> {
        let value = self.eval(item)?;
        let wanted = (&value, item.span);
        // A range need not be made into a list.
        if let Node::Interval(parts) = &list.node {
            let [low, high, stride] = &**parts;
            let (first, last, stride) = (self.eval(low)?, self.eval(high)?, self.stride(stride)?);
            let is_empty =
                matches!((&first, &last), (Value::Integer(a), Value::Integer(b)) if a > b);
            self.see_list(list, is_empty);
            return self.in_interval(wanted, (&first, low.span), (&last, high.span), stride);
        }
        let sequence = self.sequence_of(list)?;
        match (&sequence.items, sequence.selection) {
            (
                Items::Interval(Interval {
                    stride,
                    len: len @ 1..,
                    ..
                }),
                Selection::Each,
            ) => {
                let (first, last) = (sequence.items.get(0), sequence.items.get(len - 1));
                self.in_interval(wanted, (&first, list.span), (&last, list.span), *stride)
            }
            _ => {
                for other in sequence.cursor() {
                    self.spend(1, span)?;
                    if self.compare(wanted, (&other, list.span))?.is_eq() {
                        return Ok(true);
                    }
                }
                Ok(false)
            }
        }
    }

    fn in_interval(
        &mut self,
        wanted: Operand,
        first: Operand,
        last: Operand,
        stride: i64,
    ) -> Evaluated<bool> {
        for end in [first, last] {
            integer(end)?;
        }
        if self.order(first, wanted)?.is_gt()
            || self.order(wanted, last)?.is_gt()
            || !self.is_integer(wanted)?
        {
            return Ok(false);
        }
        let stride = (&Value::Integer(stride), last.1);
        Ok(self.residue(wanted, stride)? == self.residue(first, stride)?)
    }

    /// Calls `visit` on the value of `expr`, or on each of its items if it is a list.
    pub(super) fn for_each_number(
        &mut self,
        expr: &'a Expr,
        mut visit: impl FnMut(&mut Self, &Value) -> Evaluated<()>,
    ) -> Evaluated<()> {
        let value = self.eval(expr)?;
        match self.held(value, expr.span)? {
            Value::List(items) => {
                self.spend(items.len() as u64, expr.span)?;
                items.iter().try_for_each(|item| visit(self, item))
            }
            single => visit(self, &single),
        }
    }

    /// The integers among `arguments`, with lists spread out.
    #[inline]
    pub(super) fn integers(
        &mut self,
        arguments: &'a [Expr],
    ) -> Evaluated<smallvec::SmallVec<[i64; 6]>> {
        let mut integers = smallvec::SmallVec::new();
        for argument in arguments {
            let mut add = |value: &Value| integer((value, argument.span)).map(|i| integers.push(i));
            match self.stored(argument) {
                Some(value @ Value::Integer(_)) => add(value)?,
                Some(Value::List(items)) => {
                    items.iter().try_for_each(add)?;
                    self.spend(items.len() as u64, argument.span)?;
                }
                _ => self.for_each_number(argument, |_, value| add(value))?,
            }
            if integers.len() > LIST {
                return Err(too_long(argument.span));
            }
        }
        Ok(integers)
    }
}

fn tuple_limit(span: Span, size: impl std::fmt::Display) -> Halt {
    let error = Error::new(span, format!("a tuple or set cannot have {size} items"));
    error.hint(format!("it has from 0 to {TUPLE}")).into()
}
