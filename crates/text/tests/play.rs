//! A person against perfect play, with typed input given as bytes.

use modnim_solver::Convention::{self, Misere, Normal};
use modnim_solver::strategy::Side::{self, First, Second};
use modnim_solver::{Budget, HeapGame, HeapRules, Kotzig, Outcome, Question, Undecided};
use modnim_text::line::WinningOption;
use modnim_text::play::Match;
use modnim_text::position::{Cycle, Position};

fn transcript<P: Position>(
    start: P,
    (convention, person): (Convention, Side),
    winning_option: &WinningOption<P>,
    mut typed: &[u8],
) -> (String, Result<(), Undecided>) {
    let terms = Match {
        start,
        convention,
        person,
        width: 200,
        winning_option,
    };
    let mut output = Vec::new();
    let end = terms.play(&mut typed, &mut output).unwrap();
    (String::from_utf8(output).unwrap(), end)
}

fn on_cycle(steps: &[i64], n: u64, person: Side, typed: &[u8]) -> String {
    let start = Cycle::new(Kotzig::new(steps.to_vec(), n).unwrap(), steps).unwrap();
    let is_p = |cycle: &Cycle| {
        let answer = (cycle.position()).reference(Question::Outcome(Normal), &Budget::default());
        answer.unwrap().outcome() == Outcome::P
    };
    let winning = |cycle: &Cycle| Ok(cycle.options().map(|(_, next)| next).find(is_p));
    transcript(start, (Normal, person), &winning, typed).0
}

fn on_heaps(heaps: &[u64], convention: Convention, typed: &[u8]) -> String {
    let start = HeapGame::new(HeapRules::Modular(3.try_into().unwrap()), heaps.to_vec()).unwrap();
    let winning = |game: &HeapGame| Ok(game.winning_moves(convention, &Budget::default())?.pop());
    transcript(start, (convention, First), &winning, typed).0
}

/// Asserts that `text` holds each of `parts`, in order.
#[track_caller]
fn assert_says(text: &str, parts: &[&str]) {
    parts.iter().fold(text, |rest, part| {
        let found = rest.split_once(part);
        found.unwrap_or_else(|| panic!("no {part:?} in\n{text}")).1
    });
}

#[test]
fn hints_win_a_won_game() {
    let text = on_heaps(&[4, 4], Normal, b"hint\n(1, 1)\nh\n1 0\n0 0\nq\n");
    let parts = [
        "Hint: 1 1 wins.",
        "You play: take 6 → (1, 1)",
        "I play: take 1 → (1, 0)",
        "Hint: 0 0 wins.",
        "take at least one token",
        "I cannot move, so you win.",
    ];
    assert_says(&text, &parts);
}

#[test]
fn the_computer_punishes_a_mistake_and_undo_takes_it_back() {
    let text = on_heaps(&[2, 1], Normal, b"u\n0 1\nhint\nundo\n1 1\n0 0\n");
    let parts = [
        "You have no move to take back.",
        "You cannot move, so I win.",
        "The game is over.",
        "Your move (from 2 1)",
        "I cannot move, so you win.",
    ];
    assert_says(&text, &parts);
}

#[test]
fn undo_after_the_persons_last_move_takes_back_only_that() {
    let text = on_heaps(&[2], Misere, b"0\nundo\n1\n");
    let parts = [
        "I cannot move, so I win.",
        "Your move (from 2)",
        "You cannot move, so you win.",
    ];
    assert_says(&text, &parts);
}

#[test]
fn a_bad_heap_move_is_asked_again() {
    let text = on_heaps(&[4, 4], Normal, b"1\n5 4\n3 3\n-1 4\n\xff\n\n4 1\r\n");
    let parts = [
        "2 in all, not 1",
        "heap 1 holds only 4",
        "takes 2 from several heaps, which is not a multiple of 3",
        "\"-1 4\" is not a list",
        "is not a list",
        "You play: take 3 → (4, 1)",
    ];
    assert_says(&text, &parts);
}

#[test]
fn a_bad_step_is_asked_again() {
    let typed = "two\n5\n6\n−1\n2\n+2\n-1\n";
    let parts = [
        "\"two\" is not a step",
        "5 is not one of the steps",
        "to move to vertex 6, type the step -1",
        "You play: -1 → 6",
        "I play: -1 → 5",
        "the step 2 lands on vertex 0, which has been visited",
        "the step 2 lands on vertex 0, which has been visited",
        "You play: -1 → 4",
    ];
    assert_says(&on_cycle(&[-1, 2], 7, First, typed.as_bytes()), &parts);
}

#[test]
fn either_side_can_be_the_persons() {
    let second = on_cycle(&[1, 2], 7, Second, b"undo\n");
    assert_says(&second, &["You play second.", "I play:", "no move to take"]);
    let swapped = on_cycle(&[1, 2], 7, First, b"hint\nswap\nhint\n");
    let parts = [
        "every move loses",
        "You now play second.",
        "I play:",
        "wins",
    ];
    assert_says(&swapped, &parts);
}

#[test]
fn a_game_with_no_move_is_over_at_once() {
    assert_says(&on_cycle(&[1], 1, First, b""), &["so I win"]);
    assert_says(&on_cycle(&[1], 1, Second, b""), &["so you win"]);
}

#[test]
fn the_computer_stops_rather_than_guess() {
    let start = HeapGame::new(HeapRules::Nim, [3, 4]).unwrap();
    let stuck = |_: &HeapGame| Err(Undecided::Memory);
    let (text, end) = transcript(start, (Normal, First), &stuck, b"hint\n3 3\n");
    assert_says(&text, &["No hint", "You play:"]);
    assert!(!text.contains("I play"));
    assert_eq!(end, Err(Undecided::Memory));
}
