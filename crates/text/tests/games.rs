//! Boards, lines, losing games and their pictures.

use std::convert::Infallible;

use modnim_solver::Convention::{self, Misere, Normal};
use modnim_solver::strategy::{Choice, Player, Refutation, Trial, Victory, View, check};
use modnim_solver::{Budget, HeapGame, HeapRules, Kotzig, Outcome, Question};
use modnim_text::line::Line;
use modnim_text::position::{Cycle, Position};
use modnim_text::{picture, strategy};

fn cycle(steps: &[i64], n: u64, played: &[i64]) -> Cycle {
    let start = Kotzig::new(steps.iter().copied(), n).unwrap();
    let position = (played.iter()).fold(start, |position, &step| position.play(step).unwrap());
    Cycle::new(position, steps).unwrap()
}

fn outcome(cycle: &Cycle, convention: Convention) -> Outcome {
    let answer = (cycle.position()).reference(Question::Outcome(convention), &Budget::default());
    answer.unwrap().outcome()
}

fn best_line(start: Cycle, convention: Convention) -> Line<Cycle> {
    let winning = |cycle: &Cycle| {
        let mut options = cycle.options().map(|(_, next)| next);
        Ok(options.find(|next| outcome(next, convention) == Outcome::P))
    };
    Line::best(start, convention, &winning).unwrap()
}

fn trial(steps: &[i64], n: u64, player: Player, rule: impl Fn(&View) -> Choice) -> Trial {
    let game = Kotzig::new(steps.iter().copied(), n).unwrap();
    let mut rule = |view: &View| Ok::<_, Infallible>(rule(view));
    check(&game, steps, Normal, player, &mut rule, &Budget::default()).unwrap()
}

fn refutation(steps: &[i64], n: u64, rule: impl Fn(&View) -> Choice) -> Refutation {
    match trial(steps, n, Player::First, rule) {
        Trial::Loses(refutation) => refutation,
        Trial::Wins(_) => panic!("the rule wins"),
    }
}

fn victory(n: u64, rule: impl Fn(&View) -> Choice) -> Victory {
    match trial(&[1, 3], n, Player::First, rule) {
        Trial::Wins(victory) => victory,
        Trial::Loses(_) => panic!("the rule loses"),
    }
}

/// The text of every element called `name`. Fails unless `svg` is well-formed.
fn texts(svg: &str, name: &str) -> Vec<String> {
    assert!(!svg.contains("NaN") && !svg.contains("inf"), "{svg}");
    let document = roxmltree::Document::parse(svg).unwrap();
    let nodes = (document.descendants()).filter(|node| node.tag_name().name() == name);
    (nodes.map(|node| node.text().unwrap_or_default().to_owned())).collect()
}

#[test]
fn a_small_board_is_a_ring_and_a_narrow_one_is_rows() {
    let position = cycle(&[2, -1], 8, &[2, -1]);
    let ring = "        x\n   7        [1]\n 6             x\n   5        (3)\n        4\n";
    assert_eq!(position.draw(80), ring);
    assert_eq!(position.draw(12), " x [1] x (3)\n 4  5  6  7\n");
}

#[test]
fn every_board_fits_its_width_and_shows_each_vertex_once() {
    for n in (1..=40).chain([100, 101, 1024]) {
        for width in [6, 17, 30, 47, 80] {
            let board = cycle(&[1], n, &[]).draw(width);
            assert!(board.lines().all(|line| line.len() <= width), "{board}");
            let words = board.split(|c: char| !c.is_ascii_digit());
            let mut vertices: Vec<u64> = words.filter_map(|word| word.parse().ok()).collect();
            vertices.sort_unstable();
            assert_eq!(vertices, Vec::from_iter(0..n), "{board}");
        }
    }
}

#[test]
fn a_heap_too_long_for_its_line_is_cut_short() {
    let heaps = |sizes: &[u64]| HeapGame::new(HeapRules::Nim, sizes.to_vec()).unwrap();
    let board = " 0 |\n 7 | ooooo oo\n10 | ooooo ooooo\n11 | ooooo oo...\n";
    assert_eq!(heaps(&[0, 7, 10, 11]).draw(16), board);
    assert_eq!(heaps(&[1 << 40]).draw(20), "1099511627776 | o...\n");
}

#[test]
fn a_board_past_the_limit_is_refused() {
    assert!(Cycle::new(Kotzig::new([1], 1025).unwrap(), &[1]).is_err());
}

#[test]
fn the_winner_of_a_line_is_the_winner_of_the_game() {
    for convention in [Normal, Misere] {
        for steps in [&[1, 2][..], &[2, -1], &[3, 5], &[1, 4, 6]] {
            for n in 1..=16 {
                let line = best_line(cycle(steps, n, &[]), convention);
                let positions = line.positions();
                assert_eq!(positions.last().unwrap().options().count(), 0);
                for pair in positions.windows(2) {
                    assert!(pair[0].options().any(|(_, next)| next == pair[1]));
                    assert_ne!(outcome(&pair[0], convention), outcome(&pair[1], convention));
                }
                let arrows = texts(&picture::line(&line, ""), "polygon");
                assert_eq!(arrows.len(), positions.len() - 1);
            }
        }
    }
}

#[test]
fn a_line_spells_steps_as_they_were_written() {
    let expected = "\
turn  first   second
   1  -1 → 3  -1 → 2
   2  -1 → 1
The second player cannot move, and so wins in misère play.
";
    let line = best_line(cycle(&[-1, 2], 4, &[]), Misere);
    assert_eq!(line.to_string(), expected);
}

#[test]
fn a_losing_game_marks_the_mistake_and_the_illegal_step() {
    let refutation = refutation(&[1, 2], 8, |_| Choice::Step(2));
    let expected = "\
The strategy plays first, and loses this game:
turn  first     second
   1  +2 → 2 ?  +1 → 3    the mistake: +1 → 1 wins
   2  +2 → 5    +1 → 6
   3  +2 → 0
The strategy's last move is illegal: the step 2 lands on vertex 0, which has been visited.
";
    assert_eq!(strategy::losing_game(&refutation), expected);
    let labels = texts(&picture::losing_game(&refutation, ""), "text");
    for legend in [
        "the first mistake, move 1: +2 → 2",
        "what would have won at move 1: +1 → 1",
        "the illegal move 5: +2 → 0",
    ] {
        assert!(labels.iter().any(|label| label == legend), "{labels:?}");
    }
}

#[test]
fn a_lost_start_blames_no_move() {
    let text = strategy::losing_game(&refutation(&[1, 2], 7, |_| Choice::Best));
    assert!(text.contains("`best` takes over, in a lost position"));
    assert!(text.ends_with("No move is to blame: the second player wins with best play.\n"));
}

#[test]
fn any_step_that_a_rule_gives_can_be_shown() {
    for step in [0, 1, 4, -1, i64::MIN, i64::MAX] {
        for n in 1..=9 {
            let rule = |_: &View| Choice::Step(step);
            if let Trial::Loses(refutation) = trial(&[1, 2], n, Player::Winner, rule) {
                let marked = strategy::losing_game(&refutation).contains(" ?");
                let labels = texts(&picture::losing_game(&refutation, ""), "text");
                assert!(marked && labels.iter().any(|l| l.contains("would have won")));
            }
        }
    }
}

#[test]
fn a_title_stays_text() {
    let title = "</svg> & $x_1$ | \"=1+1\"";
    let line = best_line(cycle(&[1, 2], 5, &[]), Normal);
    let svg = picture::line(&line, &format!("{title}\u{7}"));
    assert_eq!(texts(&svg, "title"), [format!("{title} ")]);
    assert!(texts(&svg, "text").iter().any(|label| label == title));
}

#[test]
fn what_is_left_to_best_is_said() {
    let own = victory(10, |_| Choice::Step(1));
    let lazy = victory(10, |_| Choice::Best);
    let opens = victory(10, |view| match view.turn() {
        1 => Choice::Step(1),
        _ => Choice::Best,
    });
    assert_eq!(strategy::left_to_best([&own]), "Nothing is left to `best`.");
    assert!(strategy::left_to_best([&lazy]).contains("proves nothing about a strategy"));
    assert_eq!(
        strategy::left_to_best([&opens]),
        "`best` takes over on turn 2, with up to 7 vertices unvisited."
    );
    assert_eq!(
        strategy::left_to_best([&own, &lazy, &opens]),
        "`best` takes over at 2 of 3 points, on turns 1 to 2, with up to 9 vertices unvisited."
    );
}
