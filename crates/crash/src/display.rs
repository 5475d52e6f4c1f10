//! A crash as Android itself would print it, so that it can be read back.

use std::fmt::{Display, Formatter, Result};

use crate::syntax::CUT_OFF;
use crate::{Crash, Exception, Frame, Kind};

impl Display for Crash {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        if let Some(version) = &self.app_version {
            writeln!(f, "App version: {version}")?;
        }
        match self.kind {
            Kind::Java => java(self, f),
            Kind::Anr => anr(self, f),
            Kind::Native => native(self, f),
        }
    }
}

fn java(crash: &Crash, f: &mut Formatter<'_>) -> Result {
    match crash.thread() {
        Some(thread) if crash.fatal => writeln!(f, "FATAL EXCEPTION: {thread}")?,
        None if crash.fatal => writeln!(f, "FATAL EXCEPTION")?,
        _ => {}
    }
    field("Process", crash.package(), f)?;
    chain(&crash.exceptions, None, "", f)?;
    if crash.cut_off { writeln!(f, "\t{CUT_OFF}") } else { Ok(()) }
}

fn chain(
    links: &[Exception],
    owner: Option<&Exception>,
    indent: &str,
    f: &mut Formatter<'_>,
) -> Result {
    let mut outer = owner;
    let mut label = if owner.is_some() { "Suppressed: " } else { "" };
    for link in links {
        write!(f, "{indent}{label}{}", link.class)?;
        match &link.message {
            Some(message) => writeln!(f, ": {message}")?,
            None => writeln!(f)?,
        }
        let shared = outer.map_or(0, |outer| link.shared_with(outer));
        for frame in &link.frames[..link.frames.len() - shared] {
            writeln!(f, "{indent}\tat {frame}")?;
        }
        if shared > 0 {
            writeln!(f, "{indent}\t... {shared} more")?;
        }
        for suppressed in &link.suppressed {
            chain(suppressed, Some(link), &format!("{indent}\t"), f)?;
        }
        (outer, label) = (Some(link), "Caused by: ");
    }
    Ok(())
}

fn anr(crash: &Crash, f: &mut Formatter<'_>) -> Result {
    let package = crash.package().unwrap_or("unknown");
    match &crash.activity {
        _ if !crash.fatal => field("Process", crash.package(), f)?,
        Some(activity) => writeln!(f, "ANR in {package} ({package}/{activity})")?,
        None => writeln!(f, "ANR in {package}")?,
    }
    field("Reason", crash.reason(), f)?;
    if !crash.frames.is_empty() || !crash.native_frames.is_empty() {
        writeln!(f, "\"main\" tid=1")?;
    }
    backtrace(&crash.native_frames, "  native: ", f)?;
    crash.frames.iter().try_for_each(|frame| writeln!(f, "  at {frame}"))
}

fn native(crash: &Crash, f: &mut Formatter<'_>) -> Result {
    if crash.fatal {
        writeln!(f, "*** *** *** *** *** *** *** *** *** *** *** *** *** *** *** ***")?;
    }
    match (crash.thread(), crash.package()) {
        (Some(thread), package) => {
            writeln!(
                f,
                "pid: 0, tid: 0, name: {thread}  >>> {} <<<",
                package.unwrap_or("unknown")
            )?;
        }
        (None, package) => field("Process", package, f)?,
    }
    if let Some(signal) = crash.signal() {
        writeln!(f, "signal {} ({signal})", signal_number(signal))?;
    }
    if let Some(message) = crash.reason() {
        writeln!(f, "Abort message: '{message}'")?;
    }
    if !crash.frames.is_empty() {
        writeln!(f, "backtrace:")?;
    }
    backtrace(&crash.frames, "    ", f)
}

fn backtrace(frames: &[Frame], indent: &str, f: &mut Formatter<'_>) -> Result {
    frames.iter().enumerate().try_for_each(|(number, frame)| {
        writeln!(f, "{indent}#{number:02} pc {:016x}  {frame}", frame.offset.unwrap_or(0))
    })
}

fn field(name: &str, value: Option<&str>, f: &mut Formatter<'_>) -> Result {
    value.map_or(Ok(()), |value| writeln!(f, "{name}: {value}"))
}

fn signal_number(signal: &str) -> u8 {
    match signal {
        "SIGILL" => 4,
        "SIGTRAP" => 5,
        "SIGABRT" => 6,
        "SIGBUS" => 7,
        "SIGFPE" => 8,
        "SIGSEGV" => 11,
        "SIGPIPE" => 13,
        "SIGSTKFLT" => 16,
        "SIGSYS" => 31,
        _ => 0,
    }
}
