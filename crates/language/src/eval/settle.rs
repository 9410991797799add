//! A claim for every value of one parameter, piece by piece in increasing order.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use modnim_checker::{Subject, Theorem};

use super::games::question;
use super::piece::{Piece, least_valid, not_periodic, subject};
use super::{Evaluated, Evaluator, Explanation, mismatch};
use crate::datum::Datum;
use crate::error::Error;
use crate::limits::PIECES;
use crate::oracle::Halt;
use crate::points::Point;
use crate::syntax::Expr;
use crate::value::Value;

/// What became of a claim over all values of a parameter.
#[derive(Clone, Debug)]
pub enum Settled {
    /// It is true for all of them, given these theorems.
    Holds(Vec<Arc<Theorem>>),
    /// It is false at this point, and true at every lower value of the parameter.
    Fails(Point, Box<Explanation>),
    /// It is true below this point, and what stands in the way there is this.
    Open(Point, Halt),
}

impl<'a> Evaluator<'a> {
    /// Decides `claim`, wherever `hypothesis` is true, for the parameter at `place` from its value
    /// in `point` up. `range` is that parameter's, and gives the stride.
    pub fn settle(
        &mut self,
        point: &[Datum],
        place: usize,
        range: &'a Expr,
        hypothesis: Option<&'a Expr>,
        claim: &'a Expr,
    ) -> Settled {
        let moved_to = |t: i64| {
            let mut moved = Point::from(point);
            moved[place] = t.into();
            moved
        };
        let start = range
            .lower_end_and_stride()
            .ok_or_else(|| not_periodic(range.span));
        let start = start
            .and_then(|(low, stride)| Ok((self.at(point).integer(low)?, self.stride(stride)?)));
        let (lowest, stride) = match start {
            Ok(start) => start,
            Err(halt) => return Settled::Open(point.into(), halt),
        };

        let mut theorems: Vec<Arc<Theorem>> = Vec::new();
        // Every value that is still open lies in one of these, so the least first is the least open.
        let mut open = BinaryHeap::from([Reverse((lowest, stride))]);
        let mut pieces = 1;
        while let Some(Reverse((first, stride))) = open.pop() {
            self.enter(point, place, Piece::new(lowest, first, stride));
            let truth = self.claim_holds(hypothesis, claim);
            let piece = self.piece.clone().expect("it was set above");
            let (first_wide, stride_wide) = (i128::from(first), i128::from(stride));
            // What is left of this piece: where it starts, in how many classes, and their stride.
            let (rest, classes) = match (truth, piece.horizon) {
                (Ok(false), _) => {
                    return Settled::Fails(moved_to(first), self.explain(claim).into());
                }
                (Ok(true), None) => (Some(first_wide), 0),
                (Ok(true), Some(u)) => (
                    u.checked_mul(stride_wide)
                        .and_then(|gap| gap.checked_add(first_wide)),
                    1,
                ),
                (Err(Halt::Pending), _) if piece.split > 1 => (Some(first_wide), piece.split),
                // The file is at fault only if this one point shows it.
                (Err(Halt::Error(_)), _) => {
                    let halt = match self.at(&moved_to(first)).claim_holds(hypothesis, claim) {
                        Err(error @ Halt::Error(_)) => error,
                        _ => Halt::Unproved(Error::new(
                            claim.span,
                            "a proof cannot follow its lists, or its numbers grow too fast",
                        )),
                    };
                    return Settled::Open(moved_to(first), halt);
                }
                (Err(halt), _) => return Settled::Open(moved_to(first), halt),
            };
            for proved in piece.theorems {
                if !theorems
                    .iter()
                    .any(|known| Arc::ptr_eq(known, &proved.theorem))
                {
                    theorems.push(proved.theorem);
                }
            }
            pieces += classes.min(PIECES as i128) as usize;
            let class = |i: i128| {
                let first = rest?.checked_add(i * stride_wide)?.try_into().ok()?;
                Some(Reverse((first, (classes * stride_wide).try_into().ok()?)))
            };
            let cut: Option<Vec<_>> = (pieces <= PIECES)
                .then(|| (0..classes).map(class).collect())
                .flatten();
            let Some(cut) = cut else {
                let error = Error::new(
                    claim.span,
                    "the claim has too many cases, or cases too far out",
                );
                let hint = format!("a proof may have {PIECES} cases, which start below 2^63");
                return Settled::Open(moved_to(first), Halt::Unproved(error.hint(hint)));
            };
            open.extend(cut);
        }
        Settled::Holds(theorems)
    }

    fn enter(&mut self, point: &[Datum], place: usize, piece: Piece) {
        self.at(point).parameters[place] = piece.parameter();
        self.piece = Some(piece);
    }

    fn claim_holds(&mut self, hypothesis: Option<&'a Expr>, claim: &'a Expr) -> Evaluated<bool> {
        self.poll()?;
        let applies = hypothesis.map_or(Ok(true), |hypothesis| self.truth(hypothesis))?;
        Ok(!applies || self.truth(claim)?)
    }

    /// For a `claim` that holds without any theorem: checks that there is one on the file's `game`.
    pub fn certify(
        &mut self,
        point: &[Datum],
        place: usize,
        game: Option<&'a Expr>,
        claim: &'a Expr,
    ) -> Result<(), Halt> {
        let unproved = |why: String| Halt::Unproved(Error::new(game.unwrap_or(claim).span, why));
        let game = game.filter(|_| place < point.len());
        let game = game.ok_or_else(|| {
            unproved("no family of games is asked about, so there is no certificate".into())
        })?;
        // This looks at every value from 1 up, and the file answers only for those in its range.
        let (subject, from) =
            self.subject(point, place, game, false)
                .map_err(|halt| match halt {
                    Halt::Error(_) => {
                        unproved("it is not a game for every value of the parameter".into())
                    }
                    halt => halt,
                })?;
        self.oracle
            .theorem(&subject, from)?
            .map(drop)
            .map_err(unproved)
    }

    /// What there is to prove about `game`, a family that is linear in the parameter at `place`:
    /// the subject, and the least parameter ≥ 1 for which the game exists.
    pub fn subject(
        &mut self,
        point: &[Datum],
        place: usize,
        game: &'a Expr,
        grundy: bool,
    ) -> Result<(Subject, i64), Halt> {
        self.enter(point, place, Piece::new(1, 1, 1));
        let family = match self.eval(game) {
            Ok(Value::Family(family))
                if self
                    .piece
                    .as_ref()
                    .is_some_and(|piece| piece.horizon.is_none()) =>
            {
                family
            }
            Ok(Value::Family(_)) | Err(Halt::Pending) => {
                let error = Error::new(
                    game.span,
                    "the steps and the size must be linear in the parameter, with integer coefficients",
                );
                return Err(Halt::Unproved(
                    error.hint("prove one case at a time, putting `2m` or `2m+1` for `n`"),
                ));
            }
            Ok(other) => return Err(mismatch(game.span, "a game", &other)),
            Err(halt) => return Err(halt),
        };
        let question = question(family.convention, grundy, game.span)?;
        let family = self.in_the_parameter(&family, game.span)?;
        let from = least_valid(family.size, 1);
        Ok((subject(family, question), from))
    }
}
