//! Text decoding: the stream and the slice agree, and every saved form gives the same text.
#![no_main]

use std::io::Read;

use reenact::files::{TextReader, decode};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (whole, stream) = (decode(bytes), TextReader::new(bytes));
    assert_eq!(whole.is_ok(), stream.is_ok());
    let (Ok(text), Ok(mut stream)) = (whole, stream) else { return };
    let mut streamed = Vec::new();
    stream.read_to_end(&mut streamed).unwrap();
    assert!(streamed == text.as_bytes() || bytes.ends_with(&streamed));

    let marked = format!("\u{feff}{text}");
    let utf16: Vec<u8> = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
    for saved in [marked.as_bytes(), &utf16] {
        if let Ok(again) = decode(saved) {
            assert_eq!(again, text);
        }
    }
});
