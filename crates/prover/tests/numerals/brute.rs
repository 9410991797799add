//! Formulas and games from their definitions, with no automaton.

use std::collections::HashMap;

use modnim_checker::claim::{Bits, Formula, Numerals, Question, Rule, Term};

pub type Scope<'a> = Vec<(&'a str, i128)>;

/// Quantifiers run this far, so the formulas must bound them.
const QUANTIFIED: i128 = 8;

pub fn holds<'a>(formula: &'a Formula, scope: &Scope<'a>) -> bool {
    let with = |name: &'a str, value| [&scope[..], &[(name, value)]].concat();
    match formula {
        Formula::Eq(a, b) => value(a, scope) == value(b, scope),
        Formula::Le(a, b) => value(a, scope) <= value(b, scope),
        Formula::Lt(a, b) => value(a, scope) < value(b, scope),
        Formula::Divides(a, b) => {
            value(b, scope)
                .checked_rem(value(a, scope))
                .unwrap_or(value(b, scope))
                == 0
        }
        Formula::Not(inner) => !holds(inner, scope),
        Formula::And(parts) => parts.iter().all(|part| holds(part, scope)),
        Formula::Or(parts) => parts.iter().any(|part| holds(part, scope)),
        Formula::Iff(a, b) => holds(a, scope) == holds(b, scope),
        Formula::Exists(names, body) => (0..QUANTIFIED).any(|n| holds(body, &with(&names[0], n))),
        Formula::Forall(names, body) => (0..QUANTIFIED).all(|n| holds(body, &with(&names[0], n))),
        _ => panic!("{formula}"),
    }
}

fn value<'a>(term: &'a Term, scope: &Scope<'a>) -> i128 {
    let of = |term| value(term, scope);
    match term {
        Term::Int(constant) => (*constant).into(),
        Term::Var(name) => scope.iter().rfind(|entry| entry.0 == name).unwrap().1,
        Term::Sum(terms) => terms.iter().map(of).sum(),
        Term::Times(factor, inner) => i128::from(*factor) * of(inner),
        Term::Div(inner, divisor) => of(inner).div_euclid((*divisor).into()),
        Term::Mod(inner, divisor) => of(inner).rem_euclid((*divisor).into()),
        Term::Bits(Bits::Xor, a, b) => of(a) ^ of(b),
        Term::Bits(Bits::And, a, b) => of(a) & of(b),
        Term::Bits(Bits::Or, a, b) => of(a) | of(b),
        Term::If(test, yes, no) => of(if holds(test, scope) { yes } else { no }),
        Term::Floor(number, inner) => {
            let outside = i128::from(number.multiple) * of(inner);
            let root = (outside * outside * i128::from(number.radicand)).isqrt();
            let irrational = if outside < 0 { -root - 1 } else { root };
            (i128::from(number.rational) * of(inner) + irrational)
                .div_euclid(number.denominator.into())
        }
        Term::LeastPlace(Numerals::Base(2), inner) => 1 << of(inner).trailing_zeros(),
        Term::LeastPlace(Numerals::Fibonacci, inner) => {
            let mut rest = of(inner);
            loop {
                let places = std::iter::successors(Some((1, 2)), |&(a, b)| Some((b, a + b)));
                match places.take_while(|place| place.0 <= rest).last().unwrap().0 {
                    largest if largest == rest => return rest,
                    largest => rest -= largest,
                }
            }
        }
        Term::Digit(Numerals::Base(2), inner, place) => {
            (of(place).count_ones() == 1 && of(inner) & of(place) != 0).into()
        }
        _ => panic!("{term}"),
    }
}

/// Answers one question: 0 for P and 1 for N, or the Grundy value. An option may have one
/// variable, which is at most the largest argument.
pub struct Game<'a> {
    rules: &'a [Rule],
    is_misere: bool,
    is_outcome: bool,
    known: HashMap<(&'a str, Vec<i128>), u64>,
}

impl<'a> Game<'a> {
    pub fn new(rules: &'a [Rule], question: Question) -> Self {
        let (is_misere, is_outcome) = (question == Question::Misere, question != Question::Grundy);
        Game {
            rules,
            is_misere,
            is_outcome,
            known: HashMap::new(),
        }
    }

    /// For a position of the first rule.
    pub fn answer(&mut self, position: &[u64]) -> u64 {
        let value = self.value(
            &self.rules[0].name,
            position.iter().map(|&n| n.into()).collect(),
        );
        if self.is_outcome { value.min(1) } else { value }
    }

    fn value(&mut self, name: &'a str, arguments: Vec<i128>) -> u64 {
        if let Some(&known) = self.known.get(&(name, arguments.clone())) {
            return known;
        }
        let rule = self.rules.iter().find(|rule| rule.name == name).unwrap();
        let mut values = Vec::new();
        for option in &rule.options {
            assert!(option.variables.len() <= 1);
            let most = if option.variables.is_empty() {
                0
            } else {
                *arguments.iter().max().unwrap()
            };
            for choice in 0..=most {
                let names = rule
                    .arguments()
                    .chain(&option.variables)
                    .map(String::as_str);
                let scope: Scope = names
                    .zip(arguments.iter().copied().chain([choice]))
                    .collect();
                let evaluate =
                    |terms: &'a [Term]| terms.iter().map(|term| value(term, &scope)).collect();
                let parts: Vec<(&str, Vec<i128>)> = option
                    .components
                    .iter()
                    .map(|to| (&to.rule[..], evaluate(&to.arguments)))
                    .collect();
                if holds(&option.guard, &scope)
                    && parts.iter().all(|part| part.1.iter().all(|&n| n >= 0))
                {
                    let nothing = u64::from(self.is_misere && parts.is_empty());
                    values.push(
                        parts
                            .into_iter()
                            .fold(nothing, |sum, (name, to)| sum ^ self.value(name, to)),
                    );
                }
            }
        }
        let value = match self.is_misere {
            true => (values.is_empty() || values.contains(&0)).into(),
            false => (0..).find(|value| !values.contains(value)).unwrap(),
        };
        self.known.insert((name, arguments), value);
        value
    }
}
