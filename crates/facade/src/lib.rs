//! What the command line and the Python package both do, with a module for each command.
//!
//! Nothing here parses a flag, prints, or handles a signal.

pub mod diff;
pub mod files;
pub mod guess;
pub mod limits;
pub mod play;
pub mod prove;
pub mod solve;
mod status;
pub mod verify;

pub use status::Status;
