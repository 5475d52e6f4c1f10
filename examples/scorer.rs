//! A scorer of one's own, against the default, on the demo app's planted crashes.
//!
//! For a suite of cases, with statistics, give the same closure to `eval::Experiment::with_strategy`.

use reenact::eval::statistics::geometric_mean;
use reenact::explore::{Aim, Budget, Goal, Planner, Reproducer, Scorer};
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

#[expect(clippy::print_stdout, reason = "an example shows its result")]
fn main() -> Result<(), Box<dyn std::error::Error>> {
    let with_size = || Planner::new().with_scorer(Size);
    for (name, planner) in [("default", Planner::new as fn() -> Planner), ("with size", with_size)]
    {
        let mut costs = Vec::new();
        for planted in demo::crashes() {
            let outcome = Reproducer::new(reenact::crash::parse(planted.trace())?.remove(0))
                .with_strategy(move || Box::new(planner()))
                .with_budget(Budget::default().with_actions(300))
                .run(&mut [Session::new(Demo::new())], &())?;
            costs.push(outcome.search_cost.max(1) as f64);
        }
        println!("{name}: mean cost {:.1}", geometric_mean(&costs).unwrap_or_default());
    }
    Ok(())
}
