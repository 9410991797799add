//! The answers for a family of positions when no claim is given.

use modnim_checker::Checker;
use modnim_checker::claim::{Claim, Formula, Game, Position, Question, Rule, Solution, Term};
use modnim_solver::Budget;

use super::automata::{Set, Sets, Stop, System, Work};
use super::decide::{Decider, argument, arguments};
use super::evidence::{Finding, Proof, automaton};
use super::logic::Logic;
use super::plan::Plan;
use super::search::{STEPS, Search};
use super::translate::{Translator, scope};
use crate::Unproved;

/// A question about a family of positions.
#[derive(Clone, Debug)]
pub struct Subject {
    /// The parameters, which are natural numbers.
    pub variables: Vec<String>,
    /// The values of them that are meant. It asks about no game.
    pub hypothesis: Formula,
    /// The position, in the parameters.
    pub position: Position,
    /// What is asked of it.
    pub question: Question,
    /// Its rule, and all that this leads to.
    pub rules: Vec<Rule>,
}

/// A checked automaton that reads the parameters of a [`Subject`] and accepts its P-positions; or
/// reads the Grundy value after them, and accepts the true one. It is the least such automaton
/// that rejects all outside the hypothesis.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Classification {
    /// The proof of the claim that the automaton is right.
    pub proof: Proof,
    subject: Subject,
    system: System,
    meant: Set,
    accepted: Set,
}

/// A transition of a [`Classification`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Edge {
    /// The state before.
    pub from: usize,
    /// A digit of each parameter, and then of the Grundy value if that is the question.
    pub digits: Vec<u8>,
    /// The state after.
    pub to: usize,
}

impl Subject {
    /// The names that the automaton reads.
    fn names(&self) -> Vec<String> {
        let value = (self.question == Question::Grundy).then(|| Solution::VALUE.into());
        self.variables.iter().cloned().chain(value).collect()
    }

    /// The position is P, or has the Grundy value `value`.
    fn answer(&self, value: Term) -> Formula {
        let game = Game::Rule(self.position.clone());
        match self.question {
            Question::Normal => Formula::P(game),
            Question::Misere => Formula::MisereP(game),
            Question::Grundy => Formula::Eq(Term::Grundy(game.into()), value),
        }
    }

    fn claim(&self, conclusion: Formula) -> Claim {
        Claim {
            variables: self.variables.clone(),
            hypothesis: self.hypothesis.clone(),
            conclusion,
            rules: self.rules.clone(),
        }
    }
}

/// Finds the automaton of `subject`, and has it checked.
pub fn classify(
    subject: &Subject,
    checker: &Checker,
    budget: &Budget,
) -> Result<Classification, Unproved> {
    // A claim that is always true, and so gives no candidate, but asks the question.
    let asked = subject.answer(Term::Int(0));
    let asking = subject.claim(Formula::Iff(asked.clone().into(), asked.into()));
    let (names, mut found) = (subject.names(), None);
    let mut finish = |plan: &Plan| {
        let (arena, decider, scope) = (plan.arena, &plan.arena.decider, scope(&names));
        let answers = &|rule: &str, question| arena.answer(&plan.answers, rule, question);
        let translator = Translator { decider, answers };
        let meant = translator.formula(&subject.hypothesis, &scope)?;
        let answer = translator.formula(&subject.answer(Term::var(Solution::VALUE)), &scope)?;
        let accepted =
            decider.set_on(&arguments(names.len()), Logic::all([meant.clone(), answer]))?;
        let meant = decider.set_on(&arguments(subject.variables.len()), meant)?;

        let mut terms: Vec<Term> = subject
            .variables
            .iter()
            .map(|name| Term::var(name))
            .collect();
        let automaton = automaton(arena.sets, &accepted)?;
        let conclusion = if subject.question == Question::Grundy {
            let mut name = String::from("g");
            while subject.variables.contains(&name) {
                name.push('_');
            }
            terms.push(Term::var(&name));
            let agree = Formula::Iff(
                subject.answer(Term::var(&name)).into(),
                Formula::Accepts(automaton, terms).into(),
            );
            Formula::Forall(vec![name], agree.into())
        } else {
            Formula::Iff(
                subject.answer(Term::Int(0)).into(),
                Formula::Accepts(automaton, terms).into(),
            )
        };
        found = Some((arena.sets.system, meant, accepted));
        plan.check(&subject.claim(conclusion), checker)
    };
    let work = &Work::new(budget, STEPS);
    match (
        (Search {
            checker,
            work,
            is_slice: false,
        })
        .settle(&asking, &mut finish)?,
        found,
    ) {
        (Finding::Holds(proof), Some((system, meant, accepted))) => {
            let (proof, subject) = (*proof, subject.clone());
            Ok(Classification {
                proof,
                subject,
                system,
                meant,
                accepted,
            })
        }
        (Finding::Undefined(point), _) => {
            let values = subject
                .variables
                .iter()
                .zip(point)
                .map(|(name, value)| format!("{name} = {value}"));
            let reason = format!(
                "there is no position at {}",
                values.collect::<Vec<_>>().join(", ")
            );
            Err(Unproved::OutOfReach { reason })
        }
        _ => Err(Unproved::Disputed(
            "the automaton is not that of the game".into(),
        )),
    }
}

impl Classification {
    /// The number of states, not counting one that rejects all. The start is 0, if there is any.
    pub fn states(&self) -> usize {
        self.accepted.states()
    }

    /// Whether `state` accepts.
    pub fn accepting(&self, state: usize) -> bool {
        state < self.states() && self.accepted.accepts(state as u32 + 1)
    }

    /// The transitions between those states, in order. The most significant digits come first.
    pub fn edges(&self) -> Vec<Edge> {
        let from_state = |from: usize| {
            let edges = self.accepted.edges(from as u32 + 1).into_iter();
            edges.map(move |(digits, to)| Edge {
                from,
                digits,
                to: to as usize - 1,
            })
        };
        (0..self.states()).flat_map(from_state).collect()
    }

    /// The answer for these parameters: 0 for P and 1 for N, or the Grundy value. There is none
    /// outside the hypothesis, nor for a value of 2^64 or more.
    pub fn value(&self, parameters: &[u64]) -> Option<u64> {
        if parameters.len() != self.subject.variables.len()
            || !self.meant.contains(self.system, parameters)
        {
            return None;
        } else if self.subject.question != Question::Grundy {
            return Some((!self.accepted.contains(self.system, parameters)).into());
        }
        let budget = Budget::default();
        let sets = Sets {
            system: self.system,
            work: &Work::new(&budget, u64::MAX),
        };
        let mut values = self.accepted.clone();
        for (index, &parameter) in parameters.iter().enumerate() {
            values = sets.fix(&values, argument(index), parameter).ok()?;
        }
        Some(sets.member(&values).ok()??[0])
    }

    /// The least parameters at which `formula` and the automaton differ, if there are any. For Grundy
    /// values it is also in [`Solution::VALUE`]. This is a guide to guessing, and is not checked.
    pub fn differs_from(
        &self,
        formula: &Formula,
        budget: &Budget,
    ) -> Result<Option<Vec<u64>>, Unproved> {
        let sets = Sets {
            system: self.system,
            work: &Work::new(budget, STEPS / 32),
        };
        let (decider, names) = (Decider::new(sets), self.subject.names());
        let differs = || -> Result<_, Stop> {
            let guessed =
                decider.set(Translator::plain(&decider).formula(formula, &scope(&names))?)?;
            let differences = sets.differ(&self.accepted, &sets.and(&guessed, &self.meant)?)?;
            sets.least(&differences, self.meant.tracks())
        };
        Ok(differs()?)
    }
}
