//! Games as the values of expressions.

use std::fmt;
use std::sync::Arc;

use modnim_solver::{Convention, Kotzig, Position};
use smallvec::SmallVec;

use crate::value::Value;

/// A move.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Move {
    /// A step of Kotzig's Nim, as it is written in the game.
    Step(i64),
    /// The heaps that the move leaves.
    Heaps(Vec<u64>),
    /// The game that the move leaves, as an expression.
    To(String),
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Move::Step(step) => write!(f, "step {step}"),
            Move::Heaps(heaps) => write!(f, "to {heaps:?}"),
            Move::To(game) => write!(f, "to {game}"),
        }
    }
}

/// A position and who wins at its end. It prints as an expression that `modnim solve` reads.
#[derive(Clone, Debug)]
pub struct Game {
    pub(crate) position: Position,
    pub(crate) convention: Convention,
    pub(crate) written_steps: SmallVec<[i64; 4]>,
}

impl Game {
    pub(crate) fn normal(position: Position) -> Value {
        Value::Game(Arc::new(Game {
            position,
            convention: Convention::Normal,
            written_steps: SmallVec::new(),
        }))
    }

    /// The moves to some of its `options`, in increasing order.
    pub fn moves_to(&self, mut options: Vec<Position>) -> Vec<Move> {
        options.sort_by(Position::by_coordinates);
        let name = |option: &Position| match (&self.position, option) {
            (Position::Kotzig(from), Position::Kotzig(to)) => Move::Step(step(
                from.token(),
                to.token(),
                from.size(),
                &self.written_steps,
            )),
            (Position::Heaps(_), Position::Heaps(left)) => Move::Heaps(left.heaps().to_vec()),
            _ => Move::To(option.to_string()),
        };
        let mut moves = Vec::from_iter(options.iter().map(name));
        if let Position::Kotzig(_) = self.position {
            moves.sort_unstable();
        }
        moves
    }

    /// The position.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// The same game, as it was written, when play has reached `position`.
    #[must_use]
    pub fn with_position(&self, position: Position) -> Game {
        Game {
            position,
            ..self.clone()
        }
    }

    /// Normal or misère play.
    pub fn convention(&self) -> Convention {
        self.convention
    }

    /// The steps of Kotzig's Nim as they were written, such as `[2, -1]`. Heap games have none.
    pub fn written_steps(&self) -> &[i64] {
        &self.written_steps
    }
}

impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let position = match &self.position {
            Position::Kotzig(game) => kotzig(game, &self.written_steps),
            other => other.to_string(),
        };
        match self.convention {
            Convention::Normal => f.pad(&position),
            Convention::Misere => f.pad(&format!("misere({position})")),
        }
    }
}

fn kotzig(game: &Kotzig, written: &[i64]) -> String {
    let n = game.size().cast_signed();
    let start = format!("Γ({};{n})", arguments(written));
    if game.path().is_empty() {
        return start;
    }
    let origins = [0].iter().chain(game.path());
    let played = origins
        .zip(game.path())
        .map(|(&from, &to)| step(from, to, game.size(), written));
    format!("after({start}, [{}])", joined(played))
}

/// The step from one vertex to another on a cycle of `n`, as it is `written`.
fn step(from: u64, to: u64, n: u64, written: &[i64]) -> i64 {
    let n = n.cast_signed();
    let residue = (to.cast_signed() - from.cast_signed()).rem_euclid(n);
    let spelling = written.iter().find(|step| step.rem_euclid(n) == residue);
    *spelling.unwrap_or(&residue)
}

fn arguments(numbers: &[impl fmt::Display]) -> String {
    match numbers {
        [] => "[]".to_owned(),
        _ => joined(numbers.iter()),
    }
}

fn joined(numbers: impl Iterator<Item: fmt::Display>) -> String {
    let texts: Vec<String> = numbers.map(|number| number.to_string()).collect();
    texts.join(",")
}
