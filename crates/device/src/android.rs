//! What the adb and Appium back ends both need to know about Android.

pub(crate) mod activities;
pub(crate) mod crashes;
pub(crate) mod lock;
pub(crate) mod overlay;
pub(crate) mod package;
pub(crate) mod target;

use std::fs::File;
use std::path::Path;
use std::time::Duration;

use reenact_ui::Action;

use crate::Error;

/// How long an input event must go unanswered to be an ANR.
pub(crate) const ANR_TIME: Duration = Duration::from_secs(5);
/// That, and the time that the system takes over its report.
#[cfg(feature = "adb")]
pub(crate) const ANR_PATIENCE: Duration = Duration::from_secs(10);

/// Why a device takes no more calls.
pub(crate) enum Ended {
    Lost(Error),
    Closed,
}

impl Ended {
    pub(crate) fn check(ended: Option<&Self>, name: &str) -> Result<(), Error> {
        match ended {
            Some(Self::Lost(error)) => Err(error.clone()),
            Some(Self::Closed) => Err(Error::Lost(format!("{name} is closed"))),
            None => Ok(()),
        }
    }

    pub(crate) fn by<T>(result: &Result<T, Error>) -> Option<Self> {
        let lost = result.as_ref().err().filter(|error| matches!(error, Error::Lost(_)));
        lost.cloned().map(Self::Lost)
    }
}

pub(crate) fn would_not_end(package: &str) -> Error {
    Error::Glitch(format!("the system would not end {package}; a foreground service keeps it"))
}

/// Android reads this setting when it boots. After that only its Settings app can switch the option.
pub(crate) const ALWAYS_FINISH: &str = "always_finish_activities";

pub(crate) fn cannot_keep_activities() -> Error {
    Error::Refused("“Don't keep activities” is switched in the phone's developer options".into())
}

/// Where an [`Input::PutFile`](crate::Input::PutFile) goes, and the file that it copies.
pub(crate) fn file_to_put(from: &Path, to: &str) -> Result<(File, String), Error> {
    if !Action::is_storage_path(to) {
        return Err(Error::Refused(format!("{to:?} is not within the shared storage")));
    }
    let file = File::open(from).and_then(|file| match file.metadata()?.is_file() {
        true => Ok(file),
        false => Err(std::io::Error::other("it is not a file")),
    });
    let unreadable = |error| Error::Refused(format!("cannot read {}: {error}", from.display()));
    Ok((file.map_err(unreadable)?, format!("{STORAGE}{to}")))
}

pub(crate) const STORAGE: &str = "/sdcard/";

pub(crate) fn would_overwrite(path: &str) -> Error {
    Error::Refused(format!("the device already has a file {path}"))
}

pub(crate) fn is_loopback(host: &str) -> bool {
    matches!(host, "localhost" | "127.0.0.1" | "::1" | "[::1]")
}

/// Whether cutting the network would cut adb's link to the device with this serial.
///
/// An emulator's link is a pipe, also where adb reaches it through a port on this computer.
pub(crate) fn is_wireless(serial: &str, emulated: bool) -> bool {
    let host = serial.rsplit_once(':').map(|(host, _)| host);
    serial.contains("._tcp") || host.is_some_and(|host| !(emulated && is_loopback(host)))
}

/// The full class name in a component such as `org.example/.Main`.
pub(crate) fn class_of(component: &str) -> Option<String> {
    let (package, class) = component.split_once('/')?;
    let valid = is_name(package) && is_name(class);
    valid.then(|| if class.starts_with('.') { format!("{package}{class}") } else { class.into() })
}

/// Whether it could be the name of a package, a class or a permission.
pub(crate) fn is_name(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || "._$".contains(c))
}

/// The start of what a device said, on one line, for a message.
pub(crate) fn excerpt(text: &str) -> String {
    let words: Vec<_> = text.split_whitespace().take(60).collect();
    words.join(" ").chars().take(300).collect()
}

#[cfg(test)]
pub(crate) fn shared_dumpsys(name: &str) -> String {
    let path = format!("{}/../../../shared/data/dumpsys/{name}.txt", env!("CARGO_MANIFEST_DIR"));
    reenact_files::decode(&std::fs::read(path).unwrap()).unwrap().into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_link_over_the_network_is_wireless() {
        for serial in ["192.168.1.9:5555", "adb-R5CT-x._adb-tls-connect._tcp", "localhost:7401"] {
            assert!(is_wireless(serial, false), "{serial}");
        }
        assert!(is_wireless("192.168.56.101:5555", true));
        assert!(!is_wireless("127.0.0.1:5555", true) && !is_wireless("R5CT12ABCDE", false));
    }
}
