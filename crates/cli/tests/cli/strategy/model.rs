//! `wins`, from the text of a file to the verdict, against a walk of the game tree that shares no
//! code with the product.

use std::cell::RefCell;
use std::num::NonZeroUsize;
use std::ops::ControlFlow;

use modnim_conjecture::{Conjecture, Engine, Entry, Options, Session};
use modnim_solver::strategy::Refutation;
use modnim_solver::{Answer, Outcome};
use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestRunner};

const LARGEST: i64 = 14;

/// What a rule can read, as the language spells it. [`Case::facts`] has the same order.
const FACTS: [&str; 6] = [
    "turn",
    "(if turn == 1 and unopened then 0 else last)",
    "at",
    "travelled",
    "(if free(probe) then 1 else if free(probe + turn) then 2 else 3)",
    "sum(i in 1..len(history): i * history[i])",
];

/// A game and a rule. The rule picks a step by a weighted sum of the facts.
#[derive(Clone, Debug)]
struct Case {
    steps: Vec<i64>,
    opening: Vec<i64>,
    misere: bool,
    player: &'static str,
    weights: [i64; 6],
    probe: i64,
    /// The turn from which it says `best`.
    hands_over: i64,
    /// The turn on which it plays its pick without looking, and spelled with n added.
    careless: i64,
}

prop_compose! {
    fn case()(
        steps in prop::collection::vec(-5..12i64, 1..4),
        opening in prop::collection::vec(0..6usize, 0..3),
        misere: bool,
        player in prop::sample::select(vec!["first", "second", "winner", "winner"]),
        weights in prop::array::uniform6(prop_oneof![Just(0), -3..4i64]),
        probe in -6..7i64,
        hands_over in 1..9i64,
        careless in 1..9i64,
    ) -> Case {
        let opening = opening.iter().map(|i| steps[i % steps.len()]).collect();
        Case { steps, opening, misere, player, weights, probe, hands_over, careless }
    }
}

/// The steps played so far on a board of `n` vertices.
#[derive(Clone)]
struct Play {
    n: i64,
    history: Vec<i64>,
}

impl Play {
    fn travelled(&self) -> i64 {
        self.history.iter().sum()
    }

    fn free(&self, step: i64) -> bool {
        let since = |moves| self.history[moves..].iter().sum::<i64>();
        (0..=self.history.len()).all(|moves| (since(moves) + step) % self.n != 0)
    }

    fn then(&self, step: i64) -> Play {
        let history = [&self.history[..], &[step]].concat();
        Play { history, ..*self }
    }
}

impl Case {
    fn file(&self, sizes: &[i64]) -> String {
        let Case {
            steps,
            opening,
            player,
            probe,
            hands_over,
            careless,
            ..
        } = self;
        let game = format!("after(Γ(M; n), {opening:?})");
        let game = match self.misere {
            true => format!("misere({game})"),
            false => game,
        };
        let read = self.weights.iter().zip(FACTS).filter(|term| *term.0 != 0);
        let sum: String = read.map(|(w, fact)| format!(" + ({w}) * {fact}")).collect();
        let moved_first = match (opening.is_empty(), *player) {
            (false, _) | (_, "second") => "0 == 1",
            (_, "first") => "0 == 0",
            _ => "N",
        };
        format!(
            r#"
            game = "{game}"
            claim = "wins"
            [define]
            M = "{steps:?}"
            probe = "{probe}"
            unopened = "{moved_first}"
            pick = "0{sum}"
            "step(k)" = "M[1 + (k mod len(M))]"
            "legal(k)" = "if free(step(k)) then step(k) else legal(k + 1)"
            [strategy]
            player = "{player}"
            play = """if turn >= {hands_over} then best
                else if turn == {careless} then step(pick) + n else legal(pick)"""
            [range]
            n = {sizes:?}
            "#
        )
    }

    /// The first written step that is congruent to `step`.
    fn spelled(&self, step: i64, n: i64) -> i64 {
        let mut steps = self.steps.iter().copied();
        steps.find(|other| (other - step) % n == 0).unwrap()
    }

    /// The position after the opening, if that is legal.
    fn start(&self, n: i64) -> Option<Play> {
        let history = Vec::new();
        (self.opening.iter()).try_fold(Play { n, history }, |play, &step| {
            play.free(step).then(|| play.then(self.spelled(step, n)))
        })
    }

    fn options(&self, play: &Play) -> Vec<Play> {
        let legal = self.steps.iter().filter(|&&step| play.free(step));
        legal.map(|&step| play.then(step)).collect()
    }

    fn mover_wins(&self, play: &Play) -> bool {
        match &self.options(play)[..] {
            [] => self.misere,
            options => options.iter().any(|next| !self.mover_wins(next)),
        }
    }

    fn turn(&self, play: &Play) -> i64 {
        (play.history.len() - self.opening.len()) as i64 / 2 + 1
    }

    fn facts(&self, play: &Play) -> [i64; 6] {
        let turn = self.turn(play);
        let probed = [self.probe, self.probe + turn].map(|step| play.free(step));
        [
            turn,
            play.history.last().copied().unwrap_or(0),
            play.travelled().rem_euclid(play.n),
            play.travelled(),
            probed.iter().position(|&free| free).unwrap_or(2) as i64 + 1,
            (1..).zip(&play.history).map(|(i, step)| i * step).sum(),
        ]
    }

    /// The rule's step, or `None` for `best`.
    fn rule(&self, play: &Play) -> Option<i64> {
        let terms = self.weights.iter().zip(self.facts(play));
        let pick: i64 = terms.map(|(weight, fact)| weight * fact).sum();
        let step = |k: i64| self.steps[k.rem_euclid(self.steps.len() as i64) as usize];
        match self.turn(play) {
            turn if turn >= self.hands_over => None,
            turn if turn == self.careless => Some(step(pick) + play.n),
            _ => (pick..).map(step).find(|&step| play.free(step)),
        }
    }

    fn rule_wins(&self, play: &Play, its_move: bool) -> bool {
        let options = self.options(play);
        if options.is_empty() {
            return its_move == self.misere;
        }
        if !its_move {
            return options.iter().all(|next| self.rule_wins(next, true));
        }
        match self.rule(play) {
            None => self.mover_wins(play),
            Some(step) if !play.free(step) => false,
            Some(step) if self.steps.contains(&step) => self.rule_wins(&play.then(step), false),
            Some(step) => self.rule_wins(&play.then(self.spelled(step, play.n)), false),
        }
    }

    fn moves_first(&self, start: &Play) -> bool {
        self.player == "first" || (self.player == "winner" && self.mover_wins(start))
    }

    /// Asserts that the rule really plays the game `loss`, and that it is lost.
    fn assert_played(&self, mut play: Play, loss: &Refutation) {
        let mut its_move = self.moves_first(&play);
        for &step in &loss.steps {
            let own = its_move.then(|| self.rule(&play)).flatten();
            assert!(play.free(step) && self.steps.contains(&step));
            assert_eq!((own.unwrap_or(step) - step) % play.n, 0);
            (play, its_move) = (play.then(step), !its_move);
        }
        match loss.illegal_step {
            Some(step) => assert!(its_move && self.rule(&play) == Some(step) && !play.free(step)),
            None => assert!(self.options(&play).is_empty() && its_move != self.misere),
        }
    }
}

#[test]
fn wins_is_true_exactly_where_a_walk_of_the_game_tree_says_so() {
    let sessions = [Engine::Search, Engine::Reference].map(|engine| {
        let mut options = Options::default();
        (options.engine, options.jobs) = (engine, Some(NonZeroUsize::MIN));
        RefCell::new(Session::new(options).unwrap())
    });
    // The losses and the wins of rules that choose at least two steps from several.
    let tally = RefCell::new([0, 0]);
    let mut runner = TestRunner::new(ProptestConfig {
        cases: 500,
        rng_seed: RngSeed::Fixed(5),
        failure_persistence: None,
        ..ProptestConfig::default()
    });
    let agrees = |case: Case| {
        let starts: Vec<_> = (1..=LARGEST).filter_map(|n| case.start(n)).collect();
        prop_assume!(!starts.is_empty());
        let sizes: Vec<_> = starts.iter().map(|start| start.n).collect();
        let wins = |start| case.rule_wins(start, case.moves_first(start));
        let expected: Vec<_> = starts.iter().map(wins).collect();
        let conjecture = Conjecture::parse("case.toml", &case.file(&sizes)).unwrap();
        for session in &sessions {
            let (mut found, mut entries) = (Vec::new(), Vec::new());
            let report = session.borrow_mut().tabulate(&conjecture, |row| {
                found.push(!row.fails);
                entries.push(row.entry.clone());
                ControlFlow::Continue(())
            });
            let report = report.unwrap();
            prop_assert_eq!(&found, &expected, "{}", case.file(&sizes));
            for (start, entry) in starts.iter().zip(entries) {
                let is_n = entry == Entry::Answer(Answer::Outcome(Outcome::N));
                prop_assert_eq!(is_n, case.mover_wins(start));
            }
            prop_assert_eq!(report.checked, sizes.len() as u64);
            if let Some(first) = expected.iter().position(|wins| !wins) {
                let loss = report.counterexample.unwrap().refutation.unwrap();
                case.assert_played(starts[first].clone(), &loss);
            }
        }
        for (start, wins) in starts.iter().zip(expected) {
            let chooses = start.n > 7 && case.steps.len() > 1 && case.hands_over > 2;
            tally.borrow_mut()[usize::from(wins)] += u32::from(chooses);
        }
        Ok(())
    };
    runner.run(&case(), agrees).unwrap();
    assert!(tally.borrow().iter().all(|&count| count > 100), "{tally:?}");
}
