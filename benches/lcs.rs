//! Benchmarks of `lcs`.

fn main() {}
