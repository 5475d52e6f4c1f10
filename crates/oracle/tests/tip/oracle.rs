//! What users do with an oracle once they have it.

use std::sync::{Arc, LazyLock};

use reenact_oracle::engine::{Kind, Value};
use reenact_oracle::{Error, Invariant, Learner, Method, Oracle, Status, Verdict, daikon};
use reenact_ui::{Action, Rect, Run, Screen, Step, View};

use crate::app::{Fault, walk};

static ORACLE: LazyLock<Oracle> = LazyLock::new(|| crate::trained(1));

fn faulty(fault: Fault) -> Run {
    (500..).map(|seed| walk(seed, Some(fault))).find(|walk| walk.1).unwrap().0
}

fn learner(mut learner: Learner, runs: u64) -> Learner {
    (0..runs).for_each(|seed| learner.add("", &walk(seed, None).0));
    learner
}

fn saying<'a>(oracle: &'a Oracle, words: &str) -> &'a Invariant {
    oracle.invariants().iter().find(|one| one.words().contains(words)).expect(words)
}

fn reloaded(oracle: &Oracle) -> (Oracle, String) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("oracle.json");
    oracle.save(&path).unwrap();
    (Oracle::load(&path).unwrap(), std::fs::read_to_string(path).unwrap())
}

fn retold(run: &Run, change: impl Fn(&Screen) -> Screen) -> Run {
    let mut changed = Run::new();
    run.entries().iter().for_each(|(step, screen)| changed.push(step.clone(), change(screen)));
    changed
}

#[test]
fn a_violation_names_its_step_its_values_and_its_widgets() {
    let run = faulty(Fault::MoreDoesNothing);
    let judged = ORACLE.check(&run);
    let violation = &judged.violations()[0];
    let words = "After tapping “+” on MainActivity, people goes up by 1.";
    assert_eq!(
        (violation.invariant().words(), violation.expected(), violation.actual()),
        (words, "2", "1")
    );
    let scene = violation.scene();
    assert_eq!(scene.step().unwrap().description(), "Tap “+”");
    assert_eq!(*scene.after().screen(), run.entries()[violation.step()].1);
    let marked =
        scene.after().widgets().iter().map(|&at| scene.after().screen().widget(at).unwrap().id());
    assert_eq!(marked.collect::<Vec<_>>(), ["people"]);
}

#[test]
fn a_saved_oracle_judges_alike_and_can_be_muted_in_its_file() {
    let (run, (loaded, text)) = (faulty(Fault::MoreDoesNothing), reloaded(&ORACLE));
    for fault in crate::app::FAULTS {
        let told = |oracle: &Oracle| serde_json::to_string(&oracle.check(&faulty(fault))).unwrap();
        assert_eq!(told(&loaded), told(&ORACLE));
    }
    let (head, tail) = text.split_at(text.find("people goes up by 1").unwrap());
    let edited = head.to_owned() + &tail.replacen("learned", "muted", 1);
    let muted = Oracle::parse(edited).unwrap();
    assert_eq!(muted.check(&run).verdict(), Verdict::Pass);

    let mut relearned = crate::trained(2);
    assert_eq!(relearned.keep_reviews(&muted), 1);
    assert_eq!(relearned.check(&run).verdict(), Verdict::Pass);
}

#[test]
fn a_correction_replaces_a_constant() {
    let renamed =
        retold(&faulty(Fault::SwitchStuck), |s| s.map_text(|t| t.replace("a dollar", "a euro")));
    let mut oracle = ORACLE.clone();
    let id = saying(&oracle, "“To a dollar”").id().to_owned();
    let is_broken = |oracle: &Oracle| {
        oracle.check(&renamed).violations().iter().any(|v| v.invariant().id() == id)
    };
    assert!(is_broken(&oracle));
    oracle.correct(&id, "To a euro").unwrap();
    let oracle = reloaded(&oracle).0;
    assert!(!is_broken(&oracle) && !oracle.examples(&id, &renamed).is_empty());
    assert_eq!(saying(&oracle, "“To a euro”").status(), Status::Corrected);
}

#[test]
fn revising_drops_what_a_good_run_refutes() {
    let (mut oracle, run) = (ORACLE.clone(), faulty(Fault::MoreDoesNothing));
    assert_eq!(oracle.revise(&run).len(), 1);
    assert_eq!((oracle.check(&run).verdict(), oracle.runs()), (Verdict::Pass, 51));
}

#[test]
fn a_run_of_another_app_is_unknown() {
    let other =
        retold(&walk(0, None).0, |screen| screen.clone().with_activity("org.example.Other"));
    assert_eq!(ORACLE.check(&other).verdict(), Verdict::Unknown);
}

#[test]
fn new_typed_text_fails_only_by_the_papers_rule() {
    let run = walk(777, None).0;
    assert!(run.transitions().any(|(_, step, _)| matches!(step.action(), Action::Type { .. })));
    let paper = learner(Learner::for_method(Method::Paper), 20).oracle().unwrap();
    assert_eq!(paper.check(&walk(3, None).0).verdict(), Verdict::Pass);
    assert_eq!([&paper, &ORACLE].map(|o| o.check(&run).verdict()), [Verdict::Fail, Verdict::Pass]);
}

#[test]
fn the_oracle_is_the_same_on_any_number_of_threads() {
    let learner = learner(Learner::new(), 15);
    let on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        reloaded(&pool.install(|| learner.oracle()).unwrap()).1
    };
    assert_eq!(on(1), on(5));
}

#[test]
fn odd_numbers_break_nothing() {
    let texts =
        ["NaN", "∞", "-∞", "1e308", "-0", &"9".repeat(40), "0.000000000000000000000001", "1e-999"];
    let mut learner = Learner::new();
    let mut runs = Vec::new();
    for start in 0..20 {
        let mut run = Run::new();
        for at in start..start + 9 {
            let label = |shift: usize| {
                View::new("TextView", Rect::new(0, 0, 9, 9)).text(texts[(at * shift) % 8])
            };
            let page =
                View::new("FrameLayout", Rect::new(0, 0, 99, 99)).children([1, 3, 5].map(label));
            let step = Step::at(Action::type_text(texts[at % 8]), Rect::new(0, 0, 9, 9));
            run.push((at > start).then_some(step), Screen::new([page]));
        }
        learner.add("", &run);
        runs.push(run);
    }
    let oracle = reloaded(&learner.oracle().unwrap()).0;
    assert!(runs.iter().all(|run| oracle.check(run).verdict() == Verdict::Pass));
}

#[test]
fn learning_from_nothing_is_an_error() {
    assert!(matches!(Learner::new().oracle(), Err(Error::NothingToLearn)));
}

#[test]
fn an_added_kind_is_learned_and_checked() {
    struct Capitalised;
    impl Kind for Capitalised {
        fn name(&self) -> &str {
            "capitalised"
        }
        fn holds(&self, values: &[Value]) -> Option<bool> {
            Some(!values[0].as_text()?.chars().next()?.is_lowercase())
        }
        fn words(&self, names: &[&str]) -> String {
            format!("{} is capitalised", names[0])
        }
    }
    let learned = learner(Learner::new().with_kind(Arc::new(Capitalised)), 15).oracle().unwrap();
    let mut oracle = reloaded(&learned).0.with_kind(Arc::new(Capitalised));
    for built_in in learned.invariants().iter().filter(|one| one.kind() != "capitalised") {
        oracle.set_status(built_in.id(), Status::Muted).unwrap();
    }
    let run =
        retold(&walk(1, None).0, |screen| screen.map_text(|text| text.replace("Main", "main")));
    assert_eq!(oracle.check(&run).violations()[0].invariant().kind(), "capitalised");
}

#[test]
#[ignore = "needs java, and Daikon's jar in DAIKON_JAR"]
fn daikon_accepts_the_export() {
    let (tables, folder) =
        (learner(Learner::new(), 10).tables().unwrap(), tempfile::tempdir().unwrap());
    std::fs::write(folder.path().join("tip.decls"), daikon::declarations(&tables)).unwrap();
    std::fs::write(folder.path().join("tip.dtrace"), daikon::trace(&tables)).unwrap();
    let mut java = std::process::Command::new("java");
    java.arg("-cp").arg(std::env::var_os("DAIKON_JAR").expect("DAIKON_JAR"));
    let ran = java
        .args(["daikon.Daikon", "tip.decls", "tip.dtrace"])
        .current_dir(&folder)
        .output()
        .unwrap();
    let said = String::from_utf8_lossy(&[ran.stdout, ran.stderr].concat()).into_owned();
    assert!(ran.status.success() && said.contains("people.number == orig_people.number"), "{said}");
}
