//! Answers, keys and responses, as CSV or as a page's or Label Studio's JSON.
#![no_main]

use reenact::crowd::review::{Key, Responses};
use reenact::crowd::{Answers, Columns, Method, read_labels};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(answers) = Answers::from_csv(bytes) {
        answers.aggregate(Method::default()).write_csv(&mut std::io::sink()).unwrap();
    }
    let _ = (Key::parse(bytes), read_labels(bytes, &Columns::new()));
    let _ = Responses::new().read(bytes, "answers", &Columns::new());
});
