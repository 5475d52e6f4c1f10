//! Text in any encoding, size limits, versioned files and atomic writes.
//!
//! People save files through PowerShell, Notepad and spreadsheets, so the same text arrives as
//! UTF-8, UTF-16 or Windows-1252. [`decode`] reads all of them from memory, and [`TextReader`]
//! from a stream. [`read`](fn@read) and [`read_limited`] refuse input past a size before it fills memory.
//! [`write`](fn@write) replaces a file whole or not at all, and a [`Turn`] keeps two writers
//! from losing each other's changes. With the `json` feature, a `Format`
//! stamps a stored file with its name and version, and checks both when the file is read.
//! With `binary`, an `Envelope` does that for bulk data, with a checksum.
//! [`stable_hash`] makes the ids that such files hold.
//!
//! ```
//! let utf16 = b"\xff\xfeh\0i\0";
//! assert_eq!(reenact_files::decode(utf16)?, "hi");
//! # Ok::<(), reenact_files::Error>(())
//! ```
//!
//! Errors do not name the file unless the function was given a path.

#![cfg_attr(docsrs, feature(doc_cfg))]

mod draft;
#[cfg(feature = "binary")]
mod envelope;
mod error;
#[cfg(feature = "json")]
mod format;
mod hash;
mod read;
mod text;
mod write;

pub use draft::remove_drafts;
#[cfg(feature = "binary")]
pub use envelope::Envelope;
pub use error::Error;
#[cfg(feature = "json")]
pub use format::Format;
pub use hash::stable_hash;
pub use read::{read, read_limited};
pub use text::{TextReader, decode, decode_part};
pub use write::{Turn, check_writable, write, write_with};
