//! Call sequences as apps make them, and stacks that stood in them.

use std::path::PathBuf;

use fastrand::Rng;
use reenact::profile::Reader;

const STACKS: usize = 200;

/// A file's name, and about how many calls and methods it has.
const TRACES: [(&str, usize, u32); 3] = [
    ("firefox-streaming", 20_000, 4000),
    ("firefox-regular", 7000, 2000),
    ("yamp-legacy", 8000, 300),
];

pub(crate) struct Calls {
    pub(crate) name: &'static str,
    pub(crate) trace: Vec<u32>,
    /// From all over the trace, the outermost frame first.
    pub(crate) stacks: Vec<Vec<u32>>,
}

/// The traces in the folder that `REENACT_TRACES` names or in `../shared`, and whether they are real.
pub(crate) fn load() -> (Vec<Calls>, bool) {
    let named = std::env::var_os("REENACT_TRACES").map(PathBuf::from);
    let shared = PathBuf::from(concat!(env!("CARGO_MANIFEST_DIR"), "/../shared/data/traces"));
    let Some(folder) = named.or(shared.is_dir().then_some(shared)) else {
        return (TRACES.map(|(name, calls, methods)| generate(name, calls, methods)).into(), false);
    };
    let read = |(name, ..): (&'static str, _, _)| {
        let profile = Reader::new().open(folder.join(format!("{name}.trace"))).expect("a trace");
        let calls = profile.calls().step_by(profile.calls().len() / STACKS).take(STACKS);
        let stacks = calls.map(|call| {
            let mut stack: Vec<u32> = call.stack().map(|frame| frame.symbol()).collect();
            stack.reverse();
            stack
        });
        Calls { name, trace: profile.symbols(), stacks: stacks.collect() }
    };
    (TRACES.map(read).into(), true)
}

/// A run of a made-up program, whose methods call a few others, some of them in loops.
fn generate(name: &'static str, calls: usize, methods: u32) -> Calls {
    let mut rng = Rng::with_seed(methods.into());
    let mut body = |method: u32| {
        let callees: Vec<u32> = (0..rng.usize(..4)).map(|_| method + rng.u32(1..40)).collect();
        let callees: Vec<u32> = callees.into_iter().filter(|&callee| callee < methods).collect();
        callees.repeat(if rng.u8(..4) == 0 { rng.usize(2..12) } else { 1 })
    };
    let bodies: Vec<Vec<u32>> = (0..methods).map(&mut body).collect();
    let (mut trace, mut stacks) = (Vec::new(), Vec::new());
    while trace.len() < calls {
        let end = calls.min(trace.len() + 1000);
        let (mut pending, mut stack) = (vec![(0, rng.u32(..methods / 2))], Vec::new());
        while let Some((depth, method)) = pending.pop().filter(|_| trace.len() < end) {
            stack.truncate(depth);
            stack.push(method);
            if trace.len() % (calls / STACKS) == 0 {
                stacks.push(stack.clone());
            }
            trace.push(method);
            pending.extend(bodies[method as usize].iter().rev().map(|&callee| (depth + 1, callee)));
        }
    }
    Calls { name, trace, stacks }
}
