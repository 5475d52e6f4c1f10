//! What works on a device, what does not, and the remedy.

use super::device::{NO_INPUT, picture};
use super::log::Log;
use super::open::{Claim, Facts, recover};
use super::settings::{NIGHT, ROTATION, Settings, WIFI};
use super::{Shell, look};
use crate::{Error, Finding};

/// Tries each thing that driving an app needs, without touching any app.
///
/// It also puts back the settings that a killed run left changed.
pub fn diagnose(shell: &Shell) -> Result<Vec<Finding>, Error> {
    let _claim = Claim::take(shell)?;
    let facts = Facts::read(shell)?;
    let [model, release] =
        shell.batch(["getprop ro.product.model", "getprop ro.build.version.release"])?;
    let (model, release) = (model.value().unwrap_or("A device"), release.value().unwrap_or("?"));
    let about = format!("{model}, Android {release} (API {})", facts.api_level);
    let mut findings = vec![Finding::works("device", about)];
    if recover(shell, &facts)? {
        findings.push(Finding::works("settings", "put back after a run that was killed"));
    }
    if look::is_locked(shell)? {
        look::unlock(shell)?;
    }
    findings.push(if look::is_locked(shell)? {
        Finding::fails("unlocked", "the screen is locked")
            .with_remedy("Unlock it, and switch on “Stay awake” in its developer options")
    } else {
        Finding::works("unlocked", "the screen is on")
    });
    findings.extend([screen(shell)?, input(shell)?, crashes(shell, &facts)?]);

    let settings = Settings::read(shell, facts.api_level)?;
    let (no_offline, get_offline) = match facts.wireless {
        true => ("it would cut this wireless adb link", "Connect it by USB"),
        false => ("its network cannot be switched", "Use Android 8 or later"),
    };
    let pictured = picture(shell)?.is_some();
    findings.extend([
        Finding::offered(
            "screenshots",
            pictured,
            "no picture came",
            "Leave apps that forbid screenshots",
        ),
        Finding::offered(
            "rotation",
            settings.knows(ROTATION),
            "`settings` does not answer",
            NO_INPUT,
        ),
        Finding::offered(
            "dark theme",
            settings.knows(NIGHT),
            "it has none",
            "Use Android 10 or later",
        ),
        Finding::offered(
            "offline",
            settings.knows(WIFI) && !facts.wireless,
            no_offline,
            get_offline,
        ),
        Finding::offered("process death", facts.kills, "`am kill` is refused", NO_INPUT),
    ]);
    Ok(findings)
}

fn screen(shell: &Shell) -> Result<Finding, Error> {
    let started = std::time::Instant::now();
    let [dump, _] = shell.batch([look::DUMP, &format!("rm -f {}", look::DUMP_FILE)])?;
    Ok(match look::hierarchy(shell, &dump) {
        Ok(screen) => {
            let (count, seconds) = (screen.widgets().len(), started.elapsed().as_secs_f64());
            Finding::works("screen", format!("read {count} widgets in {seconds:.1} s"))
        }
        Err(problem) => {
            Finding::fails("screen", problem).with_remedy("Go to the home screen and try again")
        }
    })
}

fn input(shell: &Shell) -> Result<Finding, Error> {
    // Key 0 is the unknown key, which apps ignore.
    let output = shell.run(&["input", "keyevent", "0"])?;
    Ok(match output.status() {
        0 => Finding::works("input", "taps, keys and printable ASCII text"),
        _ => Finding::fails("input", output.said()).with_remedy(NO_INPUT),
    })
}

fn crashes(shell: &Shell, facts: &Facts) -> Result<Finding, Error> {
    Ok(match Log::open(shell, "android") {
        Ok(_) if facts.api_level < 26 => {
            Finding::lacks("crashes", "a crash that the app's own handler swallows is not logged")
                .with_remedy("Use Android 8 or later")
        }
        Ok(_) => Finding::works("crashes", "the log can be read"),
        Err(Error::Unavailable(problem)) => Finding::fails("crashes", problem)
            .with_remedy("Set “Logger buffer sizes” in the developer options to 256K or more"),
        Err(lost) => return Err(lost),
    })
}
