//! Writes that replace a file whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use crate::Error;

/// Replaces the file by rename, so that a failure or a kill leaves the earlier one whole.
///
/// Missing folders are made. A replaced file keeps its permissions, a link is written through, and a
/// read-only file is refused.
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

fn replace(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let earlier = fs::metadata(path).ok();
    if earlier.as_ref().is_some_and(|earlier| !earlier.is_file()) {
        // A rename would put a file in the place of a device or a pipe.
        let mut writer = BufWriter::new(File::create(path)?);
        return fill(&mut writer).and_then(|()| writer.flush());
    }
    // A rename asks only the folder on Unix, but the file too on Windows.
    if earlier.as_ref().is_some_and(|earlier| earlier.permissions().readonly()) {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
    }
    let target = behind_links(path);
    if let Some(folder) = target.parent() {
        fs::create_dir_all(folder)?;
    }
    let (draft, file) = create_draft(&target)?;
    let attempt = || {
        if let Some(earlier) = earlier {
            file.set_permissions(earlier.permissions())?;
        }
        let mut writer = BufWriter::new(file);
        fill(&mut writer)?;
        writer.into_inner()?.sync_all()?;
        rename(&draft, &target)
    };
    attempt().inspect_err(|_| drop(fs::remove_file(&draft)))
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

fn create_draft(target: &Path) -> io::Result<(PathBuf, File)> {
    static DRAFTS: AtomicU64 = AtomicU64::new(0);
    loop {
        let number = DRAFTS.fetch_add(1, Ordering::Relaxed);
        let draft = target.with_file_name(format!(".reenact-{}-{number}.tmp", std::process::id()));
        match File::create_new(&draft) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
            created => return created.map(|file| (draft, file)),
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
}
