//! Conditions: relations in signs, and connectives in words.

use super::math::{COMMA, EQUALS, Math, Sign, plain, row, sign, stacked};
use super::setter::{Level, Part, Setter, at, bracketed};
use crate::builtin::{Fold, Function};
use crate::syntax::{Connective, Expr, Node, Operator, Relation};

pub(super) const AT_MOST: Sign = sign(" ≤ ", r" \le ");
pub(super) const LESS: Sign = plain(" < ");
pub(super) const IN: Sign = sign(" ∈ ", r" \in ");
const CONGRUENT: Sign = sign(" ≡ ", r" \equiv ");

fn relation(relation: Relation) -> Sign {
    match relation {
        Relation::Equal => EQUALS,
        Relation::Unequal => sign(" ≠ ", r" \ne "),
        Relation::Less => LESS,
        Relation::AtMost => AT_MOST,
        Relation::Greater => plain(" > "),
        Relation::AtLeast => sign(" ≥ ", r" \ge "),
    }
}

fn modulo(modulus: Math) -> Math {
    let pmod = [sign(" (mod ", r" \pmod{"), sign(")", "}")];
    stacked(pmod, modulus.clone()).unwrap_or_else(|| row![" (mod ", modulus, ")"])
}

impl Setter<'_> {
    /// Whether `expr` is written as a condition, and not as a value or a name.
    pub(super) fn is_condition(&mut self, expr: &Expr) -> bool {
        match &expr.node {
            Node::Comparison(..) | Node::Logic(..) => true,
            Node::Quantifier(fold, _) => matches!(fold, Fold::All | Fold::Any),
            Node::If(parts) => self.is_condition(&parts[1]) || self.is_condition(&parts[2]),
            Node::Definition(index, _) => {
                let body = self.program.definitions[*index].body.as_ref();
                body.is_some_and(|body| {
                    matches!(
                        body.node,
                        Node::Comparison(..)
                            | Node::Logic(..)
                            | Node::Call(Function::IsP | Function::IsN, _)
                    )
                })
            }
            _ => self.part(expr).1 == Level::Relation,
        }
    }

    pub(super) fn comparison(&mut self, relations: &[Relation], operands: &[Expr]) -> Part {
        let mut math = self.set(&operands[0], Level::Loose);
        for (&between, operand) in relations.iter().zip(&operands[1..]) {
            let level = match (&operand.node, relations) {
                // "x = 0 if c; otherwise 1".
                (Node::If(parts), [Relation::Equal]) => {
                    return (row![math, EQUALS, self.cases(parts).0], Level::Clause);
                }
                // `n = 1 mod 3` would read as a congruence.
                (Node::Arithmetic(Operator::Mod, _), _) => Level::Sum,
                _ => Level::Loose,
            };
            math = row![math, relation(between), self.set(operand, level)];
        }
        (math, Level::Relation)
    }

    pub(super) fn congruence(&mut self, parts: &[Expr], is_true: bool) -> Option<Part> {
        let [number, residues @ .., modulus] = parts else {
            return None;
        };
        let residues = Vec::from_iter(residues.iter().map(|it| self.set(it, Level::Sum)));
        let math = row![
            self.set(number, Level::Sum),
            match is_true {
                true => CONGRUENT,
                false => sign(" ≢ ", r" \not\equiv "),
            },
            Math::joined(residues, COMMA),
            modulo(self.set(modulus, Level::Loose)),
        ];
        Some((math, Level::Relation))
    }

    pub(super) fn member(&mut self, [item, list]: &[Expr; 2], is_true: bool) -> Part {
        let math = row![
            self.set(item, Level::Loose),
            if is_true {
                IN
            } else {
                sign(" ∉ ", r" \notin ")
            },
            self.as_a_set(list),
        ];
        (math, Level::Relation)
    }

    /// A list whose order and repeats do not matter.
    pub(super) fn as_a_set(&mut self, list: &Expr) -> Math {
        let part = self.list(list, true).unwrap_or_else(|| self.part(list));
        at(Level::Loose, part)
    }

    pub(super) fn negation(&mut self, inner: &Expr) -> Option<Part> {
        let worded = match &inner.node {
            Node::Member(pair) => Some(self.member(pair, false)),
            Node::Congruence(parts) => self.congruence(parts, false),
            Node::Call(function, arguments) => self.predicate(*function, arguments, false),
            _ => None,
        };
        worded.or_else(|| {
            let inner = bracketed(self.set(inner, Level::Clause));
            Some((row!["not ", inner], Level::Relation))
        })
    }

    pub(super) fn logic(&mut self, connective: Connective, [left, right]: &[Expr; 2]) -> Part {
        let (before, between, level) = match connective {
            Connective::And => ("", " and ", Level::Junction),
            Connective::Or => ("", " or ", Level::Junction),
            Connective::Implies => ("if ", ", then ", Level::Clause),
            Connective::Iff => ("", " if and only if ", Level::Clause),
        };
        let [left, right] = [left, right].map(|side| {
            let is_chain = matches!(side.node, Node::Logic(same, _) if same == connective);
            match level == Level::Clause || is_chain {
                true => self.set(side, Level::Junction),
                false => self.set(side, Level::Relation),
            }
        });
        (row![before, left, between, right], level)
    }

    /// "x if c; otherwise y", which is as true of conditions as of numbers, and keeps their order.
    pub(super) fn cases(&mut self, [condition, yes, no]: &[Expr; 3]) -> Part {
        let rest = match no.node {
            Node::If(_) => Level::Clause,
            _ => Level::Relation,
        };
        let math = row![
            self.set(yes, Level::Relation),
            " if ",
            self.set(condition, Level::Junction),
            "; otherwise ",
            self.set(no, rest),
        ];
        (math, Level::Clause)
    }
}
