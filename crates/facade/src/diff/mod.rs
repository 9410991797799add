//! Reviews the change between two sets of snapshots, each a folder or a git revision.

mod git;
mod place;
pub mod tree;

use std::collections::BTreeSet;
use std::time::Duration;

use modnim_conjecture::Session;
use modnim_report::review::Review;
use modnim_solver::{Budget, Undecided};

pub use place::Sides;

/// How long the points of one snapshot may take to list, before it counts as not understood.
const PATIENCE: Duration = Duration::from_secs(60);

/// What changed, and where the new snapshots are behind their conjecture files.
pub fn review(session: &mut Session, sides: &Sides, budget: &Budget) -> Result<Review, Undecided> {
    let Sides {
        old, new, files, ..
    } = sides;
    let all = [old, new].into_iter().chain(files);
    let names: BTreeSet<&String> = all.flat_map(|tree| tree.keys()).collect();
    let mut review = Review::default();
    for name in names {
        budget.check()?;
        let [old, new] = [old, new].map(|tree| tree.get(name));
        let is_same = old == new;
        let new = new.map(tree::Stored::read);
        if let Some(files) = files {
            let file = files.get(name).map(|stored| stored.conjecture(name));
            review.hold_to_its_file(name, &new, file);
        }
        match (is_same, old) {
            (true, None) => {}
            (true, Some(_)) => review.skip(),
            (false, old) => session.within(PATIENCE, |session| {
                review.compare(name, old.map(tree::Stored::read), new, session)
            }),
        }
    }
    budget.check()?;
    Ok(review)
}
