//! The logic that the automata decide: linear constraints and automata on natural variables, with
//! `not`, `and` and `exists`.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::dfa::Dfa;
use crate::error::{Result, exact};

pub type Var = usize;

/// Σ coefficient·variable + `constant`, with no coefficient 0.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Form {
    pub coefficients: BTreeMap<Var, i128>,
    pub constant: i128,
}

impl Form {
    pub fn int(constant: impl Into<i128>) -> Self {
        Self {
            coefficients: BTreeMap::new(),
            constant: constant.into(),
        }
    }

    pub fn var(var: Var) -> Self {
        Self {
            coefficients: [(var, 1)].into(),
            constant: 0,
        }
    }

    /// `self` + `factor`·`other`.
    pub fn plus(&self, factor: impl Into<i128>, other: &Self) -> Result<Self> {
        let factor = factor.into();
        let add = |a: i128, b: i128| {
            let sum = b.checked_mul(factor).and_then(|b| a.checked_add(b));
            exact(sum.filter(|&sum| sum != i128::MIN))
        };
        let mut sum = self.clone();
        sum.constant = add(sum.constant, other.constant)?;
        for (&var, &c) in &other.coefficients {
            let entry = sum.coefficients.entry(var).or_default();
            *entry = add(*entry, c)?;
        }
        sum.coefficients.retain(|_, c| *c != 0);
        Ok(sum)
    }

    pub fn times(&self, factor: impl Into<i128>) -> Result<Self> {
        Self::default().plus(factor, self)
    }

    pub fn shifted(&self, amount: impl Into<i128>) -> Result<Self> {
        self.plus(amount, &Self::int(1))
    }

    pub fn never_negative(&self) -> bool {
        self.constant >= 0 && self.coefficients.values().all(|&c| c > 0)
    }

    pub fn as_var(&self) -> Option<Var> {
        let (&var, _) = self.coefficients.first_key_value()?;
        (*self == Self::var(var)).then_some(var)
    }
}

/// An automaton at work on some variables. For each column of digits it reads Σ weight·digit.
#[derive(Clone)]
pub struct Atom {
    pub dfa: Rc<Dfa>,
    pub weights: Vec<(Var, i64)>,
    /// Whether it holds where the automaton does not accept.
    pub negated: bool,
}

impl Atom {
    /// `dfa` reads the letters Σ digitᵢ·radixⁱ.
    pub fn on_tracks(dfa: Rc<Dfa>, vars: &[Var], radix: usize) -> Self {
        let weights = (0..).map(|track| radix.pow(track) as i64);
        Self {
            dfa,
            weights: vars.iter().copied().zip(weights).collect(),
            negated: false,
        }
    }

    pub fn negate(mut self) -> Self {
        self.negated = !self.negated;
        self
    }
}

/// What is said of a linear form.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Test {
    Zero,
    AtMostZero,
    /// It is a multiple of this number, which is positive.
    Multiple(i64),
}

pub enum Kind {
    Linear(Form, Test),
    Atom(Atom),
    Not(Node),
    And(Vec<Node>),
    Exists(Vec<Var>, Node),
    /// The node, with each of its free variables replaced as the map says.
    Renamed(Node, BTreeMap<Var, Var>),
}

/// A statement about its free variables. It is shared, so that its automaton is built only once.
#[derive(Clone)]
pub struct Node(Rc<Shared>);

struct Shared {
    kind: Kind,
    free: BTreeSet<Var>,
    automaton: OnceCell<Atom>,
}

impl Node {
    pub fn new(kind: Kind) -> Self {
        let free = match &kind {
            Kind::Linear(form, _) => form.coefficients.keys().copied().collect(),
            Kind::Atom(atom) => atom.weights.iter().map(|&(var, _)| var).collect(),
            Kind::Not(node) => node.free().clone(),
            Kind::And(nodes) => nodes.iter().flat_map(Self::free).copied().collect(),
            Kind::Exists(vars, node) => node.free() - &vars.iter().copied().collect(),
            Kind::Renamed(node, map) => node.free().iter().map(|var| map[var]).collect(),
        };
        Self(Rc::new(Shared {
            kind,
            free,
            automaton: OnceCell::new(),
        }))
    }

    pub fn kind(&self) -> &Kind {
        &self.0.kind
    }

    pub fn free(&self) -> &BTreeSet<Var> {
        &self.0.free
    }

    pub fn automaton(&self) -> &OnceCell<Atom> {
        &self.0.automaton
    }

    pub fn truth(value: bool) -> Self {
        let always = Self::new(Kind::And(Vec::new()));
        if value { always } else { always.not() }
    }

    /// Whether it is `Node::truth(value)`.
    pub fn is(&self, value: bool) -> bool {
        match self.kind() {
            Kind::And(nodes) => value && nodes.is_empty(),
            Kind::Not(node) => !value && node.is(true),
            _ => false,
        }
    }

    pub fn not(&self) -> Self {
        match self.kind() {
            Kind::Not(node) => node.clone(),
            _ => Self::new(Kind::Not(self.clone())),
        }
    }

    pub fn and(nodes: impl IntoIterator<Item = Self>) -> Self {
        let mut nodes = Vec::from_iter(nodes.into_iter().filter(|node| !node.is(true)));
        if nodes.iter().any(|node| node.is(false)) {
            return Self::truth(false);
        }
        match nodes.len() {
            1 => nodes.remove(0),
            _ => Self::new(Kind::And(nodes)),
        }
    }

    pub fn or(nodes: impl IntoIterator<Item = Self>) -> Self {
        Self::and(nodes.into_iter().map(|node| node.not())).not()
    }

    /// `then` where `self` holds, and `otherwise` elsewhere.
    pub fn choose(&self, then: Self, otherwise: Self) -> Self {
        Self::or([
            Self::and([self.clone(), then]),
            Self::and([self.not(), otherwise]),
        ])
    }

    pub fn iff(&self, other: &Self) -> Self {
        self.choose(other.clone(), other.not())
    }

    pub fn exists(mut vars: Vec<Var>, node: Self) -> Self {
        vars.retain(|var| node.free().contains(var));
        if vars.is_empty() {
            return node;
        }
        Self::new(Kind::Exists(vars, node))
    }

    pub fn linear(form: Form, test: Test) -> Result<Self> {
        let constant = form.coefficients.is_empty();
        Ok(match test {
            Test::Zero if constant => Self::truth(form.constant == 0),
            Test::Multiple(modulus) if constant => {
                Self::truth(form.constant % i128::from(modulus) == 0)
            }
            Test::AtMostZero if form.times(-1)?.never_negative() => Self::truth(true),
            Test::AtMostZero if form.shifted(-1)?.never_negative() => Self::truth(false),
            _ => Self::new(Kind::Linear(form, test)),
        })
    }

    pub fn equal(left: &Form, right: &Form) -> Result<Self> {
        Self::linear(left.plus(-1, right)?, Test::Zero)
    }

    pub fn at_most(left: &Form, right: &Form) -> Result<Self> {
        Self::linear(left.plus(-1, right)?, Test::AtMostZero)
    }

    pub fn less(left: &Form, right: &Form) -> Result<Self> {
        Self::at_most(&left.shifted(1)?, right)
    }

    pub fn negative(form: &Form) -> Result<Self> {
        Self::less(form, &Form::int(0))
    }
}

/// A node whose free variables are among `parameters`, to be used at other variables.
#[derive(Clone)]
pub struct Relation {
    pub parameters: Vec<Var>,
    pub node: Node,
}

impl Relation {
    pub fn at(&self, vars: &[Var]) -> Node {
        if self.node.is(true) || self.node.is(false) {
            return self.node.clone();
        }
        let map = self.parameters.iter().copied().zip(vars.iter().copied());
        Node::new(Kind::Renamed(self.node.clone(), map.collect()))
    }
}
