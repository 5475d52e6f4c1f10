//! Departures from what the same step did in training, and values that change by themselves.

use reenact_oracle::{Learner, Oracle, Status, Verdict};
use reenact_ui::{Action, Flag, Rect, Run, Screen, Step, View};

const BUTTON: Rect = Rect::new(0, 0, 500, 100);

fn page(activity: &str, texts: &[(&str, &str)]) -> Screen {
    let button =
        View::new("android.widget.Button", BUTTON).text("Open").flag(Flag::Clickable, true);
    let lines = texts.iter().zip(1..).map(|((id, text), row)| {
        let bounds = Rect::new(0, 100 * row, 1080, 100 * row + 90);
        View::new("android.widget.TextView", bounds).resource_id(*id).text(*text)
    });
    let root = View::new("android.widget.FrameLayout", Rect::new(0, 0, 1080, 1920));
    Screen::new([root.children(std::iter::once(button).chain(lines))]).with_activity(activity)
}

/// A tap on the first page opens a second one with these texts.
fn opening(texts: &[(&str, &str)]) -> Run {
    let mut run = Run::new();
    run.push(None, page("org.example.Home", &[("title", "Home")]));
    run.push(Some(Step::at(Action::Tap, BUTTON)), page("org.example.Detail", texts));
    run
}

fn learned(runs: impl IntoIterator<Item = Run>) -> Oracle {
    let mut learner = Learner::new();
    runs.into_iter().for_each(|run| learner.add("", &run));
    // Enough for some invariants of the first page, and for none of the second.
    for _ in 0..10 {
        let mut run = Run::new();
        run.push(None, page("org.example.Home", &[("title", "Home")]));
        learner.add("", &run);
    }
    Oracle::parse(learner.oracle().unwrap().to_json().unwrap()).unwrap()
}

#[test]
fn a_page_that_was_seen_once_is_held_to_that() {
    let oracle = learned([opening(&[("stock", "In stock: 12")])]);
    assert_eq!(oracle.check(&opening(&[("stock", "In stock: 12")])).verdict(), Verdict::Pass);
    for (texts, expected, actual) in [
        (&[("stock", "In stock: 13")][..], "12", "13"),
        (&[("stock", "")], "“In stock: #”", "“”"),
        (&[("stock", "In stock: 12"), ("error", "Oops")], "nothing", "“Oops”"),
    ] {
        let judged = oracle.check(&opening(texts));
        let [violation] = judged.violations() else { panic!("{judged:?}") };
        let found = (violation.invariant().kind(), violation.expected(), violation.actual());
        assert_eq!(found, ("precedent", expected, actual));
        assert_eq!(violation.scene().after().widgets().len(), usize::from(texts.len() == 1));
    }
}

#[test]
fn a_departure_is_muted_revised_and_carried_like_any_invariant() {
    let (good, wrong) = (opening(&[("stock", "12 left")]), opening(&[("stock", "13 left")]));
    let oracle = learned([good.clone()]);
    let id = oracle.check(&wrong).violations()[0].invariant().id().to_owned();

    let alone = Oracle::parse(oracle.only(&id).to_json().unwrap()).unwrap();
    assert_eq!(alone.check(&wrong).verdict(), Verdict::Fail);
    assert_eq!([&good, &wrong].map(|run| alone.examples(&id, run).len()), [1, 0]);
    assert_eq!(
        alone.check(&opening(&[("stock", "12 left"), ("new", "Sale")])).violations().len(),
        0
    );

    let mut muted = oracle.clone();
    muted.set_status(&id, Status::Muted).unwrap();
    let mut relearned = learned([good]);
    assert_eq!(relearned.keep_reviews(&Oracle::parse(muted.to_json().unwrap()).unwrap()), 1);
    assert_eq!(relearned.check(&wrong).verdict(), Verdict::Pass);

    let mut revised = oracle;
    revised.revise(&wrong);
    assert_eq!(revised.check(&wrong).verdict(), Verdict::Pass);
}

#[test]
fn dates_times_ids_and_random_order_raise_no_alarm() {
    let names = ["Ash", "Birch", "Cedar"];
    let run = |day: &str, week: &str, id: &str, turn: usize, note: &str| {
        let [a, b, c] = [0, 1, 2].map(|place| ("tree", names[(place + turn) % 3]));
        opening(&[("today", day), ("heading", week), ("order", id), ("note", note), a, b, c])
    };
    let training = (0..20).map(|number| {
        let id = format!("Order 7f{number}c-a{}e1", 7 * number);
        run("Wednesday, May 14, 10:20 AM", "Week 20", &id, number, "Thanks")
    });
    let oracle = learned(training);
    let later = |note| run("Monday, December 1, 9:05 PM", "Week 49", "Order bb2e-0d44", 1, note);
    let judged = oracle.check(&later("Thanks"));
    assert_eq!(
        judged.verdict(),
        Verdict::Pass,
        "{:?}",
        judged.violations().first().map(ToString::to_string)
    );
    assert_eq!(oracle.check(&later("Sorry")).verdict(), Verdict::Fail);
}

#[test]
fn an_edited_precedent_is_refused() {
    let json = learned([opening(&[])]).to_json().unwrap();
    let mut stored: serde_json::Value = serde_json::from_str(&json).unwrap();
    stored["model"]["precedents"]["runs"][0] = "0 0 999".into();
    let error = Oracle::parse(stored.to_string()).unwrap_err();
    assert!(error.to_string().contains("precedents of its model were edited"), "{error}");
}
