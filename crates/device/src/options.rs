use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use crate::App;

type Consent = Arc<dyn Fn(&str, &App) -> bool + Send + Sync>;

/// Which app a real device is to drive, and what it may do to the phone.
///
/// ```
/// let options = reenact_device::Options::new().with_package("org.example.notes").with_data_cleared(true);
/// ```
#[derive(Clone)]
#[must_use]
pub struct Options {
    pub(crate) package: Option<String>,
    pub(crate) package_hint: Option<String>,
    pub(crate) files: Vec<PathBuf>,
    pub(crate) capabilities: Option<PathBuf>,
    pub(crate) consent: Consent,
    pub(crate) grant_permissions: bool,
    pub(crate) keep_animations: bool,
    pub(crate) keep_keyboard: bool,
    pub(crate) timeout: Duration,
    is_own_apk: bool,
    android_level: Option<u32>,
    locale: Option<String>,
    progress: Arc<dyn Fn(&str) + Send + Sync>,
}

impl Options {
    /// No app yet, no consent to clear data, and 30 seconds for the device to answer.
    pub fn new() -> Self {
        Self {
            package: None,
            package_hint: None,
            files: Vec::new(),
            capabilities: None,
            consent: Arc::new(|_, _| false),
            grant_permissions: false,
            keep_animations: false,
            keep_keyboard: false,
            timeout: Duration::from_secs(30),
            is_own_apk: false,
            android_level: None,
            locale: None,
            progress: Arc::new(|_| {}),
        }
    }

    /// Drives the app with exactly this application id.
    pub fn with_package(self, package: impl Into<String>) -> Self {
        Self { package: Some(package.into()), ..self }
    }

    /// Where neither [`package`](Self::with_package) nor an APK names the app, drives the installed
    /// one that fits this name from a trace: `org.example.notes.ui` finds
    /// `org.example.notes.debug`.
    pub fn with_package_hint(self, name: impl Into<String>) -> Self {
        Self { package_hint: Some(name.into()), ..self }
    }

    /// Adds an APK, a split or a folder of them, to be read and installed, or a manifest, to be
    /// read.
    pub fn with_apk(mut self, path: impl Into<PathBuf>) -> Self {
        self.files.push(path.into());
        self
    }

    /// For Appium, a JSON file of capabilities. `${NAME}` in it stands for that environment
    /// variable.
    pub fn with_capabilities(self, path: impl Into<PathBuf>) -> Self {
        Self { capabilities: Some(path.into()), ..self }
    }

    /// Gives or withholds the owner's consent to clear the app's data at each restart.
    pub fn with_data_cleared(self, consent: bool) -> Self {
        self.with_data_cleared_if(move |_, _| consent)
    }

    /// Asks for that consent once the device's name and the app are known.
    pub fn with_data_cleared_if(
        self,
        ask: impl Fn(&str, &App) -> bool + Send + Sync + 'static,
    ) -> Self {
        Self { consent: Arc::new(ask), ..self }
    }

    /// Grants every runtime permission at each restart, so that no dialog asks for one.
    pub fn with_permissions_granted(self, grant: bool) -> Self {
        Self { grant_permissions: grant, ..self }
    }

    /// Leaves the system's animations on. Screens settle later, but some crashes need them.
    pub fn with_animations(self, keep: bool) -> Self {
        Self { keep_animations: keep, ..self }
    }

    /// Leaves the keyboard open, as a person who is using the phone would want.
    pub fn with_keyboard(self, keep: bool) -> Self {
        Self { keep_keyboard: keep, ..self }
    }

    /// How long one command may take before the device counts as lost. At most a day.
    pub fn with_timeout(self, timeout: Duration) -> Self {
        Self { timeout: timeout.min(Duration::from_secs(86_400)), ..self }
    }

    /// Says that the APK is the user's own, so that a device which runs it on this computer may do
    /// so even where it cannot be confined.
    pub fn with_own_apk(self, is_own_apk: bool) -> Self {
        Self { is_own_apk, ..self }
    }

    /// Asks a device that can choose its Android for the API level nearest to this one.
    pub fn with_android_level(self, level: u32) -> Self {
        Self { android_level: Some(level), ..self }
    }

    /// Asks a device that can choose its language for this one, as in `tr-TR`.
    pub fn with_locale(self, locale: impl Into<String>) -> Self {
        Self { locale: Some(locale.into()), ..self }
    }

    /// Has `show` told of slow work in opening a device, such as a download.
    pub fn with_progress(self, show: impl Fn(&str) + Send + Sync + 'static) -> Self {
        Self { progress: Arc::new(show), ..self }
    }

    /// The [package](Self::with_package).
    pub fn package(&self) -> Option<&str> {
        self.package.as_deref()
    }

    /// The [level that is asked for](Self::with_android_level).
    pub fn android_level(&self) -> Option<u32> {
        self.android_level
    }

    /// The [language that is asked for](Self::with_locale).
    pub fn locale(&self) -> Option<&str> {
        self.locale.as_deref()
    }

    /// The [APKs](Self::with_apk).
    pub fn apks(&self) -> &[PathBuf] {
        &self.files
    }

    /// Whether [permissions are granted](Self::with_permissions_granted).
    pub fn grants_permissions(&self) -> bool {
        self.grant_permissions
    }

    /// Whether [animations stay on](Self::with_animations).
    pub fn keeps_animations(&self) -> bool {
        self.keep_animations
    }

    /// The [timeout](Self::with_timeout).
    pub fn timeout(&self) -> Duration {
        self.timeout
    }

    /// Whether the APK is [the user's own](Self::with_own_apk).
    pub fn is_own_apk(&self) -> bool {
        self.is_own_apk
    }

    /// For a device to tell of its [progress](Self::with_progress).
    pub fn tell(&self, sentence: &str) {
        (self.progress)(sentence);
    }

    /// Reads the files and checks the package's name, as opening a device would.
    #[cfg(any(feature = "adb", feature = "appium"))]
    pub fn check(&self) -> Result<(), crate::Error> {
        crate::android::target::Target::read(self).map(drop)
    }

    /// Whether a package, a hint or a file has been given.
    pub fn names_an_app(&self) -> bool {
        self.package.is_some() || self.package_hint.is_some() || !self.files.is_empty()
    }
}

impl Default for Options {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Options {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let package = self.package.as_ref().or(self.package_hint.as_ref());
        let mut fields = f.debug_struct("Options");
        fields.field("package", &package).field("files", &self.files).finish_non_exhaustive()
    }
}
