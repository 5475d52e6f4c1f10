//! Reading the screen, the activity and the log in one round trip.

use std::time::{Duration, Instant};

use reenact_ui::{Key, Screen};

use super::batch::Reply;
use super::log::CLOCK;
use super::outline::outline;
use super::{AdbDevice, Shell, gestures};
use crate::android::activities::{self, Top};
use crate::android::{excerpt, overlay};
use crate::{Error, Observation};

pub(super) const DUMP_FILE: &str = "/data/local/tmp/reenact.xml";
/// It waits on the device for one quiet second, for up to ten. A failure exits 0 and writes no
/// file, so the old one must be gone.
pub(super) const DUMP: &str = "rm -f /data/local/tmp/reenact.xml; \
    uiautomator dump /data/local/tmp/reenact.xml; cat /data/local/tmp/reenact.xml";
const KEYBOARD: &str = "dumpsys input_method | grep Shown=";
const TRIES: usize = 4;
const RESTLESS: &str = "it never stops changing. Switch off the app's own endless animations";
/// For a device that has just missed a deadline.
pub(super) const LAST_CHANCE: Duration = Duration::from_secs(5);

struct Glance {
    screen: Result<Screen, String>,
    /// What to make do with, where the screen is never quiet enough for a dump.
    outline: Option<Screen>,
    log: String,
    locked: bool,
    keyboard: bool,
}

impl AdbDevice {
    /// Observes, after clearing away whatever the system has put over the app.
    pub(super) fn look(&mut self) -> Result<Observation, Error> {
        let mut problem = String::new();
        let (mut woke, mut closed_keyboard, mut closed_dialog) = (false, false, false);
        let mut failures = 0;
        while failures < TRIES {
            let Glance { screen, outline, log, locked, keyboard } = self.glance()?;
            if !log.is_empty() {
                self.screen = screen.unwrap_or_default();
                return Ok(Observation::new(self.screen.clone()).with_log(log));
            }
            let button = screen.as_ref().ok().and_then(overlay::error_dialog_button);
            if locked {
                if std::mem::replace(&mut woke, true) {
                    return Err(overlay::locked(&self.name));
                }
                unlock(&self.shell)?;
            } else if let Some(button) = button.filter(|_| !closed_dialog) {
                closed_dialog = true;
                self.shell.run_script(&gestures::tap(button))?;
            } else if keyboard && !closed_keyboard {
                closed_keyboard = true;
                self.shell.run_script(&gestures::key(Key::BACK))?;
            } else {
                // If Back does not close it, pressing it at every step would leave the app.
                self.keep_keyboard |= keyboard;
                // Each try takes ten seconds, so a screen that was restless before gets only one.
                let outline = outline.filter(|_| self.restless || failures == TRIES - 1);
                self.restless = outline.is_some();
                match outline.map_or(screen, Ok) {
                    Ok(screen) => {
                        self.permissions_moved |= overlay::is_permission_dialog(&screen);
                        self.screen = screen.clone();
                        return Ok(Observation::new(screen));
                    }
                    Err(cause) => (problem, failures) = (cause, failures + 1),
                }
            }
        }
        Err(Error::Glitch(format!("cannot read the screen of {}: {problem}", self.name)))
    }

    fn glance(&mut self) -> Result<Glance, Error> {
        let started = Instant::now();
        let rotation = self.hold_rotation();
        let replies = self.shell.batch([
            &self.claim.renewal(self.log.clock),
            DUMP,
            &rotation,
            "dumpsys activity activities",
            "dumpsys activity top",
            if self.keep_keyboard { "" } else { KEYBOARD },
            CLOCK,
            &self.log.command(),
        ]);
        let [_, dump, _, tasks, top, keyboard, clock, reading] = match replies {
            Err(silent) if started.elapsed() >= self.shell.timeout => return self.after(silent),
            replies => replies?,
        };
        let log = self.log.crashes(&self.shell, &clock, reading);
        let screen =
            hierarchy(&self.shell, &dump).map(|it| with_activity(it, &tasks.text, &top.text));
        let outline = screen.as_ref().is_err_and(|problem| problem == RESTLESS).then(|| {
            let front = Top::find(&top.text, activities::foreground(&tasks.text).as_deref())?;
            let screen = outline(front.text)?.with_rotation(self.screen.rotation());
            Some(with_activity(screen, &tasks.text, &top.text))
        });
        let locked = match &screen {
            Ok(screen) if screen.package() == Some(self.app.package()) => false,
            Ok(screen) if overlay::is_lock_screen(screen) => true,
            _ => activities::is_locked(&tasks.text),
        };
        let keyboard = keyboard.text.contains("mInputShown=true")
            && !keyboard.text.contains("mIsInputViewShown=false");
        Ok(Glance { screen, outline: outline.flatten(), log, locked, keyboard })
    }

    /// A frozen app holds up a dump, and then the log tells of its ANR.
    fn after(&mut self, silence: Error) -> Result<Glance, Error> {
        let shell = self.shell.with_timeout(LAST_CHANCE.min(self.shell.timeout));
        let Ok([clock, reading]) = shell.batch([CLOCK, &self.log.command()]) else {
            return Err(silence);
        };
        let log = self.log.crashes(&shell, &clock, reading);
        if log.is_empty() {
            return Err(silence);
        }
        let screen = Err(silence.to_string());
        Ok(Glance { screen, outline: None, log, locked: false, keyboard: false })
    }
}

/// The screen in a reply to [`DUMP`], or why there is none.
pub(super) fn hierarchy(shell: &Shell, dump: &Reply) -> Result<Screen, String> {
    if dump.text.contains("<hierarchy") {
        return Screen::parse(&dump.text).map_err(|error| error.to_string());
    }
    if dump.text.contains("dumped to") {
        // It says so even where the file cannot be written.
        return dump_to_terminal(shell).map_err(|error| error.to_string());
    }
    let said = format!("{} {}", dump.text, dump.errors);
    Err(if said.contains("idle state") {
        RESTLESS.to_owned()
    } else if said.contains("null root node") {
        "no window is in front".to_owned()
    } else if said.contains("already registered") || said.contains("Killed") {
        "another automation tool holds it. Stop Appium, Maestro or the running UI test".to_owned()
    } else {
        format!("`uiautomator dump` said {:?}", excerpt(&said))
    })
}

fn dump_to_terminal(shell: &Shell) -> Result<Screen, Box<dyn std::error::Error>> {
    let mut wire = shell.service("exec:uiautomator dump /dev/tty")?;
    Ok(Screen::parse(wire.rest(Screen::MAX_BYTES as usize))?)
}

fn with_activity(screen: Screen, tasks: &str, top: &str) -> Screen {
    let activity = activities::foreground(tasks);
    let top = Top::find(top, activity.as_deref());
    // An alias has another name in each dump, but only one activity is resumed.
    let top = top.filter(|top| {
        activity.as_ref().is_none_or(|it| *it == top.class) || top.text.contains("mResumed=true")
    });
    let fragments = top.as_ref().map(Top::fragments).unwrap_or_default();
    let activity = activity.or(top.map(|top| top.class)).unwrap_or_default();
    screen.with_activity(activity).with_fragments(fragments)
}

/// Wakes the display and swipes the lock screen away. One with a PIN stays.
pub(super) fn unlock(shell: &Shell) -> Result<(), Error> {
    let settle = format!("uiautomator dump {DUMP_FILE}");
    shell.run_script(&format!("input keyevent 224; wm dismiss-keyguard; {settle}")).map(drop)
}

pub(super) fn is_locked(shell: &Shell) -> Result<bool, Error> {
    let replies = shell.batch(["dumpsys activity activities", "dumpsys window policy"])?;
    Ok(replies.iter().any(|reply| activities::is_locked(&reply.text)))
}
