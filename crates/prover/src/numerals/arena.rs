//! The moves of the rules as formulas over tracks, and the equation that answers must satisfy.

use modnim_checker::claim::{Bits, Question};

use super::automata::{Set, Sets, Stop, Track};
use super::decide::{Decider, VALUE};
use super::logic::{Logic, Sum};
use super::modular;
use super::needs::Needs;
use super::translate::{Answer, Case, Translator, scope};

/// An option of a rule: for all numbers on the tracks `choices` that meet `guard` and leave no
/// argument negative, a move to the sum of `components`.
pub struct Moves {
    pub choices: Vec<Track>,
    pub guard: Logic,
    pub components: Vec<Component>,
}

pub struct Component {
    pub need: usize,
    pub arguments: Vec<Sum>,
}

impl Moves {
    /// Some such move meets `condition`.
    pub fn some(&self, condition: Logic) -> Logic {
        let arguments = self
            .components
            .iter()
            .flat_map(|component| &component.arguments);
        let parts = arguments
            .map(Logic::natural)
            .chain([self.guard.clone(), condition]);
        Logic::exists(self.choices.clone(), Logic::all(parts))
    }
}

/// For each need, its P-positions or its positions with their values, if there is a guess at them.
pub type Answers = Vec<Option<Set>>;

/// Where an answer differs from what the answers at the options make of it.
pub struct Errors {
    /// On the tracks of the answer.
    pub set: Set,
    /// For m-Modular Nim, how many multiples of m were followed.
    pub multiples: Option<u8>,
}

/// The rules of a claim, in one system of numerals.
pub struct Arena<'a> {
    pub sets: Sets<'a>,
    pub decider: Decider<'a>,
    pub needs: &'a Needs<'a>,
    /// For each need. Those of m-Modular Nim for many m are its Nim moves only.
    pub options: Vec<Vec<Moves>>,
}

impl<'a> Arena<'a> {
    pub fn new(sets: Sets<'a>, needs: &'a Needs<'a>) -> Result<Self, Stop> {
        let decider = Decider::new(sets);
        let mut options = Vec::new();
        for need in &needs.all {
            let translator = Translator::plain(&decider);
            let followed = need.rule.options.len() - usize::from(need.is_modular());
            let mut all = Vec::new();
            for option in &need.rule.options[..followed] {
                let (mut choices, scope) =
                    translator.bind(&option.variables, &scope(need.rule.arguments()));
                let mut guard = vec![translator.formula(&option.guard, &scope)?];
                let mut components = Vec::new();
                for component in &option.components {
                    let (case, arguments) = translator.all(&component.arguments, &scope)?;
                    choices.extend(case.bound);
                    guard.extend(case.guard);
                    let need = needs.find(&component.rule, need.question);
                    let need = need.expect("every rule that a move leads to is needed");
                    components.push(Component { need, arguments });
                }
                let guard = Logic::all(guard);
                all.push(Moves {
                    choices,
                    guard,
                    components,
                });
            }
            options.push(all);
        }
        Ok(Arena {
            sets,
            decider,
            needs,
            options,
        })
    }

    /// What `answers` say to `question` about `rule`.
    pub fn answer<'s>(
        &self,
        answers: &'s Answers,
        rule: &str,
        question: Question,
    ) -> Option<Answer<'s>> {
        answers[self.needs.find(rule, question)?]
            .as_ref()
            .map(Answer::Known)
    }

    /// Where the answer to `need` breaks the game's equation, within `domain`. If it does nowhere,
    /// and neither do those that its moves lead to, and play ends, then it is the true answer.
    pub fn errors(&self, need: usize, answers: &Answers, domain: &Set) -> Result<Errors, Stop> {
        let (sets, question) = (self.sets, self.needs.all[need].question);
        let answer = known(answers, need);
        let mut right = domain.clone();
        if question == Question::Grundy {
            let mut reached = sets.truth(false)?;
            for moves in &self.options[need] {
                let value = self.value(moves, answers)?;
                let equal = Logic::equal(&value.value, &Sum::track(VALUE));
                reached = sets.or(&reached, &self.decider.set(moves.some(value.holds(equal)))?)?;
            }
            right = sets.widen(&sets.minus(&right, &reached)?, &[VALUE])?;
            let (lower, mut values) = (self.decider.fresh(), self.needs.all[need].arguments());
            values.push(lower);
            let less = Logic::less(&Sum::track(lower), &Sum::track(VALUE));
            let passed = Logic::exists(
                vec![lower],
                Logic::all([Logic::In(right.clone(), values), less]),
            );
            right = sets.minus(&right, &self.decider.set(passed)?)?;
        } else {
            if question == Question::Misere {
                let movable = self.options[need]
                    .iter()
                    .map(|moves| moves.some(Logic::TRUE));
                right = sets.and(&right, &self.decider.set(Logic::any(movable))?)?;
            }
            for moves in &self.options[need] {
                let winning = moves.some(self.is_p(moves, question, answers)?);
                right = sets.minus(&right, &self.decider.set(winning)?)?;
            }
        }
        if self.needs.all[need].is_modular() {
            return modular::errors(&self.decider, answer, &right);
        }
        let set = sets.differ(answer, &right)?;
        Ok(Errors {
            set,
            multiples: None,
        })
    }

    fn is_p(&self, moves: &Moves, question: Question, answers: &Answers) -> Result<Logic, Stop> {
        Ok(match &moves.components[..] {
            [] => Logic::truth(question == Question::Normal),
            [only] => {
                let with_value = [&only.arguments[..], &[Sum::default()]].concat();
                self.decider.apply(known(answers, only.need), &with_value)
            }
            _ => {
                let value = self.value(moves, answers)?;
                let zero = Logic::equal(&value.value, &Sum::default());
                value.holds(zero)
            }
        })
    }

    /// The Grundy value after the move.
    fn value(&self, moves: &Moves, answers: &Answers) -> Result<Case, Stop> {
        let translator = Translator::plain(&self.decider);
        let mut sum = Case::default();
        for (index, component) in moves.components.iter().enumerate() {
            let before = sum.value.clone();
            sum =
                sum.then(translator.function(known(answers, component.need), &component.arguments));
            if index > 0 {
                let both = [before, sum.value.clone()];
                sum = sum.then(translator.function(&translator.bits(Bits::Xor)?, &both));
            }
        }
        Ok(sum)
    }
}

fn known(answers: &Answers, need: usize) -> &Set {
    answers[need]
        .as_ref()
        .expect("a group is solved after those that its moves lead to")
}
