//! Certificates of version 2: true, forged, mutated and random.

mod build;
mod fixtures;
mod forged;
mod games;
mod lemmas;
mod oracle;
mod periods;
mod random;
mod theorems;
mod windows;
