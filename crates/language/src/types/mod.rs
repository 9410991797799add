//! Checks every part of an expression before any is evaluated, so that no short circuit hides a slip.
//!
//! The checker evaluates an expression on types in place of values, and takes both branches of
//! every `if`. A definition or a rule is checked once for each list of argument types that it is
//! called with. A recursive call gives what is known of its result so far, and the whole check is
//! repeated until that no longer grows.

mod builtins;
mod calls;
mod shape;
#[cfg(test)]
mod tests;
mod wanted;

use foldhash::HashMap;

pub use shape::Kind;
pub(crate) use wanted::mismatch;

use crate::error::Error;
use crate::limits::{DEPTH, descend};
use crate::program::Program;
use crate::syntax::{Connective, Expr, Node, Operator, Relation};
use crate::value::Value;
use calls::{Callee, Instance};
use shape::Type;
use wanted::{Misfit, Wanted, incomparable};

/// Past this, which only types that grow without end reach, evaluation does the checking.
const MOST_ROUNDS: usize = 32;

type Checked<T = Type> = Result<T, Box<Error>>;

impl Program {
    /// Refuses the first part whose type does not fit its place: in the parameters' `ranges`, in
    /// `conditions` such as the claim, and in the game, value, strategy, definitions and rules.
    pub fn check_types(&self, ranges: &[Expr], conditions: &[&Expr]) -> Result<(), Box<Error>> {
        Checker::new(self).until_settled(ranges, |checker| {
            for (name, wanted) in [("game", Wanted::Game), ("value", Wanted::Plain)] {
                let index = self.definition(name);
                if let Some(body) = index.and_then(|index| self.definitions[index].body.as_ref()) {
                    checker.expect(body, wanted)?;
                }
            }
            for condition in conditions {
                checker.expect(condition, Wanted::Condition)?;
            }
            if let Some((_, play)) = &self.strategy {
                checker.expect(play, Wanted::Move)?;
            }
            // What nothing calls is checked too, as far as it can be without its arguments.
            let unknown = |arguments: &[String]| vec![Type::default(); arguments.len()];
            for (index, definition) in self.definitions.iter().enumerate() {
                checker.call(Callee::Definition(index), unknown(&definition.arguments))?;
            }
            for (index, rule) in self.rules.iter().enumerate() {
                checker.call(Callee::Rule(index), unknown(&rule.arguments))?;
            }
            Ok(())
        })
    }

    /// What `expr` stands for when the parameters run over `ranges`, or `None` if that depends on
    /// the point.
    pub fn kind(&self, ranges: &[Expr], expr: &Expr) -> Result<Option<Kind>, Box<Error>> {
        Checker::new(self).until_settled(ranges, |checker| Ok(checker.infer(expr)?.kind()))
    }
}

struct Checker<'a> {
    program: &'a Program,
    parameters: Vec<Type>,
    /// Those of the definition in progress.
    locals: Vec<Type>,
    instances: HashMap<Callee, Vec<Instance>>,
    round: usize,
    has_grown: bool,
    depth: usize,
}

impl<'a> Checker<'a> {
    fn new(program: &'a Program) -> Self {
        Checker {
            program,
            parameters: Vec::new(),
            locals: Vec::new(),
            instances: HashMap::default(),
            round: 1,
            has_grown: false,
            depth: 0,
        }
    }

    fn until_settled<T>(
        mut self,
        ranges: &[Expr],
        check: impl Fn(&mut Self) -> Checked<T>,
    ) -> Checked<T> {
        loop {
            self.parameters.clear();
            for range in ranges {
                // A range that is no list is its only value.
                let values = self.expect(range, Wanted::Plain)?;
                self.parameters.push(values.spread());
            }
            let result = check(&mut self)?;
            if !std::mem::take(&mut self.has_grown) || self.round == MOST_ROUNDS {
                return Ok(result);
            }
            self.round += 1;
        }
    }

    fn expect(&mut self, expr: &Expr, wanted: Wanted) -> Checked {
        let found = self.infer(expr)?;
        self.fit(expr, &found, wanted)?;
        Ok(found)
    }

    fn expect_all(&mut self, exprs: &[Expr], wanted: Wanted) -> Checked<()> {
        (exprs.iter()).try_for_each(|expr| self.expect(expr, wanted).map(drop))
    }

    /// Refuses `expr`, whose type is `found`, unless it is what is `wanted`.
    fn fit(&mut self, expr: &Expr, found: &Type, wanted: Wanted) -> Checked<()> {
        match wanted.misfit(found) {
            Some(misfit) => Err(self.blame(expr, misfit)),
            None => Ok(()),
        }
    }

    /// The error, at the branch of an `if` that causes it.
    fn blame(&mut self, mut expr: &Expr, misfit: Misfit) -> Box<Error> {
        while let Node::If(parts) = &expr.node {
            let is_at_fault = |found: Type| match misfit.is_an_item {
                true => found.may_be(Kind::List) && misfit.wanted.misfit(&found).is_some(),
                false => found.may_be(misfit.found),
            };
            let mut branches = parts[1..].iter();
            match branches.find(|branch| self.infer(branch).is_ok_and(is_at_fault)) {
                Some(branch) => expr = branch,
                None => break,
            }
        }
        misfit.error(expr.span)
    }

    /// Nothing is known of what lies deeper than evaluation can go on its stack.
    fn infer(&mut self, expr: &Expr) -> Checked {
        if self.depth == DEPTH {
            return Ok(Type::default());
        }
        self.depth += 1;
        let found = descend(|| self.infer_node(expr));
        self.depth -= 1;
        found
    }

    fn infer_all(&mut self, exprs: &[Expr]) -> Checked<Vec<Type>> {
        exprs.iter().map(|expr| self.infer(expr)).collect()
    }

    fn infer_node(&mut self, expr: &Expr) -> Checked {
        let kind = match &expr.node {
            Node::Constant(value) => return Ok(Type::of(value)),
            Node::Parameter(index) => {
                return Ok(self.parameters.get(*index).cloned().unwrap_or_default());
            }
            Node::Local(index) => return Ok(self.locals[*index].clone()),
            Node::Definition(index, arguments) => {
                let arguments = self.infer_all(arguments)?;
                return self.call(Callee::Definition(*index), arguments);
            }
            Node::Call(function, arguments) => return self.builtin(*function, arguments),
            Node::Arithmetic(operator, operands) => return self.arithmetic(*operator, operands),
            Node::Comparison(relations, operands) => {
                self.comparison(relations[0], operands)?;
                Kind::Condition
            }
            Node::Congruence(parts) => {
                let last = parts.len() - 1;
                self.expect(&parts[0], Wanted::Number)?;
                self.expect_all(&parts[1..last], Wanted::Numbers)?;
                self.expect(&parts[last], Wanted::Number)?;
                Kind::Condition
            }
            Node::Member(pair) => {
                self.membership(pair)?;
                Kind::Condition
            }
            Node::Not(inner) => {
                self.expect(inner, Wanted::Condition)?;
                Kind::Condition
            }
            Node::Logic(connective, sides) => {
                self.logic(*connective, sides)?;
                Kind::Condition
            }
            Node::If(parts) => {
                self.expect(&parts[0], Wanted::Condition)?;
                return Ok(Type::any_of(&self.infer_all(&parts[1..])?));
            }
            Node::List(items) if !items.iter().any(Expr::is_interval) => {
                return self.infer_all(items).map(Type::tuple);
            }
            Node::List(items) => return self.listing(items, false),
            Node::Set(items) => return self.listing(items, items.len() > 1),
            Node::Index(pair) => {
                let list = self.expect(&pair[0], Wanted::List)?;
                self.expect(&pair[1], Wanted::Number)?;
                return Ok(list.item_at(match pair[1].node {
                    Node::Constant(Value::Integer(place @ 1..)) => (place - 1).try_into().ok(),
                    _ => None,
                }));
            }
            Node::Interval(parts) => {
                self.expect_all(&parts[..], Wanted::Number)?;
                return Ok(Type::from(Kind::Number).listed());
            }
            Node::Quantifier(fold, parts) => return self.quantifier(*fold, parts),
            Node::Comprehension(parts) => return self.comprehension(parts, None).map(Type::listed),
            Node::ExtendedNim(parts) => {
                self.with_a_number(&parts[0], Wanted::Condition)?;
                self.expect_all(&parts[1..], Wanted::Numbers)?;
                Kind::Game
            }
            Node::Rule(rule, settings, arguments) => {
                self.rule(*rule, arguments.split_at(*settings), expr)?;
                Kind::Game
            }
            Node::Repetition(_, body) => {
                self.with_a_number(body, Wanted::Term)?;
                Kind::Number
            }
        };
        Ok(kind.into())
    }

    /// A sum may be one of games.
    fn arithmetic(&mut self, operator: Operator, operands: &[Expr; 2]) -> Checked {
        let found = self.infer_all(operands)?;
        let first = found.iter().flat_map(Type::kinds).next();
        let (wanted, result) = match (operator, first) {
            (Operator::Plus, None) => return Ok(Type::default()),
            (Operator::Plus, Some(Kind::Game)) => (Wanted::Game, Kind::Game),
            _ => (Wanted::Number, Kind::Number),
        };
        for (operand, found) in operands.iter().zip(&found) {
            self.fit(operand, found, wanted)
                .map_err(|error| match (operator, wanted) {
                    (_, Wanted::Game) => error
                        .hint("add a heap as `g + nim(2)`, or take a value first: `grundy(g) + 2`"),
                    (Operator::Xor, _) if found.may_be(Kind::Condition) => error.hint(
                        "`xor` is the nim-sum; for \"exactly one is true\", write `not (a <=> b)`",
                    ),
                    _ => error,
                })?;
        }
        Ok(result.into())
    }

    fn comparison(&mut self, relation: Relation, operands: &[Expr]) -> Checked<()> {
        let (Relation::Equal | Relation::Unequal, [left, right]) = (relation, operands) else {
            return self.expect_all(operands, Wanted::Number);
        };
        let (a, b) = (
            self.expect(left, Wanted::Plain)?,
            self.expect(right, Wanted::Plain)?,
        );
        let Some(misfit) = incomparable(&a, &b) else {
            return Ok(());
        };
        if a.kind().is_none() {
            let misfit = incomparable(&b, &a).unwrap_or(misfit);
            return Err(self.blame(left, misfit));
        }
        let error = self.blame(right, misfit);
        Err(match (misfit.wanted, misfit.found) {
            (Wanted::Number, Kind::List) if !misfit.is_an_item => {
                error.hint("write `x in L` or `x not in L` for \"one of them\"; `L[1]` is one item")
            }
            (Wanted::Condition, Kind::Number) => {
                error.hint("a condition stands by itself, as in `P` or `not P`; the number of a game is `grundy`")
            }
            _ => error,
        })
    }

    fn membership(&mut self, [item, list]: &[Expr; 2]) -> Checked<()> {
        let wanted = self.expect(item, Wanted::Plain)?;
        let found = self.expect(list, Wanted::List)?;
        self.fit(list, &found, Wanted::Plain)?;
        let items = found.item();
        match (incomparable(&items, &wanted), incomparable(&wanted, &items)) {
            (Some(misfit), _) if items.kind().is_some() => Err(self.blame(item, misfit)),
            (_, Some(misfit)) => Err(Misfit {
                is_an_item: true,
                ..misfit
            }
            .error(list.span)),
            _ => Ok(()),
        }
    }

    fn logic(&mut self, connective: Connective, [left, right]: &[Expr; 2]) -> Checked<()> {
        self.expect(left, Wanted::Condition)?;
        let found = self.infer(right)?;
        let is_joined = matches!(connective, Connective::And | Connective::Or);
        self.fit(right, &found, Wanted::Condition).map_err(|error| match found.kind() {
            Some(Kind::Number) if is_joined => error.hint(
                "each side is a condition of its own: `n in {2, 3}` says \"2 or 3\", and `n not in {2, 3}` \"neither\"",
            ),
            _ => error,
        })
    }

    /// A list or a set whose items have no fixed places. A range among them stands for its terms.
    fn listing(&mut self, items: &[Expr], is_ordered: bool) -> Checked {
        let mut all = Type::default();
        for item in items {
            let found = self.infer(item)?;
            if is_ordered {
                self.fit(item, &found, Wanted::Plain)?;
            }
            all = all.or(&if item.is_interval() {
                found.item()
            } else {
                found
            });
        }
        Ok(all.listed())
    }

    /// Checks `body` with a variable bound to the items of each of `lists`.
    fn binding(&mut self, lists: &[Expr], body: impl FnOnce(&mut Self) -> Checked) -> Checked {
        let outer = self.locals.len();
        for list in lists {
            let item = self.expect(list, Wanted::List)?.item();
            self.locals.push(item);
        }
        let found = body(self);
        self.locals.truncate(outer);
        found
    }

    fn with_a_number(&mut self, body: &Expr, wanted: Wanted) -> Checked {
        self.locals.push(Kind::Number.into());
        let found = self.expect(body, wanted);
        self.locals.pop();
        found
    }

    /// The type of its items.
    fn comprehension(&mut self, parts: &[Expr], wanted: Option<Wanted>) -> Checked {
        let (lists, rest) = parts.split_at(parts.len() - 2);
        self.binding(lists, |this| {
            this.expect(&rest[0], Wanted::Condition)?;
            let Some(wanted) = wanted else {
                return this.infer(&rest[1]);
            };
            let found = this.infer(&rest[1])?;
            let hint = "an option is a whole game, with its name: `take(n - 1)`";
            (this.fit(&rest[1], &found, wanted)).map_err(|error| error.hint(hint))?;
            Ok(found)
        })
    }
}
