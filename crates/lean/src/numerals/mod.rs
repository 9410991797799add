//! Claims about rules, and claims by lemmas, for the checker in `Modnim/Numerals`. It builds all automata itself, from
//! the candidates.

mod equation;
mod facts;
mod modular;
mod repeat;
mod rules;
pub mod unknowns;

use modnim_checker::claim::{
    Asked, Automaton, Claim, Formula, Game, Numerals, Position, Quadratic, Question, Rule,
    Solution, Term,
};

use crate::kotzig::rows;
use crate::module::{Module, Statement, hypothesis};
use crate::names::identifier;
use crate::phrase::{
    Level, Phrase, Speaker, bits, call, conjuncts, literal, several, take_lower_end,
};
use crate::{Result, joined, list, unsupported};

struct Sentences<'a, 'b> {
    claim: &'a Claim,
    numerals: Numerals,
    module: &'a mut Module<'b>,
    /// What ends the names of the rules, to tell them from those of another claim.
    suffix: String,
    /// The variables in scope, the innermost last.
    scope: Vec<String>,
    /// Names that stand for terms, with the proofs for these.
    aliases: Vec<(String, String)>,
    /// The lemma that solves each rule and question.
    solved: Vec<(&'a str, Question, String)>,
    repeating: Vec<repeat::Repeating<'a>>,
    /// Only in a proof by lemmas.
    unknowns: Option<unknowns::Unknowns<'a>>,
    /// Whether the text is part of the theorem, and not only of its proof.
    stating: bool,
}

pub fn statement(
    claim: &Claim,
    numerals: Numerals,
    solutions: &[Solution],
    module: &mut Module,
) -> Result<Statement> {
    let mut sentences = Sentences::new(claim, numerals, module);
    sentences.define_rules()?;
    sentences.stating = false;
    sentences.solve(solutions)?;
    sentences.stating = true;

    let (hypotheses, conclusion) = sentences.claim()?;
    let whole = [&hypotheses[..], std::slice::from_ref(&conclusion)].concat();
    let whole = Phrase::chain(whole, Phrase::implies, true).proof;

    let variables = Vec::from_iter(claim.variables.iter().map(|name| identifier(name)));
    let natural = |(name, i)| format!(" {name} (Int.le_trans (by\u{a0}decide) {})", hypothesis(i));
    let proof = format!(
        "({} :){} {}",
        sentences.sentence(variables.len(), whole)?,
        joined(variables.iter().zip(0..).map(natural), ""),
        joined((0..hypotheses.len()).map(hypothesis), " ")
    );
    Ok(Statement {
        variables,
        hypotheses,
        conclusion,
        proof,
    })
}

fn numerals(numerals: Numerals) -> Result<String> {
    Ok(match numerals {
        Numerals::Base(base) => format!("(Numerals.base {base})"),
        Numerals::Fibonacci => "Numerals.fibonacci".into(),
        Numerals::Pell => "Numerals.pell".into(),
        _ => return unsupported("these numerals"),
    })
}

impl<'a, 'b> Sentences<'a, 'b> {
    fn new(claim: &'a Claim, numerals: Numerals, module: &'a mut Module<'b>) -> Self {
        Self {
            claim,
            numerals,
            module,
            suffix: String::new(),
            scope: Vec::new(),
            aliases: Vec::new(),
            solved: Vec::new(),
            repeating: Vec::new(),
            unknowns: None,
            stating: true,
        }
    }

    /// The hypotheses, of which the first bound the variables from below, and the conclusion. The
    /// variables come into scope, unless they are there.
    fn claim(&mut self) -> Result<(Vec<Phrase>, Phrase)> {
        let claim = self.claim;
        let mut conditions = conjuncts(&claim.hypothesis);
        let end = |name: &String| {
            let end = take_lower_end(&mut conditions, name);
            Formula::Le(Term::Int(end), Term::var(name))
        };
        let mut premises = Vec::from_iter(claim.variables.iter().map(end));
        premises.extend(conditions.into_iter().cloned());
        if self.scope.is_empty() {
            self.scope.clone_from(&claim.variables);
        }
        Ok((self.formulas(&premises)?, self.formula(&claim.conclusion)?))
    }

    /// The proof of what `proof` is about, for all values of the innermost `count` variables.
    fn sentence(&mut self, count: usize, proof: String) -> Result<String> {
        let proof = (0..count).fold(proof, |proof, _| format!("(.all {proof})"));
        let (numerals, evaluation) = (numerals(self.numerals)?, self.module.evaluation(false));
        Ok(format!(
            "Test.Is.sentence (N := {numerals}) {proof} {evaluation}"
        ))
    }

    /// Adds the lemma that `text` holds for all arguments of `rule`, by `proof`. Applies it to
    /// those of a position, where `h'` says that this is in the domain.
    fn for_all_positions(&mut self, rule: &Rule, text: &str, proof: String) -> Result<String> {
        let names = Vec::from_iter(rule.arguments().map(|name| identifier(name)));
        let all = joined(names.iter().map(|x| format!("∀ {x} : Int, 0 ≤ {x} → ")), "");
        let proof = format!("({} :)", self.sentence(names.len(), proof)?);
        let lemma = self
            .module
            .declare("theorem", "equation", &(all + text), &proof);
        let natural = |(x, i)| format!(" {x} (Member.natural h' {i})");
        Ok(format!(
            "{lemma}{} h'",
            joined(names.iter().zip(0..).map(natural), "")
        ))
    }

    /// Does `work` with more variables in scope.
    fn within<T>(
        &mut self,
        names: &[String],
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        if !self.aliases.is_empty() {
            return unsupported("a measure with a quantifier");
        }
        self.scope.extend_from_slice(names);
        let result = work(self);
        self.scope.truncate(self.scope.len() - names.len());
        result
    }

    /// Defines a relation, and gives its name.
    fn relation(&mut self, kind: &str, body: &str) -> Result<String> {
        let its_type = format!("Rel {}", numerals(self.numerals)?);
        Ok(self.module.declare("def", kind, &its_type, body))
    }

    fn table(&mut self, automaton: &Automaton, tracks: usize) -> Result<String> {
        let accepts = Vec::from_iter(automaton.accepts.iter().map(|&yes| u8::from(yes)));
        let [next, accepts] = [rows(&automaton.next.concat()), rows(&accepts)];
        let body =
            format!(".table _ {tracks} (numbersOf \"\n{next}\") (numbersOf \"\n{accepts}\")");
        self.relation("automaton", &body)
    }

    /// The text of a game, and the proofs that it is solved and for its arguments.
    fn game(&mut self, game: &Game, question: Question) -> Result<[String; 3]> {
        let Game::Rule(Position { rule, arguments }) = game else {
            return unsupported("this game by numerals");
        };
        let Some(lemma) = self.lemma(rule, question) else {
            return unsupported("a solution that rests on another of its kind");
        };
        let arguments = self.terms(arguments)?;
        let text = match arguments.split_first() {
            Some((m, heaps)) if modular::is_modular(self.rule(rule)?) => {
                let natural = |term: &Phrase| match term.text.parse::<u64>() {
                    Ok(number) => number.to_string(),
                    Err(_) => format!("{}.toNat", term.argument()),
                };
                format!(
                    "modularNim {} {}",
                    natural(m),
                    list(heaps.iter().map(natural))
                )
            }
            _ => call(&self.name(rule), &arguments),
        };
        Ok([text, lemma, several(&arguments)])
    }

    fn lemma(&self, rule: &str, question: Question) -> Option<String> {
        let found = self.solved.iter().find(|s| (s.0, s.1) == (rule, question));
        found.map(|(.., lemma)| lemma.clone())
    }

    fn outcome(&mut self, [name, lemma]: [&str; 2], game: &Game, misere: bool) -> Result<Phrase> {
        if self.unknowns.is_some() {
            let question = if misere {
                Question::Misere
            } else {
                Question::Normal
            };
            return self.answer(Asked::Value(question, game.clone()), name == "IsN");
        }
        let has_outcomes =
            matches!(game, Game::Rule(at) if self.lemma(&at.rule, Question::Normal).is_some());
        let (text, proof) = if misere {
            let [game, solves, arguments] = self.game(game, Question::Misere)?;
            let proof = format!(".{lemma} (SolvesOutcomes.misere {solves}) {arguments}");
            (format!("misere ({game})"), proof)
        } else if has_outcomes {
            let [game, solves, arguments] = self.game(game, Question::Normal)?;
            (game, format!(".{lemma} {solves} {arguments}"))
        } else {
            let [game, solves, arguments] = self.game(game, Question::Grundy)?;
            (game, format!(".{lemma}_of_values {solves} {arguments}"))
        };
        Ok(Phrase::new(
            Level::Application,
            format!("{name} ({text})"),
            proof,
        ))
    }

    /// `body` for some or for all natural values of `names`.
    fn quantified(names: &[String], all: bool, body: Phrase) -> Phrase {
        names.iter().rev().fold(body, |body, name| {
            let name = identifier(name);
            let (text, lemma) = match all {
                true => (
                    format!(
                        "∀ {name} : Int, 0 ≤ {name} → {}",
                        body.last(Level::Implication)
                    ),
                    "all",
                ),
                false => (
                    format!("∃ {name} : Int, 0 ≤ {name} ∧ {}", body.last(Level::And)),
                    "some",
                ),
            };
            Phrase::new(Level::Binder, text, format!(".{lemma} {}", body.proof))
        })
    }
}

impl Speaker for Sentences<'_, '_> {
    fn variable(&self, name: &str) -> Result<String> {
        if let Some((_, proof)) = self.aliases.iter().find(|(alias, _)| alias == name) {
            return Ok(proof.clone());
        }
        match self.scope.iter().rev().position(|own| own == name) {
            Some(index) => Ok(format!(".var {index}")),
            None => unsupported(format!("the unbound name `{name}`")),
        }
    }

    fn special_term(&mut self, term: &Term) -> Result<Phrase> {
        let own = numerals(self.numerals)?;
        let (function, lemma, arguments) = match term {
            Term::Bits(operation, s, t)
                if matches!(self.numerals, Numerals::Base(2 | 4 | 8 | 16)) =>
            {
                (bits(*operation).into(), bits(*operation).into(), vec![s, t])
            }
            Term::Floor(number, t) => {
                let Quadratic {
                    rational,
                    multiple,
                    radicand,
                    denominator,
                } = *number;
                if !matches!(
                    (self.numerals, radicand),
                    (Numerals::Fibonacci, 5) | (Numerals::Pell, 2)
                ) {
                    return unsupported(format!("multiples of √{radicand} in these numerals"));
                }
                let numbers = [rational, multiple, radicand, denominator].map(literal);
                let function = format!("floorTimes {}", numbers.join("\u{a0}"));
                (function.clone(), function, vec![t])
            }
            Term::LeastPlace(numerals, t) if *numerals == self.numerals => {
                (format!("{own}.leastPlace"), "leastPlace".into(), vec![t])
            }
            Term::Digit(numerals, t, place) if *numerals == self.numerals => {
                (format!("{own}.digit"), "digit".into(), vec![t, place])
            }
            Term::Grundy(_) | Term::Gcd(..) | Term::Reduced(..) if self.unknowns.is_some() => {
                return self.unknown_term(term);
            }
            Term::Grundy(game) => {
                let [game, solves, arguments] = self.game(game, Question::Grundy)?;
                let proof = format!(".grundy {solves} {arguments}");
                return Ok(Phrase::new(
                    Level::Application,
                    format!("grundy ({game})"),
                    proof,
                ));
            }
            Term::Period(sequence) => return self.repetition("period", sequence),
            Term::Preperiod(sequence) => return self.repetition("preperiod", sequence),
            Term::Saltus(sequence) => return self.repetition("saltus", sequence),
            _ => return unsupported("digits in other numerals than those of the proof"),
        };
        let arguments = arguments.into_iter().map(|term| self.term(term));
        let arguments = arguments.collect::<Result<Vec<_>>>()?;
        let proof = format!(
            ".{lemma} {}",
            joined(arguments.iter().map(|a| &a.proof), " ")
        );
        Ok(Phrase::new(
            Level::Application,
            call(&function, &arguments),
            proof,
        ))
    }

    fn special_formula(&mut self, formula: &Formula) -> Result<Phrase> {
        let (outcome, formula) = match formula {
            Formula::Not(inner) => (["IsN", "isN"], &**inner),
            _ => (["IsP", "isP"], formula),
        };
        match formula {
            Formula::P(game) => self.outcome(outcome, game, false),
            Formula::MisereP(game) => self.outcome(outcome, game, true),
            Formula::Wins(strategy) if self.unknowns.is_some() => {
                self.answer(Asked::Wins((**strategy).clone()), false)
            }
            Formula::Exists(names, body) | Formula::Forall(names, body) => {
                let body = self.within(names, |this| this.formula(body))?;
                Ok(Self::quantified(
                    names,
                    matches!(formula, Formula::Forall(..)),
                    body,
                ))
            }
            Formula::Accepts(automaton, terms)
                if !self.stating && automaton.numerals == self.numerals =>
            {
                let (table, terms) = (self.table(automaton, terms.len())?, self.terms(terms)?);
                let text = format!("Member {table} {}", list(terms.iter().map(|t| &t.text)));
                Ok(Phrase::new(
                    Level::Application,
                    text,
                    format!(".member {table} {}", several(&terms)),
                ))
            }
            Formula::Accepts(..) => unsupported("a claim that is stated by an automaton"),
            _ => unsupported("a divisor that is not constant"),
        }
    }
}
