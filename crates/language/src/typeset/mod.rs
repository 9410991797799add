//! Expressions as mathematics, for a reader who has not learnt the language.
//!
//! The layout comes from the tree and not from the text, so it has the meaning that was checked.

mod arithmetic;
mod binders;
mod calls;
mod logic;
mod math;
mod notation;
mod setter;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use crate::program::Program;
use math::{COMMA, EQUALS, row};
pub use math::{Math, Piece, Sign};
pub use notation::Notation;
use setter::{Level, Setter, bracketed};

/// The longest `game` or `value`, in bytes, that is written out wherever it is named.
const LONGEST_SUBJECT: usize = 200;

/// Sets the texts of one file, and notes the notation that they use. A text that does not parse
/// comes back as it was typed.
pub struct Typesetter<'a> {
    program: &'a Program,
    subject: Option<&'a str>,
    used: BTreeSet<&'static str>,
}

impl<'a> Typesetter<'a> {
    /// For texts over the names of `program`, whose `game` or `value` has the text `subject`.
    pub fn new(program: &'a Program, subject: Option<&'a str>) -> Self {
        Typesetter {
            program,
            subject,
            used: BTreeSet::new(),
        }
    }

    /// An expression that stands alone, such as a claim.
    pub fn sentence(&mut self, text: &str) -> Math {
        self.with(text, |setter| {
            Some(setter.set(&setter.tree()?, Level::Clause))
        })
    }

    /// An expression that a sentence goes on after, such as a hypothesis.
    pub fn phrase(&mut self, text: &str) -> Math {
        self.with(text, |setter| {
            Some(setter.set(&setter.tree()?, Level::Junction))
        })
    }

    /// A parameter with its range: `1 ≤ n ≤ 40`.
    pub fn range(&mut self, name: &str, range: &str) -> Math {
        let whole = format!("{name} = {range}");
        let set = self.attempt(range, |setter| {
            Some(setter.range(setter.variable(name.trim()), &setter.tree()?))
        });
        set.unwrap_or_else(|| typed(&whole))
    }

    /// A line of `[define]`: `f(x) = 2x`, or `f(x) means that x is odd`.
    pub fn definition(&mut self, signature: &str, body: &str) -> Math {
        let names = signature.split(|c: char| "(,)".contains(c) || c.is_whitespace());
        let names = Vec::from_iter(names.filter(|name| !name.is_empty()));
        let set = self.attempt(body, |setter| {
            let (name, arguments) = names.split_first()?;
            let arguments = Vec::from_iter(arguments.iter().map(|name| setter.bind(name)));
            let head = match arguments.is_empty() {
                true => setter.variable(name),
                false => row![
                    setter::function(name),
                    bracketed(Math::joined(arguments, COMMA))
                ],
            };
            let tree = setter.tree()?;
            let link = match setter.is_condition(&tree) {
                true => Math::from(" means that "),
                false => EQUALS.into(),
            };
            Some(row![head, link, setter.set(&tree, Level::Clause)])
        });
        set.unwrap_or_else(|| typed(&format!("{signature} = {body}")))
    }

    /// A line of `[rules]`: `from f(n) a move leads to f(n − k) for 1 ≤ k ≤ 3; or to …`.
    pub fn rule(&mut self, signature: &str, options: &[String]) -> Math {
        let name = signature.split('(').next().unwrap_or_default().trim();
        let rule = self.program.rule_name(name);
        let Some((_, rule)) = rule.and_then(|rule| self.program.rule(rule)) else {
            return typed(&format!("{signature} = {}", options.join("; ")));
        };
        let start = self.with(signature, |setter| {
            let mut list =
                |names: &[String]| Math::joined(names.iter().map(|name| setter.bind(name)), COMMA);
            let inside = match rule.arguments.split_at(rule.settings) {
                ([], position) => list(position),
                (settings, position) => row![list(settings), calls::SEMICOLON, list(position)],
            };
            Some(row![setter::function(name), bracketed(inside)])
        });
        if options.is_empty() {
            return row!["from ", start, " there is no move"];
        }
        let options = options.iter().map(|option| {
            self.with(option, |setter| {
                rule.arguments
                    .iter()
                    .for_each(|name| drop(setter.bind(name)));
                setter.generated(
                    setter.option_tree()?.node.children(),
                    " for ".into(),
                    " if ",
                )
            })
        });
        row![
            "from ",
            start,
            " a move leads to ",
            Math::joined(options, "; or to ")
        ]
    }

    /// The definition of `game` or `value`, if it is too long to be written out where it is named.
    pub fn long_subject(&mut self) -> Option<Math> {
        let text = self.subject.filter(|text| text.len() > LONGEST_SUBJECT)?;
        let mut names = ["game", "value"].into_iter();
        let name = names.find(|name| self.program.definition(name).is_some())?;
        Some(self.definition(name, text))
    }

    /// The meaning of each symbol that has been set so far and needs one. Games come first.
    pub fn notation(&self) -> Vec<Notation> {
        notation::of(&self.used, |program, example| {
            Typesetter::new(program, None).sentence(example)
        })
    }

    fn with(&mut self, text: &str, work: impl FnOnce(&mut Setter) -> Option<Math>) -> Math {
        self.attempt(text, work).unwrap_or_else(|| typed(text))
    }

    fn attempt(
        &mut self,
        text: &str,
        work: impl FnOnce(&mut Setter) -> Option<Math>,
    ) -> Option<Math> {
        let subject = self.subject.filter(|text| text.len() <= LONGEST_SUBJECT);
        let mut setter = Setter::new(self.program, text, subject);
        let math = work(&mut setter);
        self.used.append(&mut setter.used);
        math
    }
}

fn typed(text: &str) -> Math {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control());
    Piece::Typed(Vec::from_iter(words.filter(|word| !word.is_empty())).join(" ")).into()
}
