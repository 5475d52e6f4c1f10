//! A simulated person uses the demo app, and is recorded.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::time::{Duration, Instant};

use reenact_device::adb::AdbDevice;
use reenact_device::{App, Device, Error, Input, Observation, Options};
use reenact_getevent::write::{self, Style};
use reenact_getevent::{Gesture, Kind, Point, Program, Recording};
use reenact_replay::record::{Listener, Recorded, record};
use reenact_replay::{Script, Secrets, Session, Verdict};
use reenact_sim::demo::{self, Demo};
use reenact_sim::phone::Call;
use reenact_ui::{Action, Flag, Orientation, Rect, Run, Screen, Selector, Step, View};

use crate::support::{key, kinds, phone, program, shell};

#[derive(Default)]
struct Signals {
    readies: AtomicUsize,
    keyboard_polls: AtomicUsize,
    done: AtomicBool,
}

impl Listener for Signals {
    fn is_done(&self) -> bool {
        self.done.load(SeqCst)
    }

    fn ready(&self, _: &[Step]) {
        self.readies.fetch_add(1, SeqCst);
    }
}

/// Does things to the app, and prints what the kernel would.
struct Person<'a, 'b> {
    call: &'a mut Call<'b>,
    signals: &'a Signals,
    clock: Instant,
    hangs_up: bool,
}

impl Person<'_, '_> {
    /// Waits for "ready" afterwards, as a person is asked to.
    fn act(&mut self, gesture: Gesture, effect: impl FnOnce(&mut Call<'_>)) {
        let readies = self.signals.readies.load(SeqCst);
        self.hurry(gesture, effect);
        self.wait(|it| it.readies.load(SeqCst) > readies);
        let polls = self.signals.keyboard_polls.load(SeqCst);
        self.wait(|it| it.keyboard_polls.load(SeqCst) > polls + 1);
    }

    fn hurry(&mut self, gesture: Gesture, effect: impl FnOnce(&mut Call<'_>)) {
        let length_us = gesture.end_us().unwrap();
        std::thread::sleep(Duration::from_micros(length_us));
        effect(self.call);
        self.call.screen();
        let start_us = 5_000_000 + self.clock.elapsed().as_micros() as u64 - length_us;
        let mut lines = Vec::new();
        write::getevent(&mut lines, program(&[gesture.at(start_us)]).events(), Style::Hex).unwrap();
        self.call.print(lines);
    }

    fn wait(&mut self, until: impl Fn(&Signals) -> bool) {
        while !until(self.signals) && self.call.wait(Duration::from_millis(5)) {}
    }

    fn find(&self, selector: Selector) -> Point {
        let step = Step::on(Action::Tap, selector).locate(&self.call.screen());
        step.and_then(|step| step.point()).map(|at| Point::new(at.x, at.y)).expect("the widget")
    }

    fn tap(&mut self, label: &str) -> Point {
        self.tap_at(self.find(Selector::by_label(label)))
    }

    fn tap_at(&mut self, at: Point) -> Point {
        self.act(Gesture::tap(at), input(format!("tap {} {}", at.x, at.y)));
        at
    }

    /// Three keys stand for the text.
    fn fill(&mut self, label: &str, text: &str) {
        let at = self.tap(label);
        let typed = Input::Type { at: reenact_ui::Point::new(at.x, at.y), text: text.to_owned() };
        self.hurry(Gesture::tap(Point::new(100, 1500)), |_| ());
        self.hurry(Gesture::tap(Point::new(100, 1500)), |_| ());
        self.act(Gesture::tap(Point::new(700, 1600)), |call| call.perform(&typed));
    }
}

fn input(arguments: String) -> impl FnOnce(&mut Call<'_>) {
    move |call| {
        _ = call
            .run_built_in(&["input"].into_iter().chain(arguments.split(' ')).collect::<Vec<_>>())
    }
}

fn recorded(app: impl Device + 'static, scenario: fn(&mut Person<'_, '_>)) -> Recorded {
    let signals = Arc::new(Signals::default());
    let (polled, shared) = (Arc::clone(&signals), Arc::clone(&signals));
    let phone = phone(app, &[])
        .with_command(&["dumpsys", "input_method"], move |call| {
            polled.keyboard_polls.fetch_add(1, SeqCst);
            call.run_built_in(&["dumpsys", "input_method"])
        })
        .with_command(&["dumpsys", "window", "InputMethod"], |call| {
            call.print("    touchable region=SkRegion((0,1152,1080,1920))\n");
            0
        })
        .with_command(&["getevent", "-t"], move |call| {
            let mut person =
                Person { call, signals: &shared, clock: Instant::now(), hangs_up: false };
            person.wait(|it| it.readies.load(SeqCst) > 0);
            scenario(&mut person);
            shared.done.store(!person.hangs_up, SeqCst);
            if !person.hangs_up {
                person.wait(|_| false);
            }
            0
        })
        .start();
    let settings = phone.settings();
    let options = Options::new().with_package(demo::PACKAGE).with_keyboard(true);
    let recorded =
        record(&mut AdbDevice::open(shell(&phone), &options).unwrap(), &*signals).unwrap();
    assert_eq!((phone.settings(), phone.rejected()), (settings, vec![]));
    recorded
}

fn sentences(recorded: &Recorded) -> Vec<&str> {
    recorded.script().steps().iter().map(Step::description).collect()
}

fn raw_kinds(script: &Script) -> Vec<Kind> {
    kinds(
        &Program::compile(&Recording::read(script.events().unwrap().as_bytes()).unwrap()).unwrap(),
    )
}

#[test]
fn a_login_replays_on_another_screen_and_keeps_its_password_out() {
    let recorded = recorded(Demo::new(), |person| {
        person.tap("Account");
        person.fill("Email", demo::EMAIL);
        person.fill("Password", demo::PASSWORD);
        person.tap_at(person.find(Selector::by_id("sign_in")));
        person.tap("Sync now");
    });
    let email = format!("Type “{}” into “Email”", demo::EMAIL);
    let expected = [
        "Tap “Account”",
        &email,
        "Type your password into “Password”",
        "Tap “Sign in”",
        "Tap “Sync now”",
    ];
    assert_eq!(sentences(&recorded), expected);
    assert_eq!(recorded.doubts(), [""; 0]);
    // Five widgets were tapped, and of the six keys only the email's are kept.
    let taps = |kind: &Kind| if *kind == Kind::DoubleTap { 2 } else { 1 };
    assert_eq!(raw_kinds(recorded.script()).iter().map(taps).sum::<u8>(), 5 + 3);

    let folder = tempfile::tempdir().unwrap();
    assert_eq!(recorded.save(folder.path()).unwrap(), folder.path());
    assert_eq!(recorded.save(folder.path()).unwrap(), folder.path().join("2"));
    let run = Run::load(folder.path().join("run")).unwrap();
    assert_eq!(run.transitions().count(), 5);
    let bullets = "•".repeat(demo::PASSWORD.len());
    assert!(run.entries().iter().all(|(_, screen)| !screen.to_xml().contains(&bullets)));

    let script = Script::load(folder.path().join("script.json")).unwrap();
    let secrets = Secrets::new().with("password", demo::PASSWORD);
    let mut tablet = Session::new(Demo::new().with_size(1600, 2560)).with_secrets(secrets);
    assert_eq!(tablet.replay(&script, &()).unwrap().verdict(), Verdict::SameCrash);
}

#[test]
fn strokes_keys_and_leaving_the_app_become_steps() {
    let recorded = recorded(Demo::sound(), |person| {
        let time = Duration::from_millis(200);
        person.tap("History");
        let (low, high) = (Point::new(540, 1500), Point::new(540, 700));
        person.act(Gesture::swipe(low, high, time), input("swipe 540 1500 540 700".into()));
        person.act(Gesture::pinch(high, 100, 600, time), |_| ());
        // Back, on the navigation bar.
        person.act(Gesture::tap(Point::new(200, 1900)), input("keyevent 4".into()));
        person.tap("Friends");
        let row = person.find(Selector::by_label("Flatmate"));
        person.act(Gesture::long_press(row, time * 3), |_| ());
        person.act(Gesture::key(key("KEY_HOMEPAGE"), time), input("keyevent 3".into()));
        let reopen = ["monkey", "-p", demo::PACKAGE, "-c", "android.intent.category.LAUNCHER", "1"];
        person.act(Gesture::tap(high), |call| _ = call.run_built_in(&reopen));
        person.act(Gesture::key(key("KEY_BACK"), time), input("keyevent 4".into()));
    });
    let mut found = sentences(&recorded);
    assert!(found.remove(2).starts_with("Pinch to zoom in on"), "{found:?}");
    let expected = [
        "Tap “History”",
        "Scroll down in the list",
        "Press Back",
        "Tap “Friends”",
        "Long-press “Flatmate”",
        "Leave the app and return to it",
        "Press Back",
    ];
    assert_eq!(found, expected);
    let replay = Session::new(Demo::sound().with_size(720, 1280)).replay(recorded.script(), &());
    assert_eq!(replay.unwrap().verdict(), Verdict::NoCrash);
    // The touch on the home screen is not the app's.
    assert_eq!(raw_kinds(recorded.script()).len(), 8);
}

#[test]
fn a_touch_before_the_screen_is_read_is_kept_in_pixels_with_a_warning() {
    let recorded = recorded(Demo::sound(), |person| {
        let (history, row) = (person.find(Selector::by_label("History")), Point::new(540, 700));
        // Both arrive at once, so that no look can lie between them.
        let readies = person.signals.readies.load(SeqCst);
        let start_us = 5_000_000 + person.clock.elapsed().as_micros() as u64;
        let brief = |at, start_us| Gesture::long_press(at, Duration::from_micros(10)).at(start_us);
        let both = program(&[brief(history, start_us), brief(row, start_us + 20)]);
        input(format!("tap {} {}", history.x, history.y))(person.call);
        person.call.screen();
        let mut lines = Vec::new();
        write::getevent(&mut lines, both.events(), Style::Hex).unwrap();
        person.call.print(lines);
        person.wait(|it| it.readies.load(SeqCst) > readies);
    });
    assert_eq!(sentences(&recorded), ["Tap “History”", "Tap the screen at 540, 700"]);
    assert!(recorded.doubts()[0].starts_with("at step 2: it came before its screen was read"));
}

#[test]
fn a_turn_of_the_phone_is_a_step_and_turns_later_touches() {
    let recorded = recorded(Demo::sound(), |person| {
        person.call.perform(&Input::Rotate(Orientation::Landscape));
        std::thread::sleep(Duration::from_millis(100));
        // "Ready" comes only after a gesture, and this one has no step.
        person.act(Gesture::key(key("KEY_MUTE"), Duration::from_millis(50)), |_| ());
        let at = person.find(Selector::by_label("History"));
        person.act(
            Gesture::tap(Point::new(1079 - at.y, at.x)),
            input(format!("tap {} {}", at.x, at.y)),
        );
    });
    assert_eq!(sentences(&recorded), ["Rotate to landscape", "Tap “History”"]);
    assert!(recorded.doubts()[0].contains("KEY_MUTE has no step"), "{:?}", recorded.doubts());
}

/// A PIN field over the app's own keys, with a button that shows the PIN.
struct PinPad {
    app: App,
    pin: String,
    shown: bool,
}

impl Device for PinPad {
    fn name(&self) -> &str {
        "sim:pin"
    }

    fn app(&self) -> &App {
        &self.app
    }

    fn restart(&mut self) -> Result<Observation, Error> {
        self.observe()
    }

    fn perform(&mut self, input: &Input) -> Result<Observation, Error> {
        if let Input::Tap(at) = input {
            match self.observe()?.screen().receiver(&Action::Tap, *at).map(|it| it.label()) {
                Some("Show") => self.shown = true,
                key => self.pin += key.unwrap_or_default(),
            }
        }
        self.observe()
    }

    fn observe(&mut self) -> Result<Observation, Error> {
        let row = |class, top| View::new(class, Rect::new(0, top, 1080, top + 150));
        let text = if self.shown { self.pin.clone() } else { "•".repeat(self.pin.len()) };
        let field = row("android.widget.EditText", 0).resource_id("a:id/pin").text(text);
        let key = |(label, top)| {
            row("android.widget.Button", top).text(label).flag(Flag::Clickable, true)
        };
        let window = View::new("android.widget.FrameLayout", Rect::new(0, 0, 1080, 1920))
            .package(demo::PACKAGE)
            .child(field.flag(Flag::Password, !self.shown))
            .children([("7", 200), ("9", 400), ("Show", 600)].map(key));
        Ok(Observation::new(Screen::new([window]).with_activity("a.Pin")))
    }
}

#[test]
fn a_pin_on_the_apps_own_keys_stays_out_even_when_it_is_shown() {
    let app = App::new(demo::PACKAGE).with_launcher("a.Pin");
    let recorded = recorded(PinPad { app, pin: String::new(), shown: false }, |person| {
        for label in ["7", "9", "7", "Show"] {
            person.tap(label);
        }
    });
    assert_eq!(sentences(&recorded), ["Type your pin into “pin”", "Tap “Show”"]);
    assert_eq!(raw_kinds(recorded.script()), [Kind::Tap]);
    assert!(recorded.run().entries().iter().all(|(_, screen)| !screen.to_xml().contains("797")));
}

#[test]
fn what_was_done_before_the_phone_was_lost_is_kept() {
    let recorded = recorded(Demo::sound(), |person| {
        person.tap("Friends");
        person.hangs_up = true;
    });
    assert_eq!(sentences(&recorded), ["Tap “Friends”"]);
    assert!(recorded.cut_short().unwrap().to_string().contains("`getevent` ended"));
}
