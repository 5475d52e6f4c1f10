//! Commands, streams and files.

use std::time::Duration;

use reenact_device::Error;
use reenact_sim::demo::Demo;
use reenact_sim::phone::Phone;

use crate::support::{Bench, HOSTILE_TEXTS, Route, on_both_routes};

on_both_routes!(
    arguments_arrive_as_they_are,
    unknown_commands_are_rejected,
    output_streams_while_input_is_fed,
    files_go_there_and_back,
);

const PATIENCE: Duration = Duration::from_secs(30);

fn arguments_arrive_as_they_are(route: Route) {
    let bench = Bench::demo(route);
    for text in HOSTILE_TEXTS.into_iter().chain(["a\nreboot", "é"]) {
        assert_eq!(bench.shell().run(&["echo", text]).expect("a run").text(), format!("{text}\n"));
    }
    assert_eq!(bench.phone.rejected(), [""; 0]);
    assert!(matches!(bench.shell().run(&["echo", "\0"]), Err(Error::Refused(_))));
}

fn unknown_commands_are_rejected(route: Route) {
    let bench = Bench::demo(route);
    let status = |script| bench.shell().run_script(script).expect("a run").status();
    assert_eq!(status("echo \"$(reboot)\""), 0);
    assert_eq!(["curl x", "input tap 1", "echo 'a"].map(status), [127, 255, 1]);
    assert_eq!(bench.phone.rejected(), ["reboot", "curl x", "input tap 1", "echo 'a"]);
}

fn output_streams_while_input_is_fed(route: Route) {
    let phone = Phone::new(Demo::new()).with_command(&["shout"], |call| {
        while let Some(piece) = call.read() {
            call.print(piece.to_ascii_uppercase());
        }
        call.print_error("done");
        7
    });
    let bench = Bench::new(route, phone);
    let mut process = bench.shell().spawn(&["shout"]).expect("a start");
    assert_eq!(process.read(Duration::from_millis(20)), Ok(Some(Vec::new())));
    process.write(b"one").expect("a write");
    assert_eq!(process.read(PATIENCE), Ok(Some(b"ONE".to_vec())));
    process.write(&[b'a'; 10_000]).expect("a write");
    let rest = process.finish().expect("an end");
    assert_eq!((rest.bytes(), &*rest.errors(), rest.status()), (&[b'A'; 10_000][..], "done", 7));
}

fn files_go_there_and_back(route: Route) {
    let bench = Bench::demo(route);
    let (shell, path) = (bench.shell(), "/data/local/tmp/a, b");
    let content: Vec<u8> = (0..300_000_u32).map(|n| (n % 251) as u8).collect();
    shell.push(&content[..], path).expect("a push");
    let mut copy = Vec::new();
    assert_eq!(shell.pull(path, &mut copy), Ok(300_000));
    assert!(copy == content);
    assert!(matches!(shell.pull("/sdcard/none", &mut copy), Err(Error::Refused(_))));
    assert!(matches!(shell.push(&b"x"[..], "/system/x"), Err(Error::Refused(_))));
}
