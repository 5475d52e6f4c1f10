//! Java files from the command line, where `-` is standard input.

use std::path::PathBuf;

use anyhow::Context;
use reenact::crowd::junit::{JavaFile, Sources};

use crate::input;
use crate::output::Output;

pub(super) fn for_each_file(
    paths: &[PathBuf],
    output: &Output,
    mut visit: impl FnMut(JavaFile),
) -> anyhow::Result<()> {
    let (piped, on_disk): (Vec<_>, Vec<_>) = paths.iter().partition(|path| input::is_stdin(path));
    if let Some(path) = piped.first() {
        let java = input::read(path, JavaFile::MAX_BYTES)?;
        visit(JavaFile::parse("-", java).with_context(|| input::name(path))?);
    }
    JavaFile::load_each(&on_disk, visit)?.iter().for_each(|warning| output.warn(warning));
    Ok(())
}

pub(super) fn sources(paths: &[PathBuf], output: &Output) -> anyhow::Result<Sources> {
    let mut sources = Sources::new();
    for_each_file(paths, output, |file| sources.add(&file))?;
    Ok(sources)
}
