//! Variables and what they run over: ranges, quantifiers and sums.

use super::logic::{AT_MOST, IN, LESS};
use super::math::{BRACES, COMMA, EQUALS, Math, Piece, SUCH_THAT, plain, row, sign};
use super::setter::{Level, Part, Setter, bracketed, integer, literal};
use crate::builtin::{Fold, Function};
use crate::syntax::{Expr, Node, Operator};
use crate::value::Value;

fn dots() -> Math {
    sign("…", r"\dots ").into()
}

/// The bound and whether it is strict, if `end` is what the parser makes of one in `lo <= x < hi`.
fn bound(end: &Expr) -> Option<(&Expr, bool)> {
    let Node::Arithmetic(Operator::Plus, pair) = &end.node else {
        return None;
    };
    match &pair[0].node {
        // A rounding that was typed would start before its argument.
        Node::Call(Function::Floor | Function::Ceil, of)
            if of[0].span.start == pair[0].span.start =>
        {
            Some((&of[0], literal(&pair[1])? != 0))
        }
        _ => None,
    }
}

/// `2, 4, …, 12`, if all three are numbers and the stride is more than 1.
fn spelled_out(parts: &[Expr; 3]) -> Option<Math> {
    let [low, high, stride] = parts.each_ref().map(|part| literal(part).map(i128::from));
    let (low, high, stride) = (low?, high?, stride?);
    let last = (stride > 1 && low <= high).then(|| (high - low) / stride)?;
    let term = |index| integer(low + index * stride).0;
    let terms = match last {
        ..=3 => Vec::from_iter((0..=last).map(term)),
        _ => vec![term(0), term(1), dots(), term(last)],
    };
    Some(Math::joined(terms, COMMA))
}

impl Setter<'_> {
    /// `lo..hi` as a set.
    pub(super) fn interval(&mut self, parts: &[Expr; 3]) -> Part {
        let [low, high, stride] = parts;
        let inside = spelled_out(parts).unwrap_or_else(|| {
            let ends = [
                self.set(low, Level::Loose),
                dots(),
                self.set(high, Level::Loose),
            ];
            let ends = Math::joined(ends, COMMA);
            match literal(stride) {
                Some(1) => ends,
                _ => row![ends, " in steps of ", self.set(stride, Level::Loose)],
            }
        });
        (row![BRACES[0], inside, BRACES[1]], Level::Atom)
    }

    /// The parameter `variable`, with the values that `range` gives it.
    pub(super) fn range(&mut self, variable: Math, range: &Expr) -> Math {
        match &range.node {
            Node::Interval(_) => self.running_over(range, |_| variable),
            Node::Constant(Value::Integer(_)) | Node::Arithmetic(..) => {
                row![variable, EQUALS, self.set(range, Level::Sum)]
            }
            Node::Constant(Value::List(_)) | Node::List(_) => {
                row![variable, IN, self.as_a_set(range)]
            }
            _ if Setter::is_set(range) => row![variable, IN, self.as_a_set(range)],
            // It may be a list of values, or the only one.
            _ => row![variable, " running over ", self.set(range, Level::Loose)],
        }
    }

    /// A variable with its list, which is set before `bind` brings the variable into scope.
    fn running_over(&mut self, list: &Expr, bind: impl FnOnce(&mut Self) -> Math) -> Math {
        let Node::Interval(parts) = &list.node else {
            let (values, is_set) = match Setter::is_set(list) {
                true => (self.as_a_set(list), true),
                false => (self.set(list, Level::Loose), false),
            };
            // The items of a list count as often as they stand in it.
            let word = if is_set {
                IN.into()
            } else {
                Math::from(" in ")
            };
            return row![bind(self), word, values];
        };
        if let Some(values) = spelled_out(parts) {
            return row![bind(self), IN, BRACES[0], values, BRACES[1]];
        }
        let [low, high, stride] = &**parts;
        if literal(stride) != Some(1) && !(literal(low).is_some() && literal(stride) == Some(2)) {
            let (values, _) = self.interval(parts);
            return row![bind(self), IN, values];
        }
        let [(from, above), (to, below)] = [low, high].map(|end| {
            let (end, is_strict) = bound(end).unwrap_or((end, false));
            (
                self.set(end, Level::Sum),
                if is_strict { LESS } else { AT_MOST },
            )
        });
        let variable = bind(self);
        let parity = match (literal(low), literal(stride)) {
            (Some(low), Some(2)) if low % 2 == 0 => row![" with ", variable.clone(), " even"],
            (Some(_), Some(2)) => row![" with ", variable.clone(), " odd"],
            _ => Math::default(),
        };
        row![from, above, variable, below, to, parity]
    }

    /// Brings the variables that run over `lists` into scope, and gives each with its list.
    pub(super) fn binders(&mut self, lists: &[Expr]) -> Option<(Math, Math)> {
        let (mut variables, mut binders) = (Vec::new(), Vec::new());
        for list in lists {
            let low = list.lower_end_and_stride().and_then(|(low, _)| bound(low));
            let name = match low {
                Some((low, _)) => self.name_after(low),
                None => self.name_before(list),
            }?;
            binders.push(self.running_over(list, |setter| {
                let variable = setter.bind(&name);
                variables.push(variable.clone());
                variable
            }));
        }
        let variables = match lists.len() {
            1 => variables.remove(0),
            _ => bracketed(Math::joined(variables, COMMA)),
        };
        Some((variables, Math::joined(binders, ", ")))
    }

    pub(super) fn quantifier(&mut self, fold: Fold, parts: &[Expr]) -> Option<Part> {
        let (body, lists) = parts.split_last()?;
        self.scoped(|setter| {
            let (variables, binders) = setter.binders(lists)?;
            let mut body = |level| setter.set(body, level);
            Some(match fold {
                Fold::All => (
                    row!["for all ", binders, ": ", body(Level::Clause)],
                    Level::Clause,
                ),
                Fold::Any => (
                    row!["for some ", binders, ": ", body(Level::Clause)],
                    Level::Clause,
                ),
                Fold::Count if lists.iter().all(Setter::is_set) => {
                    let members = match (lists, &lists[0].node) {
                        ([_], Node::Interval(_)) | ([_, _, ..], _) => {
                            row![
                                variables,
                                SUCH_THAT,
                                binders,
                                " and ",
                                body(Level::Relation)
                            ]
                        }
                        _ => row![binders, SUCH_THAT, body(Level::Clause)],
                    };
                    (
                        row![sign("#", r"\#"), BRACES[0], members, BRACES[1]],
                        Level::Power,
                    )
                }
                Fold::Count => {
                    let math = row![
                        "the number of ",
                        binders,
                        " such that ",
                        body(Level::Junction)
                    ];
                    (math, Level::Clause)
                }
                Fold::Sum | Fold::Xor => {
                    let math = row![Piece::Below(binders), sign(" ", " "), body(Level::Quotient)];
                    (row![setter.big_sign(fold), math], Level::Loose)
                }
                _ => {
                    let terms = row![BRACES[0], body(Level::Loose), SUCH_THAT, binders, BRACES[1]];
                    (
                        row![setter.name(Function::Fold(fold))?, terms],
                        Level::Power,
                    )
                }
            })
        })
    }

    /// `[item for x in list if condition]`.
    pub(super) fn comprehension(&mut self, parts: &[Expr], is_set: bool) -> Option<Part> {
        let [open, close] = if is_set {
            BRACES
        } else {
            [plain("["), plain("]")]
        };
        let math = self.generated(parts, SUCH_THAT.into(), " and ")?;
        Some((row![open, math, close], Level::Atom))
    }

    /// The item of a comprehension, then its variables and its condition, each after its word.
    pub(super) fn generated(&mut self, parts: &[Expr], over: Math, provided: &str) -> Option<Math> {
        let [lists @ .., condition, item] = parts else {
            return None;
        };
        self.scoped(|setter| {
            let binders = match lists {
                [] => Math::default(),
                _ => row![over, setter.binders(lists)?.1],
            };
            let condition = match condition.node {
                Node::Constant(Value::Truth(true)) => Math::default(),
                _ => row![provided, setter.set(condition, Level::Relation)],
            };
            Some(row![setter.set(item, Level::Loose), binders, condition])
        })
    }

    /// `∑` or `⨁`.
    pub(super) fn big_sign(&mut self, fold: Fold) -> Math {
        if fold == Fold::Xor {
            self.used.insert("xor");
            return sign("⨁", r"\bigoplus ").into();
        }
        sign("∑", r"\sum ").into()
    }
}
