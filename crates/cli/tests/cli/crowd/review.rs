//! `crowd tasks`, `grade`, `apply` and `measure`, with answers as CSV.

use serde_json::json;

use super::{TESTS, TESTS_PATH, corrected, crowd, project, read, write};
use crate::support::{json, refused};

/// Three careful workers, whose fixes differ in spelling, and one who finds everything fine.
fn answers([empty, size, peek, not_null]: &[String; 4]) -> String {
    let fixes = [
        "assertTrue(pile0.empty())",
        "assertTrue( pile0.empty() );",
        "assertTrue(pile0.empty()) // new",
    ];
    let mut csv = "task;worker;label;fix\n".to_owned();
    for (worker, fix) in fixes.iter().enumerate() {
        csv += &format!("{empty};w{worker};replace;\"{fix}\"\n{size};w{worker};fine;\n");
        csv += &format!("{peek};w{worker};4;EmptyStackException\n{not_null};w{worker};1;\n");
    }
    csv + &[empty, size, peek, not_null].map(|id| format!("{id};=lazy;fine;\n")).concat()
}

#[test]
fn answers_become_a_patch() {
    let (folder, ids) = project("");
    write(&folder, "answers.csv", &answers(&ids));
    let grades = json(&mut crowd(&folder, "grade review answers.csv --export all.csv"), 0);
    assert_eq!(
        grades["decisions"][0]["suggestions"],
        json!([{"fix": "assertTrue(pile0.empty())", "votes": 3}])
    );
    assert_eq!(grades["cost"]["spent"], 1.4);
    assert!(read(&folder, "all.csv").contains(",'=lazy,fine,"));

    assert_eq!(
        json(&mut crowd(&folder, "apply review/decisions.json"), 0)["applied"],
        json!([ids[0], ids[2]])
    );
    assert!(read(&folder, "review/review.patch").contains("\n+      assertTrue(pile0.empty());\n"));
    assert_eq!(read(&folder, TESTS_PATH), TESTS);
    json(&mut crowd(&folder, "apply review/decisions.json --write"), 0);
    assert_eq!(read(&folder, TESTS_PATH), corrected());
    let again = json(&mut crowd(&folder, "apply review/decisions.json --write"), 1);
    assert_eq!(again["skipped"][0]["reason"], "the test has changed since it was reviewed");
}

#[test]
fn the_next_round_has_only_the_open_tasks() {
    let (folder, ids) = project("");
    write(&folder, "answers.csv", &answers(&ids));
    let grades =
        json(&mut crowd(&folder, "grade review answers.csv --method majority --next round2"), 0);
    assert_eq!(grades["open"].as_array().unwrap().len(), 2);
    let page = read(&folder, "round2/review.html");
    assert!(page.contains(&ids[2]) && !page.contains(&ids[3]));
}

#[test]
fn a_quiz_of_your_own_keeps_out_those_who_fail() {
    let (folder, ids) = project("");
    write(&folder, "Quiz.java", "class Quiz { @Test void sum() { assertEquals(3, 1 + 1); } }");
    let quiz = json(&mut crowd(&folder, "tasks Quiz.java --out quiz"), 0);
    let quiz = quiz["questions"][0].as_str().unwrap();
    write(
        &folder,
        "key.csv",
        &format!("task,label,fix\n{quiz},replace,\"assertEquals(2, 1 + 1)\"\n"),
    );
    let words = "tasks . --quiz quiz --quiz-key key.csv";
    refused(&mut crowd(&folder, words), "is there twice");
    let mut again = crowd(&folder, "tasks --quiz quiz --quiz-key key.csv");
    refused(again.arg(TESTS_PATH), "--force");
    json(again.arg("--force"), 0);

    let quiz_answers = format!("{quiz};w0;replace;assertEquals(2,1+1)\n{quiz};w1;replace;\n");
    write(&folder, "answers.csv", &(answers(&ids) + &quiz_answers));
    let grades = json(&mut crowd(&folder, "grade review answers.csv"), 0);
    assert_eq!([&grades["workers"][1]["points"], &grades["workers"][2]["points"]], [100.0, 50.0]);
    assert_eq!(grades["decisions"][0]["votes"], json!({"replace": 1}));
}

#[test]
fn a_filled_sheet_is_graded_and_not_overwritten() {
    let (folder, ids) = project("");
    let sheet = read(&folder, "review/sheet.csv")
        .replace(&format!("{},,", ids[1]), &format!("{},me,3", ids[1]));
    write(&folder, "review/sheet.csv", &sheet);
    assert_eq!(
        json(&mut crowd(&folder, "grade review review/sheet.csv"), 0)["decisions"][1]["choice"],
        "remove"
    );
    refused(crowd(&folder, "tasks --force").arg(TESTS_PATH), "has been filled in");
}

#[test]
fn a_crowd_is_measured_against_the_truth() {
    let (folder, ids) = project("");
    write(&folder, "answers.csv", &answers(&ids));
    write(
        &folder,
        "truth.csv",
        &format!("task,truth,fix\n{},fine\n{},replace,EmptyStackException\n", ids[1], ids[2]),
    );
    let measures = json(&mut crowd(&folder, "measure review answers.csv --truth truth.csv"), 0);
    assert_eq!([&measures["precision"], &measures["recall"]], [1.0, 0.75]);
    assert_eq!(
        [&measures["resampled"][1]["fixed"], &measures["resampled"][2]["fixed"]],
        [1.0, 0.0]
    );
}

#[test]
fn bad_input_is_named() {
    let (folder, _) = project("");
    write(&folder, "other.csv", "task,worker,label\nOther.test-000000#1,w,fine\n");
    refused(&mut crowd(&folder, "grade review other.csv"), "no answers to these tasks");
    refused(&mut crowd(&folder, "grade review review/tasks.json"), "not a Label Studio export");
    refused(&mut crowd(&folder, "apply review/tasks.json"), "review tasks file");
    refused(&mut crowd(&folder, "tasks main"), "no JUnit 4 or 5 test");
    refused(&mut crowd(&folder, "tasks missing"), "missing");
}

#[test]
fn grading_again_keeps_what_a_person_edited() {
    let (folder, ids) = project("");
    write(&folder, "answers.csv", &answers(&ids));
    let grade = || json(&mut crowd(&folder, "grade review answers.csv"), 0);
    grade();
    let edited =
        read(&folder, "review/decisions.json").replacen("pile0.empty())", "pile0.isEmpty())", 2);
    let fix =
        serde_json::from_str::<serde_json::Value>(&edited).unwrap()["decisions"][0]["fix"].take();
    write(
        &folder,
        "review/decisions.json",
        &edited.replace("assertFalse(pile0.isEmpty", "assertFalse(pile0.empty"),
    );
    assert_eq!(fix, "assertTrue(pile0.isEmpty())");
    for _ in 0..2 {
        assert_eq!(grade()["decisions"][0]["fix"], fix);
    }
}
