//! Finds small fixed steps in one game with a given n.

use std::time::Duration;

use modnim_checker::Theorem;
use modnim_solver::{Answer, Kotzig, Outcome, Question};
use num_integer::Integer;
use smallvec::SmallVec;

use crate::FixedSteps;

/// Up to this size two steps are quick to search, and looking for costly sets would slow a table.
const SEARCHABLE: u64 = 100;

/// Which fixed steps to look for.
#[derive(Clone, Copy)]
pub struct Effort {
    largest_step: u64,
    cost: Duration,
}

impl Effort {
    pub const CHEAP: Effort = Effort {
        largest_step: 5,
        cost: Duration::from_secs(2),
    };
    const WHOLE_REACH: Effort = Effort {
        largest_step: 7,
        cost: Duration::MAX,
    };
}

/// One position, as a member of Γ(`fixed`; n).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reduced {
    /// The steps and the question.
    pub fixed: FixedSteps,
    size: i64,
    /// The first move, as an index of the fixed steps.
    opening: Option<usize>,
}

impl Reduced {
    /// The answer, given the theorem that [`Prover::classify`](crate::Prover::classify) makes for
    /// [`Reduced::fixed`].
    pub fn answer(&self, theorem: &Theorem) -> Option<Answer> {
        let value = match self.opening {
            None => theorem.value(self.size)?,
            Some(index) => theorem.opening(self.size, index)?,
        };
        Some(match self.fixed.question {
            Question::Grundy => Answer::Grundy(value),
            Question::Outcome(_) if value == 0 => Answer::Outcome(Outcome::P),
            Question::Outcome(_) => Answer::Outcome(Outcome::N),
        })
    }
}

/// Finds a divisor and a unit that turn `game`, at most one move old, into fixed steps that are
/// within reach. Where search is quick it looks only for those that are cheap to classify.
pub fn reduce(game: &Kotzig, question: Question) -> Option<Reduced> {
    let first_move = match game.path() {
        [] => None,
        [step] => Some(game.steps().iter().position(|other| other == step)?),
        _ => return None,
    };
    let divisor = game.steps().iter().fold(game.size(), |d, step| d.gcd(step));
    let steps: SmallVec<[u64; 4]> = game.steps().iter().map(|step| step / divisor).collect();
    let size = game.size() / divisor;
    let effort = match (steps.len(), size) {
        (..=2, ..=SEARCHABLE) => Effort::CHEAP,
        _ => Effort::WHOLE_REACH,
    };
    let (fixed, images) = cheapest(&steps, size, question, effort)?;
    Some(Reduced {
        fixed,
        size: i64::try_from(size).ok()?,
        opening: first_move.map(|index| fixed.index(images[index])),
    })
}

/// What a unit turns each step into.
pub type Images = SmallVec<[i64; 4]>;

/// The cheapest fixed steps that a unit turns the residues `steps` into, within `effort`. The
/// steps and `size` have no common divisor.
pub fn cheapest(
    steps: &[u64],
    size: u64,
    question: Question,
    effort: Effort,
) -> Option<(FixedSteps, Images)> {
    let Some(&first) = steps.iter().find(|&&step| step != 0) else {
        let images = Images::from_elem(0, steps.len());
        return Some((FixedSteps::within_reach(&images, question)?.0, images));
    };
    // Solve first = image · base. If every step is a multiple of the base, the base is a unit.
    let bases = (1..=effort.largest_step).flat_map(|image| {
        let (quotient, remainder) = size.div_rem(&image);
        let turns =
            (0..image).filter(move |turns| (first % image + turns * remainder) % image == 0);
        turns.map(move |turns| (first + turns * remainder) / image + turns * quotient)
    });
    let candidate = |base| {
        let image = |&step| small_multiple(step, base, size, effort.largest_step);
        let mut images = steps.iter().map(image).collect::<Option<Images>>()?;
        let (fixed, sign) = FixedSteps::within_reach(&images, question)?;
        images.iter_mut().for_each(|image| *image *= sign);
        (fixed.cost() <= effort.cost).then_some((fixed, images))
    };
    bases
        .filter_map(candidate)
        .min_by_key(|found| found.0.cost())
}

/// The k of least size, up to `largest`, with k · `base` ≡ `step` mod `size`.
fn small_multiple(step: u64, base: u64, size: u64, largest: u64) -> Option<i64> {
    let mut multiple = 0;
    for times in 0..=largest as i64 {
        if multiple == step {
            return Some(times);
        } else if multiple + step == size {
            return Some(-times);
        }
        multiple += base;
        if multiple >= size {
            multiple -= size;
        }
    }
    None
}
