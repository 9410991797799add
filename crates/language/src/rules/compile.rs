//! From the options of a rule to loops over integers.
//!
//! The settings and the lengths of the position's lists are known. `None` anywhere leaves the whole
//! rule to the evaluator.

use std::sync::Arc;

use modnim_solver::{Budget, Ruleset};

use super::RuleName;
use super::book::Instance;
use super::loops::{Loops, Step, Variable};
use crate::builtin::Function;
use crate::compile::Meaning::{Game, Known};
use crate::compile::{Compiler, Context, Term};
use crate::datum::Datum;
use crate::eval::{InARule, evaluate_in};
use crate::syntax::{Expr, Node};
use crate::value::Value;

/// The most parts of expressions that are looked at for one rule.
const EFFORT: usize = 1 << 17;

pub(super) fn loops(instance: &Instance, budget: &Budget) -> Option<Loops> {
    let rule = InARule::new(instance, budget);
    let mut compiler = Compiler::new(&instance.book.program, &rule, EFFORT);
    let settings = instance.settings.iter().map(|datum| Known(datum.0.clone()));
    let position = instance
        .shape
        .iter()
        .map(|&length| compiler.unknown(length));
    compiler.locals = settings.chain(position).collect();
    let options = instance.definition().options.iter();
    let lines = options.map(|option| compiler.steps(option.node.children()));
    Some(Loops {
        lines: lines.collect::<Option<_>>()?,
        slots: compiler.slots,
    })
}

impl Context for InARule<'_> {
    fn evaluate(&self, expr: &Expr, locals: Vec<Value>) -> Option<Value> {
        evaluate_in(*self, expr, locals.into_iter())
    }

    fn ruleset(
        &self,
        rule: RuleName,
        settings: Vec<Datum>,
        shape: &[Option<usize>],
    ) -> Option<Option<Arc<dyn Ruleset>>> {
        let own = self.instance;
        let (book, rule) = own.book.program.book_of(rule, Some(&own.book))?;
        let next = Instance::new(book, rule, settings, shape.into());
        if next.has_the_rule_of(own) && next.settings != own.settings {
            return None;
        }
        Some((next != *own).then(|| Arc::new(next) as _))
    }
}

impl Compiler<'_> {
    /// `term`, but left to the evaluator where an argument or item so far is an error. An overflow
    /// in one that nothing reads is let pass, which keeps the loops of most rules linear.
    fn guarded(&mut self, term: Term) -> Term {
        self.eager.retain(|term| !term.is_total());
        self.after_the_eager(term)
    }

    /// The steps for what is left of an option: some lists, the condition, and the game.
    fn steps(&mut self, parts: &[Expr]) -> Option<Vec<Step>> {
        if let [condition, game] = parts {
            let condition = self.meaning(condition)?.condition()?;
            let condition = self.guarded(condition);
            if matches!(condition, Term::Constant(0)) {
                return Some(Vec::new());
            }
            let Game(parts) = self.meaning(game)? else {
                return None;
            };
            let condition = match self.guarded(Term::TRUE) {
                Term::Constant(_) => condition,
                guard => condition.and(guard),
            };
            return Some(vec![Step::Option(condition, parts)]);
        }
        // A variable that indexes a list or makes a setting has to be known.
        self.as_loops(parts).or_else(|| {
            self.eager.clear();
            let items = self.meaning(&parts[0])?.items()?;
            let mut steps = match self.guarded(Term::FALSE) {
                Term::Constant(_) => Vec::new(),
                guard => vec![Step::Option(guard, Vec::new())],
            };
            for item in items {
                steps.append(&mut self.with(item, |this| this.steps(&parts[1..]))?);
            }
            Some(steps)
        })
    }

    /// A loop for `x in lo..hi`, and k of them for `t in tuples(k, lo..hi)`.
    fn as_loops(&mut self, parts: &[Expr]) -> Option<Vec<Step>> {
        let (length, interval) = match &parts[0].node {
            Node::Call(Function::Tuples, of) => (Some(self.meaning(&of[0])?.constant()?), &of[1]),
            _ => (None, &parts[0]),
        };
        let Node::Interval(ends) = &interval.node else {
            return None;
        };
        let (low, high) = (self.number(&ends[0])?, self.number(&ends[1])?);
        let stride = self.meaning(&ends[2])?.constant().filter(|&by| by > 0)?;
        let low = self.guarded(low);
        let count = length.map_or(Some(1), |k| (1..=16).contains(&k).then_some(k as usize))?;
        let slots = self.slots..self.slots + count;
        let bound = self.unknown(length.map(|_| count));
        let body = self.with(bound, |this| this.steps(&parts[1..]))?;
        Some(slots.rev().fold(body, |body, slot| {
            let (low, high) = (low.clone(), high.clone());
            let variable = Variable {
                slot,
                low,
                high,
                stride,
            };
            vec![Step::around(variable, body)]
        }))
    }
}
