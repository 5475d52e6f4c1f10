//! One WebDriver session.

use std::time::Duration;

use serde_json::{Value, json};
use ureq::http::Method;

use super::capabilities::Capabilities;
use super::http::Endpoint;
use crate::android::lock::Lock;
use crate::{Error, Options};

/// For a server that has just failed.
const LAST_CHANCE: Duration = Duration::from_secs(5);

/// Dropping it ends the session.
pub(super) struct Session {
    pub(super) endpoint: Endpoint,
    /// `/session/ID`, until it is closed.
    path: Option<String>,
    /// What the server says that it gave.
    granted: Value,
    pub(super) timeout: Duration,
    /// Held where this is the only session of this computer on the phone.
    pub(super) lock: Option<Lock>,
}

impl Session {
    pub(super) fn open(
        url: &str,
        capabilities: &Capabilities,
        package: Option<&str>,
        options: &Options,
    ) -> Result<Self, Error> {
        let endpoint = Endpoint::new(url, capabilities.secrets.clone())?;
        let name = endpoint.name.clone();
        // A second session would throw the first off the phone.
        let take = |serial: &str| Lock::take(&format!("{name} {serial}"), &name);
        let lock = capabilities.text("appium:udid").map(take).transpose()?;
        // Finds a server that hangs before the long wait for a farm's queue.
        let status = endpoint.reach(Method::GET, "/status", None, options.timeout);
        status.map_err(|error| Error::Unavailable(error.to_string()))?;
        let request = capabilities.request(package, options);
        let created = endpoint.call(Method::POST, "/session", Some(&request), options.timeout * 10);
        let mut created = created.map_err(|error| {
            let wrong_path = matches!(error, Error::Refused(_));
            let hint = if wrong_path {
                ". Grids and farms often want /wd/hub; Appium 2 and 3 do not"
            } else {
                ""
            };
            Error::Unavailable(format!("no session was opened: {error}{hint}"))
        })?;
        let plain = |c: char| c.is_ascii_alphanumeric() || "-_.:".contains(c);
        let id = created["sessionId"].as_str().filter(|id| !id.is_empty() && id.chars().all(plain));
        let id =
            id.ok_or_else(|| Error::Unavailable(format!("{name} answered with no session id")))?;
        let path = Some(format!("/session/{id}"));
        let granted = created["capabilities"].take();
        let mut session = Self { endpoint, path, granted, timeout: options.timeout, lock };
        if session.lock.is_none() {
            // The nodes of a Grid may each have an `emulator-5554`, so a clash here proves nothing.
            session.lock = session.serial().and_then(|serial| take(serial).ok());
        }
        Ok(session)
    }

    /// A capability as the server granted it.
    pub(super) fn granted(&self, name: &str) -> Option<&str> {
        self.granted[name].as_str().or_else(|| self.granted[format!("appium:{name}")].as_str())
    }

    pub(super) fn android_level(&self) -> Option<u32> {
        let level = |name: &str| self.granted[name].as_u64()?.try_into().ok();
        level("deviceApiLevel").or_else(|| level("appium:deviceApiLevel"))
    }

    /// The phone's serial, as the server's adb knows it.
    pub(super) fn serial(&self) -> Option<&str> {
        self.granted("deviceUDID").or_else(|| self.granted("udid"))
    }

    pub(super) fn get(&self, path: &str) -> Result<Value, Error> {
        self.call(Method::GET, path, None)
    }

    pub(super) fn post(&self, path: &str, body: Value) -> Result<Value, Error> {
        self.call(Method::POST, path, Some(&body))
    }

    /// Runs the driver's command `mobile: NAME`.
    pub(super) fn mobile(&self, name: &str, arguments: Value) -> Result<Value, Error> {
        self.post(
            "/execute/sync",
            json!({"script": format!("mobile: {name}"), "args": [arguments]}),
        )
    }

    /// Runs a command on the phone, where the server allows that. The driver quotes nothing.
    pub(super) fn shell(&self, command: &str, arguments: &[&str]) -> Result<Option<String>, Error> {
        let output =
            optional(self.mobile("shell", json!({"command": command, "args": arguments})))?;
        Ok(output.and_then(|output| output.as_str().map(str::to_owned)))
    }

    /// The lines of logcat since the last call.
    pub(super) fn log(&self) -> Result<Vec<String>, Error> {
        let request = json!({"type": "logcat"});
        let entries = match self.post("/se/log", request.clone()) {
            Err(Error::Refused(_)) => self.post("/log", request)?,
            entries => entries?,
        };
        let messages =
            entries.as_array().into_iter().flatten().filter_map(|it| it["message"].as_str());
        Ok(messages.flat_map(str::lines).map(str::to_owned).collect())
    }

    /// From now on, waits only briefly.
    pub(super) fn hurry(&mut self) {
        self.timeout = self.timeout.min(LAST_CHANCE);
    }

    pub(super) fn close(&mut self) -> Result<(), Error> {
        let closed = self.path.is_some().then(|| self.call(Method::DELETE, "", None)).transpose();
        (self.path, self.lock) = (None, None);
        closed.map(drop)
    }

    fn call(&self, method: Method, path: &str, body: Option<&Value>) -> Result<Value, Error> {
        let closed = || Error::Lost(format!("{} is closed", self.endpoint.name));
        let session = self.path.as_deref().ok_or_else(closed)?;
        self.endpoint.call(method, &format!("{session}{path}"), body, self.timeout)
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.hurry();
        let _ = self.close();
    }
}

/// `None` where the server or the phone cannot do it, but is still there.
pub(super) fn optional<T>(result: Result<T, Error>) -> Result<Option<T>, Error> {
    match result {
        Err(error) if error.is_recoverable() => Ok(None),
        result => result.map(Some),
    }
}
