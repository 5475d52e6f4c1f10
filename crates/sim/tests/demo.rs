//! The demo app, driven as a device.

use reenact_device::{Device, Input, Observation};
use reenact_sim::demo::{self, Demo, PlantedCrash};
use reenact_ui::{Action, Key, Orientation, PageType, Selector, Step};

fn play(phone: &mut Demo, steps: &[Step]) -> Option<Observation> {
    let mut seen = phone.restart().unwrap();
    for step in steps {
        seen = phone.perform(&Input::for_step(&step.locate(seen.screen())?)?).unwrap();
    }
    Some(seen)
}

/// What the steps print, given a few tries and a moment's wait.
fn raised(phone: &mut Demo, steps: &[Step]) -> String {
    let mut logs = (0..8).filter_map(|_| {
        let seen = play(phone, steps)?;
        Some(seen.log().to_owned() + phone.observe().unwrap().log())
    });
    logs.find(|log| !log.is_empty()).unwrap_or_default()
}

/// The lines of a log without their heads, and without the words that hold ids.
fn essence(log: &str) -> Vec<Vec<&str>> {
    let plain = |word: &&str| word.contains('(') || !word.contains(|c: char| c.is_ascii_digit());
    let lines = log.lines().map(|line| line.split_once(": ").unwrap().1);
    lines.map(|line| line.split([' ', '=']).filter(plain).take(2).collect()).collect()
}

fn planted(name: &str) -> &'static PlantedCrash {
    demo::crashes().iter().find(|crash| crash.name() == name).unwrap()
}

fn tap(label: &str) -> Step {
    Step::on(Action::Tap, Selector::by_label(label))
}

#[test]
fn every_solution_raises_its_crash_with_other_ids() {
    for crash in demo::crashes() {
        let log = raised(&mut Demo::new(), crash.solution());
        assert_eq!(essence(&log), essence(crash.trace()), "{}", crash.name());
        assert_ne!(log, crash.trace());
    }
}

#[test]
fn no_step_of_a_solution_can_be_left_out() {
    for crash in demo::crashes() {
        for skipped in 0..crash.solution().len() {
            let mut steps = crash.solution().to_vec();
            steps.remove(skipped);
            let log = raised(&mut Demo::new(), &steps);
            assert_ne!(essence(&log), essence(crash.trace()), "{} {skipped}", crash.name());
        }
    }
}

#[test]
fn the_sound_build_plays_every_solution_to_its_end() {
    for crash in demo::crashes() {
        let mut phone = Demo::sound();
        assert!(play(&mut phone, crash.solution()).is_some(), "{}", crash.name());
        assert_eq!(raised(&mut phone, crash.solution()), "");
    }
}

#[test]
fn solutions_carry_over_to_other_displays_and_to_landscape() {
    let rotate = Step::new(Action::Rotate { orientation: Orientation::Landscape });
    for crash in demo::crashes().iter().filter(|c| !["list-row", "rotation"].contains(&c.name())) {
        for (width, height) in [(480, 800), (1600, 2560), (1000, 1000)] {
            let log = raised(&mut Demo::new().with_size(width, height), crash.solution());
            assert_eq!(essence(&log), essence(crash.trace()), "{} {width}", crash.name());
        }
        let steps = [std::slice::from_ref(&rotate), crash.solution()].concat();
        assert_eq!(essence(&raised(&mut Demo::new(), &steps)), essence(crash.trace()));
    }
}

#[test]
fn the_flaky_crash_comes_about_half_the_time() {
    let (mut phone, steps) = (Demo::new(), planted("flaky").solution());
    let hits = (0..100).filter(|_| !play(&mut phone, steps).unwrap().log().is_empty()).count();
    assert!((35..=65).contains(&hits), "{hits}");
}

#[test]
fn the_late_crash_is_seen_once_by_the_next_observation() {
    let mut phone = Demo::new();
    assert_eq!(play(&mut phone, planted("late").solution()).unwrap().log(), "");
    assert!(phone.observe().unwrap().log().contains("CalledFromWrongThread"));
    let after = phone.perform(&Input::Background).unwrap();
    assert_eq!((after.log(), after.screen().package()), ("", Some("com.android.launcher3")));
}

#[test]
fn menus_and_dialogs_are_shaped_as_real_ones() {
    let steps = demo::crashes()[0].solution();
    let page = |count: usize| play(&mut Demo::new(), &steps[..count]).unwrap().screen().page_type();
    assert_eq!([2, 3, 4].map(page), [PageType::General, PageType::Menu, PageType::Dialog]);
}

#[test]
fn back_on_the_first_screen_leaves_the_app() {
    let back = Step::new(Action::Key { key: Key::BACK });
    let package = |steps: &[Step]| {
        play(&mut Demo::new(), steps).unwrap().screen().package().unwrap().to_owned()
    };
    assert_eq!(package(&[tap("History"), back.clone()]), demo::PACKAGE);
    assert_eq!(package(&[back]), "com.android.launcher3");
}

#[test]
fn a_saved_bill_is_counted_with_its_tip() {
    let enter = |id, text| Step::on(Action::type_text(text), Selector::by_id(id));
    let steps = [
        tap("Split a bill"),
        enter("amount", "1000"),
        tap("Next"),
        enter("bill_title", "Rent"),
        tap("Save"),
        tap("History"),
    ];
    let seen = play(&mut Demo::new(), &steps).unwrap();
    let texts: Vec<_> = seen.screen().widgets().map(|widget| widget.text()).collect();
    assert!(["25 bills", "Rent", "$1,150.00"].iter().all(|text| texts.contains(text)), "{texts:?}");
}

#[test]
fn the_traced_calls_that_throw_are_the_frames_that_the_crash_prints() {
    let is_written = |class: &str| !class.contains("$$ExternalSynthetic");
    for planted in demo::crashes().iter().filter(|it| !it.is_flaky()) {
        let crash = reenact_crash::parse(planted.trace()).unwrap().remove(0);
        if crash.kind() != reenact_crash::Kind::Java {
            continue;
        }
        let mut phone = Demo::new();
        let mut seen = phone.restart_traced().unwrap();
        for step in planted.solution() {
            let step = step.locate(seen.screen()).unwrap();
            seen = phone.perform(&Input::for_step(&step).unwrap()).unwrap();
        }
        let mut trace = Vec::new();
        phone.take_trace(&mut trace).unwrap();
        let profile = reenact_profile::Reader::new().with_namespace(demo::PACKAGE).read(&trace[..]);
        let profile = profile.unwrap();
        let thrown = profile.calls().rfind(|call| call.threw()).unwrap().stack();
        let thrown = thrown.map(|call| (call.method().class(), call.method().name()));
        let printed = crash.app_frames(None).into_iter().map(|it| (it.class(), it.method()));
        assert_eq!(
            thrown.filter(|(class, _)| is_written(class)).collect::<Vec<_>>(),
            printed.filter(|(class, _)| is_written(class)).collect::<Vec<_>>(),
        );
    }
}
