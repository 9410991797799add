//! The greatest common divisor of two numbers that vary, and quotients by it.

use modnim_checker::claim::Term;

use super::form::{Bounds, Form, Kind};
use super::irrational::NOT_LINEAR;
use super::logic::not;
use super::symbol::Symbol;
use super::walk::Lowerer;
use super::{Lowering, Stop};

const NO_COMBINATION: Stop =
    Stop::Beyond("a proof divides by gcd(a, b) only a sum of multiples of a and b");

/// `factor`·gcd(x, y).
pub(super) struct Multiple {
    factor: i64,
    pair: [Form; 2],
}

impl Multiple {
    pub(super) fn of(symbol: &Symbol) -> Option<Multiple> {
        let Symbol::Number(form) = symbol else {
            return None;
        };
        match Vec::from_iter(form.atoms())[..] {
            [(atom, factor)] if (form.constant_part(), form.denominator()) == (0, 1) => {
                match &atom.kind {
                    Kind::Gcd(x, y) => Some(Multiple {
                        factor,
                        pair: [x.clone(), y.clone()],
                    }),
                    _ => None,
                }
            }
            _ => None,
        }
    }
}

/// The coefficient in the numerator of `form` of the atom `term`, or else its constant.
fn coefficient(form: &Form, term: Option<&Term>) -> i128 {
    let of_atom = |term: &Term| {
        form.atoms()
            .find(|(atom, _)| atom.term == *term)
            .map_or(0, |it| it.1)
    };
    term.map_or(form.constant_part(), of_atom).into()
}

impl Lowerer<'_> {
    pub(super) fn gcd(&mut self, left: &Symbol, right: &Symbol) -> Lowering {
        let (x, y) = (self.integer(left)?, self.integer(right)?);
        for form in [&x, &y] {
            let is_negative = form.at_most(&(-1).into())?;
            self.stop_if(
                is_negative,
                Stop::Beyond("a proof follows `gcd` only of natural numbers"),
            )?;
        }
        let is_positive = [&x, &y].iter().any(|form| form.bounds().low >= Some(1));
        let term = Term::Gcd(x.term().into(), y.term().into());
        Ok(Form::atom(term, Bounds::from(is_positive.into()), Kind::Gcd(x, y)).into())
    }

    /// `number` / `divisor`, exactly.
    pub(super) fn over_gcd(&mut self, number: &Symbol, divisor: &Multiple) -> Lowering<Form> {
        let (mut rest, [x, y]) = (number.form()?, &divisor.pair);
        self.require(not(x.plus(y)?.equals(&0.into())?))?;
        let mut quotient = Form::from(0);
        // A multiple of the divisor itself may stand beside those of x and y.
        let own = rest
            .atoms()
            .position(|(atom, _)| atom.kind == Kind::Gcd(x.clone(), y.clone()));
        if let Some(place) = own {
            quotient = rest
                .with(place, &1.into())?
                .minus(&rest.with(place, &0.into())?)?;
            rest = rest.with(place, &0.into())?;
        }

        let atoms = x.atoms().chain(y.atoms()).map(|(atom, _)| Some(&atom.term));
        let terms = Vec::from_iter(atoms.chain([None]));
        let minor = |u: &Form, v: &Form, (i, j): (usize, usize)| {
            coefficient(u, terms[i]) * coefficient(v, terms[j])
                - coefficient(u, terms[j]) * coefficient(v, terms[i])
        };
        let mut places = (0..terms.len()).flat_map(|j| (0..j).map(move |i| (i, j)));
        let place = places
            .find(|&place| minor(x, y, place) != 0)
            .ok_or(NO_COMBINATION)?;
        let small = |number: i128| i64::try_from(number).map_err(|_| NOT_LINEAR);
        let below = small(minor(x, y, place))?
            .checked_mul(rest.denominator())
            .ok_or(NOT_LINEAR)?;
        let factors = [
            small(minor(&rest, y, place))?,
            small(minor(x, &rest, place))?,
        ];
        // The minors only suggest the factors; that nothing is left decides.
        for (factor, [own, other]) in factors.into_iter().zip([[x, y], [y, x]]) {
            let bounds = Bounds::from((own.bounds().low >= Some(1)).into());
            let term = Term::Reduced(own.term().into(), other.term().into());
            quotient =
                quotient.plus(&Form::atom(term, bounds, Kind::Plain).scaled(factor, below)?)?;
            rest = rest.minus(&own.scaled(factor, below)?)?;
        }
        match rest.fraction() {
            Some((0, _)) => quotient.scaled(1, divisor.factor),
            _ => Err(NO_COMBINATION),
        }
    }
}
