//! What `dumpsys package PACKAGE` says of an installed app.

use std::collections::BTreeSet;

use reenact_ui::manifest::{PathRule, sample_url};

use super::{class_of, is_name};

/// Only activities with an intent filter are listed.
#[derive(Debug, Default)]
pub(crate) struct Package {
    pub(crate) version: Option<String>,
    pub(crate) launcher: Option<String>,
    pub(crate) activities: Vec<String>,
    pub(crate) links: Vec<String>,
    pub(crate) permissions: Permissions,
}

/// An app's runtime permissions.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Permissions {
    /// Those that it may ask a person for.
    pub(crate) wanted: BTreeSet<String>,
    pub(crate) granted: BTreeSet<String>,
    /// Those for which a person has answered the dialog, which may then not come again.
    pub(crate) answered: BTreeSet<String>,
}

struct Filter<'a> {
    class: String,
    /// The action or scheme that it is listed under.
    heading: &'a str,
    details: Vec<&'a str>,
}

impl Package {
    pub(crate) fn parse(dump: &str) -> Self {
        let filters = filters(dump);
        let mut package = Self {
            version: (dump.lines())
                .find_map(|line| line.trim().strip_prefix("versionName="))
                .filter(|version| *version != "null")
                .map(str::to_owned),
            launcher: launcher(&filters, dump),
            permissions: Permissions::parse(dump),
            ..Self::default()
        };
        for filter in &filters {
            add_new(&mut package.activities, [filter.class.clone()]);
            add_new(&mut package.links, filter.links());
        }
        package
    }
}

pub(crate) fn add_new(list: &mut Vec<String>, items: impl IntoIterator<Item = String>) {
    for item in items {
        if !list.contains(&item) {
            list.push(item);
        }
    }
}

impl Permissions {
    pub(crate) fn parse(dump: &str) -> Self {
        let names = |heading, keep: fn(&str) -> bool| -> BTreeSet<String> {
            let lines = section(dump, heading).filter(|line| keep(line));
            let names = lines.filter_map(|line| line.split([':', ',']).next());
            names.filter(|name| is_name(name)).map(str::to_owned).collect()
        };
        let runtime = "runtime permissions:";
        // Up to Android 9, a runtime permission is listed as one only once it has been asked for.
        let mut wanted =
            &names("requested permissions:", |_| true) - &names("install permissions:", |_| true);
        wanted.retain(|name| name.starts_with("android.permission."));
        wanted.extend(names(runtime, |_| true));
        Self {
            wanted,
            granted: names(runtime, |line| line.contains("granted=true")),
            answered: names(runtime, |line| {
                line.contains("USER_SET") || line.contains("USER_FIXED")
            }),
        }
    }
}

/// The lines below the first such heading that are indented further than it, trimmed.
fn section<'a>(dump: &'a str, heading: &'a str) -> impl Iterator<Item = &'a str> {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let lines = dump.lines().filter(|line| !line.trim().is_empty());
    let mut lines = lines.skip_while(move |line| line.trim() != heading);
    let depth = lines.next().map_or(0, indent);
    lines.take_while(move |line| indent(line) > depth).map(str::trim)
}

fn filters(dump: &str) -> Vec<Filter<'_>> {
    let mut filters: Vec<Filter<'_>> = Vec::new();
    let mut heading = "";
    for line in section(dump, "Activity Resolver Table:") {
        let component = line.split(' ').nth(1).filter(|_| !line.contains(": "));
        if let Some(class) = component.and_then(class_of) {
            filters.push(Filter { class, heading, details: Vec::new() });
        } else if let Some(name) = line.strip_suffix(':') {
            heading = name;
        } else if let Some(filter) = filters.last_mut() {
            filter.details.push(line);
        }
    }
    filters
}

fn launcher(filters: &[Filter<'_>], dump: &str) -> Option<String> {
    let listed = |heading, class: &str| section(dump, heading).any(|line| line == class);
    let launches = |filter: &&Filter<'_>| {
        // Android 6 gives no details.
        filter.heading == "android.intent.action.MAIN"
            && (filter.details.is_empty()
                || filter.values("Category").any(|name| name == "android.intent.category.LAUNCHER"))
            && !filter.class.contains("leakcanary")
            && !listed("disabledComponents:", &filter.class)
    };
    // The dump does not say which aliases the manifest disables, so the names must tell.
    let usual = ["Default", "Splash", "Root", "Main"];
    let best = filters.iter().filter(launches).min_by_key(|filter| {
        let name = filter.class.rsplit('.').next().unwrap_or_default();
        let rank = usual.iter().position(|word| name.contains(word)).unwrap_or(usual.len());
        (!listed("enabledComponents:", &filter.class), rank)
    });
    best.map(|filter| filter.class.clone())
}

impl Filter<'_> {
    fn values(&self, name: &str) -> impl Iterator<Item = &str> {
        self.details.iter().filter_map(move |line| {
            Some(line.strip_prefix(name)?.strip_prefix(": \"")?.rsplit_once('"')?.0)
        })
    }

    fn links(&self) -> Vec<String> {
        let views = self.values("Action").any(|action| action == "android.intent.action.VIEW");
        if !views || self.values("Type").chain(self.values("StaticType")).next().is_some() {
            return Vec::new();
        }
        let host = self.details.iter().find_map(|line| {
            let (host, rest) = line.strip_prefix("Authority: \"")?.split_once("\": ")?;
            let wild = if rest.ends_with("WILD") { "*" } else { "" };
            let port = rest.split(' ').next().filter(|port| *port != "-1");
            Some(port.map_or(format!("{wild}{host}"), |port| format!("{wild}{host}:{port}")))
        });
        let rules = self.values("Path").filter_map(|rule| {
            match rule.strip_prefix("PatternMatcher{")?.strip_suffix('}')?.split_once(": ")? {
                ("LITERAL", path) => Some(PathRule::Literal(path)),
                ("PREFIX", path) => Some(PathRule::Prefix(path)),
                ("SUFFIX", path) => Some(PathRule::Suffix(path)),
                ("GLOB", path) => Some(PathRule::Glob(path)),
                _ => None,
            }
        });
        let any = self.values("Path").next().is_none().then_some(PathRule::Any);
        let mut schemes: Vec<_> = self.values("Scheme").collect();
        schemes.sort_by_key(|&scheme| scheme != "https");
        let url =
            |rule| schemes.iter().find_map(|scheme| sample_url(scheme, host.as_deref(), rule));
        rules.chain(any).filter_map(url).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::super::shared_dumpsys;
    use super::*;

    #[test]
    #[ignore = "needs ../shared"]
    fn shared_dumps_name_the_launcher_version_and_permissions() {
        for (name, launcher, version, granted) in [
            ("a2dpvolume-api25", "a2dp.Vol.main", "2.12.9.2", 0),
            ("acrylic-api29", "anupam.acrylic.Splash", "2.4.1", 0),
            ("ankidroid-api35", "com.ichi2.anki.IntentHandler", "2.20.0", 5),
            ("dominos-api31", "com.Dominos.activity.alias.LauncherDefaultAlias", "12.1.9", 0),
            ("wikipedia-api28", "org.wikipedia.main.MainActivity", "2.7.50330-dev-2020-08-30", 0),
            ("yelp-api23", "com.yelp.android.ui.activities.RootActivity", "9.17.0", 8),
        ] {
            let package = Package::parse(&shared_dumpsys(&format!("package-{name}")));
            assert_eq!(package.launcher.as_deref(), Some(launcher));
            assert_eq!(package.version.as_deref(), Some(version));
            assert_eq!(package.permissions.granted.len(), granted, "{name}");
            assert!(package.activities.iter().all(|name| !name.ends_with("SdCardReceiver")));
        }
        let wikipedia = Package::parse(&shared_dumpsys("package-wikipedia-api28"));
        assert!(wikipedia.links.contains(&"https://www.wikipedia.org/wiki/1".to_owned()));
    }
}
