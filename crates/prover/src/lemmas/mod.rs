//! Settles claims about Kotzig's Nim by tubes and pairings, in any number of variables.
//!
//! The checker is shown the lemmas so far, and names the least point at which they fall short. The
//! next lemma is one that helps there.
//!
//! | file | job |
//! | --- | --- |
//! | `chart.rs`, `concrete.rs` | the tube of a family, and of one game |
//! | `tubes.rs`, `guards.rs`, `memory.rs` | what the check of a tube or of a strategy needs |
//! | `pairing.rs`, `arithmetic.rs` | the other lemmas |

mod arithmetic;
mod chart;
mod concrete;
mod guards;
mod memory;
mod pairing;
mod tubes;

use std::time::Duration;

use modnim_checker::claim::{
    Argument, Asked, Chart, Claim, Evidence, Formula, Lemma, Lemmas, Question, Term,
};
use modnim_checker::{Certified, CheckError, Checker, Limits, Refusal};
use modnim_solver::{Budget, Convention};
use num_integer::Integer;

pub use chart::Shape;
pub use concrete::{Member, member};
pub use tubes::{Kind, Solved, Tubes};

use crate::checking::within;
use crate::parts::{self, Part};
use crate::{FixedSteps, Unproved};

/// The most lemmas of a kind that may never suffice: those on single numbers, and pairings.
const MOST_SPECIAL: usize = 12;
const NO_TUBE: Unproved = Unproved::NoReduction {
    reason: "no pairing wins every board, and the size is no small combination of the steps, which would make the board a tube",
};
const NO_LEMMA: Unproved = Unproved::NoReduction {
    reason: "tubes and pairings follow only the start of Kotzig's Nim, with linear steps and size, and one `gcd`, all outside any `all` or `any` over a range that grows",
};
/// Laps that take no longer are preferred, since their certificates also hold the openings.
const QUICK: Duration = Duration::from_secs(20);
const MOST_LEMMAS: usize = 1024;
/// Boards that need a tube each get them this many at a time.
const BATCH: usize = 64;

/// What became of a claim.
#[derive(Debug)]
pub enum Finding {
    /// The checker's token, and what it was shown.
    Holds(Box<(Certified, Evidence)>),
    /// The least counterexample.
    False(Vec<u128>),
}

/// Fixed steps whose tube is not known to be within reach are better left to the laps of version 1, which have
/// more ways to save work.
fn is_left_to_laps(shape: &Shape, steps: &[Term], names: &[String], question: Question) -> bool {
    let is_fixed = shape.width == 1 || steps.iter().all(|step| matches!(step, Term::Int(_)));
    is_fixed && names.len() <= 1 && !shape.is_known(question)
}

/// The pair of the narrowest tube that Γ(`steps`; `size`) is, with that tube, if it is worth a try.
pub fn tube_of(
    steps: &[Term],
    size: &Term,
    names: &[String],
    question: Question,
) -> Option<([Term; 2], Chart, Shape)> {
    let pair = chart::best_pair(steps, size, names)?;
    let (chart, shape) = chart::of_family(steps, size, &pair, names)?;
    (!is_left_to_laps(&shape, steps, names, question)).then_some((pair, chart, shape))
}

/// Whether lemmas may settle a claim in one variable at once, where laps would take long.
pub fn come_first(claim: &Claim) -> bool {
    let names = &claim.variables;
    let is_better = |about: &Asked| {
        let (Asked::Value(question, _), (steps, size)) = (about, about.board()?) else {
            return None;
        };
        let (_, shape) =
            chart::of_family(steps, size, &chart::best_pair(steps, size, names)?, names)?;
        let rings = Vec::from_iter(shape.moves.iter().map(|it| i64::from(it[0])));
        let asked = match question {
            Question::Normal => modnim_solver::Question::Outcome(Convention::Normal),
            Question::Misere => modnim_solver::Question::Outcome(Convention::Misere),
            Question::Grundy => modnim_solver::Question::Grundy,
        };
        let laps = FixedSteps::within_reach(&rings, asked).map(|(fixed, _)| fixed.cost());
        let pairs = || (1..=16).any(|t| pairing::find(about, names, &[t]).is_some());
        Some(laps.is_none_or(|cost| cost > QUICK) && (shape.is_known(*question) || pairs()))
    };
    questions(claim)
        .iter()
        .any(|about| is_better(about) == Some(true))
}

fn questions(claim: &Claim) -> Vec<Asked> {
    let mut all = Vec::new();
    for part in parts::of_claim(claim) {
        let asked = match (part, part.game()) {
            (Part::Formula(Formula::Wins(strategy)), _) => Asked::Wins((**strategy).clone()),
            (_, Some((game, question))) => Asked::Value(question, game.clone()),
            _ => continue,
        };
        all.extend((!all.contains(&asked)).then_some(asked));
    }
    all
}

/// The arguments of the claim's `gcd`, or else the pair that suits its first game.
fn pair(claim: &Claim, asked: &[Asked]) -> [Term; 2] {
    let of_gcd = parts::of_claim(claim).find_map(|part| match part {
        Part::Term(Term::Gcd(x, y) | Term::Reduced(x, y)) => Some([(**x).clone(), (**y).clone()]),
        _ => None,
    });
    let mut boards = asked
        .iter()
        .filter(|it| matches!(it, Asked::Value(..)))
        .filter_map(Asked::board);
    let of_game =
        || boards.find_map(|(steps, size)| chart::best_pair(steps, size, &claim.variables));
    of_gcd
        .or_else(of_game)
        .unwrap_or([Term::Int(1), Term::Int(1)])
}

/// Proves `claim` or finds its least counterexample. Without `tubes`, it uses only pairings.
pub fn prove(
    claim: &Claim,
    tubes: Option<&Tubes>,
    checker: &Checker,
    budget: &Budget,
) -> Result<Finding, Unproved> {
    let asked = questions(claim);
    let mut search = Search {
        claim,
        tubes,
        checker,
        budget,
        evidence: Lemmas {
            pair: pair(claim, &asked),
            lemmas: Vec::new(),
        },
    };
    let candidates = arithmetic::candidates(claim, &search.evidence.pair);
    loop {
        let argument = Argument {
            claim: claim.clone(),
            evidence: Evidence::Lemmas(search.evidence.clone()),
        };
        let check = |limits: &Limits| checker.check_argument(&argument, &[], limits);
        let is_short = |it: &Refusal| *it == Refusal::Check(CheckError::OutOfMemory);
        let values = match within(budget, 64 << 20, &check, is_short)? {
            Ok(certified) => return Ok(Finding::Holds((certified, argument.evidence).into())),
            Err(Refusal::False { values, .. }) => return Ok(Finding::False(values)),
            Err(Refusal::Open { values, .. }) => values,
            Err(Refusal::OutOfReach { .. }) if search.evidence.lemmas.is_empty() => {
                return Err(NO_LEMMA);
            }
            Err(Refusal::OutOfReach { reason, .. }) => return Err(Unproved::OutOfReach { reason }),
            Err(Refusal::Check(error)) => return Err(Unproved::Refused(error)),
            Err(refusal) => return Err(Unproved::Disputed(refusal.to_string())),
        };
        let (point, allowed) = values.split_at(claim.variables.len());
        let mut more = Vec::from_iter(search.on_the_pair(&candidates, point, allowed));
        let mut failure = None;
        for about in asked.iter().filter(|_| more.is_empty()).collect::<Vec<_>>() {
            match search.on_a_game(about, point) {
                Ok(lemmas) => more.extend(lemmas),
                Err(why @ (Unproved::OutOfReach { .. } | Unproved::NoReduction { .. })) => {
                    failure = failure.or(Some(why))
                }
                Err(why) => return Err(why),
            }
        }
        let lemmas = &mut search.evidence.lemmas;
        more.retain(|lemma| !lemmas.contains(lemma));
        let is_stuck = more.is_empty();
        lemmas.extend(more);
        let is_special =
            |it: &&Lemma| !matches!(it, Lemma::Tube { .. }) && !candidates.contains(it);
        if is_stuck
            || lemmas.iter().filter(is_special).count() > MOST_SPECIAL
            || lemmas.len() > MOST_LEMMAS
        {
            return Err(failure.unwrap_or_else(|| Unproved::OutOfReach {
                reason:
                    "no finite list of tubes, pairings and facts on `gcd` was found that settles it"
                        .into(),
            }));
        }
    }
}

struct Search<'a> {
    claim: &'a Claim,
    tubes: Option<&'a Tubes>,
    checker: &'a Checker,
    budget: &'a Budget,
    evidence: Lemmas,
}

impl Search<'_> {
    /// x and y at `point`, if lemmas speak of them there.
    fn pair_at(&self, point: &[u128]) -> Option<[i128; 2]> {
        let value = |term: &Term| {
            term.linear_value(&self.claim.variables, point)
                .filter(|&it| it >= 0)
        };
        let [x, y] = self.evidence.pair.each_ref().map(value);
        Some([x?, y?].map(i128::from)).filter(|&it| it != [0, 0])
    }

    /// A lemma against the g, X and Y that are `allowed` so far, if they are not the true ones.
    fn on_the_pair(&self, candidates: &[Lemma], point: &[u128], allowed: &[u128]) -> Option<Lemma> {
        let small = |&it: &u128| i64::try_from(it).ok().map(i128::from);
        let allowed: Vec<i128> = allowed.iter().map(small).collect::<Option<_>>()?;
        arithmetic::against(candidates, self.pair_at(point)?, allowed.try_into().ok()?)
    }

    /// Lemmas that answer `about` at `point`.
    fn on_a_game(&self, about: &Asked, point: &[u128]) -> Result<Vec<Lemma>, Unproved> {
        let pairing = pairing::find(about, &self.claim.variables, point);
        if let Some((lemma, true)) = pairing {
            return Ok(vec![lemma]);
        }
        match (self.by_tubes(about, point), pairing) {
            (Err(Unproved::OutOfReach { .. } | Unproved::NoReduction { .. }), Some((lemma, _))) => {
                Ok(vec![lemma])
            }
            (lemmas, _) => lemmas,
        }
    }

    fn by_tubes(&self, about: &Asked, point: &[u128]) -> Result<Vec<Lemma>, Unproved> {
        let (tubes, names) = (self.tubes.ok_or(NO_TUBE)?, &self.claim.variables);
        let (steps, size) = about.board().ok_or(NO_TUBE)?;
        let lemma = |chart, solved: Solved| Lemma::Tube {
            about: about.clone(),
            chart,
            tube: solved.0.clone().into(),
        };
        match about {
            Asked::Wins(strategy) => {
                let mut size = size
                    .linear_value(names, point)
                    .filter(|&it| it > 0)
                    .ok_or(NO_TUBE)?;
                let mut lemmas = Vec::new();
                loop {
                    let solved =
                        tubes.play(strategy, size, self.claim, self.checker, self.budget)?;
                    let (lengths, wins) = (solved.0.lengths, solved.1.value(size));
                    lemmas.push(lemma(None, solved));
                    if lengths.to != Some(size) || wins != Some(1) || lemmas.len() == BATCH {
                        return Ok(lemmas);
                    }
                    size = size.saturating_add(lengths.by.into());
                }
            }
            Asked::Value(question, _) => {
                let (chart, shape) =
                    chart::of_family(steps, size, &self.evidence.pair, names).ok_or(NO_TUBE)?;
                if is_left_to_laps(&shape, steps, names, *question) {
                    return Err(NO_TUBE);
                }
                let [x, y] = self.pair_at(point).ok_or(NO_TUBE)?;
                let along = i128::from(chart.along[0]) * x + i128::from(chart.along[1]) * y;
                let twist = (along / x.gcd(&y)).rem_euclid(shape.width.into()) as u8;
                let solved = tubes.solve(
                    &Kind {
                        shape,
                        twist,
                        question: *question,
                    },
                    self.checker,
                    self.budget,
                )?;
                Ok(vec![lemma(Some(chart), solved)])
            }
            _ => Err(NO_TUBE),
        }
    }
}
