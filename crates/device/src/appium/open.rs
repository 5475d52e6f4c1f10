//! Opening a session, and finding the app in it.

use serde_json::json;

use super::AppiumDevice;
use super::capabilities::Capabilities;
use super::session::{Session, optional};
use super::settings::{self, Settings};
use crate::android::package::Package;
use crate::android::target::Target;
use crate::android::{is_name, overlay};
use crate::{Error, Options};

impl AppiumDevice {
    /// Opens a session at this URL and finds the app, which is not started until
    /// [`restart`](crate::Device::restart).
    ///
    /// An APK is installed only through a server on this computer. For any other, the capability
    /// `appium:app` names the app as that server knows it.
    pub fn open(url: &str, options: &Options) -> Result<Self, Error> {
        let mut target = Target::read(options)?;
        let capabilities = Capabilities::read(options)?;
        let named = capabilities.text("appium:appPackage").filter(|package| is_name(package));
        target.package = target.package.or(named.map(str::to_owned));
        let installs = !target.apks.is_empty() && capabilities.text("appium:app").is_none();
        // The driver wants a package that it is given to be installed already.
        let package = target.package.as_deref().filter(|_| !installs);
        let mut session = Session::open(url, &capabilities, package, options)?;
        let name = session.endpoint.name.clone();
        if installs && session.endpoint.is_local {
            install(&mut session, &target)?;
        }
        unlock(&session)?;
        let installed = session.granted("appPackage").filter(|package| is_name(package));
        target.package = target.package.or(installed.map(str::to_owned));
        let package = find_package(&session, &target)?;
        let dump = session.shell("dumpsys", &["package", &package])?;
        let app =
            target.app(&package, None, dump.as_deref().map(Package::parse).unwrap_or_default());
        optional(session.log())?.ok_or_else(|| {
            Error::Unavailable(format!("{name} gives no logcat, so no crash could be seen there"))
        })?;
        let requested = settings::permissions(&session, &package, "requested")?.unwrap_or_default();
        Ok(Self {
            clear_data: (options.consent)(&name, &app),
            grants: if options.grant_permissions { requested } else { Vec::new() },
            keep_keyboard: options.keep_keyboard,
            settings: Settings::read(&session, &package)?,
            has_shell: dump.is_some(),
            changed: Default::default(),
            unread_log: Vec::new(),
            crashed: false,
            glitches: 0,
            ended: None,
            session,
            app,
        })
    }
}

fn install(session: &mut Session, target: &Target) -> Result<(), Error> {
    let paths = target.apks.iter().map(|path| std::path::absolute(path).unwrap_or(path.clone()));
    let paths: Vec<_> = paths.map(|path| path.display().to_string()).collect();
    let usual = session.timeout;
    session.timeout = usual * 10;
    let options = json!({"allowTestPackages": true, "timeout": session.timeout.as_millis() as u64});
    let installed = match &paths[..] {
        [path] => {
            let mut arguments = options;
            arguments["appPath"] = json!(path);
            session.mobile("installApp", arguments)
        }
        _ => session.mobile("installMultipleApks", json!({"apks": paths, "options": options})),
    };
    session.timeout = usual;
    installed.map(drop).map_err(|error| match error.is_recoverable() {
        true => Error::Setup(format!("cannot install {}: {error}", paths[0])),
        false => error,
    })
}

/// Swipes the lock screen away. One with a PIN stays.
pub(super) fn unlock(session: &Session) -> Result<(), Error> {
    let is_locked = || Ok(optional(session.mobile("isLocked", json!({})))? == Some(json!(true)));
    if is_locked()? {
        optional(session.mobile("unlock", json!({})))?;
        if is_locked()? {
            return Err(overlay::locked(&session.endpoint.name));
        }
    }
    Ok(())
}

fn find_package(session: &Session, target: &Target) -> Result<String, Error> {
    let name = &session.endpoint.name;
    let listed = optional(session.mobile("listApps", json!({})))?.unwrap_or_default();
    if let Some(apps) = listed.as_object().filter(|apps| !apps.is_empty()) {
        return target.choose(&apps.keys().map(String::as_str).collect::<Vec<_>>(), name);
    }
    // Older drivers cannot list, and some cannot say at all.
    let guesses = target.guesses();
    let mut installed = Vec::new();
    for guess in &guesses {
        match optional(session.mobile("isAppInstalled", json!({"appId": guess})))? {
            Some(answer) => installed.extend((answer == true).then_some(guess.as_str())),
            None => return Ok(guess.clone()),
        }
    }
    target.choose(&installed, name)
}
