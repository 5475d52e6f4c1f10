//! Changes to the phone, and putting them back.
//!
//! Before a setting first changes, a line `KEY=VALUE` with its old value goes into a journal on
//! the phone. Closing undoes the journal and removes it; after a kill, the next run does. The
//! keys are `system:NAME`, `global:NAME`, `uimode:night`, `svc:wifi`, `svc:data`;
//! `permissions:PACKAGE`, whose value is `GRANTED,…;ANSWERED,…`; and `file:PATH`, for a file that
//! was not there, whose value is `absent`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use reenact_ui::Action;

use super::batch::in_turn;
use super::shell::command;
use super::{Shell, quote};
use crate::Error;
use crate::android::package::Permissions;
use crate::android::{STORAGE, file_to_put, is_name, would_overwrite};

pub(super) const JOURNAL: &str = "/data/local/tmp/reenact.settings";
pub(super) const AUTO_ROTATE: &str = "system:accelerometer_rotation";
pub(super) const ROTATION: &str = "system:user_rotation";
pub(super) const NIGHT: &str = "uimode:night";
pub(super) const WIFI: &str = "svc:wifi";
pub(super) const DATA: &str = "svc:data";
pub(super) const ANIMATIONS: [&str; 3] = [
    "global:window_animation_scale",
    "global:transition_animation_scale",
    "global:animator_duration_scale",
];

/// With several SIMs the key ends in the number of the one for data, and the plain key may be stale.
const MOBILE_DATA: &str = "on=$(settings get global mobile_data$(settings get global multi_sim_data_call)); \
    [ \"$on\" != null ] && echo $on || settings get global mobile_data";

#[derive(Default)]
pub(super) struct Settings {
    api_level: u32,
    /// As they were found. One that could not be read is never changed.
    found: BTreeMap<String, String>,
    changed: BTreeSet<String>,
}

impl Settings {
    pub(super) fn read(shell: &Shell, api_level: u32) -> Result<Self, Error> {
        let keys =
            [AUTO_ROTATE, ROTATION, NIGHT, WIFI, DATA, ANIMATIONS[0], ANIMATIONS[1], ANIMATIONS[2]];
        let queries = keys.map(|key| match key {
            NIGHT if api_level >= 29 => "cmd uimode night".to_owned(),
            // Before Android 8, only root may switch the network.
            WIFI if api_level >= 26 => "settings get global wifi_on".to_owned(),
            DATA if api_level >= 26 => MOBILE_DATA.to_owned(),
            NIGHT | WIFI | DATA => String::new(),
            _ => format!("settings get {}", key.replace(':', " ")),
        });
        let replies = shell.batch(queries.each_ref().map(String::as_str))?;
        let found = keys.iter().zip(&replies).filter_map(|(&key, reply)| {
            let value = match (key, reply.value()?) {
                (NIGHT, mode) => mode.strip_prefix("Night mode: ")?,
                (WIFI | DATA, "1" | "2") => "enable",
                (WIFI | DATA, "0" | "3") => "disable",
                (WIFI | DATA, _) => return None,
                (_, value) => value,
            };
            is_name(value).then(|| (key.to_owned(), value.to_owned()))
        });
        Ok(Self { api_level, found: found.collect(), changed: BTreeSet::new() })
    }

    /// What a run that was killed left to be put back.
    pub(super) fn from_journal(journal: &str, api_level: u32) -> Self {
        let entries = journal.lines().rev().filter_map(|line| line.trim().rsplit_once('='));
        let found: BTreeMap<_, _> =
            entries.map(|(key, value)| (key.into(), value.into())).collect();
        Self { api_level, changed: found.keys().cloned().collect(), found }
    }

    pub(super) fn knows(&self, key: &str) -> bool {
        self.found.contains_key(key)
    }

    /// The script that sets it; empty where there is nothing to do.
    pub(super) fn set(&mut self, key: &str, value: &str) -> String {
        match self.found.get(key) {
            Some(found) if found == value && !self.changed.contains(key) => String::new(),
            _ => self.overwrite(key, value),
        }
    }

    /// The script that sets it, also where it was found with this value.
    pub(super) fn overwrite(&mut self, key: &str, value: &str) -> String {
        if !self.knows(key) {
            return String::new();
        }
        in_turn([self.note(key), assignment(key, value).unwrap_or_default()])
    }

    /// The script that gives it the value that it was found with.
    pub(super) fn reset(&mut self, key: &str) -> String {
        self.found.get(key).cloned().map_or_else(String::new, |found| self.set(key, &found))
    }

    /// The script that notes the app's permissions as they were found, before they may change.
    pub(super) fn note_permissions(&mut self, package: &str, found: &Permissions) -> String {
        let list = |names: &BTreeSet<String>| Vec::from_iter(names.iter().cloned()).join(",");
        let key = format!("permissions:{package}");
        self.found
            .insert(key.clone(), format!("{};{}", list(&found.granted), list(&found.answered)));
        self.note(&key)
    }

    /// Copies a file into the shared storage, and notes that it is to be removed.
    pub(super) fn put_file(&mut self, shell: &Shell, from: &Path, to: &str) -> Result<(), Error> {
        let (file, path) = file_to_put(from, to)?;
        let key = format!("file:{to}");
        if !self.changed.contains(&key) {
            let [exists] = shell.batch([&command(&["stat", "-c", "%s", &path])])?;
            if exists.ok {
                return Err(would_overwrite(&path));
            }
            self.found.insert(key.clone(), "absent".to_owned());
            shell.run_script(&self.note(&key))?;
        }
        shell.push(file, &path)?;
        shell.run_script(&scan(&path)).map(drop)
    }

    fn note(&mut self, key: &str) -> String {
        if !self.changed.insert(key.to_owned()) {
            return String::new();
        }
        format!("echo {} >> {JOURNAL}", quote(&format!("{key}={}", self.found[key])))
    }

    /// Puts back every change and removes the journal.
    pub(super) fn restore(&mut self, shell: &Shell) -> Result<(), Error> {
        let mut scripts = Vec::new();
        // Backwards, so that the rotation is set while it is still locked.
        for (key, value) in self.found.iter().rev().filter(|(key, _)| self.changed.contains(*key)) {
            if let Some(package) = key.strip_prefix("permissions:").filter(|it| is_name(it)) {
                let (granted, answered) = value.split_once(';').unwrap_or_default();
                let set =
                    |list: &str| list.split(',').filter(|it| is_name(it)).map(Into::into).collect();
                let found = Permissions {
                    granted: set(granted),
                    answered: set(answered),
                    ..Default::default()
                };
                scripts.push(self.permissions_back_to(shell, package, &found)?);
            }
            scripts.extend(assignment(key, value));
        }
        scripts.push(format!("rm -f {JOURNAL}"));
        shell.run_script(&in_turn(scripts))?;
        self.changed.clear();
        Ok(())
    }

    /// Asks for the app's permissions, and gives the script that makes them as `wanted`.
    pub(super) fn permissions_back_to(
        &self,
        shell: &Shell,
        package: &str,
        wanted: &Permissions,
    ) -> Result<String, Error> {
        let now = Permissions::parse(&shell.run(&["dumpsys", "package", package])?.text());
        let mut scripts = vec![
            each_permission("grant", package, &(&wanted.granted - &now.granted)),
            each_permission("revoke", package, &(&now.granted - &wanted.granted)),
        ];
        if self.api_level >= 33 {
            scripts.extend(now.answered.difference(&wanted.answered).map(|name| {
                command(&["pm", "clear-permission-flags", package, name, "user-set", "user-fixed"])
            }));
        }
        Ok(in_turn(scripts))
    }
}

pub(super) fn each_permission(verb: &str, package: &str, names: &BTreeSet<String>) -> String {
    in_turn(names.iter().map(|name| command(&["pm", verb, package, name])))
}

/// `None` for a key that this version would not have written.
fn assignment(key: &str, value: &str) -> Option<String> {
    let (table, name) = key.split_once(':')?;
    Some(match key {
        _ if table == "file" && Action::is_storage_path(name) => {
            let path = format!("{STORAGE}{name}");
            in_turn([command(&["rm", "-f", &path]), scan(&path)])
        }
        NIGHT => command(&["cmd", "uimode", "night", value]),
        WIFI | DATA => command(&["svc", name, value]),
        _ if key != AUTO_ROTATE && key != ROTATION && !ANIMATIONS.contains(&key) => return None,
        _ if value == "null" => command(&["settings", "delete", table, name]),
        _ => command(&["settings", "put", table, name, value]),
    })
}

/// Has the media store index a file, or forget one that is gone.
fn scan(path: &str) -> String {
    let action = "android.intent.action.MEDIA_SCANNER_SCAN_FILE";
    command(&["am", "broadcast", "-a", action, "-d", &format!("file://{path}")])
}
