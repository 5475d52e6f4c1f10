//! What the user tells the search, in code or in a TOML file.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use reenact_replay::{Script, Secrets, Session};
use reenact_ui::{Action, Step, words};
use serde::Deserialize;

use crate::Error;

const MAX_BYTES: u64 = 1 << 20;

/// Set-up steps, inputs, secrets, and widgets never to touch.
///
/// ```toml
/// set_up = "log-in.json"        # a script, played after every launch
/// deep_links = true             # the manifest's links are ways in
/// pass_through = true           # take a picture or pick a file where the app asks for one
/// never_touch = ["Send invite"] # beside paying, calling and deleting an account
/// may_touch = ["Pay"]           # exceptions to both lists
///
/// [inputs]                      # typed into the fields that have these words in their name
/// email = "tester@example.org"
///
/// [secrets]                     # the same, each from an environment variable
/// password = "APP_PASSWORD"
///
/// [files]                       # put into the device's shared storage after every clean start
/// "Download/notes.txt" = "fixtures/notes.txt"
/// ```
#[derive(Clone, Debug, Default)]
pub struct Config {
    set_up: Vec<Step>,
    /// The steps that put files on the device.
    files: Vec<Step>,
    secrets: Secrets,
    pub(crate) inputs: BTreeMap<String, Action>,
    /// What a file's inputs are typed as in a password field.
    pub(crate) masked: BTreeMap<String, Action>,
    pub(crate) never_touch: Vec<String>,
    pub(crate) may_touch: Vec<String>,
    pub(crate) deep_links: bool,
    pub(crate) pass_through: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct File {
    version: Option<u64>,
    set_up: Option<PathBuf>,
    deep_links: bool,
    pass_through: bool,
    never_touch: Vec<String>,
    may_touch: Vec<String>,
    inputs: BTreeMap<String, String>,
    secrets: BTreeMap<String, String>,
    files: BTreeMap<String, PathBuf>,
}

impl Config {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads the file, its set-up script, and its secrets from the environment.
    ///
    /// What the file would have typed into a password field becomes a secret too.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let invalid = |problem: String| {
            reenact_files::Error::Malformed { format: "config", problem }.in_file(path)
        };
        let bytes = reenact_files::read(path, MAX_BYTES)?;
        let text = reenact_files::decode(&bytes).map_err(|error| error.in_file(path))?;
        // The parser's own message quotes the line, which could hold a secret put there in error.
        let file: File = toml::from_str(&text).map_err(|error| {
            let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
            invalid(format!("line {}: {}", before.matches('\n').count() + 1, error.message()))
        })?;
        if let Some(found) = file.version.filter(|&found| found > 1) {
            let newer = reenact_files::Error::Newer { format: "config", found, supported: 1 };
            return Err(newer.in_file(path).into());
        }
        // In TOML a key after a table's heading belongs to that table, and a ban would be lost.
        let settings = ["set_up", "deep_links", "pass_through", "never_touch", "may_touch"];
        let mut keys = file.inputs.keys().chain(file.secrets.keys()).chain(file.files.keys());
        if let Some(key) = keys.find(|key| settings.contains(&key.as_str())) {
            return Err(invalid(format!(
                "`{key}` must come before [inputs], [secrets] and [files]"
            ))
            .into());
        }
        if file.never_touch.iter().chain(&file.may_touch).any(|entry| entry.trim().is_empty()) {
            return Err(invalid("an entry of never_touch or may_touch is empty".into()).into());
        }
        let File { never_touch, may_touch, deep_links, pass_through, .. } = file;
        let mut config =
            Self { never_touch, may_touch, deep_links, pass_through, ..Self::default() };
        for (field, text) in file.inputs {
            if names_a_password(&field) {
                config = config.with_secret(field, text);
                continue;
            }
            config.masked.insert(field.clone(), Action::type_secret(&field));
            config.secrets = config.secrets.with_spare(&field, &text);
            config = config.with_input(field, text);
        }
        for (name, variable) in file.secrets {
            let unset =
                |_| invalid(format!("the environment variable of the secret {name:?} is not set"));
            let value = std::env::var(variable).map_err(unset)?;
            config = config.with_secret(name, value);
        }
        for (to, from) in file.files {
            let from = std::path::absolute(path.with_file_name("").join(from));
            let from = from.ok().filter(|from| from.is_file());
            let from =
                from.ok_or_else(|| invalid(format!("the file for {to:?} does not exist")))?;
            if !Action::is_storage_path(&to) {
                return Err(invalid(format!("{to:?} is no path inside the shared storage")).into());
            }
            config = config.with_file(from.to_string_lossy(), to);
        }
        if let Some(script) = file.set_up {
            let script = Script::load(path.with_file_name("").join(script))?;
            for step in script.set_up().iter().chain(script.steps()) {
                let step = config.without_password(step, config.set_up.len() + 1);
                config.set_up.push(step);
            }
            config.secrets = config.secrets.with_environment(&config.set_up);
        }
        Ok(config)
    }

    /// Set-up steps are copied into every script and report.
    fn without_password(&mut self, step: &Step, number: usize) -> Step {
        match (step.action(), step.selector()) {
            (Action::Type { text, secret: None }, Some(field))
                if !text.is_empty()
                    && [field.label(), field.id()].into_iter().any(names_a_password) =>
            {
                let name = format!("set-up password {number}");
                self.secrets = self.secrets.clone().with(&name, text);
                let typing = Step::on(Action::type_secret(name), field.clone());
                match step.else_skip() {
                    Some(dependants) => typing.with_else_skip(dependants),
                    None => typing,
                }
            }
            _ => step.clone(),
        }
    }

    /// The values that steps type by name.
    pub fn secrets(&self) -> &Secrets {
        &self.secrets
    }

    /// Plays these steps after every launch.
    #[must_use]
    pub fn with_set_up(self, set_up: Vec<Step>) -> Self {
        Self { set_up, ..self }
    }

    /// Types `text` into the fields that have the words of `field` in their name or id.
    #[must_use]
    pub fn with_input(mut self, field: impl Into<String>, text: impl Into<String>) -> Self {
        self.inputs.insert(field.into(), Action::type_text(text));
        self
    }

    /// Like [`input`](Self::with_input), but scripts and reports hold only the name.
    #[must_use]
    pub fn with_secret(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        let name = name.into();
        self.secrets = self.secrets.with(&name, value);
        self.inputs.insert(name.clone(), Action::type_secret(name));
        self
    }

    /// Keeps away from widgets that have these words in their name or id.
    #[must_use]
    pub fn with_never_touch(mut self, words: impl Into<String>) -> Self {
        self.never_touch.push(words.into());
        self
    }

    /// Allows widgets that have these words in their name or id, whatever forbids them.
    #[must_use]
    pub fn with_may_touch(mut self, words: impl Into<String>) -> Self {
        self.may_touch.push(words.into());
        self
    }

    /// Lets the search open the links that the app's manifest declares.
    #[must_use]
    pub fn with_deep_links(self, deep_links: bool) -> Self {
        Self { deep_links, ..self }
    }

    /// Lets the search take a picture or pick a file in another app, where the app asks for one.
    #[must_use]
    pub fn with_pass_through(self, pass_through: bool) -> Self {
        Self { pass_through, ..self }
    }

    /// Copies the file `from` to the path `to` in the device's shared storage, after every clean
    /// start. The app is then launched again, so that it finds the file.
    #[must_use]
    pub fn with_file(mut self, from: impl Into<String>, to: impl Into<String>) -> Self {
        self.files.push(Step::new(Action::PutFile { from: from.into(), to: to.into() }));
        self
    }

    /// Gives a session the files, the set-up steps and the secrets.
    pub fn equip(&self, session: Session) -> Session {
        let mut set_up = self.files.clone();
        if !set_up.is_empty() {
            set_up.push(Step::new(Action::Relaunch { clear_data: false }));
        }
        set_up.extend_from_slice(&self.set_up);
        session.with_set_up(set_up).with_secrets(self.secrets.clone())
    }
}

fn names_a_password(name: &str) -> bool {
    words(name).iter().any(|word| ["password", "passphrase", "passcode", "pwd"].contains(&&**word))
}
