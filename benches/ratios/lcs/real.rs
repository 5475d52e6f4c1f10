//! The `lcs.real_*` comparisons, on the calls and the stacks of apps.

#[path = "../../lcs/calls.rs"]
mod calls;

use reenact::lcs::{Batch, Query};

use super::{cpp, plain_dp, time_lengths};
use crate::harness::{Ratios, fastest};

const ROUNDS: usize = 9;
const WINDOW: usize = 500;

pub(super) fn run(ratios: &Ratios) {
    let [length, batch, span] =
        ["lcs.real_length", "lcs.real_batch", "lcs.real_span"].map(|name| ratios.wants(name));
    if !(length || batch || span) {
        return;
    }
    let (all, are_real) = calls::load();
    let source = if are_real { "" } else { ", on generated traces that loop" };
    let peer = format!("rapidfuzz 0.5{source}");
    let (mut lengths, mut spans) = (Vec::new(), Vec::new());
    let (mut batches, mut batches_in_cpp) = ((0.0, 0.0), None::<(String, f64)>);
    for calls::Calls { name, trace, stacks } in all {
        let windows: Vec<Vec<u32>> = trace.chunks(WINDOW).map(<[u32]>::to_vec).collect();
        let whole = time_lengths(&stacks, std::slice::from_ref(&trace), ROUNDS);
        let windowed = time_lengths(&stacks, &windows, ROUNDS);
        lengths.push((format!("{name}.whole"), whole.seconds, whole.peer_seconds));
        lengths.push((format!("{name}.windows"), windowed.seconds, windowed.peer_seconds));

        let mut seconds = 0.0;
        for stack in stacks.iter().filter(|_| span) {
            let (found, time) = fastest(ROUNDS, || Query::new(stack).find(&trace));
            assert_eq!((found.length(), found.span()), plain_dp(stack, &trace));
            seconds += time;
        }
        spans.push((name.to_owned(), seconds, whole.peer_seconds));

        let (found, seconds) = fastest(ROUNDS, || {
            let batch = Batch::new(&stacks);
            windows.iter().map(|window| batch.lengths(window)).collect::<Vec<_>>()
        });
        let total = found.iter().flatten().sum();
        assert_eq!(total, windowed.total, "the batch's lengths differ");
        batches = (batches.0 + seconds, batches.1 + windowed.peer_seconds);
        let job = cpp::Job { stacks: &stacks, traces: &windows, rounds: ROUNDS, at_once: true };
        if let Some((peer, seconds)) = batch.then(|| job.time(total)).flatten() {
            batches_in_cpp.get_or_insert((peer, 0.0)).1 += seconds;
        }
    }
    if length {
        ratios.report_cases("lcs.real_length", &lengths, &peer);
    }
    if batch {
        ratios.report("lcs.real_batch", batches.0, &peer, batches.1);
    }
    if let Some((peer, seconds)) = batches_in_cpp {
        ratios.report("lcs.real_batch.cpp", batches.0, &format!("{peer} cdist{source}"), seconds);
    }
    if span {
        ratios.report_cases("lcs.real_span", &spans, &format!("the length by {peer}"));
    }
}
