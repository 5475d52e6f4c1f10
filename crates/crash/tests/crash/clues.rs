//! What traces give away.

use reenact_crash::{Clues, Condition, PageKind, Trigger};

use crate::{first, trace};

fn clues(thrown: &str, frames: &str) -> Clues {
    Clues::of(
        &first(&trace(thrown, frames)),
        Some("org.example.debug"),
        &["org.example.Home".into()],
    )
}

#[test]
fn the_framework_tells_the_action() {
    for (frames, expected) in [
        ("Home.onOptionsItemSelected android.view.View.performClick", &[Trigger::MenuItem][..]),
        ("Home.save android.view.View.performLongClickInternal", &[Trigger::LongClick]),
        ("Home.save android.widget.TextView.sendAfterTextChanged", &[Trigger::TextChange]),
        (
            "Home.afterTextChanged android.widget.TextView.setText android.view.View.performClick",
            &[Trigger::Click],
        ),
        (
            "HomeKt$Row$1.invoke androidx.compose.foundation.ClickableNode$onTap$3.invoke",
            &[Trigger::Click],
        ),
        ("Home.save android.os.Handler.handleCallback", &[]),
    ] {
        assert_eq!(clues("java.lang.Error", frames).triggers(), expected, "{frames}");
    }
}

#[test]
fn a_rotation_is_not_a_trip_to_the_background() {
    let stop = "Home.onStop android.app.Activity.performStop";
    assert_eq!(clues("java.lang.Error", stop).conditions(), [Condition::Background]);
    let relaunch = format!("{stop} android.app.ActivityThread.handleRelaunchActivity");
    assert_eq!(clues("java.lang.Error", &relaunch).conditions(), [Condition::Rotation]);
}

#[test]
fn pages_methods_and_input() {
    let found = clues(
        "java.lang.NumberFormatException: For input string: \"1,5\"",
        "RowAdapter$Holder$bind$1.invoke Home.lambda$fill$0",
    );
    let pages: Vec<_> = found.pages().iter().map(|page| (page.class(), page.kind())).collect();
    assert_eq!(
        pages,
        [("org.example.Home", PageKind::Activity), ("org.example.RowAdapter", PageKind::Adapter)]
    );
    assert!(found.methods().iter().map(|method| method.name()).eq(["bind", "fill"]));
    assert_eq!(found.inputs()[..2], ["1,5", ""]);
}

#[test]
fn pages_are_found_without_a_manifest_or_a_telling_name() {
    for (thrown, frames, expected) in [
        (
            "java.lang.Error",
            "org.example.activities.Forms.fill",
            &["org.example.activities.Forms"][..],
        ),
        (
            "java.lang.Error",
            "Cards.dispatchKeyEvent androidx.appcompat.view.WindowCallbackWrapper.dispatchKeyEvent",
            &["org.example.Cards"],
        ),
        (
            "java.lang.Error",
            "PadSettings.fill PadSettings$2.onReceive",
            &["org.example.PadSettings"],
        ),
        ("java.lang.Error", "PadSettings.load", &[]),
        (
            "java.lang.VerifyError: org/example/Quiz",
            "android.app.Instrumentation.newActivity",
            &["org.example.Quiz"],
        ),
        (
            "java.lang.Error",
            "com.lib.AskListenerAdapter.onAsked PayActivity.ask",
            &["org.example.PayActivity"],
        ),
        (
            "java.lang.Error",
            "com.lib.SlidingActivity.onCreate PayActivity.onCreate",
            &["org.example.PayActivity"],
        ),
    ] {
        let found = Clues::of(&first(&trace(thrown, frames)), None, &[]);
        let pages: Vec<_> = found.pages().iter().map(|page| page.class()).collect();
        assert_eq!(pages, expected, "{frames}");
    }
}

#[test]
fn a_query_parameter_or_a_router_means_a_deep_link() {
    for (thrown, frames) in [
        (
            "java.lang.NullPointerException: uri.getQueryParameter(\"code\") must not be null",
            "Home.open",
        ),
        ("java.lang.Error", "android.net.Uri.getQueryParameters Home.open"),
        ("java.lang.Error", "DeepLinkRouter.route"),
    ] {
        assert_eq!(clues(thrown, frames).conditions(), [Condition::DeepLink], "{frames}");
    }
}

#[test]
fn a_nested_class_that_the_manifest_lists_is_the_page() {
    let crash = first(&trace("java.lang.Error", "Settings$Wifi$1.run"));
    for page in ["org.example.Settings$Wifi", "org.example.Settings"] {
        let activities = ["org.example.Settings".into(), page.into()];
        assert_eq!(Clues::of(&crash, Some("org.example"), &activities).pages()[0].class(), page);
    }
}

fn pages(frames: &str) -> Vec<String> {
    let clues = Clues::of(&first(&trace("java.lang.Error", frames)), None, &[]);
    clues.pages().iter().map(|page| page.class().rsplit('.').next().unwrap().to_owned()).collect()
}

#[test]
fn the_apps_screen_beats_a_librarys_view_around_it() {
    let frames = "org.example.activity.Start$3.onItemClick android.widget.AdapterView.performItemClick \
        net.other.ripple.RippleLayout$1.run";
    assert_eq!(pages(frames), ["Start"]);
}

#[test]
fn a_subclass_that_calls_super_beats_its_base_class() {
    assert_eq!(
        pages("Cards.onLoaded Quiz.onLoaded CommonActivity.onLoadFinished"),
        ["Quiz", "CommonActivity"]
    );
    assert_eq!(
        pages("CommonActivity.onResume EditActivity.onResume"),
        ["EditActivity", "CommonActivity"]
    );
    // An activity that hands a callback on to its fragment does not extend it.
    assert_eq!(
        pages("ListFragment.onBackPressed MainActivity.onBackPressed"),
        ["ListFragment", "MainActivity"]
    );
}

#[test]
fn a_key_is_a_trigger_unless_the_trace_says_which() {
    let key = "Home.dispatchKeyEvent com.android.internal.policy.DecorView.dispatchKeyEvent";
    assert_eq!(clues("java.lang.Error", key).triggers(), [Trigger::Key]);
    let back = format!("Home.onBackPressed android.app.Activity.onKeyUp {key}");
    assert_eq!(clues("java.lang.Error", &back).triggers(), [Trigger::Back]);
}
