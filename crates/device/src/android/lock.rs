//! Keeps two runs on this computer off one device.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use crate::Error;

/// Held until it is dropped or the process ends, however that happens.
pub(crate) struct Lock {
    hash: u64,
    held: Option<(PathBuf, File)>,
}

impl Lock {
    /// `key` is what makes the device this one; `name` is for the message.
    pub(crate) fn take(key: &str, name: &str) -> Result<Self, Error> {
        // Every build must name the same file, so the standard hasher will not do.
        let hash = key.bytes().fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| {
            (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
        });
        let mut lock = Self { hash, held: None };
        // Unlike `TMPDIR`, `/tmp` is the same for every user and job.
        let folders = cfg!(unix).then(|| PathBuf::from("/tmp")).into_iter();
        for folder in folders.chain([std::env::temp_dir()]) {
            lock.held = hold(&folder.join(lock.file_name("lock"))).map_err(|()| {
                let remedy = "Wait for that run, or stop it";
                Error::Unavailable(format!(
                    "{name} is busy: another reenact run is using it. {remedy}"
                ))
            })?;
            if lock.held.is_some() {
                break;
            }
        }
        // A computer with nowhere to lock a file can still run alone.
        Ok(lock)
    }

    /// A name for a file that belongs to this device.
    pub(crate) fn file_name(&self, extension: &str) -> String {
        format!("reenact-{:016x}.{extension}", self.hash)
    }
}

/// `Err` if another run holds it.
fn hold(path: &Path) -> Result<Option<(PathBuf, File)>, ()> {
    for _ in 0..3 {
        // A file that is already there may be another user's, and is never written to.
        let Ok(file) = File::create_new(path).or_else(|_| File::open(path)) else { continue };
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => return Err(()),
            Ok(()) if is_still_at(&file, path) => return Ok(Some((path.to_owned(), file))),
            _ => {}
        }
    }
    Ok(None)
}

/// The last holder may have removed the file between our opening it and our locking it.
#[cfg(unix)]
fn is_still_at(file: &File, path: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    file.metadata().is_ok_and(|ours| fs::metadata(path).is_ok_and(|it| it.ino() == ours.ino()))
}

#[cfg(not(unix))]
fn is_still_at(_: &File, _: &Path) -> bool {
    true
}

impl Drop for Lock {
    fn drop(&mut self) {
        if let Some((path, _file)) = self.held.take().filter(|_| cfg!(unix)) {
            let _ = fs::remove_file(path);
        }
    }
}
