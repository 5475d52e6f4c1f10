//! Speed and memory of reading method traces. The traces are synthetic.
//!
//! `cargo bench --bench profile [-- FILTER]`, where the filter `memory` picks the 1 GB trace.

#![expect(clippy::print_stdout, reason = "the lines are the benchmark's results")]

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::time::{Duration, Instant};

use criterion::{BenchmarkId, Criterion, Throughput};
use reenact::profile::{Format, Profile, Reader, Writer};

/// The share of all calls that each namespace has.
const NAMESPACES: [(&str, &str); 4] =
    [("none", "0%"), ("app.core.db", "0.1%"), ("app.core", "1%"), ("app", "10%")];

/// A random walk over 20,000 methods on 8 threads, which take turns of about 200 records.
///
/// With `in_blocks`, each thread keeps its own time, as when the runtime writes each one's buffer.
fn write_trace<W: Write>(out: W, format: Format, records: usize, in_blocks: bool) -> io::Result<W> {
    let mut writer = Writer::new(out, format, Duration::ZERO)?;
    (1..=8).try_for_each(|id| writer.thread(id, &format!("thread {id}")))?;
    let method = |number: usize| {
        let package = match number % 1000 {
            0 => "app.core.db",
            1..10 => "app.core",
            10..100 => "app",
            _ => "android.view",
        };
        writer.method(&format!("{package}.Class{}", number / 10), &format!("m{number}"), "()V", "")
    };
    let methods: Vec<_> = (0..20_000).map(method).collect::<io::Result<_>>()?;

    let mut rng = fastrand::Rng::with_seed(8);
    let (mut stacks, mut times_us, mut thread) = (vec![Vec::new(); 8], [0; 8], 0);
    for _ in 0..records {
        if rng.u8(..200) == 0 {
            thread = rng.usize(..8);
        }
        let time_us = &mut times_us[if in_blocks { thread } else { 0 }];
        *time_us += rng.u64(..4);
        let (stack, time) = (&mut stacks[thread], Duration::from_micros(*time_us));
        if rng.usize(..60) < stack.len() {
            writer.exit(thread as u32 + 1, stack.pop().expect("it is not empty"), time)?;
        } else {
            let method = methods[rng.usize(..methods.len())];
            stack.push(method);
            writer.enter(thread as u32 + 1, method, time)?;
        }
    }
    writer.finish()
}

/// Elements are records, or for a stored profile its calls.
fn speed(criterion: &mut Criterion) -> io::Result<()> {
    const RECORDS: usize = 4_000_000;
    let kinds = [
        ("v3", Format::V3, false),
        ("v3_streaming", Format::V3_STREAMING, false),
        ("v3_in_blocks", Format::V3_STREAMING, true),
        ("v5_in_blocks", Format::V5_STREAMING, true),
    ];
    let mut group = criterion.benchmark_group("read");
    group.throughput(Throughput::Elements(RECORDS as u64));
    for (name, format, in_blocks) in kinds {
        let trace = write_trace(Vec::new(), format, RECORDS, in_blocks)?;
        for (kept, reader) in
            [("tenth", Reader::new().with_namespace("app")), ("all", Reader::new())]
        {
            group.bench_function(BenchmarkId::new(name, kept), |bencher| {
                bencher.iter(|| reader.read(&trace[..]).expect("the trace is sound"));
            });
        }
    }
    group.finish();

    let trace = write_trace(Vec::new(), Format::V3, RECORDS / 4, false)?;
    let profile = Reader::new().read(&trace[..]).map_err(io::Error::other)?;
    let stored = profile.to_bytes();
    let mut group = criterion.benchmark_group("stored");
    group.throughput(Throughput::Elements(profile.calls().len() as u64));
    group.bench_function("to_bytes", |bencher| bencher.iter(|| profile.to_bytes()));
    group.bench_function("from_bytes", |bencher| bencher.iter(|| Profile::from_bytes(&stored)));
    Ok(())
}

/// Keeps ever more of a 1 GB file, so that the process's peak memory is that of the latest read.
fn memory() -> io::Result<()> {
    let file = tempfile::NamedTempFile::new()?;
    write_trace(BufWriter::new(&file), Format::V3_STREAMING, 1_000_000_000 / 14, false)?;
    let start = Instant::now();
    let bytes = io::copy(&mut File::open(&file)?, &mut io::sink())?;
    println!("memory: only reading {} MB takes {:.2?}", bytes / 1_000_000, start.elapsed());
    for (namespace, share) in NAMESPACES {
        let start = Instant::now();
        let profile =
            Reader::new().with_namespace(namespace).open(&file).map_err(io::Error::other)?;
        let rate = profile.counts().records as f64 / start.elapsed().as_secs_f64() / 1e6;
        let (calls, peak) = (profile.calls().len(), peak_memory());
        let peak = peak.as_deref().unwrap_or("unknown on this system");
        println!("memory: keeping {share} ({calls} calls): {rate:.0} M records/s, peak {peak}");
    }
    Ok(())
}

fn peak_memory() -> Option<String> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    status.lines().find_map(|line| Some(line.strip_prefix("VmHWM:")?.trim().to_owned()))
}

fn main() -> io::Result<()> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let mut filters = arguments.iter().filter(|argument| !argument.starts_with("--"));
    if arguments.contains(&"--bench".into()) && filters.all(|filter| filter == "memory") {
        memory()?;
    }
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(2))
        .configure_from_args();
    speed(&mut criterion)
}
