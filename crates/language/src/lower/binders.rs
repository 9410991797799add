//! Variables that run over lists: a few values are written out, and many become an unknown.

use modnim_checker::claim::{Formula, Numerals, Term};

use super::form::{Bounds, Form, Kind};
use super::goal::Order;
use super::lists::MOST_ITEMS;
use super::logic::{and, exists, forall, known, not, or};
use super::symbol::{Exponent, Interval, NO_FORMULA, Symbol};
use super::walk::Lowerer;
use super::{Lowering, Method, Stop};
use crate::builtin::Fold;
use crate::syntax::Expr;

/// Automata follow an unknown more easily than more values than this.
const FEW: u128 = 64;

/// An unknown item of a list.
pub(super) struct Unknown {
    pub(super) item: Symbol,
    /// What its variables have to meet.
    pub(super) guard: Formula,
}

impl<'a> Lowerer<'a> {
    /// The items that `list` may have, each with the condition that it has them, if there are at
    /// most `most` or there is no other way to list them.
    pub(super) fn written_out(
        &mut self,
        list: &Symbol,
        most: u128,
    ) -> Lowering<Option<Vec<(Formula, Symbol)>>> {
        if let Some(interval) = Interval::of(list) {
            let (Ok(low), Ok(high)) = (interval.low.form(), interval.high.form()) else {
                return Ok(None);
            };
            let Some(width) = high.minus(&low)?.bounds().high else {
                return Ok(None);
            };
            let last = width.div_euclid(interval.stride.into());
            if last >= most as i128 {
                return Ok(None);
            }
            let items = (0..=last as i64).map(|place| {
                let item = low.plus(&Form::from(place).scaled(interval.stride, 1)?)?;
                Ok((item.at_most(&high)?, item.into()))
            });
            return items.collect::<Lowering<_>>().map(Some);
        }
        if let Symbol::Tuples(..) | Symbol::Positions(..) = list {
            return Ok(None);
        }
        let items = self.items(list)?.into_iter();
        Ok(Some(items.map(|item| (Formula::TRUE, item)).collect()))
    }

    /// How many items of an interval are written out where an unknown would also do.
    pub(super) fn few(&self) -> u128 {
        match self.method {
            Method::Periods if !self.scope.is_option => MOST_ITEMS,
            _ => FEW,
        }
    }

    /// An unknown term of `interval`, which ends only if it `is_bounded`. It is its variable where
    /// it cannot be negative, and otherwise the lower end plus its variable.
    pub(super) fn term_of(
        &mut self,
        wish: &str,
        interval: &Interval,
        is_bounded: bool,
    ) -> Lowering<Unknown> {
        let low = interval.low.form()?;
        let Some(least @ 0..) = low.bounds().low else {
            let step = self.variable(wish, Bounds::from(0), Kind::Plain);
            let item = Symbol::from(low.plus(&step)?);
            let guard = match is_bounded {
                true => interval.holds(&item)?,
                false => interval.reaches(&item)?,
            };
            return Ok(Unknown { item, guard });
        };
        // The guard must not lean on the bounds that it is there to state.
        let bare = self.variable(wish, Bounds::from(0), Kind::Plain);
        let mut bounds = Bounds::from(least);
        let guard = match is_bounded {
            true => {
                bounds.high = interval.high.form()?.bounds().high;
                interval.holds(&bare.clone().into())?
            }
            false => interval.reaches(&bare.clone().into())?,
        };
        let item = Form::atom(bare.term(), bounds, Kind::Plain).into();
        Ok(Unknown { item, guard })
    }

    /// An unknown exponent j in `interval`. Its variable is 2^j.
    fn exponent_of(&mut self, interval: &Interval) -> Lowering<Unknown> {
        let low = Exponent::of(&interval.low)?;
        if low.shift < 0 || interval.stride != 1 {
            return Err(NO_FORMULA);
        }
        let power = self.variable("p", Bounds::from(1), Kind::PowerOfTwo);
        let least = Term::LeastPlace(Numerals::Base(2), power.term().into());
        let is_power = [
            Formula::Le(Term::Int(1), power.term()),
            Formula::Eq(least, power.term()),
        ];
        let item = Symbol::Exponent(Exponent {
            of: power,
            shift: 0,
        });
        let guard = and([and(is_power), interval.holds(&item)?]);
        Ok(Unknown { item, guard })
    }

    /// An unknown item of an interval, of `heaps`, `tuples` or `subsets`, or of `p_positions`.
    pub(super) fn item_of(
        &mut self,
        wish: &str,
        list: &Symbol,
        is_bounded: bool,
    ) -> Lowering<Unknown> {
        let naturals = Interval {
            low: 0.into(),
            high: 0.into(),
            stride: 1,
        };
        let (size, interval, order, is_bounded) = match list {
            Symbol::Tuples(size, interval, order) => (*size, &**interval, *order, is_bounded),
            Symbol::Positions(size, ..) => (*size, &naturals, Order::Sorted, false),
            _ => return self.term_of(wish, &*Interval::of(list).ok_or(NO_FORMULA)?, is_bounded),
        };
        let (mut heaps, mut guards) = (Vec::<Symbol>::new(), Vec::new());
        for place in 1..=size {
            let Unknown { item, guard } =
                self.term_of(&format!("{wish}{place}"), interval, is_bounded)?;
            guards.push(guard);
            if let Some(previous) = heaps.last().filter(|_| order != Order::Any) {
                let least = Form::from(i64::from(order == Order::Increasing));
                guards.push(previous.form()?.at_most(&item.form()?.minus(&least)?)?);
            }
            heaps.push(item);
        }
        if let Symbol::Positions(_, m, is_misere) = list {
            let Symbol::Game(mut game) = self.modular_nim(m, &heaps)? else {
                return Err(NO_FORMULA);
            };
            game.is_misere = *is_misere;
            guards.push(super::games::outcome(&game)?);
        }
        let (item, guard) = (heaps.into(), and(guards));
        Ok(Unknown { item, guard })
    }

    /// A letter for a bound variable that is not in use, if one is left.
    pub(super) fn letter(&self) -> &'static str {
        let is_used = |letter: &str| {
            let mut stems =
                (self.scope.names.iter()).map(|name| name.trim_end_matches(char::is_numeric));
            stems.any(|stem| stem == letter)
        };
        let mut letters = ["k", "i", "j", "t", "u", "v", "w"].into_iter();
        letters.find(|letter| !is_used(letter)).unwrap_or("z")
    }

    /// `sum(i in 1..n: i)`. The last part is the body.
    pub(super) fn quantifier(&mut self, fold: Fold, parts: &'a [Expr]) -> Lowering {
        if let Fold::All | Fold::Any = fold {
            return self.search(fold == Fold::All, parts).map(Symbol::from);
        }
        let (lists, body) = parts.split_at(parts.len() - 1);
        let mut terms = Vec::new();
        self.gather(lists, None, &body[0], &Formula::TRUE, &mut terms)?;
        if let Fold::Count | Fold::Sum | Fold::Xor | Fold::BitOr = fold {
            let terms = terms.into_iter().map(|(guard, term)| match fold {
                Fold::Count => Symbol::from(1).or_else(and([guard, term.formula()?]), 0.into()),
                _ => term.or_else(guard, 0.into()),
            });
            let terms = terms.collect::<Lowering<Vec<_>>>()?;
            return self.fold(if fold == Fold::Count { Fold::Sum } else { fold }, &terms);
        }
        let list = self.filtered(&terms, &[])?;
        self.in_cases(&[list], &mut |this, list| {
            let terms = this.items(&list[0])?;
            this.fold(fold, &terms)
        })
    }

    /// `[item for x in list if condition]`.
    pub(super) fn comprehension(&mut self, parts: &'a [Expr]) -> Lowering {
        let (lists, rest) = parts.split_at(parts.len() - 2);
        let mut items = Vec::new();
        self.gather(lists, Some(&rest[0]), &rest[1], &Formula::TRUE, &mut items)?;
        self.filtered(&items, &[])
    }

    /// Adds to `terms` the `body` for each value of the variables, with the condition that it is there.
    fn gather(
        &mut self,
        lists: &'a [Expr],
        condition: Option<&'a Expr>,
        body: &'a Expr,
        outer: &Formula,
        terms: &mut Vec<(Formula, Symbol)>,
    ) -> Lowering<()> {
        let Some((list, inner)) = lists.split_first() else {
            let guard = condition.map_or(Ok(Formula::TRUE), |it| self.truth(it))?;
            let term = self.under(&guard, |this| this.held(std::slice::from_ref(body)))?;
            terms.extend(term.map(|mut term| (and([outer.clone(), guard]), term.remove(0))));
            return Ok(());
        };
        let list = self.lower(list)?;
        self.each_alternative(&list, outer, &mut |this, list, outer| {
            let items = this.written_out(list, MOST_ITEMS)?;
            let endless = Stop::Beyond("only `all` and `any` can run over a range that grows");
            for (guard, item) in items.ok_or(endless)? {
                let both = and([outer.clone(), guard.clone()]);
                this.under(&guard, |this| {
                    this.with(item, |this| {
                        this.gather(inner, condition, body, &both, terms)
                    })
                })?;
            }
            Ok(())
        })
    }

    /// Does `work` for each alternative of `symbol`, with `outer` narrowed to it.
    pub(super) fn each_alternative(
        &mut self,
        symbol: &Symbol,
        outer: &Formula,
        work: &mut dyn FnMut(&mut Self, &Symbol, &Formula) -> Lowering<()>,
    ) -> Lowering<()> {
        let Symbol::Choice(choice) = symbol else {
            return work(self, symbol, outer);
        };
        for (guard, symbol) in [
            (choice.0.clone(), &choice.1),
            (not(choice.0.clone()), &choice.2),
        ] {
            let both = and([outer.clone(), guard.clone()]);
            self.under(&guard, |this| this.each_alternative(symbol, &both, work))?;
        }
        Ok(())
    }

    /// Does `work` with one more local.
    pub(super) fn with<T>(
        &mut self,
        local: Symbol,
        work: impl FnOnce(&mut Self) -> Lowering<T>,
    ) -> Lowering<T> {
        self.scope.locals.push(local);
        let result = crate::limits::descend(|| work(self));
        self.scope.locals.pop();
        result
    }

    /// `all` if the flag is set, or else `any`.
    fn search(&mut self, is_all: bool, parts: &'a [Expr]) -> Lowering<Formula> {
        let [list, inner @ ..] = parts else {
            return Err(Stop::NoValue);
        };
        if inner.is_empty() {
            return self.truth(list);
        }
        let list = self.lower(list)?;
        let mut search = |this: &mut Self, list: &[Symbol]| {
            let formula = match this.written_out(&list[0], this.few())? {
                Some(items) => this.search_among(is_all, items, inner)?,
                None => this.search_by_unknown(is_all, &list[0], inner)?,
            };
            Ok(formula.into())
        };
        self.in_cases(&[list], &mut search)?.formula()
    }

    fn search_among(
        &mut self,
        is_all: bool,
        items: Vec<(Formula, Symbol)>,
        inner: &'a [Expr],
    ) -> Lowering<Formula> {
        // For each item, that it ends the search.
        let mut ends: Vec<Formula> = Vec::new();
        for (guard, item) in items {
            if known(&guard) == Some(false) {
                continue;
            }
            let reached = |gap| and([not(or(ends.iter().cloned())), guard.clone(), gap]);
            let found = self.within(reached, |this| {
                this.with(item, |this| this.search(is_all, inner))
            })?;
            let found = found.map_or(Formula::TRUE, |it| if is_all { not(it) } else { it });
            let end = and([guard, found]);
            let is_last = known(&end) == Some(true);
            ends.push(end);
            if is_last {
                break;
            }
        }
        Ok(match is_all {
            true => and(ends.into_iter().map(not)),
            false => or(ends),
        })
    }

    fn search_by_unknown(
        &mut self,
        is_all: bool,
        list: &Symbol,
        inner: &'a [Expr],
    ) -> Lowering<Formula> {
        let start = self.scope.gaps.len();
        let attempt = |this: &mut Self, as_exponent: bool| {
            let outer = this.scope.names.len();
            let unknown = match Interval::of(list).filter(|_| as_exponent) {
                Some(interval) => this.exponent_of(&interval),
                None => this.item_of(this.letter(), list, true),
            };
            let names = this.scope.names[outer..].to_vec();
            let result = unknown.and_then(|Unknown { item, guard }| {
                // An error counts here even if the search would end before it.
                let somewhere = |gap| exists(names.clone(), and([guard.clone(), gap]));
                let found = this.within(somewhere, |this| {
                    this.with(item, |this| this.search(is_all, inner))
                })?;
                let found = found.unwrap_or(Formula::FALSE);
                Ok(match is_all {
                    true => forall(names, or([not(guard), found])),
                    false => exists(names, and([guard, found])),
                })
            });
            this.scope.names.truncate(outer);
            let gaps = this.scope.gaps.split_off(start);
            let is_whole = result.is_ok() && gaps.iter().all(|gap| !gap.is_beyond);
            (is_whole, result, gaps)
        };
        let plain = attempt(self, false);
        let second = (!plain.0).then(|| attempt(self, true));
        let (_, result, gaps) = second
            .filter(|it| it.0 || plain.1.is_err())
            .unwrap_or(plain);
        self.scope.gaps.extend(gaps);
        result
    }
}
