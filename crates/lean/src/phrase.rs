//! A claim as Lean text, each part beside the proof that one of the library's checkers decides it.
//!
//! The proof is made of the lemmas `….Is.…`, and so its type spells the claim out again. Lean
//! accepts it only if that is the statement.

use modnim_checker::claim::{Bits, Formula, Term};

use crate::names::identifier;
use crate::{Result, joined, list};

/// How tightly a text holds together, by Lean's precedences.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Binder,
    Iff,
    Implication,
    Or,
    And,
    Comparison,
    Sum,
    Product,
    Application,
    Atom,
}

#[derive(Clone)]
pub struct Phrase {
    pub text: String,
    pub level: Level,
    pub proof: String,
    /// Whether Lean can tell that a term is an integer. It takes bare numerals for naturals.
    typed: bool,
}

impl Phrase {
    pub fn new(level: Level, text: String, proof: String) -> Self {
        Self {
            text,
            level,
            proof: format!("({proof})"),
            typed: true,
        }
    }

    pub fn int(value: i128) -> Self {
        let level = if value < 0 { Level::Sum } else { Level::Atom };
        Self::new(level, value.to_string(), format!(".int {}", literal(value))).typed(false)
    }

    /// The text, bracketed unless it holds together at least as tightly as `level`.
    pub fn at(&self, level: Level) -> String {
        match self.level >= level {
            true => self.text.clone(),
            false => format!("({})", self.text),
        }
    }

    /// The same at the end of a text, where a binder needs no brackets.
    pub fn last(&self, level: Level) -> String {
        match self.level {
            Level::Binder => self.text.clone(),
            _ => self.at(level),
        }
    }

    /// The text as the argument of a function.
    pub fn argument(&self) -> String {
        self.at(Level::Atom)
    }

    fn typed(self, typed: bool) -> Self {
        Self { typed, ..self }
    }

    /// The text on the left of a relation whose right side is `typed` or not.
    fn subject(&self, typed: bool) -> String {
        match self.typed || typed {
            true => self.at(Level::Sum),
            false => format!("({} : Int)", self.text),
        }
    }

    /// `self sign other`, by the lemma `lemma`. The sides are bracketed below their levels.
    fn infix(self, [sign, lemma]: [&str; 2], other: Self, [left, own, right]: [Level; 3]) -> Self {
        let text = format!("{} {sign} {}", self.at(left), other.at(right));
        let proof = format!(".{lemma} {} {}", self.proof, other.proof);
        Self::new(own, text, proof).typed(self.typed || other.typed)
    }

    pub fn compare(self, [sign, lemma]: [&str; 2], other: Self) -> Self {
        let text = format!(
            "{} {sign} {}",
            self.subject(other.typed),
            other.at(Level::Sum)
        );
        let proof = format!(".{lemma} {} {}", self.proof, other.proof);
        Self::new(Level::Comparison, text, proof)
    }

    pub fn and(self, other: Self) -> Self {
        self.infix(
            ["∧", "and"],
            other,
            [Level::Comparison, Level::And, Level::And],
        )
    }

    pub fn or(self, other: Self) -> Self {
        let right = match other.level {
            Level::Or => Level::Or,
            _ => Level::Comparison,
        };
        self.infix(["∨", "or"], other, [Level::Comparison, Level::Or, right])
    }

    pub fn implies(self, other: Self) -> Self {
        self.infix(
            ["→", "imp"],
            other,
            [Level::Or, Level::Implication, Level::Implication],
        )
    }

    pub fn not(self) -> Self {
        let text = format!("¬ {}", self.at(Level::Application));
        Self::new(Level::Comparison, text, format!(".not {}", self.proof))
    }

    pub fn truth(value: bool) -> Self {
        let text = if value { "True" } else { "False" };
        Self::new(Level::Atom, text.into(), format!(".{value}"))
    }

    /// `parts` joined from the right, or `empty` if there is none.
    pub fn chain(parts: Vec<Self>, join: fn(Self, Self) -> Self, empty: bool) -> Self {
        let joined = parts
            .into_iter()
            .rev()
            .reduce(|rest, part| join(part, rest));
        joined.unwrap_or_else(|| Self::truth(empty))
    }
}

/// An integer as the argument of a function.
pub fn literal(value: impl Into<i128>) -> String {
    match value.into() {
        value @ ..0 => format!("({value})"),
        value => value.to_string(),
    }
}

/// `text` with spaces at which no line is broken.
pub fn unbroken(text: &str) -> String {
    text.replace(' ', "\u{a0}")
}

/// The proof for a list of terms.
pub fn several(terms: &[Phrase]) -> String {
    let cons = |rest, term: &Phrase| format!("(.cons {} {rest})", term.proof);
    terms.iter().rev().fold(".nil".into(), cons)
}

/// The name in Lean of an operation on binary digits.
pub fn bits(operation: Bits) -> &'static str {
    match operation {
        Bits::Xor => "bitXor",
        Bits::And => "bitAnd",
        Bits::Or => "bitOr",
    }
}

/// `name` applied to `arguments`.
pub fn call(name: &str, arguments: &[Phrase]) -> String {
    let arguments = arguments.iter().map(Phrase::argument);
    joined([name.to_owned()].into_iter().chain(arguments), " ")
}

/// The arithmetic and logic that the checkers share. Each adds the rest in its own way.
pub trait Speaker {
    /// The proof for the variable `name`.
    fn variable(&self, name: &str) -> Result<String>;

    fn special_term(&mut self, term: &Term) -> Result<Phrase>;

    /// It also gets the negation of an outcome.
    fn special_formula(&mut self, formula: &Formula) -> Result<Phrase>;

    /// Told of every constant, and whether it is a modulus.
    fn note(&mut self, _constant: i64, _modulus: bool) {}

    fn terms(&mut self, terms: &[Term]) -> Result<Vec<Phrase>> {
        terms.iter().map(|term| self.term(term)).collect()
    }

    fn term(&mut self, term: &Term) -> Result<Phrase> {
        use Level::{Application, Atom, Binder, Product, Sum};
        Ok(match term {
            Term::Int(value) => {
                self.note(*value, false);
                Phrase::int((*value).into())
            }
            Term::Var(name) => Phrase::new(Atom, identifier(name), self.variable(name)?),
            Term::Sum(terms) if terms.is_empty() => Phrase::int(0),
            Term::Sum(terms) => {
                let mut sum = self.term(&terms[0])?;
                for term in &terms[1..] {
                    sum = match opposite(term) {
                        Some(term) => {
                            sum.infix(["-", "sub"], self.term(&term)?, [Sum, Sum, Product])
                        }
                        None => sum.infix(["+", "add"], self.term(term)?, [Sum, Sum, Product]),
                    };
                }
                sum
            }
            Term::Times(1, term) => self.term(term)?,
            Term::Times(factor, term) => {
                let term = self.term(term)?;
                let (operand, factor) = (term.at(Application), literal(*factor));
                let phrase = match factor.as_str() {
                    "(-1)" => {
                        Phrase::new(Sum, format!("-{operand}"), format!(".neg {}", term.proof))
                    }
                    _ => {
                        let proof = format!(".times {factor} {}", term.proof);
                        Phrase::new(Product, format!("{factor} * {operand}"), proof)
                    }
                };
                phrase.typed(term.typed)
            }
            Term::Div(inner, by) | Term::Mod(inner, by) => {
                let (sign, lemma) = match term {
                    Term::Div(..) => ("/", "div"),
                    _ => ("%", "mod"),
                };
                self.note(*by, true);
                let (inner, by) = (self.term(inner)?, literal(*by));
                let text = format!("{} {sign} {by}", inner.at(Application));
                Phrase::new(Product, text, format!(".{lemma} {} {by}", inner.proof))
                    .typed(inner.typed)
            }
            Term::If(test, yes, no) => {
                let (test, yes, no) = (self.formula(test)?, self.term(yes)?, self.term(no)?);
                let text = format!("if {} then {} else {}", test.text, yes.at(Sum), no.text);
                let proof = format!(".ite {} {} {}", test.proof, yes.proof, no.proof);
                Phrase::new(Binder, text, proof).typed(yes.typed || no.typed)
            }
            _ => self.special_term(term)?,
        })
    }

    fn formulas(&mut self, formulas: &[Formula]) -> Result<Vec<Phrase>> {
        formulas
            .iter()
            .map(|formula| self.formula(formula))
            .collect()
    }

    fn formula(&mut self, formula: &Formula) -> Result<Phrase> {
        Ok(match formula {
            Formula::Eq(s, t) => self.term(s)?.compare(["=", "eq"], self.term(t)?),
            Formula::Le(s, t) => self.term(s)?.compare(["≤", "le"], self.term(t)?),
            Formula::Lt(s, t) => self.term(s)?.compare(["<", "lt"], self.term(t)?),
            Formula::Divides(Term::Int(divisor), term) => {
                self.note(*divisor, true);
                let (divisor, term) = (literal(*divisor), self.term(term)?);
                let text = format!("{divisor} ∣ {}", term.subject(false));
                Phrase::new(
                    Level::Comparison,
                    text,
                    format!(".dvd {divisor} {}", term.proof),
                )
            }
            Formula::Not(inner) => match (&**inner, membership(inner)) {
                (Formula::P(_) | Formula::MisereP(_), _) => self.special_formula(formula)?,
                (Formula::Eq(s, t), _) => self.term(s)?.compare(["≠", "ne"], self.term(t)?),
                (_, Some((term, items))) => self.member(term, &items, false)?,
                _ => self.formula(inner)?.not(),
            },
            Formula::And(parts) => Phrase::chain(self.formulas(parts)?, Phrase::and, true),
            Formula::Or(parts) => match (&parts[..], membership(formula)) {
                (_, Some((term, items))) => self.member(term, &items, true)?,
                ([Formula::Not(premise), then], _) => {
                    self.formula(premise)?.implies(self.formula(then)?)
                }
                _ => {
                    let runs = parts.chunk_by(|f, g| match (f, g) {
                        (Formula::Eq(s, Term::Int(_)), Formula::Eq(t, Term::Int(_))) => s == t,
                        _ => false,
                    });
                    let run = |run: &[Formula]| match run {
                        [only] => only.clone(),
                        _ => Formula::Or(run.to_vec()),
                    };
                    Phrase::chain(
                        self.formulas(&Vec::from_iter(runs.map(run)))?,
                        Phrase::or,
                        false,
                    )
                }
            },
            Formula::Iff(f, g) => {
                let levels = [Level::Or, Level::Iff, Level::Or];
                self.formula(f)?
                    .infix(["↔", "iff"], self.formula(g)?, levels)
            }
            _ => self.special_formula(formula)?,
        })
    }

    fn member(&mut self, term: &Term, items: &[i64], is: bool) -> Result<Phrase> {
        items.iter().for_each(|&item| self.note(item, false));
        let (term, items) = (self.term(term)?, list(items));
        let proof = format!(".mem {} {items}", term.proof);
        let (sign, proof) = match is {
            true => ("∈", proof),
            false => ("∉", format!(".not ({proof})")),
        };
        let text = format!("{} {sign} {items}", term.subject(false));
        Ok(Phrase::new(Level::Comparison, text, proof))
    }
}

/// What is subtracted, if adding `term` is better written so.
fn opposite(term: &Term) -> Option<Term> {
    match term {
        Term::Int(value @ ..0) => value.checked_neg().map(Term::Int),
        Term::Times(factor @ ..0, term) => Some(Term::Times(factor.checked_neg()?, term.clone())),
        _ => None,
    }
}

/// The term and the constants, if `formula` says that a term is one of several.
fn membership(formula: &Formula) -> Option<(&Term, Vec<i64>)> {
    let Formula::Or(parts) = formula else {
        return None;
    };
    let [Formula::Eq(term, _), _, ..] = &parts[..] else {
        return None;
    };
    let item = |part: &Formula| match part {
        Formula::Eq(same, Term::Int(item)) if same == term => Some(*item),
        _ => None,
    };
    Some((term, parts.iter().map(item).collect::<Option<_>>()?))
}

/// The conjuncts of `formula`.
pub fn conjuncts(formula: &Formula) -> Vec<&Formula> {
    match formula {
        Formula::And(parts) => parts.iter().flat_map(conjuncts).collect(),
        _ => vec![formula],
    }
}

/// Takes a condition `c ≤ variable` with c ≥ 0 out of `conditions`, and gives c; or else 0.
pub fn take_lower_end(conditions: &mut Vec<&Formula>, variable: &str) -> i64 {
    let end = |(place, condition): (usize, &&Formula)| match condition {
        Formula::Le(Term::Int(end @ 0..), Term::Var(name)) if name == variable => {
            Some((place, *end))
        }
        _ => None,
    };
    let found = conditions.iter().enumerate().find_map(end);
    found.map_or(0, |(place, end)| {
        conditions.remove(place);
        end
    })
}
