//! A task from the demo app: scenarios traced on its sound build, and its planted crashes.

use rayon::prelude::*;
use reenact_replay::{Place, Session};
use reenact_scenario::{Scenario, Stack};
use reenact_sim::demo::{self, Demo};
use reenact_ui::{Action, Direction, Key, Orientation, Selector, Step};

use super::Task;
use crate::Error;

const WALK_STEPS: usize = 12;

impl Task {
    /// The demo app's written scenarios and this many seeded random walks, traced on the build with
    /// no fault. A scenario is right if it raises the crash on the build that has them all.
    pub fn demo(walks: usize) -> Result<Self, Error> {
        let written = include_str!("uses.txt").lines().filter(|line| !line.starts_with('#'));
        let mut scripts: Vec<Vec<Step>> =
            written.map(|line| line.split(" > ").map(step).collect()).collect();
        for seed in 0..walks {
            scripts.push(walk(seed as u64).map_err(reenact_scenario::Error::from)?);
        }
        let traced = scripts.into_par_iter().map(|steps| {
            let mut sound = Session::new(Demo::sound());
            let scenario = Scenario::new(sound.script(steps)).capture(&mut sound, &())?;
            let replay = Session::new(Demo::new()).replay(scenario.script(), &())?;
            Ok((scenario, replay.crash().cloned()))
        });
        let traced: Result<(Vec<_>, Vec<_>), reenact_scenario::Error> = traced.collect();
        let (scenarios, raised) = traced?;
        let crashes =
            demo::crashes().iter().flat_map(|it| reenact_crash::parse(it.trace())).flatten();
        let queries = crashes.map(|crash| {
            let raises = |&at: &usize| raised[at].as_ref().is_some_and(|it| it.is_same(&crash));
            (Stack::of(&crash, demo::PACKAGE), (0..raised.len()).filter(raises).collect())
        });
        Self::new(scenarios, queries)
    }
}

/// The notation is described in `uses.txt`.
fn step(word: &str) -> Step {
    let on = |action, label: &str| Step::on(action, Selector::by_label(label));
    let turn = |orientation| Step::new(Action::Rotate { orientation });
    match word.split_once(": ").unwrap_or((word, "")) {
        ("menu", _) => on(Action::Tap, "More options"),
        ("back", _) => Step::new(Action::Key { key: Key::BACK }),
        ("scroll", _) => {
            Step::on(Action::Scroll { direction: Direction::Down }, Selector::by_id("bills"))
        }
        ("landscape", _) => turn(Orientation::Landscape),
        ("portrait", _) => turn(Orientation::Portrait),
        ("dark", _) => Step::new(Action::DarkMode { on: true }),
        ("offline", _) => Step::new(Action::Offline { on: true }),
        ("background", _) => Step::new(Action::Background),
        ("hold", label) => on(Action::LongPress, label),
        ("id", id) => Step::on(Action::Tap, Selector::by_id(id)),
        ("link", url) => Step::new(Action::OpenLink { url: url.to_owned() }),
        (label, "") => on(Action::Tap, label),
        (label, text) => on(Action::type_text(text), label),
    }
}

fn walk(seed: u64) -> Result<Vec<Step>, reenact_replay::Error> {
    let (mut session, mut random) = (Session::new(Demo::sound()), fastrand::Rng::with_seed(seed));
    let mut steps = Vec::new();
    session.restart()?;
    while steps.len() < WALK_STEPS && session.place() == Place::App {
        let screen = session.screen();
        let next = match screen.offers().get(random.usize(..=screen.offers().len())) {
            Some(offer) if matches!(offer.action(), Action::Type { .. }) => {
                let text = ["0", "3", "48.60", "Guest", "guest@example.org"][random.usize(..5)];
                screen.step(&offer.with_action(Action::type_text(text)))
            }
            Some(offer) => screen.step(offer),
            None => step(
                ["back", "back", "landscape", "portrait", "dark", "offline", "background"]
                    [random.usize(..7)],
            ),
        };
        session.perform(&next)?;
        steps.push(next);
    }
    Ok(steps)
}
