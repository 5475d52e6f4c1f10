//! An app driven through adb behaves as it does when driven directly.

use std::path::Path;

use reenact_device::adb::quote;
use reenact_device::{Capability, Device, Error, Input, Options};
use reenact_sim::Case;
use reenact_sim::demo::{self, Demo};
use reenact_sim::phone::Phone;
use reenact_ui::Orientation;

use crate::support::{
    Bench, Form, HOSTILE_TEXTS, Route, assert_same, assert_says, on_both_routes, options, play,
};

on_both_routes!(
    every_planted_crash_comes_through_on_old_and_new_android,
    text_arrives_as_text_or_is_refused_by_name,
    the_keyboard_does_not_take_the_next_tap,
    a_step_costs_two_round_trips_and_no_screenshot,
    settings_are_put_back,
    data_is_cleared_only_with_consent,
    the_app_is_learned_from_the_device,
);

fn every_planted_crash_comes_through_on_old_and_new_android(route: Route) {
    for (api_level, lacks) in [(24, &["dark-theme", "offline"][..]), (33, &[]), (36, &[])] {
        let bench = Bench::new(route, Phone::new(Demo::new()).with_api_level(api_level));
        let (mut device, mut inside) = (bench.open(&options()), Demo::new());
        for crash in demo::crashes().iter().filter(|crash| !lacks.contains(&crash.name())) {
            let seen = play(&mut device, crash.solution());
            assert_same(&seen, &play(&mut inside, crash.solution()), crash.name());
            assert!(crash.is_flaky() || !seen[seen.len() - 1].log().is_empty(), "{}", crash.name());
        }
        assert_eq!(device.supports(Capability::DarkMode), lacks.is_empty());
        device.close().expect("it closes");
        assert_eq!(bench.phone.rejected(), [""; 0]);
    }
}

fn text_arrives_as_text_or_is_refused_by_name(route: Route) {
    let form = Form::new();
    let bench = Bench::new(route, Phone::new(form.clone()));
    let mut device = bench.open(&options());
    device.restart().expect("a restart");
    let long = "0123456789".repeat(90);
    for text in HOSTILE_TEXTS.into_iter().chain([long.as_str(), "short"]) {
        let input = Input::Type { at: Form::FIELD, text: text.to_owned() };
        let seen = device.perform(&input).expect("typing");
        let field = seen.screen().widget(1).expect("the field");
        assert_eq!((field.text(), field.description()), (text, Form::LABEL));
        assert_eq!((form.last_input(), form.last_input()), (Some(input), None));
    }
    for (text, kind) in [("a\nb", "newline"), ("é", "non-ASCII"), ("\0", "control character")] {
        let refusal = device.perform(&Input::Type { at: Form::FIELD, text: text.to_owned() });
        assert!(matches!(refusal, Err(Error::Refused(why)) if why.contains(kind)), "{kind}");
    }
    assert_eq!((form.last_input(), bench.phone.rejected()), (None, Vec::new()));
}

fn the_keyboard_does_not_take_the_next_tap(route: Route) {
    for keep in [false, true] {
        let form = Form::new();
        let bench = Bench::new(route, Phone::new(form.clone()));
        let mut device = bench.open(&options().with_keyboard(keep));
        device.restart().expect("a restart");
        device.perform(&Input::Tap(Form::FIELD)).expect("a tap");
        device.perform(&Input::Tap(Form::BUTTON)).expect("a tap");
        let expected = if keep { &[Form::FIELD][..] } else { &[Form::FIELD, Form::BUTTON] };
        let expected: Vec<_> = expected.iter().copied().map(Input::Tap).collect();
        assert_eq!(*form.inputs.lock().expect("no panic"), expected);
    }
}

fn a_step_costs_two_round_trips_and_no_screenshot(route: Route) {
    let bench = Bench::new(route, Phone::new(Form::new()));
    let mut device = bench.open(&options());
    device.restart().expect("a restart");
    let typing = Input::Type { at: Form::FIELD, text: "a b".to_owned() };
    let turn = Input::Rotate(Orientation::Landscape);
    for input in [Input::Tap(Form::BUTTON), typing, turn, Input::Background, Input::ProcessDeath] {
        let before = bench.phone.scripts().len();
        device.perform(&input).expect("a step");
        assert_eq!(bench.phone.scripts().len() - before, 2, "{input:?}");
    }
    assert!(!bench.phone.scripts().concat().contains("screencap"));
}

fn settings_are_put_back(route: Route) {
    let bench = Bench::demo(route);
    let before = bench.phone.settings();
    let mut device = bench.open(&options());
    device.restart().expect("a restart");
    let turn = Input::Rotate(Orientation::Landscape);
    for input in [turn, Input::DarkMode(true), Input::Offline(true), Input::DenyPermissions] {
        device.perform(&input).expect("a step");
    }
    let during = bench.phone.settings();
    assert!(before.iter().all(|(key, value)| during[key] != *value), "{during:?}");
    drop(device);
    assert_eq!((bench.phone.settings(), bench.phone.files()), (before, Vec::new()));
}

fn data_is_cleared_only_with_consent(route: Route) {
    let bench = Bench::demo(route);
    for consent in [false, true] {
        let ask =
            move |_: &str, app: &reenact_device::App| consent && app.package() == demo::PACKAGE;
        let mut device = bench.open(&options().with_data_cleared_if(ask));
        device.restart().expect("a restart");
        assert_eq!(device.supports(Capability::ClearData), consent);
        assert_eq!(bench.phone.scripts().concat().contains("pm clear"), consent);
    }
}

fn the_app_is_learned_from_the_device(route: Route) {
    let hint = Options::new().with_package_hint(format!("{}.ui.split", demo::PACKAGE));
    assert_eq!(Bench::demo(route).open(&hint).app(), Demo::new().app());

    let old =
        Bench::new(route, Phone::new(Demo::new()).with_api_level(24)).open(&hint).app().clone();
    let launcher = Demo::new().app().launcher().map(str::to_owned);
    assert_eq!(old, Demo::new().app().clone().with_activities(launcher));
}

#[test]
#[ignore = "needs adb"]
fn real_adb_over_the_network_is_never_cut() {
    // It is a phone, not an emulator, and adb reaches it by address.
    let phone = Phone::new(Demo::new()).with_command(&["getprop", "ro.kernel.qemu"], |_| 0);
    let bench = Bench::new(Route::RealAdb, phone);
    let mut device = bench.open(&options());
    assert!(!device.supports(Capability::Offline));
    assert_says(device.perform(&Input::Offline(true)), Error::Refused, "wireless adb link");
}

#[test]
fn landscape_outlasts_the_dump_of_an_upright_activity() {
    let bench = Bench::new(Route::Direct, Phone::new(Form::new()));
    let mut device = bench.open(&options());
    device.restart().unwrap();
    assert_eq!(
        device.perform(&Input::Rotate(Orientation::Landscape)).unwrap().screen().rotation(),
        0
    );
    assert_eq!(bench.phone.settings()["system/user_rotation"], "1");
}

#[test]
fn without_clearing_a_restart_gives_back_the_permissions() {
    let bench = Bench::demo(Route::Direct);
    for options in [options(), options().with_permissions_granted(true)] {
        let mut device = bench.open(&options);
        device.restart().unwrap();
        device.perform(&Input::DenyPermissions).unwrap();
        assert_eq!(bench.phone.settings()["permission/granted"], "false");
        device.restart().unwrap();
        assert_eq!(bench.phone.settings()["permission/granted"], "true");
    }
}

#[test]
#[ignore = "needs mksh"]
fn mksh_which_is_androids_shell_reads_every_script_as_the_stand_in_does() {
    let bench = Bench::demo(Route::Direct);
    let mut device = bench.open(&options());
    demo::crashes().iter().for_each(|crash| drop(play(&mut device, crash.solution())));
    drop(device);
    let mksh = |options: &str, script: &str| {
        let run = std::process::Command::new("mksh").args([options, script]).output().unwrap();
        assert!(run.status.success(), "{script}");
        String::from_utf8(run.stdout).unwrap()
    };
    // `-n` reads a script without running it.
    bench.phone.scripts().iter().for_each(|script| drop(mksh("-nc", script)));
    for text in HOSTILE_TEXTS.map(|text| text.replace("reboot", "false").replace("> x", "")) {
        assert_eq!(mksh("-c", &format!("print -rn -- {}", quote(&text))), text);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn shared_solutions_come_through_adb() {
    let bench = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/bench");
    let mut cases = Case::load_suite(bench.join("suite")).unwrap();
    cases.push(Case::load(bench.join("launch-crash.json")).unwrap());
    for case in cases {
        let bench = Bench::new(Route::Direct, Phone::new(case.device()));
        let mut device = bench.open(&Options::new().with_package(case.device().app().package()));
        let steps = case.solution().unwrap();
        assert!(!device.supports(Capability::ProcessDeath));
        assert_same(&play(&mut device, steps), &play(&mut case.device(), steps), case.name());
    }
}
