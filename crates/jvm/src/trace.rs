//! The app's calls as the Java half reports them, and the method trace that they make.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, BufReader, Write};
use std::path::Path;
use std::time::Duration;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use reenact_crash::is_app_class;
use reenact_profile::{Format, Writer};
use serde::Deserialize;
use zip::ZipArchive;

/// The most that a trace can hold of a name, with room for a method's four.
const MAX_NAME_BYTES: usize = 16_000;

#[derive(Debug, Default, Deserialize)]
pub(crate) struct Calls {
    threads: Vec<String>,
    /// Each one's class, name, descriptor and source file.
    methods: Vec<[String; 4]>,
    /// Base64 of three big-endian words a record: the thread, counted from 1; the method, with the
    /// action in its two low bits; and microseconds.
    records: String,
    full: bool,
}

impl Calls {
    pub(crate) fn write(&self, sink: &mut dyn Write) -> io::Result<()> {
        let bytes = BASE64_STANDARD.decode(&self.records).map_err(io::Error::other)?;
        if bytes.is_empty() {
            return Ok(());
        }
        let mut trace = Writer::new(sink, Format::V2, Duration::ZERO)?;
        for (number, name) in (1..).zip(&self.threads) {
            trace.thread(number, &printable(name))?;
        }
        let mut methods = Vec::new();
        for names in &self.methods {
            let [class, name, descriptor, file] = names.each_ref().map(|name| printable(name));
            methods.push(trace.method(&class, &name, &descriptor, &file)?);
        }
        for record in bytes.as_chunks::<4>().0.as_chunks::<3>().0 {
            let [thread, word, micros] = record.map(u32::from_be_bytes);
            let method = methods.get((word >> 2) as usize);
            let method = *method.ok_or_else(|| io::Error::other("a call names no method"))?;
            let time = Duration::from_micros(micros.into());
            match word & 3 {
                0 => trace.enter(thread, method, time)?,
                1 => trace.exit(thread, method, time)?,
                _ => trace.unwind(thread, method, time)?,
            }
        }
        if self.full {
            trace.overflow();
        }
        trace.finish().map(drop)
    }
}

/// An app may call a thread anything, and a trace parts its names by tabs and lines.
fn printable(name: &str) -> String {
    name[..name.floor_char_boundary(MAX_NAME_BYTES)].replace(char::is_control, " ")
}

/// The Java packages of the jar that hold the app's own classes.
pub(crate) fn own_packages(jar: &Path, app: &str) -> io::Result<BTreeSet<String>> {
    let archive = ZipArchive::new(BufReader::new(File::open(jar)?))?;
    let mut packages = BTreeSet::new();
    for file in archive.file_names() {
        let class = file?.trim_end_matches(".class").replace('/', ".");
        if is_app_class(&class, app) {
            packages.insert(class.rsplit_once('.').map_or("", |(package, _)| package).to_owned());
        }
    }
    Ok(packages)
}

#[cfg(test)]
mod tests {
    use reenact_profile::Reader;

    use super::*;

    fn calls(thread: &str, words: &[u32]) -> Calls {
        let records: Vec<u8> = words.iter().flat_map(|word| word.to_be_bytes()).collect();
        let method = |name: &str| ["org.example.Bill", name, "()V", "Bill.java"].map(String::from);
        Calls {
            threads: vec![thread.to_owned()],
            methods: vec![method("save"), method("sum")],
            records: BASE64_STANDARD.encode(records),
            full: false,
        }
    }

    #[test]
    fn the_trace_is_read_back_whatever_a_thread_is_called() {
        let mut trace = Vec::new();
        calls("a\tb\n*end", &[1, 0, 5, 1, 4, 6, 1, 6, 7, 1, 1, 9]).write(&mut trace).unwrap();
        let profile = Reader::new().read(&trace[..]).unwrap();
        let names: Vec<_> = profile.methods().iter().map(ToString::to_string).collect();
        assert_eq!(names, ["org.example.Bill.save", "org.example.Bill.sum"]);
        assert_eq!((profile.counts().exits, profile.counts().unwinds), (1, 1));
        assert_eq!(profile.threads()[0].name(), "a b *end");
    }

    #[test]
    fn a_call_of_an_undeclared_method_is_an_error() {
        assert!(calls("main", &[1, 8, 0]).write(&mut Vec::new()).is_err());
    }
}
