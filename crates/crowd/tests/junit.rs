//! From Java tests to tasks, and from decisions back to Java.
#![cfg(feature = "junit")]

use std::fs;
use std::process::Command;

use reenact_crowd::junit::{self, JavaFile, Patch, Sources};
use reenact_crowd::review::Choice::{self, Fine, Remove, Replace, Unclear};
use reenact_crowd::review::{Batch, Decisions, Grading, Kind, Question, Responses};

const PILE: &str = include_str!("java/Pile.java");
const GENERATED: &str = include_str!("java/Pile_ESTest.java");
const JUNIT_5: &str = include_str!("java/PileTest.java");
const JUNIT_4: &str = include_str!("java/OldPileTest.java");

fn parse(java: impl AsRef<[u8]>) -> JavaFile {
    JavaFile::parse("T.java", java.as_ref()).unwrap()
}

fn sources() -> Sources {
    let mut sources = Sources::new();
    sources.add(&parse(PILE));
    sources
}

fn batch(java: impl AsRef<[u8]>) -> Batch {
    Batch::new(parse(java).tasks(&sources())).unwrap()
}

fn questions(batch: &Batch) -> Vec<&Question> {
    batch.tasks().iter().flat_map(|task| task.questions()).collect()
}

/// One worker's answers, by the questions' places in the file.
fn decide(java: &[u8], answers: &[(usize, Choice, &str)]) -> Decisions {
    let (batch, mut responses) = (batch(java), Responses::new());
    for (place, choice, fix) in answers {
        responses.add(questions(&batch)[*place].id(), "w", *choice, fix);
    }
    Grading::new().grade(&batch, &responses).unwrap().decisions
}

fn patch(java: impl AsRef<[u8]>, answers: &[(usize, Choice, &str)]) -> Patch {
    parse(&java).patch(&decide(java.as_ref(), answers), &sources())
}

/// The answer changes `before` to `after`, and nothing else.
#[track_caller]
fn check(java: &str, answer: (usize, Choice, &str), before: &str, after: &str) {
    assert!(java.contains(before));
    for line_end in ["\n", "\r\n"] {
        let patch = patch(java.replace('\n', line_end), &[answer]);
        let expected = java.replacen(before, after, 1).replace('\n', line_end);
        assert_eq!(patch.skipped(), []);
        assert_eq!(str::from_utf8(patch.content().unwrap()).unwrap(), expected);
    }
}

#[test]
fn each_way_to_assert_is_a_question() {
    let found = |java| {
        let kind = |it: &Question| if it.kind() == Kind::Throws { "throws " } else { "" };
        questions(&batch(java))
            .into_iter()
            .map(|it| kind(it).to_owned() + it.text())
            .collect::<Vec<_>>()
    };
    let state = "throws IllegalStateException";
    assert_eq!(
        found(GENERATED),
        [
            "assertFalse(pile0.empty())",
            "assertEquals(0, pile0.size())",
            "throws IndexOutOfBoundsException",
            "assertNotNull(string0)"
        ]
    );
    assert_eq!(
        found(JUNIT_5)[2..7],
        ["assertEquals(1, pile.size())", "assert pile != null;", state, state, state]
    );
    assert_eq!(found(JUNIT_4)[..5], [state, state, state, state, "Assert.fail(\"not this one\")"]);
    let titles: Vec<_> = batch(JUNIT_5).tasks().iter().map(|it| it.title().to_owned()).collect();
    assert_eq!(titles, ["PileTest.grows", "PileTest.WhenEmpty.refuses"]);
    assert!(parse(JUNIT_5).warnings()[0].to_string().ends_with("PileTest.assertsNothing"));
}

#[test]
fn a_task_shows_its_set_up_and_javadoc_but_no_implementation() {
    let page = batch(JUNIT_5).page();
    for shown in [
        "void start()",
        "private void fill()",
        "A last-in, first-out pile",
        "Makes a pile with no words.",
        "<h2>Pile: int size()</h2><p>Returns how many items there are.</p>",
        "@throws EmptyStackException if the pile is empty",
    ] {
        assert!(page.contains(shown), "{shown}");
    }
    assert!(!page.contains("unrelated") && !page.contains("words.get"));
    let page = batch(GENERATED).page();
    assert!(page.contains("&lt;/script&gt;&lt;b&gt;é&quot;).<a href=\"#doc"), "a chained call");
}

#[test]
fn a_syntax_error_costs_only_its_test() {
    let file = parse(GENERATED.replace("pile0.size());", "pile0.size();"));
    assert_eq!(file.tasks(&Sources::new()).len(), 2);
    assert!(file.warnings()[0].to_string().contains("T.java line 14"));
}

#[test]
fn assertions_are_replaced_and_removed() {
    check(
        GENERATED,
        (0, Replace, "assertTrue( pile0.empty() ); // new"),
        "assertFalse(pile0.empty())",
        "assertTrue( pile0.empty() )",
    );
    check(GENERATED, (1, Remove, ""), "      assertEquals(0, pile0.size());\n", "");
    check(JUNIT_5, (0, Remove, ""), "-> assertEquals(1, pile.size())", "-> {}");
    check(JUNIT_5, (2, Remove, ""), "0) assertEquals(1, pile.size());", "0) {}");
    check(
        JUNIT_5,
        (3, Replace, "assertNotNull(pile)"),
        "assert pile != null;",
        "org.junit.jupiter.api.Assertions.assertNotNull(pile);",
    );
    check(
        JUNIT_4,
        (5, Replace, "assertNull(expected.getMessage())"),
        "assertEquals(\"empty\", ",
        "assertNull(",
    );
}

#[test]
fn expected_exceptions_are_replaced() {
    let old = "IndexOutOfBoundsException\");\n      \n      } catch(IndexOutOfBoundsException";
    let new = "EmptyStackException\");\n      \n      } catch(java.util.EmptyStackException";
    check(GENERATED, (2, Replace, "EmptyStackException"), old, new);
    check(
        JUNIT_4,
        (0, Replace, "Refused.class"),
        "IllegalStateException",
        "org.example.pile.Pile.Refused",
    );
    let declared = "IllegalStateException e = assertThrows(IllegalStateException";
    check(
        JUNIT_5,
        (6, Replace, "ArithmeticException"),
        declared,
        &declared.replace("IllegalState", "Arithmetic"),
    );
}

#[test]
fn expected_exceptions_are_removed_but_the_code_still_runs() {
    let attempt =
        &GENERATED[GENERATED.find("      try").unwrap()..GENERATED.rfind("  }\n\n").unwrap()];
    check(GENERATED, (2, Remove, ""), attempt, "      pile0.peek();\n");
    check(JUNIT_4, (0, Remove, ""), "(expected = IllegalStateException.class)", "");
    check(JUNIT_4, (1, Remove, ""), ", expected = IllegalStateException.class", "");
    let rule = "        thrown.expect(IllegalStateException.class);\n        thrown.expectMessage(\"empty\");\n";
    check(JUNIT_4, (2, Remove, ""), rule, "");
    check(
        JUNIT_5,
        (4, Remove, ""),
        "assertThrows(IllegalStateException.class, () -> pile.peek(), \"no top\")",
        "org.junit.jupiter.api.Assertions.assertDoesNotThrow(() -> pile.peek())",
    );
}

#[test]
fn what_cannot_be_applied_is_named() {
    let reason = |patch: Patch| patch.skipped()[0].reason.clone();
    assert!(reason(patch(JUNIT_5, &[(6, Remove, "")])).contains("use the exception"));
    assert!(reason(patch(JUNIT_5, &[(4, Replace, "Unheard")])).contains("not a known type"));
    assert!(
        reason(patch(JUNIT_5, &[(0, Replace, "assertThat(pile).isNull()")])).contains("import")
    );
    assert!(reason(patch(JUNIT_5, &[(0, Replace, "cleanUp()")])).contains("no fix"));
    assert!(
        reason(patch(JUNIT_4, &[(3, Remove, ""), (5, Remove, "")])).contains("another decision")
    );

    let decisions = decide(GENERATED.as_bytes(), &[(0, Replace, "assertTrue(true)")]);
    let changed = parse(GENERATED.replace("Equals(0", "Equals(1"));
    assert!(reason(changed.patch(&decisions, &sources())).contains("has changed"));
    let moved = parse(format!("// A licence\n{}", GENERATED.replace("      ", "\t")));
    assert_eq!(moved.patch(&decisions, &sources()).applied().len(), 1);
    let edited = decisions.to_json().unwrap().replace("(true)", "(true); cleanUp()");
    let edited = Decisions::parse(edited).unwrap();
    assert!(reason(parse(GENERATED).patch(&edited, &sources())).contains("refused"));
}

#[test]
fn every_other_byte_stays_in_any_encoding() {
    let latin: fn(&str) -> Vec<u8> = |text| text.chars().map(|c| c as u8).collect();
    let marked: fn(&str) -> Vec<u8> = |text| format!("\u{feff}{}", text.trim_end()).into();
    for (save, letter) in [(latin, "\\u00fc"), (marked, "ü")] {
        let patch = patch(save(GENERATED), &[(3, Replace, "assertEquals(\"ü\", string0)")]);
        let expected = GENERATED.replace("assertNotNull(", &format!("assertEquals(\"{letter}\", "));
        assert_eq!(patch.content().unwrap(), save(&expected));
    }
    let wide: Vec<u8> = GENERATED.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let patch = patch(wide, &[(0, Remove, "")]);
    assert!(patch.content().is_none() && patch.skipped()[0].reason.contains("UTF-16"));
}

#[test]
fn the_qualification_test_has_five_items_of_twenty_points() {
    let test = junit::qualification().unwrap();
    let ids: Vec<_> = test.tasks().iter().map(|it| it.questions()[0].id().to_owned()).collect();
    let batch = batch(GENERATED).with_qualification(test).unwrap();
    assert!(!batch.page().contains("assertTrue(shelf"), "the key stays at home");
    let mut responses = Responses::new();
    for (worker, answers) in [
        (
            "a",
            [
                (Replace, "assertEquals(true, shelf.isEmpty());"),
                (Fine, ""),
                (Replace, "java.lang.IndexOutOfBoundsException"),
            ],
        ),
        ("b", [(Replace, ""), (Fine, ""), (Replace, "Exception")]),
        ("c", [(Replace, ""), (Fine, ""), (Unclear, "")]),
    ] {
        for (id, (choice, fix)) in ids.iter().zip(answers) {
            responses.add(id, worker, choice, fix);
        }
    }
    for (worker, choice) in [("a", Remove), ("c", Fine), ("d", Fine)] {
        responses.add(questions(&batch)[0].id(), worker, choice, "");
    }
    let grades = Grading::new().grade(&batch, &responses).unwrap();
    let workers: Vec<_> = grades.workers.iter().map(|it| (it.points, it.admitted)).collect();
    assert_eq!(
        workers,
        [(Some(100.0), true), (Some(60.0), true), (Some(40.0), false), (None, false)]
    );
    assert_eq!(grades.decisions.as_slice()[0].choice, Some(Remove));
}

#[test]
#[ignore = "needs javac, and JUnit 4 and 5 in JUNIT_CLASSPATH"]
fn junit_javac_compiles_every_kind_of_patch() {
    let folder = tempfile::tempdir().unwrap();
    let mut javac = Command::new("javac");
    javac.args(["-encoding", "UTF-8", "-proc:none", "-d", "out", "-cp"]).current_dir(&folder);
    javac.arg(std::env::var("JUNIT_CLASSPATH").unwrap());
    let mut add = |name: String, java: &str| {
        fs::write(folder.path().join(format!("{name}.java")), java).unwrap();
        javac.arg(format!("{name}.java"));
    };
    add("Pile".into(), PILE);
    let mut compiled = 0;
    for (class, java) in
        [("Pile_ESTest", GENERATED), ("PileTest", JUNIT_5), ("OldPileTest", JUNIT_4)]
    {
        let batch = batch(java);
        let fix = |it: &Question| {
            if it.kind() == Kind::Throws { "NoSuchElementException" } else { "assertSame(1, 1)" }
        };
        for choice in [Remove, Replace] {
            let all: Vec<_> = questions(&batch)
                .into_iter()
                .enumerate()
                .map(|(at, it)| (at, choice, fix(it)))
                .collect();
            for answers in all.chunks(1).chain([&all[..]]) {
                let Some(content) = patch(java, answers).content().map(<[u8]>::to_vec) else {
                    continue;
                };
                let name = format!("Variant{compiled}");
                add(name.clone(), &String::from_utf8(content).unwrap().replace(class, &name));
                compiled += 1;
            }
        }
    }
    assert_eq!(compiled, 45, "all but the removal of an exception that is used");
    let run = javac.output().unwrap();
    assert!(run.status.success(), "{}", String::from_utf8_lossy(&run.stderr));
}

#[test]
fn deep_nesting_is_read_up_to_its_limit() {
    let nested = |depth| {
        let (open, close) = ("(".repeat(depth), ")".repeat(depth));
        JavaFile::parse(
            "T.java",
            format!("class T {{ @Test void t() {{ assertTrue({open}a{close}); }} }}"),
        )
    };
    assert_eq!(nested(3900).unwrap().tasks(&Sources::new()).len(), 1);
    assert!(nested(4000).unwrap_err().to_string().contains("limit of 4,000 levels"));
}

#[test]
fn a_test_with_a_full_width_name_gets_its_answers_and_its_fix_as_typed() {
    let java = "class T { @Test void adds１() { assertEquals(1, n); } }";
    let batch =
        Batch::new(JavaFile::parse("T.java", java).unwrap().tasks(&Sources::new())).unwrap();
    let id = batch.tasks()[0].questions()[0].id();
    let csv = format!(
        "task,worker,label,fix\n{id},１,４,\"assertEquals('１', n)\"\n{id},1,4,\"assertEquals('１', n)\""
    );
    let mut responses = Responses::new();
    responses.read(csv.as_bytes(), "answers.csv", &reenact_crowd::Columns::new()).unwrap();
    let grades = Grading::new().grade(&batch, &responses).unwrap();
    assert_eq!(grades.workers.len(), 1);
    assert_eq!(grades.decisions.as_slice()[0].fix.as_deref(), Some("assertEquals('１', n)"));
}
