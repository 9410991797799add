//! The value of an expression at one point.

mod arithmetic;
mod calls;
mod comprehension;
mod explain;
mod folds;
mod games;
mod integers;
mod lists;
mod memo;
mod play;
mod roots;
mod rules;
mod settle;
mod shortcut;
mod totals;

use std::sync::Arc;

use modnim_solver::strategy::{Victory, View};
use modnim_solver::{Answer, Outcome, Question, Undecided};
use smallvec::SmallVec;

pub use explain::Explanation;
pub use memo::Memos;
pub(crate) use rules::{InARule, evaluate_in, list_options};
pub use settle::Settled;
pub use shortcut::{Passage, Shortcut, Tabled};

use crate::builtin::Function;
use crate::datum::Datum;
use crate::error::{Error, Span};
use crate::game::Game;
use crate::limits::{DEPTH, WORK, descend};
use crate::oracle::{Halt, Oracle};
use crate::program::Program;
use crate::rules::Instance;
use crate::surd::Surd;
use crate::syntax::{Connective, Expr, Node};
use crate::types::{self, Kind};
use crate::value::Value;
use crate::watch::{Sightings, Watch};

type Evaluated<T = Value> = Result<T, Halt>;

/// How much work is done between two looks at the clock.
const POLL: u64 = 1024;

/// Evaluates the expressions of one [`Program`], at one point after another.
pub struct Evaluator<'a> {
    program: &'a Program,
    oracle: &'a dyn Oracle,
    parameters: SmallVec<[Value; 4]>,
    locals: Vec<Value>,
    /// Where the locals of the definition in progress start.
    frame: usize,
    /// The values at this point of definitions without arguments.
    constants: Vec<Option<Value>>,
    loan: memo::Loan,
    unwinding: calls::Unwinding,
    /// The last answer at this point, which the table and the claim both ask for.
    answered: Option<(Arc<Game>, Question, Answer)>,
    calls: usize,
    depth: usize,
    work: u64,
    next_poll: u64,
    watch: Option<&'a Watch<'a>>,
    seen: Sightings,
    totals: totals::Cache,
    /// The game so far, while a strategy is asked for a move.
    view: Option<&'a View<'a>>,
    /// Once `wins` has been evaluated: how the strategy won, if it did.
    trial: Option<Option<Victory>>,
    /// An outcome to use for the file's game in place of the true one.
    assumed: Option<Outcome>,
    /// The rule whose options are being evaluated.
    rule: Option<&'a Instance>,
}

impl<'a> Evaluator<'a> {
    /// An evaluator at the point with no parameters.
    pub fn new(program: &'a Program, oracle: &'a dyn Oracle) -> Self {
        Evaluator {
            program,
            oracle,
            parameters: SmallVec::new(),
            locals: Vec::new(),
            frame: 0,
            constants: vec![None; program.definitions.len()],
            loan: memo::Loan::default(),
            unwinding: calls::Unwinding::No,
            answered: None,
            calls: 0,
            depth: 0,
            work: 0,
            next_poll: POLL,
            watch: None,
            seen: Sightings::default(),
            totals: totals::Cache::default(),
            view: None,
            trial: None,
            assumed: None,
            rule: None,
        }
    }

    /// Moves to a point.
    pub fn at(&mut self, point: &[Datum]) -> &mut Self {
        self.parameters.clear();
        for datum in point {
            self.parameters.push(datum.0.clone());
        }
        self.forget();
        self.trial = None;
        self
    }

    fn forget(&mut self) {
        self.constants.fill_with(|| None);
        self.loan.memo.passing.clear();
        self.answered = None;
        (self.work, self.next_poll) = (0, POLL);
    }

    /// Whether a condition is true.
    pub fn truth(&mut self, expr: &'a Expr) -> Result<bool, Halt> {
        let span = expr.span;
        match &expr.node {
            Node::Logic(connective, sides) => {
                self.nested(span, |this| this.logic(*connective, sides))
            }
            Node::Comparison(relations, operands) => {
                self.nested(span, |this| this.chain(relations, operands))
            }
            _ => match self.eval(expr) {
                Ok(Value::Truth(truth)) => Ok(truth),
                other => Err(mismatch(span, "a condition", &other?)),
            },
        }
    }

    /// Whether `claim` is true, and what was seen of `watch` on the way.
    pub fn watched(
        &mut self,
        claim: &'a Expr,
        watch: &'a Watch<'a>,
    ) -> Result<(bool, Sightings), Halt> {
        // A definition that `where` or the table has used would not be looked at again.
        if watch.reaches_definitions {
            self.forget();
            let address = std::ptr::from_ref(watch).addr();
            if std::mem::replace(&mut self.loan.memo.watch, address) != address {
                self.loan.memo.lasting.clear();
            }
        }
        (self.watch, self.seen) = (Some(watch), Sightings::default());
        let truth = self.truth(claim);
        self.watch = None;
        let truth = truth?;
        if let Some([left, right]) = watch.games
            && !self.isomorphic(left, right).unwrap_or(false)
        {
            self.seen |= Sightings::DIFFERENT_GAMES;
        }
        Ok((truth, self.seen))
    }

    /// A number, a truth value or a list.
    pub fn datum(&mut self, expr: &'a Expr) -> Result<Datum, Halt> {
        let value = self.eval(expr)?;
        self.plain(value, expr.span)
    }

    /// How the strategy won at this point, if `wins` was found true.
    pub fn victory(&self) -> Option<Victory> {
        self.trial.flatten()
    }

    fn plain(&mut self, value: Value, span: Span) -> Evaluated<Datum> {
        let value = self.held(value, span)?;
        Datum::new(value.clone())
            .ok_or_else(|| mismatch(span, "a number or a list of numbers", &value))
    }

    pub(crate) fn poll(&self) -> Result<(), Undecided> {
        self.oracle.budget().check()
    }

    /// Counts work against the limit, and now and then looks at the clock.
    #[inline]
    fn spend(&mut self, work: u64, span: Span) -> Evaluated<()> {
        self.work += work;
        if self.work < self.next_poll {
            return Ok(());
        }
        self.next_poll = self.work + POLL;
        if self.work > WORK {
            // With room to remember more, it might have taken less.
            let memo = &self.loan.memo;
            return Err(match memo.passing.is_cramped || memo.lasting.is_cramped {
                true => Undecided::Memory.into(),
                false => too_much_work(span),
            });
        }
        Ok(self.poll()?)
    }

    /// The value of `expr` if it is at hand, which spares a call and a copy.
    #[inline(always)]
    fn stored(&self, expr: &'a Expr) -> Option<&Value> {
        match &expr.node {
            Node::Constant(value) => Some(value),
            Node::Local(index) => Some(&self.locals[self.frame + index]),
            Node::Parameter(index) => self.parameters.get(*index),
            Node::Definition(index, _) => self.constants[*index].as_ref(),
            _ => None,
        }
    }

    #[inline]
    fn eval(&mut self, expr: &'a Expr) -> Evaluated {
        match self.stored(expr) {
            Some(value) => Ok(value.clone()),
            None => self.nested(expr.span, |this| this.operate(expr)),
        }
    }

    /// Goes one level down the tree.
    #[inline(always)]
    fn nested<T>(
        &mut self,
        span: Span,
        level: impl FnOnce(&mut Self) -> Evaluated<T>,
    ) -> Evaluated<T> {
        self.depth += 1;
        let value = match self.depth {
            DEPTH.. => Err(self.runaway(span)),
            depth if depth.is_multiple_of(8) => descend(|| level(self)),
            _ => level(self),
        };
        self.depth -= 1;
        value
    }

    fn operate(&mut self, expr: &'a Expr) -> Evaluated {
        let span = expr.span;
        match &expr.node {
            Node::Constant(_) | Node::Local(_) | Node::Parameter(_) => {
                Err(Error::new(span, "this parameter has no value yet").into())
            }
            Node::Definition(index, arguments) => self.call(*index, arguments, span),
            Node::Call(function, arguments) => self.builtin(*function, arguments, span),
            Node::Arithmetic(operator, operands) => self.arithmetic(*operator, operands, span),
            Node::Comparison(relations, operands) => {
                self.chain(relations, operands).map(Value::Truth)
            }
            Node::Congruence(parts) => self.congruence(parts).map(Value::Truth),
            Node::Member(pair) => self.member(pair, span).map(Value::Truth),
            Node::Not(inner) => Ok(Value::Truth(!self.truth(inner)?)),
            Node::Logic(connective, sides) => self.logic(*connective, sides).map(Value::Truth),
            Node::If(parts) => {
                let branch = if self.truth(&parts[0])? { 1 } else { 2 };
                self.eval(&parts[branch])
            }
            Node::List(items) => self.list(items, false, span),
            Node::Set(items) => self.list(items, true, span),
            Node::Index(pair) => self.index(pair),
            Node::Interval(parts) => self.interval(parts),
            Node::Quantifier(fold, parts) => self.quantifier(*fold, parts, span),
            Node::ExtendedNim(parts) => self.extended_nim(&parts[0], &parts[1..], span),
            Node::Rule(rule, settings, arguments) => self.rule(*rule, *settings, arguments, span),
            Node::Comprehension(parts) => self.comprehension(parts, span),
            Node::Repetition(what, body) => self.repetition(*what, body, span),
        }
    }

    fn logic(&mut self, connective: Connective, [left, right]: &'a [Expr; 2]) -> Evaluated<bool> {
        Ok(match connective {
            Connective::And => self.truth(left)? && self.truth(right)?,
            Connective::Or => self.truth(left)? || self.truth(right)?,
            Connective::Implies => !self.side(left)? || self.truth(right)?,
            Connective::Iff => self.side(left)? == self.side(right)?,
        })
    }

    fn side(&mut self, side: &'a Expr) -> Evaluated<bool> {
        let truth = self.truth(side)?;
        if let (true, Some(watch)) = (truth, self.watch) {
            self.seen |= watch.sighting(side);
        }
        Ok(truth)
    }

    /// Notes whether a list that a variable runs over is empty.
    fn see_list(&mut self, list: &Expr, is_empty: bool) {
        if let Some(watch) = self.watch {
            self.seen |= watch.sighting_of_list(list, is_empty);
        }
    }

    fn builtin(&mut self, function: Function, arguments: &'a [Expr], span: Span) -> Evaluated {
        use Function::*;
        match function {
            Fold(fold) => self.fold(fold, arguments, span),
            Abs | Floor | Ceil | Odd | Even | V2 | IsSquare | IsPrime => {
                self.numeric(function, &arguments[0], span)
            }
            Popcount | Digits | Zeckendorf | Isqrt | Log2 | Binomial | Valuation => {
                self.of_integers(function, arguments, span)
            }
            IsIn(set) => self.is_in(set, &arguments[0]).map(Value::Truth),
            Divides => (self.divisibility(&arguments[0], &arguments[1])).map(Value::Truth),
            Phi => Ok(Value::Surd(Arc::new(Surd::PHI))),
            Sqrt => roots::sqrt((&self.eval(&arguments[0])?, arguments[0].span), span),
            Sorted | Distinct | Append | Replace => self.altered(function, arguments, span),
            Len | Heaps | Tuples | Subsets => self.listing(function, arguments, span),
            Wins | Turn | Last | History | At | Travelled | Free | Best => {
                self.playing(function, arguments, span)
            }
            _ => self.about_games(function, arguments, span),
        }
    }
}

#[cold]
fn mismatch(span: Span, wanted: &str, found: &Value) -> Halt {
    let error = types::mismatch(span, wanted, Kind::of(found), &found.kind());
    match (wanted, found) {
        ("a condition" | "a game" | "a list", _) => error,
        (_, Value::Surd(_)) => error.hint("round it with `floor` or `ceil`"),
        _ => error,
    }
    .into()
}

#[cold]
fn too_much_work(span: Span) -> Halt {
    let error = Error::new(span, "this takes too many steps to evaluate");
    error
        .hint("the limit is 10^9 terms and calls for one point")
        .into()
}
