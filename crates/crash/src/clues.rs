//! What a trace tells a search.

mod kinds;

pub use kinds::{Condition, Method, Page, PageKind, Trigger};
use serde::Serialize;

use crate::{Crash, names};

/// What a person would read from a trace before trying to reproduce it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Clues {
    pages: Vec<Page>,
    methods: Vec<Method>,
    triggers: Vec<Trigger>,
    conditions: Vec<Condition>,
    names: Vec<String>,
    inputs: Vec<String>,
}

impl Clues {
    /// Reads the clues. `activities` are the full names in the app's manifest, and may be empty.
    pub fn read(crash: &Crash, package: Option<&str>, activities: &[String]) -> Self {
        let mut clues = Self::default();
        let messages: Vec<_> = crash.exceptions.iter().filter_map(|link| link.message()).collect();
        let after = |start: &str, end: char| {
            messages.iter().find_map(|message| message.split_once(start)?.1.split(end).next())
        };
        if let Some((_, class)) = after("ComponentInfo{", '}').and_then(|name| name.split_once('/'))
        {
            clues.pages.push(Page { class: class.to_owned(), kind: PageKind::Activity });
        }
        clues.inputs.extend(after("input string: \"", '"').map(str::to_owned));
        clues.names.extend(after(":id/", ' ').map(str::to_owned));
        for frame in crash.app_frames(package) {
            let class = names::outer(&frame.class).to_owned();
            let kind = if activities.contains(&class) || class.contains("Activity") {
                Some(PageKind::Activity)
            } else {
                class.contains("Fragment").then_some(PageKind::Fragment)
            };
            kind.into_iter()
                .for_each(|kind| add(&mut clues.pages, Page { class: class.clone(), kind }));
            add(
                &mut clues.methods,
                Method { class, name: names::method(&frame.method).to_owned() },
            );
        }
        for frame in crash.exceptions.iter().rev().flat_map(|link| &link.frames) {
            match frame.method() {
                "performClick" => add(&mut clues.triggers, Trigger::Click),
                "performLongClick" => add(&mut clues.triggers, Trigger::LongClick),
                "onOptionsItemSelected" => add(&mut clues.triggers, Trigger::MenuItem),
                "onBackPressed" => add(&mut clues.triggers, Trigger::Back),
                "handleRelaunchActivity" => add(&mut clues.conditions, Condition::Rotation),
                "performStop" | "performPause" => add(&mut clues.conditions, Condition::Background),
                "performLaunchActivity" => add(&mut clues.conditions, Condition::Enter),
                "handleBindApplication" => add(&mut clues.conditions, Condition::Launch),
                _ => {}
            }
        }
        clues
    }

    /// Where the crash happened, best first.
    pub fn pages(&self) -> &[Page] {
        &self.pages
    }

    /// The app's methods, from the innermost to the entry point.
    pub fn methods(&self) -> &[Method] {
        &self.methods
    }

    /// The kinds of action that ran the code, the most telling first.
    pub fn triggers(&self) -> &[Trigger] {
        &self.triggers
    }

    /// When it happened, the most telling first.
    pub fn conditions(&self) -> &[Condition] {
        &self.conditions
    }

    /// The view ids, resource names and keys that messages name.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// Values worth typing: what a message quotes, then the edge values for the exception's kind.
    pub fn inputs(&self) -> &[String] {
        &self.inputs
    }
}

fn add<T: PartialEq>(list: &mut Vec<T>, item: T) {
    if !list.contains(&item) {
        list.push(item);
    }
}
