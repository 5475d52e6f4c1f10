/// What is known of the app under test: at least its package, at most its manifest.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct App {
    package: String,
    version: Option<String>,
    launcher: Option<String>,
    activities: Vec<String>,
    links: Vec<String>,
}

impl App {
    /// The app with this application id.
    pub fn new(package: impl Into<String>) -> Self {
        let package = package.into();
        Self { package, version: None, launcher: None, activities: Vec::new(), links: Vec::new() }
    }

    /// Sets the version name.
    #[must_use]
    pub fn with_version(mut self, version: impl Into<String>) -> Self {
        self.version = Some(version.into());
        self
    }

    /// Sets the full class name of the activity or alias that starts the app.
    #[must_use]
    pub fn with_launcher(mut self, launcher: impl Into<String>) -> Self {
        self.launcher = Some(launcher.into());
        self
    }

    /// Sets the full class names of its activities.
    #[must_use]
    pub fn with_activities(mut self, activities: impl IntoIterator<Item: Into<String>>) -> Self {
        self.activities = activities.into_iter().map(Into::into).collect();
        self
    }

    /// Sets its deep links, one sample URL for each.
    #[must_use]
    pub fn with_links(mut self, links: impl IntoIterator<Item: Into<String>>) -> Self {
        self.links = links.into_iter().map(Into::into).collect();
        self
    }

    /// The application id.
    pub fn package(&self) -> &str {
        &self.package
    }

    /// The version name.
    pub fn version(&self) -> Option<&str> {
        self.version.as_deref()
    }

    /// The activity or alias that starts the app.
    pub fn launcher(&self) -> Option<&str> {
        self.launcher.as_deref()
    }

    /// Its activities. Without a manifest, only some or none are known.
    pub fn activities(&self) -> &[String] {
        &self.activities
    }

    /// URLs that its manifest says it opens.
    pub fn links(&self) -> &[String] {
        &self.links
    }
}
