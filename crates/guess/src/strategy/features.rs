//! What a rule may look at. If the steps are fixed and short, it is kept to what a proof can follow.

use modnim_solver::strategy::View;
use modnim_solver::{Convention, Kotzig};

/// The moduli that are tried.
const MODULI: std::ops::RangeInclusive<u8> = 2..=12;
/// How far from the token, or from the end of the first lap, a rule may look.
const FARTHEST: i64 = 8;
/// How many of its first turns a rule may tell apart.
const OPENING: u64 = 3;

/// One game of the family.
#[derive(Clone)]
pub(super) struct Board {
    pub(super) game: Kotzig,
    /// As they are written. All boards have equally many.
    pub(super) steps: Vec<i64>,
    pub(super) convention: Convention,
}

/// How a file speaks of the family.
#[derive(Clone)]
pub(super) struct Words {
    /// An expression for each step.
    pub(super) steps: Vec<String>,
    /// One for the size, which needs no brackets, if there is one.
    pub(super) size: Option<String>,
    /// If the rule may have to make the game's first move: a condition for that, and its negation.
    pub(super) start: Option<[&'static str; 2]>,
}

/// A position, as far as a rule sees it.
pub(super) struct Sight<'a> {
    pub(super) board: &'a Board,
    pub(super) turn: u64,
    pub(super) last: Option<i64>,
    pub(super) travelled: i64,
    pub(super) is_free: &'a dyn Fn(i64) -> bool,
}

impl<'a> Sight<'a> {
    pub(super) fn of(board: &'a Board, view: &View, is_free: &'a dyn Fn(i64) -> bool) -> Self {
        Sight {
            board,
            turn: view.turn(),
            last: view.last(),
            travelled: view.travelled() as i64,
            is_free,
        }
    }
}

/// A number whose residue a rule may ask for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Count {
    Size,
    /// The size less `travelled`.
    Left,
    Travelled,
    /// The size less `at`.
    LeftInLap,
}

/// A question about a position, with a few possible answers. 1 is yes, and 0 is no.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Feature {
    /// The opponent's last step was the one at this place, or there was none.
    Last(usize),
    /// This is one of the player's first so many moves.
    Turn(u64),
    /// The token has not gone forward.
    Behind,
    /// At most so much of the first lap is left.
    Near(i64),
    /// The cell so far from the token is free.
    Free(i64),
    /// The cell to which the steps at these places lead, one after the other, is free.
    FreeAfter(usize, usize),
    Residue(Count, u8),
}

/// A set of answers, with bit i for the answer i.
pub(super) type Answers = u16;

/// The features for these boards, the plainest first.
pub(super) fn features(boards: &[Board], knows_size: bool) -> Vec<Feature> {
    let steps = &boards[0].steps;
    let places = 0..steps.len();
    let mut all = Vec::from_iter(places.clone().map(Feature::Last));
    all.extend((1..=OPENING).map(Feature::Turn));
    all.push(Feature::Behind);
    let is_short = |step: &i64| step.unsigned_abs() <= FARTHEST.unsigned_abs();
    let mut reach = 0;
    if steps.iter().all(is_short) && boards.iter().all(|board| board.steps == *steps) {
        reach = steps.iter().map(|step| step.abs()).max().unwrap_or(0);
        // With two steps, a rule has a choice only if both are free.
        let tells = |by: &i64| *by != 0 && (steps.len() > 2 || !steps.contains(by));
        let farthest = FARTHEST.min(2 * reach);
        let offsets = (1..=farthest).flat_map(|by| [by, -by]).filter(tells);
        let is_near = |by: &i64| by.abs() <= reach || steps.iter().any(|step| step * by > 0);
        all.extend(offsets.filter(is_near).map(Feature::Free));
    } else {
        let pairs = places.flat_map(|j| (0..=j).map(move |i| Feature::FreeAfter(i, j)));
        all.extend(pairs);
    }
    let mut counts = vec![Count::Travelled];
    if knows_size {
        all.extend((1..=FARTHEST.min(2 * reach)).map(Feature::Near));
        counts = vec![Count::Size, Count::Left, Count::Travelled];
        // A step such as n − 1 makes `travelled` jump by a lap.
        counts.extend((reach == 0).then_some(Count::LeftInLap));
    }
    for modulus in MODULI {
        all.extend(counts.iter().map(|&count| Feature::Residue(count, modulus)));
    }
    all
}

impl Feature {
    /// The number of possible answers.
    pub(super) fn arity(self) -> usize {
        match self {
            Feature::Residue(_, modulus) => modulus.into(),
            _ => 2,
        }
    }

    pub(super) fn answer(self, sight: &Sight) -> u8 {
        let (size, steps) = (sight.board.game.size().cast_signed(), &sight.board.steps);
        match self {
            Feature::Last(place) => sight.last.is_none_or(|last| last == steps[place]).into(),
            Feature::Turn(most) => (sight.turn <= most).into(),
            Feature::Behind => (sight.travelled <= 0).into(),
            Feature::Near(most) => (size - sight.travelled <= most).into(),
            Feature::Free(by) => (sight.is_free)(by).into(),
            Feature::FreeAfter(i, j) => (sight.is_free)(steps[i] + steps[j]).into(),
            Feature::Residue(count, modulus) => {
                let number = match count {
                    Count::Size => size,
                    Count::Left => size - sight.travelled,
                    Count::Travelled => sight.travelled,
                    Count::LeftInLap => size - sight.travelled.rem_euclid(size),
                };
                number.rem_euclid(modulus.into()) as u8
            }
        }
    }

    /// Whichever are fewer, `answers` or the others, and whether it is the others.
    pub(super) fn written(self, answers: Answers) -> (Answers, bool) {
        match 2 * answers.count_ones() as usize > self.arity() {
            true => (!answers & ((1 << self.arity()) - 1), true),
            false => (answers, false),
        }
    }

    /// The condition that the answer is one of `answers`, which are some and not all. Only an `or` in
    /// it binds more loosely than `and`.
    pub(super) fn condition(self, answers: Answers, words: &Words) -> String {
        let size = words.size.as_deref().unwrap_or_default();
        let either = |yes: String, no: String| if answers == 0b10 { yes } else { no };
        let free = |by: String| either(format!("free({by})"), format!("not free({by})"));
        match self {
            Feature::Last(place) => {
                let step = &words.steps[place];
                match words.start {
                    Some([start, later]) => either(
                        format!("{start} or last == {step}"),
                        format!("{later} and last != {step}"),
                    ),
                    None => either(format!("last == {step}"), format!("last != {step}")),
                }
            }
            Feature::Turn(1) => either("turn == 1".into(), "turn > 1".into()),
            Feature::Turn(most) => either(format!("turn <= {most}"), format!("turn > {most}")),
            Feature::Behind => either("travelled <= 0".into(), "travelled > 0".into()),
            Feature::Near(most) => either(
                format!("{size} - travelled <= {most}"),
                format!("{size} - travelled > {most}"),
            ),
            Feature::Free(by) => free(by.to_string()),
            Feature::FreeAfter(i, j) => free(format!(
                "{} + {}",
                operand(&words.steps[i]),
                operand(&words.steps[j])
            )),
            Feature::Residue(count, modulus) => {
                let number = match count {
                    Count::Size => size.to_owned(),
                    Count::Left => format!("{size} - travelled"),
                    Count::Travelled => "travelled".to_owned(),
                    Count::LeftInLap => format!("{size} - at"),
                };
                let (written, is_most) = self.written(answers);
                let listed = (0..modulus).filter(|residue| written >> residue & 1 == 1);
                let listed = Vec::from_iter(listed.map(|residue| residue.to_string())).join(", ");
                match (modulus, is_most) {
                    (2, _) => either(format!("odd({number})"), format!("even({number})")),
                    (_, false) => format!("{number} ≡ {listed} (mod {modulus})"),
                    (_, true) => format!("{number} ≢ {listed} (mod {modulus})"),
                }
            }
        }
    }
}

/// `expression`, in brackets unless it is one name or number.
pub(super) fn operand(expression: &str) -> String {
    match expression.chars().all(|c| c.is_alphanumeric() || c == '_') {
        true => expression.to_owned(),
        false => format!("({expression})"),
    }
}
