//! The built-in functions and games that compile.

use std::sync::Arc;

use modnim_solver::{Component, HeapGame, HeapRules, Ruleset};

use super::Meaning::{self, Condition, Game, Known, Number};
use super::{Compiler, Op, Part, Term, WEIGHT};
use crate::builtin::{Fold, Function};
use crate::datum::Datum;
use crate::rules::RuleName;
use crate::syntax::{Expr, Node, Operator};

impl Compiler<'_> {
    pub(super) fn builtin(&mut self, function: Function, arguments: &[Expr]) -> Option<Meaning> {
        let parity = |term: Term| term.apply(Op::Mod, Term::Constant(2));
        let first = arguments.first()?;
        Some(match function {
            Function::Fold(fold) => folded(fold, self.spread(arguments)?)?,
            Function::Len => Number(Term::Constant(self.meaning(first)?.items()?.len() as i64)),
            Function::IsP | Function::IsN | Function::Grundy if self.program.is_game(first) => {
                match (function, self.answer.clone()?) {
                    (Function::IsP, (answer, _)) => Condition(answer.not()),
                    (Function::IsN, (answer, _)) => Condition(answer.not().not()),
                    (_, (answer, is_grundy)) => Number(is_grundy.then_some(answer)?),
                }
            }
            Function::Divides => {
                let (divisor, multiple) = (self.number(first)?, self.number(&arguments[1])?);
                Condition(multiple.apply(Op::Mod, divisor).not())
            }
            Function::Odd => Condition(parity(self.number(first)?)),
            Function::Even => Condition(parity(self.number(first)?).not()),
            Function::Abs => {
                let term = self.number(first)?;
                Number(
                    Term::FALSE
                        .apply(Op::Minus, term.clone())
                        .apply(Op::Max, term),
                )
            }
            Function::Floor | Function::Ceil => Number(match &first.node {
                Node::Arithmetic(Operator::Over, pair) => {
                    let (above, below) = (self.number(&pair[0])?, self.number(&pair[1])?);
                    let up = match function {
                        Function::Ceil => below.clone().apply(Op::Minus, Term::TRUE),
                        _ => Term::FALSE,
                    };
                    above.apply(Op::Plus, up).apply(Op::Div, below)
                }
                _ => self.number(first)?,
            }),
            Function::Nim => self.heaps(HeapRules::Nim, arguments)?,
            Function::ModularNim => {
                let m = u64::try_from(self.meaning(first)?.constant()?).ok()?;
                self.heaps(HeapRules::Modular(m.try_into().ok()?), &arguments[1..])?
            }
            _ => return None,
        })
    }

    fn heaps(&mut self, rules: HeapRules, heaps: &[Expr]) -> Option<Meaning> {
        let coordinates = self.spread(heaps)?;
        let ruleset = Some(Arc::new(rules) as _);
        (coordinates.len() <= HeapGame::MAX_HEAPS).then(|| {
            Game(vec![Part {
                ruleset,
                coordinates,
            }])
        })
    }

    pub(super) fn game(
        &mut self,
        name: RuleName,
        settings: &[Expr],
        position: &[Expr],
    ) -> Option<Meaning> {
        let (settings, position) = (self.meanings(settings)?, self.meanings(position)?);
        let ruleset: Option<Arc<dyn Ruleset>> = match name {
            RuleName::Tuned(tuned) => {
                position
                    .iter()
                    .try_for_each(|each| each.number().map(drop))?;
                let settings = settings
                    .iter()
                    .map(Meaning::spread)
                    .collect::<Option<Vec<_>>>()?;
                let settings = settings
                    .concat()
                    .into_iter()
                    .map(|term| Number(term).constant());
                Some((tuned.ruleset)(&settings.collect::<Option<Vec<_>>>()?).ok()?)
            }
            RuleName::Own(_) | RuleName::Named(_) => {
                let setting = |meaning| match meaning {
                    Known(value) => Datum::new(value),
                    _ => None,
                };
                let settings = settings.into_iter().map(setting).collect::<Option<_>>()?;
                let shape = Vec::from_iter(position.iter().map(|each| Some(each.items()?.len())));
                self.context.ruleset(name, settings, &shape)?
            }
        };
        let coordinates = position
            .iter()
            .map(Meaning::spread)
            .collect::<Option<Vec<_>>>()?;
        let coordinates = coordinates.concat();
        (coordinates.len() <= Component::MAX_COORDINATES).then(|| {
            Game(vec![Part {
                ruleset,
                coordinates,
            }])
        })
    }
}

pub(super) fn folded(fold: Fold, terms: Vec<Term>) -> Option<Meaning> {
    if terms.len() > WEIGHT {
        return None;
    }
    let (op, over_nothing) = match fold {
        Fold::All => return Some(Condition(terms.into_iter().fold(Term::TRUE, Term::and))),
        Fold::Any => {
            let or = |a: Term, b| a.choose(Term::TRUE, b);
            return Some(Condition(terms.into_iter().fold(Term::FALSE, or)));
        }
        Fold::Count | Fold::Sum => (Op::Plus, Some(0)),
        Fold::Xor => (Op::Xor, Some(0)),
        Fold::BitOr => (Op::BitOr, Some(0)),
        Fold::Gcd => (Op::Gcd, Some(0)),
        Fold::BitAnd => (Op::BitAnd, None),
        Fold::Min => (Op::Min, None),
        Fold::Max => (Op::Max, None),
        Fold::Lcm | Fold::Mex => return None,
    };
    Some(Number(match &terms[..] {
        [] => Term::Constant(over_nothing?),
        // A single term still has to be one that the operation takes.
        [only] if op == Op::BitAnd => only.clone().apply(op, only.clone()),
        [only] if over_nothing.is_some() => Term::FALSE.apply(op, only.clone()),
        _ => Term::total(op, terms)?,
    }))
}
