//! The phone's log, and the `logcat` command.

use std::time::Duration;

use super::call::{Answer, Call, Failure};

const LEVELS: &str = "VDIWEFS";

pub(super) struct Entry {
    pub(super) time: Duration,
    writer: [u32; 2],
    level: char,
    tag: String,
    message: String,
}

struct Query<'a> {
    buffers: Vec<&'a str>,
    since: Option<&'a str>,
    /// Tags, each with its lowest level.
    filters: Vec<(&'a str, &'a str)>,
    follow: bool,
}

impl Entry {
    /// Lines in the `threadtime` format keep all but their time. A bare trace becomes a crash.
    pub(super) fn parse_all(lines: &str, time: Duration, package: &str) -> Vec<Self> {
        let entries: Vec<_> = lines.lines().filter_map(|line| Self::parse(line, time)).collect();
        if !entries.is_empty() {
            return entries;
        }
        let head = format!("FATAL EXCEPTION: main\nProcess: {package}, PID: 4211");
        let head = if lines.starts_with("FATAL EXCEPTION") { "" } else { &head };
        let entry = |line: &str| {
            let (tag, message) = ("AndroidRuntime".to_owned(), line.to_owned());
            Self { time, writer: [4211; 2], level: 'E', tag, message }
        };
        head.lines().chain(lines.lines()).map(entry).collect()
    }

    fn parse(line: &str, time: Duration) -> Option<Self> {
        let (head, message) =
            line.split_once(": ").or_else(|| Some((line.strip_suffix(':')?, "")))?;
        let [_, _, pid, thread, level, tag] = head.split_whitespace().collect::<Vec<_>>()[..]
        else {
            return None;
        };
        let (writer, level) = ([pid.parse().ok()?, thread.parse().ok()?], level.parse().ok()?);
        Some(Self { time, writer, level, tag: tag.to_owned(), message: message.to_owned() })
    }

    pub(super) fn line(&self) -> String {
        let Self { writer: [pid, thread], level, tag, message, .. } = self;
        format!("{} {pid:5} {thread:5} {level} {tag:8}: {message}", calendar(self.time))
    }

    fn buffer(&self) -> &str {
        match (self.tag.as_str(), self.level) {
            ("AndroidRuntime", 'E') | (_, 'F') => "crash",
            ("ActivityManager", _) => "system",
            _ => "main",
        }
    }
}

/// `MM-DD hh:mm:ss.mmm`. The leap years come out right until 2100.
fn calendar(time: Duration) -> String {
    let seconds = time.as_secs();
    // Since a 1 March that follows a leap day.
    let day = (seconds / 86_400 + 671) % 1461;
    let day = day - (day / 365).min(3) * 365;
    let month = (5 * day + 2) / 153;
    let (month, day) = ((month + 2) % 12 + 1, day - (153 * month + 2) / 5 + 1);
    let (hour, minute, second) = (seconds / 3600 % 24, seconds / 60 % 60, seconds % 60);
    format!("{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}.{:03}", time.subsec_millis())
}

/// The `log` command.
pub(super) fn write(call: &Call<'_>, arguments: &[&str]) -> Answer {
    let ["-p", level, "-t", tag, message] = arguments else { return Err(Failure::Unknown) };
    let level = level.to_uppercase();
    call.handset().log_lines(&format!("01-01 00:00:00.000 900 900 {level} {tag}: {message}"));
    Ok(String::new())
}

pub(super) fn run(call: &mut Call<'_>, arguments: &[&str]) -> Answer {
    if arguments.contains(&"-c") {
        call.handset().log.clear();
        return Ok(String::new());
    }
    let query = Query::parse(arguments).ok_or(Failure::Unknown)?;
    let mut next = 0;
    loop {
        let handset = call.handset();
        let entries = handset.log.iter().skip(next).filter(|entry| query.admits(entry));
        let lines: String = entries.map(|entry| entry.line() + "\n").collect();
        let divider =
            if next == 0 && !lines.is_empty() { "--------- beginning of crash\n" } else { "" };
        next = handset.log.len();
        drop(handset);
        call.print(format!("{divider}{lines}"));
        if !query.follow || !call.wait(Duration::from_millis(50)) {
            return Ok(String::new());
        }
    }
}

impl<'a> Query<'a> {
    fn parse(arguments: &[&'a str]) -> Option<Self> {
        let mut query =
            Self { buffers: Vec::new(), since: None, filters: Vec::new(), follow: true };
        let mut words = arguments.iter().copied();
        while let Some(word) = words.next() {
            match word {
                "-d" => query.follow = false,
                "-s" => query.filters.push(("*", "S")),
                "-b" => query.buffers.extend(words.next()?.split(',')),
                "-v" => _ = words.next().filter(|&format| format == "threadtime")?,
                "-T" => query.since = Some(words.next().filter(|time| time.contains('.'))?),
                _ if word.starts_with('-') => return None,
                _ => query.filters.push(word.split_once(':').unwrap_or((word, "V"))),
            }
        }
        let known = ["main", "system", "crash", "events", "radio", "all"];
        query.buffers.iter().all(|buffer| known.contains(buffer)).then_some(query)
    }

    fn admits(&self, entry: &Entry) -> bool {
        let filter = |tag: &str| self.filters.iter().find(|filter| filter.0 == tag);
        let lowest = filter(&entry.tag).or_else(|| filter("*")).map_or("V", |filter| filter.1);
        let recent = |since: &str| match since.parse::<f64>() {
            Ok(seconds) => entry.time.as_secs_f64() >= seconds,
            Err(_) => calendar(entry.time).as_str() >= since,
        };
        (self.buffers.is_empty()
            || self.buffers.iter().any(|&it| it == "all" || it == entry.buffer()))
            && LEVELS.find(entry.level) >= LEVELS.find(lowest)
            && self.since.is_none_or(recent)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_are_printed_as_dates() {
        assert_eq!(calendar(Duration::ZERO), "01-01 00:00:00.000");
        assert_eq!(calendar(Duration::from_millis(1_709_251_199_250)), "02-29 23:59:59.250");
        assert_eq!(calendar(Duration::from_secs(1_798_179_745)), "12-25 06:22:25.000");
    }
}
