//! Learns an oracle from the demo app, plants a bug that does not crash, and finds it.
//!
//! `cargo run --release --example oracle [BUG]`

#![expect(clippy::print_stdout, reason = "an example shows its results")]

use reenact::oracle::Learner;
use reenact::patrol::{Finding, Patrol};
use reenact::replay::Session;
use reenact::sim::demo::{self, Demo};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let name = std::env::args().nth(1).unwrap_or("total-omits-tip".to_owned());
    let bug = demo::bugs().iter().find(|bug| bug.name() == name).ok_or_else(|| {
        let names: Vec<_> = demo::bugs().iter().map(|bug| bug.name()).collect();
        format!("the planted bugs are {}", names.join(", "))
    })?;

    let (mut patrol, mut learner) = (Patrol::new(), Learner::new());
    let mut good = Session::new(Demo::sound());
    for number in 1..=50 {
        learner.add(&format!("walk {number}"), &patrol.walk(&mut good, &())?);
    }
    let oracle = learner.oracle()?;
    println!("Learned {} invariants. Planted: {}", oracle.invariants().len(), bug.summary());

    let mut faulty = Session::new(Demo::sound().with_bug(bug));
    for _ in 0..50 {
        let run = patrol.walk(&mut faulty, &())?;
        if let Some(violation) = oracle.check(&run).violations().first() {
            let mut finding = Finding::new(violation.clone(), &run, &faulty);
            finding.minimise(&oracle, &mut faulty, &())?;
            println!("{}", finding.violation());
            for (number, step) in (1..).zip(finding.script().steps()) {
                println!("  {number}. {}", step.description());
            }
            return Ok(());
        }
    }
    Err("no walk broke an invariant".into())
}
