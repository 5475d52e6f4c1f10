//! An exception with its causes and suppressed exceptions, as it is being read.

use crate::syntax::frame::{Call, Location};
use crate::syntax::header;
use crate::{Exception, Frame, names};

/// How many frames one crash may hold, `... N more` included. The rest count as cut off.
const ROOM: usize = 1 << 15;
/// What an exception takes of that room.
const LINK: usize = 256;
const DEEPEST_SUPPRESSED: usize = 8;

pub(super) struct Chain {
    /// The crash's own chain, then each suppressed one that is open inside it. None is empty.
    levels: Vec<Level>,
    room: usize,
    last: Last,
    has_locations: bool,
}

struct Level {
    links: Vec<Exception>,
    indent: usize,
    /// Whether it is indented past its owner. If not, the paste has lost the indents.
    is_set_in: bool,
}

/// The last thing read.
#[derive(Clone, Copy, PartialEq)]
enum Last {
    Header,
    Frame,
    /// A frame with no location, whose name may have been cut.
    BareName,
    Fragment,
}

impl Chain {
    pub(super) fn new(exception: Exception, indent: usize) -> Self {
        let levels = vec![Level { links: vec![exception], indent, is_set_in: false }];
        Self { levels, room: ROOM, last: Last::Header, has_locations: false }
    }

    pub(super) fn awaits_frames(&self) -> bool {
        self.last == Last::Header
    }

    pub(super) fn is_in_suppressed(&self) -> bool {
        self.levels.len() > 1
    }

    pub(super) fn is_at_bottom(&self) -> bool {
        self.links()
            .next_back()
            .and_then(|link| link.frames.last())
            .is_some_and(names::is_stack_bottom)
    }

    pub(super) fn last(&mut self) -> &mut Exception {
        let links = &mut self.level().links;
        let last = links.len() - 1;
        &mut links[last]
    }

    pub(super) fn push(&mut self, call: &Call<'_>) {
        if self.take_room(1) {
            self.last().frames.push(call.to_frame());
            self.has_locations |= call.is_closed();
            self.last = match call.location {
                Location::Given(_) => Last::Frame,
                Location::Absent if call.class.contains("Lambda") || !self.has_locations => {
                    Last::Frame
                }
                Location::Absent => Last::BareName,
                Location::Open => Last::Fragment,
            };
        }
    }

    /// Notes a piece of a line. If nothing whole follows, the trace was cut there.
    pub(super) fn stumble(&mut self) {
        self.last = Last::Fragment;
    }

    /// Fills in `... N more` from the enclosing exception.
    pub(super) fn elide(&mut self, count: usize) {
        let outer: &[Frame] = self.links().nth_back(1).map_or(&[], |outer| &outer.frames);
        // If that one was cut short, its last frames are not the ones meant.
        let shared =
            outer.len().checked_sub(count).map_or(Vec::new(), |start| outer[start..].to_vec());
        self.last = Last::Frame;
        if self.take_room(shared.len()) {
            self.last().frames.extend(shared);
        }
    }

    pub(super) fn cause(&mut self, exception: Exception, indent: usize) {
        if !self.take_room(LINK) {
            return;
        }
        while self.is_in_suppressed() && !self.is_cause_of_suppressed(&exception, indent) {
            self.leave_suppressed();
        }
        self.level().links.push(exception);
        self.last = Last::Header;
    }

    pub(super) fn suppress(&mut self, exception: Exception, indent: usize) {
        if !self.take_room(LINK) {
            return;
        }
        while self.is_in_suppressed()
            && (indent <= self.level().indent || self.levels.len() > DEEPEST_SUPPRESSED)
        {
            self.leave_suppressed();
        }
        // Old Studio sets causes in by one space.
        let is_set_in = indent > self.level().indent + 1;
        self.levels.push(Level { links: vec![exception], indent, is_set_in });
        self.last = Last::Header;
    }

    /// The chain, and whether it was cut off.
    pub(super) fn finish(mut self) -> (Vec<Exception>, bool) {
        let mut is_cut = self.last == Last::Fragment || self.room == 0;
        if self.last == Last::BareName {
            self.last().frames.pop();
            is_cut = true;
        }
        let is_half_a_name =
            |link: &Exception| link.message.is_none() && !header::is_throwable(&link.class);
        if self.last == Last::Header && self.level().links.len() > 1 && is_half_a_name(self.last())
        {
            self.level().links.pop();
            is_cut = true;
        }
        while self.is_in_suppressed() {
            self.leave_suppressed();
        }
        (self.levels.swap_remove(0).links, is_cut)
    }

    fn is_cause_of_suppressed(&self, cause: &Exception, indent: usize) -> bool {
        let level = &self.levels[self.levels.len() - 1];
        let says = |link: &Exception, words: &str| {
            link.message().is_some_and(|message| message.contains(words))
        };
        // Without indents only the messages tell. ART's class loader always nests this cause.
        says(cause, "using the boot class loader")
            || indent >= level.indent
                && (level.is_set_in
                    || level.links.last().is_some_and(|link| says(link, &cause.class)))
    }

    fn leave_suppressed(&mut self) {
        if let Some(level) = self.levels.pop() {
            self.last().suppressed.push(level.links);
        }
    }

    fn take_room(&mut self, needed: usize) -> bool {
        self.room = self.room.saturating_sub(needed);
        self.room > 0
    }

    fn level(&mut self) -> &mut Level {
        let last = self.levels.len() - 1;
        &mut self.levels[last]
    }

    fn links(&self) -> impl DoubleEndedIterator<Item = &Exception> {
        self.levels.iter().flat_map(|level| &level.links)
    }
}
