//! One bug or two.

use crate::{first, trace};

const THROWN: &str = "java.lang.IllegalStateException: no row 12";

#[track_caller]
fn check(a: &str, b: &str, expected: bool) {
    let (a, b) = (first(a), first(b));
    assert_eq!((a.is_same(&b), b.is_same(&a)), (expected, expected), "{a}\n{b}");
}

#[test]
fn another_release_on_another_android_is_the_same() {
    let old = trace(
        THROWN,
        "Db.get:10 Main.lambda$onCreate$0:20 Main$$Lambda$1.onClick android.view.View.performClick",
    );
    let new = trace(
        "java.lang.IllegalStateException: no row 97",
        "Db.get:14 Main.lambda$onCreate$2$org-example-Main:31 Main$$ExternalSyntheticLambda4.onClick android.view.View.performClickInternal",
    );
    check(&old, &new, true);
    assert_eq!(first(&old).signature(), first(&new).signature());
}

#[test]
fn other_methods_handlers_and_listeners_are_not() {
    let from = |frames: &str| trace(THROWN, frames);
    check(&from("Db.get Main.onClick"), &from("Db.put Main.onClick"), false);
    check(
        &from("A.a1 B.b1 C.c1 D.d1 Main.onClick"),
        &from("A.a1 B.b1 C.c1 D.d1 Main.onResume"),
        false,
    );
    check(&from("Db.get:10 Main$1.onClick:20"), &from("Db.get:10 Main$4.onClick:90"), false);
    check(&from("Db.get"), &trace("java.lang.NullPointerException", "Db.get"), false);
}

#[test]
fn a_trace_cut_at_any_line_is_the_same() {
    let outer = "java.lang.RuntimeException: Unable to start activity ComponentInfo{org.example/org.example.Main}: java.lang.IllegalStateException: no row 12";
    let whole = trace(outer, "android.app.ActivityThread.performLaunchActivity")
        + "Caused by: "
        + &trace(THROWN, "java.util.Objects.check Db.get Main.onCreate");
    let lines: Vec<_> = whole.lines().collect();
    (2..lines.len()).for_each(|count| check(&lines[..count].join("\n"), &whole, true));
}

#[test]
fn an_overflow_is_the_same_wherever_it_struck() {
    let overflow =
        |cycle: &str| first(&trace("java.lang.StackOverflowError", [cycle; 4].join(" ").as_str()));
    assert_eq!(overflow("A.ping B.pong").signature(), overflow("B.pong A.ping").signature());
}

#[test]
fn signatures_never_change() {
    let crash = first(&trace(THROWN, "Db.get Main$1.onClick"));
    assert_eq!(crash.signature(), "IllegalStateException-Db.get-3cc8bb777aa8");
}

#[test]
fn a_logged_anr_needs_its_activity_and_its_kind_of_reason() {
    let logged =
        |head: &str, reason: &str| format!("ANR in org.example{head}\nPID: 1\nReason: {reason}\n");
    let input = logged(" (org.example/.StatsActivity)", "Input dispatching timed out (7f3a)");
    let broadcast = |receiver: &str| {
        logged("", &format!("Broadcast of Intent {{ act=a.B cmp=org.example/.{receiver} }}"))
    };
    let dump = |frames: &str| trace("\"main\" prio=5 tid=1 Blocked", frames);
    check(&input, &input.replace("7f3a", "90b1"), true);
    check(&input, &dump("Db.wait StatsActivity$1.onClick"), true);
    check(&input, &dump("Db.wait BaseActivity.onResume"), true);
    check(&input, &dump("Db.wait SettingsActivity.onClick"), false);
    check(
        &input,
        &logged("", "Input dispatching timed out (1 org.example/org.example.Home (server))"),
        false,
    );
    check(&input, &broadcast("Boot"), false);
    check(&input, &logged("", "executing service org.example/.Sync"), false);
    check(&broadcast("Boot"), &broadcast("Alarm"), false);
    check(&broadcast("Boot"), &dump("Db.wait SettingsActivity.onClick"), false);
    check(
        &broadcast("Boot"),
        &dump("Boot.onReceive android.app.ActivityThread.handleReceiver"),
        true,
    );
}

#[test]
fn without_a_message_a_renumbered_listener_must_stay_near() {
    let bare = |frames: &str| trace("java.lang.NullPointerException", frames);
    for (old, new) in
        [("Main$1.onClick", "Main$4.onClick"), ("Main.fill$lambda$0", "Main.fill$lambda$3")]
    {
        let [start, near, far] =
            [(old, 10), (new, 18), (new, 90)].map(|(name, line)| format!("{name}:{line}"));
        check(&bare(&start), &bare(&far), false);
        check(&bare(&start), &bare(&near), true);
        check(&bare(&start), &bare(&format!("{old}:400")), true);
        check(&trace(THROWN, &start), &trace(THROWN, &far), true);
    }
}

#[test]
fn the_class_or_the_intent_in_a_message_names_the_bug() {
    let verify = |said: &str| {
        trace(&format!("java.lang.VerifyError: {said}"), "java.lang.Class.newInstance")
    };
    check(&verify("org/example/Main"), &verify("org/example/Settings"), false);
    check(&verify("Lorg/example/Main;"), &verify("Rejecting class org.example.Settings"), false);
    check(&verify("org/example/Main"), &verify("Rejecting class org.example.Main"), true);
    let missing = |intent: &str| {
        let thrown = format!(
            "android.content.ActivityNotFoundException: No Activity found to handle Intent {{ act={intent} }}"
        );
        trace(&thrown, "android.app.Instrumentation.execStartActivity")
    };
    check(
        &missing("android.intent.action.VIEW"),
        &missing("android.media.action.IMAGE_CAPTURE"),
        false,
    );
    check(
        &missing("android.intent.action.VIEW dat=tel:1"),
        &missing("android.intent.action.VIEW dat=tel:2"),
        true,
    );
}

#[test]
fn a_package_that_is_named_late_gives_the_signature_that_is_stored() {
    let text =
        "\"package\": \"org.app\"\njava.lang.Error\n\tat android.view.View.draw(View.java:1)\n";
    let crash = reenact_crash::parse(text).unwrap().remove(0);
    let stored: reenact_crash::Crash = serde_json::from_value(serde_json::json!(crash)).unwrap();
    assert_eq!((crash.package(), crash.signature()), (Some("org.app"), stored.signature()));
}
