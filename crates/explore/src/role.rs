//! What a widget is for, as Android's conventions show it in any language.

use reenact_ui::{Flag, Screen, Widget};

use crate::lexicon::{Term, terms};

/// A longer label is a sentence, in which "more" or "back" is just a word.
const LONGEST_COMMAND: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// Opens the overflow menu or the navigation drawer.
    Menu,
    /// Agrees, allows, or goes on to the next page.
    Proceed,
    /// Sends a form: save, done, log in, search.
    Submit,
    /// Passes by an offer: skip, not now.
    Skip,
    /// Goes back, closes or refuses.
    Retreat,
    Other,
}

impl Role {
    pub(crate) fn of(screen: &Screen, widget: Widget<'_>) -> Self {
        let label = terms(widget.label());
        let said = if label.len() <= LONGEST_COMMAND { Self::said_by(&label) } else { Self::Other };
        let by_id = match widget.resource_id() {
            "android:id/button1" => Self::Proceed,
            "android:id/button2" | "android:id/home" | "android:id/up" => Self::Retreat,
            _ if widget.row().is_some() => Self::Other,
            _ => Self::said_by(terms(widget.id()).last_chunk::<1>().map_or(&[], |last| &last[..])),
        };
        let placed = Self::by_place(screen, widget);
        let known = [said, by_id, placed].into_iter().find(|role| *role != Self::Other);
        match known {
            _ if widget.is(Flag::Editable) || widget.is_list() => Self::Other,
            // The drawer's button is often left with the label of the arrow that it replaced.
            Some(Self::Retreat) if placed == Self::Menu => Self::Menu,
            _ if widget.id().starts_with("permission_allow") => Self::Proceed,
            _ if widget.id().starts_with("permission_deny") => Self::Retreat,
            known => known.unwrap_or(Self::Other),
        }
    }

    fn said_by(terms: &[Term]) -> Self {
        let means = |concepts: &[&str]| terms.iter().any(|t| concepts.iter().any(|c| t.means(c)));
        if means(&["skip"]) {
            Self::Skip
        } else if means(&["back", "cancel", "deny", "exit", "logout"]) {
            Self::Retreat
        } else if means(&["more", "menu"]) {
            Self::Menu
        } else if means(&["ok", "next", "allow"]) {
            Self::Proceed
        } else if means(&["done", "save", "login", "register", "calculate"]) {
            Self::Submit
        } else {
            Self::Other
        }
    }

    /// The toolbar makes its own buttons with no id: the overflow last, the arrow or drawer first.
    fn by_place(screen: &Screen, widget: Widget<'_>) -> Self {
        let (window, bounds) = (screen.bounds(), widget.bounds());
        let in_app_bar = bounds.bottom.saturating_sub(window.top) < window.height() / 5;
        if !widget.id().is_empty() || !in_app_bar || !widget.class().contains("Image") {
            return Self::Other;
        }
        let margin = window.width() / 20;
        if window.right.saturating_sub(bounds.right) < margin {
            Self::Menu
        } else if bounds.left.saturating_sub(window.left) < margin {
            let has_drawer = widget.ancestors().any(|a| a.class().ends_with("DrawerLayout"));
            if has_drawer { Self::Menu } else { Self::Retreat }
        } else {
            Self::Other
        }
    }
}
