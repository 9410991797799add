//! The order in which things are tried, and when to give up.

use modnim_checker::Checker;
use modnim_checker::claim::{Claim, Formula, Question};

use super::arena::{Answers, Arena};
use super::automata::{Sets, Stop, System, Work};
use super::choice::systems;
use super::evidence::Finding;
use super::mend::{Mended, up_to};
use super::needs::Needs;
use super::plan::Plan;
use crate::Unproved;
use crate::parts;

/// The steps that a claim may take in all. Most are for the equation of a claim's own candidate.
pub const STEPS: u64 = 600_000_000;

/// The rounds: which plans take part, and the steps that each may spend on learning.
const ROUNDS: [(Entrants, u64); 4] = [
    (Entrants::Narrow, 1_500_000),
    (Entrants::Narrow, 12_000_000),
    (Entrants::First, 100_000_000),
    (Entrants::Wide, 12_000_000),
];

/// The steps for mending the answers of one plan.
const MENDING: u64 = 10_000_000;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Entrants {
    /// One in each system, on no more positions than the claim needs.
    Narrow,
    /// The first of those.
    First,
    /// One in each system on more positions, where that makes a difference.
    Wide,
}

/// What is to be done with the answers once the equations hold.
pub type Finish<'a> = &'a mut dyn FnMut(&Plan) -> Result<Finding, Unproved>;

pub struct Search<'a> {
    pub checker: &'a Checker,
    pub work: &'a Work<'a>,
    /// Whether the claim is already cut down, in search of a counterexample.
    pub is_slice: bool,
}

impl Search<'_> {
    /// Solves the games of `claim`, and hands them to `finish`; or else refutes the claim.
    pub fn settle(&self, claim: &Claim, finish: Finish) -> Result<Finding, Unproved> {
        let needs = Needs::new(claim)?;
        let systems = systems(claim, &needs)?;
        let has_sequence = parts::of_claim(claim).any(|part| part.sequence().is_some());
        let work = self.work;
        let arenas = systems
            .iter()
            .map(|&system| Arena::new(Sets { system, work }, &needs));
        let arenas = arenas.collect::<Result<Vec<_>, _>>()?;
        let (mut plans, mut reason, mut leads) =
            (Vec::<Option<Plan>>::new(), None, Leads::default());

        for (entrants, effort) in ROUNDS {
            if self.is_slice && entrants != Entrants::Narrow {
                break;
            }
            for (at, arena) in arenas.iter().enumerate() {
                match entrants {
                    Entrants::Narrow if at == plans.len() => {
                        let plan = arena
                            .domains(claim, 3)
                            .and_then(|domains| Plan::new(arena, claim, domains));
                        plans.push(if at == 0 {
                            Some(plan?)
                        } else {
                            possible(plan)?
                        });
                    }
                    Entrants::First if at > 0 => break,
                    Entrants::Wide => {
                        let domains = if has_sequence {
                            arena.domains(claim, 6)
                        } else {
                            arena.whole_domains()
                        };
                        let is_new = |domains: &_| {
                            plans[at].as_ref().is_none_or(|old| old.domains != *domains)
                        };
                        let plan = possible(domains)?
                            .filter(is_new)
                            .map(|new| Plan::new(arena, claim, new));
                        plans[at] = plan.map_or(Ok(None), possible)?;
                    }
                    _ => {}
                }
                if let Some(plan) = &mut plans[at] {
                    plan.advance(effort)?;
                }
                if let Some(plan) = plans[at].take_if(|plan| plan.is_solved()) {
                    match finish(&plan) {
                        Err(why @ Unproved::OutOfReach { .. }) if has_sequence => {
                            reason = Some(why)
                        }
                        finding => return finding,
                    }
                }
            }
            let is_last = entrants == Entrants::First;
            let best = plans
                .iter()
                .flatten()
                .rev()
                .filter(|plan| plan.has_answers())
                .max_by_key(|plan| plan.reach());
            if let Some(best) = best.filter(|_| !has_sequence)
                && let Some(finding) = self.mend(best, is_last, finish, &mut leads)?
            {
                return Ok(finding);
            }
            if is_last {
                reason
                    .get_or_insert_with(|| gave_up(&plans, &systems, leads.failure.take()).into());
            }
        }
        Err(reason.unwrap_or_else(|| Stop::Work.into()))
    }

    /// What can be had from the answers of `plan`, which break the equation.
    fn mend(
        &self,
        plan: &Plan,
        is_last: bool,
        finish: Finish,
        leads: &mut Leads,
    ) -> Result<Option<Finding>, Unproved> {
        let claim = plan.claim;
        let cut = |point: &[u64]| -> Result<Claim, Stop> {
            let hypothesis = Formula::And(vec![
                up_to(&claim.variables, point)?,
                claim.hypothesis.clone(),
            ]);
            Ok(Claim {
                hypothesis,
                ..claim.clone()
            })
        };
        // What holds of a part says nothing of the whole.
        let refuted = |finding| match finding {
            Ok(Finding::Holds(_)) | Err(Unproved::OutOfReach { .. }) => Ok(None),
            finding => finding.map(Some),
        };
        if is_last || leads.mended != plan.answers {
            leads.mended.clone_from(&plan.answers);
            let mut plan = plan.clone();
            let (rounds, effort) = match (plan.is_broken_far_out(), is_last) {
                (true, false) => (24, 6 * MENDING),
                (_, true) => (24, MENDING),
                (false, false) => (1, MENDING / 4),
            };
            match plan.mend(rounds, effort)? {
                Mended::Solved => return finish(&plan).map(Some),
                Mended::False(point) => return refuted(plan.check(&cut(&point)?, self.checker)),
                Mended::Open(unsettled, failure) => {
                    (leads.unsettled, leads.failure) = (unsettled, failure)
                }
            }
        }
        // With its first variable bounded, the game may be one that can be solved.
        let lead = leads
            .failure
            .as_ref()
            .or(leads.unsettled.as_ref().filter(|_| is_last));
        let Some(&[bound, _, ..]) = lead.map(Vec::as_slice).filter(|_| !self.is_slice) else {
            return Ok(None);
        };
        if leads.sliced.replace(bound) == Some(bound) {
            return Ok(None);
        }
        let (slice, search) = (
            cut(&[bound])?,
            Search {
                is_slice: true,
                ..*self
            },
        );
        let finish = &mut |plan: &Plan| plan.check(&slice, self.checker);
        refuted(
            self.work
                .at_most(4 * MENDING, || search.settle(&slice, finish)),
        )
    }
}

/// What mending has shown so far.
#[derive(Default)]
struct Leads {
    mended: Answers,
    /// The first point of the claim that those answers do not settle.
    unsettled: Option<Vec<u64>>,
    /// A later one, at which they refute it.
    failure: Option<Vec<u64>>,
    /// The last bound that was tried on the first variable.
    sliced: Option<u64>,
}

/// Only the user's limits end the search.
fn possible<T>(result: Result<T, Stop>) -> Result<Option<T>, Stop> {
    match result {
        Err(stop @ Stop::Budget(_)) => Err(stop),
        other => Ok(other.ok()),
    }
}

fn gave_up(plans: &[Option<Plan>], systems: &[System], failure: Option<Vec<u64>>) -> Stop {
    let stuck = |plan: &Plan| {
        let group = plan
            .standings
            .iter()
            .take_while(|standing| standing.broken.is_none())
            .count();
        let progress = plan.progress.get(group)?;
        Some((
            group,
            *progress.states.last()?,
            plan.arena.sets.system.side(progress.length)?,
        ))
    };
    let Some((plan, (group, states, side))) = plans
        .iter()
        .flatten()
        .find_map(|plan| Some((plan, stuck(plan)?)))
    else {
        return Stop::Work;
    };
    let need = &plan.arena.needs.all[plan.arena.needs.groups[group].start];
    let answer = match need.question {
        Question::Normal => "P-positions",
        Question::Misere => "misère P-positions",
        Question::Grundy => "Grundy values",
    };
    let mut tried: Vec<String> = systems.iter().map(System::to_string).collect();
    let last = tried.pop().unwrap_or_default();
    let tried = if tried.is_empty() {
        last
    } else {
        format!("{} or {last}", tried.join(", "))
    };
    let mut reason = format!(
        "no automaton was found for the {answer} of {} in {tried}; the last guess in {}, from the positions with numbers below {side}, had {states} states",
        need.rule.name, plan.arena.sets.system
    );
    if let Some(point) = failure {
        let values = plan
            .claim
            .variables
            .iter()
            .zip(point)
            .map(|(name, value)| format!("{name} = {value}"));
        reason += &format!(
            ". The claim seems to fail at {}, which has not been checked",
            values.collect::<Vec<_>>().join(", ")
        );
    }
    Stop::Beyond(reason)
}

impl From<Stop> for Unproved {
    fn from(stop: Stop) -> Self {
        match stop {
            Stop::Budget(why) => why.into(),
            Stop::Beyond(reason) => Unproved::OutOfReach { reason },
            Stop::Work => Unproved::OutOfReach {
                reason: "the automata for the claim and its rules grow too large".into(),
            },
        }
    }
}
