//! What Android's own source says that a phone does, and how the back ends meet it.

use std::time::Duration;

use reenact_device::appium::AppiumDevice;
use reenact_device::{App, Device, Error, Input, Observation};
use reenact_sim::demo::{self, Demo};
use reenact_sim::phone::{Fault, Phone, Running};
use reenact_ui::{Flag, Key, Point, Rect, Screen, View};

use crate::support::{Bench, Form, Route, assert_says, options, play};

const MENU: Input = Input::Key(Key::MENU);

/// The phone on adb, and then another on Appium.
fn on_both_back_ends(phone: impl Fn() -> Phone, test: impl Fn(&Running, &mut dyn Device)) {
    let bench = Bench::new(Route::Direct, phone());
    test(&bench.phone, &mut bench.open(&options()));
    let running = phone().start();
    let url = format!("http://127.0.0.1:{}", running.listen_as_appium(0).expect("a free port"));
    test(&running, &mut AppiumDevice::open(&url, &options()).expect("a session"));
    assert_eq!((bench.phone.rejected(), running.rejected()), (Vec::new(), Vec::new()));
}

/// How long a phone would have taken over the step.
fn time_of(phone: &Running, device: &mut dyn Device, input: &Input) -> Duration {
    let before = phone.time_spent();
    device.perform(input).expect("a step");
    phone.time_spent() - before
}

/// An app whose screens follow one another at each input, from the first after a restart.
struct Slides {
    app: App,
    screens: Vec<Screen>,
    place: usize,
}

impl Slides {
    fn phone(screens: &[Screen]) -> Phone {
        let app = App::new(demo::PACKAGE).with_launcher("org.example.Main");
        Phone::new(Self { app, screens: screens.to_vec(), place: 0 })
    }
}

impl Device for Slides {
    fn name(&self) -> &str {
        "sim:slides"
    }

    fn app(&self) -> &App {
        &self.app
    }

    fn restart(&mut self) -> Result<Observation, Error> {
        self.place = 0;
        self.observe()
    }

    fn perform(&mut self, _: &Input) -> Result<Observation, Error> {
        self.place = (self.place + 1) % self.screens.len();
        self.observe()
    }

    fn observe(&mut self) -> Result<Observation, Error> {
        Ok(Observation::new(self.screens[self.place].clone()))
    }
}

fn page(package: &str, activity: &str, content: View) -> Screen {
    let window = View::new("android.widget.FrameLayout", Rect::new(0, 0, 1080, 1920));
    Screen::new([window.package(package).child(content)]).with_activity(activity)
}

fn button(id: &str, top: i32) -> View {
    View::new("android.widget.Button", Rect::new(0, top, 500, top + 100))
        .resource_id(format!("{}:id/{id}", demo::PACKAGE))
        .text(id)
        .flag(Flag::Clickable, true)
}

#[test]
fn a_hang_in_a_click_handler_becomes_an_anr() {
    let anr = demo::crashes().iter().find(|crash| crash.name() == "anr").unwrap();
    on_both_back_ends(
        || Phone::new(Demo::new()),
        |_, device| assert!(play(device, anr.solution()).last().unwrap().log().contains("ANR in")),
    );
}

#[test]
fn frozen_apps_cost_nothing() {
    on_both_back_ends(
        || Phone::new(Form::new()),
        |phone, device| {
            device.restart().unwrap();
            let usual = time_of(phone, device, &MENU);
            phone.inject(Fault::FrozenApps);
            assert_eq!(time_of(phone, device, &MENU), usual);
        },
    );
}

#[test]
fn a_restart_removes_a_picker_from_the_task() {
    let main = page(demo::PACKAGE, "org.example.Main", button("open", 0));
    let picker = page("com.android.documentsui", "com.android.documentsui.Pick", button("file", 0));
    on_both_back_ends(
        || Slides::phone(&[main.clone(), picker.clone()]),
        |_, device| {
            for again in [None, Some(Input::Relaunch { clear_data: false })] {
                device.restart().unwrap();
                assert_eq!(device.perform(&MENU).unwrap().screen().package(), picker.package());
                let seen = again.map_or_else(|| None, |input| Some(device.perform(&input)));
                let seen = seen.unwrap_or_else(|| device.restart()).unwrap();
                assert_eq!(seen.screen().package(), Some(demo::PACKAGE));
            }
        },
    );
}

#[test]
fn a_screen_that_ticks_is_waited_for_only_once() {
    let player = page(demo::PACKAGE, "org.example.Player", button("pause", 0));
    let list = page(demo::PACKAGE, "org.example.List", button("play", 0));
    let bench = Bench::new(Route::Direct, Slides::phone(&[list, player.clone(), player]));
    let (phone, mut device) = (&bench.phone, bench.open(&options()));
    device.restart().unwrap();
    for most in [12, 3] {
        phone.inject(Fault::Ticking);
        assert!(time_of(phone, &mut device, &MENU) <= Duration::from_secs(most));
        assert!(time_of(phone, &mut device, &MENU) <= Duration::from_secs(3));
        phone.mend();
        assert_eq!(device.perform(&MENU).unwrap().screen().widget(1).unwrap().text(), "play");
    }
    // Once it rests, a second look reads its text again.
    let texts = |seen: Observation| seen.screen().widgets().any(|it| it.text() == "pause");
    assert!(!texts(device.perform(&MENU).unwrap()) && texts(device.observe().unwrap()));
    assert!(texts(device.perform(&MENU).unwrap()));
}

#[test]
fn appium_waits_for_the_launch_and_not_for_a_clock() {
    let phone = Phone::new(Form::new()).start();
    let url = format!("http://127.0.0.1:{}", phone.listen_as_appium(0).unwrap());
    let mut device = AppiumDevice::open(&url, &options()).unwrap();
    phone.inject(Fault::SlowLaunch);
    assert_eq!(device.restart().unwrap().screen().package(), Some(demo::PACKAGE));
    phone.inject(Fault::Ticking);
    assert!(time_of(&phone, &mut device, &MENU) <= Duration::from_secs(3));
}

#[test]
fn appium_closes_the_keyboard_without_the_escape_key() {
    let form = Form::new();
    let phone = Phone::new(form.clone()).start();
    let url = format!("http://127.0.0.1:{}", phone.listen_as_appium(0).unwrap());
    let mut device = AppiumDevice::open(&url, &options()).unwrap();
    device.restart().unwrap();
    device.perform(&Input::Tap(Form::FIELD)).unwrap();
    assert_eq!(*form.inputs.lock().unwrap(), [Input::Tap(Form::FIELD)]);
}

#[test]
fn a_look_at_a_landscape_activity_turns_no_other() {
    let main = page(demo::PACKAGE, "org.example.Main", button("watch", 0));
    let video = page(demo::PACKAGE, "org.example.Video", button("stop", 0)).with_rotation(1);
    let bench = Bench::new(Route::Direct, Slides::phone(&[main, video]));
    let before = bench.phone.settings();
    let mut device = bench.open(&options());
    device.restart().unwrap();
    assert_eq!(device.perform(&MENU).unwrap().screen().rotation(), 1);
    assert_eq!(bench.phone.settings()["system/user_rotation"], "0");
    drop(device);
    assert_eq!(bench.phone.settings(), before);
}

#[test]
fn a_tab_below_the_dumps_edge_can_be_tapped() {
    let tabs = page(demo::PACKAGE, "org.example.Main", button("tab", 1820));
    let bench = Bench::new(Route::Direct, Slides::phone(&[tabs]));
    bench.phone.inject(Fault::CutDumps);
    let seen = bench.open(&options()).restart().unwrap();
    let points: Vec<_> = seen.screen().offers().iter().map(|offer| offer.point()).collect();
    assert_eq!(points, [Point::new(250, 1870)]);
}

#[test]
fn mobile_data_is_cut_and_put_back_on_a_phone_with_two_sims() {
    for (stale, own) in [("null", "1"), ("1", "0")] {
        let bench = Bench::demo(Route::Direct);
        for (key, value) in
            [("multi_sim_data_call", "2"), ("mobile_data", stale), ("mobile_data2", own)]
        {
            bench.shell().run(&["settings", "put", "global", key, value]).unwrap();
        }
        let before = bench.phone.settings();
        let mut device = bench.open(&options());
        device.restart().unwrap();
        device.perform(&Input::Offline(true)).unwrap();
        assert_eq!(bench.phone.settings()["global/mobile_data2"], "0");
        drop(device);
        assert_eq!(bench.phone.settings(), before);
    }
}

#[test]
fn an_open_shade_is_no_lock_screen() {
    let part = |id: &str| {
        View::new("android.view.View", Rect::new(0, 0, 9, 9))
            .resource_id(format!("com.android.systemui:id/{id}"))
    };
    let shade = part("keyguard_bottom_area").child(part("quick_qs_panel"));
    let screens = [page("com.android.systemui", "org.example.Main", shade)];
    let bench = Bench::new(Route::Direct, Slides::phone(&screens));
    assert!(bench.open(&options()).restart().is_ok());
}

#[test]
fn a_web_view_that_is_empty_at_first_is_read_again() {
    let web = || View::new("android.webkit.WebView", Rect::new(0, 0, 1080, 1920));
    let full = page(demo::PACKAGE, "org.example.Main", web().child(button("agree", 0)));
    let empty = page(demo::PACKAGE, "org.example.Main", web()).to_xml();
    let is_first = std::sync::atomic::AtomicBool::new(true);
    let phone = Slides::phone(&[full]).with_command(&["uiautomator"], move |call| {
        let words = call.words().to_vec();
        let status = call.run_built_in(&words);
        if is_first.swap(false, std::sync::atomic::Ordering::SeqCst) {
            call.write_file(&words[2], empty.clone().into_bytes());
        }
        status
    });
    let bench = Bench::new(Route::Direct, phone);
    assert_eq!(bench.open(&options()).restart().unwrap().screen().offers().len(), 1);
}

#[test]
fn a_pinch_that_uinput_only_logs_is_refused() {
    let bench = Bench::new(
        Route::Direct,
        Phone::new(Form::new()).with_command(&["which"], |_| 0).with_command(&["uinput"], |call| {
            call.run_built_in(&["log", "-p", "e", "-t", "UINPUT", "Error reading in events."])
        }),
    );
    let mut device = bench.open(&options());
    let pinch = Input::Pinch { from: [Form::FIELD; 2], to: [Form::BUTTON; 2] };
    assert_says(device.perform(&pinch), Error::Refused, "Error reading in events");
}
