//! Calls of definitions, each evaluated about once however often and however deep it is needed.
//!
//! A recursion that outgrows the stack is unwound. The call that was half way down is evaluated
//! and remembered first, and then the whole is begun again.

use modnim_solver::Undecided;
use smallvec::SmallVec;

use super::memo::{Entry, Habits, Key, Memos};
use super::{Evaluated, Evaluator};
use crate::error::{Error, Span};
use crate::limits::{CHAIN, RECURSION};
use crate::oracle::Halt;
use crate::syntax::Expr;
use crate::value::Value;
use crate::watch::Sightings;

/// A call that takes less work than this is quicker to repeat than to remember.
const WORTH_REMEMBERING: u64 = 8;

type Arguments = SmallVec<[Value; 4]>;

/// How far the stack has been unwound since it ran out.
#[derive(Default)]
pub(super) enum Unwinding {
    #[default]
    No,
    /// To the first call that can be remembered, at this depth or less.
    To(usize),
    /// That call, and its depth.
    Found(Box<(usize, Arguments)>, usize),
}

impl<'a> Evaluator<'a> {
    /// Starts from what earlier evaluators have left in `memos`, and leaves its own there.
    #[must_use]
    pub fn remembering(mut self, memos: &Memos) -> Self {
        self.loan = memos.lend();
        self
    }

    pub(super) fn call(&mut self, index: usize, arguments: &'a [Expr], span: Span) -> Evaluated {
        // An argument may bind variables of its own, so none is pushed until all are known.
        let start = self.locals.len();
        let mut values = Arguments::new();
        for argument in arguments {
            values.push(self.eval(argument)?);
        }
        self.locals.extend(values);
        if self.calls == 0 {
            self.unwinding = Unwinding::No;
        }
        let mut value = self.apply_definition(index, start, false, span);
        if self.calls == 0 && value.is_err() {
            value = self.begin_again(value, index, start, span);
        }
        self.locals.truncate(start);
        if let ([], Ok(value)) = (arguments, &value) {
            self.constants[index] = Some(value.clone());
        }
        value
    }

    /// Finishes an outermost call, whose arguments are the locals from `start`, if it gave `value`
    /// only for want of stack.
    #[cold]
    fn begin_again(
        &mut self,
        mut value: Evaluated,
        index: usize,
        start: usize,
        span: Span,
    ) -> Evaluated {
        // Each call that is put off, with the depth that it stands for.
        let mut calls = vec![(index, self.locals.drain(start..).collect::<Arguments>(), 0)];
        loop {
            let depth = calls[calls.len() - 1].2;
            match (&value, std::mem::take(&mut self.unwinding)) {
                (Err(Halt::Error(_)), Unwinding::Found(call, below)) if depth + below < CHAIN => {
                    calls.push((call.0, call.1, depth + below));
                }
                (Ok(_), _) if calls.len() > 1 => drop(calls.pop()),
                _ => {
                    self.loan.memo.waiting.clear();
                    return value;
                }
            }
            let (index, arguments, _) = &calls[calls.len() - 1];
            self.locals.extend(arguments.iter().cloned());
            value = self.apply_definition(*index, start, calls.len() > 1, span);
            self.locals.truncate(start);
        }
    }

    /// The value of a definition whose arguments are the locals from `start`, which it leaves.
    #[inline]
    fn apply_definition(
        &mut self,
        index: usize,
        start: usize,
        must_remember: bool,
        span: Span,
    ) -> Evaluated {
        let Some(body) = &self.program.definitions[index].body else {
            return Err(Error::new(span, "this name was never defined").into());
        };
        self.spend(1, span)?;
        let habits = self.loan.memo.definitions.get(index);
        if habits.is_some_and(|habits| habits.is_remembered)
            && let Some(value) = self.recall(index, start)
        {
            return value;
        }
        if self.calls >= RECURSION {
            return Err(self.runaway(span));
        }

        let (end, work) = (self.locals.len(), self.work);
        let outer = (
            std::mem::replace(&mut self.frame, start),
            std::mem::take(&mut self.seen),
        );
        self.calls += 1;
        let value = self.eval(body);
        self.calls -= 1;
        self.locals.truncate(end);
        let seen = self.seen;
        self.frame = outer.0;
        self.seen |= outer.1;

        match &value {
            Ok(value) if must_remember || self.work - work >= WORTH_REMEMBERING => {
                if !self.remember(index, start, value, seen) && must_remember {
                    return Err(Undecided::Memory.into());
                }
            }
            Ok(_) => {}
            Err(_) if self.calls == 0 => {}
            Err(halt) => self.note_halt(index, start, halt),
        }
        value
    }

    fn habits(&mut self, index: usize) -> &mut Habits {
        let all = &mut self.loan.memo.definitions;
        all.resize(self.program.definitions.len(), Habits::default());
        &mut all[index]
    }

    /// The key of a call, and whether its value outlasts this point.
    fn key(&mut self, index: usize, start: usize) -> Option<(Key, bool)> {
        let mut key = Key::new(index);
        (self.locals[start..].iter()).try_for_each(|argument| key.add(argument))?;
        // Then an answer rests on more than the parameters.
        if self.assumed.is_some() || self.view.is_some() {
            return Some((key, false));
        }
        let program = self.program;
        self.habits(index).parameters.get_or_insert_with(|| {
            let uses = program.uses(program.definitions[index].body.as_ref()?);
            let used = uses.parameters.iter().map(|&(parameter, _)| parameter);
            // The last parameter changes at every point, so nothing would be found again.
            let is_lasting = uses.wins.or(uses.play).is_none()
                && used
                    .clone()
                    .all(|parameter| parameter + 1 < program.parameters.len());
            is_lasting.then(|| used.collect())
        });
        let Some(Some(used)) = &self.loan.memo.definitions[index].parameters else {
            return Some((key, false));
        };
        let arguments = (!used.is_empty()).then(|| key.clone());
        match (used.iter()).try_for_each(|&parameter| key.add(self.parameters.get(parameter)?)) {
            Some(()) => Some((key, true)),
            None => Some((arguments?, false)),
        }
    }

    fn recall(&mut self, index: usize, start: usize) -> Option<Evaluated> {
        let (key, is_lasting) = self.key(index, start)?;
        let memo = &mut self.loan.memo;
        if !memo.waiting.is_empty() && memo.waiting.contains(&key) {
            return Some(Err(Halt::Pending));
        }
        let table = if is_lasting {
            &mut memo.lasting
        } else {
            &mut memo.passing
        };
        let entry = table.get(&key, self.oracle.budget())?;
        if self.watch.is_some_and(|watch| watch.reaches_definitions) {
            self.seen |= entry.seen?;
        }
        Some(Ok(entry.value))
    }

    /// False if it cannot be kept.
    fn remember(&mut self, index: usize, start: usize, value: &Value, seen: Sightings) -> bool {
        let Some((key, is_lasting)) = self.key(index, start) else {
            return false;
        };
        if !is_lasting && self.locals.len() == start {
            self.constants[index] = Some(value.clone());
            return true;
        }
        self.habits(index).is_remembered = true;
        let entry = Entry {
            value: value.clone(),
            seen: self
                .watch
                .filter(|watch| watch.reaches_definitions)
                .map(|_| seen),
        };
        let memo = &mut self.loan.memo;
        let table = if is_lasting {
            &mut memo.lasting
        } else {
            &mut memo.passing
        };
        table.insert(key, entry, self.oracle.budget())
    }

    #[cold]
    fn note_halt(&mut self, index: usize, start: usize, halt: &Halt) {
        let is_put_off = matches!(self.unwinding, Unwinding::To(depth) if self.calls <= depth);
        match halt {
            // A fold goes on past such a call, so a recurrence would meet it again and again.
            Halt::Pending if let Some((key, _)) = self.key(index, start) => {
                self.habits(index).is_remembered = true;
                self.loan.memo.waiting.insert(key);
            }
            Halt::Error(_) if is_put_off && self.key(index, start).is_some() => {
                let arguments = self.locals[start..].iter().cloned().collect();
                self.unwinding = Unwinding::Found(Box::new((index, arguments)), self.calls);
            }
            _ => {}
        }
    }

    /// The stack has run out.
    #[cold]
    pub(super) fn runaway(&mut self, span: Span) -> Halt {
        self.unwinding = Unwinding::To(self.calls / 2);
        let hint = format!("check its base case; the limit is {CHAIN} calls inside one another");
        Error::new(span, "the recursion does not end")
            .hint(hint)
            .into()
    }
}

#[cfg(test)]
mod tests {
    use modnim_solver::Budget;
    use proptest::prelude::*;

    use super::*;
    use crate::testing::{File, Plain, for_all};
    use crate::{Datum, Remark, Watch};

    const DEFINITIONS: &[(&str, &str)] = &[
        ("g(x)", "mex(s in S: if s <= x then g(x - s) else -1)"),
        ("chain(x)", "if x == 0 then 0 else 1 + chain(x - 1)"),
        (
            "paths(h)",
            "if min(h) == 0 then 1 else sum(i in 1..len(h): paths(replace(h, i, h[i] - 1)))",
        ),
        (
            "grid(x, y)",
            "if x == 0 or y == 0 then 1 else (grid(x - 1, y) + grid(x, y - 1)) mod 1000",
        ),
        (
            "up_to_n(x)",
            "if x >= n then 0 else max(up_to_n(x + 1), up_to_n(x + 2)) + 1",
        ),
        (
            "waits(x)",
            "sum(k in 0..x - 1: waits(k)) + p_count(x + 1, 2)",
        ),
        ("loops(x)", "loops(x) + 1"),
        (
            "small(x)",
            "x == 0 or (small(x - 1) and (x > 20 => true) and all(k in x..0: false))",
        ),
    ];

    fn file() -> File {
        File::new(&[("S", "[[1]]"), ("n", "1")], DEFINITIONS, &[])
    }

    fn point(set: &[i64], n: i64) -> [Datum; 2] {
        [set.iter().map(|&s| Datum::from(s)).collect(), n.into()]
    }

    /// The value and the work, from a fresh evaluator.
    fn evaluate(text: &str, point: &[Datum], budget: Budget) -> (Result<Datum, Halt>, u64) {
        let (file, oracle) = (file(), Plain(budget));
        let expr = file.parse(text);
        let mut evaluator = Evaluator::new(&file.program, &oracle);
        (evaluator.at(point).datum(&expr), evaluator.work)
    }

    fn subtraction(set: &[i64], n: i64) -> i64 {
        let mut values: Vec<i64> = Vec::new();
        for x in 0..=n {
            let is_an_option = |value| {
                set.iter()
                    .any(|&s| s <= x && values[(x - s) as usize] == value)
            };
            values.push((0..).find(|&value| !is_an_option(value)).unwrap());
        }
        values[n as usize]
    }

    #[test]
    fn a_recurrence_takes_work_in_proportion_to_its_calls() {
        for (text, value, most_work) in [
            ("g(50000)", subtraction(&[1, 3, 4], 50_000), 1_000_000),
            ("chain(100000)", 100_000, 400_000),
            ("paths([20, 20])", 137_846_528_820, 20_000),
            ("grid(12000, 2)", 12_002 * 12_001 / 2 % 1000, 400_000),
            ("up_to_n(0)", 90, 2000),
        ] {
            let (found, work) = evaluate(text, &point(&[1, 3, 4], 90), Budget::default());
            assert_eq!(found.unwrap(), value.into(), "{text}");
            assert!(work < most_work, "{text} took {work}");
        }
        let (found, work) = evaluate("waits(60)", &point(&[], 0), Budget::default());
        assert!(
            matches!(found, Err(Halt::Pending)) && work < 10_000,
            "{work}"
        );
    }

    #[test]
    fn a_recurrence_needs_no_memory_but_for_its_last_values() {
        let (found, _) = evaluate("g(30000)", &point(&[2, 5], 0), Budget::with_memory(0));
        assert_eq!(found.unwrap(), subtraction(&[2, 5], 30_000).into());
    }

    #[test]
    fn a_recursion_without_end_is_an_error() {
        let (found, _) = evaluate("loops(1)", &point(&[], 0), Budget::default());
        assert!(matches!(found, Err(Halt::Error(error)) if error.message.contains("does not end")));
    }

    #[test]
    fn values_carry_over_just_where_the_parameters_agree() {
        let (file, memos) = (file(), Memos::default());
        let (oracle, expr) = (Plain::default(), file.parse("[g(n), up_to_n(0)]"));
        let sets = prop::sample::subsequence(vec![1, 2, 3, 5], 0..3);
        for_all(300, (sets, 0..200i64), |(set, n)| {
            let mut evaluator = Evaluator::new(&file.program, &oracle).remembering(&memos);
            let wanted: Datum = [subtraction(&set, n).into(), n.into()]
                .into_iter()
                .collect();
            assert_eq!(evaluator.at(&point(&set, n)).datum(&expr).unwrap(), wanted);
        });

        let expr = file.parse("g(n)");
        let work = |n| {
            let mut evaluator = Evaluator::new(&file.program, &oracle).remembering(&memos);
            evaluator.at(&point(&[1, 7], n)).datum(&expr).unwrap();
            evaluator.work
        };
        assert!(work(1000) > 1000 && work(1001) < 50);
        let left = oracle.0.memory_left();
        drop(memos);
        assert!(oracle.0.memory_left() > left);
    }

    #[test]
    fn a_remembered_call_shows_the_watch_what_it_saw() {
        let (file, oracle) = (file(), Plain::default());
        let claim = file.parse("small(n)");
        let watch = Watch::new(&file.program, &claim);
        let mut evaluator = Evaluator::new(&file.program, &oracle);
        assert!(evaluator.at(&point(&[], 40)).truth(&claim).unwrap());
        for _ in 0..2 {
            let (_, seen) = evaluator
                .at(&point(&[], 40))
                .watched(&claim, &watch)
                .unwrap();
            assert_eq!(watch.remarks(seen), []);
            assert!(
                matches!(watch.notes(seen)[..], [Remark::AlwaysEmpty(list)] if file.quote(list) == "x..0")
            );
        }
    }
}
