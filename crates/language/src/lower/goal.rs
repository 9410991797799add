//! A claim for all values of some parameters, as the checker's claims.

use modnim_checker::claim::{Claim, Formula, Game, Question, Rule, Sequence, Term};
use modnim_solver::Budget;

use super::binders::Unknown;
use super::book::reached;
use super::logic::{Part, and, known, not};
use super::symbol::{Interval, Symbol};
use super::walk::{Gap, Lowerer, merged};
use super::{Lowering, Method, Stop};
use crate::builtin::Function;
use crate::datum::Datum;
use crate::error::{Error, Span};
use crate::oracle::Halt;
use crate::program::Program;
use crate::syntax::{Expr, Node};
use crate::value::Value;

/// How the numbers of one value are arranged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// `tuples`.
    Any,
    /// `heaps`.
    Sorted,
    /// `subsets`.
    Increasing,
}

impl Order {
    pub(super) fn of(function: Function) -> Order {
        match function {
            Function::Heaps => Order::Sorted,
            Function::Subsets => Order::Increasing,
            _ => Order::Any,
        }
    }
}

/// A range that can go on without end: `lo..hi by s`, or `heaps`, `tuples` or `subsets` of one.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct OpenRange<'a> {
    /// The lower end.
    pub low: &'a Expr,
    /// The stride. One that is not written has no text.
    pub stride: &'a Expr,
    /// For all but the first: how many numbers make a value, and their order.
    pub tuple: Option<(&'a Expr, Order)>,
    high: &'a Expr,
}

impl Expr {
    /// Its parts, if it is a range that `prove` can name.
    pub fn open_range(&self) -> Option<OpenRange<'_>> {
        match &self.node {
            Node::Interval(parts) => Some(OpenRange {
                low: &parts[0],
                high: &parts[1],
                stride: &parts[2],
                tuple: None,
            }),
            Node::Call(function, parts) => match (function, &parts[..]) {
                (Function::Heaps | Function::Tuples, [size, list])
                | (Function::Subsets, [list, size]) => Some(OpenRange {
                    tuple: Some((size, Order::of(*function))),
                    ..list.open_range().filter(|it| it.tuple.is_none())?
                }),
                _ => None,
            },
            _ => None,
        }
    }
}

/// The part that a parameter plays in a proof.
#[derive(Clone, Copy, Debug)]
pub(super) enum Role<'a> {
    /// Each of its values gets a proof of its own.
    Fixed,
    /// It runs up from its lower end.
    Unbounded(OpenRange<'a>),
    /// Its range uses an unbounded parameter, so all its values are proved for together.
    Dependent(&'a Expr),
}

/// What is to be proved: that `claim` holds wherever `hypothesis` does, for all values of some
/// parameters.
#[derive(Clone, Debug)]
pub struct Goal<'a> {
    pub(super) program: &'a Program,
    pub(super) roles: Vec<Role<'a>>,
    pub(super) hypothesis: Option<&'a Expr>,
    pub(super) claim: &'a Expr,
}

/// One case of a [`Goal`], as the checker reads it.
#[derive(Clone, Debug)]
pub struct Lowered {
    /// It says what the goal does, provided that the `conditions` hold and there is no gap.
    pub claim: Claim,
    /// Claims that a rule has a value at every position, each with the part that may have none.
    pub(super) conditions: Vec<(Claim, Box<Error>)>,
    /// The ranges of the variables.
    domain: Formula,
    pub(super) gap: Option<Gap>,
    /// The rules that the gap asks about, beside those of the claim.
    all_rules: Vec<Rule>,
    /// For each variable, whether it is counted from the lower end of its range.
    pub(super) offsets: Vec<bool>,
}

impl Lowered {
    /// Whether some variable is not its parameter, but counts from a lower end that may be negative.
    pub fn is_shifted(&self) -> bool {
        self.offsets.contains(&true)
    }

    /// The claim that no point lies in a gap, unless that is plain.
    pub fn wholeness(&self) -> Option<Claim> {
        let conclusion = not(self.gap.as_ref()?.when.clone());
        Some(self.with(self.domain.clone(), conclusion))
    }

    /// The claim, for the points that lie in no gap.
    pub fn outside_the_gap(&self) -> Claim {
        let gap = self.gap.iter().map(|gap| not(gap.when.clone()));
        let mut hypothesis = vec![self.domain.clone()];
        hypothesis.extend(gap.chain([self.claim.hypothesis.clone()]));
        self.with(and(hypothesis), self.claim.conclusion.clone())
    }

    pub(super) fn with(&self, hypothesis: Formula, conclusion: Formula) -> Claim {
        Claim {
            variables: self.claim.variables.clone(),
            rules: reached(&self.all_rules, &[&hypothesis, &conclusion]),
            hypothesis,
            conclusion,
        }
    }
}

/// The games that `claim` asks about, each with its question. `≅` has none.
pub fn questions(claim: &Claim) -> impl Iterator<Item = (&Game, Option<Question>)> {
    parts(claim).filter_map(|part| match part {
        Part::Game(game, question) => Some((game, question)),
        _ => None,
    })
}

pub(super) fn parts(claim: &Claim) -> impl Iterator<Item = Part<'_>> {
    let formulas = [&claim.hypothesis, &claim.conclusion].into_iter();
    formulas.flat_map(|formula| Part::Formula(formula).parts())
}

/// What a stop is to the caller.
fn halt(lowerer: &Lowerer, stop: Stop) -> Halt {
    match lowerer.placed(stop) {
        Stop::At(reason, _) => Halt::Unproved(reason),
        Stop::Ended(halt) => halt,
        unplaced => unreachable!("{unplaced:?} was given a place"),
    }
}

impl<'a> Goal<'a> {
    /// The parameters at the places `unbounded` run up without end. It is `None` unless their
    /// `ranges` are [open](Expr::open_range).
    pub fn new(
        program: &'a Program,
        ranges: &'a [Expr],
        unbounded: &[usize],
        hypothesis: Option<&'a Expr>,
        claim: &'a Expr,
    ) -> Option<Self> {
        let mut roles = Vec::new();
        for (place, range) in ranges.iter().enumerate() {
            let is_unknown =
                |&(used, _): &(usize, Span)| !matches!(roles.get(used), Some(Role::Fixed));
            roles.push(match unbounded.contains(&place) {
                true => Role::Unbounded(range.open_range()?),
                false if program.uses(range).parameters.iter().any(is_unknown) => {
                    Role::Dependent(range)
                }
                false => Role::Fixed,
            });
        }
        Some(Goal {
            program,
            roles,
            hypothesis,
            claim,
        })
    }

    /// The parameter at `place` runs up through `range`, or else from 1, and the others of the
    /// `count` are fixed.
    pub(crate) fn along(
        program: &'a Program,
        count: usize,
        place: usize,
        range: Option<OpenRange<'a>>,
        hypothesis: Option<&'a Expr>,
        claim: &'a Expr,
    ) -> Self {
        static ONE: Expr = Expr {
            node: Node::Constant(Value::Integer(1)),
            span: Span::NOWHERE,
            height: 1,
        };
        let mut roles = vec![Role::Fixed; count];
        roles[place] = Role::Unbounded(range.unwrap_or(OpenRange {
            low: &ONE,
            stride: &ONE,
            tuple: None,
            high: &ONE,
        }));
        Goal {
            program,
            roles,
            hypothesis,
            claim,
        }
    }

    /// The claim for the values that `case` gives to the parameters with ranges of their own.
    pub fn lower(&self, case: &[Datum], method: Method, budget: &Budget) -> Result<Lowered, Halt> {
        self.lower_with(case, method, budget, |lowerer| lowerer.truth(self.claim))
    }

    pub(super) fn lower_with<'b>(
        &self,
        case: &[Datum],
        method: Method,
        budget: &'b Budget,
        conclusion: impl FnOnce(&mut Lowerer<'b>) -> Lowering<Formula>,
    ) -> Result<Lowered, Halt>
    where
        'a: 'b,
    {
        let mut lowerer = Lowerer::new(self.program, budget, method, self.claim.span);
        let (mut domain, mut offsets) = (Vec::new(), Vec::new());
        for (place, role) in self.roles.iter().enumerate() {
            let name = &self.program.parameters[place];
            let unknown = lowerer.parameter(name, *role, &case[place]);
            let Unknown { item, guard } = unknown.map_err(|stop| halt(&lowerer, stop))?;
            // A range with no value somewhere would hide the points of the later ones.
            if let Some(gap) = merged(std::mem::take(&mut lowerer.scope.gaps)) {
                let claim = Claim {
                    variables: lowerer.scope.names.clone(),
                    hypothesis: and(domain.clone()),
                    conclusion: not(gap.when),
                    rules: Vec::new(),
                };
                lowerer.book.conditions.push((claim, gap.reason));
            }
            let numbers = match &item {
                Symbol::List(items) => items.to_vec(),
                _ => vec![item.clone()],
            };
            let is_bare = |(name, number): (&String, &Symbol)| {
                number
                    .form()
                    .is_ok_and(|form| form.term() == Term::var(name))
            };
            let names = lowerer.scope.names[offsets.len()..].iter();
            offsets.extend(names.zip(&numbers).map(|pair| !is_bare(pair)));
            lowerer.parameters.push(item);
            domain.push(guard);
        }
        lowerer.span = self.claim.span;
        let (domain, variables) = (and(domain), lowerer.scope.names.clone());
        let mut hypothesis = Formula::TRUE;
        let conclusion = lowerer.within(
            |gap| gap,
            |this| {
                if let Some(expr) = self.hypothesis {
                    hypothesis = this.truth(expr)?;
                }
                this.under(&hypothesis, conclusion)
            },
        );
        let conclusion = conclusion.map_err(|stop| halt(&lowerer, stop))?;
        let (hypothesis, conclusion) = (
            and([domain.clone(), hypothesis]),
            conclusion.flatten().unwrap_or(Formula::TRUE),
        );
        let all_rules = lowerer.book.rules();
        let mut conditions = lowerer.book.conditions;
        for (claim, _) in &mut conditions {
            claim.rules = reached(&all_rules, &[&claim.hypothesis, &claim.conclusion]);
        }
        Ok(Lowered {
            claim: Claim {
                variables,
                rules: reached(&all_rules, &[&hypothesis, &conclusion]),
                hypothesis,
                conclusion,
            },
            conditions,
            domain,
            gap: merged(lowerer.scope.gaps).filter(|gap| known(&gap.when) != Some(false)),
            all_rules,
            offsets,
        })
    }
}

impl<'a> Lowerer<'a> {
    fn parameter(&mut self, name: &str, role: Role<'a>, value: &Datum) -> Lowering<Unknown> {
        let known = |item| {
            let guard = Formula::TRUE;
            Ok(Unknown { item, guard })
        };
        let (range, is_bounded) = match role {
            Role::Fixed => return known(Symbol::Known(value.0.clone())),
            Role::Unbounded(range) => (range, false),
            Role::Dependent(expr) => match (expr.open_range(), self.span = expr.span) {
                (Some(range), ()) => (range, true),
                _ => {
                    let only = self.lower(expr)?.form().map_err(|_| {
                        Stop::Beyond("a range that uses an unbounded parameter has to be `lo..hi`, `heaps`, `tuples`, `subsets` of one size, or one number")
                    })?;
                    return known(only.into());
                }
            },
        };
        self.span = range.low.span;
        let mut end = |expr| {
            let symbol = self.lower(expr)?;
            self.integer(&symbol).map(Symbol::from)
        };
        let low = end(range.low)?;
        let high = if is_bounded {
            end(range.high)?
        } else {
            low.clone()
        };
        let stride = self.lower(range.stride)?.constant()?;
        self.require(super::logic::constant(stride > 0))?;
        let interval = std::rc::Rc::new(Interval { low, high, stride });
        let list = match range.tuple {
            None => Symbol::Interval(interval),
            Some((size, order)) => match self.lower(size)?.constant()? {
                size @ 0..=16 => Symbol::Tuples(size as usize, interval, order),
                _ => return Err(Stop::Beyond("a proof follows at most 16 heaps")),
            },
        };
        self.item_of(name, &list, is_bounded)
    }
}

/// The sequence of `period(n: body)` and its rules, where all else is known.
pub(crate) fn sequence(
    program: &Program,
    budget: &Budget,
    [parameters, locals]: [&[Value]; 2],
    body: &Expr,
) -> Result<(Sequence, Vec<Rule>), Halt> {
    let mut lowerer = Lowerer::new(program, budget, Method::Periods, body.span);
    lowerer.parameters = parameters.iter().cloned().map(Symbol::Known).collect();
    lowerer.scope.locals = locals.iter().cloned().map(Symbol::Known).collect();
    let sequence = lowerer
        .sequence(body)
        .map_err(|stop| halt(&lowerer, stop))?;
    let gaps = lowerer.scope.gaps.drain(..).map(|gap| gap.reason);
    let first = gaps
        .chain(lowerer.book.conditions.drain(..).map(|it| it.1))
        .next();
    match first {
        Some(reason) => Err(Halt::Unproved(reason)),
        None => Ok((sequence, lowerer.book.rules())),
    }
}
