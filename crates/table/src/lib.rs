//! Tables, streamed a row at a time or held whole and laid out.

pub mod rows;
pub mod table;
