//! `crowd aggregate` and `crowd next`.

use serde_json::json;

use super::{crowd, read, write};
use crate::support::{json, refused, shared};

const ANSWERS: &str =
    "Item;Annotator;Answer\na;w1;=1+1\na;w2;=1+1\na;w3;7\nb;w1;7\nb;w2;8\nb;w2;8\n";

#[test]
fn labels_are_text_or_null() {
    let folder = tempfile::tempdir().unwrap();
    let report = json(crowd(&folder, "aggregate - --method threshold").write_stdin(ANSWERS), 0);
    let expected = json!([
        {"task": "a", "label": "=1+1", "confidence": 0.666667},
        {"task": "b", "label": null, "confidence": 0.5},
    ]);
    assert_eq!(report["tasks"], expected);
    for method in ["majority", "dawid-skene", "pooled"] {
        let report =
            json(crowd(&folder, "aggregate - --method").arg(method).write_stdin(ANSWERS), 0);
        assert!(report["tasks"][1]["label"].is_string());
        assert_eq!(report["workers"][2]["answers"], 1);
    }
}

#[test]
fn exported_labels_hold_no_formula_and_replace_no_input() {
    let folder = tempfile::tempdir().unwrap();
    write(&folder, "answers.csv", ANSWERS);
    let run = crowd(&folder, "aggregate answers.csv --out labels.csv").assert().success();
    assert!(
        String::from_utf8_lossy(&run.get_output().stderr).contains("repeated answer counts once")
    );
    assert!(read(&folder, "labels.csv").contains("\na,'=1+1,"));
    refused(
        &mut crowd(&folder, "aggregate answers.csv --out ./answers.csv"),
        "would replace the input",
    );
}

#[test]
fn an_unclear_column_names_its_flag() {
    let folder = tempfile::tempdir().unwrap();
    write(&folder, "odd.csv", &ANSWERS.replace("Annotator", "Wer"));
    refused(&mut crowd(&folder, "aggregate odd.csv"), "--worker-column");
    json(&mut crowd(&folder, "aggregate odd.csv --worker-column wer"), 0);
    refused(crowd(&folder, "aggregate -").write_stdin("task,worker,label\n"), "no answers");
    refused(&mut crowd(&folder, "aggregate odd.csv --threshold 150"), "such as 0.7");
}

#[test]
fn next_prices_the_open_tasks() {
    let folder = tempfile::tempdir().unwrap();
    let words =
        "next - --method majority --confidence 60% --min-answers 2 --max-answers 5 --price 0.5";
    let report = json(crowd(&folder, words).write_stdin(ANSWERS), 0);
    assert_eq!(
        report["open"],
        json!([{"task": "b", "label": "7", "confidence": 0.5, "answers": 2}])
    );
    assert_eq!(
        report["cost"],
        json!({"spent": 2.5, "further_at_least": 0.5, "further_at_most": 1.5})
    );
}

#[test]
#[ignore = "needs ../shared"]
fn shared_answers_are_replayed_with_fewer() {
    let report = json(
        &mut crowd(shared("data/crowd/rte"), "next answers.csv --replay --truth truth.csv"),
        0,
    );
    let number = |name: &str| report[name].as_f64().unwrap();
    assert!(number("used") <= 0.6 * 8000.0 && number("accuracy") >= number("full_accuracy") - 0.01);
}

#[test]
fn a_table_that_would_give_a_wrong_answer_is_mended_or_warned_of() {
    let folder = tempfile::tempdir().unwrap();
    super::write(&folder, "truth.csv", "task,label\nt1,Owl\n");
    for (table, flags, said) in [
        (
            "task,worker,label,AssignmentStatus\nt1,a,owl,Approved\nt1,b,hen,Rejected\nt1,c,hen,Rejected",
            "",
            "rejected is left out",
        ),
        ("task,worker,label\nt1,a,owl\nWorker,Label,Task\nb,owl,t1\n", "", "Tasks: 1"),
        ("task,worker,label\nt1,a,\"owl\nt2,a,hen\nt3,a,owl\"\n", "", "stray quote"),
        ("task,worker,label\nt1,a,owl\n", "--truth truth.csv", "only looks like an answer"),
    ] {
        super::write(&folder, "answers.csv", table);
        let run =
            super::crowd(&folder, &format!("aggregate answers.csv {flags}")).output().unwrap();
        let all = String::from_utf8([run.stdout, run.stderr].concat()).unwrap();
        assert!(all.contains(said), "{said} is not in {all}");
    }
}
