//! Whether two reports are of one bug.

use crate::{Crash, names};

fn places(crash: &Crash) -> Vec<(&str, &str)> {
    let mut frames = crash.app_frames(None);
    if frames.is_empty() {
        frames = crash.frames.iter().take(3).collect();
    }
    frames.iter().map(|frame| (names::outer(&frame.class), names::method(&frame.method))).collect()
}

pub(crate) fn signature(crash: &Crash) -> String {
    let root = crash.exceptions.last().map_or("", |root| &root.class);
    let places =
        places(crash).into_iter().take(3).map(|(class, method)| format!(" {class}.{method}"));
    root.to_owned() + &places.collect::<String>()
}

pub(crate) fn is_same(a: &Crash, b: &Crash) -> bool {
    a.exceptions.last().map(|root| &root.class) == b.exceptions.last().map(|root| &root.class)
        && places(a).iter().zip(&places(b)).all(|(a, b)| a == b)
}
