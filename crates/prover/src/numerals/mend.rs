//! What can be had from answers that break the equation somewhere, however far out.
//!
//! An answer is true at every position from which play cannot reach a broken one. A broken
//! position whose options are all of that kind can be put right, which may break others above it.
//! If that ends, the game is solved. If not, the claim can still be tested on the sound positions.

use modnim_checker::claim::{Formula, Term};

use super::automata::{Set, Stop};
use super::decide::{VALUE, arguments};
use super::logic::{Logic, Sum};
use super::plan::{Origin, Plan};
use super::translate::{Translator, scope};

/// What mending has come to.
pub enum Mended {
    /// The equations hold everywhere.
    Solved,
    /// The claim fails at this point and holds before it. The domains are now the sound positions.
    False(Vec<u64>),
    /// The first point that is not settled, and one at which the claim fails, if there is any.
    Open(Option<Vec<u64>>, Option<Vec<u64>>),
}

impl Plan<'_> {
    /// Whether the answers hold well beyond any sample that they come from. One that breaks just
    /// beyond it is simply wrong, and longer samples will tell.
    pub fn is_broken_far_out(&self) -> bool {
        self.standings
            .iter()
            .all(|standing| match (standing.origin, standing.broken) {
                (Origin::Learned(side), Some(digits)) => {
                    let start = self.arena.sets.system.side(digits.saturating_sub(3));
                    start.is_none_or(|start| start >= side.max(256))
                }
                _ => true,
            })
    }

    /// Mends the answers, of which there must be one for every need, at most `rounds` times.
    pub fn mend(&mut self, rounds: usize, effort: u64) -> Result<Mended, Stop> {
        let mut open = Mended::Open(None, None);
        let work = self.arena.sets.work;
        work.attempt(effort, || {
            for _ in 0..rounds {
                let before = self.answers.clone();
                open = self.mend_once()?;
                if self.answers == before {
                    break;
                }
            }
            Ok(())
        })?;
        Ok(open)
    }

    fn mend_once(&mut self) -> Result<Mended, Stop> {
        let (arena, sets, claim) = (self.arena, self.arena.sets, self.claim);
        let (mut errors, mut broken) = (Vec::new(), Vec::new());
        for (group, needs) in arena.needs.groups.iter().enumerate() {
            for need in needs.clone() {
                let found = arena.errors(need, &self.answers, &self.domains[need])?;
                self.standings[group].multiples = found.multiples;
                broken.push(sets.exists(&found.set, &[VALUE])?);
                errors.push(found.set);
            }
        }
        if broken.iter().all(Set::is_empty) {
            self.standings
                .iter_mut()
                .for_each(|standing| standing.broken = None);
            return Ok(Mended::Solved);
        }
        let Some([unsound, waiting]) = arena.leading_to(&broken)? else {
            return Ok(Mended::Open(None, None));
        };

        let (decider, variables) = (&arena.decider, arguments(claim.variables.len()));
        let is_unsound = |need: usize, values: &[Sum]| decider.apply(&unsound[need], values);
        let unsettled = decider.set_on(&variables, arena.asks(claim, 1, &is_unsound)?)?;
        let answers = &|rule: &str, question| arena.answer(&self.answers, rule, question);
        let holds = claim.hypothesis.clone().implies(claim.conclusion.clone());
        let fails =
            match (Translator { decider, answers }).formula(&holds, &scope(&claim.variables)) {
                Err(Stop::Beyond(_)) => Logic::FALSE,
                holds => holds?.negated(),
            };
        let fails = sets.minus(&decider.set_on(&variables, fails)?, &unsettled)?;
        let (fails, unsettled) = (
            sets.least(&fails, &variables)?,
            sets.least(&unsettled, &variables)?,
        );
        if unsettled.is_none() || fails.is_some() && fails < unsettled {
            let sound = |(domain, unsound)| sets.minus(domain, unsound);
            self.domains = self
                .domains
                .iter()
                .zip(&unsound)
                .map(sound)
                .collect::<Result<_, _>>()?;
            return Ok(fails.map_or(Mended::Solved, Mended::False));
        }

        for (need, errors) in errors.iter().enumerate() {
            let lowest = sets.minus(errors, &waiting[need])?;
            if let Some(answer) = &mut self.answers[need] {
                *answer = sets.differ(answer, &lowest)?;
            }
        }
        Ok(Mended::Open(unsettled, fails))
    }
}

/// The first of `variables` are at most `point`, in lexicographic order.
pub fn up_to(variables: &[String], point: &[u64]) -> Result<Formula, Stop> {
    (variables.iter().zip(point).rev()).try_fold(Formula::TRUE, |later, (name, &value)| {
        let (name, value) = (
            Term::var(name),
            Term::Int(value.try_into().map_err(|_| Stop::Work)?),
        );
        let equal = Formula::And(vec![Formula::Eq(name.clone(), value.clone()), later]);
        Ok(Formula::Or(vec![Formula::Lt(name, value), equal]))
    })
}
