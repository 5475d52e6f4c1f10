//! JSON files that say what they are.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::Error;

/// A stored JSON format: an object whose `format` and `version` fields come first.
///
/// ```
/// #[derive(serde::Serialize, serde::Deserialize)]
/// struct Note { text: String }
///
/// const NOTE: reenact_files::Format = reenact_files::Format::new("note", 1, 4096);
/// let json = NOTE.to_json(&Note { text: "hi".into() })?;
/// assert_eq!(NOTE.from_json::<Note>(json.as_bytes())?.text, "hi");
/// assert!(NOTE.from_json::<Note>(br#"{"version": 2, "text": "hi"}"#).is_err());
/// # Ok::<(), reenact_files::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Format {
    name: &'static str,
    version: u32,
    limit: u64,
}

#[derive(Serialize)]
struct Stamped<'a, T> {
    format: &'static str,
    version: u32,
    #[serde(flatten)]
    content: &'a T,
}

#[derive(Deserialize)]
#[serde(expecting = "a JSON object")]
struct Stamp {
    format: Option<String>,
    version: u64,
}

impl Format {
    /// A format at its current `version`, whose files have at most `limit` bytes.
    pub const fn new(name: &'static str, version: u32, limit: u64) -> Self {
        Self { name, version, limit }
    }

    /// The content, which must serialise as an object, stamped and indented.
    ///
    /// Content past the limit is refused, since it could not be read back.
    pub fn to_json<T: Serialize>(&self, content: &T) -> Result<String, Error> {
        let stamped = Stamped { format: self.name, version: self.version, content };
        let json = serde_json::to_string_pretty(&stamped).map_err(|error| self.malformed(error))?;
        if json.len() as u64 >= self.limit {
            return Err(Error::TooLarge { limit: self.limit });
        }
        Ok(json + "\n")
    }

    /// Reads any encoding. Refuses another format, and a version that is newer than this one.
    pub fn from_json<T: DeserializeOwned>(&self, bytes: &[u8]) -> Result<T, Error> {
        if bytes.len() as u64 > self.limit {
            return Err(Error::TooLarge { limit: self.limit });
        }
        let text = crate::decode(bytes)?;
        if text.trim().is_empty() {
            return Err(self.malformed("the file is empty"));
        }
        if text.lines().any(|line| line.starts_with("<<<<<<< ")) {
            return Err(self.malformed("it has a merge conflict; keep one side of it"));
        }
        let stamp: Stamp = serde_json::from_str(&text).map_err(|error| self.malformed(error))?;
        if let Some(other) = stamp.format.filter(|format| format != self.name) {
            return Err(self.malformed(format_args!("its format is {other:?}")));
        }
        self.check_version(stamp.version)?;
        serde_json::from_str(&text).map_err(|error| self.malformed(error))
    }

    /// Writes the file atomically, unless that would replace one of a newer version.
    pub fn save<T: Serialize>(&self, path: impl AsRef<Path>, content: &T) -> Result<(), Error> {
        let path = path.as_ref();
        if let Some(earlier) = Stamp::of(path).filter(|it| it.format.as_deref() == Some(self.name))
        {
            self.check_version(earlier.version).map_err(|error| error.in_file(path))?;
        }
        crate::write(path, self.to_json(content).map_err(|error| error.in_file(path))?)
    }

    /// Reads the file as [`from_json`](Self::from_json) does.
    pub fn load<T: DeserializeOwned>(&self, path: impl AsRef<Path>) -> Result<T, Error> {
        let path = path.as_ref();
        self.from_json(&crate::read(path, self.limit)?).map_err(|error| error.in_file(path))
    }

    /// An error for content that parses but breaks a rule of this format.
    pub fn malformed(&self, problem: impl ToString) -> Error {
        Error::Malformed { format: self.name, problem: problem.to_string() }
    }

    fn check_version(&self, found: u64) -> Result<(), Error> {
        if found > self.version.into() {
            return Err(Error::Newer { format: self.name, found, supported: self.version });
        }
        Ok(())
    }
}

impl Stamp {
    /// The first two fields of a file, however large the rest is.
    fn of(path: &Path) -> Option<Self> {
        let mut head = Vec::new();
        // Opening a pipe would wait for a writer.
        let file = path.is_file().then(|| File::open(path))?.ok()?;
        file.take(512).read_to_end(&mut head).ok()?;
        let head = crate::decode(&head).ok()?;
        let (end, _) = head.match_indices([',', '}']).nth(1)?;
        serde_json::from_str(&format!("{}}}", &head[..end])).ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_could_not_be_read_back_is_not_written() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let saved =
            Format::new("note", 1, 64).save(&file, &serde_json::json!({"text": "a".repeat(64)}));
        assert!(matches!(saved.unwrap_err().without_file(), Error::TooLarge { limit: 64 }));
        assert_eq!(std::fs::read(&file).unwrap(), b"");
    }

    #[test]
    fn a_newer_file_is_neither_read_nor_replaced() {
        let folder = tempfile::tempdir().unwrap();
        let (path, content) = (folder.path().join("note"), serde_json::json!({"text": "a, b"}));
        let [old, new] = [1, 2].map(|version| Format::new("note", version, 4096));
        old.save(&path, &content).unwrap();
        new.save(&path, &content).unwrap();
        let before = std::fs::read(&path).unwrap();
        for result in [old.save(&path, &content), old.load::<serde_json::Value>(&path).map(drop)] {
            assert!(matches!(result.unwrap_err().without_file(), Error::Newer { found: 2, .. }));
        }
        assert_eq!(std::fs::read(&path).unwrap(), before);
    }
}
