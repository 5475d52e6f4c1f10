//! HTML and Markdown reports of reproduced crashes.
//!
//! A [`Report`] shows one [`Outcome`](reenact_replay::Outcome), as a self-contained page or as text
//! for a tracker. An [`Index`] lists many, as a page or as JUnit XML. Both draw screens as a
//! [`Picture`]: the screenshot or a wireframe, with a red box on the widget.
//!
//! ```
//! use reenact_replay::Outcome;
//! use reenact_report::Report;
//!
//! let crash = reenact_crash::parse("java.lang.Error: <b>\n\tat org.example.Main.run(Main.java:1)")?;
//! let outcome = Outcome::new(crash[0].clone(), "org.example", "adb");
//! let page = Report::new(&outcome).to_html();
//! assert!(page.contains("Not reproduced") && page.contains("&lt;b&gt;"));
//! # Ok::<(), reenact_crash::Error>(())
//! ```
//!
//! Crash reports and screens are written by strangers, so everything in them is shown as text.

#![cfg_attr(docsrs, feature(doc_cfg))]

mod advice;
mod index;
mod junit;
mod picture;
mod render;
mod report;
mod trace;
#[cfg(feature = "oracle")]
pub mod violations;

pub use index::{Index, IndexEntry};
pub use junit::Junit;
pub use picture::Picture;
pub use render::shell_command;
pub use report::Report;
