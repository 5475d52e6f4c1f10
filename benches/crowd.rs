//! Benchmarks of `crowd`, in answers a second, on simulated crowds.
//!
//! `cargo bench --bench crowd -- ten_million` instead reads and aggregates ten million answers,
//! and prints the time and the peak memory.

use std::hint::black_box;
use std::io::Write;
use std::process::Command;
use std::time::Instant;

use criterion::{Criterion, Throughput};
use reenact::crowd::{Answers, Method, SimulatedCrowd, Stopping};

const METHODS: [(&str, Method); 3] = [
    ("majority", Method::Majority),
    ("dawid_skene", Method::DawidSkene),
    ("pooled", Method::Pooled),
];

fn main() {
    match &std::env::args().skip(1).collect::<Vec<_>>()[..] {
        [mode, ..] if mode == "ten_million" => ten_million(),
        [mode, path, method] if mode == "one_run" => one_run(path, method),
        _ => throughput(),
    }
}

fn throughput() {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    for labels in [2, 10, 5000] {
        let answers = SimulatedCrowd::new(20_000).with_workers(500).with_labels(labels).answers();
        let mut csv = Vec::new();
        write_csv(&answers, &mut csv).expect("room in memory");
        let mut group = criterion.benchmark_group(format!("crowd/{labels}_labels"));
        group.throughput(Throughput::Elements(answers.len() as u64));
        group.bench_function("read_csv", |it| it.iter(|| Answers::from_csv(black_box(&csv[..]))));
        for (name, method) in METHODS {
            group.bench_function(name, |it| it.iter(|| black_box(&answers).aggregate(method)));
        }
        group.bench_function("replay", |it| {
            it.iter(|| Stopping::default().replay(&answers, Method::Pooled))
        });
    }
    criterion.final_summary();
}

/// Each run has a process of its own, since a peak cannot be reset.
#[expect(clippy::print_stdout, reason = "the lines are the benchmark's result")]
fn ten_million() {
    let scratch = tempfile::tempdir().expect("a temporary folder");
    let path = scratch.path().join("answers.csv");
    for labels in [5, 5000] {
        let crowd = SimulatedCrowd::new(2_000_000).with_workers(20_000).with_labels(labels);
        reenact::files::write_with(&path, |file| write_csv(&crowd.answers(), file))
            .expect("a scratch file");
        println!("10,000,000 answers, {labels} labels:");
        for (name, _) in METHODS {
            let mut run = Command::new(std::env::current_exe().expect("this program"));
            assert!(run.arg("one_run").arg(&path).arg(name).status().is_ok_and(|it| it.success()));
        }
    }
}

#[expect(clippy::print_stdout, reason = "the line is the benchmark's result")]
fn one_run(path: &str, name: &str) {
    let (_, method) = METHODS.into_iter().find(|it| it.0 == name).expect("a method");
    let start = Instant::now();
    let answers = Answers::from_csv(std::fs::File::open(path).expect("the file")).expect("answers");
    black_box(answers.aggregate(method));
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap_or("unknown");
    println!("  {name}: {:.1} s, peak memory {}", start.elapsed().as_secs_f64(), peak.trim());
}

fn write_csv(answers: &Answers, out: &mut dyn Write) -> std::io::Result<()> {
    writeln!(out, "task,worker,label")?;
    answers.iter().try_for_each(|it| writeln!(out, "{},{},{}", it.task, it.worker, it.label))
}
