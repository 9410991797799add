//! Names, and the arguments of calls, quantifiers and games.

use modnim_solver::TUNED;

use super::{Parsed, Parser, integer};
use crate::builtin::{BUILTINS, Builtin, Fold, Function, Shape, builtin};
use crate::error::{Error, Span, nearest};
use crate::mistakes;
use crate::program::refuse_reserved;
use crate::rules::NAMED_GAMES;
use crate::syntax::{Expr, Node, Operator};
use crate::token::Token;
use crate::value::Value;

impl Parser<'_> {
    /// Resolves the name just taken. The innermost meaning wins, so built-ins come last.
    pub(super) fn named(&mut self, name: &str, span: Span) -> Parsed<Node> {
        if let Some(variable) = self.variable(name) {
            return Ok(variable);
        }
        if let Some(index) = self.program.definition(name) {
            return self.defined(index, span);
        }
        if let Some(rule) = self.program.rule_name(name) {
            return self.rule_call(rule, name, span);
        }
        match (builtin(name), name) {
            (Some(_), "log2") if self.written(span).ends_with('₂') => {
                let error = Error::new(span, "a logarithm has to be rounded");
                Err(error.hint(mistakes::LOGARITHM))
            }
            (Some(builtin), _) => self.builtin(builtin, span),
            (None, "true" | "false") => Ok(Node::Constant(Value::Truth(name == "true"))),
            (None, _) => match self.subscripted_valuation(name, span)? {
                Some(valuation) => Ok(valuation),
                None => Err(self.unknown(name, span)),
            },
        }
    }

    pub(super) fn variable(&self, name: &str) -> Option<Node> {
        let local = self.locals.iter().rposition(|known| known == name);
        let parameter = || {
            self.program
                .parameters
                .iter()
                .position(|known| known == name)
        };
        local
            .map(Node::Local)
            .or_else(|| parameter().map(Node::Parameter))
    }

    fn at_arguments(&self) -> bool {
        self.peek() == &Token::Open && !self.at_modulus()
    }

    fn unknown(&self, name: &str, span: Span) -> Box<Error> {
        let letters: Vec<String> = name.chars().take(9).map(String::from).collect();
        let is_known = |letter: &String| {
            self.variable(letter).is_some() || self.program.definition(letter).is_some()
        };
        let definitions = self.program.definitions.iter().map(|known| &known.name);
        let own = self
            .locals
            .iter()
            .chain(&self.program.parameters)
            .chain(definitions)
            .chain(self.program.rules.iter().map(|rule| &rule.name));
        let names = own
            .map(String::as_str)
            .chain(BUILTINS.iter().map(|known| known.name))
            .chain(NAMED_GAMES.iter().map(|game| game.name()))
            .chain(TUNED.iter().map(|tuned| tuned.name));
        let hint = if name == "game" || name == "value" {
            format!("give the file a `{name} = \"…\"`")
        } else if let Some(hint) = mistakes::for_function(name).filter(|_| self.at_arguments()) {
            hint.to_owned()
        } else if name.starts_with("u_") && self.text[..span.start].ends_with('\n') {
            "between double quotes, TOML reads `\\nu` as a new line and `u`: use single quotes"
                .to_owned()
        } else if letters.len() < 9 && letters.iter().all(is_known) {
            format!("to multiply, write `{}`", letters.join("*"))
        } else if let Some(Ok(zeros)) = name.strip_prefix(['e', 'E']).map(str::parse::<u8>) {
            format!("for a power of ten, write `10^{zeros}`")
        } else if let Some(near) = nearest(name, names).filter(|_| name != "n") {
            format!("did you mean `{near}`?")
        } else if self.at_arguments() && self.is_inside(self.at + 1, &Token::Semicolon) {
            "Kotzig's Nim is written `Γ(1, 2; n)` or `Gamma(1, 2; n)`; a game of your own goes under `[rules]`".to_owned()
        } else if self.at_arguments() && name == "G" {
            "the Grundy value is `grundy(g)`; a function of your own goes under `[define]`"
                .to_owned()
        } else if self.at_arguments() && (name.starts_with(char::is_uppercase) || letters.len() > 1)
        {
            format!(
                "a function of your own goes under `[define]`, as `\"{name}(x)\" = \"…\"`, and a game under `[rules]`"
            )
        } else if self.is_in_a_rule {
            format!("bind it, as in `… for {name} in 1..n`, or make it an argument of the rule")
        } else {
            format!(
                "a parameter needs a range: `{name} = \"1..20\"` under `[range]`, or `--range {name}=1..20`"
            )
        };
        Error::new(span, format!("unknown name `{name}`")).hint(hint)
    }

    fn defined(&mut self, index: usize, span: Span) -> Parsed<Node> {
        let definition = &self.program.definitions[index];
        let (name, wanted) = (&definition.name, &definition.arguments);
        if wanted.is_empty() && self.at_arguments() {
            return Err(
                Error::new(span.to(self.here()), format!("`{name}` takes no arguments"))
                    .hint(format!("to multiply, write `{name} * (…)`")),
            );
        }
        let mut arguments = Vec::new();
        if self.at_arguments() {
            self.at += 1;
            arguments = self.separated(Self::expression)?;
            self.expect(&Token::Close, "`,` or `)`")?;
        }
        if arguments.len() != wanted.len() {
            return Err(Error::new(
                self.since(span),
                format!("wrong number of arguments for `{name}`"),
            )
            .hint(format!("it is defined as `{name}({})`", wanted.join(", "))));
        }
        Ok(Node::Definition(index, arguments))
    }

    fn builtin(&mut self, builtin: &Builtin, span: Span) -> Parsed<Node> {
        let Builtin {
            name,
            function,
            shape,
            example,
        } = *builtin;
        let misused = |span: Span, fault: &str| {
            Error::new(span, format!("`{name}` {fault}")).hint(format!("write it as `{example}`"))
        };
        match (shape, self.at_arguments()) {
            (Shape::Bare, false) => return Ok(Node::Call(function, Vec::new())),
            (Shape::Bare, true) if function == Function::Phi => {
                let error = Error::new(
                    span,
                    format!("`{name}` is the golden ratio, and takes no arguments"),
                );
                return Err(error.hint(format!(
                    "to multiply, write `{name} * (…)`; Euler's function is `count(k in 1..n: gcd(k, n) == 1)`"
                )));
            }
            (Shape::Bare, true) => return Err(misused(span, "takes no arguments")),
            (_, false) if matches!(function, Function::IsP | Function::IsN | Function::Grundy) => {
                return Ok(Node::Call(function, vec![self.implied_game(name, span)?]));
            }
            (_, false) => return Err(misused(span, "needs arguments in brackets")),
            (_, true) => self.at += 1,
        }
        let semicolon = |parser: &mut Self| match parser.eat(&Token::Semicolon) {
            true => Ok(()),
            false => Err(misused(
                span.to(parser.here()),
                "needs a `;` between its two parts",
            )),
        };
        let node = match (shape, function) {
            (_, Function::Fold(fold)) if self.is_inside(self.at, &Token::Colon) => {
                self.quantifier(fold)?
            }
            (Shape::Quantifier, _) => {
                return Err(misused(span, "needs a variable, a `:` and a body"));
            }
            (_, Function::Repetition(repetition)) => {
                if self.ahead(1) != &Token::Colon {
                    return Err(misused(span, "needs a variable, a `:` and a sequence"));
                }
                Node::Repetition(repetition, Box::new(self.with_one_variable()?))
            }
            (Shape::StepsThenSize, _) => {
                let mut arguments = self.separated(Self::expression)?;
                semicolon(self)?;
                arguments.push(self.expression()?);
                Node::Call(function, arguments)
            }
            (Shape::ModulusThenHeaps, _) => {
                let mut arguments = vec![self.expression()?];
                semicolon(self)?;
                arguments.extend(self.separated(Self::expression)?);
                Node::Call(function, arguments)
            }
            (Shape::ConditionThenHeaps, _) => {
                if self.ahead(1) != &Token::Colon {
                    return Err(misused(span, "needs a name for the total, then a `:`"));
                }
                let mut parts = vec![self.with_one_variable()?];
                semicolon(self)?;
                parts.extend(self.separated(Self::expression)?);
                Node::ExtendedNim(parts)
            }
            _ if !self.fors_ahead().is_empty() => Node::Call(function, vec![self.listed()?]),
            _ => Node::Call(function, self.separated(Self::expression)?),
        };
        self.expect(&Token::Close, "`)`")?;
        if let Shape::Arguments(least, most) = shape
            && !(least..=most).contains(&node.children().len())
        {
            return Err(misused(
                self.since(span),
                "has the wrong number of arguments",
            ));
        }
        Ok(node)
    }

    /// The game that a bare `P` speaks of: the one named in `P2 wins Γ(…)`, or else the file's.
    fn implied_game(&mut self, name: &str, span: Span) -> Parsed {
        if matches!(name, "P1" | "P2")
            && self.eat(&Token::Name("wins".to_owned()))
            && matches!(self.peek(), Token::Name(_))
        {
            return self.nested(Self::indexed);
        }
        let Some(game) = self.program.definition("game") else {
            return Err(Error::new(
                span,
                format!("`{name}` speaks of the file's `game`, and there is none"),
            )
            .hint(format!(
                "add `game = \"…\"`, or name a game: `{name}(Γ(1, 2; n))`"
            )));
        };
        self.finish(span, Node::Definition(game, Vec::new()))
    }

    /// Whether `sign` stands directly in the bracket that opens just before the token `from`.
    fn is_inside(&self, from: usize, sign: &Token) -> bool {
        let mut depth = 0;
        for (token, _) in &self.tokens[from..] {
            match token {
                _ if token == sign && depth == 0 => return true,
                Token::Close if depth == 0 => break,
                Token::Open => depth += 1,
                Token::Close => depth -= 1,
                _ => {}
            }
        }
        false
    }

    fn bound_name(&mut self) -> Parsed<String> {
        let Token::Name(name) = self.peek().clone() else {
            return Err(self.unexpected("the name of a variable"));
        };
        refuse_reserved(&name, self.here())?;
        self.at += 1;
        Ok(name)
    }

    /// `x: body`, as the body.
    fn with_one_variable(&mut self) -> Parsed {
        let name = self.bound_name()?;
        self.at += 1;
        self.locals.push(name);
        let body = self.expression()?;
        self.locals.pop();
        Ok(body)
    }

    fn quantifier(&mut self, fold: Fold) -> Parsed<Node> {
        let (outer, nesting) = (self.locals.len(), self.nesting);
        let mut parts = self.binders()?;
        self.expect(&Token::Colon, "`,` or `:`")?;
        parts.push(self.expression()?);
        self.locals.truncate(outer);
        self.nesting = nesting;
        Ok(Node::Quantifier(fold, parts))
    }

    /// The lists that some variables run over. It leaves the variables bound.
    pub(super) fn binders(&mut self) -> Parsed<Vec<Expr>> {
        let outer = self.locals.len();
        self.separated(|parser| {
            let start = parser.here();
            let (name, list) = parser.nested(Self::binder)?;
            if parser.locals[outer..].contains(&name) {
                return Err(
                    Error::new(parser.since(start), format!("`{name}` is bound twice"))
                        .hint("a condition on it goes after the `:` or an `if`"),
                );
            }
            parser.locals.push(name);
            // Each variable is one more loop inside the last.
            parser.nesting += 1;
            Ok(list)
        })
    }

    /// `x in list` or `lo <= x < hi`, as the variable and the list it runs over.
    fn binder(&mut self) -> Parsed<(String, Expr)> {
        let start = self.here();
        if self.ahead(1) == &Token::In {
            let name = self.bound_name()?;
            self.at += 1;
            return Ok((name, self.interval()?));
        }
        let no_list = |end: Span| {
            Error::new(start.to(end), "this does not say what a variable runs over")
                .hint("write `x in 1..n` or `0 <= x < n`; a condition comes later, after the `:` or an `if`")
        };
        // A lone name would be looked up as the lower bound, and found unknown.
        let is_a_lone_name = {
            use Token::*;
            let ends = [
                Colon,
                Comma,
                If,
                End,
                Close,
                CloseBracket,
                CloseBrace,
                Equal,
                Greater,
                AtLeast,
            ];
            matches!(self.peek(), Name(_)) && ends.contains(self.ahead(1))
        };
        if is_a_lone_name {
            return Err(no_list(start));
        }
        let is_strict = |parser: &mut Self| {
            let strict = parser.eat(&Token::Less);
            (strict || parser.eat(&Token::AtMost))
                .then_some(strict)
                .ok_or_else(|| no_list(parser.here()))
        };
        let low = self.nim_sum()?;
        let above = is_strict(self)?;
        let name = self.bound_name()?;
        let below = is_strict(self)?;
        let high = self.nim_sum()?;
        // The ends may be fractions: x > lo starts at floor(lo) + 1, and x >= lo at ceil(lo).
        let end = |bound: Expr, rounding: Function, shift: i64| {
            let rounded = self.finish(bound.span, Node::Call(rounding, vec![bound]))?;
            self.apply(Operator::Plus, rounded, integer(start, shift))
        };
        let ends = [
            if above {
                end(low, Function::Floor, 1)
            } else {
                end(low, Function::Ceil, 0)
            }?,
            if below {
                end(high, Function::Ceil, -1)
            } else {
                end(high, Function::Floor, 0)
            }?,
            integer(start, 1),
        ];
        Ok((name, self.finish(start, Node::Interval(Box::new(ends)))?))
    }
}
