//! Breadcrumbs and the device's state, from each reporter.

use reenact_crash::{Condition, Context};
use serde_json::json;

fn trail(context: &Context) -> String {
    context.trail.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ")
}

#[test]
fn sentry_gives_screens_taps_and_the_state_at_the_crash() {
    let screen = |state| json!({"category": "ui.lifecycle", "data": {"screen": "CartActivity", "state": state}});
    let event = json!({
        "breadcrumbs": {"values": [
            screen("created"), screen("resumed"),
            {"category": "ui.click", "data": {"view.id": "pay"}},
            {"category": "device.orientation", "data": {"position": "landscape"}},
            {"category": "network.event", "data": {"action": "NETWORK_LOST"}},
        ]},
        "contexts": {"device": {"online": true, "locale": "tr_TR"}, "os": {"version": "8.1.0"}},
    });
    let context = Context::parse(&event.to_string());
    assert_eq!(trail(&context), "Open CartActivity, Tap pay, Rotate");
    assert_eq!(context.conditions, [Condition::Rotation]);
    assert_eq!((context.locale.as_deref(), context.android_level), (Some("tr-TR"), Some(27)));
}

#[test]
fn bugsnag_and_crashlytics_give_screens_and_keys() {
    let bugsnag = json!({"events": [{
        "breadcrumbs": [{"name": "CartActivity#onResume()", "metaData": {}}],
        "device": {"runtimeVersions": {"androidApiLevel": "30"}},
        "metaData": {"device": {"networkAccess": "none"}},
    }]});
    let context = Context::parse(&bugsnag.to_string());
    assert_eq!((&*trail(&context), context.android_level), ("Open CartActivity", Some(30)));
    assert_eq!(context.conditions, [Condition::Offline]);

    let crashlytics = json!({
        "logs_and_breadcrumbs": [
            {"name": "screen_view", "params": {"firebase_screen_class": "CartActivity"}},
            {"message": "PayFragment onResume"},
        ],
        "custom_keys": [{"key": "dark_mode", "value": "true"}],
    });
    let context = Context::parse(&crashlytics.to_string());
    assert_eq!(trail(&context), "Open CartActivity, Open PayFragment");
    assert_eq!(context.conditions, [Condition::DarkTheme]);
}

#[test]
fn acra_gives_the_comment_and_not_the_state_at_the_start() {
    let context = Context::parse(
        "USER_COMMENT=I tapped Pay\nCRASH_CONFIGURATION=locale=de_DE\norientation=ORIENTATION_PORTRAIT\n\
         INITIAL_CONFIGURATION=locale=fr_FR\norientation=ORIENTATION_LANDSCAPE\n",
    );
    assert_eq!(
        (context.comment.as_deref(), context.locale.as_deref()),
        (Some("I tapped Pay"), Some("de-DE"))
    );
    assert_eq!(context.conditions, []);
}

#[test]
fn a_log_gives_the_starts_before_the_crash() {
    let start =
        |page| format!("I ActivityTaskManager: START u0 {{cmp=org.example/.{page}}} from uid 1\n");
    let log = [
        start("Main"),
        start("Cart"),
        "E AndroidRuntime: FATAL EXCEPTION: main\n".into(),
        start("Late"),
    ];
    assert_eq!(trail(&Context::parse(&log.concat())), "Open Main, Open Cart");
}
