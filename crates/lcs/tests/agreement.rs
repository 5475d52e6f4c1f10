//! Every kernel against the textbook table, and the table's span against brute force.

use std::cmp::Reverse;
use std::ops::Range;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use reenact_lcs::{Batch, Index, Kernel, Match, Query};

fn plain_length(a: &[u32], b: &[u32]) -> usize {
    let mut row = vec![0; b.len() + 1];
    for x in a {
        let mut diagonal = 0;
        for (j, y) in b.iter().enumerate() {
            let cell = if x == y { diagonal + 1 } else { row[j].max(row[j + 1]) };
            diagonal = std::mem::replace(&mut row[j + 1], cell);
        }
    }
    row[b.len()]
}

/// The table with the latest start beside each length.
fn plain_match(query: &[u32], trace: &[u32]) -> (usize, Range<usize>) {
    let (mut column, mut best) = (vec![(0, 0); query.len() + 1], (0, 0..0));
    for (j, call) in trace.iter().enumerate() {
        let mut diagonal = (0, 0);
        for (i, symbol) in query.iter().enumerate() {
            let mut cell = column[i].max(column[i + 1]);
            if symbol == call {
                cell = cell.max((diagonal.0 + 1, if diagonal.0 == 0 { j } else { diagonal.1 }));
            }
            diagonal = std::mem::replace(&mut column[i + 1], cell);
        }
        let (length, start) = column[query.len()];
        if (length, Reverse(j + 1 - start)) > (best.0, Reverse(best.1.len())) {
            best = (length, start..j + 1);
        }
    }
    best
}

fn parts(found: Match) -> (usize, Range<usize>) {
    (found.length(), found.window())
}

#[track_caller]
fn check_pairs(pairs: &[(usize, usize)], a: &[u32], b: &[u32], length: usize) {
    assert_eq!(pairs.len(), length);
    assert!(pairs.iter().all(|&(i, j)| a[i] == b[j]));
    assert!(pairs.is_sorted_by(|p, q| p.0 < q.0 && p.1 < q.1));
}

fn check(query: &[u32], trace: &[u32]) {
    let (length, window) = plain_match(query, trace);
    assert_eq!(reenact_lcs::length(query, trace), length);
    check_pairs(&reenact_lcs::align(query, trace), query, trace, length);
    let index = Index::new(&[trace]).unwrap();
    for kernel in Kernel::available() {
        let mut prepared = Query::with_kernel(query, kernel);
        assert_eq!(prepared.length(trace), length, "{kernel}");
        assert_eq!(parts(prepared.find(trace)), (length, window.clone()), "{kernel}");
        let pairs = prepared.align(trace);
        check_pairs(&pairs, query, trace, length);
        let spanned = pairs.first().zip(pairs.last()).map_or(0..0, |(a, z)| a.1..z.1 + 1);
        assert_eq!(spanned, window, "{kernel}");
        assert_eq!(prepared.length(trace), length, "{kernel}, used again");
        let hit = index.search(query).kernel(kernel).all().pop();
        let indexed = hit.map(|hit| hit.matched()).unwrap_or_default();
        assert_eq!(parts(indexed), (length, window.clone()), "{kernel}, indexed");
    }
}

/// Makes sequences over one alphabet, in which early symbols are the frequent ones.
#[derive(Clone, Debug)]
struct Source {
    seed: u64,
    symbols: u32,
    spread: u32,
}

impl Source {
    fn take(&mut self, len: usize) -> Vec<u32> {
        self.seed = self.seed.wrapping_add(1);
        let mut rng = fastrand::Rng::with_seed(self.seed);
        let rank = |_| f64::from(self.symbols + 1).powf(rng.f64()) as u32 - 1;
        (0..len).map(rank).map(|rank| rank.wrapping_mul(self.spread)).collect()
    }
}

fn source() -> impl Strategy<Value = Source> {
    let symbols = prop_oneof![1..5u32, 5..40u32, 40..3000u32];
    // Dense ids, ids down from `u32::MAX`, ids that differ only in their high bits, and any ids.
    let spread = prop_oneof![Just(1), Just(u32::MAX), Just(1 << 20), any::<u32>()];
    (any::<u64>(), symbols, spread).prop_map(|(seed, symbols, spread)| Source {
        seed,
        symbols,
        spread,
    })
}

fn edge_length() -> impl Strategy<Value = usize> {
    prop_oneof![
        0..3usize,
        3..62usize,
        67..126usize,
        62..67usize,
        126..131usize,
        254..259usize,
        510..515usize
    ]
}

fn cases(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(7);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

proptest! {
    #![proptest_config(cases(300))]

    #[test]
    fn small_inputs_agree_with_brute_force(
        query in prop::collection::vec(0..4u32, 0..7),
        trace in prop::collection::vec(0..5u32, 0..16),
    ) {
        let length = plain_length(&query, &trace);
        let window = (0..=trace.len())
            .flat_map(|span| (0..=trace.len() - span).map(move |start| start..start + span))
            .find(|window| plain_length(&query, &trace[window.clone()]) == length);
        prop_assert_eq!(plain_match(&query, &trace), (length, window.unwrap()));
        check(&query, &trace);
    }

    #[test]
    fn lengths_around_word_and_vector_sizes(mut source in source(), m in edge_length(), n in edge_length()) {
        check(&source.take(m), &source.take(n));
    }

    #[test]
    fn periodic_traces(mut source in source(), m in 1..140usize, period in 1..12usize) {
        let loops: Vec<_> = (0..3).flat_map(|_| source.take(period).repeat(40)).collect();
        check(&source.take(m), &loops);
    }
}

proptest! {
    #![proptest_config(cases(40))]

    /// The column settles, idle blocks are skipped, and then a rare symbol revives other rows.
    #[test]
    fn rare_symbols_after_a_long_calm(
        mut source in source(),
        m in prop_oneof![1..65usize, 65..140usize],
        rare in prop::collection::vec((0..140usize, 0..9000usize), 1..24),
    ) {
        source.symbols = source.symbols.min(12);
        let (mut query, mut trace) = (source.take(m), source.take(9000));
        for (symbol, (row, position)) in (0xdead_0000..).zip(rare) {
            query[row % m] = symbol;
            if position > 3000 {
                trace[position] = symbol;
            }
        }
        check(&query, &trace);
    }

    #[test]
    fn a_batch_gives_each_querys_length(
        mut source in source(),
        lengths in prop::collection::vec(prop_oneof![9 => 0..40usize, 1 => edge_length()], 0..150),
        n in 0..700usize,
    ) {
        let queries: Vec<_> = lengths.iter().map(|&len| source.take(len)).collect();
        let trace = source.take(n);
        let expected: Vec<_> = queries.iter().map(|query| plain_length(query, &trace)).collect();
        for kernel in Kernel::available() {
            prop_assert_eq!(&Batch::with_kernel(&queries, kernel).lengths(&trace), &expected);
        }
    }

    #[test]
    fn a_search_is_the_sorted_list_of_matches(
        mut source in source(),
        m in 0..20usize,
        lengths in prop::collection::vec(0..600usize, 0..50),
        count in 0..12usize,
        shared in 0..5usize,
        required in 0..3usize,
        floor in prop_oneof![Just(0.0), Just(0.5), Just(1.0), 0.0..0.3],
    ) {
        let (query, required) = (source.take(m), source.take(required));
        let traces: Vec<_> = lengths.iter().map(|&len| source.take(len)).collect();
        let distinct: std::collections::BTreeSet<_> = query.iter().collect();
        let matches = Query::new(&query).find_each(&traces);
        let lengths: Vec<_> = traces.iter().map(|trace| plain_length(&query, trace)).collect();
        prop_assert_eq!(Query::new(&query).length_each(&traces), lengths);
        let mut expected: Vec<_> = matches.into_iter().enumerate().collect();
        expected.retain(|(number, found)| {
            let has = |symbol: &u32| traces[*number].contains(symbol);
            distinct.iter().filter(|symbol| has(symbol)).count() >= shared.max(1)
                && required.iter().all(has)
                && found.score() >= floor
        });
        expected.sort_by_key(|(_, found)| Reverse((found.score().to_bits(), found.length())));

        let index = Index::new(&traces).unwrap();
        let search = index.search(&query).min_shared(shared).min_score(floor);
        let search = required.iter().fold(search, |search, &symbol| search.containing(symbol));
        let listed = |hits: Vec<reenact_lcs::Hit>| -> Vec<_> {
            hits.iter().map(|hit| (hit.trace(), hit.matched())).collect()
        };
        for threads in [1, 3] {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            for kernel in Kernel::available() {
                let search = search.clone().kernel(kernel);
                prop_assert_eq!(&listed(pool.install(|| search.all())), &expected);
                let top = listed(pool.install(|| search.top(count)));
                prop_assert_eq!(&top, &expected[..count.min(expected.len())]);
            }
        }
    }
}

#[test]
fn carries_cross_lines_strips_and_batches() {
    let sizes = [
        (1024, 700, 3),
        (1025, 1100, 900),
        (2048, 300, 40),
        (4097, 900, 2000),
        (2049, 33_000, 3000),
    ];
    for (m, n, symbols) in sizes {
        let mut source = Source { seed: 1, symbols, spread: 0x0101_0101 };
        let (query, trace) = (source.take(m), source.take(n));
        let length = plain_length(&query, &trace);
        for kernel in Kernel::available() {
            assert_eq!(Query::with_kernel(&query, kernel).length(&trace), length, "{kernel} {m}");
        }
        check_pairs(&reenact_lcs::align(&query, &trace), &query, &trace, length);
    }
}

#[test]
fn a_window_is_found_past_sixteen_million_calls() {
    let mut trace = vec![7; 1 << 24];
    trace.extend([1, 7, 2, 3]);
    assert_eq!(parts(reenact_lcs::find(&[1, 2, 3], &trace)), (3, 1 << 24..trace.len()));
}

#[test]
fn a_prepared_query_does_not_allocate() {
    let mut source = Source { seed: 2, symbols: 500, spread: 77_777_777 };
    let trace = source.take(3000);
    for (kernel, m) in
        Kernel::available().flat_map(|kernel| [16, 64, 65, 129, 2100].map(|m| (kernel, m)))
    {
        let mut query = Query::with_kernel(&source.take(m), kernel);
        let used = allocation_counter::measure(|| {
            assert_eq!(query.length(&trace), query.find(&trace).length());
        });
        assert_eq!(used.count_total, 0, "{kernel} {m}");
    }
}

#[test]
fn sparse_ids_need_no_huge_table() {
    let symbols: Vec<u32> = (0..200).map(|at| u32::MAX - at * 20_000_000).collect();
    let used = allocation_counter::measure(|| {
        assert_eq!(Query::new(&symbols).length(&symbols), 200);
        assert_eq!(
            Index::new(&[&symbols]).unwrap().occurrences(u32::MAX).next(),
            Some((0, &[0][..]))
        );
    });
    assert!(used.bytes_max < 100_000, "{used:?}");
}

#[test]
fn an_index_knows_its_size() {
    let mut source = Source { seed: 3, symbols: 5000, spread: 1 };
    let traces: Vec<_> = (0..100).map(|_| source.take(1000)).collect();
    let mut index = None;
    let used = allocation_counter::measure(|| index = Index::new(&traces).ok());
    assert_eq!(index.unwrap().bytes() as i64, used.bytes_current);
}

#[test]
fn too_many_calls_are_refused_at_once() {
    let trace = vec![0; 1 << 20];
    let error = Index::new(&vec![&trace[..]; 1 << 12]).unwrap_err();
    assert!(error.to_string().contains("at most 4294967294 calls"));
}

#[test]
fn nothing_in_common_scores_zero() {
    let found = reenact_lcs::find(&[1, 2], &[3, 4]);
    assert_eq!((found.length(), found.span(), found.score()), (0, 0, 0.0));
}
