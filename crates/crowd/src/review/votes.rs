//! Responses that count, and the vote on fixes.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::{Choice, Kind, Question};
use crate::Share;
use crate::fix::Fix;

const MAX_FIX: usize = 2000;

pub(super) struct Vote<'a> {
    pub(super) worker: &'a str,
    pub(super) choice: Choice,
    /// As the worker typed it.
    pub(super) typed: &'a str,
    /// What that parses as, or why it does not. Nothing if no fix was given.
    pub(super) fix: Option<Result<Fix, &'static str>>,
}

impl Fix {
    pub(super) fn parse(question: &Question, typed: &str) -> Result<Self, &'static str> {
        let fix = Self::of_kind(question.kind, typed)?;
        if Self::of_kind(question.kind, &question.text).is_ok_and(|it| it.meaning == fix.meaning) {
            return Err("it changes nothing");
        }
        Ok(fix)
    }

    pub(crate) fn of_kind(kind: Kind, typed: &str) -> Result<Self, &'static str> {
        let is_hidden = |c: char| {
            (c.is_control() && !c.is_whitespace())
                || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
        };
        if typed.chars().count() > MAX_FIX {
            return Err("it is longer than 2,000 characters");
        } else if typed.contains(is_hidden) {
            return Err("it holds control characters");
        }
        let typed = typed.trim().trim_matches('`');
        match kind {
            #[cfg(feature = "junit")]
            Kind::Assertion => crate::java::assertion::parse_assertion(typed),
            #[cfg(not(feature = "junit"))]
            Kind::Assertion => Err("Java cannot be checked without the `junit` feature"),
            Kind::Throws => Self::exception(typed),
            Kind::Claim => {
                let text = typed.split_whitespace().collect::<Vec<_>>().join(" ");
                Ok(Self { meaning: text.trim_end_matches('.').to_lowercase(), text })
            }
        }
    }

    fn exception(typed: &str) -> Result<Self, &'static str> {
        let mut parts: Vec<_> =
            typed.trim_end_matches([';', '.', ' ']).split('.').map(str::trim).collect();
        parts.pop_if(|last| *last == "class");
        let is_name = |part: &&str| {
            part.starts_with(char::is_alphabetic)
                && part.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '$'))
        };
        match parts.last() {
            Some(name) if name.starts_with(char::is_uppercase) && parts.iter().all(is_name) => {
                Ok(Self { text: parts.join("."), meaning: (*name).to_owned() })
            }
            _ => Err("it is not the name of one type"),
        }
    }

    pub(super) fn is_among(&self, fixes: &[Self]) -> bool {
        fixes.iter().any(|fix| fix.meaning == self.meaning)
    }
}

/// The fixes that were given for one question.
pub(super) struct FixVote<'a> {
    /// Each different fix in its commonest spelling, with its votes. The most votes come first.
    pub(super) ranked: Vec<(&'a Fix, usize)>,
    /// Refused fixes count here, so that one usable fix among many others does not win.
    given: usize,
}

impl<'a> FixVote<'a> {
    pub(super) fn count(votes: impl Iterator<Item = &'a Vote<'a>>) -> Self {
        let mut by_meaning: BTreeMap<&str, BTreeMap<&str, (&Fix, usize)>> = BTreeMap::new();
        let mut given = 0;
        for fix in votes.filter_map(|vote| vote.fix.as_ref()) {
            given += 1;
            if let Ok(fix) = fix {
                by_meaning
                    .entry(&fix.meaning)
                    .or_default()
                    .entry(&fix.text)
                    .or_insert((fix, 0))
                    .1 += 1;
            }
        }
        let merged = by_meaning.into_values().filter_map(|spellings| {
            let (commonest, _) = spellings.values().min_by_key(|(_, votes)| Reverse(*votes))?;
            Some((*commonest, spellings.values().map(|(_, votes)| votes).sum()))
        });
        let mut ranked: Vec<(&Fix, usize)> = merged.collect();
        ranked.sort_by_key(|(_, votes)| Reverse(*votes));
        Self { ranked, given }
    }

    /// The fix that at least `threshold` of those given agree on.
    pub(super) fn winner(&self, threshold: Share) -> Option<&'a Fix> {
        let &(fix, votes) = self.ranked.first()?;
        let is_alone = self.ranked.get(1).is_none_or(|second| second.1 < votes);
        (is_alone && threshold.is_met_by(votes as f64 / self.given as f64)).then_some(fix)
    }
}
