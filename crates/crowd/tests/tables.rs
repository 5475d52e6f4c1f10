//! Answers as people save them.

use std::io::{self, Read};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use reenact_crowd::{Answers, AnswersBuilder, Columns, Error, Method, Role, read_labels};

const CLEAN: &str = "task,worker,label\na,w1,café\na,w2,-1\nb,w1,x y\n";

fn read(bytes: impl AsRef<[u8]>, columns: &Columns) -> Result<Answers, Error> {
    let mut builder = AnswersBuilder::new();
    builder.read_csv(bytes.as_ref(), columns)?;
    Ok(builder.build())
}

#[track_caller]
fn check(bytes: impl AsRef<[u8]>, columns: &Columns) {
    let answers = read(bytes, columns).unwrap();
    let rows: Vec<_> = answers.iter().map(|it| [it.task, it.worker, it.label]).collect();
    assert_eq!(rows, [["a", "w1", "café"], ["a", "w2", "-1"], ["b", "w1", "x y"]]);
}

#[track_caller]
fn refused(text: &str, cause: &str) {
    let message = Answers::from_csv(text.as_bytes()).unwrap_err().to_string();
    assert!(message.contains(cause), "{message}");
}

#[test]
fn every_saved_form_gives_the_same_answers() {
    let header = |names| CLEAN.replace("task,worker,label", names);
    for text in [
        CLEAN.trim_end().to_owned(),
        CLEAN.replace(',', ";").replace('\n', "\r\n"),
        CLEAN.replace(',', "\t").replace('\n', "\r"),
        format!("sep=;\nAnswers by task, worker;;\n\n{}", CLEAN.replace(',', ";")),
        CLEAN.replace('\n', ",,\n,,,,\n\n") + "Total: 3\n",
        CLEAN.replace(',', " ,\u{a0}").replace("x y", "x\u{a0}y \0"),
        CLEAN.replace(",x y", ", \"x y\""),
        CLEAN.replace("b,", "\u{feff}task,worker,label\nb,"),
        CLEAN.replacen("w1", "ｗ１", 1).replace("-1", "－１").replace("b,", "ｂ,"),
        CLEAN.replace('é', "e\u{301}"),
        header("task,worker,label\n---,:-:,-"),
        header("Item,ANNOTATOR,Answer"),
        header("HITId,WorkerId,Answer.animal"),
        header("question_id,Prolific PID,response"),
        ",label,id,Worker ID,task,note\n0,café,7,w1,a,\"1,\n2\"\n1,-1,8,w2,a\n2,x y,9,w1,b,\n"
            .into(),
    ] {
        let marked = format!("\u{feff}{text}");
        check(&text, &Columns::new());
        check(&marked, &Columns::new());
        check(
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
            &Columns::new(),
        );
    }
    check(CLEAN.chars().map(|c| c as u8).collect::<Vec<_>>(), &Columns::new());
}

#[test]
fn an_unclear_column_is_named_and_can_be_settled() {
    let both = "task,worker,label,answer\na,w1,?,café\na,w2,?,-1\nb,w1,?,x y\n";
    refused(both, r#"holds the label: it could be "label" (column 3) or "answer" (column 4)"#);
    check(both, &Columns::new().with(Role::Label, "ANSWER"));
    check(both, &Columns::new().with(Role::Label, "4"));
    let odd = CLEAN.replace("worker", "who");
    refused(&odd, r#"holds the worker: the header has only "task", "who", "label""#);
    check(odd, &Columns::new().with(Role::Worker, "who"));
    let bare = CLEAN.split_once('\n').unwrap().1;
    refused(bare, "holds the task");
    check(bare, &Columns::new().without_header());
}

#[test]
fn a_bad_row_is_refused_with_its_line() {
    refused("", "empty");
    refused("task,worker,label\r\n\r\n\r\na,,x\r\n", "line 4: the answer \"x\" has no worker");
    refused("task,worker,label\na,w,x, y", "line 2: 4 cells");
    refused("task,worker,label\n\na,w,\"x\nb,w,y\n", "line 3: a quote");
    let endless = "task,worker,label\na,w,".as_bytes().chain(io::repeat(b'x'));
    assert!(Answers::from_csv(endless).unwrap_err().to_string().contains("16 MiB"));
    let twice = read_labels("task,truth\na,x\na,y\n".as_bytes(), &Columns::new());
    assert!(twice.unwrap_err().to_string().starts_with("line 3"));
}

#[test]
fn a_repeated_answer_counts_once_with_a_warning() {
    let answers =
        read("task,worker,label\na,w1,x\nb,w1,\na,w2,Y\na,w1,x\na,w1,y\n", &Columns::new())
            .unwrap();
    assert_eq!(answers.iter().map(|it| it.label).collect::<Vec<_>>(), ["y", "Y"]);
    let warnings: Vec<_> = answers.warnings().iter().map(ToString::to_string).collect();
    assert!(warnings[0].ends_with("line 3"));
    assert!(warnings[1].ends_with(r#""w1" on "a", and 1 more"#));
    assert!(warnings[2].ends_with(r#""Y" and "y""#));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn written_labels_are_inert_and_read_back(label in "[=+@'a1-][=+@'a1,;\"\n -]{0,5}[a1\"]") {
        let mut builder = AnswersBuilder::new();
        builder.add("t", "w", &label);
        let mut csv = Vec::new();
        builder.build().aggregate(Method::Majority).write_csv(&mut csv).unwrap();
        let cell = csv::Reader::from_reader(&csv[..]).records().next().unwrap().unwrap()[1].to_owned();
        prop_assert!(!cell.starts_with(['=', '+', '-', '@']) || cell.parse::<f64>().is_ok());
        prop_assert_eq!(&read_labels(&csv[..], &Columns::new()).unwrap()[0].1, &label);
    }

    #[test]
    fn no_table_panics(rows in "[ab,;\"\r\n\t \0é]{0,40}") {
        if let Ok(answers) = Answers::from_csv(format!("task,worker,label\n{rows}").as_bytes()) {
            prop_assert!(answers.iter().all(|it| !it.task.is_empty() && !it.label.is_empty()));
        }
    }
}

#[test]
fn only_a_name_that_is_ascii_but_for_its_width_is_narrowed() {
    let answers =
        read("task,worker,label\na,１２,第１章\na,12.0,yes\nb,12,yes.\n", &Columns::new());
    let answers = answers.unwrap();
    let first = answers.iter().next().unwrap();
    assert_eq!((first.worker, first.label), ("12", "第１章"));
    let warnings: Vec<_> = answers.warnings().iter().map(ToString::to_string).collect();
    assert!(warnings[0].ends_with(r#""yes" and "yes.""#), "{warnings:?}");
    assert!(warnings[1].starts_with("workers that look alike"), "{warnings:?}");
}
