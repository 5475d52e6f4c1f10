//! The zip file around an APK's parts, and the limits on what is unpacked.

use std::io::{Read, Seek};

use zip::ZipArchive;
use zip::result::ZipError;

use crate::Error;

/// How much of one kind of part may still be unpacked, over an APK and all its splits.
pub(crate) struct Allowance {
    part: &'static str,
    limit: u64,
    left: u64,
}

impl Allowance {
    pub(crate) fn new(part: &'static str, limit: u64) -> Self {
        Self { part, limit, left: limit }
    }
}

pub(crate) enum Unpacked {
    Whole(Vec<u8>),
    Missing,
    Damaged(String),
}

pub(crate) struct Archive<R>(ZipArchive<R>);

impl<R: Read + Seek> Archive<R> {
    pub(crate) fn open(reader: R) -> Result<Self, Error> {
        let archive = ZipArchive::new(reader);
        archive.map(Self).map_err(|error| Error::NotAnApk(format!("not a whole APK: {error}")))
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.0.index_for_name(name).is_some()
    }

    /// An entry that says it is too large is refused unread, and none is read past what it says.
    pub(crate) fn unpack(
        &mut self,
        name: &str,
        allowance: &mut Allowance,
    ) -> Result<Unpacked, Error> {
        let entry = match self.0.by_name(name) {
            Ok(entry) => entry,
            Err(ZipError::FileNotFound) => return Ok(Unpacked::Missing),
            Err(error) => return Ok(Unpacked::Damaged(error.to_string())),
        };
        let size = entry.size();
        // Opening an entry takes time, however small it is.
        allowance.left = allowance.left.checked_sub(size.max(256)).ok_or_else(|| {
            Error::TooLarge { entry: name.to_owned(), part: allowance.part, limit: allowance.limit }
        })?;
        Ok(match reenact_files::read_limited(entry, size) {
            Ok(bytes) => Unpacked::Whole(bytes),
            Err(reenact_files::Error::TooLarge { .. }) => {
                Unpacked::Damaged("it is longer than the zip file says".to_owned())
            }
            Err(error) => Unpacked::Damaged(error.to_string()),
        })
    }
}
