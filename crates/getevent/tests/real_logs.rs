//! Logs of real devices, from the `shared` folder beside the checkout.
#![cfg(test)]

use std::fs;
use std::path::Path;
use std::time::Duration;

use reenact_getevent::{Direction, Kind, Program, Protocol, Recognizer, Recording, Warp, write};

fn bytes(name: &str) -> Vec<u8> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/data/getevent");
    fs::read(folder.join(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
}

fn read(name: &str) -> Recording {
    Recording::read(&bytes(name)[..]).unwrap_or_else(|error| panic!("{name}: {error}"))
}

/// Each file with its expected counts.
fn rows() -> Vec<(String, String)> {
    let table = String::from_utf8(bytes("EXPECTED.tsv")).unwrap();
    let rows = table.lines().skip(1).map(|row| row.split_once('\t').unwrap());
    let rows: Vec<_> = rows.map(|(name, counts)| (name.to_owned(), counts.to_owned())).collect();
    assert!(!rows.is_empty());
    rows
}

#[test]
#[ignore = "needs ../shared"]
fn shared_logs_have_the_expected_counts() {
    for (name, expected) in rows() {
        let recording = read(&name);
        let mut recognizer = Recognizer::new(recording.devices());
        recognizer.recognize(recording.events());
        let it = recognizer.summary();
        let protocol = match it.protocol {
            Some(Protocol::A) => "A",
            Some(Protocol::B) => "B",
            Some(Protocol::Single) => "single",
            None => "none",
        };
        let contacts = format!("{}\t{}\t{}", it.contacts_down, it.contacts_up, it.max_fingers);
        assert_eq!(
            format!("{}\t{}\t{protocol}\t{contacts}", it.events, it.frames),
            expected,
            "{name}"
        );
    }
}

#[test]
#[ignore = "needs ../shared"]
fn shared_logs_compile_as_rerans_translator_does() {
    for (log, script) in [
        ("nexus7.getevent", "nexus7.translated"),
        ("two-devices.sorted", "two-devices.translated"),
        ("two-devices.getevent", "two-devices.translated"),
        ("mouse.translated", "mouse.translated"),
    ] {
        let mut written = Vec::new();
        let program = Program::compile(&read(&format!("reran/{log}.txt"))).unwrap();
        write::reran(&mut written, &program).unwrap();
        let [written, expected] = [written, bytes(&format!("reran/{script}.txt"))]
            .map(|text| String::from_utf8(text).unwrap());
        assert!(written.lines().eq(expected.lines()), "{log}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn shared_logs_show_the_gestures_in_their_names() {
    let found = |name| {
        let recording = read(name);
        let gestures = Recognizer::new(recording.devices()).recognize(recording.events());
        gestures.iter().map(|it| (it.kind(), it.fingers())).collect::<Vec<_>>()
    };
    for name in ["lt-a-phone-three-touches.txt", "lt-single-emulator-three-touches.txt"] {
        assert_eq!(found(name), [(Kind::Tap, 1); 3], "{name}");
    }
    let mixed = found("lt-a-tablet-drag-tap-tap.txt");
    assert!(
        matches!(mixed[..], [(Kind::Swipe(_), 1), (Kind::Tap, 1), (Kind::Tap, 1)]),
        "{mixed:?}"
    );
    let scroll = found("evemu/ep0430m09-2-finger-scroll.events");
    assert!(
        matches!(scroll[..], [(Kind::Swipe(Direction::Up | Direction::Down), 2)]),
        "{scroll:?}"
    );
    let four = found("evemu/atmel-4-finger-drag.events");
    assert!(matches!(four[..], [(Kind::Swipe(_), 4)]), "{four:?}");
}

#[test]
#[ignore = "needs ../shared"]
fn shared_logs_keep_their_gestures_when_warped() {
    let gestures = |program: &Program| {
        let found = Recognizer::new(program.devices()).recognize(program.events());
        found.into_iter().map(|gesture| gesture.at(0)).collect::<Vec<_>>()
    };
    for (name, _) in rows().iter().filter(|(_, counts)| !counts.starts_with('0')) {
        let recording = read(name);
        let program =
            Program::compile(&recording).or_else(|_| Program::compile_untimed(&recording));
        let program = program.unwrap();
        assert!(gestures(&program.warp(Warp::cap(Duration::ZERO))) == gestures(&program), "{name}");
        assert!(!program.lifted().ends_held(), "{name}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn shared_listings_give_their_touchscreens() {
    for (name, protocol, x, y) in [
        ("caps/i-himax.txt", Protocol::B, 719, 1599),
        ("caps/p-himax.txt", Protocol::B, 719, 1599),
        ("caps/p-3m.txt", Protocol::B, 32767, 32767),
        ("caps/lp-moto-g3-pasted.txt", Protocol::A, 1080, 1920),
        ("evemu/atmel.desc", Protocol::B, 799, 479),
    ] {
        let recording = read(name);
        let screen = reenact_getevent::Capabilities::find_touchscreen(recording.devices()).unwrap();
        let ends = screen.position_axes().unwrap().map(|axis| axis.max);
        assert_eq!((screen.protocol(), ends), (Some(protocol), [x, y]), "{name}");
    }
}
