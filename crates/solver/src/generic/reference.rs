//! The plain recursion on options, with a memory of what it has solved.
//!
//! A sum that was asked about is searched as a whole, as is every sum in misère play. Only where a
//! move splits a position in normal play are the parts' Grundy values added, as the definition of
//! such a game's value has it.

use foldhash::HashMap;

use crate::position::{Method, Position};
use crate::stop::{self, LONGEST_PLAY, Place, Stop};
use crate::{Answer, Budget, Convention, Outcome, Question, Reservation};

/// A generous guess at what a position takes, with its share of a table.
const BYTES_PER_POSITION: usize = 4 * size_of::<Position>();

pub(crate) struct Reference {
    question: Question,
    /// Grundy values or, in misère play, 0 for P and 1 for N. `None` on the line being followed.
    values: HashMap<Position, Option<u32>>,
    memory: Option<Reservation>,
}

/// A position on the line being followed.
struct Visit {
    position: Position,
    /// Each option as the positions whose values are added.
    options: Vec<(Vec<Position>, Option<Place>)>,
    /// The values of the first few of them.
    values: Vec<u32>,
}

impl Reference {
    pub(crate) fn new(question: Question) -> Self {
        Reference {
            question,
            values: HashMap::default(),
            memory: None,
        }
    }

    pub(crate) fn solve(&mut self, position: &Position, budget: &Budget) -> Result<Answer, Stop> {
        let value = self.value(position.unordered(), budget);
        if value.is_err() {
            self.values.retain(|_, value| value.is_some());
        }
        Ok(match (self.question, value?) {
            (Question::Grundy, value) => Answer::Grundy(value),
            (_, 0) => Answer::Outcome(Outcome::P),
            _ => Answer::Outcome(Outcome::N),
        })
    }

    fn value(&mut self, start: Position, budget: &Budget) -> Result<u32, Stop> {
        let is_misere = self.question == Question::Outcome(Convention::Misere);
        let is_whole = is_misere || start.parts().len() > 1;
        let (mut line, mut waiting) = (Vec::<Visit>::new(), 0);
        let mut next = (!self.values.contains_key(&start)).then(|| start.clone());
        loop {
            if let Some(position) = next.take() {
                let terms = |option: Position| match is_whole {
                    true => vec![option.unordered()],
                    false => option.parts().to_vec(),
                };
                let options = position.placed_options(Method::Reference, budget)?;
                waiting += options.len();
                self.values.insert(position.clone(), None);
                line.push(Visit {
                    position,
                    options: Vec::from_iter(options.into_iter().map(|(to, by)| (terms(to), by))),
                    values: Vec::new(),
                });
                budget.check()?;
                let held = self.memory.take().map_or_else(|| budget.reserve(0), Ok)?;
                let positions = self.values.len() + waiting;
                (self.memory.insert(held)).resize(positions * BYTES_PER_POSITION)?;
            }
            let Some(visit) = line.last() else {
                return Ok(self.values[&start].expect("it has been solved"));
            };
            let Some((terms, place)) = visit.options.get(visit.values.len()) else {
                let Visit {
                    position, values, ..
                } = line.pop().expect("it is the last");
                waiting -= values.len();
                let value = match is_misere {
                    true => u32::from(values.is_empty() || values.contains(&0)),
                    false => mex(values),
                };
                self.values.insert(position, Some(value));
                continue;
            };
            let mut sum = 0;
            for term in terms {
                match self.values.get(term) {
                    Some(Some(value)) => sum ^= value,
                    Some(None) => {
                        let first = line.iter().position(|visit| visit.position == *term);
                        let round = &line[first.expect("it is on the line")..];
                        let position = |index: usize| round[index].position.to_string();
                        return Err(stop::cycle(round.len(), &position, place.clone()));
                    }
                    None if line.len() > LONGEST_PLAY => {
                        return Err(stop::endless(
                            None,
                            [&start, term],
                            line.len(),
                            place.clone(),
                        ));
                    }
                    None => next = Some(term.clone()),
                }
            }
            if next.is_none() {
                line.last_mut().expect("it is the last").values.push(sum);
            }
        }
    }
}

fn mex(mut values: Vec<u32>) -> u32 {
    values.sort_unstable();
    values.dedup();
    values
        .iter()
        .zip(0..)
        .take_while(|&(&value, n)| value == n)
        .count() as u32
}
