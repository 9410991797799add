//! From expressions to [`Term`]s in integers alone, for the options of rules and the points of tables.
//!
//! Some values and the lengths of all lists are known. So whatever depends on those alone is
//! evaluated now, definitions are written out, and loops over known lists are unrolled. `None`
//! anywhere leaves the whole to the evaluator.

mod builtins;
mod term;

use std::sync::Arc;

use modnim_solver::Ruleset;

pub(crate) use term::{Op, Term};

use crate::builtin::{Fold, Function};
use crate::datum::Datum;
use crate::program::Program;
use crate::rules::RuleName;
use crate::syntax::{Connective, Expr, Node, Operator, Relation};
use crate::value::Value;
use builtins::folded;

/// The most expressions inside one another, through definitions.
const DEPTH: usize = 100;
/// The most operations in one term, which also bounds the stack that it needs.
const WEIGHT: usize = 1 << 10;

/// One term of the sum that a game is.
#[derive(Clone, Debug)]
pub(crate) struct Part {
    /// `None` for the ruleset that is being compiled for.
    pub(crate) ruleset: Option<Arc<dyn Ruleset>>,
    pub(crate) coordinates: Vec<Term>,
}

/// What an expression stands for.
#[derive(Clone)]
pub(crate) enum Meaning {
    Known(Value),
    Number(Term),
    Condition(Term),
    List(Vec<Meaning>),
    Game(Vec<Part>),
}

use Meaning::{Condition, Game, Known, List, Number};

impl Meaning {
    pub(crate) fn number(&self) -> Option<Term> {
        match self {
            Known(Value::Integer(integer)) => Some(Term::Constant(*integer)),
            Number(term) => term.weigh(WEIGHT).map(|_| term.clone()),
            _ => None,
        }
    }

    pub(crate) fn condition(&self) -> Option<Term> {
        match self {
            Known(Value::Truth(truth)) => Some(Term::Constant((*truth).into())),
            Condition(term) => term.weigh(WEIGHT).map(|_| term.clone()),
            _ => None,
        }
    }

    pub(crate) fn constant(&self) -> Option<i64> {
        match self.number()? {
            Term::Constant(value) => Some(value),
            _ => None,
        }
    }

    pub(crate) fn items(&self) -> Option<Vec<Meaning>> {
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

/// What the compiler asks of the place where the expressions stand.
pub(crate) trait Context {
    /// The value of a part that depends on nothing unknown, with any list held whole.
    fn evaluate(&self, expr: &Expr, locals: Vec<Value>) -> Option<Value>;

    /// [`Part::ruleset`] for a rule. The shape has the length of each argument that is a list.
    fn ruleset(
        &self,
        rule: RuleName,
        settings: Vec<Datum>,
        shape: &[Option<usize>],
    ) -> Option<Option<Arc<dyn Ruleset>>>;
}

pub(crate) struct Compiler<'c> {
    pub(crate) program: &'c Program,
    pub(crate) context: &'c dyn Context,
    pub(crate) parameters: Vec<Meaning>,
    pub(crate) locals: Vec<Meaning>,
    /// The answer for the file's game, which is 0 for P, and whether it is the Grundy value.
    pub(crate) answer: Option<(Term, bool)>,
    /// Arguments and items, which the evaluator works out even if nothing reads them.
    pub(crate) eager: Vec<Term>,
    /// How many slots are taken.
    pub(crate) slots: usize,
    /// How many more parts of expressions may be looked at.
    effort: usize,
    depth: usize,
}

impl<'c> Compiler<'c> {
    pub(crate) fn new(program: &'c Program, context: &'c dyn Context, effort: usize) -> Self {
        Compiler {
            program,
            context,
            parameters: Vec::new(),
            locals: Vec::new(),
            answer: None,
            eager: Vec::new(),
            slots: 0,
            effort,
            depth: 0,
        }
    }

    pub(crate) fn slot(&mut self) -> Term {
        self.slots += 1;
        Term::Slot(self.slots - 1)
    }

    /// A number in the next slot, or a list of that `length` in the next ones.
    pub(crate) fn unknown(&mut self, length: Option<usize>) -> Meaning {
        match length {
            None => Number(self.slot()),
            Some(length) => List((0..length).map(|_| Number(self.slot())).collect()),
        }
    }

    pub(crate) fn with<T>(
        &mut self,
        local: Meaning,
        inner: impl FnOnce(&mut Self) -> Option<T>,
    ) -> Option<T> {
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

    pub(crate) fn number(&mut self, expr: &Expr) -> Option<Term> {
        self.meaning(expr)?.number()
    }

    pub(crate) fn condition(&mut self, expr: &Expr) -> Option<Term> {
        self.meaning(expr)?.condition()
    }

    fn meanings(&mut self, all: &[Expr]) -> Option<Vec<Meaning>> {
        all.iter().map(|expr| self.meaning(expr)).collect()
    }

    /// `term`, but with no value where one of the eager terms so far has none.
    pub(crate) fn after_the_eager(&mut self, term: Term) -> Term {
        let after = |rest: Term, first: Term| first.choose(rest.clone(), rest);
        self.eager.drain(..).fold(term, after)
    }

    fn note_eager(&mut self, all: Vec<Meaning>) -> Option<Vec<Meaning>> {
        for meaning in &all {
            match meaning {
                Number(Term::Slot(_)) | Known(_) | List(_) => {}
                Number(_) => self.eager.push(meaning.number()?),
                Condition(_) => self.eager.push(meaning.condition()?),
                // A rule may pass its options through definitions.
                Game(_) if self.parameters.is_empty() => {}
                Game(_) => return None,
            }
        }
        Some(all)
    }

    /// The numbers among `all`, with lists spread out.
    fn spread(&mut self, all: &[Expr]) -> Option<Vec<Term>> {
        let terms = self.meanings(all)?.into_iter().map(|each| each.spread());
        Some(terms.collect::<Option<Vec<_>>>()?.concat())
    }

    /// Whether `expr` needs no more than is known.
    fn is_known(&self, expr: &Expr) -> bool {
        let is_open = |part: &Expr| match part.node {
            Node::Parameter(index) => !matches!(self.parameters.get(index), Some(Known(_))),
            Node::Call(function, _) => function.needs_a_solver() || function == Function::Wins,
            Node::Repetition(..) => true,
            _ => false,
        };
        // A rule has no parameter, and asks about no game.
        if !self.parameters.is_empty() && self.program.parts(expr).any(is_open) {
            return false;
        }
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

    pub(crate) fn meaning(&mut self, expr: &Expr) -> Option<Meaning> {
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
            return self
                .context
                .evaluate(expr, self.locals.iter().map(stand_in).collect())
                .map(Known);
        }
        Some(match self.deeper(|this| this.compound(expr))? {
            Number(Term::Constant(value)) => Known(Value::Integer(value)),
            Condition(Term::Constant(value)) => Known(Value::Truth(value != 0)),
            meaning => meaning,
        })
    }

    fn compound(&mut self, expr: &Expr) -> Option<Meaning> {
        Some(match &expr.node {
            Node::Parameter(index) => self.parameters.get(*index)?.clone(),
            Node::Definition(index, arguments) => {
                let body = self.program.definitions[*index].body.as_ref()?;
                let arguments = self.meanings(arguments)?;
                let arguments = self.note_eager(arguments)?;
                let outer = std::mem::replace(&mut self.locals, arguments);
                let meaning = self.meaning(body);
                self.locals = outer;
                meaning?
            }
            Node::Arithmetic(operator, pair) => match &self.meanings(&pair[..])?[..] {
                [Game(left), Game(right)] if *operator == Operator::Plus => {
                    Game([&left[..], right].concat())
                }
                [a, b] => Number(a.number()?.apply(op(*operator), b.number()?)),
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
                    let (yes, no) = (self.meaning(&parts[1])?, self.meaning(&parts[2])?);
                    match yes.condition() {
                        Some(yes) => Condition(condition.choose(yes, no.condition()?)),
                        None => Number(condition.choose(yes.number()?, no.number()?)),
                    }
                }
            },
            Node::List(items) if !items.iter().any(Expr::is_interval) => {
                let items = self.meanings(items)?;
                List(self.note_eager(items)?)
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
                List(self.note_eager(items.into_iter().collect::<Option<_>>()?)?)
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
}

fn op(operator: Operator) -> Op {
    match operator {
        Operator::Plus => Op::Plus,
        Operator::Minus => Op::Minus,
        Operator::Times => Op::Times,
        Operator::Div => Op::Div,
        Operator::Mod => Op::Mod,
        Operator::Power => Op::Power,
        Operator::Xor => Op::Xor,
        Operator::Over => Op::Over,
    }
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
