//! Sums over a profile: by method, and by stack.

use std::cmp::Reverse;
use std::io::{self, Write};
use std::time::Duration;

use rustc_hash::FxHashMap;

use crate::{Method, Profile};

/// What the calls of one method add up to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Total<'a> {
    /// The method.
    pub method: &'a Method,
    /// How often it was called.
    pub calls: u64,
    /// The time in it and outside the kept calls that it made.
    pub self_time: Duration,
}

/// What the number after a folded stack counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Weight {
    /// Microseconds of self time. Stacks that took less than one are left out.
    Time,
    /// Calls.
    Calls,
}

/// A stack: a thread, or a method on top of another stack.
struct Node {
    parent: Option<usize>,
    /// The thread if there is no parent, else the method.
    label: u32,
    weight: u64,
}

impl Profile {
    /// Each method's total, from the most self time to the least.
    pub fn totals(&self) -> Vec<Total<'_>> {
        let empty = |method| Total { method, calls: 0, self_time: Duration::ZERO };
        let mut totals: Vec<Total> = self.methods.iter().map(empty).collect();
        for (call, own_ns) in self.calls.iter().zip(self.self_times_ns()) {
            let total = &mut totals[call.method as usize];
            total.calls += 1;
            total.self_time = total.self_time.saturating_add(Duration::from_nanos(own_ns));
        }
        totals.sort_by_key(|total| Reverse((total.self_time, total.calls)));
        totals
    }

    /// Writes a line `thread;outer;inner WEIGHT` for each distinct stack, as flame graph tools read.
    ///
    /// A semicolon or a control character within a name becomes `_`.
    pub fn write_folded(&self, mut out: impl Write, weight: Weight) -> io::Result<()> {
        let clean = |name: &str| name.replace(|c: char| c == ';' || c.is_control(), "_");
        let threads: Vec<_> = self.threads.iter().map(|thread| clean(&thread.name)).collect();
        let methods: Vec<_> = self.methods.iter().map(|name| clean(&name.to_string())).collect();
        let nodes = self.stacks(weight);
        for node in &nodes {
            let count = if weight == Weight::Time { node.weight / 1000 } else { node.weight };
            if count == 0 {
                continue;
            }
            let mut names: Vec<&str> =
                std::iter::successors(Some(node), |node| node.parent.map(|parent| &nodes[parent]))
                    .map(|node| {
                        let names = if node.parent.is_some() { &methods } else { &threads };
                        names[node.label as usize].as_str()
                    })
                    .collect();
            names.reverse();
            writeln!(out, "{} {count}", names.join(";"))?;
        }
        out.flush()
    }

    fn stacks(&self, weight: Weight) -> Vec<Node> {
        let root = |label| Node { parent: None, label, weight: 0 };
        let mut nodes: Vec<Node> = (0..self.threads.len() as u32).map(root).collect();
        let (mut children, mut node_of_call) = (FxHashMap::default(), Vec::new());
        for (call, own_ns) in self.calls.iter().zip(self.self_times_ns()) {
            let parent =
                node_of_call.get(call.caller as usize).copied().unwrap_or(call.thread as usize);
            let node = *children.entry((parent, call.method)).or_insert_with(|| {
                nodes.push(Node { parent: Some(parent), label: call.method, weight: 0 });
                nodes.len() - 1
            });
            let added = if weight == Weight::Time { own_ns } else { 1 };
            nodes[node].weight = nodes[node].weight.saturating_add(added);
            node_of_call.push(node);
        }
        nodes
    }

    fn self_times_ns(&self) -> Vec<u64> {
        let mut times: Vec<u64> = Vec::with_capacity(self.calls.len());
        for call in &self.calls {
            let time = call.end_ns - call.start_ns;
            if let Some(callers) = times.get_mut(call.caller as usize) {
                *callers = callers.saturating_sub(time);
            }
            times.push(time);
        }
        times
    }
}
