//! Reading traces: the writer's, ones spelled out byte by byte, and real ones.

use std::io::Read;
use std::time::Duration;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use reenact_profile::{
    Call, Clock, Error, Format, Method, Profile, Reader, Warning, Weight, Writer,
};

const FORMATS: [Format; 9] = [
    Format::V1,
    Format::V2,
    Format::V3,
    Format::V4,
    Format::V5,
    Format::V2_STREAMING,
    Format::V3_STREAMING,
    Format::V4_STREAMING,
    Format::V5_STREAMING,
];

/// Writes records such as `1+app.A.f@10`: a thread, enter `+`, exit `-` or unwind `!`, a method and
/// a time in microseconds.
fn writer(format: Format, records: &str) -> Writer<Vec<u8>> {
    let mut writer = Writer::new(Vec::new(), format, Duration::from_secs(77)).unwrap();
    writer.thread(1, "main").unwrap();
    writer.thread(2, "worker").unwrap();
    for record in records.split_whitespace() {
        let (method, time) = record[2..].split_once('@').unwrap();
        let (class, name) = method.rsplit_once('.').unwrap_or(("app", method));
        let method = writer.method(class, name, "()V", "A.java").unwrap();
        let write = match &record[1..2] {
            "+" => Writer::enter,
            "-" => Writer::exit,
            _ => Writer::unwind,
        };
        let time = Duration::from_micros(time.parse().unwrap());
        write(&mut writer, record[..1].parse().unwrap(), method, time).unwrap();
    }
    writer
}

fn trace(format: Format, records: &str) -> Vec<u8> {
    writer(format, records).finish().unwrap()
}

fn read(bytes: &[u8]) -> Profile {
    Reader::new().read(bytes).unwrap()
}

/// Each call as `outer>inner@start+duration`, with `!` if it threw and `?` if it is open.
fn listing(profile: &Profile) -> String {
    let calls = profile.calls().map(|call| {
        let mut stack: Vec<_> = call.stack().map(|call| call.method().name()).collect();
        stack.reverse();
        let mark = ["", "!", "?"][usize::from(call.threw()) + 2 * usize::from(call.is_open())];
        let (start, duration) = (call.start().as_micros(), call.duration().as_micros());
        format!("{}@{start}+{duration}{mark}", stack.join(">"))
    });
    calls.collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn check(reader: &Reader, records: &str, expected: &str) {
    for format in FORMATS {
        let profile = reader.read(&trace(format, records)[..]).unwrap();
        assert_eq!(listing(&profile), expected, "{format}");
        assert_eq!((profile.format(), profile.began().as_secs()), (format, 77));
        assert_eq!(profile.warnings(), [], "{format}");
        assert_eq!(Profile::from_bytes(&profile.to_bytes()).unwrap(), profile);
    }
}

#[test]
fn calls_have_their_callers_and_endings() {
    let records = "1+a@1 1+b@2 2+c@3 1!b@4 2-c@6 1+d@7 1-d@9";
    check(&Reader::new(), records, "a@1+8? a>b@2+2! c@3+3 a>d@7+2");
}

#[test]
fn exits_without_entries_and_entries_without_exits() {
    let records = "1-early@1 1+a@2 1-stray@3 1+lost@4 1-a@5 1+b@6 1-b@7";
    check(&Reader::new(), records, "a@2+3 a>lost@4+1? b@6+1");
    assert_eq!(read(&trace(Format::V3, records)).counts().unmatched_exits, 2);
}

#[test]
fn a_caller_is_the_nearest_kept_call() {
    let records = "1+org.app.A.a@1 1+org.apple.B.b@2 1+org/app/ui/C$1.c@3 1+lib.D.d@4";
    check(&Reader::new().with_namespace("org.app"), records, "a@1+3? a>c@3+1?");
    let reader = Reader::new().with_namespace("org.app.ui.C").with_namespace("lib.*");
    check(&reader, records, "c@3+1? c>d@4+0?");
    check(&reader.with_filter(|method| method.name() != "c"), records, "d@4+0?");
}

#[test]
fn names_are_restored_before_they_are_filtered_and_interned() {
    let reader = Reader::new().with_namespace("org.app").with_retrace(|method, signature| {
        assert_eq!(signature, "()V");
        (method.class() == "x").then(|| Method::new("org.app.Db", "save"))
    });
    let profile = reader.read(&trace(Format::V3, "1+x.a@1 1+y.a@2 1+x.b@3")[..]).unwrap();
    assert_eq!(profile.methods(), [Method::new("org.app.Db", "save")]);
    assert_eq!(profile.symbols(), [0, 0]);
}

#[test]
fn blocks_of_threads_are_merged_by_time_and_ties_by_the_window() {
    let records = "1+a@1 1-a@1 1+b@5 1-b@5 2+x@3 2+y@5 2+z@5";
    check(&Reader::new(), records, "a@1+0 x@3+2? x>y@5+0? x>y>z@5+0? b@5+0");
    // Where the records are in order already, ties stay as they are.
    check(&Reader::new(), "2+x@3 1+b@5 2+y@5", "x@3+2? b@5+0? x>y@5+0?");
}

#[test]
fn clocks_wrap() {
    let wrap = 1u64 << 32;
    let (before, after, later) = (wrap - 10, wrap + 20, wrap + 30);
    let records = format!("1+a@{} 1+b@{before} 1-b@{after} 2+c@{later}", wrap / 2);
    let expected = format!("a@{}+{}? a>b@{before}+30 c@{later}+0?", wrap / 2, wrap / 2 + 20);
    check(&Reader::new(), &records, &expected);
    check(&Reader::new(), "1+a@100 1-a@99 1+b@101", "a@100+0 b@101+0?");
    // A block that is written 50 minutes late is not from after a wrap.
    check(&Reader::new(), "1+a@3000000000 2+b@5", "b@5+0? a@3000000000+0?");
}

#[test]
fn a_crash_leaves_a_streaming_trace_and_nothing_of_a_buffered_one() {
    for format in FORMATS {
        let bytes = writer(format, "1+a@1 1+b@2").abandon().unwrap();
        match Reader::new().read(&bytes[..]) {
            Ok(profile) => {
                assert_eq!(listing(&profile), "a@1+1? a>b@2+0?");
                assert_eq!(profile.warnings(), [Warning::CutShort(bytes.len() as u64)]);
            }
            Err(error) => assert!(matches!(error, Error::Empty) && !format.is_streaming()),
        }
    }
}

#[test]
fn every_cut_is_noticed_and_keeps_the_calls_before_it() {
    for format in FORMATS {
        let bytes = trace(format, "1+a@1 1+b@2 1-b@300 2+c@40000");
        let mut calls = None;
        for len in 0..bytes.len() {
            let Ok(profile) = Reader::new().read(&bytes[..len]) else {
                assert_eq!(calls, None, "{format} at {len}");
                continue;
            };
            assert!(matches!(profile.warnings(), [Warning::CutShort(_)]), "{format} at {len}");
            assert!(Some(profile.calls().len()) >= calls);
            calls = Some(profile.calls().len());
        }
        assert!(calls >= Some(2));
    }
}

#[test]
fn overflow_is_a_warning() {
    for format in FORMATS {
        let mut writer = writer(format, "1+a@1");
        writer.overflow();
        assert_eq!(read(&writer.finish().unwrap()).warnings(), [Warning::Overflow]);
    }
}

#[test]
fn version_5_spelled_out() {
    let bytes = [
        &b"SLOW\xf5\x00\x00\xca\x9a\x3b"[..],
        &[0; 22],
        b"\x00\x39\x30\x00\x00\x04\x00main",
        b"\x01\x00\x01\x00\x00\x00\x00\x00\x00\x10\x00a.B\tf\t()V\tB.kt\n\n",
        // Enter 0x100 at 1 µs, enter 0x80 at 3 µs, and leave it at 4 µs.
        b"\x02\x39\x30\x00\x00\x03\x00\x00\x0e\x00\x00\x00",
        b"\x80\x02\xe8\x07\x01\x80\x7f\xd0\x0f\x01\x01\xe8\x07\x01",
        // A new packet counts from zero: unwind 0x100 at 16 µs.
        b"\x02\x39\x30\x00\x00\x01\x00\x00\x05\x00\x00\x00\x82\x02\x80\x7d\x09",
        b"\x09",
    ]
    .concat();
    let profile = read(&bytes);
    assert_eq!(listing(&profile), "f@1+15! f>0x80@3+1");
    assert_eq!((profile.began().as_secs(), profile.threads()[0].id()), (1, 12345));
    let damaged = Warning::Damaged(bytes.len() as u64 - 1);
    assert_eq!(profile.warnings(), [damaged, Warning::UndeclaredMethods(1)]);
}

#[test]
fn methods_that_only_the_summary_declares() {
    let summary = "*version\n2\nclock=thread-cpu\n*threads\n7\tmain\nnonsense\n*methods\n\
                   0\tapp/A\ta\t()V\n0x4\tlib/B\tb\t()V\n0x8\tapp/C\tc\t()V\n*end\n";
    let mut bytes = [&b"SLOW\xf2\x00\x10\x00"[..], &[0; 8]].concat();
    for method in [0, 4, 12, 8] {
        bytes.extend([7, 0, method, 0, 0, 0, 1, 0, 0, 0]);
    }
    bytes.extend([&[0, 0, 3, summary.len() as u8, 0, 0, 0], summary.as_bytes()].concat());
    let mut profile = Reader::new().with_namespace("app").read(&bytes[..]).unwrap();
    assert_eq!(listing(&profile), "a@1+0? a>c@1+0?");
    assert_eq!((profile.counts().threads, profile.counts().methods), (1, 3));
    assert_eq!(profile.warnings(), [Warning::UndeclaredMethods(1), Warning::Skipped(1)]);
    assert_eq!(profile.clock(), Clock::ThreadCpu);
    assert!(matches!(profile.align(&[]), Err(Error::NoWallClock)));
}

#[test]
fn other_files_are_refused_by_name() {
    let cases: [(&[u8], &str); 9] = [
        (b"\n\x8f\x01\x32\x06\x0a\x04", "a Perfetto trace"),
        (b"SIMPLEPERF\x01\x00", "a simpleperf recording"),
        (b"PERFILE2h\0\0\0", "a simpleperf recording"),
        (b"# tracer: nop\n", "a systrace recording"),
        (b"*version\r\n3\r\n", "adb pull"),
        (b"\nhello", "an unknown kind of file"),
        (b"SLOW\x06\x00", "version 0x6"),
        (b"*version\n3\n*end\nFAST\x03\x00", "at byte 16: expected the magic number"),
        (b"SLOW\x03\x00\x20\x00\0\0\0\0\0\0\0\0\x00\x00", "record size"),
    ];
    for (bytes, cause) in cases {
        let message = Reader::new().read(bytes).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    let endless_line = b"*version\n".chain(std::io::repeat(b'x'));
    assert!(matches!(Reader::new().read(endless_line), Err(Error::Malformed { offset: 9, .. })));
    let endless_entries = b"SLOW\x02\x00\x10\x00".chain(std::io::repeat(4));
    assert!(Reader::new().read(endless_entries).unwrap_err().to_string().contains("nested calls"));
}

#[test]
fn steps_own_the_calls_from_their_start_on() {
    let mut profile = read(&trace(Format::V3, "1+launch@1 1+a@10 2+b@15 1+c@30"));
    profile.align(&[10, 20, 25].map(Duration::from_micros)).unwrap();
    let profile = &mut Profile::from_bytes(&profile.to_bytes()).unwrap();
    assert_eq!(profile.steps().collect::<Vec<_>>(), [1..3, 3..3, 3..4]);
    let steps: Vec<_> = profile.calls().map(|call| call.step()).collect();
    assert_eq!(steps, [None, Some(0), Some(0), Some(2)]);
    let backwards = profile.align(&[2, 1].map(Duration::from_micros));
    assert!(matches!(backwards, Err(Error::StepOutOfOrder(1))));
}

#[test]
fn folded_stacks_and_totals_count_self_time() {
    let profile = read(&trace(Format::V3, "1+a@0 1+b;c@1 1-b;c@4 1+b;c@5 1-b;c@9 1-a@10 2+a@10"));
    let folded = |weight| {
        let mut text = Vec::new();
        profile.write_folded(&mut text, weight).unwrap();
        String::from_utf8(text).unwrap()
    };
    assert_eq!(folded(Weight::Time), "main;app.a 3\nmain;app.a;app.b_c 7\n");
    assert_eq!(folded(Weight::Calls), "main;app.a 1\nmain;app.a;app.b_c 2\nworker;app.a 1\n");
    let top = profile.totals()[0];
    assert_eq!((top.method.name(), top.calls, top.self_time.as_micros()), ("b;c", 2, 7));
}

#[test]
fn a_stored_profile_notices_any_damage() {
    let (folder, profile) = (tempfile::tempdir().unwrap(), read(&trace(Format::V3, "1+a@1 1+b@2")));
    let path = folder.path().join("run.profile");
    profile.save(&path).unwrap();
    assert_eq!(Profile::load(&path).unwrap(), profile);
    let mut bytes = profile.to_bytes();
    for at in 0..bytes.len() {
        assert!(Profile::from_bytes(&bytes[..at]).is_err());
        bytes[at] ^= 1;
        assert!(Profile::from_bytes(&bytes).is_err());
        bytes[at] ^= 1;
    }
    bytes[8] = 2;
    assert!(Profile::from_bytes(&bytes).unwrap_err().to_string().contains("has version 2"));
}

#[test]
fn the_first_stored_version_stays_readable() {
    let profile = Profile::from_bytes(include_bytes!("data/version-1.profile")).unwrap();
    assert_eq!(listing(&profile), "a@1+3? a>b@2+2! c@3+0?");
    assert_eq!(profile.call(2).unwrap().step(), Some(0));
}

#[test]
fn the_writer_refuses_what_a_format_cannot_hold() {
    let mut writer = writer(Format::V1, "");
    assert!(writer.thread(256, "late").is_err());
    assert!(writer.thread(0, "zero").is_err());
    assert!(writer.method("a\tb", "c", "()V", "").is_err());
    assert_eq!(read(&writer.finish().unwrap()).counts().threads, 2);
}

/// Hands out a few bytes at a time, as a pipe may.
struct Trickle<'a>(&'a [u8], usize);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        (&mut self.0).take(self.1 as u64).read(buffer)
    }
}

fn records() -> impl Strategy<Value = String> {
    let record = (1..4u8, prop::sample::select(&["+", "+", "-", "!"][..]), 0..5u8, 0..99_999u32);
    prop::collection::vec(record, 0..40).prop_map(|records| {
        let text = |(thread, action, method, time)| format!("{thread}{action}m{method}@{time}");
        records.into_iter().map(text).collect::<Vec<_>>().join(" ")
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(8), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn all_formats_agree_however_the_bytes_arrive(records in records(), step in 1..40usize) {
        let expected = read(&trace(Format::V3, &records));
        prop_assert!(expected.calls().is_sorted_by_key(|call| call.start()));
        for format in FORMATS {
            let profile = Reader::new().read(Trickle(&trace(format, &records), step)).unwrap();
            prop_assert_eq!(listing(&profile), listing(&expected));
            prop_assert_eq!(profile.counts(), expected.counts());
        }
    }

    #[test]
    fn merging_threads_leaves_each_as_it_was(records in records()) {
        let calls = |records: &str, thread: u32| -> Vec<_> {
            let profile = read(&trace(Format::V5, records));
            let own = profile.calls().filter(|call| call.thread().id() == thread);
            let describe = |call: Call| (call.method().clone(), call.start(), call.duration());
            own.map(|call| call.stack().map(describe).collect::<Vec<_>>()).collect()
        };
        for thread in 1..4 {
            let own = records.split(' ').filter(|record| record.starts_with(&thread.to_string()));
            let alone = own.collect::<Vec<_>>().join(" ");
            prop_assert_eq!(calls(&records, thread), calls(&alone, thread));
        }
    }

    #[test]
    fn whatever_is_read_from_a_damaged_trace_is_sound(
        records in records(),
        format in prop::sample::select(&FORMATS[..]),
        damage in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..6),
    ) {
        let mut bytes = trace(format, &records);
        damage.iter().for_each(|(at, byte)| *at.get_mut(&mut bytes) = *byte);
        if let Ok(profile) = Reader::new().with_namespace("app").read(&bytes[..]) {
            profile.write_folded(std::io::sink(), Weight::Time).unwrap();
            prop_assert_eq!(Profile::from_bytes(&profile.to_bytes()).unwrap(), profile);
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn shared_traces_hold_their_expected_counts() {
    let folder =
        std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/data/traces");
    let table = std::fs::read_to_string(folder.join("EXPECTED.tsv")).unwrap();
    assert!(table.lines().count() > 1);
    for row in table.lines().skip(1) {
        let file = row.split('\t').next().unwrap();
        let profile = Reader::new().open(folder.join(file)).unwrap();
        let (format, c) = (profile.format(), profile.counts());
        let version =
            format!("{}{}", if format.is_streaming() { "0xF" } else { "" }, format.version());
        let counts = [c.threads, c.methods, c.records, c.enters, c.exits, c.unwinds];
        assert_eq!(format!("{file}\t{version}\t{}", counts.map(|n| n.to_string()).join("\t")), row);
        assert_eq!(profile.calls().len() as u64, c.enters, "{file}");
        let is_harmless = |warning: &Warning| matches!(warning, Warning::UndeclaredMethods(_));
        assert!(profile.warnings().iter().all(is_harmless), "{file}: {:?}", profile.warnings());
        assert!(profile.calls().all(|call| call.start() < Duration::from_secs(60)), "{file}");
        assert_eq!(Profile::from_bytes(&profile.to_bytes()).unwrap(), profile, "{file}");
    }
}

#[test]
fn an_earlier_arts_packets_give_the_same_calls() {
    let method = |index: u8, name: &str| {
        let fields = format!("app\t{name}\t()V\tA.java\n");
        [&[1, index, 0, 0, 0, fields.len() as u8, 0], fields.as_bytes()].concat()
    };
    let mut trace = [&b"SLOW\xf5\0"[..], &77_000_000_u64.to_le_bytes(), &[0; 18]].concat();
    trace.extend(b"\0\x01\0\0\0\x04\0main");
    trace.extend([method(2, "f"), method(1, "g")].concat());
    // Thread 1 enters f at 10 µs. Then, as differences from that word: enter g, exit g, exit f.
    trace.extend([2, 1, 0, 0, 0, 8, 0, 0, 0, 0, 0, 0, 0, 10, 0, 0, 0, 9, 0]);
    trace.extend([0x7c, 5, 1, 0x7d, 5, 1, 0x01, 10, 1]);
    trace.extend(b"\x03\x0e\0*version\n*end\n");
    let later = writer(Format::V5_STREAMING, "1+f@10 1+g@15 1-g@20 1-f@30").finish().unwrap();
    let calls = |trace: &[u8]| {
        let profile = Reader::new().read(trace).unwrap();
        assert_eq!(profile.warnings(), []);
        let told = |call: Call<'_>| (call.method().to_string(), call.start());
        profile.calls().map(told).collect::<Vec<_>>()
    };
    assert_eq!(calls(&trace), calls(&later));
}
