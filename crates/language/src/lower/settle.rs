//! From a goal to what the checker says of it, and back to the parameters.

use modnim_checker::claim::{Argument, Claim, Evidence, Formula, Game, Numerals, Question, Term};
use modnim_checker::{Checker, Limits};

use super::decision::{Accepted, Decision, Method};
use super::goal::{Goal, Lowered, Role, parts, questions};
use super::logic::{Part, and, known, not};
use super::oracles::Nearby;
use crate::datum::Datum;
use crate::error::{Error, Span};
use crate::eval::{Evaluator, Explanation};
use crate::oracle::{Halt, Oracle};
use crate::points::{Point, Points};
use crate::syntax::{Connective, Expr, Node};
use crate::value::Value;

/// What stands in a case for a parameter that is not fixed.
static UNKNOWN: Expr = Expr {
    node: Node::Constant(Value::Integer(0)),
    span: Span::NOWHERE,
    height: 1,
};

/// The memory for showing that a condition holds only finitely often. No clock takes part, so the
/// answer is the same on every machine.
const FINITENESS_MEMORY: usize = 16 << 20;

/// What became of one case of a [`Goal`].
#[derive(Clone, Debug)]
pub enum Finding {
    /// The checker has accepted the very claim that the case was lowered to, and then the claims
    /// that it has a value everywhere.
    Proved(Vec<Accepted>),
    /// It is false at this point, and true at every earlier one of the case.
    Fails(Point, Box<Explanation>),
    /// It is true before this point, and what stands in the way there is this.
    Open(Point, Halt),
}

fn suits_periods(claim: &Claim) -> bool {
    let is_quantifier = |part| {
        matches!(
            part,
            Part::Formula(Formula::Exists(..) | Formula::Forall(..))
        )
    };
    claim.variables.len() <= 1 && !parts(claim).any(is_quantifier)
}

fn is_on_a_cycle(claim: &Claim) -> bool {
    questions(claim).any(|(game, _)| matches!(game, Game::Kotzig(..) | Game::After(..)))
}

/// Whether `claim` has a part that only lemmas follow.
fn needs_lemmas(claim: &Claim) -> bool {
    parts(claim).any(|part| {
        matches!(
            part,
            Part::Formula(Formula::Wins(_)) | Part::Term(Term::Gcd(..) | Term::Reduced(..))
        )
    })
}

/// Decides `claim`, and makes sure that a token is for no other.
fn decide(oracle: &dyn Oracle, claim: &Claim, method: Method) -> Result<Decision, Halt> {
    let (is_on_a_cycle, suits_periods) = (is_on_a_cycle(claim), suits_periods(claim));
    let decision = match method {
        _ if needs_lemmas(claim) || is_on_a_cycle && !suits_periods => {
            oracle.decide(claim, Method::Lemmas)?
        }
        Method::Periods if !suits_periods => {
            Decision::Unsuited("periods follow one parameter".into())
        }
        _ => match oracle.decide(claim, method)? {
            Decision::Unsuited(why) | Decision::OutOfReach(why) if is_on_a_cycle => {
                match oracle.decide(claim, Method::Lemmas)? {
                    Decision::Unsuited(_) => Decision::OutOfReach(why),
                    decision => decision,
                }
            }
            decision => decision,
        },
    };
    Ok(match decision {
        Decision::Holds(accepted) if accepted.certified.claim() != claim => {
            Decision::OutOfReach("the certificate proves another claim".into())
        }
        Decision::Unsuited(why) if method == Method::Numerals || is_on_a_cycle => {
            Decision::OutOfReach(why)
        }
        decision => decision,
    })
}

/// Why a method gave up on a case.
enum Setback {
    Unsuited,
    Halt(Halt),
}

impl From<Halt> for Setback {
    fn from(halt: Halt) -> Self {
        Setback::Halt(halt)
    }
}

impl<'a> Goal<'a> {
    /// One point for each choice of the parameters that are fixed in a proof, given all `ranges`.
    /// The other parameters are 0 in it.
    pub fn cases(&self, ranges: &'a [Expr]) -> Points<'a> {
        let ranges = ranges.iter().zip(&self.roles);
        Points::new(ranges.map(|(range, role)| match role {
            Role::Fixed => range,
            _ => &UNKNOWN,
        }))
    }

    /// Decides the claim for one of the [`cases`](Self::cases).
    pub fn settle(&self, case: &[Datum], oracle: &dyn Oracle) -> Finding {
        let mut halt = Halt::Pending;
        for method in [Method::Periods, Method::Numerals] {
            match self.settle_by(case, method, oracle) {
                Ok(finding) => return finding,
                Err(Setback::Unsuited) => continue,
                Err(Setback::Halt(met)) => halt = met,
            }
            break;
        }
        let first = self.point(case, None, oracle);
        Finding::Open(first.unwrap_or_default(), halt)
    }

    fn settle_by(
        &self,
        case: &[Datum],
        method: Method,
        oracle: &dyn Oracle,
    ) -> Result<Finding, Setback> {
        let lowered = self.lower(case, method, oracle.budget())?;
        // `Ok` with the token, or `Err` with the least counterexample.
        let ask = |claim: &Claim, part: Span| match decide(oracle, claim, method)? {
            Decision::Holds(accepted) => Ok(Ok(*accepted)),
            Decision::False(values) => Ok(Err(values)),
            Decision::Unsuited(_) => Err(Setback::Unsuited),
            Decision::OutOfReach(why) => {
                let hint = "without `prove`, the claim is checked over its range";
                Err(Halt::Unproved(Error::new(part, why).hint(hint)).into())
            }
        };
        // These are about no game, as a rule, so whichever method suits them will do.
        let ask_aside = |claim: &Claim, part: Span| match ask(claim, part) {
            Err(Setback::Unsuited) if questions(claim).next().is_none() => {
                match decide(oracle, claim, Method::Numerals)? {
                    Decision::Holds(accepted) => Ok(Ok(*accepted)),
                    Decision::False(values) => Ok(Err(values)),
                    _ => Err(Setback::Unsuited),
                }
            }
            answer => answer,
        };
        let mut sides = Vec::new();
        for (condition, reason) in &lowered.conditions {
            let accepted = ask_aside(condition, reason.span)?;
            sides.push(accepted.map_err(|_| Halt::Unproved(reason.clone()))?);
        }
        let subject = self
            .program
            .definition("game")
            .filter(|_| self.program.uses(self.claim).game.is_some());
        let subject = subject.and_then(|game| self.program.reference(game));
        let subject = subject.map_or(self.claim.span, |game| game.span);
        let point = |values: &[u128]| self.point(case, Some((&lowered, values)), oracle);

        if let (Some(gap), Some(wholeness)) = (&lowered.gap, lowered.wholeness()) {
            let reason = Halt::Unproved(gap.reason.clone());
            if known(&gap.when) == Some(true) && gap.is_beyond {
                return Err(reason.into());
            }
            match ask_aside(&wholeness, gap.reason.span)? {
                Ok(accepted) => sides.push(accepted),
                Err(first) => {
                    let earlier = match ask(&lowered.outside_the_gap(), subject) {
                        Ok(accepted) => accepted.err().filter(|values| *values < first),
                        Err(Setback::Halt(_)) if gap.is_beyond => return Err(reason.into()),
                        Err(setback) => return Err(setback),
                    };
                    return Ok(match earlier {
                        Some(values) => self.refuted(point(&values)?, oracle),
                        None => self.stopped(point(&first)?, reason, oracle),
                    });
                }
            }
        }
        Ok(match ask(&lowered.claim, subject)? {
            Ok(accepted) => Finding::Proved([accepted].into_iter().chain(sides).collect()),
            Err(values) => self.refuted(point(&values)?, oracle),
        })
    }

    /// What the evaluator makes of the hypothesis and the claim at `point`.
    fn truth<'e>(&self, evaluator: &mut Evaluator<'e>, point: &[Datum]) -> Result<bool, Halt>
    where
        'a: 'e,
    {
        evaluator.at(point);
        let applies = self.hypothesis.map_or(Ok(true), |it| evaluator.truth(it))?;
        Ok(!applies || evaluator.truth(self.claim)?)
    }

    /// The checker has found the claim false at `point`.
    fn refuted(&self, point: Point, oracle: &dyn Oracle) -> Finding {
        let nearby = Nearby(oracle);
        let mut evaluator = Evaluator::new(self.program, &nearby);
        if let Ok(true) = self.truth(&mut evaluator, &point) {
            let message = "the proof and the evaluator disagree here, which is a bug in modnim";
            return Finding::Open(point, Halt::Unproved(Error::new(self.claim.span, message)));
        }
        let explanation = evaluator.at(&point).explain_far_out(self.claim);
        Finding::Fails(point, explanation.into())
    }

    /// `point` is the first in a gap. The file is at fault only if this one point shows it.
    fn stopped(&self, point: Point, reason: Halt, oracle: &dyn Oracle) -> Finding {
        match self.truth(&mut Evaluator::new(self.program, &Nearby(oracle)), &point) {
            Ok(false) => self.refuted(point, oracle),
            Err(error @ Halt::Error(_)) => Finding::Open(point, error),
            _ => Finding::Open(point, reason),
        }
    }

    /// The point at which the variables of `found` have its values, or else the first of the case.
    pub fn point(
        &self,
        case: &[Datum],
        found: Option<(&Lowered, &[u128])>,
        oracle: &dyn Oracle,
    ) -> Result<Point, Halt> {
        let too_far = || {
            Halt::Unproved(Error::new(
                self.claim.span,
                "a proof fails, but only beyond 2^63",
            ))
        };
        let mut evaluator = Evaluator::new(self.program, oracle);
        let (mut point, mut variables) = (Point::new(), 0..);
        for (role, fixed) in self.roles.iter().zip(case) {
            evaluator.at(&point);
            let range = match *role {
                Role::Fixed => Err(fixed.clone()),
                Role::Unbounded(range) => Ok(range),
                Role::Dependent(expr) => match expr.open_range() {
                    Some(range) => Ok(range),
                    None => Err(evaluator.datum(expr)?),
                },
            };
            let range = match range {
                Ok(range) => range,
                Err(value) => {
                    point.push(value);
                    continue;
                }
            };
            let mut integer = |expr| evaluator.datum(expr)?.integer().ok_or_else(too_far);
            let low = integer(range.low)?;
            let mut next = || -> Result<Datum, Halt> {
                let Some(((lowered, values), variable)) = found.zip(variables.next()) else {
                    return Ok(low.into());
                };
                let value = i64::try_from(values[variable]).ok();
                let start = if lowered.offsets[variable] { low } else { 0 };
                Ok(value
                    .and_then(|it| it.checked_add(start))
                    .ok_or_else(too_far)?
                    .into())
            };
            point.push(match range.tuple {
                Some((size, _)) => (0..integer(size)?)
                    .map(|_| next())
                    .collect::<Result<_, _>>()?,
                None => next()?,
            });
        }
        Ok(point)
    }

    /// The premises of the `=>` that the claim is, or is an `and` of.
    pub fn premises(&self) -> Vec<&'a Expr> {
        let (mut premises, mut waiting) = (Vec::new(), vec![self.claim]);
        while let Some(part) = waiting.pop() {
            match &part.node {
                Node::Logic(Connective::And, sides) => waiting.extend(sides.iter().rev()),
                Node::Logic(Connective::Implies, sides) => premises.push(&sides[0]),
                _ => {}
            }
        }
        premises
    }

    /// Whether it can be shown that only finitely many points of `case` meet the hypothesis and
    /// `premise`. Games are followed only by their periods.
    pub fn is_finite(
        &self,
        case: &[Datum],
        premise: Option<&'a Expr>,
        oracle: &dyn Oracle,
    ) -> bool {
        let lower = |method| {
            let lowered = self.lower_with(case, method, oracle.budget(), |lowerer| {
                let is_met = premise.map_or(Ok(Formula::TRUE), |it| lowerer.truth(it))?;
                // No bound that a file can state lies further out.
                let is_near = |name: &String| Formula::Le(Term::var(name), Term::Int(i64::MAX));
                Ok(super::logic::or([
                    not(is_met),
                    and(lowerer.scope.names.iter().map(is_near)),
                ]))
            });
            let is_whole = |it: &Lowered| it.gap.as_ref().is_none_or(|gap| !gap.is_beyond);
            lowered.ok().filter(is_whole).map(|it| it.outside_the_gap())
        };
        match lower(Method::Periods).map(|claim| decide(oracle, &claim, Method::Periods)) {
            Some(Ok(Decision::Unsuited(_))) => {}
            decision => return matches!(decision, Some(Ok(Decision::Holds(_)))),
        }
        let claim = lower(Method::Numerals).filter(|claim| questions(claim).next().is_none());
        claim.is_some_and(|claim| {
            let budget = oracle.budget();
            let evidence = Evidence::Numerals(Numerals::Base(2), Vec::new());
            let limits = Limits {
                memory: FINITENESS_MEMORY,
                stop: &|| budget.check().is_err(),
            };
            (Checker::default().check_argument(&Argument { claim, evidence }, &[], &limits)).is_ok()
        })
    }

    /// What there is to prove about the game that stands in place of the claim: the claim that it
    /// is P, which gives its variables and rules, then the game and the question.
    pub fn lower_game(
        &self,
        case: &[Datum],
        grundy: bool,
        method: Method,
        oracle: &dyn Oracle,
    ) -> Result<(Lowered, Game, Question), Halt> {
        let mut found = None;
        let lowered = self.lower_with(case, method, oracle.budget(), |lowerer| {
            let (game, is_misere) = lowerer.single_game(self.claim, grundy)?;
            found = Some((game.clone(), is_misere));
            Ok(super::games::is_p(game, is_misere))
        })?;
        let gap = lowered
            .gap
            .as_ref()
            .filter(|gap| gap.is_beyond || found.is_none());
        let (Some((game, is_misere)), None) = (found, gap) else {
            let reason = gap.map_or(Error::new(self.claim.span, "it is no game"), |it| {
                it.reason.clone()
            });
            // The file is at fault if the first point shows it.
            let first = self.point(case, None, oracle)?;
            return Err(
                match Evaluator::new(self.program, oracle)
                    .at(&first)
                    .game(self.claim)
                {
                    Err(error @ Halt::Error(_)) if !gap.is_some_and(|gap| gap.is_beyond) => error,
                    _ => Halt::Unproved(reason),
                },
            );
        };
        for (condition, reason) in &lowered.conditions {
            if !matches!(
                decide(oracle, condition, Method::Numerals)?,
                Decision::Holds(_)
            ) {
                return Err(Halt::Unproved(reason.clone()));
            }
        }
        let question = match (grundy, is_misere) {
            (true, true) => {
                let error = Error::new(self.claim.span, "a misère game has no Grundy value");
                return Err(error.hint("ask for its outcome, `P` or `N`").into());
            }
            (true, false) => Question::Grundy,
            (false, true) => Question::Misere,
            (false, false) => Question::Normal,
        };
        Ok((lowered, game, question))
    }
}
