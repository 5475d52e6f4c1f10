//! A scorer of scenarios of one's own, compared with the default and the paper's.

use reenact::eval::ranking::Task;
use reenact::scenario::{CallPath, Evidence, Overlap, Paper, Scenario, Scorer, Stack};

/// The sum of the rarities of the frames that a scenario runs, in any order.
struct Rarity;

impl Scorer for Rarity {
    fn score(&self, stack: &Stack, overlap: &Overlap<'_>, _: &Scenario) -> Option<Evidence> {
        let run = (0..stack.methods().len()).filter(|&frame| overlap.runs(frame));
        let sum: f64 = run.map(|frame| overlap.rarity(frame)).sum();
        (sum > 0.0).then(|| Evidence::new(sum, "it runs rare methods of the stack"))
    }
}

#[expect(clippy::print_stdout, reason = "an example shows its result")]
fn main() -> Result<(), reenact::eval::Error> {
    let task = Task::demo(20)?;
    let scorers: [(_, &dyn Scorer); 3] =
        [("rarity", &Rarity), ("default", &CallPath::new()), ("paper", &Paper::new())];
    for (name, scorer) in scorers {
        let measures = task.measure(name, scorer);
        println!("{name:8} AUC {:.3}, {:.2} replays", measures.auc, measures.mean_replays);
    }
    Ok(())
}
