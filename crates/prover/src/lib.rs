//! Settles games for all sizes, and writes certificates for `modnim-checker`: Kotzig's Nim with a
//! [`Prover`] or by [`lemmas`], heap games by [`numerals`], and games on one heap by [`windows`].
//!
//! Nothing here has to be trusted: every [`Theorem`](modnim_checker::Theorem) that comes out was
//! made by the checker, from the text of a certificate.
//!
//! ```
//! use modnim_checker::{Family, Linear, Subject};
//! use modnim_prover::Prover;
//! use modnim_solver::Budget;
//!
//! // Γ(2, n−1; n)
//! let linear = |slope, offset| Linear { slope, offset };
//! let family = Family { steps: vec![linear(0, 2), linear(1, -1)], size: linear(1, 0) };
//! let proof = Prover::default().prove(&Subject::Outcome(family), "n", 3, &Budget::default())?;
//! assert_eq!(proof.theorem.period(), 10);
//! # Ok::<(), modnim_prover::Unproved>(())
//! ```

mod automaton;
mod certificate;
mod checking;
mod concrete;
mod error;
mod family;
mod fixed;
mod laps;
pub mod lemmas;
mod marks;
pub mod numerals;
mod opening;
mod partition;
mod parts;
mod prover;
mod same;
mod stop;
pub mod windows;
mod words;

pub use concrete::{Reduced, reduce};
pub use error::Unproved;
pub use fixed::FixedSteps;
pub use prover::{Proof, Prover};
