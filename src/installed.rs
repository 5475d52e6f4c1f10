//! Read the code of an app that is installed on a phone, and the phone's language.

use reenact_apk::{Apk, Reader};
use reenact_device::{Device, Error};

/// Splits for a processor or a screen's density hold no code and no labels, and may be large.
const IDLE_SPLITS: [&str; 3] = ["config.arm", "config.x86", "dpi.apk"];

/// Copies the app's APKs from the phone and reads them. `None` where the device is not on adb.
pub fn read(device: &dyn Device, reader: &Reader) -> Result<Option<Apk>, Error> {
    let Some(shell) = device.shell() else { return Ok(None) };
    let unwritable = |error| Error::Setup(format!("cannot keep a copy of the APK: {error}"));
    let folder = tempfile::tempdir().map_err(unwritable)?;
    let listed = shell.run(&["pm", "path", device.app().package()])?.text();
    let paths = listed.lines().filter_map(|line| line.trim().strip_prefix("package:"));
    let is_idle = |path: &str| {
        let name = path.rsplit('/').next().unwrap_or(path);
        name.starts_with("split_") && IDLE_SPLITS.iter().any(|part| name.contains(part))
    };
    for (number, path) in paths.filter(|path| !is_idle(path)).enumerate() {
        let copy = std::fs::File::create(folder.path().join(format!("{number}.apk")));
        shell.pull(path, copy.map_err(unwritable)?)?;
    }
    let unreadable = |error| Error::Refused(format!("the installed APK cannot be read: {error}"));
    reader.open([folder.path()]).map(Some).map_err(unreadable)
}

/// The device's language, as in `de-DE`, where it tells it.
pub fn locale(device: &dyn Device) -> Option<String> {
    if let Some(chosen) = device.locale() {
        return Some(chosen.to_owned());
    }
    let shell = device.shell()?;
    // The first is set only once the owner has chosen a language.
    ["persist.sys.locale", "ro.product.locale"].into_iter().find_map(|property| {
        let value = shell.run(&["getprop", property]).ok()?.text();
        Some(value.trim().to_owned()).filter(|value| !value.is_empty())
    })
}
