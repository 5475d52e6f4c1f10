//! What the pages say, and that strangers' text stays text.

use reenact_replay::{Conclusion, Miss, Outcome, Script, Session, Tally};
use reenact_report::{Index, IndexEntry, Picture, Report};
use reenact_sim::demo::{self, Demo};
use reenact_ui::{Action, Rect, Screen, Step, View};

const HOSTILE: &str = "</pre><script>alert(1)</script> ```` [x](y) \"q\" \u{1b}";

#[test]
fn a_reproduced_crash_shows_each_step_on_its_screen() {
    let planted = &demo::crashes()[0];
    let crash = reenact_crash::parse(planted.trace()).unwrap().remove(0);
    let script = Script::new(demo::PACKAGE, planted.solution().to_vec()).with_crash(crash.clone());
    let mut outcome = Outcome::new(crash, demo::PACKAGE, "sim:demo");
    outcome.replay = Some(Session::new(Demo::new()).replay(&script, &()).unwrap());
    (outcome.script, outcome.miss, outcome.replays) =
        (Some(script), None, Tally { hits: 2, tries: 10 });
    (outcome.app_version, outcome.android_level) = (Some("2.4.0".into()), Some(33));
    let report = Report::new(&outcome).with_command(["reenact", "replay", "my out/script.json"]);

    let (page, markdown) = (report.to_html(), report.to_markdown());
    assert_eq!((page.matches("<svg").count(), page.matches("stroke=\"#e01b24\"").count()), (5, 5));
    assert!(page.contains("<h3>Given and reproduced</h3>") && page.contains("in 2 of 10 replays"));
    assert!(page.contains("<dd>2.4.0</dd>") && markdown.contains("**Android:** 13 (API 33)"));
    assert_eq!(page.matches(r#"<pre class="trace">"#).count(), 1);
    assert!(page.contains("<mark>\tat org.example.") && page.contains("<span>\tat android."));
    assert!(markdown.starts_with("## Reproduced, but flaky: IndexOutOfBoundsException"));
    assert!(markdown.contains("\n1. Tap “Split a bill”\n2. Type"), "{markdown}");
    assert!(markdown.contains("```text\nreenact replay 'my out/script.json'\n```"));
}

#[test]
fn text_from_strangers_stays_text() {
    let trace = format!("java.lang.Error: {HOSTILE}\n\tat a.b.Main.run(Main.java:1)");
    let mut outcome =
        Outcome::new(reenact_crash::parse(&trace).unwrap().remove(0), HOSTILE, HOSTILE);
    outcome.script =
        Some(Script::new("a.b", vec![Step::new(Action::Background).with_description(HOSTILE)]));
    outcome
        .coverage
        .reached
        .push(Screen::new([View::new("V", Rect::new(0, 0, 9000, 900)).text(HOSTILE)]));
    let report = Report::new(&outcome);
    assert!(!report.to_html().contains("<script") && report.to_html().contains("What to try next"));

    let markdown = report.to_markdown();
    let (prose, trace) = markdown.split_once("`````text\n").unwrap();
    assert!(!prose.contains("<script") && !prose.contains("[x]") && trace.ends_with("\n`````\n"));

    let mut entry = IndexEntry::new(HOSTILE, "a b");
    entry.result = Some((Conclusion::NotReproduced, Some(Miss::DeviceLost)));
    let index = Index::new(vec![entry]).with_passed_over(HOSTILE, HOSTILE);
    assert!(
        !index.to_html().contains("<script")
            && index.to_html().contains("href=\"a%20b/report.html\"")
    );
    let junit = index.to_junit();
    assert!(junit.contains(r#"tests="1" failures="0" errors="1" skipped="0""#), "{junit}");
    assert!(!junit.contains("<script") && !junit.contains('\u{1b}'));
}

#[test]
fn a_smaller_screenshot_is_scaled_to_the_bounds() {
    let png =
        [&b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"[..], &540_u32.to_be_bytes(), &960_u32.to_be_bytes()]
            .concat();
    let screen = Screen::new([View::new("V", Rect::new(0, 0, 1080, 1800))]);
    let svg = Picture::new(&screen).with_screenshot(&png).to_svg();
    assert!(svg.contains(r#"viewBox="0 0 1080 1920""#) && svg.contains("data:image/png;base64,"));
    assert!(!Picture::new(&screen).with_screenshot(b"not a picture").to_svg().contains("<image"));
}

#[test]
fn a_wireframe_keeps_a_label_that_fits_its_widget_and_says_when_it_is_wide() {
    let label = View::new("V", Rect::new(40, 40, 290, 90)).text("Export as a file");
    let screen = Screen::new([View::new("V", Rect::new(0, 0, 1920, 1080)).child(label)]);
    let svg = Picture::new(&screen).to_svg();
    assert!(!svg.contains('…') && svg.contains("file</text>") && svg.contains(r#"class="wide""#));
}

#[test]
fn a_crash_that_came_by_a_link_is_told_first_to_allow_links() {
    let planted = demo::crashes().iter().find(|planted| planted.name() == "deep-link").unwrap();
    let crash = reenact_crash::parse(planted.trace()).unwrap().remove(0);
    let mut outcome = Outcome::new(crash, demo::PACKAGE, "sim:demo");
    outcome.miss = Some(Miss::Budget);
    let markdown = Report::new(&outcome).to_markdown();
    assert!(markdown.find("deep-links").unwrap() < markdown.find("Search for longer").unwrap());

    outcome.coverage.links_allowed = true;
    assert!(!Report::new(&outcome).to_markdown().contains("deep-links"));
}
