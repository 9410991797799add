//! Why a claim is false at a point.

use modnim_solver::strategy::Refutation;
use modnim_solver::{Answer, Outcome};

use super::Evaluator;
use crate::datum::Datum;
use crate::error::Span;
use crate::game::Game;
use crate::syntax::{Connective, Expr, Node};
use crate::value::Value;

/// What a reader needs in order to see that a claim is false.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Explanation {
    /// The file's game at the point.
    pub game: Option<Game>,
    /// What that game gave.
    pub answer: Option<Answer>,
    /// The outcome that would have made the claim true.
    pub expected: Option<Outcome>,
    /// The part of the claim that is false and, if it has two sides, what each of them is.
    pub parts: Vec<(Span, String)>,
    /// The game that beats the strategy.
    pub refutation: Option<Refutation>,
}

impl<'a> Evaluator<'a> {
    /// Explains `claim`, which was just found false. What cannot be worked out is left out.
    pub fn explain(&mut self, claim: &'a Expr) -> Explanation {
        let mut explanation = Explanation::default();
        let mut culprit = claim;
        while let Node::Logic(Connective::And, sides) = &culprit.node {
            let left_holds = self.truth(&sides[0]).unwrap_or(false);
            culprit = &sides[usize::from(left_holds)];
        }
        for part in culprit.sides().map_or(vec![culprit], Vec::from) {
            if let (false, Some(text)) =
                (matches!(part.node, Node::Constant(_)), self.describe(part))
            {
                explanation.parts.push((part.span, text));
            }
        }
        explanation.refutation = self.refutation(claim.span);

        let program = self.program;
        let Some(game) = program
            .definition("game")
            .and_then(|game| program.definitions[game].body.as_ref())
        else {
            return explanation;
        };
        explanation.game = match self.eval(game) {
            Ok(Value::Game(game)) => Some(Game::clone(&game)),
            _ => None,
        };
        explanation.answer = self.solve(game, program.uses(claim).grundy).ok();
        if let Some(Answer::Outcome(outcome)) = explanation.answer {
            self.forget();
            self.assumed = Some(if outcome == Outcome::P {
                Outcome::N
            } else {
                Outcome::P
            });
            explanation.expected = self.assumed.filter(|_| self.truth(claim).unwrap_or(false));
            self.assumed = None;
            self.forget();
        }
        explanation
    }

    /// The value of `expr` as text.
    fn describe(&mut self, expr: &'a Expr) -> Option<String> {
        let value = match self.eval(expr).ok()? {
            Value::Game(game) => return Some(game.to_string()),
            Value::Surd(surd) => return Some(surd.to_string()),
            other => self.held(other, expr.span).ok()?,
        };
        Some(Datum::new(value)?.to_string())
    }
}
