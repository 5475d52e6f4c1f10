//! Each kind of report.

use std::io::{Cursor, Write};

use reenact_crash::{Kind, parse, read, scan_log};

use crate::{first, trace};

fn logged(pid: u32, tag: &str, text: &str) -> String {
    text.lines().map(|line| format!("06-27 10:34:49.305  {pid}  {pid} {tag}: {line}\n")).collect()
}

fn fatal(pid: u32, method: &str) -> String {
    let trace = trace("java.lang.Error: two\nlines", method);
    logged(
        pid,
        "E AndroidRuntime",
        &format!("FATAL EXCEPTION: main\nProcess: org.example:sync, PID: {pid}\n{trace}"),
    )
}

#[test]
fn interleaved_processes_stay_apart_and_fatal_ones_come_first() {
    let handled = logged(7, "W System.err", &trace("java.io.IOException", "Net.get"));
    let (a, b) = (fatal(8, "A.run"), fatal(9, "B.run"));
    let log: String = a.lines().zip(b.lines()).map(|(a, b)| format!("{a}\n{b}\n")).collect();
    let crashes = parse(&(handled.clone() + &log)).unwrap();
    assert!(crashes.iter().map(|crash| crash.title()).eq([
        "Error in A.run",
        "Error in B.run",
        "IOException in Net.get"
    ]));
    assert_eq!(
        (crashes[0].package(), crashes[0].exceptions()[0].message()),
        (Some("org.example"), Some("two\nlines"))
    );
    assert_eq!(scan_log(&(handled + &log)), crashes[..2]);
}

#[test]
fn suppressed_causes_are_not_the_root() {
    let text = "a.AException\n\tat a.A.x(A.java:1)\n\tat a.A.y(A.java:2)\n\tSuppressed: a.SException\n\t\tat a.S.x(S.java:1)\n\tCaused by: a.TException\n\t\t... 1 more\nCaused by: a.BException\n\tat a.B.x(B.java:1)\n\t... 1 more\n";
    let crash = first(text);
    assert_eq!(crash.to_string(), text);
    assert!(crash.frames().iter().map(|frame| frame.line()).eq([Some(1), Some(2)]));
}

const TOMBSTONE: &str = "*** *** *** ***\npid: 41, tid: 42, name: decoder  >>> org.example <<<\nsignal 6 (SIGABRT), code -1\nbacktrace:
  #00 pc 0005f276  /apex/lib/libc.so (abort+166) (BuildId: be29)
  #01 pc 00001c2d  /data/app/~~x==/lib/libcodec.so (codec::decode(char const*)+12)\n";

#[test]
fn a_signal_and_its_tombstone_are_one_crash() {
    let log = logged(
        41,
        "F libc",
        "Fatal signal 6 (SIGABRT), code -1 in tid 42 (decoder), pid 41 (org.example)",
    ) + &logged(50, "F DEBUG", TOMBSTONE);
    let [crash] = &scan_log(&log)[..] else { panic!("{:?}", scan_log(&log)) };
    assert_eq!(
        (crash.title().as_str(), crash.package()),
        ("SIGABRT in codec::decode", Some("org.example"))
    );
    assert!(crash.is_same(&first(&TOMBSTONE.replace("1c2d", "2f00").replace("~~x", "~~y"))));
    assert!(!crash.is_same(&first(&TOMBSTONE.replace("::decode", "::encode"))));
}

#[test]
fn a_zipped_bug_report_gives_its_crash_and_its_anr_only() {
    let dump = |pid: u32, process: &str| {
        format!(
            "----- pid {pid} at 2024 -----\nCmd line: {process}\n{}\n----- end {pid} -----\n",
            trace("\"main\" prio=5 tid=1 Blocked", "Db.wait")
        )
    };
    let log = fatal(8, "A.run")
        + &logged(
            1,
            "E ActivityManager",
            "ANR in org.example (org.example/.Main)\nPID: 9\nReason: Input dispatching timed out",
        );
    let report = format!(
        "== dumpstate: 2024\n------ SYSTEM LOG (logcat) ------\n{log}------ VM TRACES JUST NOW (a) ------\n{}------ VM TRACES AT LAST ANR (b) ------\n{}{}",
        dump(2, "org.idle"),
        dump(9, "org.example"),
        dump(3, "org.neighbour"),
    );
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in
        [("FS/data/anr/anr_1", dump(9, "org.example")), ("bugreport-phone.txt", report)]
    {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    let bytes = zip.finish().unwrap().into_inner();
    let crashes = read(&bytes[..]).unwrap();
    assert!(
        crashes
            .iter()
            .map(|crash| (crash.kind(), crash.package()))
            .eq([(Kind::Java, Some("org.example")), (Kind::Anr, Some("org.example"))])
    );
    assert_eq!(
        (crashes[1].title().as_str(), crashes[1].reason()),
        ("ANR in Db.wait", Some("Input dispatching timed out"))
    );
    assert!(read(&bytes[..99]).unwrap_err().to_string().contains("zip"));
}

#[test]
fn sentry_lists_everything_backwards() {
    let crash = first(
        r#"Event: {"release": "org.example@2.5+25", "exception": {"values": [
        {"type": "IOException", "module": "java.io", "stacktrace": {"frames": [{"module": "a.Main", "function": "load"}, {"module": "a.Net", "function": "get"}]}},
        {"type": "RuntimeException", "mechanism": {"handled": false}}]}}"#,
    );
    assert_eq!(
        (crash.title().as_str(), crash.app_version(), crash.is_fatal()),
        ("IOException in Net.get", Some("2.5+25"), true)
    );
}

#[test]
fn a_long_log_gives_what_a_short_one_does() {
    let noise = logged(3, "I Radio", "signal looks good at 12.5 (bars)").repeat(35_000);
    let log = [&noise, &fatal(8, "A.run"), &noise, &logged(50, "F DEBUG", TOMBSTONE), &noise]
        .map(String::as_str)
        .concat();
    assert_eq!(read(log.as_bytes()).unwrap(), parse(&(fatal(8, "A.run") + TOMBSTONE)).unwrap());
}

#[test]
fn refusals_name_the_cause() {
    for (input, cause) in [
        (" \n", "empty"),
        ("\0\x01\x02\x03\0\0\0\0\x04", "binary"),
        ("It crashes at start.", "no stack trace"),
        ("java.lang.NullPointerException: null", "frames are missing"),
        ("\tat a.Main.run(Main.java:1)", "no exception line"),
        (
            "Null check operator used on a null value\n#0  Home.build (package:app/home.dart:12:5)",
            "Dart",
        ),
        (
            "Fatal Exception: io.flutter.plugins.firebase.crashlytics.FlutterError: null\n at Home.build(home.dart:12)",
            "Dart",
        ),
        (
            "TypeError: x is undefined\n    at Object.render (app.js:3:14)\n    at Array.map (<anonymous>)",
            "JavaScript",
        ),
        (
            "Fatal Exception: NSRangeException\n0  CoreFoundation   0x9e48 __exceptionPreprocess",
            "iOS",
        ),
        ("{\"exception\": {\"values\": [{\"stacktrace\": {\"frames\": [", "Sentry"),
    ] {
        let error = read(input.as_bytes()).unwrap_err().to_string();
        assert!(error.contains(cause), "{input:?}: {error}");
    }
}

#[test]
fn studios_export_gives_what_the_log_does() {
    let entry = |pid: u32, level: &str, tag: &str, message: &str| {
        serde_json::json!({
            "header": {"logLevel": level, "pid": pid, "tid": pid, "applicationId": "org.example", "processName": "org.example", "tag": tag, "timestamp": {"seconds": 1_700_000_000, "nanos": 0}},
            "message": message,
        })
    };
    let died = format!(
        "FATAL EXCEPTION: main\nProcess: org.example, PID: 8\n{}",
        trace("java.lang.Error: two\nlines", "A.run")
    );
    let export = serde_json::json!({
        "metadata": {"device": {"model": "Phone", "sdk": 34}, "filter": "package:mine", "projectApplicationIds": ["org.example"]},
        "logcatMessages": [
            entry(8, "WARN", "System.err", &trace("java.io.IOException", "Net.get")),
            entry(8, "INFO", "Choreographer", "Skipped 31 frames"),
            entry(8, "ERROR", "AndroidRuntime", &died),
        ],
    });
    let crashes = parse(&format!("{export:#}")).unwrap();
    let [crash, handled] = &crashes[..] else { panic!("{crashes:?}") };
    assert_eq!(*crash, first(&fatal(8, "A.run")));
    assert_eq!(
        (handled.title().as_str(), handled.is_fatal(), handled.package()),
        ("IOException in Net.get", false, Some("org.example"))
    );
}

#[test]
fn gzip_gives_what_its_text_does() {
    let pack = |text: &str| {
        let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
        packed.write_all(text.as_bytes()).unwrap();
        packed.finish().unwrap()
    };
    // Rotated logs are often joined as they are.
    let (a, b) = (fatal(8, "A.run"), fatal(9, "B.run"));
    let bytes = [pack(&a), pack(&b)].concat();
    assert_eq!(read(&bytes[..]).unwrap(), parse(&(a + &b)).unwrap());
    let error = read(&bytes[..40]).unwrap_err().to_string();
    assert!(error.contains("gzip"), "{error}");
}

#[test]
fn sentrys_web_api_gives_what_the_trace_does() {
    let crash = first(
        r#"{"eventID": "9f", "platform": "java", "release": {"version": "org.example@2.5+25"}, "entries": [
        {"type": "breadcrumbs", "data": {"values": [{"type": "default", "message": "tap"}]}},
        {"type": "exception", "data": {"values": [{"type": "Error", "module": "java.lang", "value": "no",
            "mechanism": {"type": "UncaughtExceptionHandler", "handled": false}, "stacktrace": {"frames": [
            {"module": "com.android.internal.os.ZygoteInit", "function": "main", "filename": "Source.java", "lineNo": 1, "instructionAddr": null},
            {"module": "org.example.Net", "function": "get", "filename": "Source.java", "lineNo": 7, "package": null}]}}]}}]}"#,
    );
    assert_eq!(crash.exceptions(), first(&trace("java.lang.Error: no", "Net.get:7")).exceptions());
    assert_eq!(
        (crash.package(), crash.app_version(), crash.is_fatal()),
        (Some("org.example"), Some("2.5+25"), true)
    );
}

#[test]
fn a_zip_is_refused_by_the_size_that_it_claims_or_exceeds() {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    zip.start_file("log.txt", zip::write::SimpleFileOptions::default()).unwrap();
    zip.write_all(fatal(8, "A.run").as_bytes()).unwrap();
    let bytes = zip.finish().unwrap().into_inner();
    let listing = bytes.windows(4).position(|magic| magic == b"PK\x01\x02").unwrap();
    for (size, cause) in [(1_u32 << 30, "expands more than 200 times"), (20, "zip file: log.txt")] {
        let mut bytes = bytes.clone();
        bytes[listing + 24..][..4].copy_from_slice(&size.to_le_bytes());
        let error = read(&bytes[..]).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
