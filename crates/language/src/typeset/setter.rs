//! The walk over a tree: names, lists, and the brackets that keep its meaning.

use std::collections::BTreeSet;

use super::math::{BRACES, CLOSE, COMMA, Math, OPEN, Piece, Sign, plain, row, sign};
use crate::builtin::{Function, RESERVED};
use crate::lexer::tokens;
use crate::limits::descend;
use crate::parser::{parse, parse_option};
use crate::program::{Program, Source};
use crate::syntax::{Expr, Node};
use crate::token::Token;
use crate::value::Value;

/// How tightly a part holds together, for a reader who does not know the language. Where books
/// differ, as on `a ⊕ b + c` or on `a or b and c`, the parts get brackets.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Level {
    /// It runs on to the right: "if and only if", "if … then", "for all", "otherwise".
    Clause,
    /// "and", "or".
    Junction,
    Relation,
    /// `mod`, `⊕` and `∑`, which have no agreed place among `+` and `·`.
    Loose,
    /// With any leading minus.
    Sum,
    Quotient,
    Product,
    Power,
    Atom,
}

/// Mathematics, with how tightly it holds together.
pub(super) type Part = (Math, Level);

pub(super) fn bracketed(math: Math) -> Math {
    row![OPEN, math, CLOSE]
}

/// `part` in a place that needs `level`.
pub(super) fn at(level: Level, (math, own): Part) -> Math {
    if own < level { bracketed(math) } else { math }
}

pub(super) const MINUS: Sign = sign("−", "-");

pub(super) fn integer(value: i128) -> Part {
    let digits = Piece::Number(value.unsigned_abs().to_string());
    match value {
        0.. => (digits.into(), Level::Atom),
        _ => (row![MINUS, digits], Level::Sum),
    }
}

pub(super) fn literal(expr: &Expr) -> Option<i64> {
    match expr.node {
        Node::Constant(Value::Integer(value)) => Some(value),
        _ => None,
    }
}

/// Sets the expressions of one text.
pub(super) struct Setter<'a> {
    pub(super) program: &'a Program,
    text: &'a str,
    tokens: Vec<(Token, usize)>,
    /// The text of the `game` or `value`, if it is written out where it is named.
    subject: Option<&'a str>,
    /// The arguments and bound variables in scope.
    locals: Vec<(String, Math)>,
    /// The built-in names that it has met.
    pub(super) used: BTreeSet<&'static str>,
}

impl<'a> Setter<'a> {
    pub(super) fn new(program: &'a Program, text: &'a str, subject: Option<&'a str>) -> Self {
        let tokens = tokens(0, text).unwrap_or_default().into_iter();
        Setter {
            program,
            text,
            tokens: tokens.map(|(token, span)| (token, span.start)).collect(),
            subject,
            locals: Vec::new(),
            used: BTreeSet::new(),
        }
    }

    /// The tree of the text, over the locals that are in scope.
    pub(super) fn tree(&self) -> Option<Expr> {
        let (source, locals) = self.source();
        parse(self.program, source, locals).ok()
    }

    /// The same, for a line of a rule.
    pub(super) fn option_tree(&self) -> Option<Expr> {
        let (source, locals) = self.source();
        parse_option(self.program, source, locals).ok()
    }

    fn source(&self) -> (Source<'a>, Vec<String>) {
        let (id, text) = (0, self.text);
        let locals = self.locals.iter().map(|(name, _)| name.clone());
        (Source { id, text }, locals.collect())
    }

    pub(super) fn set(&mut self, expr: &Expr, level: Level) -> Math {
        at(level, self.part(expr))
    }

    pub(super) fn part(&mut self, expr: &Expr) -> Part {
        descend(|| self.known(expr)).unwrap_or_else(|| {
            let typed = super::typed(self.text.get(expr.span.bytes()).unwrap_or(self.text));
            (typed, Level::Clause)
        })
    }

    /// `None` for what has no mathematical form. It is then shown as typed, which cannot mislead.
    fn known(&mut self, expr: &Expr) -> Option<Part> {
        let atom = |math| Some((math, Level::Atom));
        match &expr.node {
            Node::Constant(Value::List(_)) | Node::List(_) => {
                // The parser turns a set of numbers into the list of them.
                let mut typed = self.text.get(expr.span.bytes())?.chars();
                let is_set = typed.find(|c| "[{,".contains(*c)) == Some('{');
                let is_set = is_set && matches!(expr.node, Node::Constant(_));
                self.list(expr, is_set)
            }
            Node::Constant(value) => constant(value),
            Node::Set(_) => self.list(expr, true),
            Node::Parameter(index) => atom(self.variable(&self.program.parameters[*index])),
            Node::Local(index) => atom(self.locals.get(*index)?.1.clone()),
            Node::Definition(index, arguments) => self.defined(*index, arguments),
            Node::Call(function, arguments) => self.call(*function, arguments),
            Node::Arithmetic(operator, pair) => Some(self.arithmetic(*operator, pair)),
            Node::Comparison(relations, operands) => Some(self.comparison(relations, operands)),
            Node::Congruence(parts) => self.congruence(parts, true),
            Node::Member(pair) => Some(self.member(pair, true)),
            Node::Not(inner) => self.negation(inner),
            Node::Logic(connective, pair) => Some(self.logic(*connective, pair)),
            Node::If(parts) => Some(self.cases(parts)),
            Node::Index(pair) => Some(self.index(pair)),
            Node::Interval(parts) => Some(self.interval(parts)),
            Node::Quantifier(fold, parts) => self.quantifier(*fold, parts),
            Node::ExtendedNim(parts) => self.extended_nim(parts),
            Node::Rule(rule, settings, arguments) => {
                self.rule(*rule, arguments.split_at(*settings))
            }
            Node::Comprehension(parts) => self.comprehension(parts, false),
            Node::Repetition(repetition, body) => self.repetition(*repetition, body),
            #[allow(unreachable_patterns)]
            _ => None,
        }
    }

    /// `items` with commas between.
    pub(super) fn items(&mut self, items: &[Expr]) -> Math {
        let items = items.iter().map(|item| match item.node {
            // A congruence has commas of its own.
            Node::Congruence(_) | Node::Not(_) => self.set(item, Level::Loose),
            _ => self.set(item, Level::Relation),
        });
        Math::joined(Vec::from_iter(items), COMMA)
    }

    /// A list that is written out, as a set or as a tuple.
    pub(super) fn list(&mut self, expr: &Expr, is_set: bool) -> Option<Part> {
        let (items, length) = match &expr.node {
            Node::Constant(Value::List(values)) => {
                let items = values.iter().map(|value| Some(constant(value)?.0));
                let items = items.collect::<Option<Vec<_>>>()?;
                (Math::joined(items, COMMA), values.len())
            }
            Node::List(items) | Node::Set(items) => (self.items(items), items.len()),
            _ => return None,
        };
        let [open, close] = match (is_set, length) {
            (true, _) => BRACES,
            // `(7)` would be a number.
            (false, ..=1) => [plain("["), plain("]")],
            (false, _) => [OPEN, CLOSE],
        };
        Some((row![open, items, close], Level::Atom))
    }

    fn index(&mut self, [list, index]: &[Expr; 2]) -> Part {
        let list = self.set(list, Level::Atom);
        // A second subscript would be taken for part of the first.
        let list = match list.0.last() {
            Some(Piece::Below(_)) => bracketed(list),
            _ => list,
        };
        let index = Piece::Below(self.set(index, Level::Loose));
        (row![list, index], Level::Atom)
    }

    fn defined(&mut self, index: usize, arguments: &[Expr]) -> Option<Part> {
        let name = &self.program.definitions[index].name;
        if let (Some(text), "game" | "value") = (self.subject, &**name) {
            let mut inner = Setter::new(self.program, text, None);
            let part = inner.part(&inner.tree()?);
            self.used.append(&mut inner.used);
            return Some(part);
        }
        let math = match arguments {
            [] => self.variable(name),
            _ => row![function(name), bracketed(self.items(arguments))],
        };
        Some((math, Level::Atom))
    }

    fn is_taken(&self, name: &str) -> bool {
        self.program.definition(name).is_some()
            || (self.program.parameters.iter()).any(|known| known == name)
    }

    /// `a_1` gets a subscript, unless that could be an item of a list `a`.
    pub(super) fn variable(&self, name: &str) -> Math {
        let is_free = |base: &str| {
            let named =
                |(token, _): &(Token, usize)| matches!(token, Token::Name(it) if it == base);
            !self.is_taken(base) && !self.tokens.iter().any(named)
        };
        match name.split_once('_') {
            Some((base, digits)) if digits.parse::<u32>().is_ok() && is_free(base) => row![
                Piece::Variable(base.to_owned()),
                Piece::Below(Piece::Number(digits.to_owned()).into())
            ],
            _ => Piece::Variable(name.to_owned()).into(),
        }
    }

    /// Brings a variable into scope. It gets a prime if it hides a name that the `game`, the
    /// `value` or a defined constant in this text may depend on.
    pub(super) fn bind(&mut self, name: &str) -> Math {
        let program = self.program;
        let may_depend = |pair: &[(Token, usize)]| match &pair[0].0 {
            // With brackets, `P` and `grundy` name their own game.
            Token::Name(other) if RESERVED.contains(&&**other) => {
                self.subject.is_some() && pair[1].0 != Token::Open
            }
            Token::Name(other) => program.definition(other).is_some_and(|index| {
                let constant = &program.definitions[index];
                let body = constant
                    .body
                    .iter()
                    .filter(|_| constant.arguments.is_empty());
                let mut used = body.flat_map(|body| program.uses(body).parameters);
                used.any(|(index, _)| program.parameters[index] == name)
            }),
            _ => false,
        };
        let math = match self.is_taken(name) && self.tokens.windows(2).any(may_depend) {
            true => row![Piece::Variable(name.to_owned()), sign("′", "{}'")],
            false => self.variable(name),
        };
        self.locals.push((name.to_owned(), math.clone()));
        math
    }

    /// Does `work`, and takes the variables that it bound out of scope again.
    pub(super) fn scoped<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.locals.len();
        let result = work(self);
        self.locals.truncate(outer);
        result
    }

    /// The name that is bound before `expr`, as in `x in expr` and `t: expr`. The tree has lost it.
    pub(super) fn name_before(&self, expr: &Expr) -> Option<String> {
        let next = (self.tokens).partition_point(|(_, start)| *start < expr.span.start);
        match &self.tokens[..next] {
            [.., (Token::Name(name), _), (Token::In | Token::Colon, _)] => Some(name.clone()),
            _ => None,
        }
    }

    /// The name that is bound after `expr`, as in `expr <= x`.
    pub(super) fn name_after(&self, expr: &Expr) -> Option<String> {
        let next = (self.tokens).partition_point(|(_, start)| *start < expr.span.end);
        match &self.tokens[next..] {
            [(Token::Less | Token::AtMost, _), (Token::Name(name), _), ..] => Some(name.clone()),
            _ => None,
        }
    }

    /// Whether `expr` is certainly a list whose items differ, so that it can be called a set.
    pub(super) fn is_set(expr: &Expr) -> bool {
        use Function::*;
        match &expr.node {
            Node::Interval(_) | Node::Set(_) => true,
            Node::Call(Heaps | Tuples | Subsets | PPositions | MiserePPositions, _) => true,
            Node::Constant(Value::List(items)) => items.windows(2).all(
                |pair| matches!(pair, [Value::Integer(first), Value::Integer(next)] if first < next),
            ),
            _ => false,
        }
    }
}

/// One letter is in italics, as `f` is in a book.
pub(super) fn function(name: &str) -> Math {
    match name.chars().count() {
        1 => Piece::Variable(name.to_owned()).into(),
        _ => Piece::Name(name.to_owned()).into(),
    }
}

fn constant(value: &Value) -> Option<Part> {
    match value {
        Value::Integer(value) => Some(integer((*value).into())),
        Value::Truth(truth) => Some((Piece::Name(truth.to_string()).into(), Level::Atom)),
        _ => None,
    }
}
