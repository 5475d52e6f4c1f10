//! Which fields hold passwords, and what of them must be hidden.

use std::collections::{BTreeMap, BTreeSet};

use reenact_ui::{Flag, Screen, Widget};

use super::capture::Capture;
use crate::Secrets;

pub(super) struct Passwords {
    /// A field stays a password field when "show password" takes its flag away.
    fields: BTreeSet<String>,
    /// What those fields showed.
    pub(super) shown: Secrets,
}

impl Passwords {
    pub(super) fn find(capture: &Capture) -> Self {
        let mut fields = BTreeSet::new();
        for look in &capture.looks {
            let seen = capture.keyboards.partition_point(|it| it.0 <= look.answered_us);
            let keyboard = capture.keyboards[..seen].last().and_then(|it| it.1);
            // The keyboard may have moved on to the next field since the dump.
            let asked_for =
                keyboard.is_some_and(|it| it.for_password) && !has_flagged(&look.screen);
            let is_one = |it: &Widget<'_>| {
                it.is(Flag::Password) || asked_for && it.is(Flag::Focused) && it.is(Flag::Editable)
            };
            fields
                .extend(look.screen.widgets().filter(is_one).map(|it| identity(&look.screen, it)));
        }
        let (mut prompts, mut values) = (BTreeMap::new(), BTreeSet::new());
        for screen in capture.looks.iter().map(|look| &look.screen) {
            for field in
                screen.widgets().filter(|it| it.is(Flag::Editable) || it.is(Flag::Password))
            {
                let (name, text) = (identity(screen, field), field.text());
                // Older dumps have no hints, and give an empty field's hint as its text.
                let may_prompt =
                    field.hint().is_empty() && field.is(Flag::Password) && !text.contains('•');
                let prompt =
                    *prompts.entry(name.clone()).or_insert(if may_prompt { text } else { "" });
                if fields.contains(&name) && ![field.hint(), prompt, ""].contains(&text) {
                    values.insert(text);
                }
            }
        }
        let shown = (0..)
            .zip(values)
            .fold(Secrets::new(), |all, (it, value): (u32, _)| all.with(it.to_string(), value));
        Self { fields, shown }
    }

    pub(super) fn holds_one(&self, screen: &Screen, field: Widget<'_>) -> bool {
        field.is(Flag::Password)
            || field.is(Flag::Editable) && self.fields.contains(&identity(screen, field))
    }

    pub(super) fn are_on(&self, screen: &Screen) -> bool {
        screen.widgets().any(|widget| self.holds_one(screen, widget))
    }

    pub(super) fn hidden(&self, screen: &Screen) -> Screen {
        self.shown.hide_on(screen).unwrap_or_else(|| screen.clone())
    }
}

fn has_flagged(screen: &Screen) -> bool {
    screen.widgets().any(|widget| widget.is(Flag::Password))
}

/// The same for a field on each look at its screen.
pub(super) fn identity(screen: &Screen, field: Widget<'_>) -> String {
    let activity = screen.activity().unwrap_or_default();
    let is_twin = |it: &Widget<'_>| {
        it.is(Flag::Editable) && (it.id(), it.hint()) == (field.id(), field.hint())
    };
    let place = screen.widgets().take(field.index()).filter(is_twin).count();
    format!("{activity} {} {} {place}", field.id(), field.hint())
}
