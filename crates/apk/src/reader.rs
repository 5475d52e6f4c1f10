//! From files to an [`Apk`].

use std::fmt::Display;
use std::fs::File;
use std::io::{BufReader, Cursor, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use reenact_crash::Mapping;

use crate::archive::{Allowance, Archive, Unpacked};
use crate::bytes::Budget;
use crate::dex::Dex;
use crate::manifest::Manifest;
use crate::program::Program;
use crate::resources::{Attribute, Document, ResourceId, Table};
use crate::{Apk, Error};

const MANIFEST: &str = "AndroidManifest.xml";
const TABLE: &str = "resources.arsc";
const MAX_WARNINGS: usize = 20;
/// The most XML files that are looked for.
const MAX_DOCUMENTS: usize = 100_000;

/// Reads an APK, with a language for its labels and a mapping for its names.
///
/// Over an APK and its splits, the code may unpack to 256 MiB, the resource tables to 128 MiB, and
/// the manifests, layouts, menus and other XML to 64 MiB. More is an [error](Error::TooLarge).
#[derive(Clone, Debug, Default)]
pub struct Reader {
    locale: Option<String>,
    mapping: Option<Arc<Mapping>>,
}

impl Reader {
    /// With labels in American English, and no mapping.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the device's language, as in `de` or `pt-BR`. A label with no translation stays in the
    /// app's default language.
    #[must_use]
    pub fn with_locale(self, locale: impl Into<String>) -> Self {
        Self { locale: Some(locale.into()), ..self }
    }

    /// Sets the R8 or ProGuard mapping of the build.
    #[must_use]
    pub fn with_mapping(self, mapping: impl Into<Arc<Mapping>>) -> Self {
        Self { mapping: Some(mapping.into()), ..self }
    }

    /// Reads one app from an APK and any splits, in any order. A folder stands for its `.apk` files.
    pub fn open(&self, paths: impl IntoIterator<Item: AsRef<Path>>) -> Result<Apk, Error> {
        let mut files = Vec::new();
        for path in paths {
            for path in apks_at(path.as_ref())? {
                let file = File::open(&path).map_err(|error| file_error(error, &path))?;
                files.push((Some(path), BufReader::new(file)));
            }
        }
        self.read(files)
    }

    /// Reads one app from the bytes of an APK and any splits.
    pub fn parse(&self, apks: impl IntoIterator<Item: AsRef<[u8]>>) -> Result<Apk, Error> {
        self.read(apks.into_iter().map(|bytes| (None, Cursor::new(bytes))).collect())
    }

    fn read<R: Read + Seek>(&self, files: Vec<(Option<PathBuf>, R)>) -> Result<Apk, Error> {
        let mut loader = Loader::new(self.locale.as_deref().unwrap_or("en-US"));
        let mut parts = Vec::new();
        for (path, file) in files {
            let (archive, manifest) = loader.open(file).map_err(|error| in_file(error, &path))?;
            parts.push((path, archive, manifest));
        }
        parts.sort_by_key(|(.., manifest)| manifest.root().get(Attribute::Split).is_some());
        let package = |manifest: &Document| manifest.root().get(Attribute::Package).cloned();
        let Some((.., base)) = parts.first() else {
            return Err(Error::NotAnApk("no APK was given".to_owned()));
        };
        if let Some((path, ..)) = parts.iter().find(|part| package(&part.2) != package(base)) {
            let problem = "it is of another app than the APK that was given with it";
            return Err(in_file(Error::NotAnApk(problem.to_owned()), path));
        }
        if base.root().get(Attribute::Split).is_some() {
            loader.warn("only splits were given, so most of the app is missing; add the base APK");
        }
        for (path, archive, _) in &mut parts {
            loader.add_code_and_table(archive).map_err(|error| in_file(error, path))?;
        }
        let mut manifest = Manifest::default();
        let mut documents = Vec::new();
        let kinds = ["layout", "menu", "xml", "navigation"];
        let files: Vec<_> = loader.table.files(&kinds).take(MAX_DOCUMENTS).collect();
        for (.., declared) in &parts {
            manifest.add(declared, &loader.table);
        }
        for (id, name) in files {
            let Some((path, archive, _)) = parts.iter_mut().find(|part| part.1.has(&name)) else {
                continue;
            };
            let document = loader.document(archive, id, &name);
            documents.extend(document.map_err(|error| in_file(error, path))?);
        }
        let Loader { dexes, table, mut warnings, .. } = loader;
        let program = Program::new(dexes, &manifest, self.mapping.as_deref(), &mut warnings);
        if warnings.len() > MAX_WARNINGS {
            let more = warnings.split_off(MAX_WARNINGS).len();
            warnings.push(format!("{more} more parts are damaged"));
        }
        Ok(Apk { manifest, program, table, documents, mapping: self.mapping.clone(), warnings })
    }
}

/// What has been read so far, and how much more may be.
struct Loader<'a> {
    locale: &'a str,
    dexes: Vec<(String, Dex)>,
    table: Table,
    warnings: Vec<String>,
    code: Allowance,
    tables: Allowance,
    xml: Allowance,
    elements: Budget,
}

impl<'a> Loader<'a> {
    fn new(locale: &'a str) -> Self {
        Self {
            locale,
            dexes: Vec::new(),
            table: Table::default(),
            warnings: Vec::new(),
            code: Allowance::new("code", 256 << 20),
            tables: Allowance::new("resource tables", 128 << 20),
            xml: Allowance::new("XML files", 64 << 20),
            elements: Budget::new(64 << 20),
        }
    }

    fn open<R: Read + Seek>(&mut self, file: R) -> Result<(Archive<R>, Document), Error> {
        let mut archive = Archive::open(file)?;
        let bundled = ["BundleConfig.pb", "toc.pb", "base.apk", "manifest.json"];
        let problem = match archive.unpack(MANIFEST, &mut self.xml)? {
            Unpacked::Whole(bytes) => match Document::parse(&bytes, &self.elements) {
                Ok(manifest) => return Ok((archive, manifest)),
                Err(damage) => format!("{MANIFEST} cannot be read: {damage}"),
            },
            Unpacked::Damaged(damage) => format!("{MANIFEST} cannot be read: {damage}"),
            Unpacked::Missing if bundled.iter().any(|name| archive.has(name)) => {
                "this is an app bundle or a set of APKs; give the APKs that are built from it or \
                 in it"
                    .to_owned()
            }
            Unpacked::Missing => format!("this zip file has no {MANIFEST}, so it is not an APK"),
        };
        Err(Error::NotAnApk(problem))
    }

    fn add_code_and_table(&mut self, archive: &mut Archive<impl Read + Seek>) -> Result<(), Error> {
        // Android stops at the first number that is missing.
        for number in 1.. {
            let name =
                if number == 1 { "classes.dex".into() } else { format!("classes{number}.dex") };
            match archive.unpack(&name, &mut self.code)? {
                Unpacked::Whole(bytes) => match Dex::parse(bytes) {
                    Ok(dex) => self.dexes.push((name, dex)),
                    Err(damage) => self.leave_out(&name, damage),
                },
                Unpacked::Damaged(damage) => self.leave_out(&name, damage),
                Unpacked::Missing => break,
            }
        }
        match archive.unpack(TABLE, &mut self.tables)? {
            Unpacked::Whole(bytes) => {
                if let Err(damage) = self.table.add(bytes, self.locale) {
                    self.warn(format!("{TABLE} is damaged, so labels and ids are lost: {damage}"));
                }
            }
            Unpacked::Damaged(damage) => self.leave_out(TABLE, damage),
            Unpacked::Missing => {}
        }
        Ok(())
    }

    fn document(
        &mut self,
        archive: &mut Archive<impl Read + Seek>,
        id: ResourceId,
        name: &str,
    ) -> Result<Option<(ResourceId, Document)>, Error> {
        match archive.unpack(name, &mut self.xml)? {
            Unpacked::Whole(bytes) => match Document::parse(&bytes, &self.elements) {
                Ok(document) => return Ok(Some((id, document))),
                Err(damage) => self.leave_out(name, damage),
            },
            Unpacked::Damaged(damage) => self.leave_out(name, damage),
            Unpacked::Missing => {}
        }
        Ok(None)
    }

    fn leave_out(&mut self, name: &str, damage: impl Display) {
        self.warn(format!("{name} is left out: {damage}"));
    }

    fn warn(&mut self, warning: impl Into<String>) {
        self.warnings.push(warning.into());
    }
}

fn apks_at(path: &Path) -> Result<Vec<PathBuf>, Error> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let entries = path.read_dir().map_err(|error| file_error(error, path))?;
    let mut apks: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
    apks.retain(|path| path.extension().is_some_and(|end| end.eq_ignore_ascii_case("apk")));
    if apks.is_empty() {
        return Err(Error::NotAnApk(format!("the folder {} has no APK", path.display())));
    }
    apks.sort();
    Ok(apks)
}

fn file_error(error: std::io::Error, path: &Path) -> Error {
    reenact_files::Error::from(error).in_file(path).into()
}

fn in_file(error: Error, path: &Option<PathBuf>) -> Error {
    match path {
        Some(path) => Error::InFile { path: path.clone(), error: error.into() },
        None => error,
    }
}
