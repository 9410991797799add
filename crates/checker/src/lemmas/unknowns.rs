//! Puts a variable in place of each question about a game, and of the pair's common divisor.

use super::facts::{NAMES, at_least};
use crate::claim::{Asked, Bits, Formula, Game, Question, Term};
use crate::refusal::{Checked, out_of_reach};

pub struct Unknowns<'a> {
    pair: &'a [Term; 2],
    asked: Vec<Asked>,
    pub has_gcd: bool,
    /// Inside a quantifier one term has many values, so no variable can stand for it.
    is_quantified: bool,
}

/// No name of a certificate can be one of these.
fn name(index: usize) -> String {
    format!("answer {index}")
}

/// `term` where `condition` holds, and undefined elsewhere.
fn provided(condition: Formula, term: Term) -> Term {
    let undefined = Term::Bits(Bits::And, Term::Int(-1).into(), Term::Int(0).into());
    Term::If(condition.into(), term.into(), undefined.into())
}

impl<'a> Unknowns<'a> {
    pub fn new(pair: &'a [Term; 2]) -> Self {
        Self {
            pair,
            asked: Vec::new(),
            has_gcd: false,
            is_quantified: false,
        }
    }

    /// The variables of the answers so far.
    pub fn names(&self) -> Vec<String> {
        (0..self.asked.len()).map(name).collect()
    }

    /// The variable of the answer to `about`.
    pub fn answer(&mut self, about: &Asked) -> Checked<Term> {
        let is_linear =
            |(steps, size): (&[Term], &Term)| steps.iter().chain([size]).all(Term::is_linear);
        if self.is_quantified || !about.board().is_some_and(is_linear) {
            out_of_reach!(
                "lemmas follow only Kotzig's Nim, with linear steps and size, outside `all` and `any`"
            );
        }
        let known = self.asked.iter().position(|asked| asked == about);
        let index = known.unwrap_or_else(|| {
            self.asked.push(about.clone());
            self.asked.len() - 1
        });
        Ok(Term::Var(name(index)))
    }

    fn ask(&mut self, about: Asked) -> Checked<Term> {
        let answer = self.answer(&about)?;
        let size = about.board().map(|(_, size)| at_least(size.clone(), 1));
        Ok(provided(Formula::And(size.into_iter().collect()), answer))
    }

    fn value(&mut self, question: Question, game: &Game) -> Checked<Term> {
        self.ask(Asked::Value(question, game.clone()))
    }

    /// The variable for gcd(s, t), or with `is_reduced` for s divided by it.
    fn common(&mut self, s: &Term, t: &Term, is_reduced: bool) -> Checked<Term> {
        let [x, y] = self.pair;
        let index = match (s, t) {
            _ if self.is_quantified => out_of_reach!("lemmas follow no `gcd` in `all` or `any`"),
            _ if (s, t) == (x, y) => 1,
            _ if (s, t) == (y, x) => 2,
            _ => out_of_reach!("lemmas follow one `gcd`, and this is another: gcd({s}, {t})"),
        };
        self.has_gcd = true;
        let mut defined = vec![at_least(x.clone(), 0), at_least(y.clone(), 0)];
        defined.extend(is_reduced.then(|| at_least(x.clone().plus(y.clone()), 1)));
        let variable = Term::var(NAMES[if is_reduced { index } else { 0 }]);
        Ok(provided(Formula::And(defined), variable))
    }

    fn boxed(&mut self, term: &Term) -> Checked<Box<Term>> {
        self.term(term).map(Box::new)
    }

    fn term(&mut self, term: &Term) -> Checked<Term> {
        Ok(match term {
            Term::Int(_) | Term::Var(_) => term.clone(),
            Term::Sum(terms) => {
                Term::Sum(terms.iter().map(|t| self.term(t)).collect::<Checked<_>>()?)
            }
            Term::Times(c, t) => Term::Times(*c, self.boxed(t)?),
            Term::Div(t, c) => Term::Div(self.boxed(t)?, *c),
            Term::Mod(t, c) => Term::Mod(self.boxed(t)?, *c),
            Term::Bits(bits, s, t) => Term::Bits(*bits, self.boxed(s)?, self.boxed(t)?),
            Term::If(f, s, t) => Term::If(self.formula(f)?.into(), self.boxed(s)?, self.boxed(t)?),
            Term::LeastPlace(numerals, t) => Term::LeastPlace(*numerals, self.boxed(t)?),
            Term::Digit(numerals, s, t) => Term::Digit(*numerals, self.boxed(s)?, self.boxed(t)?),
            Term::Grundy(game) => self.value(Question::Grundy, game)?,
            Term::Gcd(s, t) => self.common(s, t, false)?,
            Term::Reduced(s, t) => self.common(s, t, true)?,
            _ => out_of_reach!("lemmas cannot follow `{term}`"),
        })
    }

    pub fn formula(&mut self, formula: &Formula) -> Checked<Formula> {
        let is_zero = |term| Formula::Eq(term, Term::Int(0));
        Ok(match formula {
            Formula::Eq(s, t) => Formula::Eq(self.term(s)?, self.term(t)?),
            Formula::Le(s, t) => Formula::Le(self.term(s)?, self.term(t)?),
            Formula::Lt(s, t) => Formula::Lt(self.term(s)?, self.term(t)?),
            Formula::Divides(s, t) => Formula::Divides(self.term(s)?, self.term(t)?),
            Formula::Not(f) => self.formula(f)?.negated(),
            Formula::And(parts) => Formula::And(self.formulas(parts)?),
            Formula::Or(parts) => Formula::Or(self.formulas(parts)?),
            Formula::Iff(f, g) => Formula::Iff(self.formula(f)?.into(), self.formula(g)?.into()),
            Formula::Exists(names, f) => Formula::Exists(names.clone(), self.quantified(f)?),
            Formula::Forall(names, f) => Formula::Forall(names.clone(), self.quantified(f)?),
            Formula::P(game) => is_zero(self.value(Question::Normal, game)?),
            Formula::MisereP(game) => is_zero(self.value(Question::Misere, game)?),
            Formula::Wins(strategy) => {
                is_zero(self.ask(Asked::Wins((**strategy).clone()))?).negated()
            }
            _ => out_of_reach!("lemmas cannot follow `{formula}`"),
        })
    }

    fn formulas(&mut self, parts: &[Formula]) -> Checked<Vec<Formula>> {
        parts.iter().map(|part| self.formula(part)).collect()
    }

    fn quantified(&mut self, body: &Formula) -> Checked<Box<Formula>> {
        let outside = std::mem::replace(&mut self.is_quantified, true);
        let body = self.formula(body)?;
        self.is_quantified = outside;
        Ok(body.into())
    }
}
