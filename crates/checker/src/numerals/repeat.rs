//! The period of a subtraction game whose amounts depend on its settings.
//!
//! The answer at n is a function of those at n − a for the amounts a, once n is past them all. So if
//! the answers at n and n + q agree for s ≤ n < s + a and every amount a, they agree for all n ≥ s.

use super::lower::{Lowering, Needs, Solved, bind};
use super::node::{Form, Node, Relation, Var};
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
    let [n, q, result] = [(); 3].map(|()| lowering.decider.fresh());
    let scope = bind(&[], &rule.settings, &settings);
    let at = |heap: Var| [&settings[..], &[heap]].concat();

    let mut needs = Needs::default();
    let start = lowering.term(&repeat.start, &scope, &mut needs)?;
    let period = lowering.term(&repeat.period, &scope, &mut needs)?;
    let mut amounts = vec![Form::int(1)];
    let mut unlike = Vec::new();
    for option in &rule.options {
        let kept = Vec::from_iter(rule.settings.iter().map(|name| Term::var(name)));
        let left = match (
            &option.components[..],
            &option.variables[..],
            &rule.coordinates[..],
        ) {
            ([to], [], [_]) if to.rule == rule.name && to.arguments.starts_with(&kept) => {
                &to.arguments[kept.len()]
            }
            _ => refuse!(Malformed, "`repeat` is only for a subtraction game"),
        };
        // The amount is what the move would take from an empty heap, and it takes that from any.
        let zero = lowering.variable(&Form::int(0), &mut needs)?;
        let [empty, any] = [zero, n].map(|heap| bind(&scope, &rule.coordinates, &[heap]));
        let amount = lowering.term(left, &empty, &mut needs)?.times(-1)?;
        let mut own = Needs::default();
        let taken = Form::var(n).plus(-1, &lowering.term(left, &any, &mut own)?)?;
        let (first, later) = (
            lowering.formula(&option.guard, &empty)?,
            lowering.formula(&option.guard, &any)?,
        );
        unlike.extend([own.fault(), own.close(Node::equal(&taken, &amount)?).not()]);
        unlike.extend([later.fault, first.holds.iff(&later.holds).not()]);
        unlike.push(Node::less(&amount, &Form::int(1))?);
        amounts.push(amount);
    }
    let within = |heap: &Form, end: &Form| -> Checked<Node> {
        let below = amounts
            .iter()
            .map(|a| Ok(Node::less(heap, &end.plus(1, a)?)?));
        Ok(Node::or(below.collect::<Checked<Vec<_>>>()?))
    };
    let heap = Form::var(n);
    let window = Node::and([Node::at_most(&start, &heap)?, within(&heap, &start)?]);

    let mut first = Needs::default();
    let zero = lowering.variable(&Form::int(0), &mut first)?;
    let covered = first.close(solved.domain.at(&at(zero)));
    let reach = within(&heap, &start.plus(1, &period)?)?;
    let breaks = differs(lowering, solved, &settings, &heap, &period)?;
    let small = Node::or([Node::negative(&start)?, Node::less(&period, &Form::int(1))?]);
    let wrong = [
        (needs.fault(), "is undefined"),
        (
            needs.close(Node::or(unlike)),
            "is not about a subtraction game",
        ),
        (
            needs.close(small),
            "has a start below 0 or a period below 1",
        ),
        (
            needs.close(Node::and([reach, solved.domain.at(&at(n)).not()])),
            "leaves the domain",
        ),
        (
            needs.close(Node::and([window.clone(), breaks.clone()])),
            "does not repeat",
        ),
    ];
    for (node, what) in wrong {
        let found = lowering
            .decider
            .find(&Node::and([covered.clone(), node]), &settings)?;
        let at = found.clone().unwrap_or_default();
        require!(
            found.is_none(),
            Wrong,
            "`repeat` {what} for the settings {at:?}"
        );
    }

    // The least period is at most `period`, and holds from `start` on, as every period does.
    let fails = differs(lowering, solved, &settings, &heap, &Form::var(q))?;
    let works = Relation {
        parameters: at(q),
        node: needs.close(Node::and([
            Node::less(&Form::int(0), &Form::var(q))?,
            Node::at_most(&Form::var(q), &period)?,
            Node::exists(vec![n], Node::and([window, fails])).not(),
        ])),
    };
    let late = Node::and([
        Node::at_most(&Form::var(q), &heap)?,
        Node::less(&heap, &start)?,
        breaks,
    ]);
    let settled = Relation {
        parameters: at(q),
        node: needs.close(Node::exists(vec![n], late).not()),
    };
    let smaller = Node::less(&Form::var(q), &Form::var(result))?;
    Ok([works, settled].map(|relation| {
        let beaten = Node::exists(vec![q], Node::and([smaller.clone(), relation.at(&at(q))]));
        Relation {
            parameters: at(result),
            node: Node::and([covered.clone(), relation.at(&at(result)), beaten.not()]),
        }
    }))
}

/// The answers at `heap` and at `heap` + `gap` differ.
fn differs(
    lowering: &mut Lowering,
    solved: &Solved,
    settings: &[Var],
    heap: &Form,
    gap: &Form,
) -> Checked<Node> {
    let mut needs = Needs::default();
    let near = lowering.variable(heap, &mut needs)?;
    let far = lowering.variable(&heap.plus(1, gap)?, &mut needs)?;
    let value = lowering
        .decider
        .several((solved.question == Question::Grundy).into());
    let [near, far] =
        [near, far].map(|heap| solved.answer.at(&[settings, &[heap], &value].concat()));
    Ok(needs.close(Node::exists(value, near.iff(&far).not())))
}
