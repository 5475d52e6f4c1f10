//! What the player gives a phone, run by evdev, uinput and mksh in a VM with no network card.
//!
//! The VM's clock counts instructions, one a nanosecond, so the host's load does not move it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use reenact_getevent::{
    Capabilities, Direction, Event, Gesture, Kind, Point, Program, Protocol, Reader, RecordSize,
    Recording,
};
use reenact_replay::touch::{Player, Route};
use reenact_sim::demo::Demo;
use serde_json::Value;

use crate::support::{SCREEN_NODE, devices, keeping_files, kinds, phone, program, shell};

const INIT: &str = r#"#!/bin/busybox sh
/bin/busybox --install -s /bin
mkdir -p /sys && mount -t sysfs sys /sys && mount -t devtmpfs dev /dev
insmod /evdev.ko && insmod /uinput.ko
run() { uinput "$@" >/records; echo "RECORDS $(xxd -p /records | tr -d '\n')"; }
run /commands
run /screen 'sleep 9 | mksh /raw'
run /screen '{ sleep 1; echo; } | mksh /held'
run /screen 'sleep 2 | mksh /held & sleep 1; kill -HUP $!; sleep 1'
poweroff -f
"#;

/// A tap and a swipe by a real finger, then a made-up pinch.
fn recording() -> Program {
    let path = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../../../shared/data/getevent/t-b-wikipedia.txt");
    let log = Recording::read(fs::File::open(path).unwrap()).unwrap();
    let screen = [Capabilities::touchscreen(Protocol::B, 32768, 32768).with_node(SCREEN_NODE)];
    let start = Program::compile(&log).unwrap();
    let start = start.events().iter().filter(|it| it.time_us < Some(4_000_000));
    let pinch = Gesture::pinch(Point::new(16000, 16000), 4000, 20000, Duration::from_millis(403));
    let pinch = Program::synthesize(&[pinch.at(4_000_000)], &screen, None).unwrap();
    let events = start.chain(pinch.events()).map(|it| it.on(Some(SCREEN_NODE))).collect();
    Program::compile(&Recording::new(screen.into(), events)).unwrap()
}

/// The `uinput` tool's JSON, as the lines that its stand-in reads.
fn plain_commands(json: &str) -> String {
    let list = |value: &Value| value.as_array().cloned().unwrap_or_default();
    let mut lines = String::new();
    for command in json.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()) {
        for setting in list(&command["configuration"]) {
            lines.extend(
                list(&setting["data"]).iter().map(|it| format!("i {} {it} 0\n", setting["type"])),
            );
        }
        for axis in list(&command["abs_info"]) {
            lines += &format!(
                "a {} {} {}\n",
                axis["code"], axis["info"]["minimum"], axis["info"]["maximum"]
            );
        }
        lines.extend(
            list(&command["events"])
                .chunks(3)
                .map(|it| format!("e {} {} {}\n", it[0], it[1], it[2])),
        );
        match command["command"].as_str().unwrap() {
            "register" => lines += "c 0 0 0\n",
            "delay" => lines += &format!("d {} 0 0\n", command["duration"]),
            other => assert_eq!(other, "inject"),
        }
    }
    lines
}

/// What evdev reported in each `run` of [`INIT`].
fn boot(files: &[(&str, &str)]) -> Vec<Vec<Event>> {
    let vm = PathBuf::from(std::env::var_os("REENACT_VM").expect("see .ci/steps/41-kernel.sh"));
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path().join("root");
    fs::create_dir(&root).unwrap();
    files.iter().for_each(|(name, text)| fs::write(root.join(name), text).unwrap());
    let script = r#"cp -r "$0"/guest/* . && chmod +x init && find . | cpio -o -H newc --quiet >../initrd &&
        timeout 600 "$0/qemu" -nodefaults -nic none -display none -serial stdio -no-reboot -m 256 \
        -icount shift=0,sleep=off -kernel "$0/vmlinuz" -initrd ../initrd \
        -append 'console=ttyS0 quiet loglevel=0 panic=-1 cryptomgr.notests'"#;
    let output =
        Command::new("sh").args(["-c", script]).arg(vm).current_dir(root).output().unwrap();
    let console = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    let (records, rest): (Vec<_>, Vec<_>) =
        console.lines().partition(|line| line.contains("RECORDS "));
    // mksh remarks on the signal that ends its wait.
    let is_error = |line: &&str| line.contains(':') && !line.contains("Interrupted system call");
    assert!(records.len() == 4 && !rest.iter().any(is_error), "{rest:?}");
    let events = |line: &str| {
        let hex = line.rsplit("RECORDS ").next().unwrap().trim();
        let byte = |at| u8::from_str_radix(&hex[at..at + 2], 16).unwrap();
        let bytes: Vec<_> = (0..hex.len()).step_by(2).map(byte).collect();
        Reader::binary(&bytes[..], RecordSize::Bytes24)
            .map(|it| it.unwrap().on(Some(SCREEN_NODE)))
            .collect()
    };
    records.into_iter().map(events).collect()
}

#[test]
#[ignore = "needs qemu, Debian's kernel and ../shared"]
fn real_kernel_reads_back_what_was_played_and_no_finger_stays_down() {
    let (phone, files) = keeping_files(phone(Demo::new(), &["/dev/uinput", "/dev/input/event9"]));
    let phone = phone.start();
    let player = Player::probe(shell(&phone)).unwrap();
    let file = |program: &Program, route| {
        player.play(program, route, &()).unwrap();
        files.lock().unwrap().pop().unwrap()
    };
    let recorded = recording();
    assert_eq!(kinds(&recorded), [Kind::Tap, Kind::Swipe(Direction::Up), Kind::PinchOut]);
    let held = program(&[
        Gesture::long_press(Point::new(9, 9), Duration::from_secs(60)).with_finger(99, 0)
    ]);
    let screen = plain_commands(file(&held, Route::Uinput).lines().next().unwrap());
    let runs = boot(&[
        ("init", INIT),
        ("commands", &plain_commands(&file(&recorded, Route::Uinput))),
        ("screen", &screen),
        ("raw", &file(&recorded, Route::Raw)),
        ("held", &file(&held, Route::Raw)),
    ]);
    let read_back = |run: usize, devices: &[Capabilities]| {
        Program::compile(&Recording::new(devices.to_vec(), runs[run].clone())).unwrap()
    };

    // The raw route moves the recording to the phone's own axes.
    for (run, route, sent) in
        [(0, "uinput", recorded.clone()), (1, "raw", recorded.retarget(&devices()).unwrap())]
    {
        let read = read_back(run, sent.devices());
        assert_eq!(kinds(&read), kinds(&recorded), "{route}");
        let [sent, read] = [sent, read].map(|it| samples(&it));
        assert!(sent.iter().map(|it| it.1).eq(read.iter().map(|it| it.1)), "{route}");
        let mut errors: Vec<_> = sent.iter().zip(&read).map(|(a, b)| a.0.abs_diff(b.0)).collect();
        errors.sort_unstable();
        let (median, worst) = (errors[errors.len() / 2], errors[errors.len() - 1]);
        println!(
            "{route}: {} samples, timing error {median} µs (median), {worst} µs (worst)",
            errors.len()
        );
        assert!(worst < 8000, "{route} is off by a whole frame");
    }
    for stopped in [2, 3].map(|run| read_back(run, &devices())) {
        assert_eq!(kinds(&stopped), [Kind::LongPress]);
        assert!(!stopped.ends_held() && stopped.duration() < Duration::from_secs(2));
    }
}

/// Each place of each finger and each lift, with its time.
fn samples(program: &Program) -> Vec<(u64, Point)> {
    let mut samples = Vec::new();
    for gesture in reenact_getevent::Recognizer::new(program.devices()).recognize(program.events())
    {
        for stroke in gesture.strokes() {
            let path = stroke.path().chain([(stroke.up_us(), stroke.end())]);
            samples.extend(path.map(|(offset, at)| (gesture.start_us().unwrap() + offset, at)));
        }
    }
    samples
}
