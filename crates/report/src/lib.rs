//! Text and pictures for games and verdicts: the four crates that render, under one name.

pub use modnim_site::*;
pub use modnim_snapshot::*;
pub use modnim_table::*;
pub use modnim_text::*;
