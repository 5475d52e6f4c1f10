//! Why code runs: a user's act, or the opening of a page.

use std::borrow::Cow;

use reenact_crash::Trigger;
use reenact_ui::{Action, Key};

use crate::code::Site;
use crate::program::ClassId;

#[derive(Clone, Debug)]
pub(crate) struct Cause {
    pub(crate) what: What,
    /// Against the other causes of the same code.
    pub(crate) odds: f64,
    /// From the code to the cause.
    pub(crate) evidence: Vec<Note>,
}

#[derive(Clone, Debug)]
pub(crate) enum What {
    Act(Act),
    Opening(ClassId),
    Launch,
}

#[derive(Clone, Debug)]
pub(crate) struct Act {
    pub(crate) action: Action,
    pub(crate) kind: Option<Trigger>,
    pub(crate) id: Option<String>,
    pub(crate) label: Option<String>,
    /// Any of them will do. The likeliest is first.
    pub(crate) pages: Vec<ClassId>,
    pub(crate) reveal: Reveal,
}

/// What brings the widget onto its page.
#[derive(Clone, Debug)]
pub(crate) enum Reveal {
    Nothing,
    /// Whatever runs this code, which builds a dialog or sets a listener.
    Code(Site),
    /// Such as opening the menu.
    Act(Box<Act>),
}

/// A piece of evidence: what happens at a place in the code, or a whole sentence.
#[derive(Clone, Debug)]
pub(crate) struct Note {
    pub(crate) site: Option<Site>,
    pub(crate) says: Cow<'static, str>,
}

impl Cause {
    pub(crate) fn new(what: impl Into<What>, odds: f64) -> Self {
        Self { what: what.into(), odds, evidence: Vec::new() }
    }

    pub(crate) fn noting(mut self, note: Note) -> Self {
        self.evidence.push(note);
        self
    }

    /// This as the cause of something that has these odds and this evidence.
    pub(crate) fn behind(&self, odds: f64, evidence: &[Note]) -> Self {
        let evidence = [evidence, &self.evidence].concat();
        Self { what: self.what.clone(), odds: self.odds * odds, evidence }
    }

    pub(crate) fn act(&self) -> Option<&Act> {
        if let What::Act(act) = &self.what { Some(act) } else { None }
    }
}

impl From<Act> for What {
    fn from(act: Act) -> Self {
        Self::Act(act)
    }
}

impl Act {
    pub(crate) fn new(action: Action, kind: impl Into<Option<Trigger>>, pages: &[ClassId]) -> Self {
        let (kind, pages) = (kind.into(), pages.to_vec());
        Self { action, kind, id: None, label: None, pages, reveal: Reveal::Nothing }
    }

    pub(crate) fn back(pages: &[ClassId]) -> Self {
        Self::new(Action::Key { key: Key::BACK }, Trigger::Back, pages)
    }

    pub(crate) fn named(self, id: Option<String>, label: Option<String>) -> Self {
        Self { id, label: label.filter(|label| !label.trim().is_empty()), ..self }
    }

    pub(crate) fn after(self, act: Self) -> Self {
        Self { reveal: Reveal::Act(act.into()), ..self }
    }

    pub(crate) fn made_at(self, site: Site) -> Self {
        Self { reveal: Reveal::Code(site), ..self }
    }

    pub(crate) fn is_same(&self, other: &Self) -> bool {
        (&self.action, &self.id, &self.label) == (&other.action, &other.id, &other.label)
            && self.pages.first() == other.pages.first()
    }
}

impl Note {
    pub(crate) fn at(site: Site, says: impl Into<Cow<'static, str>>) -> Self {
        Self { site: Some(site), says: says.into() }
    }

    pub(crate) fn plain(says: impl Into<Cow<'static, str>>) -> Self {
        Self { site: None, says: says.into() }
    }
}

/// The likeliest causes, each once.
pub(crate) fn best(mut causes: Vec<Cause>, count: usize) -> Vec<Cause> {
    causes.sort_by(|one, other| other.odds.total_cmp(&one.odds));
    let mut kept: Vec<Cause> = Vec::new();
    for cause in causes {
        let is_known = kept.iter().any(|known| match (&known.what, &cause.what) {
            (What::Act(one), What::Act(other)) => one.is_same(other),
            (What::Opening(one), What::Opening(other)) => one == other,
            (What::Launch, What::Launch) => true,
            _ => false,
        });
        if kept.len() == count {
            break;
        } else if !is_known {
            kept.push(cause);
        }
    }
    kept
}

/// Each one's share where any of `count` may be the one. They are not rivals alone: often several
/// do lead there.
pub(crate) fn share(count: usize) -> f64 {
    (count.max(1) as f64).powf(-0.5)
}
