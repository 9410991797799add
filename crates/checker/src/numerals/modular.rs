//! The moves of m-Modular Nim that take a multiple of m, when m varies.
//!
//! Automata cannot say that a total is a multiple of m, but they can say that it is m, 2m, …, or Jm.
//! That is enough for both halves of the equation:
//!
//! - No position of the candidate may lie below another by one of those totals, or by more than Jm.
//! - Let x be outside the candidate, and x′ be x with m fewer in one heap. A Nim move leads to x′, so it
//!   is in the domain. Suppose that no Nim move wins from x′, and in misère play that x′ is not empty.
//!   By induction x′ is in the candidate, or gets there by taking a multiple of m. Either way x gets
//!   there by taking m more, however many multiples that makes.

use super::decide::Decider;
use super::node::{Form, Node, Relation, Var};
use super::parts::Solved;
use crate::refusal::Checked;

/// Where the first half fails, and where the second does. `here` is m and the heaps, and `wins` is
/// where a Nim move wins, or in misère play there is no move.
pub fn moves(
    decider: &mut Decider,
    solved: &Solved,
    here: &[Var],
    multiples: u8,
    wins: Node,
) -> Checked<(Node, Node)> {
    let [other, total] = [(); 2].map(|()| decider.fresh());
    let (m, heaps) = (Form::var(here[0]), &here[1..]);
    let sum = heaps
        .iter()
        .try_fold(Form::int(0), |sum, &heap| sum.plus(1, &Form::var(heap)))?;
    let parameters = [here, &[total]].concat();
    // The node, with `other` in the place of `heap`.
    let replacing = |node: &Node, heap: Var| {
        let vars = parameters
            .iter()
            .map(|&var| if var == heap { other } else { var });
        let relation = Relation {
            parameters: parameters.clone(),
            node: node.clone(),
        };
        relation.at(&Vec::from_iter(vars))
    };

    // A position of the candidate with the sum `total` is nowhere higher. Lowering one heap at a time
    // keeps the automata small.
    let is_p = solved.answer.at(here);
    let mut below = Node::and([is_p.clone(), Node::equal(&sum, &Form::var(total))?]);
    // Where m matters only through the sum, it can be left out until the end.
    let mut sums = Node::exists(heaps.to_vec(), below.clone());
    let shapes = Node::exists(vec![here[0]], below.clone());
    match decider.find(&Node::and([sums.clone(), shapes.clone(), below.not()]), &[])? {
        None => below = shapes,
        Some(_) => sums = Node::truth(true),
    }
    let mut open = vec![solved.domain.at(here), is_p.not(), wins.not()];
    for &heap in heaps {
        let (high, low) = (Form::var(heap), Form::var(other));
        below = Node::exists(
            vec![other],
            Node::and([Node::at_most(&low, &high)?, replacing(&below, heap)]),
        );
        let less_m = Node::equal(&low.plus(1, &m)?, &high)?;
        open.push(
            Node::exists(
                vec![other],
                Node::and([less_m, replacing(&wins, heap).not()]),
            )
            .not(),
        );
    }
    let below = Node::and([below, sums]);
    let taken = sum.plus(-1, &Form::var(total))?;
    let mut totals = vec![Node::less(&m.times(multiples)?, &taken)?];
    // What is still open stays one automaton, which soon has few states.
    let whole = |node: Node| {
        Relation {
            parameters: here.into(),
            node,
        }
        .at(here)
    };
    let mut open = whole(Node::and(open));
    for j in 1..=multiples {
        let exactly = Node::equal(&taken, &m.times(j)?)?;
        let won = Node::exists(vec![total], Node::and([below.clone(), exactly.clone()]));
        open = whole(Node::and([open, won.not()]));
        totals.push(exactly);
    }
    Ok((Node::and([is_p, below, Node::or(totals)]), open))
}
