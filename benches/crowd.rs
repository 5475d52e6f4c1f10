//! Benchmarks of `crowd`.

fn main() {}
