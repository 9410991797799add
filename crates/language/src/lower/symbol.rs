//! What an expression stands for while the parameters are unknown.

use std::rc::Rc;

use modnim_checker::claim::{Formula, Game, Term};
use num_integer::Integer;

use super::form::{Bounds, Form, Kind};
use super::goal::Order;
use super::logic::{Part, constant, either, known};
use super::{Lowering, Stop};
use crate::sequence::{self, Items, Sequence};
use crate::value::Value;

/// The most values into which a bounded number is split where only a constant will do.
const MOST_CASES: i128 = 4096;

/// A value that may depend on the unknowns. One that does not is always `Known`, unless it is a game.
#[derive(Clone, Debug)]
pub(super) enum Symbol {
    Known(Value),
    Truth(Formula),
    Number(Form),
    Root(Root),
    Exponent(Exponent),
    /// A natural number divided by a power of 2, rounded down. Only its parity can be had.
    Shifted(Form, Form),
    List(Rc<[Symbol]>),
    Interval(Rc<Interval>),
    /// `tuples`, `heaps` or `subsets`.
    Tuples(usize, Rc<Interval>, Order),
    /// The sorted positions of this many heaps that are P for this m, in misère play if the flag is set.
    Positions(usize, Form, bool),
    /// The Zeckendorf terms of a natural number. Only the first can be had.
    Zeckendorf(Form),
    Game(Sum),
    /// The first where the formula holds, and the second elsewhere.
    Choice(Rc<(Formula, Symbol, Symbol)>),
}

/// `rational` + `roots`·√`radicand`, where the radicand is no square.
#[derive(Clone, Debug)]
pub(super) struct Root {
    pub(super) rational: Form,
    pub(super) roots: Form,
    pub(super) radicand: i64,
}

/// ⌊log₂ `of`⌋ + `shift`, where `of` is a positive integer.
#[derive(Clone, Debug)]
pub(super) struct Exponent {
    pub(super) of: Form,
    pub(super) shift: i64,
}

/// Its ends are integers or exponents.
#[derive(Debug)]
pub(super) struct Interval {
    pub(super) low: Symbol,
    pub(super) high: Symbol,
    pub(super) stride: i64,
}

/// A sum of games.
#[derive(Clone, Debug)]
pub(super) struct Sum {
    pub(super) components: Vec<Game>,
    pub(super) is_misere: bool,
    /// The one component in another form, whose outcomes are quicker to prove.
    pub(super) for_outcomes: Option<Box<Game>>,
}

impl From<Formula> for Symbol {
    fn from(formula: Formula) -> Symbol {
        match known(&formula) {
            Some(truth) => Symbol::Known(Value::Truth(truth)),
            None => Symbol::Truth(formula),
        }
    }
}

impl From<Form> for Symbol {
    fn from(form: Form) -> Symbol {
        match form.fraction() {
            Some((integer, 1)) => integer.into(),
            Some((above, below)) => Symbol::Known(Value::Fraction(above, below)),
            None => Symbol::Number(form),
        }
    }
}

impl From<i64> for Symbol {
    fn from(integer: i64) -> Symbol {
        Symbol::Known(Value::Integer(integer))
    }
}

impl From<Vec<Symbol>> for Symbol {
    fn from(items: Vec<Symbol>) -> Symbol {
        match items.iter().map(|item| item.value().cloned()).collect() {
            Some(values) => Symbol::Known(Value::List(values)),
            None => Symbol::List(items.into()),
        }
    }
}

impl From<Game> for Symbol {
    fn from(game: Game) -> Symbol {
        Symbol::Game(Sum {
            components: vec![game],
            is_misere: false,
            for_outcomes: None,
        })
    }
}

pub(super) const NO_FORMULA: Stop = Stop::Beyond("a proof cannot follow it as the parameters vary");

impl Symbol {
    pub(super) fn value(&self) -> Option<&Value> {
        match self {
            Symbol::Known(value) => Some(value),
            _ => None,
        }
    }

    pub(super) fn constant(&self) -> Lowering<i64> {
        match self {
            Symbol::Known(Value::Integer(integer)) => Ok(*integer),
            Symbol::Known(_) => Err(Stop::NoValue),
            _ => Err(NO_FORMULA),
        }
    }

    pub(super) fn formula(&self) -> Lowering<Formula> {
        match self {
            Symbol::Known(Value::Truth(truth)) => Ok(constant(*truth)),
            Symbol::Truth(formula) => Ok(formula.clone()),
            _ => Err(Stop::NoValue),
        }
    }

    pub(super) fn form(&self) -> Lowering<Form> {
        match self {
            Symbol::Known(Value::Integer(integer)) => Form::from(*integer).scaled(1, 1),
            Symbol::Known(Value::Fraction(above, below)) => Form::from(*above).scaled(1, *below),
            Symbol::Number(form) => Ok(form.clone()),
            _ => Err(NO_FORMULA),
        }
    }

    pub(super) fn may_be_a_game(&self) -> bool {
        match self {
            Symbol::Choice(choice) => choice.1.may_be_a_game() || choice.2.may_be_a_game(),
            other => matches!(other, Symbol::Game(_)),
        }
    }

    pub(super) fn is_list(&self) -> bool {
        use Symbol::*;
        matches!(
            self,
            List(_) | Interval(_) | Tuples(..) | Positions(..) | Zeckendorf(_)
        ) || matches!(self, Known(Value::List(_) | Value::Sequence(_)))
    }

    /// `if test then self else other`, as one formula, number or list where that can be done.
    pub(super) fn or_else(self, test: Formula, other: Symbol) -> Lowering {
        if let (Ok(yes), Ok(no)) = (self.formula(), other.formula()) {
            return Ok(either(test, yes, no).into());
        }
        if let (Ok(yes), Ok(no)) = (self.form(), other.form()) {
            return Ok(yes.or_else(test, &no)?.into());
        }
        Ok(Symbol::Choice(Rc::new((test, self, other))))
    }

    /// How many terms it takes to write it out.
    pub(super) fn size(&self) -> usize {
        let term = |term: &Term| Part::Term(term).parts().count();
        let form = |form: &Form| {
            form.atoms()
                .map(|(atom, _)| term(&atom.term))
                .sum::<usize>()
        };
        1 + match self {
            Symbol::Known(_) => 0,
            Symbol::Truth(formula) => Part::Formula(formula).parts().count(),
            Symbol::Number(x) | Symbol::Zeckendorf(x) | Symbol::Positions(_, x, _) => form(x),
            Symbol::Root(root) => form(&root.rational) + form(&root.roots),
            Symbol::Exponent(exponent) => form(&exponent.of),
            Symbol::Shifted(x, power) => form(x) + form(power),
            Symbol::List(items) => items.iter().map(Symbol::size).sum(),
            Symbol::Interval(ends) | Symbol::Tuples(_, ends, _) => {
                ends.low.size() + ends.high.size()
            }
            Symbol::Game(sum) => (sum.components.iter())
                .map(|game| Part::Game(game, None).parts().count())
                .sum(),
            Symbol::Choice(choice) => {
                Part::Formula(&choice.0).parts().count() + choice.1.size() + choice.2.size()
            }
        }
    }

    /// The same as a choice among symbols with one more constant in them, and their number.
    pub(super) fn cases(&self) -> Option<(Symbol, i128)> {
        match self {
            Symbol::Number(form) => cases(form),
            Symbol::List(items) => {
                let cases = items.iter().enumerate();
                let (place, (split, count)) = cases
                    .filter_map(|(place, item)| Some((place, item.cases()?)))
                    .min_by_key(|(_, (_, count))| *count)?;
                let list = split.map(&|item| {
                    let mut items = items.to_vec();
                    items[place] = item;
                    items.into()
                });
                Some((list, count))
            }
            Symbol::Choice(_) => Some((self.clone(), 2)),
            Symbol::Interval(ends) => {
                let (split, count) =
                    Symbol::List([ends.low.clone(), ends.high.clone()].into()).cases()?;
                let interval = split.map(&|pair| {
                    let end = |place: usize| match &pair {
                        Symbol::List(ends) => ends[place].clone(),
                        Symbol::Known(Value::List(ends)) => Symbol::Known(ends[place].clone()),
                        _ => unreachable!("the cases of a list are lists"),
                    };
                    Interval::symbol(end(0), end(1), ends.stride)
                });
                Some((interval, count))
            }
            _ => None,
        }
    }

    /// Applies `change` to each alternative.
    fn map(self, change: &dyn Fn(Symbol) -> Symbol) -> Symbol {
        let Symbol::Choice(choice) = self else {
            return change(self);
        };
        let (test, yes, no) = Rc::unwrap_or_clone(choice);
        Symbol::Choice(Rc::new((test, yes.map(change), no.map(change))))
    }
}

impl Interval {
    pub(super) fn value(first: i64, last: i64, stride: i64) -> Value {
        let len = match first <= last {
            true => u128::from(first.abs_diff(last) / stride.cast_unsigned()) + 1,
            false => 0,
        };
        let items = Items::Interval(sequence::Interval { first, stride, len });
        Value::Sequence(Sequence::each(items).into())
    }

    pub(super) fn symbol(low: Symbol, high: Symbol, stride: i64) -> Symbol {
        match (low.constant(), high.constant()) {
            (Ok(first), Ok(last)) => Symbol::Known(Interval::value(first, last, stride)),
            _ => Symbol::Interval(Rc::new(Interval { low, high, stride })),
        }
    }
}

fn cases(form: &Form) -> Option<(Symbol, i128)> {
    if let [(atom, _)] = Vec::from_iter(form.atoms())[..]
        && let Kind::Choice(test, yes, no) = &atom.kind
    {
        let [yes, no] = [yes, no].map(|value| form.with(0, value).ok().map(Symbol::from));
        return Some((Symbol::Choice(Rc::new((test.clone(), yes?, no?))), 2));
    }
    let Bounds { low, high } = form.bounds();
    let (low, high) = (i64::try_from(low?).ok()?, i64::try_from(high?).ok()?);
    let step = form.atoms().fold(0i64, |gcd, (_, factor)| gcd.gcd(&factor));
    let count = (i128::from(high) - i128::from(low)) / i128::from(step) + 1;
    if !(1..=MOST_CASES).contains(&count) {
        return None;
    }
    let values = (0..count).map(|place| (i128::from(low) + place * i128::from(step)) as i64);
    Some((halves(form, &Vec::from_iter(values))?, count))
}

/// A balanced choice among the `numerators` of `form`, so that the formula stays shallow.
fn halves(form: &Form, numerators: &[i64]) -> Option<Symbol> {
    if let [only] = numerators {
        return Some(Form::from(*only).scaled(1, form.denominator()).ok()?.into());
    }
    let (lower, upper) = numerators.split_at(numerators.len() / 2);
    let test = Formula::Lt(form.term(), Term::Int(upper[0]));
    let choice = (test, halves(form, lower)?, halves(form, upper)?);
    Some(Symbol::Choice(Rc::new(choice)))
}
