//! Tokens to a tree.
//!
//! Names are resolved while parsing, because the grammar depends on them: `m(i+1)^2` squares the
//! bracket when `m` is a parameter and the call when it is a function.

mod arithmetic;
mod atom;
mod call;
mod logic;
mod pasted;
mod rules;

use crate::error::{Error, Span};
use crate::lexer::tokens;
use crate::limits::{HEIGHT, NESTING, descend};
use crate::mistakes::BARS;
use crate::program::{Program, Source};
use crate::syntax::{Expr, Node};
use crate::token::Token;
use crate::value::Value;

type Parsed<T = Expr> = Result<T, Box<Error>>;

pub(crate) fn parse(program: &Program, source: Source, locals: Vec<String>) -> Parsed {
    parse_whole(program, source, locals, |parser| parser.expression())
}

/// One line of a rule: `GAME for … if …`.
pub(crate) fn parse_option(program: &Program, source: Source, locals: Vec<String>) -> Parsed {
    parse_whole(program, source, locals, |parser| {
        parser.is_in_a_rule = true;
        let (start, option) = (parser.here(), parser.comprehension()?);
        parser.finish(start, option)
    })
}

fn parse_whole(
    program: &Program,
    source: Source,
    locals: Vec<String>,
    read: fn(&mut Parser) -> Parsed,
) -> Parsed {
    let mut parser = Parser {
        program,
        text: source.text,
        tokens: tokens(source.id, source.text)?,
        at: 0,
        locals,
        nesting: 0,
        residue_sign: None,
        is_in_a_rule: false,
    };
    parser.cut_runs()?;
    let expr = read(&mut parser)?;
    parser.expect(&Token::End, "an operator or the end of the expression")?;
    Ok(expr)
}

struct Parser<'a> {
    program: &'a Program,
    text: &'a str,
    tokens: Vec<(Token, Span)>,
    at: usize,
    locals: Vec<String>,
    nesting: usize,
    /// Inside a residue: what `±` stands for on this reading of it, and how often it was met.
    residue_sign: Option<(i64, usize)>,
    is_in_a_rule: bool,
}

impl Parser<'_> {
    fn ahead(&self, distance: usize) -> &Token {
        self.tokens
            .get(self.at + distance)
            .map_or(&Token::End, |(token, _)| token)
    }

    fn peek(&self) -> &Token {
        self.ahead(0)
    }

    /// The place of the next token.
    fn here(&self) -> Span {
        self.tokens[self.at.min(self.tokens.len() - 1)].1
    }

    /// From `start` to the last token taken.
    fn since(&self, start: Span) -> Span {
        start.to(self.tokens[self.at - 1].1)
    }

    fn written(&self, span: Span) -> &str {
        &self.text[span.bytes()]
    }

    fn eat(&mut self, token: &Token) -> bool {
        let found = self.peek() == token;
        self.at += usize::from(found);
        found
    }

    fn expect(&mut self, token: &Token, wanted: &str) -> Parsed<()> {
        if self.eat(token) {
            Ok(())
        } else {
            Err(self.unexpected(wanted))
        }
    }

    fn unexpected(&self, wanted: &str) -> Box<Error> {
        let found = match self.peek() {
            Token::End => "the end".to_owned(),
            _ => format!("`{}`", self.written(self.here())),
        };
        let hint = match self.peek() {
            _ if self.at_modulus() => "`(mod …)` ends a congruence, as in `n ≡ 1, 3 (mod 6)`",
            Token::End if self.at > 0 && self.tokens[self.at - 1].0 == Token::Dots => {
                "give an upper end; with `prove` it only bounds the table"
            }
            Token::End => "the expression stops too early: is a bracket or an operand missing?",
            Token::Divides => BARS,
            Token::Numbers(_) => "a variable needs both its bounds, as in `k in 0..n`",
            Token::Comma if self.ahead(1) == &Token::End => "leave out the comma at the end",
            Token::Comma => "join conditions with `and` or `or`, and put a set in braces: `{1, 3}`",
            Token::Name(name) if ["for", "when", "where"].contains(&&**name) => {
                "put the hypothesis under the key `where`, or write `a => b` or `all(k in 1..n: …)`"
            }
            Token::Name(name) if name == "divides" => "write `d | n`",
            Token::Name(name) if ["is", "odd", "even"].contains(&&**name) => {
                "write `odd(n)`, `even(n)`, or `P(g)` for \"g is P\""
            }
            Token::If => "write `<=>` for \"if and only if\", and `a => b` for \"b if a\"",
            Token::Name(_) | Token::Number(_) => {
                "is an operator missing before it? Write `a*b` to multiply"
            }
            _ => "check the brackets and operators around it",
        };
        Error::new(self.here(), format!("expected {wanted}, found {found}")).hint(hint)
    }

    /// Whether `(mod` or `\pmod` comes next.
    fn at_modulus(&self) -> bool {
        matches!(
            (self.peek(), self.ahead(1)),
            (Token::Open, Token::Mod) | (Token::Pmod, _)
        )
    }

    /// Parses something that may hold itself, within the limit on nesting.
    fn nested<T>(&mut self, inner: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.nesting > NESTING {
            return Err(
                Error::new(self.here(), "this expression is nested too deeply").hint(format!(
                    "the limit is {NESTING} levels; name the parts under `[define]`"
                )),
            );
        }
        self.nesting += 1;
        let parsed = descend(|| inner(self));
        self.nesting -= 1;
        parsed
    }

    /// Parses one or more items with commas between.
    fn separated(&mut self, mut item: impl FnMut(&mut Self) -> Parsed) -> Parsed<Vec<Expr>> {
        let mut items = vec![item(self)?];
        while self.eat(&Token::Comma) {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Makes the expression that runs from `start` to the last token taken.
    fn finish(&self, start: Span, node: Node) -> Parsed {
        let span = self.since(start);
        let below = node.children().iter().map(|child| child.height).max();
        let height = below.unwrap_or(0) + 1;
        if height > HEIGHT {
            return Err(
                Error::new(span, "this expression chains too many operators").hint(format!(
                    "the limit is {HEIGHT}; use a list, as in `n in {{1, 3, 7}}` or `sum([…])`"
                )),
            );
        }
        Ok(Expr { node, span, height })
    }
}

fn integer(span: Span, value: i64) -> Expr {
    Expr {
        node: Node::Constant(Value::Integer(value)),
        span,
        height: 1,
    }
}
