//! What a search must be able to do to share threads: pause, and lend an option to another search.

use std::any::Any;

use crate::{Budget, Outcome, Undecided};

/// A depth-first search of one position that can pause after any node.
pub(super) trait Search: Any + Send {
    /// Searches for about a millisecond. Fails if that left it too large for the budget.
    fn take_turn(&mut self) -> Result<Option<Outcome>, Undecided>;

    /// The option nearest the root that waits to be searched and is not lent. Nodes that have not yet cost a whole
    /// turn have none to offer.
    fn offer(&self) -> Option<Loan>;

    /// A search of the option that has just been offered, which starts with all that this one has learnt.
    fn lend(&mut self, loan: Loan, budget: &Budget) -> Result<Box<dyn Search>, Undecided>;

    fn need(&self, loan: Loan) -> Need;

    /// Takes in the verdict of the finished search that was made for `loan`, if it is still needed.
    fn settle(&mut self, loan: Loan, borrower: Box<dyn Any>);
}

/// An option of a node on the path of a search.
#[derive(Clone, Copy, Debug)]
pub(super) struct Loan {
    pub depth: usize,
    /// The count of nodes when that one was entered, which tells it from later ones at its depth.
    pub entered: u64,
    pub option: usize,
}

/// When a search needs the verdict on an option.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Need {
    Now,
    /// If the options before it fail.
    Perhaps,
    Never,
}
