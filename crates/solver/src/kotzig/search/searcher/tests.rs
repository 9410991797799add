//! Every proof that the search makes must hold on other boards of its zone, not only on its own.

use std::collections::BTreeSet;

use proptest::collection::btree_set;
use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::RngSeed;

use super::*;
use crate::kotzig::search::cells::Board;
use crate::kotzig::search::race::tests::in_step;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Cell {
    Free,
    Deleted,
    Visited,
}
use Cell::*;

/// The game from its definition, on boards that play need not reach.
struct Rules {
    steps: Vec<u64>,
    is_misere: bool,
}

impl Rules {
    fn target(&self, board: &[Cell], token: usize, step: usize) -> usize {
        (token + self.steps[step] as usize) % board.len()
    }

    fn wins_by(&self, step: usize, board: &mut [Cell], token: usize, heap: usize) -> bool {
        let to = self.target(board, token, step);
        board[to] == Free && {
            board[to] = Visited;
            let wins = !self.wins(board, to, heap);
            board[to] = Free;
            wins
        }
    }

    fn wins(&self, board: &mut [Cell], token: usize, heap: usize) -> bool {
        let steps = || 0..self.steps.len();
        self.is_misere && steps().all(|step| board[self.target(board, token, step)] == Visited)
            || (0..heap).any(|heap| !self.wins(board, token, heap))
            || steps().any(|step| self.wins_by(step, board, token, heap))
    }

    fn bears_out(&self, verdict: Verdict, board: &mut [Cell], token: usize, heap: usize) -> bool {
        match verdict {
            Verdict::Loses => !self.wins(board, token, heap),
            Verdict::WinsInPlace => self.wins(board, token, heap),
            Verdict::WinsBy(step) => self.wins_by(step.into(), board, token, heap),
        }
    }
}

/// A game on a few cells of a cycle. The others are visited on every board.
#[derive(Clone, Debug)]
struct Arena {
    n: usize,
    steps: Vec<u64>,
    /// The token starts on the first.
    cells: Vec<usize>,
}

impl Arena {
    fn whole(n: usize, steps: BTreeSet<u64>) -> Self {
        let (steps, cells) = (Vec::from_iter(steps), Vec::from_iter(0..n));
        Arena { n, steps, cells }
    }

    /// Checks `proof` on the extremes of its zone, and on boards between them.
    fn check<const W: usize, const M: usize>(
        &self,
        Position { token, heap, .. }: Position<W, M>,
        proof: Proof<W, M>,
        noise: u64,
    ) {
        let rules = Rules {
            steps: self.steps.clone(),
            is_misere: M > 0,
        };
        let zone = proof.zone;
        let (not_visited, not_deleted) = (zone.needed(), zone.free | zone.visited.resized());
        let not_free = zone.blocked | zone.visited.resized();
        let mixed = noise.rotate_left(token as u32);
        for (free, deleted) in [(0, 0), (0, !0), (!0, 0), (mixed, mixed >> 32)] {
            let mut board = vec![Visited; self.n];
            for (i, &v) in self.cells.iter().enumerate() {
                let is = |cells: Cells<W>| cells.meets(Cells::from_iter([v]));
                let choices = [
                    (Free, !is(not_free), free >> i & 1 == 1),
                    (Deleted, !is(not_deleted), deleted >> i & 1 == 1),
                    (Visited, !is(not_visited), true),
                    (Deleted, !is(not_deleted), true),
                    (Free, !is(not_free), true),
                ];
                let mut choices = choices.into_iter();
                board[v] = choices.find(|&(_, fits, wanted)| fits && wanted).unwrap().0;
            }
            assert!(
                rules.bears_out(proof.verdict, &mut board, token, heap),
                "{proof:?} fails on {board:?} with the token on {token} and a heap of {heap}"
            );
        }
    }

    /// The loop of `resume`, with a check at every node.
    fn search<const W: usize, const M: usize>(&self, heap: usize, habit: Habit, bits: [u64; 4]) {
        let [a, b, c, noise] = bits;
        let is_free = |i: &usize| (a | b | c) >> i & 1 == 1;
        let free = (1..self.cells.len()).filter(is_free).map(|i| self.cells[i]);
        let root = Position::<W, M> {
            board: Board::new(free.collect()),
            token: self.cells[0],
            heap,
        };
        let graph = Arc::new(Graph::new(&self.steps, self.n));
        let searcher =
            || Searcher::new(Arc::clone(&graph), root, habit, &Budget::default()).unwrap();
        let Searcher {
            mut walk,
            proof: mut last,
            ..
        } = searcher();
        if last.is_none() {
            walk.enter(&graph, 0);
        }
        while let Some(frame) = walk.path.last_mut() {
            // The odd cases seek a pairing at every node.
            if noise % 2 == 1 && frame.pairing_due != u64::MAX {
                frame.pairing_due = 0;
            }
            let at = frame.node;
            if let Some(option) = walk.next_option(&graph) {
                walk.enter(&graph, option);
                continue;
            }
            let (step, proof) = walk.leave(&graph);
            let node = &walk.nodes[at];
            assert!(node.proof.zone.fits(node.position.board));
            self.check(node.position, node.proof, noise);
            self.check(node.position, proof, noise);
            if let Some(parent) = walk.path.last() {
                walk.nodes[parent.node].absorb(&graph, step, proof);
            }
            last = Some(proof);
        }
        let proof = last.unwrap();
        assert!(proof.zone.fits(root.board));
        self.check(root, proof, noise);

        // With short turns and idle threads, nearly every option is lent.
        let lender = Searcher {
            nodes_in_a_turn: 1 + noise % 3,
            instructions: Instructions::PORTABLE,
            ..searcher()
        };
        let (outcome, _) = in_step(Box::new(lender), 2 + a as usize % 5);
        assert_eq!(outcome, proof.verdict.outcome());
    }

    fn search_as<const W: usize>(&self, play: Play, habit: Habit, bits: [u64; 4]) {
        match play {
            Play::WithHeap(heap) => self.search::<W, 0>(heap, habit, bits),
            Play::Misere => self.search::<W, W>(0, habit, bits),
        }
    }
}

#[derive(Clone, Copy, Debug)]
enum Play {
    WithHeap(usize),
    Misere,
}

/// Whole cycles that the definition can play out quickly.
fn small_arenas() -> impl Strategy<Value = Arena> {
    let sized = |sizes: std::ops::Range<usize>, steps| {
        sizes.prop_flat_map(move |n| {
            btree_set(1..n as u64, steps).prop_map(move |steps| Arena::whole(n, steps))
        })
    };
    // Steps half a turn apart make opposite vertices twins.
    let twins = (3..7u64, 1..3u64, 1..3u64).prop_map(|(half, a, b)| {
        Arena::whole(2 * half as usize, [a, b, a + half, b + half].into())
    });
    prop_oneof![sized(6..24, 2), sized(6..14, 3), sized(6..11, 4), twins]
}

/// Short steps on a short stretch, scattered over every word of a large cycle by a multiplier.
fn wide_arenas() -> impl Strategy<Value = Arena> {
    let sizes = prop_oneof![61..68usize, 125..132usize, 253..260usize, 1017..=1024usize];
    let steps = subsequence(vec![-3, -2, -1, 1, 2, 3, 4isize], 1..=4);
    (sizes, steps, 1..1024usize, 0..1024usize).prop_map(|(n, steps, from, start)| {
        let unit = (from..).find(|u| num_integer::gcd(*u, n) == 1).unwrap();
        let scaled = |i: isize| (i * unit as isize).rem_euclid(n as isize) as usize;
        let steps = BTreeSet::from_iter(steps.into_iter().map(|step| scaled(step) as u64));
        let cells = (0..10).chain(-4..0).map(|i| (start + scaled(i)) % n);
        Arena {
            cells: cells.collect(),
            ..Arena::whole(n, steps)
        }
    })
}

/// The nodes that a search takes on Γ(`steps`; `n`), which is the same on every machine.
fn nodes<const M: usize>(steps: &[u64], n: usize, heap: usize) -> u64 {
    let root = Position::<1, M> {
        board: Board::new((1..n).collect()),
        token: 0,
        heap,
    };
    let graph = Arc::new(Graph::new(steps, n));
    let habit = if steps.len() == 2 {
        Habit::Local
    } else {
        Habit::Vary
    };
    let mut searcher = Searcher::new(graph, root, habit, &Budget::default()).unwrap();
    while searcher.take_turn().unwrap().is_none() && searcher.walk.searched < 100_000 {}
    searcher.walk.searched
}

/// A reduction that stops working changes no answer, so only the count of nodes shows it.
#[test]
fn the_reductions_keep_searches_small() {
    let searches = [
        ("pairing", nodes::<0>(&[3, 17], 60, 0), 1),
        ("a half turn", nodes::<0>(&[1, 4, 29], 58, 0), 1),
        ("a later pairing", nodes::<0>(&[5, 18], 63, 0), 1342),
        ("twins", nodes::<0>(&[1, 2, 13, 14], 24, 0), 755),
        ("misère twins", nodes::<1>(&[1, 2, 13, 14], 24, 0), 1486),
        ("two steps", nodes::<0>(&[4, 7], 62, 0), 555),
        ("two steps, misère", nodes::<1>(&[4, 7], 62, 0), 716),
        ("three steps", nodes::<0>(&[1, 5, 16], 31, 0), 6948),
        ("three steps, misère", nodes::<1>(&[1, 5, 16], 31, 0), 16795),
        ("a heap", nodes::<0>(&[2, 5], 40, 2), 415),
    ];

    for (name, nodes, most) in searches {
        assert!(
            nodes <= most,
            "{name}: {nodes} nodes, up from {most} in {searches:?}"
        );
    }
}

#[test]
fn many_threads_shorten_one_game() {
    let root = Position::<2, 0> {
        board: Board::new((1..109).collect()),
        token: 0,
        heap: 0,
    };
    let graph = Arc::new(Graph::new(&[1, 33], 109));
    let rounds = |threads| {
        let search = Searcher {
            nodes_in_a_turn: 64,
            ..Searcher::new(Arc::clone(&graph), root, Habit::Local, &Budget::default()).unwrap()
        };
        in_step(Box::new(search), threads).1
    };
    let rounds = [1, 3, 32].map(rounds);
    assert!(
        rounds[2] * 2 < rounds[1] && rounds[1] <= rounds[0],
        "{rounds:?}"
    );
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 4000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_proof_holds_throughout_its_zone(
        arena in prop_oneof![4 => small_arenas(), 1 => wide_arenas()],
        play in prop_oneof![
            2 => Just(Play::WithHeap(0)),
            2 => Just(Play::Misere),
            1 => (1..3usize).prop_map(Play::WithHeap),
        ],
        habit in select(vec![Habit::Vary, Habit::Local, Habit::Least, Habit::Stubborn]),
        bits in any::<[u64; 4]>(),
    ) {
        match arena.n {
            ..=64 => arena.search_as::<1>(play, habit, bits),
            65..=128 => arena.search_as::<2>(play, habit, bits),
            129..=256 => arena.search_as::<4>(play, habit, bits),
            _ => arena.search_as::<16>(play, habit, bits),
        }
    }
}
