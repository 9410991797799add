//! A file for each command: its arguments, and what it does with them.

pub mod check_proof;
pub mod completions;
pub mod diff;
pub mod guess;
pub mod lean;
pub mod merge;
pub mod new;
pub mod play;
pub mod prove;
pub mod replay;
pub mod report;
pub mod results;
pub mod rules;
pub mod solve;
pub mod table;
pub mod verify;
