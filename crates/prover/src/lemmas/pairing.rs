//! Finds a step that pairs off the vertices.

use modnim_checker::claim::{Asked, Lemma, Pairing, Question, Term};

use super::chart::affine;

/// A pairing that wins the game of `about` at `point`, and whether it then does so because of the
/// form of the steps, and not only their values there.
pub fn find(about: &Asked, names: &[String], point: &[u128]) -> Option<(Lemma, bool)> {
    let value = |term: &Term| term.linear_value(names, point);
    let (terms, size) = about.board()?;
    let steps: Vec<i64> = terms.iter().map(value).collect::<Option<_>>()?;
    let mut allowed = Vec::from_iter(0..steps.len());
    match about {
        Asked::Value(Question::Normal, _) => {}
        Asked::Wins(strategy) if strategy.first && !strategy.misere => {
            let play = value(&strategy.play)?;
            allowed.retain(|&step| steps[step] == play);
            allowed.sort_by_key(|&step| terms[step] != strategy.play);
        }
        _ => return None,
    }
    let (n, size) = (value(size).filter(|&n| n > 0)?, affine(size, names)?);
    let lemma = |step, by| Lemma::Pairing {
        about: about.clone(),
        step,
        by,
    };

    let half_turns = allowed.iter().filter_map(|&step| {
        let twice = steps[step].checked_mul(2).filter(|it| it % n == 0)?;
        let times = i32::try_from(twice / n).ok().filter(|it| it % 2 != 0)?;
        let form = affine(&terms[step], names)?;
        let is_general = form
            .iter()
            .zip(&size)
            .all(|(s, n)| 2 * s == i128::from(times) * n);
        Some((lemma(step, Pairing::HalfTurn(times)), is_general))
    });
    let twos = steps.first()?.trailing_zeros();
    let are_odd =
        twos < n.trailing_zeros().min(24) && steps.iter().all(|it| it.trailing_zeros() == twos);
    let odd_steps = allowed.first().filter(|_| are_odd).map(|&step| {
        let keeps_parity = |term| {
            affine(term, names).is_some_and(|form| form[1..].iter().all(|it| it % (2 << twos) == 0))
        };
        (
            lemma(step, Pairing::OddSteps(1 << twos)),
            terms.iter().all(keeps_parity),
        )
    });
    (odd_steps.into_iter().chain(half_turns)).min_by_key(|(_, is_general)| !is_general)
}
