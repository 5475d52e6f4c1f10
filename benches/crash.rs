//! Benchmarks of `crash`.

fn main() {}
