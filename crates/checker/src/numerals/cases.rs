//! Rewrites a node as cases, each a plain list of conditions, so that its automata stay small.

use super::node::{Form, Kind, Node, Var};
use crate::error::Result;

/// An `or` with more free variables than this is taken apart, since its automaton would be wide.
const WIDE: usize = 6;
const MAX_CASES: usize = 256;

/// Lists of conditions, such that `node` holds just where all of some list do.
pub fn cases(node: &Node) -> Result<Vec<Vec<Node>>> {
    let (mut waiting, mut done) = (vec![vec![node.clone()]], Vec::new());
    while let Some(nodes) = waiting.pop() {
        let mut case = Vec::new();
        for node in &nodes {
            flatten(node, &mut case)?;
        }
        let room = MAX_CASES.saturating_sub(waiting.len() + done.len());
        let split = case.iter().enumerate().find_map(|(index, node)| {
            let Kind::Not(inner) = node.kind() else {
                return None;
            };
            match inner.kind() {
                Kind::And(parts) if parts.is_empty() => Some((index, Vec::new())),
                Kind::And(parts) if node.free().len() > WIDE && parts.len() <= room => {
                    Some((index, parts.clone()))
                }
                _ => None,
            }
        });
        let Some((index, parts)) = split else {
            done.push(case);
            continue;
        };
        case.remove(index);
        waiting.extend(parts.iter().map(|part| [&case[..], &[part.not()]].concat()));
    }
    Ok(done)
}

fn flatten(node: &Node, case: &mut Vec<Node>) -> Result<()> {
    match node.kind() {
        Kind::And(parts) => return parts.iter().try_for_each(|part| flatten(part, case)),
        Kind::Not(inner) => match inner.kind() {
            Kind::AtMostZero(form) => case.push(Node::less(&Form::int(0), form)?),
            _ => case.push(node.clone()),
        },
        _ => case.push(node.clone()),
    }
    Ok(())
}

/// Rids `case` of each of the `bound` variables that an equation gives and that only linear
/// conditions mention. Thus "x − k for some k ≥ 1" becomes "some y < x".
pub fn substitute(mut case: Vec<Node>, bound: &[Var]) -> Result<Vec<Node>> {
    for var in bound {
        let linear = |node: &Node| matches!(node.kind(), Kind::Zero(_) | Kind::AtMostZero(_));
        let equation = case.iter().find_map(|node| match node.kind() {
            Kind::Zero(form) if form.coefficients.get(var)?.abs() == 1 => Some(form.clone()),
            _ => None,
        });
        let Some(equation) = equation else { continue };
        if !case
            .iter()
            .all(|node| linear(node) || !node.free().contains(var))
        {
            continue;
        }
        let (sign, zero) = (equation.coefficients[var], Form::int(0));
        let without = |form: &Form| {
            let coefficient = form.coefficients.get(var).unwrap_or(&0);
            form.plus(-sign * coefficient, &equation)
        };
        for node in &mut case {
            *node = match node.kind() {
                Kind::Zero(form) => Node::equal(&without(form)?, &zero)?,
                Kind::AtMostZero(form) => Node::at_most(&without(form)?, &zero)?,
                _ => continue,
            };
        }
        // The variable was a natural number.
        case.push(Node::at_most(&zero, &without(&Form::var(*var))?)?);
        case.retain(|node| !node.is(true));
    }
    Ok(case)
}
