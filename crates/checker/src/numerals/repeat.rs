//! The period of a subtraction game whose amounts depend on its settings.
//!
//! The answer at n is a function of those at n − a for the amounts a, once n is past them all. So if
//! the answers at n and n + q agree for s ≤ n < s + a and every amount a, they agree for all n ≥ s.

use super::lower::Lowering;
use super::node::{Form, Node, Relation, Var};
use super::parts::{Needs, Scope, Solved, bind};
use crate::claim::{Question, Repeat, Rule, Term};
use crate::error::{refuse, require};
use crate::refusal::Checked;

/// Checks `repeat` wherever the empty heap is in the domain, and gives the least period and preperiod.
pub fn check(
    lowering: &mut Lowering,
    rule: &Rule,
    solved: &Solved,
    repeat: &Repeat,
) -> Checked<[Relation; 2]> {
    let settings = lowering.decider.several(rule.settings.len());
    let [n, far, q, least] = [(); 4].map(|()| lowering.decider.fresh());
    let scope = bind(&[], &rule.settings, &settings);
    let at = |heap: Var| [&settings[..], &[heap]].concat();
    let (heap, zero) = (Form::var(n), Form::int(0));
    let inside = solved.domain.at(&at(n));
    let covered = Node::exists(
        vec![n],
        Node::and([Node::equal(&heap, &zero)?, inside.clone()]),
    );
    let (amounts, shared) = amounts(lowering, rule, &scope, n)?;

    // In the domain there is exactly one Grundy value.
    let value = lowering
        .decider
        .several((solved.question == Question::Grundy).into());
    let [one, other] = [n, far].map(|heap| solved.answer.at(&[&at(heap)[..], &value].concat()));
    let differ = match value.is_empty() {
        true => one.iff(&other).not(),
        false => Node::exists(value, Node::and([one, other.not()])),
    };
    // The answers at n and n + `gap` differ.
    let breaks = |gap: &Form| -> Checked<Node> {
        let apart = Node::equal(&Form::var(far), &heap.plus(1, gap)?)?;
        Ok(Node::exists(vec![far], Node::and([apart, differ.clone()])))
    };
    let within = |end: &Form| -> Checked<Node> {
        let below = amounts
            .iter()
            .map(|a| Ok(Node::less(&heap, &end.plus(1, a)?)?));
        Ok(Node::or(below.collect::<Checked<Vec<_>>>()?))
    };

    let (mut works, mut settled) = (Vec::new(), Vec::new());
    for (first, start) in branches(lowering, &repeat.start, &scope)? {
        for (second, period) in branches(lowering, &repeat.period, &scope)? {
            let case = Node::and([covered.clone(), first.clone(), second]);
            if lowering.decider.find(&case, &[])?.is_none() {
                continue;
            }
            let mut needs = shared.clone();
            let start = lowering.term(start, &scope, &mut needs)?;
            let period = lowering.term(period, &scope, &mut needs)?;
            let window = Node::and([Node::at_most(&start, &heap)?, within(&start)?]);
            let broken = breaks(&period)?;
            let mut small = vec![Node::negative(&start)?, Node::at_most(&period, &zero)?];
            for amount in &amounts {
                small.push(Node::at_most(amount, &zero)?);
            }
            let outside = Node::and([within(&start.plus(1, &period)?)?, inside.not()]);
            let wrong = [
                (needs.fault(), "is undefined"),
                (
                    needs.close(Node::or(small)),
                    "has a start below 0, or a period or an amount below 1",
                ),
                (needs.close(outside), "leaves the domain"),
                (
                    needs.close(Node::and([window.clone(), broken.clone()])),
                    "does not repeat",
                ),
            ];
            for (node, what) in wrong {
                if let Some(at) = lowering
                    .decider
                    .find(&Node::and([case.clone(), node]), &settings)?
                {
                    refuse!(Wrong, "`repeat` {what} for the settings {at:?}");
                }
            }

            // The least period is at most `period`, and holds from `start` on, as every period does.
            let tried = Form::var(q);
            let fails = Node::exists(vec![n], Node::and([window, breaks(&tried)?]));
            let short = [
                Node::less(&zero, &tried)?,
                Node::at_most(&tried, &period)?,
                fails.not(),
            ];
            works.push(Node::and([case.clone(), needs.close(Node::and(short))]));
            let late = Node::and([
                Node::at_most(&tried, &heap)?,
                Node::less(&heap, &start)?,
                broken,
            ]);
            settled.push(Node::and([
                case,
                needs.close(Node::exists(vec![n], late).not()),
            ]));
        }
    }
    let smaller = Node::less(&Form::var(q), &Form::var(least))?;
    Ok([works, settled].map(|cases| {
        let good = Relation {
            parameters: at(q),
            node: Node::or(cases),
        };
        let beaten = Node::exists(vec![q], Node::and([smaller.clone(), good.at(&at(q))]));
        Relation {
            parameters: at(least),
            node: Node::and([good.at(&at(least)), beaten.not()]),
        }
    }))
}

/// What each option takes from the heap `n`, and 1 besides.
fn amounts(
    lowering: &mut Lowering,
    rule: &Rule,
    settings: &Scope,
    n: Var,
) -> Checked<(Vec<Form>, Needs)> {
    let scope = bind(settings, &rule.coordinates, &[n]);
    let kept = Vec::from_iter(rule.settings.iter().map(|name| Term::var(name)));
    let (mut amounts, mut needs) = (vec![Form::int(1)], Needs::default());
    for option in &rule.options {
        let left = match (&option.components[..], &option.variables[..]) {
            ([to], []) if to.rule == rule.name && to.arguments.starts_with(&kept) => {
                &to.arguments[kept.len()]
            }
            _ => refuse!(Malformed, "`repeat` is only for a subtraction game"),
        };
        let amount = Form::var(n).plus(-1, &lowering.term(left, &scope, &mut needs)?)?;
        let guard = lowering.formula(&option.guard, &scope)?;
        let others = [guard.holds, guard.fault, needs.fault()];
        require!(
            !amount.coefficients.contains_key(&n)
                && !others
                    .iter()
                    .chain(&needs.definitions)
                    .any(|node| node.free().contains(&n)),
            Malformed,
            "`repeat` is only for a subtraction game"
        );
        amounts.push(amount);
    }
    Ok((amounts, needs))
}

/// The terms that the outer `if`s of `term` choose between, each with its condition. Taking them one
/// at a time saves the automata a track. Whatever an undefined test comes to, the conditions cover
/// all settings and exclude each other.
fn branches<'a>(
    lowering: &mut Lowering,
    term: &'a Term,
    scope: &Scope,
) -> Checked<Vec<(Node, &'a Term)>> {
    let Term::If(test, then, otherwise) = term else {
        return Ok(vec![(Node::truth(true), term)]);
    };
    let (test, mut all) = (lowering.formula(test, scope)?.holds, Vec::new());
    for (condition, term) in [(test.clone(), then), (test.not(), otherwise)] {
        let inner = branches(lowering, term, scope)?.into_iter();
        all.extend(inner.map(|(more, term)| (Node::and([condition.clone(), more]), term)));
    }
    Ok(all)
}
