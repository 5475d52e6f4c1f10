//! APKs and the compiled XML inside them.

use std::io::{Read, Seek};

use apk_info_axml::{ARSC, AXML};
use zip::ZipArchive;

use super::text::{self, Origin};
use super::{Error, Manifest};

const MAX_RESOURCE_BYTES: u64 = 64 << 20;
const MAX_DECODED_BYTES: usize = 64 << 20;
/// A name, a host or a path. A longer resource is no part of a link.
const MAX_VALUE_BYTES: usize = 512;
const STRING_POOL: u16 = 1;
/// A chunk's first word: its type, and the length of its header.
const START_ELEMENT: u32 = 0x0010_0102;
const END_ELEMENT: u32 = 0x0010_0103;

pub(super) fn is_binary(bytes: &[u8]) -> bool {
    // The first chunk's header is 8 bytes long. Android does not check its type.
    bytes.get(1..4) == Some(&[0, 8, 0])
}

pub(super) fn parse_apk(apk: impl Read + Seek) -> Result<Manifest, Error> {
    let damaged = |error| Error::Manifest(format!("not a whole APK: {error}"));
    let mut archive = ZipArchive::new(apk).map_err(damaged)?;
    let mut entry = |name: &str, limit| match archive.by_name(name) {
        Ok(entry) => Ok(Some(reenact_files::read_limited(entry, limit)?)),
        Err(zip::result::ZipError::FileNotFound) => Ok(None),
        Err(error) => Err(damaged(error)),
    };
    let Some(manifest) = entry("AndroidManifest.xml", Manifest::MAX_BYTES)? else {
        let bundled = ["BundleConfig.pb", "toc.pb", "base.apk", "manifest.json"];
        let problem = if bundled.iter().any(|name| archive.index_for_name(name).is_some()) {
            "this is an app bundle or a set of APKs; give the APKs that are built from it or in it"
        } else {
            "this zip file has no AndroidManifest.xml, so it is not an APK"
        };
        return Err(Error::Manifest(problem.to_owned()));
    };
    if !is_binary(&manifest) {
        return text::parse(&reenact_files::decode(&manifest)?, Origin::Source);
    }
    // Without the resource table, only values such as `@string/host` are lost.
    let table = entry("resources.arsc", MAX_RESOURCE_BYTES).ok().flatten();
    parse(&manifest, table.and_then(|table| ARSC::new(&mut &table[..]).ok()).as_ref())
}

pub(super) fn parse(bytes: &[u8], resources: Option<&ARSC>) -> Result<Manifest, Error> {
    let damaged = |problem: &str| Error::Manifest(format!("a damaged binary manifest: {problem}"));
    let bytes = checked(bytes).map_err(damaged)?;
    let xml = AXML::new(&mut &bytes[..], resources).map_err(|error| damaged(&error.to_string()))?;
    let look_up = |name: &str| {
        resources?.get_resource_value_by_name(name).filter(|it| it.len() <= MAX_VALUE_BYTES)
    };
    text::parse(&xml.get_xml_string(), Origin::Compiled(&look_up))
}

/// The bytes up to the end of the root element.
///
/// The decoder recurses over elements, copies a string each time that it is named, and closes the
/// elements of a file that was cut short.
fn checked(bytes: &[u8]) -> Result<&[u8], &'static str> {
    let mut rest = bytes.get(8..).unwrap_or_default();
    let (mut pool, mut depth, mut decoded) = (None, 0, 0);
    while let Some((kind, size)) = word(rest, 0).zip(word(rest, 1)) {
        let chunk;
        (chunk, rest) = rest.split_at_checked((size as usize).max(8)).ok_or("it is cut short")?;
        match kind {
            START_ELEMENT if depth == text::MAX_DEPTH => return Err("it is nested too deep"),
            START_ELEMENT => {
                depth += 1;
                // Any word may be a string's number, so this counts a little too much.
                let words = (0..).map_while(|index| word(chunk, index));
                for length in words.filter_map(|number| string_length(pool?, number)) {
                    decoded += length;
                    if decoded > MAX_DECODED_BYTES {
                        return Err("its strings come to more than 64 MiB");
                    }
                }
            }
            END_ELEMENT if depth <= 1 => return Ok(&bytes[..bytes.len() - rest.len()]),
            END_ELEMENT => depth -= 1,
            _ if kind as u16 == STRING_POOL => pool = pool.or(Some(chunk)),
            _ => {}
        }
    }
    Err("it is cut short")
}

/// About how many bytes the pool's string of this number has.
fn string_length(pool: &[u8], number: u32) -> Option<usize> {
    const HEADER_WORDS: usize = 7;
    let (is_utf8, start) = (word(pool, 4)? & 0x100 != 0, word(pool, 5)? as usize);
    let offset = word(pool.get(..start)?, HEADER_WORDS.checked_add(number as usize)?)?;
    let string = pool.get(start.checked_add(offset as usize)?..)?;
    let [a, b, c, d] = string.first_chunk()?.map(usize::from);
    // The top bit of a length says that it has a second part. UTF-8 gives characters, then bytes.
    let (high, low) = if a & 0x80 == 0 { (b, c) } else { (c, d) };
    let length = match is_utf8 {
        true if high & 0x80 == 0 => high,
        true => (high & 0x7f) << 8 | low,
        false if b & 0x80 == 0 => b << 8 | a,
        false => (b & 0x7f) << 24 | a << 16 | d << 8 | c,
    };
    (length <= string.len()).then_some(length)
}

fn word(bytes: &[u8], index: usize) -> Option<u32> {
    bytes.as_chunks().0.get(index).copied().map(u32::from_le_bytes)
}
