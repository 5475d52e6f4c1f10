//! A script for Android's shell (mksh) that writes events to `/dev/input` on time.
//!
//! It starts no process: one for each event is far too slow for a swipe. A frame is one `echo`,
//! and so one write. Each wait runs to a time counted from the start, so that errors do not add up.

use reenact_getevent::{Code, Event, EventType, Program, RecordSize};

/// `at SECONDS MICROSECONDS` waits in `read`, so a line from the host ends the script. The digit
/// before a fraction keeps it from being octal, and mksh's numbers have only 32 bits.
const CLOCK: &str = r#"at() {
  while :; do
    now=$EPOCHREALTIME
    left=$(($1 + ${start%.*} - ${now%.*}))
    left=$(((left > 9 ? 9 : left < -9 ? -9 : left) * 1000000 + $2 + 1${start#*.} - 1${now#*.}))
    ((left > 0)) || return 0
    left=$((1000000 + (left > 100000 ? 100000 : left)))
    if read -t "0.${left#1}"; then exit 1; fi
  done
}
trap 'exit 1' HUP INT TERM
trap '[[ -n $played ]] || release' EXIT
played=
start=$EPOCHREALTIME
"#;

pub(super) fn script(program: &Program, size: RecordSize) -> String {
    // The kernel sets the time of each record.
    let mut script = format!("z='{}'\n", r"\x00".repeat(size as usize - 8));
    // Closing a node takes the kernel many milliseconds, so each is opened once, while mksh has
    // descriptors to name.
    let nodes: Vec<_> = program.devices().iter().map(|it| it.node().unwrap_or(0)).collect();
    let held = || nodes.iter().zip(3..=9);
    script.extend(held().map(|(&node, to)| format!("exec {to}>{} || exit 1\n", path(node))));
    let write = |events: &[Event]| {
        let node = events.first().and_then(|event| event.node).unwrap_or(0);
        let to =
            held().find(|it| *it.0 == node).map_or_else(|| path(node), |it| format!("&{}", it.1));
        format!("echo -ne \"{}\" >{to}", events.iter().map(record).collect::<String>())
    };
    script += "release() {\n  :\n";
    let release = program.release();
    script.extend(release.chunk_by(|a, b| a.node == b.node).map(|it| format!("  {}\n", write(it))));
    script += "}\n";
    script += CLOCK;
    for (time, frame) in program.frames() {
        script += &format!(
            "at {} {}; {} || exit 1\n",
            time.as_secs(),
            time.subsec_micros(),
            write(frame)
        );
    }
    script + "played=yes\n"
}

fn record(event: &Event) -> String {
    let [event_type, code] = [event.code.event_type().0, event.code.number()].map(u16::to_le_bytes);
    let bytes = event_type.into_iter().chain(code).chain(event.value.to_le_bytes());
    bytes.fold("$z".to_owned(), |record, byte| record + &format!(r"\x{byte:02x}"))
}

pub(super) fn path(node: u16) -> String {
    format!("/dev/input/event{node}")
}

pub(super) fn is_position(code: Code) -> bool {
    [Code::ABS_MT_POSITION_X, Code::BTN_TOUCH].contains(&code)
}

pub(super) fn is_key(code: Code) -> bool {
    code.event_type() == EventType::KEY && ![Code::BTN_TOUCH, Code::BTN_TOOL_FINGER].contains(&code)
}
