//! Tables, streamed a row at a time or held whole and laid out.

mod columns;
pub mod rows;
pub mod sheet;
pub mod table;
