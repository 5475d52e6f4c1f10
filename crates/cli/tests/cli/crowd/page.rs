//! The review page, in a real browser.

use std::process::Command;

use serde_json::json;

use super::browser::{Browser, ENTER, ESCAPE};
use super::server::wait_for;
use super::{TESTS_PATH, corrected, crowd, project, read};
use crate::support::json;

#[test]
#[ignore = "needs chromium, chromedriver, curl, git, javac, and JUnit in JUNIT_CLASSPATH"]
fn review_page_in_chromium_leads_to_a_patch_that_compiles() {
    let (folder, _) = project("--qualify");
    let browser = Browser::start(folder.path());
    browser.open(&format!("file://{}/review/review.html", folder.path().display()));
    let text = |selector: &str| {
        browser.eval(&format!("document.querySelector('{selector}').innerText")).to_string()
    };
    assert!(text("main").contains("</script><b>é"));

    browser.click("//a[.='peek']");
    assert!(text("dialog[open]").contains("@throws EmptyStackException if the pile is empty"));
    browser.press(ESCAPE);
    browser.click("//button[.='Save answers']");
    assert!(text("#status").contains("Enter your name"));

    // From here on by keyboard alone, with a reload in the middle.
    browser.press(&format!(
        "=w 1{ENTER}4assertTrue(shelf.isEmpty()){ENTER}14IndexOutOfBoundsException{ENTER}"
    ));
    browser.press(&format!("4assertTrue(pile0.empty()); // \"new\", <i>so{ENTER}3k1"));
    browser.command("refresh", json!({}));
    assert!(text("#progress").contains("5 of 7"));
    browser.press(&format!("n4EmptyStackException{ENTER}1{ENTER}"));
    wait_for("the answers file", 30, || {
        folder.path().join("answers--w-1.csv").exists().then_some(())
    });
    assert!(read(&folder, "answers--w-1.csv").contains("\"'=w 1\""));

    browser.command(
        "goog/cdp/execute",
        json!({
            "cmd": "Emulation.setDeviceMetricsOverride",
            "params": {"width": 360, "height": 700, "deviceScaleFactor": 1, "mobile": false},
        }),
    );
    assert_eq!(
        browser.eval("innerWidth === 360 && document.documentElement.scrollWidth <= 360"),
        true
    );

    let grades = json(&mut crowd(&folder, "grade review ./answers--w-1.csv"), 0);
    assert_eq!(
        [&grades["workers"][0]["worker"], &grades["workers"][0]["points"]],
        [&json!("=w 1"), &json!(100.0)]
    );
    json(&mut crowd(&folder, "apply review/decisions.json"), 0);
    let run = |program: &str, arguments: &[&str]| {
        assert!(
            Command::new(program).args(arguments).current_dir(&folder).status().unwrap().success()
        );
    };
    run("git", &["apply", "review/review.patch"]);
    assert_eq!(read(&folder, TESTS_PATH), corrected());
    let junit = std::env::var("JUNIT_CLASSPATH").unwrap();
    run("javac", &["-encoding", "UTF-8", "-d", "out", "-cp", &junit, "main/Pile.java", TESTS_PATH]);
}
