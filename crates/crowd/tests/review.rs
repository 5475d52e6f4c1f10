//! Batches, responses, grading and measures, on claims in plain words.
#![cfg(feature = "review")]

use reenact_crowd::review::Choice::{self, Fine, Remove, Replace, Unclear};
use reenact_crowd::review::{Batch, Grading, Key, Picture, Resampling, Responses, Task};
use reenact_crowd::{Columns, Method, Share};

fn batch(size: usize) -> Batch {
    Batch::new((0..size).map(|at| Task::claim(format!("q{at}"), "It holds.")).collect()).unwrap()
}

/// For each question, runs of equal answers from workers 0, 1, ….
fn responses(questions: &[&[(usize, Choice, &str)]]) -> Responses {
    let mut responses = Responses::new();
    for (question, runs) in questions.iter().enumerate() {
        let answers = runs.iter().flat_map(|&(count, choice, fix)| vec![(choice, fix); count]);
        for (worker, (choice, fix)) in answers.enumerate() {
            responses.add(&format!("q{question}"), &format!("w{worker}"), choice, fix);
        }
    }
    responses
}

fn key(csv: &str) -> Key {
    Key::parse(format!("task,label,fix\n{csv}")).unwrap()
}

fn paper() -> Grading {
    Grading::new().with_method(Method::Threshold(Share::PAPER))
}

fn reread(text: &str) -> String {
    let (mut responses, mut csv) = (Responses::new(), Vec::new());
    responses.read(text.as_bytes(), "file", &Columns::new()).unwrap();
    responses.write_csv(&mut csv).unwrap();
    String::from_utf8(csv).unwrap().replace("task,worker,label,fix\n", "")
}

#[test]
fn strangers_text_stays_text_everywhere() {
    let markup = "=\"'><b>{tasks}";
    let task =
        Task::claim(markup, markup).with_note(markup).with_picture(Picture::svg(markup, "<b>"));
    let batch = Batch::new(vec![task]).unwrap();
    assert!(!batch.page().contains("<b>") && batch.page().contains("&lt;b&gt;{tasks}"));
    let tasks: serde_json::Value = serde_json::from_str(&batch.label_studio_tasks()).unwrap();
    assert!(!tasks[0]["data"]["html"].as_str().unwrap().contains("<b>"));
    let mut sheet = Vec::new();
    batch.write_sheet(&mut sheet).unwrap();
    let row = csv::Reader::from_reader(&sheet[..]).records().next().unwrap().unwrap();
    assert!(row[0].starts_with("'=") && row.iter().all(|cell| !cell.starts_with('=')));
}

#[test]
fn a_stored_batch_is_checked() {
    let json = batch(2).to_json().unwrap();
    assert_eq!(Batch::parse(&json).unwrap(), batch(2));
    let refusal = |json: String| Batch::parse(json).unwrap_err().to_string();
    assert!(refusal(json.replace("q1", "q0")).contains("twice"));
    assert!(
        refusal(json.replace("\"kind\"", r#""span": {"start": 0, "end": 9}, "kind""#))
            .contains("span")
    );
    let linked = r#""pictures": [{"caption": "", "uri": "picture.png"}], "title""#;
    assert!(refusal(json.replace("\"title\"", linked)).contains("not embedded"));
}

#[test]
fn choices_are_read_however_they_are_typed() {
    let sheet = "Task;Worker;Label;Fix\nq0;w;FINE;x\nq1;; 2 ;\nq2;;3.0;\nq3;;;=1\nq4;;;\n\
                 q5;;This should always hold;\n";
    assert_eq!(
        reread(sheet),
        "q0,w,fine,\nq1,w,unclear,\nq2,w,remove,\nq3,w,replace,'=1\nq5,w,fine,\n"
    );
    assert_eq!(reread("task,worker,label\nq0,,1"), "q0,file,fine,\n");
    let error = Responses::new().read(b"task,worker,label\nq0,w,5", "file", &Columns::new());
    assert!(error.unwrap_err().to_string().starts_with("line 2: \"5\" is none of fine"));
}

#[test]
fn label_studio_s_skipped_tasks_are_no_answers() {
    let choice = r#"{"from_name": "choice", "value": {"choices": ["replace"]}}"#;
    let export = format!(
        r#"[{{"data": {{"task": "q0"}}, "annotations": [
            {{"completed_by": 1, "result": [{{"from_name": "fix", "value": {{"text": ["x"]}}}}, {choice}]}},
            {{"completed_by": 2, "was_cancelled": true, "result": [{choice}]}}]}}]"#
    );
    assert_eq!(reread(&export), "q0,1,replace,x\n");
}

#[test]
fn a_fix_needs_the_threshold_too() {
    let responses = responses(&[
        &[(2, Replace, "A b."), (1, Replace, "a  b"), (1, Replace, "c"), (1, Fine, "")],
        &[(2, Replace, "a"), (2, Replace, "b"), (1, Replace, "c")],
        &[(1, Replace, "a"), (2, Replace, "it holds")],
        &[(2, Fine, ""), (2, Remove, ""), (1, Unclear, "")],
    ]);
    let grades = paper().grade(&batch(5), &responses).unwrap();
    let decided: Vec<_> =
        grades.decisions.as_slice().iter().map(|it| (it.choice, it.fix.as_deref())).collect();
    let unfixed = (Some(Replace), None);
    assert_eq!(
        decided,
        [(Some(Replace), Some("A b.")), unfixed, unfixed, (None, None), (None, None)]
    );
    assert!(grades.warnings[0].to_string().contains("changes nothing"));
    assert_eq!(grades.open, ["q0", "q2", "q3", "q4"]);
    let cost = grades.cost;
    assert_eq!([cost.spent, cost.further_at_least, cost.further_at_most], [1.8, 0.7, 2.7]);
}

#[test]
fn workers_who_miss_gold_questions_can_be_left_out() {
    let responses =
        responses(&[&[(1, Remove, ""), (2, Fine, "")], &[(1, Unclear, ""), (2, Fine, "")]]);
    let grading = paper().with_gold(key("q0,remove"));
    let second =
        |it: &Grading| it.grade(&batch(2), &responses).unwrap().decisions.as_slice()[1].choice;
    assert_eq!(second(&grading), Some(Fine));
    assert_eq!(second(&grading.with_min_gold(Share::PAPER)), Some(Unclear));
    let stray = paper().with_gold(key("q9,fine")).grade(&batch(2), &responses);
    assert!(stray.unwrap_err().to_string().contains("\"q9\" is not among"));
}

/// The paper's raw answers are not available, so these are made up to have its counts.
#[test]
fn the_counts_of_table_iv_give_its_rates() {
    for ([tp, fp, tn, fn_], printed) in [
        // 371 / 428 is 0.867, which the paper cuts to 0.86.
        ([371, 46, 526, 57], [0.89, 0.87, 0.90, 0.10]),
        ([43, 32, 53, 12], [0.57, 0.78, 0.69, 0.31]),
    ] {
        let responses = responses(&[
            &[(tp, Remove, ""), (fn_, Fine, "")],
            &[(fp, Replace, ""), (tn, Fine, "")],
        ]);
        let (truth, once) = (key("q0,replace\nq1,fine"), Resampling::default().with_rounds(1));
        let tally = paper().measure(&batch(2), &responses, &truth, &once).unwrap().tally;
        let rates = [tally.precision(), tally.recall(), tally.correct(), tally.wrong()];
        assert_eq!(rates.map(|rate| (rate.unwrap() * 100.0).round() / 100.0), printed);
    }
}

#[test]
fn each_outcome_of_a_fix_is_told_apart() {
    let responses = responses(&[
        &[(4, Replace, "a"), (1, Replace, "A.")],
        &[(3, Replace, "b"), (2, Replace, "a")],
        &[(2, Replace, "a"), (1, Replace, "b"), (1, Replace, "c"), (1, Fine, "")],
        &[(1, Replace, "a"), (2, Replace, "b"), (1, Replace, "c"), (1, Fine, "")],
        &[(2, Replace, "a"), (3, Fine, "")],
    ]);
    let truth = key(&(0..5).map(|at| format!("q{at},replace,a\n")).collect::<String>());
    let measures = paper().measure(&batch(5), &responses, &truth, &Resampling::default()).unwrap();
    assert_eq!([measures.fixes.as_is, measures.fixes.equivalent, measures.fixes.wrong], [11, 1, 8]);
    let [at_60, _, _, at_90] = measures.resampled[..] else { panic!("one size, four thresholds") };
    assert_eq!(
        [at_60.fixed, at_60.wrong_fix, at_60.maybe_fixed, at_60.suggested, at_60.no_fix],
        [Some(0.2); 5]
    );
    assert_eq!([at_60.correct, at_60.inconclusive, at_60.wrong, at_60.cost], [0.8, 0.0, 0.2, 2.5]);
    assert_eq!((at_90.inconclusive, at_90.discovered), (0.6, Some(0.4)));
}

#[test]
fn resampling_draws_without_replacement() {
    let responses = responses(&[&[(14, Fine, ""), (6, Remove, "")]]);
    let resampling = Resampling::default()
        .with_workers([5, 20])
        .with_thresholds([Share::PAPER])
        .with_rounds(2000);
    let rows =
        paper().measure(&batch(1), &responses, &key("q0,fine"), &resampling).unwrap().resampled;
    // The hypergeometric chance of at least 3 right among 5 is 13468 / 15504.
    assert!((rows[0].correct - 0.8687).abs() < 0.025, "{}", rows[0].correct);
    assert_eq!((rows[1].correct, rows[1].discovered), (1.0, None));
}
