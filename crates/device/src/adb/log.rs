//! Reads the device's log for crashes. It is never cleared: it is the owner's.

use std::time::Duration;

use super::batch::Reply;
use super::{Shell, quote};
use crate::Error;
use crate::android::crashes::{CrashWatch, MAX_PAUSES, PAUSE};

pub(super) const CLOCK: &str = "date +%s";
/// Readings overlap by this many seconds, in case the device's clock is set back.
const OVERLAP: u64 = 60;

/// From the one that finds most to the one that every device has. ANRs are not in `crash`.
const READERS: [&str; 2] =
    ["logcat -b crash -b main -b system -d -v threadtime", "logcat -b crash -d -v threadtime"];
const FILTER: &str = "AndroidRuntime:E libc:F DEBUG:F ActivityManager:E '*:S'";

pub(super) struct Log {
    package: String,
    watch: CrashWatch,
    reader: String,
    /// The device's clock at the last reading, in seconds.
    pub(super) clock: Option<u64>,
    takes_time: bool,
    /// The command of the last reading, and how many of its lines named the app.
    last: (String, usize),
}

impl Log {
    /// Notes every crash that the log already holds.
    pub(super) fn open(shell: &Shell, package: &str) -> Result<Self, Error> {
        let mut said = String::new();
        for reader in [format!("{} {FILTER}", READERS[0]), READERS[1].to_owned()] {
            let timed = reader.replace("threadtime", "threadtime -T 2000000000.000");
            let [clock, whole, recent] = shell.batch([CLOCK, &reader, &timed])?;
            if whole.ok {
                let (watch, last) = (CrashWatch::new(package), Default::default());
                let package = package.to_owned();
                let mut log =
                    Self { package, watch, reader, clock: None, takes_time: recent.ok, last };
                log.skip(&clock, &whole);
                return Ok(log);
            }
            said = whole.said();
        }
        Err(Error::Unavailable(format!("cannot read the log of {}: {said}", shell.name())))
    }

    /// The command for the next reading.
    pub(super) fn command(&self) -> String {
        let Some(clock) = self.clock.filter(|_| self.takes_time) else {
            return self.reader.clone();
        };
        // Without the fraction it would be a count of lines.
        let time = format!("threadtime -T {}.000", clock.saturating_sub(OVERLAP));
        self.reader.replace("threadtime", &time)
    }

    /// Takes a reading of [`CLOCK`] and [`Self::command`], and gives the new crashes as they are.
    pub(super) fn skip(&mut self, clock: &Reply, reading: &Reply) -> String {
        let mentions = reading.text.lines().filter(|line| line.contains(&self.package)).count();
        self.last = (self.command(), mentions);
        if reading.ok {
            self.clock = clock.value().and_then(|seconds| seconds.parse().ok());
        }
        self.watch.take_new(&reading.text)
    }

    /// Takes such a reading, and reads on until each new crash is whole.
    pub(super) fn crashes(&mut self, shell: &Shell, clock: &Reply, mut reading: Reply) -> String {
        let mut earlier = String::new();
        for _ in 0..MAX_PAUSES {
            if !self.watch.is_unfinished(&reading.text, &earlier) {
                break;
            }
            if !earlier.is_empty() {
                std::thread::sleep(PAUSE);
            }
            // If the device is gone, the crash so far is still worth having.
            let Ok([next @ Reply { ok: true, .. }]) = shell.batch([&self.command()]) else { break };
            earlier = std::mem::replace(&mut reading, next).text;
        }
        let log = self.skip(clock, &reading);
        let stack = hung_process(&log).and_then(|pid| main_thread(shell, pid));
        log + &stack.unwrap_or_default()
    }

    /// The script that waits until the log has more to say of the app, or the time is up.
    pub(super) fn wait(&self, patience: Duration) -> String {
        let (command, mentions) = &self.last;
        let rounds = patience.as_millis().div_ceil(500).max(1);
        let pause = patience.as_secs_f64() / rounds as f64;
        let rounds: Vec<_> = (1..=rounds).map(|round| round.to_string()).collect();
        let count = format!("{command} | grep -c -F {}", quote(&self.package));
        let rounds = rounds.join(" ");
        format!(
            "for i in {rounds}; do sleep {pause:.3}; [ \"$({count})\" -gt {mentions} ] && break; done"
        )
    }
}

impl Shell {
    /// The last error that `uinput` has logged. It logs what it cannot read, and then exits 0.
    pub fn last_uinput_error(&self) -> Result<Option<String>, Error> {
        let tags = "UINPUT:E UinputEvent:E UinputJsonStyleParser:E UinputDevice:E";
        let log = self.run_script(&format!("logcat -d -v threadtime -s {tags}"))?.text();
        Ok(log
            .lines()
            .rfind(|line| line.contains(" E U") && !line.contains(": \t"))
            .map(str::to_owned))
    }
}

/// The process id of an ANR that came without a stack.
fn hung_process(log: &str) -> Option<u32> {
    let (_, report) = log.split_once(": ANR in ").filter(|_| !log.contains("\"main\" "))?;
    report.split_once(": PID: ")?.1.split_whitespace().next()?.parse().ok()
}

/// Where the process hung. Only root may read `/data/anr`, but the drop box gets a copy.
fn main_thread(shell: &Shell, pid: u32) -> Option<String> {
    let read = "dumpsys dropbox --print data_app_anr; dumpsys dropbox --print system_app_anr";
    let start = format!("----- pid {pid} at ");
    // The copy is made just after the report is logged.
    for script in [read.to_owned(), format!("sleep 1; {read}")] {
        let entries = shell.run_script(&script).ok()?.text().replace('\r', "");
        let Some(process) = entries.rfind(&start).map(|place| &entries[place..]) else { continue };
        let process = process.split("\n----- end ").next()?;
        let head: Vec<_> = process.lines().take(2).collect();
        let thread = process[process.find("\n\"main\" ")?..].split("\n\n").next()?;
        return Some(format!("{}{thread}\n", head.join("\n")));
    }
    None
}
