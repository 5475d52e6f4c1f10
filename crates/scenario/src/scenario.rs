//! One use of an app: its words, its steps and its calls.

mod capture;
mod recording;
mod store;

use std::borrow::Cow;

use reenact_profile::Profile;
use reenact_replay::{Script, Secrets};
use reenact_ui::Step;

use crate::{Description, Mismatch};

/// A [`Description`], a [`Script`] and a [`Profile`], linked step by step.
///
/// Step `i` of the script has its sentence as its description, its raw events at
/// [`Script::event_times`], and its calls at place `i` of [`Profile::steps`].
#[derive(Clone, Debug)]
pub struct Scenario {
    title: Option<String>,
    app_version: Option<String>,
    description: Description,
    script: Script,
    profile: Profile,
}

impl Scenario {
    /// A scenario with no calls yet. Its description and its title are written from the steps.
    pub fn new(script: Script) -> Self {
        Self {
            title: None,
            app_version: None,
            description: Description::of_steps(script.steps()),
            script,
            profile: Profile::default(),
        }
    }

    /// Sets the few words that lists show, and that its folder is named after.
    #[must_use]
    pub fn with_title(self, title: impl Into<String>) -> Self {
        Self { title: Some(title.into()), ..self }
    }

    /// Sets a person's own words. A step that has a sentence to itself is described by it.
    ///
    /// Where a step types a secret, the text that its sentence quotes is hidden.
    ///
    /// # Errors
    ///
    /// The first sentence that does not [fit](Description::link) its step.
    pub fn with_description(mut self, description: Description) -> Result<Self, Mismatch> {
        let links = description.link(self.script.steps())?;
        let linked =
            links.iter().zip(self.script.steps()).filter_map(|(it, step)| Some(((*it)?, step)));
        let quotes = linked.flat_map(|(sentence, step)| sentence.secret_quotes(step));
        let secrets = quotes.fold(Secrets::new(), |secrets, value| secrets.with(value, value));
        let shares = |a: usize, b: usize| {
            let sentence = |at: usize| links.get(at).copied().flatten().map(std::ptr::from_ref);
            sentence(a) == sentence(b)
        };
        self.script = self.script.map_steps(|at, step| match links[at] {
            Some(sentence) if !shares(at, at + 1) && !shares(at, at.wrapping_sub(1)) => {
                sentence.describing(step)
            }
            _ => step,
        });
        // The quotes are for a value that is too short to be hidden wherever it stands.
        let marks = [('“', '”'), ('"', '"'), ('\'', '\''), ('‘', '’')];
        let quoted = secrets.names().flat_map(|it| marks.map(|(a, b)| format!("{a}{it}{b}")));
        let text =
            quoted.fold(description.text().to_owned(), |text, it| text.replace(&it, "“••••”"));
        self.description =
            if text == description.text() { description } else { Description::of_text(&text) };
        Ok(self.hiding(&secrets))
    }

    /// Sets calls that were traced elsewhere, and [aligned](Profile::align) with the steps.
    #[must_use]
    pub fn with_profile(self, profile: Profile) -> Self {
        Self { profile, ..self }
    }

    /// A few words for it. Unless they were set, they are the last labels that it touches.
    pub fn title(&self) -> Cow<'_, str> {
        let steps = self.script.steps();
        let mut labels: Vec<_> =
            steps.iter().filter_map(|step| Some(step.selector()?.label())).collect();
        labels.retain(|label| !label.is_empty());
        labels.dedup();
        match (&self.title, &labels[labels.len().saturating_sub(3)..]) {
            (Some(title), _) => title.into(),
            (None, []) => steps.last().map_or("Launch the app", Step::description).into(),
            (None, last) => last.join(" > ").into(),
        }
    }

    /// The version of the app that it was captured on.
    pub fn app_version(&self) -> Option<&str> {
        self.app_version.as_deref()
    }

    /// What was done, in words.
    pub fn description(&self) -> &Description {
        &self.description
    }

    /// The steps, with the raw events where they were recorded.
    pub fn script(&self) -> &Script {
        &self.script
    }

    /// The app's calls. It has none where the app could not be traced.
    pub fn profile(&self) -> &Profile {
        &self.profile
    }

    /// With the values out of everything that a person wrote.
    fn hiding(self, secrets: &Secrets) -> Self {
        if secrets.names().next().is_none() {
            return self;
        }
        let hide = |_, step: Step| {
            let hidden = secrets.hide(step.description());
            step.with_description(hidden)
        };
        Self {
            title: self.title.as_deref().map(|title| secrets.hide(title)),
            description: Description::of_text(&secrets.hide(self.description.text())),
            script: self.script.map_steps(hide),
            ..self
        }
    }
}
