//! The names that a set of expressions share: parameters, definitions and a strategy.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use modnim_solver::strategy::Player;

use crate::builtin::{Function, RESERVED, builtin};
use crate::error::{Error, Span};
use crate::lexer::tokens;
use crate::limits::NAMES;
use crate::parser::parse;
use crate::rules::{Rule, Rulebook};
use crate::syntax::{Expr, Node};
use crate::token::Token;

/// A text to parse, with the caller's number for it, which comes back in every [`Span`].
#[derive(Clone, Copy, Debug)]
pub struct Source<'a> {
    /// The caller's number.
    pub id: usize,
    /// The text.
    pub text: &'a str,
}

impl Source<'_> {
    /// The text with one space between its words.
    pub(crate) fn words(self) -> String {
        Vec::from_iter(self.text.split_whitespace()).join(" ")
    }

    /// Whether it holds `±` or `∓`.
    pub fn has_sign(self) -> bool {
        let is_sign =
            |(token, _): &(Token, Span)| matches!(token, Token::PlusMinus | Token::MinusPlus);
        tokens(self.id, self.text).is_ok_and(|tokens| tokens.iter().any(is_sign))
    }

    /// The names in it that are not built-in functions, each once, in order.
    pub fn names(self) -> Result<Vec<String>, Box<Error>> {
        let (mut names, mut phi) = (Vec::new(), None);
        let mut tokens = tokens(self.id, self.text)?.into_iter().peekable();
        while let Some((token, _)) = tokens.next() {
            let is_called = matches!(tokens.peek(), Some((Token::Open, _)));
            let Token::Name(name) = token else { continue };
            // Without brackets, the name of a function or a game is free to be a parameter's.
            let is_built_in = match builtin(&name) {
                Some(known) if known.function.is_about_play() => false,
                Some(known) if known.function == Function::Phi => {
                    phi = Some(name);
                    continue;
                }
                Some(_) => is_called || RESERVED.contains(&&*name),
                None => is_called && Program::default().rule_name(&name).is_some(),
            };
            if !is_built_in && !names.contains(&name) {
                names.push(name);
            }
        }
        // So is `phi`, if nothing else could be the parameter.
        if names.is_empty() {
            names.extend(phi);
        }
        Ok(names)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Definition {
    pub(crate) name: String,
    pub(crate) arguments: Vec<String>,
    pub(crate) body: Option<Expr>,
    /// The body as it is written.
    pub(crate) text: String,
}

/// Parameters and definitions. Declare them all, then parse the expressions that use them.
#[derive(Clone, Debug, Default)]
pub struct Program {
    pub(crate) parameters: Vec<String>,
    pub(crate) definitions: Vec<Definition>,
    pub(crate) rules: Vec<Rule>,
    /// A copy for games to hold, made when the first of them is.
    pub(crate) book: OnceLock<Arc<Rulebook>>,
    /// The parameter that `±` follows.
    pub(crate) sign: Option<usize>,
    pub(crate) strategy: Option<(Player, Expr)>,
}

/// What an expression needs, directly or through definitions, each with a place that needs it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Uses {
    /// The parameters, by position.
    pub parameters: Vec<(usize, Span)>,
    /// `turn`, `last` or another name that only a strategy's `play` sees.
    pub play: Option<Span>,
    /// `wins`.
    pub wins: Option<Span>,
    /// The file's `game`, by name or through a bare `P` or `N`.
    pub game: Option<Span>,
    /// Whether it asks for the Grundy value of the file's `game`.
    pub grundy: bool,
    /// Whether it asks anything that takes a solver to answer.
    pub solver: bool,
}

impl Program {
    /// The parameters' names, in order.
    pub fn parameters(&self) -> &[String] {
        &self.parameters
    }

    /// Adds a parameter after those declared so far.
    pub fn declare_parameter(&mut self, name: Source) -> Result<(), Box<Error>> {
        let (name, arguments, span) = self.signature(name)?;
        if !arguments.is_empty() {
            return Err(Error::new(span, "a parameter takes no arguments")
                .hint("functions go under `[define]`"));
        }
        self.parameters.push(name);
        Ok(())
    }

    /// Adds the parameter `sign`, which every `±` and `∓` follows. False if the name is taken.
    #[must_use]
    pub fn declare_sign(&mut self) -> bool {
        let is_free = !self.is_taken("sign");
        self.sign = Some(self.parameters.len());
        self.parameters.push("sign".to_owned());
        is_free
    }

    /// Declares `name` or `name(x, y)`, and returns the number to [`define`](Self::define) it by.
    pub fn declare(&mut self, signature: Source) -> Result<usize, Box<Error>> {
        let (name, arguments, _) = self.signature(signature)?;
        Ok(self.push_definition(name, arguments))
    }

    /// Declares the reserved name `game` or `value`.
    pub fn declare_subject(&mut self, name: &str) -> usize {
        self.push_definition(name.to_owned(), Vec::new())
    }

    /// Gives a declared name its meaning.
    pub fn define(&mut self, definition: usize, body: Source) -> Result<(), Box<Error>> {
        let arguments = self.definitions[definition].arguments.clone();
        self.definitions[definition].body = Some(parse(self, body, arguments)?);
        self.definitions[definition].text = body.words();
        self.book.take();
        Ok(())
    }

    /// The steps and then the size, if `game` is Kotzig's Nim under at most `misere`, `after` and
    /// names with no arguments.
    pub fn cycle_arguments<'p>(&'p self, mut game: &'p Expr) -> Option<&'p [Expr]> {
        // A name may be defined by itself.
        for _ in 0..64 {
            game = match &game.node {
                Node::Call(Function::Kotzig, arguments) => return Some(arguments),
                Node::Call(Function::Misere | Function::After, arguments) => arguments.first()?,
                Node::Definition(index, arguments) if arguments.is_empty() => {
                    self.definitions[*index].body.as_ref()?
                }
                _ => return None,
            };
        }
        None
    }

    /// An expression for a defined name that takes no arguments.
    pub fn reference(&self, definition: usize) -> Option<Expr> {
        let body = self.definitions[definition].body.as_ref()?;
        Some(Expr {
            node: Node::Definition(definition, Vec::new()),
            span: body.span,
            height: 1,
        })
    }

    /// Sets the strategy that `wins` speaks of.
    pub fn set_strategy(&mut self, player: Player, play: Expr) {
        self.strategy = Some((player, play));
    }

    /// Parses an expression over the declared names.
    pub fn parse(&self, source: Source) -> Result<Expr, Box<Error>> {
        parse(self, source, Vec::new())
    }

    /// Finds what `expr` needs.
    pub fn uses(&self, expr: &Expr) -> Uses {
        let mut uses = Uses::default();
        for part @ Expr { node, span, .. } in self.parts(expr) {
            match node {
                Node::Definition(..) if self.is_game(part) => uses.game = uses.game.or(Some(*span)),
                Node::Parameter(index) => uses.parameters.push((*index, *span)),
                Node::Call(Function::Wins, _) => uses.wins = Some(*span),
                Node::Call(function, _) if function.is_about_play() => uses.play = Some(*span),
                Node::Call(function, of) if function.needs_a_solver() => {
                    uses.solver = true;
                    uses.grundy |= *function == Function::Grundy && self.is_game(&of[0]);
                }
                _ => {}
            }
        }
        uses.parameters.sort_by_key(|&(index, _)| index);
        uses.parameters.dedup_by_key(|&mut (index, _)| index);
        uses
    }

    /// Every part of `expr` and of the definitions that it reaches, from left to right.
    pub(crate) fn parts<'a>(&'a self, expr: &'a Expr) -> impl Iterator<Item = &'a Expr> {
        let mut seen = BTreeSet::new();
        let mut waiting = vec![expr];
        std::iter::from_fn(move || {
            let part = waiting.pop()?;
            waiting.extend(part.node.children().iter().rev());
            if let Node::Definition(index, _) = part.node
                && seen.insert(index)
            {
                waiting.extend(&self.definitions[index].body);
            }
            Some(part)
        })
    }

    /// Whether `expr` is the file's own `game`.
    pub(crate) fn is_game(&self, expr: &Expr) -> bool {
        matches!(expr.node, Node::Definition(index, _) if self.definitions[index].name == "game")
    }

    pub(crate) fn definition(&self, name: &str) -> Option<usize> {
        self.definitions.iter().position(|known| known.name == name)
    }

    fn push_definition(&mut self, name: String, arguments: Vec<String>) -> usize {
        self.definitions.push(Definition {
            name,
            arguments,
            body: None,
            text: String::new(),
        });
        self.definitions.len() - 1
    }

    pub(crate) fn is_taken(&self, name: &str) -> bool {
        self.definition(name).is_some()
            || self.rules.iter().any(|rule| rule.name == name)
            || self.parameters.iter().any(|known| known == name)
    }

    /// Reads `name` or `name(x, y)`.
    pub(crate) fn signature(
        &self,
        source: Source,
    ) -> Result<(String, Vec<String>, Span), Box<Error>> {
        let whole = Span {
            source: source.id,
            start: 0,
            end: source.text.len(),
        };
        let malformed = || {
            Error::new(whole, format!("`{}` cannot be a name", source.text))
                .hint("a name starts with a letter and is not a keyword: `n`, `max_heap`, or `\"f(x, y)\"` for a function")
        };
        let tokens = tokens(source.id, source.text).map_err(|_| malformed())?;
        let mut names: Vec<String> = Vec::new();
        for (place, pair) in tokens.chunks(2).enumerate() {
            let [(Token::Name(name), span), (next, _)] = pair else {
                if place > 1 && matches!(tokens[2 * place - 1].0, Token::Close) && pair.len() == 1 {
                    break;
                }
                return Err(malformed());
            };
            match (place, next) {
                (0, Token::End | Token::Open) | (1.., Token::Comma) => {}
                (1.., Token::Close) if 2 * place + 3 == tokens.len() => {}
                _ => return Err(malformed()),
            }
            refuse_reserved(name, *span)?;
            if self.parameters.len() + self.definitions.len() + self.rules.len() + names.len()
                >= NAMES
            {
                return Err(Error::new(*span, "there are too many names")
                    .hint(format!("the limit is {NAMES}; put the values in a list")));
            }
            if names.contains(name) || (place == 0 && self.is_taken(name)) {
                return Err(
                    Error::new(*span, format!("the name `{name}` is given twice"))
                        .hint("rename one of them"),
                );
            }
            names.push(name.clone());
        }
        let name = names.remove(0);
        Ok((name, names, whole))
    }
}

pub(crate) fn refuse_reserved(name: &str, span: Span) -> Result<(), Box<Error>> {
    if RESERVED.contains(&name) {
        return Err(
            Error::new(span, format!("the name `{name}` is reserved")).hint(format!(
                "choose another; the reserved ones are {}",
                RESERVED.join(", ")
            )),
        );
    }
    Ok(())
}
