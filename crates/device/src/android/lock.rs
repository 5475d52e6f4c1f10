//! Keeps two runs on this computer off one device.

use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};

use crate::Error;

/// Held until it is dropped or the process ends, however that happens.
pub(crate) struct Lock {
    _file: Option<File>,
}

impl Lock {
    /// `key` is what makes the device this one; `name` is for the message.
    pub(crate) fn take(key: &str, name: &str) -> Result<Self, Error> {
        // Every build must name the same file, so the standard hasher will not do.
        let hash = key.bytes().fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| {
            (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
        });
        // Unlike `TMPDIR`, `/tmp` is the same for every user and job.
        let folders = cfg!(unix).then(|| PathBuf::from("/tmp")).into_iter();
        let mut paths = (folders.chain([std::env::temp_dir()]))
            .map(|folder| folder.join(format!("reenact-{hash:016x}.lock")));
        let file = paths.find_map(|path| open(&path));
        if let Some(Err(TryLockError::WouldBlock)) = file.as_ref().map(File::try_lock) {
            return Err(Error::Unavailable(format!(
                "{name} is busy: another reenact run is using it. Wait for that run, or stop it"
            )));
        }
        // A computer with nowhere to lock a file can still run alone.
        Ok(Self { _file: file })
    }
}

/// Never writes to a file that is already there, which may be another user's.
fn open(path: &Path) -> Option<File> {
    File::create_new(path).or_else(|_| File::open(path)).ok()
}
