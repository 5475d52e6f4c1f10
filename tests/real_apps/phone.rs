//! A JVM that an experiment can still reach while a session drives it.

use std::collections::HashSet;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use reenact::device::{App, Capability, Device, Error, Input, Observation, Options};
use reenact::jvm::JvmDevice;
use reenact::profile::{Method, Reader};

pub(crate) fn open(apk: &Path) -> JvmDevice {
    JvmDevice::open(None, &Options::new().with_apk(apk)).unwrap()
}

#[derive(Clone)]
pub(crate) struct Shared {
    app: App,
    jvm: Arc<Mutex<JvmDevice>>,
    is_traced: bool,
}

impl Shared {
    pub(crate) fn open(apk: &Path) -> Self {
        let jvm = open(apk);
        Self { app: jvm.app().clone(), jvm: Arc::new(Mutex::new(jvm)), is_traced: false }
    }

    /// The same JVM, which traces after each restart.
    pub(crate) fn traced(&self) -> Self {
        Self { is_traced: true, ..self.clone() }
    }

    pub(crate) fn jvm(&self) -> MutexGuard<'_, JvmDevice> {
        self.jvm.lock().unwrap()
    }

    /// What has run since the traced restart.
    pub(crate) fn methods(&self) -> HashSet<Method> {
        let mut trace = Vec::new();
        self.jvm().take_trace(&mut trace).unwrap();
        let profile = Reader::new().read(&trace[..]).unwrap_or_default();
        profile.methods().iter().cloned().collect()
    }
}

impl Device for Shared {
    fn name(&self) -> &str {
        "jvm"
    }

    fn app(&self) -> &App {
        &self.app
    }

    fn supports(&self, capability: Capability) -> bool {
        self.jvm().supports(capability)
    }

    fn restart(&mut self) -> Result<Observation, Error> {
        if self.is_traced { self.jvm().restart_traced() } else { self.jvm().restart() }
    }

    fn perform(&mut self, input: &Input) -> Result<Observation, Error> {
        self.jvm().perform(input)
    }

    fn observe(&mut self) -> Result<Observation, Error> {
        self.jvm().observe()
    }

    fn linger(&mut self, patience: Duration) -> Result<Observation, Error> {
        self.jvm().linger(patience)
    }
}
