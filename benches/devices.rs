//! Four devices against one, with 200 ms of latency a call, on the suite's hardest tiers.
//!
//! `cargo bench --bench devices [-- SUITE]`. The default suite is `../shared/bench/suite`.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use reenact::explore::{Budget, Config, Ending, Goal, Planner, Search};
use reenact::replay::Session;
use reenact::sim::{Case, Unreliable};

const LATENCY: Duration = Duration::from_millis(200);
const TIERS: [&str; 2] = ["listener", "blind"];
/// High enough that neither crew is stopped short of the crash.
const BUDGET: u64 = 2000;

/// How long the search took, and what it cost.
fn search(case: &Case, devices: usize) -> (f64, u64) {
    let crash = reenact::crash::read(std::fs::File::open(case.trace()).unwrap()).unwrap().remove(0);
    let slow = |_| Session::new(Unreliable::new(case.device(), 0).with_latency(LATENCY));
    let mut sessions: Vec<_> = (0..devices).map(slow).collect();
    let goal = Goal::new(crash, sessions[0].device(), Config::new());
    let mut search = Search::new(goal, Box::new(Planner::new()))
        .with_budget(Budget::default().with_actions(BUDGET));
    let start = Instant::now();
    let ending = search.run(&mut sessions, &()).unwrap();
    assert!(
        matches!(ending, Ending::Hit { .. }),
        "{} was missed by {devices} devices",
        case.name()
    );
    (start.elapsed().as_secs_f64(), search.cost())
}

/// The cases run side by side, since each only waits for its devices.
fn total(cases: &[Case], devices: usize) -> (f64, u64) {
    std::thread::scope(|scope| {
        let threads: Vec<_> =
            cases.iter().map(|case| scope.spawn(move || search(case, devices))).collect();
        let results = threads.into_iter().map(|thread| thread.join().unwrap());
        results.fold((0.0, 0), |(seconds, cost), one| (seconds + one.0, cost + one.1))
    })
}

#[expect(clippy::print_stdout, reason = "the line is the benchmark's result")]
fn main() {
    let given = std::env::args().skip(1).find(|argument| !argument.starts_with("--"));
    let suite = PathBuf::from(given.unwrap_or_else(|| "../shared/bench/suite".to_owned()));
    let mut cases = Case::load_suite(suite)
        .unwrap_or_else(|error| panic!("this benchmark needs a suite: {error}"));
    cases.retain(|case| case.tier().is_some_and(|tier| TIERS.contains(&tier)));
    let ((one, one_cost), (four, four_cost)) = (total(&cases, 1), total(&cases, 4));
    let (count, ratio) = (cases.len(), one / four);
    println!(
        "{count} cases: one device {one:.0} s ({one_cost} actions), four {four:.0} s ({four_cost} actions), {ratio:.2} times sooner"
    );
}
