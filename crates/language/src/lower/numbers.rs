//! Operators and functions on numbers, and comparisons.

use modnim_checker::claim::{Bits, Formula, Numerals, Term};

use super::form::{Bounds, Form, Kind};
use super::gcd::Multiple;
use super::irrational::{NOT_LINEAR, at_most};
use super::logic::{and, iff, not, or};
use super::symbol::{Exponent, NO_FORMULA, Root, Sum, Symbol};
use super::walk::Lowerer;
use super::{Lowering, Stop};
use crate::builtin::{Function, Numbers};
use crate::syntax::{Expr, Node, Operator, Relation};
use crate::value::Value;

const BINARY: Numerals = Numerals::Base(2);
const NEGATIVE: Stop = Stop::Beyond("a proof follows binary digits only of natural numbers");

impl<'a> Lowerer<'a> {
    /// A number that has to be an integer.
    pub(super) fn integer(&mut self, symbol: &Symbol) -> Lowering<Form> {
        let form = symbol.form()?;
        self.require(form.is_integer())?;
        form.floor()
    }

    /// An integer that has to be at least `least`.
    pub(super) fn at_least(&mut self, least: i64, symbol: &Symbol) -> Lowering<Form> {
        let form = self.integer(symbol)?;
        self.require(Form::from(least).at_most(&form)?)?;
        Ok(form)
    }

    pub(super) fn bits(&mut self, operation: Bits, left: &Symbol, right: &Symbol) -> Lowering {
        let (x, y) = (self.at_least(0, left)?, self.at_least(0, right)?);
        Ok(bits(operation, &x, &y).into())
    }

    pub(super) fn arithmetic(
        &mut self,
        operator: Operator,
        left: &Symbol,
        right: &Symbol,
    ) -> Lowering {
        use Operator::*;
        use Symbol::{Known, Shifted};
        let shifted = |exponent: &Exponent, by: Option<i64>| {
            let shift = by.and_then(|by| exponent.shift.checked_add(by));
            let (of, shift) = (exponent.of.clone(), shift.ok_or(NO_FORMULA)?);
            Ok(Symbol::Exponent(Exponent { of, shift }))
        };
        match (operator, left, right) {
            (Plus, Symbol::Game(g), Symbol::Game(h)) if !g.is_misere && !h.is_misere => {
                Ok(Symbol::Game(Sum {
                    components: [&g.components[..], &h.components].concat(),
                    is_misere: false,
                    for_outcomes: None,
                }))
            }
            (Plus, Symbol::Exponent(j), by @ Known(_))
            | (Plus, by @ Known(_), Symbol::Exponent(j)) => shifted(j, by.constant().ok()),
            (Minus, Symbol::Exponent(j), by) => {
                shifted(j, by.constant().ok().and_then(i64::checked_neg))
            }
            (Mod, Shifted(x, power), Known(Value::Integer(2))) => {
                let digit = Term::Digit(BINARY, x.term().into(), power.term().into());
                Ok(Form::atom(digit, Bounds::between(0, 1), Kind::Plain).into())
            }
            (Power, Known(Value::Integer(2)), Symbol::Exponent(j)) if j.of.is_power_of_two() => {
                Ok(j.raised(0)?.into())
            }
            (Power, _, Known(Value::Integer(0))) => Ok(1.into()),
            (Power, _, Known(Value::Integer(1))) => Ok(Root::of(left)?.symbol()),
            (Power, ..) => Err(Stop::Beyond(
                "a proof follows no power that varies, but 2^j for a bound j or for `v2`",
            )),
            (Plus, ..) => Ok(Root::of(left)?.plus(&Root::of(right)?, 1)?.symbol()),
            (Minus, ..) => Ok(Root::of(left)?.plus(&Root::of(right)?, -1)?.symbol()),
            (Times, ..) => Ok(Root::of(left)?.times(&Root::of(right)?)?.symbol()),
            (Over, _, Known(_)) => {
                let reciprocal = self.operation(Over, &1.into(), right)?;
                self.arithmetic(Times, left, &reciprocal)
            }
            (Over, ..) if let Some(divisor) = Multiple::of(right) => {
                Ok(self.over_gcd(left, &divisor)?.into())
            }
            (Over, ..) => Err(NOT_LINEAR),
            (Div, ..) if let Some(divisor) = Multiple::of(right) => {
                self.integer(left)?;
                Ok(self.over_gcd(left, &divisor)?.floor()?.into())
            }
            (Xor, ..) => self.bits(Bits::Xor, left, right),
            (Div | Mod, ..) => self.division(operator == Div, left, right),
        }
    }

    /// `left operator right`, either of which may be a constant or a choice.
    pub(super) fn operation(
        &mut self,
        operator: Operator,
        left: &Symbol,
        right: &Symbol,
    ) -> Lowering {
        let blank = || self.expr(Node::Local(0));
        let node = Node::Arithmetic(operator, Box::new([blank(), blank()]));
        self.in_cases(&[left.clone(), right.clone()], &mut |this, pair| {
            this.apply(&node, pair)
        })
    }

    fn division(&mut self, is_quotient: bool, left: &Symbol, right: &Symbol) -> Lowering {
        let x = self.integer(left)?;
        if let Symbol::Number(power) = right {
            if !power.is_power_of_two() || right.cases().is_some() {
                return Err(NOT_LINEAR);
            }
            self.stop_if(x.at_most(&(-1).into())?, NEGATIVE)?;
            return Ok(match is_quotient {
                true => Symbol::Shifted(x, power.clone()),
                false => bits(Bits::And, &x, &power.minus(&1.into())?).into(),
            });
        }
        Ok(match right.constant()? {
            0 => return Err(Stop::NoValue),
            divisor if is_quotient => x.scaled(1, divisor)?.floor()?,
            modulus @ 1.. => x.modulo(modulus),
            modulus => x
                .negated()?
                .modulo(modulus.checked_neg().ok_or(NO_FORMULA)?)
                .negated()?,
        }
        .into())
    }

    /// The number, its residues, and last the modulus.
    pub(super) fn congruence(&mut self, parts: &[Symbol]) -> Lowering<Formula> {
        let modulus = &parts[parts.len() - 1];
        if let Some(divisor) = Multiple::of(modulus) {
            let (number, mut found) = (self.integer(&parts[0])?, Vec::new());
            for residue in self.spread(&parts[1..parts.len() - 1])? {
                let difference = number.minus(&self.integer(&residue)?)?;
                found.push(self.over_gcd(&difference.into(), &divisor)?.is_integer());
            }
            return Ok(or(found));
        }
        modulus.constant().map_err(|_| NOT_LINEAR)?;
        let wanted = self.operation(Operator::Mod, &parts[0], modulus)?;
        let mut found = Vec::new();
        for residue in self.spread(&parts[1..parts.len() - 1])? {
            let residue = self.operation(Operator::Mod, &residue, modulus)?;
            found.push(self.equal(&wanted, &residue)?);
        }
        Ok(or(found))
    }

    pub(super) fn numeric(&mut self, function: Function, arguments: &[Symbol]) -> Lowering {
        let x = arguments.first().ok_or(NO_FORMULA)?;
        let exponent = |of| Ok(Symbol::Exponent(Exponent { of, shift: 0 }));
        let is_two = |base: &Symbol| matches!(base, Symbol::Known(Value::Integer(2)));
        match function {
            Function::Floor | Function::Ceil if matches!(x, Symbol::Exponent(_)) => Ok(x.clone()),
            Function::Floor => Ok(Root::of(x)?.floor()?.into()),
            Function::Ceil => Ok(Root::of(x)?.negated()?.floor()?.negated()?.into()),
            Function::Abs => {
                let x = x.form()?;
                Ok(x.extreme_with(&x.negated()?, true)?.into())
            }
            Function::Odd | Function::Even => {
                let parity = self.operation(Operator::Mod, x, &2.into())?;
                let wanted = i64::from(function == Function::Odd);
                Ok(self.equal(&parity, &wanted.into())?.into())
            }
            Function::Divides if let Some(divisor) = Multiple::of(x) => {
                let multiple = self.integer(&arguments[1])?.into();
                Ok(self.over_gcd(&multiple, &divisor)?.is_integer().into())
            }
            Function::Divides => {
                let divisor = x.constant().map_err(|_| NOT_LINEAR)?;
                let multiple = self.integer(&arguments[1])?;
                Ok(match divisor.checked_abs().ok_or(NO_FORMULA)? {
                    0 => multiple.equals(&0.into())?,
                    divisor => multiple.is_multiple_of(divisor),
                }
                .into())
            }
            Function::IsIn(set) => {
                let x = x.form()?;
                let is_large = match set {
                    Numbers::Integers => Formula::TRUE,
                    Numbers::Naturals => Form::from(0).at_most(&x)?,
                    Numbers::Positive => Form::from(1).at_most(&x)?,
                };
                Ok(and([x.is_integer(), is_large]).into())
            }
            // Constants go further than these do.
            _ if x.cases().is_some() => Err(NO_FORMULA),
            Function::V2 | Function::Valuation if arguments.get(1).is_none_or(is_two) => {
                let x = self.integer(x)?;
                self.require(not(x.equals(&0.into())?))?;
                let size = x.extreme_with(&x.negated()?, true)?;
                let power = Term::LeastPlace(BINARY, size.term().into());
                exponent(Form::atom(power, Bounds::from(1), Kind::PowerOfTwo))
            }
            Function::Log2 => exponent(self.at_least(1, x)?),
            Function::Zeckendorf => Ok(Symbol::Zeckendorf(self.at_least(0, x)?)),
            _ => Err(NO_FORMULA),
        }
    }

    /// `left` and then the `rest`, which are evaluated only while the chain holds.
    pub(super) fn chain(
        &mut self,
        left: Symbol,
        relations: &[Relation],
        rest: &'a [Expr],
    ) -> Lowering<Formula> {
        let Some((&relation, relations)) = relations.split_first() else {
            return Ok(Formula::TRUE);
        };
        let right = self.lower(&rest[0])?;
        let holds = self.compare(relation, &left, &right)?;
        let later = self.under(&holds, |this| this.chain(right, relations, &rest[1..]))?;
        Ok(and([holds, later.unwrap_or(Formula::FALSE)]))
    }

    pub(super) fn equal(&mut self, left: &Symbol, right: &Symbol) -> Lowering<Formula> {
        self.compare(Relation::Equal, left, right)
    }

    pub(super) fn compare(
        &mut self,
        relation: Relation,
        left: &Symbol,
        right: &Symbol,
    ) -> Lowering<Formula> {
        let node = Node::Comparison(vec![relation], Vec::new());
        let mut compare = |this: &mut Self, pair: &[Symbol]| {
            let (a, b) = (&pair[0], &pair[1]);
            Ok(Symbol::from(match relation {
                _ if a.value().and(b.value()).is_some() => return this.apply(&node, pair),
                Relation::Equal => this.same_value(a, b)?,
                Relation::Unequal => not(this.same_value(a, b)?),
                Relation::AtMost => at_most(a, b)?,
                Relation::AtLeast => at_most(b, a)?,
                Relation::Less => not(at_most(b, a)?),
                Relation::Greater => not(at_most(a, b)?),
            }))
        };
        self.in_cases(&[left.clone(), right.clone()], &mut compare)?
            .formula()
    }

    fn same_value(&mut self, left: &Symbol, right: &Symbol) -> Lowering<Formula> {
        if let Ok(left) = left.formula() {
            return Ok(iff(left, right.formula()?));
        }
        if left.is_list() {
            let (left, right) = (self.items(left)?, self.items(right)?);
            let mut pairs = vec![super::logic::constant(left.len() == right.len())];
            for (a, b) in left.iter().zip(&right) {
                pairs.push(self.equal(a, b)?);
            }
            return Ok(and(pairs));
        }
        if let (Symbol::Exponent(_), _) | (_, Symbol::Exponent(_)) = (left, right) {
            let (x, y) = (Exponent::of(left)?, Exponent::of(right)?);
            let less = x.shift.min(y.shift);
            return match x.of.is_power_of_two() && y.of.is_power_of_two() {
                true => x.raised(less)?.equals(&y.raised(less)?),
                false => Ok(and([x.at_most(&y)?, y.at_most(&x)?])),
            };
        }
        let (x, y) = (Root::of(left)?, Root::of(right)?);
        x.shared_radicand(&y)?;
        Ok(and([
            x.rational.equals(&y.rational)?,
            x.roots.equals(&y.roots)?,
        ]))
    }
}

/// An operation on the binary digits of two natural numbers.
pub(super) fn bits(operation: Bits, x: &Form, y: &Form) -> Form {
    match (operation, x.fraction(), y.fraction()) {
        (Bits::Xor | Bits::Or, Some((0, _)), _) => return y.clone(),
        (Bits::Xor | Bits::Or, _, Some((0, _))) => return x.clone(),
        _ => {}
    }
    let highs = [x, y].map(|form| form.bounds().high);
    let high = match (operation, highs) {
        (Bits::And, _) => highs.into_iter().flatten().min(),
        (_, [Some(x), Some(y)]) => x.checked_add(y),
        _ => None,
    };
    let bounds = Bounds {
        high: high.map(|high| high.max(0)),
        ..Bounds::from(0)
    };
    let term = Term::Bits(operation, x.term().into(), y.term().into());
    Form::atom(term, bounds, Kind::Plain)
}
