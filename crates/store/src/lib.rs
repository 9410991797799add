//! Decided games in a SQLite file, so that a long run can stop and go on.
//!
//! ```
//! use modnim_solver::{Budget, Kotzig, Question};
//! use modnim_store::{Key, Store, Stored};
//!
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("games.db");
//! let game = Kotzig::new([1, 2], 7)?.canonical();
//! let key = Key::kotzig(&game, Question::Grundy);
//! let answer = Stored::Answer(game.solve(Question::Grundy, &Budget::default())?);
//!
//! let store = Store::open(&path)?;
//! store.put(key.clone(), answer)?;
//! store.flush()?;
//! assert_eq!(Store::open(&path)?.get(&key)?, Some(answer));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod block;
mod database;
mod error;
mod key;
mod store;

pub use block::BLOCK;
pub use error::{Problem, StoreError};
pub use key::{Key, Stored};
pub use store::Store;
