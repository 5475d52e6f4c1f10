//! Reading the screen, the activity and the log in one round trip.

use std::time::{Duration, Instant};

use reenact_ui::{Detail, Key, Screen};

use super::batch::Reply;
use super::log::CLOCK;
use super::outline::{outline, uncut};
use super::shell::command;
use super::{AdbDevice, Shell, gestures};
use crate::android::activities::{self, Top};
use crate::android::{ANR_PATIENCE, excerpt, overlay};
use crate::{Error, Observation};

pub(super) const DUMP_FILE: &str = "/data/local/tmp/reenact.xml";
/// It waits on the device for one quiet second, for up to ten. A failure exits 0 and writes no
/// file, so the old one must be gone.
pub(super) const DUMP: &str = "rm -f /data/local/tmp/reenact.xml; \
    uiautomator dump /data/local/tmp/reenact.xml; cat /data/local/tmp/reenact.xml";
const KEYBOARD: &str = "dumpsys input_method | grep Shown=";
/// Android reports a hang only once an input event goes unanswered. Apps ignore this key. It is
/// sent in the background, since `input` waits for the answer.
pub(super) const NUDGE: &str = "input keyevent 0 > /dev/null 2>&1 & true";
/// In place of the dump's wait for quiet.
const SETTLE: &str = "sleep 0.5";
const TRIES: usize = 4;
const NO_WINDOW: &str = "no window is in front";
const RESTLESS: &str = "it never stops changing. Switch off the app's own endless animations";
/// For a device that has just missed a deadline.
pub(super) const LAST_CHANCE: Duration = Duration::from_secs(5);

struct Glance {
    screen: Result<Screen, String>,
    /// What `dumpsys activity` says of all tasks, and of the app's own activities.
    tasks: String,
    own: String,
    log: String,
    locked: bool,
    keyboard: bool,
}

impl AdbDevice {
    /// Observes after a step. A screen that is known never to rest is not waited for again.
    pub(super) fn look_after_step(&mut self) -> Result<Observation, Error> {
        if self.restless.is_empty() {
            return self.look();
        }
        let glance = self.glance("", SETTLE)?;
        let outline = self.outline_in(&glance.tasks, &glance.own);
        if !glance.log.is_empty() {
            self.screen = outline.unwrap_or_default();
            return Ok(Observation::new(self.screen.clone()).with_log(glance.log));
        }
        match outline.filter(|_| !glance.locked && !glance.keyboard) {
            Some(outline) if self.is_known_restless(&outline)? => Ok(self.settle_on(outline)),
            _ => self.look(),
        }
    }

    /// Observes, after clearing away whatever the system has put over the app.
    pub(super) fn look(&mut self) -> Result<Observation, Error> {
        let mut problem = String::new();
        let (mut woke, mut closed_keyboard, mut closed_dialog) = (false, false, false);
        let (mut failures, mut read_web_again) = (0, false);
        while failures < TRIES {
            let may_hang = problem == NO_WINDOW;
            if may_hang && failures == TRIES - 1 {
                self.wait_for_log(NUDGE, ANR_PATIENCE)?;
            }
            let Glance { screen, tasks, own, log, locked, keyboard } =
                self.glance(if may_hang { NUDGE } else { "" }, DUMP)?;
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
            } else if screen.as_ref().is_ok_and(has_empty_web_view) && !read_web_again {
                read_web_again = true;
            } else {
                // If Back does not close it, pressing it at every step would leave the app.
                self.keep_keyboard |= keyboard;
                match self.mended(screen, &tasks, &own)? {
                    Ok(screen) => return Ok(self.settle_on(screen)),
                    Err(cause) => (problem, failures) = (cause, failures + 1),
                }
            }
        }
        Err(Error::Glitch(format!("cannot read the screen of {}: {problem}", self.name)))
    }

    fn settle_on(&mut self, screen: Screen) -> Observation {
        self.permissions_moved |= overlay::is_permission_dialog(&screen);
        self.screen = screen.clone();
        Observation::new(screen)
    }

    /// The dump with what its outline adds, or the outline where the screen never rests.
    fn mended(
        &mut self,
        dump: Result<Screen, String>,
        tasks: &str,
        own: &str,
    ) -> Result<Result<Screen, String>, Error> {
        let outline = self.outline_in(tasks, own);
        Ok(match (dump, outline) {
            (Ok(screen), Some(outline)) => {
                if self.is_known_restless(&outline)? {
                    self.restless.remove(&outline.state(Detail::Layout));
                }
                Ok(uncut(screen, &outline))
            }
            (Err(problem), Some(outline)) if problem == RESTLESS => {
                self.restless.insert(outline.state(Detail::Layout), self.count_windows()?);
                Ok(outline)
            }
            (Err(problem), None) if problem == RESTLESS => {
                // It may be another app's.
                let class = activities::foreground(tasks);
                let asked =
                    class.map(|class| self.shell.run_script(&command(&activities::query(&class))));
                asked.transpose()?.and_then(|it| self.outline_in(tasks, &it.text())).ok_or(problem)
            }
            (dump, _) => dump,
        })
    }

    fn outline_in(&self, tasks: &str, views: &str) -> Option<Screen> {
        let front = top_in_front(tasks, views)?;
        let screen = outline(front.text)?.with_rotation(self.screen.rotation());
        Some(with_activity(screen, tasks, views))
    }

    /// An outline shows no dialog, but a dialog is one more window.
    fn is_known_restless(&self, outline: &Screen) -> Result<bool, Error> {
        let Some(windows) = self.restless.get(&outline.state(Detail::Layout)) else {
            return Ok(false);
        };
        Ok(*windows == self.count_windows()?)
    }

    fn count_windows(&self) -> Result<String, Error> {
        let own = command(&["grep", "-c", "-F", &format!("package={}", self.app.package())]);
        Ok(self.shell.run_script(&format!("dumpsys window windows | {own}"))?.text())
    }

    fn glance(&mut self, first: &str, dump: &str) -> Result<Glance, Error> {
        let started = Instant::now();
        let rotation = self.hold_rotation();
        let replies = self.shell.batch([
            first,
            &self.claim.renewal(self.log.clock),
            dump,
            &rotation,
            "dumpsys activity activities",
            &command(&activities::query(&format!("{}/", self.app.package()))),
            if self.keep_keyboard { "" } else { KEYBOARD },
            CLOCK,
            &self.log.command(),
        ]);
        let [_, _, dump, _, tasks, own, keyboard, clock, reading] = match replies {
            Err(silent) if started.elapsed() >= self.shell.timeout => return self.after(silent),
            replies => replies?,
        };
        let (tasks, own) = (tasks.text, own.text);
        let log = self.log.crashes(&self.shell, &clock, reading);
        let screen = hierarchy(&self.shell, &dump).map(|it| with_activity(it, &tasks, &own));
        let locked = match &screen {
            Ok(screen) if screen.package() == Some(self.app.package()) => false,
            Ok(screen) if overlay::is_lock_screen(screen) => true,
            _ => activities::is_locked(&tasks),
        };
        let keyboard = keyboard.text.contains("mInputShown=true")
            && !keyboard.text.contains("mIsInputViewShown=false");
        Ok(Glance { screen, tasks, own, log, locked, keyboard })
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
        let (tasks, own) = Default::default();
        Ok(Glance { screen, tasks, own, log, locked: false, keyboard: false })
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
        NO_WINDOW.to_owned()
    } else if said.contains("already registered") {
        "another automation tool holds it. Stop Appium, Maestro or the running UI test".to_owned()
    } else if said.contains("Killed") {
        // Whatever it dies of, it says no more than that.
        "`uiautomator` died. `adb logcat -b crash` says whether another automation tool holds it"
            .to_owned()
    } else {
        format!("`uiautomator dump` said {:?}", excerpt(&said))
    })
}

fn dump_to_terminal(shell: &Shell) -> Result<Screen, Box<dyn std::error::Error>> {
    let mut wire = shell.service("exec:uiautomator dump /dev/tty")?;
    Ok(Screen::parse(wire.rest(Screen::MAX_BYTES as usize))?)
}

/// A web view builds its nodes only once it has been asked for them.
fn has_empty_web_view(screen: &Screen) -> bool {
    screen.widgets().any(|it| it.class().ends_with("WebView") && it.children().next().is_none())
}

fn top_in_front<'a>(tasks: &str, views: &'a str) -> Option<Top<'a>> {
    let activity = activities::foreground(tasks);
    // An alias has another name in each dump, but only one activity is resumed.
    Top::find(views, activity.as_deref()).filter(|top| {
        activity.as_ref().is_none_or(|it| *it == top.class) || top.text.contains("mResumed=true")
    })
}

fn with_activity(screen: Screen, tasks: &str, views: &str) -> Screen {
    let (activity, top) = (activities::foreground(tasks), top_in_front(tasks, views));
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
