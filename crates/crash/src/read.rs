//! Text to crashes.

use std::io::Read;

use crate::{Crash, Error, Exception, Frame, Kind, identity};

/// The crashes in a text, fatal ones first and then in file order. Never an empty list.
pub fn parse(text: &str) -> Result<Vec<Crash>, Error> {
    if text.trim().is_empty() {
        return Err(Error::Empty);
    }
    let mut crashes: Vec<Crash> = Vec::new();
    let (mut fatal, mut package) = (false, None);
    for line in text.lines() {
        let line = line
            .split_once("AndroidRuntime")
            .map_or(line, |(_, rest)| rest.split_once(':').map_or(rest, |(_, rest)| rest))
            .trim();
        if line.starts_with("FATAL EXCEPTION") {
            fatal = true;
        } else if let Some(process) = line.strip_prefix("Process: ") {
            package = process.split([',', ':']).next().map(str::to_owned);
        } else if let Some(crash) = crashes
            .last_mut()
            .filter(|_| ["at ", "... ", "Caused by: "].iter().any(|start| line.starts_with(start)))
        {
            extend(&mut crash.exceptions, line);
        } else if let Some(exception) = exception(line) {
            let (fatal, package) = (std::mem::take(&mut fatal), package.take());
            crashes.push(Crash {
                kind: Kind::Java,
                package,
                fatal,
                app_version: None,
                exceptions: vec![exception],
                signal: None,
                frames: Vec::new(),
                signature: String::new(),
            });
        }
    }
    for crash in &mut crashes {
        crash.frames = crash
            .exceptions
            .iter()
            .map(|link| &link.frames)
            .rfind(|frames| !frames.is_empty())
            .cloned()
            .unwrap_or_default();
        crash.signature = identity::signature(crash);
    }
    crashes.retain(|crash| !crash.frames.is_empty());
    crashes.sort_by_key(|crash| !crash.fatal);
    if crashes.is_empty() { Err(Error::NoTrace) } else { Ok(crashes) }
}

/// Like [`parse`], for bytes in any encoding.
pub fn read(source: impl Read) -> Result<Vec<Crash>, Error> {
    parse(&reenact_files::decode(&reenact_files::read_limited(source, 1 << 30)?)?)
}

/// The fatal crashes in a device's own log, in order; possibly none.
pub fn scan_log(log: &str) -> Vec<Crash> {
    parse(log).unwrap_or_default().into_iter().filter(Crash::is_fatal).collect()
}

fn exception(line: &str) -> Option<Exception> {
    let (class, message) = line
        .split_once(": ")
        .map_or((line, None), |(class, message)| (class, Some(message.to_owned())));
    (class.contains('.') && !class.contains(' ')).then(|| Exception {
        class: class.to_owned(),
        message,
        frames: Vec::new(),
    })
}

fn extend(chain: &mut Vec<Exception>, line: &str) -> Option<()> {
    if let Some(cause) = line.strip_prefix("Caused by: ") {
        chain.push(exception(cause)?);
    } else if let Some(frame) = line.strip_prefix("at ") {
        let (name, location) = frame.trim_end_matches(')').split_once('(')?;
        let (class, method) = name.rsplit_once('.')?;
        let (file, line) = location.split_once(':').unwrap_or((location, ""));
        chain.last_mut()?.frames.push(Frame {
            class: class.into(),
            method: method.into(),
            file: Some(file.into()),
            line: line.parse().ok(),
        });
    } else if let [.., enclosing, cause] = &mut chain[..] {
        let count: usize = line.split(' ').nth(1)?.parse().ok()?;
        cause
            .frames
            .extend_from_slice(&enclosing.frames[enclosing.frames.len().saturating_sub(count)..]);
    }
    Some(())
}
