//! The order in which things are tried, and when to give up.

use modnim_checker::Checker;
use modnim_checker::claim::{Claim, Formula, Question};

use super::arena::Arena;
use super::automata::{Sets, Stop, System, Work};
use super::choice::systems;
use super::evidence::Finding;
use super::mend::{Mended, up_to};
use super::needs::Needs;
use super::parts;
use super::plan::Plan;
use crate::Unproved;

/// The steps that a claim may take in all. Most are for the equation of a claim's own candidate.
pub const STEPS: u64 = 600_000_000;

/// The steps for learning in each round, and how many of the plans get them.
const ROUNDS: [(u64, usize); 3] = [
    (1_500_000, usize::MAX),
    (12_000_000, usize::MAX),
    (100_000_000, 1),
];

/// The steps for mending the answers of one plan.
const MENDING: u64 = 10_000_000;

/// What is to be done with the answers once the equations hold.
pub type Finish<'a> = &'a mut dyn FnMut(&Plan) -> Result<Finding, Unproved>;

pub struct Search<'a> {
    pub checker: &'a Checker,
    pub work: &'a Work<'a>,
}

impl Search<'_> {
    /// Solves the games of `claim`, and hands them to `finish`; or else refutes the claim.
    /// `is_slice` says that the claim is already cut down in search of a counterexample.
    pub fn settle(
        &self,
        claim: &Claim,
        is_slice: bool,
        finish: Finish,
    ) -> Result<Finding, Unproved> {
        let needs = Needs::new(claim)?;
        let systems = systems(claim, &needs)?;
        let arena = |&system| {
            Arena::new(
                Sets {
                    system,
                    work: self.work,
                },
                &needs,
            )
        };
        let arenas = systems.iter().map(arena).collect::<Result<Vec<_>, _>>()?;
        // A period shows within a few times the longest move, or so one hopes. Other claims can
        // be easier to learn on all positions than on those that they ask about.
        let has_sequence = parts::of_claim(claim).any(|part| part.sequence().is_some());
        let spans = if has_sequence {
            [Some(3), Some(6)]
        } else {
            [Some(1), None]
        };
        let mut ways = spans
            .into_iter()
            .flat_map(|spans| arenas.iter().map(move |arena| (arena, spans)));
        let (mut plans, mut refusal, mut failure): (Vec<Plan>, _, _) = (Vec::new(), None, None);

        for (round, (effort, most)) in
            ROUNDS
                .into_iter()
                .enumerate()
                .take(if is_slice { 2 } else { 3 })
        {
            let mut at = 0;
            while at < most {
                if at == plans.len() {
                    let Some((arena, spans)) = ways.next() else {
                        break;
                    };
                    let domains = spans.map_or_else(
                        || arena.whole_domains(),
                        |spans| arena.domains(claim, spans),
                    );
                    let is_new = |domains: &_| {
                        !plans
                            .iter()
                            .any(|old| std::ptr::eq(old.arena, arena) && old.domains == *domains)
                    };
                    match domains.and_then(|domains| {
                        is_new(&domains)
                            .then(|| Plan::new(arena, claim, domains))
                            .transpose()
                    }) {
                        Ok(plan) => plans.extend(plan),
                        Err(stop) if plans.is_empty() || matches!(stop, Stop::Budget(_)) => {
                            return Err(stop.into());
                        }
                        Err(_) => {}
                    }
                    continue;
                }
                plans[at].advance(effort)?;
                if !plans[at].is_solved() {
                    at += 1;
                    continue;
                }
                match finish(&plans.remove(at)) {
                    Err(why @ Unproved::OutOfReach { .. }) if has_sequence => refusal = Some(why),
                    finding => return finding,
                }
            }
            // Mend the answers that hold furthest out.
            let reach = |plan: &&Plan| {
                let digits = plan
                    .standings
                    .iter()
                    .filter_map(|standing| standing.broken)
                    .min();
                plan.arena
                    .sets
                    .system
                    .side(digits.unwrap_or(0))
                    .unwrap_or(u64::MAX)
            };
            let best = plans
                .iter()
                .rev()
                .filter(|plan| plan.has_answers())
                .max_by_key(reach);
            if let Some(best) = best.filter(|_| !has_sequence)
                && let Some(finding) =
                    self.mend(best.clone(), is_slice || round == 2, finish, &mut failure)?
            {
                return Ok(finding);
            }
        }
        Err(refusal.unwrap_or_else(|| gave_up(&plans, &systems, failure).into()))
    }

    fn mend(
        &self,
        mut plan: Plan,
        is_last: bool,
        finish: Finish,
        failure: &mut Option<Vec<u64>>,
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
        match plan.mend(MENDING)? {
            Mended::Solved => finish(&plan).map(Some),
            Mended::False(point) => refuted(plan.check(&cut(&point)?, self.checker)),
            Mended::Open(unsettled, fails) => {
                failure.clone_from(&fails);
                match fails.or(unsettled) {
                    // With its first variable bounded, the game may be one that can be solved.
                    Some(point) if !is_last && point.len() > 1 => {
                        let slice = cut(&point[..1])?;
                        let finish = &mut |plan: &Plan| plan.check(&slice, self.checker);
                        refuted(
                            self.work
                                .at_most(2 * MENDING, || self.settle(&slice, true, finish)),
                        )
                    }
                    _ => Ok(None),
                }
            }
        }
    }
}

fn gave_up(plans: &[Plan], systems: &[System], failure: Option<Vec<u64>>) -> Stop {
    let Some((plan, (need, states, side))) =
        plans.iter().find_map(|plan| Some((plan, plan.last_guess?)))
    else {
        return Stop::Work;
    };
    let need = &plan.arena.needs.all[need];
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
