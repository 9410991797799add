//! Notation from papers: TeX's commands and their arguments, `⌊x⌋`, `√5`, `ν₂(n)` and `nφ`.

use super::{Parsed, Parser, integer};
use crate::builtin::{Function, builtin};
use crate::error::{Error, Span};
use crate::lexer::tokens_within;
use crate::syntax::{Expr, Node, Operator};
use crate::token::Token;

/// The text of one token, cut after `head` bytes, as the tokens of the two parts.
fn cut(text: &str, span: Span, head: usize) -> Parsed<Vec<(Token, Span)>> {
    let middle = span.start + head;
    let mut parts = tokens_within(
        text,
        Span {
            end: middle,
            ..span
        },
    )?;
    parts.extend(tokens_within(
        text,
        Span {
            start: middle,
            ..span
        },
    )?);
    Ok(parts)
}

impl Parser<'_> {
    /// Cuts the tokens that print as several: `\frac32` is 3/2, `\frac ab` is a/b, and `nφ` is a
    /// product. A name that has a meaning stays whole.
    pub(super) fn cut_runs(&mut self) -> Parsed<()> {
        let bound = self.bound_names();
        let is_known = |name: &str| {
            self.variable(name).is_some()
                || self.program.is_taken(name)
                || builtin(name).is_some()
                || bound.contains(name)
        };
        let mut tokens = Vec::with_capacity(self.tokens.len());
        let mut waiting: Vec<_> = self.tokens.iter().rev().cloned().collect();
        // The arguments that a command still takes, here and outside each open brace.
        let (mut wanted, mut outside) = (0u8, Vec::new());
        while let Some((token, span)) = waiting.pop() {
            let written = self.written(span);
            let first = written.chars().next().map_or(0, char::len_utf8);
            let head = match &token {
                Token::Number(_) if wanted == 2 && written.len() > 1 => {
                    digits_of_two_arguments(written, span, &waiting)?.then_some(1)
                }
                Token::Name(name) if written.starts_with('\\') || is_known(name) => None,
                Token::Name(_) if wanted > 0 => Some(first),
                Token::Name(name) if name.strip_suffix('φ').is_some_and(is_known) => {
                    written.char_indices().last().map(|(last, _)| last)
                }
                _ => None,
            };
            if let Some(head) = head.filter(|head| (1..written.len()).contains(head)) {
                waiting.extend(cut(self.text, span, head)?.into_iter().rev());
                continue;
            }
            wanted = match token {
                Token::Frac | Token::Binom => 2,
                Token::Root if written != "√" => 1,
                Token::OpenBrace => {
                    outside.push(wanted.saturating_sub(1));
                    0
                }
                Token::CloseBrace => outside.pop().unwrap_or(0),
                Token::Open => 0,
                _ => wanted.saturating_sub(1),
            };
            tokens.push((token, span));
        }
        self.tokens = tokens;
        Ok(())
    }

    /// The names that stand where a variable could be bound.
    fn bound_names(&self) -> foldhash::HashSet<&str> {
        use Token::*;
        let bound = self.tokens.windows(3).filter_map(|three| match three {
            [_, (Name(name), _), (In | Colon, _)]
            | [(Less | AtMost, _), (Name(name), _), (Less | AtMost, _)] => Some(&**name),
            _ => None,
        });
        bound.collect()
    }

    /// `{…}`, or a lone number or name, after a LaTeX command.
    pub(super) fn latex_argument(&mut self) -> Parsed {
        if !self.eat(&Token::OpenBrace) {
            return self.nested(Self::atom);
        }
        let inner = self.expression()?;
        self.expect(&Token::CloseBrace, "`}`")?;
        Ok(inner)
    }

    /// What `sign`, which was just taken, applies to.
    pub(super) fn pasted(&mut self, sign: &Token, start: Span) -> Parsed<Node> {
        let (function, close, wanted) = match sign {
            Token::Frac => {
                let parts = [self.latex_argument()?, self.latex_argument()?];
                return Ok(Node::Arithmetic(Operator::Over, Box::new(parts)));
            }
            Token::Binom => {
                let parts = vec![self.latex_argument()?, self.latex_argument()?];
                return Ok(Node::Call(Function::Binomial, parts));
            }
            Token::Root => return Ok(Node::Call(Function::Sqrt, vec![self.radicand(start)?])),
            Token::OpenFloor => (Function::Floor, Token::CloseFloor, "`⌋`"),
            _ => (Function::Ceil, Token::CloseCeiling, "`⌉`"),
        };
        let inner = self.expression()?;
        self.expect(&close, wanted)?;
        Ok(Node::Call(function, vec![inner]))
    }

    fn radicand(&mut self, root: Span) -> Parsed {
        if self.peek() == &Token::OpenBracket {
            return Err(Error::new(root.to(self.here()), "there are only square roots")
                .hint("for a cube root, rounded down, write `max(k in 0..n: if k^3 <= n then k else 0)`"));
        }
        let is_closed = matches!(self.peek(), Token::Open | Token::OpenBrace);
        let radicand = self.latex_argument()?;
        // TeX puts the bar over one character, and a PDF does not say how far it went.
        let runs_on = match self.written(root) {
            "√" => {
                self.at_juxtaposed_factor()
                    || matches!(self.peek(), Token::Caret | Token::Superscript(_))
            }
            _ => matches!(radicand.node, Node::Constant(_)) && radicand.span.bytes().len() > 1,
        };
        if runs_on && !is_closed {
            return Err(
                Error::new(self.since(root), "it is ambiguous where this root ends")
                    .hint("use brackets: `sqrt(5n)` or `sqrt(5) * n`"),
            );
        }
        Ok(radicand)
    }

    /// `ν₂(n)` or `v_p(n)`, if `name` is written so.
    pub(super) fn subscripted_valuation(&mut self, name: &str, span: Span) -> Parsed<Option<Node>> {
        let Some(base) = name.strip_prefix(['ν', 'v']) else {
            return Ok(None);
        };
        let base = match (base.trim_start_matches('_').parse(), base.strip_prefix('_')) {
            (Ok(prime), _) => integer(span, prime),
            (_, Some(letter)) if let Some(prime) = self.variable(letter) => {
                self.finish(span, prime)?
            }
            _ => return Ok(None),
        };
        if self.peek() != &Token::Open {
            return Ok(None);
        }
        let number = self.nested(Self::atom)?;
        Ok(Some(Node::Call(Function::Valuation, vec![number, base])))
    }

    /// `2\frac12` is 1 as a product and 5/2 as a mixed number.
    pub(super) fn refuse_mixed_number(&self, whole: &Expr, part: &Expr) -> Parsed<()> {
        let is_number = |expr: &Expr| matches!(expr.node, Node::Constant(_));
        match &part.node {
            Node::Arithmetic(Operator::Over, pair)
                if is_number(whole)
                    && pair.iter().all(is_number)
                    && self.written(part.span).starts_with('\\') =>
            {
                let error =
                    Error::new(whole.span.to(part.span), "this could be a sum or a product");
                Err(error.hint("put `+` or `*` before the fraction"))
            }
            _ => Ok(()),
        }
    }

    /// A PDF may give the stroke of `≠`, `≢` or `∉` as a 6.
    pub(super) fn refuse_six_for_a_stroke(&self) -> Parsed<()> {
        let [(_, before), (Token::Number(6), six), (sign, after), ..] =
            &self.tokens[self.at.saturating_sub(1)..]
        else {
            return Ok(());
        };
        let meant = match sign {
            Token::Equal if self.written(*after) == "=" => "≠",
            Token::Congruent => "≢",
            Token::In => "∉",
            _ => return Ok(()),
        };
        if before.end == six.start || six.end < after.start {
            return Ok(());
        }
        let error = Error::new(
            six.to(*after),
            format!("this may be `{meant}`, as a PDF gives it"),
        );
        Err(error.hint(format!("write `{meant}`, or `* 6` to multiply")))
    }
}

/// Whether the digits after `\frac` are its two arguments, as TeX has it. They are one number
/// where TeX would print nonsense, as for `\frac 10 3`. `rest` is what follows, last first.
fn digits_of_two_arguments(digits: &str, span: Span, rest: &[(Token, Span)]) -> Parsed<bool> {
    let mut rest = rest.iter().rev().map(|(token, _)| token);
    match (rest.next(), rest.next()) {
        (Some(Token::Number(_)), Some(Token::Caret | Token::Superscript(_))) => {}
        (Some(Token::Number(_)), _) => return Ok(false),
        (Some(Token::OpenBrace | Token::Name(_)), _) if digits[1..].starts_with('0') => {
            return Ok(false);
        }
        (Some(Token::OpenBrace), _) => {}
        _ if digits.len() == 2 => return Ok(true),
        _ => {}
    }
    Err(
        Error::new(span, "it is ambiguous which digits make each argument")
            .hint("use braces: `\\frac{1}{2}` or `\\frac{12}{n}`"),
    )
}
