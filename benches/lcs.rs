//! Throughput of `lcs`, on every kernel that the machine runs.
//!
//! `cargo bench --bench lcs [-- FILTER]`

#[path = "lcs/workload.rs"]
mod workload;

use criterion::{BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};
use reenact::lcs::{Index, Kernel, Query};
use std::hint::black_box;
use std::time::Duration;

use workload::Workload;

/// Times `work` for all the queries on each kernel; one query gets through `elements`.
fn on_each_kernel<R>(
    criterion: &mut Criterion,
    name: &str,
    queries: &[Vec<u32>],
    elements: usize,
    work: impl Fn(&[u32], Kernel) -> R,
) {
    let mut group = criterion.benchmark_group(name);
    group.throughput(Throughput::Elements((elements * queries.len()) as u64));
    for kernel in Kernel::available() {
        group.bench_function(BenchmarkId::from_parameter(kernel), |bencher| {
            bencher.iter(|| queries.iter().for_each(|query| drop(black_box(work(query, kernel)))));
        });
    }
}

/// Elements are calls.
fn one_trace(criterion: &mut Criterion) {
    let mut workload = Workload::new();
    let trace = workload.trace(10_000_000);
    for len in [16, 64, 256] {
        let queries = workload.queries(len);
        on_each_kernel(
            criterion,
            &format!("length/{len}"),
            &queries,
            trace.len(),
            |query, kernel| Query::with_kernel(query, kernel).length(&trace),
        );
    }
    let queries = workload.queries(16);
    for (name, queries) in [("find/frequent", &queries[..4]), ("find/uniform", &queries[4..])] {
        on_each_kernel(criterion, name, queries, trace.len(), |query, kernel| {
            Query::with_kernel(query, kernel).find(&trace)
        });
    }
}

/// Elements are calls.
fn many_traces(criterion: &mut Criterion) {
    let mut workload = Workload::new();
    let (queries, traces) = (workload.queries(32), workload.traces(10_000, 1000));
    on_each_kernel(criterion, "many_traces", &queries, 10_000_000, |query, kernel| {
        let mut query = Query::with_kernel(query, kernel);
        traces.iter().map(|trace| query.length(trace)).sum::<usize>()
    });
}

/// Elements are cells of the table.
fn long(criterion: &mut Criterion) {
    let mut workload = Workload::new();
    let (queries, trace) = (workload.query_pair(100_000), workload.trace(100_000));
    let cells = trace.len() * trace.len();
    on_each_kernel(criterion, "long/length", &queries, cells, |query, kernel| {
        Query::with_kernel(query, kernel).length(&trace)
    });
    let mut group = criterion.benchmark_group("long");
    group.throughput(Throughput::Elements(cells as u64));
    group.bench_function("align", |bencher| {
        bencher.iter(|| reenact::lcs::align(&queries[0], &trace));
    });
}

/// Elements are indexed calls. One thread.
#[expect(clippy::print_stdout, reason = "the index's size is one of the results")]
fn index(criterion: &mut Criterion) {
    let mut workload = Workload::new();
    let (queries, traces) = (workload.queries(16), workload.traces(2000, 10_000));
    let calls = traces.iter().map(Vec::len).sum();
    let build = || Index::new(&traces).expect("the calls fit");
    let index = build();
    println!("index: {:.2} bytes a call", index.bytes() as f64 / calls as f64);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().expect("a thread starts");
    on_each_kernel(criterion, "index/top_10", &queries, calls, |query, kernel| {
        pool.install(|| index.search(query).kernel(kernel).top(10))
    });
    on_each_kernel(criterion, "index/all", &queries, calls, |query, kernel| {
        pool.install(|| index.search(query).kernel(kernel).all())
    });
    let mut group = criterion.benchmark_group("index");
    group.throughput(Throughput::Elements(calls as u64));
    group.bench_function("build", |bencher| bencher.iter(build));
}

criterion_group! {
    name = benches;
    config = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(1));
    targets = one_trace, many_traces, long, index
}
criterion_main!(benches);
