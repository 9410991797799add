//! `wins`, and what a strategy's `play` sees.

use modnim_solver::strategy::{self, Choice, Player, Refutation, Stop, Trial, View};
use modnim_solver::{Budget, Convention, Kotzig, Outcome, Question};

use super::arithmetic::{integer, overflow};
use super::{Evaluated, Evaluator};
use crate::builtin::Function;
use crate::error::{Error, Span};
use crate::oracle::Halt;
use crate::syntax::Expr;
use crate::value::Value;

/// One of the solver's ways to play a rule against every defence.
type Referee<T> = fn(
    &Kotzig,
    &[i64],
    Convention,
    Player,
    &mut dyn FnMut(&View) -> Evaluated<Choice>,
    &Budget,
) -> Result<T, Stop<Halt>>;

impl<'a> Evaluator<'a> {
    pub(super) fn playing(
        &mut self,
        function: Function,
        arguments: &'a [Expr],
        span: Span,
    ) -> Evaluated {
        let view = match (function, self.view) {
            (Function::Wins, None) => return self.wins(span).map(Value::Truth),
            (Function::Wins, Some(_)) => {
                let error = Error::new(span, "a strategy cannot ask whether it wins");
                return Err(error.hint("`wins` belongs in the claim").into());
            }
            (_, Some(view)) => view,
            (_, None) => {
                let error = Error::new(
                    span,
                    "this name has a meaning only while a strategy is played",
                );
                return Err(error.hint("use it in `play`, under `[strategy]`").into());
            }
        };
        let number = |number: i128| {
            number
                .try_into()
                .map(Value::Integer)
                .map_err(|_| overflow(span))
        };
        match function {
            Function::Turn => number(view.turn().into()),
            Function::At => number(view.at().into()),
            Function::Travelled => number(view.travelled()),
            Function::History => Ok(Value::integers(view.history().iter().copied())),
            Function::Free => Ok(Value::Truth(view.is_free(self.integer(&arguments[0])?))),
            Function::Last => view.last().map(Value::Integer).ok_or_else(|| {
                let error = Error::new(span, "there is no last step before the first move");
                error.hint("write `if turn == 1 then … else …`").into()
            }),
            _ => Ok(Value::Best),
        }
    }

    fn wins(&mut self, span: Span) -> Evaluated<bool> {
        if self.trial.is_none() {
            self.trial = Some(match self.oracle.is_reference() {
                false => self.try_strategy(strategy::victory, span)?,
                true => match self.try_strategy(strategy::reference, span)? {
                    Trial::Wins(victory) => Some(victory),
                    Trial::Loses(_) => None,
                },
            });
        }
        Ok(self.victory().is_some())
    }

    /// The game that beats the strategy, if `wins` was found false.
    pub(super) fn refutation(&mut self, span: Span) -> Option<Refutation> {
        match (self.trial?)
            .is_none()
            .then(|| self.try_strategy(strategy::check, span))?
        {
            Ok(Trial::Loses(refutation)) => Some(refutation),
            _ => None,
        }
    }

    fn try_strategy<T>(&mut self, referee: Referee<T>, span: Span) -> Evaluated<T> {
        let program = self.program;
        let game = program
            .definition("game")
            .and_then(|game| program.definitions[game].body.as_ref());
        let (Some((player, play)), Some(game)) = (&program.strategy, game) else {
            let error = Error::new(span, "`wins` speaks of the file's strategy in its `game`");
            return Err(error
                .hint("add `game`, and a `[strategy]` with `player` and `play`")
                .into());
        };
        // The game's own variables must not be looked up among those of the claim.
        let outer = std::mem::replace(&mut self.frame, self.locals.len());
        let cycle = self.cycle(game, "a strategy");
        self.frame = outer;
        let (game, start) = cycle?;

        // The oracle may have the outcome already, or an automaton for it.
        let question = Question::Outcome(game.convention());
        let outcome = || self.oracle.immediate().answer(game.position(), question);
        let player = match *player {
            Player::Winner if outcome()?.outcome() == Outcome::N => Player::First,
            Player::Winner => Player::Second,
            player => player,
        };

        let mut rule = |view: &View| {
            let mut asked = Evaluator::new(program, self.oracle.immediate());
            asked.parameters.clone_from(&self.parameters);
            asked.view = Some(view);
            match asked.eval(play)? {
                Value::Best => Ok(Choice::Best),
                step => integer((&step, play.span)).map(Choice::Step),
            }
        };
        let (steps, budget) = (game.written_steps(), self.oracle.budget());
        referee(&start, steps, game.convention(), player, &mut rule, budget).map_err(|stop| {
            match stop {
                Stop::Undecided(why) => why.into(),
                Stop::Rule(Halt::Error(mut error), steps) if !steps.is_empty() => {
                    error.message += &format!(", after the steps {steps:?}");
                    error.into()
                }
                Stop::Rule(halt, _) => halt,
            }
        })
    }
}
