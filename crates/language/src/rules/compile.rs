//! From the options of a rule to loops over integers.
//!
//! The settings and the lengths of the position's lists are known. So whatever depends on those
//! alone is evaluated now, definitions are written out, and loops over known lists are unrolled.
//! `None` anywhere leaves the whole rule to the evaluator.

use std::sync::Arc;

use modnim_solver::{Budget, Component, HeapGame, HeapRules, Ruleset};

use super::RuleName;
use super::book::{Instance, Shape};
use super::loops::{Loops, Part, Step, Variable};
use super::term::{Op, Term};
use crate::builtin::{Fold, Function};
use crate::datum::Datum;
use crate::eval::{InARule, evaluate_in};
use crate::syntax::{Connective, Expr, Node, Operator, Relation};
use crate::value::Value;

/// The most parts of expressions that are looked at for one rule.
const EFFORT: usize = 1 << 17;
/// The most expressions inside one another, through definitions.
const DEPTH: usize = 100;
/// The most operations in one term, which also bounds the stack that it needs.
const WEIGHT: usize = 1 << 10;

/// What an expression stands for.
#[derive(Clone)]
enum Meaning {
    Known(Value),
    Number(Term),
    Condition(Term),
    List(Vec<Meaning>),
    Game(Vec<Part>),
}

use Meaning::{Condition, Game, Known, List, Number};

impl Meaning {
    fn number(&self) -> Option<Term> {
        match self {
            Known(Value::Integer(integer)) => Some(Term::Constant(*integer)),
            Number(term) => term.weigh(WEIGHT).map(|_| term.clone()),
            _ => None,
        }
    }

    fn condition(&self) -> Option<Term> {
        match self {
            Known(Value::Truth(truth)) => Some(Term::Constant((*truth).into())),
            Condition(term) => term.weigh(WEIGHT).map(|_| term.clone()),
            _ => None,
        }
    }

    fn constant(&self) -> Option<i64> {
        match self.number()? {
            Term::Constant(value) => Some(value),
            _ => None,
        }
    }

    fn items(&self) -> Option<Vec<Meaning>> {
        match self {
            Known(Value::List(items)) => Some(items.iter().cloned().map(Known).collect()),
            List(items) => Some(items.clone()),
            _ => None,
        }
    }

    /// The number, or the numbers of a list.
    fn spread(&self) -> Option<Vec<Term>> {
        match self.items() {
            Some(items) => items.iter().map(Meaning::number).collect(),
            None => Some(vec![self.number()?]),
        }
    }
}

pub(super) fn loops(instance: &Instance, budget: &Budget) -> Option<Loops> {
    let mut slots = 0..;
    let mut slot = || Number(Term::Slot(slots.next().unwrap_or(0)));
    let settings = instance.settings.iter().map(|datum| Known(datum.0.clone()));
    let position = instance.shape.iter().map(|length| match *length {
        None => slot(),
        Some(length) => List((0..length).map(|_| slot()).collect()),
    });
    let mut compiler = Compiler {
        locals: settings.chain(position).collect(),
        slots: slots.start,
        rule: InARule { instance, budget },
        effort: EFFORT,
        depth: 0,
    };
    let options = instance.definition().options.iter();
    let lines = options.map(|option| compiler.steps(option.node.children()));
    Some(Loops {
        lines: lines.collect::<Option<_>>()?,
        slots: compiler.slots,
    })
}

struct Compiler<'c> {
    rule: InARule<'c>,
    locals: Vec<Meaning>,
    slots: usize,
    effort: usize,
    depth: usize,
}

impl Compiler<'_> {
    /// The steps for what is left of an option: some lists, the condition, and the game.
    fn steps(&mut self, parts: &[Expr]) -> Option<Vec<Step>> {
        if let [condition, game] = parts {
            let condition = self.meaning(condition)?.condition()?;
            if matches!(condition, Term::Constant(0)) {
                return Some(Vec::new());
            }
            let Game(parts) = self.meaning(game)? else {
                return None;
            };
            return Some(vec![Step::Option(condition, parts)]);
        }
        // A variable that indexes a list or makes a setting has to be known.
        self.as_loops(parts).or_else(|| {
            let mut steps = Vec::new();
            for item in self.meaning(&parts[0])?.items()? {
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
        let count = length.map_or(Some(1), |k| (1..=16).contains(&k).then_some(k as usize))?;
        let slots = self.slots..self.slots + count;
        self.slots = slots.end;
        let mut values = slots.clone().map(|slot| Number(Term::Slot(slot)));
        let bound = match length {
            Some(_) => List(values.collect()),
            None => values.next()?,
        };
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

    fn with<T>(&mut self, local: Meaning, inner: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.locals.push(local);
        let result = self.deeper(inner);
        self.locals.pop();
        result
    }

    fn deeper<T>(&mut self, inner: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.effort = self.effort.checked_sub(1)?;
        self.depth += 1;
        let result = (self.depth < DEPTH).then(|| crate::limits::descend(|| inner(self)));
        self.depth -= 1;
        result?
    }

    fn number(&mut self, expr: &Expr) -> Option<Term> {
        self.meaning(expr)?.number()
    }

    fn condition(&mut self, expr: &Expr) -> Option<Term> {
        self.meaning(expr)?.condition()
    }

    fn meanings(&mut self, all: &[Expr]) -> Option<Vec<Meaning>> {
        all.iter().map(|expr| self.meaning(expr)).collect()
    }

    /// The numbers among `all`, with lists spread out.
    fn spread(&mut self, all: &[Expr]) -> Option<Vec<Term>> {
        let terms = self.meanings(all)?.into_iter().map(|each| each.spread());
        Some(terms.collect::<Option<Vec<_>>>()?.concat())
    }

    /// Whether `expr` needs no more of the locals than is known.
    fn is_known(&self, expr: &Expr) -> bool {
        let local = |expr: &Expr| match expr.node {
            Node::Local(index) => self.locals.get(index),
            _ => None,
        };
        let mut waiting = vec![expr];
        while let Some(part) = waiting.pop() {
            match (&part.node, local(part)) {
                (_, Some(Number(_) | Condition(_) | List(_) | Game(_))) => return false,
                (Node::Call(Function::Len, of), _) if matches!(local(&of[0]), Some(List(_))) => {}
                (node, _) => waiting.extend(node.children()),
            }
        }
        true
    }

    fn meaning(&mut self, expr: &Expr) -> Option<Meaning> {
        if let Node::Local(index) = expr.node {
            return Some(self.locals[index].clone());
        }
        // A game that is known may still be no move, which its coordinates show.
        if !expr.is_game() && self.is_known(expr) {
            // What is not known is not read, but for the length of a list.
            let stand_in = |local: &Meaning| match local {
                Known(value) => value.clone(),
                List(items) => Value::integers(items.iter().map(|_| 0)),
                _ => Value::Integer(0),
            };
            self.effort = self.effort.checked_sub(8)?;
            return evaluate_in(self.rule, expr, self.locals.iter().map(stand_in)).map(Known);
        }
        Some(match self.deeper(|this| this.compound(expr))? {
            Number(Term::Constant(value)) => Known(Value::Integer(value)),
            Condition(Term::Constant(value)) => Known(Value::Truth(value != 0)),
            meaning => meaning,
        })
    }

    fn compound(&mut self, expr: &Expr) -> Option<Meaning> {
        Some(match &expr.node {
            Node::Definition(index, arguments) => {
                let body = self.rule.instance.book.program.definitions[*index]
                    .body
                    .as_ref()?;
                let arguments = self.meanings(arguments)?;
                let outer = std::mem::replace(&mut self.locals, arguments);
                let meaning = self.meaning(body);
                self.locals = outer;
                meaning?
            }
            Node::Arithmetic(operator, pair) => match &self.meanings(&pair[..])?[..] {
                [Game(left), Game(right)] if *operator == Operator::Plus => {
                    Game([&left[..], right].concat())
                }
                [a, b] => Number(a.number()?.apply(op(*operator)?, b.number()?)),
                _ => return None,
            },
            Node::Comparison(relations, operands) => {
                let terms = operands.iter().map(|operand| self.number(operand));
                let terms = terms.collect::<Option<Vec<_>>>()?;
                let links = relations.iter().zip(terms.windows(2));
                let links = links.map(|(relation, pair)| related(*relation, pair));
                Condition(links.reduce(Term::and)?)
            }
            Node::Congruence(parts) => {
                let (modulus, rest) = parts.split_last()?;
                let (number, modulus) = (self.number(&rest[0])?, self.number(modulus)?);
                let reduced = |term: Term| term.apply(Op::Mod, modulus.clone());
                let is_it = |residue| reduced(number.clone()).apply(Op::Equal, reduced(residue));
                let each = self.spread(&rest[1..])?.into_iter().map(is_it);
                Condition(each.reduce(|a, b| a.apply(Op::Max, b))?)
            }
            Node::Member(pair) => {
                let set = self.meaning(&pair[1])?.items()?;
                let mut set = set
                    .iter()
                    .map(Meaning::constant)
                    .collect::<Option<Vec<_>>>()?;
                set.sort_unstable();
                Condition(Term::Member(self.number(&pair[0])?.into(), set.into()))
            }
            Node::Not(inner) => Condition(self.condition(inner)?.not()),
            Node::Logic(connective, sides) => {
                let (a, b) = (self.condition(&sides[0])?, self.condition(&sides[1])?);
                Condition(match connective {
                    Connective::And => a.and(b),
                    Connective::Or => a.choose(Term::TRUE, b),
                    Connective::Implies => a.choose(b, Term::TRUE),
                    Connective::Iff => a.apply(Op::Equal, b),
                })
            }
            Node::If(parts) => match self.condition(&parts[0])? {
                Term::Constant(truth) => self.meaning(&parts[if truth != 0 { 1 } else { 2 }])?,
                condition => {
                    Number(condition.choose(self.number(&parts[1])?, self.number(&parts[2])?))
                }
            },
            Node::List(items) if !items.iter().any(Expr::is_interval) => {
                List(self.meanings(items)?)
            }
            Node::Comprehension(parts) => {
                let mut items = Vec::new();
                self.unroll(parts, 2, &mut |this, rest| {
                    if let Known(Value::Truth(truth)) = this.meaning(&rest[0])? {
                        items.extend(truth.then(|| this.meaning(&rest[1])));
                        return Some(());
                    }
                    None
                })?;
                List(items.into_iter().collect::<Option<_>>()?)
            }
            Node::Index(pair) => {
                let index = usize::try_from(self.meaning(&pair[1])?.constant()?).ok()?;
                self.meaning(&pair[0])?
                    .items()?
                    .get(index.checked_sub(1)?)?
                    .clone()
            }
            Node::Quantifier(fold, parts) => {
                let mut terms = Vec::new();
                self.unroll(parts, 1, &mut |this, body| {
                    terms.push(match fold {
                        Fold::All | Fold::Any | Fold::Count => this.condition(&body[0])?,
                        _ => this.number(&body[0])?,
                    });
                    Some(())
                })?;
                folded(*fold, terms)?
            }
            Node::Call(function, arguments) => self.builtin(*function, arguments)?,
            Node::Rule(name, settings, arguments) => {
                let (settings, position) = arguments.split_at(*settings);
                self.game(*name, settings, position)?
            }
            _ => return None,
        })
    }

    /// Calls `visit` on the last `rest` parts for each choice of the variables before them.
    fn unroll(
        &mut self,
        parts: &[Expr],
        rest: usize,
        visit: &mut dyn FnMut(&mut Self, &[Expr]) -> Option<()>,
    ) -> Option<()> {
        if parts.len() == rest {
            return visit(self, parts);
        }
        let mut items = self.meaning(&parts[0])?.items()?.into_iter();
        items.try_for_each(|item| self.with(item, |this| this.unroll(&parts[1..], rest, visit)))
    }

    fn builtin(&mut self, function: Function, arguments: &[Expr]) -> Option<Meaning> {
        let parity = |term: Term| term.apply(Op::Mod, Term::Constant(2));
        let first = arguments.first()?;
        Some(match function {
            Function::Fold(fold) => folded(fold, self.spread(arguments)?)?,
            Function::Len => Number(Term::Constant(self.meaning(first)?.items()?.len() as i64)),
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

    fn game(&mut self, name: RuleName, settings: &[Expr], position: &[Expr]) -> Option<Meaning> {
        let own = self.rule.instance;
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
                let shape: Shape = (position.iter())
                    .map(|each| Some(each.items()?.len()))
                    .collect();
                let (book, rule) = own.book.program.book_of(name, Some(&own.book))?;
                let next = Instance::new(book, rule, settings, shape);
                if next.has_the_rule_of(own) && next.settings != own.settings {
                    return None;
                }
                (next != *own).then(|| Arc::new(next) as _)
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

fn op(operator: Operator) -> Option<Op> {
    Some(match operator {
        Operator::Plus => Op::Plus,
        Operator::Minus => Op::Minus,
        Operator::Times => Op::Times,
        Operator::Div => Op::Div,
        Operator::Mod => Op::Mod,
        Operator::Power => Op::Power,
        Operator::Xor => Op::Xor,
        Operator::Over => return None,
    })
}

fn related(relation: Relation, pair: &[Term]) -> Term {
    let (a, b) = (pair[0].clone(), pair[1].clone());
    match relation {
        Relation::Equal => a.apply(Op::Equal, b),
        Relation::Unequal => a.apply(Op::Equal, b).not(),
        Relation::AtMost => a.apply(Op::AtMost, b),
        Relation::AtLeast => b.apply(Op::AtMost, a),
        Relation::Less => a.apply(Op::Plus, Term::TRUE).apply(Op::AtMost, b),
        Relation::Greater => b.apply(Op::Plus, Term::TRUE).apply(Op::AtMost, a),
    }
}

fn folded(fold: Fold, terms: Vec<Term>) -> Option<Meaning> {
    if terms.len() > WEIGHT {
        return None;
    }
    let terms = terms.into_iter();
    let by = |op| move |a: Term, b| a.apply(op, b);
    Some(match fold {
        Fold::All => Condition(terms.fold(Term::TRUE, Term::and)),
        Fold::Any => Condition(terms.fold(Term::FALSE, |a, b| a.choose(Term::TRUE, b))),
        Fold::Count | Fold::Sum => Number(terms.fold(Term::FALSE, by(Op::Plus))),
        Fold::Xor => Number(terms.fold(Term::FALSE, by(Op::Xor))),
        Fold::Gcd => Number(terms.fold(Term::FALSE, by(Op::Gcd))),
        Fold::Min => Number(terms.reduce(by(Op::Min))?),
        Fold::Max => Number(terms.reduce(by(Op::Max))?),
        _ => return None,
    })
}
