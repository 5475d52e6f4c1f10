//! A library of recorded uses of an app, ranked against a crash's stack.
//!
//! A [`Scenario`] is one use of an app: a [`Description`] in a person's words, the script that
//! repeats it, and the profile of the methods that each step ran. A [`Library`] keeps scenarios in a
//! folder that suits git.
//!
//! Given the [`Stack`] of a crash, [`Library::rank`] asks a [`Scorer`] how well each scenario fits,
//! and returns [`Candidate`]s with the [`Evidence`]: why it matched, and at which step. [`Paper`] is
//! CrashDroid's scorer, and [`CallPath`] the default. A [`Collection`] does the same in memory.
//!
//! ```
//! use reenact_replay::Session;
//! use reenact_scenario::{CallPath, Description, Library, Scenario, Stack};
//! use reenact_sim::demo::{self, Demo};
//!
//! # let folder = tempfile::tempdir()?;
//! let told = Description::parse("I opened “History”, tapped “More options” and chose “Sort by amount”.")?;
//! let mut session = Session::new(Demo::sound());
//! # let planted = demo::crashes().iter().find(|it| it.name() == "menu-item").unwrap();
//! # let (script, report) = (session.script(planted.solution().to_vec()), planted.trace());
//! let scenario = Scenario::new(script).with_description(told)?.capture(&mut session, &())?;
//! let mut library = Library::open(folder.path())?;
//! library.add(&scenario)?;
//!
//! let crash = reenact_crash::parse(report)?.remove(0);
//! let ranking = library.rank(&Stack::of(&crash, demo::PACKAGE), &CallPath::new(), 5);
//! assert_eq!(ranking.candidates[0].evidence.step(), Some(2));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod description;
mod error;
mod index;
mod library;
mod rank;
mod scenario;

pub use description::{Act, Component, Description, Mismatch, Sentence, Target, WrittenStep};
pub use error::Error;
pub use index::Entry;
pub use library::{Damage, Library, Ranking};
pub use rank::{CallPath, Candidate, Collection, Evidence, Overlap, Paper, Scorer, Stack};
pub use scenario::Scenario;
