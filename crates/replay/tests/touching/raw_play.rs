//! Choosing a route, and what each sends.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::Duration;

use reenact_device::Options;
use reenact_device::adb::AdbDevice;
use reenact_getevent::{
    Capabilities, Code, Event, EventType, Gesture, Kind, Point, Program, Protocol, Recognizer,
    Recording,
};
use reenact_replay::touch::{Player, Route};
use reenact_replay::{Error, Observer, Script, Session, Verdict};
use reenact_sim::demo::{self, Demo};
use reenact_sim::phone::Phone;
use reenact_ui::{Action, Selector, Step, Zoom};
use serde::Deserialize;

use crate::support::{keeping_files, key, phone, program, shell};

const BOTH: &[&str] = &["/dev/uinput", "/dev/input/event9"];
const QUICK: Duration = Duration::from_millis(96);

fn tap() -> Program {
    program(&[Gesture::tap(Point::new(540, 960))])
}

#[test]
fn routes_are_probed_and_a_closed_one_is_refused() {
    let cases: [(&[&str], &[Route]); 3] = [
        (BOTH, &[Route::Uinput, Route::Raw, Route::Input]),
        (&["/dev/input/event9"], &[Route::Raw, Route::Input]),
        (&[], &[Route::Input]),
    ];
    for (writable, routes) in cases {
        let phone = keeping_files(phone(Demo::new(), writable)).0.start();
        let player = Player::probe(shell(&phone)).unwrap();
        assert_eq!(player.routes(), routes);
        assert_eq!(player.play(&tap(), Route::Raw, &()).is_ok(), routes.contains(&Route::Raw));
        assert_eq!((phone.files(), phone.rejected()), (vec![], vec![]));
    }
}

#[test]
fn a_log_is_fitted_to_the_phone() {
    let (phone, files) = keeping_files(phone(Demo::new(), BOTH));
    let phone = phone.start();
    let player = Player::probe(shell(&phone)).unwrap();
    let played = |program: &Program, route| {
        player.play(program, route, &()).unwrap();
        files.lock().unwrap().pop().unwrap()
    };
    // The middle of another screen, in another protocol, is 0x800 here.
    let other = [Capabilities::touchscreen(Protocol::A, 1001, 1001).with_node(3)];
    let foreign = Program::synthesize(&[Gesture::tap(Point::new(500, 500))], &other, None).unwrap();
    let script = played(&foreign, Route::Raw);
    assert!(script.contains(r"$z\x03\x00\x35\x00\x00\x08\x00\x00"), "{script}");
    assert!(script.contains("/dev/input/event9") && !script.contains("event3"));

    // A bare log that stops in mid-touch gets the phone's ranges, and a lift.
    let bare = "[1.0] 0003 0039 00000001\n[1.0] 0003 0035 00000010\n[1.0] 0000 0000 00000000\n";
    let bare = Program::compile(&Recording::read(bare.as_bytes()).unwrap()).unwrap();
    let commands = played(&bare, Route::Uinput);
    assert!(commands.contains(r#""maximum":4095"#) && commands.contains("3,57,-1"), "{commands}");
}

#[test]
fn input_commands_are_the_last_resort_and_refuse_a_pinch_beforehand() {
    let phone = phone(Demo::new(), &[]).start();
    let player = Player::probe(shell(&phone)).unwrap();
    let inputs =
        || phone.scripts().into_iter().filter(|it| it.starts_with("input")).collect::<Vec<_>>();
    let (top, low) = (Point::new(100, 200), Point::new(100, 900));
    let pinch = [Gesture::tap(top), Gesture::pinch(low, 20, 190, QUICK).at(500_000)];
    let refusal = player.play(&program(&pinch), Route::Input, &()).unwrap_err();
    assert!(refusal.to_string().starts_with("gesture 2 is a pinch"), "{refusal}");
    assert_eq!(inputs(), [""; 0]);

    let back = Gesture::key(key("KEY_BACK"), QUICK).at(300_000);
    let gestures = [Gesture::tap(top), Gesture::swipe(low, top, QUICK).at(100_000), back];
    player.play(&program(&gestures), Route::Input, &()).unwrap();
    assert_eq!(
        inputs(),
        ["input tap 100 200", "input swipe 100 900 100 200 104", "input keyevent 4"]
    );
}

struct Once(Arc<AtomicBool>);

impl Observer for Once {
    fn cancelled(&self) -> bool {
        self.0.load(SeqCst)
    }
}

#[test]
fn an_interrupt_tells_the_script_on_the_phone_to_stop() {
    let [started, told] = [(); 2].map(|()| Arc::new(AtomicBool::new(false)));
    let (has_started, was_told) = (Arc::clone(&started), Arc::clone(&told));
    let phone = phone(Demo::new(), BOTH).with_command(&["exec", "sh"], move |call| {
        has_started.store(true, SeqCst);
        was_told.store(call.read().is_some_and(|line| line == b"\n"), SeqCst);
        1
    });
    let phone = phone.start();
    let played = Player::probe(shell(&phone)).unwrap().play(&tap(), Route::Raw, &Once(started));
    assert!(matches!(played, Err(Error::Interrupted)) && told.load(SeqCst));
    assert_eq!(phone.files(), [""; 0]);
}

#[test]
fn a_pinch_step_takes_the_uinput_tool_and_is_refused_without_it() {
    let zoom = Step::on(Action::Pinch { zoom: Zoom::In }, Selector::by_id("container"));
    let replay = |phone: Phone| {
        let phone = phone.start();
        let device =
            AdbDevice::open(shell(&phone), &Options::new().with_package(demo::PACKAGE)).unwrap();
        let mut session = Session::new(device).with_patience(Duration::ZERO);
        session.replay(&Script::new(demo::PACKAGE, vec![zoom.clone()]), &()).unwrap()
    };
    let old = replay(phone(Demo::new(), &[]).with_command(&["which"], |_| 1));
    assert!(old.failure().unwrap().1.contains("Android 12"));

    let (sender, heard) = std::sync::mpsc::channel();
    let new = replay(phone(Demo::new(), BOTH).with_command(&["uinput", "-"], move |call| {
        sender.send(std::iter::from_fn(|| call.read()).flatten().collect::<Vec<u8>>()).unwrap();
        0
    }));
    assert_eq!(new.verdict(), Verdict::NoCrash);
    let commands = String::from_utf8(heard.recv().unwrap()).unwrap();
    let numbers = commands.lines().flat_map(|line| {
        let command: serde_json::Value = serde_json::from_str(line).unwrap();
        Vec::<i32>::deserialize(&command["events"]).unwrap_or_default()
    });
    let event = |it: &[i32]| Event::new(Code::new(EventType(it[0] as u16), it[1] as u16), it[2]);
    let events: Vec<_> = numbers.collect::<Vec<_>>().chunks(3).map(event).collect();
    let gestures = Recognizer::new(&[]).recognize(&events);
    assert!(gestures.iter().map(Gesture::kind).eq([Kind::PinchOut]), "{gestures:?}");
}
