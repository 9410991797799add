//! Calls of rules, and `ITEM for … if …`, which is an option or the inside of a list.

use modnim_solver::{Settings, Tuned};

use super::{Parsed, Parser};
use crate::error::{Error, Span};
use crate::rules::{NAMED_GAMES, RuleName};
use crate::syntax::{Expr, Node};
use crate::token::Token;
use crate::value::Value;

impl Parser<'_> {
    /// The places of the words `for` that come before the enclosing bracket closes.
    pub(super) fn fors_ahead(&self) -> Vec<usize> {
        let (mut places, mut depth) = (Vec::new(), 0);
        // `for` is no keyword, so a file may have taken the name.
        if self.variable("for").is_some() || self.program.definition("for").is_some() {
            return places;
        }
        for (place, (token, _)) in self.tokens.iter().enumerate().skip(self.at) {
            match token {
                Token::Name(name) if depth == 0 && name == "for" => places.push(place),
                Token::Open | Token::OpenBracket | Token::OpenBrace => depth += 1,
                Token::Close | Token::CloseBracket | Token::CloseBrace if depth == 0 => break,
                Token::Close | Token::CloseBracket | Token::CloseBrace => depth -= 1,
                _ => {}
            }
        }
        places
    }

    /// `ITEM`, then perhaps `for` and its variables, then perhaps `if CONDITION`.
    pub(super) fn comprehension(&mut self) -> Parsed<Node> {
        let (start, fors) = (self.at, self.fors_ahead());
        let (outer, nesting) = (self.locals.len(), self.nesting);
        // As commas they end the expression before them. A residue with `±` is read twice, so
        // they are put back.
        let words: Vec<Token> = (fors.iter())
            .map(|&place| std::mem::replace(&mut self.tokens[place].0, Token::Comma))
            .collect();
        let mut parts = Vec::new();
        // The item comes before the variables that it uses.
        if let Some(first) = fors.first() {
            self.at = first + 1;
            parts = self.binders()?;
        }
        let after_the_variables = std::mem::replace(&mut self.at, start);
        let item = self.expression()?;
        if let Some(&first) = fors.first() {
            if self.at != first {
                return Err(self.unexpected("`for`"));
            }
            self.at = after_the_variables;
        }
        parts.push(match self.eat(&Token::If) {
            true => self.expression()?,
            false => Expr {
                node: Node::Constant(Value::Truth(true)),
                span: item.span,
                height: 1,
            },
        });
        parts.push(item);
        for (place, word) in fors.into_iter().zip(words) {
            self.tokens[place].0 = word;
        }
        self.locals.truncate(outer);
        self.nesting = nesting;
        Ok(Node::Comprehension(parts))
    }

    /// The arguments of the game whose `name` was just taken.
    pub(super) fn rule_call(&mut self, rule: RuleName, name: &str, span: Span) -> Parsed<Node> {
        let (shape, settings, coordinates) = match (rule, self.program.rule(rule)) {
            (RuleName::Tuned(tuned), _) => (tuned.example.to_owned(), None, tuned.coordinates),
            (_, found) => {
                let (_, rule) = found.expect("only a tuned ruleset has no rule");
                let coordinates = rule.arguments.len() - rule.settings;
                (rule.signature(), Some(rule.settings), coordinates)
            }
        };
        let misused = |span: Span, fault: &str| {
            Error::new(span, format!("`{name}` {fault}")).hint(format!("write it as `{shape}`"))
        };
        if !self.eat(&Token::Open) {
            return Err(misused(span, "needs arguments in brackets"));
        }
        let mut position = match self.code(rule)? {
            Some(code) => vec![code],
            None => self.separated(Self::expression)?,
        };
        let mut arguments = Vec::new();
        if self.eat(&Token::Semicolon) {
            arguments = std::mem::replace(&mut position, self.separated(Self::expression)?);
        }
        self.expect(&Token::Close, "`,` or `)`")?;
        let whole = self.since(span);
        if arguments.is_empty() && settings != Some(0) {
            return Err(misused(whole, "needs a `;` between its two parts"));
        }
        if matches!(rule, RuleName::Named(index) if NAMED_GAMES[index].is_on_a_list()) {
            position = vec![self.heap_list(position)?];
        }
        if position.len() != coordinates || settings.is_some_and(|n| n != arguments.len()) {
            return Err(misused(whole, "has the wrong number of arguments"));
        }
        let settings = arguments.len();
        arguments.append(&mut position);
        Ok(Node::Rule(rule, settings, arguments))
    }

    /// `a, b, c` as `[a, b, c]`. One argument is the list itself.
    fn heap_list(&self, mut heaps: Vec<Expr>) -> Parsed {
        match heaps.len() {
            1 => Ok(heaps.remove(0)),
            _ => {
                let span = heaps[0].span.to(heaps[heaps.len() - 1].span);
                Ok(Expr {
                    span,
                    ..self.finish(span, Node::List(heaps))?
                })
            }
        }
    }

    /// A code such as `0.77`, as the list of its digits.
    fn code(&mut self, rule: RuleName) -> Parsed<Option<Expr>> {
        let (
            RuleName::Tuned(Tuned {
                settings: Settings::Code,
                ..
            }),
            Token::Code(code),
        ) = (rule, self.peek().clone())
        else {
            return Ok(None);
        };
        let span = self.here();
        self.at += 1;
        let (whole, rest) = code.split_once(['.', '·']).unwrap_or((&code, ""));
        let digits = whole.chars().chain(whole.is_empty().then_some('0'));
        let digits = (digits.chain(rest.chars()))
            .map(|digit| digit.to_digit(16).map(i64::from))
            .collect::<Option<Vec<_>>>();
        match digits.filter(|_| whole.len() <= 1 && !code.is_empty()) {
            Some(digits) => self
                .finish(span, Node::Constant(Value::integers(digits)))
                .map(Some),
            None => Err(Error::new(span, "this is not the code of a game").hint(
                "a code has one digit, a point and hexadecimal digits: `0.77`, `4.7`, `0.3F`",
            )),
        }
    }
}
