//! A rule as a list of cases: how it plays, how it is written, and how it is made short.

use modnim_solver::Undecided;
use modnim_solver::strategy::View;

use super::arena::Arena;
use super::features::{Answers, Board, Feature, Sight, Words};
use super::table::Table;

/// Play a step if some features have one of some answers.
#[derive(Clone, PartialEq)]
struct Case {
    /// Each has the place of a feature.
    tests: Vec<(usize, Answers)>,
    step: usize,
    /// Whether the step must be free, too.
    is_careful: bool,
}

/// The first case that applies gives the step. The last one always applies.
#[derive(Clone, PartialEq)]
pub(super) struct Rule(Vec<Case>);

impl Rule {
    /// What `table` says of its `features`, and otherwise the first free one of so many `steps`.
    pub(super) fn of(table: &Table, features: &[usize], steps: usize) -> Rule {
        let case = |tests, step| Case {
            tests,
            step,
            is_careful: true,
        };
        let row = |(answers, step): &(Vec<u8>, usize)| {
            let tests = features
                .iter()
                .zip(answers)
                .map(|(&it, answer)| (it, 1 << answer));
            case(tests.collect(), *step)
        };
        let otherwise = (0..steps).map(|step| case(Vec::new(), step));
        Rule(table.iter().map(row).chain(otherwise).collect())
    }

    /// The place of the step, given the answer to each feature and whether each step is free.
    fn step(&self, answer: &dyn Fn(usize) -> u8, is_free: &dyn Fn(usize) -> bool) -> usize {
        let applies = |case: &&Case| {
            (!case.is_careful || is_free(case.step))
                && case
                    .tests
                    .iter()
                    .all(|&(it, answers)| answers >> answer(it) & 1 == 1)
        };
        let last = &self.0[self.0.len() - 1];
        self.0.iter().find(applies).unwrap_or(last).step
    }

    /// Its step in a game on `board`.
    pub(super) fn play(&self, features: &[Feature], board: &Board, view: &View) -> i64 {
        let is_free = |by| view.is_free(by);
        let sight = Sight::of(board, view, &is_free);
        let answer = |feature: usize| features[feature].answer(&sight);
        board.steps[self.step(&answer, &|step| is_free(board.steps[step]))]
    }

    fn wins(&self, arena: &mut Arena) -> Result<bool, Undecided> {
        arena.is_won_by(&|fork| {
            self.step(&|it| fork.answers[it], &|step| fork.legal >> step & 1 == 1)
        })
    }

    /// Makes changes that shorten it and still win on the arena's boards, until none is left. The
    /// result depends on which step is the `usual` one, and on the order in which `random` tries them.
    pub(super) fn shortened(
        mut self,
        usual: usize,
        arena: &mut Arena,
        random: &mut fastrand::Rng,
    ) -> Result<Rule, Undecided> {
        let mut plainer = self.clone();
        plainer
            .0
            .retain(|case| case.step != usual || case.tests.is_empty());
        plainer
            .0
            .sort_by_key(|case| (case.tests.is_empty(), case.step != usual));
        if plainer.wins(arena)? {
            self = plainer;
        }
        'shorter: loop {
            let mut changes = self.changes(arena.features);
            arena.work += (changes.len() * self.0.len()) as u64;
            random.shuffle(&mut changes);
            for changed in changes {
                if changed.wins(arena)? {
                    self = changed;
                    continue 'shorter;
                }
            }
            return Ok(self.tidied());
        }
    }

    /// It without one case, test or answer, or with two cases made one.
    fn changes(&self, features: &[Feature]) -> Vec<Rule> {
        let every = |feature: usize| (1 << features[feature].arity()) - 1;
        let mut changes = Vec::new();
        let mut change = |edit: &dyn Fn(&mut Vec<Case>)| {
            changes.push(self.clone());
            changes
                .last_mut()
                .into_iter()
                .for_each(|rule| edit(&mut rule.0));
        };
        let conditional = self
            .0
            .iter()
            .enumerate()
            .filter(|(_, case)| !case.tests.is_empty());
        for (i, case) in conditional.clone() {
            change(&|cases| drop(cases.remove(i)));
            for (t, &(feature, answers)) in case.tests.iter().enumerate() {
                change(&|cases| _ = cases[i].tests.remove(t));
                let (written, _) = features[feature].written(answers);
                for bit in (0..Answers::BITS).map(|bit| 1 << bit) {
                    if written & bit != 0 && written != bit {
                        change(&|cases| cases[i].tests[t].1 ^= bit);
                    }
                }
            }
            for (j, other) in conditional.clone().skip_while(|(j, _)| *j <= i) {
                let joined = case.tests.iter().filter_map(|&(feature, answers)| {
                    let (_, more) = other.tests.iter().find(|(it, _)| *it == feature)?;
                    Some((feature, answers | more)).filter(|(_, all)| *all != every(feature))
                });
                if other.step == case.step {
                    change(&|cases| {
                        cases[i].tests = joined.clone().collect();
                        cases.remove(j);
                    });
                }
            }
        }
        changes
    }

    /// Without the cases that an earlier one with no test hides.
    fn tidied(mut self) -> Rule {
        let mut taken = Vec::new();
        self.0.retain(|case| {
            let is_hidden = taken.contains(&case.step);
            taken.extend(case.tests.is_empty().then_some(case.step));
            !is_hidden
        });
        self
    }

    /// It with less care that a step is free, in each way. The arena cannot tell whether these win.
    pub(super) fn bolder(&self) -> Vec<Rule> {
        let mut first = 0;
        let mut bolder = Vec::new();
        for run in self.runs().take(self.runs().count() - 1) {
            let mut rule = self.clone();
            rule.0[first..first + run.len()]
                .iter_mut()
                .for_each(|case| case.is_careful = false);
            first += run.len();
            if run[run.len() - 1].tests.is_empty() {
                rule.0.truncate(first);
            }
            bolder.extend(run[0].is_careful.then_some(rule));
        }
        bolder
    }

    /// The cases, with neighbours that give the same step together.
    fn runs(&self) -> impl Iterator<Item = &[Case]> {
        self.0
            .chunk_by(|a, b| (a.step, a.is_careful) == (b.step, b.is_careful))
    }

    /// The number of its tests.
    pub(super) fn tests(&self) -> usize {
        self.0.iter().map(|case| case.tests.len()).sum()
    }

    /// How much there is to read: two for each test, and one for each answer that it lists.
    pub(super) fn length(&self, features: &[Feature]) -> u32 {
        let tests = self.0.iter().flat_map(|case| &case.tests);
        tests
            .map(|&(it, answers)| 2 + features[it].written(answers).0.count_ones())
            .sum()
    }

    /// The expression for `play`.
    pub(super) fn text(&self, features: &[Feature], words: &Words) -> String {
        let all = |parts: Vec<String>| {
            let bracketed = |part: &String| match parts.len() > 1 && part.contains(" or ") {
                true => format!("({part})"),
                false => part.clone(),
            };
            Vec::from_iter(parts.iter().map(bracketed)).join(" and ")
        };
        let case = |case: &Case| {
            let tests = case.tests.iter();
            all(tests
                .map(|&(it, answers)| features[it].condition(answers, words))
                .collect())
        };
        let (mut text, mut runs) = (String::new(), self.runs().peekable());
        while let Some(run) = runs.next() {
            let step = &words.steps[run[0].step];
            if runs.peek().is_none() {
                return text + step;
            }
            let mut parts = Vec::from_iter(run[0].is_careful.then(|| format!("free({step})")));
            if run.iter().all(|case| !case.tests.is_empty()) {
                parts.push(Vec::from_iter(run.iter().map(case)).join(" or "));
            }
            text += &format!("if {} then {step} else ", all(parts));
        }
        text
    }
}
