//! Whether two words mean the same, for labels, ids and the names in a trace.

mod vocabulary;

use reenact_ui::{Widget, words};
use rust_stemmers::{Algorithm, Stemmer};

use self::vocabulary::VOCABULARY;

/// Words that names are made of, but that say nothing of their subject.
const FILLER: &str = "a an the of to in for from with and or by at is as it on your my this \
    activity activities fragment dialog adapter view viewmodel model holder screen page ui impl \
    base abstract kt compat controller presenter helper manager util utils lambda listener \
    callback handler event btn button iv tv ll rl fl rv et img icon ic layout container action \
    item text id root wrapper widget m click clicked press pressed tap tapped selected handle do \
    perform run invoke get set init process internal";

/// A longer label is content. Its first words still say what it is about.
const MOST_WORDS: usize = 12;
const MOST_PARTS: usize = 12;

/// How alike two words are that are not the same.
const ABBREVIATION: f64 = 0.8;
const SYNONYM: f64 = 0.75;

/// A stemmed word, with the concepts that it can stand for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Term {
    word: String,
    stem: String,
    concepts: &'static [u16],
}

impl Term {
    fn new(word: &str) -> Self {
        let stem = stem(word);
        Self { word: word.to_owned(), concepts: VOCABULARY.concepts(&stem), stem }
    }

    /// The paper's test: the same stem, or one abbreviates the other.
    pub(crate) fn spells(&self, other: &Self) -> bool {
        self.stem == other.stem || self.abbreviates(other) || other.abbreviates(self)
    }

    /// From 0 for unrelated to 1 for the same word.
    pub(crate) fn likeness(&self, other: &Self) -> f64 {
        let runs_into = |part: &Self, whole: &Self| {
            part.word.len() >= 4
                && (whole.word.starts_with(&part.word) || whole.word.ends_with(&part.word))
                && whole.concepts.is_empty()
        };
        if self.stem == other.stem {
            1.0
        } else if self.concepts.iter().any(|concept| other.concepts.contains(concept)) {
            SYNONYM
        } else if runs_into(self, other) || runs_into(other, self) {
            ABBREVIATION
        } else if self.spells(other) && (self.concepts.is_empty() || other.concepts.is_empty()) {
            ABBREVIATION * 0.8
        } else {
            0.0
        }
    }

    /// Whether it can stand for the concept of this name.
    pub(crate) fn means(&self, concept: &str) -> bool {
        self.concepts.iter().any(|&own| VOCABULARY.name(own) == concept)
    }

    /// Whether apps usually keep what `self` names behind what `door` names.
    pub(crate) fn lives_behind(&self, door: &Self) -> bool {
        let mut doors = self.concepts.iter().flat_map(|&concept| VOCABULARY.doors(concept));
        doors.any(|concept| door.concepts.contains(concept))
    }

    /// A start (`pref`), or the consonants (`msg`).
    fn abbreviates(&self, full: &Self) -> bool {
        let (short, full) = (self.word.as_str(), full.word.as_str());
        if short.len() < 3 || short.len() >= full.len() || short.as_bytes()[0] != full.as_bytes()[0]
        {
            return false;
        }
        let mut letters = full.chars();
        full.starts_with(short)
            || short.chars().skip(1).all(|c| !"aeiou".contains(c))
                && short.chars().all(|c| letters.any(|letter| letter == c))
    }
}

fn stem(word: &str) -> String {
    Stemmer::create(Algorithm::English).stem(word).into_owned()
}

/// The words of a text that carry meaning, as they are written.
pub(crate) fn plain_terms(text: &str) -> Vec<Term> {
    let meaningful =
        |word: &&String| !VOCABULARY.is_filler(word) && !word.starts_with(char::is_numeric);
    words(text).iter().take(MOST_WORDS).filter(meaningful).map(|word| Term::new(word)).collect()
}

/// The same, with phrases ("sign in"), run-on words ("settingsbutton") and words of scripts with
/// no spaces resolved through the vocabulary.
pub(crate) fn terms(text: &str) -> Vec<Term> {
    let mut words = words(text);
    words.truncate(MOST_WORDS);
    let mut terms = Vec::new();
    let mut rest = &words[..];
    while let [word, others @ ..] = rest {
        rest = others;
        if let Some(joined) = others.first().and_then(|next| VOCABULARY.phrase(word, next)) {
            terms.push(Term::new(joined));
            rest = &others[1..];
        } else if word.starts_with(|c| c >= '\u{3040}') {
            terms.extend(VOCABULARY.translate(word).map(Term::new));
        } else if !VOCABULARY.is_filler(word) && !word.starts_with(char::is_numeric) {
            let term = Term::new(word);
            match VOCABULARY.split(word).filter(|_| term.concepts.is_empty()) {
                Some(parts) => terms.extend(parts.iter().flat_map(|part| plain_terms(part))),
                None => terms.push(term),
            }
        }
    }
    terms
}

/// What a widget says of itself, in up to three ways: its name, its id, and what lies inside it.
///
/// Ids are English even where labels are not, so they count as much.
pub(crate) fn widget_terms(widget: Widget<'_>) -> [Vec<Term>; 3] {
    let mut name = terms(&widget.name());
    if widget.description() != widget.label() {
        name.extend(terms(widget.description()));
    }
    let own_parts = widget.subtree().skip(1).take(MOST_PARTS).filter(|part| !part.takes_touch());
    let inside = own_parts.filter(|_| !widget.is_list()).flat_map(|part| {
        let id = if part.resource_id().starts_with("android:") { "" } else { part.id() };
        [terms(id), terms(part.text())].concat()
    });
    [name, terms(widget.id()), inside.collect()]
}

/// How well `found` says what `wanted` does, from 0 to 1. Missing words cost more than extra ones.
pub(crate) fn agreement(wanted: &[Term], found: &[Term]) -> f64 {
    let covered = |these: &[Term], by: &[Term]| {
        let best = |term: &Term| by.iter().map(|other| term.likeness(other)).fold(0.0, f64::max);
        these.iter().map(best).sum::<f64>() / these.len().max(1) as f64
    };
    match covered(wanted, found) {
        0.0 => 0.0,
        recall => recall * (0.75 + 0.25 * covered(found, wanted)),
    }
}

/// The best agreement with any of the ways in which a widget describes itself.
pub(crate) fn widget_agreement(wanted: &[Term], [name, id, inside]: &[Vec<Term>; 3]) -> f64 {
    let together = [&name[..], id, inside].concat();
    agreement(wanted, name).max(agreement(wanted, id)).max(0.8 * agreement(wanted, &together))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn agree(wanted: &str, found: &str) -> f64 {
        agreement(&terms(wanted), &terms(found))
    }

    #[test]
    fn meaning_counts_beside_spelling() {
        assert_eq!(agree("onExportClicked", "Exporting"), 1.0);
        for (wanted, found) in [
            ("LoginActivity", "Sign in"),
            ("removeEntry", "Delete entry"),
            ("SettingsActivity", "设置"),
            ("SettingsActivity", "Einstellungen"),
            ("ProfileFragment", "profilebutton"),
            ("sendMessage", "btn_send_msg"),
        ] {
            assert!(agree(wanted, found) > 0.65, "{wanted} and {found}");
        }
        assert_eq!(agree("LoginActivity", "Sign out"), 0.0);
        assert_eq!(agree("onButtonClicked", "button"), 0.0);
    }

    #[test]
    fn the_paper_knows_stems_and_abbreviations_only() {
        let spells = |a, b| Term::new(a).spells(&Term::new(b));
        assert!(
            spells("engines", "engine")
                && spells("pref", "preferences")
                && spells("message", "msg")
        );
        assert!(!spells("remove", "delete") && !spells("on", "online"));
    }
}
