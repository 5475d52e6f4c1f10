//! A manifest as text, in binary or in an APK.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = reenact::ui::manifest::Manifest::parse(bytes);
});
