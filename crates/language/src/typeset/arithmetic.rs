//! Sums, products and powers.

use super::math::{Math, OPEN, Piece, Sign, plain, row, sign};
use super::setter::{Level, MINUS, Part, Setter, at, literal};
use crate::syntax::{Expr, Node, Operator};

pub(super) const FLOOR: [Sign; 2] = [sign("⌊", r"\lfloor "), sign("⌋", r"\rfloor ")];

impl Setter<'_> {
    pub(super) fn arithmetic(&mut self, operator: Operator, [left, right]: &[Expr; 2]) -> Part {
        let mut infix = |before, sign: Sign, after, level| {
            let math = row![self.set(left, before), sign, self.set(right, after)];
            (math, level)
        };
        match operator {
            Operator::Minus => infix(Level::Sum, sign(" − ", " - "), Level::Quotient, Level::Sum),
            Operator::Over => infix(Level::Product, plain("/"), Level::Power, Level::Quotient),
            Operator::Div => {
                let (quotient, _) = infix(Level::Product, plain("/"), Level::Power, Level::Atom);
                (row![FLOOR[0], quotient, FLOOR[1]], Level::Atom)
            }
            Operator::Mod => {
                let sign = sign(" mod ", r" \bmod ");
                infix(Level::Power, sign, Level::Power, Level::Loose)
            }
            Operator::Xor => {
                let is_chain = matches!(left.node, Node::Arithmetic(Operator::Xor, _));
                let before = if is_chain { Level::Loose } else { Level::Power };
                let part = infix(before, sign(" ⊕ ", r" \oplus "), Level::Power, Level::Loose);
                self.used.insert("xor");
                part
            }
            Operator::Plus => {
                let (operator, term) = match self.signed(right) {
                    Some((true, term)) => (sign(" ± ", r" \pm "), term),
                    Some((false, term)) => (sign(" ∓ ", r" \mp "), term),
                    None => (plain(" + "), right),
                };
                let left = self.set(left, Level::Sum);
                let math = row![left, operator, self.set(term, Level::Quotient)];
                (math, Level::Sum)
            }
            Operator::Times => self.product(left, right),
            Operator::Power => {
                let base = self.set(left, Level::Atom);
                let exponent = Piece::Above(self.set(right, Level::Loose));
                (row![base, exponent], Level::Power)
            }
        }
    }

    /// Whether `factor` is what the parser makes of `±` (true) or `∓` (false).
    fn plus_or_minus(&self, factor: &Expr) -> Option<bool> {
        let Node::Arithmetic(Operator::Times, pair) = &factor.node else {
            return None;
        };
        match (literal(&pair[0])?, &pair[1].node) {
            (unit @ (1 | -1), Node::Parameter(index)) if Some(*index) == self.program.sign => {
                Some(unit == 1)
            }
            _ => None,
        }
    }

    /// The sign and the term of `±term` or `∓term`.
    fn signed<'e>(&self, expr: &'e Expr) -> Option<(bool, &'e Expr)> {
        match &expr.node {
            Node::Arithmetic(Operator::Times, pair) => {
                Some((self.plus_or_minus(&pair[0])?, &pair[1]))
            }
            _ => None,
        }
    }

    fn product(&mut self, left: &Expr, right: &Expr) -> Part {
        let prefix = match (literal(left), self.plus_or_minus(left)) {
            (Some(1), _) => return self.part(right),
            (Some(-1), _) => Some(MINUS),
            (_, Some(true)) => Some(sign("±", r"\pm ")),
            (_, Some(false)) => Some(sign("∓", r"\mp ")),
            _ => None,
        };
        if let Some(prefix) = prefix {
            return (row![prefix, self.set(right, Level::Product)], Level::Sum);
        }
        let (first, level) = match self.part(left) {
            (negative, _) if literal(left).is_some_and(i64::is_negative) => (negative, Level::Sum),
            part => (at(Level::Product, part), Level::Product),
        };
        let second = self.set(right, Level::Power);
        let dot = self.between(&first, &second);
        (row![first, dot, second], level)
    }

    /// What stands between two factors: nothing in `3a` and `m(i + 1)`, and otherwise a dot.
    fn between(&self, first: &Math, second: &Math) -> Math {
        let is_letter =
            |piece: &Piece| matches!(piece, Piece::Variable(name) if name.chars().count() == 1);
        let opens = |piece: &Piece| [OPEN, FLOOR[0]].map(Piece::Sign).contains(piece);
        match (first.0.last(), second.0.first()) {
            (Some(Piece::Number(_)), Some(next)) if is_letter(next) || opens(next) => {
                Math::default()
            }
            // A defined name before a bracket would read as a function.
            (Some(last @ Piece::Variable(name)), Some(next))
                if is_letter(last) && opens(next) && self.program.definition(name).is_none() =>
            {
                Math::default()
            }
            // In plain text `km` could be one name.
            (Some(last), Some(next)) if is_letter(last) && is_letter(next) => sign("·", " ").into(),
            _ => sign("·", r" \cdot ").into(),
        }
    }
}
