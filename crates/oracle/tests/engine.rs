//! The engine on plain tables, and Daikon's files.

use fastrand::Rng;
use reenact_oracle::daikon;
use reenact_oracle::engine::{Law, Miner, Table, Value};

fn table<const N: usize>(
    rows: usize,
    mut row: impl FnMut(&mut Rng) -> [(&'static str, Value); N],
) -> Table {
    let (mut table, mut rng) = (Table::new(), Rng::with_seed(3));
    (0..rows).for_each(|_| table.push(row(&mut rng)));
    table
}

fn laws(table: &Table) -> Vec<String> {
    Miner::new().with_conditions(true).mine(table).iter().map(Law::to_string).collect()
}

#[track_caller]
fn finds(table: &Table, wanted: &[&str]) {
    let found = laws(table);
    for law in wanted {
        assert!(found.iter().any(|one| one == law), "{law:?} is not in {found:#?}");
    }
}

fn int(rng: &mut Rng) -> f64 {
    rng.i32(-500..500).into()
}

fn cents(amount: f64) -> Value {
    Value::rounded((amount * 100.0).round() / 100.0, 0.01)
}

#[test]
fn finds_laws_of_one_variable() {
    let table = table(300, |rng| {
        [
            ("fixed", 7.0.into()),
            ("size", ["small", "large"][rng.usize(..2)].into()),
            ("die", f64::from(rng.u8(1..=6)).into()),
            ("price", (rng.f64() * 100.0).into()),
            ("name", format!("n{}", rng.u32(..)).as_str().into()),
            (
                "ranks",
                (0..5).map(|at| (f64::from(at) + rng.f64()).into()).collect::<Vec<_>>().into(),
            ),
        ]
    });
    finds(
        &table,
        &[
            "fixed is 7",
            "size is “large” or “small”",
            "die is between 1 and 6",
            "price is never negative",
            "name is never blank or a placeholder",
            "ranks is in ascending order",
        ],
    );
}

#[test]
fn finds_lines_planes_and_orders_and_nothing_that_they_imply() {
    let table = table(400, |rng| {
        let [a, b, c, d, low] = [(); 5].map(|()| int(rng));
        let middle = low + f64::from(rng.u8(..50));
        let high = middle + f64::from(rng.u8(..50));
        let numbers = [a, a, 3.0 * a - 2.0, b, c, 2.0 * b - 5.0 * c + 4.0, d, low, middle, high];
        let names = ["a", "twin", "line", "b", "c", "plane", "d", "low", "middle", "high"];
        std::array::from_fn::<_, 10, _>(|at| (names[at], numbers[at].into()))
    });
    let wanted = [
        "twin equals a",
        "low is at most middle",
        "middle is at most high",
        "line = 3 × a − 2",
        "plane = 2 × b − 5 × c + 4",
    ];
    assert_eq!(laws(&table), wanted);
}

#[test]
fn formulas_hold_within_the_rounding_shown() {
    let table = table(60, |rng| {
        let (bill, people) = (f64::from(rng.u32(100..90_000)) / 100.0, f64::from(rng.u8(1..9)));
        let total = bill * 1.175;
        let share = (total / people * 100.0).ceil() / 100.0;
        let [tip, total, share] = [total - bill, total, share].map(cents);
        [
            ("bill", bill.into()),
            ("tip", tip),
            ("total", total),
            ("people", people.into()),
            ("share", share),
        ]
    });
    finds(&table, &["tip = 0.175 × bill", "total = 1.175 × bill"]);
    assert!(
        laws(&table).iter().any(|law| law.starts_with("share = total ÷ people")),
        "{:?}",
        laws(&table)
    );
}

#[test]
fn finds_a_law_under_its_condition() {
    let table = table(80, |rng| {
        let (price, member) = (f64::from(rng.u32(100..9000)) / 100.0, rng.bool());
        let paid = cents(if member { price * 0.9 } else { price + 5.0 });
        [("member", member.into()), ("price", price.into()), ("paid", paid)]
    });
    finds(
        &table,
        &["when member is true, paid = 0.9 × price", "when member is false, paid = price + 5"],
    );
}

#[test]
fn finds_laws_of_change() {
    let table = table(40, |rng| {
        let (count, on, other, text) =
            (int(rng), rng.bool(), int(rng), format!("w{}", rng.u32(..)));
        [
            ("orig(count)", count.into()),
            ("count", (count - 1.0).into()),
            ("orig(on)", on.into()),
            ("on", (!on).into()),
            ("orig(other)", other.into()),
            ("other", other.into()),
            ("orig(typed)", text.as_str().into()),
            ("greeting", format!("Hello, {text}").as_str().into()),
        ]
    });
    let wanted = [
        "count goes down by 1",
        "on is toggled",
        "other is unchanged",
        "greeting contains orig(typed)",
    ];
    assert_eq!(laws(&table), wanted);
}

#[test]
fn noise_has_no_laws_and_a_few_samples_justify_none() {
    let names = ["a", "b", "c", "d", "e", "f", "g", "h"];
    assert_eq!(laws(&table(50, |rng| names.map(|name| (name, int(rng).into())))), [""; 0]);
    assert_eq!(laws(&table(3, |_| [("a", 1.0.into()), ("b", "x".into())])), [""; 0]);
}

#[test]
fn numbers_that_are_not_finite_are_missing() {
    let table = table(60, |rng| {
        let x = [int(rng), int(rng), f64::NAN, f64::INFINITY][rng.usize(..4)];
        [("x", x.into()), ("y", (2.0 * x).into()), ("huge", (f64::MAX * rng.f64()).into())]
    });
    finds(&table, &["y = 2 × x"]);
}

const DECLARATIONS: &str = "decl-version 2.0\n// by hand\n\nppt Stack.push(int\\_x):::ENTER\n\
    variable x\n  rep-type int\nvariable limit\n  rep-type int\n  constant 5\n\
    variable items[..]\n  rep-type int[]\nvariable name\n  rep-type java.lang.String\n\n";

#[test]
fn reads_the_scalars_of_a_trace_as_front_ends_write_it() {
    let sample = "Stack.push(int\\_x):::ENTER\nthis_invocation_nonce\n4\nx\n-3\n1\n\
        items[..]\n[1 2]\n1\nname\nnonsensical\n2\n";
    let trace = format!("{DECLARATIONS}{sample}");
    for trace in [trace.clone(), format!("\u{feff}{}", trace.replace('\n', "\r\n"))] {
        let (name, table) = daikon::read(trace.as_bytes()).unwrap().remove(0);
        assert_eq!(name, "Stack.push(int x):::ENTER");
        assert_eq!((table.get("x", 0), table.get("name", 0)), (Some((-3.0).into()), None));
    }
}

#[test]
fn a_broken_trace_is_refused_with_its_line() {
    let refusal = |samples: &str| {
        daikon::read(format!("{DECLARATIONS}{samples}").as_bytes()).unwrap_err().to_string()
    };
    let point = "Stack.push(int\\_x):::ENTER\n";
    assert_eq!(refusal(&format!("{point}x\nten\n1\n")), "line 17: expected a number for x");
    assert_eq!(refusal(&format!("{point}y\n1\n1\n")), "line 16: expected the variable x");
    assert!(refusal("Other:::EXIT\n").contains("expected a declared program point"));
    assert!(refusal("").contains("no samples"));
}

#[test]
fn a_trace_reads_the_same_wherever_its_buffers_end() {
    struct Trickle<'a>(&'a [u8], usize);

    impl std::io::Read for Trickle<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
            self.0.read(&mut buffer[..self.1])
        }
    }

    let written = table(400, |rng| {
        let text = ["", "a \"b\"\n", "é\\"][rng.usize(..3)];
        let number = [-int(rng), int(rng) / 8.0, 1e17][rng.usize(..3)];
        [("n", number.into()), ("a_long_name", text.into()), ("on", rng.bool().into())]
    });
    let tables = [("P".to_owned(), written)];
    let trace = daikon::declarations(&tables) + &daikon::trace(&tables);
    for (trace, step) in [(&trace, 1), (&trace, 61), (&trace.replace('\n', "\r\n"), 61)] {
        let mut reader = daikon::Reader::new();
        reader.read(std::io::BufReader::new(Trickle(trace.as_bytes(), step))).unwrap();
        let read = reader.finish().unwrap().remove(0).1;
        assert_eq!(read.len(), 400);
        for (name, row) in read.variables().flat_map(|name| (0..400).map(move |row| (name, row))) {
            assert_eq!(read.get(name, row), tables[0].1.get(name, row), "{name} in {row}");
        }
    }
}

#[test]
fn a_trace_past_a_limit_is_refused() {
    let endless = daikon::read(std::io::repeat(b'x')).unwrap_err();
    assert_eq!(endless.to_string(), "line 1: longer than the limit of 16 MiB");
    let wide = "ppt P\n".to_owned() + &"variable x\nrep-type int\n".repeat(10_001);
    assert!(daikon::read(wide.as_bytes()).unwrap_err().to_string().contains("10,000 variables"));
}
