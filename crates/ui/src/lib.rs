//! Android screens: widgets, names, actions, selectors and abstract states.
//!
//! A [`Screen`] is one UI hierarchy, parsed from uiautomator or Appium XML or built from
//! [`View`]s. Its [`Widget`]s have the names that a person would use. It lists what can be done
//! on it as [`Offer`]s, and an offer becomes a [`Step`]: an [`Action`] with a [`Selector`] that
//! finds the widget again on another device. [`Screen::state`] says when two screens are the
//! same place in the app.
//!
//! Screens come in sequences as a [`Run`], and as a graph in a DroidBot [`Recording`]. The feature
//! `manifest` reads what an app declares, from its APK or its manifest.
//!
//! ```
//! use reenact_ui::Screen;
//!
//! let dump = |bounds: &str| format!(r#"<hierarchy rotation="0">
//!   <node class="android.widget.Button" text="Save" clickable="true" bounds="{bounds}"/>
//! </hierarchy>"#);
//! let phone = Screen::parse(dump("[0,0][200,100]"))?;
//! let step = phone.step(&phone.offers()[0]);
//! assert_eq!(step.description(), "Tap “Save”");
//!
//! let tablet = Screen::parse(dump("[600,0][1000,160]"))?;
//! let moved = step.locate(&tablet).expect("the button is still there");
//! assert_eq!(moved.point().map(|point| point.x), Some(800));
//! # Ok::<(), reenact_ui::Error>(())
//! ```

#![cfg_attr(docsrs, feature(doc_cfg))]

mod action;
mod boxes;
mod droidbot;
mod error;
mod folder;
mod geometry;
mod key;
#[cfg(feature = "manifest")]
pub mod manifest;
mod name;
mod offer;
mod page;
mod run;
mod screen;
mod selector;
mod state;
mod step;
mod view;
mod widget;
mod words;
mod xml;

pub use action::{Action, Orientation, Zoom};
pub use droidbot::{RecordedEdge, RecordedState, Recording};
pub use error::Error;
pub use geometry::{Direction, Point, Rect};
pub use key::Key;
pub use offer::Offer;
pub use page::PageType;
pub use run::Run;
pub use screen::Screen;
pub use selector::Selector;
pub use state::{Detail, StateId};
pub use step::Step;
pub use view::{Flag, View};
pub use widget::Widget;
pub use words::{mask_numbers, words};
