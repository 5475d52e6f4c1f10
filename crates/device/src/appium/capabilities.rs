//! What a new session is asked to be.
//!
//! The user's file is a JSON object: plain capabilities, `alwaysMatch` with `firstMatch`, or
//! either under `capabilities`.

use std::path::Path;

use serde_json::{Map, Value, json};

use crate::{Error, Options};

const MAX_BYTES: u64 = 1 << 20;
/// Every other name needs a vendor's prefix.
const STANDARD: [&str; 10] = [
    "platformName",
    "browserName",
    "browserVersion",
    "acceptInsecureCerts",
    "pageLoadStrategy",
    "proxy",
    "timeouts",
    "unhandledPromptBehavior",
    "strictFileInteractability",
    "webSocketUrl",
];

#[derive(Default)]
pub(super) struct Capabilities {
    /// Each a whole set. The server takes the first that it can meet.
    choices: Vec<Map<String, Value>>,
    /// The values that came from the environment, or are called a key, a token or the like.
    pub(super) secrets: Vec<String>,
}

impl Capabilities {
    pub(super) fn read(options: &Options) -> Result<Self, Error> {
        let Some(path) = &options.capabilities else {
            return Ok(Self { choices: vec![Map::new()], secrets: Vec::new() });
        };
        let bytes =
            reenact_files::read(path, MAX_BYTES).map_err(|e| Error::Setup(e.to_string()))?;
        Self::parse(&bytes, |name| std::env::var(name).ok())
            .map_err(|problem| invalid(path, &problem))
    }

    fn parse(bytes: &[u8], variable: impl Fn(&str) -> Option<String>) -> Result<Self, String> {
        let text = reenact_files::decode(bytes).map_err(|error| error.to_string())?;
        let mut file: Value = serde_json::from_str(&text).map_err(|error| error.to_string())?;
        let mut secrets = Vec::new();
        fill(&mut file, &variable, &mut secrets)?;
        let file = file.get("capabilities").or(file.get("desiredCapabilities")).unwrap_or(&file);
        let firsts = file.get("firstMatch").and_then(Value::as_array).filter(|it| !it.is_empty());
        let mut choices = Vec::new();
        for first in firsts.map_or(&[json!({})][..], Vec::as_slice) {
            let mut choice = Map::new();
            add(&mut choice, file.get("alwaysMatch").unwrap_or(file))?;
            add(&mut choice, first)?;
            choices.push(choice);
        }
        Ok(Self { choices, secrets })
    }

    /// The text of a capability, where every choice has the same.
    pub(super) fn text(&self, name: &str) -> Option<&str> {
        let value = self.choices.first()?.get(name)?;
        self.choices.iter().all(|choice| choice.get(name) == Some(value)).then(|| value.as_str())?
    }

    /// The body of the request for a session.
    pub(super) fn request(&self, package: Option<&str>, options: &Options) -> Value {
        let defaults = [
            ("platformName", json!("Android")),
            ("appium:automationName", json!("UiAutomator2")),
            ("appium:autoLaunch", json!(false)),
            ("appium:disableWindowAnimation", json!(!options.keep_animations)),
            // By default each read of a screen that ticks waits for ten seconds.
            ("appium:settings[waitForIdleTimeout]", json!(500)),
            // Ends the session of a run that was killed.
            ("appium:newCommandTimeout", json!(300)),
        ];
        let mut choices = self.choices.clone();
        for choice in &mut choices {
            for (name, value) in defaults.clone() {
                choice.entry(name).or_insert(value);
            }
            choice.extend(package.map(|package| ("appium:appPackage".to_owned(), json!(package))));
            // Otherwise Appium clears the app's data, with nobody's consent.
            choice.insert("appium:noReset".to_owned(), json!(true));
            choice.retain(|name, _| {
                !matches!(
                    &**name,
                    "appium:fullReset" | "appium:logcatFormat" | "appium:skipLogcatCapture"
                )
            });
        }
        match &choices[..] {
            [only] => json!({"capabilities": {"alwaysMatch": only, "firstMatch": [{}]}}),
            several => json!({"capabilities": {"alwaysMatch": {}, "firstMatch": several}}),
        }
    }
}

fn invalid(path: &Path, problem: &str) -> Error {
    Error::Setup(format!("{}: not a valid file of capabilities: {problem}", path.display()))
}

fn add(choice: &mut Map<String, Value>, given: &Value) -> Result<(), String> {
    for (name, value) in given.as_object().ok_or("expected a JSON object")? {
        match name.as_str() {
            "firstMatch" => {}
            "appium:options" => add(choice, value)?,
            _ if name.contains(':') || STANDARD.contains(&name.as_str()) => {
                choice.insert(name.clone(), value.clone());
            }
            _ => _ = choice.insert(format!("appium:{name}"), value.clone()),
        }
    }
    Ok(())
}

type Variables<'a> = &'a dyn Fn(&str) -> Option<String>;

/// Fills in every string, and notes those whose names say that they are secret.
fn fill(
    value: &mut Value,
    variable: Variables<'_>,
    secrets: &mut Vec<String>,
) -> Result<(), String> {
    match value {
        Value::Array(items) => items.iter_mut().try_for_each(|item| fill(item, variable, secrets)),
        Value::Object(fields) => fields.iter_mut().try_for_each(|(name, field)| {
            let name = name.to_lowercase();
            if ["key", "token", "password", "secret"].iter().any(|word| name.contains(word)) {
                secrets.extend(field.as_str().map(str::to_owned));
            }
            fill(field, variable, secrets)
        }),
        Value::String(text) => fill_text(text, variable, secrets).map(|filled| *text = filled),
        _ => Ok(()),
    }
}

/// Replaces each `${NAME}` with that variable, and notes its value as a secret.
pub(super) fn fill_text(
    text: &str,
    variable: Variables<'_>,
    secrets: &mut Vec<String>,
) -> Result<String, String> {
    let mut pieces = text.split("${");
    let mut filled = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (name, rest) = piece.split_once('}').ok_or("a `${` has no `}`")?;
        let value = variable(name).ok_or(format!("the environment variable {name} is not set"))?;
        filled = filled + &value + rest;
        secrets.push(value);
    }
    Ok(filled)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn request(file: &str) -> Result<Value, String> {
        let variable = |name: &str| (name == "KEY").then(|| "s3\"cret".to_owned());
        let capabilities = Capabilities::parse(file.as_bytes(), variable)?;
        Ok(capabilities.request(Some("a.b"), &Options::new())["capabilities"].take())
    }

    #[test]
    fn each_layout_gives_the_same_request_and_none_resets_the_app() {
        let plain =
            request(r#"{"udid": "x", "noReset": false, "farm:options": {"key": "${KEY}"}}"#);
        let nested = request(
            r#"{"capabilities": {"firstMatch": [{"farm:options": {"key": "${KEY}"}}],
                "alwaysMatch": {"appium:options": {"udid": "x", "fullReset": true}}}}"#,
        );
        assert_eq!(plain, nested);
        let wanted = &plain.unwrap()["alwaysMatch"];
        assert_eq!(
            (&wanted["appium:noReset"], &wanted["appium:udid"]),
            (&json!(true), &json!("x"))
        );
        assert_eq!(wanted["farm:options"]["key"], "s3\"cret");
    }

    #[test]
    fn a_bad_file_says_why() {
        assert_eq!(request("[]").unwrap_err(), "expected a JSON object");
        assert!(request("{\n\"a\": }").unwrap_err().contains("line 2"));
        assert!(request(r#"{"a": "${OTHER}"}"#).unwrap_err().contains("OTHER is not set"));
    }
}
