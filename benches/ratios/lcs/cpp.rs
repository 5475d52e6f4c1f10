//! The C++ rapidfuzz as a second peer, where `RAPIDFUZZ_PYTHON` names a Python that has it.

use std::process::{Command, Stdio};

use serde_json::{Value, json};

pub(super) struct Job<'a> {
    pub(super) stacks: &'a [Vec<u32>],
    pub(super) traces: &'a [Vec<u32>],
    pub(super) rounds: usize,
    /// Whether it may take all stacks in one call.
    pub(super) at_once: bool,
}

impl Job<'_> {
    /// The peer's name and its seconds. `total` is the sum of all lengths.
    pub(super) fn time(&self, total: usize) -> Option<(String, f64)> {
        let mut python = Command::new(std::env::var_os("RAPIDFUZZ_PYTHON")?)
            .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/benches/lcs/rapidfuzz_cpp.py"))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .expect("Python starts");
        let Self { stacks, traces, rounds, at_once } = self;
        let job = json!({"stacks": stacks, "traces": traces, "rounds": rounds, "at_once": at_once});
        let input = std::io::BufWriter::new(python.stdin.take().expect("it is piped"));
        serde_json::to_writer(input, &job).expect("Python takes the job");
        let output = python.wait_with_output().expect("Python ends");
        let answer: Value = serde_json::from_slice(&output.stdout).expect("Python answers");
        assert_eq!(answer["total"], total, "the lengths differ");
        Some((
            format!("C++ rapidfuzz {}", answer["version"].as_str()?),
            answer["seconds"].as_f64()?,
        ))
    }
}
