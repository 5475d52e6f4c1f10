//! What a batch's results were got with, so that a later run knows which still hold.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;

use reenact::device::{Capability, Device};
use reenact::{connect, files};
use serde_json::{Value, json};

use super::flags::SearchFlags;

impl SearchFlags {
    /// What every result depends on, and what only the misses do.
    pub(super) fn stamps(&self, device: &dyn Device) -> (String, String) {
        // One phone stands for another, but the JVM or a simulation does not.
        let is_phone = ["adb", "appium"].iter().any(|kind| device.name().starts_with(kind));
        let simulated = self.devices.names().iter().find(|name| name.starts_with("sim:"));
        let build = json!({
            "version": device.app().version(),
            "device": simulated.map(String::as_str).or((!is_phone).then_some(device.name())),
            "apks": Value::from_iter(self.devices.apks().iter().map(|apk| content(apk))),
            "confirm_on": self.confirm_on.as_deref().map(connect::without_credentials),
        });
        let settings = json!({
            "strategy": self.strategy,
            "seed": self.seed,
            "max_actions": self.max_actions,
            "timeout_ms": self.timeout.as_millis().to_string(),
            "replays": self.replays,
            "deep_links": self.deep_links,
            "no_map": self.no_map,
            "config": self.config.as_deref().map(content),
            "mapping": self.mapping.as_deref().map(content),
            // By its name, since the batch itself adds to it.
            "library": self.library.as_deref().map(Path::to_string_lossy),
            "candidates": self.candidates,
            "scorer": self.scorer,
            "trace_methods": self.trace_methods,
            "llm": self.model.stamp(),
            "clears_data": device.supports(Capability::ClearData),
            "switches": self.devices.switches(),
        });
        (build.to_string(), settings.to_string())
    }
}

/// A hash of a file, or of each in a folder. A copy or a new checkout has the same.
fn content(path: &Path) -> Value {
    if let Ok(folder) = path.read_dir() {
        let mut inside: Vec<_> = folder.flatten().map(|entry| entry.path()).collect();
        inside.sort();
        return inside.iter().filter(|it| it.is_file()).map(|it| content(it)).collect();
    }
    let hash = |file| files::stable_hash(BufReader::new(file).bytes().map_while(Result::ok));
    json!(File::open(path).ok().map(|file| format!("{:016x}", hash(file))))
}
