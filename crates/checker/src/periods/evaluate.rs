//! The value of a term or a formula throughout a piece.

use super::answers::{Answers, Board, Library, lacking};
use super::piece::{Evaluated, Halt, Number, Piece};
use crate::claim::{Bits, Formula, Game, Question, Sequence, Term};
use crate::error::exact;
use crate::limits::Budget;
use crate::refusal::out_of_reach;
use crate::windows::Periodicity;

pub struct Evaluator<'a> {
    pub library: Library<'a>,
    pub budget: Budget<'a>,
    pub piece: Piece,
    /// The one variable in sight, and its value.
    pub variable: (&'a str, Number),
    /// Its least value at which the hypothesis held or a game was asked about.
    pub lowest: Option<i128>,
    /// The period, preperiod and saltus of each sequence so far.
    pub sequences: Vec<(&'a Sequence, [i128; 3])>,
}

impl<'a> Evaluator<'a> {
    pub fn formula(&mut self, formula: &'a Formula) -> Evaluated<bool> {
        Ok(match formula {
            Formula::Eq(s, t) | Formula::Le(s, t) | Formula::Lt(s, t) => {
                let (s, t) = (self.term(s)?, self.term(t)?);
                match formula {
                    Formula::Eq(..) => self.piece.equal(s, t),
                    Formula::Le(..) => !self.piece.less(t, s),
                    _ => self.piece.less(s, t),
                }
            }
            Formula::Divides(s, t) => {
                let (s, t) = (self.term(s)?, self.term(t)?);
                self.piece.divides(s, t)?
            }
            Formula::Not(inner) => !self.formula(inner)?,
            Formula::And(parts) => !self.some_is(parts, false)?,
            Formula::Or(parts) => self.some_is(parts, true)?,
            Formula::Iff(f, g) => self.formula(f)? == self.formula(g)?,
            Formula::P(game) | Formula::MisereP(game) => {
                let question = match formula {
                    Formula::P(_) => Question::Normal,
                    _ => Question::Misere,
                };
                let (answers, place) = self.locate(game, question)?;
                self.answer(&answers, place)?.offset == 0
            }
            Formula::Same(g, h) => {
                let (answers, place) = self.theorem(&[g, h], None)?;
                self.answer(&answers, place)?.offset == 1
            }
            Formula::Exists(..)
            | Formula::Forall(..)
            | Formula::Accepts(..)
            | Formula::Wins(_)
            | Formula::Free(_) => {
                out_of_reach!("`{formula}` is not eventually periodic by its form")
            }
        })
    }

    fn some_is(&mut self, parts: &'a [Formula], wanted: bool) -> Evaluated<bool> {
        for part in parts {
            if self.formula(part)? == wanted {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn term(&mut self, term: &'a Term) -> Evaluated<Number> {
        Ok(match term {
            Term::Int(c) => Number::int(*c),
            Term::Var(name) if name == self.variable.0 => self.variable.1,
            Term::Var(name) => out_of_reach!("a sequence may not depend on `{name}`"),
            Term::Sum(terms) => {
                (terms.iter()).try_fold(Number::int(0), |sum, t| sum.plus(1, self.term(t)?))?
            }
            Term::Times(c, t) => Number::int(0).plus(*c, self.term(t)?)?,
            Term::Div(t, c) | Term::Mod(t, c) => {
                let t = self.term(t)?;
                let (quotient, remainder) = self.piece.divide(t, (*c).into())?;
                match term {
                    Term::Div(..) => quotient,
                    _ => Number::int(remainder),
                }
            }
            Term::Bits(operation, s, t) => {
                match (operation, self.constant(s)?, self.constant(t)?) {
                    (_, ..0, _) | (_, _, ..0) => return Err(Halt::Undefined),
                    (Bits::Xor, s, t) => Number::int(s ^ t),
                    (Bits::And, s, t) => Number::int(s & t),
                    (Bits::Or, s, t) => Number::int(s | t),
                }
            }
            Term::If(test, s, t) => match self.formula(test)? {
                true => self.term(s)?,
                false => self.term(t)?,
            },
            Term::Grundy(game) => {
                let (answers, place) = self.locate(game, Question::Grundy)?;
                self.answer(&answers, place)?
            }
            Term::Period(sequence) => Number::int(self.sequence(sequence)?[0]),
            Term::Preperiod(sequence) => Number::int(self.sequence(sequence)?[1]),
            Term::Saltus(sequence) => Number::int(self.sequence(sequence)?[2]),
            Term::Floor(..)
            | Term::LeastPlace(..)
            | Term::Digit(..)
            | Term::Gcd(..)
            | Term::Reduced(..)
            | Term::View(_) => {
                out_of_reach!("`{term}` is not eventually periodic by its form")
            }
        })
    }

    fn constant(&mut self, term: &'a Term) -> Evaluated<i128> {
        let number = self.term(term)?;
        match self.piece.constant(number) {
            Some(value) => Ok(value),
            None => {
                out_of_reach!("`{term}` grows, and stands where periods can follow only a constant")
            }
        }
    }

    fn at_least(&mut self, term: &'a Term, least: i64) -> Evaluated<Number> {
        let number = self.term(term)?;
        match self.piece.less(number, Number::int(least)) {
            true => Err(Halt::Undefined),
            false => Ok(number),
        }
    }

    /// The sequence that answers `question` about `game`, and the game's place in it.
    fn locate(&mut self, game: &'a Game, question: Question) -> Evaluated<(Answers, Number)> {
        let heap = match game {
            Game::Kotzig(..) => return self.theorem(&[game], Some(question)),
            Game::After(start, step) => {
                let index = self.first_step(start, step)?;
                let (theorem, place) = self.theorem(&[start], Some(question))?;
                return Ok((self.library.after(theorem, index, &mut self.budget)?, place));
            }
            Game::Heap(_, heap) => heap,
            Game::Rule(position) => match &position.arguments[..] {
                [heap] => heap,
                _ => out_of_reach!("`{game}` is not a game on one heap"),
            },
        };
        Ok((
            self.library.window(game, question)?,
            self.at_least(heap, 0)?,
        ))
    }

    /// The place among the steps of `start` of one that is congruent to `step`, if that is legal.
    fn first_step(&mut self, start: &'a Game, step: &'a Term) -> Evaluated<usize> {
        let Game::Kotzig(steps, size) = start else {
            unreachable!("the claim is well formed");
        };
        let (size, step) = (self.at_least(size, 1)?, self.term(step)?);
        if !self.piece.divides(size, step)? {
            for (index, listed) in steps.iter().enumerate() {
                let difference = step.plus(-1, self.term(listed)?)?;
                if self.piece.divides(size, difference)? {
                    return Ok(index);
                }
            }
        }
        Err(Halt::Undefined)
    }

    fn theorem(
        &mut self,
        games: &[&'a Game],
        question: Option<Question>,
    ) -> Evaluated<(Answers, Number)> {
        let mut boards = Vec::new();
        for game in games {
            let Game::Kotzig(steps, size) = game else {
                unreachable!("the claim is well formed");
            };
            let mut board = steps
                .iter()
                .map(|step| self.term(step))
                .collect::<Evaluated<Board>>()?;
            board.push(self.at_least(size, 1)?);
            boards.push(board);
        }
        let t = self.variable.1;
        let lowest = *self.lowest.get_or_insert(t.offset);
        let found = self.library.theorem(&boards, question);
        found.ok_or_else(|| lacking(&boards, question, t, lowest))
    }

    /// Places before the start are taken singly, and the others by their class mod the period.
    fn answer(&mut self, answers: &Answers, place: Number) -> Evaluated<Number> {
        let [_, start, period, saltus] = answers.shape();
        if self.piece.less(place, Number::int(start)) {
            if place.slope != 0 {
                self.piece.end_before(1);
            }
            return Ok(Number::int(answers.at(place.offset)?));
        }
        let (laps, rest) = self
            .piece
            .divide(place.plus(-1, Number::int(start))?, period)?;
        Number::int(answers.at(start + rest)?).plus(saltus, laps)
    }

    /// The least period and preperiod, and the saltus.
    fn sequence(&mut self, sequence: &'a Sequence) -> Evaluated<[i128; 3]> {
        if let Some(&(_, known)) = self
            .sequences
            .iter()
            .find(|(s, _)| std::ptr::eq(*s, sequence))
        {
            return Ok(known);
        }
        let from = i128::from(sequence.from);
        let variable = (
            &sequence.variable[..],
            Number {
                offset: from,
                slope: 1,
            },
        );
        let outer = (
            std::mem::take(&mut self.piece),
            std::mem::replace(&mut self.variable, variable),
            self.lowest.replace(from),
        );
        let located = self.locate(&sequence.game, sequence.question);
        let horizon = self.piece.horizon;
        (self.piece, self.variable, self.lowest) = outer;
        let (answers, place) = match (located, horizon) {
            (Ok((answers, place)), None) if place.slope >= 0 => (answers, place),
            (Ok(_) | Err(Halt::Split(_)), _) => {
                out_of_reach!("`{}` is not linear in {}", sequence.game, sequence.variable)
            }
            (Err(halt), _) => return Err(halt),
        };

        // Term u is at the place offset + slope·u, so it repeats once that is past the start.
        let [_, start, period, saltus] = answers.shape();
        let early = num_integer::div_ceil((start - place.offset).max(0), place.slope.max(1));
        self.budget.afford(8 * (early + period) as usize)?;
        let mut values = Vec::with_capacity((early + period) as usize);
        for u in 0..early + period {
            if u % 4096 == 0 {
                self.budget.poll()?;
            }
            let place = Number::int(place.offset).plus(u, Number::int(place.slope))?;
            values.push(exact(answers.at(place.offset)?.try_into().ok())?);
        }
        let saltus = saltus
            .checked_mul(place.slope)
            .and_then(|s| u32::try_from(s).ok());
        let least = Periodicity::new(values, period as usize, exact(saltus)?.into()).shortest();
        let known = [least.period(), least.preperiod(), least.saltus()].map(i128::from);
        let known = [known[0], from + known[1], known[2]];
        self.sequences.push((sequence, known));
        Ok(known)
    }
}
