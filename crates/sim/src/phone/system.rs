//! The commands for settings, properties and the display.

use reenact_device::Capability;
use reenact_ui::Rect;

use super::call::{Answer, Call, Failure};
use super::handset::Handset;
use super::{Fault, apps, timing};

/// The last row of pixels in a dump that is cut.
const CUT: i32 = 1790;

pub(super) fn getprop(handset: &Handset, arguments: &[&str]) -> Answer {
    let level = handset.api_level.to_string();
    let value = match *arguments {
        ["ro.build.version.sdk"] => &level,
        ["ro.build.version.release"] => handset.release(),
        ["ro.product.model"] => "Stand-in",
        ["dev.bootcomplete" | "sys.boot_completed"] => "1",
        // As on an emulator, its link to adb does not go through its radios.
        ["ro.kernel.qemu"] if handset.device.supports(Capability::Offline) => "1",
        [_] => "",
        _ => return Err(Failure::Unknown),
    };
    Ok(format!("{value}\n"))
}

pub(super) fn settings(handset: &mut Handset, arguments: &[&str]) -> Answer {
    let [verb, table @ ("system" | "global" | "secure"), name, ref value @ ..] = *arguments else {
        return Err(Failure::Unknown);
    };
    let key = format!("{table}/{name}");
    match (verb, value) {
        ("get", []) => return Ok(format!("{}\n", handset.setting(&key))),
        ("put", [value]) => handset.set(&key, value),
        ("delete", []) => handset.set(&key, "null"),
        _ => return Err(Failure::Unknown),
    }
    Ok(String::new())
}

pub(super) fn cmd(handset: &mut Handset, arguments: &[&str]) -> Answer {
    match *arguments {
        ["package", ref rest @ ..] => return apps::pm(handset, rest),
        ["activity", ref rest @ ..] if handset.api_level >= 26 => return apps::am(handset, rest),
        ["uimode", ..] if handset.api_level < 28 => return Err(Failure::Unknown),
        ["uimode", "night"] => {}
        ["uimode", "night", mode @ ("yes" | "no" | "auto")] => handset.set("uimode/night", mode),
        _ => return Err(Failure::Unknown),
    }
    Ok(format!("Night mode: {}\n", handset.setting("uimode/night")))
}

pub(super) fn svc(handset: &mut Handset, arguments: &[&str]) -> Answer {
    let [radio @ ("wifi" | "data"), state @ ("enable" | "disable")] = *arguments else {
        return Err(Failure::Unknown);
    };
    if handset.api_level < 26 {
        return Err(Failure::Exit(137, "Killed".to_owned()));
    }
    let key = if radio == "wifi" { "global/wifi_on".to_owned() } else { handset.data_key() };
    handset.set(&key, if state == "enable" { "1" } else { "0" });
    Ok(String::new())
}

pub(super) fn wm(handset: &mut Handset, arguments: &[&str]) -> Answer {
    match *arguments {
        ["size"] => return Ok("Physical size: 1080x1920\n".to_owned()),
        ["density"] => return Ok("Physical density: 420\n".to_owned()),
        ["dismiss-keyguard"] => handset.mend(Fault::Asleep),
        _ => return Err(Failure::Unknown),
    }
    Ok(String::new())
}

pub(super) fn screencap(call: &mut Call<'_>, arguments: &[&str]) -> Answer {
    let picture = call.handset().device.screenshot().ok().flatten();
    let picture = picture.ok_or_else(|| Failure::Exit(1, "Capturing failed.".to_owned()))?;
    match *arguments {
        ["-p"] => call.print(picture),
        ["-p", path] | [path] => call.write_file(path, picture),
        _ => return Err(Failure::Unknown),
    }
    Ok(String::new())
}

/// As on a phone, a failure exits 0 and leaves an older file in place.
pub(super) fn uiautomator(handset: &mut Handset, arguments: &[&str]) -> Answer {
    let path = match *arguments {
        ["dump"] => "/sdcard/window_dump.xml",
        ["dump", path] => path,
        _ => return Err(Failure::Unknown),
    };
    let ticks = handset.faults.contains(&Fault::Ticking);
    handset.spend(timing::DUMPER + if ticks { timing::NEVER_QUIET } else { timing::QUIET });
    if handset.fail_dump() {
        return Err(Failure::Exit(137, "Killed".to_owned()));
    }
    if ticks {
        return Err(Failure::Exit(0, "ERROR: could not get idle state.".to_owned()));
    }
    if handset.hang.is_some() {
        let error = "ERROR: null root node returned by UiTestAutomationBridge.";
        return Err(Failure::Exit(0, error.to_owned()));
    }
    let mut screen = handset.dump().to_dumped();
    // It leaves a locked rotation as it finds the display, not as it was set.
    if handset.setting("system/accelerometer_rotation") == "0" {
        handset.settings.insert("system/user_rotation".to_owned(), screen.rotation().to_string());
    }
    if handset.faults.contains(&Fault::CutDumps) {
        let display = Rect::new(0, 0, i32::MAX, CUT);
        screen = screen.map_bounds(|widget| {
            Some(widget.bounds().intersection(display))
                .filter(|it| !it.is_empty())
                .unwrap_or_default()
        });
    }
    let xml = screen.to_xml();
    let done = format!("UI hierchary dumped to: {path}\n");
    if path == "/dev/tty" {
        return Ok(xml + &done);
    }
    if !handset.faults.contains(&Fault::FullDisk) {
        handset.write_file(path, xml.into_bytes());
    }
    Ok(done)
}

impl Handset {
    pub(super) fn release(&self) -> &'static str {
        let releases =
            ["7.0", "7.1.2", "8.0.0", "8.1.0", "9", "10", "11", "12", "12", "13", "14", "15", "16"];
        releases[self.api_level as usize - 24]
    }

    /// Whether this dump is to fail.
    pub(super) fn fail_dump(&mut self) -> bool {
        self.faults.retain(|fault| *fault != Fault::FailedDumps(0));
        self.faults.iter_mut().any(|fault| {
            let Fault::FailedDumps(left) = fault else { return false };
            *left -= 1;
            true
        })
    }
}
