//! The `modnim` binary, run as a user runs it. One test binary keeps the build short.

mod support;

mod diff;
mod explain;
mod guess;
mod guess_strategy;
mod lean;
mod limits;
mod manual;
mod openings;
mod play;
mod prove;
mod released;
mod results;
mod rules;
mod shards;
mod signals;
mod site;
mod snapshots;
mod solve;
mod store;
mod strategy;
mod table;
mod tubes;
mod verify;
