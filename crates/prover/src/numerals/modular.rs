//! m-Modular Nim, where "a multiple of m" is no automaton's business unless the multiple is bounded.
//!
//! Bounded multiples suffice. Call a position *open* if it has a move but no winning Nim move. If
//! x less m tokens in one heap is open, then by induction it is P or loses a multiple of m to a
//! P-position, and either way x does too. That leaves positions whose heaps are a few times m.

use std::num::NonZeroU64;

use modnim_checker::claim::Question;
use modnim_solver::{Convention, PPositions, Undecided};

use super::arena::Errors;
use super::automata::{Members, Sample, Set, Sets, Stop};
use super::decide::Decider;
use super::logic::{Logic, Sum};
use super::needs::{Modulus, Need};

const MOST_MULTIPLES: u8 = 40;

/// Where the candidate `p` for the P-positions may break the equation. `open` holds the positions
/// of the domain that would be P if there were only Nim moves into `p`.
pub fn errors(decider: &Decider, p: &Set, open: &Set) -> Result<Errors, Stop> {
    let sets = decider.sets;
    let tracks = p.tracks();
    let (m, heaps, left) = (Sum::track(tracks[0]), &tracks[1..], decider.fresh());
    let taken = Sum::of(heaps).minus(&Sum::track(left));
    // Some member of `set` differs from the position only in `heap`, which meets `condition`.
    let changed = |set: &Set, heap, condition: &dyn Fn(&Sum, &Sum) -> Logic| {
        let new = decider.fresh_after(heap);
        let member = Logic::set(set).substituted(heap, &Sum::track(new));
        let condition = condition(&Sum::track(new), &Sum::track(heap));
        decider.set(Logic::exists(vec![new], Logic::all([member, condition])))
    };

    let mut wrongly_p = sets.minus(p, open)?;
    let mut unanswered = sets.minus(open, p)?;
    // The positions with a P-position below them that has `left` tokens.
    let mut below = sets.and(p, &decider.set(Logic::equal(&taken, &Sum::default()))?)?;
    let totals = sets.exists(&below, heaps)?;
    for &heap in heaps {
        below = changed(&below, heap, &Logic::at_most)?;
        let excused = changed(open, heap, &|new, old| Logic::equal(&new.plus(1, &m), old))?;
        unanswered = sets.minus(&unanswered, &excused)?;
    }
    for multiples in 1.. {
        let most = m.times(multiples.into());
        let with = |set: &Set, condition| {
            decider.set(Logic::exists(
                vec![left],
                Logic::all([Logic::set(set), condition]),
            ))
        };
        let winning = with(&below, Logic::equal(&taken, &most))?;
        wrongly_p = sets.or(&wrongly_p, &sets.and(p, &winning)?)?;
        unanswered = sets.minus(&unanswered, &winning)?;
        let far_apart = sets.and(p, &with(&totals, Logic::less(&most, &taken))?)?;
        let set = sets.or(&sets.or(&wrongly_p, &unanswered)?, &far_apart)?;
        // Go on as long as a larger multiple could clear the nearest of them.
        let in_doubt = sets.member(&set)?.is_some_and(|nearest| {
            let tokens: u128 = nearest[1..].iter().map(|&heap| u128::from(heap)).sum();
            tokens > u128::from(nearest[0]) * u128::from(multiples)
                && !wrongly_p.contains(sets.system, &nearest)
        });
        if !in_doubt || multiples == MOST_MULTIPLES {
            let multiples = Some(multiples);
            return Ok(Errors { set, multiples });
        }
    }
    Err(Stop::Work)
}

/// All the P-positions in `domain`, by the sieve, if there are few values of m.
pub fn listed(sets: Sets, need: &Need, domain: &Set) -> Result<Option<Set>, Stop> {
    const MOST: usize = 64;
    let mut moduli = Vec::new();
    match need.modulus {
        None => return Ok(None),
        Some(Modulus::Fixed(m)) => moduli.push(m),
        Some(Modulus::Setting) => {
            let mut rest = sets.exists(domain, &need.coordinates())?;
            while let Some(m) = sets.member(&rest)? {
                if moduli.len() == MOST {
                    return Ok(None);
                }
                rest = sets.minus(&rest, &sets.constant(rest.tracks()[0], m[0])?)?;
                moduli.push(m[0]);
            }
        }
    }
    let lists = moduli
        .iter()
        .map(|&m| sieve(sets, need, m))
        .collect::<Result<Vec<_>, _>>()?;
    let heaps = lists.iter().flat_map(|list| list.iter()).flatten();
    let largest = heaps.chain(&moduli).max().copied().unwrap_or(0);
    let mut members = Members::new(sets, need.tracks(), sets.system.digits(largest).len())?;
    for (&m, list) in moduli.iter().zip(&lists) {
        add(&mut members, sets, need, domain, m, list)?;
    }
    members.sample()?.exact(sets).map(Some)
}

/// The P-positions in `domain` whose numbers have at most `length` digits.
pub fn sample(sets: Sets, need: &Need, domain: &Set, length: usize) -> Result<Sample, Stop> {
    let mut members = Members::new(sets, need.tracks(), length)?;
    let moduli = sets.exists(domain, &need.coordinates())?;
    for m in 1..sets.system.side(length).ok_or(Stop::Work)? {
        if moduli.contains(sets.system, &[m]) {
            add(&mut members, sets, need, domain, m, &sieve(sets, need, m)?)?;
        }
    }
    members.sample()
}

fn sieve(sets: Sets, need: &Need, m: u64) -> Result<PPositions, Stop> {
    let heaps = need.rule.coordinates.len();
    // The sieve visits each sorted choice of all heaps but one, up to a few times m.
    let lines = (1..heaps as u64).fold(1u64, |lines, heap| {
        lines.saturating_mul(m.saturating_mul(2).saturating_add(heap)) / heap
    });
    sets.work
        .spend(usize::try_from(lines.saturating_mul(4 + m / 64)).unwrap_or(usize::MAX))?;
    let convention = match need.question {
        Question::Misere => Convention::Misere,
        _ => Convention::Normal,
    };
    let m = NonZeroU64::new(m).ok_or(Stop::Work)?;
    PPositions::new(m, heaps, convention, sets.work.budget).map_err(|why| match why {
        Undecided::TooLarge(_) => Stop::Work,
        why => why.into(),
    })
}

/// Adds each position of `list` in every order that is in `domain`.
fn add(
    members: &mut Members,
    sets: Sets,
    need: &Need,
    domain: &Set,
    m: u64,
    list: &PPositions,
) -> Result<(), Stop> {
    let setting = need.is_modular().then_some(m);
    for sorted in list.iter() {
        let mut heaps = sorted.to_vec();
        loop {
            let position: Vec<u64> = setting.into_iter().chain(heaps.iter().copied()).collect();
            sets.work.spend(8)?;
            if domain.contains(sets.system, &position) {
                members.add(position)?;
            }
            let Some(low) = heaps.windows(2).rposition(|pair| pair[0] < pair[1]) else {
                break;
            };
            heaps[low + 1..].reverse();
            let next = low + 1 + heaps[low + 1..].partition_point(|&heap| heap <= heaps[low]);
            heaps.swap(low, next);
        }
    }
    Ok(())
}
