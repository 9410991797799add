//! Guesses, from its moves on small heaps, which subtraction, all-but or octal game a rule is.
//! The checker has the last word.

use std::collections::BTreeSet;

use modnim_checker::claim::{Formula, HeapGame, Move, Rule, Term};

/// The heaps that are tried for a kind of move with so many variables. With none, only those that
/// it barely fits are.
const TRIED: [i64; 4] = [0, 400, 60, 24];
/// A heap from which every constant amount can be taken.
const LARGE: i64 = 1 << 40;

type Values<'r> = Vec<(&'r str, i64)>;

fn term(it: &Term, values: &Values) -> Option<i64> {
    match it {
        Term::Int(constant) => Some(*constant),
        Term::Var(name) => Some(values.iter().rfind(|(known, _)| known == name)?.1),
        Term::Sum(terms) => terms
            .iter()
            .try_fold(0i64, |sum, it| sum.checked_add(term(it, values)?)),
        Term::Times(factor, it) => term(it, values)?.checked_mul(*factor),
        Term::Div(it, divisor) => term(it, values)?.checked_div_euclid(*divisor),
        Term::Mod(it, modulus) => term(it, values)?.checked_rem_euclid(*modulus),
        Term::If(test, yes, no) => term(if holds(test, values)? { yes } else { no }, values),
        _ => None,
    }
}

fn holds(formula: &Formula, values: &Values) -> Option<bool> {
    let both = |a, b| term(a, values).zip(term(b, values));
    let count = |parts: &[Formula]| {
        (parts.iter()).try_fold(0, |count, part| {
            Some(count + usize::from(holds(part, values)?))
        })
    };
    match formula {
        Formula::Eq(a, b) => both(a, b).map(|(a, b)| a == b),
        Formula::Le(a, b) => both(a, b).map(|(a, b)| a <= b),
        Formula::Lt(a, b) => both(a, b).map(|(a, b)| a < b),
        Formula::Divides(a, b) => both(a, b).and_then(|(a, b)| Some(b.checked_rem(a)? == 0)),
        Formula::Not(inner) => Some(!holds(inner, values)?),
        Formula::And(parts) => Some(count(parts)? == parts.len()),
        Formula::Or(parts) => Some(count(parts)? > 0),
        Formula::Iff(f, g) => Some(holds(f, values)? == holds(g, values)?),
        _ => None,
    }
}

/// The heaps that `option` leaves, empty ones included.
fn left(option: &Move, values: &Values) -> Option<Vec<i64>> {
    let heaps = option.components.iter();
    heaps
        .map(|position| term(position.arguments.first()?, values))
        .collect()
}

/// Adds how many tokens each move from the heap `values[0]` takes, and how many heaps it leaves.
fn add_moves<'r>(
    option: &'r Move,
    values: &mut Values<'r>,
    found: &mut BTreeSet<(i64, usize)>,
) -> Option<()> {
    let n = values[0].1;
    if let Some(variable) = option.variables.get(values.len() - 1) {
        for value in 0..=n {
            values.push((variable, value));
            add_moves(option, values, found)?;
            values.pop();
        }
    } else if holds(&option.guard, values)? {
        let heaps = left(option, values)?;
        if heaps.iter().all(|&heap| heap >= 0) {
            let taken = heaps.iter().try_fold(n, |n, &heap| n.checked_sub(heap))?;
            found.insert((taken, heaps.iter().filter(|&&heap| heap > 0).count()));
        }
    }
    Some(())
}

pub(super) fn guess(rule: &Rule) -> Option<HeapGame> {
    let ([], [heap]) = (&rule.settings[..], &rule.coordinates[..]) else {
        return None;
    };
    let (mut found, mut horizon) = (BTreeSet::new(), i64::MAX);
    for option in &rule.options {
        if option
            .components
            .iter()
            .any(|position| position.rule != rule.name)
        {
            return None;
        }
        let mut heaps = 0..=*TRIED.get(option.variables.len())?;
        if option.variables.is_empty() {
            let kept: i64 = left(option, &vec![(heap, LARGE)])?
                .iter()
                .try_fold(0i64, |sum, &it| sum.checked_add(it))?;
            heaps = match LARGE.checked_sub(kept)? {
                taken @ 0..0x1_0000_0000 => taken..=taken + 3,
                _ => 0..=TRIED[1],
            };
        } else {
            horizon = horizon.min(heaps.end() / 2);
        }
        for n in heaps {
            add_moves(option, &mut vec![(heap, n)], &mut found)?;
        }
    }
    let most = found.last()?.0;
    let has = |taken, heaps| found.contains(&(taken, heaps));
    let is_plain =
        (found.iter()).all(|&(taken, heaps)| heaps < 2 && has(taken, 0) == has(taken, 1));
    match (is_plain, most <= horizon) {
        _ if found.first()?.0 < 0 => None,
        (true, true) => {
            let amounts = found.iter().filter(|(_, heaps)| *heaps == 0);
            Some(HeapGame::Subtraction(
                amounts.map(|(taken, _)| taken.unsigned_abs()).collect(),
            ))
        }
        (false, true) if most < 256 && found.iter().all(|&(_, heaps)| heaps < 4) => {
            let digit = |taken| {
                (0..4)
                    .map(|heaps| u8::from(has(taken, heaps)) << heaps)
                    .sum()
            };
            Some(HeapGame::Code((0..=most).map(digit).collect()))
        }
        (_, false) if found.iter().all(|&(_, heaps)| heaps < 2) => {
            let missing = Vec::from_iter((1..=most as u64).filter(|&taken| !has(taken as i64, 0)));
            let is_finite = most >= 2 * horizon && missing.last() <= Some(&(horizon as u64));
            is_finite.then_some(HeapGame::AllBut(missing))
        }
        _ => None,
    }
    .filter(|_| !has(0, 0) && !has(0, 1))
}
