//! The fields in which reporters name the app and its version.

use crate::names;

#[derive(Clone, Debug, Default)]
pub(crate) struct App {
    pub(crate) package: Option<String>,
    pub(crate) version: Option<String>,
    /// The package was stated, and not taken from a process's name, which may be any.
    is_stated: bool,
}

impl App {
    /// Takes what a `key: value` or `key=value` line says, and tells whether it said anything.
    pub(crate) fn read_line(&mut self, line: &str) -> bool {
        let Some((key, value)) = line.trim_start_matches('|').split_once([':', '=', '|']) else {
            return false;
        };
        if key == "Device" {
            // One line from a crash screen: `Device: …, SDK: …, App: 2.5 (25)`.
            let version =
                value.split_once(", App: ").map(|(_, rest)| rest.split_inclusive(')').next());
            self.read("app version", version.flatten().unwrap_or(""));
            return false;
        }
        key.len() <= 32 && self.read(key, value)
    }

    /// Whether the process is one of the stated package's, under another name.
    pub(crate) fn owns(&self, process: &str) -> bool {
        let stated = self.package.as_deref().filter(|_| self.is_stated);
        stated.is_some_and(|it| names::Home::of(it).is_near(names::Home::of(process)))
    }

    pub(crate) fn read(&mut self, key: &str, value: &str) -> bool {
        let key: String =
            key.chars().filter(char::is_ascii_alphabetic).map(|c| c.to_ascii_lowercase()).collect();
        let value = value.trim_matches([' ', '\t', '*', '_', '|', '`', '"', ',']);
        match key.as_str() {
            "package" | "packagename" | "application" | "applicationid" | "appid"
            | "apppackage" | "process" | "processname" | "bundleidentifier" | "appidentifier" => {
                let Some(package) = names::package_of(value) else { return false };
                let is_process = key.starts_with("process");
                if is_process && self.owns(package) {
                    return true;
                }
                (self.package, self.is_stated) = (Some(package.to_owned()), !is_process);
                // Dropbox has `org.example v25 (2.5)`; GrapheneOS has `org.example:25, …`.
                let rest = &value[package.len()..];
                let code = rest.strip_prefix(':').and_then(|rest| rest.split(',').next());
                let name = rest.strip_prefix(" v").and_then(|rest| rest.split(['(', ')']).nth(1));
                self.read("version", name.or(code).unwrap_or(""));
                true
            }
            "version" | "appversion" | "versionname" | "appversionname" => {
                let is_version =
                    value.trim_start_matches('v').starts_with(|c: char| c.is_ascii_digit());
                if is_version && value.len() <= 64 {
                    self.version = Some(value.to_owned());
                }
                is_version
            }
            _ => false,
        }
    }
}
