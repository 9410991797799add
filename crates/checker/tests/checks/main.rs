//! The checker against true, forged, mutated and damaged certificates.

mod accepted;
mod damaged;
mod examples;
mod forged;
mod oracle;
