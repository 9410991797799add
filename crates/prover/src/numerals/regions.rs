//! Sets of positions that moves do not leave, or do not enter.

use modnim_checker::claim::{Claim, Formula, Position, Term};

use super::arena::{Arena, Component};
use super::automata::{Set, Stop, Track};
use super::decide::{argument, arguments};
use super::logic::{Logic, Sum};
use super::translate::{Scope, Translator, scope};
use crate::parts::{Part, largest_constant};

/// The steps that one way of closing sets may take.
const PATIENCE: u64 = 4_000_000;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Direction {
    /// To the options of a position.
    Down,
    /// To the positions of which it is an option.
    Up,
}

/// Following the moves seldom ends, so each round also adds all that is in some order beyond.
#[derive(Clone, Copy)]
enum Widening {
    None,
    EachHeap,
    FirstHeap,
    Total,
    SameSettings,
}

/// A condition on a need and the arguments of a position.
type Test<'a> = &'a dyn Fn(usize, &[Sum]) -> Logic;

impl Arena<'_> {
    /// The claim's variables at which it may ask about a position that passes `test`. A sequence
    /// is followed to `spans` times the longest move.
    pub fn asks(&self, claim: &Claim, spans: i64, test: Test) -> Result<Logic, Stop> {
        let scope = scope(&claim.variables);
        let asker = Asker {
            arena: self,
            spans,
            test,
        };
        let both = [&claim.hypothesis, &claim.conclusion];
        asker.in_turn(&mut both.into_iter(), true, &scope)
    }

    /// For each need, positions that include all that the claim asks about, and their options.
    pub fn domains(&self, claim: &Claim, spans: i64) -> Result<Vec<Set>, Stop> {
        let mut asked = Vec::new();
        for (index, need) in self.needs.all.iter().enumerate() {
            let fresh = |&track: &Track| self.decider.fresh_after(track);
            let tracks: Vec<Track> = need.arguments().iter().map(fresh).collect();
            let is_it = |other, values: &[Sum]| {
                let equal = |(&track, value)| Logic::equal(&Sum::track(track), value);
                Logic::all(
                    tracks
                        .iter()
                        .zip(values)
                        .map(equal)
                        .chain([Logic::truth(other == index)]),
                )
            };
            let asks = Logic::exists(
                arguments(claim.variables.len()),
                self.asks(claim, spans, &is_it)?,
            );
            let found = self
                .sets
                .work
                .attempt(PATIENCE, || self.decider.set_on(&tracks, asks))?;
            let Some(found) = found else {
                return self.whole_domains();
            };
            asked.push(self.playable(index, &self.sets.rename(&found, &need.arguments())?)?);
        }
        let widenings = [
            Widening::EachHeap,
            Widening::Total,
            Widening::FirstHeap,
            Widening::SameSettings,
        ];
        match self.closure(&asked, Direction::Down, &widenings)? {
            Some(domains) => Ok(domains),
            None => self.whole_domains(),
        }
    }

    pub fn whole_domains(&self) -> Result<Vec<Set>, Stop> {
        let whole = |need| {
            self.playable(
                need,
                &self.sets.everything(self.needs.all[need].arguments())?,
            )
        };
        (0..self.needs.all.len()).map(whole).collect()
    }

    /// `set` without 0-Modular Nim.
    fn playable(&self, need: usize, set: &Set) -> Result<Set, Stop> {
        match self.needs.all[need].is_modular() {
            true => self.sets.minus(set, &self.sets.constant(argument(0), 0)?),
            false => Ok(set.clone()),
        }
    }

    /// For each need, positions that include all from which play can reach `sets`; and those of them
    /// that may have such a position among their options.
    pub fn leading_to(&self, sets: &[Set]) -> Result<Option<[Vec<Set>; 2]>, Stop> {
        let mut closed =
            self.closure(sets, Direction::Up, &[Widening::None, Widening::EachHeap])?;
        if closed.is_none() {
            if let Some(later) = self.later(sets)? {
                return Ok(Some(later));
            }
            closed = self.closure(
                sets,
                Direction::Up,
                &[Widening::Total, Widening::SameSettings],
            )?;
        }
        let Some(closed) = closed else {
            return Ok(None);
        };
        let before = (0..sets.len()).map(|need| self.before(need, &closed));
        let before = before.collect::<Result<_, _>>()?;
        Ok(Some([closed, before]))
    }

    /// The same, if only the last need has members and its moves go down in lexicographic order:
    /// all from the least member on, and all after it. This costs little however large that is.
    fn later(&self, sets: &[Set]) -> Result<Option<[Vec<Set>; 2]>, Stop> {
        let [others @ .., set] = sets else {
            return Ok(None);
        };
        let (need, tracks) = (others.len(), set.tracks());
        let follows = |left: &[Sum], right: &[Sum], or_equal| {
            left.iter()
                .zip(right)
                .rev()
                .fold(Logic::truth(or_equal), |rest, (left, right)| {
                    Logic::any([
                        Logic::less(right, left),
                        Logic::all([Logic::equal(left, right), rest]),
                    ])
                })
        };
        let here: Vec<Sum> = tracks.iter().map(|&track| Sum::track(track)).collect();
        let upward = self.options[need].iter().flat_map(|moves| {
            let own = moves.components.iter().filter(|to| to.need == need);
            own.map(|to| moves.some(follows(&to.arguments, &here, true)))
        });
        let is_alone =
            others.iter().all(Set::is_empty) && self.needs.groups.last() == Some(&(need..need + 1));
        if !is_alone || self.decider.can_hold(tracks.to_vec(), Logic::any(upward))? {
            return Ok(None);
        }
        let constant = |value: u64| value.try_into().map(Sum::constant).map_err(|_| Stop::Work);
        let least = self
            .sets
            .least(set, tracks)?
            .unwrap_or_default()
            .into_iter()
            .map(constant);
        let least: Vec<Sum> = least.collect::<Result<_, _>>()?;
        let from = |or_equal| -> Result<Vec<Set>, Stop> {
            Ok([
                others,
                &[self
                    .decider
                    .set_on(tracks, follows(&here, &least, or_equal))?],
            ]
            .concat())
        };
        Ok(Some([from(true)?, from(false)?]))
    }

    /// The positions of `need` with an option in `sets`.
    fn before(&self, need: usize, sets: &[Set]) -> Result<Set, Stop> {
        let into = self.options[need].iter().flat_map(|moves| {
            let member = |c: &Component| self.decider.apply(&sets[c.need], &c.arguments);
            moves
                .components
                .iter()
                .map(move |component| moves.some(member(component)))
        });
        self.decider.set(Logic::any(into))
    }

    /// The positions of `need` that are in an option of `sets`, leaving out some that are in
    /// `sets` already.
    fn after(&self, need: usize, sets: &[Set]) -> Result<Set, Stop> {
        let (own, settings) = (
            self.needs.all[need].arguments(),
            self.needs.all[need].rule.settings.len(),
        );
        let by_settings = sets[need]
            == self.widened(need, &sets[need], Direction::Down, Widening::SameSettings)?;
        let tracks: Vec<Track> = own
            .iter()
            .map(|&track| self.decider.fresh_after(track))
            .collect();
        let mut images = Vec::new();
        for (from, options) in self.options.iter().enumerate() {
            for moves in options {
                for component in moves
                    .components
                    .iter()
                    .filter(|component| component.need == need)
                {
                    let kept =
                        |index: usize| component.arguments[index].as_track() == Some(own[index]);
                    if from == need && by_settings && (0..settings).all(kept) {
                        continue;
                    }
                    let equal = |(&track, value)| Logic::equal(&Sum::track(track), value);
                    let equal = tracks.iter().zip(&component.arguments).map(equal);
                    let image = moves.some(Logic::all(equal.chain([Logic::set(&sets[from])])));
                    images.push(Logic::exists(self.needs.all[from].arguments(), image));
                }
            }
        }
        self.sets
            .rename(&self.decider.set_on(&tracks, Logic::any(images))?, &own)
    }

    /// The first of the ways that closes `start` in a few rounds.
    fn closure(
        &self,
        start: &[Set],
        direction: Direction,
        ways: &[Widening],
    ) -> Result<Option<Vec<Set>>, Stop> {
        let widest = self
            .needs
            .all
            .iter()
            .map(|need| need.arity())
            .max()
            .unwrap_or(0);
        for &way in ways {
            let close = || {
                let widened = |(need, set)| self.widened(need, set, direction, way);
                let mut sets = start
                    .iter()
                    .enumerate()
                    .map(widened)
                    .collect::<Result<Vec<_>, _>>()?;
                let more = if let Widening::None = way {
                    widest + 1
                } else {
                    1
                };
                for _ in 0..start.len() + more {
                    let mut closed = true;
                    for need in 0..sets.len() {
                        let next = match direction {
                            Direction::Down => self.after(need, &sets)?,
                            Direction::Up => self.before(need, &sets)?,
                        };
                        if !self.sets.minus(&next, &sets[need])?.is_empty() {
                            sets[need] = self.widened(
                                need,
                                &self.sets.or(&sets[need], &next)?,
                                direction,
                                way,
                            )?;
                            closed = false;
                        }
                    }
                    if closed {
                        return Ok(Some(sets));
                    }
                }
                Ok(None)
            };
            if let Some(sets) = self
                .sets
                .work
                .attempt(
                    if let Widening::None = way {
                        PATIENCE / 8
                    } else {
                        PATIENCE
                    },
                    close,
                )?
                .flatten()
            {
                return Ok(Some(sets));
            }
        }
        Ok(None)
    }

    fn widened(
        &self,
        need: usize,
        set: &Set,
        direction: Direction,
        way: Widening,
    ) -> Result<Set, Stop> {
        let (all, heaps) = (
            self.needs.all[need].arguments(),
            self.needs.all[need].coordinates(),
        );
        // Some member differs only in the heaps `free`, and is beyond in the sum of those `counted`.
        let beyond = |set: &Set, free: &[Track], counted: usize| {
            let others: Vec<Track> = free
                .iter()
                .map(|&heap| self.decider.fresh_after(heap))
                .collect();
            let rename =
                |member: Logic, (&heap, &other)| member.substituted(heap, &Sum::track(other));
            let member = free.iter().zip(&others).fold(Logic::set(set), rename);
            let (here, there) = (Sum::of(&free[..counted]), Sum::of(&others[..counted]));
            let total = Sum::track(self.decider.fresh());
            let order = match direction {
                Direction::Down => Logic::at_most(&here, &total),
                Direction::Up => Logic::at_most(&total, &here),
            };
            let totals = Logic::exists(others, Logic::all([member, Logic::equal(&there, &total)]));
            let totals = Logic::set(&self.decider.set(totals)?);
            let bound = total.terms.iter().map(|term| term.0).collect();
            self.decider
                .set_on(&all, Logic::exists(bound, Logic::all([totals, order])))
        };
        match way {
            Widening::None => Ok(set.clone()),
            Widening::EachHeap => heaps
                .iter()
                .try_fold(set.clone(), |set, &heap| beyond(&set, &[heap], 1)),
            Widening::FirstHeap => beyond(set, &heaps, heaps.len().min(1)),
            Widening::Total => beyond(set, &heaps, heaps.len()),
            Widening::SameSettings => self.sets.widen(&self.sets.exists(set, &heaps)?, &all),
        }
    }
}

/// Reads a claim as the checker does, from the left and no further than it must. A test that
/// itself asks about a game is taken to go either way.
struct Asker<'a> {
    arena: &'a Arena<'a>,
    spans: i64,
    test: Test<'a>,
}

impl Asker<'_> {
    /// `formula` may have the value `value`.
    fn may_be(&self, formula: &Formula, value: bool, scope: &Scope) -> Result<Logic, Stop> {
        let each = |parts: &[Formula]| -> Result<Vec<Logic>, Stop> {
            parts
                .iter()
                .map(|part| self.may_be(part, value, scope))
                .collect()
        };
        Ok(match (formula, value) {
            (Formula::Not(inner), _) => self.may_be(inner, !value, scope)?,
            (Formula::And(parts), true) | (Formula::Or(parts), false) => Logic::all(each(parts)?),
            _ if Part::Formula(formula).has_game() => Logic::TRUE,
            (_, true) => Translator::plain(&self.arena.decider).formula(formula, scope)?,
            (_, false) => self.may_be(formula, true, scope)?.negated(),
        })
    }

    /// Each of `parts` is read as long as those before it have the value `go_on`.
    fn in_turn(
        &self,
        parts: &mut dyn DoubleEndedIterator<Item = &Formula>,
        go_on: bool,
        scope: &Scope,
    ) -> Result<Logic, Stop> {
        parts.rev().try_fold(Logic::FALSE, |later, part| {
            let reached = match later.as_truth() {
                Some(false) => later,
                _ => Logic::all([self.may_be(part, go_on, scope)?, later]),
            };
            Ok(Logic::any([
                self.asks(Part::Formula(part), scope)?,
                reached,
            ]))
        })
    }

    fn asks(&self, part: Part, scope: &Scope) -> Result<Logic, Stop> {
        let translator = Translator::plain(&self.arena.decider);
        match part {
            Part::Formula(Formula::And(parts)) => {
                return self.in_turn(&mut parts.iter(), true, scope);
            }
            Part::Formula(Formula::Or(parts)) => {
                return self.in_turn(&mut parts.iter(), false, scope);
            }
            Part::Formula(Formula::Exists(names, body) | Formula::Forall(names, body)) => {
                let (tracks, scope) = translator.bind(names, scope);
                return Ok(Logic::exists(
                    tracks,
                    self.asks(Part::Formula(body), &scope)?,
                ));
            }
            Part::Term(Term::If(test, yes, no)) if part.has_game() => {
                let branch = |term, value| -> Result<Logic, Stop> {
                    Ok(Logic::all([
                        self.may_be(test, value, scope)?,
                        self.asks(Part::Term(term), scope)?,
                    ]))
                };
                let test = self.asks(Part::Formula(test), scope)?;
                return Ok(Logic::any([test, branch(yes, true)?, branch(no, false)?]));
            }
            _ => {}
        }
        let inner = part
            .children()
            .into_iter()
            .map(|child| self.asks(child, scope));
        let mut all = inner.collect::<Result<Vec<_>, _>>()?;
        if let Some((position, question)) = part.asked()
            && let Some(need) = self.arena.needs.find(&position.rule, question)
        {
            let heap = part
                .sequence()
                .map(|sequence| std::slice::from_ref(&sequence.variable));
            let (tracks, scope) = translator.bind(heap.unwrap_or_default(), scope);
            all.push(Logic::exists(
                tracks,
                self.position(position, need, heap.is_some(), &scope)?,
            ));
        }
        Ok(Logic::any(all))
    }

    fn position(
        &self,
        position: &Position,
        need: usize,
        in_sequence: bool,
        scope: &Scope,
    ) -> Result<Logic, Stop> {
        // An argument that is itself the value of a game could be anything.
        let name = [String::from("?")];
        let translator = Translator::plain(&self.arena.decider);
        let (mut tracks, mut all, mut values) = (Vec::new(), Vec::new(), Vec::new());
        for term in &position.arguments {
            let (free, scope) = translator.bind(&name, scope);
            let anything = [Term::var("?")];
            let term = if Part::Term(term).has_game() {
                &anything
            } else {
                std::slice::from_ref(term)
            };
            let (case, value) = translator.all(term, &scope)?;
            tracks.extend(free.into_iter().chain(case.bound));
            all.extend(case.guard);
            values.extend(value);
        }
        if in_sequence
            && let [settings @ .., heap] = &values[..]
            && !settings.is_empty()
        {
            let longest = Sum::constant(largest_constant(self.arena.needs.all[need].rule));
            let longest = settings
                .iter()
                .fold(longest, |sum, setting| sum.plus(1, setting));
            all.push(Logic::at_most(heap, &longest.times(self.spans)));
        }
        all.push((self.test)(need, &values));
        Ok(Logic::exists(tracks, Logic::all(all)))
    }
}
