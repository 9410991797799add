//! Finds the theorem or the window that answers a question about a game.

use std::sync::Arc;

use super::piece::{Evaluated, Halt, Number};
use crate::claim::{Game, Question, Window};
use crate::error::exact;
use crate::kotzig::{Family, Linear, Subject, Theorem};
use crate::limits::Budget;
use crate::refusal::{Refusal, out_of_reach};
use crate::windows::Periodicity;

/// A sequence of answers that repeats from its `start` on.
#[derive(Clone)]
pub enum Answers {
    Theorem(Arc<Theorem>),
    Window(Arc<Periodicity>),
}

impl Answers {
    /// Its first place, its start, its period and its saltus.
    pub fn shape(&self) -> [i128; 4] {
        match self {
            Self::Theorem(t) => [t.from().into(), t.start().into(), t.period().into(), 0],
            Self::Window(w) => [0, w.preperiod(), w.period(), w.saltus()].map(i128::from),
        }
    }

    /// The answer at a place from the first on.
    pub fn at(&self, place: i128) -> Evaluated<i128> {
        let place: i64 = exact(place.try_into().ok())?;
        match self {
            Self::Window(window) => Ok(window.at(place.into())),
            Self::Theorem(theorem) => match theorem.value(place) {
                Some(value) => Ok(value.into()),
                None => out_of_reach!("the certificate leaves this case open: {theorem}"),
            },
        }
    }
}

/// The steps of a game of Kotzig's Nim, and then its size.
pub type Board = Vec<Number>;

pub struct Library<'a> {
    theorems: &'a [Arc<Theorem>],
    windows: Vec<(&'a Window, Question, Arc<Periodicity>)>,
    /// Theorems, each with the place of a step and what it says after that step.
    openings: Vec<(Arc<Theorem>, usize, Answers)>,
    /// The theorems that have answered.
    pub used: Vec<Arc<Theorem>>,
}

impl<'a> Library<'a> {
    pub fn new(theorems: &'a [Arc<Theorem>], given: &'a [(Window, Arc<Periodicity>)]) -> Self {
        let mut windows = Vec::new();
        for (window, answers) in given {
            windows.push((window, window.question, answers.clone()));
            if window.question == Question::Grundy {
                windows.push((window, Question::Normal, answers.outcomes().into()));
            }
        }
        Self {
            theorems,
            windows,
            openings: Vec::new(),
            used: Vec::new(),
        }
    }

    /// The answers for a game on one heap.
    pub fn window(&self, game: &Game, question: Question) -> Evaluated<Answers> {
        let about = |window: &Window| match game {
            Game::Rule(position) => window.rule.as_ref() == Some(&position.rule),
            Game::Heap(game, _) => window.game == *game,
            Game::Kotzig(..) | Game::After(..) => false,
        };
        match self
            .windows
            .iter()
            .find(|(window, q, _)| *q == question && about(window))
        {
            Some((.., answers)) => Ok(Answers::Window(answers.clone())),
            None => out_of_reach!("no window gives the {question} of `{game}`"),
        }
    }

    /// The answers after the step at `index`, from those of a [`theorem`](Self::theorem) on the start.
    pub fn after(
        &mut self,
        start: Answers,
        index: usize,
        budget: &mut Budget,
    ) -> Evaluated<Answers> {
        let Answers::Theorem(start) = start else {
            unreachable!("a window is not about Kotzig's Nim");
        };
        let mut known = self.openings.iter();
        if let Some((.., answers)) = known.find(|(it, i, _)| Arc::ptr_eq(it, &start) && *i == index)
        {
            return Ok(answers.clone());
        }
        let after = start.after_within(index, *budget)?;
        budget.take(after.bytes())?;
        let answers = Answers::Theorem(after.into());
        self.openings.push((start, index, answers.clone()));
        Ok(answers)
    }

    /// A theorem on `boards`, and its parameter there. No question means `same`.
    pub fn theorem(
        &mut self,
        boards: &[Board],
        question: Option<Question>,
    ) -> Option<(Answers, Number)> {
        let (theorem, parameter) = self.theorems.iter().find_map(|theorem| {
            let families = match (theorem.subject(), question) {
                (Subject::Outcome(g), Some(Question::Normal))
                | (Subject::MisereOutcome(g), Some(Question::Misere))
                | (Subject::Grundy(g), Some(Question::Grundy)) => vec![g],
                (Subject::Same(g, h), None) => vec![g, h],
                _ => return None,
            };
            Some((theorem, parameter(&families, boards, theorem.from())?))
        })?;
        if !self.used.iter().any(|used| Arc::ptr_eq(used, theorem)) {
            self.used.push(theorem.clone());
        }
        Some((Answers::Theorem(theorem.clone()), parameter))
    }
}

/// The x at which `families` are `boards`, if there is one that starts at `from` or later.
fn parameter(families: &[&Family], boards: &[Board], from: i64) -> Option<Number> {
    let lengths = families.iter().map(|family| family.steps.len() + 1);
    if !lengths.eq(boards.iter().map(Vec::len)) {
        return None;
    }
    let forms = families
        .iter()
        .flat_map(|family| family.steps.iter().chain([&family.size]));
    let mut pairs = forms.zip(boards.iter().flatten());
    let x = match pairs.clone().find(|(form, _)| form.slope != 0) {
        Some((form, number)) => Number {
            offset: (number.offset - i128::from(form.offset)) / i128::from(form.slope),
            slope: number.slope / i128::from(form.slope),
        },
        None => Number::int(from),
    };
    // Division only suggests x; putting it in decides.
    let at = |form: &Linear| Number::int(form.offset).plus(form.slope, x).ok();
    (x.offset >= from.into() && pairs.all(|(form, &number)| at(form) == Some(number))).then_some(x)
}

/// Names a theorem that would cover `boards`, where the claim's variable is `t` and starts at `lowest`.
/// Its parameter is t if the boards are integral in t, and else the quotient of t by its stride.
pub fn lacking(boards: &[Board], question: Option<Question>, t: Number, lowest: i128) -> Halt {
    let integral = boards
        .iter()
        .flatten()
        .all(|number| number.slope % t.slope == 0);
    let (at, stride, mut from) = match integral {
        true => (t.offset, t.slope, lowest),
        false => {
            let at = t.offset.div_euclid(t.slope);
            (at, 1, at - (t.offset - lowest) / t.slope)
        }
    };
    let form = |number: &Number| {
        let slope = number.slope / stride;
        Some(Linear {
            slope: slope.try_into().ok()?,
            offset: number
                .offset
                .checked_sub(slope.checked_mul(at)?)?
                .try_into()
                .ok()?,
        })
    };
    let mut name = || {
        let mut families = Vec::new();
        for board in boards {
            let mut steps = board.iter().map(form).collect::<Option<Vec<_>>>()?;
            let size = steps.pop()?;
            if size.slope > 0 {
                let least = num_integer::div_ceil(1 - i128::from(size.offset), size.slope.into());
                from = from.max(least);
            }
            families.push(Family { steps, size });
        }
        let last = families.pop()?;
        let subject = match question {
            Some(Question::Normal) => Subject::Outcome(last),
            Some(Question::Misere) => Subject::MisereOutcome(last),
            Some(Question::Grundy) => Subject::Grundy(last),
            None => Subject::Same(families.pop()?, last),
        };
        Some(Refusal::Lacks {
            claim: 0,
            subject: subject.into(),
            from: from.try_into().ok()?,
        })
    };
    exact(name()).map_or_else(Halt::from, Halt::from)
}
