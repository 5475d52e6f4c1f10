//! Logs as kernels, shells and vendors really write them, and the less travelled ways back.

use std::time::Duration;

use reenact_getevent::{
    Capabilities, Code, Direction, Display, Doubt, Error, Gesture, Kind, Point, Program, Protocol,
    Reader, Recognizer, Recording, Rotation, write,
};

const TAP: &str = "\
[ 1.000000] /dev/input/event1: 0003 0039 00000001
[ 1.000000] /dev/input/event1: 0003 0035 00000064
[ 1.000000] /dev/input/event1: 0003 0036 000000c8
[ 1.000000] /dev/input/event1: 0000 0000 00000000
[ 1.050000] /dev/input/event1: 0003 0039 ffffffff
[ 1.050000] /dev/input/event1: 0000 0000 00000000
";
const TIME: Duration = Duration::from_millis(200);

fn read(log: impl AsRef<[u8]>) -> Recording {
    Recording::read(log.as_ref()).unwrap()
}

fn gestures(recording: &Recording) -> Vec<Gesture> {
    Recognizer::new(recording.devices()).recognize(recording.events())
}

#[test]
fn the_frame_after_syn_dropped_is_discarded() {
    let torn = "\
[ 1.020000] /dev/input/event1: 0000 0003 00000000
[ 1.020000] /dev/input/event1: 0003 0035 00000384
[ 1.020000] /dev/input/event1: 0001 009e 00000001
[ 1.020000] /dev/input/event1: 0000 0000 00000000
[ 1.050000]";
    let [tap] = &gestures(&read(TAP.replacen("[ 1.050000]", torn, 1)))[..] else { panic!() };
    assert_eq!((tap.kind(), tap.doubts()), (Kind::Touch, &[Doubt::Dropped][..]));
    assert_eq!(tap.strokes()[0].end(), Point::new(100, 200));
}

#[test]
fn a_lift_that_was_dropped_does_not_join_two_touches() {
    let down: String = TAP.split_inclusive('\n').take(4).collect();
    let lost = "[ 1.5] /dev/input/event1: 0000 0003 00000000\n[ 1.5] /dev/input/event1: 0000 0000 00000000\n";
    let second = TAP.replace("[ 1.", "[ 9.").replace("00000001", "00000002").replace("064", "384");
    let found = gestures(&read(down + lost + &second));
    let places: Vec<_> = found.iter().map(|it| (it.strokes()[0].end().x, it.start_us())).collect();
    assert_eq!(places, [(100, Some(1_000_000)), (900, Some(9_000_000))]);
    assert_eq!((found[0].doubts(), found[1].kind()), (&[Doubt::Dropped][..], Kind::Tap));
}

#[test]
fn utf16_reads_as_utf8_does() {
    let windows = TAP.replace('\n', "\r\n");
    for text in [format!("\u{feff}{windows}"), windows] {
        for order in [u16::to_le_bytes, u16::to_be_bytes] {
            assert_eq!(read(text.encode_utf16().flat_map(order).collect::<Vec<_>>()), read(TAP));
        }
    }
}

#[test]
fn a_prompt_glued_to_an_event_costs_nothing() {
    let untimed = TAP.replace("[ 1.000000] ", "").replace("[ 1.050000] ", "");
    let bare = untimed.replace("/dev/input/event1: ", "");
    let prompts =
        ["generic_x86:/ $ ", "130|root@hero:/ # ", r"PS C:\Users\me> ", "[me@box ~]$ ", "^C"];
    for log in [TAP, &untimed, &bare] {
        for prompt in prompts {
            assert_eq!(read(format!("{prompt}{log}")), read(log), "{prompt}{log}");
            assert_eq!(
                read(format!("{}{prompt}", log.replace("0\n", "0\r\n"))),
                read(log),
                "{prompt}"
            );
        }
    }
    assert_eq!(read(format!("{}^Cgeneric_x86:/ $ ", TAP.trim_end())), read(TAP));
}

#[test]
fn vendor_codes_stay_numbers_and_vendor_labels_are_reported() {
    let vendor = "[ 1.000000] /dev/input/event1: EV_ABS ABS_MT_PALM 00000001\n\
                  [ 1.000000] /dev/input/event1: EV_KEY KEY_WINK DOWN\n\
                  [ 1.000000] /dev/input/event1: EV_ABS 003e 00000007\n";
    let log = format!("{vendor}{TAP}");
    let mut reader = Reader::new(log.as_bytes()).unwrap();
    let recording = Recording::collect(&mut reader, Err).unwrap();
    assert_eq!(reader.unknown_labels().collect::<Vec<_>>(), ["ABS_MT_PALM", "KEY_WINK"]);
    let numbers: Vec<_> = recording.events()[..3].iter().map(|it| it.code.number()).collect();
    assert_eq!(numbers, [Code::UNKNOWN_NUMBER, Code::UNKNOWN_NUMBER, 0x3e]);
    assert_eq!(gestures(&recording), gestures(&read(TAP)));
}

#[test]
fn rotation_turns_places_and_directions() {
    let screen = [Capabilities::touchscreen(Protocol::B, 2000, 4000)];
    let upright = Display::new(1000, 2000);
    let swipe = Gesture::swipe(Point::new(100, 1500), Point::new(100, 300), TIME);
    let program = Program::synthesize(&[swipe], &screen, Some(upright)).unwrap();
    for (rotation, direction, start) in [
        (Rotation::Natural, Direction::Up, Point::new(100, 1500)),
        (Rotation::Left, Direction::Left, Point::new(1500, 899)),
        (Rotation::UpsideDown, Direction::Down, Point::new(899, 499)),
        (Rotation::Right, Direction::Right, Point::new(499, 100)),
    ] {
        let display = upright.with_rotation(rotation);
        let found = Recognizer::new(&screen).with_display(display).recognize(program.events());
        assert_eq!(
            (found[0].kind(), found[0].strokes()[0].start()),
            (Kind::Swipe(direction), start)
        );
        assert_eq!(Program::synthesize(&found, &screen, Some(display)).unwrap(), program);
    }
}

#[test]
fn a_single_touch_screen_takes_one_finger_and_refuses_two() {
    let screen = [Capabilities::touchscreen(Protocol::Single, 1080, 1920)];
    let (a, b) = (Point::new(300, 300), Point::new(900, 300));
    let made = [
        Gesture::double_tap(a),
        Gesture::drag(a, b, TIME).at(1_000_000),
        Gesture::tap(b).at(4_000_000),
    ];
    let program = Program::synthesize(&made, &screen, None).unwrap();
    let allowed = [Code::ABS_X, Code::ABS_Y, Code::BTN_TOUCH, Code::SYN_REPORT];
    assert!(program.events().iter().all(|event| allowed.contains(&event.code)));
    let found = Recognizer::new(&screen).recognize(program.events());
    assert!(found.iter().map(Gesture::kind).eq(made.iter().map(Gesture::kind)), "{found:?}");
    let pinch = Program::synthesize(&[Gesture::pinch(a, 100, 400, TIME)], &screen, None);
    assert!(matches!(pinch, Err(Error::TooManyFingers { needed: 2, available: 1 })));
}

#[test]
fn uinput_evemu_describes_one_device_and_counts_whole_milliseconds() {
    let screen = [Capabilities::touchscreen(Protocol::B, 1080, 1920).with_node(1)];
    let written = |recording: Recording| {
        let mut out = Vec::new();
        write::uinput_evemu(&mut out, &Program::compile(&recording)?).map(|()| out)
    };
    let back =
        read(written(read(TAP.replace("1.050000", "1.050600")).with_devices(&screen)).unwrap());
    assert_eq!(back.devices()[0].position_axes(), screen[0].position_axes());
    let tap = &gestures(&back)[0];
    assert_eq!((tap.kind(), tap.start_us(), tap.end_us()), (Kind::Tap, Some(0), Some(51_000)));

    assert!(matches!(written(read(TAP)), Err(Error::NoRanges)));
    let two = read(format!("{TAP}[ 2.0] /dev/input/event2: 0001 009e 00000001\n"));
    assert!(matches!(written(two.with_devices(&screen)), Err(Error::SeveralDevices(2))));
}

#[test]
fn input_past_the_limit_on_devices_is_refused() {
    let line = |node| format!("/dev/input/event{node}: 0001 009e 00000001\n");
    let read = |nodes| Recording::read((0..nodes).map(line).collect::<String>().as_bytes());
    assert_eq!(read(256).unwrap().events().len(), 256);
    assert_eq!(read(257).unwrap_err().to_string(), "more than the limit of 256 devices");
}

#[test]
fn a_warp_is_read_from_text() {
    use reenact_getevent::Warp;
    let half = Warp::cap(std::time::Duration::from_millis(500));
    for (text, warp) in [("500ms", half), (" 0.5 s", half), ("4x", Warp::speed(4.0))] {
        assert_eq!(text.parse::<Warp>().unwrap(), warp);
    }
    for text in ["", "500", "-1s", "0.5x", "NaNx", "1e99s"] {
        assert!(text.parse::<Warp>().is_err(), "{text}");
    }
}

#[test]
fn the_only_touchscreen_of_a_listing_is_used_under_another_number() {
    let listed = Capabilities::touchscreen(Protocol::B, 400, 800).with_node(7);
    let nodes: Vec<_> =
        read(TAP).with_devices(&[listed]).devices().iter().map(Capabilities::node).collect();
    assert_eq!(nodes, [Some(1)]);
}
