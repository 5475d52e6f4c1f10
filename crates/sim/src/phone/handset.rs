//! The phone around the app: what is in front, the keyboard, settings, files and the clock.

use std::collections::BTreeMap;
use std::time::{Duration, SystemTime};

use reenact_device::{Capability, Device, Error, Input, Observation};
use reenact_ui::{Flag, Orientation, Point, Rect, Screen, View};

use super::Fault;
use super::input::Touch;
use super::logcat::Entry;
use super::timing::Hang;
use crate::launcher::home_screen;

/// The app's one runtime permission, if the device inside can have it taken away.
pub(super) const PERMISSION: &str = "android.permission.READ_CONTACTS";

pub(super) struct Handset {
    pub(super) device: Box<dyn Device>,
    pub(super) api_level: u32,
    pub(super) life: Life,
    /// What the device inside last showed.
    shown: Screen,
    /// Whether a dump has read that.
    read: bool,
    /// Rotation, dark theme and network, as the device inside was last told.
    told: [bool; 3],
    /// A tap, or typing, that the rest of the script may add to.
    pub(super) touch: Option<Touch>,
    /// A point in the field that has the focus.
    pub(super) focus: Option<Point>,
    pub(super) keyboard: bool,
    /// By `table/name`.
    pub(super) settings: BTreeMap<String, String>,
    pub(super) files: BTreeMap<String, Vec<u8>>,
    /// Where the app's method trace goes.
    pub(super) trace_file: Option<String>,
    pub(super) log: Vec<Entry>,
    /// Time that has passed on its clock alone.
    pub(super) spent: Duration,
    /// So that no two crashes share a millisecond, however fast they come here.
    logged: Duration,
    pub(super) hang: Option<Hang>,
    /// Another app's screen, which outlives the app in its task.
    pub(super) leftover: Option<Screen>,
    /// How many more looks show the home screen, while the app starts.
    pub(super) starting: u32,
    /// How long the session waits for a screen to rest.
    pub(super) idle_timeout: Duration,
    pub(super) session: Option<String>,
    /// How much of the log the session has been given.
    pub(super) log_sent: usize,
    /// Whether the session holds the display in landscape.
    pub(super) turned: bool,
    pub(super) faults: Vec<Fault>,
    pub(super) planned: Option<(u32, Fault)>,
    pub(super) scripts: Vec<String>,
    pub(super) rejected: Vec<String>,
}

#[derive(Clone, PartialEq)]
pub(super) enum Life {
    Stopped,
    Front,
    Crashed,
    /// Behind the launcher. The input is what the app will have been through when it returns.
    Away(Input),
}

impl Handset {
    pub(super) fn new(device: Box<dyn Device>, api_level: u32) -> Self {
        let mut settings = vec![
            ("system/accelerometer_rotation", "1"),
            ("system/user_rotation", "0"),
            ("global/window_animation_scale", "1.0"),
            ("global/transition_animation_scale", "1.0"),
            ("uimode/night", "auto"),
        ];
        if device.supports(Capability::Offline) {
            settings.extend([("global/wifi_on", "1"), ("global/mobile_data", "1")]);
        }
        if device.supports(Capability::DenyPermissions) {
            settings.push(("permission/granted", "true"));
        }
        Self {
            device,
            api_level,
            life: Life::Stopped,
            shown: home_screen(),
            read: true,
            told: [false; 3],
            touch: None,
            focus: None,
            keyboard: false,
            settings: settings.into_iter().map(|(key, value)| (key.into(), value.into())).collect(),
            files: BTreeMap::new(),
            trace_file: None,
            log: Vec::new(),
            spent: Duration::ZERO,
            logged: Duration::ZERO,
            hang: None,
            leftover: None,
            starting: 0,
            idle_timeout: Duration::ZERO,
            session: None,
            log_sent: 0,
            turned: false,
            faults: Vec::new(),
            planned: None,
            scripts: Vec::new(),
            rejected: Vec::new(),
        }
    }

    pub(super) fn package(&self) -> &str {
        self.device.app().package()
    }

    pub(super) fn setting(&self, key: &str) -> &str {
        self.settings.get(key).map_or("null", String::as_str)
    }

    /// Changes a setting, and lets the app feel it.
    pub(super) fn set(&mut self, key: &str, value: &str) {
        match value {
            "null" => self.settings.remove(key),
            _ => self.settings.insert(key.to_owned(), value.to_owned()),
        };
        self.tell_settings();
    }

    pub(super) fn tell_settings(&mut self) {
        let landscape = self.turned
            || self.setting("system/accelerometer_rotation") == "0"
                && matches!(self.setting("system/user_rotation"), "1" | "3");
        let dark = self.setting("uimode/night") == "yes";
        let offline = ["global/wifi_on", &self.data_key()].iter().all(|it| self.setting(it) == "0");
        let turn = if landscape { Orientation::Landscape } else { Orientation::Portrait };
        let inputs = [Input::Rotate(turn), Input::DarkMode(dark), Input::Offline(offline)];
        for (place, wanted) in [landscape, dark, offline].into_iter().enumerate() {
            if self.life == Life::Front
                && std::mem::replace(&mut self.told[place], wanted) != wanted
            {
                self.perform(&inputs[place]);
            }
        }
    }

    /// With several SIMs, each has a key of its own.
    pub(super) fn data_key(&self) -> String {
        let subscription = self.settings.get("global/multi_sim_data_call");
        format!("global/mobile_data{}", subscription.map_or("", String::as_str))
    }

    /// Starts the app, or brings its task back.
    pub(super) fn launch(&mut self) {
        if self.leftover.is_some() {
            return;
        }
        match std::mem::replace(&mut self.life, Life::Front) {
            Life::Front => {}
            Life::Away(input) => self.perform(&input),
            Life::Stopped | Life::Crashed => {
                self.told = [false; 3];
                let traced = self.trace_file.is_some().then(|| self.device.restart_traced());
                let first = traced.filter(Result::is_ok).unwrap_or_else(|| self.device.restart());
                self.show(first);
            }
        }
        self.tell_settings();
    }

    pub(super) fn leave(&mut self, life: Life) {
        match life {
            // The runtime ends the trace before an exception ends the process.
            Life::Crashed => self.stop_profiler(),
            Life::Stopped => {
                self.trace_file = None;
                // A force-stop finishes the app's activities, but none that lies above them.
                let is_foreign = |it: &str| it != self.package() && !it.contains("launcher");
                if self.life == Life::Front && self.shown.package().is_some_and(is_foreign) {
                    self.leftover = Some(self.shown.clone());
                }
            }
            Life::Front | Life::Away(_) => {}
        }
        self.hang = None;
        (self.life, self.focus, self.keyboard) = (life, None, false);
    }

    pub(super) fn perform(&mut self, input: &Input) {
        if self.life == Life::Front && !self.is_locked() && self.hang.is_none() {
            let observation = self.device.perform(input);
            self.show(observation);
        }
    }

    /// Looks again if the last look has been read, as the app may have moved on by itself.
    pub(super) fn dump(&mut self) -> Screen {
        if self.read && self.life == Life::Front {
            let observation = self.device.observe();
            self.show(observation);
        }
        self.read = true;
        self.screen()
    }

    pub(super) fn pass_time(&mut self, time: Duration) {
        self.spend(time);
        if self.touch.is_none() && self.life == Life::Front && self.hang.is_none() {
            let observation = self.device.linger(time);
            self.show(observation);
        }
    }

    fn show(&mut self, observation: Result<Observation, Error>) {
        match observation {
            Ok(observation) => {
                if observation.screen().activity() != self.shown.activity() {
                    (self.focus, self.keyboard) = (None, false);
                }
                (self.shown, self.read) = (observation.screen().clone(), false);
                self.hang = Hang::of(observation.log());
                if !observation.log().is_empty() && self.hang.is_none() {
                    self.log_lines(observation.log());
                    self.leave(Life::Crashed);
                }
            }
            Err(Error::Glitch(_)) => self.inject(Fault::FailedDumps(1)),
            Err(Error::Refused(_)) => {}
            Err(_) => self.inject(Fault::Unplugged),
        }
    }

    pub(super) fn screen(&self) -> Screen {
        let window = |package| {
            View::new("android.widget.FrameLayout", Rect::new(0, 0, 1080, 1920)).package(package)
        };
        if self.is_locked() {
            let lock = window("com.android.systemui");
            return Screen::new([lock.resource_id("com.android.systemui:id/keyguard_root_view")]);
        }
        if self.faults.contains(&Fault::ErrorDialog) {
            let wait = View::new("android.widget.Button", Rect::new(70, 1000, 1010, 1130));
            let wait =
                wait.text("Wait").resource_id("android:id/aerr_wait").flag(Flag::Clickable, true);
            return Screen::new([window("android").child(wait)]);
        }
        match self.life {
            _ if self.starting > 0 => home_screen(),
            Life::Front | Life::Crashed => self.shown.clone(),
            Life::Stopped | Life::Away(_) => self.leftover.clone().unwrap_or_else(home_screen),
        }
    }

    pub(super) fn is_locked(&self) -> bool {
        self.faults.iter().any(|fault| matches!(fault, Fault::Asleep | Fault::Locked))
    }

    pub(super) fn inject(&mut self, fault: Fault) {
        self.faults.push(fault);
    }

    pub(super) fn mend(&mut self, fault: Fault) {
        self.faults.retain(|other| *other != fault);
    }

    /// Counts a touch or a key towards a planned fault.
    pub(super) fn count_input(&mut self) {
        match self.planned.take() {
            Some((0 | 1, fault)) => self.inject(fault),
            planned => self.planned = planned.map(|(count, fault)| (count - 1, fault)),
        }
    }

    pub(super) fn now(&self) -> Duration {
        SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default() + self.spent + self.logged
    }

    pub(super) fn log_lines(&mut self, lines: &str) {
        self.logged += Duration::from_millis(1);
        let entries = Entry::parse_all(lines, self.now(), self.package());
        self.log.extend(entries);
    }

    pub(super) fn may_write(&self, path: &str) -> bool {
        ["/data/local/tmp/", "/sdcard/"].iter().any(|folder| path.starts_with(folder))
    }

    pub(super) fn write_file(&mut self, path: &str, content: Vec<u8>) -> bool {
        let allowed = self.may_write(path);
        if allowed {
            self.files.insert(path.to_owned(), content);
        }
        allowed
    }
}
