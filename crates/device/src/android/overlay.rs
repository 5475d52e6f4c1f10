//! The system's own windows, where they come between the app and the finger.

use reenact_ui::{Point, Screen};

/// The button that sends away a "has stopped" or "isn't responding" dialog most gently.
pub(crate) fn error_dialog_button(screen: &Screen) -> Option<Point> {
    // Android 7 offers only to open the app again, which is not ours to do.
    ["android:id/aerr_wait", "android:id/aerr_close"].iter().find_map(|id| {
        let button = screen.widgets().find(|widget| widget.resource_id() == *id)?;
        Some(button.bounds().centre())
    })
}

pub(crate) fn is_lock_screen(screen: &Screen) -> bool {
    let has = |starts: &[&str]| {
        let mut ids = screen
            .widgets()
            .filter_map(|it| it.resource_id().strip_prefix("com.android.systemui:id/"));
        ids.any(|id| starts.iter().any(|start| id.starts_with(start)))
    };
    // The notification shade shares its window with the lock screen.
    has(&["keyguard"]) && !has(&["quick_qs_panel", "quick_settings_panel", "qs_panel"])
}

pub(crate) fn is_permission_dialog(screen: &Screen) -> bool {
    let package = screen.package().unwrap_or_default();
    ["permissioncontroller", "packageinstaller", "lbe.security"]
        .iter()
        .any(|it| package.contains(it))
}

pub(crate) fn locked(name: &str) -> crate::Error {
    crate::Error::Unavailable(format!(
        "{name} is locked. Unlock it, and switch on “Stay awake” in its developer options"
    ))
}
