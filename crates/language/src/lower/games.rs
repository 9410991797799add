//! Making games, and asking about them.

use modnim_checker::claim::{Bits, Formula, Game, HeapGame, Question, Sequence, Term};

use super::form::{Bounds, Form, Kind};
use super::logic::{Part, and, constant, not};
use super::numbers::bits;
use super::symbol::{NO_FORMULA, Sum, Symbol};
use super::walk::Lowerer;
use super::{Lowering, Stop};
use crate::builtin::{Function, Repetition};
use crate::syntax::Expr;

const NO_SEQUENCE: Stop = Stop::Beyond(
    "a period is proved only for `grundy(g)` or `P(g)`, where g is one heap of that size or Kotzig's Nim",
);

pub(super) fn is_p(game: Game, is_misere: bool) -> Formula {
    match is_misere {
        true => Formula::MisereP(game),
        false => Formula::P(game),
    }
}

fn grundy(game: &Game) -> Form {
    // A Grundy value is at most the number of options.
    let options = match game {
        Game::Kotzig(steps, _) => Some(steps.len()),
        Game::After(start, _) if let Game::Kotzig(steps, _) = &**start => Some(steps.len()),
        Game::Heap(HeapGame::Subtraction(amounts), _) => Some(amounts.len()),
        _ => None,
    };
    let bounds = Bounds {
        high: options.map(|count| count as i128),
        ..Bounds::from(0)
    };
    Form::atom(Term::Grundy(game.clone().into()), bounds, Kind::Plain)
}

/// The Grundy value of a sum is the nim-sum of those of its components.
fn nim_sum(components: &[Game]) -> Form {
    (components.iter()).fold(0.into(), |sum, game| bits(Bits::Xor, &sum, &grundy(game)))
}

pub(super) fn outcome(sum: &Sum) -> Lowering<Formula> {
    match (&sum.components[..], sum.is_misere) {
        (_, is_misere) if let Some(game) = &sum.for_outcomes => Ok(is_p(*game.clone(), is_misere)),
        ([game], is_misere) => Ok(is_p(game.clone(), is_misere)),
        ([first @ .., last], false) => nim_sum(first).equals(&grundy(last)),
        _ => Err(Stop::Beyond("a proof cannot follow a sum in misère play")),
    }
}

impl<'a> Lowerer<'a> {
    /// A function that makes a game or asks about one; `None` for any other.
    pub(super) fn gaming(&mut self, function: Function, arguments: &[Symbol]) -> Option<Lowering> {
        use Function::*;
        if self.moment.is_some() && (function.needs_a_solver() || matches!(function, Same | Legal))
        {
            return Some(Err(Stop::Beyond(
                "a proof needs a rule that asks about no game",
            )));
        }
        Some(match (function, arguments) {
            (Kotzig, [steps @ .., size]) => self.kotzig(steps, size),
            (Nim, heaps) => self.nim(heaps).map(Symbol::from),
            (ModularNim, [m, heaps @ ..]) => {
                (self.at_least(1, m)).and_then(|m| self.modular_nim(&m, heaps))
            }
            (Misere, [Symbol::Game(sum)]) if !sum.is_misere => Ok(Symbol::Game(Sum {
                is_misere: true,
                ..sum.clone()
            })),
            (IsP, [Symbol::Game(sum)]) => outcome(sum).map(Symbol::from),
            (IsN, [Symbol::Game(sum)]) => outcome(sum).map(|is_p| not(is_p).into()),
            (Grundy, [Symbol::Game(sum)]) if !sum.is_misere => Ok(nim_sum(&sum.components).into()),
            (Same, [Symbol::Game(g), Symbol::Game(h)]) => {
                match (&g.components[..], &h.components[..]) {
                    ([a @ Game::Kotzig(..)], [b @ Game::Kotzig(..)]) => {
                        let same = Formula::Same(a.clone(), b.clone());
                        Ok(and([constant(g.is_misere == h.is_misere), same]).into())
                    }
                    ([Game::After(..)], _) | (_, [Game::After(..)]) => {
                        Err(Stop::Beyond("`≅` is proved only for games at their start"))
                    }
                    _ => Err(Stop::NoValue),
                }
            }
            (After, [Symbol::Game(sum), steps]) => self.after(sum, steps),
            (Legal, [Symbol::Game(sum), steps]) => {
                self.opening(sum, steps).map(|it| it.legal().into())
            }
            (Misere | IsP | IsN | Grundy | Same | After | Legal, _) => Err(Stop::NoValue),
            (PPositions | MiserePPositions, [m, heaps]) => self.at_least(1, m).and_then(|m| {
                let heaps = heaps
                    .constant()?
                    .try_into()
                    .ok()
                    .filter(|&heaps| heaps <= 16);
                let is_misere = function == MiserePPositions;
                Ok(Symbol::Positions(heaps.ok_or(Stop::NoValue)?, m, is_misere))
            }),
            (PCount | MiserePCount, _) => Err(Stop::Beyond("a proof cannot count positions")),
            (Wins, _) => self.wins().map(Symbol::from),
            _ if function.is_about_play() => self.view(function, arguments),
            (Options, _) => Err(NO_FORMULA),
            _ => return None,
        })
    }

    fn kotzig(&mut self, steps: &[Symbol], size: &Symbol) -> Lowering {
        if self.scope.is_option {
            return Err(Stop::Beyond("a proof cannot follow a move to Kotzig's Nim"));
        }
        let mut terms = Vec::new();
        for step in self.spread(steps)? {
            terms.push(self.integer(&step)?.term());
        }
        Ok(Game::Kotzig(terms, self.at_least(1, size)?.term()).into())
    }

    /// A game that is no sum, and whether it is played misère.
    pub(super) fn single_game(&mut self, expr: &'a Expr, grundy: bool) -> Lowering<(Game, bool)> {
        match self.lower(expr)? {
            Symbol::Game(mut sum) if sum.components.len() == 1 => {
                let other = sum.for_outcomes.filter(|_| !grundy);
                Ok((
                    other.map_or(sum.components.remove(0), |game| *game),
                    sum.is_misere,
                ))
            }
            Symbol::Game(_) => Err(Stop::Beyond(
                "prove the Grundy values of each part of a sum",
            )),
            Symbol::Choice(_) => Err(Stop::Beyond("prove one of its cases at a time")),
            _ => Err(Stop::NoValue),
        }
    }

    /// The sequence that `period(n: body)` speaks of.
    pub(super) fn sequence(&mut self, body: &'a Expr) -> Lowering<Sequence> {
        let outer = self.scope.names.len();
        let variable = self.variable("n", Bounds::from(0), Kind::Plain).term();
        let sequence = self.sequence_in(&variable, body, 0);
        self.scope.names.truncate(outer);
        sequence
    }

    fn sequence_in(&mut self, variable: &Term, body: &'a Expr, from: i64) -> Lowering<Sequence> {
        let (Term::Var(name), start) = (variable, self.scope.gaps.len()) else {
            return Err(NO_SEQUENCE);
        };
        let n = Form::atom(variable.clone(), Bounds::from(from.into()), Kind::Plain);
        let (question, game) = match self.with(n.into(), |this| this.lower(body))? {
            Symbol::Truth(formula) => match (not(formula.clone()), formula) {
                (Formula::P(game), _) | (_, Formula::P(game)) => (Question::Normal, game),
                (Formula::MisereP(game), _) | (_, Formula::MisereP(game)) => {
                    (Question::Misere, game)
                }
                _ => return Err(NO_SEQUENCE),
            },
            Symbol::Number(form) => match (form.term(), form.denominator()) {
                (Term::Grundy(game), 1) => (Question::Grundy, *game),
                _ => return Err(NO_SEQUENCE),
            },
            _ => return Err(NO_SEQUENCE),
        };
        if let (Game::Kotzig(_, size), 0) = (&game, from) {
            self.scope.gaps.truncate(start);
            let size = super::family::linear(size, name).ok_or(NO_SEQUENCE)?;
            return self.sequence_in(variable, body, super::family::least_valid(size, 1));
        }
        let mut gaps = self.scope.gaps[start..].iter();
        if gaps.any(|gap| Part::Formula(&gap.when).mentions(name)) {
            self.scope.gaps.truncate(start);
            return Err(NO_SEQUENCE);
        }
        Ok(Sequence {
            variable: name.clone(),
            from,
            question,
            game,
        })
    }

    pub(super) fn repetition(&mut self, what: Repetition, body: &'a Expr) -> Lowering {
        let sequence = Box::new(self.sequence(body)?);
        let (term, least) = match what {
            Repetition::Period => (Term::Period(sequence), 1),
            Repetition::Preperiod => (Term::Preperiod(sequence), 0),
            Repetition::Saltus => (Term::Saltus(sequence), 0),
        };
        Ok(Form::atom(term, Bounds::from(least), Kind::Plain).into())
    }
}
