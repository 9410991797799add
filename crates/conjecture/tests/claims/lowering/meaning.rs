//! What the checker's formulas mean, straight from their definitions.

use std::cell::RefCell;
use std::collections::HashMap;

use modnim_checker::claim::{Bits, Formula, Game, Move, Numerals, Position, Rule, Term};

/// Bound variables are tried up to this, which the tests' numbers stay below.
const FAR: i128 = 70;

pub type Values = Vec<(String, i128)>;
type Place = (String, Vec<i128>);

/// `None` stands for undefined.
pub struct Meaning<'c> {
    rules: &'c [Rule],
    known: RefCell<HashMap<(Place, bool), i128>>,
}

impl<'c> Meaning<'c> {
    pub fn new(rules: &'c [Rule]) -> Self {
        let known = RefCell::default();
        Meaning { rules, known }
    }

    fn term(&self, term: &Term, at: &Values) -> Option<i128> {
        let natural = |term| self.term(term, at).filter(|&value| value >= 0);
        Some(match term {
            Term::Int(c) => (*c).into(),
            Term::Var(name) => at.iter().rfind(|(known, _)| known == name).unwrap().1,
            Term::Sum(terms) => terms.iter().map(|t| self.term(t, at)).sum::<Option<_>>()?,
            Term::Times(c, t) => i128::from(*c) * self.term(t, at)?,
            Term::Div(t, c @ 1..) => self.term(t, at)?.div_euclid((*c).into()),
            Term::Mod(t, c @ 1..) => self.term(t, at)?.rem_euclid((*c).into()),
            Term::Bits(Bits::Xor, s, t) => natural(s)? ^ natural(t)?,
            Term::Bits(Bits::And, s, t) => natural(s)? & natural(t)?,
            Term::Bits(Bits::Or, s, t) => natural(s)? | natural(t)?,
            Term::If(test, s, t) => self.term(if self.formula(test, at)? { s } else { t }, at)?,
            Term::Floor(number, t) => {
                let t = self.term(t, at)?;
                let roots = t * i128::from(number.multiple);
                let root = (roots * roots * i128::from(number.radicand)).isqrt();
                let root = if roots < 0 { -root - 1 } else { root };
                (t * i128::from(number.rational) + root).div_euclid(number.denominator.into())
            }
            Term::LeastPlace(Numerals::Base(2), t) => {
                1 << natural(t).filter(|&t| t > 0)?.trailing_zeros()
            }
            Term::LeastPlace(Numerals::Fibonacci, t) => {
                let mut rest = natural(t).filter(|&t| t > 0)?;
                loop {
                    let (mut place, mut next) = (1, 2);
                    while next <= rest {
                        (place, next) = (next, place + next);
                    }
                    if place == rest {
                        break place;
                    }
                    rest -= place;
                }
            }
            Term::Digit(Numerals::Base(2), t, place) => {
                let (t, place) = (natural(t)?, natural(place)?);
                (place.count_ones() == 1 && t & place != 0).into()
            }
            Term::Grundy(game) => self.value(&self.game(game, at)?, false),
            other => panic!("{other:?}"),
        })
    }

    pub fn formula(&self, formula: &Formula, at: &Values) -> Option<bool> {
        let term = |term| self.term(term, at);
        Some(match formula {
            Formula::Eq(s, t) => term(s)? == term(t)?,
            Formula::Le(s, t) => term(s)? <= term(t)?,
            Formula::Lt(s, t) => term(s)? < term(t)?,
            Formula::Divides(s, t) => term(t)? % term(s)? == 0,
            Formula::Not(inner) => !self.formula(inner, at)?,
            Formula::And(parts) | Formula::Or(parts) => {
                let ends = matches!(formula, Formula::Or(_));
                for part in parts {
                    if self.formula(part, at)? == ends {
                        return Some(ends);
                    }
                }
                !ends
            }
            Formula::Iff(f, g) => self.formula(f, at)? == self.formula(g, at)?,
            Formula::Exists(names, body) | Formula::Forall(names, body) => {
                let ends = matches!(formula, Formula::Exists(..));
                for at in choices(names, at, FAR) {
                    if self.formula(body, &at)? == ends {
                        return Some(ends);
                    }
                }
                !ends
            }
            Formula::P(game) => self.value(&self.game(game, at)?, false) == 0,
            Formula::MisereP(game) => self.value(&self.game(game, at)?, true) == 0,
            other => panic!("{other:?}"),
        })
    }

    fn game(&self, game: &Game, at: &Values) -> Option<Place> {
        match game {
            Game::Rule(position) => self.place(position, at),
            other => panic!("{other:?}"),
        }
    }

    fn place(&self, position: &Position, at: &Values) -> Option<Place> {
        let arguments = position.arguments.iter();
        let arguments = arguments.map(|term| self.term(term, at).filter(|&value| value >= 0));
        Some((position.rule.clone(), arguments.collect::<Option<_>>()?))
    }

    /// The Grundy value, or in misère play 0 for P and 1 for N.
    fn value(&self, place: &Place, is_misere: bool) -> i128 {
        if let Some(&value) = self.known.borrow().get(&(place.clone(), is_misere)) {
            return value;
        }
        let rule = self.rules.iter().find(|rule| rule.name == place.0).unwrap();
        let at: Values = rule.arguments().cloned().zip(place.1.clone()).collect();
        let most = place.1.iter().sum::<i128>() + 4;
        let mut seen = Vec::new();
        for Move {
            variables,
            guard,
            components,
        } in &rule.options
        {
            for at in choices(variables, &at, most).filter(|at| self.formula(guard, at).unwrap()) {
                let parts: Option<Vec<_>> =
                    components.iter().map(|it| self.place(it, &at)).collect();
                seen.extend(parts.map(|parts| {
                    match (&parts[..], is_misere) {
                        ([], true) => 1,
                        ([_, _, ..], true) => panic!("a sum in misère play"),
                        _ => parts
                            .iter()
                            .fold(0, |sum, part| sum ^ self.value(part, is_misere)),
                    }
                }));
            }
        }
        let value = match is_misere {
            true => (seen.is_empty() || seen.contains(&0)).into(),
            false => (0..).find(|value| !seen.contains(value)).unwrap(),
        };
        self.known
            .borrow_mut()
            .insert((place.clone(), is_misere), value);
        value
    }
}

/// `at`, with each choice of values up to `most` for `names`.
pub fn choices<'n>(
    names: &'n [String],
    at: &'n Values,
    most: i128,
) -> impl Iterator<Item = Values> + 'n {
    (0..(most + 1).pow(names.len() as u32)).map(move |mut code| {
        let mut at = at.clone();
        for name in names {
            at.push((name.clone(), code % (most + 1)));
            code /= most + 1;
        }
        at
    })
}
