//! Guesses from ever longer numerals, until the game's equation holds.

use super::automata::{DEAD, Sample, Set, Stop};
use super::plan::{Origin, Plan};

/// No sample has numbers above this. Only on one heap is that ever what stops the learner.
const LARGEST_SIDE: u64 = 8192;

/// Guesses with more states than this that still grow fast are taken as a sign that they never stop.
const MANY_STATES: usize = 400;

/// How far the learning of a group has come.
#[derive(Clone, Default)]
pub struct Progress {
    /// The digits of the last sample.
    pub length: usize,
    /// The states of the first automaton of each guess so far.
    pub states: Vec<usize>,
    /// The steps that the last two samples took.
    costs: [u64; 2],
    guess: Vec<Set>,
    /// Whether the equation of that guess has been built, and fails.
    is_wrong: bool,
    /// The members of the last sample themselves.
    members: Vec<Set>,
}

impl Plan<'_> {
    /// Goes on from where it stopped, for about `effort` steps.
    pub fn learn(&mut self, group: usize, effort: u64) -> Result<(), Stop> {
        let work = self.arena.sets.work;
        let end = work.spent() + effort;
        loop {
            let (last, left) = (
                self.progress[group].clone(),
                end.saturating_sub(work.spent()),
            );
            if matches!(last.states[..], [.., fewer, more] if more > MANY_STATES && 2 * more > 3 * fewer)
            {
                return Ok(());
            }
            let expected = last.costs[1] * (last.costs[1] / last.costs[0].max(1000)).max(2);
            let is_affordable = expected <= left
                && self.arena.sets.system.side(last.length + 1) <= Some(LARGEST_SIDE);
            if !is_affordable || work.attempt(left, || self.guess(group))?.is_none() {
                // With no longer sample to be had, the last guess gets the steps that are left.
                let left = end.saturating_sub(work.spent());
                let is_right = self.test(group, left.min(16 * last.costs[1] + 500_000))?;
                if !is_right && matches!(last.states[..], [.., before, now] if before == now) {
                    work.attempt(2 * effort, || self.correct(group))?;
                }
                return Ok(());
            }
            // A wrong guess has no structure, and its equation can cost far more than a longer
            // sample. One that such a sample has not changed is worth more.
            let new = self.progress[group].clone();
            let patience = if new.guess == last.guess {
                4 * effort
            } else {
                2 * new.costs[1] + 100_000
            };
            let (is_finite, origin) = (
                new.members == last.members && new.members != new.guess,
                self.origin(group),
            );
            if self.test(group, patience)?
                || is_finite
                    && work.attempt(4 * effort, || self.offer(group, new.members, origin))?
                        == Some(true)
            {
                return Ok(());
            }
        }
    }

    /// Takes a sample that is one digit longer.
    fn guess(&mut self, group: usize) -> Result<(), Stop> {
        let (sets, needs) = (self.arena.sets, self.arena.needs.groups[group].clone());
        let before = sets.work.spent();
        let samples = self.samples(needs.clone(), self.progress[group].length + 1)?;
        let make = |make: fn(&Sample, _) -> Result<Set, Stop>| {
            let within = |(sample, domain)| sets.and(&make(sample, sets)?, domain);
            samples
                .iter()
                .zip(&self.domains[needs.clone()])
                .map(within)
                .collect::<Result<Vec<Set>, _>>()
        };
        let (guess, members) = (make(Sample::guess)?, make(Sample::exact)?);
        let progress = &mut self.progress[group];
        progress.length += 1;
        progress.states.push(guess[0].states());
        progress.costs = [progress.costs[1], sets.work.spent() - before];
        progress.is_wrong &= guess == progress.guess;
        (progress.guess, progress.members) = (guess, members);
        Ok(())
    }

    /// A guess can have all its states and still be wrong, where the sample is too short to show
    /// which of them a transition leads to. The nearest position that breaks the equation does show
    /// it: one of the transitions that it takes must change, in a way that the sample allows.
    fn correct(&mut self, group: usize) -> Result<(), Stop> {
        let (sets, need, progress) = (
            self.arena.sets,
            self.arena.needs.groups[group].start,
            self.progress[group].clone(),
        );
        let ([guess], [members], true) = (
            &progress.guess[..],
            &progress.members[..],
            progress.is_wrong,
        ) else {
            return Ok(());
        };
        let (mut guess, mut answers, mut facts) = (guess.clone(), self.answers.clone(), Vec::new());
        let accepts = |set: &Set, state, word: &[u8]| set.accepts(set.run(state, word));
        'errors: loop {
            answers[need] = Some(guess.clone());
            let Some(word) = self
                .arena
                .errors(need, &answers, &self.domains[need])?
                .set
                .shortest()
            else {
                return self.offer(group, vec![guess], self.origin(group)).map(drop);
            };
            let (width, truth) = (
                guess.tracks().len().max(1),
                !accepts(&guess, guess.start(), &word),
            );
            if word.len() > 2 * width * progress.length {
                // That far out it is the rules that change.
                return Ok(());
            }
            facts.push((word.clone(), truth));
            for at in (width..word.len()).step_by(width).rev() {
                let (from, column) = (guess.run(guess.start(), &word[..at]), &word[at..at + width]);
                let is_fixed =
                    from == DEAD || from == guess.start() && column.iter().all(|&digit| digit == 0);
                for to in (0..=guess.states() as u32)
                    .filter(|&to| !is_fixed && accepts(&guess, to, &word[at + width..]) == truth)
                {
                    let changed = sets.and(
                        &sets.redirect(&guess, from, column, to)?,
                        &self.domains[need],
                    )?;
                    if facts
                        .iter()
                        .all(|(word, truth)| accepts(&changed, changed.start(), word) == *truth)
                        && sets
                            .nearest(&sets.differ(&changed, members)?)
                            .is_none_or(|digits| digits > progress.length)
                    {
                        guess = sets.and(&changed, &sets.everything(changed.tracks().to_vec())?)?;
                        continue 'errors;
                    }
                }
            }
            return Ok(());
        }
    }

    /// Whether the last guess is found to be right within `steps`.
    fn test(&mut self, group: usize, steps: u64) -> Result<bool, Stop> {
        let (guess, origin) = (self.progress[group].guess.clone(), self.origin(group));
        if self.progress[group].is_wrong || guess.is_empty() {
            return Ok(false);
        }
        let is_right = self
            .arena
            .sets
            .work
            .attempt(steps, || self.offer(group, guess, origin))?;
        self.progress[group].is_wrong = is_right == Some(false);
        Ok(is_right == Some(true))
    }

    fn origin(&self, group: usize) -> Origin {
        Origin::Learned(
            self.arena
                .sets
                .system
                .side(self.progress[group].length)
                .unwrap_or(u64::MAX),
        )
    }
}
