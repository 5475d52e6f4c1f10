//! The order in which the planner tries things, in toy apps.

use reenact_crash::{Condition, Trigger};
use reenact_replay::Miss;
use reenact_ui::{Action, Key};

use crate::testing::{Pages, Toy};
use crate::{ActionHint, Ending, Hints, Planner, Weights};

const APP: Pages = &[
    ("Main", &["Paint", "Alpha", "Beta", "Cancel"]),
    ("Alpha", &["Red", "Green", "Blue"]),
    ("Beta", &["Circle", "Gamma", "Square"]),
    ("Gamma", &["name:", "size:", "Save", "Draw"]),
];

fn steps(hints: Hints) -> Vec<String> {
    Toy::search(APP, Planner::new(), hints).1
}

fn label(label: &str) -> ActionHint {
    ActionHint::new().with_label(label)
}

fn to_gamma() -> Hints {
    Hints::new()
        .with_page("Gamma", 1.0)
        .with_link(label("Gamma").with_page("Beta"), "Gamma", 1.0)
        .with_link(label("Alpha").with_page("Main"), "Alpha", 1.0)
        .with_link(label("Beta").with_page("Main"), "Beta", 1.0)
}

fn assert_tries_everything(planner: Planner, hints: Hints) {
    let (ending, steps) = Toy::search(APP, planner, hints);
    assert!(matches!(ending, Ending::Miss(Miss::Exhausted)), "{} steps", steps.len());
    for (page, labels) in APP {
        let events = ["back", "Rotate", "Background", "ProcessDeath"];
        for label in labels.iter().chain(&events).filter(|label| !label.ends_with(':')) {
            assert!(steps.contains(&format!("{page}: {label}")), "{page}: {label}");
        }
    }
}

#[test]
fn it_is_exhausted_only_after_every_action_on_every_screen() {
    assert_tries_everything(Planner::new(), Hints::new());
}

#[test]
fn wrong_hints_prune_nothing() {
    let hints = Hints::new()
        .with_page("Alpha", 1.0)
        .with_trigger(label("Red").with_kind(Trigger::LongClick), 1.0)
        .with_condition(Condition::PermissionDenied)
        .with_value("0", ActionHint::new(), 1.0)
        .with_waypoint(label("Paint"));
    assert_tries_everything(Planner::new(), hints);
}

#[test]
fn no_weight_prunes_anything() {
    for name in Weights::NAMES {
        let weights = Weights::default().with(name, 0.0).unwrap();
        assert_tries_everything(Planner::new().with_weights(weights), to_gamma());
    }
}

#[test]
fn a_weight_needs_a_known_name_and_a_number() {
    for (name, value) in [("nothing", 1.0), ("distance", -1.0), ("distance", f64::NAN)] {
        let error = Weights::default().with(name, value).unwrap_err().to_string();
        assert!(error.contains(name) && error.contains("off_page"), "{error}");
    }
}

#[test]
fn links_are_joined_into_a_route_to_the_trigger() {
    let steps = steps(to_gamma().with_trigger(label("Draw"), 1.0));
    assert_eq!(steps[..3], ["Main: Beta", "Beta: Gamma", "Gamma: Draw"]);
}

#[test]
fn a_hint_can_be_of_back_a_turn_or_a_volume_key() {
    let key = |key| Action::Key { key };
    let turn = Action::Rotate { orientation: reenact_ui::Orientation::Portrait };
    for (action, step) in
        [(key(Key::BACK), "back"), (turn, "Rotate"), (key(Key::VOLUME_UP), "volume_up")]
    {
        let hint = ActionHint::new().with_action(action).with_page("Gamma");
        assert_eq!(steps(to_gamma().with_trigger(hint, 1.0))[2], format!("Gamma: {step}"));
    }
}

#[test]
fn waypoints_are_done_in_order_and_a_missing_one_is_passed_over() {
    let typing = label("size").with_action(Action::type_text("7"));
    let mut hints = Hints::new();
    for waypoint in [label("Cancel"), label("Beta"), label("Nowhere"), label("Gamma"), typing] {
        hints = hints.with_waypoint(waypoint);
    }
    assert_eq!(steps(hints)[..4], ["Main: Cancel", "Main: Beta", "Beta: Gamma", "Gamma: size=7"]);
}

#[test]
fn a_hinted_value_goes_into_its_field_before_the_form_is_sent() {
    let hints = to_gamma().with_value("-1", label("size"), 1.0).with_trigger(label("Save"), 1.0);
    assert_eq!(steps(hints)[2..4], ["Gamma: size=-1", "Gamma: Save"]);
}

#[test]
fn a_hinted_condition_is_set_first() {
    assert_eq!(steps(Hints::new().with_condition(Condition::Offline))[0], "Main: Offline");
}

#[test]
fn a_hint_of_being_offline_has_the_app_started_offline() {
    let steps = steps(Hints::new().with_condition(Condition::Offline));
    assert!(steps[..4].contains(&"Main: Relaunch".to_owned()), "{:?}", &steps[..4]);
}

#[test]
fn the_dull_action_is_tried_before_anything_is_tried_again() {
    let steps = steps(Hints::new().with_page("Main", 1.0).with_trigger(label("Paint"), 1.0));
    let before_cancel = steps.iter().take_while(|step| *step != "Main: Cancel");
    assert_eq!(before_cancel.filter(|step| *step == "Main: Paint").count(), 1);
}

#[test]
fn a_way_that_has_begun_to_crash_gives_way_to_another() {
    const PAGES: Pages =
        &[("Main", &["Shortcut", "Alpha"]), ("Alpha", &["Beta"]), ("Beta", &["Red", "Blue"])];
    let hints = Hints::new().with_waypoint(label("Shortcut"));
    let (_, steps) = Toy::search(PAGES, Planner::new(), hints);
    for event in ["Rotate", "DarkMode", "Background", "ProcessDeath", "Offline"] {
        assert!(steps.iter().any(|step| step.ends_with(event)), "{event}");
    }
    let on_beta =
        |what: &str| steps.iter().filter(|step| **step == format!("Beta: {what}")).count();
    assert!(on_beta("Red") >= 2 && on_beta("ProcessDeath") >= 2, "{steps:?}");
}

#[test]
fn a_long_list_does_not_keep_the_rest_of_its_page_waiting() {
    const PAGES: Pages = &[("Main", &["Feed", "Cancel"])];
    let (_, steps) = Toy::search(PAGES, Planner::new(), Hints::new().with_page("Main", 1.0));
    let place = |what: &str| steps.iter().position(|step| step == what).unwrap();
    assert!(place("Main: Rotate") < place("Main: cb"), "the 54th row came before a rotation");
}

#[test]
fn waypoints_in_the_wrong_order_do_not_hold_the_search() {
    let hints = Hints::new().with_waypoint(label("Gamma")).with_waypoint(label("Beta"));
    assert_tries_everything(Planner::new(), hints);
}
