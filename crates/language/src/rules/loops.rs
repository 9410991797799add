//! The options of a rule as loops over integers.
//!
//! Where the coordinates of an option are linear in the innermost variable, as they mostly are, the
//! loop is not run at all. It becomes one run of options, cut to where no coordinate is negative.

use modnim_solver::{Budget, Options};
use smallvec::SmallVec;

use crate::compile::{Op, Part, Term};

const POLL: u64 = 1 << 14;
/// Past this many turns for one position, the evaluator and its limits take over.
const MOST_TURNS: u64 = 1 << 27;

/// `slot in low..high by stride`.
#[derive(Debug)]
pub(super) struct Variable {
    pub(super) slot: usize,
    pub(super) low: Term,
    pub(super) high: Term,
    pub(super) stride: i64,
}

#[derive(Debug)]
pub(super) enum Step {
    /// An option, if the condition holds.
    Option(Term, Vec<Part>),
    For(Variable, Vec<Step>),
    /// A loop around one option whose coordinates are linear in the variable.
    Run {
        variable: Variable,
        /// The start of the condition: linear terms that must not be negative.
        bounds: Vec<Term>,
        /// The rest of the condition.
        condition: Term,
        parts: Vec<Part>,
    },
}

impl Step {
    /// The loop of `variable` around `body`.
    pub(super) fn around(variable: Variable, body: Vec<Step>) -> Step {
        let slot = variable.slot;
        let is_linear = |part: &Part| part.coordinates.iter().all(|term| term.degree(slot) <= 1);
        match &body[..] {
            [Step::Option(condition, parts)] if parts.iter().all(is_linear) => {
                let mut bounds = Vec::new();
                Step::Run {
                    condition: peel(condition, slot, &mut bounds),
                    variable,
                    bounds,
                    parts: parts.clone(),
                }
            }
            _ => Step::For(variable, body),
        }
    }
}

/// Moves the leading conjuncts of `condition` that cut a run at one point into `bounds`, and gives
/// what is left.
fn peel(condition: &Term, slot: usize, bounds: &mut Vec<Term>) -> Term {
    let bound = match condition {
        Term::Constant(1) => return Term::TRUE,
        _ if condition.degree(slot) == 0 => condition.clone().apply(Op::Minus, Term::TRUE),
        Term::Apply(Op::AtMost, pair) => pair[1].clone().apply(Op::Minus, pair[0].clone()),
        Term::If(parts) if matches!(parts[2], Term::Constant(0)) => {
            return match peel(&parts[0], slot, bounds) {
                Term::Constant(1) => peel(&parts[1], slot, bounds),
                rest => rest.and(parts[1].clone()),
            };
        }
        _ => return condition.clone(),
    };
    if bound.degree(slot) > 1 {
        return condition.clone();
    }
    bounds.push(bound);
    Term::TRUE
}

/// The steps of each line of a rule. The coordinates of the position fill the first slots.
#[derive(Debug)]
pub(super) struct Loops {
    pub(super) lines: Vec<Vec<Step>>,
    pub(super) slots: usize,
}

impl Loops {
    /// Lists the options of `at`. The error is the line at which they became too many, and `None`
    /// means that the evaluator has to be asked.
    pub(super) fn run(
        &self,
        at: &[u64],
        into: &mut Options,
        budget: &Budget,
    ) -> Option<Result<(), usize>> {
        let mut slots: SmallVec<_> = at.iter().map(|number| number.cast_signed()).collect();
        slots.resize(self.slots, 0);
        let mut machine = Machine {
            slots,
            into,
            budget,
            line: 0,
            turns: 0,
            coordinates: SmallVec::new(),
        };
        for (line, steps) in self.lines.iter().enumerate() {
            machine.line = line;
            let ended = machine.follow(steps);
            if machine.into.count() >= Options::LIMIT {
                return Some(Err(line));
            }
            ended?;
        }
        Some(Ok(()))
    }
}

/// The values `first`, `first + stride`, … of a variable.
#[derive(Clone, Copy)]
struct Values {
    slot: usize,
    first: i64,
    stride: i64,
    count: i64,
}

impl Values {
    fn get(self, k: i64) -> i64 {
        self.first + k * self.stride
    }

    fn cut(self, from: i64, to: i64) -> Values {
        Values {
            first: if from < to { self.get(from) } else { 0 },
            count: (to - from).max(0),
            ..self
        }
    }
}

struct Machine<'m> {
    slots: SmallVec<[i64; 12]>,
    into: &'m mut Options,
    budget: &'m Budget,
    line: usize,
    turns: u64,
    /// Those of the option or run at hand, each with its step.
    coordinates: SmallVec<[(i64, i64); 8]>,
}

impl Machine<'_> {
    fn follow(&mut self, steps: &[Step]) -> Option<()> {
        for step in steps {
            match step {
                Step::Option(condition, parts) => self.option(condition, parts)?,
                Step::For(variable, body) => {
                    let values = self.values(variable)?;
                    for k in 0..values.count {
                        self.turn(values, k)?;
                        self.follow(body)?;
                    }
                }
                Step::Run {
                    variable,
                    bounds,
                    condition,
                    parts,
                } => {
                    let mut values = self.values(variable)?;
                    for bound in bounds {
                        if values.count > 0 {
                            let (from, to) = not_negative(self.line(bound, values)?, values.count);
                            values = values.cut(from, to);
                        }
                    }
                    self.runs(values, condition, parts)?;
                }
            }
        }
        Some(())
    }

    fn values(&self, variable: &Variable) -> Option<Values> {
        let first = variable.low.value(&self.slots)?;
        let width = variable.high.value(&self.slots)?.checked_sub(first)?;
        let count = match (width, variable.stride) {
            (..0, _) => 0,
            (_, 1) => width.checked_add(1)?,
            (_, stride) => width / stride + 1,
        };
        Some(Values {
            slot: variable.slot,
            first,
            stride: variable.stride,
            count,
        })
    }

    #[inline]
    fn turn(&mut self, values: Values, k: i64) -> Option<()> {
        self.slots[values.slot] = values.get(k);
        self.turns += 1;
        if self.turns.is_multiple_of(POLL) {
            self.budget.check().ok()?;
            (self.turns < MOST_TURNS && self.into.count() < Options::LIMIT).then_some(())?;
        }
        Some(())
    }

    /// The first value of a linear term and its step. Every part of it is linear too, so if both
    /// ends have a value, so has everything between.
    #[inline]
    fn line(&mut self, term: &Term, values: Values) -> Option<(i64, i64)> {
        let mut at = |k| {
            self.slots[values.slot] = values.get(k);
            term.value(&self.slots)
        };
        let first = at(0)?;
        if values.count == 1 {
            return Some((first, 0));
        }
        at(values.count - 1)?;
        Some((first, at(1)?.checked_sub(first)?))
    }

    fn option(&mut self, condition: &Term, parts: &[Part]) -> Option<()> {
        if condition.value(&self.slots)? == 0 {
            return Some(());
        }
        self.coordinates.clear();
        for term in parts.iter().flat_map(|part| &part.coordinates) {
            self.coordinates.push((term.value(&self.slots)?, 0));
        }
        self.emit(parts, 1)
    }

    /// Lists each stretch of `values` on which `condition` holds as one run.
    fn runs(&mut self, values: Values, condition: &Term, parts: &[Part]) -> Option<()> {
        let mut start = 0;
        if !matches!(condition, Term::Constant(1)) {
            for k in 0..values.count {
                self.turn(values, k)?;
                if condition.value(&self.slots)? == 0 {
                    self.run(values.cut(start, k), parts)?;
                    start = k + 1;
                }
            }
        }
        self.run(values.cut(start, values.count), parts)
    }

    fn run(&mut self, values: Values, parts: &[Part]) -> Option<()> {
        if values.count == 0 {
            return Some(());
        }
        self.coordinates.clear();
        for term in parts.iter().flat_map(|part| &part.coordinates) {
            let line = self.line(term, values)?;
            self.coordinates.push(line);
        }
        self.emit(parts, values.count)
    }

    /// Adds those of `count` options along `coordinates` that have no negative number.
    fn emit(&mut self, parts: &[Part], count: i64) -> Option<()> {
        let (mut from, mut to) = (0, count);
        for &line in &self.coordinates {
            let stretch = not_negative(line, count);
            (from, to) = (from.max(stretch.0), to.min(stretch.1));
        }
        if from < to {
            self.into.begin((to - from).cast_unsigned(), self.line);
            let start = |&(first, step): &(i64, i64)| {
                (
                    first.wrapping_add(from.wrapping_mul(step)).cast_unsigned(),
                    step,
                )
            };
            let mut rest = &self.coordinates[..];
            for part in parts {
                let own;
                (own, rest) = rest.split_at(part.coordinates.len());
                self.into.part(part.ruleset.as_ref(), own.iter().map(start));
            }
        }
        Some(())
    }
}

/// The k in `0..count` for which `first + k * step` is not negative, as the two ends of a range.
#[inline]
fn not_negative((first, step): (i64, i64), count: i64) -> (i64, i64) {
    let last = first.wrapping_add(step.wrapping_mul(count - 1));
    let (distance, pace) = (first.unsigned_abs(), step.unsigned_abs());
    match (first >= 0, last >= 0) {
        (true, true) => (0, count),
        (false, false) => (0, 0),
        (true, false) => (0, (distance / pace).cast_signed() + 1),
        (false, true) => (distance.div_ceil(pace).cast_signed(), count),
    }
}
