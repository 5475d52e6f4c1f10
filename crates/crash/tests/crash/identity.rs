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
