//! Games on one heap: subtraction games, all-but games, and octal and hexadecimal codes.
//!
//! ```
//! use modnim_solver::Budget;
//! use modnim_solver::one_heap::{Rules, Table};
//!
//! let kayles = Rules::Code("0.77".parse()?);
//! let mut table = Table::grundy(kayles);
//! table.extend_to(7, &Budget::default())?;
//! assert_eq!(table.values()[..8], [0, 1, 2, 3, 1, 4, 3, 2]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Every value is computed from the values of its options. Nothing here looks for a period.
//! `docs/search.md` describes the methods.

mod all_but;
mod code;
mod hexadecimal;
mod octal;
mod rules;
pub(crate) mod ruleset;
mod subtraction;
mod table;

pub use code::{Code, CodeError};
pub use rules::{Amounts, AmountsError, Heaps, Rules};
pub use table::Table;
