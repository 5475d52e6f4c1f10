//! The `lcs.*` comparisons. Each time is the sum over its queries, preparing them included.

mod cpp;
#[cfg(feature = "profile")]
mod real;
#[path = "../lcs/workload.rs"]
mod workload;

use std::cmp::Reverse;
use std::collections::BTreeSet;

use rapidfuzz::distance::lcs_seq;
use reenact::lcs::{Index, Query};

use crate::harness::{Ratios, fastest};
use workload::Workload;

const ROUNDS: usize = 5;

pub(crate) fn run(ratios: &Ratios) {
    #[cfg(feature = "profile")]
    real::run(ratios);
    if ratios.wants("lcs.one_trace") {
        let mut workload = Workload::new();
        let queries = [workload.queries(16), workload.queries(64)].concat();
        lengths(ratios, "lcs.one_trace", &queries, &workload.traces(1, 10_000_000));
    }
    if ratios.wants("lcs.many_traces") {
        let mut workload = Workload::new();
        lengths(ratios, "lcs.many_traces", &workload.queries(32), &workload.traces(10_000, 1000));
    }
    if ratios.wants("lcs.long") {
        let mut workload = Workload::new();
        lengths(ratios, "lcs.long", &workload.query_pair(100_000), &workload.traces(1, 100_000));
    }
    if ["lcs.rank", "lcs.two_threads", "lcs.tenfold_rank"].iter().any(|name| ratios.wants(name)) {
        ranking(ratios);
    }
    if ["lcs.tenfold_length", "lcs.read_limit"].iter().any(|name| ratios.wants(name)) {
        limits(ratios);
    }
}

fn lengths(ratios: &Ratios, name: &str, stacks: &[Vec<u32>], traces: &[Vec<u32>]) {
    let Timing { seconds, peer_seconds, total } = time_lengths(stacks, traces, ROUNDS);
    ratios.report(name, seconds, "rapidfuzz 0.5", peer_seconds);
    let job = cpp::Job { stacks, traces, rounds: ROUNDS, at_once: false };
    if let Some((peer, peer_seconds)) = job.time(total) {
        ratios.report(&format!("{name}.cpp"), seconds, &peer, peer_seconds);
    }
}

#[derive(Default)]
struct Timing {
    seconds: f64,
    peer_seconds: f64,
    /// The sum of all lengths.
    total: usize,
}

/// The peer gets the faster of its two entries for each query.
fn time_lengths(queries: &[Vec<u32>], traces: &[Vec<u32>], rounds: usize) -> Timing {
    let mut timing = Timing::default();
    for query in queries {
        let (ours, time) = fastest(rounds, || {
            let mut query = Query::new(query);
            traces.iter().map(|trace| query.length(trace)).collect::<Vec<_>>()
        });
        let symbols = || query.iter().copied();
        let (batched, batched_time) = fastest(rounds, || {
            let query = lcs_seq::BatchComparator::new(symbols());
            traces.iter().map(|trace| query.similarity(trace.iter().copied())).collect::<Vec<_>>()
        });
        let (direct, direct_time) = fastest(rounds, || {
            let length = |trace: &Vec<u32>| lcs_seq::similarity(symbols(), trace.iter().copied());
            traces.iter().map(length).collect::<Vec<_>>()
        });
        assert!(ours == batched && ours == direct, "the lengths differ");
        timing.seconds += time;
        timing.peer_seconds += batched_time.min(direct_time);
        timing.total += ours.iter().sum::<usize>();
    }
    timing
}

/// Algorithm 2's n: how many of the stack's methods a trace must have.
const MIN_SHARED: usize = 3;
const TOP: usize = 10;

/// A trace's number, its LCS length and its shortest span.
type Ranking = Vec<(usize, usize, usize)>;

fn ranking(ratios: &Ratios) {
    let mut workload = Workload::new();
    let (queries, traces) = (workload.queries(16), workload.traces(10_000, 10_000));
    let index = Index::new(&traces).expect("10⁸ calls fit");
    let (ours, seconds) = rank(&index, &queries, 1);
    if ratios.wants("lcs.rank") {
        // Algorithm 1 stores each profile's unique methods, so the peer has them beforehand.
        let unique: Vec<_> = traces.iter().map(|trace| unique(trace)).collect();
        let plain = |query: &Vec<u32>| algorithm_2(query, &traces, &unique);
        let (theirs, peer_seconds) =
            fastest(ROUNDS, || queries.iter().map(plain).collect::<Vec<_>>());
        assert_eq!(ours, theirs);
        ratios.report("lcs.rank", seconds, "Algorithm 2 with plain DP", peer_seconds);
    }
    if ratios.wants("lcs.two_threads") {
        let (parallel, parallel_seconds) = rank(&index, &queries, 2);
        assert_eq!(ours, parallel);
        ratios.report("lcs.two_threads", parallel_seconds, "one thread", seconds);
    }
    if ratios.wants("lcs.tenfold_rank") {
        let tenth = Index::new(&traces[..1000]).expect("10⁷ calls fit");
        let tenth_seconds = rank(&tenth, &queries, 1).1;
        ratios.report("lcs.tenfold_rank", seconds, "a tenth of the traces", tenth_seconds);
    }
}

/// A round takes the queries in turn, so that none finds its own positions left in the cache.
fn rank(index: &Index, queries: &[Vec<u32>], threads: usize) -> (Vec<Ranking>, f64) {
    let top = |query: &Vec<u32>| {
        let search = index.search(query).containing(query[query.len() - 1]).min_shared(MIN_SHARED);
        let hits = search.top(TOP).into_iter();
        hits.map(|hit| (hit.trace(), hit.matched().length(), hit.matched().span())).collect()
    };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().expect("threads start");
    pool.install(|| fastest(ROUNDS, || queries.iter().map(top).collect()))
}

fn unique(trace: &[u32]) -> Vec<u32> {
    let mut symbols = trace.to_vec();
    symbols.sort_unstable();
    symbols.dedup();
    symbols
}

fn algorithm_2(query: &[u32], traces: &[Vec<u32>], unique: &[Vec<u32>]) -> Ranking {
    let methods: BTreeSet<u32> = query.iter().copied().collect();
    let mut scored = Ranking::new();
    for (number, (trace, unique)) in traces.iter().zip(unique).enumerate() {
        let has = |method: &&u32| unique.binary_search(method).is_ok();
        if has(&&query[query.len() - 1]) && methods.iter().filter(has).count() >= MIN_SHARED {
            let (length, span) = plain_dp(query, trace);
            scored.push((number, length, span));
        }
    }
    scored.sort_by_key(|&(_, length, span)| {
        Reverse(((length as f64 / span as f64).to_bits(), length))
    });
    scored.truncate(TOP);
    scored
}

/// One pass over the table, one column in memory. A cell packs a length above its latest start.
fn plain_dp(query: &[u32], trace: &[u32]) -> (usize, usize) {
    let mut column = vec![0u64; query.len()];
    let (mut length, mut span) = (0, 0);
    for (position, call) in (0u64..).zip(trace) {
        let (mut diagonal, mut above) = (0, 0);
        for (cell, symbol) in column.iter_mut().zip(query) {
            let extended = if symbol == call { position.max(diagonal) + (1 << 32) } else { 0 };
            diagonal = *cell;
            above = above.max(extended.max(*cell));
            *cell = above;
        }
        let found = (above >> 32, position + 1 - (above & 0xffff_ffff));
        if found.0 > length || found.1 < span {
            (length, span) = found;
        }
    }
    (length as usize, span as usize)
}

/// The short traces are scanned ten in turn, so that they too come from memory and not the cache.
fn limits(ratios: &Ratios) {
    let mut workload = Workload::new();
    let queries = [workload.queries(16), workload.queries(64)].concat();
    let scan = |traces: &[Vec<u32>]| -> f64 {
        let lengths = |query: &[u32]| -> usize {
            traces.iter().map(|trace| Query::new(query).length(trace)).sum()
        };
        let seconds: f64 = queries.iter().map(|query| fastest(ROUNDS, || lengths(query)).1).sum();
        seconds / traces.len() as f64
    };
    let long = workload.traces(1, 100_000_000);
    let seconds = scan(&long);
    if ratios.wants("lcs.tenfold_length") {
        let tenth_seconds = scan(&workload.traces(10, 10_000_000));
        ratios.report("lcs.tenfold_length", seconds, "a tenth of the calls", tenth_seconds);
    }
    if ratios.wants("lcs.read_limit") {
        let read = || std::hint::black_box(&long[0]).iter().fold(0, |all, call| all ^ call);
        let read_seconds = fastest(ROUNDS, read).1 * queries.len() as f64;
        ratios.report("lcs.read_limit", seconds, "reading the trace", read_seconds);
    }
}
