use std::collections::BTreeMap;
use std::fmt;

use reenact_crash::Crash;
use reenact_ui::{Action, Screen, Step};

/// A shorter value is hidden only where it is a whole text, or every "1" on a screen would be.
const SHORTEST_IN_TEXT: usize = 3;
const HIDDEN: &str = "••••";

/// Values that steps type by name, and that appear in no script, report or log.
#[derive(Clone, Default)]
pub struct Secrets {
    values: BTreeMap<String, String>,
}

impl Secrets {
    /// None yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a secret.
    #[must_use]
    pub fn with(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.values.insert(name.into(), value.into());
        self
    }

    /// Adds each secret that `steps` type and that is set in its [variable](Self::variable).
    #[must_use]
    pub fn with_environment<'a>(mut self, steps: impl IntoIterator<Item = &'a Step>) -> Self {
        for name in steps.into_iter().filter_map(secret_of) {
            if let Ok(value) = std::env::var(Self::variable(name)) {
                self.values.entry(name.to_owned()).or_insert(value);
            }
        }
        self
    }

    /// The environment variable for a secret: `REENACT_SECRET_PASSWORD` for `password`.
    pub fn variable(name: &str) -> String {
        let name = name.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        format!("REENACT_SECRET_{}", name.to_uppercase())
    }

    /// The names that have a value.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.values.keys().map(String::as_str)
    }

    /// Whether `name` has a value.
    pub fn has(&self, name: &str) -> bool {
        self.values.contains_key(name)
    }

    pub(crate) fn value(&self, name: &str) -> Result<&str, crate::Error> {
        let missing = || crate::Error::MissingSecret { name: name.to_owned() };
        self.values.get(name).map(String::as_str).ok_or_else(missing)
    }

    /// The screen with the values hidden, if it shows any.
    pub(crate) fn hide_on(&self, screen: &Screen) -> Option<Screen> {
        if self.values.is_empty() {
            return None;
        }
        Some(screen.map_text(|text| self.hide(text))).filter(|hidden| hidden != screen)
    }

    pub(crate) fn hide_in(&self, crash: Crash) -> Crash {
        crash.map_messages(|message| self.hide(message))
    }

    /// `text` with dots in place of each value.
    pub fn hide(&self, text: &str) -> String {
        // The longest first, since one secret may hold another.
        let mut values: Vec<_> = self.values.values().collect();
        values.sort_by_key(|value| std::cmp::Reverse(value.len()));
        values.into_iter().fold(text.to_owned(), |text, value| {
            let hides = value.len() >= SHORTEST_IN_TEXT || !text.is_empty() && text == *value;
            if hides { text.replace(value, HIDDEN) } else { text }
        })
    }
}

pub(crate) fn secret_of(step: &Step) -> Option<&str> {
    match step.action() {
        Action::Type { secret, .. } => secret.as_deref(),
        _ => None,
    }
}

impl fmt::Debug for Secrets {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.names()).finish()
    }
}
