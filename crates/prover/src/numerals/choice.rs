//! Which numerals to try.

use std::fmt::Display;

use modnim_checker::claim::{Claim, Formula, Numerals, Quadratic, Question, Term};
use num_integer::Integer;

use super::automata::{Stop, System};
use super::needs::Needs;
use crate::parts::{self, Part};

/// `part` is out of reach, and why.
pub fn beyond(part: &dyn Display, why: &str) -> Stop {
    let mut part = part.to_string();
    if let Some((end, _)) = part.char_indices().nth(120) {
        part.replace_range(end.., "…");
    }
    Stop::Beyond(format!("`{part}` is out of reach: {why}"))
}

pub fn system(numerals: Numerals) -> Option<System> {
    match numerals {
        Numerals::Base(base @ 2..=16) => Some(System::Base(base)),
        Numerals::Fibonacci => Some(System::Fibonacci),
        Numerals::Pell => Some(System::Pell),
        _ => None,
    }
}

pub fn numerals(system: System) -> Numerals {
    match system {
        System::Base(base) => Numerals::Base(base),
        System::Fibonacci => Numerals::Fibonacci,
        System::Pell => Numerals::Pell,
    }
}

/// `number` as (a + bα)/c, where α is φ or 1 + √2 as the numerals say. A rational needs none.
pub fn root(number: &Quadratic) -> Option<(Option<Numerals>, [i64; 3])> {
    let (a, c) = (number.rational, number.denominator);
    let outside = |free: i64| {
        let root = (number.radicand / free).checked_isqrt()?;
        (root * root * free == number.radicand).then(|| root.checked_mul(number.multiple))?
    };
    if c < 1 || a == i64::MIN {
        None
    } else if let Some(b) = outside(1).or((number.multiple == 0).then_some(0)) {
        Some((None, [a.checked_add(b)?, 0, c]))
    } else if let Some(b) = outside(2) {
        Some((Some(Numerals::Pell), [a.checked_sub(b)?, b, c]))
    } else {
        let b = outside(5)?;
        Some((
            Some(Numerals::Fibonacci),
            [a.checked_sub(b)?, b.checked_mul(2)?, c],
        ))
    }
}

/// The systems in which the claim and its rules can be written, the most promising first.
pub fn systems(claim: &Claim, needs: &Needs) -> Result<Vec<System>, Stop> {
    let mut forced: Option<(Numerals, String)> = None;
    let mut force = |numerals: Numerals, part: &dyn Display| match &forced {
        Some((other, by)) if *other != numerals => Err(beyond(
            part,
            &format!("it needs {numerals}, and {by} needs {other}"),
        )),
        Some(_) => Ok(()),
        None => {
            forced = Some((numerals, format!("`{part}`")));
            Ok(())
        }
    };
    let mut moduli = Vec::new();
    let plain = needs.all.iter().filter(|need| !need.is_modular());
    for part in parts::of_claim(claim).chain(plain.flat_map(|need| parts::of_rule(need.rule))) {
        match part {
            _ if part.game().is_some() && part.asked().is_none() => {
                return Err(beyond(&part, "it is not about a game with rules on heaps"));
            }
            Part::Term(Term::Bits(..)) => force(Numerals::Base(2), &part)?,
            Part::Term(Term::LeastPlace(numerals, _) | Term::Digit(numerals, ..)) => {
                force(*numerals, &part)?
            }
            Part::Formula(Formula::Accepts(automaton, _)) => {
                force(automaton.numerals, &"an automaton")?
            }
            Part::Term(Term::Floor(number, _)) => match root(number) {
                Some((Some(numerals), _)) => force(numerals, &part)?,
                Some((None, _)) => {}
                None => {
                    return Err(beyond(
                        &part,
                        "numerals follow only the square roots of 2 and 5",
                    ));
                }
            },
            Part::Term(Term::Mod(_, modulus))
            | Part::Formula(Formula::Divides(Term::Int(modulus), _)) => {
                moduli.push(modulus.saturating_abs());
            }
            Part::Formula(Formula::Divides(divisor, _))
                if Part::Term(divisor)
                    .all()
                    .any(|part| matches!(part, Part::Term(Term::Var(_)))) =>
            {
                return Err(beyond(&part, "the divisor is not a constant"));
            }
            _ => {}
        }
    }
    for need in needs.all.iter().filter(|need| need.splits()) {
        debug_assert_ne!(need.question, Question::Misere);
        force(
            Numerals::Base(2),
            &format!("a move of {} to a sum", need.rule.name),
        )?;
    }
    if let Some((numerals, by)) = forced {
        return Ok(vec![
            system(numerals).ok_or_else(|| beyond(&by, "a base is from 2 to 16"))?,
        ]);
    }
    if needs.all.iter().any(|need| need.modulus.is_some()) {
        // It has Nim in it.
        return Ok(vec![System::Base(2)]);
    }
    // In a base that a modulus divides, a residue is the last digit and costs no states.
    let fits = |base: i64, modulus: &i64| {
        base.checked_mul(modulus / base.gcd(modulus))
            .filter(|b| (1..=16).contains(b))
    };
    let base = moduli
        .iter()
        .fold(1, |base, modulus| fits(base, modulus).unwrap_or(base));
    let mut systems = vec![
        System::Base(2),
        System::Fibonacci,
        System::Pell,
        System::Base(3),
    ];
    if base.count_ones() > 1 {
        systems.retain(|&other| other != System::Base(base as u8));
        systems.insert(0, System::Base(base as u8));
    }
    Ok(systems)
}
