//! `extended_nim`: from a condition on t to the set of totals that may be taken.

use foldhash::HashMap;
use modnim_solver::{HeapRules, Totals, Undecided};

use super::games::heap_game;
use super::{Evaluated, Evaluator};
use crate::datum::Datum;
use crate::error::Span;
use crate::limits::TOTALS;
use crate::syntax::{Expr, Node};
use crate::value::Value;

const LEAST_BOUND: u64 = 256;
const MOST_CACHED: usize = 1024;

/// What is known of each condition, by its address.
#[derive(Default)]
pub(super) struct Cache(HashMap<usize, Condition>);

struct Condition {
    parameters: Vec<usize>,
    locals: Vec<usize>,
    /// Whether it depends on nothing but those, and costs no solving.
    is_arithmetic: bool,
    /// By the bound, and the values of the parameters and locals.
    totals: HashMap<(u64, Vec<Datum>), Totals>,
}

/// The variables that `expr` reads among the first `outer` of its definition.
fn free_locals(expr: &Expr, outer: usize) -> Vec<usize> {
    let (mut free, mut waiting) = (Vec::new(), vec![expr]);
    while let Some(part) = waiting.pop() {
        waiting.extend(part.node.children());
        if let Node::Local(index) = part.node
            && index < outer
        {
            free.push(index);
        }
    }
    free
}

impl<'a> Evaluator<'a> {
    pub(super) fn extended_nim(
        &mut self,
        condition: &'a Expr,
        heaps: &'a [Expr],
        span: Span,
    ) -> Evaluated {
        let heaps = self.heaps(heaps, span)?;
        let tokens = heaps
            .iter()
            .fold(0u64, |sum, &heap| sum.saturating_add(heap));
        if tokens > TOTALS {
            return Err(Undecided::TooLarge("extended Nim takes at most 2^24 tokens").into());
        }
        let totals = self.totals(condition, tokens)?;
        heap_game(HeapRules::Extended(totals), &heaps, span)
    }

    /// The totals up to a round number past `tokens`, so that many positions get equal rules and
    /// can share a sieve.
    fn totals(&mut self, condition: &'a Expr, tokens: u64) -> Evaluated<Totals> {
        let address = std::ptr::from_ref(condition).addr();
        let locals = &self.locals[self.frame..];
        let known = self.totals.0.entry(address).or_insert_with(|| {
            let uses = self.program.uses(condition);
            Condition {
                parameters: uses.parameters.iter().map(|&(index, _)| index).collect(),
                locals: free_locals(condition, locals.len()),
                is_arithmetic: !uses.solver && uses.play.is_none() && uses.wins.is_none(),
                totals: HashMap::default(),
            }
        });
        let parameters = known
            .parameters
            .iter()
            .map(|&index| self.parameters.get(index));
        let inputs = parameters.chain(known.locals.iter().map(|&index| locals.get(index)));
        let inputs: Option<Vec<Datum>> = inputs.map(|input| Datum::new(input?.clone())).collect();
        let Some(inputs) = inputs.filter(|_| known.is_arithmetic) else {
            return self.list_totals(condition, tokens, tokens);
        };

        let mut bound = LEAST_BOUND;
        while bound < tokens {
            bound *= 4;
        }
        let key = (bound, inputs);
        if let Some(totals) = known
            .totals
            .get(&key)
            .filter(|totals| totals.bound() >= tokens)
        {
            return Ok(totals.clone());
        }
        let totals = self.list_totals(condition, tokens, bound)?;
        if let Some(known) = self.totals.0.get_mut(&address) {
            if known.totals.len() as u64 * bound.div_ceil(1 << 16) >= MOST_CACHED as u64 {
                known.totals.clear();
            }
            known.totals.insert(key, totals.clone());
        }
        Ok(totals)
    }

    /// Evaluates the condition up to `needed`, and on to `wanted` for as long as it has a value.
    fn list_totals(&mut self, condition: &'a Expr, needed: u64, wanted: u64) -> Evaluated<Totals> {
        let mut allowed = Vec::new();
        for total in 1..=wanted {
            self.locals.push(Value::Integer(total.cast_signed()));
            let truth = self
                .spend(1, condition.span)
                .and_then(|()| self.truth(condition));
            self.locals.pop();
            match truth {
                Ok(truth) => allowed.push(truth),
                Err(halt) if total <= needed => return Err(halt),
                Err(_) => break,
            }
        }
        Ok(Totals::new(allowed))
    }
}
