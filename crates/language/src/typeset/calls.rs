//! Built-in functions and games.

use modnim_solver::Settings;

use super::arithmetic::FLOOR;
use super::math::{BRACES, Math, Piece, SUCH_THAT, Sign, plain, row, sign, stacked};
use super::setter::{Level, Part, Setter, bracketed, function, integer};
use crate::builtin::{BUILTINS, Builtin, Fold, Function, Numbers, Repetition, Shape};
use crate::rules::{NAMED_GAMES, RuleName};
use crate::syntax::{Expr, Node};
use crate::value::Value;

pub(super) const SEMICOLON: Sign = plain("; ");
const NU: Sign = sign("ν", r"\nu ");

fn builtin(function: Function) -> Option<&'static Builtin> {
    BUILTINS.iter().find(|known| known.function == function)
}

/// `0.77`, from the list of its digits.
fn code(digits: &Expr) -> Option<Math> {
    let Node::Constant(Value::List(digits)) = &digits.node else {
        return None;
    };
    let digit = |value: &Value| match value {
        Value::Integer(digit) => char::from_digit((*digit).try_into().ok()?, 16),
        _ => None,
    };
    let digits = digits
        .iter()
        .map(digit)
        .collect::<Option<String>>()?
        .to_uppercase();
    let (whole, rest) = digits.split_at_checked(1)?;
    Some(Piece::Number(format!("{whole}.{rest}")).into())
}

impl Setter<'_> {
    /// The symbol or the name of a built-in.
    pub(super) fn name(&mut self, function: Function) -> Option<Math> {
        let name = builtin(function)?.name;
        self.used.insert(name);
        let upright = |name: &str| Math::from(Piece::Name(name.to_owned()));
        Some(match name {
            "Γ" => sign("Γ", r"\Gamma ").into(),
            "grundy" => sign("𝒢", r"\mathcal{G}").into(),
            "v2" => row![NU, Piece::Below(integer(2).0)],
            "p_positions" | "misere_p_positions" => sign("𝒫", r"\mathcal{P}").into(),
            "p_count" | "misere_p_count" => upright("p"),
            "nim" => upright("Nim"),
            "modular_nim" => upright("ModNim"),
            "extended_nim" => upright("ExtNim"),
            "misere" => upright("misère"),
            _ => upright(name),
        })
    }

    /// A question about its arguments, as "x is odd" or "x is not odd".
    pub(super) fn predicate(
        &mut self,
        function: Function,
        arguments: &[Expr],
        is_true: bool,
    ) -> Option<Part> {
        if let (Function::Divides, [divisor, multiple]) = (function, arguments) {
            let verb = if is_true {
                " divides "
            } else {
                " does not divide "
            };
            let [divisor, multiple] = [divisor, multiple].map(|it| self.set(it, Level::Loose));
            return Some((row![divisor, verb, multiple], Level::Relation));
        }
        let name = match function {
            Function::IsIn(Numbers::Integers) => "an integer",
            Function::IsIn(Numbers::Naturals) => "a non-negative integer",
            Function::IsIn(Numbers::Positive) => "a positive integer",
            _ => builtin(function)?.name,
        };
        let [subject] = arguments else {
            return None;
        };
        let what = match name {
            "P" => "a P-position",
            "N" => "an N-position",
            "odd" | "even" => name,
            _ if matches!(function, Function::IsIn(_)) => name,
            "is_square" => "a square",
            "is_prime" => "prime",
            _ => return None,
        };
        self.used.insert(name);
        let verb = if is_true { " is " } else { " is not " };
        Some((
            row![self.set(subject, Level::Loose), verb, what],
            Level::Relation,
        ))
    }

    pub(super) fn call(&mut self, function: Function, arguments: &[Expr]) -> Option<Part> {
        if let Some(part) = self.predicate(function, arguments, true) {
            return Some(part);
        }
        if let (Function::Distinct, [list]) = (function, arguments) {
            return self.comprehension(list.node.children(), true);
        }
        let Builtin { name, shape, .. } = *builtin(function)?;
        let mut between = |[open, close]: [Sign; 2]| {
            let math = row![open, self.set(&arguments[0], Level::Loose), close];
            Some((math, Level::Atom))
        };
        let math = match (name, shape, arguments) {
            ("abs", ..) => return between([sign("|", r"\lvert "), sign("|", r"\rvert ")]),
            ("floor", ..) => return between(FLOOR),
            ("ceil", ..) => return between([sign("⌈", r"\lceil "), sign("⌉", r"\rceil ")]),
            ("phi", ..) => {
                self.used.insert(name);
                sign("φ", r"\varphi ").into()
            }
            ("sqrt" | "isqrt", _, [square]) => {
                let root = match self.part(square) {
                    (atom, Level::Atom) => stacked([sign("√", r"\sqrt{"), sign("", "}")], atom)?,
                    (sum, _) => stacked([sign("√(", r"\sqrt{"), sign(")", "}")], sum)?,
                };
                match name {
                    "sqrt" => return Some((root, Level::Power)),
                    _ => row![FLOOR[0], root, FLOOR[1]],
                }
            }
            ("binomial", _, [n, k]) => {
                self.used.insert(name);
                let [n, k] = [n, k].map(|part| self.set(part, Level::Loose));
                stacked(
                    [sign("C(", r"\binom{"), sign(")", "}")],
                    row![n, sign(", ", "}{"), k],
                )?
            }
            ("log2", _, [_]) => {
                let log = row![Piece::Name("log".to_owned()), Piece::Below(integer(2).0)];
                row![FLOOR[0], log, bracketed(self.items(arguments)), FLOOR[1]]
            }
            ("valuation", _, [n, prime]) => {
                self.used.insert(name);
                let prime = Piece::Below(self.set(prime, Level::Loose));
                row![NU, prime, bracketed(self.set(n, Level::Loose))]
            }
            ("same", _, [left, right]) => {
                self.used.insert(name);
                let [left, right] = [left, right].map(|game| self.set(game, Level::Loose));
                return Some((row![left, sign(" ≅ ", r" \cong "), right], Level::Relation));
            }
            ("wins", ..) => return Some(("the strategy wins".into(), Level::Relation)),
            ("sum" | "xor", _, [list])
                if matches!(list.node, Node::Parameter(_) | Node::Local(_)) =>
            {
                let fold = if name == "sum" { Fold::Sum } else { Fold::Xor };
                return Some((
                    row![self.big_sign(fold), self.set(list, Level::Atom)],
                    Level::Loose,
                ));
            }
            (
                "p_positions" | "misere_p_positions" | "p_count" | "misere_p_count",
                _,
                [m, heaps],
            ) => row![
                self.name(function)?,
                Piece::Below(self.set(heaps, Level::Loose)),
                match name.starts_with("misere") {
                    true => sign("⁻", "^{-}").into(),
                    false => Math::default(),
                },
                bracketed(self.items(std::slice::from_ref(m))),
            ],
            (_, Shape::Bare, []) => self.name(function)?,
            (_, Shape::Arguments(..) | Shape::QuantifierOrTerms, _) => {
                row![self.name(function)?, bracketed(self.items(arguments))]
            }
            (_, Shape::StepsThenSize, [.., _]) => {
                let name = self.name(function)?;
                self.game(name, arguments.split_at(arguments.len() - 1))
            }
            (_, Shape::ModulusThenHeaps, [_, ..]) => {
                let name = self.name(function)?;
                self.game(name, arguments.split_at(1))
            }
            _ => return None,
        };
        Some((math, Level::Atom))
    }

    /// `name(settings; position)`.
    fn game(&mut self, name: Math, (settings, position): (&[Expr], &[Expr])) -> Math {
        let inside = row![self.items(settings), SEMICOLON, self.items(position)];
        row![name, bracketed(inside)]
    }

    /// A game that is given by a rule, or by a tuned ruleset.
    pub(super) fn rule(
        &mut self,
        rule: RuleName,
        (settings, position): (&[Expr], &[Expr]),
    ) -> Option<Part> {
        let (name, code) = match (rule, settings) {
            (RuleName::Own(index), _) => (&*self.program.rules[index].name, None),
            (RuleName::Named(index), _) => {
                self.used.insert(NAMED_GAMES[index].name());
                (NAMED_GAMES[index].name(), None)
            }
            (RuleName::Tuned(tuned), _) => {
                self.used.insert(tuned.name);
                let digits = settings
                    .first()
                    .filter(|_| matches!(tuned.settings, Settings::Code));
                (tuned.name, digits.and_then(code))
            }
        };
        let math = match (code, settings) {
            (_, []) => row![function(name), bracketed(self.items(position))],
            (Some(code), [_]) => row![
                function(name),
                bracketed(row![code, SEMICOLON, self.items(position)])
            ],
            _ => self.game(function(name), (settings, position)),
        };
        Some((math, Level::Atom))
    }

    /// `period(n ↦ body)`.
    pub(super) fn repetition(&mut self, repetition: Repetition, body: &Expr) -> Option<Part> {
        let variable = self.name_before(body)?;
        let sequence = self.scoped(|setter| {
            let variable = setter.bind(&variable);
            row![
                variable,
                sign(" ↦ ", r" \mapsto "),
                setter.set(body, Level::Relation)
            ]
        });
        let name = self.name(Function::Repetition(repetition))?;
        Some((row![name, bracketed(sequence)], Level::Atom))
    }

    /// The totals that a move may take are written as a set.
    pub(super) fn extended_nim(&mut self, parts: &[Expr]) -> Option<Part> {
        let (condition, heaps) = parts.split_first()?;
        let total = self.name_before(condition)?;
        let totals = self.scoped(|setter| {
            let total = setter.bind(&total);
            row![
                BRACES[0],
                total,
                SUCH_THAT,
                setter.set(condition, Level::Clause),
                BRACES[1]
            ]
        });
        let inside = row![totals, SEMICOLON, self.items(heaps)];
        Some((
            row![self.name(Function::ExtendedNim)?, bracketed(inside)],
            Level::Atom,
        ))
    }
}
