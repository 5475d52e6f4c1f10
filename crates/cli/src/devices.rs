//! The flags that name devices and the app, and opening what they name.

use std::collections::HashSet;
use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use anyhow::bail;
use reenact::apk::{Apk, Reader};
use reenact::device::{App, Capability, Device, Error, Options};
use reenact::ui::manifest::Manifest;
use reenact::{connect, installed};

use crate::equipment::Equipment;
use crate::output::{Output, printable};

#[derive(clap::Args)]
#[command(next_help_heading = "Device")]
pub(crate) struct DeviceFlags {
    /// adb, adb:SERIAL, appium:URL, jvm, jvm:LEVEL, sim:demo, sim:FOLDER or sim:CASE.json; may repeat
    #[arg(long, value_name = "DEVICE", default_value = "adb")]
    device: Vec<String>,
    /// Open this many sessions on each Appium URL, or copies of each JVM or simulated device
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u8).range(1..=64))]
    jobs: u8,
    /// An APK, a split or a folder of them to install, or a manifest to read; may repeat
    #[arg(long, value_name = "FILE")]
    apk: Vec<PathBuf>,
    /// The APK is your own, so --device jvm may run it even where it cannot be confined
    #[arg(long)]
    own_apk: bool,
    /// The app's package, where the trace or script does not give it
    #[arg(long)]
    package: Option<String>,
    /// Consent to clearing the app's data, for each clean start
    #[arg(long)]
    clear_data: bool,
    /// Grant the app's runtime permissions, so that no dialog asks for them
    #[arg(long)]
    grant_permissions: bool,
    /// Leave the system's animations on
    #[arg(long)]
    keep_animations: bool,
    /// A JSON file of Appium capabilities, in which ${NAME} is an environment variable
    #[arg(long, value_name = "FILE")]
    capabilities: Option<PathBuf>,
    /// How long a device may take over one command before it counts as lost
    #[arg(long, value_name = "SECONDS", default_value_t = 30, value_parser = clap::value_parser!(u16).range(1..))]
    device_timeout: u16,
}

impl DeviceFlags {
    /// Opens at least one device. `package` is what the trace or script says, which a flag overrides.
    pub(crate) fn open(
        &self,
        package: Option<&str>,
        output: &Output,
    ) -> anyhow::Result<Vec<Box<dyn Device>>> {
        self.open_on(package, None, None, output)
    }

    /// As [`Self::open`], on this Android level and in this language where a device can choose.
    pub(crate) fn open_on(
        &self,
        package: Option<&str>,
        level: Option<u32>,
        locale: Option<&str>,
        output: &Output,
    ) -> anyhow::Result<Vec<Box<dyn Device>>> {
        let mut options = self.options(package);
        if let Some(level) = level {
            options = options.with_android_level(level);
        }
        if let Some(locale) = locale {
            options = options.with_locale(locale);
        }
        let devices = self.open_with(&options, output)?;
        let found = devices[0].app().package();
        let matched = self.package.is_none() && !devices[0].name().starts_with("sim:");
        if let Some(named) = package.filter(|named| matched && *named != found) {
            output.note(format_args!("Taking {found} for {named}. --package chooses another app."));
        }
        Ok(devices)
    }

    /// As [`Self::open`], for a command that adds to the [options](Self::options).
    pub(crate) fn open_with(
        &self,
        options: &Options,
        output: &Output,
    ) -> anyhow::Result<Vec<Box<dyn Device>>> {
        options.check()?;
        let names = self.sessions()?;
        self.warn_of_idle_apk(output);
        // A farm takes a minute over each session, so they are opened together.
        let opened: Vec<_> = std::thread::scope(|scope| {
            let open = |&name| scope.spawn(move || connect::open_with(name, options));
            let threads: Vec<_> = names.iter().map(open).collect();
            let results = threads.into_iter().map(|thread| thread.join());
            results.map(|it| it.unwrap_or_else(|panic| std::panic::resume_unwind(panic))).collect()
        });
        let (mut devices, mut failures) = (Vec::new(), Vec::new());
        for result in opened {
            match result {
                Ok(device) => devices.push(device),
                Err(error @ Error::Setup(_)) => return Err(error.into()),
                Err(error) => failures.push(error),
            }
        }
        let fatal = failures.pop_if(|_| devices.is_empty());
        let sequel = if fatal.is_some() { "" } else { "; going on without it" };
        failures.iter().for_each(|error| output.warn(format_args!("{error}{sequel}")));
        if let Some(error) = fatal {
            let wants_phone = names.iter().all(|name| !name.starts_with("jvm"));
            if wants_phone && !self.apk.is_empty() && matches!(error, Error::Unavailable(_)) {
                let offer = "With no phone, --device jvm runs the APK on this computer.";
                return Err(Error::Unavailable(format!("{error}\n{offer}")).into());
            }
            return Err(error.into());
        }
        if let Some(device) = devices.iter().find(|it| !it.supports(Capability::ClearData)) {
            output.note(format_args!(
                "The data of {} is kept, so a clean start only restarts it. --clear-data clears it.",
                device.app().package()
            ));
        }
        Ok(devices)
    }

    pub(crate) fn options(&self, package: Option<&str>) -> Options {
        let mut options = self
            .apk
            .iter()
            .fold(Options::new(), Options::with_apk)
            .with_permissions_granted(self.grant_permissions)
            .with_animations(self.keep_animations)
            .with_own_apk(self.own_apk)
            .with_progress(|sentence| Output::new(false).note(sentence))
            .with_timeout(self.timeout());
        if let Some(package) = &self.package {
            options = options.with_package(package);
        } else if let Some(package) = package {
            options = options.with_package_hint(package);
        }
        if let Some(path) = &self.capabilities {
            options = options.with_capabilities(path);
        }
        if self.clear_data || !(io::stdin().is_terminal() && io::stderr().is_terminal()) {
            return options.with_data_cleared(self.clear_data);
        }
        let one_at_a_time = Mutex::new(());
        options.with_data_cleared_if(move |device, app| {
            let _turn = one_at_a_time.lock().unwrap_or_else(PoisonError::into_inner);
            ask_to_clear(device, app)
        })
    }

    pub(crate) fn warn_of_idle_apk(&self, output: &Output) {
        if !self.apk.is_empty() && self.device.iter().all(|name| name.starts_with("sim:")) {
            output.warn("a simulated device has its own app, and does not run the one of --apk; --device jvm does");
        }
    }

    /// The code of `--apk`, or else of the app that is installed. `None` if the device has no APK.
    pub(crate) fn read_code(
        &self,
        device: &dyn Device,
        equipment: &Equipment,
    ) -> anyhow::Result<Option<Apk>> {
        let mut reader = Reader::new();
        if let Some(mapping) = &equipment.mapping {
            reader = reader.with_mapping(mapping.clone());
        }
        if let Some(locale) = installed::locale(device) {
            reader = reader.with_locale(locale);
        }
        let given = self.apks_with_code();
        let apk = if given.is_empty() {
            installed::read(device, &reader)?
        } else {
            Some(reader.open(given)?)
        };
        let package = device.app().package();
        match apk {
            Some(apk) if apk.package() != package => {
                bail!("the APK is {}, but the app is {package}", apk.package())
            }
            apk => Ok(apk),
        }
    }

    /// Those of `--apk` that hold code, as a manifest does not.
    pub(crate) fn apks_with_code(&self) -> Vec<&PathBuf> {
        let is_apk = |path: &&PathBuf| Manifest::load(path).map_or(true, |it| it.is_from_apk());
        self.apk.iter().filter(is_apk).collect()
    }

    pub(crate) fn apks(&self) -> &[PathBuf] {
        &self.apk
    }

    pub(crate) fn timeout(&self) -> Duration {
        Duration::from_secs(self.device_timeout.into())
    }

    /// The devices as they were given, perhaps with credentials.
    pub(crate) fn names(&self) -> &[String] {
        &self.device
    }

    /// The flags that open the first of these devices again, as words of a command.
    pub(crate) fn words(&self) -> Vec<String> {
        let mut words = vec!["--device".to_owned(), connect::without_credentials(&self.device[0])];
        let files = self.apk.iter().map(|path| ("--apk", path));
        for (flag, path) in files.chain(self.capabilities.iter().map(|it| ("--capabilities", it))) {
            words.extend([flag.to_owned(), path.display().to_string()]);
        }
        words.extend(self.package.iter().flat_map(|package| ["--package".into(), package.clone()]));
        words.extend(self.switches().into_iter().map(str::to_owned));
        words
    }

    /// The flags with no value that are set.
    pub(crate) fn switches(&self) -> Vec<&'static str> {
        let switches = [
            ("--own-apk", self.own_apk),
            ("--clear-data", self.clear_data),
            ("--grant-permissions", self.grant_permissions),
            ("--keep-animations", self.keep_animations),
        ];
        switches.into_iter().filter(|(_, on)| *on).map(|(flag, _)| flag).collect()
    }

    /// One name for each device to open.
    fn sessions(&self) -> anyhow::Result<Vec<&str>> {
        let is_phone = |name: &str| name.split(':').next() == Some("adb");
        let mut seen = HashSet::new();
        if let Some(twice) = self.device.iter().find(|name| is_phone(name) && !seen.insert(*name)) {
            bail!("--device {twice} is given twice, but a phone does one thing at a time");
        }
        if self.jobs > 1 && self.device.iter().all(|name| is_phone(name)) {
            bail!("--jobs opens sessions on an Appium URL; for several phones, repeat --device");
        }
        let copies = |name| if is_phone(name) { 1 } else { self.jobs.into() };
        Ok(self
            .device
            .iter()
            .flat_map(|name| std::iter::repeat_n(name.as_str(), copies(name)))
            .collect())
    }
}

fn ask_to_clear(device: &str, app: &App) -> bool {
    let question = format!(
        "Clear all data of {} on {device} for each clean start? It cannot be undone. [y/N] ",
        app.package()
    );
    let mut answer = String::new();
    write!(io::stderr(), "{}", printable(&question)).is_ok()
        && io::stdin().read_line(&mut answer).is_ok()
        && matches!(answer.trim().to_lowercase().as_str(), "y" | "yes")
}
