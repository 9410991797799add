//! The checker against true, forged, mutated and damaged certificates.

mod accepted;
mod damaged;
mod examples;
mod fixtures;
mod forged;
mod laps;
mod mutated;
mod oracle;
