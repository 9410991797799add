//! Answers that a claim gives outright.

use modnim_checker::claim::{Claim, Formula, Position, Question};

use super::arena::{Answers, Arena};
use super::automata::{Set, Stop, Track};
use super::decide::{VALUE, arguments};
use super::logic::{Logic, Sum};
use super::translate::{Answer, Translator, scope};
use crate::parts::Part;

/// Where a claim is taken to hold. A game's equation needs an answer at every option.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reading {
    Everywhere,
    UnderItsHypothesis,
    /// Under its hypothesis, and with those heaps in every order.
    InEveryOrder,
}

impl Arena<'_> {
    /// What the claim would make of `need` if read in that way, given the other `answers`.
    pub fn candidate(
        &self,
        claim: &Claim,
        reading: Reading,
        need: usize,
        answers: &Answers,
    ) -> Result<Option<Set>, Stop> {
        let conjuncts = match &claim.conclusion {
            Formula::And(parts) => &parts[..],
            _ => &[],
        };
        let defining = |formula| Some((formula, self.only_position(formula, need, answers)?));
        let Some((conclusion, position)) = [&claim.conclusion]
            .into_iter()
            .chain(conjuncts)
            .find_map(defining)
        else {
            return Ok(None);
        };
        let always = Formula::TRUE;
        let hypothesis = if reading == Reading::Everywhere {
            &always
        } else {
            &claim.hypothesis
        };
        match self.defined(claim, hypothesis, conclusion, position, need, answers) {
            Ok(set) if reading == Reading::InEveryOrder => self.symmetric(set, need).map(Some),
            Err(Stop::Beyond(_)) => Ok(None),
            set => set.map(Some),
        }
    }

    /// The position of `need` that `formula` asks about, if all else in it is known.
    fn only_position<'f>(
        &self,
        formula: &'f Formula,
        need: usize,
        answers: &Answers,
    ) -> Option<&'f Position> {
        let mut only = None;
        for (position, question) in Part::Formula(formula).all().filter_map(Part::asked) {
            let index = self.needs.find(&position.rule, question)?;
            if index == need && *only.get_or_insert(position) != position
                || index != need && answers[index].is_none()
            {
                return None;
            }
        }
        only
    }

    fn defined(
        &self,
        claim: &Claim,
        hypothesis: &Formula,
        conclusion: &Formula,
        position: &Position,
        need: usize,
        answers: &Answers,
    ) -> Result<Set, Stop> {
        let (decider, scope) = (&self.decider, scope(&claim.variables));
        let answers = &|rule: &str, question| match self.needs.find(rule, question) == Some(need) {
            true => Some(Answer::Sought),
            false => self.answer(answers, rule, question),
        };
        let translator = Translator { decider, answers };
        let mut allowed = decider.set_on(&[VALUE], translator.formula(conclusion, &scope)?)?;
        let own = self.needs.all[need].arguments();
        if self.needs.all[need].question != Question::Grundy {
            allowed = self.sets.minus(
                &self.sets.fix(&allowed, VALUE, 0)?,
                &self.sets.fix(&allowed, VALUE, 1)?,
            )?;
        }
        let (case, values) = translator.all(&position.arguments, &scope)?;
        let mut tracks: Vec<Track> = own
            .iter()
            .map(|&track| decider.fresh_after(track))
            .collect();
        let equal = |(&track, value)| Logic::equal(&Sum::track(track), value);
        let conditions = [
            Logic::set(&allowed),
            translator.formula(hypothesis, &scope)?,
        ];
        let image = case.holds(Logic::all(
            tracks.iter().zip(&values).map(equal).chain(conditions),
        ));
        let image = decider.set(Logic::exists(arguments(claim.variables.len()), image))?;
        tracks.extend(&self.needs.all[need].tracks()[own.len()..]);
        self.sets.rename(
            &self.sets.widen(&image, &tracks)?,
            &self.needs.all[need].tracks(),
        )
    }

    /// `set` with its heaps in every order.
    fn symmetric(&self, mut set: Set, need: usize) -> Result<Set, Stop> {
        let (tracks, first) = (
            self.needs.all[need].tracks(),
            self.needs.all[need].rule.settings.len(),
        );
        for last in first + 1..self.needs.all[need].arity() {
            for heap in (first..last).rev() {
                let mut swapped = tracks.clone();
                swapped.swap(heap, heap + 1);
                set = self.sets.or(&set, &self.sets.rename(&set, &swapped)?)?;
            }
        }
        Ok(set)
    }
}
