//! A scorer of one's own, against the default, on the demo app's planted crashes.
//!
//! For a suite of recorded apps, give the same closure to `eval::Experiment::with_strategy`.

use std::error::Error;

use reenact::eval::statistics::{geometric_mean, mann_whitney};
use reenact::explore::strategies::Paper;
use reenact::explore::{Aim, Budget, Goal, Planner, Reproducer, Scorer, Strategy};
use reenact::replay::Session;
use reenact::sim::demo::{self, Demo};
use reenact::ui::{Offer, Screen};

/// Believes that large controls matter more.
struct Size;

impl Scorer for Size {
    fn name(&self) -> &str {
        "size"
    }

    fn aim(&self) -> Aim {
        Aim::Explore
    }

    fn score(&mut self, _: &Goal, screen: &Screen, offers: &[Offer]) -> Vec<f64> {
        let widgets = offers.iter().filter_map(|offer| screen.widget(offer.widget()));
        let share = |width: i32| f64::from(width) / f64::from(screen.bounds().width());
        widgets.map(|widget| 0.3 * share(widget.bounds().width())).collect()
    }
}

const BUDGET: u64 = 300;
const SEEDS: u64 = 3;

/// For each crash, the mean cost over the seeds. A miss costs the budget.
fn costs(strategy: fn() -> Box<dyn Strategy>) -> Result<Vec<f64>, Box<dyn Error>> {
    let mut means = Vec::new();
    for planted in demo::crashes() {
        let mut costs = Vec::new();
        for seed in 0..SEEDS {
            let outcome = Reproducer::new(reenact::crash::parse(planted.trace())?.remove(0))
                .with_strategy(strategy)
                .with_budget(Budget::default().with_actions(BUDGET))
                .with_seed(seed)
                .run(&mut [Session::new(Demo::new())], &())?;
            let cost = if outcome.miss.is_none() { outcome.search_cost.max(1) } else { BUDGET };
            costs.push(cost as f64);
        }
        means.extend(geometric_mean(&costs));
    }
    Ok(means)
}

#[expect(clippy::print_stdout, reason = "an example shows its result")]
fn main() -> Result<(), Box<dyn Error>> {
    let default = costs(|| Box::new(Planner::new()))?;
    let with_size = costs(|| Box::new(Planner::new().with_scorer(Size)))?;
    let paper = costs(|| Box::new(Paper::new()))?;
    println!("strategy   mean cost      p  delta");
    for (name, costs) in [("default", &default), ("with size", &with_size), ("paper", &paper)] {
        let mean = geometric_mean(costs).ok_or("no crashes")?;
        let test = mann_whitney(costs, &default).ok_or("no crashes")?;
        println!("{name:10} {mean:9.1} {:6.3} {:6.2}", test.p, test.delta);
    }
    Ok(())
}
