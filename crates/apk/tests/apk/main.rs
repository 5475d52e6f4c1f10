//! The tests of `reenact-apk`. Those named `atlas_…` need the app of `tests/app`, built in `ATLAS`.

mod damage;
mod dexdump;
mod explain;
mod fixtures;
mod reading;

use std::path::PathBuf;

/// A file or a folder that `tests/app/build.sh` made.
fn built(name: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("ATLAS").expect("ATLAS names the built app's folder")).join(name)
}

/// A crash whose only frame of the app is this one.
fn crash_at(class: &str, method: &str, line: u32) -> reenact_crash::Crash {
    let trace = format!(
        "java.lang.IllegalStateException\n\tat {class}.{method}(SourceFile:{line})\n\
         \tat android.os.Looper.loop(Looper.java:1)\n"
    );
    reenact_crash::parse(&trace).unwrap().remove(0)
}
