//! Daikon's files as its front ends write them, and what is found in them.

use std::io::Write;

use reenact_oracle::daikon;
use reenact_oracle::engine::{Miner, Table, Value};

/// Each point, with each variable's name and type.
fn version_2(points: &[(&str, &[(&str, &str)])]) -> String {
    let mut text = "decl-version 2.0\n\n".to_owned();
    for (point, variables) in points {
        text += &format!("ppt {point}\n");
        for (name, kind) in *variables {
            text += &format!("variable {name}\n  rep-type {kind}\n");
        }
        text += "\n";
    }
    text
}

fn sample(point: &str, nonce: Option<usize>, values: &[(&str, &dyn ToString)]) -> String {
    let nonce = nonce.map_or(String::new(), |nonce| format!("this_invocation_nonce\n{nonce}\n"));
    let lines = values.iter().map(|(name, value)| format!("{name}\n{}\n1\n", value.to_string()));
    format!("{point}\n{nonce}{}\n", lines.collect::<String>())
}

fn table_of(trace: &str, point: &str) -> Table {
    daikon::read(trace.as_bytes()).unwrap().into_iter().find(|it| it.0 == point).unwrap().1
}

fn numbers(table: &Table, variable: &str) -> Vec<Option<f64>> {
    (0..table.len()).map(|row| table.get(variable, row)?.as_number()).collect()
}

/// Each line after its point, in Daikon's notation. No law may be refuted.
fn mined(trace: impl AsRef<[u8]>) -> Vec<String> {
    let mine = |(name, table): (String, Table)| {
        let laws = Miner::new().exhaustive(true).mine(&table);
        for (law, row) in laws.iter().flat_map(|law| (0..table.len()).map(move |row| (law, row))) {
            assert_ne!(law.holds(|name| table.get(name, row)), Some(false), "{law}");
        }
        (name, laws)
    };
    let points = daikon::listing(daikon::read(trace.as_ref()).unwrap().into_iter().map(mine));
    let lines = points
        .into_iter()
        .flat_map(|(name, lines)| lines.into_iter().map(move |line| format!("{name}  {line}")));
    lines.collect()
}

/// The lines for one point, whose variables take each row's values.
fn mined_rows<const N: usize>(
    variables: [(&str, &str); N],
    rows: impl Iterator<Item = [String; N]>,
) -> Vec<String> {
    let samples = rows.map(|row| {
        let values: Vec<(&str, &dyn ToString)> =
            variables.iter().zip(&row).map(|(variable, value)| (variable.0, value as _)).collect();
        sample("P", None, &values)
    });
    let lines = mined(version_2(&[("P", &variables)]) + &samples.collect::<String>());
    lines.iter().map(|line| line["P  ".len()..].to_owned()).collect()
}

const STACK: [(&str, &str); 3] =
    [("this", "hashcode"), ("this.top", "int"), ("this.all[..]", "int[]")];

fn pushes(point: &str) -> String {
    let state = |point: String, call: usize, top: usize| {
        let all: Vec<_> = (0..top).map(|it| (3 * it).to_string()).collect();
        let all = format!("[{}]", all.join(" "));
        let values: [&dyn ToString; 3] = [&(4096 + call % 2), &top, &all];
        sample(&point, Some(call), &[0, 1, 2].map(|at| (STACK[at].0, values[at])))
    };
    let call = |call: usize| {
        state(format!("{point}:::ENTER"), call, call % 6)
            + &state(format!("{point}:::EXIT7"), call, call % 6 + 1)
    };
    (0..24).map(call).collect()
}

fn stack_trace() -> String {
    let points = [("push(int\\_x):::ENTER", &STACK[..]), ("push(int\\_x):::EXIT7", &STACK[..])];
    version_2(&points) + &pushes("push(int\\_x)")
}

#[test]
fn a_procedure_has_laws_of_its_entry_its_exit_and_between_them() {
    let wanted = [
        "ENTER  this.top == size(this.all[])",
        "ENTER  this != null",
        "ENTER  this.top >= 0",
        "ENTER  this.all[] elements >= 0",
        "ENTER  this.all[] sorted by <=",
        "EXIT  this.top == size(this.all[])",
        "EXIT  this == orig(this)",
        "EXIT  this != null",
        "EXIT  this.top >= 1",
        "EXIT  this.all[] elements >= 0",
        "EXIT  this.all[] sorted by <=",
        "EXIT  this.top - orig(this.top) - 1 == 0",
    ];
    assert_eq!(mined(stack_trace()), wanted.map(|line| format!("push(int x):::{line}")));
}

#[test]
fn gzip_line_ends_spaces_and_the_first_format_change_nothing() {
    let (trace, wanted) = (stack_trace(), mined(stack_trace()));
    let gzip = |text: &str| {
        let mut encoder = flate2::write::GzEncoder::new(Vec::new(), Default::default());
        encoder.write_all(text.as_bytes()).unwrap();
        encoder.finish().unwrap()
    };
    // A front end that appends to its trace adds a member.
    assert_eq!(mined([gzip(&trace[..500]), gzip(&trace[500..])].concat()), wanted);
    assert_eq!(mined(trace.replace('\n', "\r\n")), wanted);
    assert_eq!(mined(trace.replace("\npush(int\\_x)", "\npush(int x)")), wanted);

    let variables =
        STACK.map(|(name, kind)| format!("{name}\n{kind} # isParam=false\n{kind}\n22\n"));
    let declare = |point| format!("DECLARE\npush(int x):::{point}\n{}\n", variables.concat());
    let first = format!("VarComparability\nnone\n\n{}{}", declare("ENTER"), declare("EXIT7"));
    assert_eq!(mined(first + &pushes("push(int x)")), wanted);

    let cut = gzip(&trace);
    assert!(daikon::read(&cut[..cut.len() - 20]).is_err());
    let broken = daikon::read(&b"DECLARE\nf:::ENTER\nx\nint\n\n"[..]).unwrap_err();
    assert_eq!(broken.to_string(), "line 5: expected the variable's representation type");
}

#[test]
fn an_exit_is_paired_by_its_number_or_else_by_nesting() {
    let x = &[("x", "int")][..];
    let declared = version_2(&[("f:::ENTER", x), ("f:::EXIT1", x), ("f:::EXIT2", x)]);
    for (nonces, entered) in [
        ([1, 2, 1, 2, 2].map(Some), [Some(10.0), Some(20.0), None]),
        ([None; 5], [Some(20.0), Some(10.0), None]),
    ] {
        let calls = [("ENTER", 10), ("ENTER", 20), ("EXIT1", 1), ("EXIT2", 2), ("EXIT2", 3)];
        let samples = calls.iter().zip(nonces);
        let samples =
            samples.map(|((at, x), nonce)| sample(&format!("f:::{at}"), nonce, &[("x", x)]));
        let trace = declared.clone() + &samples.collect::<String>();
        assert_eq!(numbers(&table_of(&trace, "f:::EXIT"), "orig(x)"), entered);
        assert_eq!(numbers(&table_of(&trace, "f:::EXIT2"), "orig(x)"), entered[1..]);
        assert!(mined(&trace).contains(&"f:::EXIT1  x == 1".to_owned()));
    }
}

#[test]
fn an_object_has_the_samples_of_its_methods() {
    let size = "variable this.size\n  rep-type int\n";
    let trace = format!(
        "ppt A.f():::ENTER\nparent parent A:::OBJECT 1\n{size}\n\
         ppt A.g():::ENTER\nparent parent A:::OBJECT 1\nparent user B:::OBJECT 2\n{size}\n\
         ppt A:::OBJECT\n{size}\nppt B:::OBJECT\n{size}\n{}{}",
        sample("A.f():::ENTER", None, &[("this.size", &3)]),
        sample("A.g():::ENTER", None, &[("this.size", &8)]),
    );
    assert_eq!(mined(trace)[2..], ["A:::OBJECT  this.size one of { 3, 8 }"]);
}

#[test]
fn orders_and_lines_are_stated_only_for_comparable_variables() {
    let rows =
        || (3..30).map(|n| [n * n, 2 * n * n + n % 3 + 1, 3 * n * n - 7].map(|it| it.to_string()));
    let found = mined_rows([("a", "int"), ("b", "int"), ("c", "int")], rows());
    assert!(
        ["a < b", "c - 3 * a + 7 == 0"].iter().all(|it| found.contains(&it.to_string())),
        "{found:?}"
    );
    let kinds = ["int\ncomparability 1", "int\ncomparability 2", "int\ncomparability 3"];
    let apart = mined_rows([("a", kinds[0]), ("b", kinds[1]), ("c", kinds[2])], rows());
    assert_eq!(apart, ["a >= 0", "b >= 0", "c >= 0"]);
}

#[test]
fn values_that_a_float_would_blur_give_no_false_law() {
    let rows = (0..9_u64).map(|n| {
        let ratio = if n == 4 { "NaN" } else { "0.5" };
        [((1 << 60) + n).to_string(), ratio.into(), "uninit".into(), "null".into()]
    });
    let variables = [("id", "int"), ("ratio", "double"), ("unset", "int"), ("next", "hashcode")];
    assert_eq!(mined_rows(variables, rows), ["next == null"]);
}

#[test]
fn arrays_are_lists() {
    let declared = version_2(&[("P", &[("a[..]", "java.lang.String[]")])]);
    let arrays = [r#"[ "a b" "\"]\\" ]"#, "[]", "null", r#"["a" nonsensical]"#];
    let table = table_of(
        &(declared + &arrays.map(|it| sample("P", None, &[("a[..]", &it)])).concat()),
        "P",
    );
    assert_eq!(table.get("a[..]", 0), Some(vec![Value::from("a b"), Value::from("\"]\\")].into()));
    assert_eq!(numbers(&table, "size(a[..])"), [Some(2.0), Some(0.0), None, Some(2.0)]);
}

#[test]
fn the_cautious_miner_finds_laws_of_state_and_of_change_at_an_exit() {
    let laws = Miner::new().mine(&table_of(&stack_trace(), "push(int x):::EXIT7"));
    let laws: Vec<String> = laws.iter().map(ToString::to_string).collect();
    for wanted in ["size(this.all[..]) equals this.top", "this.top goes up by 1"] {
        assert!(laws.contains(&wanted.to_owned()), "{laws:?}");
    }
    assert!(!laws.iter().any(|law| law.contains("4096")), "{laws:?}");
}

#[test]
fn a_small_trace_cannot_ask_for_a_huge_table() {
    let wide = "ppt f:::ENTER\n".to_owned() + &"variable x\nrep-type int\n".repeat(10_000);
    let trace = wide + "\nppt f:::EXIT1\n\n" + &"f:::EXIT1\n\n".repeat(10_000);
    let refusal = daikon::read(trace.as_bytes()).unwrap_err().to_string();
    assert!(refusal.contains("f:::EXIT1") && refusal.contains("512 MiB"), "{refusal}");
}
