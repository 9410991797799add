//! Which questions about which rules a claim comes down to.

use std::ops::Range;

use modnim_checker::claim::{Claim, Formula, Position, Question, Rule, Term};

use super::automata::{Stop, Track};
use super::choice::beyond;
use super::decide::{VALUE, arguments};
use crate::parts;

/// The m of m-Modular Nim.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Modulus {
    Fixed(u64),
    /// The rule's one setting.
    Setting,
}

/// A question to answer for all positions of a rule.
pub struct Need<'a> {
    pub rule: &'a Rule,
    pub question: Question,
    /// If it is an outcome of m-Modular Nim.
    pub modulus: Option<Modulus>,
}

impl Need<'_> {
    pub fn arity(&self) -> usize {
        self.rule.settings.len() + self.rule.coordinates.len()
    }

    pub fn arguments(&self) -> Vec<Track> {
        arguments(self.arity())
    }

    pub fn coordinates(&self) -> Vec<Track> {
        self.arguments().split_off(self.rule.settings.len())
    }

    /// The tracks of its answer.
    pub fn tracks(&self) -> Vec<Track> {
        let value = (self.question == Question::Grundy).then_some(VALUE);
        self.arguments().into_iter().chain(value).collect()
    }

    /// Whether it is m-Modular Nim for many m, whose last option no automaton follows.
    pub fn is_modular(&self) -> bool {
        self.modulus == Some(Modulus::Setting)
    }

    pub fn splits(&self) -> bool {
        self.rule
            .options
            .iter()
            .any(|option| option.components.len() > 1)
    }
}

pub struct Needs<'a> {
    pub all: Vec<Need<'a>>,
    /// The needs whose moves lead to each other. A move never leads to a later group.
    pub groups: Vec<Range<usize>>,
}

impl<'a> Needs<'a> {
    pub fn new(claim: &'a Claim) -> Result<Self, Stop> {
        let rule = |position: &Position| {
            let fits = |rule: &&Rule| {
                rule.name == position.rule && rule.arguments().count() == position.arguments.len()
            };
            (claim.rules.iter().find(fits))
                .ok_or_else(|| beyond(&position.rule, "the claim has no such rule"))
        };
        let mut wanted: Vec<(&Position, Question)> = parts::of_claim(claim)
            .filter_map(|part| part.asked())
            .collect();
        let mut all: Vec<Need> = Vec::new();
        // The game that the claim names first is solved last: the claim may define it by the others.
        while let Some((position, question)) = wanted.pop() {
            let rule = rule(position)?;
            if all
                .iter()
                .any(|need| need.rule.name == rule.name && need.question == question)
            {
                continue;
            }
            let modulus = modulus(rule).filter(|_| question != Question::Grundy);
            let need = Need {
                rule,
                question,
                modulus,
            };
            if question == Question::Misere && need.splits() {
                return Err(beyond(
                    &rule.name,
                    "in misère play, a sum has no value from those of its parts",
                ));
            }
            for option in &rule.options {
                let question = if option.components.len() > 1 {
                    Question::Grundy
                } else {
                    question
                };
                wanted.extend(
                    option
                        .components
                        .iter()
                        .map(|component| (component, question)),
                );
            }
            all.push(need);
        }
        let valued = |name: &str| {
            all.iter()
                .any(|n| n.rule.name == name && n.question == Question::Grundy)
        };
        let spare: Vec<bool> = all
            .iter()
            .map(|n| n.question == Question::Normal && valued(&n.rule.name))
            .collect();
        let all = all
            .into_iter()
            .zip(spare)
            .filter_map(|(need, spare)| (!spare).then_some(need));
        Ok(Needs {
            all: all.collect(),
            groups: Vec::new(),
        }
        .grouped())
    }

    /// The need that answers `question` about `rule`.
    pub fn find(&self, rule: &str, question: Question) -> Option<usize> {
        let answers = |need: &Need| {
            need.question == question
                || (need.question, question) == (Question::Grundy, Question::Normal)
        };
        (self.all.iter()).position(|need| need.rule.name == rule && answers(need))
    }

    fn grouped(self) -> Self {
        let reach = |start: usize| {
            let mut seen = vec![start];
            let mut at = 0;
            while let Some(need) = seen.get(at).map(|&index| &self.all[index]) {
                for component in need
                    .rule
                    .options
                    .iter()
                    .flat_map(|option| &option.components)
                {
                    seen.extend(
                        self.find(&component.rule, need.question)
                            .filter(|n| !seen.contains(n)),
                    );
                }
                at += 1;
            }
            seen.sort_unstable();
            seen
        };
        // Needs of one group reach the same needs, and those of a group that they reach, fewer.
        let reached: Vec<Vec<usize>> = (0..self.all.len()).map(reach).collect();
        let mut all: Vec<_> = reached.into_iter().zip(self.all).collect();
        all.sort_by(|a, b| (a.0.len(), &a.0).cmp(&(b.0.len(), &b.0)));
        let mut groups: Vec<Range<usize>> = Vec::new();
        for group in all.chunk_by(|a, b| a.0 == b.0) {
            let start = groups.last().map_or(0, |last| last.end);
            groups.push(start..start + group.len());
        }
        let all = all.into_iter().map(|(_, need)| need).collect();
        Needs { all, groups }
    }
}

/// The m for which `rule` is m-Modular Nim, written as [`Rule::modular_nim`] writes it.
fn modulus(rule: &Rule) -> Option<Modulus> {
    let mut model = Rule::modular_nim(&rule.name, rule.coordinates.len());
    if *rule == model {
        return Some(Modulus::Setting);
    }
    let m = parts::of_rule(rule).find_map(|part| match part {
        parts::Part::Formula(Formula::Divides(Term::Int(m @ 1..), _)) => Some(*m),
        _ => None,
    })?;
    model.settings.clear();
    for option in &mut model.options {
        option.components[0].arguments.remove(0);
        if let Formula::And(parts) = &mut option.guard
            && let Some(Formula::Divides(divisor, _)) = parts.last_mut()
        {
            *divisor = Term::Int(m);
        }
    }
    (*rule == model).then_some(Modulus::Fixed(m as u64))
}
