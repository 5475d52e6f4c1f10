//! An APK's dex files, resource table and binary XML, and the map that is made of them.
#![no_main]

use std::io::{Cursor, Write};

use reenact::apk::{Map, Reader};

const MARK: &[u8] = b"<ENTRY>";

/// Changed bytes would fail a zip file's checksums, so the input is zipped here.
fn zipped(bytes: &[u8]) -> Option<Vec<u8>> {
    let mut starts: Vec<_> = (0..bytes.len()).filter(|&at| bytes[at..].starts_with(MARK)).collect();
    starts.push(bytes.len());
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for pair in starts.windows(2) {
        let mut parts = bytes[pair[0] + MARK.len()..pair[1]].splitn(2, |&byte| byte == b'\n');
        let name = String::from_utf8_lossy(parts.next()?);
        writer.start_file(name, zip::write::SimpleFileOptions::default()).ok()?;
        writer.write_all(parts.next()?).ok()?;
    }
    Some(writer.finish().ok()?.into_inner())
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(Ok(apk)) = zipped(bytes).map(|apk| Reader::new().parse([apk])) else { return };
    let map = Map::new(&apk);
    map.links();
    let methods = apk.classes().flat_map(|class| class.methods().map(move |it| (class, it)));
    for (class, method) in methods.skip(bytes.len() % 8).step_by(8).take(16) {
        let line = method.lines().last().map_or(5, |(_, line)| *line);
        let trace =
            format!("java.lang.Error\n\tat {}.{}(A.java:{line})", class.name(), method.name());
        for crash in reenact::crash::parse(&trace).into_iter().flatten() {
            map.explain(&crash);
        }
    }
});
