//! The rules that a claim has reached, and their names.

use modnim_checker::claim::{Claim, Formula, Game, Move, Rule};

use super::logic::Part;
use super::{Lowering, Stop};
use crate::datum::Datum;
use crate::error::Error;

const MOST_RULES: usize = 32;

/// What tells one of the checker's rules from another of the same name.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Shape {
    Constant(Datum),
    Natural,
    List(Vec<Shape>),
    /// The rules are these, up to their name.
    Options(Vec<Move>),
}

/// The rules that a claim has reached.
#[derive(Default)]
pub(super) struct Book {
    /// Each with the name and shape that it was made for.
    pub(super) rules: Vec<(String, Vec<Shape>, Rule)>,
    /// That a rule meets no gap, each with the reason for the gap.
    pub(super) conditions: Vec<(Claim, Box<Error>)>,
}

impl Book {
    pub(super) fn find(&self, key: &str, shapes: &[Shape]) -> Option<String> {
        let mut rules = self.rules.iter();
        let found = rules.find(|(known, like, _)| known == key && like == shapes);
        found.map(|(.., rule)| rule.name.clone())
    }

    /// A name for a new rule, after `wish`.
    pub(super) fn name(&self, wish: &str) -> Lowering<String> {
        if self.rules.len() == MOST_RULES {
            return Err(Stop::Beyond(
                "its lists keep growing, or it reaches too many rules",
            ));
        }
        let wish = fit_name(wish);
        let is_free = |name: &String| self.rules.iter().all(|(.., rule)| rule.name != *name);
        let mut names = (2..).map(|count| format!("{wish}_{count}"));
        let name = Some(wish.clone())
            .filter(is_free)
            .or_else(|| names.find(is_free));
        Ok(name.expect("the names never end"))
    }

    pub(super) fn rules(&self) -> Vec<Rule> {
        self.rules.iter().map(|(.., rule)| rule.clone()).collect()
    }
}

/// Those of `rules` that `formulas` name, and those that they name in turn.
pub(super) fn reached(rules: &[Rule], formulas: &[&Formula]) -> Vec<Rule> {
    let parts = formulas.iter().flat_map(|it| Part::Formula(it).parts());
    let mut names = Vec::from_iter(parts.filter_map(|part| match part {
        Part::Game(Game::Rule(position), _) => Some(&position.rule),
        _ => None,
    }));
    let (mut reached, mut next) = (Vec::<Rule>::new(), 0);
    while let Some(&name) = names.get(next) {
        next += 1;
        if reached.iter().all(|rule| rule.name != *name)
            && let Some(rule) = rules.iter().find(|rule| rule.name == *name)
        {
            let components = rule.options.iter().flat_map(|option| &option.components);
            names.extend(components.map(|position| &position.rule));
            reached.push(rule.clone());
        }
    }
    reached
}

/// `wish`, with only the characters that the checker allows in a name.
pub(super) fn fit_name(wish: &str) -> String {
    let is_fit = |c: &char| *c == '_' || c.is_ascii_digit() || c.is_alphabetic() && *c < '\u{530}';
    let name: String = wish.chars().filter(is_fit).take(50).collect();
    match name.starts_with(char::is_alphabetic) {
        true => name,
        false => format!("x{name}"),
    }
}
