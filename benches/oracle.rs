//! Benchmarks of `oracle`.

fn main() {}
