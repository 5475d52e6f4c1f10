//! Writes that replace a file whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::NamedTempFile;

use crate::{Error, draft};

/// Replaces the file by rename, so that a failure or a kill leaves the earlier one whole.
///
/// Missing folders are made. A replaced file keeps its permissions, a link is written through, and a
/// read-only file is refused. The drafts that a killed process left in that folder are removed.
pub fn write(path: impl AsRef<Path>, content: impl AsRef<[u8]>) -> Result<(), Error> {
    write_with(path, |file| file.write_all(content.as_ref()))
}

/// Like [`write`](fn@write), for content that `fill` makes piece by piece.
pub fn write_with(
    path: impl AsRef<Path>,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), Error> {
    let path = path.as_ref();
    replace(path, fill).map_err(|error| Error::from(error).in_file(path))
}

/// Fails now as [`write`](fn@write) would later, so that long work is not done in vain. The file is
/// left as it is, but missing folders are made.
pub fn check_writable(path: impl AsRef<Path>) -> Result<(), Error> {
    let path = path.as_ref();
    let attempt = || match fs::metadata(path) {
        Ok(earlier) if earlier.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
        Ok(earlier) if !earlier.is_file() => Ok(()),
        earlier => start_draft(&behind_links(path), earlier.ok())?.close(),
    };
    attempt().map_err(|error| Error::from(error).in_file(path))
}

/// The right to read a file, change it and write it back. It ends when this is dropped.
#[derive(Debug)]
#[must_use]
pub struct Turn {
    _lock: Option<File>,
}

impl Turn {
    /// Waits until no other process or thread has a turn at a file of the same folder.
    ///
    /// Some network drives cannot lock, which is no reason to refuse them: there nobody waits.
    pub fn wait(path: impl AsRef<Path>) -> Self {
        // The file itself cannot hold the lock, since each write puts another in its place.
        let target = behind_links(path.as_ref());
        let folder = folder_of(&target);
        let file = if cfg!(unix) {
            File::open(folder)
        } else {
            File::create(folder.join(".reenact.lock"))
        };
        Self { _lock: file.ok().filter(|file| file.lock().is_ok()) }
    }
}

fn replace(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let earlier = fs::metadata(path).ok();
    if earlier.as_ref().is_some_and(|earlier| !earlier.is_file()) {
        // A rename would put a file in the place of a device or a pipe.
        let mut writer = BufWriter::new(File::create(path)?);
        return fill(&mut writer).and_then(|()| writer.flush());
    }
    let target = behind_links(path);
    let draft = start_draft(&target, earlier.clone())?;
    if let Some(earlier) = earlier {
        draft.as_file().set_permissions(earlier.permissions())?;
    }
    let mut writer = BufWriter::new(draft.as_file());
    fill(&mut writer)?;
    writer.into_inner()?.sync_all()?;
    // On Windows `persist` fails if a reader has the file open, and a plain rename does not.
    rename(draft.path(), &target)
}

fn start_draft(target: &Path, earlier: Option<fs::Metadata>) -> io::Result<NamedTempFile> {
    // A rename asks only the folder on Unix, but the file too on Windows.
    if earlier.is_some_and(|earlier| earlier.permissions().readonly()) {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
    }
    fs::create_dir_all(folder_of(target))?;
    draft::create(folder_of(target))
}

fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Unlike `canonicalize`, this follows a link whose file does not exist yet.
fn behind_links(path: &Path) -> PathBuf {
    const MAX_LINKS: usize = 40;
    let follow = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
    std::iter::successors(Some(path.to_owned()), follow).take(MAX_LINKS).last().unwrap_or_default()
}

/// On Windows a virus scanner or an indexer holds a new file open for a moment.
fn rename(draft: &Path, target: &Path) -> io::Result<()> {
    let mut pauses = [10, 50, 200, 750].into_iter().filter(|_| cfg!(windows));
    loop {
        match (fs::rename(draft, target), pauses.next()) {
            (Err(_), Some(pause)) => std::thread::sleep(Duration::from_millis(pause)),
            (result, _) => return result,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_leaves_the_earlier_file_and_no_draft() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("deep/file");
        write(&path, "earlier").unwrap();
        let error = write_with(&path, |file| {
            file.write_all(b"half")?;
            Err(io::Error::other("disk full"))
        });
        assert!(error.unwrap_err().to_string().ends_with("file: disk full"));
        assert_eq!(fs::read(&path).unwrap(), b"earlier");
        assert_eq!(fs::read_dir(path.parent().unwrap()).unwrap().count(), 1);
    }

    #[test]
    fn a_read_only_file_is_left_alone() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let mut permissions = file.as_file().metadata().unwrap().permissions();
        permissions.set_readonly(true);
        file.as_file().set_permissions(permissions).unwrap();
        assert!(write(&file, "new").unwrap_err().to_string().ends_with("is read-only"));
        assert_eq!(fs::read(&file).unwrap(), b"");
    }

    #[test]
    #[cfg(unix)]
    fn a_link_is_written_through_before_and_after_its_file_exists() {
        let folder = tempfile::tempdir().unwrap();
        let link = folder.path().join("link");
        std::os::unix::fs::symlink("file", &link).unwrap();
        for content in ["first", "second"] {
            write(&link, content).unwrap();
            assert!(link.is_symlink());
            assert_eq!(fs::read_to_string(folder.path().join("file")).unwrap(), content);
        }
    }

    #[test]
    fn a_write_removes_the_draft_of_a_killed_process_and_spares_a_live_one() {
        let folder = tempfile::tempdir().unwrap();
        let (dead, live) =
            (folder.path().join(".reenact-1-0.tmp"), folder.path().join(".reenact-2-0.tmp"));
        fs::write(&dead, "half").unwrap();
        fs::write(&live, "half").unwrap();
        let writer = File::open(&live).unwrap();
        writer.lock().unwrap();
        write(folder.path().join("file"), "new").unwrap();
        assert_eq!((dead.exists(), live.exists()), (false, true));
    }

    #[test]
    fn a_check_finds_what_a_write_would_and_leaves_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("file");
        check_writable(&file).unwrap();
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
        write(&file, "kept").unwrap();
        check_writable(&file).unwrap();
        assert!(check_writable(&folder).is_err() && check_writable(file.join("below")).is_err());
        assert_eq!(fs::read(&file).unwrap(), b"kept");
    }

    #[test]
    fn writers_that_take_turns_lose_no_change() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("file");
        write(&file, "").unwrap();
        std::thread::scope(|scope| {
            for _ in 0..8 {
                scope.spawn(|| {
                    let _turn = Turn::wait(&file);
                    write(&file, fs::read_to_string(&file).unwrap() + "x").unwrap();
                });
            }
        });
        assert_eq!(fs::read(&file).unwrap(), b"xxxxxxxx");
    }
}
