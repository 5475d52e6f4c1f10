//! What a phone shows while the app is not running.

use reenact_ui::{Rect, Screen, View};

pub(crate) fn home_screen() -> Screen {
    let window = View::new("android.widget.FrameLayout", Rect::new(0, 0, 1080, 1920));
    Screen::new([window.package("com.android.launcher3")])
        .with_activity("com.android.launcher3.Launcher")
}
