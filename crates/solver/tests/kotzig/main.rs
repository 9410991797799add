//! Kotzig's Nim: its positions, and the tuned search.

mod positions;
mod search;
