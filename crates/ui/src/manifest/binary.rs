//! APKs and the compiled XML inside them.

use std::io::{Read, Seek};

use apk_info_axml::{ARSC, AXML};
use zip::ZipArchive;

use super::text::{self, Origin};
use super::{Error, Manifest};

const MAX_RESOURCE_BYTES: u64 = 64 << 20;
const START_ELEMENT: u16 = 0x102;
const END_ELEMENT: u16 = 0x103;

pub(super) fn is_binary(bytes: &[u8]) -> bool {
    // The first chunk's header is 8 bytes long. Android does not check its type.
    bytes.get(1..4) == Some(&[0, 8, 0])
}

pub(super) fn parse_apk(apk: impl Read + Seek) -> Result<Manifest, Error> {
    let damaged = |error| Error::Invalid(format!("not a whole APK: {error}"));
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
        return Err(Error::Invalid(problem.to_owned()));
    };
    if !is_binary(&manifest) {
        return text::parse(&reenact_files::decode(&manifest)?, Origin::Source);
    }
    // Without the resource table, only values such as `@string/host` are lost.
    let table = entry("resources.arsc", MAX_RESOURCE_BYTES).ok().flatten();
    parse(&manifest, table.and_then(|table| ARSC::new(&mut &table[..]).ok()).as_ref())
}

pub(super) fn parse(bytes: &[u8], resources: Option<&ARSC>) -> Result<Manifest, Error> {
    let damaged = |problem: &str| Error::Invalid(format!("a damaged binary manifest: {problem}"));
    check_nesting(bytes).map_err(damaged)?;
    let xml = AXML::new(&mut &bytes[..], resources).map_err(|error| damaged(&error.to_string()))?;
    let look_up = |name: &str| resources?.get_resource_value_by_name(name);
    text::parse(&xml.get_xml_string(), Origin::Compiled(&look_up))
}

/// The decoder recurses over elements, and closes those of a file that was cut short.
fn check_nesting(bytes: &[u8]) -> Result<(), &'static str> {
    let mut rest = bytes.get(8..).unwrap_or_default();
    let mut depth = 0_usize;
    while let Some(&[kind_low, kind_high, _, _, a, b, c, d]) = rest.first_chunk() {
        let size = (u32::from_le_bytes([a, b, c, d]) as usize).max(8);
        rest = rest.get(size..).ok_or("it is cut short")?;
        match u16::from_le_bytes([kind_low, kind_high]) {
            START_ELEMENT if depth == text::MAX_DEPTH => return Err("it is nested too deep"),
            START_ELEMENT => depth += 1,
            END_ELEMENT if depth <= 1 => return Ok(()),
            END_ELEMENT => depth -= 1,
            _ => {}
        }
    }
    Err("it is cut short")
}
