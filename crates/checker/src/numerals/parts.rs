//! What lowering takes and gives: solutions, names in sight, formulas, and the needs of terms.

use super::node::{Node, Relation, Var};
use crate::claim::Question;

/// A solution, as relations on the arguments of its rule.
#[derive(Clone)]
pub struct Solved {
    pub rule: String,
    pub question: Question,
    pub domain: Relation,
    /// The P-positions; or the Grundy value, which is one more parameter.
    pub answer: Relation,
    /// The least period and preperiod, as relations on the settings and that number.
    pub repeat: Option<[Relation; 2]>,
}

/// The names in sight, the nearest last. A name without a variable may not be used.
pub type Scope<'a> = [(&'a str, Option<Var>)];

pub fn bind<'a>(
    scope: &Scope<'a>,
    names: impl IntoIterator<Item = &'a String>,
    vars: &[Var],
) -> Vec<(&'a str, Option<Var>)> {
    let more = names
        .into_iter()
        .zip(vars)
        .map(|(name, &var)| (&name[..], Some(var)));
    scope.iter().copied().chain(more).collect()
}

/// A formula.
pub struct Truth {
    pub holds: Node,
    pub fault: Node,
}

/// What some terms need. Their variables have at most one value each, and one if there is no fault.
#[derive(Clone, Default)]
pub struct Needs {
    pub vars: Vec<Var>,
    pub definitions: Vec<Node>,
    pub faults: Vec<Node>,
}

impl Needs {
    /// `node` holds of the terms.
    pub fn close(&self, node: Node) -> Node {
        let all = self.definitions.iter().cloned().chain([node]);
        Node::exists(self.vars.clone(), Node::and(all))
    }

    pub fn fault(&self) -> Node {
        Node::or(self.faults.clone())
    }

    /// Adds the definition of `vars`, which is `node` about the terms of `inner`.
    pub fn define(&mut self, vars: &[Var], inner: Self, node: Node) {
        self.vars.extend(vars);
        self.definitions.push(inner.close(node));
        self.faults.extend(inner.faults);
    }
}
