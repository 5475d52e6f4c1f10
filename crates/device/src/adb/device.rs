//! An app on a phone, as a [`Device`].

use std::collections::HashMap;
use std::fmt;
use std::io::Write;
use std::time::{Duration, Instant};

use reenact_ui::{Key, Orientation, Screen, StateId};

use super::batch::{Reply, in_turn};
use super::log::{CLOCK, Log};
use super::look::{DUMP_FILE, LAST_CHANCE, NUDGE};
use super::open::{Claim, Facts, OWNER_FILE};
use super::profiler::{self, Profiler};
use super::settings::{AUTO_ROTATE, DATA, NIGHT, ROTATION, Settings, WIFI, each_permission};
use super::shell::command;
use super::{Shell, gestures, quote};
use crate::android::package::Permissions;
use crate::android::{ANR_TIME, Ended, cannot_keep_activities, would_not_end};
use crate::{App, Capability, Device, Error, Input, Observation};

/// The longest that one command waits for a late crash.
const LONGEST_WAIT: Duration = Duration::from_secs(10);
/// The launcher's own flags, which return to a task that is already there.
const RETURN: &str = "0x10200000";
/// Those and `CLEAR_TASK`, since stopping an app leaves another app's picker on top of its task.
const AFRESH: &str = "0x10208000";
const TIME_FOR_A_KEY: Duration = Duration::from_millis(30);

/// An app on a phone or an emulator. A step is two round trips: one to act, one to look.
///
/// While it is open, animations are off and a second run is refused. Closing or dropping it puts
/// back the settings and the app's permissions.
pub struct AdbDevice {
    pub(super) name: String,
    pub(super) app: App,
    pub(super) shell: Shell,
    pub(super) claim: Claim,
    pub(super) facts: Facts,
    pub(super) settings: Settings,
    pub(super) log: Log,
    /// As they were found.
    pub(super) permissions: Permissions,
    pub(super) permissions_moved: bool,
    pub(super) clear_data: bool,
    pub(super) grant_permissions: bool,
    pub(super) keep_keyboard: bool,
    /// The last one seen, which says how much text a field holds.
    pub(super) screen: Screen,
    /// The outlines of the screens that never stop changing, each with the app's count of windows.
    pub(super) restless: HashMap<StateId, String>,
    /// How the display is held, once it is.
    pub(super) landscape: Option<bool>,
    pub(super) profiler: Option<Profiler>,
    pub(super) ended: Option<Ended>,
}

impl AdbDevice {
    /// Runs `work` unless the device has been lost, so that nobody waits for it twice.
    fn guarded<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T, Error>) -> Result<T, Error> {
        Ended::check(self.ended.as_ref(), &self.name)?;
        let result = work(self);
        self.ended = Ended::by(&result);
        result
    }

    /// Runs an action. One that a frozen or dying app holds up is given up, for the look to explain.
    fn act<const N: usize>(
        &self,
        scripts: [&str; N],
        extra: Duration,
    ) -> Result<[Reply; N], Error> {
        let (started, allowed) = (Instant::now(), self.shell.timeout + extra);
        match self.shell.with_timeout(allowed).batch(scripts) {
            Err(silence) if started.elapsed() >= allowed => {
                let probe = self.shell.with_timeout(LAST_CHANCE.min(self.shell.timeout));
                probe.batch([CLOCK]).map_err(|_| silence)?;
                Ok(std::array::from_fn(|_| Reply { ok: true, ..Reply::default() }))
            }
            replies => replies,
        }
    }

    fn launch(&self, flags: &str, new_process: bool) -> String {
        let component =
            format!("{}/{}", self.app.package(), self.app.launcher().unwrap_or_default());
        let intent = "-a android.intent.action.MAIN -c android.intent.category.LAUNCHER";
        let trace = self.profiler.filter(|_| new_process).map(Profiler::launch_options);
        let trace = trace.unwrap_or_default();
        format!("am start -W{trace} {intent} -f {flags} -n {}", quote(&component))
    }

    fn rotate(&mut self, landscape: bool) -> String {
        self.landscape = Some(landscape);
        in_turn([self.settings.set(AUTO_ROTATE, "0"), self.hold_rotation()])
    }

    /// To follow a dump, which locks the rotation as it finds it: upright on most home screens,
    /// and either way in an activity that holds its orientation.
    pub(super) fn hold_rotation(&mut self) -> String {
        let Some(landscape) = self.landscape else { return String::new() };
        self.settings.overwrite(ROTATION, if landscape == self.facts.wide { "0" } else { "1" })
    }

    fn network(&mut self, offline: bool) -> String {
        in_turn([WIFI, DATA].map(|key| match offline {
            true => self.settings.set(key, "disable"),
            false => self.settings.reset(key),
        }))
    }

    fn start_clean(&mut self, traced: bool) -> Result<Observation, Error> {
        let package = self.app.package().to_owned();
        let profiler = traced.then(|| Profiler::new(self.facts.api_level));
        let old_traces = std::mem::replace(&mut self.profiler, profiler)
            .map(|_| format!("rm -f {}", profiler::FILES.join(" ")));
        let moved = std::mem::take(&mut self.permissions_moved);
        let permissions = if self.grant_permissions {
            each_permission("grant", &package, &self.permissions.wanted)
        } else if moved && !self.clear_data {
            self.settings.permissions_back_to(&self.shell, &package, &self.permissions)?
        } else {
            String::new()
        };
        let settings = [self.rotate(false), self.settings.set(NIGHT, "no"), self.network(false)];
        let [_, cleared, _, clock, reading] = self.shell.batch([
            &in_turn([command(&["am", "force-stop", &package]), old_traces.unwrap_or_default()]),
            &if self.clear_data { command(&["pm", "clear", &package]) } else { String::new() },
            &in_turn([permissions, in_turn(settings)]),
            CLOCK,
            &self.log.command(),
        ])?;
        self.log.skip(&clock, &reading);
        if self.clear_data && !cleared.text.contains("Success") {
            return Err(Error::Unavailable(format!(
                "{} would not clear the data of {package}: {}. Run without --clear-data, or switch \
                 on “Disable permission monitoring” in its developer options",
                self.name,
                cleared.said()
            )));
        }
        let [started] = self.act([&self.launch(AFRESH, true)], Duration::ZERO)?;
        if let Some(refusal) = profiler::refusal(&started, &package) {
            return Err(refusal);
        }
        if did_not_start(&started) {
            let (name, said) = (&self.name, started.said());
            return Err(Error::Unavailable(format!("cannot start {package} on {name}: {said}")));
        }
        self.look()
    }

    fn send(&mut self, input: &Input) -> Result<(), Error> {
        let package = self.app.package().to_owned();
        match input {
            Input::Tap(at) => self.inject(&gestures::tap(*at)),
            Input::LongPress(at) => self.inject(&gestures::long_press(*at)),
            Input::Swipe { from, to } => self.inject(&gestures::swipe(*from, *to)),
            Input::Pinch { from, to } => {
                super::pinch::play(&self.shell, self.screen.rotation(), *from, *to)
            }
            Input::Key(key) => self.inject(&gestures::key(*key)),
            Input::DoubleTap(at) => self.inject(&gestures::double_tap(*at)),
            Input::Type { at, text } | Input::Pick { at, value: text } => {
                let (mut script, keys) = gestures::replace_text(&self.screen, *at, text)?;
                if matches!(input, Input::Pick { .. }) {
                    script = format!("{script} && {}", gestures::key(Key::TAB));
                }
                let close = if self.keep_keyboard { "" } else { gestures::CLOSE_KEYBOARD };
                let [typed, _] = self.act([&script, close], TIME_FOR_A_KEY * keys as u32)?;
                // What the command said may repeat the text.
                self.check_injected(&typed, "it failed while typing")
            }
            Input::Rotate(to) => {
                let script = self.rotate(*to == Orientation::Landscape);
                self.change(&script)
            }
            Input::DarkMode(on) => {
                let script = self.settings.set(NIGHT, if *on { "yes" } else { "no" });
                self.change(&script)
            }
            Input::Offline(on) => {
                let script = self.network(*on);
                self.change(&script)
            }
            Input::Background => self.while_away("").map(drop),
            Input::ProcessDeath => self.end_process(&quote(&package)),
            Input::DenyPermissions => {
                let dump = self.shell.run(&["dumpsys", "package", &package])?.text();
                self.permissions_moved = true;
                let granted = Permissions::parse(&dump).granted;
                self.while_away(&each_permission("revoke", &package, &granted)).map(drop)
            }
            Input::OpenLink(url) => {
                let view =
                    ["am", "start", "-W", "-a", "android.intent.action.VIEW", "-d", url, &package];
                let [opened] = self.act([&command(&view)], Duration::ZERO)?;
                if did_not_start(&opened) {
                    return Err(Error::Refused(format!("{package} does not open {url:?}")));
                }
                Ok(())
            }
            // Its owner has switched it on, and `perform` does the waiting.
            Input::DontKeepActivities(true) | Input::Wait(_) => Ok(()),
            Input::DontKeepActivities(false) => Err(cannot_keep_activities()),
            Input::Relaunch { clear_data } => self.relaunch(*clear_data && self.clear_data),
            Input::PutFile { from, to } => self.settings.put_file(&self.shell, from, to),
        }
    }

    fn relaunch(&mut self, clear_data: bool) -> Result<(), Error> {
        let package = self.app.package().to_owned();
        let mut scripts = vec![command(&["am", "force-stop", &package])];
        if clear_data {
            scripts.push(command(&["pm", "clear", &package]));
        }
        if clear_data && self.grant_permissions {
            scripts.push(each_permission("grant", &package, &self.permissions.wanted));
        }
        scripts.extend([self.hold_rotation(), self.launch(AFRESH, true)]);
        self.act([&in_turn(scripts)], Duration::ZERO).map(drop)
    }

    fn inject(&self, script: &str) -> Result<(), Error> {
        let [reply] = self.act([script], Duration::ZERO)?;
        self.check_injected(&reply, &reply.said())
    }

    fn check_injected(&self, reply: &Reply, said: &str) -> Result<(), Error> {
        if reply.errors.contains("INJECT_EVENTS") {
            return Err(Error::Unavailable(format!(
                "{} takes no input from adb. {NO_INPUT}",
                self.name
            )));
        }
        if !reply.ok {
            return Err(Error::Glitch(format!("`input` did not work on {}: {said}", self.name)));
        }
        Ok(())
    }

    fn change(&self, script: &str) -> Result<(), Error> {
        if script.is_empty() {
            return Ok(());
        }
        let [reply] = self.shell.batch([script])?;
        if !reply.ok {
            return Err(Error::Glitch(format!("{} kept its setting: {}", self.name, reply.said())));
        }
        Ok(())
    }

    /// Goes home, waits for the app to stop, runs the script, and returns to the app. Any script
    /// ends the app's process.
    fn while_away(&mut self, script: &str) -> Result<Reply, Error> {
        let leave = format!("{}; uiautomator dump {DUMP_FILE}", gestures::key(Key::HOME));
        let rotation = self.hold_rotation();
        let back = in_turn([rotation, self.launch(RETURN, !script.is_empty())]);
        let [_, reply, _] = self.act([&leave, script, &back], LONGEST_WAIT)?;
        Ok(reply)
    }

    /// The system ends only a process that has saved its state, which may take a moment.
    fn end_process(&mut self, package: &str) -> Result<(), Error> {
        let again = format!("pidof {package} > /dev/null && sleep 1 && am kill {package}");
        let script = format!("am kill {package}; {again}; {again}; {again}; pidof {package}");
        if self.while_away(&script)?.value().is_some() {
            return Err(would_not_end(package));
        }
        Ok(())
    }

    /// Runs `first`, and waits until the log has more to say of the app or the time is up.
    pub(super) fn wait_for_log(&self, first: &str, time: Duration) -> Result<(), Error> {
        let shell = self.shell.with_timeout(self.shell.timeout + 2 * time);
        if !shell.run_script(&in_turn([first, &self.log.wait(time)]))?.errors().is_empty() {
            // This shell cannot poll.
            std::thread::sleep(time);
        }
        Ok(())
    }

    fn wait_for_crash(&mut self, patience: Duration) -> Result<Observation, Error> {
        let mut left = patience;
        let mut first = if patience >= ANR_TIME { NUDGE } else { "" };
        loop {
            let wait = left.min(LONGEST_WAIT);
            left -= wait;
            if !wait.is_zero() {
                self.wait_for_log(std::mem::take(&mut first), wait)?;
            }
            let observation = self.look()?;
            if left.is_zero() || !observation.log().is_empty() {
                return Ok(observation);
            }
        }
    }
}

pub(super) const NO_INPUT: &str =
    "Switch on “USB debugging (Security settings)” in its developer options";

/// `am start` reports on either stream, and older versions exit 0 whatever happened.
fn did_not_start(reply: &Reply) -> bool {
    let mut lines = reply.text.lines().chain(reply.errors.lines());
    lines.any(|line| line.starts_with("Error") || line.contains("SecurityException"))
}

impl Device for AdbDevice {
    fn name(&self) -> &str {
        &self.name
    }

    fn android_level(&self) -> Option<u32> {
        Some(self.facts.api_level)
    }

    fn app(&self) -> &App {
        &self.app
    }

    fn supports(&self, capability: Capability) -> bool {
        match capability {
            Capability::ClearData => self.clear_data,
            Capability::Rotate => self.settings.knows(ROTATION),
            Capability::DarkMode => self.settings.knows(NIGHT),
            Capability::Offline => !self.facts.wireless && self.settings.knows(WIFI),
            Capability::DenyPermissions => !self.permissions.wanted.is_empty(),
            Capability::ProcessDeath => self.facts.kills,
            Capability::DontKeepActivities => self.facts.finishes_activities,
            Capability::Background
            | Capability::OpenLink
            | Capability::DoubleTap
            | Capability::Pick
            | Capability::Relaunch
            | Capability::PutFile
            | Capability::Trace => true,
            Capability::FreeTrace => false,
        }
    }

    fn restart(&mut self) -> Result<Observation, Error> {
        self.guarded(|device| device.start_clean(false))
    }

    fn perform(&mut self, input: &Input) -> Result<Observation, Error> {
        if let Input::Wait(time) = input {
            return self.linger(*time);
        }
        if input.needs().is_some_and(|capability| !self.supports(capability)) {
            let cuts_link = matches!(input, Input::Offline(_)) && self.facts.wireless;
            let why = if cuts_link { ", which would cut its wireless adb link" } else { "" };
            return Err(Error::Refused(format!("{} cannot do {input:?}{why}", self.name)));
        }
        self.guarded(|device| device.send(input).and_then(|()| device.look_after_step()))
    }

    fn observe(&mut self) -> Result<Observation, Error> {
        self.guarded(Self::look)
    }

    fn linger(&mut self, patience: Duration) -> Result<Observation, Error> {
        self.guarded(|device| device.wait_for_crash(patience))
    }

    fn screenshot(&mut self) -> Result<Option<Vec<u8>>, Error> {
        self.guarded(|device| picture(&device.shell))
    }

    fn restart_traced(&mut self) -> Result<Observation, Error> {
        self.guarded(|device| device.start_clean(true))
    }

    fn take_trace(&mut self, sink: &mut dyn Write) -> Result<(), Error> {
        self.guarded(|Self { profiler, shell, app, .. }| match profiler {
            Some(profiler) => profiler.take(shell, app.package(), sink),
            None => Ok(()),
        })
    }

    fn shell(&self) -> Option<&Shell> {
        Some(&self.shell)
    }

    fn close(&mut self) -> Result<(), Error> {
        let shell = match self.ended.replace(Ended::Closed) {
            Some(Ended::Closed) => return Ok(()),
            // It may be back.
            Some(Ended::Lost(_)) => self.shell.with_timeout(LAST_CHANCE.min(self.shell.timeout)),
            None => self.shell.clone(),
        };
        let restored = self.settings.restore(&shell);
        let stop = self.profiler.map(|_| command(&["am", "profile", "stop", self.app.package()]));
        let [first, second] = profiler::FILES;
        let remove = command(&["rm", "-f", DUMP_FILE, OWNER_FILE, first, second]);
        let tidied =
            restored.and_then(|()| shell.run_script(&in_turn([stop.unwrap_or_default(), remove])));
        self.claim.release();
        tidied.map(drop).map_err(|error| {
            Error::Lost(format!(
                "{error}; the next run, or `reenact doctor`, puts its settings back"
            ))
        })
    }
}

pub(super) fn picture(shell: &Shell) -> Result<Option<Vec<u8>>, Error> {
    let output = shell.run(&["screencap", "-p"])?;
    // A phone with two displays prints a warning first. A secure window gives nothing.
    let bytes = output.bytes();
    let start = bytes.windows(3).position(|magic| magic == b"\x89PN" || magic == b"\xff\xd8\xff");
    Ok(start.map(|start| bytes[start..].to_vec()))
}

impl Drop for AdbDevice {
    fn drop(&mut self) {
        let _ = self.close();
    }
}

impl fmt::Debug for AdbDevice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("AdbDevice");
        fields.field("name", &self.name).field("app", &self.app.package()).finish_non_exhaustive()
    }
}
