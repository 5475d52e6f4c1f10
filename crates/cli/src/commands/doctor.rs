//! `reenact doctor`

mod apk;

use std::io::{self, Write};

use reenact::connect;
use reenact::device::adb::{self, Server};
use reenact::device::{Device, Error, Finding, Options, Status, appium, conformance};
use reenact::sim::demo;
use serde::Serialize;

use self::apk::Described;
use crate::devices::DeviceFlags;
use crate::exit::Answer;
use crate::interrupt;
use crate::output::Output;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Say what works on a device, what does not, and the remedy
    #[command(after_help = "Examples:\n  reenact doctor\n  \
        reenact doctor --apk app.apk --no-device\n  \
        reenact doctor --conformance --package com.android.settings\n\n\
        Exit status: 0 ready, 1 a conformance check failed, 3 the device cannot be used.")]
    Doctor(Doctor),
}

#[derive(clap::Args)]
pub(crate) struct Doctor {
    /// Also run the conformance suite, which restarts the app, taps in it and crashes it
    #[arg(long)]
    conformance: bool,
    /// Only describe the APK, and ask no device
    #[arg(long, requires = "apk", conflicts_with_all = ["device", "conformance"])]
    no_device: bool,
    #[command(flatten)]
    devices: DeviceFlags,
}

#[derive(Serialize)]
struct Shown {
    ready: bool,
    apk: Option<Described>,
    devices: Vec<Examined>,
}

#[derive(Serialize)]
struct Examined {
    device: String,
    ready: bool,
    checks: Vec<Check>,
    conformance: Vec<Check>,
}

#[derive(Serialize)]
struct Check {
    name: String,
    status: &'static str,
    detail: String,
    remedy: Option<String>,
}

impl Command {
    pub(crate) fn run(self, output: &Output) -> anyhow::Result<Answer> {
        let Self::Doctor(doctor) = self;
        let options = doctor.devices.options(None);
        options.check()?;
        doctor.devices.warn_of_idle_apk(output);
        let apks = doctor.devices.apks_with_code();
        let apk = match (!apks.is_empty()).then(|| Described::read(&apks)).transpose() {
            // The device has the last word on an APK that it is to install.
            Err(error) if !doctor.no_device => {
                output.warn(error);
                None
            }
            Ok(None) if doctor.no_device => {
                anyhow::bail!("--no-device needs an APK, and a manifest has no code")
            }
            described => described?,
        };
        // The first Ctrl-C lets the checks end, so that the phone is put back.
        interrupt::catch();
        let examine = |name: &String| doctor.examine(name, &options, output);
        let names = doctor.devices.names().iter().filter(|_| !doctor.no_device);
        let names = names.take_while(|_| !interrupt::requested());
        let devices = names.map(examine).collect::<Result<Vec<_>, _>>()?;
        if interrupt::requested() {
            output.error("interrupted");
        }
        let ready = devices.iter().all(|device| device.ready) && !interrupt::requested();
        let shown = Shown { ready, apk, devices };
        output.result(&shown, |out| {
            shown.apk.iter().try_for_each(|apk| apk.describe(out))?;
            shown.devices.iter().try_for_each(|device| device.describe(out))
        })?;
        let mut checks = shown.devices.iter().flat_map(|device| &device.conformance);
        Ok(match (shown.ready, checks.any(Check::fails)) {
            _ if interrupt::requested() => Answer::No,
            (false, _) => Answer::DeviceLost,
            (true, true) => Answer::No,
            (true, false) => Answer::Yes,
        })
    }
}

impl Doctor {
    /// Only bad input is an error. A device that cannot be used is a finding.
    fn examine(&self, name: &str, options: &Options, output: &Output) -> Result<Examined, Error> {
        let (mut checks, mut suite) = (Vec::new(), Vec::new());
        match self.run_checks(name, options, &mut checks, &mut suite) {
            Err(error @ Error::Setup(_)) => return Err(error),
            Err(error) => {
                output.error(&error);
                checks.push(Finding::fails("connection", error.to_string()));
            }
            Ok(()) => {}
        }
        let checks: Vec<_> = checks.iter().map(Check::from).collect();
        Ok(Examined {
            device: connect::without_credentials(name),
            ready: !checks.iter().any(Check::fails),
            checks,
            conformance: suite.iter().map(Check::from).collect(),
        })
    }

    fn run_checks(
        &self,
        name: &str,
        options: &Options,
        checks: &mut Vec<Finding>,
        suite: &mut Vec<Finding>,
    ) -> Result<(), Error> {
        *checks = match name.split_once(':').unwrap_or((name, "")) {
            ("adb", serial) => {
                let shell = Server::from_env()?.shell(Some(serial).filter(|it| !it.is_empty()))?;
                adb::diagnose(&shell.with_timeout(self.devices.timeout()))?
            }
            ("appium", url) => appium::diagnose(url, options)?,
            ("jvm", _) => reenact::jvm::diagnose(options),
            _ => Vec::new(),
        };
        let wants_app = checks.is_empty() || self.conformance || options.names_an_app();
        if !wants_app || checks.iter().any(|finding| finding.status() == Status::Fails) {
            return Ok(());
        }
        let mut device = connect::open_with(name, options)?;
        if name.starts_with("jvm") {
            // Opening builds the runtime at its first use.
            *checks = reenact::jvm::diagnose(options);
        }
        checks.push(describe_app(&*device));
        checks.extend(device.faults().iter().map(|fault| Finding::lacks("launch", fault)));
        if self.conformance {
            let is_demo = device.app().package() == demo::PACKAGE;
            *suite = conformance::run(&mut *device, is_demo.then(|| demo::crashes()[0].solution()));
        }
        device.close()
    }
}

fn describe_app(device: &dyn Device) -> Finding {
    let app = device.app();
    let version = app.version().map(|version| format!(" {version}")).unwrap_or_default();
    let (activities, links) = (app.activities().len(), app.links().len());
    let launcher = app.launcher().map(|it| format!(", launcher {it}")).unwrap_or_default();
    let known = format!("activities known: {activities}, links: {links}");
    Finding::works("app", format!("{}{version}{launcher}; {known}", app.package()))
}

impl From<&Finding> for Check {
    fn from(finding: &Finding) -> Self {
        let status = match finding.status() {
            Status::Works => "works",
            Status::Lacks => "lacks",
            _ => "fails",
        };
        let (name, detail) = (finding.name().to_owned(), finding.detail().to_owned());
        Self { name, status, detail, remedy: finding.remedy().map(str::to_owned) }
    }
}

impl Check {
    fn fails(&self) -> bool {
        self.status == "fails"
    }

    fn describe(&self, out: &mut dyn Write) -> io::Result<()> {
        let remedy = self.remedy.as_ref().map(|remedy| format!(". {remedy}")).unwrap_or_default();
        let status = if self.fails() { "FAILS" } else { self.status };
        writeln!(out, "  {status}  {:<16}  {}{remedy}", self.name, self.detail)
    }
}

impl Examined {
    fn describe(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(
            out,
            "{} {}",
            self.device,
            if self.ready { "is ready" } else { "cannot be used" }
        )?;
        self.checks.iter().try_for_each(|check| check.describe(out))?;
        if !self.conformance.is_empty() {
            writeln!(out, "Conformance")?;
        }
        self.conformance.iter().try_for_each(|check| check.describe(out))
    }
}
