//! What holds for any events and any gestures.
#![cfg(test)]

use std::time::Duration;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use reenact_getevent::write::{self, Style};
use reenact_getevent::*;

fn phone(protocol: Protocol, scale: u16) -> [Capabilities; 2] {
    let keys = Capabilities::new("keys").with_node(1).with_code(Code::new(EventType::KEY, 158));
    [keys, Capabilities::touchscreen(protocol, 1080 * scale, 1920 * scale).with_node(2)]
}

fn gestures() -> impl Strategy<Value = Vec<Gesture>> {
    let one = (0..8usize, 400..600, 500..1400, 0..4usize, 50..300u64, 1_500_000..3_000_000u64);
    prop::collection::vec(one, 1..6).prop_map(|specs| {
        let mut clock = 0;
        let make = |(kind, x, y, way, ms, gap): (usize, i32, i32, usize, u64, u64)| {
            let (from, time) = (Point::new(x, y), Duration::from_millis(ms));
            let (right, down) = [(300, 9), (-300, 9), (9, 300), (9, -300)][way];
            let to = Point::new(x + right, y + down);
            clock += gap;
            let gesture = match kind {
                0 => Gesture::tap(from),
                1 => Gesture::double_tap(from),
                2 => Gesture::long_press(from, Duration::from_millis(400) + time),
                3 => Gesture::swipe(from, to, time),
                4 => Gesture::drag(from, to, time),
                5 => Gesture::pinch(from, [100, 700][way % 2], 400, time),
                6 => Gesture::swipe(from, to, time).with_finger(120, 120),
                _ => Gesture::key(Code::new(EventType::KEY, 158), time),
            };
            gesture.at(clock)
        };
        specs.into_iter().map(make).collect()
    })
}

fn outline(gestures: &[Gesture]) -> Vec<(Kind, usize, u64)> {
    let length = |it: &Gesture| it.end_us().unwrap() - it.start_us().unwrap();
    gestures.iter().map(|it| (it.kind(), it.fingers(), length(it))).collect()
}

fn seen(program: &Program) -> Vec<Gesture> {
    Recognizer::new(program.devices()).recognize(program.events())
}

fn reread(write: impl FnOnce(&mut Vec<u8>) -> std::io::Result<()>) -> Recording {
    let mut bytes = Vec::new();
    write(&mut bytes).unwrap();
    Recording::read(&bytes[..]).unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn write_then_parse_is_the_identity(
        rows in prop::collection::vec((1..3_000_000u64, 0..6u16, 1..0x300u16, prop_oneof![0..3, any::<i32>()]), 1..60),
    ) {
        let mut clock = 0;
        let bare: Vec<_> = rows.iter().map(|&(gap, family, code, value)| {
            clock += gap;
            Event::new(Code::new(EventType(family), code), value).at(clock)
        }).collect();
        let named: Vec<_> = bare.iter().map(|event| event.on(Some(11))).collect();
        let untimed: Vec<_> = bare.iter().map(|event| Event::new(event.code, event.value)).collect();
        let devices = phone(Protocol::B, 1);
        for style in [Style::Hex, Style::Labels, Style::Legacy] {
            for events in [&bare, &named, &untimed] {
                let read = reread(|out| {
                    write::listing(&mut *out, &devices, style)?;
                    write::getevent(out, events, style)
                });
                assert_eq!(read, Recording::new(devices.to_vec(), events.clone()));
            }
        }
        for size in [RecordSize::Bytes16, RecordSize::Bytes24] {
            assert_eq!(reread(|out| write::binary(out, &bare, size)).events(), bare);
        }
        let screen = Capabilities::touchscreen(Protocol::A, 800, 480);
        assert_eq!(reread(|out| write::evemu(out, &screen, &bare)), Recording::new(vec![screen], bare));
        let program = Program::compile(&Recording::new(devices.to_vec(), named)).unwrap();
        assert_eq!(reread(|out| write::reran(out, &program)).events(), program.events());
    }

    #[test]
    fn gestures_survive_synthesis_warping_and_retargeting(gestures in gestures(), turns in 0..4u8) {
        for from in [Protocol::A, Protocol::B] {
            let program = Program::synthesize(&gestures, &phone(from, 1), None).unwrap();
            assert_eq!(outline(&seen(&program)), outline(&gestures));
            let warped = program.warp(Warp::cap(Duration::ZERO));
            assert!(warped.duration() < program.duration());
            for to in [Protocol::A, Protocol::B] {
                assert_eq!(outline(&seen(&warped.retarget(&phone(to, 3)).unwrap())), outline(&gestures));
            }
            #[cfg(feature = "serde")]
            assert_eq!(Program::parse(program.to_json().unwrap()).unwrap(), program);

            let display = Display::new(2000, 2000).with_rotation(Rotation::from_quarter_turns(turns));
            let turned = Program::synthesize(&gestures, &phone(from, 3), Some(display)).unwrap();
            let found = Recognizer::new(turned.devices()).with_display(display).recognize(turned.events());
            assert_eq!(outline(&found), outline(&gestures));
        }
    }

    #[test]
    fn release_lifts_everything_wherever_playing_stops(gestures in gestures(), cut: prop::sample::Index) {
        for protocol in [Protocol::A, Protocol::B] {
            let program = Program::synthesize(&gestures, &phone(protocol, 1), None).unwrap();
            let mut recognizer = Recognizer::new(&[]);
            let played = &program.events()[..cut.index(program.events().len())];
            played.iter().chain(&program.release()).for_each(|&event| recognizer.push(event));
            assert!(recognizer.is_idle());
        }
    }

    #[test]
    fn uinput_commands_carry_every_event(gestures in gestures()) {
        let program = Program::synthesize(&gestures, &phone(Protocol::B, 1), None).unwrap();
        let mut json = Vec::new();
        write::uinput_json(&mut json, &program, Duration::ZERO).unwrap();
        let commands = serde_json::Deserializer::from_slice(&json).into_iter::<serde_json::Value>();
        let numbers: usize = commands.map(|it| it.unwrap()["events"].as_array().map_or(0, Vec::len)).sum();
        assert_eq!(numbers, 3 * program.events().len());
    }
}
