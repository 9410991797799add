//! The lemmas that candidates are solutions.
//!
//! Each proof here has the shape that a definition in `Modnim/Numerals/Equation.lean` unfolds to.

use std::slice;

use modnim_checker::claim::{Formula, Move, Position, Question, Rule, Solution, Term};

use super::Sentences;
use super::modular::is_modular;
use super::repeat::Repeating;
use super::rules::{arguments, pattern};
use crate::kotzig;
use crate::names::identifier;
use crate::phrase::{Speaker, several};
use crate::{Result, joined, list, unsupported};

/// A solution, and the names of its relations.
pub struct Candidate<'a> {
    pub solution: &'a Solution,
    pub rule: &'a Rule,
    pub domain: String,
    pub answer: String,
}

/// The solutions of one question, which are checked together.
struct Arena<'a> {
    question: Question,
    candidates: Vec<Candidate<'a>>,
    depth: usize,
}

impl Arena<'_> {
    fn candidate(&self, rule: &str) -> Result<&Candidate<'_>> {
        match self.candidates.iter().find(|c| c.rule.name == rule) {
            Some(candidate) => Ok(candidate),
            None => unsupported("outcomes that rest on the Grundy values of another rule"),
        }
    }
}

fn and(left: &str, right: &str) -> String {
    format!("(.and {left} {right})")
}

impl<'a> Sentences<'a, '_> {
    pub fn solve(&mut self, solutions: &'a [Solution]) -> Result<()> {
        for first in solutions {
            let question = first.question;
            if self.lemma(&first.rule, question).is_some() {
                continue;
            }
            if is_modular(self.rule(&first.rule)?) {
                let candidate = self.candidate(first)?;
                self.solve_modular(&candidate)?;
                continue;
            }
            let asked = || solutions.iter().filter(|s| s.question == question);
            let candidates = asked().map(|solution| self.candidate(solution));
            let arena = Arena {
                question,
                candidates: candidates.collect::<Result<_>>()?,
                depth: asked().map(|s| s.measure.len()).max().unwrap_or(0),
            };
            self.prove(&arena)?;
        }
        Ok(())
    }

    fn candidate(&mut self, solution: &'a Solution) -> Result<Candidate<'a>> {
        let rule = self.rule(&solution.rule)?;
        let mut relation = |kind, mut names: Vec<String>, formula: &Formula| {
            // Track 0 is the innermost variable.
            names.reverse();
            let proof = self.within(&names, |this| this.formula(formula))?.proof;
            self.relation(kind, &format!("Test.Is.relation {proof} {}", names.len()))
        };
        let mut names = arguments(rule);
        let domain = relation("domain", names.clone(), &solution.domain)?;
        if solution.question == Question::Grundy {
            names.push(Solution::VALUE.into());
        }
        let answer = relation("answer", names, &solution.candidate)?;
        self.repeating
            .extend(solution.repeat.iter().map(|repeat| Repeating {
                rule,
                question: solution.question,
                repeat,
                domain: domain.clone(),
                answer: answer.clone(),
            }));
        Ok(Candidate {
            solution,
            rule,
            domain,
            answer,
        })
    }

    /// A function of positions: `case` for the rules that have a candidate, and `other` elsewhere.
    fn function(
        &mut self,
        arena: &Arena,
        other: &str,
        mut case: impl FnMut(&mut Self, &Candidate) -> Result<String>,
    ) -> Result<String> {
        let mut text = "(fun".to_owned();
        for rule in &self.claim.rules {
            let body = match arena.candidate(&rule.name) {
                Ok(candidate) => self.within(&arguments(rule), |this| case(this, candidate))?,
                Err(_) => other.into(),
            };
            text += &format!("\n| {} => ({body})", pattern(rule));
        }
        Ok(text + ")")
    }

    fn prove(&mut self, arena: &Arena<'a>) -> Result<()> {
        let grundy = arena.question == Question::Grundy;
        let member = |relation: &str, rule: &Rule, value: bool| {
            let names = rule.arguments().map(|name| identifier(name));
            format!(
                "Member {relation} {}",
                list(names.chain(value.then(|| "v'".into())))
            )
        };
        let position = format!("Position{}", self.suffix);
        let moves = self.all_moves()?;
        let inside = self.function(arena, "False", |_, c| Ok(member(&c.domain, c.rule, false)))?;
        let measure = self.function(arena, "[]", |this, c| {
            Ok(list(
                this.terms(&c.solution.measure)?
                    .iter()
                    .map(|term| &term.text),
            ))
        })?;
        let name = self.module.declare(
            "noncomputable def",
            "arena",
            &format!("Arena {position}"),
            &format!("Arena.mk\n{moves}\n{inside}\n{}\n{measure}", arena.depth),
        );

        let (value, other, kind) = match grundy {
            true => ("fun v' => ", "fun _ => False", "Int → Prop"),
            false => ("", "False", "Prop"),
        };
        let answers = self.function(arena, other, |_, c| {
            Ok(format!("{value}{}", member(&c.answer, c.rule, grundy)))
        })?;
        let answer = self.module.declare(
            "def",
            "candidate",
            &format!("{position} → {kind}"),
            &answers,
        );

        let equation = match arena.question {
            Question::Grundy => format!("{name}.Values {answer}"),
            question => format!("{name}.Outcomes {} {answer}", question == Question::Misere),
        };
        let mut cases = "fun".to_owned();
        for rule in &self.claim.rules {
            let proof = match arena.candidate(&rule.name) {
                Ok(candidate) => self.equation(arena, candidate, &name, &equation)?,
                Err(_) => "False.elim h'".into(),
            };
            cases += &format!("\n| {}, h' => ({proof})", pattern(rule));
        }
        let everywhere = format!("∀ p, {name}.Inside p → {equation} p");
        let all = self
            .module
            .declare("theorem", "equations", &everywhere, &cases);

        for Candidate {
            rule,
            domain,
            answer,
            ..
        } in &arena.candidates
        {
            let count = rule.arguments().count();
            let at = joined((0..count).map(|i| format!(" (l'.getD {i} 0)")), "");
            let (solves, sound) = match grundy {
                true => ("SolvesValues".into(), "values_sound"),
                false => (
                    format!("SolvesOutcomes {}", kotzig::question(arena.question)),
                    "outcomes_sound",
                ),
            };
            let (game, start) = (self.name(&rule.name), identifier(&rule.name));
            let lemma = self.module.declare(
                "theorem",
                "solves",
                &format!("{solves} {count} {domain} {answer} (fun l' => {game}{at})"),
                &format!(
                    "fun l' => Arena.{sound} (A := {name}) (leaves := leaves{}) \
                     (fun p _ => by\u{a0}cases\u{a0}p\u{a0}<;>\u{a0}exact\u{a0}Iff.rfl) {all} (.{start}{at})",
                    self.suffix
                ),
            );
            self.solved.push((&rule.name, arena.question, lemma));
        }
        Ok(())
    }

    fn all_moves(&mut self) -> Result<String> {
        let mut text = "(fun".to_owned();
        for rule in &self.claim.rules {
            let body = self.within(&arguments(rule), |this| this.moves(rule))?;
            text += &format!("\n| {} => ({body})", pattern(rule));
        }
        Ok(text + ")")
    }

    /// The options of `rule` as `Moves`.
    fn moves(&mut self, rule: &Rule) -> Result<String> {
        let mut options = Vec::new();
        for option in &rule.options {
            let body = self.within(&option.variables, |this| {
                let to = format!("(.to {})", this.components(option)?);
                let conditions = this.conditions(option)?.into_iter().rev();
                Ok(conditions.fold(to, |rest, c| format!("(.when {} {rest})", c.argument())))
            })?;
            let choose =
                |rest, name: &String| format!("(.choose fun {} => {rest})", identifier(name));
            options.push(option.variables.iter().rev().fold(body, choose));
        }
        let either = options
            .into_iter()
            .rev()
            .reduce(|rest, first| format!("(.or {first} {rest})"));
        Ok(either.unwrap_or(".none".into()))
    }

    /// Adds the lemma that `candidate` meets `equation`, and applies it to a position inside.
    fn equation(
        &mut self,
        arena: &Arena,
        candidate: &Candidate,
        name: &str,
        equation: &str,
    ) -> Result<String> {
        let rule = candidate.rule;
        let here = Position {
            rule: rule.name.clone(),
            arguments: rule.arguments().map(|name| Term::var(name)).collect(),
        };
        let proof = self.within(&arguments(rule), |this| {
            let inside = this.belongs(&candidate.domain, &here, None)?;
            let ends = this.any(rule, &mut |this, parts| {
                Ok(format!("(.not {})", this.fine(arena, &here, parts)?))
            })?;
            let rest = match arena.question {
                Question::Grundy => this.values(arena, candidate, &here)?,
                _ => this.outcomes(arena, candidate, &here)?,
            };
            Ok(format!("(.imp {inside} (.and (.not {ends}) {rest}))"))
        })?;
        let at = pattern(rule);
        self.for_all_positions(
            rule,
            &format!("{name}.Inside ({at}) → {equation} ({at})"),
            proof,
        )
    }

    /// `Member relation` of a position's arguments, and then of the variable `value`.
    pub fn belongs(
        &mut self,
        relation: &str,
        at: &Position,
        value: Option<&str>,
    ) -> Result<String> {
        let terms = Vec::from_iter(at.arguments.iter().cloned().chain(value.map(Term::var)));
        Ok(format!(
            "(.member {relation} {})",
            several(&self.terms(&terms)?)
        ))
    }

    /// `Moves.Any`.
    fn any(
        &mut self,
        rule: &Rule,
        wanted: &mut dyn FnMut(&mut Self, &[Position]) -> Result<String>,
    ) -> Result<String> {
        let mut option = |option: &Move| {
            let body = self.within(&option.variables, |this| {
                let last = wanted(this, &option.components)?;
                let conditions = this.conditions(option)?.into_iter().rev();
                Ok(conditions.fold(last, |rest, condition| and(&condition.proof, &rest)))
            })?;
            Ok(option
                .variables
                .iter()
                .fold(body, |body, _| format!("(.some {body})")))
        };
        let options = rule
            .options
            .iter()
            .map(&mut option)
            .collect::<Result<Vec<_>>>()?;
        let either = options
            .into_iter()
            .rev()
            .reduce(|rest, first| format!("(.or {first} {rest})"));
        Ok(either.unwrap_or("(.false)".into()))
    }

    /// `Arena.Fine`.
    fn fine(&mut self, arena: &Arena, here: &Position, parts: &[Position]) -> Result<String> {
        let (first, rest) = match parts {
            [] => return Ok("(.true)".into()),
            [_, _, ..] if arena.question != Question::Grundy => {
                return unsupported("outcomes that rest on the Grundy values of a sum");
            }
            [first, rest @ ..] => (first, rest),
        };
        let measures = self
            .measure(arena, first)?
            .into_iter()
            .zip(self.measure(arena, here)?);
        let lower = measures
            .rev()
            .fold("(.false)".into(), |later: String, (after, before)| {
                let falls = format!("(.and (.le (.int 0) {after}) (.lt {after} {before}))");
                format!("(.or {falls} (.and (.eq {after} {before}) {later}))")
            });
        let own = and(
            &self.belongs(&arena.candidate(&first.rule)?.domain, first, None)?,
            &lower,
        );
        match rest {
            [] => Ok(own),
            _ => Ok(and(&own, &self.fine(arena, here, rest)?)),
        }
    }

    fn measure(&mut self, arena: &Arena, at: &Position) -> Result<Vec<String>> {
        let candidate = arena.candidate(&at.rule)?;
        let proofs = self
            .terms(&at.arguments)?
            .into_iter()
            .map(|term| term.proof);
        self.aliases = candidate.rule.arguments().cloned().zip(proofs).collect();
        let mut measure = candidate.solution.measure.clone();
        measure.resize(arena.depth, Term::Int(0));
        let terms = self.terms(&measure);
        self.aliases.clear();
        Ok(terms?.into_iter().map(|term| term.proof).collect())
    }

    /// The second half of `Arena.Outcomes`.
    fn outcomes(
        &mut self,
        arena: &Arena,
        candidate: &Candidate,
        here: &Position,
    ) -> Result<String> {
        let misere = arena.question == Question::Misere;
        let wins = self.any(candidate.rule, &mut |this, parts| match parts.first() {
            Some(at) => this.belongs(&arena.candidate(&at.rule)?.answer, at, None),
            None => Ok(format!("(.{})", !misere)),
        })?;
        let moves = match misere {
            true => self.any(candidate.rule, &mut |_, _| Ok("(.true)".into()))?,
            false => "(.true)".into(),
        };
        let lost = self.belongs(&candidate.answer, here, None)?;
        Ok(format!("(.iff {lost} (.and (.not {wins}) {moves}))"))
    }

    /// The rest of `Arena.Values`.
    fn values(&mut self, arena: &Arena, candidate: &Candidate, here: &Position) -> Result<String> {
        let [v, w] = ["#v", "#w"].map(String::from);
        let (has, reaches) = self.within(slice::from_ref(&v), |this| {
            let reaches = this.any(candidate.rule, &mut |this, parts| {
                this.worth(arena, &v, parts)
            })?;
            Ok((this.belongs(&candidate.answer, here, Some(&v))?, reaches))
        })?;
        let inner = self.within(&[w, v.clone()], |this| {
            this.belongs(&candidate.answer, here, Some(&v))
        })?;
        let below = format!("(.some (.and (.lt (.var 1) (.var 0)) {inner}))");
        Ok(format!(
            "(.and (.some {has}) (.and (.all (.imp {has} (.not {reaches}))) \
             (.all (.imp {below} (.and (.not {has}) {reaches})))))"
        ))
    }

    /// `Arena.Worth` of the variable `value`.
    fn worth(&mut self, arena: &Arena, value: &str, parts: &[Position]) -> Result<String> {
        let Some((first, rest)) = parts.split_first() else {
            return Ok(format!("(.eq ({}) (.int 0))", self.variable(value)?));
        };
        let answer = &arena.candidate(&first.rule)?.answer;
        if rest.is_empty() {
            return self.belongs(answer, first, Some(value));
        }
        let [x, y] = ["x", "y"].map(|name| format!("#{name}{}", rest.len()));
        self.within(slice::from_ref(&x), |this| {
            let left = this.belongs(answer, first, Some(&x))?;
            let right = this.within(slice::from_ref(&y), |this| {
                let sum = format!(
                    "(.eq ({}) (.bitXor (.var 1) (.var 0)))",
                    this.variable(value)?
                );
                Ok(and(&sum, &this.worth(arena, &y, rest)?))
            })?;
            Ok(format!("(.some (.and {left} (.some {right})))"))
        })
    }
}
