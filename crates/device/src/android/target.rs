//! Works out which app is meant, from the user's files and the device's list.

use std::path::{Path, PathBuf};

use reenact_ui::manifest::Manifest;

use super::is_name;
use super::package::{Package, add_new};
use crate::{App, Error, Options};

/// What builds append to an application id.
const VARIANTS: [&str; 20] = [
    "debug",
    "dev",
    "develop",
    "development",
    "beta",
    "alpha",
    "nightly",
    "canary",
    "preview",
    "staging",
    "stage",
    "qa",
    "internal",
    "release",
    "prod",
    "free",
    "foss",
    "fdroid",
    "play",
    "mock",
];

/// The app, as far as it is known before a device is asked.
pub(crate) struct Target {
    /// The application id, where it is certain.
    pub(crate) package: Option<String>,
    hints: Vec<String>,
    /// The base first.
    pub(crate) apks: Vec<PathBuf>,
    /// The base's first.
    pub(crate) manifests: Vec<Manifest>,
}

impl Target {
    pub(crate) fn read(options: &Options) -> Result<Self, Error> {
        let mut files = Vec::new();
        for given in &options.files {
            for path in apks_in(given)? {
                let manifest = Manifest::load(&path).map_err(|e| Error::Setup(e.to_string()))?;
                files.push((path, manifest));
            }
        }
        files.sort_by_key(|(_, manifest)| (!manifest.is_from_apk(), manifest.split().is_some()));
        let mut package = options.package.clone();
        let mut apks = Vec::new();
        for (path, manifest) in files.iter().filter(|(_, manifest)| manifest.is_from_apk()) {
            let refuse = |problem| Err(Error::Setup(format!("{} {problem}", path.display())));
            let own = manifest.package().unwrap_or_default();
            let expected = package.get_or_insert_with(|| own.to_owned());
            match (manifest.split(), apks.is_empty()) {
                _ if expected != own => return refuse(format!("holds {own}, not {expected}")),
                (Some(_), true) => return refuse("is a split; give its base APK too".into()),
                (None, false) => return refuse("is a second base APK; give only one".into()),
                _ => apks.push(path.clone()),
            }
        }
        if let Some(package) = package.as_ref().filter(|package| !is_name(package)) {
            return Err(Error::Setup(format!("{package:?} is not a package, such as org.example")));
        }
        let manifests: Vec<_> = files.into_iter().map(|(_, manifest)| manifest).collect();
        let declared = manifests.iter().filter_map(Manifest::package).map(str::to_owned);
        let hints = options.package_hint.iter().cloned().chain(declared).collect();
        Ok(Self { package, hints, apks, manifests })
    }

    /// The application ids that the app may have, for a device that cannot list its own.
    pub(crate) fn guesses(&self) -> Vec<String> {
        let stems = self.hints.iter().flat_map(|hint| stems(hint)).filter(|stem| is_name(stem));
        let guesses = stems.flat_map(|stem| [stem.to_owned(), format!("{stem}.debug")]);
        self.package.clone().map_or_else(|| guesses.collect(), |package| vec![package])
    }

    /// The installed package that is meant.
    pub(crate) fn choose(&self, installed: &[&str], device: &str) -> Result<String, Error> {
        let missing = |name: &str| {
            Error::Setup(format!(
                "{name} is not installed on {device}. Give its APK with --apk, or the installed \
                 app's id with --package"
            ))
        };
        if let Some(package) = &self.package {
            let found = installed.contains(&package.as_str());
            return if found { Ok(package.clone()) } else { Err(missing(package)) };
        }
        let Some(first) = self.hints.first() else {
            let problem = "nothing says which app is meant; name it with --package or --apk";
            return Err(Error::Setup(problem.to_owned()));
        };
        for stem in self.hints.iter().flat_map(|hint| stems(hint)) {
            if installed.contains(&stem) {
                return Ok(stem.to_owned());
            }
            let builds: Vec<_> = installed.iter().filter(|it| is_build_of(it, stem)).collect();
            match builds[..] {
                [] => {}
                [only] => return Ok((*only).to_owned()),
                [one, other, ..] => {
                    return Err(Error::Setup(format!(
                        "{one} and {other} on {device} both fit {first}; choose with --package"
                    )));
                }
            }
        }
        Err(missing(first))
    }

    /// Joins the manifests with what the device said. `launcher` is the one that it would start.
    pub(crate) fn app(&self, package: &str, launcher: Option<String>, installed: Package) -> App {
        // A source tree's names are relative to its namespace, which only the launcher gives away.
        let relative = self.manifests.first().and_then(Manifest::launcher);
        let full = launcher.as_deref().or(installed.launcher.as_deref());
        let namespace = full.zip(relative).and_then(|(full, relative)| full.strip_suffix(relative));
        let namespace = namespace.map(|it| it.trim_end_matches('.')).filter(|it| !it.is_empty());
        let complete = |it: &Manifest| it.clone().in_namespace(namespace.unwrap_or(package));
        let manifests: Vec<_> = self.manifests.iter().map(complete).collect();

        let (mut activities, mut links) = (Vec::new(), Vec::new());
        for manifest in &manifests {
            add_new(&mut activities, manifest.activities().iter().cloned());
            add_new(&mut links, manifest.links().iter().cloned());
        }
        // The device's list also has aliases, so it is second best.
        if activities.is_empty() {
            activities = installed.activities;
        }
        add_new(&mut links, installed.links);
        let mut app = App::new(package).with_activities(activities).with_links(links);
        let declared =
            |read: fn(&Manifest) -> Option<&str>| read(manifests.first()?).map(Into::into);
        if let Some(version) = installed.version.or_else(|| declared(Manifest::version)) {
            app = app.with_version(version);
        }
        match launcher.or_else(|| declared(Manifest::launcher)).or(installed.launcher) {
            Some(launcher) => app.with_launcher(launcher),
            None => app,
        }
    }
}

fn apks_in(path: &Path) -> Result<Vec<PathBuf>, Error> {
    let Ok(entries) = path.read_dir() else { return Ok(vec![path.to_owned()]) };
    let mut apks: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
    apks.retain(|path| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("apk")));
    apks.sort();
    if apks.is_empty() {
        return Err(Error::Setup(format!("the folder {} holds no .apk file", path.display())));
    }
    Ok(apks)
}

/// `a.b.c.d`, `a.b.c` and `a.b`. But `a.b.debug` is not `a.b`, whose data may be someone's own.
fn stems(name: &str) -> impl Iterator<Item = &str> {
    let shorter = |stem: &&'_ str| {
        let (rest, _) = stem.rsplit_once('.').filter(|(_, last)| !VARIANTS.contains(last))?;
        Some(&name[..rest.len()])
    };
    std::iter::successors(Some(name), shorter)
        .filter(move |stem| stem.contains('.') || *stem == name)
}

fn is_build_of(package: &str, stem: &str) -> bool {
    let (package, stem) = (package.to_lowercase(), stem.to_lowercase());
    package.strip_prefix(&stem).is_some_and(|suffix| {
        let mut parts = suffix.split(['.', '_']);
        parts.next() == Some("") && parts.all(|part| VARIANTS.contains(&part))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn choose(hint: &str, installed: &[&str]) -> Result<String, String> {
        let target = Target::read(&Options::new().with_package_hint(hint)).unwrap();
        target.choose(installed, "it").map_err(|error| error.to_string())
    }

    #[test]
    fn a_hint_finds_the_app_and_its_builds_but_not_its_siblings() {
        let hint = "com.example.app.ui";
        for found in ["com.example.app", "com.example.app.foss.debug", "com.Example.App"] {
            assert_eq!(choose(hint, &["com.example.bank", found]).unwrap(), found);
        }
        let both = ["com.example.app.debug", "com.example.app"];
        assert_eq!(choose(hint, &both).unwrap(), "com.example.app");
        let two = ["com.example.app.debug", "com.example.app.beta"];
        assert!(choose(hint, &two).unwrap_err().contains("both fit"));
        assert!(choose("com.example.app.debug", &["com.example.app"]).is_err());
        let siblings = ["com.example.bank", "com.example.apple", "com.example.app.wallet"];
        assert!(choose(hint, &siblings).unwrap_err().contains("is not installed"));
    }

    #[test]
    fn relative_names_take_the_launchers_namespace() {
        let manifest = Manifest::parse(
            r#"<manifest><application><activity name=".ui.Main"><intent-filter>
               <action name="android.intent.action.MAIN"/>
               <category name="android.intent.category.LAUNCHER"/>
               </intent-filter></activity><activity name=".Help"/></application></manifest>"#,
        );
        let mut target = Target::read(&Options::new()).unwrap();
        target.manifests.push(manifest.unwrap());
        let app = target.app("a.b.debug", Some("a.b.ui.Main".into()), Package::default());
        assert_eq!(app.activities(), ["a.b.ui.Main", "a.b.Help"]);
    }
}
