//! The loose operators: connectives, comparisons and congruences.

use super::{Parsed, Parser};
use crate::builtin::Function;
use crate::error::Error;
use crate::mistakes::BARS;
use crate::syntax::{Connective, Expr, Node, Operator, Relation};
use crate::token::Token;

fn congruence_hint(is_denied: bool) -> &'static str {
    match is_denied {
        false => {
            "write a congruence as `n ≡ 1 (mod 3)` or `n ≡ 1, 3 (mod 6)`, or as `n mod 3 == 1`"
        }
        true => "deny a congruence as `n ≢ 1 (mod 3)` or `n ≢ 1, 3 (mod 6)`, or as `n mod 3 != 1`",
    }
}

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> Parsed {
        self.nested(|parser| {
            let left = parser.implication()?;
            if !parser.eat(&Token::Iff) {
                return Ok(left);
            }
            let right = parser.implication()?;
            if parser.peek() == &Token::Iff {
                return Err(Error::new(parser.here(), "a chained `<=>` is ambiguous")
                    .hint("write `(a <=> b) and (b <=> c)`"));
            }
            parser.connect(Connective::Iff, left, right)
        })
    }

    fn connect(&self, connective: Connective, left: Expr, right: Expr) -> Parsed {
        self.finish(left.span, Node::Logic(connective, Box::new([left, right])))
    }

    fn implication(&mut self) -> Parsed {
        let mut conclusion = self.disjunction()?;
        if self.peek() == &Token::Implies {
            conclusion = self.conclusions(conclusion)?;
        } else {
            while self.eat(&Token::ImpliedBy) {
                let (start, premise) = (conclusion.span, self.disjunction()?);
                let sides = Box::new([premise, conclusion]);
                conclusion = self.finish(start, Node::Logic(Connective::Implies, sides))?;
            }
        }
        if matches!(self.peek(), Token::Implies | Token::ImpliedBy) {
            return Err(
                Error::new(self.here(), "arrows that point both ways are ambiguous")
                    .hint("use brackets, or join two implications with `and`"),
            );
        }
        Ok(conclusion)
    }

    /// `premise => a => b`, or just the premise.
    fn conclusions(&mut self, premise: Expr) -> Parsed {
        if !self.eat(&Token::Implies) {
            return Ok(premise);
        }
        let conclusion = self.nested(|parser| {
            let next = parser.disjunction()?;
            parser.conclusions(next)
        })?;
        self.connect(Connective::Implies, premise, conclusion)
    }

    fn disjunction(&mut self) -> Parsed {
        let mut left = self.conjunction()?;
        while self.eat(&Token::Or) {
            let right = self.conjunction()?;
            left = self.connect(Connective::Or, left, right)?;
        }
        Ok(left)
    }

    fn conjunction(&mut self) -> Parsed {
        let mut left = self.negation()?;
        while self.eat(&Token::And) {
            let right = self.negation()?;
            left = self.connect(Connective::And, left, right)?;
        }
        Ok(left)
    }

    fn negation(&mut self) -> Parsed {
        let start = self.here();
        if !self.eat(&Token::Not) {
            return self.comparison();
        }
        let inner = self.nested(Self::negation)?;
        self.finish(start, Node::Not(Box::new(inner)))
    }

    fn comparison(&mut self) -> Parsed {
        let left = self.interval()?;
        let start = left.span;
        let not = matches!(self.ahead(1), Token::In | Token::Congruent) && self.eat(&Token::Not);
        let sign = self.peek().clone();
        let is_denied = not
            || matches!(
                sign,
                Token::NotIn | Token::Incongruent | Token::NotIsomorphic | Token::NotDivides
            );
        let node = match sign {
            Token::In | Token::NotIn => {
                self.at += 1;
                self.membership(left)?
            }
            Token::Congruent | Token::Incongruent => {
                self.at += 1;
                self.congruence(left, is_denied)?
            }
            Token::Isomorphic | Token::NotIsomorphic => {
                self.at += 1;
                Node::Call(Function::Same, vec![left, self.interval()?])
            }
            Token::Divides | Token::NotDivides => self.divisibility(left)?,
            _ => return self.chain(left),
        };
        let expr = self.finish(start, node)?;
        if is_denied {
            return self.finish(start, Node::Not(Box::new(expr)));
        }
        Ok(expr)
    }

    /// What follows `item ∈`: a list, a set of numbers, or the P- or N-positions.
    fn membership(&mut self, item: Expr) -> Parsed<Node> {
        let function = match self.peek() {
            Token::Numbers(set) => Function::IsIn(*set),
            Token::Name(name) if name == "P" => Function::IsP,
            Token::Name(name) if name == "N" => Function::IsN,
            _ => return Ok(Node::Member(Box::new([item, self.interval()?]))),
        };
        self.at += 1;
        Ok(Node::Call(function, vec![item]))
    }

    fn divisibility(&mut self, divisor: Expr) -> Parsed<Node> {
        let bar = self.here();
        self.at += 1;
        let multiple = self.interval()?;
        if self.relation().is_some() || matches!(self.peek(), Token::Divides | Token::In) {
            let error = Error::new(bar, "this bar cannot mean \"divides\" here");
            return Err(error.hint(BARS));
        }
        Ok(Node::Call(Function::Divides, vec![divisor, multiple]))
    }

    fn relation(&self) -> Option<Relation> {
        Some(match self.peek() {
            Token::Equal => Relation::Equal,
            Token::Unequal => Relation::Unequal,
            Token::Less => Relation::Less,
            Token::AtMost => Relation::AtMost,
            Token::Greater => Relation::Greater,
            Token::AtLeast => Relation::AtLeast,
            _ => return None,
        })
    }

    fn chain(&mut self, first: Expr) -> Parsed {
        if self.relation().is_none() {
            return Ok(first);
        }
        let start = first.span;
        let (mut relations, mut operands) = (Vec::new(), vec![first]);
        while let Some(relation) = self.relation() {
            self.at += 1;
            relations.push(relation);
            operands.push(self.interval()?);
        }
        if relations
            .iter()
            .any(|r| matches!(r, Relation::Equal | Relation::Unequal))
        {
            if relations.len() > 1 {
                return Err(
                    Error::new(self.since(start), "only `<`, `<=`, `>` and `>=` chain")
                        .hint("join the comparisons with `and`, as in `a == b and b != c`"),
                );
            }
            self.refuse_congruence_with_equals(relations[0], &operands[0], &operands[1])?;
        }
        self.finish(start, Node::Comparison(relations, operands))
    }

    /// `n = 1 (mod 3)` and `n = 1 mod 3` mean a congruence to a mathematician and `n == 1` here.
    fn refuse_congruence_with_equals(
        &self,
        relation: Relation,
        left: &Expr,
        right: &Expr,
    ) -> Parsed<()> {
        let is_constant = |expr: &Expr| matches!(expr.node, Node::Constant(_));
        let bare_mod = matches!(&right.node, Node::Arithmetic(Operator::Mod, pair)
            if is_constant(&pair[0]) && pair[0].span.start == right.span.start);
        if self.at_residues_and_modulus() || (bare_mod && !is_constant(left)) {
            let error = Error::new(self.since(left.span), "`=` with a modulus is ambiguous");
            return Err(error.hint(congruence_hint(relation == Relation::Unequal)));
        }
        Ok(())
    }

    /// Whether `(mod` comes next, or after some more plain residues: `, 3 or 5 (mod 6)`.
    fn at_residues_and_modulus(&self) -> bool {
        use Token::*;
        let rest = self.tokens[self.at..].iter().map(|(token, _)| token);
        let is_residue = |token: &&Token| {
            matches!(
                token,
                Comma | Or | Number(_) | Minus | Plus | PlusMinus | Name(_)
            )
        };
        let residues = rest.take_while(is_residue).count();
        matches!(
            (self.ahead(residues), self.ahead(residues + 1)),
            (Open, Mod) | (Pmod, _)
        )
    }

    fn congruence(&mut self, number: Expr, is_denied: bool) -> Parsed<Node> {
        let start = number.span;
        let mut parts = vec![number];
        loop {
            self.residue(&mut parts)?;
            if !(self.eat(&Token::Comma) | self.eat(&Token::Or)) {
                break;
            }
        }
        if !self.at_modulus() {
            return Err(
                Error::new(self.since(start), "this congruence has no `(mod …)`")
                    .hint(congruence_hint(is_denied)),
            );
        }
        if self.eat(&Token::Pmod) {
            parts.push(self.latex_argument()?);
        } else {
            self.at += 2;
            parts.push(self.expression()?);
            self.expect(&Token::Close, "`)`")?;
        }
        Ok(Node::Congruence(parts))
    }

    /// Reads a residue, and reads it again with the other sign if it holds a `±`.
    fn residue(&mut self, parts: &mut Vec<Expr>) -> Parsed<()> {
        let (outer, first) = (self.residue_sign, self.at);
        self.residue_sign = Some((1, 0));
        parts.push(self.sum()?);
        if self.residue_sign != Some((1, 0)) {
            let signs = self.tokens[first..self.at]
                .iter()
                .filter(|(token, _)| matches!(token, Token::PlusMinus | Token::MinusPlus));
            if signs.count() > 1 {
                return Err(Error::new(
                    self.since(self.tokens[first].1),
                    "two signs in one residue are ambiguous",
                )
                .hint("list the residues with commas"));
            }
            (self.at, self.residue_sign) = (first, Some((-1, 0)));
            parts.push(self.sum()?);
        }
        self.residue_sign = outer;
        Ok(())
    }
}
