//! The steps in a bug report, as strangers write them.
//!
//! A [`Description`](super::Description) is checked against what was recorded, so it must be exact.
//! A report only guides a search, so here the same grammar is read as loosely as can be.

mod blocks;
mod clause;
mod title;
mod value;

use super::{Act, split};

/// Past these, a report says no more of use.
const MOST_BYTES: usize = 256 << 10;
const MOST_STEPS: usize = 40;
const MOST_LISTS: usize = 2;

/// A step of a bug report. Its writer may have left much out.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct WrittenStep {
    /// The words that it was read from.
    pub text: String,
    /// What was done. Typed text may have been made up to fit the words, as for “an 11 digit number”.
    pub act: Act,
    /// What it was done to.
    pub target: Target,
}

/// How a [`WrittenStep`] names its widget.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Target {
    /// By words, which need not be its label.
    Words(String),
    /// As any row of a list: “a note”.
    Row,
    /// As the options menu or the drawer.
    Menu,
    /// Not at all.
    Any,
}

impl WrittenStep {
    /// The ways to a crash that a report tells, the fullest first: up to two lists of steps, and
    /// then what its title says. Traces, logs and a template's own words are passed over.
    ///
    /// ```
    /// use reenact_scenario::{Act, Target, WrittenStep};
    ///
    /// let ways = WrittenStep::ways("Crash when rotating in the editor
    ///
    /// Steps to reproduce:
    /// 1. Open the app
    /// 2. Set the font size to any 3 digit number");
    /// assert_eq!(ways[0][0].target, Target::Words("font size".into()));
    /// assert_eq!(ways[0][1].act, Act::Type(Some("111".into())));
    /// assert_eq!(ways[1][1].act, Act::Rotate(None));
    /// ```
    pub fn ways(report: &str) -> Vec<Vec<Self>> {
        let blocks = blocks::of(&report[..report.floor_char_boundary(MOST_BYTES)]);
        let mut lists: Vec<_> = blocks.iter().filter_map(blocks::Block::steps).collect();
        lists.sort_by_key(|(weight, _)| std::cmp::Reverse(*weight));
        let mut ways: Vec<_> = lists.into_iter().take(MOST_LISTS).map(|(_, steps)| steps).collect();

        let sentences = blocks.iter().flat_map(|block| split::whole_sentences(&block.text));
        let told = sentences.map(|sentence| title::steps(&sentence)).filter(|it| !it.is_empty());
        ways.extend(told.take(if ways.is_empty() { MOST_LISTS } else { 1 }));
        for way in &mut ways {
            // As in: Rotate the phone, switch to landscape.
            way.dedup_by(|one, other| {
                one.act == other.act && matches!(one.act, Act::Rotate(_) | Act::Device(_))
            });
            way.truncate(MOST_STEPS);
        }
        ways.dedup_by(|one, other| {
            one.iter().map(Self::meaning).eq(other.iter().map(Self::meaning))
        });
        ways
    }

    /// Whether the report says that the app crashes as it starts, which takes no step.
    pub fn tells_of_crash_at_launch(report: &str) -> bool {
        let blocks = blocks::of(&report[..report.floor_char_boundary(MOST_BYTES)]);
        blocks.iter().map(|block| spaced(&block.text)).any(|words| {
            has(&words, "crash|crashes|crashed|crashing|fc|force closes|has stopped")
                && has(&words, "start|starts|starting|startup|launch|launching|open|opening")
        })
    }

    fn meaning(&self) -> (&Act, &Target) {
        (&self.act, &self.target)
    }

    /// The steps of a text that holds nothing else, such as `open the settings, then rotate`.
    pub fn list(text: &str) -> Vec<Self> {
        let clauses = split::sentences(&text[..text.floor_char_boundary(MOST_BYTES)]);
        clauses.iter().flat_map(|(_, text)| clause::steps(text, true)).take(MOST_STEPS).collect()
    }
}

/// The text's words in lower case, each between spaces.
fn spaced(text: &str) -> String {
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.fold(" ".to_owned(), |all, word| all + &word.to_lowercase() + " ")
}

/// Whether [`spaced`] words hold one of the phrases that `|` parts.
fn has(words: &str, phrases: &str) -> bool {
    phrases.split('|').any(|phrase| words.contains(&format!(" {phrase} ")))
}

fn begins(words: &str, phrases: &str) -> bool {
    phrases.split('|').any(|phrase| words.starts_with(&format!(" {phrase} ")))
}
