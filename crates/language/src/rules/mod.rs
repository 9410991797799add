//! Games that are defined by their options: a file's `[rules]`, and the named games.

mod book;
mod compile;
mod loops;
mod named;
#[cfg(test)]
mod tests;

use modnim_solver::{TUNED, Tuned};

pub(crate) use book::{Instance, Rulebook, Shape};
pub use named::{NAMED_GAMES, NamedGame};

use crate::error::Error;
use crate::lexer::tokens;
use crate::parser::parse_option;
use crate::program::{Program, Source};
use crate::syntax::{Expr, Node};
use crate::token::Token;
use crate::types::Kind;

/// `name(settings; position)`, and its options.
#[derive(Clone, Debug)]
pub(crate) struct Rule {
    pub(crate) name: String,
    /// The settings, then the position. They are the first locals of each option.
    pub(crate) arguments: Vec<String>,
    pub(crate) settings: usize,
    /// Each is a `Node::Comprehension` whose item is a game.
    pub(crate) options: Vec<Expr>,
    /// The options as they are written.
    texts: Vec<String>,
}

impl Rule {
    pub(crate) fn signature(&self) -> String {
        let (settings, position) = self.arguments.split_at(self.settings);
        let semicolon = if settings.is_empty() { "" } else { "; " };
        let (settings, position) = (settings.join(", "), position.join(", "));
        format!("{}({settings}{semicolon}{position})", self.name)
    }
}

/// What the name of a game stands for.
#[derive(Clone, Copy, Debug)]
pub(crate) enum RuleName {
    /// A rule of the program in which the name stands.
    Own(usize),
    /// One of [`NAMED_GAMES`].
    Named(usize),
    Tuned(&'static Tuned),
}

impl Program {
    /// Declares a rule, `name(x, y)` or `name(S; n)`, and returns the number to
    /// [`add_option`](Self::add_option) by.
    pub fn declare_rule(&mut self, signature: Source) -> Result<usize, Box<Error>> {
        let tokens = tokens(signature.id, signature.text).unwrap_or_default();
        let semicolon = tokens.iter().position(|(t, _)| *t == Token::Semicolon);
        let text = &signature.text.replacen(';', ",", 1);
        let (name, arguments, span) =
            self.signature(Source { text, ..signature })
                .map_err(|mut error| {
                    error.message = error.message.replace(text, signature.text);
                    error
                })?;
        if arguments.is_empty() {
            return Err(Error::new(span, "a rule needs a position")
                .hint(format!("write its key as `\"{name}(n)\"`, with the quotes")));
        }
        self.rules.push(Rule {
            name,
            arguments,
            settings: semicolon.map_or(0, |place| place / 2),
            options: Vec::new(),
            texts: Vec::new(),
        });
        Ok(self.rules.len() - 1)
    }

    /// Gives a declared rule one more line: `GAME for … if …`.
    pub fn add_option(&mut self, rule: usize, option: Source) -> Result<(), Box<Error>> {
        let parsed = parse_option(self, option, self.rules[rule].arguments.clone())?;
        self.rules[rule].options.push(parsed);
        self.rules[rule].texts.push(option.words());
        self.book.take();
        Ok(())
    }

    /// Refuses a rule whose options depend on more than its arguments. Call it once every name has
    /// its meaning.
    pub fn check_rules(&self) -> Result<(), Box<Error>> {
        for option in self.rules.iter().flat_map(|rule| &rule.options) {
            let uses = self.uses(option);
            if let Some(&(index, span)) = uses.parameters.first() {
                let name = &self.parameters[index];
                let error = Error::new(span, format!("a rule cannot see the parameter `{name}`"));
                return Err(error.hint(format!(
                    "make it a setting of the rule, before a `;`: `\"f({name}; x)\"`"
                )));
            }
            if let Some(span) = uses.game.or(uses.play).or(uses.wins) {
                return Err(Error::new(span, "this name has no meaning in a rule")
                    .hint("a rule sees its arguments, and the definitions that use no parameter"));
            }
            if uses.solver {
                return Err(Error::new(option.span, "a rule cannot ask about a game")
                    .hint("`P`, `N`, `grundy` and `options` belong in the claim"));
            }
        }
        Ok(())
    }

    /// Whether the `game` is a rule or tuned ruleset in normal play whose position is one number,
    /// so that its Grundy values make a sequence. `ranges` are those of the parameters.
    pub fn is_played_on_one_heap(&self, ranges: &[Expr]) -> bool {
        let game = (self.definition("game")).and_then(|game| self.definitions[game].body.as_ref());
        let Some(Node::Rule(_, settings, arguments)) = game.map(|game| &game.node) else {
            return false;
        };
        let is_a_number = |part| matches!(self.kind(ranges, part), Ok(Some(Kind::Number)));
        matches!(&arguments[*settings..], [heap] if is_a_number(heap))
    }

    /// The game that `name` stands for, if it is a rule, a named game or a tuned ruleset.
    pub(crate) fn rule_name(&self, name: &str) -> Option<RuleName> {
        let own = self.rules.iter().position(|rule| rule.name == name);
        let named = || NAMED_GAMES.iter().position(|game| game.name() == name);
        let tuned = || TUNED.iter().find(|tuned| tuned.name == name);
        (own.map(RuleName::Own))
            .or_else(|| named().map(RuleName::Named))
            .or_else(|| tuned().map(RuleName::Tuned))
    }

    /// A rule, and the program that gives the names in its options their meaning. The places in a
    /// named game's options lie in no text of the caller's.
    pub(crate) fn rule(&self, name: RuleName) -> Option<(&Program, &Rule)> {
        let (program, index) = match name {
            RuleName::Own(index) => (self, index),
            RuleName::Named(index) => (&named::book().program, index),
            RuleName::Tuned(_) => return None,
        };
        Some((program, &program.rules[index]))
    }
}
