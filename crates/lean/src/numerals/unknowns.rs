//! Proof by lemmas: variables stand for a greatest common divisor and for answers about games, and
//! the claim follows by numerals from facts about them.

use modnim_checker::claim::{Asked, Claim, Formula, Game, Lemmas, Numerals, Question, Term};

use super::Sentences;
use super::facts::{Fact, needs_pair};
use super::rules::is_natural;
use crate::module::{Module, Statement, hypothesis};
use crate::names::identifier;
use crate::phrase::{Level, Phrase, Speaker, unbroken};
use crate::{Result, joined, list, strategies, unsupported};

/// The variables for the greatest common divisor, and for the pair divided by it.
pub const PAIR: [&str; 3] = ["g'", "X'", "Y'"];

pub struct Unknowns<'a> {
    pub pair: &'a [Term; 2],
    pub has_gcd: bool,
    pub answers: Vec<Answer>,
}

/// A Grundy value, or else 1 if a statement about a game is true.
#[derive(Clone)]
pub struct Answer {
    pub variable: String,
    pub about: Asked,
    /// Whether the statement is that the game is N.
    pub is_n: bool,
    /// The number in Lean.
    pub text: String,
}

/// A variable's value in the theorem, and the proof that it is natural.
struct Value {
    text: String,
    natural: String,
}

pub fn statement(claim: &Claim, lemmas: &Lemmas, module: &mut Module) -> Result<Statement> {
    let mut this = Sentences::new(claim, Numerals::Base(2), module);
    this.unknowns = Some(Unknowns {
        pair: &lemmas.pair,
        has_gcd: false,
        answers: Vec::new(),
    });
    let (hypotheses, conclusion) = this.claim()?;
    this.stating = false;

    let variables = Vec::from_iter(claim.variables.iter().map(|name| identifier(name)));
    let mut values = Vec::from_iter(variables.iter().zip(0..).map(|(name, i)| Value {
        text: name.clone(),
        natural: unbroken(&format!("(Int.le_trans (by decide) {})", hypothesis(i))),
    }));
    let has_pair = this.unknowns().has_gcd || lemmas.lemmas.iter().any(needs_pair);
    if has_pair {
        values.extend(this.add_pair()?);
    }
    for answer in this.unknowns().answers.clone() {
        let natural = match answer.about {
            Asked::Value(Question::Grundy, _) => "grundy_natural",
            _ => "answer_natural",
        };
        values.push(Value {
            text: format!("({})", answer.text),
            natural: natural.into(),
        });
        this.scope.push(answer.variable);
    }

    let (mut premises, mut proofs) = (Vec::new(), Vec::new());
    for fact in this.facts(&lemmas.lemmas, has_pair)? {
        let (premise, proof) = this.establish(fact, &values)?;
        premises.push(premise);
        proofs.push(proof);
    }
    let (given, wanted) = this.claim()?;
    premises.extend(given.into_iter().chain([wanted]));
    proofs.extend((0..hypotheses.len()).map(hypothesis));
    let whole = Phrase::chain(premises, Phrase::implies, true);
    let whole = Sentences::quantified(&this.scope, true, whole);
    let proof = format!("({} :)", this.sentence(0, whole.proof)?);
    let lemma = (this.module).declare("theorem", "sentence", &whole.text, &proof);
    let values = (values.iter()).map(|Value { text, natural }| format!("{text} {natural}"));
    let restate = unbroken("(fun h' => by simpa only [answer_eq_one] using h')");
    let (values, proofs) = (joined(values, " "), proofs.join(" "));
    Ok(Statement {
        variables,
        hypotheses,
        conclusion,
        proof: format!("{restate} ({lemma} {values} {proofs})"),
    })
}

impl<'a> Sentences<'a, '_> {
    pub fn unknowns(&mut self) -> &mut Unknowns<'a> {
        self.unknowns.as_mut().expect("the proof is by lemmas")
    }

    /// The pair, each as the argument of a function.
    fn pair(&mut self) -> Result<[String; 2]> {
        let [x, y] = self.unknowns().pair;
        Ok([self.term(x)?.argument(), self.term(y)?.argument()])
    }

    fn pair_is_natural(&mut self) -> bool {
        self.unknowns().pair.iter().all(is_natural)
    }

    /// Brings the variables of the pair into scope.
    fn add_pair(&mut self) -> Result<[Value; 3]> {
        let [x, y] = self.pair()?;
        let (gcd, is_natural) = (format!("(gcd {x} {y})"), self.pair_is_natural());
        let cast = |text| Value {
            text,
            natural: "(Int.natCast_nonneg _)".into(),
        };
        let quotient = |whole| match is_natural {
            true => Value {
                text: format!("({whole} / {gcd})"),
                natural: unbroken("(Int.ediv_nonneg (by omega) (Int.natCast_nonneg _))"),
            },
            false => cast(format!("({whole} / {gcd} : Int).toNat")),
        };
        self.scope.extend(PAIR.map(String::from));
        Ok([cast(gcd.clone()), quotient(x), quotient(y)])
    }

    /// Adds `fact` as a lemma. Gives what it says, and the proof of that at `values`.
    fn establish(&mut self, fact: Fact, values: &[Value]) -> Result<(Phrase, String)> {
        let (mut phrase, mut proof) = (fact.phrase, fact.proof);
        let (mut given, mut reasons) = (String::new(), String::new());
        if fact.needs_pair {
            let natural = |term: &Term| Formula::Le(Term::Int(0), term.clone());
            let natural = Formula::And(self.unknowns().pair.iter().map(natural).collect());
            let (natural, pair) = (self.formula(&natural)?, self.pair()?.join(" "));
            given = format!("({} → Pair {pair} {}) → ", natural.text, PAIR.join(" "));
            let lemma = if self.pair_is_natural() {
                "of"
            } else {
                "clipped"
            };
            reasons = format!(" (Pair.{lemma} {pair})");
            proof = unbroken("fun natural' => have pair' := given' natural'; (") + &proof + ")";
            phrase = natural.implies(phrase);
        }
        for Answer { variable, text, .. } in &fact.answers {
            given += &format!("{variable} = {text} → ");
            reasons += " rfl";
            proof = unbroken("fun answer' => by subst answer'; exact (") + &proof + ")";
        }
        let names = joined(self.scope.iter().map(|name| identifier(name)), " ");
        let pair = if fact.needs_pair { " given'" } else { "" };
        let lemma = self.module.declare(
            "theorem",
            "fact",
            &format!("∀ {names} : Int, {given}{}", phrase.text),
            &format!("fun {names}{pair} => {proof}"),
        );
        let at = joined(values.iter().map(|value| &value.text), " ");
        Ok((phrase, format!("({lemma} {at}{reasons})")))
    }

    /// A term of the claim for which a variable stands in the proof.
    pub fn unknown_term(&mut self, term: &Term) -> Result<Phrase> {
        let (s, t, is_reduced) = match term {
            Term::Grundy(game) => {
                return self.answer(Asked::Value(Question::Grundy, (**game).clone()), false);
            }
            Term::Gcd(s, t) => (s, t, false),
            Term::Reduced(s, t) => (s, t, true),
            _ => return unsupported("this term"),
        };
        let [x, y] = self.unknowns().pair;
        let place = match (&**s, &**t) {
            both if both == (x, y) => 1,
            both if both == (y, x) => 2,
            _ => return unsupported("two greatest common divisors"),
        };
        if is_reduced && !self.pair_is_natural() {
            return unsupported("a difference that is divided by its `gcd`");
        }
        self.unknowns().has_gcd = true;
        if !self.stating {
            return self.term(&Term::var(PAIR[if is_reduced { place } else { 0 }]));
        }
        let gcd = format!("gcd {}", self.pair()?.join(" "));
        Ok(match is_reduced {
            true => {
                let text = format!("{} / {gcd}", self.term(s)?.at(Level::Application));
                Phrase::new(Level::Product, text, String::new())
            }
            false => Phrase::new(Level::Application, gcd, String::new()),
        })
    }

    /// The answer to `about`: as it is stated, or as its variable.
    pub fn answer(&mut self, about: Asked, is_n: bool) -> Result<Phrase> {
        let outcome = if is_n { "IsN" } else { "IsP" };
        let stated = match &about {
            Asked::Wins(strategy) => strategies::wins(strategy)?.0,
            Asked::Value(question, Game::Kotzig(steps, size)) => {
                let (steps, size) = (self.terms(steps)?, self.term(size)?.argument());
                let game = format!(
                    "kotzig {} {size}",
                    list(steps.iter().map(|step| &step.text))
                );
                match question {
                    Question::Normal => format!("{outcome} ({game})"),
                    Question::Misere => format!("{outcome} (misere ({game}))"),
                    Question::Grundy => format!("grundy ({game})"),
                }
            }
            _ => return unsupported("this game by lemmas"),
        };
        let is_number = matches!(about, Asked::Value(Question::Grundy, _));
        let text = match is_number {
            true => stated.clone(),
            false => format!("answer ({stated})"),
        };
        let answers = &mut self.unknowns().answers;
        let place = answers.iter().position(|known| known.text == text);
        let variable = format!("v'{}", place.unwrap_or(answers.len()) + 1);
        let number = Term::var(&variable);
        answers.extend(place.is_none().then_some(Answer {
            variable,
            about,
            is_n,
            text,
        }));
        match (self.stating, is_number) {
            (true, _) => Ok(Phrase::new(Level::Application, stated, String::new())),
            (false, true) => self.term(&number),
            (false, false) => self.formula(&Formula::Eq(number, Term::Int(1))),
        }
    }
}
