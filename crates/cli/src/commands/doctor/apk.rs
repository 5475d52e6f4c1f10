//! What `doctor` says of an APK, with no device.

use std::io::{self, Write};
use std::path::PathBuf;

use reenact::apk::{Error, Map, Reader};
use serde::Serialize;

#[derive(Serialize)]
pub(super) struct Described {
    package: String,
    version: Option<String>,
    launcher: Option<String>,
    activities: usize,
    classes: usize,
    methods: usize,
    links: usize,
    /// The activities that nothing in the code is seen to open.
    unreached: Vec<String>,
    warnings: Vec<String>,
}

impl Described {
    pub(super) fn read(paths: &[&PathBuf]) -> Result<Self, Error> {
        let apk = Reader::new().open(paths)?;
        let links = Map::new(&apk).links();
        let is_unreached = |activity: &&String| {
            apk.launcher() != Some(activity) && !links.iter().any(|link| link.to == **activity)
        };
        Ok(Self {
            package: apk.package().to_owned(),
            version: apk.version().map(str::to_owned),
            launcher: apk.launcher().map(str::to_owned),
            activities: apk.activities().len(),
            classes: apk.classes().count(),
            methods: apk.classes().map(|class| class.methods().count()).sum(),
            links: links.len(),
            unreached: apk.activities().iter().filter(is_unreached).cloned().collect(),
            warnings: apk.warnings().to_vec(),
        })
    }

    pub(super) fn describe(&self, out: &mut dyn Write) -> io::Result<()> {
        let Self { package, activities, classes, methods, links, .. } = self;
        writeln!(out, "{package} {}", self.version.as_deref().unwrap_or("(no version)"))?;
        writeln!(out, "  launcher  {}", self.launcher.as_deref().unwrap_or("none"))?;
        writeln!(out, "  code      {classes} classes, {methods} methods")?;
        writeln!(out, "  map       {activities} activities, {links} links between pages")?;
        for activity in &self.unreached {
            writeln!(out, "  no link   {activity}")?;
        }
        self.warnings.iter().try_for_each(|warning| writeln!(out, "  warning   {warning}"))
    }
}
