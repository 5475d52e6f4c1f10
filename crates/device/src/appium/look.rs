//! Reading the screen, the activity and the log.

use std::time::Duration;

use reenact_ui::{Key, Screen};
use serde_json::json;

use super::AppiumDevice;
use super::open::unlock;
use super::session::{Session, optional};
use crate::android::activities::{self, Top};
use crate::android::crashes::{CrashWatch, MAX_PAUSES, PAUSE};
use crate::android::overlay;
use crate::{Error, Observation};

/// The driver waits up to half a second for quiet before each. A screen that never rests is taken as is.
const MAX_READS: usize = 5;
/// Android gives up on an input event that it has injected after this long.
const INJECTION: Duration = Duration::from_secs(30);
const MAX_UNREAD_LINES: usize = 500;
pub(super) const LOG_POLL: Duration = Duration::from_millis(500);

impl AppiumDevice {
    /// Observes, after clearing away whatever the system has put over the app.
    pub(super) fn look(&mut self) -> Result<Observation, Error> {
        let mut screen = self.settled_screen();
        if matches!(screen, Err(Error::Lost(_))) {
            return screen.map(Observation::new);
        }
        let log = self.crashes()?;
        if !log.is_empty() {
            let screen = screen.and_then(|screen| self.with_activity(screen));
            return Ok(Observation::new(screen.unwrap_or_default()).with_log(log));
        }
        if self.uncover(screen.as_ref().map_err(Error::clone)?)? {
            screen = self.settled_screen();
        }
        let screen = screen?;
        self.changed.permissions |= overlay::is_permission_dialog(&screen);
        self.with_activity(screen).map(Observation::new)
    }

    /// Android reports a hang only once an input event goes unanswered. Apps ignore this key.
    pub(super) fn nudge(&mut self) -> Result<(), Error> {
        self.session.timeout += INJECTION;
        let pressed = optional(self.session.press(Key(0)));
        self.session.timeout -= INJECTION;
        pressed.map(drop)
    }

    fn settled_screen(&mut self) -> Result<Screen, Error> {
        let mut last = source(&self.session);
        if last.as_ref().is_err_and(Error::is_recoverable) {
            self.nudge()?;
        }
        for _ in 1..MAX_READS {
            if last.as_ref().is_err_and(|error| !error.is_recoverable()) {
                break;
            }
            let next = source(&self.session);
            if std::mem::replace(&mut last, next) == last && last.is_ok() {
                break;
            }
        }
        last
    }

    /// Says whether anything was in the way.
    fn uncover(&mut self, screen: &Screen) -> Result<bool, Error> {
        if overlay::is_lock_screen(screen) {
            return unlock(&self.session).map(|()| true);
        }
        if let Some(button) = overlay::error_dialog_button(screen) {
            return self.session.tap(button).map(|()| true);
        }
        if self.keep_keyboard {
            return Ok(false);
        }
        let shown = self.session.mobile("isKeyboardShown", json!({}));
        self.keep_keyboard = matches!(shown, Err(Error::Refused(_)));
        if optional(shown)? != Some(json!(true)) {
            return Ok(false);
        }
        // The driver's `hideKeyboard` would send Escape first, which may close a dialog.
        self.session.press(Key::BACK)?;
        optional(self.session.get("/source"))?;
        // If it does not close, trying at every step would press Back in the app.
        let shown = optional(self.session.mobile("isKeyboardShown", json!({})))?;
        self.keep_keyboard = shown == Some(json!(true));
        Ok(true)
    }

    fn with_activity(&self, screen: Screen) -> Result<Screen, Error> {
        let ask = |command| -> Result<_, Error> {
            let answer = optional(self.session.mobile(command, json!({})))?.unwrap_or_default();
            Ok(answer.as_str().unwrap_or_default().to_owned())
        };
        let mut activity = ask("getCurrentActivity")?;
        if activity.starts_with('.') {
            let own = screen.package().filter(|package| *package == self.app.package());
            activity
                .insert_str(0, &own.map_or_else(|| ask("getCurrentPackage"), |it| Ok(it.into()))?);
        }
        let top = if self.has_shell {
            let part = format!("{}/", self.app.package());
            let [command, arguments @ ..] = activities::query(&part);
            self.session.shell(command, &arguments)?
        } else {
            None
        };
        let top = top.as_deref().and_then(|top| Top::find(top, Some(&activity)));
        let top = top.filter(|top| top.class == activity || top.text.contains("mResumed=true"));
        let fragments = top.map(|top| top.fragments()).unwrap_or_default();
        Ok(screen.with_activity(activity).with_fragments(fragments))
    }

    /// The app's crashes since the last call, each whole. The server gives each line once.
    fn crashes(&mut self) -> Result<String, Error> {
        let mut watch = CrashWatch::new(self.app.package());
        let mut reading = self.read_log()?;
        let mut earlier = String::new();
        for _ in 0..MAX_PAUSES {
            if !watch.is_unfinished(&reading, &earlier) {
                break;
            }
            std::thread::sleep(PAUSE);
            // If the device is gone, the crash so far is still worth having.
            let Ok(next) = self.read_log() else { break };
            earlier = std::mem::replace(&mut reading, next);
        }
        let log = watch.take_new(&reading);
        self.crashed |= !log.is_empty();
        // A crash whose first line alone has come does not yet say whose it is.
        let keep = if log.is_empty() { MAX_UNREAD_LINES } else { 0 };
        self.unread_log.drain(..self.unread_log.len().saturating_sub(keep));
        Ok(log)
    }

    /// Whether the next look will report a crash.
    pub(super) fn has_crash_waiting(&mut self) -> Result<bool, Error> {
        let reading = self.read_log()?;
        Ok(!CrashWatch::new(self.app.package()).take_new(&reading).is_empty())
    }

    fn read_log(&mut self) -> Result<String, Error> {
        let lines = self.session.log()?.into_iter();
        self.unread_log.extend(lines.filter(|line| CrashWatch::is_relevant(line)));
        Ok(self.unread_log.join("\n"))
    }
}

pub(super) fn source(session: &Session) -> Result<Screen, Error> {
    let xml = session.get("/source")?;
    Screen::parse(xml.as_str().unwrap_or_default()).map_err(|error| {
        Error::Glitch(format!("cannot read the screen of {}: {error}", session.endpoint.name))
    })
}
