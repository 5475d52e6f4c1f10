/// The result of one check of a device.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    name: &'static str,
    status: Status,
    detail: String,
    remedy: Option<String>,
}

/// How a check came out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// It does what it should.
    Works,
    /// The device or the app does not have it, so it was not tried. Runs go on without it.
    Lacks,
    /// It is broken.
    Fails,
}

impl Finding {
    /// It does what it should.
    pub fn works(name: &'static str, detail: impl Into<String>) -> Self {
        Self { name, status: Status::Works, detail: detail.into(), remedy: None }
    }

    /// The device or the app does not have it.
    pub fn lacks(name: &'static str, detail: impl Into<String>) -> Self {
        Self { status: Status::Lacks, ..Self::works(name, detail) }
    }

    /// It is broken.
    pub fn fails(name: &'static str, detail: impl Into<String>) -> Self {
        Self { status: Status::Fails, ..Self::works(name, detail) }
    }

    /// Of something that runs can do without.
    #[cfg(any(feature = "adb", feature = "appium"))]
    pub(crate) fn offered(name: &'static str, offered: bool, lack: &str, remedy: &str) -> Self {
        if offered {
            Self::works(name, "available")
        } else {
            Self::lacks(name, lack).with_remedy(remedy)
        }
    }

    /// Sets what a person can do about it.
    #[must_use]
    pub fn with_remedy(self, remedy: impl Into<String>) -> Self {
        Self { remedy: Some(remedy.into()), ..self }
    }

    /// What was checked, in a word or two.
    pub fn name(&self) -> &str {
        self.name
    }

    /// How it came out.
    pub fn status(&self) -> Status {
        self.status
    }

    /// What was seen.
    pub fn detail(&self) -> &str {
        &self.detail
    }

    /// What a person can do about it.
    pub fn remedy(&self) -> Option<&str> {
        self.remedy.as_deref()
    }
}
