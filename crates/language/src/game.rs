//! Games as the values of expressions.

use std::fmt;

use modnim_checker::Linear;
use modnim_solver::{Convention, HeapGame, HeapRules, Kotzig};
use smallvec::SmallVec;

/// A position under some ruleset.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Position {
    /// Kotzig's Nim.
    Kotzig(Kotzig),
    /// Nim, m-Modular Nim or extended Nim.
    Heaps(HeapGame),
}

/// A position and who wins at its end. It prints as an expression that `modnim solve` reads.
#[derive(Clone, Debug)]
pub struct Game {
    pub(crate) position: Position,
    pub(crate) convention: Convention,
    pub(crate) written_steps: SmallVec<[i64; 4]>,
}

impl Game {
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
            Position::Heaps(game) => heaps(game),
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
    let played = origins.zip(game.path()).map(|(from, to)| {
        let residue = (to.cast_signed() - from.cast_signed()).rem_euclid(n);
        let spelling = written.iter().find(|step| step.rem_euclid(n) == residue);
        *spelling.unwrap_or(&residue)
    });
    format!("after({start}, [{}])", joined(played))
}

fn heaps(game: &HeapGame) -> String {
    let heaps = arguments(game.heaps());
    match game.rules() {
        HeapRules::Modular(m) => format!("modular_nim({m}; {heaps})"),
        HeapRules::Extended(totals) => {
            let allowed = (1..=game.heaps().iter().sum()).filter(|&t| totals.contains(t));
            format!("extended_nim(t: t in {{{}}}; {heaps})", joined(allowed))
        }
        _ => format!("nim({heaps})"),
    }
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

/// Γ(steps; size), where each number is linear in the u of a proof's piece.
#[derive(Clone, Debug)]
pub(crate) struct Family {
    pub(crate) steps: Vec<Linear>,
    pub(crate) size: Linear,
    pub(crate) convention: Convention,
}

impl Family {
    /// The game at u = 0, if its board has a vertex.
    pub(crate) fn first(&self) -> Option<Game> {
        let written_steps: SmallVec<_> = self.steps.iter().map(|step| step.offset).collect();
        let size = self.size.offset.try_into().ok()?;
        Some(Game {
            position: Position::Kotzig(Kotzig::new(written_steps.iter().copied(), size).ok()?),
            convention: self.convention,
            written_steps,
        })
    }
}
