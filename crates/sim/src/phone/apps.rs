//! The commands that start, stop, install and list apps.

use reenact_device::{Capability, Input};

use super::call::{Answer, Failure};
use super::handset::{Handset, Life, PERMISSION};
use super::{Fault, apk, profiler, toybox};

const SCAN_FILE: &str = "android.intent.action.MEDIA_SCANNER_SCAN_FILE";
const CLEAR_TASK: u32 = 0x8000;
const OTHER_PACKAGES: [&str; 3] = ["android", "com.android.launcher3", "com.android.systemui"];

pub(super) fn am(handset: &mut Handset, arguments: &[&str]) -> Answer {
    match *arguments {
        ["start" | "start-activity", ref intent @ ..] => return start(handset, intent),
        ["profile", ref rest @ ..] => return profiler::am_profile(handset, rest),
        ["force-stop", package] if package == handset.package() => handset.leave(Life::Stopped),
        ["kill", _] if !handset.device.supports(Capability::ProcessDeath) => {
            let denial =
                "java.lang.SecurityException: Permission Denial: killBackgroundProcesses()";
            return Err(Failure::Exit(255, denial.to_owned()));
        }
        ["kill", package] if package == handset.package() => {
            if handset.life == Life::Away(Input::Background) {
                handset.life = Life::Away(Input::ProcessDeath);
            }
        }
        ["crash", package] if package == handset.package() && handset.api_level >= 26 => {
            handset.log_lines(
                "android.app.RemoteServiceException: shell-induced crash\n\
                 \tat android.app.ActivityThread$H.handleMessage(ActivityThread.java:2054)",
            );
            handset.leave(Life::Stopped);
        }
        ["force-stop" | "kill", _] | ["broadcast", "-a", SCAN_FILE, "-d", _] => {}
        _ => return Err(Failure::Unknown),
    }
    Ok(String::new())
}

fn start(handset: &mut Handset, intent: &[&str]) -> Answer {
    let (mut component, mut url, mut package) = (None, None, None);
    let mut words = intent.iter().copied();
    while let Some(word) = words.next() {
        match word {
            "-W" => {}
            "-S" => handset.leave(Life::Stopped),
            "--start-profiler" => handset.start_profiler(words.next().ok_or(Failure::Unknown)?)?,
            "--streaming" if handset.can_stream() => {}
            "-n" => component = words.next(),
            "-d" => url = words.next(),
            "-p" => package = words.next(),
            "-f" => {
                let flags = words.next().and_then(|flags| flags.strip_prefix("0x"));
                let flags = flags.and_then(|flags| u32::from_str_radix(flags, 16).ok());
                if flags.ok_or(Failure::Unknown)? & CLEAR_TASK != 0 {
                    handset.leftover = None;
                }
            }
            "-a" | "-c" => _ = words.next(),
            _ if word.starts_with('-') => return Err(Failure::Unknown),
            _ if word.contains('/') => component = Some(word),
            _ => package = Some(word),
        }
    }
    let launcher = handset.launcher();
    let opening = format!("Starting: Intent {{ {} }}\n", intent.join(" "));
    let own_package = package.is_none_or(|package| package == handset.package());
    let error = match (component, url) {
        (Some(component), _) if full(component) == full(&launcher) => {
            handset.launch();
            None
        }
        (Some(component), _) => {
            Some(format!("Error type 3\nError: Activity class {{{component}}} does not exist."))
        }
        (None, Some(url)) if own_package && opens(handset, url) => {
            handset.launch();
            handset.perform(&Input::OpenLink(url.to_owned()));
            None
        }
        (None, _) => Some("Error: Activity not started, unable to resolve Intent".to_owned()),
    };
    match error {
        None => {
            Ok(format!("{opening}Status: ok\nActivity: {launcher}\nTotalTime: 412\nComplete\n"))
        }
        Some(error) if handset.api_level < 33 => Ok(format!("{opening}{error}\n")),
        Some(error) => Err(Failure::Exit(1, error)),
    }
}

fn opens(handset: &Handset, url: &str) -> bool {
    let Some([scheme, host, _]) = apk::url_parts(url) else { return false };
    let mut links = handset.device.app().links().iter().filter_map(|link| apk::url_parts(link));
    links.any(|link| link[..2] == [scheme, host])
}

fn full(component: &str) -> String {
    let package = component.split('/').next().unwrap_or_default();
    component.replace("/.", &format!("/{package}."))
}

pub(super) fn monkey(handset: &mut Handset, arguments: &[&str]) -> Answer {
    if arguments != ["-p", handset.package(), "-c", "android.intent.category.LAUNCHER", "1"] {
        return Err(Failure::Unknown);
    }
    handset.launch();
    if handset.faults.contains(&Fault::SlowLaunch) {
        handset.starting = 3;
    }
    Ok("Events injected: 1\n".to_owned())
}

pub(super) fn pidof(handset: &Handset, arguments: &[&str]) -> Answer {
    let alive = matches!(handset.life, Life::Front | Life::Away(Input::Background));
    toybox::verdict(alive && arguments == [handset.package()]).map(|_| "4211\n".to_owned())
}

pub(super) fn pm(handset: &mut Handset, arguments: &[&str]) -> Answer {
    let own = handset.package().to_owned();
    let is_apk = |path: &str| handset.files.get(path).is_some_and(|it| it.starts_with(b"PK"));
    let has_permission = handset.settings.contains_key("permission/granted");
    Ok(match *arguments {
        ["list", "packages", ref filter @ ..] => {
            let all = OTHER_PACKAGES.into_iter().chain([own.as_str()]);
            let listed = all.filter(|name| filter.iter().all(|part| name.contains(part)));
            listed.flat_map(|name| ["package:", name, "\n"]).collect()
        }
        ["path", package] if package == own => format!("package:{}\n", handset.apk_path()),
        ["path", _] => return toybox::verdict(false),
        ["resolve-activity", "--brief", .., package] if package == own => {
            format!(
                "priority=0 preferredOrder=0 match=0x108000 isDefault=false\n{}\n",
                handset.launcher()
            )
        }
        ["resolve-activity", "--brief", ..] => "No activity found\n".to_owned(),
        ["clear", package] if package == own => {
            handset.leave(Life::Stopped);
            handset.leftover = None;
            handset.grant(true);
            "Success\n".to_owned()
        }
        ["clear", _] => return Err(Failure::Exit(1, "Failed".to_owned())),
        [verb @ ("grant" | "revoke"), package, PERMISSION] if package == own && has_permission => {
            handset.grant(verb == "grant");
            String::new()
        }
        ["grant" | "revoke", _, name] => {
            let denial =
                format!("java.lang.SecurityException: {name} is not a changeable permission type");
            return Err(Failure::Exit(255, denial));
        }
        ["install-create", ..] => "Success: created install session [1234]\n".to_owned(),
        ["install-write", "-S", size, "1234", _, path] if is_apk(path) => {
            format!("Success: streamed {size} bytes\n")
        }
        ["install-commit" | "install-abandon", "1234"] => "Success\n".to_owned(),
        ["install", .., path] if is_apk(path) => "Success\n".to_owned(),
        ["install" | "install-write", ..] => {
            return Err(Failure::Exit(1, "Failure [INSTALL_PARSE_FAILED_NOT_APK]".to_owned()));
        }
        _ => return Err(Failure::Unknown),
    })
}

impl Handset {
    /// The launcher's component, in short form.
    pub(super) fn launcher(&self) -> String {
        component(self.package(), self.device.app().launcher().unwrap_or(".MainActivity"))
    }

    pub(super) fn apk_path(&self) -> String {
        format!("/data/app/~~5dQ==/{}-Xw==/base.apk", self.package())
    }

    /// Revoking a permission ends the app's process.
    fn grant(&mut self, granted: bool) {
        let Some(state) = self.settings.get_mut("permission/granted") else { return };
        let was_granted = std::mem::replace(state, granted.to_string()) == "true";
        if was_granted && !granted && matches!(self.life, Life::Front | Life::Away(_)) {
            self.leave(Life::Away(Input::DenyPermissions));
        }
    }
}

/// As Android abbreviates it: `org.example/.Main`.
pub(super) fn component(package: &str, class: &str) -> String {
    let short = class.strip_prefix(package).filter(|rest| rest.starts_with('.'));
    format!("{package}/{}", short.unwrap_or(class))
}
