//! `wins`, and the names that the rule of a strategy reads.

use modnim_checker::claim::{Formula, Game, Strategy, Term, View};
use modnim_solver::strategy::Player;

use super::form::{Bounds, Form, Kind};
use super::logic::{and, known, or};
use super::symbol::Symbol;
use super::walk::{Lowerer, merged};
use super::{Lowering, Stop};
use crate::builtin::Function;
use crate::syntax::Expr;

/// When the rule is asked.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Moment {
    /// Before any step, so that there is no `last`.
    Start,
    /// At any time. It is right at the start only where the rule has a value there.
    Any,
}

impl<'a> Lowerer<'a> {
    pub(super) fn wins(&mut self) -> Lowering<Formula> {
        let program = self.own;
        let game = program
            .definition("game")
            .and_then(|it| program.definitions[it].body.as_ref());
        let (Some((player, play)), Some(game), None) = (&program.strategy, game, self.moment)
        else {
            return Err(Stop::NoValue);
        };
        let outer = std::mem::take(&mut self.scope.locals);
        let wins = self.strategies(*player, play, game);
        self.scope.locals = outer;
        wins
    }

    fn strategies(&mut self, player: Player, play: &'a Expr, game: &'a Expr) -> Lowering<Formula> {
        let (Game::Kotzig(steps, size), misere) = self.single_game(game, false)? else {
            return Err(Stop::Beyond(
                "a strategy is proved only from the start of Kotzig's Nim",
            ));
        };
        let (step, gap) = self.rule_at(Moment::Any, play)?;
        let Some(step) = step.filter(|_| known(&gap) == Some(false)) else {
            return Err(Stop::Beyond(
                "a proof needs a rule that has a value in every position",
            ));
        };
        // Lowering drops a `last` that cannot change the step, but at the start it is an error.
        let (_, has_no_start) = self.rule_at(Moment::Start, play)?;
        let opening = match known(&has_no_start) {
            Some(false) => step.clone(),
            _ => {
                let is_start = Formula::Eq(Term::View(View::Turn), Term::Int(1));
                let test = and([is_start, has_no_start]).into();
                Term::If(test, Term::View(View::Last).into(), step.clone().into())
            }
        };
        let wins = |first: bool, play: Term| {
            Formula::Wins(Box::new(Strategy {
                steps: steps.clone(),
                size: size.clone(),
                misere,
                first,
                play,
            }))
        };
        Ok(match player {
            Player::First => wins(true, opening),
            Player::Second => wins(false, step),
            // A player for whom the rule wins is the winner.
            Player::Winner => or([wins(true, opening), wins(false, step)]),
        })
    }

    /// The step, unless the rule never has one, and where it has none.
    fn rule_at(&mut self, moment: Moment, play: &'a Expr) -> Lowering<(Option<Term>, Formula)> {
        let start = self.scope.gaps.len();
        self.moment = Some(moment);
        let step = self.within(
            |gap| gap,
            |this| {
                let step = this.lower(play)?;
                let step = this.in_cases(&[step], &mut |this, step| {
                    this.integer(&step[0]).map(Symbol::from)
                })?;
                Ok(step.form()?.term())
            },
        );
        self.moment = None;
        match merged(self.scope.gaps.split_off(start)) {
            Some(gap) if gap.is_beyond => Err(Stop::At(gap.reason, true)),
            gap => Ok((step?, gap.map_or(Formula::FALSE, |gap| gap.when))),
        }
    }

    /// One of the names that only a rule sees.
    pub(super) fn view(&mut self, function: Function, arguments: &[Symbol]) -> Lowering {
        let is_start = self.moment.ok_or(Stop::NoValue)? == Moment::Start;
        let read = |view, bounds| Ok(Form::atom(Term::View(view), bounds, Kind::Plain).into());
        match function {
            Function::Turn if is_start => Ok(1.into()),
            Function::Travelled | Function::At if is_start => Ok(0.into()),
            Function::Last if is_start => Err(Stop::NoValue),
            Function::Turn => read(View::Turn, Bounds::from(1)),
            Function::Travelled => read(View::Travelled, Bounds::default()),
            Function::At => read(View::At, Bounds::from(0)),
            Function::Last => read(View::Last, Bounds::default()),
            Function::Free => Ok(Formula::Free(self.integer(&arguments[0])?.term()).into()),
            Function::History => Err(Stop::Beyond(
                "a proof needs a rule with a finite memory, and `history` grows",
            )),
            _ => Err(Stop::Beyond(
                "a proof needs a rule that leaves nothing to `best`",
            )),
        }
    }
}
