//! What operators apply to: numbers, brackets, lists and conditionals.

use super::{Parsed, Parser};
use crate::builtin::Function;
use crate::error::{Error, Span};
use crate::mistakes::LOGARITHM;
use crate::syntax::{Expr, Node};
use crate::token::Token;
use crate::value::Value;

impl Parser<'_> {
    pub(super) fn indexed(&mut self) -> Parsed {
        let mut list = self.atom()?;
        while self.eat(&Token::OpenBracket) {
            let index = self.expression()?;
            self.expect(&Token::CloseBracket, "`]`")?;
            list = self.finish(list.span, Node::Index(Box::new([list, index])))?;
        }
        Ok(list)
    }

    pub(super) fn atom(&mut self) -> Parsed {
        let (token, start) = (self.peek().clone(), self.here());
        self.at += 1;
        let node = match token {
            Token::Number(value) => Node::Constant(Value::Integer(value)),
            Token::Name(name) => self.named(&name, start)?,
            Token::Xor if self.peek() == &Token::Open => self.named("xor", start)?,
            Token::Open if self.peek() != &Token::Mod => return self.bracketed(start),
            Token::OpenBracket if !self.fors_ahead().is_empty() => {
                let list = self.comprehension()?;
                self.expect(&Token::CloseBracket, "`,`, `if` or `]`")?;
                list
            }
            Token::OpenBrace if !self.fors_ahead().is_empty() => {
                let list = self.listed()?;
                self.expect(&Token::CloseBrace, "`,`, `if` or `}`")?;
                Node::Call(Function::Distinct, vec![list])
            }
            Token::OpenBracket => list(self.items(&Token::CloseBracket, "`,` or `]`")?),
            Token::OpenBrace => set(self.items(&Token::CloseBrace, "`,` or `}`")?),
            Token::Frac | Token::Binom | Token::Root | Token::OpenFloor | Token::OpenCeiling => {
                self.pasted(&token, start)?
            }
            Token::If => {
                let condition = self.expression()?;
                self.expect(&Token::Then, "`then`")?;
                let yes = self.expression()?;
                self.expect(&Token::Else, "`else`")?;
                Node::If(Box::new([condition, yes, self.expression()?]))
            }
            _ => {
                self.at -= 1;
                return Err(self.unexpected("a number, a name or a bracket"));
            }
        };
        if let Node::Call(Function::Ceil, of) = &node
            && let Node::Call(Function::Log2, _) = of[0].node
        {
            let error = Error::new(self.since(start), "`log2` has rounded down already");
            return Err(error.hint(LOGARITHM));
        }
        self.finish(start, node)
    }

    /// `ITEM for … if …`, without its brackets.
    pub(super) fn listed(&mut self) -> Parsed {
        let (start, list) = (self.here(), self.comprehension()?);
        self.finish(start, list)
    }

    /// `(x)`, or the list `(x, y)`.
    fn bracketed(&mut self, start: Span) -> Parsed {
        let mut items = self.separated(Self::expression)?;
        self.expect(&Token::Close, "`)`")?;
        if items.len() > 1 {
            return self.finish(start, list(items));
        }
        Ok(Expr {
            span: self.since(start),
            ..items.remove(0)
        })
    }

    fn items(&mut self, close: &Token, wanted: &str) -> Parsed<Vec<Expr>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            items.push(self.expression()?);
            if self.peek() != close {
                self.expect(&Token::Comma, wanted)?;
            }
        }
        Ok(items)
    }
}

fn literals(items: &[Expr]) -> Option<Vec<i64>> {
    let literal = |item: &Expr| match item.node {
        Node::Constant(Value::Integer(value)) => Some(value),
        _ => None,
    };
    items.iter().map(literal).collect()
}

fn list(items: Vec<Expr>) -> Node {
    match literals(&items) {
        Some(values) => Node::Constant(Value::integers(values)),
        None => Node::List(items),
    }
}

fn set(items: Vec<Expr>) -> Node {
    let Some(mut values) = literals(&items) else {
        return Node::Set(items);
    };
    values.sort_unstable();
    values.dedup();
    Node::Constant(Value::integers(values))
}
