//! APKs and manifests given by the user.

use std::io::Write;
use std::path::{Path, PathBuf};

use reenact_device::adb::AdbDevice;
use reenact_device::appium::AppiumDevice;
use reenact_device::{Device, Error, Options};
use reenact_sim::demo::{Demo, PACKAGE};
use reenact_sim::phone::Phone;

use crate::support::{Bench, Route, on_both_routes};

on_both_routes!(an_apk_is_installed_with_its_splits);

fn apk(folder: &Path, name: &str, attributes: &str) -> PathBuf {
    let path = folder.join(name);
    let mut zip = zip::ZipWriter::new(std::fs::File::create(&path).expect("a file"));
    zip.start_file("AndroidManifest.xml", zip::write::SimpleFileOptions::default())
        .expect("an entry");
    let application = format!(r#"<application><activity name=".{name}"/></application>"#);
    write!(zip, r#"<manifest package="{PACKAGE}" {attributes}>{application}</manifest>"#)
        .expect("room");
    zip.finish().expect("room");
    path
}

fn an_apk_is_installed_with_its_splits(route: Route) {
    let folder = tempfile::tempdir().expect("a folder");
    let base = apk(folder.path(), "z.apk", "");
    apk(folder.path(), "a.apk", r#"split="maps""#);
    let bench = Bench::demo(route);
    let count = |command| bench.phone.scripts().concat().matches(command).count();

    assert_eq!(bench.open(&Options::new().with_apk(base)).app().package(), PACKAGE);
    assert_eq!((count("pm install -r"), count("pm install-write")), (1, 0));
    let activities =
        bench.open(&Options::new().with_apk(folder.path())).app().activities().to_vec();
    assert_eq!(activities, ["z", "a"].map(|name| format!("{PACKAGE}.{name}.apk")));
    assert_eq!((count("pm install-write"), count("pm install-commit")), (2, 1));
    assert_eq!((bench.phone.files(), bench.phone.rejected()), (Vec::new(), Vec::new()));
}

#[test]
fn appium_on_this_computer_installs_too() {
    let folder = tempfile::tempdir().unwrap();
    let phone = Phone::new(Demo::new()).start();
    let url = format!("http://127.0.0.1:{}", phone.listen_as_appium(0).unwrap());
    let device =
        AppiumDevice::open(&url, &Options::new().with_apk(apk(folder.path(), "z.apk", "")));
    assert_eq!(device.unwrap().app().activities(), [format!("{PACKAGE}.z.apk")]);
    assert_eq!(phone.rejected(), [""; 0]);
}

#[test]
fn what_cannot_be_installed_says_why_and_uninstalls_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let (base, split) =
        (apk(folder.path(), "z.apk", ""), apk(folder.path(), "a.apk", r#"split="a""#));
    let phone = Phone::new(Demo::new()).with_command(&["pm", "install"], |call| {
        call.print_error("Failure [INSTALL_FAILED_UPDATE_INCOMPATIBLE: signatures do not match]");
        1
    });
    let bench = Bench::new(Route::Direct, phone);
    for (options, words) in [
        (Options::new().with_apk(&base), "Uninstall the app first"),
        (Options::new().with_apk(&split), "give its base APK too"),
        (Options::new().with_apk(&base).with_apk(&base), "a second base APK"),
        (Options::new().with_apk(&base).with_package("org.other"), "not org.other"),
        (Options::new().with_package("a; reboot"), "is not a package"),
    ] {
        let opened = AdbDevice::open(bench.shell(), &options);
        assert!(matches!(&opened, Err(Error::Setup(why)) if why.contains(words)), "{opened:?}");
    }
    assert!(!bench.phone.scripts().concat().contains("uninstall"));
}

#[test]
fn an_app_for_too_old_an_android_gets_its_remedy() {
    let folder = tempfile::tempdir().unwrap();
    let phone = Phone::new(Demo::new()).with_command(&["pm", "install"], |call| {
        call.print_error(
            "Failure [INSTALL_FAILED_DEPRECATED_SDK_VERSION: App package must target]",
        );
        1
    });
    let (bench, old) = (Bench::new(Route::Direct, phone), apk(folder.path(), "z.apk", ""));
    let refusal = AdbDevice::open(bench.shell(), &Options::new().with_apk(old)).unwrap_err();
    assert!(refusal.to_string().contains("--bypass-low-target-sdk-block"));
}
