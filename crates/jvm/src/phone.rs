//! One JVM with Android's framework and the app in it.

use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use reenact_device::{Error, Options};
use serde::Deserialize;
use tempfile::TempDir;

use crate::apk::Apk;
use crate::commands::Command;
use crate::convert;
use crate::diagnose::check_computer;
use crate::jdk::Jdk;
use crate::process::Process;
use crate::runtime::Runtime;
use crate::sandbox::{Sandbox, class_path};
use crate::trace::Calls;

/// What Robolectric and we reach into.
const OPENED: [&str; 11] = [
    "java.base/java.io",
    "java.base/java.lang",
    "java.base/java.lang.reflect",
    "java.base/java.net",
    "java.base/java.nio",
    "java.base/java.security",
    "java.base/java.text",
    "java.base/java.util",
    "java.base/java.util.concurrent",
    "java.base/jdk.internal.access",
    "java.desktop/java.awt.font",
];
const FLAGS: [&str; 10] = [
    "-Xmx768m",
    "-XX:MaxMetaspaceSize=768m",
    // A long session fills the default 48 MB, and then compiles the framework again and again.
    "-XX:ReservedCodeCacheSize=160m",
    "-XX:+ErrorFileToStdout",
    "-XX:-OmitStackTraceInFastThrow",
    "-XX:SoftRefLRUPolicyMSPerMB=0",
    // Dex allows code that the JVM's verifier does not. The sandbox is what protects the user.
    "-XX:+UnlockDiagnosticVMOptions",
    "-XX:-BytecodeVerificationRemote",
    "-Djava.awt.headless=true",
    "-Dfile.encoding=UTF-8",
];

/// All that it takes to start a [`Phone`].
#[derive(Debug)]
pub(crate) struct Kit {
    pub(crate) apk: Apk,
    jdk: Jdk,
    sandbox: Sandbox,
    module: PathBuf,
    framework: PathBuf,
    pub(crate) classes: PathBuf,
    options: Options,
}

#[derive(Debug)]
pub(crate) struct Phone {
    process: Process,
    patience: Duration,
    /// For a JVM that is not confined. It is removed after the process has ended.
    _scratch: Option<TempDir>,
}

/// The answer to the last of a list of commands.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Answer {
    pub(crate) refused: Option<String>,
    pub(crate) xml: String,
    pub(crate) activity: Option<String>,
    pub(crate) fragments: Vec<String>,
    pub(crate) log: String,
    pub(crate) faults: Vec<String>,
    /// Earlier runs of the app have left so much behind that a new JVM is due.
    pub(crate) worn: bool,
    pub(crate) png: String,
    pub(crate) calls: Calls,
}

impl Kit {
    /// Builds, downloads and converts whatever is not in the cache yet.
    pub(crate) fn prepare(apk: Apk, options: &Options) -> Result<Self, Error> {
        check_computer()?;
        let jdk = Jdk::find()?;
        let sandbox = Sandbox::choose(&jdk, options.is_own_apk())?;
        if !sandbox.is_confined() {
            options.tell("The app runs unconfined, with your files and your network.");
        }
        let runtime = Runtime::get(&jdk, options)?;
        let classes = convert::classes(&apk, &runtime, &sandbox, &jdk, options)?;
        let framework = runtime.framework(apk.level, &jdk, options)?;
        let module = runtime.module("phone");
        Ok(Self { apk, jdk, sandbox, module, framework, classes, options: options.clone() })
    }

    pub(crate) fn start(&self) -> io::Result<Phone> {
        let scratch = (!self.sandbox.is_confined()).then(tempfile::tempdir).transpose()?;
        let mut java = self.sandbox.java(&self.jdk);
        let module = java.read(&self.module, "phone");
        let paths = [
            ("reenact.natives", module.join("natives")),
            ("reenact.framework", java.read(&self.framework, "android.jar")),
            ("reenact.apk", java.read(&self.apk.path, "app.apk")),
            ("reenact.classes", java.read(&self.classes, "app.jar")),
            ("reenact.root", scratch.as_ref().map_or(Path::new("/"), TempDir::path).into()),
            ("java.io.tmpdir", scratch.as_ref().map_or(Path::new("/tmp"), TempDir::path).into()),
        ];
        let mut command = java.command();
        command.args(FLAGS);
        command.args(OPENED.map(|package| format!("--add-opens={package}=ALL-UNNAMED")));
        command.args(paths.map(|(name, path)| format!("-D{name}={}", path.display())));
        command.arg(format!("-Dreenact.level={}", self.apk.level.number()));
        command.arg(format!("-Dreenact.grant={}", self.options.grants_permissions()));
        command.arg(format!("-Dreenact.animate={}", self.options.keeps_animations()));
        command.arg(format!("-Dreenact.locale={}", self.locale().unwrap_or("en-US")));
        command.arg("-cp").arg(class_path(&module)).arg("reenact.phone.Main");
        // One request may have to start the JVM and the app, or find out that the app spins.
        let patience = self.options.timeout() * 4;
        Ok(Phone { process: Process::start(command)?, patience, _scratch: scratch })
    }

    pub(crate) fn locale(&self) -> Option<&str> {
        self.options.locale()
    }
}

impl Phone {
    /// After an error the JVM is of no more use.
    pub(crate) fn ask(&mut self, commands: &[Command]) -> Result<Answer, String> {
        let request = serde_json::to_string(commands).expect("commands are plain data");
        let answer =
            self.process.ask(&request, self.patience).map_err(|end| format!("the JVM {end}"))?;
        serde_json::from_slice(&answer)
            .map_err(|error| format!("the JVM answered nonsense: {error}"))
    }
}
