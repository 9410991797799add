//! Solves many positions of one kind together, and keeps the work for the next ones.

use std::any::Any;
use std::sync::Arc;

use crate::generic::{Generic, Reference};
use crate::one_heap::{self, ruleset::Values};
use crate::position::{Method, Position};
use crate::ruleset::{Ruleset, Table};
use crate::stop::Stop;
use crate::{Answer, Budget, Question};

/// What the positions of one [`Batch`] have in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Kind<'p> {
    /// The ruleset and the number of coordinates. All sums are of one kind.
    shape: Option<(&'p dyn Ruleset, usize)>,
    question: Question,
}

impl<'p> Kind<'p> {
    /// The kind of `question` about `position`.
    #[inline]
    pub fn of(position: &'p Position, question: Question) -> Self {
        let shape = (position.in_a_table()).map(|(ruleset, at)| (ruleset, at.len()));
        Kind { shape, question }
    }
}

/// The work on the positions of one [`Kind`].
pub struct Batch {
    shape: Option<(Arc<dyn Ruleset>, usize)>,
    question: Question,
    solver: Solver,
}

enum Solver {
    Tuned(Box<dyn Table>),
    Generic(Box<Generic>),
    Reference(Reference),
}

impl Batch {
    /// A batch for positions of the kind of this one, with nothing solved yet.
    pub fn new(position: &Position, question: Question, method: Method) -> Self {
        let shape = (position.in_a_table())
            .map(|(_, at)| (position.components().swap_remove(0).ruleset, at.len()));
        let tuned = || (shape.as_ref()).and_then(|(ruleset, len)| ruleset.table(*len, question));
        let solver = match method {
            Method::Reference => Solver::Reference(Reference::new(question)),
            Method::Fastest => match tuned() {
                Some(table) => Solver::Tuned(table),
                None => Solver::Generic(Box::new(Generic::new(question, shape.as_ref()))),
            },
        };
        Batch {
            shape,
            question,
            solver,
        }
    }

    /// The kind of its positions.
    #[inline]
    pub fn kind(&self) -> Kind<'_> {
        Kind {
            shape: (self.shape.as_ref()).map(|(ruleset, len)| (&**ruleset, *len)),
            question: self.question,
        }
    }

    /// The answer for a position of its kind, if that is at hand.
    #[inline]
    pub fn get(&self, position: &Position) -> Option<Answer> {
        self.get_at(position.in_a_table()?.1)
    }

    /// The same for the position of its kind that has the coordinates `at`.
    #[inline]
    pub fn get_at(&self, at: &[u64]) -> Option<Answer> {
        match &self.solver {
            Solver::Tuned(table) => table.get(at),
            Solver::Generic(generic) => generic.get(at),
            Solver::Reference(_) => None,
        }
    }

    /// The table behind it, if that is of a game on one heap.
    pub fn one_heap(&mut self) -> Option<&mut one_heap::Table> {
        let Solver::Tuned(table) = &mut self.solver else {
            return None;
        };
        let table: &mut dyn Any = &mut **table;
        table
            .downcast_mut()
            .map(|values: &mut Values| &mut values.0)
    }

    /// Answers positions of its kind, in their order. Small ones should come before large ones.
    pub fn solve(&mut self, positions: &[Position], budget: &Budget) -> Vec<Result<Answer, Stop>> {
        let each = positions.iter();
        match &mut self.solver {
            Solver::Tuned(table) => {
                let coordinates = each.map(|position| {
                    let (_, at) = position.in_a_table().expect("it is of the table's kind");
                    at
                });
                table.solve(&Vec::from_iter(coordinates), budget)
            }
            Solver::Generic(generic) => each.map(|at| generic.solve(at, budget)).collect(),
            Solver::Reference(plain) => each.map(|at| plain.solve(at, budget)).collect(),
        }
    }
}

impl Position {
    /// Answers one question. For many positions of a kind, use a [`Batch`].
    pub fn solve(
        &self,
        question: Question,
        method: Method,
        budget: &Budget,
    ) -> Result<Answer, Stop> {
        match self.solve_alone(question, method, budget) {
            Some(answer) => Ok(answer?),
            None => Batch::new(self, question, method)
                .solve(std::slice::from_ref(self), budget)
                .swap_remove(0),
        }
    }
}
