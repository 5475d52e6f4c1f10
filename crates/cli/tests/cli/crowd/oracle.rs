//! Review of an oracle's invariants and violations.

use std::path::Path;

use reenact::oracle::{Learner, Oracle, Source, Status, Verdict};
use reenact::ui::{Rect, Run, Screen, View};
use serde_json::json;
use tempfile::TempDir;

use super::{crowd, read, write};
use crate::support::{json, refused, shared};

fn run(title: &str, price: u32, total: u32) -> Run {
    let texts = [
        ("title", title),
        ("shop", "Corner shop"),
        ("price", &price.to_string()),
        ("total", &total.to_string()),
    ];
    let labels = texts.into_iter().zip(0..).map(|((id, text), row)| {
        let bounds = Rect::new(40, 100 + row * 150, 1040, 220 + row * 150);
        View::new("android.widget.TextView", bounds).resource_id(id).text(text)
    });
    let page = View::new("android.widget.FrameLayout", Rect::new(0, 0, 1080, 1920));
    let mut run = Run::new();
    run.push(None, Screen::new([page.children(labels)]).with_activity("org.example.Checkout"));
    run
}

/// An oracle that has learned a misspelt title, and the ids of three of its invariants.
fn learned() -> (TempDir, [String; 3]) {
    let (folder, mut learner) = (tempfile::tempdir().unwrap(), Learner::new());
    for price in 1..20 {
        let (name, run) = (format!("good/{price}"), run("Chekout", price, price + 5));
        run.save(folder.path().join(&name)).unwrap();
        learner.add(&name, &run);
    }
    let oracle = learner.oracle().unwrap();
    oracle.save(folder.path().join("oracle.json")).unwrap();
    let id = |words| {
        oracle.invariants().iter().find(|it| it.words().contains(words)).unwrap().id().to_owned()
    };
    (folder, ["price + 5", "Corner shop", "Chekout"].map(id))
}

fn oracle(folder: &Path) -> Oracle {
    Oracle::load(folder.join("oracle.json")).unwrap()
}

#[test]
fn invariants_are_confirmed_muted_and_corrected() {
    let (folder, ids) = learned();
    let [sum, shop, title] = &ids;
    json(&mut crowd(&folder, "tasks --oracle oracle.json --labels"), 0);
    let page = read(&folder, "review/review.html");
    assert!(page.contains("total = price + 5") && page.contains("<img src=\"data:image/svg+xml"));

    write(
        &folder,
        "a.csv",
        &format!(
            "task,worker,label,fix\n{sum},w,fine\n{shop},w,remove\n{title},w,replace,Checkout\n"
        ),
    );
    json(&mut crowd(&folder, "grade review a.csv"), 0);
    refused(&mut crowd(&folder, "apply review/decisions.json"), "--oracle");
    json(&mut crowd(&folder, "apply review/decisions.json --oracle oracle.json"), 0);
    let oracle = oracle(folder.path());
    let statuses = ids.each_ref().map(|id| oracle.invariant(id).unwrap().status());
    assert_eq!(statuses, [Status::Confirmed, Status::Muted, Status::Corrected]);
    assert_eq!(oracle.check(&run("Checkout", 3, 8)).verdict(), Verdict::Pass);
    assert_eq!(oracle.check(&run("Chekout", 3, 8)).verdict(), Verdict::Fail);

    let again = json(&mut crowd(&folder, "apply review/decisions.json --oracle oracle.json"), 1);
    assert_eq!(again["skipped"][0]["reason"], "the invariant has changed since it was reviewed");
}

#[test]
fn the_sum_is_asked_about_first_and_labels_only_on_request() {
    let (folder, [sum, shop, title]) = learned();
    let asked = |flags: &str| {
        let words = format!("tasks --oracle oracle.json --force{flags}");
        json(&mut crowd(&folder, &words), 0)["questions"].as_array().unwrap().clone()
    };
    let (plain, all) = (asked(""), asked(" --labels"));
    assert_eq!((&plain[0], &plain[..]), (&json!(sum), &all[..plain.len()]));
    assert!([shop, title].iter().all(|label| all[plain.len()..].contains(&json!(label))));
    assert_eq!(asked(" --limit 1"), [json!(sum)]);
}

#[test]
fn each_broken_invariant_is_one_task() {
    let (folder, [sum, ..]) = learned();
    for price in [7, 8] {
        run("Chekout", price, price + 6).save(folder.path().join(format!("new/{price}"))).unwrap();
    }
    let made = json(&mut crowd(&folder, "tasks --oracle oracle.json --violations new"), 0);
    assert_eq!(made["questions"], json!([sum]));
    let page = read(&folder, "review/review.html");
    assert!(
        page.contains("expected 12, found 13")
            && page.contains("Where it held")
            && page.contains("Where it broke")
    );
    refused(
        &mut crowd(&folder, "tasks --oracle oracle.json --violations good"),
        "no invariant is broken",
    );
    refused(&mut crowd(&folder, "tasks --oracle oracle.json --state Cart"), "Checkout");

    std::fs::remove_dir_all(folder.path().join("good")).unwrap();
    let made = crowd(&folder, "tasks --oracle oracle.json --out bare").assert().success();
    assert!(
        String::from_utf8_lossy(&made.get_output().stderr).contains("cannot read the training run")
    );
}

#[test]
#[ignore = "needs ../shared"]
fn shared_recording_gives_every_invariant_a_picture() {
    let (folder, mut learner) = (tempfile::tempdir().unwrap(), Learner::new());
    for source in &Source::find(shared("data/apps/onelist")).unwrap()[..10] {
        learner.add(source.name(), &source.load().unwrap());
    }
    learner.oracle().unwrap().save(folder.path().join("oracle.json")).unwrap();
    json(&mut crowd(&folder, "tasks --oracle oracle.json"), 0);
    let stored: serde_json::Value =
        serde_json::from_str(&read(&folder, "review/tasks.json")).unwrap();
    let tasks = stored["tasks"].as_array().unwrap();
    assert!(tasks.len() > 10 && tasks.iter().all(|task| task["pictures"][0]["uri"].is_string()));
}
