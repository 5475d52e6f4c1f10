//! Longest common subsequences: length, shortest span, and an index over many sequences.
//!
//! The crate compares a *query*, such as a call stack, with a *trace*, such as every call that an
//! app made. Both are slices of `u32` symbols, of any values; [`items`] takes anything hashable.
//!
//! - [`length`] is the length of a longest common subsequence (LCS).
//! - [`find`] also gives the shortest window of the trace that holds one, as a [`Match`]. Its
//!   [score](Match::score), length over span, is the one by which CrashDroid ranks scenarios.
//! - [`align`] pairs up the positions that matched.
//! - A [`Query`] does the same for one query and many traces, without allocating.
//! - A [`Batch`] gives the lengths for many queries at once.
//! - An [`Index`] holds many traces, and a [`Search`] of it returns those that score best.
//!
//! ```
//! use reenact_lcs::{Index, Query};
//!
//! let stack = [1, 2, 3];
//! let traces = [vec![1, 9, 9, 1, 2, 9, 3], vec![3, 9, 9], vec![8, 1, 2, 3]];
//!
//! let mut query = Query::new(&stack);
//! let found = query.find(&traces[0]);
//! assert_eq!((found.length(), found.window(), found.score()), (3, 3..7, 0.75));
//! assert_eq!(query.align(&traces[0]), [(0, 3), (1, 4), (2, 6)]);
//!
//! let index = Index::new(&traces)?;
//! let best = index.search(&stack).min_shared(2).top(10);
//! assert_eq!(best.iter().map(|hit| hit.trace()).collect::<Vec<_>>(), [2, 0]);
//! # Ok::<(), reenact_lcs::TooLarge>(())
//! ```
//!
//! Every result is exact, and is the same on every [`Kernel`] and for any number of threads. Work
//! across traces runs on the current [rayon](https://docs.rs/rayon) pool.

mod align;
mod alphabet;
mod batch;
mod column;
mod filter;
mod index;
pub mod items;
mod kernel;
mod long;
mod query;
mod short;
mod span;
mod wavefront;

pub use align::align;
pub use batch::Batch;
pub use index::{Hit, Index, Search, TooLarge};
pub use kernel::Kernel;
pub use query::Query;
pub use span::Match;

/// The length of a longest common subsequence of two sequences of any size.
///
/// ```
/// assert_eq!(reenact_lcs::length(&[1, 2, 3, 4], &[2, 9, 4, 1]), 2);
/// ```
pub fn length(a: &[u32], b: &[u32]) -> usize {
    let (prefix, suffix) = align::common_ends(a, b);
    let (a, b) = (&a[prefix..a.len() - suffix], &b[prefix..b.len() - suffix]);
    let (shorter, longer) = if a.len() <= b.len() { (a, b) } else { (b, a) };
    prefix + suffix + Query::new(shorter).length(longer)
}

/// The shortest window of `trace` that holds a longest common subsequence. See [`Query::find`].
pub fn find(query: &[u32], trace: &[u32]) -> Match {
    Query::new(query).find(trace)
}
