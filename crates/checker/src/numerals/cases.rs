//! Rewrites a node as cases, each a plain list of conditions, so that its automata stay small.

use super::node::{Form, Kind, Node, Test, Var};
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
            Kind::Linear(form, Test::AtMostZero) => case.push(Node::less(&Form::int(0), form)?),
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
        let linear = |node: &Node| matches!(node.kind(), Kind::Linear(..));
        let equation = case.iter().find_map(|node| match node.kind() {
            Kind::Linear(form, Test::Zero) if form.coefficients.get(var)?.abs() == 1 => {
                Some(form.clone())
            }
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
            if let Kind::Linear(form, test) = node.kind() {
                *node = Node::linear(without(form)?, *test)?;
            }
        }
        // The variable was a natural number.
        case.push(Node::at_most(&zero, &without(&Form::var(*var))?)?);
        case.retain(|node| !node.is(true));
    }
    Ok(case)
}

/// If a congruence in `case` is about the sum of several `bound` variables, then `total` becomes that
/// sum, and they are taken out one at a time. Guessing them all at once would multiply the sets of a
/// projection by the modulus for each.
pub fn name_total(case: Vec<Node>, bound: &[Var], total: Var) -> Result<Vec<Node>> {
    let summed = case.iter().find_map(|node| match node.kind() {
        Kind::Linear(_, Test::Multiple(_)) => {
            let vars = Vec::from_iter(
                bound
                    .iter()
                    .copied()
                    .filter(|var| node.free().contains(var)),
            );
            (vars.len() > 1).then_some(vars)
        }
        _ => None,
    });
    let Some(summed) = summed else {
        return Ok(case);
    };
    let excess = (summed.iter()).try_fold(Form::var(total), |form, &var| {
        form.plus(-1, &Form::var(var))
    })?;
    let mut rest = vec![Node::linear(excess.clone(), Test::Zero)?];
    for node in case {
        rest.push(match node.kind() {
            Kind::Linear(form, test) if summed.iter().all(|var| node.free().contains(var)) => {
                Node::linear(form.plus(form.coefficients[&summed[0]], &excess)?, *test)?
            }
            _ => node,
        });
    }
    for var in summed {
        let about;
        (about, rest) = rest
            .into_iter()
            .partition::<Vec<_>, _>(|node| node.free().contains(&var));
        rest.push(Node::exists(vec![var], Node::and(about)));
    }
    Ok(rest)
}
