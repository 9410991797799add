//! Plays a fixed rule for Kotzig's Nim against every defence.
//!
//! ```
//! use std::convert::Infallible;
//!
//! use modnim_solver::strategy::{self, Choice, Player, Trial, View};
//! use modnim_solver::{Budget, Convention, Kotzig};
//!
//! // Open with 2, then answer 2 with 3 and 3 with 2.
//! let mut diamonds = |view: &View| {
//!     Ok::<_, Infallible>(Choice::Step(view.last().map_or(2, |last| 5 - last)))
//! };
//! let game = Kotzig::new([2, 3], 99)?;
//! let (normal, budget) = (Convention::Normal, Budget::default());
//! let trial = strategy::check(&game, &[2, 3], normal, Player::First, &mut diamonds, &budget)?;
//! assert!(matches!(trial, Trial::Wins(_)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod boards;
mod contest;
mod pairing;
mod sweep;
mod trial;
mod view;
mod walk;

pub use trial::{Handover, Mistake, Refutation, Side, Stop, Trial, Victory};
pub use view::View;

use crate::{Budget, Convention, Kotzig, Undecided};
use contest::{Contest, Failure, Finding, Rule};

/// Who follows the rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Player {
    /// The player who moves first.
    First,
    /// The other player.
    Second,
    /// Whichever of the two wins with best play.
    Winner,
}

/// What a rule says to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Choice {
    /// Play this step, which counts mod n. An illegal step loses, in misère play too.
    Step(i64),
    /// Hand the rest of the game to perfect play.
    Best,
}

/// Plays `rule` for `player` against every defence, from the position `game`.
///
/// `written_steps` are the game's steps as the rule knows them, such as `[2, -1]`. When two of
/// them are congruent mod n, the opponent tries both spellings, and the moves that lead to `game`
/// have the first.
///
/// The rule is asked only when its player has a legal move. It must give the same answer to the
/// same [`View`], because one answer serves all the games that look alike to it. It may also be
/// shown views that no game gives, where an error is ignored. The result depends on nothing but
/// the arguments, and equals that of [`reference()`].
pub fn check<E>(
    game: &Kotzig,
    written_steps: &[i64],
    convention: Convention,
    player: Player,
    rule: &mut dyn FnMut(&View) -> Result<Choice, E>,
    budget: &Budget,
) -> Result<Trial, Stop<E>> {
    let solver = Kotzig::solve;
    let contest = Contest::new(game, written_steps, convention, player, solver, budget)?;
    contest.explain(search(&contest, rule)?)
}

/// The same as [`check`], but a rule that loses gives `None`.
///
/// Finding a losing game's first mistake means solving the game, which can take far longer than
/// finding that the rule loses. This does not look for it.
pub fn victory<E>(
    game: &Kotzig,
    written_steps: &[i64],
    convention: Convention,
    player: Player,
    rule: &mut dyn FnMut(&View) -> Result<Choice, E>,
    budget: &Budget,
) -> Result<Option<Victory>, Stop<E>> {
    let solver = Kotzig::solve;
    let contest = Contest::new(game, written_steps, convention, player, solver, budget)?;
    match search(&contest, rule)? {
        Finding::Wins(tally) => Ok(Some(contest.victory(&tally))),
        Finding::Fails(steps, Failure::Error(error)) => Err(Stop::Rule(error, steps)),
        Finding::Fails(..) => Ok(None),
    }
}

fn search<E>(contest: &Contest, rule: &mut Rule<E>) -> Result<Finding<E>, Undecided> {
    if let Some(tally) = pairing::run(contest, rule)? {
        return Ok(Finding::Wins(tally));
    }
    match sweep::run(contest, rule)? {
        Some(finding) => Ok(finding),
        None => walk::run(contest, rule),
    }
}

/// The same as [`check`], straight from the definition: it plays out every game, one at a time.
pub fn reference<E>(
    game: &Kotzig,
    written_steps: &[i64],
    convention: Convention,
    player: Player,
    rule: &mut dyn FnMut(&View) -> Result<Choice, E>,
    budget: &Budget,
) -> Result<Trial, Stop<E>> {
    let solver = Kotzig::reference;
    let contest = Contest::new(game, written_steps, convention, player, solver, budget)?;
    contest.explain(walk::run(&contest, rule)?)
}
