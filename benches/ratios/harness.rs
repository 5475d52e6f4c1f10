//! Selecting, timing and printing comparisons.

use std::hint::black_box;
use std::time::Instant;

pub(crate) struct Ratios {
    prefix: String,
}

impl Ratios {
    pub(crate) fn from_arguments() -> Self {
        // Cargo adds `--bench`.
        let prefix = std::env::args().skip(1).find(|argument| !argument.starts_with("--"));
        Self { prefix: prefix.unwrap_or_default() }
    }

    /// Whether the comparison was asked for. Check before building its input.
    pub(crate) fn wants(&self, name: &str) -> bool {
        name.starts_with(&self.prefix)
    }

    #[expect(clippy::print_stdout, reason = "the line is the benchmark's result")]
    pub(crate) fn report(&self, name: &str, seconds: f64, peer: &str, peer_seconds: f64) {
        let (name, peer) = (serde_json::json!(name), serde_json::json!(peer));
        println!(
            r#"{{"name": {name}, "seconds": {seconds}, "peer": {peer}, "peer_seconds": {peer_seconds}}}"#
        );
    }

    /// Reports the sum, and then each case: its name, its seconds and the peer's.
    pub(crate) fn report_cases(&self, name: &str, cases: &[(String, f64, f64)], peer: &str) {
        let sum = |of: fn(&(String, f64, f64)) -> f64| cases.iter().map(of).sum();
        self.report(name, sum(|case| case.1), peer, sum(|case| case.2));
        for (case, seconds, peer_seconds) in cases {
            self.report(&format!("{name}.{case}"), *seconds, peer, *peer_seconds);
        }
    }
}

/// The work's result and its shortest time in seconds, the one that other load disturbed least.
pub(crate) fn fastest<T>(rounds: usize, mut work: impl FnMut() -> T) -> (T, f64) {
    let mut once = || {
        let start = Instant::now();
        (black_box(work()), start.elapsed().as_secs_f64())
    };
    let (result, first) = once();
    (result, (1..rounds).map(|_| once().1).fold(first, f64::min))
}
