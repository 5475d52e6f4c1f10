//! Check a new build of an app.
//!
//! A [`Gate`] replays stored scripts on one device or several, and gives a [`Checked`] for each: is
//! its bug still there? An [`Inspection`] judges walks by an oracle. It has a [`Finding`] for each
//! invariant that they break and a [`Crashed`] for each crash, and their scripts go to the gate.
//!
//! ```
//! use reenact_check::{Gate, Status};
//! use reenact_replay::{Script, Session};
//! use reenact_sim::demo::{self, Demo};
//!
//! let planted = &demo::crashes()[0];
//! let crash = reenact_crash::parse(planted.trace())?.remove(0);
//! let script = Script::new(demo::PACKAGE, planted.solution().to_vec()).with_crash(crash);
//! let on = |app| Gate::new().check(&script, &mut Session::new(app), &());
//! assert_eq!(on(Demo::new())?.status, Status::StillThere);
//! assert_eq!(on(Demo::sound())?.status, Status::Fixed);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod checked;
mod crashed;
mod finding;
mod gate;
mod inspection;

pub use checked::{Checked, FailedStep, Status, to_junit};
pub use crashed::Crashed;
pub use finding::Finding;
pub use gate::Gate;
pub use inspection::Inspection;
