//! Questions about one game or one family, as the command line puts them.

use modnim_language::{Evaluator, Game, Halt, Oracle, Point, Points, Position, Source};
use modnim_prover::{Proof, Unproved};
use modnim_solver::{Answer, Convention, HeapGame, Outcome, Question, Undecided};

use super::Session;
use super::ask::Asker;
use super::options::Engine;
use super::verify::obstacle;
use crate::conjecture::{Conjecture, Subject};
use crate::diagnostic::Diagnostic;
use crate::statement::Statement;

/// What is known of one game.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Solution {
    /// Its outcome, or its Grundy value if that was asked for.
    pub answer: Result<Answer, Undecided>,
    /// The moves to P-positions, in increasing order.
    pub winning_moves: Result<Vec<Move>, Undecided>,
}

/// A move.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Move {
    /// A step of Kotzig's Nim, as it is written in the game.
    Step(i64),
    /// The heaps that the move leaves.
    Heaps(Vec<u64>),
}

/// A statement that has only a game, with the ranges given.
fn only(game: &str, ranges: Vec<(String, String)>) -> Result<Conjecture, Diagnostic> {
    Conjecture::new(Statement {
        game: Some(game.to_owned()),
        ranges,
        ..Statement::default()
    })
}

/// `game` over the parameters `names`, each at 1.
fn family(game: &str, names: &[String]) -> Result<Conjecture, Diagnostic> {
    let at_one = |name: &String| (name.clone(), "1".to_owned());
    only(game, names.iter().map(at_one).collect())
}

/// The names that `game` depends on. Only parsing tells them from those it binds, as in a `sum`.
fn parameters_of(game: &str) -> Result<Vec<String>, Diagnostic> {
    let names = Source { id: 0, text: game }.names().unwrap_or_default();
    let conjecture = family(game, &names)?;
    let Subject::Game(expr) = &conjecture.subject else {
        return Ok(names);
    };
    let used = conjecture.program.uses(expr).parameters;
    // The sign of `±` comes after the names, and is not one of them.
    let named = |(index, _): (usize, _)| names.get(index).cloned();
    Ok(used.into_iter().filter_map(named).collect())
}

impl Session {
    /// The game that an expression without parameters stands for. The inner error is a limit that
    /// was reached on the way.
    pub fn game(&self, expression: &str) -> Result<Result<Game, Undecided>, Diagnostic> {
        let conjecture = only(expression, Vec::new())?;
        let (Subject::Game(expr), []) = (&conjecture.subject, conjecture.parameters()) else {
            return Err(Diagnostic::new("`±` makes this two games").with_hint("write `+` or `-`"));
        };
        let asker = Asker::new(&self.solvers, &self.known);
        match Evaluator::new(&conjecture.program, asker.immediate()).game(expr) {
            Ok(game) => Ok(Ok(Game::clone(&game))),
            Err(Halt::Undecided(why)) => Ok(Err(why)),
            Err(halt) => Err(Diagnostic::new(obstacle(&conjecture, &[], halt)?.reason)),
        }
    }

    /// Solves one game.
    pub fn solve(&mut self, game: &Game, grundy: bool) -> Result<Solution, Diagnostic> {
        let convention = game.convention();
        if grundy && convention == Convention::Misere {
            return Err(Diagnostic::new("a misère game has no Grundy value")
                .with_hint("leave out `--grundy`"));
        }
        let question = if grundy {
            Question::Grundy
        } else {
            Question::Outcome(convention)
        };
        let answer = self
            .answers(std::slice::from_ref(game.position()), question)?
            .remove(0);
        let winning_moves = match (answer.map(Answer::outcome), game.position()) {
            (Err(why), _) => Err(why),
            (Ok(Outcome::N), Position::Kotzig(start)) => {
                let mut steps = game.written_steps().to_vec();
                let mut residues = foldhash::HashSet::default();
                steps.retain(|step| residues.insert(step.rem_euclid(start.size().cast_signed())));
                let options = steps.into_iter().filter_map(|step| {
                    Some((Move::Step(step), Position::Kotzig(start.play(step).ok()?)))
                });
                self.winning_among(options, convention)?
            }
            (Ok(Outcome::N), Position::Heaps(start)) => {
                let leave = |option: &HeapGame| Move::Heaps(option.heaps().to_vec());
                match self.solvers.options.engine {
                    Engine::Reference => self.winning_among(
                        start
                            .options()
                            .map(|option| (leave(&option), Position::Heaps(option))),
                        convention,
                    )?,
                    _ => start
                        .winning_moves(convention, &self.solvers.options.budget)
                        .map(|options| options.iter().map(leave).collect()),
                }
            }
            (Ok(_), _) => Ok(Vec::new()),
        };
        self.known.end_table();
        Ok(Solution {
            answer,
            winning_moves,
        })
    }

    fn winning_among(
        &mut self,
        options: impl Iterator<Item = (Move, Position)>,
        convention: Convention,
    ) -> Result<Result<Vec<Move>, Undecided>, Diagnostic> {
        let (moves, positions): (Vec<_>, Vec<_>) = options.unzip();
        let answers: Result<Vec<_>, _> = self
            .answers(&positions, Question::Outcome(convention))?
            .into_iter()
            .collect();
        Ok(answers.map(|answers| {
            let winning = moves
                .into_iter()
                .zip(answers)
                .filter(|(_, answer)| answer.outcome() == Outcome::P);
            let mut winning: Vec<Move> = winning.map(|(winning, _)| winning).collect();
            winning.sort_unstable();
            winning
        }))
    }

    fn answers(
        &mut self,
        positions: &[Position],
        question: Question,
    ) -> Result<Vec<Result<Answer, Undecided>>, Diagnostic> {
        loop {
            let asker = Asker::new(&self.solvers, &self.known);
            let answers =
                positions
                    .iter()
                    .filter_map(|position| match asker.answer(position, question) {
                        Ok(answer) => Some(Ok(answer)),
                        Err(Halt::Undecided(why)) => Some(Err(why)),
                        Err(_) => None,
                    });
            let answers: Vec<_> = answers.collect();
            if answers.len() == positions.len() {
                return Ok(answers);
            }
            let needs = asker.take_needs();
            self.meet(needs)?;
        }
    }

    /// Settles `game`, a family with one parameter, from its least valid value ≥ 1 up. A game with
    /// `±` gives two results, that for − first. An inner error says why there is no proof.
    pub fn prove(
        &self,
        game: &str,
        grundy: bool,
    ) -> Result<Vec<Result<Proof, String>>, Diagnostic> {
        let names = parameters_of(game)?;
        let conjecture = family(game, &names)?;
        let (Subject::Game(expr), [name]) = (&conjecture.subject, &names[..]) else {
            let found = if names.is_empty() {
                "none".to_owned()
            } else {
                names.join(", ")
            };
            let error = Diagnostic::new(format!(
                "a family to prove has one parameter, and this has {found}"
            ));
            return Err(error.with_hint(
                "write it like `Γ(3, 5; n)` or `Γ(1, a; 3a+1)`; a conjecture file may have more",
            ));
        };
        let asker = Asker::new(&self.solvers, &self.known);
        let mut evaluator = Evaluator::new(&conjecture.program, asker.immediate());
        let mut points = Points::new(&conjecture.ranges);
        let points: Vec<Point> = std::iter::from_fn(|| points.next(&mut evaluator).ok()?).collect();
        let prove = |point: Point| match evaluator.subject(&point, 0, expr, grundy) {
            Ok((subject, from)) => {
                match self
                    .solvers
                    .prover
                    .prove(&subject, name, from, asker.budget())
                {
                    Err(why @ Unproved::NoBoard) => Err(Diagnostic::new(why)),
                    proof => Ok(proof.map_err(|why| why.to_string())),
                }
            }
            Err(halt) => Ok(Err(obstacle(&conjecture, &[], halt)?.reason)),
        };
        points.into_iter().map(prove).collect()
    }
}
