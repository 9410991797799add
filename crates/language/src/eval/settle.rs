//! Where the evaluator meets proofs: claims for all values of a parameter, and periods.

use std::sync::Arc;

use modnim_checker::claim::{Game, HeapGame, Question, Rule, Sequence, Term};
use modnim_checker::{Subject, Theorem};
use modnim_solver::{Answer, Outcome};

use super::arithmetic::overflow;
use super::{Evaluated, Evaluator, Explanation};
use crate::builtin::{Function, Repetition};
use crate::datum::Datum;
use crate::error::{Error, Span};
use crate::limits::descend;
use crate::lower::{Finding, Goal, Method, NoGames, kotzig_subject, sequence};
use crate::oracle::Halt;
use crate::points::Point;
use crate::rules::RuleName;
use crate::syntax::{Expr, Node};
use crate::value::Value;

/// What became of a claim over all values of a parameter.
#[derive(Clone, Debug)]
pub enum Settled {
    /// It is true for all of them, given these theorems.
    Holds(Vec<Arc<Theorem>>),
    /// It is false at this point, and true at every lower value of the parameter.
    Fails(Point, Box<Explanation>),
    /// It is true below this point, and what stands in the way there is this.
    Open(Point, Halt),
}

/// Whether `expr` reads that local. A definition can only through its arguments.
fn mentions(expr: &Expr, local: usize) -> bool {
    matches!(expr.node, Node::Local(index) if index == local)
        || (expr.node.children().iter()).any(|part| descend(|| mentions(part, local)))
}

impl<'a> Evaluator<'a> {
    /// Decides `claim`, wherever `hypothesis` is true, for the parameter at `place` from the lower end
    /// of its `range` up. [`Goal`] does the same for several parameters.
    pub fn settle(
        &mut self,
        point: &[Datum],
        place: usize,
        range: &'a Expr,
        hypothesis: Option<&'a Expr>,
        claim: &'a Expr,
    ) -> Settled {
        let Some(range) = range.open_range() else {
            let error = Error::new(range.span, "this range has no lower end to start from");
            return Settled::Open(point.into(), Halt::Unproved(error));
        };
        let goal = Goal::along(
            self.program,
            point.len(),
            place,
            Some(range),
            hypothesis,
            claim,
        );
        match goal.settle(point, self.oracle) {
            Finding::Proved(accepted) => {
                let theorems = accepted.iter().flat_map(|it| it.certified.theorems());
                Settled::Holds(theorems.cloned().collect())
            }
            Finding::Fails(point, explanation) => Settled::Fails(point, explanation),
            Finding::Open(point, halt) => Settled::Open(point, halt),
        }
    }

    /// Checks that there is a theorem on the file's `game`, a family of Kotzig's Nim. With no game,
    /// the error is at `claim`.
    pub fn certify(
        &mut self,
        point: &[Datum],
        place: usize,
        game: Option<&'a Expr>,
        claim: &'a Expr,
    ) -> Result<(), Halt> {
        let unproved = |why: String| Halt::Unproved(Error::new(game.unwrap_or(claim).span, why));
        let game = game.filter(|_| place < point.len());
        let game = game.ok_or_else(|| unproved("no family of games is asked about".into()))?;
        let (subject, from) = self.subject(point, place, game, false)?;
        (self.oracle.theorem(&subject, from)?.map(drop)).map_err(unproved)
    }

    /// What there is to prove about `game`, a family of Kotzig's Nim that is linear in the parameter
    /// at `place`: the subject, and the least parameter ≥ 1 for which the game exists.
    pub fn subject(
        &mut self,
        point: &[Datum],
        place: usize,
        game: &'a Expr,
        grundy: bool,
    ) -> Result<(Subject, i64), Halt> {
        let goal = Goal::along(self.program, point.len(), place, None, None, game);
        let (lowered, found, question) =
            goal.lower_game(point, grundy, Method::Periods, self.oracle)?;
        kotzig_subject(&found, question, &lowered.claim.variables[0]).ok_or_else(|| {
            if let Game::After(start, step) = &found
                && kotzig_subject(start, question, &lowered.claim.variables[0]).is_some()
            {
                let error = format!("{step} is not a step of this game on every board");
                return Halt::Error(Error::new(game.span, error).hint("name one of its steps"));
            }
            let error = Error::new(
                game.span,
                "this needs Kotzig's Nim, with steps and a size that are linear in the parameter, with integer coefficients",
            );
            Halt::Unproved(error.hint("prove one case at a time, putting `2m` or `2m+1` for `n`"))
        })
    }

    /// The value of `expr`, with `locals` as the variables that are bound around it.
    pub(crate) fn value_with(&mut self, locals: Vec<Value>, expr: &'a Expr) -> Evaluated {
        (self.locals, self.frame) = (locals, 0);
        self.eval(expr)
    }

    /// Explains `claim`, which is known to be false, where the file's game may be too large to solve.
    /// If the claim is true for only one outcome, the game has the other.
    pub(crate) fn explain_far_out(&mut self, claim: &'a Expr) -> Explanation {
        let mut explanation = self.explain(claim);
        for (outcome, other) in [(Outcome::P, Outcome::N), (Outcome::N, Outcome::P)] {
            self.forget();
            self.assumed = Some(other);
            if explanation.answer.is_none() && matches!(self.truth(claim), Ok(true)) {
                self.forget();
                self.assumed = Some(outcome);
                explanation = self.explain(claim);
                explanation.answer = Some(Answer::Outcome(outcome));
                explanation.expected = Some(other);
            }
        }
        self.assumed = None;
        explanation
    }

    /// The sequence of `period(n: body)` if it is plainly that of a subtraction game on a heap of n.
    /// Lowering gives the same, but takes longer than the proof of such a period.
    fn plain_sequence(&mut self, body: &'a Expr) -> Evaluated<Option<Sequence>> {
        use Function::{Grundy, IsN, IsP, Misere};
        let Node::Call(function, of) = &body.node else {
            return Ok(None);
        };
        let (question, game) = match (function, of.first().map(|game| &game.node)) {
            (Grundy, Some(game)) => (Question::Grundy, game),
            (IsP | IsN, Some(Node::Call(Misere, of))) => (Question::Misere, &of[0].node),
            (IsP | IsN, Some(game)) => (Question::Normal, game),
            _ => return Ok(None),
        };
        let Node::Rule(RuleName::Tuned(tuned), settings, arguments) = game else {
            return Ok(None);
        };
        let (n, bound) = (self.locals.len() - self.frame, self.locals.len());
        let (settings, heap) = arguments.split_at(*settings);
        let is_plain = tuned.name == "subtraction"
            && matches!(heap, [Expr { node: Node::Local(local), .. }] if *local == n)
            && !settings.iter().any(|setting| mentions(setting, n));
        if !is_plain {
            return Ok(None);
        }
        self.locals.push(Value::Integer(0));
        let amounts = self.integers(settings);
        self.locals.truncate(bound);
        let mut amounts = match amounts {
            Ok(amounts) if amounts.iter().all(|&amount| amount > 0) => {
                Vec::from_iter(amounts.iter().map(|amount| amount.cast_unsigned()))
            }
            // Lowering says what is wrong.
            Ok(_) | Err(Halt::Error(_)) => return Ok(None),
            Err(halt) => return Err(halt),
        };
        amounts.sort_unstable();
        amounts.dedup();
        Ok(Some(Sequence {
            variable: "n".into(),
            from: 0,
            question,
            game: Game::Heap(HeapGame::Subtraction(amounts), Term::var("n")),
        }))
    }

    fn lowered_sequence(&self, body: &'a Expr) -> Evaluated<(Sequence, Vec<Rule>)> {
        let known = [&self.parameters[..], &self.locals[self.frame..]];
        match sequence(self.program, self.oracle.budget(), known, body) {
            // The file is at fault if the game is no game even for a large n.
            Err(halt @ Halt::Unproved(_)) => {
                let oracle = NoGames(self.oracle.budget());
                let mut evaluator = Evaluator::new(self.program, &oracle);
                evaluator.parameters.clone_from(&self.parameters);
                let locals = [known[1], &[Value::Integer(1000)]].concat();
                Err(match evaluator.value_with(locals, body) {
                    Err(error @ Halt::Error(_)) => error,
                    _ => halt,
                })
            }
            found => found,
        }
    }

    /// `period(n: body)` and its kin.
    pub(super) fn repetition(&mut self, what: Repetition, body: &'a Expr, span: Span) -> Evaluated {
        let (sequence, rules) = match self.plain_sequence(body)? {
            Some(sequence) => (sequence, Vec::new()),
            None => self.lowered_sequence(body)?,
        };
        let repeats = self.oracle.repeats(&sequence, &rules)?;
        let repeats = repeats.map_err(|why| Halt::Unproved(Error::new(span, why)))?;
        let number = match what {
            Repetition::Period => repeats.period,
            Repetition::Preperiod => repeats.preperiod,
            Repetition::Saltus => repeats.saltus,
        };
        Ok(Value::Integer(
            number.try_into().map_err(|_| overflow(span))?,
        ))
    }
}
