//! Finds the evidence for a claim, and has it checked. Nothing here has to be trusted.

mod shape;

use std::sync::{Arc, Mutex};

use foldhash::HashMap;
use modnim_checker::claim::{
    Claim, Formula, Game, HeapGame, Question, Rule, Sequence, Term, Window,
};
use modnim_checker::{
    Checker, Limits, Periodicity, Refusal, Subject, TubeValues, check_period, check_window,
};
use modnim_language::{
    Accepted, Decision, Method, Proved, Repeats, by_periods, kotzig_subject, questions,
    within_budget,
};
use modnim_prover::lemmas::{self, Kind, Tubes};
use modnim_prover::numerals::{self, Finding};
use modnim_prover::{Prover, Unproved, windows};
use modnim_solver::{Budget, Undecided};

use crate::keeper::Keeper;
use crate::lock;

/// How many results of each kind are kept, and how many bytes of certificates.
const MOST_KEPT: usize = 1 << 12;
const MOST_BYTES: usize = 256 << 20;

/// A result, or why there is none. The outer error is a limit, and is not worth keeping.
type Attempt<T> = Result<Result<T, String>, Undecided>;
type WithCertificate = (Proved, Arc<str>);
type Kept<K, T> = Mutex<HashMap<K, T>>;

/// The provers and the checker, with what they have found so far.
#[derive(Default)]
pub struct Proofs {
    checker: Checker,
    /// By subject and least parameter.
    theorems: Kept<(Subject, i64), Result<WithCertificate, String>>,
    windows: Kept<(HeapGame, Question), Result<Window, String>>,
    decisions: Kept<(Claim, Method), Decision>,
    pub(crate) prover: Prover,
    pub(crate) tubes: Tubes,
    pub(crate) keeper: Arc<Keeper>,
}

fn attempt<T>(result: Result<T, Unproved>) -> Attempt<T> {
    match result {
        Err(Unproved::Undecided(why)) => Err(why),
        result => Ok(result.map_err(|why| why.to_string())),
    }
}

/// What `work` gives for `key`, done only once unless two threads ask at the same time.
fn kept<K: Eq + std::hash::Hash, T: Clone>(
    known: &Kept<K, T>,
    key: K,
    work: impl FnOnce() -> Result<T, Undecided>,
) -> Result<T, Undecided> {
    if let Some(found) = lock(known).get(&key) {
        return Ok(found.clone());
    }
    let found = work()?;
    let mut known = lock(known);
    if known.len() == MOST_KEPT {
        known.clear();
    }
    known.insert(key, found.clone());
    Ok(found)
}

impl Proofs {
    /// The checker, with the windows that it has accepted.
    pub fn checker(&self) -> &Checker {
        &self.checker
    }

    pub(crate) fn theorem(
        &self,
        subject: &Subject,
        from: i64,
        budget: &Budget,
    ) -> Attempt<WithCertificate> {
        kept(&self.theorems, (subject.clone(), from), || {
            let proof = attempt(self.prover.prove(subject, "n", from, budget))?;
            let mut theorems = lock(&self.theorems);
            if theorems
                .values()
                .flatten()
                .map(|(_, text)| text.len())
                .sum::<usize>()
                > MOST_BYTES
            {
                theorems.clear();
            }
            Ok(proof.map(|proof| {
                let (theorem, gap) = (proof.theorem, proof.gap.map(|why| why.to_string()));
                (Proved { theorem, gap }, proof.certificate.into())
            }))
        })
    }

    pub(crate) fn decide(
        &self,
        claim: &Claim,
        method: Method,
        budget: &Budget,
    ) -> Result<Decision, Undecided> {
        kept(&self.decisions, (claim.clone(), method), || match method {
            Method::Numerals => self.by_numerals(claim, budget),
            Method::Lemmas => self.by_lemmas(claim, budget),
            _ if lemmas::come_first(claim) => match self.by_lemmas(claim, budget)? {
                Decision::Unsuited(_) | Decision::OutOfReach(_) => self.by_periods(claim, budget),
                settled => Ok(settled),
            },
            _ => self.by_periods(claim, budget),
        })
    }

    /// The values of a tube, which the checker has found.
    pub fn tube(&self, kind: &Kind, budget: &Budget) -> Result<Arc<TubeValues>, Unproved> {
        Ok(self.tubes.solve(kind, &self.checker, budget)?.1.clone())
    }

    fn by_lemmas(&self, claim: &Claim, budget: &Budget) -> Result<Decision, Undecided> {
        let finding = lemmas::prove(claim, Some(&self.tubes), &self.checker, budget);
        if let Err(why @ Unproved::NoReduction { .. }) = finding {
            return Ok(Decision::Unsuited(why.to_string()));
        }
        Ok(match attempt(finding)? {
            Ok(lemmas::Finding::Holds(proof)) => Decision::Holds(Box::new(Accepted {
                certified: proof.0,
                evidence: proof.1,
                theorems: Vec::new(),
            })),
            Ok(lemmas::Finding::False(values)) => Decision::False(values),
            Err(why) => Decision::OutOfReach(why),
        })
    }

    fn by_numerals(&self, claim: &Claim, budget: &Budget) -> Result<Decision, Undecided> {
        Ok(
            match attempt(numerals::prove(claim, &self.checker, budget))? {
                Ok(Finding::Holds(proof)) => Decision::Holds(Box::new(Accepted {
                    certified: proof.certified,
                    evidence: proof.evidence,
                    theorems: Vec::new(),
                })),
                Ok(Finding::False(values)) => {
                    Decision::False(values.into_iter().map(u128::from).collect())
                }
                Ok(_) => Decision::OutOfReach("it may have no value somewhere".into()),
                Err(why) => Decision::OutOfReach(why),
            },
        )
    }

    fn by_periods(&self, claim: &Claim, budget: &Budget) -> Result<Decision, Undecided> {
        let mut wanted = Vec::new();
        for (game, question) in questions(claim) {
            match (one_heap(game, &claim.rules), game, question) {
                (Some(found), _, Some(question))
                    if !wanted.contains(&(found.clone(), question)) =>
                {
                    wanted.push((found, question));
                }
                (None, Game::Rule(position), _) => {
                    return Ok(Decision::Unsuited(no_shape(&position.rule)));
                }
                _ => {}
            }
        }
        let mut windows = Vec::new();
        for ((game, rule), question) in wanted {
            match self.window(&game, question, budget)? {
                Ok(window) => windows.push(Window { rule, ..window }),
                Err(why) => return Ok(Decision::OutOfReach(why)),
            }
        }
        windows.dedup();
        let mut texts = Vec::new();
        let mut decision = by_periods(
            claim,
            windows,
            &self.checker,
            budget,
            &mut |subject, from| {
                Ok(self.theorem(subject, from, budget)?.map(|(proved, text)| {
                    texts.push(text);
                    proved
                }))
            },
        )?;
        if let Decision::Holds(accepted) = &mut decision {
            accepted.theorems = texts;
        }
        Ok(decision)
    }

    /// A window that nothing has checked yet.
    fn window(&self, game: &HeapGame, question: Question, budget: &Budget) -> Attempt<Window> {
        let extend = |table: &mut _, last| self.keeper.extend(table, last, budget);
        let find = || attempt(windows::find_by(game, question, &extend, budget));
        match game {
            // Millions of these may be asked for, and to find one costs less than to keep it.
            HeapGame::Subtraction(_) => find(),
            _ => kept(&self.windows, (game.clone(), question), find),
        }
    }

    /// Whether `game` seems to be one that windows can settle.
    pub fn has_windows(&self, game: &Game, rules: &[Rule]) -> bool {
        one_heap(game, rules).is_some()
    }

    /// All the answers to `question` about a game on one heap, from a window that has been checked.
    pub fn periodicity(
        &self,
        game: &Game,
        question: Question,
        rules: &[Rule],
        budget: &Budget,
    ) -> Attempt<Arc<Periodicity>> {
        let Some((game, rule)) = one_heap(game, rules) else {
            return Ok(Err(no_shape(rules.first().map_or("it", |rule| &rule.name))));
        };
        let window = match self.window(&game, question, budget)? {
            Ok(window) => Window { rule, ..window },
            Err(why) => return Ok(Err(why)),
        };
        let is_finer = window.question != question;
        let (fresh, is_cheap) = (Checker::default(), matches!(game, HeapGame::Subtraction(_)));
        let checker = if is_cheap { &fresh } else { &self.checker };
        let checked = match &window.rule {
            None => within_budget(budget, |limits| {
                Ok::<_, Refusal>(match is_cheap {
                    true => Arc::new(check_window(&window, limits)?),
                    false => checker.check_window(&window, limits)?,
                })
            })?
            .map_err(|refusal| format!("the checker refused its window: {refusal}")),
            // The checker confirms the shape of a rule only for a claim.
            Some(name) => {
                let claim = Claim {
                    variables: Vec::new(),
                    hypothesis: Formula::TRUE,
                    conclusion: Formula::TRUE,
                    rules: rules.to_vec(),
                };
                let none = &mut |_: &Subject, _| Ok(Err(String::new()));
                match by_periods(&claim, vec![window.clone()], checker, budget, none)? {
                    Decision::Holds(accepted) => Ok(accepted.certified.windows()[0].1.clone()),
                    _ => Err(no_shape(name)),
                }
            }
        };
        Ok(checked.map(|answers| match is_finer {
            true => Arc::new(answers.outcomes()),
            false => answers,
        }))
    }

    pub(crate) fn repeats(
        &self,
        sequence: &Sequence,
        rules: &[Rule],
        budget: &Budget,
    ) -> Attempt<Repeats> {
        let Sequence {
            variable,
            question,
            game,
            ..
        } = sequence;
        let is_the_heap = |heap: &Term| matches!(heap, Term::Var(name) if name == variable);
        match game {
            // Millions of these may be asked for, so their answers are neither listed nor kept.
            Game::Heap(game @ HeapGame::Subtraction(_), heap) if is_the_heap(heap) => {
                return match self.window(game, *question, budget)? {
                    Ok(window) => checked_period(&window, budget),
                    Err(why) => Ok(Err(why)),
                };
            }
            Game::Heap(_, heap) if is_the_heap(heap) => {}
            Game::Rule(position) if matches!(&position.arguments[..], [heap] if is_the_heap(heap)) =>
                {}
            _ => {
                let Some((subject, from)) = kotzig_subject(game, *question, variable) else {
                    return Ok(Err(format!(
                        "a period needs one heap of exactly {variable} tokens, or Kotzig's Nim"
                    )));
                };
                return Ok(self
                    .theorem(&subject, from, budget)?
                    .and_then(|(proved, _)| {
                        proved.gap.map_or(Ok(()), Err)?;
                        Ok(Repeats {
                            period: proved.theorem.period(),
                            preperiod: proved.theorem.start().unsigned_abs(),
                            saltus: 0,
                        })
                    }));
            }
        }
        Ok(self
            .periodicity(game, *question, rules, budget)?
            .map(|answers| Repeats {
                period: answers.period(),
                preperiod: answers.preperiod(),
                saltus: answers.saltus(),
            }))
    }
}

fn checked_period(window: &Window, budget: &Budget) -> Attempt<Repeats> {
    // Most need so little that a reservation, for which all threads queue, would be much of the cost.
    let (memory, stop) = (1 << 17, &|| budget.check().is_err());
    let checked = match check_period(window, &Limits { memory, stop }) {
        Ok(least) => Ok(least),
        Err(_) => within_budget(budget, |limits| Ok(check_period(window, limits)?))?,
    };
    Ok(match checked {
        Ok([preperiod, period, saltus]) => Ok(Repeats {
            period,
            preperiod,
            saltus,
        }),
        Err(refusal) => Err(format!("the checker refused its window: {refusal}")),
    })
}

fn no_shape(rule: &str) -> String {
    format!(
        "`{rule}` has not the moves of a subtraction, all-but or octal game, so no window decides it"
    )
}

/// The game on one heap that `game` is or seems to be, and in that case the name of its rule.
fn one_heap(game: &Game, rules: &[Rule]) -> Option<(HeapGame, Option<String>)> {
    match game {
        Game::Heap(game, _) => Some((game.clone(), None)),
        Game::Rule(position) => {
            let rule = rules.iter().find(|rule| rule.name == position.rule)?;
            Some((shape::guess(rule)?, Some(rule.name.clone())))
        }
        _ => None,
    }
}
