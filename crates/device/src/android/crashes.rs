//! Picks the app's new crashes out of logcat, in its `threadtime` format.

use std::collections::HashMap;
use std::time::Duration;

/// Between readings of a crash that is still being written.
pub(crate) const PAUSE: Duration = Duration::from_millis(100);
/// A tombstone comes within five seconds of its signal, or not at all.
pub(crate) const MAX_PAUSES: usize = 50;

/// Remembers which crashes have been seen, so that readings may overlap.
pub(crate) struct CrashWatch {
    package: String,
    /// How often each crash's first line has been seen in one reading. It holds the time and pid.
    seen: HashMap<String, usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Java,
    /// The dying process's own line. A tombstone from another process should follow.
    Signal,
    Tombstone,
    Anr,
}

/// The lines that one thread wrote about one crash.
struct Record<'a> {
    kind: Kind,
    lines: Vec<Line<'a>>,
}

#[derive(Clone, Copy)]
struct Line<'a> {
    text: &'a str,
    pid: &'a str,
    thread: &'a str,
    tag: &'a str,
    message: &'a str,
}

impl CrashWatch {
    pub(crate) fn new(package: &str) -> Self {
        Self { package: package.to_owned(), seen: HashMap::new() }
    }

    /// Whether the line could be part of a crash.
    pub(crate) fn is_relevant(line: &str) -> bool {
        Line::parse(line).is_some()
    }

    /// The lines of the app's crashes that no earlier reading held.
    pub(crate) fn take_new(&mut self, reading: &str) -> String {
        let mut log = String::new();
        for record in self.new_records(reading) {
            *self.seen.entry(record.lines[0].text.to_owned()).or_default() += 1;
            log.extend(record.lines.iter().flat_map(|line| [line.text, "\n"]));
        }
        log
    }

    /// Whether a new crash is still being written, given the reading before this one.
    pub(crate) fn is_unfinished(&self, reading: &str, earlier: &str) -> bool {
        let length =
            |records: &[Record<'_>]| records.iter().map(|it| it.lines.len()).sum::<usize>();
        let records = self.new_records(reading);
        let has = |kind| records.iter().any(|record| record.kind == kind);
        let mut lines = records.iter().flat_map(|record| &record.lines);
        let traced = lines.any(|line| line.message.trim_start().starts_with("#00 "));
        (has(Kind::Signal) || has(Kind::Tombstone)) && !traced
            || length(&records) > length(&self.new_records(earlier))
    }

    fn new_records<'a>(&self, reading: &'a str) -> Vec<Record<'a>> {
        let all = records(reading);
        let own: Vec<bool> = all.iter().map(|record| self.owns(record, &all)).collect();
        let mut counts: HashMap<&str, usize> = HashMap::new();
        let mut is_new = |record: &Record<'a>| {
            let first = record.lines[0].text;
            let count = counts.entry(first).or_default();
            *count += 1;
            *count > self.seen.get(first).copied().unwrap_or(0)
        };
        let kept = all.into_iter().zip(own).filter(|(record, own)| *own && is_new(record));
        kept.map(|(record, _)| record).collect()
    }

    fn owns(&self, record: &Record<'_>, all: &[Record<'_>]) -> bool {
        let is_own = |process: &str| process.split(':').next() == Some(&self.package);
        if record.kind != Kind::Signal {
            return record.process().is_some_and(is_own);
        }
        let line = record.lines[0];
        let head = format!("pid: {},", line.pid);
        let describes = |other: &&Record<'_>| {
            other.kind == Kind::Tombstone
                && other.lines.iter().any(|l| l.message.starts_with(&head))
        };
        // With no tombstone there is only the kernel's name: the last 15 characters.
        let short = self.package.get(self.package.len().saturating_sub(15)..).unwrap_or_default();
        match all.iter().find(describes) {
            Some(tombstone) => tombstone.process().is_some_and(is_own),
            None => line.message.contains(&format!("({short})")),
        }
    }
}

impl Record<'_> {
    fn process(&self) -> Option<&str> {
        self.lines.iter().find_map(|line| match self.kind {
            Kind::Java => line.message.strip_prefix("Process: ")?.split(',').next(),
            Kind::Anr => line.message.strip_prefix("ANR in ")?.split(' ').next(),
            Kind::Tombstone => Some(line.message.split_once(">>> ")?.1.split_once(" <<<")?.0),
            Kind::Signal => None,
        })
    }
}

fn records(reading: &str) -> Vec<Record<'_>> {
    let mut records: Vec<Record<'_>> = Vec::new();
    let mut open: HashMap<[&str; 3], usize> = HashMap::new();
    for line in reading.lines().filter_map(Line::parse) {
        let writer = [line.pid, line.thread, line.tag];
        if let Some(kind) = line.begins() {
            open.insert(writer, records.len());
            records.push(Record { kind, lines: vec![line] });
        } else if let Some(&index) = open.get(&writer) {
            let record = &mut records[index];
            // The system server's thread lives on, and logs other errors later.
            if record.kind != Kind::Anr || record.lines[0].minute() == line.minute() {
                record.lines.push(line);
            }
        }
    }
    records
}

impl<'a> Line<'a> {
    /// Reads `03-14 10:22:31.412  4211  4211 E Tag     : message`, for the tags of crashes.
    fn parse(text: &'a str) -> Option<Self> {
        let text = text.trim_end_matches('\r');
        let (head, message) =
            text.split_once(": ").or_else(|| Some((text.strip_suffix(':')?, "")))?;
        let mut words = head.split_whitespace().rev();
        let (tag, level, thread, pid) =
            (words.next()?, words.next()?, words.next()?, words.next()?);
        let known = matches!(tag, "AndroidRuntime" | "libc" | "DEBUG" | "ActivityManager");
        (known && matches!(level, "E" | "F")).then_some(Self { text, pid, thread, tag, message })
    }

    fn begins(&self) -> Option<Kind> {
        let (start, kind) = match self.tag {
            "AndroidRuntime" => ("FATAL EXCEPTION", Kind::Java),
            "libc" => ("Fatal signal", Kind::Signal),
            "DEBUG" => ("*** *** ***", Kind::Tombstone),
            _ => ("ANR in ", Kind::Anr),
        };
        self.message.starts_with(start).then_some(kind)
    }

    fn minute(&self) -> Option<&str> {
        self.text.get(..11)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(pid: u32, level_and_tag: &str, messages: &[&str]) -> String {
        let line =
            |message| format!("03-14 10:22:31.412 {pid:5} {pid:5} {level_and_tag}: {message}\n");
        messages.iter().map(line).collect()
    }

    fn java(pid: u32, process: &str) -> String {
        let header = format!("Process: {process}, PID: {pid}");
        lines(
            pid,
            "E AndroidRuntime",
            &["FATAL EXCEPTION: main", &header, "a.Error", "\tat a.B.c()"],
        )
    }

    #[test]
    fn only_the_apps_processes_count_and_each_crash_once() {
        let (first, second) = (java(1, "org.example"), java(3, "org.example:sync"));
        let mut watch = CrashWatch::new("org.example");
        let reading = first.clone() + &java(2, "org.example.other");
        assert_eq!(watch.take_new(&reading), first);
        assert_eq!(watch.take_new(&(reading.clone() + &second)), second);
        assert_eq!(watch.take_new(""), "");
        assert_eq!(watch.take_new(&reading), "");
    }

    #[test]
    fn interleaved_crashes_come_apart() {
        let (own, other) = (java(1, "org.example"), java(2, "org.other"));
        let mixed = own.lines().zip(other.lines()).map(|(a, b)| format!("{a}\r\n{b}\r\n"));
        assert_eq!(CrashWatch::new("org.example").take_new(&mixed.collect::<String>()), own);
    }

    #[test]
    fn a_native_crash_is_unfinished_until_its_backtrace() {
        let signal = lines(7, "F libc    ", &["Fatal signal 11 in tid 7 (example.notepad)"]);
        let tombstone = |process: &str| {
            let head = format!("pid: 7, tid: 7, name: x  >>> {process} <<<");
            lines(9, "F DEBUG   ", &["*** *** ***", &head, "backtrace:", "  #00 pc 1f /a.so"])
        };
        let mut watch = CrashWatch::new("org.example.notepad");
        assert!(watch.is_unfinished(&signal, &signal));
        assert_eq!(watch.take_new(&(signal.clone() + &tombstone("com.example.notepad"))), "");
        let whole = signal.clone() + &tombstone("org.example.notepad");
        assert!(watch.is_unfinished(&whole, &signal) && !watch.is_unfinished(&whole, &whole));
        assert_eq!(watch.take_new(&whole), whole);
    }

    #[test]
    fn an_anr_is_the_system_servers_report() {
        let anr = |process| lines(500, "E ActivityManager", &[process, "PID: 7", "Reason: Input"]);
        let own = anr("ANR in org.example (org.example/.Main)");
        let reading = anr("ANR in org.other") + &own;
        assert_eq!(CrashWatch::new("org.example").take_new(&reading), own);
    }
}
