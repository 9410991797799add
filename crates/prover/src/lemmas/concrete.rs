//! Finds a narrow tube in one game with a given n.

use modnim_checker::{TubeValues, claim};
use modnim_solver::{Answer, Convention, Kotzig, Outcome, Question};
use num_integer::Integer;

use super::chart::of_vectors;
use super::tubes::Kind;

/// One game, as a tube.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Member {
    /// The tube, but for its length.
    pub kind: Kind,
    length: i64,
    /// The first move, if it has been made.
    opening: Option<usize>,
}

impl Member {
    /// The answer, given the values of [`Member::kind`].
    pub fn answer(&self, values: &TubeValues) -> Option<Answer> {
        let value = match self.opening {
            None => values.value(self.length)?,
            Some(index) => values.after(index, self.length)?,
        };
        Some(match (self.kind.question, value) {
            (claim::Question::Grundy, value) => Answer::Grundy(value),
            (_, 0) => Answer::Outcome(Outcome::P),
            _ => Answer::Outcome(Outcome::N),
        })
    }
}

/// A game with two steps a and b, at most one move old, as a tube within reach, if some short (i, j) has ia + jb ≡ 0.
pub fn member(game: &Kotzig, question: Question) -> Option<Member> {
    let (a, b, opening) = match (game.steps(), game.path()) {
        (&[a, b], []) => (a, b, None),
        (&[a, b], &[step]) => (a, b, Some(usize::from(step == b))),
        _ => return None,
    };
    let question = match question {
        Question::Outcome(Convention::Normal) => claim::Question::Normal,
        Question::Outcome(Convention::Misere) => claim::Question::Misere,
        Question::Grundy => claim::Question::Grundy,
    };
    let divisor = a.gcd(&b).gcd(&game.size());
    let [a, b, n] = [a, b, game.size()].map(|it| i128::from(it / divisor));
    let at = |[i, j]: [i32; 2]| i128::from(i) * a + i128::from(j) * b;
    // By increasing size, so that no part of the vector found is one too.
    let vectors = (1..=6).flat_map(|size: i32| (1 - size..=size).map(move |i| [i, size - i.abs()]));
    vectors
        .filter(|&vector| at(vector) % n == 0)
        .find_map(|vector| {
            let (chart, mut shape) = of_vectors(&[[1, 0], [0, 1]], vector.map(i128::from))?;
            let width = i128::from(shape.width);
            let (length, round) = (n / width, at(chart.round));
            if round.gcd(&n) * width != n || !shape.is_known(question) {
                return None;
            }
            let closes =
                |&twist: &u8| (length * at(chart.along) - i128::from(twist) * round) % n == 0;
            (shape.moves.iter_mut()).for_each(|it| it[1] = it[1].rem_euclid(width as i32));
            let twist = (0..shape.width).find(closes)?;
            Some(Member {
                kind: Kind {
                    shape,
                    twist,
                    question,
                },
                opening,
                length: length.try_into().ok()?,
            })
        })
}
