//! The map's findings, in names and sentences.

use reenact_crash::Trigger;
use reenact_ui::{Action, Key, Selector, Step};
use serde::Serialize;

use crate::Map;
use crate::code::Site;
use crate::map::{Act, Cause, Note, What};
use crate::program::{ClassId, simple_name};

/// A step that the code suggests. Nothing has verified it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Guess {
    /// What is done. Typing has no text unless the trace quotes one.
    #[serde(flatten)]
    pub action: Action,
    /// The kind of control.
    pub kind: Option<Trigger>,
    /// The activity that is on screen when it is done.
    pub activity: Option<String>,
    /// The widget's resource name or test tag, or a preference's key. A list's stands for its rows.
    pub id: Option<String>,
    /// What the widget shows, in the reader's language.
    pub label: Option<String>,
    /// The sentence for a person, as in `Tap “Save”`.
    pub description: String,
    /// From 0 to 1. It orders guesses, and is not a measured probability.
    pub confidence: f64,
    /// Sentences that lead from the code in question to the widget.
    pub evidence: Vec<String>,
}

/// A way from one page to another.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Link {
    /// The activity that is on screen before.
    pub from: String,
    /// The activity, fragment or dialog that opens.
    pub to: String,
    /// What is done, in order. There is no step where the page opens by itself.
    pub steps: Vec<Guess>,
    /// From 0 to 1. In an explanation, it is less for a detour or for the way to a lesser trigger.
    pub confidence: f64,
}

/// A link that a base class gives its subclasses is listed for this many.
const MAX_SOURCES: usize = 8;

impl Map<'_> {
    /// The cause as a step, in the first of `preferred` in which it can be done.
    pub(crate) fn guess(&self, cause: &Cause, preferred: &[ClassId]) -> Option<Guess> {
        let launch = Act::new(Action::Relaunch { clear_data: false }, None, &[]);
        let act = match &cause.what {
            What::Act(act) => act,
            What::Launch => &launch,
            What::Opening(_) => return None,
        };
        let possible = self.activities_of(&act.pages);
        let activity = preferred.iter().find(|it| possible.contains(it)).or(possible.first());
        Some(Guess {
            action: act.action.clone(),
            kind: act.kind,
            activity: activity.map(|&class| self.name(class).to_owned()),
            id: act.id.clone(),
            label: act.label.clone(),
            description: describe(act),
            confidence: confidence(cause.odds),
            evidence: cause.evidence.iter().map(|note| self.sentence(note)).collect(),
        })
    }

    /// The steps as a link from each activity that may show `from`.
    pub(crate) fn links_from(
        &self,
        from: &[ClassId],
        steps: &[Cause],
        to: ClassId,
        odds: f64,
    ) -> Vec<Link> {
        let link = |activity: ClassId| Link {
            from: self.name(activity).to_owned(),
            to: self.name(to).to_owned(),
            steps: steps.iter().filter_map(|step| self.guess(step, &[activity])).collect(),
            confidence: confidence(odds),
        };
        self.activities_of(from).into_iter().take(MAX_SOURCES).map(link).collect()
    }

    fn sentence(&self, note: &Note) -> String {
        match note.site {
            Some(site) => format!("{} {}", self.place_name(site), note.says),
            None => note.says.to_string(),
        }
    }

    /// As in `Editor$1.onClick (line 42)`.
    fn place_name(&self, site: Site) -> String {
        let method = &self.program[site.method];
        let line = self.code.line(site);
        let restored = line.and_then(|line| self.restored(site.method, line)?.into_iter().next());
        let (class, name, line) = match &restored {
            Some(frame) => (frame.class(), frame.method(), frame.line()),
            None => (self.name(method.class), &*method.name, line),
        };
        let line =
            line.filter(|&line| line > 0).map(|line| format!(" (line {line})")).unwrap_or_default();
        format!("{}.{name}{line}", simple_name(class))
    }
}

fn confidence(odds: f64) -> f64 {
    (odds.min(1.0) * 1000.0).ceil() / 1000.0
}

fn describe(act: &Act) -> String {
    let selector =
        act.label.as_ref().map(Selector::by_label).or(act.id.as_ref().map(Selector::by_id));
    let name = selector.as_ref().map(ToString::to_string);
    let is_row = act.kind == Some(Trigger::ListRow) && act.label.is_none();
    match (&act.action, name) {
        (Action::Relaunch { .. }, _) => "Start the app".to_owned(),
        (Action::Key { key: Key::MENU }, _) => "Open the options menu".to_owned(),
        (Action::Key { key: Key::ENTER }, Some(name)) => format!("Press Enter in {name}"),
        (Action::Type { text, .. }, name) if text.is_empty() => {
            format!("Type into {}", name.as_deref().unwrap_or("a field"))
        }
        (Action::Tap, Some(name)) if is_row => format!("Tap a row of {name}"),
        (Action::Tap, _) if act.label.is_none() && act.id.as_deref() == Some("button1") => {
            "Tap the dialog's main button".to_owned()
        }
        (action, None) if action.needs_widget() => {
            let widget = match act.kind {
                Some(Trigger::ListRow) => "a row",
                Some(Trigger::MenuItem) => "a menu item",
                Some(Trigger::Preference) => "a preference",
                Some(Trigger::DialogButton) => "a dialog's button",
                Some(Trigger::Tab) => "a tab",
                _ => "a view",
            };
            Step::new(action.clone()).description().replace("the screen", widget)
        }
        (action, _) => match selector {
            Some(selector) => Step::on(action.clone(), selector).description().to_owned(),
            None => Step::new(action.clone()).description().to_owned(),
        },
    }
}
