//! Making games, and asking about them. Games with rules of their own are in `rules`.

use std::num::NonZeroU64;
use std::sync::Arc;

use modnim_solver::{
    Answer, Convention, HeapGame, HeapRules, Kotzig, KotzigError, Outcome, Position, Question,
};
use smallvec::SmallVec;

use super::arithmetic::overflow;
use super::{Evaluated, Evaluator, mismatch};
use crate::builtin::Function;
use crate::error::{Error, Span};
use crate::game::Game;
use crate::oracle::{Census, Halt};
use crate::sequence::{Items, Sequence};
use crate::syntax::Expr;
use crate::value::Value;

fn no_board(span: Span, size: i64) -> Halt {
    let error = Error::new(span, format!("a cycle cannot have {size} vertices"));
    error
        .hint("n must be at least 1: start the range later, or leave the point out with `where`")
        .into()
}

pub(super) fn question(convention: Convention, grundy: bool, span: Span) -> Evaluated<Question> {
    match (grundy, convention) {
        (false, _) => Ok(Question::Outcome(convention)),
        (true, Convention::Normal) => Ok(Question::Grundy),
        (true, Convention::Misere) => {
            let error = Error::new(span, "a misère game has no Grundy value");
            Err(error.hint("ask for its outcome, `P` or `N`").into())
        }
    }
}

fn too_many_heaps(span: Span, heaps: impl std::fmt::Display) -> Halt {
    let error = Error::new(span, format!("a game cannot have {heaps} heaps"));
    error
        .hint(format!("it has from 0 to {}", HeapGame::MAX_HEAPS))
        .into()
}

pub(super) fn heap_game(rules: HeapRules, heaps: &[u64], span: Span) -> Evaluated {
    let game = HeapGame::new(rules, heaps.iter().copied()).map_err(|_| overflow(span))?;
    Ok(Game::normal(Position::Heaps(game)))
}

impl<'a> Evaluator<'a> {
    /// A game.
    pub fn game(&mut self, expr: &'a Expr) -> Result<Arc<Game>, Halt> {
        match self.eval(expr)? {
            Value::Game(game) => Ok(game),
            other => Err(mismatch(expr.span, "a game", &other)),
        }
    }

    /// The outcome of a game or, if `grundy` is set, its Grundy value.
    pub fn solve(&mut self, expr: &'a Expr, grundy: bool) -> Result<Answer, Halt> {
        let question = |convention| question(convention, grundy, expr.span);
        if let (Some(Value::Game(game)), Some((last, asked, answer))) =
            (self.stored(expr), &self.answered)
            && Arc::ptr_eq(last, game)
            && *asked == question(game.convention)?
        {
            return Ok(*answer);
        }
        match self.eval(expr)? {
            Value::Game(game) => {
                let question = question(game.convention)?;
                let answer = self.oracle.answer(&game.position, question);
                let answer = answer.map_err(|halt| halt.or_at(expr.span))?;
                self.answered = Some((game, question, answer));
                Ok(answer)
            }
            other => Err(mismatch(expr.span, "a game", &other)),
        }
    }

    pub(super) fn about_games(
        &mut self,
        function: Function,
        arguments: &'a [Expr],
        span: Span,
    ) -> Evaluated {
        let first = &arguments[0];
        match function {
            Function::Kotzig => self.kotzig(arguments),
            Function::ModularNim => {
                let rules = HeapRules::Modular(self.modulus(first)?);
                heap_game(rules, &self.heaps(&arguments[1..], span)?, span)
            }
            Function::Nim => heap_game(HeapRules::Nim, &self.heaps(arguments, span)?, span),
            Function::Misere => self.misere(first),
            Function::After => self.after(first, &arguments[1])?.map_err(|illegal| {
                let error = Error::new(arguments[1].span, illegal.to_string());
                error
                    .hint("every step must be legal, which `legal(g, [steps])` tells")
                    .into()
            }),
            Function::Legal => Ok(Value::Truth(self.after(first, &arguments[1])?.is_ok())),
            Function::Options => self.options(first),
            Function::Same => self.isomorphic(first, &arguments[1]).map(Value::Truth),
            Function::Grundy => {
                let value = self
                    .solve(first, true)?
                    .grundy()
                    .ok_or_else(|| overflow(span))?;
                Ok(Value::Integer(value.into()))
            }
            Function::IsP | Function::IsN => {
                let outcome = match self.assumed {
                    Some(outcome) if self.program.is_game(first) => outcome,
                    _ => self.solve(first, false)?.outcome(),
                };
                Ok(Value::Truth(
                    (outcome == Outcome::P) == (function == Function::IsP),
                ))
            }
            Function::PPositions
            | Function::MiserePPositions
            | Function::PCount
            | Function::MiserePCount => self.census(function, arguments, span),
            _ => unreachable!("{function:?} is not about games"),
        }
    }

    fn kotzig(&mut self, arguments: &'a [Expr]) -> Evaluated {
        let (steps, size) = (
            &arguments[..arguments.len() - 1],
            &arguments[arguments.len() - 1],
        );
        let (steps, n) = (self.integers(steps)?, self.integer(size)?);
        if n < 0 {
            return Err(self.negative(|| no_board(size.span, n)));
        }
        let game = u64::try_from(n)
            .ok()
            .and_then(|n| Kotzig::new(steps.iter().copied(), n).ok());
        Ok(Value::Game(Arc::new(Game {
            position: Position::Kotzig(game.ok_or_else(|| no_board(size.span, n))?),
            convention: Convention::Normal,
            written_steps: SmallVec::from_slice(&steps),
        })))
    }

    fn modulus(&mut self, expr: &'a Expr) -> Evaluated<NonZeroU64> {
        let m = self.integer(expr)?;
        u64::try_from(m)
            .ok()
            .and_then(NonZeroU64::new)
            .ok_or_else(|| {
                let error = Error::new(expr.span, format!("there is no {m}-Modular Nim"));
                error.hint("m must be at least 1").into()
            })
    }

    pub(super) fn heaps(
        &mut self,
        arguments: &'a [Expr],
        span: Span,
    ) -> Evaluated<SmallVec<[u64; 6]>> {
        let heaps = self.integers(arguments)?;
        if heaps.len() > HeapGame::MAX_HEAPS {
            return Err(too_many_heaps(span, heaps.len()));
        }
        if let Some(heap) = heaps.iter().find(|&&heap| heap < 0) {
            return Err(self.negative(|| {
                let error = Error::new(span, format!("a heap cannot hold {heap} tokens"));
                error.hint("leave the point out with `where`").into()
            }));
        }
        Ok(heaps.iter().map(|heap| heap.cast_unsigned()).collect())
    }

    fn misere(&mut self, expr: &'a Expr) -> Evaluated {
        let convention = Convention::Misere;
        match self.eval(expr)? {
            Value::Game(game) if game.convention != convention => Ok(Value::Game(Arc::new(Game {
                convention,
                ..Arc::unwrap_or_clone(game)
            }))),
            Value::Game(_) => {
                let error = Error::new(expr.span, "this game is played misère already");
                Err(error.hint("write `misere` once").into())
            }
            other => Err(mismatch(expr.span, "a game", &other)),
        }
    }

    /// The game after some steps, or why one of them is illegal.
    fn after(&mut self, game: &'a Expr, steps: &'a Expr) -> Evaluated<Result<Value, KotzigError>> {
        let (start, mut position) = self.cycle(game, "`after`")?;
        for step in self.integers(std::slice::from_ref(steps))? {
            self.spend(position.path().len() as u64, steps.span)?;
            position = match position.play(step) {
                Ok(next) => next,
                Err(illegal) => return Ok(Err(illegal)),
            };
        }
        let game = start.with_position(Position::Kotzig(position));
        Ok(Ok(Value::Game(Arc::new(game))))
    }

    /// A game that has to be Kotzig's Nim, because `user` has no meaning on heaps.
    pub(super) fn cycle(&mut self, expr: &'a Expr, user: &str) -> Evaluated<(Arc<Game>, Kotzig)> {
        let game = self.game(expr)?;
        let Position::Kotzig(position) = game.position.clone() else {
            let error = Error::new(expr.span, format!("{user} needs a game of Kotzig's Nim"));
            return Err(error.hint("this one is not played on a cycle").into());
        };
        Ok((game, position))
    }

    pub(super) fn isomorphic(&mut self, left: &'a Expr, right: &'a Expr) -> Evaluated<bool> {
        let ((g, first), (h, second)) = (self.cycle(left, "`≅`")?, self.cycle(right, "`≅`")?);
        let canonical = |game: Kotzig| game.canonical_within(self.oracle.budget());
        Ok(g.convention == h.convention && canonical(first)? == canonical(second)?)
    }

    fn census(&mut self, function: Function, arguments: &'a [Expr], span: Span) -> Evaluated {
        let m = self.modulus(&arguments[0])?;
        let heaps = self.integer(&arguments[1])?;
        let fitting = usize::try_from(heaps)
            .ok()
            .filter(|&heaps| heaps <= HeapGame::MAX_HEAPS);
        let census = Census {
            m,
            heaps: fitting.ok_or_else(|| too_many_heaps(arguments[1].span, heaps))?,
            convention: match function {
                Function::PPositions | Function::PCount => Convention::Normal,
                _ => Convention::Misere,
            },
        };
        if matches!(function, Function::PCount | Function::MiserePCount) {
            let count = self.oracle.p_count(census)?;
            return count
                .try_into()
                .map(Value::Integer)
                .map_err(|_| overflow(span));
        }
        let positions = Items::Positions(self.oracle.p_positions(census)?);
        Ok(Value::Sequence(Arc::new(Sequence::each(positions))))
    }
}
