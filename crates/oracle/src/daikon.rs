//! Daikon's `.decls` and `.dtrace` files. Both versions of their format are read, and 2.0 is written.
//!
//! Each program point is one [`Table`](crate::engine::Table).
//!
//! ```
//! use reenact_oracle::daikon;
//! use reenact_oracle::engine::{Table, Value};
//!
//! let mut table = Table::new();
//! table.push([("size", Value::from(3.0)), ("name", Value::from("a \"b\""))]);
//! let tables = [("Stack".to_owned(), table)];
//! let file = daikon::declarations(&tables) + &daikon::trace(&tables);
//!
//! let read = daikon::read(file.as_bytes())?;
//! assert_eq!(read[0].0, "Stack:::POINT");
//! assert_eq!(read[0].1.get("name", 0), Some(Value::from("a \"b\"")));
//! # Ok::<(), reenact_oracle::Error>(())
//! ```

mod declaration;
mod lines;
mod listing;
mod literal;
mod point;
mod read;
mod tables;
mod write;

pub use listing::listing;
pub use read::{Reader, read};
pub use write::{declarations, trace};
