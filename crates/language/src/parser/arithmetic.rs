//! The tight operators, and the refusal of forms that a reader could take in two ways.

use super::{Parsed, Parser, integer};
use crate::error::{Error, Span};
use crate::syntax::{Expr, Node, Operator};
use crate::token::Token;
use crate::value::Value;

impl Parser<'_> {
    pub(super) fn apply(&self, operator: Operator, left: Expr, right: Expr) -> Parsed {
        self.finish(
            left.span,
            Node::Arithmetic(operator, Box::new([left, right])),
        )
    }

    pub(super) fn interval(&mut self) -> Parsed {
        let low = self.nim_sum()?;
        if !self.eat(&Token::Dots) {
            return Ok(low);
        }
        let high = self.nim_sum()?;
        let stride = match self.eat(&Token::By) {
            true => self.nim_sum()?,
            false => integer(
                Span {
                    start: high.span.end,
                    ..high.span
                },
                1,
            ),
        };
        self.finish(low.span, Node::Interval(Box::new([low, high, stride])))
    }

    pub(super) fn nim_sum(&mut self) -> Parsed {
        let mut left = self.sum()?;
        while self.eat(&Token::Xor) {
            let right = self.sum()?;
            left = self.apply(Operator::Xor, left, right)?;
        }
        Ok(left)
    }

    pub(super) fn sum(&mut self) -> Parsed {
        let mut left = self.product()?;
        loop {
            let (operator, right) = if self.eat(&Token::Plus) {
                (Operator::Plus, self.product()?)
            } else if self.eat(&Token::Minus) {
                (Operator::Minus, self.product()?)
            } else if let Some(sign) = self.sign()? {
                let term = self.product()?;
                (Operator::Plus, self.apply(Operator::Times, sign, term)?)
            } else {
                return Ok(left);
            };
            left = self.apply(operator, left, right)?;
        }
    }

    /// Takes a `±` or `∓` as the factor that it stands for.
    fn sign(&mut self) -> Parsed<Option<Expr>> {
        let span = self.here();
        let factor = match self.peek() {
            Token::PlusMinus => 1,
            Token::MinusPlus => -1,
            _ => return Ok(None),
        };
        self.at += 1;
        if let Some(parameter) = self.program.sign {
            let sign = self.finish(span, Node::Parameter(parameter))?;
            return self
                .apply(Operator::Times, integer(span, factor), sign)
                .map(Some);
        }
        let Some((sign, met)) = &mut self.residue_sign else {
            return Err(Error::new(span, "this sign has nothing to follow")
                .hint("`±` may stand among residues, as in `n ≡ ±3 (mod 7)`, and anywhere in a file whose `game` has one"));
        };
        *met += 1;
        Ok(Some(integer(span, *sign * factor)))
    }

    fn product(&mut self) -> Parsed {
        let (mut left, _) = self.juxtaposition()?;
        loop {
            let sign = self.here();
            let operator = match self.peek() {
                Token::Times => Operator::Times,
                Token::Slash => Operator::Over,
                Token::Div => Operator::Div,
                Token::Mod => Operator::Mod,
                _ => return Ok(left),
            };
            self.at += 1;
            let (right, juxtaposed) = match self.peek() {
                Token::OpenBrace if self.written(sign).ends_with("mod") => {
                    left = self
                        .latex_argument()
                        .and_then(|m| self.apply(operator, left, m))?;
                    continue;
                }
                _ => self.juxtaposition()?,
            };
            if juxtaposed && matches!(operator, Operator::Over | Operator::Div) {
                let (op, divisor) = (self.written(sign), self.written(right.span));
                return Err(Error::new(
                    self.since(sign),
                    "it is ambiguous how much of this is the divisor",
                )
                .hint(format!(
                    "write `{op} ({divisor})` to divide by all of it, or put `*` after the divisor"
                )));
            }
            if operator == Operator::Mod && self.modulus_may_run_on(&right, juxtaposed) {
                return Err(Error::new(
                    sign.to(self.here()),
                    "it is ambiguous where this modulus ends",
                )
                .hint("use brackets: `x mod (2a+1)` or `(x mod 2a) + 1`"));
            }
            left = self.apply(operator, left, right)?;
        }
    }

    /// Whether the operator after a modulus could be read as part of it, as in `x mod 2a+1`.
    fn modulus_may_run_on(&self, modulus: &Expr, juxtaposed: bool) -> bool {
        let closed = !juxtaposed && self.written(modulus.span).starts_with('(');
        let touching = self.here().start == modulus.span.end;
        match self.peek() {
            _ if closed => false,
            Token::Plus | Token::Minus | Token::PlusMinus | Token::MinusPlus => {
                touching || !matches!(modulus.node, Node::Constant(_))
            }
            Token::Times | Token::Slash => touching,
            _ => false,
        }
    }

    /// Reads factors written side by side, as in `3a`, and says whether there were several.
    fn juxtaposition(&mut self) -> Parsed<(Expr, bool)> {
        let (mut left, mut open_exponent) = self.signed()?;
        let mut several = false;
        while (self.refuse_six_for_a_stroke()).map(|()| self.at_juxtaposed_factor())? {
            if open_exponent {
                return Err(Error::new(
                    left.span.to(self.here()),
                    "it is ambiguous where this exponent ends",
                )
                .hint("write `2^(2k)` or `2^2 * k`"));
            }
            let right;
            (right, open_exponent) = self.power()?;
            self.refuse_mixed_number(&left, &right)?;
            left = self.apply(Operator::Times, left, right)?;
            several = true;
        }
        Ok((left, several))
    }

    pub(super) fn at_juxtaposed_factor(&self) -> bool {
        let (previous, before) = &self.tokens[self.at - 1];
        // Two names multiply only where TeX shows them as two: `n\phi`, `\frac1ab`.
        let shows_two = before.end == self.here().start
            || [*before, self.here()].map(|span| self.written(span).starts_with('\\'))
                != [false; 2];
        match self.peek() {
            Token::Open => !self.at_modulus(),
            Token::Name(name) => name != "is" && (shows_two || !matches!(previous, Token::Name(_))),
            Token::OpenFloor | Token::OpenCeiling | Token::Root | Token::Frac | Token::Binom => {
                true
            }
            Token::Number(_) => *previous == Token::Close,
            _ => false,
        }
    }

    /// Reads a power with any signs before it, and says whether its exponent could run on.
    fn signed(&mut self) -> Parsed<(Expr, bool)> {
        let start = self.here();
        let factor = if self.eat(&Token::Minus) {
            integer(start, -1)
        } else if self.eat(&Token::Plus) {
            integer(start, 1)
        } else if let Some(sign) = self.sign()? {
            sign
        } else {
            return self.power();
        };
        let (operand, open_exponent) = self.nested(Self::signed)?;
        let expr = match (&factor.node, &operand.node) {
            // Literals lie within ±i64::MAX, so this cannot overflow.
            (Node::Constant(Value::Integer(sign)), Node::Constant(Value::Integer(size))) => {
                integer(self.since(start), sign * size)
            }
            _ => self.apply(Operator::Times, factor, operand)?,
        };
        Ok((expr, open_exponent))
    }

    fn power(&mut self) -> Parsed<(Expr, bool)> {
        let base = self.indexed()?;
        let (exponent, open) = if let Token::Superscript(value) = *self.peek() {
            let exponent = integer(self.here(), value);
            self.at += 1;
            (exponent, false)
        } else if !self.eat(&Token::Caret) {
            return Ok((base, false));
        } else if self.peek() == &Token::OpenBrace {
            (self.latex_argument()?, false)
        } else {
            (self.nested(Self::signed)?.0, true)
        };
        Ok((self.apply(Operator::Power, base, exponent)?, open))
    }
}
