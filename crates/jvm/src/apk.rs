//! The APK that is to run, and the reasons for which one cannot.

use std::fs::File;
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};

use reenact_device::{App, Error, Options};
use reenact_ui::manifest::Manifest;
use sha2::{Digest, Sha256};
use zip::ZipArchive;

use crate::level::Level;

const MAX_BYTES: u64 = 1 << 30;
const MAX_DEX_BYTES: u64 = 128 << 20;

/// What an app is built with, by the starts of the names of its native libraries.
const ENGINES: [(&str, &[&str]); 5] = [
    ("Flutter", &["libflutter."]),
    ("React Native", &["libreactnative"]),
    ("Unity", &["libunity."]),
    (".NET", &["libmonodroid."]),
    ("a packer", &["libjiagu", "libDexHelper", "libshella", "libsecexe", "libbaiduprotect"]),
];

#[derive(Debug)]
pub(crate) struct Apk {
    /// As the user gave it.
    given: PathBuf,
    pub(crate) path: PathBuf,
    pub(crate) app: App,
    pub(crate) level: Level,
}

impl Apk {
    pub(crate) fn read(level: Option<u32>, options: &Options) -> Result<Self, Error> {
        let level = level.map(Level::new).transpose()?;
        let given = match options.apks() {
            [only] if !only.is_dir() => only,
            [] => return Err(Error::Setup("the JVM runs an APK; give it with --apk".into())),
            _ => {
                let problem =
                    "the JVM runs one whole APK; of an app in splits, give the universal one";
                return Err(Error::Setup(problem.into()));
            }
        };
        let refuse = |reason: String| refusal(given, &reason);
        if given.metadata().is_ok_and(|file| file.len() > MAX_BYTES) {
            return Err(refuse(format!("it is larger than {} GiB", MAX_BYTES >> 30)));
        }
        let manifest = Manifest::load(given).map_err(|error| Error::Setup(error.to_string()))?;
        let app = app_of(&manifest, options).map_err(refuse)?;
        check_entries(given).map_err(refuse)?;
        let least = manifest.min_level().unwrap_or(1);
        let asked = options.android_level().map(|it| Level::nearest(it.max(least)));
        let level =
            level.or(asked).unwrap_or(Level::for_target(manifest.target_level().unwrap_or(least)));
        if least > level.number() {
            return Err(refuse(format!("it needs Android level {least}, not {}", level.number())));
        }
        let path = given.canonicalize().map_err(|error| refuse(error.to_string()))?;
        Ok(Self { given: given.clone(), path, app, level })
    }

    pub(crate) fn hash(&self) -> Result<String, Error> {
        let mut hash = Sha256::new();
        File::open(&self.path)
            .and_then(|mut file| io::copy(&mut file, &mut hash))
            .map_err(|error| self.refusal(&error.to_string()))?;
        Ok(format!("{:x}", hash.finalize()))
    }

    pub(crate) fn refusal(&self, reason: &str) -> Error {
        refusal(&self.given, reason)
    }
}

fn refusal(apk: &Path, reason: &str) -> Error {
    Error::Setup(format!("{} cannot run on the JVM: {reason}", apk.display()))
}

fn app_of(manifest: &Manifest, options: &Options) -> Result<App, String> {
    if !manifest.is_from_apk() {
        return Err("it is a manifest, not an APK".into());
    }
    if manifest.split().is_some() {
        return Err("it is a split; give the universal APK".into());
    }
    let package = manifest.package().ok_or("its manifest names no package")?;
    if let Some(wanted) = options.package().filter(|wanted| *wanted != package) {
        return Err(format!("it holds {package}, not {wanted}"));
    }
    let app = App::new(package)
        .with_launcher(manifest.launcher().ok_or("it has no activity that a launcher would start")?)
        .with_activities(manifest.activities())
        .with_links(manifest.links());
    Ok(match manifest.version() {
        Some(version) => app.with_version(version),
        None => app,
    })
}

fn check_entries(path: &Path) -> Result<(), String> {
    let file = File::open(path).map_err(|error| error.to_string())?;
    let mut archive = ZipArchive::new(BufReader::new(file)).map_err(|error| error.to_string())?;
    let mut dex_bytes: u64 = 0;
    for index in 0..archive.len() {
        let entry = archive.by_index_raw(index).map_err(|error| error.to_string())?;
        let name = String::from_utf8_lossy(entry.name_raw());
        if let Some(engine) = engine_of(&name) {
            return Err(format!("it is built with {engine}, which is native code; use a phone"));
        }
        if name.starts_with("classes") && name.ends_with(".dex") {
            dex_bytes = dex_bytes.saturating_add(entry.size());
        }
    }
    match dex_bytes {
        0 => Err("it has no code".into()),
        1..=MAX_DEX_BYTES => Ok(()),
        _ => Err(format!("it has more than {} MiB of code", MAX_DEX_BYTES >> 20)),
    }
}

fn engine_of(entry: &str) -> Option<&'static str> {
    let file = entry.rsplit('/').next().filter(|file| file.ends_with(".so"))?;
    let engine = ENGINES.iter().find(|(_, starts)| starts.iter().any(|it| file.starts_with(it)));
    engine.map(|(name, _)| *name)
}
