//! Holds the prover's theorems to the search, and its refusals to their reasons.

use std::sync::LazyLock;
use std::time::Duration;

use modnim_checker::{Family, Limits, Linear, Subject, Theorem};
use modnim_prover::{Prover, Unproved, reduce};
use modnim_solver::{Answer, Budget, Convention, Kotzig, Outcome, Question, Undecided};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const NORMAL: Question = Question::Outcome(Convention::Normal);
const MISERE: Question = Question::Outcome(Convention::Misere);
const GRUNDY: Question = Question::Grundy;

/// The checker solves boards up to 16 itself, so only larger ones test an automaton.
const SEARCHED: u64 = 44;

static PROVER: LazyLock<Prover> = LazyLock::new(Prover::default);

/// (slope, offset)
type Form = (i64, i64);

fn family(steps: &[Form], size: Form) -> Family {
    let linear = |&(slope, offset): &Form| Linear { slope, offset };
    Family {
        steps: steps.iter().map(linear).collect(),
        size: linear(&size),
    }
}

fn fixed(steps: &[i64]) -> Family {
    let steps: Vec<Form> = steps.iter().map(|&step| (0, step)).collect();
    family(&steps, (1, 0))
}

fn subject(family: &Family, question: Question) -> Subject {
    match question {
        NORMAL => Subject::Outcome(family.clone()),
        MISERE => Subject::MisereOutcome(family.clone()),
        GRUNDY => Subject::Grundy(family.clone()),
    }
}

fn member(family: &Family, t: i64) -> Kotzig {
    let at = |form: &Linear| form.slope * t + form.offset;
    Kotzig::new(family.steps.iter().map(at), at(&family.size) as u64).unwrap()
}

fn searched(game: &Kotzig, question: Question) -> u32 {
    match game.solve(question, &Budget::default()).unwrap() {
        Answer::Outcome(outcome) => u32::from(outcome == Outcome::N),
        Answer::Grundy(value) => value,
    }
}

/// Compares every value that the theorem gives with the search, and counts those it leaves out.
fn gaps(theorem: &Theorem, family: &Family, question: Question, largest: u64) -> usize {
    let members = (theorem.from()..theorem.from() + 60).map(|t| (t, member(family, t)));
    let mut gaps = 0;
    for (t, game) in members.filter(|(_, game)| game.size() <= largest) {
        match theorem.value(t) {
            Some(value) => assert_eq!(value, searched(&game, question), "{theorem} at {t}"),
            None => gaps += 1,
        }
    }
    gaps
}

fn settles(family: &Family, question: Question, largest: u64) {
    let proof = PROVER.prove(&subject(family, question), "t", 1, &Budget::default());
    let proof = proof.unwrap_or_else(|why| panic!("{family:?}, {question:?}: {why}"));
    assert_eq!(proof.gap, None);
    assert_eq!(gaps(&proof.theorem, family, question, largest), 0);
    assert!((1000..1100).all(|t| proof.theorem.value(t).is_some()));
}

fn pairs(largest: i64) -> impl Iterator<Item = Family> {
    (1..=largest).flat_map(|b| (1..b).map(move |a| fixed(&[a, b])))
}

#[test]
fn two_steps_within_five_in_normal_play() {
    pairs(5).for_each(|family| settles(&family, NORMAL, SEARCHED));
}

#[test]
fn two_steps_within_five_in_misere_play() {
    pairs(5).for_each(|family| settles(&family, MISERE, SEARCHED));
}

#[test]
fn grundy_values_of_two_steps_within_four() {
    pairs(4).for_each(|family| settles(&family, GRUNDY, 26));
}

#[test]
fn no_step_one_step_and_three_steps() {
    for question in [NORMAL, MISERE, GRUNDY] {
        for steps in [&[][..], &[0], &[1], &[-7], &[1, 2, 3]] {
            settles(&fixed(steps), question, 20);
        }
    }
}

#[test]
fn a_jump_forward_and_one_step_back() {
    for (question, largest) in [(NORMAL, 60), (MISERE, SEARCHED), (GRUNDY, 30)] {
        for jump in 1..=4 {
            settles(&fixed(&[jump, -1]), question, largest);
            settles(&fixed(&[-jump, 1]), question, largest);
        }
    }
}

#[test]
fn other_steps_in_both_directions() {
    for question in [NORMAL, MISERE, GRUNDY] {
        settles(&fixed(&[2, -2]), question, 26);
        settles(&fixed(&[1, 2, -1]), question, 24);
    }
    for steps in [&[1, 2, -2][..], &[1, 3, -1], &[1, 2, -1, -2]] {
        settles(&fixed(steps), NORMAL, 24);
        settles(&fixed(steps), MISERE, 20);
    }
    settles(&fixed(&[2, -3]), NORMAL, 60);
}

#[test]
fn families_whose_steps_grow_with_the_board() {
    let t = (1, 0);
    for (steps, size) in [
        ([(0, 2), (1, -1)], t),
        ([(0, 1), (1, -2)], t),
        ([(0, 1), (1, -3)], t),
        ([(0, 3), t], (1, 1)),
        ([(0, 1), t], (3, 1)),
        ([(0, 1), t], (3, -1)),
        ([(0, 1), t], (3, -2)),
        ([(0, 1), t], (2, -1)),
        ([(0, 2), t], (2, -1)),
        ([(0, 2), t], (2, 2)),
        ([t, (2, 0)], (6, 0)),
        ([(0, 1), t], (0, 11)),
    ] {
        settles(&family(&steps, size), NORMAL, SEARCHED);
    }
}

#[test]
fn a_certificate_stands_on_its_own() {
    let subject = Subject::Outcome(family(&[(0, 2), (1, 0)], (2, 2)));
    let proof = PROVER.prove(&subject, "a", 3, &Budget::default()).unwrap();
    let theorem = modnim_checker::check(&proof.certificate, &Limits::default()).unwrap();
    assert_eq!(
        theorem.to_string(),
        "For all a ≥ 3, Γ(2,a;2a+2) is P iff a ≡ 2, 3, 6 (mod 10)."
    );
}

#[test]
fn what_is_out_of_reach_is_refused_with_its_reason() {
    let refusal = |family, budget: Budget| {
        let proof = Prover::default().prove(&Subject::Outcome(family), "n", 1, &budget);
        proof.unwrap_err()
    };
    let wide = refusal(fixed(&[17, 101]), Budget::default());
    assert!(matches!(wide, Unproved::TooWide { steps, .. } if steps == [17, 101]));
    let half = refusal(family(&[(0, 1), (1, 0)], (2, 0)), Budget::default());
    assert!(matches!(half, Unproved::NoReduction { .. }));
    let shrinking = refusal(family(&[(0, 1)], (-1, 9)), Budget::default());
    assert_eq!(shrinking, Unproved::NoBoard);
    for steps in [[3, 5], [1, -4], [2, -3]] {
        let late = refusal(fixed(&steps), Budget::default().within(Duration::ZERO));
        assert_eq!(late, Undecided::Time.into());
        let cramped = refusal(fixed(&steps), Budget::with_memory(100_000));
        assert_eq!(cramped, Undecided::Memory.into());
    }
}

#[test]
fn steps_that_are_not_listed_are_tried_on_request() {
    let budget = Budget::default();
    let family = fixed(&[1, 2, -2]);
    let listed = |family: &Family, question| {
        let proof = Prover::default().prove(&subject(family, question), "n", 1, &budget);
        proof.unwrap_err().to_string()
    };
    assert!(listed(&family, GRUNDY).ends_with("give a time-out such as `--timeout 30m`"));
    let proof = Prover::for_any_steps().prove(&subject(&family, GRUNDY), "n", 1, &budget);
    let theorem = proof.unwrap().theorem;
    assert_eq!(gaps(&theorem, &family, GRUNDY, 22), 0);
    assert!((1000..1100).all(|n| theorem.value(n).is_some()));

    for (steps, question) in [
        (&[1, 9][..], NORMAL),
        (&[1, 6], GRUNDY),
        (&[1, -9], MISERE),
        (&[4, -5], NORMAL),
        (&[-2, -1, 1, 2, 3], NORMAL),
    ] {
        let family = fixed(steps);
        let proof = Prover::for_any_steps().prove(&subject(&family, question), "n", 1, &budget);
        let refusal = proof.unwrap_err().to_string();
        assert_eq!(refusal, listed(&family, question));
        assert!(refusal.contains("can try") && !refusal.contains("time-out"));
    }
}

#[test]
fn an_attempt_that_stops_says_where() {
    let attempt = |steps: &[i64], budget: Budget| {
        let subject = Subject::Outcome(fixed(steps));
        (Prover::for_any_steps().prove(&subject, "n", 1, &budget)).unwrap_err()
    };
    for (steps, lap) in [(&[1, 2, 3, 4][..], "in lap 2, at "), (&[3, -4], "at ")] {
        let cramped = attempt(steps, Budget::with_memory(4 << 20));
        let Unproved::Stopped { place, why, .. } = &cramped else {
            panic!("{cramped}");
        };
        assert_eq!(*why, Undecided::Memory);
        let states = place
            .strip_prefix(lap)
            .and_then(|it| it.strip_suffix(" states"));
        assert!(states.expect(place).parse::<u32>().unwrap() > 1, "{place}");
    }
    let interrupted = Budget::default();
    interrupted.interrupt();
    assert_eq!(attempt(&[1, 8], interrupted), Undecided::Interrupted.into());
}

#[test]
fn one_size_is_not_worth_an_attempt() {
    let subject = Subject::Outcome(family(&[(0, 1), (0, 8)], (0, 1009)));
    let proof = Prover::for_any_steps().prove(&subject, "t", 1, &Budget::default());
    assert!(matches!(proof, Err(Unproved::TooWide { .. })));
}

#[test]
fn every_first_move_is_settled_though_only_one_strategy_is_kept() {
    for question in [NORMAL, MISERE] {
        for family in pairs(5).chain([fixed(&[1, 2, 3])]) {
            let proof = PROVER.prove(&subject(&family, question), "t", 1, &Budget::default());
            let theorem = proof.unwrap().theorem;
            for (n, index) in (17..2000).flat_map(|n| (0..family.steps.len()).map(move |i| (n, i)))
            {
                assert!(
                    theorem.opening(n, index).is_some(),
                    "{theorem}: {n}, {index}"
                );
            }
        }
    }
}

#[test]
fn a_huge_board_is_answered_from_a_known_theorem() {
    let (prover, size) = (Prover::default(), 1_000_000_000_003);
    let reduced = reduce(&Kotzig::new([14, -7], size).unwrap(), NORMAL).unwrap();
    assert!(prover.known(&reduced.fixed).is_none());
    prover.classify(&reduced.fixed, &Budget::default()).unwrap();
    let theorem = prover.known(&reduced.fixed).unwrap();
    assert_eq!(reduced.answer(&theorem), Some(Answer::Outcome(Outcome::P)));
    assert_eq!(reduce(&Kotzig::new([17, 101], size).unwrap(), NORMAL), None);
}

#[test]
fn costly_steps_are_found_only_on_boards_too_large_for_search() {
    let found = |steps: [i64; 2], size| {
        let reduced = reduce(&Kotzig::new(steps, size).unwrap(), NORMAL);
        reduced.map(|reduced| reduced.fixed.steps())
    };
    assert_eq!(found([40, 70], 1_000_003), Some(vec![4, 7]));
    assert_eq!(found([-5, -6], 1 << 40), Some(vec![5, 6]));
    assert_eq!(found([5, 6], 97), None);
}

fn any_question() -> impl Strategy<Value = Question> {
    prop::sample::select(&[NORMAL, MISERE, GRUNDY][..])
}

fn any_family() -> impl Strategy<Value = Family> {
    let steps = prop::collection::vec((0..3i64, -2..3i64), 0..3);
    (steps, 0..3i64, 1..3i64).prop_map(|(steps, slope, offset)| family(&steps, (slope, offset)))
}

/// Numbers that overflow whatever is done with them, among ordinary ones.
fn extreme_form() -> impl Strategy<Value = Form> {
    let number = || prop::sample::select(&[i64::MIN, -1, 0, 0, 1, 2, 1 << 32, i64::MAX][..]);
    (number(), number())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 300,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_reduced_game_has_the_answer_of_the_search(
        steps in prop::collection::vec(-3..4i64, 0..3),
        unit in 1..30i64,
        size in 1..27u64,
        question in any_question(),
    ) {
        let start = Kotzig::new(steps.iter().map(|step| step * unit), size).unwrap();
        for game in start.options().map(|(_, game)| game).chain([start.clone()]) {
            let Some(reduced) = reduce(&game, question) else { continue };
            let theorem = PROVER.classify(&reduced.fixed, &Budget::default()).unwrap();
            let answer = game.solve(question, &Budget::default()).unwrap();
            prop_assert_eq!(reduced.answer(&theorem), Some(answer));
        }
    }

    #[test]
    fn a_family_has_the_values_of_the_search(family in any_family()) {
        let subject = Subject::Outcome(family.clone());
        match PROVER.prove(&subject, "t", 0, &Budget::default()) {
            Ok(proof) => {
                let gaps = gaps(&proof.theorem, &family, NORMAL, 24);
                prop_assert!(gaps == 0 || proof.gap.is_some());
            }
            Err(Unproved::TooWide { .. } | Unproved::NoReduction { .. }) => {}
            Err(why) => panic!("{why}"),
        }
    }

    #[test]
    fn two_families_are_the_same_where_their_canonical_forms_are(
        left in any_family(),
        mut right in any_family(),
        same_size: bool,
    ) {
        if same_size {
            right.size = left.size;
        }
        let subject = Subject::Same(left.clone(), right.clone());
        match PROVER.prove(&subject, "t", 0, &Budget::default()) {
            Ok(proof) => for t in 0..60 {
                let same = member(&left, t).canonical() == member(&right, t).canonical();
                let value = proof.theorem.value(t);
                prop_assert!(value == Some(same.into()) || value.is_none() && proof.gap.is_some());
            },
            Err(Unproved::NoReduction { .. }) => {}
            Err(why) => panic!("{why}"),
        }
    }

    #[test]
    fn extreme_numbers_never_give_a_wrong_certificate(
        steps in prop::collection::vec(extreme_form(), 0..3),
        size in extreme_form(),
        (from, _) in extreme_form(),
    ) {
        let family = family(&steps, size);
        for subject in [Subject::Same(family.clone(), fixed(&[1, 2])), Subject::Outcome(family)] {
            let proof = PROVER.prove(&subject, "t", from, &Budget::default());
            let wrong = matches!(proof, Err(Unproved::Refused(modnim_checker::CheckError::Wrong { .. })));
            prop_assert!(!wrong, "{proof:?}");
        }
    }
}
