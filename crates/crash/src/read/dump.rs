//! Tombstones and ANR dumps.

use super::found::{Found, Origin};
use super::writer::Writer;
use crate::crash::note_unread;
use crate::syntax::frame;
use crate::syntax::native::{self, Thread, number_after};
use crate::{Crash, Frame, Kind, message, names};

const MOST_FRAMES: usize = 1024;

/// A native crash or an ANR, as it is being read.
pub(super) struct Dump {
    crash: Crash,
    origin: Origin,
    part: Part,
}

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Head,
    Stack,
    OtherThreads,
}

/// Where we are among the processes of a thread dump. Android dumps the one that hangs first, and
/// then its busy neighbours.
#[derive(Default)]
pub(super) struct Dumps {
    in_report: bool,
    /// A bug report also dumps every process as it is now, hanging or not.
    in_snapshot: bool,
    pid: Option<u32>,
    process: Option<String>,
    subject: Option<String>,
    hanging: Option<(Option<u32>, Option<String>)>,
}

impl Dumps {
    pub(super) fn in_report(&self) -> bool {
        self.in_report
    }

    /// Reads the title of a bug report's section: `------ SYSTEM LOG (logcat …) ------`.
    pub(super) fn section(&mut self, text: &str) -> bool {
        let is_title = text.starts_with("------ ") && text.ends_with(") ------")
            || text.starts_with("== dumpstate: ");
        if is_title {
            *self =
                Self { in_report: true, in_snapshot: text.contains("JUST NOW"), ..Self::default() };
        }
        is_title
    }

    /// Tells whether the line belonged to a dump.
    pub(super) fn read(
        &mut self,
        open: &mut Option<Dump>,
        text: &str,
        writer: &Writer,
        found: &mut Found,
        line: u64,
    ) -> bool {
        let mut begin = |open: &mut Option<Dump>, kind, fatal| {
            let crash = Crash { fatal, ..Crash::new(kind) };
            // The system writes these, so the writer's process is not the one that crashed.
            let origin = Origin { pid: None, ..writer.origin(line) };
            if let Some(earlier) = open.replace(Dump { crash, origin, part: Part::Head }) {
                earlier.end(found);
            }
        };
        let in_head = |open: &Option<Dump>, kind| {
            open.as_ref().is_some_and(|dump| dump.crash.kind == kind && dump.part == Part::Head)
        };
        if let Some(thread) = native::thread(text) {
            let is_wanted = self.is_hanging(&thread);
            if is_wanted && !in_head(open, Kind::Anr) {
                begin(open, Kind::Anr, self.pid.is_some() || self.subject.is_some());
            }
            match open {
                Some(dump) if is_wanted => dump.main_thread(self),
                Some(dump) if dump.part == Part::Stack => dump.part = Part::OtherThreads,
                _ => {}
            }
            return true;
        }
        if text.starts_with("ANR in ")
            && text.split(' ').nth(3).is_none_or(|word| word.starts_with('('))
        {
            self.hanging = None;
            begin(open, Kind::Anr, true);
        } else if text.starts_with("Fatal signal ") && native::signal(text).is_some()
            || text.starts_with("*** *** ***") && !is_blank_tombstone(open)
            || open.is_none()
                && (native::signal(text).is_some()
                    || text.starts_with("pid: ") && text.contains(">>> "))
        {
            begin(open, Kind::Native, true);
        } else if open.is_none()
            && writer.is_unnamed()
            && !self.in_report
            && text.starts_with("#00 ")
            && native::is_frame(text)
        {
            begin(open, Kind::Native, false);
        }
        self.process_line(text) || open.as_mut().is_some_and(|dump| dump.read(text, writer))
    }

    fn process_line(&mut self, text: &str) -> bool {
        if text.starts_with("----- pid ") {
            (self.pid, self.process) = (number_after(text, "pid"), None);
        } else if text.starts_with("----- end ") {
            (self.pid, self.process) = (None, None);
        } else if let Some(process) = text.strip_prefix("Cmd line:") {
            self.process = process.split_whitespace().next().map(Into::into);
        } else if let Some(subject) = text.strip_prefix("Subject: ") {
            (self.subject, self.hanging) = (Some(subject.to_owned()), None);
            return false;
        } else {
            return false;
        }
        true
    }

    fn is_hanging(&mut self, thread: &Thread) -> bool {
        let is_main = thread.is_main || thread.system_id.is_some() && thread.system_id == self.pid;
        if !is_main || self.in_snapshot {
            return false;
        }
        let is_next = |(pid, process): &(Option<u32>, Option<String>)| {
            self.pid.is_none() || *process == self.process && *pid != self.pid
        };
        let is_hanging = self.hanging.as_ref().is_none_or(is_next);
        if is_hanging {
            self.hanging = Some((self.pid, self.process.clone()));
        }
        is_hanging
    }
}

fn is_blank_tombstone(open: &Option<Dump>) -> bool {
    open.as_ref().is_some_and(|Dump { crash, part, .. }| {
        crash.kind == Kind::Native && *part == Part::Head && crash.signal.is_none()
    })
}

impl Dump {
    fn main_thread(&mut self, dumps: &mut Dumps) {
        let process = dumps.process.as_deref().and_then(names::package_of);
        self.crash.package = self.crash.package.take().or(process.map(Into::into));
        self.crash.reason = self.crash.reason.take().or(dumps.subject.take());
        self.origin.pid = self.origin.pid.or(dumps.pid);
        self.part = Part::Stack;
    }

    fn read(&mut self, text: &str, writer: &Writer) -> bool {
        match (self.crash.kind, self.part) {
            (_, Part::OtherThreads) => native::is_frame(text),
            (Kind::Anr, Part::Head) => self.anr_head(text),
            (Kind::Anr, _) => self.blocked_stack(text),
            (_, part) => {
                self.backtrace(text) || part == Part::Head && self.tombstone_head(text, writer)
            }
        }
    }

    fn anr_head(&mut self, text: &str) -> bool {
        if let Some(rest) = text.strip_prefix("ANR in ") {
            self.crash.package = names::package_of(rest).map(Into::into);
            self.crash.activity = message::between(rest, "(", ")").find_map(message::full_name);
        } else if let Some(reason) = text.strip_prefix("Reason: ") {
            self.crash.reason.get_or_insert_with(|| reason.to_owned());
        } else if text.starts_with("PID: ") {
            self.origin.pid = number_after(text, "PID:");
        } else {
            return false;
        }
        true
    }

    fn blocked_stack(&mut self, text: &str) -> bool {
        if let Some((_, frame)) = native::frame(text) {
            // Those further down only run the Java frames around them.
            if self.crash.frames.is_empty() {
                push(&mut self.crash.native_frames, frame);
            }
        } else if let Some(call) = frame::in_line(text) {
            push(&mut self.crash.frames, call.to_frame());
        } else if frame::is_damaged(text) {
            note_unread(&mut self.crash.unread_lines, text);
        } else if !self.crash.frames.is_empty() && !text.is_empty() && !text.starts_with(['-', '|'])
        {
            self.part = Part::OtherThreads;
            return false;
        }
        true
    }

    fn tombstone_head(&mut self, text: &str, writer: &Writer) -> bool {
        let crash = &mut self.crash;
        if let Some(signal) = native::signal(text) {
            crash.signal = Some(signal.to_owned());
            if text.starts_with("Fatal") {
                let named = |key| {
                    text.split_once(key)
                        .and_then(|(_, rest)| message::between(rest, "(", ")").next())
                };
                crash.thread = named(" tid ").map(Into::into);
                // The kernel keeps only the last 15 characters of a name.
                let process =
                    named(" pid ").filter(|name| name.len() != 15).and_then(names::package_of);
                crash.package = process.map(Into::into).or(writer.package.clone());
                self.origin.pid = number_after(text, " pid ").or(writer.pid);
            }
        } else if let Some(process) = message::between(text, ">>>", "<<<").next() {
            crash.package = names::package_of(process).map(Into::into);
            crash.thread =
                message::between(text, "name: ", ">>>").next().map(|name| name.trim().to_owned());
            self.origin.pid = number_after(text, "pid:").filter(|pid| *pid > 0);
        } else if let Some(abort) = text.strip_prefix("Abort message: '") {
            crash.reason = Some(abort.strip_suffix('\'').unwrap_or(abort).to_owned());
        } else {
            return text.starts_with("*** *** ***");
        }
        true
    }

    fn backtrace(&mut self, text: &str) -> bool {
        let Some((number, frame)) = native::frame(text) else {
            if text.starts_with('#') && text.contains(" pc ") {
                note_unread(&mut self.crash.unread_lines, text);
            }
            return false;
        };
        if number == 0 && self.part == Part::Stack {
            self.part = Part::OtherThreads;
        } else {
            self.part = Part::Stack;
            push(&mut self.crash.frames, frame);
        }
        true
    }

    pub(super) fn end(self, found: &mut Found) {
        let Self { crash, origin, .. } = self;
        let has_stack = !crash.frames.is_empty() || !crash.native_frames.is_empty();
        if has_stack
            || crash.signal.is_some()
            || crash.kind == Kind::Anr && crash.fatal && crash.package.is_some()
        {
            found.add(origin, crash);
        }
    }
}

fn push(frames: &mut Vec<Frame>, frame: Frame) {
    if frames.len() < MOST_FRAMES {
        frames.push(frame);
    }
}
