//! How well an action on a screen fits a hint.

use std::cell::OnceCell;

use reenact_crash::Trigger;
use reenact_ui::{Action, Flag, Key, PageType, Screen, Widget};

use super::{ActionHint, Wording};
use crate::goal::simple_name;
use crate::lexicon::{Term, agreement, terms, widget_agreement, widget_terms};
use crate::role::Role;
use crate::snapshot::is_option;

/// The right action on another kind of widget. Apps wrap and forward, so it is not ruled out.
const WRONG_WIDGET: f64 = 0.075;
/// A tap that leaves the page, for the Back key.
const LIKE_BACK: f64 = 0.25;
/// A hint that names a widget but no action means a tap, most of the time.
const UNSAID_ACTION: f64 = 0.9;
/// Like words for a literal label. Code may have changed or extended it.
const OTHER_WORDS: f64 = 0.4;
/// A label that is only a part of a person's words.
const AMONG_WORDS: f64 = 0.85;
/// An action that fits a waypoint less than this is another.
pub(crate) const LEAST_FIT: f64 = 0.5;

/// An action on a screen, to be compared with hints.
pub(crate) struct Subject<'a> {
    screen: &'a Screen,
    page_type: PageType,
    action: &'a Action,
    widget: Option<Widget<'a>>,
    words: OnceCell<[Vec<Term>; 3]>,
}

impl<'a> Subject<'a> {
    pub(crate) fn new(
        screen: &'a Screen,
        page_type: PageType,
        action: &'a Action,
        widget: Option<Widget<'a>>,
    ) -> Self {
        Self { screen, page_type, action, widget, words: OnceCell::new() }
    }

    /// From 0, where a part of the hint is contradicted, to 1, where every part holds.
    pub(crate) fn fit(&self, hint: &ActionHint) -> f64 {
        if !hint.page.is_empty() && !shows(self.screen, &hint.page) {
            return 0.0;
        }
        let by_action = match (&hint.action, hint.kind) {
            (Some(action), _) if !is_same_kind(action, self.action) => return 0.0,
            (_, Some(kind)) => self.fit_of_kind(kind),
            (None, None) if *self.action != Action::Tap => UNSAID_ACTION,
            _ => 1.0,
        };
        if by_action > 0.0 && hint.names_widget() {
            by_action * self.widget.map_or(0.0, |widget| self.fit_of_name(hint, widget))
        } else {
            by_action
        }
    }

    fn fit_of_name(&self, hint: &ActionHint, widget: Widget<'_>) -> f64 {
        let list = widget.row().and_then(Widget::parent);
        // A tap on a list is meant for one of its rows.
        let itself = Some(widget)
            .filter(|it| !it.is_list() || !matches!(self.action, Action::Tap | Action::LongPress));
        if !hint.id.is_empty() && [itself, list].iter().flatten().any(|w| w.id() == hint.id) {
            return 1.0;
        }
        let fit = |(label, words): &(String, Vec<Term>)| {
            if !label.is_empty() && label.to_lowercase() == widget.label().to_lowercase() {
                return 1.0;
            }
            let said = self.words.get_or_init(|| widget_terms(widget));
            let named = widget_agreement(words, said);
            match hint.wording {
                Wording::Literal => named * OTHER_WORDS,
                Wording::Named => named,
                Wording::Loose => {
                    // A dialog's title names its field.
                    let is_asked = self.page_type == PageType::Dialog && widget.is(Flag::Editable);
                    let title = terms(self.screen.title().filter(|_| is_asked).unwrap_or_default());
                    let among = agreement(&said[0], words).max(agreement(&title, words));
                    named.max(agreement(words, &title)).max(AMONG_WORDS * among)
                }
            }
        };
        hint.labels.iter().map(fit).fold(0.0, f64::max)
    }

    fn fit_of_kind(&self, kind: Trigger) -> f64 {
        let Some(widget) = self.widget else {
            let key = match kind {
                Trigger::Back => Key::BACK,
                Trigger::EditorAction => Key::ENTER,
                Trigger::MenuOpen => Key::MENU,
                Trigger::Key => return f64::from(matches!(self.action, Action::Key { .. })),
                _ => return 0.0,
            };
            return f64::from(*self.action == Action::Key { key });
        };
        let on = |right: bool| if right { 1.0 } else { WRONG_WIDGET };
        let near = |words: &[&str]| {
            let mut around = std::iter::once(widget).chain(widget.ancestors().take(4));
            around.any(|w| words.iter().any(|word| w.id().to_lowercase().contains(word)))
        };
        let in_dialog = self.page_type == PageType::Dialog;
        let role = || Role::of(self.screen, widget);
        match (kind, self.action) {
            (Trigger::Click | Trigger::Touch, Action::Tap)
            | (Trigger::LongClick, Action::LongPress)
            | (Trigger::TextChange, Action::Type { .. })
            | (Trigger::Scroll | Trigger::Swipe, Action::Scroll { .. })
            | (Trigger::Swipe, Action::Swipe { .. } | Action::Slide { .. }) => 1.0,
            (Trigger::MenuItem, Action::Tap) => {
                on(self.page_type == PageType::Menu || near(&["toolbar", "action", "menu", "nav"]))
            }
            (Trigger::MenuOpen, Action::Tap) => on(role() == Role::Menu),
            (Trigger::Preference, Action::Tap) => on(is_option(widget) || in_dialog),
            (Trigger::DialogButton, Action::Tap) => on(in_dialog),
            (Trigger::ListRow, Action::Tap) => on(widget.row().is_some()),
            (Trigger::Toggle, Action::Tap) => on(widget.subtree().any(|w| w.is(Flag::Checkable))),
            (Trigger::Tab, Action::Tap) => on(near(&["tab", "nav"])),
            (Trigger::Back, Action::Tap) if role() == Role::Retreat => LIKE_BACK,
            (Trigger::MenuOpen, Action::LongPress)
            | (Trigger::Touch | Trigger::Tab, Action::Scroll { .. } | Action::LongPress)
            | (Trigger::TextChange | Trigger::EditorAction, Action::Tap) => WRONG_WIDGET,
            _ => 0.0,
        }
    }
}

impl ActionHint {
    pub(crate) fn names_widget(&self) -> bool {
        !self.id.is_empty() || !self.labels.is_empty()
    }

    /// Whether it says more than the page.
    pub(crate) fn names_action(&self) -> bool {
        self.names_widget() || self.action.is_some() || self.kind.is_some()
    }
}

/// Any typing fits a hint to type, and any turn a hint to rotate.
fn is_same_kind(hinted: &Action, action: &Action) -> bool {
    match hinted {
        Action::Type { .. } | Action::Rotate { .. } | Action::DarkMode { .. } => {
            std::mem::discriminant(hinted) == std::mem::discriminant(action)
        }
        _ => hinted == action,
    }
}

/// Whether the page is the screen's activity, or one of its fragments.
pub(crate) fn shows(screen: &Screen, page: &str) -> bool {
    screen.activity().is_some_and(|activity| activity == page || simple_name(activity) == page)
        || screen.fragments().iter().any(|shown| simple_name(shown) == simple_name(page))
}
