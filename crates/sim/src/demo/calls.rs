//! The methods that the app runs, written as ART traces them.
//!
//! The app is Rust, so its pages name the Kotlin methods that each handler stands for. A chain such
//! as `ui.A.save > data.B.insert` is a call of the first that calls the second.

use std::io::{self, Write};
use std::time::Duration;

use reenact_profile::{Format, MethodId, Writer};

use super::{PACKAGE, traces};

const THREADS: [&str; 2] = ["main", "pool-2-thread-1"];
const CALL_TIME: Duration = Duration::from_micros(40);

/// What has run since the trace was last taken. Unless it is on, nothing is kept.
#[derive(Clone, Debug, Default)]
pub(super) struct Calls {
    on: bool,
    callbacks: Vec<Callback>,
    taken: u32,
}

/// One call of the app by the framework.
#[derive(Clone, Debug)]
struct Callback {
    thread: u32,
    /// From the thread's first frame down to the app's method.
    entry: Vec<String>,
    /// What that method called, one chain after another.
    chains: Vec<Vec<String>>,
    threw: bool,
}

impl Calls {
    pub(super) fn traced() -> Self {
        Self { on: true, ..Self::default() }
    }

    /// The framework calls the app, through the frames of this name in `frames.txt`.
    pub(super) fn callback(&mut self, through: &str, chain: impl AsRef<str>) {
        if self.on {
            let mut entry = framework(through);
            entry.reverse();
            entry.extend(own(chain.as_ref()));
            self.callbacks.push(Callback { thread: 1, entry, chains: Vec::new(), threw: false });
        }
    }

    /// A widget's handler runs. One that overrides nothing is reached through a lambda.
    pub(super) fn handler(&mut self, method: &str, typed: bool) {
        if !self.on {
            return;
        }
        let (class, name) = method.rsplit_once('.').unwrap_or_default();
        match name {
            "onClick" => self.callback("click", method),
            "onLongClick" => self.callback("long-click", method),
            "onOptionsItemSelected" => self.callback("menu", method),
            "onRequestPermissionsResult" => self.callback("message", method),
            _ if typed => {
                let watcher = "$onCreate$$inlined$doAfterTextChanged$1.afterTextChanged";
                self.callback("watcher", format!("{class}{watcher} > {method}"));
            }
            _ => {
                let through = if class.ends_with("Dialog") { "dialog" } else { "button" };
                let lambda = format!("{class}$$ExternalSyntheticLambda0.onClick");
                self.callback(through, format!("{lambda} > {method}"));
            }
        }
    }

    /// A worker thread runs this chain.
    pub(super) fn in_background(&mut self, chain: &str) {
        if self.on {
            let entry = std::iter::once("java.lang.Thread.run".into()).chain(own(chain)).collect();
            self.callbacks.push(Callback { thread: 2, entry, chains: Vec::new(), threw: false });
        }
    }

    /// The method that the framework last called runs this chain.
    pub(super) fn run(&mut self, chain: &str) {
        if let Some(callback) = self.callbacks.last_mut() {
            callback.chains.push(own(chain).collect());
        }
    }

    /// The last chain throws, and nothing catches it.
    pub(super) fn throw(&mut self) {
        if let Some(callback) = self.callbacks.last_mut() {
            callback.threw = true;
        }
    }

    pub(super) fn take(&mut self, sink: &mut dyn Write) -> io::Result<()> {
        if !self.on {
            return Ok(());
        }
        self.taken += 1;
        let began = Duration::from_secs(600 + u64::from(self.taken));
        let writer = Writer::new(sink, Format::V3_STREAMING, began)?;
        let mut trace = Trace { writer, now: Duration::ZERO, thread: 1 };
        for (id, name) in (1..).zip(THREADS) {
            trace.writer.thread(id, name)?;
        }
        for callback in std::mem::take(&mut self.callbacks) {
            trace.thread = callback.thread;
            let entry = trace.enter(&callback.entry)?;
            for (number, chain) in (1..).zip(&callback.chains) {
                let inner = trace.enter(chain)?;
                trace.leave(inner, callback.threw && number == callback.chains.len())?;
            }
            trace.leave(entry, callback.threw)?;
        }
        trace.writer.finish().map(drop)
    }
}

fn own(chain: &str) -> impl Iterator<Item = String> {
    chain.split(" > ").map(|method| format!("{PACKAGE}.{method}"))
}

/// The methods of a run of frames, innermost first.
fn framework(name: &str) -> Vec<String> {
    let methods = |line: &str| match line.trim().strip_prefix('+') {
        Some(inner) => framework(inner),
        None => line.trim().split('(').take(1).map(str::to_owned).collect(),
    };
    traces::frames(name).lines().flat_map(methods).collect()
}

struct Trace<'a> {
    writer: Writer<&'a mut dyn Write>,
    now: Duration,
    thread: u32,
}

impl Trace<'_> {
    fn enter(&mut self, chain: &[String]) -> io::Result<Vec<MethodId>> {
        let enter = |method: &String| {
            let (class, name) = method.rsplit_once('.').unwrap_or_default();
            let id = self.writer.method(class, name, "()V", "")?;
            self.now += CALL_TIME;
            self.writer.enter(self.thread, id, self.now).map(|()| id)
        };
        chain.iter().map(enter).collect()
    }

    fn leave(&mut self, entered: Vec<MethodId>, threw: bool) -> io::Result<()> {
        entered.into_iter().rev().try_for_each(|id| {
            self.now += CALL_TIME;
            let leave = if threw { Writer::unwind } else { Writer::exit };
            leave(&mut self.writer, self.thread, id, self.now)
        })
    }
}
