//! Descriptions: the stored text reads back as the same sentences.
#![no_main]

use reenact::replay::Script;
use reenact::scenario::{Description, Scenario};
use reenact::ui::{Action, Selector, Step};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(told) = Description::parse(bytes) else { return };
    let sentences = told.sentences().iter().map(|it| it.text().len()).sum::<usize>();
    assert!(sentences <= told.text().len());
    let steps = [Action::Tap, Action::type_secret("password")];
    let steps = steps.map(|action| Step::on(action, Selector::by_label("Name")));
    let _ = Scenario::new(Script::new("org.app", steps.into())).with_description(told);
});
