//! What `is_same` weighs and a signature leaves out.

use super::stack::Stack;
use super::subject::{component, linked_class};
use super::{hang, inner};
use crate::names::Home;
use crate::{Crash, Kind, message};

/// Hashes of more and more of a crash, from what outlasts a release to what holds for one build.
#[derive(Clone, Copy)]
pub(crate) struct Marks([u64; 6]);

impl Marks {
    pub(crate) fn levels(self) -> [u64; 6] {
        self.0
    }

    pub(crate) fn subject(self) -> u64 {
        self.0[0]
    }

    pub(crate) fn without_lines(self) -> u64 {
        self.0[4]
    }

    pub(crate) fn all(self) -> u64 {
        self.0[5]
    }
}

pub(crate) fn marks(crash: &Crash) -> Marks {
    let chain = crash.local_chain();
    let stack = Stack::of(crash.path(), chain);
    let said = chain.last().and_then(|root| root.message()).unwrap_or("");
    let mut subject = vec![message::null_member(said), chain.last().and_then(linked_class)];
    subject.push(inner::place(chain));
    if crash.kind == Kind::Anr && stack.app.is_empty() {
        subject.extend([hang::wait(crash).map(Into::into), hang::component(crash)]);
    } else if stack.app.is_empty() {
        subject.extend([component(chain), message::intent_action(said).map(Into::into)]);
    }
    let mut places = stack.key();
    places.extend(stack.handler);
    let frames = || places.iter().map(|place| place.frame);
    let handler = stack.handler.map(|place| format!("{} {}", place.class, place.method));
    let parts: [String; 6] = [
        subject.into_iter().flatten().collect(),
        handler.unwrap_or_default(),
        message::words(said).join(" "),
        crash.package().map_or("", |package| Home::of(package).vendor()).into(),
        frames().flat_map(|frame| [frame.class(), frame.method()]).collect(),
        frames().map(|frame| format!("{} ", frame.line.unwrap_or(0))).collect(),
    ];
    let mut text = String::new();
    Marks(parts.map(|part| {
        text.extend([&part, "\n"]);
        reenact_files::stable_hash(text.bytes())
    }))
}
