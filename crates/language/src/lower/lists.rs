//! Lists whose items vary. Their length is fixed in each alternative.

use std::rc::Rc;

use modnim_checker::claim::{Bits, Formula, Numerals, Term};

use super::form::{Bounds, Form, Kind};
use super::goal::Order;
use super::irrational::at_most;
use super::logic::{and, known, or};
use super::symbol::{Exponent, Interval, NO_FORMULA, Symbol};
use super::walk::Lowerer;
use super::{Lowering, Stop};
use crate::builtin::{Fold, Function};
use crate::sequence::{Items, Selection};
use crate::syntax::{Expr, Node, Operator, Relation};
use crate::value::Value;

/// The most items of a constant list that are written out.
pub(super) const MOST_ITEMS: u128 = 100_000;
const VARYING_LENGTH: Stop = Stop::Beyond("a proof cannot follow a list whose length varies");

impl Interval {
    /// The ends and stride of `list`, if it is an interval with a term.
    pub(super) fn of(list: &Symbol) -> Option<Rc<Interval>> {
        match list {
            Symbol::Interval(interval) => Some(Rc::clone(interval)),
            Symbol::Known(Value::Sequence(sequence)) => match (&sequence.items, sequence.selection)
            {
                (items @ Items::Interval(interval), Selection::Each) => Some(Rc::new(Interval {
                    low: Symbol::Known(items.get(0)),
                    high: Symbol::Known(items.get(interval.len.checked_sub(1)?)),
                    stride: interval.stride,
                })),
                _ => None,
            },
            _ => None,
        }
    }

    /// That the integer `x` is a term of it, or would be if it had no upper end.
    pub(super) fn reaches(&self, x: &Symbol) -> Lowering<Formula> {
        let in_step = match self.stride {
            1 => Formula::TRUE,
            stride => x.form()?.minus(&self.low.form()?)?.is_multiple_of(stride),
        };
        Ok(and([at_most(&self.low, x)?, in_step]))
    }

    pub(super) fn holds(&self, x: &Symbol) -> Lowering<Formula> {
        Ok(and([self.reaches(x)?, at_most(x, &self.high)?]))
    }
}

impl<'a> Lowerer<'a> {
    /// The items of a list whose length is fixed.
    pub(super) fn items(&mut self, list: &Symbol) -> Lowering<Vec<Symbol>> {
        match list {
            Symbol::List(items) => Ok(items.to_vec()),
            Symbol::Known(Value::List(items)) => {
                Ok(items.iter().cloned().map(Symbol::Known).collect())
            }
            Symbol::Known(Value::Sequence(sequence)) if sequence.len() <= MOST_ITEMS => {
                self.spend(sequence.len() as usize)?;
                Ok(sequence.cursor().map(Symbol::Known).collect())
            }
            Symbol::Known(Value::Sequence(_)) => {
                Err(Stop::Beyond("this list is too long for a proof"))
            }
            Symbol::Interval(interval) => {
                let low = interval.low.form()?;
                let (width, _) =
                    (interval.high.form()?.minus(&low)?.fraction()).ok_or(VARYING_LENGTH)?;
                let steps = Symbol::Known(Interval::value(0, width, interval.stride));
                let steps = self.items(&steps)?.into_iter();
                steps
                    .map(|step| Ok(low.plus(&step.form()?)?.into()))
                    .collect()
            }
            _ if list.is_list() => Err(VARYING_LENGTH),
            _ => Err(Stop::NoValue),
        }
    }

    /// `symbols`, with each list among them replaced by its items.
    pub(super) fn spread(&mut self, symbols: &[Symbol]) -> Lowering<Vec<Symbol>> {
        let mut spread = Vec::new();
        for symbol in symbols {
            match symbol.is_list() {
                true => spread.extend(self.items(symbol)?),
                false => spread.push(symbol.clone()),
            }
        }
        Ok(spread)
    }

    /// `[a, b]` or `{a, b}`. A range among the items stands for its terms.
    pub(super) fn list(&mut self, exprs: &'a [Expr], is_set: bool) -> Lowering {
        let symbols = self.held(exprs)?;
        self.in_cases(&symbols, &mut |this, symbols| {
            let mut items = Vec::new();
            for (symbol, expr) in symbols.iter().zip(exprs) {
                match (expr.is_interval(), symbol.is_list()) {
                    (true, _) => items.extend(this.items(symbol)?),
                    (_, true) => items.push(this.items(symbol)?.into()),
                    _ => items.push(symbol.clone()),
                }
            }
            match is_set {
                true => this.sorted(&items, true),
                false => Ok(items.into()),
            }
        })
    }

    /// `items` in increasing order, with one alternative for each order that they can be in.
    fn sorted(&mut self, items: &[Symbol], are_distinct: bool) -> Lowering {
        if let constants @ Symbol::Known(_) = Symbol::from(items.to_vec()) {
            let function = if are_distinct {
                Function::Distinct
            } else {
                Function::Sorted
            };
            return self.apply(&Node::Call(function, Vec::new()), &[constants]);
        }
        let (last, earlier) = items.split_last().ok_or(NO_FORMULA)?;
        let sorted = self.sorted(earlier, are_distinct)?;
        self.in_cases(&[sorted], &mut |this, sorted| {
            let sorted = this.items(&sorted[0])?;
            this.insert(&sorted, sorted.len(), last, are_distinct)
        })
    }

    /// Puts `item`, which is below those from `place` on, among the `sorted` ones.
    fn insert(&mut self, sorted: &[Symbol], place: usize, item: &Symbol, once: bool) -> Lowering {
        let (before, after) = sorted.split_at(place);
        let inserted = || [before, std::slice::from_ref(item), after].concat().into();
        let Some(previous) = before.last() else {
            return Ok(inserted());
        };
        let is_below = self.compare(Relation::Less, item, previous)?;
        self.branch(&is_below, &mut |this, is_below| match (is_below, once) {
            (true, _) => this.insert(sorted, place - 1, item, once),
            (false, false) => Ok(inserted()),
            (false, true) => {
                let is_there = this.equal(item, previous)?;
                this.branch(&is_there, &mut |_, is_there| {
                    Ok(if is_there {
                        sorted.to_vec().into()
                    } else {
                        inserted()
                    })
                })
            }
        })
    }

    pub(super) fn index(&mut self, list: &Symbol, index: &Symbol) -> Lowering {
        let place = index.constant()?;
        if let (Symbol::Zeckendorf(number), 1) = (list, place) {
            self.require(Form::from(1).at_most(number)?)?;
            let least = Term::LeastPlace(Numerals::Fibonacci, number.term().into());
            return Ok(Form::atom(least, Bounds::from(1), Kind::Plain).into());
        }
        let items = self.items(list)?;
        let before = usize::try_from(place).ok().and_then(|it| it.checked_sub(1));
        (before.and_then(|before| items.get(before).cloned())).ok_or(Stop::NoValue)
    }

    pub(super) fn member(&mut self, item: &Symbol, list: &Symbol) -> Lowering<Formula> {
        if let Some(interval) = Interval::of(list) {
            if let Symbol::Exponent(_) = item {
                return interval.holds(item);
            }
            let x = item.form()?;
            return Ok(and([x.is_integer(), interval.holds(&x.floor()?.into())?]));
        }
        let mut found = Vec::new();
        for other in self.items(list)? {
            found.push(self.equal(item, &other)?);
        }
        Ok(or(found))
    }

    pub(super) fn function(&mut self, function: Function, arguments: &[Symbol]) -> Lowering {
        match (function, arguments) {
            (Function::Fold(Fold::Min), [terms @ Symbol::Zeckendorf(_)]) => {
                self.index(terms, &1.into())
            }
            (Function::Fold(fold), _) => {
                let terms = self.spread(arguments)?;
                self.fold(fold, &terms)
            }
            (Function::Len, [list]) => Ok((self.items(list)?.len() as i64).into()),
            (Function::Sorted | Function::Distinct, [list]) => {
                let items = self.items(list)?;
                self.sorted(&items, function == Function::Distinct)
            }
            (Function::Append, [list, more @ ..]) => Ok([&self.items(list)?, more].concat().into()),
            (Function::Replace, [list, place, item]) => {
                self.index(list, place)?;
                let mut items = self.items(list)?;
                items[place.constant()? as usize - 1] = item.clone();
                Ok(items.into())
            }
            (Function::Heaps | Function::Tuples, [size, list])
            | (Function::Subsets, [list, size]) => {
                let size = usize::try_from(size.constant()?).map_err(|_| Stop::NoValue)?;
                let interval = Interval::of(list)
                    .filter(|_| size <= 16)
                    .ok_or(NO_FORMULA)?;
                Ok(Symbol::Tuples(size, interval, Order::of(function)))
            }
            _ => match self.gaming(function, arguments) {
                Some(result) => result,
                None => self.numeric(function, arguments),
            },
        }
    }

    /// `sum(h)`, `max(a, b)`.
    pub(super) fn fold(&mut self, fold: Fold, terms: &[Symbol]) -> Lowering {
        let node = Node::Call(Function::Fold(fold), Vec::new());
        if let constants @ Symbol::Known(_) = Symbol::from(terms.to_vec()) {
            return self.apply(&node, &[constants]);
        }
        let (first, rest) =
            (terms.split_first().filter(|_| fold != Fold::Mex)).ok_or(NO_FORMULA)?;
        // The other folds give a term back when they meet it twice.
        let mut so_far = match fold {
            Fold::Sum | Fold::Xor => self.combine(fold, &0.into(), first)?,
            Fold::Gcd => self.combine(fold, first, &0.into())?,
            _ => self.combine(fold, first, first)?,
        };
        for term in rest {
            so_far = self.combine(fold, &so_far, term)?;
            self.spend(so_far.size())?;
        }
        Ok(so_far)
    }

    fn combine(&mut self, fold: Fold, left: &Symbol, right: &Symbol) -> Lowering {
        let node = Node::Call(Function::Fold(fold), Vec::new());
        let is_greater = fold == Fold::Max;
        self.in_cases(&[left.clone(), right.clone()], &mut |this, pair| {
            let (a, b) = (&pair[0], &pair[1]);
            match (fold, a, b) {
                (Fold::Sum, ..) => this.operation(Operator::Plus, a, b),
                (Fold::Xor, ..) => this.operation(Operator::Xor, a, b),
                (Fold::Mex | Fold::Count | Fold::All | Fold::Any, ..) => Err(NO_FORMULA),
                (_, Symbol::Known(_), Symbol::Known(_)) => this.apply(&node, pair),
                (Fold::Min | Fold::Max, Symbol::Exponent(_), _)
                | (Fold::Min | Fold::Max, _, Symbol::Exponent(_)) => {
                    let extreme = Exponent::of(a)?.extreme_with(&Exponent::of(b)?, is_greater)?;
                    Ok(Symbol::Exponent(extreme))
                }
                (Fold::Min | Fold::Max, ..) => {
                    Ok(a.form()?.extreme_with(&b.form()?, is_greater)?.into())
                }
                (Fold::BitAnd | Fold::BitOr, ..) if std::ptr::eq(left, right) => {
                    this.at_least(0, a).map(Symbol::from)
                }
                (Fold::BitAnd, ..) => this.bits(Bits::And, a, b),
                (Fold::BitOr, ..) => this.bits(Bits::Or, a, b),
                (Fold::Gcd, known @ Symbol::Known(_), x)
                | (Fold::Gcd, x, known @ Symbol::Known(_)) => {
                    let x = this.integer(x)?;
                    match known.constant()?.checked_abs().ok_or(NO_FORMULA)? {
                        0 => this.numeric(Function::Abs, &[x.into()]),
                        modulus => this.in_cases(&[x.modulo(modulus).into()], &mut |this, x| {
                            this.apply(&node, &[x[0].constant()?.into(), modulus.into()])
                        }),
                    }
                }
                (Fold::Gcd, ..) if a.cases().or(b.cases()).is_none() => this.gcd(a, b),
                (Fold::Gcd | Fold::Lcm, ..) => Err(NO_FORMULA),
            }
        })
    }

    /// The list of those `items` whose guards hold, with an alternative for each that may not.
    pub(super) fn filtered(&mut self, items: &[(Formula, Symbol)], kept: &[Symbol]) -> Lowering {
        let sure = items
            .iter()
            .take_while(|(guard, _)| known(guard) == Some(true));
        let mut kept = kept.to_vec();
        let before = kept.len();
        kept.extend(sure.map(|(_, item)| item.clone()));
        let Some(((guard, item), later)) = items[kept.len() - before..].split_first() else {
            return Ok(kept.into());
        };
        if later
            .iter()
            .filter(|(guard, _)| known(guard).is_none())
            .count()
            >= 8
        {
            return Err(VARYING_LENGTH);
        }
        self.branch(guard, &mut |this, is_kept| {
            let kept = [&kept[..], &[item.clone()][..usize::from(is_kept)]].concat();
            this.filtered(later, &kept)
        })
    }
}
