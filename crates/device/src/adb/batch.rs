//! Several commands in one round trip, each with its own output and status.

use std::hash::{BuildHasher, RandomState};

use super::Shell;
use crate::Error;
use crate::android::excerpt;

/// What one command of a batch wrote.
#[derive(Clone, Debug, Default)]
pub(super) struct Reply {
    pub(super) text: String,
    pub(super) ok: bool,
    /// Of the whole batch.
    pub(super) errors: String,
}

impl Reply {
    /// The first line of a command that worked.
    pub(super) fn value(&self) -> Option<&str> {
        self.text.lines().next().map(str::trim).filter(|value| self.ok && !value.is_empty())
    }

    pub(super) fn said(&self) -> String {
        excerpt(&format!("{} {}", self.errors, self.text))
    }
}

impl Shell {
    /// Runs each script in turn, whatever became of the one before. An empty one is left out.
    pub(super) fn batch<const N: usize>(&self, scripts: [&str; N]) -> Result<[Reply; N], Error> {
        // Screens and logs are written by strangers, who must not be able to guess this.
        let mark = format!("reenact-{:016x}:", RandomState::new().hash_one(0));
        let marked = scripts.iter().filter(|script| !script.is_empty());
        let marked: Vec<_> = marked.map(|script| format!("{script}; echo {mark}$?")).collect();
        let output = self.run_script(&marked.join("; "))?;
        let (text, errors) = (output.text(), output.errors());

        let mut replies = std::array::from_fn(|_| Reply::default());
        let mut rest = text.as_str();
        for (reply, _) in replies.iter_mut().zip(scripts).filter(|(_, script)| !script.is_empty()) {
            let Some((text, after)) = rest.split_once(&mark) else {
                let (name, said) = (self.name(), output.said());
                return Err(Error::Lost(format!(
                    "the shell of {name} answered nonsense: {said:?}"
                )));
            };
            let (status, after) = after.split_once('\n').unwrap_or((after, ""));
            *reply = Reply { text: text.into(), ok: status.trim() == "0", errors: errors.clone() };
            rest = after;
        }
        Ok(replies)
    }
}

/// The scripts one after another, without the empty ones.
pub(super) fn in_turn(scripts: impl IntoIterator<Item: AsRef<str>>) -> String {
    let scripts: Vec<_> = scripts.into_iter().filter(|it| !it.as_ref().is_empty()).collect();
    scripts.iter().map(AsRef::as_ref).collect::<Vec<_>>().join("; ")
}
