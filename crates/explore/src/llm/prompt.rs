//! The paper's two questions, and reading the answers.
//!
//! Names come from strangers' screens and traces. They enter a prompt as bare lower-case words, so
//! that none can end a list or start an instruction of its own line.

use reenact_ui::{Action, Offer, PageType, Screen, words};

use super::client::Task;
use crate::goal::simple_name;

const MOST_WORDS: usize = 8;
const MOST_NAMES: usize = 80;

pub(super) const NAVIGATING: Task = Task {
    instruction: "You help to navigate an Android app. Answer with one name from the question, and nothing else.",
    most_tokens: 24,
};

pub(super) struct Question {
    opening: String,
}

impl Question {
    pub(super) fn new(activities: &[String], screen: &Screen, target: &str) -> Self {
        let pages: Vec<_> =
            activities.iter().take(MOST_NAMES).map(|class| page_name(class)).collect();
        let activity = page_name(screen.activity().unwrap_or("main"));
        let current = match screen.page_type() {
            PageType::Menu => format!("menu of {activity}"),
            PageType::Dialog => format!("dialog of {activity}"),
            _ => activity,
        };
        let (count, pages, target) = (pages.len(), pages.join(", "), page_name(target));
        let opening = format!(
            "The app has {count} pages: {pages}. I am on the {current} page and need the {target} page."
        );
        Self { opening }
    }

    pub(super) fn next_page(&self) -> String {
        format!("{} What is the next page?", self.opening)
    }

    pub(super) fn widget(&self, next_page: &str, names: &[String]) -> String {
        let names = names.join(", ");
        format!(
            "{} The {next_page} page may come next. I can click: {names}. What should I click?",
            self.opening
        )
    }
}

pub(super) fn page_name(class: &str) -> String {
    let mut words = words(simple_name(class));
    if words.len() > 1 {
        words.retain(|word| word != "activity" && word != "fragment");
    }
    words.truncate(MOST_WORDS);
    words.join(" ")
}

/// The widgets that can be tapped, each with a name of its own.
pub(super) fn choices(screen: &Screen, offers: &[Offer]) -> Vec<(usize, String)> {
    let mut choices: Vec<(usize, String)> = Vec::new();
    let taps = offers.iter().filter(|offer| *offer.action() == Action::Tap);
    for widget in taps.filter_map(|offer| screen.widget(offer.widget())) {
        let mut name = words(&widget.name());
        name.truncate(MOST_WORDS);
        let name = name.join(" ");
        if !name.is_empty()
            && choices.len() < MOST_NAMES
            && choices.iter().all(|(_, known)| *known != name)
        {
            choices.push((widget.index(), name));
        }
    }
    choices
}

/// The name that the answer mentions first. Of two that start together, the longer.
pub(super) fn match_answer(answer: &str, names: &[String]) -> Option<usize> {
    let answer = format!(" {} ", words(answer).join(" "));
    let mentions = names.iter().enumerate().filter_map(|(index, name)| {
        Some((answer.find(&format!(" {name} "))?, std::cmp::Reverse(name.len()), index))
    });
    mentions.min().map(|(.., index)| index)
}
