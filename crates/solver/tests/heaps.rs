//! Holds the heap sieve to the definition, and checks its limits.

use std::collections::{BTreeSet, HashMap};
use std::num::NonZeroU64;
use std::time::Duration;

use modnim_solver::{
    Answer, Budget, Convention, HeapError, HeapGame, HeapRules, Outcome, PPositions, Question,
    Sieve, Totals, Undecided,
};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

const NORMAL: Question = Question::Outcome(Convention::Normal);
const MISERE: Question = Question::Outcome(Convention::Misere);
const QUESTIONS: [Question; 3] = [NORMAL, MISERE, Question::Grundy];
const CONVENTIONS: [Convention; 2] = [Convention::Normal, Convention::Misere];
const BILLION: u64 = 1_000_000_000;

fn modulus(m: u64) -> NonZeroU64 {
    m.try_into().unwrap()
}

fn modular(m: u64) -> HeapRules {
    HeapRules::Modular(modulus(m))
}

fn extended(bound: u64, allowed: impl Fn(u64) -> bool) -> HeapRules {
    HeapRules::Extended(Totals::new((1..=bound).map(allowed)))
}

fn game(rules: &HeapRules, heaps: &[u64]) -> HeapGame {
    HeapGame::new(rules.clone(), heaps.iter().copied()).unwrap()
}

/// Every position that is at most `corner`, in lexicographic order.
fn under(corner: &[u64]) -> Vec<Vec<u64>> {
    corner.iter().fold(vec![vec![]], |starts, &top| {
        let longer = |start: Vec<u64>| (0..=top).map(move |heap| [&start[..], &[heap]].concat());
        starts.into_iter().flat_map(longer).collect()
    })
}

/// Rules that are known for at least `tokens` tokens.
fn rules(tokens: usize) -> impl Strategy<Value = HeapRules> {
    let totals = select(vec![0.02, 0.2, 0.5, 0.95])
        .prop_flat_map(move |density| vec(prop::bool::weighted(density), tokens..tokens + 3));
    prop_oneof![
        1 => Just(HeapRules::Nim),
        3 => (1..9u64).prop_map(modular),
        2 => (1..tokens as u64 + 3).prop_map(modular),
        4 => totals.prop_map(|allowed| HeapRules::Extended(Totals::new(allowed))),
    ]
}

/// Small games of every shape, some with a heap that spans several machine words.
fn games() -> impl Strategy<Value = HeapGame> {
    let heaps = prop_oneof![
        vec(0..24u64, 0..=2),
        vec(0..9u64, 3),
        vec(0..5u64, 4),
        vec(0..3u64, 5..=7),
        (0..200u64, 0..3u64).prop_map(|(a, b)| vec![a, b]),
        (0..2u64, 60..140u64, 0..3u64).prop_map(|(a, b, c)| vec![a, b, c]),
    ];
    heaps.prop_flat_map(|heaps| {
        rules(heaps.iter().sum::<u64>() as usize).prop_map(move |rules| game(&rules, &heaps))
    })
}

/// The answer for every position under `corner` that the rules reach, by the definition.
fn by_definition(
    rules: &HeapRules,
    corner: &[u64],
    question: Question,
) -> HashMap<Vec<u64>, Answer> {
    let mut solved: Vec<(Vec<u64>, u32)> = Vec::new();
    for heaps in under(corner) {
        let Ok(from) = HeapGame::new(rules.clone(), heaps.clone()) else {
            continue;
        };
        let options = solved.iter().filter(|(to, _)| from.is_move(to));
        let values: BTreeSet<u32> = options.map(|&(_, value)| value).collect();
        let least = u32::from(question == MISERE && values.is_empty());
        solved.push((heaps, (least..).find(|v| !values.contains(v)).unwrap()));
    }
    let answer = |value| match question {
        Question::Grundy => Answer::Grundy(value),
        Question::Outcome(_) => Answer::Outcome(Answer::Grundy(value).outcome()),
    };
    solved
        .into_iter()
        .map(|(heaps, value)| (heaps, answer(value)))
        .collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 150,
        rng_seed: RngSeed::Fixed(2015),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn options_are_the_moves_each_once(game in games()) {
        let mut options: Vec<_> = game.options().map(|to| to.heaps().to_vec()).collect();
        options.sort();
        let mut moves = under(game.heaps());
        moves.retain(|to| game.is_move(to));
        prop_assert_eq!(options, moves);
    }

    #[test]
    fn the_sieve_agrees_with_the_reference(game in games()) {
        let budget = Budget::default();
        for question in QUESTIONS {
            let expected = game.reference(question, &budget).unwrap();
            prop_assert_eq!(game.solve(question, &budget), Ok(expected));
        }
    }

    #[test]
    fn a_sieve_is_right_on_its_whole_region_and_silent_past_its_totals(
        game in games(),
        question in select(&QUESTIONS[..]),
        missing in 0..12u64,
    ) {
        let rules = match game.rules() {
            HeapRules::Extended(all) => {
                extended(all.bound().saturating_sub(missing), |t| all.contains(t))
            }
            rules => rules.clone(),
        };
        let sieve = Sieve::new(&rules, game.heaps(), question, &Budget::default()).unwrap();
        let expected = by_definition(&rules, game.heaps(), question);
        for heaps in under(game.heaps()) {
            prop_assert_eq!(sieve.answer(&heaps), expected.get(&heaps).copied(), "{:?}", heaps);
        }
    }

    #[test]
    fn winning_moves_are_the_p_options(game in games(), convention in select(&CONVENTIONS[..])) {
        let answers = by_definition(game.rules(), game.heaps(), Question::Outcome(convention));
        let mut expected: Vec<_> = game.options().collect();
        expected.retain(|to| answers[to.heaps()].outcome() == Outcome::P);
        expected.sort_by(|a, b| a.heaps().cmp(b.heaps()));
        prop_assert_eq!(game.winning_moves(convention, &Budget::default()), Ok(expected));
    }

    #[test]
    fn totals_hold_what_was_listed(allowed in vec(any::<bool>(), 1..200)) {
        let totals = Totals::new(allowed.clone());
        for t in 0..=totals.bound() + 1 {
            prop_assert_eq!(totals.contains(t), t > 0 && allowed.get(t as usize - 1) == Some(&true));
        }
    }
}

#[test]
fn complete_lists_agree_with_the_reference() {
    let budget = Budget::default();
    for (heaps, largest_m) in [(0, 2), (1, 3), (2, 24), (3, 7), (4, 4), (5, 2)] {
        for (m, convention) in (1..=largest_m).flat_map(|m| CONVENTIONS.map(|c| (modulus(m), c))) {
            let list = PPositions::new(m, heaps, convention, &budget).unwrap();
            let expected = PPositions::reference(m, heaps, convention, &budget).unwrap();
            assert!(
                list.iter().eq(expected.iter()),
                "{m} {heaps} {convention:?}"
            );
            assert!(list.iter().is_sorted());
            assert_eq!(list.get(list.len()), None);
        }
    }
}

#[test]
fn the_ordered_count_counts_every_order() {
    let budget = Budget::default();
    let list = PPositions::new(modulus(2), 4, Convention::Misere, &budget).unwrap();
    let answers = by_definition(&modular(2), &[5; 4], MISERE);
    let count = answers
        .values()
        .filter(|a| a.outcome() == Outcome::P)
        .count();
    assert_eq!(list.ordered_count(), count as u128);
}

/// The two rulesets keep different tables, so each checks the other past the reference's reach.
#[test]
fn multiples_of_m_give_the_same_game_under_both_rulesets() {
    let budget = Budget::default();
    for (m, corner) in [(32, &[150, 300][..]), (70, &[130, 130]), (24, &[9, 70, 90])] {
        for question in QUESTIONS {
            let [a, b] = [modular(m), extended(450, |t| t % m == 0)]
                .map(|rules| Sieve::new(&rules, corner, question, &budget).unwrap());
            for heaps in under(corner) {
                assert_eq!(a.answer(&heaps).unwrap(), b.answer(&heaps).unwrap());
            }
        }
    }
}

#[test]
fn a_p_position_far_up_its_line_is_found() {
    // From (1, z) every total up to 200 empties both heaps.
    let rules = extended(1000, |t| t <= 200);
    let sieve = Sieve::new(&rules, &[1, 999], NORMAL, &Budget::default()).unwrap();
    let is_p = |&z: &u64| sieve.answer(&[z, 1]) == Some(Answer::Outcome(Outcome::P));
    assert_eq!((0..=999).filter(is_p).collect::<Vec<_>>(), [200]);
}

#[test]
fn a_sieve_is_silent_outside_its_corner() {
    for question in QUESTIONS {
        let sieve = Sieve::new(&HeapRules::Nim, &[5, 2], question, &Budget::default()).unwrap();
        for heaps in [&[3, 3][..], &[0, 6], &[u64::MAX; 2], &[1], &[0, 1, 1]] {
            assert_eq!(sieve.answer(heaps), None);
        }
    }
}

#[test]
fn huge_and_lopsided_positions_take_little_memory() {
    let budget = Budget::with_memory(1 << 20);
    let moves = |rules, heaps: &[u64]| -> Vec<Vec<u64>> {
        let moves = game(&rules, heaps).winning_moves(Convention::Normal, &budget);
        moves
            .unwrap()
            .iter()
            .map(|to| to.heaps().to_vec())
            .collect()
    };
    assert_eq!(moves(modular(5), &[BILLION, BILLION + 1]), [[3, 3]]);
    assert_eq!(moves(modular(5), &[BILLION; 12]), [[0; 12]]);
    assert_eq!(
        moves(HeapRules::Nim, &[2, BILLION * BILLION, 3]),
        [[2, 1, 3]]
    );
    assert_eq!(moves(modular(BILLION), &[2, 3, 7 * BILLION]), [[2, 3, 1]]);
    let lopsided = game(&HeapRules::Nim, &[2, 3, 20_000]);
    assert_eq!(
        lopsided.solve(Question::Grundy, &Budget::with_memory(2 << 20)),
        Ok(Answer::Grundy(20_001))
    );
    assert_eq!(budget.memory_left(), 1 << 20);
}

#[test]
fn hopeless_positions_are_refused_at_once() {
    let budget = Budget::default();
    let hopeless = [
        game(&HeapRules::Nim, &[BILLION; 3]),
        game(&HeapRules::Nim, &[100; 12]),
        game(&modular(1_000_000), &[BILLION; 12]),
        game(&modular(u64::MAX), &[u64::MAX / 2; 2]),
    ];
    for (game, question) in hopeless
        .iter()
        .flat_map(|game| QUESTIONS.map(|q| (game, q)))
    {
        assert!(matches!(
            game.solve(question, &budget),
            Err(Undecided::TooLarge(_))
        ));
        assert!(matches!(
            game.reference(question, &budget),
            Err(Undecided::TooLarge(_))
        ));
    }
    for (m, heaps) in [(3, 17), (3, usize::MAX), (u64::MAX, 2), (500, 12)] {
        for list in [PPositions::new, PPositions::reference] {
            let list = list(modulus(m), heaps, Convention::Normal, &budget);
            assert!(matches!(list, Err(Undecided::TooLarge(_))));
        }
    }
}

#[test]
fn a_spent_budget_gives_undecided() {
    let game = game(&modular(40), &[50, 60, 70]);
    let no_time = Budget::default().within(Duration::ZERO);
    for (budget, why) in [
        (no_time, Undecided::Time),
        (Budget::with_memory(2000), Undecided::Memory),
    ] {
        for question in QUESTIONS {
            assert_eq!(game.solve(question, &budget), Err(why));
            assert_eq!(game.reference(question, &budget), Err(why));
        }
        assert_eq!(game.winning_moves(Convention::Normal, &budget), Err(why));
    }
}

#[test]
fn options_are_lazy() {
    let game = game(&modular(BILLION), &[BILLION; 3]);
    assert_eq!(
        game.options().next().unwrap().heaps(),
        [BILLION - 1, BILLION, BILLION]
    );
}

#[test]
fn bad_games_are_errors() {
    assert_eq!(
        HeapGame::new(HeapRules::Nim, 0..),
        Err(HeapError::TooManyHeaps)
    );
    assert_eq!(
        HeapGame::new(HeapRules::Nim, [u64::MAX, 1]),
        Err(HeapError::TooManyTokens)
    );
    assert_eq!(
        HeapGame::new(extended(4, |_| true), [2, 3]),
        Err(HeapError::TotalsTooShort {
            tokens: 5,
            bound: 4
        })
    );
}

#[test]
fn too_many_winning_moves_are_refused() {
    let moves =
        game(&modular(9), &[1000; 14]).winning_moves(Convention::Normal, &Budget::default());
    assert!(matches!(moves, Err(Undecided::TooLarge(why)) if why.contains("winning moves")));
}
