//! Every proof that the search makes must hold on other boards of its zone, not only on its own.

use proptest::collection::btree_set;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::kotzig::search::order::HABITS;

/// The game from its definition, on boards that play need not reach. Bit `v` is vertex `v`.
struct Rules {
    steps: Vec<u64>,
    n: usize,
    convention: Convention,
}

impl Rules {
    fn after(&self, free: u64, token: usize, step: u64) -> Option<(u64, usize)> {
        let to = (token + step as usize) % self.n;
        (free >> to & 1 == 1).then_some((free & !(1 << to), to))
    }

    fn loses(&self, free: u64, token: usize, heap: usize) -> bool {
        let moves = || {
            self.steps
                .iter()
                .filter_map(|&step| self.after(free, token, step))
        };
        if self.convention == Convention::Misere && moves().next().is_none() {
            return false;
        }
        !(0..heap).any(|heap| self.loses(free, token, heap))
            && !moves().any(|(free, token)| self.loses(free, token, heap))
    }

    fn bears_out(&self, verdict: Verdict, free: u64, token: usize, heap: usize) -> bool {
        match verdict {
            Verdict::Loses => self.loses(free, token, heap),
            Verdict::WinsInPlace => !self.loses(free, token, heap),
            Verdict::WinsBy(step) => self
                .after(free, token, self.steps[usize::from(step)])
                .is_some_and(|(free, token)| self.loses(free, token, heap)),
        }
    }

    fn bits(&self, cells: Cells<1>) -> u64 {
        let members = (0..self.n).filter(|&v| cells.meets(Cells::from_iter([v])));
        members.map(|v| 1 << v).sum()
    }

    /// Checks `proof` on its own board, on the two extremes of its zone, and on one between.
    fn check(&self, position: Position<1>, proof: Proof<1>, noise: u64) {
        assert!(proof.zone.fits(position.free));
        let Position { token, heap, .. } = position;
        for others in [self.bits(position.free), 0, u64::MAX, noise] {
            let free = self.bits(proof.zone.free) | others & !self.bits(proof.zone.blocked);
            assert!(
                self.bears_out(proof.verdict, free, token, heap),
                "{proof:?} fails on {free:#b} with the token on {token} and a heap of {heap}"
            );
        }
    }
}

/// Sizes and steps whose games the definition can play out quickly.
fn boards() -> impl Strategy<Value = (usize, Vec<u64>)> {
    let sized = |sizes: std::ops::Range<usize>, steps| {
        sizes.prop_flat_map(move |n| {
            let steps = btree_set(1..n as u64, steps).prop_map(Vec::from_iter);
            (Just(n), steps)
        })
    };
    // Steps half a turn apart make opposite vertices twins.
    let twins = (3..6u64, 1..3u64, 1..3u64).prop_map(|(half, a, b)| {
        let steps = std::collections::BTreeSet::from([a, b, a + half, b + half]);
        (2 * half as usize, Vec::from_iter(steps))
    });
    prop_oneof![sized(6..24, 2), sized(6..14, 3), sized(6..11, 4), twins]
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 3000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_proof_holds_throughout_its_zone(
        (n, steps) in boards(),
        (convention, heap) in prop_oneof![
            2 => Just((Convention::Normal, 0)),
            1 => Just((Convention::Misere, 0)),
            1 => (Just(Convention::Normal), 1..3usize),
        ],
        habit in 0..HABITS.len(),
        [a, b, c, noise] in any::<[u64; 4]>(),
    ) {
        let graph = Arc::new(Graph::new(&steps, n));
        let rules = Rules { steps, n, convention };
        let free = (1..n).filter(|v| (a | b | c) >> v & 1 == 1).collect();
        let root = Position { free, token: 0, heap };
        let budget = Budget::default();
        let searcher = Searcher::new(graph, convention, root, HABITS[habit], &budget).unwrap();
        let Searcher { graph, mut walk, .. } = searcher;
        match walk.open(&graph, root, None) {
            Some(proof) => rules.check(root, proof, noise),
            None => walk.enter(&graph, 0),
        }
        // The loop of `resume`, with a pairing sought at every node of the odd cases.
        while let Some(frame) = walk.path.last_mut() {
            if noise % 2 == 1 && frame.pairing_due != u64::MAX {
                frame.pairing_due = 0;
            }
            let at = frame.node;
            if let Some(option) = walk.next_option(&graph) {
                walk.enter(&graph, option);
                continue;
            }
            let (step, proof) = walk.leave(&graph);
            let mut position = walk.nodes[at].position;
            rules.check(position, walk.nodes[at].proof, noise);
            position.free = proof.zone.free;
            rules.check(position, proof, noise);
            if let Some(parent) = walk.path.last() {
                walk.nodes[parent.node].absorb(&graph, step, proof);
            }
        }
    }
}
