//! Text and pictures for games and verdicts.

mod board;
pub mod json;
pub mod line;
pub mod markdown;
pub mod picture;
pub mod play;
pub mod position;
pub mod results;
pub mod review;
pub mod rows;
pub mod site;
pub mod snapshot;
pub mod strategy;
pub mod table;
pub mod verdict;
