//! Positions and the rule for moving.

use std::fmt;

use smallvec::SmallVec;

pub(super) type Steps = SmallVec<[u64; 4]>;

/// A position of Kotzig's Nim, Γ(M; n).
///
/// A token starts on vertex 0 of a cycle of n vertices. A move adds a step of M, mod n, and must
/// land on a vertex that the token has not visited; vertex 0 counts as visited.
///
/// Positions are ordered by size, then path, then steps.
///
/// ```
/// use modnim_solver::{Answer, Budget, Kotzig, Question};
///
/// let game = Kotzig::new([1, 2], 7)?;
/// assert_eq!(game.solve(Question::Grundy, &Budget::default())?, Answer::Grundy(0));
/// assert_eq!(game.play(2)?.to_string(), "after(Γ(1,2;7), [2])");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Kotzig {
    pub(super) size: u64,
    pub(super) path: Vec<u64>,
    pub(super) steps: Steps,
}

/// Why a position does not exist.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum KotzigError {
    /// The number of vertices is 0 or above `i64::MAX`.
    #[error("a board has from 1 to {max} vertices, not {0}", max = i64::MAX)]
    Size(u64),
    /// The move is not congruent to a step of the game.
    #[error("{0} is not a step of this game")]
    NotAStep(i64),
    /// The move lands where the token has been.
    #[error("the step {step} lands on vertex {vertex}, which has been visited")]
    Visited {
        /// The step as it was given.
        step: i64,
        /// Where it lands.
        vertex: u64,
    },
}

impl Kotzig {
    /// The starting position of Γ(`steps`; `n`). Steps count mod `n`, so any integers will do.
    pub fn new(steps: impl IntoIterator<Item = i64>, n: u64) -> Result<Self, KotzigError> {
        if n == 0 || i64::try_from(n).is_err() {
            return Err(KotzigError::Size(n));
        }
        let residues = steps.into_iter().map(|step| residue(step, n));
        let mut steps: Steps = residues.filter(|&step| step != 0).collect();
        steps.sort_unstable();
        steps.dedup();
        Ok(Kotzig {
            size: n,
            path: Vec::new(),
            steps,
        })
    }

    /// The number of vertices, n.
    pub fn size(&self) -> u64 {
        self.size
    }

    /// The steps as residues mod n: sorted, distinct and without 0.
    pub fn steps(&self) -> &[u64] {
        &self.steps
    }

    /// The vertices moved to so far, in order. The starting vertex is not listed.
    pub fn path(&self) -> &[u64] {
        &self.path
    }

    /// The vertex that the token is on.
    pub fn token(&self) -> u64 {
        self.path.last().copied().unwrap_or(0)
    }

    /// Whether the token has yet to visit `vertex`, which counts mod n.
    pub fn is_free(&self, vertex: u64) -> bool {
        let vertex = vertex % self.size;
        vertex != 0 && !self.path.contains(&vertex)
    }

    /// The position after `step`, which counts mod n.
    pub fn play(&self, step: i64) -> Result<Self, KotzigError> {
        let residue = residue(step, self.size);
        // 0 is never listed, and is illegal either way because the token's vertex is visited.
        if residue != 0 && self.steps.binary_search(&residue).is_err() {
            return Err(KotzigError::NotAStep(step));
        }
        let vertex = self.target(residue);
        self.moved_to(vertex)
            .ok_or(KotzigError::Visited { step, vertex })
    }

    /// The legal steps, ascending, each with the position that it leads to.
    pub fn options(&self) -> impl Iterator<Item = (u64, Kotzig)> + '_ {
        let option = |&step: &u64| Some((step, self.moved_to(self.target(step))?));
        self.steps.iter().filter_map(option)
    }

    /// Text that identifies the position and is stable within one [`Kotzig::VERSION`]: the steps,
    /// the size and any path, as in `3,5;111` or `3,5;111;5,8`.
    pub fn key(&self) -> String {
        let start = format!("{};{}", joined(self.steps.iter().copied(), ","), self.size);
        if self.path.is_empty() {
            return start;
        }
        format!("{start};{}", joined(self.path.iter().copied(), ","))
    }

    fn target(&self, step: u64) -> u64 {
        (self.token() + step) % self.size
    }

    fn moved_to(&self, vertex: u64) -> Option<Self> {
        self.is_free(vertex).then(|| Kotzig {
            size: self.size,
            path: [&self.path[..], &[vertex]].concat(),
            steps: self.steps.clone(),
        })
    }
}

/// Prints an expression of the conjecture language. A game with no step shows the step 0.
impl fmt::Display for Kotzig {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let n = self.size;
        let steps = if self.steps.is_empty() {
            &[0]
        } else {
            self.steps()
        };
        let start = format!("Γ({};{n})", joined(steps.iter().copied(), ","));
        if self.path.is_empty() {
            return f.pad(&start);
        }
        let origins = [0].iter().chain(&self.path);
        let played = origins
            .zip(&self.path)
            .map(|(from, to)| (to + n - from) % n);
        f.pad(&format!("after({start}, [{}])", joined(played, ", ")))
    }
}

/// `n` is at most `i64::MAX`.
fn residue(step: i64, n: u64) -> u64 {
    step.rem_euclid(n.cast_signed()).cast_unsigned()
}

fn joined(numbers: impl Iterator<Item = u64>, separator: &str) -> String {
    let texts: Vec<_> = numbers.map(|number| number.to_string()).collect();
    texts.join(separator)
}
