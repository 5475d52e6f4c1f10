//! Reading screens, learning and checking, and how learning grows with runs and variables.

#[path = "oracle/planted.rs"]
mod planted;
#[expect(dead_code, reason = "its faults are for the tests")]
#[path = "../crates/oracle/tests/tip/app.rs"]
mod tip;

use std::time::Duration;

use criterion::{Criterion, Throughput};
use reenact::oracle::engine::Miner;
use reenact::oracle::{Learner, Oracle};
use reenact::ui::{Run, Screen};

fn main() {
    let criterion = Criterion::default().sample_size(10).warm_up_time(Duration::from_millis(300));
    let mut criterion = criterion.measurement_time(Duration::from_secs(2)).configure_from_args();
    // First, so that the peak of memory is its own.
    wide(&mut criterion);
    runs(&mut criterion);
    criterion.final_summary();
}

fn learn(runs: &[Run]) -> Oracle {
    let mut learner = Learner::new();
    runs.iter().for_each(|run| learner.add("", run));
    learner.oracle().expect("the runs have screens")
}

fn runs(criterion: &mut Criterion) {
    let runs: Vec<Run> = (0..500).map(|seed| tip::walk(seed, None).0).collect();
    let screens = |runs: &[Run]| runs.iter().map(|run| run.entries().len() as u64).sum();
    let dumps: Vec<String> = runs[0].entries().iter().map(|(_, screen)| screen.to_xml()).collect();
    let mut group = criterion.benchmark_group("oracle");

    group.throughput(Throughput::BytesDecimal(dumps.iter().map(|xml| xml.len() as u64).sum()));
    group.bench_function("xml", |b| b.iter(|| dumps.iter().map(Screen::parse).collect::<Vec<_>>()));
    for count in [50, 500] {
        group.throughput(Throughput::Elements(screens(&runs[..count])));
        group.bench_function(format!("learn/{count} runs"), |b| b.iter(|| learn(&runs[..count])));
    }
    let (oracle, others) = (learn(&runs[..50]), &runs[50..100]);
    group.throughput(Throughput::Elements(screens(others)));
    group.bench_function("check", |b| {
        b.iter(|| others.iter().map(|run| oracle.check(run)).collect::<Vec<_>>());
    });
}

#[expect(clippy::print_stdout, reason = "Criterion does not measure memory")]
fn wide(criterion: &mut Criterion) {
    let table = std::cell::OnceCell::new();
    let mut group = criterion.benchmark_group("engine");
    group.throughput(Throughput::Elements(10_000));
    group.bench_function("2000 variables", |b| {
        let table = table.get_or_init(|| planted::table(2000, 10_000));
        b.iter(|| {
            let laws = Miner::new().mine(table);
            let found: Vec<std::collections::BTreeSet<_>> =
                laws.iter().map(|law| law.variables().into_iter().collect()).collect();
            assert!(planted::relations().iter().all(|names| found.contains(names)));
        });
    });
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
    if let Some(peak) = peak.filter(|_| table.get().is_some()) {
        println!("engine/2000 variables: peak memory {}", peak.trim());
    }
}
