//! One use of an app: its words, its steps and its calls.

mod capture;
mod recording;
mod store;

use std::borrow::Cow;

use reenact_profile::Profile;
use reenact_replay::{Script, Secrets};
use reenact_ui::{Action, Step};

use crate::{Act, Description, Mismatch, Sentence};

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
        let mut secrets = Secrets::new();
        for (sentence, step) in
            description.link(self.script.steps())?.iter().zip(self.script.steps())
        {
            if let (Some(Act::Type(Some(value))), Action::Type { secret: Some(_), .. }) =
                (sentence.and_then(Sentence::act), step.action())
            {
                secrets = secrets.with(value, value);
            }
        }
        // The quotes are for a value that is too short to be hidden wherever it stands.
        let hide = |text: &str| {
            let quotes = [('“', '”'), ('"', '"'), ('\'', '\''), ('‘', '’')];
            let quoted = secrets.names().flat_map(|it| quotes.map(|(a, b)| format!("{a}{it}{b}")));
            quoted.fold(secrets.hide(text), |text, quoted| text.replace(&quoted, "“••••”"))
        };
        (self.description, self.title) =
            (Description::of_text(&hide(description.text())), self.title.as_deref().map(hide));
        self.reworded()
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

    fn reworded(mut self) -> Result<Self, Mismatch> {
        let links = self.description.link(self.script.steps())?;
        let shares = |a: usize, b: usize| matches!((links.get(a), links.get(b)), (Some(Some(a)), Some(Some(b))) if std::ptr::eq(*a, *b));
        self.script = self.script.map_steps(|at, step| match links[at] {
            Some(sentence) if !shares(at, at + 1) && !shares(at, at.wrapping_sub(1)) => {
                let mut letters = sentence.text().chars();
                let first = letters.next().into_iter().flat_map(char::to_uppercase);
                step.with_description(first.chain(letters).collect::<String>())
            }
            _ => step,
        });
        Ok(self)
    }
}
