//! What works in a session, what does not, and the remedy.

use serde_json::json;

use super::capabilities::Capabilities;
use super::device::picture;
use super::look::source;
use super::open::unlock;
use super::session::{Session, optional};
use crate::android::is_wireless;
use crate::{Error, Finding, Options};

/// Opens a session, tries each thing that driving an app needs, and closes it.
pub fn diagnose(url: &str, options: &Options) -> Result<Vec<Finding>, Error> {
    let mut session = Session::open(url, &Capabilities::read(options)?, None, options)?;
    unlock(&session)?;
    let model = session.granted("deviceModel").unwrap_or("A device");
    let release = session.granted("platformVersion").unwrap_or("?");
    let needed = |name, outcome: Result<String, Error>, remedy| match outcome {
        Ok(detail) => Ok(Finding::works(name, detail)),
        Err(error) if error.is_recoverable() => {
            Ok(Finding::fails(name, error.to_string()).with_remedy(remedy))
        }
        Err(lost) => Err(lost),
    };
    let screen = source(&session).map(|screen| format!("read {} widgets", screen.widgets().len()));
    let log = session.log().map(|_| "the log can be read".to_owned());
    let night = optional(session.mobile("getUiMode", json!({"mode": "night"})))?;
    let wired = session.serial().is_some_and(|serial| !is_wireless(serial, false));
    let findings = vec![
        Finding::works("device", format!("{model}, Android {release}")),
        needed("screen", screen, "Use the UiAutomator2 driver")?,
        needed("crashes", log, "Switch on device logs in the farm's capabilities")?,
        Finding::offered(
            "screenshots",
            picture(&session)?.is_some(),
            "no picture came",
            "Leave apps that forbid screenshots",
        ),
        Finding::offered(
            "rotation",
            optional(session.get("/orientation"))?.is_some(),
            "the driver has none",
            "Use the UiAutomator2 driver",
        ),
        Finding::offered(
            "dark theme",
            night.is_some(),
            "it has none",
            "Use Android 10 or later, and a recent driver",
        ),
        Finding::offered(
            "offline",
            wired,
            "it might cut the server's link to the phone",
            "Connect the phone by USB",
        ),
        Finding::offered(
            "shell",
            session.shell("echo", &[])?.is_some(),
            "no fragments, app version or process death",
            "Start Appium with --allow-insecure=uiautomator2:adb_shell",
        ),
    ];
    session.close().map(|()| findings)
}
