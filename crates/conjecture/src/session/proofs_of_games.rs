//! What can be proved of a family of games when no claim is given.

use std::sync::Arc;

use modnim_checker::Periodicity;
use modnim_checker::claim::{Claim, Formula, Game, Question, Sequence, Term};
use modnim_language::{
    Datum, Decision, Evaluator, Goal, Halt, Lowered, Method, Oracle, Point, Points, Source,
};
use modnim_prover::numerals::{self, Classification};
use modnim_prover::{Proof, Unproved};

use super::Session;
use super::verify::obstacle;
use crate::conjecture::{Conjecture, Subject};
use crate::diagnostic::Diagnostic;
use crate::report::Certification;
use crate::statement::Statement;

/// A result, or why there is no proof. The outer error is a fault of the input.
pub(super) type Attempt<T> = Result<Result<T, String>, Diagnostic>;

/// The answers for a game on one heap, for every size.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Repetition {
    /// What is asked of the game.
    pub question: Question,
    /// The answers, with their least period.
    pub answers: Arc<Periodicity>,
    /// The proof that the period, its start and its saltus are those.
    pub certification: Certification,
}

/// How a family of games is best settled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FamilyKind {
    /// Kotzig's Nim, by [`Session::prove`].
    Cycle,
    /// One heap whose size is the one parameter, by [`Session::repetition`].
    OneHeap,
    /// Any other, by [`Session::automaton`].
    Other,
}

/// The game of a table with the parameters at `places` unbounded, at each value of the others.
pub(super) struct Family<'c> {
    table: &'c Conjecture,
    goal: Goal<'c>,
}

impl<'c> Family<'c> {
    pub(super) fn new(table: &'c Conjecture, places: &[usize]) -> Result<Self, String> {
        let Subject::Game(game) = &table.subject else {
            return Err("only a game can be settled with no claim".into());
        };
        let goal = Goal::new(
            &table.program,
            &table.ranges,
            places,
            table.hypothesis.as_ref(),
            game,
        );
        let goal = goal.ok_or("its ranges have no lower ends to start from")?;
        Ok(Family { table, goal })
    }

    pub(super) fn lower(
        &self,
        case: &[Datum],
        method: Method,
        oracle: &dyn Oracle,
    ) -> Attempt<(Lowered, Game, Question)> {
        let lowered = (self.goal).lower_game(case, self.table.has_grundy_values(), method, oracle);
        lowered.map(Ok).or_else(|halt| self.reason(halt))
    }

    fn reason<T>(&self, halt: Halt) -> Attempt<T> {
        Ok(Err(obstacle(self.table, &[], halt)?.reason))
    }
}

/// The name of the one variable, if it is the size of the one heap of `game`.
fn heap_of(game: &Game) -> Option<&String> {
    match game {
        Game::Heap(_, Term::Var(name)) => Some(name),
        Game::Rule(position) => match &position.arguments[..] {
            [Term::Var(name)] => Some(name),
            _ => None,
        },
        _ => None,
    }
}

impl Session {
    /// The table of `game` with the same `range` for each of the names that it depends on.
    pub fn family(
        &self,
        game: &str,
        range: &dyn Fn(usize) -> String,
    ) -> Result<Conjecture, Diagnostic> {
        let over = |names: &[String]| {
            let range = |name: &String| (name.clone(), range(names.len()));
            self.rules.conjecture(Statement {
                game: Some(game.to_owned()),
                ranges: names.iter().map(range).collect(),
                ..Statement::default()
            })
        };
        let mut names = Source { id: 0, text: game }.names().unwrap_or_default();
        names.retain(|name| !self.rules.define(name));
        // Only parsing tells them from the names that the game binds, as in a `sum`.
        let table = over(&names)?;
        let Subject::Game(expr) = &table.subject else {
            return Ok(table);
        };
        let used = table.program.uses(expr).parameters.into_iter();
        // The sign of `±` comes after the names, and is not one of them.
        over(&Vec::from_iter(
            used.filter_map(|(place, _)| names.get(place).cloned()),
        ))
    }

    /// The kind of the game of `table`, with all the parameters of its ranges unbounded.
    pub fn kind_of(&self, table: &Conjecture) -> FamilyKind {
        let asker = self.scheduler.asker();
        let places = Vec::from_iter(0..table.statement().ranges.len());
        let case = vec![Datum::from(1); table.parameters().len()];
        let lowered =
            Family::new(table, &places).map(|it| it.lower(&case, Method::Periods, &asker));
        match lowered {
            Ok(Ok(Ok((_, Game::Kotzig(..) | Game::After(..), _)))) => FamilyKind::Cycle,
            Ok(Ok(Ok((lowered, game, _))))
                if places.len() == 1
                    && heap_of(&game).is_some()
                    && asker.proofs().has_windows(&game, &lowered.claim.rules) =>
            {
                FamilyKind::OneHeap
            }
            _ => FamilyKind::Other,
        }
    }

    /// Settles `game`, a family of Kotzig's Nim with one parameter, from its least valid value ≥ 1 up.
    /// A game with `±` gives two results, that for − first. An inner error says why there is no proof.
    pub fn prove(
        &self,
        game: &str,
        grundy: bool,
    ) -> Result<Vec<Result<Proof, String>>, Diagnostic> {
        let table = self.family(game, &|_| "1".to_owned())?;
        let names = Vec::from_iter(table.statement().ranges.iter().map(|(name, _)| &**name));
        let (Subject::Game(expr), [name]) = (&table.subject, &names[..]) else {
            let found = if names.is_empty() {
                "none".to_owned()
            } else {
                names.join(", ")
            };
            let error = Diagnostic::new(format!(
                "a family of Kotzig's Nim to prove has one parameter, and this has {found}"
            ));
            return Err(error.with_hint(
                "write it like `Γ(3, 5; n)` or `Γ(1, a; 3a+1)`; a conjecture file may have more",
            ));
        };
        let asker = self.scheduler.asker();
        let mut evaluator = Evaluator::new(&table.program, asker.immediate());
        let mut points = Points::new(&table.ranges);
        let points: Vec<Point> = std::iter::from_fn(|| points.next(&mut evaluator).ok()?).collect();
        let prove = |point: Point| match evaluator.subject(&point, 0, expr, grundy) {
            Ok((subject, from)) => {
                match (self.scheduler.prover()).prove(&subject, name, from, asker.budget()) {
                    Err(why @ Unproved::NoBoard) => Err(Diagnostic::new(why)),
                    proof => Ok(proof.map_err(|why| why.to_string())),
                }
            }
            Err(halt) => Ok(Err(obstacle(&table, &[], halt)?.reason)),
        };
        points.into_iter().map(prove).collect()
    }

    /// Settles the game of `table` at `point` by a window, where the parameter at `place` is the size
    /// of its one heap. An inner error says why there is no proof.
    pub fn repetition(
        &self,
        table: &Conjecture,
        point: &[Datum],
        place: usize,
    ) -> Attempt<Repetition> {
        let asker = self.scheduler.asker();
        let family = match Family::new(table, &[place]) {
            Ok(family) => family,
            Err(why) => return Ok(Err(why)),
        };
        let (lowered, game, question) = match family.lower(point, Method::Periods, &asker)? {
            Ok(lowered) => lowered,
            Err(why) => return Ok(Err(why)),
        };
        let name = &table.parameters()[place];
        let is_plain = lowered.claim.variables.len() == 1 && !lowered.is_shifted();
        let Some(variable) = heap_of(&game).filter(|_| is_plain).cloned() else {
            return Ok(Err(format!("it is not one heap of exactly {name} tokens")));
        };
        let rules = lowered.claim.rules;
        let (proofs, budget) = (asker.proofs(), asker.budget());
        let find = || proofs.periodicity(&game, question, &rules, budget);
        let answers = match self.scheduler.pool().install(find) {
            Ok(Ok(answers)) => answers,
            Ok(Err(why)) => return Ok(Err(why)),
            Err(why) => return family.reason(why.into()),
        };
        let sequence = Box::new(Sequence {
            variable,
            from: 0,
            question,
            game,
        });
        let is = |term, value: u64| Formula::Eq(term, Term::Int(value.cast_signed()));
        let claim = Claim {
            variables: Vec::new(),
            hypothesis: Formula::TRUE,
            conclusion: Formula::And(vec![
                is(Term::Period(sequence.clone()), answers.period()),
                is(Term::Preperiod(sequence.clone()), answers.preperiod()),
                is(Term::Saltus(sequence), answers.saltus()),
            ]),
            rules,
        };
        match asker.decide(&claim, Method::Periods) {
            Ok(Decision::Holds(accepted)) => {
                let certification = Certification {
                    accepted: vec![*accepted],
                };
                Ok(Ok(Repetition {
                    question,
                    answers,
                    certification,
                }))
            }
            Ok(Decision::Unsuited(why) | Decision::OutOfReach(why)) => Ok(Err(why)),
            Ok(_) => Ok(Err("the checker finds another period".into())),
            Err(why) => family.reason(why.into()),
        }
    }

    /// Settles the game of `table` by an automaton that reads the numerals of its parameters, each
    /// from its lower end up. A range that is one value stays so. An inner error says why there is no proof.
    pub fn automaton(&self, table: &Conjecture) -> Attempt<Classification> {
        let asker = self.scheduler.asker();
        let ranges = table.ranges.iter().enumerate();
        let places =
            Vec::from_iter(ranges.filter_map(|(place, it)| it.open_range().map(|_| place)));
        let family = match Family::new(table, &places) {
            Ok(family) => family,
            Err(why) => return Ok(Err(why)),
        };
        let mut evaluator = Evaluator::new(&table.program, asker.immediate());
        let mut cases = family.goal.cases(&table.ranges);
        let case = match (cases.next(&mut evaluator), cases.next(&mut evaluator)) {
            (Ok(Some(case)), Ok(None)) => case,
            (Err(halt), _) | (_, Err(halt)) => return family.reason(halt),
            _ => {
                return Ok(Err(
                    "an automaton is for one value of each parameter that is no `lo..hi`".into(),
                ));
            }
        };
        let (lowered, position, question) = match family.lower(&case, Method::Numerals, &asker)? {
            Ok((lowered, Game::Rule(position), question)) if !lowered.is_shifted() => {
                (lowered, position, question)
            }
            Ok(_) => {
                return Ok(Err(
                    "an automaton reads heaps, and no negative number".into()
                ));
            }
            Err(why) => return Ok(Err(why)),
        };
        let subject = numerals::Subject {
            hypothesis: lowered.outside_the_gap().hypothesis,
            variables: lowered.claim.variables,
            position,
            question,
            rules: lowered.claim.rules,
        };
        let found = numerals::classify(&subject, asker.proofs().checker(), asker.budget());
        Ok(found.map_err(|why| why.to_string()))
    }
}
