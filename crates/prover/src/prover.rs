//! Builds certificates, has them checked, and remembers the games among them.

use std::sync::{Arc, Mutex, OnceLock, PoisonError, RwLock, TryLockError};
use std::time::Duration;

use foldhash::HashMap;
use modnim_checker::{CheckError, Checker, Family, Limits, Linear, Subject, Theorem};
use modnim_solver::{Budget, Convention, Question, Undecided};

use crate::automaton::Numbering;
use crate::certificate::{self, Class, Heading, Reduction};
use crate::checking::within;
use crate::concrete::{Effort, cheapest};
use crate::family::{self, Divided, constant};
use crate::fixed::{Reach, as_shown};
use crate::laps::{self, OneWay};
use crate::stop::Stop;
use crate::words::{self, TwoWay};
use crate::{FixedSteps, Unproved, opening, same};

/// The checker solves boards up to this size from the definition, if they have few enough steps.
const SMALL_BOARD: u64 = 16;
const MOST_STEPS_ON_A_SMALL_BOARD: usize = 9;

/// A theorem, and the certificate from which the checker made it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Proof {
    /// What is proved.
    pub theorem: Arc<Theorem>,
    /// The text of the certificate.
    pub certificate: String,
    /// If some residue classes were out of reach, why the first of them was.
    pub gap: Option<Unproved>,
}

/// Proves theorems. It builds and checks the automata of each set of steps once, and may be
/// shared between threads. It starts no thread of its own.
#[derive(Default)]
pub struct Prover {
    checker: Checker,
    reach: Reach,
    games: RwLock<HashMap<FixedSteps, Arc<Slot>>>,
}

#[derive(Default)]
struct Slot {
    building: Mutex<()>,
    solved: OnceLock<Solved>,
}

#[derive(Clone)]
struct Solved {
    line: Arc<str>,
    theorem: Arc<Theorem>,
}

impl Prover {
    /// A prover that also tries the steps that it is not known to settle, which the default one
    /// refuses at once. It may never finish, so give it a budget with a deadline.
    pub fn for_any_steps() -> Self {
        Prover {
            reach: Reach::Any,
            ..Prover::default()
        }
    }

    /// Settles `subject` for every value of the parameter from `from` up, or for the residue
    /// classes that are within reach if there are any.
    pub fn prove(
        &self,
        subject: &Subject,
        parameter_name: &str,
        from: i64,
        budget: &Budget,
    ) -> Result<Proof, Unproved> {
        let outcome = |convention| Some(Question::Outcome(convention));
        let (question, families) = match subject {
            Subject::Outcome(family) => (outcome(Convention::Normal), vec![family]),
            Subject::MisereOutcome(family) => (outcome(Convention::Misere), vec![family]),
            Subject::Grundy(family) => (Some(Question::Grundy), vec![family]),
            Subject::Same(left, right) => (None, vec![left, right]),
            Subject::After(start, index) => {
                let proof = self.prove(start, parameter_name, from, budget)?;
                return opening::prove(proof, *index, parameter_name, &self.checker, budget);
            }
            _ => return Err(family::too_large("there is no method for this question")),
        };
        for family in &families {
            if family.size.slope < 0 || family::at(family.size, from) < 1 {
                return Err(Unproved::NoBoard);
            } else if family.steps.len() > 64 {
                return Err(family::too_large("a family may have at most 64 steps"));
            }
        }

        let mut games = Numbering::default();
        let classes = match question {
            None => same::classes(families[0], families[1])?,
            Some(question) => {
                let modulus = family::modulus(families[0])?;
                let mut classes = Vec::new();
                for residue in 0..modulus {
                    let class = Divided::new(families[0], modulus, residue)?;
                    classes.push(match self.settle(&class, question, budget) {
                        Err(why @ (Unproved::Undecided(_) | Unproved::Stopped { .. })) => {
                            return Err(why);
                        }
                        settled => settled.map(|(line, reduction)| Class::Game {
                            game: games.of(line) as usize,
                            reduction,
                        }),
                    });
                }
                classes
            }
        };
        let gap = classes
            .iter()
            .find_map(|class| class.as_ref().err().cloned());
        if let Some(why) = gap.as_ref().filter(|_| classes.iter().all(Result::is_err)) {
            return Err(why.clone());
        }

        let classes = classes
            .into_iter()
            .map(|class| class.unwrap_or(Class::Open));
        let heading = Heading {
            parameter: parameter_name,
            from,
            question,
            families,
        };
        let games: Vec<&str> = games.keys.iter().map(|line| &**line).collect();
        let certificate = heading.certificate(&classes.collect::<Vec<_>>(), &games);
        Ok(Proof {
            theorem: self.check(&certificate, budget)?,
            certificate,
            gap,
        })
    }

    /// The theorem that [`Prover::classify`] has already made for `fixed`, if any.
    pub fn known(&self, fixed: &FixedSteps) -> Option<Arc<Theorem>> {
        let games = self.games.read().unwrap_or_else(PoisonError::into_inner);
        Some(Arc::clone(&games.get(fixed)?.solved.get()?.theorem))
    }

    /// Settles Γ(`fixed`; n) for every n ≥ 1.
    pub fn classify(&self, fixed: &FixedSteps, budget: &Budget) -> Result<Arc<Theorem>, Unproved> {
        Ok(self.solve(fixed, budget)?.theorem)
    }

    /// The line of the game that `class` comes down to, and how.
    fn settle(
        &self,
        class: &Divided,
        question: Question,
        budget: &Budget,
    ) -> Result<(Arc<str>, Reduction), Unproved> {
        budget.check()?;
        let mut images = class.candidate()?;
        if let Some((steps, size)) = class.single_game() {
            let mut set: Vec<i64> = images.iter().copied().filter(|&step| step != 0).collect();
            set.sort_unstable();
            set.dedup();
            if size <= SMALL_BOARD && set.len() <= MOST_STEPS_ON_A_SMALL_BOARD {
                let line = certificate::unproved_game(question, &set);
                return Ok((line.into(), class.reduction(images)?));
            } else if let Some((_, small)) = cheapest(&steps, size, question, Effort::CHEAP) {
                images = small.to_vec();
            } else if FixedSteps::within_reach(&images, question).is_none() {
                // One game is not worth an attempt that may take the time of all the other classes.
                let reach = "on a board of one size, only the sets that are known to be within reach are tried";
                return Err(Unproved::TooWide {
                    steps: as_shown(&images),
                    reach,
                    needs_a_deadline: false,
                });
            }
        }
        // A family with no fixed steps at all is told so, however wide the candidate is.
        let images = class.reduction(images)?.images;
        let (fixed, sign) = FixedSteps::new(&images, question, self.reach)?;
        let reduction = class.reduction(images.iter().map(|image| sign * image).collect())?;
        Ok((self.solve(&fixed, budget)?.line, reduction))
    }

    fn solve(&self, fixed: &FixedSteps, budget: &Budget) -> Result<Solved, Unproved> {
        let mut games = self.games.write().unwrap_or_else(PoisonError::into_inner);
        let slot = Arc::clone(games.entry(*fixed).or_default());
        drop(games);
        // Another thread may be building this game. Wait for it, but only within our own budget.
        let _turn = loop {
            match slot.building.try_lock() {
                Ok(turn) => break turn,
                Err(TryLockError::Poisoned(turn)) => break turn.into_inner(),
                Err(TryLockError::WouldBlock) => budget.check()?,
            }
            std::thread::sleep(Duration::from_millis(1));
        };
        if let Some(solved) = slot.solved.get() {
            return Ok(solved.clone());
        }
        let line = build(fixed, budget).map_err(|stop| stopped(fixed, stop.why, stop.place()))?;
        let theorem = match self.check(&classification(fixed, &line), budget) {
            Err(Unproved::Undecided(why)) => Err(stopped(fixed, why, "in the checker".to_owned())),
            verdict => verdict,
        }?;
        let line = line.into();
        Ok(slot.solved.get_or_init(|| Solved { line, theorem }).clone())
    }

    fn check(&self, certificate: &str, budget: &Budget) -> Result<Arc<Theorem>, Unproved> {
        let wanted = certificate.len().saturating_mul(256).max(16 << 20);
        let check = |limits: &Limits| self.checker.check(certificate, limits);
        let verdict = within(budget, wanted, &check, |error| {
            *error == CheckError::OutOfMemory
        })?;
        verdict.map(Arc::new).map_err(Unproved::Refused)
    }
}

/// The line of a certificate that settles `fixed`.
fn build(fixed: &FixedSteps, budget: &Budget) -> Result<String, Stop> {
    let (question, steps) = (fixed.question, fixed.steps());
    Ok(if fixed.runs_in_laps() {
        let game = OneWay::new(question, &steps);
        certificate::laps_game(&game, &laps::prove(&game, budget)?, budget)?
    } else {
        let game = TwoWay { question, steps };
        certificate::words_game(&game, &words::prove(&game, budget)?, budget)?
    })
}

/// A set that is known needs only higher limits. Of any other, the `place` shows how far off it is.
fn stopped(fixed: &FixedSteps, why: Undecided, place: String) -> Unproved {
    if fixed.is_known() || why == Undecided::Interrupted {
        return why.into();
    }
    let steps = fixed.steps();
    Unproved::Stopped { steps, place, why }
}

/// The certificate for Γ(`fixed`; n) from n = 1, given its game's line.
fn classification(fixed: &FixedSteps, line: &str) -> String {
    let family = Family {
        steps: fixed.steps().into_iter().map(constant).collect(),
        size: Linear {
            slope: 1,
            offset: 0,
        },
    };
    let reduction = Reduction {
        divisor: constant(1),
        multiplier: constant(1),
        inverse: constant(1),
        images: fixed.steps(),
    };
    let heading = Heading {
        parameter: "n",
        from: 1,
        question: Some(fixed.question),
        families: vec![&family],
    };
    heading.certificate(&[Class::Game { game: 0, reduction }], &[line])
}
