//! Method traces: a caller precedes its calls, and the profile survives being stored.
#![no_main]

use reenact::profile::{Profile, Reader};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(profile) = Reader::new().read(bytes) else { return };
    assert!(profile.calls().all(|call| call.caller().is_none_or(|it| it.index() < call.index())));
    assert_eq!(Profile::from_bytes(&profile.to_bytes()).unwrap(), profile);
});
