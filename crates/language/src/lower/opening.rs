//! `after` and `legal`: Kotzig's Nim some steps from its start.

use modnim_checker::claim::{Formula, Game, Term};

use super::logic::{and, constant, not, or};
use super::symbol::{Sum, Symbol};
use super::walk::Lowerer;
use super::{Lowering, Stop};

/// Γ(`steps`; `size`), and the steps that are played from its start.
pub(super) struct Opening {
    steps: Vec<Term>,
    size: Term,
    played: Vec<Term>,
}

impl Opening {
    /// That every step is one of the game's, and that no run of them comes back to where it began.
    pub(super) fn legal(&self) -> Formula {
        let is_zero = |term| Formula::Divides(self.size.clone(), term);
        let is_listed = |step: &Term| {
            or(self.steps.iter().map(|listed| match listed == step {
                true => constant(true),
                false => is_zero(step.clone().minus(listed.clone())),
            }))
        };
        and(self.played.iter().enumerate().flat_map(|(last, step)| {
            let run = move |first| match &self.played[first..=last] {
                [only] => only.clone(),
                run => Term::Sum(run.to_vec()),
            };
            let moves_on = (0..=last).map(move |first| not(is_zero(run(first))));
            moves_on.chain([is_listed(step)])
        }))
    }
}

/// The most steps of which a proof tells whether they are legal.
const MOST_PLAYED: usize = 32;

impl Lowerer<'_> {
    pub(super) fn opening(&mut self, game: &Sum, more: &Symbol) -> Lowering<Opening> {
        let (start, mut played) = match &game.components[..] {
            [Game::After(start, step)] => (&**start, vec![step.clone()]),
            [start] => (start, Vec::new()),
            _ => return Err(Stop::NoValue),
        };
        let Game::Kotzig(steps, size) = start.clone() else {
            return Err(Stop::NoValue);
        };
        for step in self.spread(std::slice::from_ref(more))? {
            played.push(self.integer(&step)?.term());
        }
        if played.len() > MOST_PLAYED {
            return Err(Stop::Beyond("a proof cannot follow so many steps"));
        }
        Ok(Opening {
            steps,
            size,
            played,
        })
    }

    pub(super) fn after(&mut self, game: &Sum, steps: &Symbol) -> Lowering {
        let opening = self.opening(game, steps)?;
        self.require(opening.legal())?;
        let start = Game::Kotzig(opening.steps, opening.size);
        let position = match &opening.played[..] {
            [] => start,
            [step] => Game::After(start.into(), step.clone()),
            _ => {
                return Err(Stop::Beyond(
                    "Kotzig's Nim is proved from its start and after one step, and no further in",
                ));
            }
        };
        Ok(Symbol::Game(Sum {
            components: vec![position],
            ..game.clone()
        }))
    }
}
