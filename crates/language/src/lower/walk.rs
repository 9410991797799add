//! The walk over an expression, and the record of where it has no formula.

use std::rc::Rc;

use modnim_checker::claim::{Formula, Term};
use modnim_solver::Budget;

use super::book::{Book, fit_name};
use super::form::{Bounds, Form, Kind};
use super::logic::{and, iff, known, not, or};
use super::oracles::NoGames;
use super::strategy::Moment;
use super::symbol::{Interval, Symbol};
use super::{Lowering, Method, Stop};
use crate::builtin::Function;
use crate::datum::Datum;
use crate::error::{Error, Span};
use crate::eval::Evaluator;
use crate::limits::descend;
use crate::oracle::Halt;
use crate::program::Program;
use crate::syntax::{Connective, Expr, Node};
use crate::value::Value;

/// Calls inside one another whose arguments vary.
const MOST_CALLS: usize = 40;
/// Terms in one formula, and in all that are made on the way to it.
const MOST_TERMS: usize = 400_000;
const MOST_WORK: usize = 100_000_000;

/// Where evaluation meets an error, or a part that has no formula.
#[derive(Clone, Debug)]
pub(super) struct Gap {
    /// It is read only where no earlier gap holds.
    pub(super) when: Formula,
    pub(super) reason: Box<Error>,
    /// Whether the fault is the proof's, and not the file's.
    pub(super) is_beyond: bool,
}

/// What the names stand for at one place in a claim or a rule.
pub(super) struct Scope<'a> {
    pub(super) program: &'a Program,
    pub(super) locals: Vec<Symbol>,
    /// The variables of the formula that are bound here.
    pub(super) names: Vec<String>,
    pub(super) gaps: Vec<Gap>,
    /// In an option, a position with a negative number is no move. Elsewhere it is an error.
    pub(super) is_option: bool,
}

impl<'a> Scope<'a> {
    pub(super) fn new(program: &'a Program, is_option: bool) -> Self {
        Scope {
            program,
            locals: Vec::new(),
            names: Vec::new(),
            gaps: Vec::new(),
            is_option,
        }
    }
}

/// Lowers the expressions of one claim.
pub(super) struct Lowerer<'a> {
    pub(super) budget: &'a Budget,
    pub(super) method: Method,
    /// The file's program. A named game has another.
    pub(super) own: &'a Program,
    pub(super) parameters: Vec<Symbol>,
    pub(super) scope: Scope<'a>,
    pub(super) book: Book,
    /// The innermost expression in progress.
    pub(super) span: Span,
    /// Set within the rule of a strategy.
    pub(super) moment: Option<Moment>,
    calls: usize,
    work: usize,
}

/// The gaps as one. It gives the reason of the first that is the proof's fault, if there is one.
pub(super) fn merged(gaps: Vec<Gap>) -> Option<Gap> {
    let first = gaps.iter().find(|gap| gap.is_beyond).or(gaps.first())?;
    let (reason, is_beyond) = (first.reason.clone(), first.is_beyond);
    Some(Gap {
        when: or(gaps.into_iter().map(|gap| gap.when)),
        reason,
        is_beyond,
    })
}

impl<'a> Lowerer<'a> {
    pub(super) fn new(
        program: &'a Program,
        budget: &'a Budget,
        method: Method,
        span: Span,
    ) -> Self {
        Lowerer {
            budget,
            method,
            own: program,
            parameters: Vec::new(),
            scope: Scope::new(program, false),
            book: Book::default(),
            span,
            moment: None,
            calls: 0,
            work: 0,
        }
    }

    /// Gives `stop` the place of the expression in progress, unless it has one.
    pub(super) fn placed(&self, stop: Stop) -> Stop {
        let hint = "without `prove`, the claim is checked over its range";
        let (message, is_beyond) = match stop {
            Stop::NoValue => ("it may have no value", false),
            Stop::Beyond(reason) => (reason, true),
            placed => return placed,
        };
        Stop::At(Error::new(self.span, message).hint(hint), is_beyond)
    }

    /// Notes that the expression in progress stops like this where `when` holds.
    pub(super) fn stop_if(&mut self, when: Formula, stop: Stop) -> Lowering<()> {
        match (known(&when), self.placed(stop)) {
            (Some(false), _) => Ok(()),
            (None, Stop::At(reason, is_beyond)) => {
                self.scope.gaps.push(Gap {
                    when,
                    reason,
                    is_beyond,
                });
                Ok(())
            }
            (_, stop) => Err(stop),
        }
    }

    /// Notes that the expression in progress has a value only where `condition` holds.
    pub(super) fn require(&mut self, condition: Formula) -> Lowering<()> {
        self.stop_if(not(condition), Stop::NoValue)
    }

    /// Lowers something that is evaluated only in some places. `narrow` turns a gap of it into a
    /// gap of the whole. It gives `None` if evaluation never gets through it.
    pub(super) fn within<T>(
        &mut self,
        narrow: impl FnOnce(Formula) -> Formula,
        work: impl FnOnce(&mut Self) -> Lowering<T>,
    ) -> Lowering<Option<T>> {
        let (start, locals) = (self.scope.gaps.len(), self.scope.locals.len());
        let result = work(self).map_err(|stop| self.placed(stop));
        self.scope.locals.truncate(locals);
        let mut gaps = self.scope.gaps.split_off(start);
        let result = match result {
            Ok(result) => Some(result),
            Err(Stop::At(reason, is_beyond)) => {
                gaps.push(Gap {
                    when: Formula::TRUE,
                    reason,
                    is_beyond,
                });
                None
            }
            Err(stop) => return Err(stop),
        };
        if let Some(mut gap) = merged(gaps) {
            gap.when = narrow(gap.when);
            self.spend(Symbol::Truth(gap.when.clone()).size())?;
            (self.scope.gaps).extend((known(&gap.when) != Some(false)).then_some(gap));
        }
        Ok(result)
    }

    /// Lowers something that is evaluated only where `guard` holds.
    pub(super) fn under<T>(
        &mut self,
        guard: &Formula,
        work: impl FnOnce(&mut Self) -> Lowering<T>,
    ) -> Lowering<Option<T>> {
        match known(guard) {
            Some(true) => work(self).map(Some),
            Some(false) => Ok(None),
            None => self.within(|gap| and([guard.clone(), gap]), work),
        }
    }

    /// `if test then work(true) else work(false)`.
    pub(super) fn branch(
        &mut self,
        test: &Formula,
        work: &mut dyn FnMut(&mut Self, bool) -> Lowering,
    ) -> Lowering {
        let yes = self.under(test, |this| work(this, true))?;
        let no = self.under(&not(test.clone()), |this| work(this, false))?;
        match (yes, no) {
            (Some(yes), Some(no)) => yes.or_else(test.clone(), no),
            (yes, no) => yes.or(no).ok_or(Stop::NoValue),
        }
    }

    /// Does `work` for each alternative of each of `symbols`. If that is beyond it, a number that
    /// has few values is split into them.
    pub(super) fn in_cases(
        &mut self,
        symbols: &[Symbol],
        work: &mut dyn FnMut(&mut Self, &[Symbol]) -> Lowering,
    ) -> Lowering {
        self.spend(1)?;
        let mut symbols = symbols.to_vec();
        let choice = symbols.iter().enumerate().find_map(|(place, it)| match it {
            Symbol::Choice(choice) => Some((place, Rc::clone(choice))),
            _ => None,
        });
        if let Some((place, choice)) = choice {
            let result = self.branch(&choice.0, &mut |this, is_yes| {
                symbols[place] = if is_yes { &choice.1 } else { &choice.2 }.clone();
                descend(|| this.in_cases(&symbols, work))
            })?;
            return self.spend(result.size()).map(|()| result);
        }
        let gaps = self.scope.gaps.len();
        let stop = match work(self, &symbols) {
            Err(stop @ Stop::Beyond(_)) => stop,
            result => return result,
        };
        let cases = symbols.iter().enumerate();
        let cases = cases.filter_map(|(place, symbol)| Some((place, symbol.cases()?)));
        let Some((place, (split, _))) = cases.min_by_key(|(_, (_, count))| *count) else {
            return Err(stop);
        };
        self.scope.gaps.truncate(gaps);
        symbols[place] = split;
        self.in_cases(&symbols, work)
    }

    pub(super) fn spend(&mut self, terms: usize) -> Lowering<()> {
        let before = self.work;
        // Making a term costs far more than counting one.
        self.work += terms + 20;
        if terms > MOST_TERMS || self.work > MOST_WORK {
            let error = Error::new(self.span, "its formula is too large for a proof");
            return Err(Stop::Ended(Halt::Unproved(error)));
        }
        if before >> 14 != self.work >> 14 {
            self.budget.check().map_err(|why| Stop::Ended(why.into()))?;
        }
        Ok(())
    }

    /// A new variable, named after `wish`. It is bound until `scope.names` is cut back.
    pub(super) fn variable(&mut self, wish: &str, bounds: Bounds, kind: Kind) -> Form {
        let wish = fit_name(wish);
        let mut names = (1..).map(|count| match count {
            1 => wish.clone(),
            _ => format!("{wish}_{count}"),
        });
        let name = names.find(|name| !self.scope.names.contains(name));
        let name = name.expect("the names never end");
        self.scope.names.push(name.clone());
        Form::atom(Term::Var(name), bounds, kind)
    }

    pub(super) fn truth(&mut self, expr: &'a Expr) -> Lowering<Formula> {
        self.lower(expr)?.formula()
    }

    pub(super) fn all(&mut self, exprs: &'a [Expr]) -> Lowering<Vec<Symbol>> {
        exprs.iter().map(|expr| self.lower(expr)).collect()
    }

    /// Items or arguments, which may go unused. In an option, a game among them could rule the move
    /// out all the same, by a negative number.
    pub(super) fn held(&mut self, exprs: &'a [Expr]) -> Lowering<Vec<Symbol>> {
        let symbols = self.all(exprs)?;
        match self.scope.is_option && symbols.iter().any(Symbol::may_be_a_game) {
            true => Err(Stop::Beyond(
                "a proof cannot follow an option that passes a game on",
            )),
            false => Ok(symbols),
        }
    }

    pub(super) fn lower(&mut self, expr: &'a Expr) -> Lowering {
        let outer = std::mem::replace(&mut self.span, expr.span);
        let result = descend(|| self.operate(expr))
            .and_then(|symbol| self.spend(symbol.size()).map(|()| symbol))
            .map_err(|stop| self.placed(stop));
        self.span = outer;
        result
    }

    fn operate(&mut self, expr: &'a Expr) -> Lowering {
        match &expr.node {
            Node::Constant(value) => Ok(Symbol::Known(value.clone())),
            Node::Parameter(index) => self.parameters.get(*index).cloned().ok_or(Stop::NoValue),
            Node::Local(index) => Ok(self.scope.locals[*index].clone()),
            Node::Definition(..) | Node::Quantifier(..) | Node::Comprehension(_)
                if self.is_closed(expr) =>
            {
                self.evaluate(expr)
            }
            Node::Definition(index, arguments) => self.call(*index, arguments),
            Node::Quantifier(fold, parts) => self.quantifier(*fold, parts),
            Node::Comprehension(parts) => self.comprehension(parts),
            Node::Not(inner) => Ok(not(self.truth(inner)?).into()),
            Node::Logic(connective, sides) => self.logic(*connective, sides).map(Symbol::from),
            Node::If(parts) => {
                let test = self.truth(&parts[0])?;
                self.branch(&test, &mut |this, is_yes| {
                    this.lower(&parts[if is_yes { 1 } else { 2 }])
                })
            }
            Node::Comparison(relations, operands) => {
                let first = self.lower(&operands[0])?;
                self.chain(first, relations, &operands[1..])
                    .map(Symbol::from)
            }
            Node::Member(pair) => {
                let item = self.lower(&pair[0])?;
                // The order of a set does not matter here, and to sort it would take many cases.
                let list = match &pair[1].node {
                    Node::Set(items) => self.list(items, false)?,
                    _ => self.lower(&pair[1])?,
                };
                self.in_cases(&[item, list], &mut |this, pair| {
                    this.member(&pair[0], &pair[1]).map(Symbol::from)
                })
            }
            Node::List(items) => self.list(items, false),
            Node::Set(items) => self.list(items, true),
            Node::ExtendedNim(parts) => self.extended_nim(&parts[0], &parts[1..]),
            Node::Repetition(what, body) => self.repetition(*what, body),
            Node::Call(..)
            | Node::Arithmetic(..)
            | Node::Congruence(_)
            | Node::Index(_)
            | Node::Interval(_)
            | Node::Rule(..) => {
                let arguments = self.all(expr.node.children())?;
                self.in_cases(&arguments, &mut |this, arguments| {
                    this.apply(&expr.node, arguments)
                })
            }
        }
    }

    /// Applies a node that needs all its arguments, none of which is a choice.
    pub(super) fn apply(&mut self, node: &Node, arguments: &[Symbol]) -> Lowering {
        if let Some(constant) = self.at_constants(node, arguments) {
            return self.evaluate(&constant);
        }
        match node {
            Node::Call(function, _) => self.function(*function, arguments),
            Node::Arithmetic(operator, _) => {
                self.arithmetic(*operator, &arguments[0], &arguments[1])
            }
            Node::Congruence(_) => self.congruence(arguments).map(Symbol::from),
            Node::Index(_) => self.index(&arguments[0], &arguments[1]),
            Node::Rule(name, settings, _) => self.rule(*name, *settings, arguments),
            Node::Interval(_) => {
                let [low, high] = [self.end(&arguments[0])?, self.end(&arguments[1])?];
                match arguments[2].constant()? {
                    stride @ 1.. => Ok(Interval::symbol(low, high, stride)),
                    _ => Err(Stop::NoValue),
                }
            }
            _ => unreachable!("{node:?} does not need all its arguments"),
        }
    }

    fn end(&mut self, end: &Symbol) -> Lowering {
        match end {
            Symbol::Exponent(_) => Ok(end.clone()),
            _ => self.integer(end).map(Symbol::from),
        }
    }

    /// `node` with `arguments` written in, if they are constants and no game takes part.
    fn at_constants(&self, node: &Node, arguments: &[Symbol]) -> Option<Expr> {
        let leaves = arguments.iter().map(|argument| {
            let value = argument.value()?.clone();
            Some(self.expr(Node::Constant(value)))
        });
        let leaves: Vec<Expr> = leaves.collect::<Option<_>>()?;
        let expr = self.expr(match node {
            Node::Call(function, _) => Node::Call(*function, leaves),
            Node::Arithmetic(operator, _) => Node::Arithmetic(*operator, leaves.try_into().ok()?),
            Node::Comparison(relations, _) => Node::Comparison(relations.clone(), leaves),
            Node::Congruence(_) => Node::Congruence(leaves),
            Node::Index(_) => Node::Index(leaves.try_into().ok()?),
            _ => return None,
        });
        (!is_about_games(&expr)).then_some(expr)
    }

    pub(super) fn expr(&self, node: Node) -> Expr {
        Expr {
            node,
            span: self.span,
            height: 2,
        }
    }

    /// Whether the evaluator can work out `expr` alone: it meets no unknown and no game.
    pub(super) fn is_closed(&self, expr: &Expr) -> bool {
        let is_unknown = |symbols: &[Symbol], index: usize| {
            symbols.get(index).is_some_and(|it| it.value().is_none())
        };
        let mut waiting = vec![expr];
        while let Some(part) = waiting.pop() {
            waiting.extend(part.node.children());
            if matches!(part.node, Node::Local(index) if is_unknown(&self.scope.locals, index)) {
                return false;
            }
        }
        self.scope.program.parts(expr).all(|part| match part.node {
            Node::Parameter(index) => !is_unknown(&self.parameters, index),
            _ => !is_about_games(part),
        })
    }

    /// The value of an expression that meets no unknown and no game.
    pub(super) fn evaluate(&mut self, expr: &Expr) -> Lowering {
        let values = |symbols: &[Symbol]| -> Vec<Value> {
            let unread = Value::Integer(0);
            let values = symbols.iter().map(|it| it.value().unwrap_or(&unread));
            values.cloned().collect()
        };
        let point: Vec<Datum> = values(&self.parameters).into_iter().map(Datum).collect();
        let locals = values(&self.scope.locals);
        let oracle = NoGames(self.budget);
        let mut evaluator = Evaluator::new(self.scope.program, &oracle);
        match evaluator.at(&point).value_with(locals, expr) {
            Ok(value) => Ok(Symbol::Known(value)),
            Err(Halt::Error(error)) => Err(Stop::At(error, false)),
            Err(halt) => Err(Stop::Ended(halt)),
        }
    }

    fn logic(&mut self, connective: Connective, sides: &'a [Expr; 2]) -> Lowering<Formula> {
        let left = self.truth(&sides[0])?;
        let guard = match connective {
            Connective::Iff => return Ok(iff(left, self.truth(&sides[1])?)),
            Connective::Or => not(left.clone()),
            Connective::And | Connective::Implies => left.clone(),
        };
        let right = self.under(&guard, |this| this.truth(&sides[1]))?;
        let right = right.unwrap_or(Formula::FALSE);
        Ok(match connective {
            Connective::And => and([left, right]),
            Connective::Or => or([left, right]),
            _ => or([not(left), right]),
        })
    }

    fn call(&mut self, index: usize, arguments: &'a [Expr]) -> Lowering {
        let body = self.scope.program.definitions[index].body.as_ref();
        let body = body.ok_or(Stop::NoValue)?;
        let arguments = self.held(arguments)?;
        let enter = |this: &mut Self, arguments: &[Symbol]| {
            if this.calls == MOST_CALLS {
                return Err(Stop::Beyond(
                    "a proof cannot follow a recursion whose depth varies",
                ));
            }
            let outer = std::mem::replace(&mut this.scope.locals, arguments.to_vec());
            this.calls += 1;
            let result = match this.is_closed(body) {
                true => this.evaluate(body),
                false => this.lower(body),
            };
            this.calls -= 1;
            this.scope.locals = outer;
            result
        };
        let mut parts = self.scope.program.parts(body);
        if !parts.any(|part| matches!(part.node, Node::Definition(called, _) if called == index)) {
            return enter(self, &arguments);
        }
        // A recursion on a constant ends by itself.
        self.in_cases(&arguments, &mut |this, arguments| match arguments
            .iter()
            .any(|argument| argument.cases().is_some())
        {
            true => Err(super::symbol::NO_FORMULA),
            false => enter(this, arguments),
        })
    }
}

/// Whether the node itself makes a game or asks about one.
fn is_about_games(expr: &Expr) -> bool {
    match expr.node {
        Node::Call(function, _) => {
            function.needs_a_solver()
                || function.is_about_play()
                || matches!(function, Function::Wins | Function::Same | Function::Legal)
                || expr.is_game()
        }
        Node::ExtendedNim(_) | Node::Rule(..) | Node::Repetition(..) => true,
        _ => false,
    }
}
