//! The sprinter against the reference solver, alone and with borrowers.

use proptest::collection::{btree_set, vec};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::kotzig::search::race::tests::in_step;
use crate::vector::Instructions;
use crate::{Convention, Kotzig, Question};

fn sprinter<const K: usize, const MISERE: bool>(
    game: &Kotzig,
    nodes_in_a_turn: u64,
) -> Sprinter<K, MISERE> {
    let all = u64::MAX >> (64 - game.size());
    let free = (game.path().iter()).fold(all & !1, |free, vertex| free & !(1 << vertex));
    let steps = game.steps().try_into().unwrap();
    Sprinter {
        nodes_in_a_turn,
        ..Sprinter::new(steps, game.size(), free, game.token(), &Budget::default()).unwrap()
    }
}

fn check<const K: usize, const MISERE: bool>(game: &Kotzig, nodes_in_a_turn: u64, threads: usize) {
    let convention = if MISERE {
        Convention::Misere
    } else {
        Convention::Normal
    };
    let expected = game.reference(Question::Outcome(convention), &Budget::default());
    for instructions in [Instructions::PORTABLE, Instructions::best()] {
        let mut search = sprinter::<K, MISERE>(game, nodes_in_a_turn);
        search.dash.instructions = instructions;
        // From all boards on the path that pauses, to nearly none.
        search.large = 2 * (nodes_in_a_turn as u32 - 1);
        let (outcome, _) = in_step(Box::new(search), threads);
        assert_eq!(
            outcome,
            expected.unwrap().outcome(),
            "{game}, {convention:?}"
        );
    }
}

/// No order or table can change an answer, so only the count of nodes shows that they work.
#[test]
fn the_table_and_the_order_keep_searches_small() {
    fn nodes<const MISERE: bool>() -> u64 {
        let mut search =
            sprinter::<3, MISERE>(&Kotzig::new([1, 5, 16], 31).unwrap(), u32::MAX.into());
        assert!(search.take_turn().unwrap().is_some());
        search.dash.searched
    }
    assert_eq!([nodes::<false>(), nodes::<true>()], [4_243, 12_252]);
}

#[test]
fn many_threads_shorten_one_game() {
    let game = Kotzig::new([1, 6, 16], 41).unwrap();
    let rounds = |threads| in_step(Box::new(sprinter::<3, false>(&game, 256)), threads).1;
    let rounds = [1, 16].map(rounds);
    assert!(rounds[1] * 4 < rounds[0], "{rounds:?}");
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 300,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_sprinter_agrees_with_the_reference(
        (n, steps) in prop_oneof![6..22i64, 61..=64i64].prop_flat_map(|n| (Just(n), btree_set(1..n, 3..=4))),
        picks in vec(0..12usize, 64),
        nodes_in_a_turn in 1..12u64,
        threads in 1..7usize,
    ) {
        // Play on until the reference is quick.
        let mut game = Kotzig::new(steps.iter().copied(), n as u64).unwrap();
        for pick in &picks[..(n as usize).saturating_sub(18 + picks[0] / 4).min(36)] {
            let mut options = Vec::from_iter(game.options());
            if !options.is_empty() {
                game = options.swap_remove(pick % options.len()).1;
            }
        }
        if steps.len() == 3 {
            check::<3, false>(&game, nodes_in_a_turn, threads);
            check::<3, true>(&game, nodes_in_a_turn, threads);
        } else {
            check::<4, false>(&game, nodes_in_a_turn, threads);
            check::<4, true>(&game, nodes_in_a_turn, threads);
        }
    }
}
