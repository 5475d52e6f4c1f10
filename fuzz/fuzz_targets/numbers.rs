//! The text of widgets as the oracle reads it. Each line is one run, with a widget for each field.
#![no_main]

use reenact::oracle::{Learner, Oracle};
use reenact::ui::{Rect, Run, Screen, View};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let run = |line: &str| {
        let view = |class| View::new(class, Rect::new(0, 0, 99, 99));
        let label =
            |(id, text): (&str, &str)| view("android.widget.TextView").resource_id(id).text(text);
        let labels = ["a", "b", "c"].into_iter().zip(line.split('|')).map(label);
        let mut run = Run::new();
        run.push(
            None,
            Screen::new([view("android.view.View").children(labels)]).with_activity("A"),
        );
        run
    };
    let mut learner = Learner::new();
    text.lines().skip(1).take(30).for_each(|line| learner.add("run", &run(line)));
    let Ok(oracle) = learner.oracle() else { return };
    let _ = Oracle::parse(oracle.to_json().unwrap())
        .unwrap()
        .check(&run(text.lines().next().unwrap_or_default()));
});
