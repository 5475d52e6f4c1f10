//! From raw touches to a traced scenario.

use std::time::Duration;

use reenact_getevent::{Capabilities, Gesture, Point, Program, Protocol, Recording};
use reenact_replay::{Secrets, Session, Verdict};
use reenact_scenario::{Description, Error, Scenario};
use reenact_sim::demo::{self, Demo};
use reenact_ui::{Action, Step};

use crate::support::tap;

/// A touch a second: on each label in turn, or for a number that many on the keyboard.
fn touches(labels: &[&str]) -> Recording {
    let (mut session, mut points) = (Session::new(Demo::sound()), Vec::new());
    session.restart().unwrap();
    for label in labels {
        if let Ok(count) = label.parse() {
            points.extend(std::iter::repeat_n(Point::new(500, 1700), count));
            continue;
        }
        let step = tap(label).locate(session.screen()).unwrap();
        points.extend(step.point().map(|at| Point::new(at.x, at.y)));
        session.perform(&step).unwrap();
    }
    let gestures: Vec<_> =
        (0..).zip(points).map(|(n, at)| Gesture::tap(at).at(n * 1_000_000)).collect();
    let screen = [Capabilities::touchscreen(Protocol::B, 1080, 1920)];
    Program::synthesize(&gestures, &screen, None).unwrap().into()
}

fn lift(labels: &[&str], text: Option<&str>) -> Result<Scenario, Error> {
    let told = text.map(|text| Description::parse(text).unwrap());
    let scenario = Scenario::from_recording(demo::PACKAGE, &touches(labels), None, told)?;
    scenario.capture(&mut Session::new(Demo::sound()), &())
}

#[test]
fn sentences_events_and_calls_are_linked_step_by_step() {
    let text =
        "I touched the “History” button. I touched the “Search” text field. I typed “ski” in it.";
    let scenario = lift(&["History", "Search", "3"], Some(text)).unwrap();
    let (script, profile) = (scenario.script(), scenario.profile());
    assert_eq!(script.steps()[1].description(), "I typed “ski” in it (Type “ski” into “Search”)");
    assert_eq!(script.steps()[1].action(), &Action::type_text("ski"));
    let typing = script.event_times(1).unwrap();
    assert!(typing.start < Duration::from_secs(1) && typing.end > Duration::from_secs(4));
    let watcher = profile.calls().find(|call| call.method().name() == "afterTextChanged");
    assert_eq!(watcher.unwrap().step(), Some(1));
    assert_eq!(scenario.app_version(), Some("2.4.0"));

    let replay = Session::new(Demo::sound().with_size(720, 1280)).replay(script, &()).unwrap();
    assert_eq!(replay.verdict(), Verdict::NoCrash);
}

#[test]
fn a_typed_character_is_one_gesture() {
    let text = |typed| format!("Tap “History”\nTap “Search”\nType “{typed}”");
    let mismatch =
        |typed| lift(&["History", "Search", "3"], Some(&text(typed))).unwrap_err().to_string();
    assert!(
        mismatch("skis")
            .ends_with("line 3 says: Type “skis”\n  the recording has no more gestures")
    );
    assert!(
        mismatch("sk").contains("no more actions\n  gesture 5 is: Tap the screen at 500, 1700")
    );
    // The third touch was Shift.
    assert!(lift(&["History", "Search", "3"], Some(&text("Sk"))).is_ok());
}

#[test]
fn with_no_description_one_is_written_from_the_widgets() {
    let scenario = lift(&["History", "Pizza night"], None).unwrap();
    assert_eq!(scenario.description().text(), "1. Tap “History”\n2. Tap “Pizza night”\n");
    assert_eq!(scenario.title(), "History > Pizza night");
}

#[test]
fn a_password_in_a_bare_log_becomes_a_secret() {
    let text = "Tap “Account”, tap “Password” and type “hunter2”";
    let scenario = lift(&["Account", "Password", "7"], Some(text)).unwrap();
    assert!(!format!("{scenario:?}").contains("hunter2") && scenario.script().events().is_none());
    let mut session =
        Session::new(Demo::sound()).with_secrets(Secrets::new().with("password", "x"));
    assert_eq!(session.replay(scenario.script(), &()).unwrap().verdict(), Verdict::NoCrash);
}

#[test]
fn what_the_touches_do_not_settle_is_refused() {
    let wrong = lift(&["History"], Some("Tap “Delete account”")).unwrap_err().to_string();
    assert!(wrong.ends_with("step 1 is: Tap “History”"), "{wrong}");
    let text = "Tap “Account”\nTap “Email”\nType “a@b”\nTap “Password”\nType “Abc”";
    let doubt = lift(&["Account", "Email", "3", "Password", "4"], Some(text)).unwrap_err();
    assert!(doubt.to_string().contains("spare touches"), "{doubt}");
}

#[test]
fn a_known_secret_is_hidden_wherever_it_was_written() {
    let secret =
        Step::on(Action::type_secret("password"), reenact_ui::Selector::by_label("Password"));
    let mut session =
        Session::new(Demo::sound()).with_secrets(Secrets::new().with("password", "hunter2"));
    let told =
        Description::parse("Tap “Account” to use hunter2\nType the password hunter2").unwrap();
    let scenario =
        Scenario::new(session.script(vec![tap("Account"), secret])).with_description(told);
    let captured = scenario.unwrap().with_title("With hunter2").capture(&mut session, &()).unwrap();
    assert!(!format!("{captured:?}").contains("hunter2"));
}

#[test]
fn a_crash_that_is_fixed_is_forgotten() {
    let mut faulty = Session::new(Demo::new());
    let script = faulty.script(demo::crashes()[1].solution().to_vec());
    let before = Scenario::new(script).capture(&mut faulty, &()).unwrap();
    let after = before.clone().capture(&mut Session::new(Demo::sound()), &()).unwrap();
    assert!(before.script().crash().is_some() && after.script().crash().is_none());
}

#[test]
fn a_replay_that_does_not_get_through_is_refused() {
    let stop = |steps: Vec<Step>| {
        let mut session = Session::new(Demo::new());
        Scenario::new(session.script(steps)).capture(&mut session, &()).unwrap_err().to_string()
    };
    assert!(stop(vec![tap("History"), tap("Nothing")]).starts_with("the replay stopped at step 2"));
    let past_a_crash = [demo::crashes()[1].solution(), &[tap("History")]].concat();
    assert!(stop(past_a_crash).contains("step 4 (Tap “History”): the app had crashed"));
}
