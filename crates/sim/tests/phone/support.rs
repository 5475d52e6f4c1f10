//! A stand-in phone with a way to reach it, and small apps to put on it.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use reenact_device::adb::{AdbDevice, Server, Shell};
use reenact_device::{App, Capability, Device, Error, Input, Observation, Options};
use reenact_sim::demo::{self, Demo};
use reenact_sim::phone::{Phone, RealAdb, Running};
use reenact_ui::{Flag, Point, Rect, Screen, Step, View};

/// How a test reaches the phone.
#[derive(Clone, Copy)]
pub(crate) enum Route {
    /// The stand-in plays the adb server too.
    Direct,
    RealAdb,
}

pub(crate) struct Bench {
    pub(crate) phone: Running,
    pub(crate) server: Server,
    _adb: Option<(RealAdb, tempfile::TempDir)>,
}

impl Bench {
    pub(crate) fn new(route: Route, phone: Phone) -> Self {
        Self::of(route, phone.start())
    }

    pub(crate) fn demo(route: Route) -> Self {
        Self::new(route, Phone::new(Demo::new()))
    }

    pub(crate) fn of(route: Route, phone: Running) -> Self {
        let adb = matches!(route, Route::RealAdb).then(|| {
            let home = tempfile::tempdir().expect("a folder");
            let adb = RealAdb::start(home.path()).expect("adb on PATH");
            adb.connect(&phone).expect("a connection");
            (adb, home)
        });
        let own = || phone.listen_as_server(0).expect("a free port");
        let server = Server::at("127.0.0.1", adb.as_ref().map_or_else(own, |(adb, _)| adb.port()));
        Self { phone, server, _adb: adb }
    }

    pub(crate) fn shell(&self) -> Shell {
        self.server.shell(None).expect("one device")
    }

    pub(crate) fn open(&self, options: &Options) -> AdbDevice {
        AdbDevice::open(self.shell(), options).expect("the phone opens")
    }
}

/// Each of these tests runs directly, and again through the real adb server.
macro_rules! on_both_routes {
    ($($test:ident),* $(,)?) => {
        mod direct {
            $(#[test] fn $test() { super::$test(crate::support::Route::Direct) })*
        }
        mod real_adb_server {
            $(#[test] #[ignore = "needs adb"] fn $test() { super::$test(crate::support::Route::RealAdb) })*
        }
    };
}
pub(crate) use on_both_routes;

pub(crate) fn options() -> Options {
    Options::new().with_package(demo::PACKAGE)
}

/// Plays the steps from a restart, and gives each observation.
pub(crate) fn play(device: &mut dyn Device, steps: &[Step]) -> Vec<Observation> {
    let mut seen = vec![device.restart().expect("a restart")];
    for step in steps {
        let screen = seen[seen.len() - 1].screen();
        let step = step.locate(screen).unwrap_or_else(|| panic!("no {}", step.description()));
        seen.push(device.perform(&Input::for_step(&step).expect("a place")).expect("a step"));
    }
    if seen[seen.len() - 1].log().is_empty() {
        seen.push(device.linger(Duration::from_millis(10)).expect("a look"));
    }
    seen
}

/// Checks that the screens and the crashes are those of the device inside.
#[track_caller]
pub(crate) fn assert_same(through: &[Observation], inside: &[Observation], name: &str) {
    let messages = |seen: &Observation| -> Vec<String> {
        seen.log()
            .lines()
            .filter_map(|line| Some(line.split_once(": ")?.1.trim_end().to_owned()))
            .collect()
    };
    let fragments = |seen: &Observation| -> Vec<String> {
        let names = seen.screen().fragments().iter();
        names.filter_map(|name| name.rsplit(['.', '$']).next().map(str::to_owned)).collect()
    };
    assert_eq!(through.len(), inside.len(), "{name}");
    for (through, inside) in through.iter().zip(inside) {
        assert_eq!(messages(through), messages(inside), "{name}");
        assert_eq!(through.screen().to_xml(), inside.screen().to_xml(), "{name}");
        assert_eq!(through.screen().activity(), inside.screen().activity(), "{name}");
        assert_eq!(fragments(through), fragments(inside), "{name}");
    }
}

/// An app with a field, whose label is hostile, above a button. It keeps what is done to it.
#[derive(Clone)]
pub(crate) struct Form {
    app: App,
    text: String,
    pub(crate) inputs: Arc<Mutex<Vec<Input>>>,
}

impl Form {
    pub(crate) const FIELD: Point = Point::new(500, 150);
    pub(crate) const BUTTON: Point = Point::new(500, 1800);
    pub(crate) const LABEL: &str = "it's \"$(reboot)\"; 100%s\n<&> é";

    pub(crate) fn new() -> Self {
        let app = App::new(demo::PACKAGE).with_launcher("org.example.Outer$Form");
        Self { app, text: String::new(), inputs: Arc::default() }
    }

    pub(crate) fn last_input(&self) -> Option<Input> {
        self.inputs.lock().expect("no panic").pop()
    }
}

impl Device for Form {
    fn name(&self) -> &str {
        "sim:form"
    }

    fn app(&self) -> &App {
        &self.app
    }

    fn supports(&self, capability: Capability) -> bool {
        matches!(capability, Capability::ClearData | Capability::ProcessDeath)
    }

    fn restart(&mut self) -> Result<Observation, Error> {
        self.text.clear();
        self.observe()
    }

    fn perform(&mut self, input: &Input) -> Result<Observation, Error> {
        if let Input::Type { text, .. } = input {
            self.text.clone_from(text);
        }
        self.inputs.lock().expect("no panic").push(input.clone());
        self.observe()
    }

    fn observe(&mut self) -> Result<Observation, Error> {
        let field = View::new("android.widget.EditText", Rect::new(0, 100, 1000, 200));
        let button = View::new("android.widget.Button", Rect::new(0, 1750, 1000, 1850));
        let window = View::new("android.widget.FrameLayout", Rect::new(0, 0, 1080, 1920))
            .package(demo::PACKAGE)
            .child(field.text(&self.text).description(Self::LABEL))
            .child(button.text("Send").flag(Flag::Clickable, true));
        Ok(Observation::new(Screen::new([window]).with_activity("org.example.Outer$Form")))
    }
}

pub(crate) const HOSTILE_TEXTS: [&str; 8] = [
    "it's \"quoted\"",
    "$(reboot) `reboot` $HOME",
    "a; reboot && reboot | reboot > x #",
    "100%s %%s % s%",
    "-n --help \\ \\n * ~",
    "  two  spaces ",
    "'",
    "",
];

#[track_caller]
pub(crate) fn assert_says<T>(result: Result<T, Error>, kind: fn(String) -> Error, words: &str) {
    let error = result.map(drop).expect_err(words);
    assert_eq!(kind(error.to_string()), error);
    assert!(error.to_string().contains(words), "{words:?} is not in {error}");
}
