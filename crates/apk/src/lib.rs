//! Reads an Android app's code and resources, and says from a stack trace what the user most
//! likely did. Nothing is run, and no JVM or device is needed.
//!
//! - An [`Apk`] is an app as it was read: its dex files, its resource table and its binary XML.
//!   A [`Reader`] adds splits, a language and an R8 mapping.
//! - A [`Map`] knows which widget runs which handler, which page shows it, and which [`Link`]s
//!   lead from page to page.
//! - [`Map::explain`] walks back from a crash, and gives an [`Explanation`]: the likeliest last
//!   steps, the route to them, and the evidence for each.
//!
//! ```no_run
//! use reenact_apk::{Apk, Map};
//!
//! let apk = Apk::open("app.apk")?;
//! let crash = &reenact_crash::parse(&std::fs::read_to_string("crash.txt")?)?[0];
//! let explanation = Map::new(&apk).explain(crash);
//! for step in &explanation.route {
//!     println!("{}", step.description);
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Reflection, injection and screens that are built from data hide links from any reading of code.
//! So all of this is a guess, to be used for ordering a search and never for pruning one.

mod apk;
mod archive;
mod bytes;
mod code;
mod dex;
mod error;
mod explain;
mod guess;
mod manifest;
mod map;
mod program;
mod reader;
mod resources;

pub use apk::{Apk, Class, Method};
pub use error::Error;
pub use explain::{Explanation, Fit, Mismatch};
pub use guess::{Guess, Link};
pub use map::Map;
pub use reader::Reader;
