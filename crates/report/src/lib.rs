//! Text and pictures for games and verdicts.

mod board;
pub mod line;
pub mod picture;
pub mod play;
pub mod position;
pub mod strategy;
