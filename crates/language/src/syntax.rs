//! The tree of an expression, with every name already resolved.

use crate::builtin::{Fold, Function, Repetition};
use crate::error::Span;
use crate::rules::RuleName;
use crate::value::Value;

/// A parsed expression.
#[derive(Clone, Debug)]
pub struct Expr {
    pub(crate) node: Node,
    pub(crate) span: Span,
    pub(crate) height: usize,
}

#[derive(Clone, Debug)]
pub(crate) enum Node {
    Constant(Value),
    Parameter(usize),
    /// An argument or bound variable, counted from the start of its definition.
    Local(usize),
    Definition(usize, Vec<Expr>),
    /// A built-in. `Γ(a, b; n)` and `modular_nim(m; a, b)` list their arguments in that order.
    Call(Function, Vec<Expr>),
    Arithmetic(Operator, Box<[Expr; 2]>),
    /// `a < b <= c`: one relation fewer than operands.
    Comparison(Vec<Relation>, Vec<Expr>),
    /// The number, its residues, and last the modulus.
    Congruence(Vec<Expr>),
    Member(Box<[Expr; 2]>),
    Not(Box<Expr>),
    Logic(Connective, Box<[Expr; 2]>),
    If(Box<[Expr; 3]>),
    List(Vec<Expr>),
    Set(Vec<Expr>),
    Index(Box<[Expr; 2]>),
    /// The two ends and the stride.
    Interval(Box<[Expr; 3]>),
    /// The lists that the bound variables run over, and last the body.
    Quantifier(Fold, Vec<Expr>),
    /// The condition on the bound total, then the heaps.
    ExtendedNim(Vec<Expr>),
    /// A game given by a rule or a tuned ruleset: how many of the arguments are settings, and the
    /// settings followed by the position.
    Rule(RuleName, usize, Vec<Expr>),
    /// `item for x in list if condition`: the lists that the bound variables run over, the
    /// condition, and last the item. An option of a rule may have no list.
    Comprehension(Vec<Expr>),
    /// `period(n: body)`. The body has one more local.
    Repetition(Repetition, Box<Expr>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operator {
    Power,
    Times,
    Over,
    Div,
    Mod,
    Plus,
    Minus,
    Xor,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Relation {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Connective {
    And,
    Or,
    Implies,
    Iff,
}

impl Node {
    pub(crate) fn children(&self) -> &[Expr] {
        match self {
            Node::Constant(_) | Node::Parameter(_) | Node::Local(_) => &[],
            Node::Not(only) | Node::Repetition(_, only) => std::slice::from_ref(only),
            Node::Arithmetic(_, pair)
            | Node::Member(pair)
            | Node::Logic(_, pair)
            | Node::Index(pair) => &pair[..],
            Node::If(triple) | Node::Interval(triple) => &triple[..],
            Node::Definition(_, all)
            | Node::Call(_, all)
            | Node::Comparison(_, all)
            | Node::Congruence(all)
            | Node::List(all)
            | Node::Set(all)
            | Node::Quantifier(_, all)
            | Node::Rule(_, _, all)
            | Node::Comprehension(all)
            | Node::ExtendedNim(all) => all,
        }
    }
}

impl Expr {
    /// Where it stands in its text.
    pub fn span(&self) -> Span {
        self.span
    }

    /// Whether it is written `lo..hi` or `lo..hi by s`.
    pub fn is_interval(&self) -> bool {
        matches!(self.node, Node::Interval(_))
    }

    /// Whether it is written as a game, and not as a number or a name.
    pub fn is_game(&self) -> bool {
        use Function::*;
        match &self.node {
            Node::Call(Kotzig | ModularNim | Nim | Misere | After, _) | Node::ExtendedNim(_) => {
                true
            }
            Node::Rule(..) => true,
            Node::Arithmetic(Operator::Plus, terms) => terms.iter().any(Expr::is_game),
            Node::If(parts) => parts[1].is_game(),
            _ => false,
        }
    }

    /// The lower end and the stride, if it is written `lo..hi` or `lo..hi by s`. A stride that
    /// is not written has no text.
    pub fn lower_end_and_stride(&self) -> Option<(&Expr, &Expr)> {
        match &self.node {
            Node::Interval(parts) => Some((&parts[0], &parts[2])),
            _ => None,
        }
    }

    /// The two sides, if it is an equivalence, an implication or a single comparison.
    pub(crate) fn sides(&self) -> Option<[&Expr; 2]> {
        match (&self.node, self.node.children()) {
            (
                Node::Logic(Connective::Iff | Connective::Implies, _)
                | Node::Comparison(..)
                | Node::Call(Function::Same, _),
                [left, right],
            ) => Some([left, right]),
            _ => None,
        }
    }
}
