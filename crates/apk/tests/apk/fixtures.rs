//! Small APKs, made without Android's tools.

use std::io::{Cursor, Read, Write};

use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

pub(crate) fn zipped(entries: &[(impl AsRef<str>, Vec<u8>)]) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        let options =
            SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
        writer.start_file(name.as_ref(), options).unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

pub(crate) fn unzipped(bytes: &[u8]) -> Vec<(String, Vec<u8>)> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).unwrap();
    let entry = |index| {
        let mut entry = archive.by_index(index).unwrap();
        let mut content = Vec::new();
        entry.read_to_end(&mut content).unwrap();
        (String::from_utf8_lossy(entry.name_raw()).into_owned(), content)
    };
    (0..ZipArchive::new(Cursor::new(bytes)).unwrap().len()).map(entry).collect()
}

pub(crate) fn words(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

/// `head` is the chunk's type, with the length of its header in the upper half.
fn chunk(head: u32, rest: &[u8]) -> Vec<u8> {
    [&words(&[head, 8 + rest.len() as u32]), rest].concat()
}

/// `<manifest package="…"/>` in binary XML.
pub(crate) fn manifest(package: &str) -> Vec<u8> {
    let (mut offsets, mut strings) = (Vec::new(), Vec::new());
    for string in ["manifest", "package", package] {
        offsets.push(strings.len() as u32);
        strings.extend([string.len() as u8; 2].into_iter().chain(string.bytes()).chain([0]));
    }
    let none = u32::MAX;
    let pool =
        chunk(0x001c_0001, &[words(&[3, 0, 0x100, 40, 0]), words(&offsets), strings].concat());
    let start = chunk(
        0x0010_0102,
        &words(&[1, none, none, 0, 0x0014_0014, 1, 0, none, 1, 2, 0x0300_0008, 2]),
    );
    let end = chunk(0x0010_0103, &words(&[1, none, none, 0]));
    chunk(0x0008_0003, &[pool, start, end].concat())
}

/// A dex file with no class, whose header claims this many strings.
pub(crate) fn dex(strings: u32) -> Vec<u8> {
    let mut bytes = [
        b"dex\n035\0".to_vec(),
        vec![0; 24],
        words(&[112, 112, 0x1234_5678, 0, 0, 0, strings, 112]),
    ]
    .concat();
    bytes.resize(112, 0);
    bytes
}
