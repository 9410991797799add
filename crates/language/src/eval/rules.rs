//! Games that rules define, sums of games, and the options of a rule by its definition.

use std::any::Any;
use std::sync::Arc;

use modnim_solver::{
    Budget, Component, Convention, Method, Options, Position, Ruleset, Stop, Undecided,
};
use smallvec::SmallVec;

use super::arithmetic::{Operand, integer};
use super::{Evaluated, Evaluator, mismatch};
use crate::error::{Error, Span};
use crate::game::Game;
use crate::lower::NoGames;
use crate::oracle::Halt;
use crate::rules::{Instance, RuleName, Shape};
use crate::syntax::Expr;
use crate::value::Value;

/// An option with a negative number in its position is not a move. A rule asks about no game, so
/// within one this halt can mean nothing else.
const NO_MOVE: Halt = Halt::Pending;

/// The rule whose options are being evaluated.
#[derive(Clone, Copy)]
pub(crate) struct InARule<'r> {
    pub(crate) instance: &'r Instance,
    oracle: NoGames<'r>,
}

impl<'r> InARule<'r> {
    pub(crate) fn new(instance: &'r Instance, budget: &'r Budget) -> Self {
        let oracle = NoGames(budget);
        InARule { instance, oracle }
    }

    fn evaluator(&self, locals: impl Iterator<Item = Value>) -> Evaluator<'_> {
        let mut evaluator = Evaluator::new(&self.instance.book.program, &self.oracle);
        evaluator.rule = Some(self.instance);
        evaluator.locals.extend(locals);
        evaluator
    }
}

/// The value of a part of a rule, with any list held whole, if it has one.
pub(crate) fn evaluate_in(
    rule: InARule,
    expr: &Expr,
    locals: impl Iterator<Item = Value>,
) -> Option<Value> {
    let mut evaluator = rule.evaluator(locals);
    let value = evaluator.eval(expr).ok()?;
    evaluator.held(value, expr.span).ok()
}

/// Lists the options of `at`, by evaluating each line of the rule as it is written.
pub(crate) fn list_options(
    instance: &Instance,
    at: &[u64],
    into: &mut Options,
    budget: &Budget,
) -> Result<(), Stop> {
    let rule = InARule::new(instance, budget);
    let settings = instance.settings.iter().map(|datum| datum.0.clone());
    let mut evaluator = rule.evaluator(settings.chain(instance.position(at)));
    for (line, option) in instance.definition().options.iter().enumerate() {
        let listed = evaluator.for_each_binding(option.node.children(), &mut |this, expr| {
            let game = match this.game(expr) {
                Err(Halt::Pending) => return Ok(()),
                game => game?,
            };
            normal_play(&game, expr.span, "an option")?;
            into.begin(1, line);
            for part in game.position.components() {
                let ruleset: &dyn Ruleset = &**part.ruleset();
                let is_own = (ruleset as &dyn Any).downcast_ref() == Some(instance);
                into.fixed_part((!is_own).then_some(part.ruleset()), part.at());
            }
            match into.count() < Options::LIMIT {
                true => Ok(()),
                false => Err(Undecided::Memory.into()),
            }
        });
        let fault = |error: Box<Error>| {
            // `where` does not reach into a rule.
            let (outside, inside) = (
                "leave the point out with `where`",
                "end the option with a condition",
            );
            let hint = error.hint.map(|hint| hint.replace(outside, inside));
            instance.fault(at, error.span, &error.message, hint)
        };
        match listed {
            Ok(()) => {}
            _ if into.count() >= Options::LIMIT => return Err(instance.crowded(at, line)),
            Err(Halt::Undecided(why)) => return Err(why.into()),
            Err(Halt::Unproved(error)) => return Err(Stop::OutOfReach(fault(error))),
            Err(Halt::Error(error)) => return Err(Stop::Error(fault(error))),
            Err(Halt::Pending) => {
                let error = Error::new(option.span, "a game in a condition has a negative number");
                return Err(Stop::Error(fault(error)));
            }
        }
    }
    Ok(())
}

fn normal_play(game: &Game, span: Span, role: &str) -> Evaluated<()> {
    if game.convention == Convention::Normal {
        return Ok(());
    }
    let error = Error::new(span, format!("{role} cannot be a misère game"));
    Err(error
        .hint("misère play is a way to end the whole game: write `misere(g + h)`")
        .into())
}

impl<'a> Evaluator<'a> {
    /// What a negative number in a position is: an `error`, unless this is an option of a rule.
    pub(super) fn negative(&self, error: impl FnOnce() -> Halt) -> Halt {
        self.rule.map_or_else(error, |_| NO_MOVE)
    }

    /// `name(settings; position)`.
    pub(super) fn rule(
        &mut self,
        name: RuleName,
        settings: usize,
        arguments: &'a [Expr],
        span: Span,
    ) -> Evaluated {
        let (settings, position) = arguments.split_at(settings);
        let is_tuned = matches!(name, RuleName::Tuned(_));
        let (shape, at) = self.position(position, !is_tuned, span)?;
        let ruleset = match name {
            RuleName::Tuned(tuned) => {
                (tuned.ruleset)(&self.integers(settings)?).map_err(|why| {
                    let written = settings[0].span.to(settings[settings.len() - 1].span);
                    Error::new(written, why).hint(format!("write it like `{}`", tuned.example))
                })?
            }
            RuleName::Own(_) | RuleName::Named(_) => {
                Arc::new(self.instance(name, settings, shape, span)?)
            }
        };
        Ok(Game::normal(Position::Other(Component::new(ruleset, &at))))
    }

    fn instance(
        &mut self,
        name: RuleName,
        settings: &'a [Expr],
        shape: Shape,
        span: Span,
    ) -> Evaluated<Instance> {
        let settings = settings.iter().map(|setting| self.datum(setting));
        let settings = settings.collect::<Evaluated<_>>()?;
        let book = self.program.book_of(name, self.rule.map(|own| &own.book));
        let (book, rule) = book.expect("only a tuned ruleset is in no book");
        let next = Instance::new(book, rule, settings, shape);
        if (self.rule)
            .is_some_and(|own| own.has_the_rule_of(&next) && own.settings != next.settings)
        {
            let error = Error::new(span, "a move cannot change the settings of its game");
            return Err(error
                .hint("what changes belongs to the position, after the `;`")
                .into());
        }
        Ok(next)
    }

    /// The shape and the coordinates of a position.
    fn position(
        &mut self,
        arguments: &'a [Expr],
        takes_lists: bool,
        span: Span,
    ) -> Evaluated<(Shape, SmallVec<[u64; 8]>)> {
        let (mut shape, mut at, mut negative) = (Shape::new(), SmallVec::new(), None);
        for argument in arguments {
            let value = self.eval(argument)?;
            let value = self.held(value, argument.span)?;
            let (length, numbers) = match &value {
                Value::List(items) if takes_lists => (Some(items.len()), &items[..]),
                single => (None, std::slice::from_ref(single)),
            };
            shape.push(length);
            for number in numbers {
                let number = integer((number, argument.span))?;
                negative = negative.or((number < 0).then_some((number, argument.span)));
                at.push(number.cast_unsigned());
            }
        }
        if let Some((number, span)) = negative {
            return Err(self.negative(|| {
                let error = Error::new(span, format!("a position cannot hold {number}"));
                (error.hint("its numbers start at 0; leave the point out with `where`")).into()
            }));
        }
        if at.len() > Component::MAX_COORDINATES {
            let most = Component::MAX_COORDINATES;
            let message = format!("a position has more than {most} numbers");
            return Err(Halt::Unproved(Error::new(span, message)));
        }
        Ok((shape, at))
    }

    /// `g + h`.
    pub(super) fn sum_of_games(&mut self, terms: [Operand; 2], span: Span) -> Evaluated {
        let position = |(value, span): Operand| match value {
            Value::Game(game) => {
                normal_play(game, span, "a term of a sum").map(|()| game.position.clone())
            }
            other => Err(mismatch(span, "a game", other)),
        };
        let sum = Position::sum([position(terms[0])?, position(terms[1])?]);
        self.spend(sum.parts().len() as u64, span)?;
        Ok(Game::normal(sum))
    }

    /// `options(g)`.
    pub(super) fn options(&mut self, expr: &'a Expr) -> Evaluated {
        let game = self.game(expr)?;
        let method = match self.oracle.is_reference() {
            true => Method::Reference,
            false => Method::Fastest,
        };
        let options = game.position.options(method, self.oracle.budget());
        let options = options.map_err(|stop| Halt::from(stop).or_at(expr.span))?;
        self.spend(options.len() as u64, expr.span)?;
        let option = |position| Value::Game(Arc::new(game.with_position(position)));
        Ok(Value::List(options.into_iter().map(option).collect()))
    }
}
