//! Compares ways to aggregate a simulated crowd, and what stopping early saves.
//!
//! `cargo run --example crowd`
#![expect(clippy::print_stdout, reason = "an example shows its results")]

use reenact::crowd::{Answers, Method, Share, SimulatedCrowd, Stopping};

fn main() {
    let crowd = SimulatedCrowd::new(1000).with_workers(100).with_labels(4).with_answers_per_task(7);
    let (answers, truth) = (crowd.answers(), crowd.truth());
    let show = |name: &str, answers: &Answers, method| {
        let accuracy = answers.aggregate(method).accuracy(&truth).unwrap_or_default();
        println!("{name:24} {:.1}% right with {} answers", accuracy * 100.0, answers.len());
    };
    show("the paper's 60% vote", &answers, Method::Threshold(Share::PAPER));
    show("majority", &answers, Method::Majority);
    show("Dawid-Skene", &answers, Method::DawidSkene);
    show("pooled", &answers, Method::Pooled);
    show(
        "pooled, stopping early",
        &Stopping::default().replay(&answers, Method::Pooled),
        Method::Pooled,
    );

    // In this crowd, one worker in five only guesses.
    for worker in answers.aggregate(Method::Pooled).workers().filter(|it| it.accuracy < 0.4).take(3)
    {
        println!("{} is right about {:.0}% of the time", worker.name, worker.accuracy * 100.0);
    }
}
