//! Java traces in the lines of one writer.

mod chain;

use self::chain::Chain;
use super::heading::{self, After, Heading, Thrown};
use super::shared::Shared;
use super::writer::Writer;
use crate::crash::note_unread;
use crate::syntax::frame::{self, Call};
use crate::syntax::header::{self, Header, Label};
use crate::syntax::{CUT_OFF, native};
use crate::{Crash, Error, Exception, Kind, names};

#[derive(Default)]
pub(super) struct Reader {
    announced: Option<Announcement>,
    heading: Heading,
    open: Option<Open>,
    /// The frames at hand are another thread's.
    is_past_trace: bool,
    /// Damaged frames whose trace is not yet known.
    unread: Vec<String>,
}

/// What the lines before an exception say of it.
#[derive(Default)]
struct Announcement {
    is_fatal: bool,
    thread: Option<String>,
    package: Option<String>,
    pid: Option<u32>,
}

struct Open {
    crash: Crash,
    chain: Chain,
    line: u64,
    pid: Option<u32>,
    /// The frames have a prefix of unknown form, so the causes will have one too.
    is_decorated: bool,
}

impl Reader {
    pub(super) fn is_open(&self) -> bool {
        self.open.is_some()
    }

    pub(super) fn is_idle(&self) -> bool {
        self.announced.is_none()
            && self.open.is_none()
            && self.heading.is_empty()
            && !self.is_past_trace
    }

    pub(super) fn is_continued_by(&self, text: &str) -> bool {
        let awaits_exception = self.announced.is_some() && self.open.is_none();
        frame::in_line(text).is_some()
            || awaits_exception
                && (text.trim_start().starts_with("Process: ")
                    || header::at_start(text).is_some_and(|header| header.is_unmistakable()))
    }

    pub(super) fn read(&mut self, line: &str, writer: &Writer, shared: &mut Shared) {
        if let Some(call) = frame::in_line(line) {
            let before = line[..call.span.start].trim();
            return self.frame(&call, !before.is_empty() && before != "at", writer, shared);
        }
        let mut text = line.trim_start();
        let indent =
            line[..line.len() - text.len()].chars().map(|c| if c == '\t' { 4 } else { 1 }).sum();
        if self.open.as_ref().is_some_and(|open| open.is_decorated) {
            let keyword = ["Caused by", "Suppressed:", "... "]
                .iter()
                .filter_map(|word| text.find(word))
                .min();
            text = &text[keyword.unwrap_or(0)..];
        }
        let header = header::at_start(text);
        if header.is_some_and(|header| header.is_unmistakable()) {
            self.unread.clear();
        } else if !self.is_idle() && frame::is_damaged(text) {
            match &mut self.open {
                Some(Open { crash, chain, .. })
                    if chain.awaits_frames()
                        || !self.heading.has_text() && !chain.is_at_bottom() =>
                {
                    note_unread(&mut crash.unread_lines, text)
                }
                _ => note_unread(&mut self.unread, text),
            }
        }
        match header {
            Some(header) if matches!(header.label, Label::Cause | Label::Suppressed) => {
                self.link(header, indent, writer, shared)
            }
            _ if self.announcement(text, writer, shared) || self.filler(text) => {}
            // Monkey has quoted the message once already.
            _ if text.starts_with("Build Time: ") && self.open.is_none() => self.heading.clear(),
            _ if self.open.is_some()
                || self.announced.is_some()
                || !self.heading.is_empty()
                || heading::may_start(text) =>
            {
                let is_message = self.announced.is_some()
                    || self.open.as_ref().is_some_and(|open| open.chain.awaits_frames());
                self.heading.push(text, indent, shared.line, &writer.stamp, is_message);
            }
            _ => {}
        }
    }

    /// Reads a line inside a trace that is neither a frame nor a cause.
    fn filler(&mut self, text: &str) -> bool {
        let Some(Open { chain, .. }) = &mut self.open else { return false };
        if let Some(count) = frame::elided(text) {
            if chain.awaits_frames() {
                self.heading.continue_message(chain.last(), true);
            }
            self.heading.clear();
            chain.elide(count);
            return true;
        }
        // Sentry shortens the trace that it puts into an issue.
        if text == CUT_OFF || text.starts_with('(') && text.contains("additional frame") {
            chain.stumble();
            return true;
        }
        let is_message = !matches!(text, "a" | "at")
            && frame::after_at(text).is_none_or(|rest| rest.contains(' '));
        if chain.awaits_frames() && is_message || self.heading.has_text() {
            return false;
        }
        let is_stub = |word: &str| !text.is_empty() && word.starts_with(text);
        let is_cut = is_stub("at")
            || is_stub("Caused by:")
            || frame::after_at(text).is_some_and(|rest| !rest.contains(' '));
        if is_cut {
            chain.stumble();
        }
        is_cut
            || frame::after_at(text).is_some()
            || ["...", "…", "[CIRCULAR", "<OR> ", "(Coroutine "]
                .iter()
                .any(|start| text.starts_with(start))
    }

    fn announcement(&mut self, text: &str, writer: &Writer, shared: &mut Shared) -> bool {
        let package = |process: &str| names::package_of(process).map(Into::into);
        let fatal = Announcement { is_fatal: true, ..Announcement::default() };
        let new = if let Some((_, rest)) = text
            .split_once("FATAL EXCEPTION")
            .filter(|(before, _)| header::anywhere(before).is_none())
        {
            let thread = rest.split_once(": ").map(|(_, name)| {
                name.trim_end_matches(" (Fix with AI)").trim_end_matches(" (Ask Gemini)")
            });
            // With its line end lost, the exception follows on this line.
            let thrown = header::anywhere(rest)
                .map(|header| format!("{}: {}", header.class, header.message));
            let thread = thread.filter(|_| thrown.is_none()).map(Into::into);
            let package = rest.split_once("Process: ").and_then(|(_, process)| package(process));
            self.begin(Announcement { thread, package, ..fatal }, thrown, writer, shared);
            return true;
        } else if let Some(rest) =
            text.strip_prefix("CRASH: ").filter(|rest| rest.contains("(pid "))
        {
            Announcement {
                package: package(rest),
                pid: native::number_after(rest, "(pid "),
                ..fatal
            }
        } else if let Some((_, rest)) =
            text.strip_prefix("ACRA caught a ").and_then(|rest| rest.split_once(" for "))
        {
            Announcement { package: package(rest), ..fatal }
        } else if let Some(rest) = text
            .strip_prefix("Process: ")
            .or_else(|| Some(text.split_once(" Process: ")?.1).filter(|it| it.contains(", PID")))
            .filter(|rest| rest.contains(", PID") || package(rest).is_some())
        {
            let pid = native::number_after(rest, "PID:");
            let is_fatal = writer.is_runtime() || writer.is_unnamed() && pid.is_some();
            let earlier = self
                .announced
                .take_if(|earlier| earlier.package.is_none() && !self.heading.has_text());
            Announcement {
                package: package(rest),
                pid,
                ..earlier.unwrap_or(Announcement { is_fatal, ..fatal })
            }
        } else {
            return false;
        };
        let thrown =
            header::anywhere(text).map(|header| format!("{}: {}", header.class, header.message));
        self.begin(new, thrown, writer, shared);
        true
    }

    fn begin(
        &mut self,
        announcement: Announcement,
        thrown: Option<String>,
        writer: &Writer,
        shared: &mut Shared,
    ) {
        self.end(writer, shared);
        self.announced = Some(announcement);
        if let Some(text) = thrown {
            self.heading.push(&text, 0, shared.line, &writer.stamp, true);
        }
    }

    fn frame(&mut self, call: &Call<'_>, is_decorated: bool, writer: &Writer, shared: &mut Shared) {
        self.settle_heading(false, writer, shared);
        let unread = std::mem::take(&mut self.unread);
        match &mut self.open {
            Some(open) => {
                unread.iter().for_each(|line| note_unread(&mut open.crash.unread_lines, line));
                open.is_decorated = is_decorated;
                open.chain.push(call);
            }
            None if call.is_unmistakable()
                && !matches!(shared.lack, Some(Error::NoException { .. })) =>
            {
                shared.lack = Some(Error::NoException { frame: call.to_frame().to_string() });
            }
            None => {}
        }
    }

    fn link(&mut self, header: Header<'_>, indent: usize, writer: &Writer, shared: &mut Shared) {
        self.settle_heading(true, writer, shared);
        let exception = Exception::new(header.class, header.message);
        match &mut self.open {
            Some(open) if header.label == Label::Cause => open.chain.cause(exception, indent),
            Some(open) => open.chain.suppress(exception, indent),
            // People often paste only the cause.
            None => self.open(
                Thrown { exception, label: header.label, indent, line: shared.line },
                writer,
                shared,
            ),
        }
    }

    /// Decides what the text above a frame or a cause was: the rest of a message, a new exception,
    /// another thread's title, or noise.
    fn settle_heading(&mut self, is_link: bool, writer: &Writer, shared: &mut Shared) {
        if !self.heading.has_text() {
            return self.heading.clear();
        }
        if let Some(Open { chain, .. }) = &mut self.open
            && chain.awaits_frames()
            && !self.heading.starts_afresh()
            && (!chain.is_in_suppressed() || self.heading.exception(After::Trace, true).is_none())
        {
            return self.heading.continue_message(chain.last(), true);
        }
        let is_over = self
            .open
            .as_ref()
            .is_some_and(|open| open.chain.is_at_bottom() || self.heading.is_title());
        let thrown = self.heading.exception(self.after(), true);
        self.heading.clear();
        if thrown.is_some() || is_over && !is_link {
            self.close(writer, shared);
        }
        if let Some(thrown) = thrown {
            self.open(thrown, writer, shared);
        }
    }

    fn after(&self) -> After {
        match self.announced {
            Some(_) => After::Announcement,
            None if self.is_past_trace || self.open.is_some() => After::Trace,
            None => After::Nothing,
        }
    }

    fn open(&mut self, thrown: Thrown, writer: &Writer, shared: &Shared) {
        let Announcement { is_fatal, thread, package, pid } =
            self.announced.take().unwrap_or_default();
        let fatal = is_fatal || thrown.label == Label::Fatal || writer.is_runtime();
        let reported = shared.app.package.clone().filter(|_| writer.is_unnamed());
        let package = package.filter(|it| reported.is_none() || !shared.app.owns(it)).or(reported);
        let app_version = shared
            .app
            .version
            .clone()
            .filter(|_| shared.app.package.is_none() || shared.app.package == package);
        let crash = Crash { fatal, thread, package, app_version, ..Crash::new(Kind::Java) };
        let chain = Chain::new(thrown.exception, thrown.indent);
        self.open = Some(Open { crash, chain, line: thrown.line, pid, is_decorated: false });
    }

    fn close(&mut self, writer: &Writer, shared: &mut Shared) {
        let Some(Open { mut crash, chain, line, pid, .. }) = self.open.take() else { return };
        self.is_past_trace = true;
        (crash.exceptions, crash.cut_off) = chain.finish();
        crash.package = crash.package.or_else(|| writer.package.clone());
        let has_frames = crash.exceptions.iter().any(|link| !link.frames.is_empty());
        // The app's crash is the one that its handler then failed to report.
        let is_handlers = crash.path().iter().any(|frame| frame.method == "uncaughtException");
        crash.fatal &= !(is_handlers && crash.thread.is_none() && !shared.found.is_empty());
        // A filtered log may show a death without its frames.
        if has_frames
            || crash.fatal
                && (crash.package.is_some() || crash.thread.is_some() || writer.is_runtime())
        {
            let mut origin = writer.origin(line);
            origin.pid = origin.pid.or(pid);
            shared.found.add(origin, crash);
        } else {
            shared
                .lack
                .get_or_insert(Error::NoFrames { class: crash.exceptions.swap_remove(0).class });
        }
    }

    /// A dump has taken the line. Its threads' frames belong to no exception.
    pub(super) fn interrupt(&mut self, writer: &Writer, shared: &mut Shared) {
        self.announced = None;
        self.heading.clear();
        self.close(writer, shared);
    }

    pub(super) fn end(&mut self, writer: &Writer, shared: &mut Shared) {
        if let Some(Open { chain, .. }) = &mut self.open
            && chain.awaits_frames()
            && !chain.is_in_suppressed()
        {
            self.heading.continue_message(chain.last(), false);
        }
        let after = self.after();
        self.close(writer, shared);
        let thrown = self.heading.exception(after, false);
        if let Some(thrown) = thrown.filter(|thrown| {
            after == After::Announcement || header::is_throwable(&thrown.exception.class)
        }) {
            if after == After::Announcement || writer.is_runtime() && after == After::Nothing {
                self.open(thrown, writer, shared);
                self.close(writer, shared);
            } else {
                shared.lack.get_or_insert(Error::NoFrames { class: thrown.exception.class });
            }
        }
        *self = Self::default();
    }
}
