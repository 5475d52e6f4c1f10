use std::collections::BTreeMap;
use std::fmt;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use reenact_crash::Crash;
use reenact_ui::{Action, Screen, Step};

/// A shorter value is hidden only where it is a whole text, or every "1" on a screen would be.
const SHORTEST_IN_TEXT: usize = 3;
/// What Java's `URLEncoder` escapes, but for the star.
const IN_URL: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');
const HIDDEN: &str = "••••";

/// Values that steps type by name, and that appear in no script, report or log.
#[derive(Clone, Default)]
pub struct Secrets {
    values: BTreeMap<String, String>,
    spare: BTreeMap<String, String>,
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

    /// Adds a value that becomes a secret only once a step types it by this name.
    #[must_use]
    pub fn with_spare(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.spare.insert(name.into(), value.into());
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
        self.value(name).is_ok()
    }

    pub(crate) fn value(&self, name: &str) -> Result<&str, crate::Error> {
        let missing = || crate::Error::MissingSecret { name: name.to_owned() };
        self.values.get(name).or(self.spare.get(name)).map(String::as_str).ok_or_else(missing)
    }

    /// The value to type, which is hidden from now on.
    pub(crate) fn take_up(&mut self, name: &str) -> Result<String, crate::Error> {
        let value = self.value(name)?.to_owned();
        self.values.insert(name.to_owned(), value.clone());
        Ok(value)
    }

    /// The screen with the values hidden, if it shows any.
    pub(crate) fn hide_on(&self, screen: &Screen) -> Option<Screen> {
        if self.values.is_empty() {
            return None;
        }
        Some(screen.map_text(|text| self.hide(text))).filter(|hidden| hidden != screen)
    }

    /// The crash with the values hidden in its messages.
    pub fn hide_in(&self, crash: Crash) -> Crash {
        crash.map_messages(|message| self.hide(message))
    }

    /// `text` with dots in place of each value, also where it is encoded as in a URL.
    pub fn hide(&self, text: &str) -> String {
        // The longest first, since one secret may hold another.
        let mut values: Vec<_> = self.values.values().collect();
        values.sort_by_key(|value| std::cmp::Reverse(value.len()));
        values.into_iter().fold(text.to_owned(), |text, value| {
            let hides = value.len() >= SHORTEST_IN_TEXT || !text.is_empty() && text == *value;
            if !hides {
                return text;
            }
            let in_url = utf8_percent_encode(value, IN_URL).to_string();
            let forms = [value.clone(), in_url.replace("%20", "+"), in_url];
            forms.iter().fold(text, |text, form| text.replace(form, HIDDEN))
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_hidden_in_a_url_and_a_spare_one_once_it_is_typed() {
        let mut secrets = Secrets::new().with("a", "p@ss word").with_spare("pin", "2468");
        assert_eq!(secrets.hide("?a=p%40ss+word&b=p%40ss%20word 2468"), "?a=••••&b=•••• 2468");
        assert_eq!(secrets.take_up("pin").unwrap(), "2468");
        assert_eq!(secrets.hide("2468"), "••••");
    }
}
