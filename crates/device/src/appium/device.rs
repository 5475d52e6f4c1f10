//! An app in an Appium session, as a [`Device`].

use std::fmt;
use std::time::{Duration, Instant};

use base64::prelude::{BASE64_STANDARD, Engine};
use reenact_ui::{Key, Orientation};
use serde_json::json;

use super::look::LOG_POLL;
use super::session::{Session, optional};
use super::settings::{self, Settings};
use crate::android::{ANR_TIME, Ended, cannot_keep_activities};
use crate::{App, Capability, Device, Error, Input, Observation};

/// A server that fails this many calls in a row has lost its phone, whatever it says.
const MAX_GLITCHES: u32 = 8;
const KILL_TRIES: usize = 4;
/// How many activities of other apps may be left on top of the app's task.
const MOST_LEFTOVERS: usize = 4;
const LAUNCH_POLL: Duration = Duration::from_millis(250);
const LAUNCH_POLLS: usize = 40;
/// After so many, an app with no process is not starting.
const PROCESS_POLLS: usize = 6;

/// An app on a phone behind Appium.
///
/// Fragments, the app's version and [`Input::ProcessDeath`] need a server that was started with
/// `--allow-insecure=uiautomator2:adb_shell`. Everything else works without.
pub struct AppiumDevice {
    pub(super) app: App,
    pub(super) session: Session,
    pub(super) settings: Settings,
    pub(super) changed: Changed,
    pub(super) clear_data: bool,
    /// The permissions to grant at each restart.
    pub(super) grants: Vec<String>,
    pub(super) keep_keyboard: bool,
    pub(super) has_shell: bool,
    pub(super) unread_log: Vec<String>,
    pub(super) crashed: bool,
    pub(super) glitches: u32,
    pub(super) ended: Option<Ended>,
}

/// What the next restart has to undo.
#[derive(Default)]
pub(super) struct Changed {
    orientation: bool,
    night: bool,
    network: bool,
    pub(super) permissions: bool,
}

impl AppiumDevice {
    /// Runs `work` unless the device has been lost, so that nobody waits for it twice.
    fn guarded<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T, Error>) -> Result<T, Error> {
        Ended::check(self.ended.as_ref(), self.name())?;
        let mut result = work(self);
        self.glitches = if matches!(result, Err(Error::Glitch(_))) { self.glitches + 1 } else { 0 };
        if self.glitches == MAX_GLITCHES {
            result = result.map_err(|error| Error::Lost(format!("every call fails: {error}")));
        }
        self.ended = Ended::by(&result);
        result
    }

    fn on_app(&self, command: &str) -> Result<serde_json::Value, Error> {
        self.session.mobile(command, json!({"appId": self.app.package()}))
    }

    fn start_clean(&mut self) -> Result<Observation, Error> {
        // The driver's own limit of half a second is too short for a busy phone.
        let stop = json!({"appId": self.app.package(), "timeout": 10_000});
        let was_running = self.session.mobile("terminateApp", stop.clone())? != false;
        if self.clear_data {
            self.on_app("clearApp")?;
        } else if self.crashed && !was_running {
            // The driver stops only an app that runs, and Android would resume what is left.
            optional(self.on_app("activateApp"))?;
            self.session.mobile("terminateApp", stop)?;
        }
        self.undo_changes()?;
        self.session.log()?;
        (self.unread_log, self.crashed) = (Vec::new(), false);
        // An app that crashes at launch may fail the command too.
        let started = self.launch();
        let first = self.look()?;
        if first.log().is_empty() { started.map(|()| first) } else { Ok(first) }
    }

    /// Stopping an app leaves another app's picker on top of its task, and then a launch only
    /// brings that back.
    fn launch(&mut self) -> Result<(), Error> {
        for _ in 0..MOST_LEFTOVERS {
            if self.activate()? {
                break;
            }
            self.session.press(Key::BACK)?;
        }
        Ok(())
    }

    /// Waits for the app, as the driver does not, and says whether it was started.
    fn activate(&mut self) -> Result<bool, Error> {
        let front = |session: &Session| optional(session.mobile("getCurrentPackage", json!({})));
        let before = front(&self.session)?;
        self.on_app("activateApp")?;
        for poll in 0..LAUNCH_POLLS {
            // 1 is not running, and 2 and 3 are in the background, as behind a permission prompt.
            match optional(self.on_app("queryAppState"))?.and_then(|state| state.as_u64()) {
                Some(1) if self.has_crash_waiting()? => break,
                Some(1) if poll >= PROCESS_POLLS => return Ok(false),
                Some(2 | 3) if front(&self.session)? != before => break,
                Some(1..=3) => std::thread::sleep(LAUNCH_POLL),
                _ => break,
            }
        }
        Ok(true)
    }

    fn undo_changes(&mut self) -> Result<(), Error> {
        let (session, found) = (&self.session, &self.settings);
        if self.changed.orientation || found.is("orientation", "LANDSCAPE") {
            self.rotate(Orientation::Portrait)?;
        }
        if self.changed.night || found.knows("night") && !found.is("night", "no") {
            optional(settings::set_night(session, "no"))?;
        }
        if self.changed.network {
            found.restore_network(session)?;
        }
        if self.changed.permissions && !self.clear_data {
            found.restore_permissions(session)?;
        }
        settings::change_permissions(session, self.app.package(), "grant", &self.grants)?;
        self.changed = Changed::default();
        Ok(())
    }

    fn send(&mut self, input: &Input) -> Result<(), Error> {
        let (session, package) = (&self.session, self.app.package());
        match input {
            Input::Tap(at) => session.tap(*at),
            Input::LongPress(at) => session.hold(*at, 1000),
            Input::Swipe { from, to } => session.swipe(*from, *to),
            Input::Pinch { from, to } => session.pinch(*from, *to),
            Input::Key(key) => session.press(*key),
            Input::Type { at, text } => session.replace_text(*at, text),
            Input::DoubleTap(at) => session.double_tap(*at),
            Input::Pick { at, value } => {
                session.replace_text(*at, value).and_then(|()| session.press(Key::TAB))
            }
            // Its owner has switched it on, and `perform` does the waiting.
            Input::DontKeepActivities(true) | Input::Wait(_) => Ok(()),
            Input::DontKeepActivities(false) => Err(cannot_keep_activities()),
            Input::Relaunch { clear_data } => {
                session.mobile("terminateApp", json!({"appId": package, "timeout": 10_000}))?;
                if *clear_data && self.clear_data {
                    self.on_app("clearApp")?;
                    settings::change_permissions(session, package, "grant", &self.grants)?;
                }
                self.launch()
            }
            Input::PutFile { from, to } => self.settings.put_file(session, from, to),
            Input::Rotate(to) => {
                self.changed.orientation = true;
                self.rotate(*to)
            }
            Input::DarkMode(on) => {
                self.changed.night = true;
                settings::set_night(session, if *on { "yes" } else { "no" })
            }
            Input::Offline(false) => self.settings.restore_network(session),
            Input::Offline(true) => {
                self.changed.network = true;
                settings::set_network(session, false, false)
            }
            Input::Background => self.while_away(|| Ok(())),
            Input::ProcessDeath => self.while_away(|| self.end_process()),
            Input::DenyPermissions => {
                self.changed.permissions = true;
                let granted =
                    settings::permissions(session, package, "granted")?.unwrap_or_default();
                self.while_away(|| {
                    settings::change_permissions(session, package, "revoke", &granted)
                })
            }
            Input::OpenLink(url) => {
                // The driver puts the URL into a shell command, and quotes only some of it.
                if url.contains(|c: char| {
                    c.is_whitespace() || c.is_control() || "'\"`$\\;|<>()".contains(c)
                }) {
                    return Err(Error::Refused(format!(
                        "Appium cannot open {url:?}; percent-encode it"
                    )));
                }
                let opened =
                    optional(session.mobile("deepLink", json!({"url": url, "package": package})))?;
                opened
                    .map(drop)
                    .ok_or_else(|| Error::Refused(format!("{package} does not open {url:?}")))
            }
        }
    }

    /// An app that holds its orientation fails the command, and stays as it is, as under adb.
    fn rotate(&self, to: Orientation) -> Result<(), Error> {
        let to = if to == Orientation::Landscape { "LANDSCAPE" } else { "PORTRAIT" };
        optional(self.session.post("/orientation", json!({"orientation": to}))).map(drop)
    }

    fn while_away(&self, work: impl FnOnce() -> Result<(), Error>) -> Result<(), Error> {
        self.session.press(Key::HOME)?;
        // Reading the screen waits for it to settle.
        optional(self.session.get("/source"))?;
        let done = work();
        self.on_app("activateApp").and(done)
    }

    /// The system ends only a process that has saved its state, which may take a moment.
    fn end_process(&self) -> Result<(), Error> {
        let package = self.app.package();
        for _ in 0..KILL_TRIES {
            self.session.shell("am", &["kill", package])?;
            if self.session.shell("pidof", &[package])?.is_none_or(|pid| pid.trim().is_empty()) {
                return Ok(());
            }
            std::thread::sleep(Duration::from_secs(1));
        }
        Err(crate::android::would_not_end(package))
    }

    fn wait_for_crash(&mut self, patience: Duration) -> Result<Observation, Error> {
        let started = Instant::now();
        if patience >= ANR_TIME {
            self.nudge()?;
        }
        while let Some(left) = patience.checked_sub(started.elapsed()) {
            std::thread::sleep(left.min(LOG_POLL));
            if self.has_crash_waiting()? {
                break;
            }
        }
        self.look()
    }
}

impl Device for AppiumDevice {
    fn name(&self) -> &str {
        &self.session.endpoint.name
    }

    fn android_level(&self) -> Option<u32> {
        self.session.android_level()
    }

    fn app(&self) -> &App {
        &self.app
    }

    fn supports(&self, capability: Capability) -> bool {
        match capability {
            Capability::ClearData => self.clear_data,
            Capability::Rotate => self.settings.knows("orientation"),
            Capability::DarkMode => self.settings.knows("night"),
            Capability::Offline => self.settings.knows("network"),
            Capability::DenyPermissions => self.settings.knows("granted"),
            Capability::ProcessDeath => self.has_shell,
            Capability::DontKeepActivities => self.settings.is("finishes", "1"),
            Capability::Background
            | Capability::OpenLink
            | Capability::DoubleTap
            | Capability::Pick
            | Capability::Relaunch
            | Capability::PutFile => true,
            Capability::Trace | Capability::FreeTrace => false,
        }
    }

    fn restart(&mut self) -> Result<Observation, Error> {
        self.guarded(Self::start_clean)
    }

    fn perform(&mut self, input: &Input) -> Result<Observation, Error> {
        if let Input::Wait(time) = input {
            return self.linger(*time);
        }
        if input.needs().is_some_and(|capability| !self.supports(capability)) {
            return Err(Error::Refused(format!("{} cannot do {input:?}", self.name())));
        }
        self.guarded(|device| match device.send(input) {
            // An input that crashes the app may fail for that reason.
            Err(Error::Glitch(_)) if device.has_crash_waiting()? => device.look(),
            sent => sent.and_then(|()| device.look()),
        })
    }

    fn observe(&mut self) -> Result<Observation, Error> {
        self.guarded(Self::look)
    }

    fn linger(&mut self, patience: Duration) -> Result<Observation, Error> {
        self.guarded(|device| device.wait_for_crash(patience))
    }

    fn screenshot(&mut self) -> Result<Option<Vec<u8>>, Error> {
        self.guarded(|device| picture(&device.session))
    }

    fn close(&mut self) -> Result<(), Error> {
        match self.ended.replace(Ended::Closed) {
            Some(Ended::Closed) => return Ok(()),
            Some(Ended::Lost(_)) => self.session.hurry(),
            None => {}
        }
        let restored = self.settings.restore(&self.session);
        if restored.is_err() {
            self.session.hurry();
        }
        restored.and(self.session.close())
    }
}

pub(super) fn picture(session: &Session) -> Result<Option<Vec<u8>>, Error> {
    let encoded = optional(session.get("/screenshot"))?.unwrap_or_default();
    let encoded: String = encoded.as_str().unwrap_or_default().split_whitespace().collect();
    Ok(BASE64_STANDARD.decode(encoded).ok().filter(|picture| !picture.is_empty()))
}

impl Drop for AppiumDevice {
    fn drop(&mut self) {
        let _ = self.close();
    }
}

impl fmt::Debug for AppiumDevice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("AppiumDevice");
        fields.field("name", &self.name()).field("app", &self.app.package()).finish_non_exhaustive()
    }
}
