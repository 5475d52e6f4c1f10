//! Benchmarks of `getevent`.

fn main() {}
