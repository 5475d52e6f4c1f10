//! Benchmarks of `devices`.

fn main() {}
