//! Small scenarios, written by hand.

use std::time::Duration;

use reenact_profile::{Format, Method, Profile, Reader, Writer};
use reenact_replay::Script;
use reenact_scenario::{Scenario, Stack};
use reenact_ui::{Action, Selector, Step};

pub(crate) fn tap(label: &str) -> Step {
    Step::on(Action::Tap, Selector::by_label(label))
}

/// Each step is chains of calls, parted by spaces. In `A.a>B.b` the first calls the second.
pub(crate) fn scenario(title: &str, steps: &[&str]) -> Scenario {
    let mut profile = Profile::default();
    for chains in steps {
        let mut writer = Writer::new(Vec::new(), Format::V3_STREAMING, Duration::ZERO).unwrap();
        writer.thread(1, "main").unwrap();
        for chain in chains.split(' ') {
            let declare = |it: Method| writer.method(it.class(), it.name(), "()V", "").unwrap();
            let ids: Vec<_> = methods(chain).map(declare).collect();
            ids.iter().for_each(|&id| writer.enter(1, id, Duration::ZERO).unwrap());
            ids.iter().rev().for_each(|&id| writer.exit(1, id, Duration::ZERO).unwrap());
        }
        profile.push_step(&Reader::new().read(&writer.finish().unwrap()[..]).unwrap());
    }
    let script = Script::new("org.app", steps.iter().map(|label| tap(label)).collect());
    Scenario::new(script).with_title(title).with_profile(profile)
}

pub(crate) fn stack(chain: &str) -> Stack {
    Stack::new(methods(chain))
}

fn methods(chain: &str) -> impl Iterator<Item = Method> {
    chain
        .split('>')
        .map(|it| it.split_once('.').map_or(Method::new(it, "run"), |it| Method::new(it.0, it.1)))
}
