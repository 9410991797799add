//! A family of Kotzig's Nim as a tube, or won by a pairing.

use std::sync::Arc;

use modnim_checker::TubeValues;
use modnim_checker::claim::{Chart, Claim, Formula, Game, Question, Term};
use modnim_language::{Datum, Evaluator, Method, Oracle};
use modnim_prover::lemmas::{self, Finding, Kind, Shape, tube_of};

use super::Session;
use super::proofs_of_games::Family;
use crate::conjecture::{Conjecture, Subject};
use crate::diagnostic::Diagnostic;

/// How every member of a family lies on a tube. Nothing has checked it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TubeFamily {
    /// The variables of the terms, one for each parameter.
    pub variables: Vec<String>,
    /// The two terms that the chart combines.
    pub pair: [Term; 2],
    /// The steps along the tube and round it.
    pub chart: Chart,
    /// The cells in a ring.
    pub width: u8,
    shape: Shape,
    question: Question,
}

/// What lemmas can do for a family of Kotzig's Nim.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Shortcuts {
    /// The narrowest tube that every member is.
    pub tube: Option<TubeFamily>,
    /// Whether pairings win every member for the first player.
    pub is_paired: bool,
    /// Whether [`Session::prove`] would take far longer than these.
    pub come_first: bool,
}

impl Session {
    /// The least value ≥ 1 from which `game` has a board, if it has one parameter, and else 1.
    pub fn least_parameter(&self, game: &str) -> Result<i64, Diagnostic> {
        let table = self.family(game, &|_| "1".to_owned())?;
        let (Subject::Game(expr), [_]) = (&table.subject, table.parameters()) else {
            return Ok(1);
        };
        let asker = self.scheduler.asker();
        let subject =
            Evaluator::new(&table.program, asker.immediate()).subject(&[1.into()], 0, expr, false);
        Ok(subject.map_or(1, |(_, from)| from))
    }

    /// For the game of `table`, with all its parameters unbounded.
    pub fn shortcuts(&self, table: &Conjecture) -> Result<Shortcuts, Diagnostic> {
        let places = Vec::from_iter(0..table.statement().ranges.len());
        let (asker, case) = (
            self.scheduler.asker(),
            vec![Datum::from(1); table.parameters().len()],
        );
        let lowered =
            Family::new(table, &places).map(|it| it.lower(&case, Method::Periods, &asker));
        let Ok(Ok((lowered, game, question))) = lowered.map_or(Ok(Err(())), |it| it.map(Ok))?
        else {
            return Ok(Shortcuts::default());
        };
        let (Game::Kotzig(steps, size), variables) = (&game, lowered.claim.variables.clone())
        else {
            return Ok(Shortcuts::default());
        };
        let tube =
            tube_of(steps, size, &variables, question).map(|(pair, chart, shape)| TubeFamily {
                variables,
                pair,
                chart,
                width: shape.width,
                shape,
                question,
            });
        let conclusion = match question {
            Question::Normal => Formula::P(game).negated(),
            Question::Misere => Formula::MisereP(game).negated(),
            Question::Grundy => Formula::Lt(Term::Int(0), Term::Grundy(game.into())),
        };
        let is_n = Claim {
            conclusion,
            ..lowered.claim
        };
        let by_pairings = || lemmas::prove(&is_n, None, asker.proofs().checker(), asker.budget());
        Ok(Shortcuts {
            tube,
            is_paired: question == Question::Normal
                && matches!(by_pairings(), Ok(Finding::Holds(_))),
            come_first: is_n.variables.len() > 1 || lemmas::come_first(&is_n),
        })
    }

    /// The checked values of the members of `family` with that `twist`, or why there are none.
    pub fn tube_values(&self, family: &TubeFamily, twist: u8) -> Result<Arc<TubeValues>, String> {
        let (asker, shape, question) = (
            self.scheduler.asker(),
            family.shape.clone(),
            family.question,
        );
        let solved = asker.proofs().tube(
            &Kind {
                shape,
                twist,
                question,
            },
            asker.budget(),
        );
        solved.map_err(|why| why.to_string())
    }
}
