//! The `modnim` binary, run as a user runs it. One test binary keeps the build short.

mod support;

mod limits;
mod manual;
mod shards;
mod snapshots;
mod store;
mod play;
mod solve;
mod strategy;
mod verify;
