//! The layouts of crash reporters and log viewers, and stacks inside a trace.

use reenact_crash::{Kind, Mapping};
use serde_json::json;

use crate::{first, trace};

const STATE: &str = "java.lang.IllegalStateException";

#[test]
fn every_layout_gives_the_signature_of_the_plain_trace() {
    let plain = trace(&format!("{STATE}: empty"), "Cart.pay:7");
    let (own, last) = ("org.example.Cart.pay", "com.android.internal.os.ZygoteInit.main");
    let frame = |method, line| json!({"method": method, "file": "Source.java", "lineNumber": line});
    let each = |layout: fn(&str) -> String| plain.lines().map(layout).collect::<String>();
    for text in [
        format!("**{STATE}** in **Cart**\nempty\n\n## Stacktrace\n\n    Source.java:7 - {own}\n    Source.java:1 - {last}\n"),
        json!({"exceptions": [{"errorClass": STATE, "message": "empty", "stacktrace": [frame(own, 7), frame(last, 1)]}]}).to_string(),
        format!("### Version 1.0(1) ###\n\n### Stacktrace ###\n\n{own}(Source.java:7);\n{last}(Source.java:1)\n\n### Reason ###\n\n{STATE}\n"),
        each(|line| format!("`{line}`\n")),
        each(|line| format!("[12:00:01] 77 E/AndroidRuntime: {line}\n")),
        format!("Stack trace{}", plain.replace('\n', "")),
    ] {
        assert_eq!(first(&text).signature(), first(&plain).signature(), "{text}");
    }
}

#[test]
fn a_stated_package_counts_over_the_name_of_a_process() {
    let plain = trace(STATE, "Cart.pay");
    for header in [
        "| Package | org.example.shop |\n",
        "package: org.example.shop:3\nprocess: org.example.sync\n",
    ] {
        assert_eq!(
            first(&format!("{header}\n{plain}")).package(),
            Some("org.example.shop"),
            "{header}"
        );
    }
}

#[test]
fn grapheneos_gives_a_native_crash() {
    let crash = first(
        "type: crash\npackage: org.example.shop:3\n\nsignal: 11 (SIGSEGV), code 1 (SEGV_MAPERR), faultAddr 0\n\n\
         backtrace:\n    /data/app/lib/arm64/libshop.so (Cart::pay()+12, pc 1b018)\n    /apex/libart.so (pc 1c70c)\n",
    );
    assert_eq!(
        (crash.kind(), crash.signal(), crash.frames().len()),
        (Kind::Native, Some("SIGSEGV"), 2)
    );
}

#[test]
fn a_stack_inside_tells_bugs_apart_under_one_signature() {
    let script = |function| {
        let thrown = "com.facebook.react.common.JavascriptException: TypeError: undefined is no object, stack:";
        trace(
            &format!("{thrown}\n{function}@1:204\n"),
            "com.facebook.react.modules.core.ExceptionsManagerModule.reportException",
        )
    };
    let compose = |function| {
        let inner = "\tSuppressed: androidx.compose.runtime.DiagnosticComposeException: Composition stack when thrown:";
        format!(
            "{}{inner}\n\t\tat {function}(Shop.kt:41)\n",
            trace(STATE, "androidx.compose.runtime.Composer.end")
        )
    };
    for (one, other) in [(script("pay"), script("refund")), (compose("Cart"), compose("Receipt"))] {
        let (one, again, other) = (first(&one), first(&one), first(&other));
        assert_eq!(one.signature(), other.signature());
        assert!(one.is_same(&again) && !one.is_same(&other), "{}", one.title());
    }
}

#[test]
fn the_cause_of_a_suppressed_exception_is_not_the_root() {
    let link = |class, id, parent: Option<u8>, kind| {
        let frames = json!({"frames": [{"module": "org.example.Cart", "function": "pay"}]});
        json!({"type": class, "module": "java.lang", "stacktrace": frames,
            "mechanism": {"type": kind, "exception_id": id, "parent_id": parent}})
    };
    let values = [
        link("ArithmeticException", 2, Some(1), "chained"),
        link("SecurityException", 1, Some(0), "suppressed"),
        link("IllegalStateException", 0, None, "UncaughtExceptionHandler"),
    ];
    let crash = first(&json!({"platform": "java", "exception": {"values": values}}).to_string());
    assert_eq!(crash.title(), "IllegalStateException in Cart.pay");
}

#[test]
fn a_field_and_a_kotlin_file_are_restored() {
    let mapping = Mapping::parse(
        "org.example.Cart -> a.b:\n    int count -> c\n    1:1:void pay():11:11 -> d\n",
    )
    .unwrap();
    let thrown = "java.lang.NullPointerException: Attempt to read from field 'int a.b.c' on a null object reference";
    let crash = mapping.retrace(&first(&format!("{thrown}\n\tat a.b.d(Cart.kt:1)\n")));
    let link = &crash.exceptions()[0];
    assert!(link.message().unwrap().contains("'int org.example.Cart.count'"));
    assert_eq!((link.frames()[0].file(), link.frames()[0].line()), (Some("Cart.kt"), Some(11)));
}
