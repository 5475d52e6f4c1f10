//! The strategies beside the [`Planner`], and those that look for a crash by name.

mod paper;
mod random;
mod systematic;
mod wanderer;
mod weighted;

pub use paper::Paper;
pub use random::Random;
use reenact_ui::{Action, Key, Step};
pub use systematic::Systematic;
pub use wanderer::Wanderer;
pub use weighted::Weighted;

use crate::values::fitting;
use crate::{Error, Planner, Strategy, Turn, Weights};

/// What [`named`] knows.
pub const NAMES: &[&str] = &["default", "paper", "random", "systematic", "weighted"];

/// A new strategy of this name.
///
/// `default-without-page` is `default` with its scorer `page` off. The planner's
/// [rules](Weights) go off in the same way, and `default-with-elsewhere=0.1` sets one's weight.
pub fn named(name: &str) -> Result<Box<dyn Strategy>, Error> {
    let mut changes = name.split("-with");
    let base = changes.next().unwrap_or_default();
    let mut weights = Weights::default();
    let mut unwanted_scorers = Vec::new();
    for change in changes {
        match (change.strip_prefix("out-"), change.strip_prefix('-')) {
            (Some(rule), _) if base == "default" && Weights::NAMES.contains(&rule) => {
                weights = weights.without(rule)?;
            }
            (Some(scorer), _) => unwanted_scorers.push(scorer),
            (_, Some(setting)) if base == "default" => {
                let invalid = || Error::InvalidWeight(setting.to_owned());
                let (rule, value) = setting.split_once('=').ok_or_else(invalid)?;
                weights = weights.with(rule, value.parse().map_err(|_| invalid())?)?;
            }
            _ => return Err(Error::UnknownStrategy(name.to_owned())),
        }
    }
    let mut strategy: Box<dyn Strategy> = match base {
        "default" => Box::new(Planner::new().with_weights(weights)),
        "paper" => Box::new(Paper::new()),
        "random" => Box::new(Random::new()),
        "systematic" => Box::new(Systematic::new()),
        "weighted" => Box::new(Weighted::new()),
        _ => return Err(Error::UnknownStrategy(name.to_owned())),
    };
    for unwanted in unwanted_scorers {
        let mut none = Vec::new();
        let scorers = strategy.scorers().unwrap_or(&mut none);
        let Some(place) = scorers.iter().position(|scorer| scorer.name() == unwanted) else {
            let known = scorers.iter().map(|scorer| scorer.name().to_owned()).collect();
            return Err(Error::UnknownScorer {
                strategy: base.into(),
                scorer: unwanted.into(),
                known,
            });
        };
        scorers.remove(place);
    }
    Ok(strategy)
}

/// Checks the name once, and gives a function that makes [that strategy](named) each time.
pub fn maker(name: &str) -> Result<impl Fn() -> Box<dyn Strategy> + Send + Sync + use<>, Error> {
    named(name)?;
    let name = name.to_owned();
    Ok(move || named(&name).expect("it was made before"))
}

/// The names of this strategy with each of its scorers switched off in turn.
///
/// The planner's rules are listed in [`Weights::NAMES`].
pub fn ablations(name: &str) -> Result<Vec<String>, Error> {
    let mut strategy = named(name)?;
    let scorers = strategy.scorers().into_iter().flatten();
    Ok(scorers.map(|scorer| format!("{name}-without-{}", scorer.name())).collect())
}

/// The step for one of the turn's offers, typing a fitting value where it is a field.
pub(crate) fn take_up(turn: &Turn<'_>, offer: usize) -> Step {
    let field = turn.snapshot.widget(offer);
    let offer = &turn.offers()[offer];
    match field.filter(|_| matches!(offer.action(), Action::Type { .. })) {
        Some(field) => {
            turn.screen().step(&offer.with_action(fitting(turn.goal(), turn.screen(), field)))
        }
        None => turn.screen().step(offer),
    }
}

fn back() -> Step {
    Step::new(Action::Key { key: Key::BACK })
}
