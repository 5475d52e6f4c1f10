//! Ctrl-C asks the work to stop, so that results are saved and the device is put back.

use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// `timeout` and CI runners signal the process and then its group. That is one request.
const ECHO: Duration = Duration::from_millis(300);

static REQUESTED: AtomicBool = AtomicBool::new(false);

/// From here on, the first Ctrl-C or termination signal only sets [`requested`].
pub(crate) fn catch() {
    static INSTALLED: Once = Once::new();
    INSTALLED.call_once(|| {
        // Without a handler the signal ends the program, and the next run restores the device.
        let mut first = Instant::now();
        let _ = ctrlc::set_handler(move || {
            if !REQUESTED.swap(true, Ordering::Relaxed) {
                first = Instant::now();
            } else if first.elapsed() > ECHO {
                #[expect(clippy::exit, reason = "a second Ctrl-C means now")]
                std::process::exit(130);
            }
        });
    });
}

pub(crate) fn requested() -> bool {
    REQUESTED.load(Ordering::Relaxed)
}

/// For work that goes on after a Ctrl-C has ended one part of it, such as a recording.
pub(crate) fn forget() {
    REQUESTED.store(false, Ordering::Relaxed);
}
