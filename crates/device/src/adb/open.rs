//! Claiming a device, and learning about it and the app.

use reenact_ui::Screen;
use reenact_ui::manifest::Manifest;

use super::batch::in_turn;
use super::log::{CLOCK, Log};
use super::settings::{ANIMATIONS, JOURNAL, Settings};
use super::shell::command;
use super::{AdbDevice, Shell, install, look, quote};
use crate::android::lock::Lock;
use crate::android::package::{Package, Permissions};
use crate::android::target::Target;
use crate::android::{class_of, is_wireless, overlay};
use crate::{App, Error, Options};

pub(super) const OWNER_FILE: &str = "/data/local/tmp/reenact.owner";
/// A claim from elsewhere that has not been renewed for this many seconds is a dead run's.
const CLAIM_SECONDS: u64 = 120;

/// This run's hold on a device.
///
/// A file lock keeps off other runs that reach the device the same way. For those that come from
/// another computer or over another link, a file on the device says `SECONDS SERIAL from HOST`.
pub(super) struct Claim {
    lock: Option<Lock>,
    owner: String,
}

/// What does not change about a device.
pub(super) struct Facts {
    pub(super) api_level: u32,
    /// Cutting its network would cut adb.
    pub(super) wireless: bool,
    /// It is wider than tall when it is not rotated, as tablets are.
    pub(super) wide: bool,
    /// It lets adb end a process in the background.
    pub(super) kills: bool,
    /// Whether its owner has switched on “Don't keep activities”.
    pub(super) finishes_activities: bool,
}

impl Claim {
    pub(super) fn take(shell: &Shell) -> Result<Self, Error> {
        let lock = Lock::take(&format!("{} {}", shell.address, shell.serial()), &shell.name())?;
        let owner = format!("{} from {}", shell.serial(), gethostname::gethostname().display());
        let [clock, other] = shell.batch([CLOCK, &format!("cat {OWNER_FILE}")])?;
        let now = clock.value().and_then(|now| now.parse::<u64>().ok());
        if let Some((renewed, other)) = other.value().and_then(|line| line.split_once(' '))
            && other != owner
            && now.zip(renewed.parse().ok()).is_some_and(|(a, b)| a.abs_diff(b) < CLAIM_SECONDS)
        {
            return Err(Error::Unavailable(format!(
                "{} is busy: another reenact run is using it as {other}. If that run was killed, \
                 wait two minutes",
                shell.name()
            )));
        }
        Ok(Self { lock: Some(lock), owner })
    }

    pub(super) fn release(&mut self) {
        self.lock = None;
    }

    /// The script that says that this run is alive.
    pub(super) fn renewal(&self, clock: Option<u64>) -> String {
        let line = |clock| quote(&format!("{clock} {}", self.owner)).into_owned();
        clock.map(|clock| format!("echo {} > {OWNER_FILE}", line(clock))).unwrap_or_default()
    }
}

impl Facts {
    pub(super) fn read(shell: &Shell) -> Result<Self, Error> {
        let [level, booted, old_emulator, emulator, size, kill, finishes] = shell.batch([
            "getprop ro.build.version.sdk",
            "getprop dev.bootcomplete",
            "getprop ro.kernel.qemu",
            "getprop ro.boot.qemu",
            "wm size",
            "am kill reenact.no.such.app",
            &format!("settings get global {}", crate::android::ALWAYS_FINISH),
        ])?;
        if booted.value().is_none() && size.errors.contains("Can't find service") {
            let problem = format!("{} is still starting; wait for its home screen", shell.name());
            return Err(Error::Unavailable(problem));
        }
        let emulated = [old_emulator, emulator].iter().any(|reply| reply.value() == Some("1"));
        // The last line is the size in force: `Override size: 1080x1920`.
        let size = size.text.split_whitespace().last().and_then(|size| size.split_once('x'));
        let pixels = |text: &str| text.parse::<u32>().ok();
        Ok(Self {
            api_level: level.value().and_then(|level| level.parse().ok()).unwrap_or(24),
            wireless: is_wireless(shell.serial(), emulated),
            finishes_activities: finishes.value() == Some("1"),
            kills: kill.ok && kill.value().is_none(),
            wide: size.is_some_and(|(width, height)| pixels(width) > pixels(height)),
        })
    }
}

impl AdbDevice {
    /// Claims the device, puts back what a killed run left changed, installs any APK, and finds
    /// the app. It is not started until [`restart`](crate::Device::restart).
    pub fn open(shell: Shell, options: &Options) -> Result<Self, Error> {
        let mut target = Target::read(options)?;
        let shell = shell.with_timeout(options.timeout);
        let name = shell.name();
        let claim = Claim::take(&shell)?;
        let facts = Facts::read(&shell)?;
        recover(&shell, &facts)?;
        if look::is_locked(&shell)? {
            look::unlock(&shell)?;
            if look::is_locked(&shell)? {
                return Err(overlay::locked(&name));
            }
        }
        install::install(&shell, &target.apks)?;
        let (app, permissions) = find_app(&shell, &facts, &mut target)?;
        let mut device = Self {
            clear_data: (options.consent)(&name, &app),
            grant_permissions: options.grant_permissions,
            keep_keyboard: options.keep_keyboard,
            settings: Settings::read(&shell, facts.api_level)?,
            log: Log::open(&shell, app.package())?,
            screen: Screen::default(),
            restless: Default::default(),
            landscape: None,
            permissions_moved: false,
            profiler: None,
            ended: None,
            claim,
            name,
            app,
            shell,
            facts,
            permissions,
        };
        let mut scripts = vec![
            device.claim.renewal(device.log.clock),
            device.settings.note_permissions(device.app.package(), &device.permissions),
        ];
        if !options.keep_animations {
            scripts.extend(ANIMATIONS.map(|key| device.settings.set(key, "0")));
        }
        device.shell.run_script(&in_turn(scripts))?;
        Ok(device)
    }
}

/// Puts back what a killed run left changed, and says whether there was anything.
pub(super) fn recover(shell: &Shell, facts: &Facts) -> Result<bool, Error> {
    let journal = shell.run(&["cat", JOURNAL])?.text();
    if !journal.contains('=') {
        return Ok(false);
    }
    Settings::from_journal(&journal, facts.api_level).restore(shell).map(|()| true)
}

fn find_app(
    shell: &Shell,
    facts: &Facts,
    target: &mut Target,
) -> Result<(App, Permissions), Error> {
    let listed = shell.run(&["pm", "list", "packages"])?;
    let list = listed.text();
    let mut installed: Vec<_> = paths(&list).collect();
    if installed.is_empty() {
        // With a second profile, some phones refuse to list. They still answer for one package.
        installed.extend(target.package.as_deref());
    }
    let package = target.choose(&installed, &shell.name())?;
    let [dump, resolved, files] = shell.batch([
        &command(&["dumpsys", "package", &package]),
        &command(&["cmd", "package", "resolve-activity", "--brief", &package]),
        &command(&["pm", "path", &package]),
    ])?;
    // The dump lists only activities with a filter; the manifest has them all.
    if target.manifests.is_empty() && facts.api_level >= 29 {
        let base = paths(&files.text).find(|path| !path.contains("/split_"));
        if let Some(base) = base {
            let manifest = shell.run(&["unzip", "-p", base, "AndroidManifest.xml"])?;
            target.manifests.extend(Manifest::parse(manifest.bytes()));
        }
    }
    // With several launchers, the answer is the system's chooser.
    let component = resolved.text.split_whitespace().last().unwrap_or_default();
    let launcher = class_of(component).filter(|_| component.starts_with(&format!("{package}/")));
    let installed = Package::parse(&dump.text);
    let permissions = installed.permissions.clone();
    let app = target.app(&package, launcher, installed);
    if app.launcher().is_none() {
        let name = shell.name();
        return Err(Error::Setup(format!("{package} has no launcher activity on {name}")));
    }
    Ok((app, permissions))
}

fn paths(list: &str) -> impl Iterator<Item = &str> {
    list.lines().filter_map(|line| line.trim().strip_prefix("package:"))
}
