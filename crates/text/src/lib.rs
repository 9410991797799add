//! Words, JSON and pictures for games and verdicts.

mod board;
pub mod json;
pub mod latex;
pub mod line;
pub mod listed;
pub mod markdown;
pub mod picture;
pub mod play;
pub mod position;
pub mod strategy;
pub mod theorem;
pub mod verdict;
