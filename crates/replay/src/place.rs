use reenact_device::App;
use reenact_ui::Screen;

/// Whose screen it is. A phone may be someone's own, so a search acts only where it is invited.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Place {
    /// The app under test.
    App,
    /// The system's question about a permission.
    PermissionPrompt,
    /// Another app, the launcher or the system.
    Outside,
}

impl Place {
    /// Where `screen` is, for a device that drives `app`.
    pub fn of(screen: &Screen, app: &App) -> Self {
        let activity = screen.activity().unwrap_or_default();
        let Some(package) = screen.package() else {
            // Nothing is drawn yet, so there is nothing to touch either.
            let own = activity.is_empty()
                || activity.starts_with(app.package())
                || app.activities().iter().any(|own| own == activity);
            return if own { Self::App } else { Self::Outside };
        };
        // The same packages also install apps and manage every app's permissions.
        let controller = ["permissioncontroller", "packageinstaller", "lbe.security"];
        let asks = || {
            activity.contains("GrantPermissions")
                || activity.contains("ReviewPermissions")
                || screen.widgets().any(|widget| widget.id().starts_with("permission_allow"))
        };
        if package == app.package() {
            Self::App
        } else if controller.iter().any(|name| package.contains(name)) && asks() {
            Self::PermissionPrompt
        } else {
            Self::Outside
        }
    }
}
