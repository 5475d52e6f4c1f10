//! A scenario's folder, version 1.
//!
//! | File | Holds |
//! |---|---|
//! | `scenario.json` | `{"format": "scenario", "version": 1, "title": …, "app_version": …}` |
//! | `description.txt` | The description, which people may edit |
//! | `script.json` | The script, with its sentences and raw events |
//! | `profile` | The stored profile |

use std::path::Path;

use reenact_files::Format;
use reenact_profile::Profile;
use reenact_replay::Script;
use serde::{Deserialize, Serialize};

use crate::{Description, Error, Scenario};

const FORMAT: Format = Format::new("scenario", 1, 1 << 20);
const LONGEST_SLUG: usize = 40;

#[derive(Serialize, Deserialize)]
struct About {
    title: String,
    app_version: Option<String>,
}

impl Scenario {
    pub(crate) const FILES: [&str; 4] =
        ["scenario.json", "description.txt", "script.json", "profile"];

    pub(crate) fn load(folder: &Path) -> Result<Self, Error> {
        let untraced = Self::load_untraced(folder)?;
        Ok(untraced.with_profile(Profile::load(folder.join(Self::FILES[3]))?))
    }

    pub(crate) fn load_untraced(folder: &Path) -> Result<Self, Error> {
        let [about, description, script, _] = Self::FILES.map(|name| folder.join(name));
        let About { title, app_version } = FORMAT.load(about)?;
        let plain = Self { app_version, ..Self::new(Script::load(script)?).with_title(title) };
        if !description.exists() {
            return Ok(plain);
        }
        // One that was written from the steps may be as long as they are.
        let text = reenact_files::read(&description, Script::MAX_BYTES)?;
        let text = reenact_files::decode(&text).map_err(|error| error.in_file(&description))?;
        if text == plain.description.text() {
            return Ok(plain);
        }
        // The script has the sentences too, so an edit that no longer fits costs nothing.
        let description = Description::of_text(&text);
        Ok(plain
            .clone()
            .with_description(description.clone())
            .unwrap_or(Self { description, ..plain }))
    }

    pub(crate) fn save(&self, folder: &Path) -> Result<(), Error> {
        let [about, description, script, profile] = Self::FILES.map(|name| folder.join(name));
        FORMAT.save(
            about,
            &About { title: self.title().into(), app_version: self.app_version.clone() },
        )?;
        reenact_files::write(description, self.description.text())?;
        self.script.save(script)?;
        Ok(self.profile.save(profile)?)
    }

    /// The title in plain letters, and a hash of what was done and said. So two branches that each
    /// add a scenario merge with no conflict, and adding one twice keeps one.
    pub(crate) fn folder_name(&self) -> String {
        let title = self.title().to_ascii_lowercase();
        let mut slug = String::new();
        for word in title.split(|c: char| !c.is_ascii_alphanumeric()).filter(|it| !it.is_empty()) {
            if slug.len() + word.len() < LONGEST_SLUG {
                slug += &format!("{word}-");
            } else {
                break;
            }
        }
        let steps = self.script.set_up().iter().chain(self.script.steps()).map(|step| {
            let widget = step.selector().map(|it| [it.id(), it.label(), it.class()].join("\0"));
            let place = step.point().map(|point| format!("{},{}", point.x, point.y));
            let action = reenact_ui::Step::new(step.action().clone());
            format!("{}\0{}\0", action.description(), widget.or(place).unwrap_or_default())
        });
        let content = [self.script.package(), self.description.text(), &steps.collect::<String>()];
        slug + &format!("{:010x}", reenact_files::stable_hash(content.join("\0").bytes()) >> 24)
    }
}
