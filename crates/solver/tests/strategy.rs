//! Rules played against every defence.

use std::hash::BuildHasher;
use std::time::Duration;

use foldhash::quality::FixedState;
use modnim_solver::strategy::{self, Choice, Player, Refutation, Side, Stop, Trial, View};
use modnim_solver::{Budget, Convention, Kotzig, Outcome, Question, Undecided};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use Convention::{Misere, Normal};

type Tried = Result<Trial, Stop<u64>>;

fn try_within(
    budget: &Budget,
    steps: &[i64],
    n: u64,
    player: Player,
    rule: impl Fn(&View) -> Choice,
) -> Tried {
    let game = Kotzig::new(steps.iter().copied(), n).unwrap();
    strategy::check(&game, steps, Normal, player, &mut |v| Ok(rule(v)), budget)
}

fn trial(steps: &[i64], n: u64, player: Player, rule: impl Fn(&View) -> Choice) -> Trial {
    try_within(&Budget::default(), steps, n, player, rule).unwrap()
}

fn lost(trial: Trial) -> Refutation {
    match trial {
        Trial::Loses(refutation) => refutation,
        Trial::Wins(victory) => panic!("the rule wins: {victory:?}"),
    }
}

fn diamonds(a: i64) -> impl Fn(&View) -> Choice {
    move |view| Choice::Step(view.last().map_or(a, |last| 2 * a + 1 - last))
}

#[test]
fn diamonds_win_on_boards_with_too_many_games_to_list() {
    for (a, n) in [(1, 1022), (2, 199), (3, 139), (4, 107)] {
        let Trial::Wins(victory) = trial(&[a, a + 1], n, Player::First, diamonds(a)) else {
            panic!("diamonds lose for a = {a}");
        };
        assert_eq!((victory.side, victory.handover), (Side::First, None));
    }
}

#[test]
fn a_pairing_is_checked_without_its_boards() {
    let no_memory = Budget::with_memory(0);
    let if_free = |view: &View| Choice::Step(if view.is_free(150) { 150 } else { 1 });
    for tried in [
        try_within(&no_memory, &[3, 7, 11], 300, Player::First, |_| {
            Choice::Step(7)
        }),
        try_within(&no_memory, &[1, 8, 150], 300, Player::First, if_free),
    ] {
        assert!(matches!(tried, Ok(Trial::Wins(_))));
    }
}

#[test]
fn a_pairing_with_one_exception_is_judged_as_by_the_definition() {
    let exceptions: [fn(&View, i64) -> bool; 7] = [
        |view, k| view.turn() as i64 == k,
        |view, k| view.at() as i64 == k,
        |view, k| view.last() == Some(k),
        |view, k| view.travelled() == i128::from(k + 5),
        |view, k| view.history().len() as i64 == k,
        |view, k| !view.is_free(k),
        |view, k| view.turn() == 2 && view.at() as i64 == k,
    ];
    let games: [(&[i64], u64); 6] = [
        (&[1, 3], 8),
        (&[3, -1, 5], 10),
        (&[4, 1, 2], 8),
        (&[1], 7),
        (&[-1, 1], 7),
        (&[1, 2], 9),
    ];
    let (budget, mut results) = (Budget::default(), [0, 0]);
    for (steps, n) in games {
        let start = Kotzig::new(steps.iter().copied(), n).unwrap();
        let opened = start.options().map(|(_, next)| next);
        for game in opened.chain([start.clone()]) {
            let terms = [Normal, Misere].map(|c| [(c, Player::First), (c, Player::Second)]);
            for &(convention, player) in terms.as_flattened() {
                let rules = exceptions.iter().flat_map(|e| (0..11).map(move |k| (e, k)));
                for (exception, k) in rules {
                    let mut rule = |view: &View| {
                        let other = if exception(view, k) {
                            steps.len() - 1
                        } else {
                            0
                        };
                        Ok::<_, ()>(Choice::Step(steps[other]))
                    };
                    let found =
                        strategy::check(&game, steps, convention, player, &mut rule, &budget);
                    let expected =
                        strategy::reference(&game, steps, convention, player, &mut rule, &budget);
                    assert_eq!(found, expected, "{game}, {player:?}, {k}");
                    results[usize::from(matches!(found, Ok(Trial::Wins(_))))] += 1;
                }
            }
        }
    }
    assert!(results.iter().all(|&count| count > 500), "{results:?}");
}

#[test]
fn a_loss_names_the_first_mistake_and_the_winning_step() {
    // 0 → 1 → 2 → 4, and then 0 and 1 are visited: diamonds win Γ(1,2;5). Always 2 does not.
    assert!(matches!(
        trial(&[1, 2], 5, Player::First, diamonds(1)),
        Trial::Wins(_)
    ));
    let loss = lost(trial(&[1, 2], 5, Player::First, |_| Choice::Step(2)));
    assert_eq!((loss.steps, loss.illegal_step), (vec![2, 1], Some(2)));
    let mistake = loss.mistake.unwrap();
    assert_eq!((mistake.index, mistake.winning_step), (0, 1));
}

#[test]
fn a_loss_is_found_on_a_board_too_large_to_solve() {
    let game = Kotzig::new([17, 101], 1000).unwrap();
    let (mut rule, budget) = (|_: &View| Ok::<_, ()>(Choice::Step(0)), Budget::default());
    let victory = strategy::victory(&game, &[], Normal, Player::First, &mut rule, &budget);
    assert_eq!(victory, Ok(None));
}

#[test]
fn a_lost_start_has_no_mistake_and_best_plays_it_out() {
    let loss = lost(trial(&[1, 2], 3, Player::First, |_| Choice::Best));
    assert_eq!(loss.steps, [1, 1]);
    assert_eq!((loss.handed_over_at, loss.mistake), (Some(0), None));
}

#[test]
fn a_step_outside_the_game_loses_and_a_congruent_one_is_respelled() {
    let loss = lost(trial(&[1, 3], 8, Player::First, |_| Choice::Step(5)));
    assert_eq!((loss.steps, loss.illegal_step), (vec![], Some(5)));
    let rule = |view: &View| {
        assert!(view.history().iter().all(|step| [1, 7].contains(step)));
        Choice::Step(-1)
    };
    let trial = trial(&[1, 7], 8, Player::First, rule);
    assert!(matches!(trial, Trial::Wins(_)));
}

#[test]
fn the_opponent_tries_both_spellings_of_a_step() {
    let rule = |view: &View| Choice::Step(i64::from(view.last() == Some(1)));
    let loss = lost(trial(&[1, 4], 3, Player::Second, rule));
    assert_eq!((loss.steps, loss.illegal_step), (vec![4], Some(0)));
}

#[test]
fn a_win_says_what_was_left_to_best() {
    let rule = |view: &View| match view.travelled() {
        ..90 => diamonds(1)(view),
        _ => Choice::Best,
    };
    let Trial::Wins(victory) = trial(&[1, 2], 101, Player::First, rule) else {
        panic!("diamonds keep the win");
    };
    // Turn t starts from 3t − 4 or 3t − 3, after 2t − 2 moves.
    let handover = victory.handover.unwrap();
    assert_eq!((handover.earliest_turn, handover.latest_turn), (31, 32));
    assert_eq!((handover.free_cells, handover.always), (40, true));
    assert!(victory.chose_a_step);
}

#[test]
fn the_opening_counts_in_the_history_but_not_in_the_turn() {
    let game = Kotzig::new([2, -1], 9).unwrap().play(8).unwrap();
    let mut rule = |v: &View| Err((v.turn(), v.history().to_vec(), v.travelled(), v.at()));
    let budget = Budget::default();
    let tried = strategy::check(&game, &[2, -1], Normal, Player::First, &mut rule, &budget);
    assert_eq!(tried, Err(Stop::Rule((1, vec![-1], -1, 8), vec![])));
}

#[test]
fn the_opening_has_the_first_spelling_of_a_step() {
    let game = Kotzig::new([-2, 5], 7).unwrap().play(-2).unwrap();
    let (mut rule, budget) = (|view: &View| Err(view.last()), Budget::default());
    let tried = strategy::check(&game, &[-2, 5], Normal, Player::First, &mut rule, &budget);
    assert_eq!(tried, Err(Stop::Rule(Some(-2), vec![])));
}

#[test]
fn limits_give_undecided() {
    let stop = |budget, n| try_within(&budget, &[2, 3], n, Player::First, diamonds(2)).unwrap_err();
    let spent = Budget::default().within(Duration::ZERO);
    assert_eq!(stop(spent, 99), Undecided::Time.into());
    let small = Budget::with_memory(100_000);
    assert_eq!(stop(small.clone(), 999), Undecided::Memory.into());
    assert_eq!(small.memory_left(), 100_000);
    assert!(matches!(
        stop(Budget::default(), 1 << 40),
        Stop::Undecided(Undecided::TooLarge(_))
    ));
}

/// A rule whose choice is a hash of some of what it can see.
#[derive(Clone, Debug)]
struct RandomRule {
    seed: u64,
    sees: [bool; 4],
    history_on_turn: u64,
    probes: Vec<i64>,
    best_from_turn: u64,
    /// One choice in this many is an error, one is `best`, and one ignores the board.
    rarity: u64,
}

impl RandomRule {
    fn choose(&self, steps: &[i64], view: &View) -> Result<Choice, u64> {
        let last = view.last().map_or(0, i128::from);
        let facts = [view.turn().into(), last, view.at().into(), view.travelled()];
        let seen: Vec<_> = facts.iter().zip(self.sees).filter(|f| f.1).collect();
        let history = (view.turn() == self.history_on_turn).then(|| view.history());
        // Where it looks next depends on what it has seen.
        let probed = self.probes.iter().fold(0, |found, probe| {
            2 * found + i64::from(view.is_free(probe + found))
        });
        let hash = FixedState::with_seed(self.seed).hash_one((seen, history, probed));
        let mut order = steps.iter().cycle().skip((hash >> 32) as usize % 12);
        match hash % self.rarity {
            0 => Err(hash),
            1 => Ok(Choice::Best),
            2 => Ok(Choice::Step(*order.next().unwrap())),
            _ if view.turn() >= self.best_from_turn => Ok(Choice::Best),
            _ => Ok(Choice::Step(*order.find(|&&s| view.is_free(s)).unwrap())),
        }
    }
}

prop_compose! {
    fn random_rule()(
        seed: u64,
        sees: [bool; 4],
        history_on_turn in 1..30u64,
        probes in prop::collection::vec(-6..6i64, 0..4),
        best_from_turn in 1..12u64,
        rarity in prop::sample::select(vec![8, 40, 1 << 20, 1 << 21]),
    ) -> RandomRule {
        RandomRule { seed, sees, history_on_turn, probes, best_from_turn, rarity }
    }
}

/// Replays a refutation by the rules of the game alone.
fn assert_sound(loss: &Refutation) {
    let mut positions = vec![loss.start.clone()];
    for &step in &loss.steps {
        positions.push(positions.last().unwrap().play(step).unwrap());
    }
    let end = positions.last().unwrap();
    let own_move = Side::to_move(loss.steps.len()) == loss.side;
    match loss.illegal_step {
        Some(step) => assert!(own_move && end.play(step).is_err() && end.options().count() > 0),
        None => assert!(end.options().count() == 0 && own_move == (loss.convention == Normal)),
    }
    let winning = |moves: usize, position: &Kotzig| {
        let answer = position.reference(Question::Outcome(loss.convention), &Budget::default());
        (answer.unwrap().outcome() == Outcome::N) == (Side::to_move(moves) == loss.side)
    };
    let first_lost = (0..positions.len()).find(|&moves| !winning(moves, &positions[moves]));
    let index = first_lost.unwrap_or(positions.len()).checked_sub(1);
    assert_eq!(loss.mistake.map(|mistake| mistake.index), index);
    if let Some(mistake) = loss.mistake {
        let better = positions[mistake.index].play(mistake.winning_step).unwrap();
        assert!(winning(mistake.index + 1, &better));
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 4000,
        rng_seed: RngSeed::Fixed(5),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn check_agrees_with_the_definition(
        steps in prop::collection::vec(-5..14i64, 1..4),
        n in 1..19u64,
        opening in prop::collection::vec(0..3usize, 0..3),
        convention in prop::sample::select(vec![Normal, Misere]),
        player in prop::sample::select(vec![Player::First, Player::Second, Player::Winner]),
        rule in random_rule(),
    ) {
        let mut game = Kotzig::new(steps.iter().copied(), n).unwrap();
        for choice in opening {
            game = game.play(steps[choice % steps.len()]).unwrap_or(game);
        }
        let (mut rule, budget) = (|view: &View| rule.choose(&steps, view), Budget::default());
        let expected = strategy::reference(&game, &steps, convention, player, &mut rule, &budget);
        let found = strategy::check(&game, &steps, convention, player, &mut rule, &budget);
        prop_assert_eq!(&found, &expected);
        let victory = strategy::victory(&game, &steps, convention, player, &mut rule, &budget);
        prop_assert_eq!(victory, expected.map(|trial| match trial {
            Trial::Wins(victory) => Some(victory),
            Trial::Loses(_) => None,
        }));
        match found {
            Ok(Trial::Loses(loss)) => assert_sound(&loss),
            Ok(Trial::Wins(victory)) => {
                let outcome = game.reference(Question::Outcome(convention), &budget)?.outcome();
                prop_assert_eq!(outcome == Outcome::N, victory.side == Side::First);
            }
            Err(stop) => prop_assert!(matches!(stop, Stop::Rule(..))),
        }
    }
}
