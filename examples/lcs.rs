//! Ranks three recorded scenarios against a crash's call stack, and shows which calls matched.
//!
//! `cargo run --example lcs`

#![expect(clippy::print_stdout, reason = "the example shows its result")]

use reenact::lcs::items::Interner;
use reenact::lcs::{Index, Query, TooLarge};

fn main() -> Result<(), TooLarge> {
    let scenarios = [
        ("browse", "onCreate load bind bind onClick open"),
        ("edit, then save", "onCreate onClick edit validate bind save format write"),
        ("save at once", "onCreate onClick save format write"),
    ];
    // Outermost call first, as a trace has it.
    let stack = ["onClick", "save", "write"];

    let mut methods = Interner::new();
    let traces: Vec<Vec<u32>> = scenarios
        .iter()
        .map(|(_, calls)| calls.split(' ').map(|call| methods.intern(call)).collect())
        .collect();
    let index = Index::new(&traces)?;

    let symbols = stack.map(|frame| methods.symbol(frame));
    let mut query = Query::new(&symbols);
    for hit in index.search(&symbols).min_shared(2).top(5) {
        println!("{:.2}  {}", hit.matched().score(), scenarios[hit.trace()].0);
        for (frame, call) in query.align(&traces[hit.trace()]) {
            println!("      {} is call {call}", stack[frame]);
        }
    }
    Ok(())
}
