//! The arena, the tables and the wording of rules, each against the plain definition.

use std::convert::Infallible;

use modnim_conjecture::{Conjecture, Options, Session, Verdict};
use modnim_solver::strategy::{self, Choice, Player, Trial, View};
use modnim_solver::{Budget, Convention, Kotzig};

use super::arena::Arena;
use super::features::{Board, Count, Feature, Sight, Words, features};
use super::rule::Rule;
use super::table::{self, Table};

fn board(steps: &[i64], size: u64, convention: Convention) -> Board {
    let game = Kotzig::new(steps.iter().copied(), size).unwrap();
    Board {
        game,
        steps: steps.to_vec(),
        convention,
    }
}

/// Plays out every game, one at a time.
fn wins(rule: &Rule, features: &[Feature], board: &Board) -> bool {
    let mut choose =
        |view: &View| Ok::<_, Infallible>(Choice::Step(rule.play(features, board, view)));
    let Board {
        game,
        steps,
        convention,
    } = board;
    let trial = strategy::reference(
        game,
        steps,
        *convention,
        Player::Winner,
        &mut choose,
        &Budget::default(),
    );
    matches!(trial.unwrap(), Trial::Wins(_))
}

/// Every table over the features at `set`.
fn tables(features: &[Feature], set: &[usize], steps: usize) -> Vec<Table> {
    let longer = |rows: Vec<Vec<u8>>, &feature: &usize| {
        let answers = 0..features[feature].arity() as u8;
        Vec::from_iter(
            answers.flat_map(|it| rows.iter().map(move |row| [&row[..], &[it]].concat())),
        )
    };
    let rows = set.iter().fold(vec![Vec::new()], longer);
    let table = |code: usize| {
        let step = |place| code / steps.pow(place) % steps;
        rows.iter().cloned().zip((0..).map(step)).collect()
    };
    (0..steps.pow(rows.len() as u32)).map(table).collect()
}

#[test]
fn a_table_is_found_exactly_if_one_wins() {
    let (mut random, budget) = (fastrand::Rng::with_seed(6), Budget::default());
    let mut seen = [0; 2];
    for _ in 0..120 {
        let sets: [&[i64]; 6] = [&[1, 2], &[2, 3], &[2, -1], &[1, 3], &[1, 4], &[1, 2, -2]];
        let steps = random.choice(sets).unwrap();
        let convention = random
            .choice([Convention::Normal, Convention::Misere])
            .unwrap();
        let mut boards = [(); 3].map(|()| board(steps, random.u64(1..14), convention));
        if let Ok(later) = boards[0].game.play(steps[1]) {
            boards[0].game = later;
        }
        let features = features(&boards, true);
        let small = Vec::from_iter((0..features.len()).filter(|&it| features[it].arity() <= 3));
        let mut set = Vec::from_iter((0..3).map(|_| small[random.usize(..small.len())]));
        set.sort_unstable();
        set.dedup();
        let most = if steps.len() == 2 { 8 } else { 4 };
        while set
            .iter()
            .map(|&it| features[it].arity())
            .product::<usize>()
            > most
        {
            set.remove(0);
        }

        let mut arena = Arena::new(&features, &budget).unwrap();
        boards.iter().for_each(|board| arena.add(board).unwrap());
        let wins_all = |rule: &Rule| boards.iter().all(|board| wins(rule, &features, board));
        let rules = tables(&features, &set, steps.len());
        let mut rules = rules.iter().map(|table| Rule::of(table, &set, steps.len()));
        let exists = rules.any(|rule| wins_all(&rule));
        let usual = random.usize(..steps.len());
        let found = table::find(&mut arena, &set, steps.len(), usual, &mut Vec::new()).unwrap();
        assert_eq!(found.is_some(), exists, "{steps:?} {set:?}");
        seen[usize::from(exists)] += 1;
        if let Some(table) = found {
            let rule = Rule::of(&table, &set, steps.len());
            assert!(wins_all(&rule));
            assert!(wins_all(
                &rule.shortened(usual, &mut arena, &mut random).unwrap()
            ));
        }
    }
    assert!(seen.iter().all(|&count| count >= 20), "{seen:?}");
}

/// A rule that wins Γ(2, −1; n).
const DIAMOND_DROP: &str = "if free(-1) and (not free(2) or (if travelled <= 0 then n ≡ 2 (mod 5) \
                            else n - travelled ≡ 1, 2 (mod 5))) then -1 else 2";

fn diamond_drop(view: &View, size: u64) -> i64 {
    let drops = match view.travelled() {
        ..=0 => size % 5 == 2,
        travelled => matches!((i128::from(size) - travelled).rem_euclid(5), 1 | 2),
    };
    if view.is_free(-1) && (drops || !view.is_free(2)) {
        -1
    } else {
        2
    }
}

/// The file's rule loses unless the condition is true after just those games in which it should be.
#[test]
fn a_condition_says_what_its_feature_answers() {
    let (steps, size) = ([2, -1], 12);
    let board = board(&steps, size, Convention::Normal);
    let mut all = features(std::slice::from_ref(&board), true);
    all.extend([
        Feature::FreeAfter(0, 1),
        Feature::Residue(Count::LeftInLap, 5),
    ]);
    let words = Words {
        steps: vec!["2".into(), "-1".into()],
        size: Some("n".into()),
        start: Some(["travelled == 0", "travelled != 0"]),
    };
    let (mut random, mut session) = (
        fastrand::Rng::with_seed(6),
        Session::new(Options::default()).unwrap(),
    );
    for feature in all {
        let answers = random.u16(1..(1 << feature.arity()) - 1);
        let mut passing = vec!["0 == 1".to_owned()];
        let mut note = |view: &View| {
            if answers >> feature.answer(&Sight::of(&board, view, &|by| view.is_free(by))) & 1 == 1
            {
                passing.push(format!("history == {:?}", view.history()));
            }
            Ok::<_, Infallible>(Choice::Step(diamond_drop(view, size)))
        };
        let (normal, budget) = (Convention::Normal, Budget::default());
        strategy::reference(
            &board.game,
            &steps,
            normal,
            Player::Winner,
            &mut note,
            &budget,
        )
        .unwrap();
        let file = format!(
            "game = 'Γ(2, -1; n)'\nclaim = 'wins'\n[range]\nn = '{size}'\n[strategy]\nplayer = 'winner'\n\
             play = 'if ({}) <=> ({}) then ({DIAMOND_DROP}) else 0'",
            feature.condition(answers, &words),
            passing.join(" or ")
        );
        let report = session
            .verify(&Conjecture::parse("test", &file).unwrap())
            .unwrap();
        assert_eq!(report.verdict, Verdict::Holds, "{file}");
    }
}
