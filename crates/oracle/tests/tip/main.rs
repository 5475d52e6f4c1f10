//! The oracle on a second app, which shares no code with the demo app.

mod app;
mod oracle;

use rayon::prelude::*;
use reenact_oracle::{Learner, Oracle, Verdict};
use reenact_ui::Run;

fn trained(set: u64) -> Oracle {
    let mut learner = Learner::new();
    (0..50).for_each(|run| learner.add("", &app::walk(set * 1000 + run, None).0));
    learner.oracle().unwrap()
}

#[test]
fn faulty_runs_fail_and_sound_runs_pass() {
    let oracles: Vec<Oracle> = (1..=5).map(trained).collect();
    let percent = |runs: &[Run], verdict: Verdict| {
        let count =
            |run: &Run| oracles.iter().filter(|o| o.check(run).verdict() == verdict).count();
        100.0 * runs.par_iter().map(count).sum::<usize>() as f64
            / (runs.len() * oracles.len()) as f64
    };
    let sound: Vec<Run> = (0..200).map(|seed| app::walk(seed, None).0).collect();
    let mut caught = 0.0;
    for fault in app::FAULTS {
        let walks = (500..).map(|seed| app::walk(seed, Some(fault)));
        let faulty: Vec<Run> = walks.filter(|walk| walk.1).map(|walk| walk.0).take(10).collect();
        let failed = percent(&faulty, Verdict::Fail);
        println!("{:20} {failed:5.1}%", format!("{fault:?}"));
        caught += failed / app::FAULTS.len() as f64;
    }
    let (failed, passed) = (percent(&sound, Verdict::Fail), percent(&sound, Verdict::Pass));
    println!("faulty fail {caught:.1}%, sound fail {failed:.1}%, sound pass {passed:.1}%");
    assert!(caught >= 90.0 && failed <= 2.0 && passed >= 90.0);
}
