//! Scripts of UI steps: run, minimise, verify and export them.
//!
//! A [`Session`] drives one device in steps that name widgets. It counts the cost, types secrets
//! and keeps them out of what it returns, and retraces crashes. Playing steps from a clean start
//! gives a [`Replay`], whose [`Verdict`] never confuses "no crash" with "could not get there".
//!
//! A [`Minimiser`] cuts the steps that raised a crash to the fewest, and [`Session::verify`] counts
//! how often they raise it again. A [`Script`] stores them, and is also read from a Maestro flow. An [`Outcome`] is all that a search
//! for a crash came to, as reports show it.
//!
//! [`Session::profile`] also says which of the app's methods each step ran.
//!
//! [`export`] writes a script for other tools. With the feature `adb`, the module `record` makes a
//! script from a person's use of a phone, and `touch` plays raw input events.
//!
//! ```
//! use reenact_replay::{Script, Session, Verdict};
//! use reenact_sim::demo::{self, Demo};
//!
//! let planted = &demo::crashes()[0];
//! let crash = reenact_crash::parse(planted.trace())?.remove(0);
//! let script = Script::new(demo::PACKAGE, planted.solution().to_vec()).with_crash(crash);
//!
//! let replay = Session::new(Demo::new()).replay(&script, &())?;
//! assert_eq!(replay.verdict(), Verdict::SameCrash);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![cfg_attr(docsrs, feature(doc_cfg))]

mod calls;
mod error;
pub mod export;
mod flow;
mod loops;
mod minimise;
mod observer;
mod outcome;
mod place;
mod play;
#[cfg(feature = "adb")]
pub mod record;
mod replay;
mod script;
mod secrets;
mod session;
#[cfg(feature = "adb")]
pub mod touch;
mod verify;

pub use calls::stack_methods;
pub use error::Error;
pub use loops::without_detours;
pub use minimise::{Guide, Minimiser};
pub use observer::{Observer, Progress};
pub use outcome::{Conclusion, Coverage, HintUse, Miss, OtherCrash, Outcome, ToldHint};
pub use place::Place;
pub use replay::{Replay, Verdict};
pub use script::Script;
pub use secrets::Secrets;
pub use session::Session;
pub use verify::{Proof, Tally};
