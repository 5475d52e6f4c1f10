//! UI XML: every offer makes a step, and the screen reads back from its own XML.
#![no_main]

use reenact::ui::{Detail, Screen};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(screen) = Screen::parse(bytes) else { return };
    let _ = (screen.page_type(), screen.state(Detail::Text));
    screen.offers().iter().take(50).for_each(|offer| drop(screen.step(offer).locate(&screen)));
    let again = Screen::parse(screen.to_xml()).unwrap();
    assert_eq!(again.widgets().len(), screen.widgets().len());
});
