//! R8 and ProGuard mappings.

use std::path::Path;

use proguard::{ProguardMapper, ProguardMapping};

use crate::{Crash, Error};

/// An R8 or ProGuard `mapping.txt`.
#[derive(Debug)]
pub struct Mapping(String);

impl Mapping {
    /// Reads a mapping file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::from_bytes(&reenact_files::read(path, 1 << 30)?)
    }

    /// Reads a mapping in any encoding.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        Ok(Self(reenact_files::decode(bytes)?.into_owned()))
    }

    /// The crash with its names restored.
    pub fn retrace(&self, crash: &Crash) -> Crash {
        let restored = crate::parse(&self.retrace_text(&crash.to_string()));
        restored.map_or_else(|_| crash.clone(), |mut crashes| crashes.remove(0))
    }

    /// The same text with names restored.
    pub fn retrace_text(&self, text: &str) -> String {
        let mapper = ProguardMapper::new(ProguardMapping::new(self.0.as_bytes()));
        mapper.remap_stacktrace(text).unwrap_or_else(|_| text.to_owned())
    }

    /// Whether the mapping seems to be of the build that crashed.
    pub fn fits(&self, crash: &Crash) -> bool {
        !crash.looks_obfuscated() || self.retrace(crash).frames != crash.frames
    }
}
