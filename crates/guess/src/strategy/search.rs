//! Tries sets of features, those with the smallest tables first, until one gives a short rule.

use std::convert::Infallible;

use modnim_conjecture::Strategy;
use modnim_solver::strategy::{self, Choice, Player, Stop, View};
use modnim_solver::{Budget, Reservation, Undecided};

use super::arena::{self, Arena};
use super::features::{Board, Feature, Words};
use super::rule::Rule;
use super::table;

/// The most features that one rule reads, and the most tests that it makes.
pub(super) const MOST_FEATURES: usize = 4;
pub(super) const MOST_TESTS: usize = 12;
/// The work after which the search gives up, and how much more it does once it has a rule.
const PATIENCE: u64 = 200_000_000;
const POLISH: u64 = 5_000_000;
/// What a set of features takes, while they are sorted.
const SET_BYTES: usize = 128;
/// How often a table is shortened, for each step as the usual one.
const ATTEMPTS: usize = 4;

/// A rule that has won against every defence on every board.
pub(super) struct Found {
    pub(super) strategy: Strategy,
    /// The sizes of the boards whose solutions went into it. The others only tested it.
    pub(super) fitted: Vec<u64>,
}

pub(super) struct Search<'a> {
    /// In order of size.
    boards: &'a [Board],
    words: &'a Words,
    arena: Arena<'a>,
    budget: &'a Budget,
    random: fastrand::Rng,
    scratch: Vec<bool>,
    /// The rule that is shortest so far, and who wins with it.
    best: Option<(Rule, Player)>,
    /// Those that have lost on some board.
    beaten: Vec<Rule>,
}

/// Every set of at most [`MOST_FEATURES`] whose table is small enough, the smallest tables first.
fn sets(features: &[Feature], memory: &mut Reservation) -> Result<Vec<Vec<usize>>, Undecided> {
    let mut sets = vec![(1, Vec::new())];
    for grown in 0.. {
        let Some((size, set)) = sets
            .get(grown)
            .filter(|it| it.1.len() < MOST_FEATURES)
            .cloned()
        else {
            break;
        };
        memory.resize(sets.len() * SET_BYTES)?;
        for next in set.last().map_or(0, |last| last + 1)..features.len() {
            let size = size * features[next].arity();
            let repeats = |&other: &usize| match (features[other], features[next]) {
                (Feature::Residue(a, _), Feature::Residue(b, _)) => a == b,
                _ => false,
            };
            if size <= table::MOST_ENTRIES && !set.iter().any(repeats) {
                sets.push((size, [&set[..], &[next]].concat()));
            }
        }
    }
    sets.sort_by_key(|(size, set)| size << set.len());
    Ok(sets.into_iter().map(|(_, set)| set).collect())
}

impl<'a> Search<'a> {
    pub(super) fn new(
        boards: &'a [Board],
        features: &'a [Feature],
        words: &'a Words,
        budget: &'a Budget,
    ) -> Result<Self, Undecided> {
        Ok(Search {
            boards,
            words,
            arena: Arena::new(features, budget)?,
            budget,
            random: fastrand::Rng::with_seed(0),
            scratch: Vec::new(),
            best: None,
            beaten: Vec::new(),
        })
    }

    /// The shortest rule that it comes upon, or else the number of sets of features that were tried.
    pub(super) fn run(mut self) -> Result<Result<Found, usize>, Undecided> {
        let tried = self.try_sets();
        let Some((mut rule, mut player)) = self.best.take() else {
            return tried.map(Err);
        };
        // A limit now only leaves the rule longer.
        while let Some(bolder) = (rule.bolder().into_iter())
            .find_map(|bolder| Some((self.play(&bolder).ok()?.ok()?, bolder)))
        {
            (player, rule) = bolder;
        }
        let mut words = self.words.clone();
        words.start = words.start.and(match player {
            Player::First => Some(["turn == 1", "turn > 1"]),
            Player::Second => None,
            Player::Winner => words.start,
        });
        let fitted = Vec::from_iter(self.arena.boards.iter().map(|board| board.game.size()));
        Ok(Ok(Found {
            strategy: Strategy::new(player, rule.text(self.arena.features, &words)),
            fitted,
        }))
    }

    /// Gives the number of sets that were tried.
    fn try_sets(&mut self) -> Result<usize, Undecided> {
        let mut memory = self.budget.reserve(0)?;
        let (sets, mut deadline) = (sets(self.arena.features, &mut memory)?, PATIENCE);
        for (tried, set) in sets.iter().enumerate() {
            self.budget.check()?;
            if self.arena.work > deadline {
                return Ok(tried);
            }
            // A shorter rule has no more tests, and so reads no more features.
            if self
                .best
                .as_ref()
                .is_none_or(|(best, _)| set.len() <= best.tests())
            {
                self.try_set(set)?;
            }
            if self.best.is_some() {
                deadline = deadline.min(self.arena.work + POLISH);
            }
        }
        Ok(sets.len())
    }

    /// Replaces the best rule if these features give a shorter one. A board on which that loses joins
    /// the arena, and the set gets another try.
    fn try_set(&mut self, set: &[usize]) -> Result<(), Undecided> {
        let features = self.arena.features;
        while let Some(rule) = self.shortest(set)? {
            let is_shorter = |(best, _): &(Rule, _)| rule.length(features) < best.length(features);
            let is_promising = rule.tests() <= MOST_TESTS && !self.beaten.contains(&rule);
            if !is_promising || !self.best.as_ref().is_none_or(is_shorter) {
                break;
            }
            match self.play(&rule)? {
                Ok(player) => {
                    self.best = Some((rule, player));
                    break;
                }
                Err(lost) => {
                    self.beaten.push(rule);
                    if self.boards[lost].game.size() > arena::MOST_CELLS {
                        break;
                    }
                    self.arena.add(&self.boards[lost])?;
                }
            }
        }
        Ok(())
    }

    /// A short rule over `set` that wins on the arena's boards.
    fn shortest(&mut self, set: &[usize]) -> Result<Option<Rule>, Undecided> {
        let (steps, mut rules) = (self.words.steps.len(), Vec::new());
        for usual in 0..steps {
            let Some(table) = table::find(&mut self.arena, set, steps, usual, &mut self.scratch)?
            else {
                break;
            };
            for _ in 0..ATTEMPTS {
                let rule = Rule::of(&table, set, steps);
                rules.push(rule.shortened(usual, &mut self.arena, &mut self.random)?);
            }
        }
        let features = self.arena.features;
        let letters = |rule: &Rule| {
            rule.text(features, self.words)
                .replace(['(', ')'], "")
                .len()
        };
        Ok(rules
            .into_iter()
            .min_by_key(|rule| (rule.length(features), letters(rule))))
    }

    /// Plays `rule` against every defence on every board. Gives who won with it, or else the place of
    /// the first board on which neither player does.
    fn play(&mut self, rule: &Rule) -> Result<Result<Player, usize>, Undecided> {
        let (mut sides, mut player) = ([Player::First, Player::Second], None);
        for (place, board) in self.boards.iter().enumerate() {
            if !self.wins(rule, board, sides[0])? {
                sides.reverse();
                if !self.wins(rule, board, sides[0])? {
                    return Ok(Err(place));
                }
            }
            let is_mixed = player.is_some_and(|player| player != sides[0]);
            player = Some(if is_mixed { Player::Winner } else { sides[0] });
        }
        Ok(Ok(player.unwrap_or(Player::Winner)))
    }

    fn wins(&mut self, rule: &Rule, board: &Board, player: Player) -> Result<bool, Undecided> {
        let mut choose = |view: &View| {
            self.arena.work += 20;
            Ok::<_, Infallible>(Choice::Step(rule.play(self.arena.features, board, view)))
        };
        let Board {
            game,
            steps,
            convention,
        } = board;
        match strategy::victory(game, steps, *convention, player, &mut choose, self.budget) {
            Ok(victory) => Ok(victory.is_some()),
            Err(Stop::Undecided(why)) => Err(why),
        }
    }
}
