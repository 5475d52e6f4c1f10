//! What a burst of keys typed, read from the fields before and after it.

use reenact_ui::{Action, Flag, Screen, Widget, words};

use super::privacy::{Passwords, identity};

/// Keys with no other gesture between them.
pub(super) struct Burst<'a> {
    pub(super) before: &'a Screen,
    /// The screens seen from its first key up to the next gesture, in order.
    pub(super) during: Vec<&'a Screen>,
    /// The screen after that gesture, where none of the others shows the last key.
    pub(super) later: Option<&'a Screen>,
    /// The [identity] of the field that was tapped last.
    pub(super) tapped: Option<String>,
    /// Whether the keyboard said that some key was for a password.
    pub(super) for_password: bool,
}

pub(super) struct Entry<'a> {
    pub(super) screen: &'a Screen,
    pub(super) field: Widget<'a>,
    pub(super) action: Action,
}

impl<'a> Burst<'a> {
    /// The typing in each field, in the order of the screen.
    pub(super) fn entries(&self, passwords: &Passwords) -> Vec<Entry<'a>> {
        let screens = || self.during.iter().copied().chain(self.later);
        // A screen that came up just before the first key was not seen until later.
        let Some(base) =
            [self.before].into_iter().chain(screens()).find(|it| fields(it).next().is_some())
        else {
            return Vec::new();
        };
        let names: Vec<_> = fields(base).map(|field| identity(base, field)).collect();
        let place = |name: &String| names.iter().position(|it| it == name);
        let focus = |screen: &Screen| {
            place(&identity(screen, fields(screen).find(|it| it.is(Flag::Focused))?))
        };
        let first = self.tapped.as_ref().and_then(place).or_else(|| focus(self.before));
        // The keyboard's Next key moves on, but other fields change only as the app computes them.
        let mut onwards = fields(base).enumerate().skip(first.unwrap_or(0));
        let password = onwards.find(|it| self.for_password && passwords.holds_one(base, it.1));
        let focused = self.during.iter().filter_map(|screen| focus(screen));
        let last = focused.chain(first).chain(password.map(|it| it.0)).max();
        let reached = first.unwrap_or(0)..=last.unwrap_or(names.len());

        let entry = |(index, field): (usize, Widget<'a>)| {
            let old = if std::ptr::eq(base, self.before) { value(field) } else { "" };
            let new =
                screens().filter_map(|screen| find(screen, &names[index])).next_back().map(value);
            let changed = new.filter(|new| *new != old);
            let action = if passwords.holds_one(base, field) {
                // Older dumps show nothing of a password, so the keys themselves must count.
                let had_keys = [first, last].contains(&Some(index));
                (changed.is_some() || had_keys).then(|| Action::type_secret(secret_name(field)))
            } else {
                changed.map(Action::type_text)
            };
            Some(Entry { screen: base, field, action: action? })
        };
        fields(base)
            .enumerate()
            .filter(|(index, _)| reached.contains(index))
            .filter_map(entry)
            .collect()
    }
}

impl Entry<'_> {
    pub(super) fn is_on(&self, screen: &Screen) -> bool {
        find(screen, &identity(self.screen, self.field)).is_some()
    }
}

fn fields(screen: &Screen) -> impl Iterator<Item = Widget<'_>> {
    screen.widgets().filter(|it| it.is(Flag::Editable) || it.is(Flag::Password))
}

fn find<'a>(screen: &'a Screen, name: &str) -> Option<Widget<'a>> {
    fields(screen).find(|&field| identity(screen, field) == name)
}

fn value(field: Widget<'_>) -> &str {
    if field.text() == field.hint() { "" } else { field.text() }
}

/// From the id or the label, so that an old and a new password are two secrets.
fn secret_name(field: Widget<'_>) -> String {
    let named = [field.id(), field.hint(), field.description()].map(|text| words(text).join("_"));
    named
        .into_iter()
        .find(|it| !it.is_empty() && it.is_ascii())
        .unwrap_or_else(|| "password".to_owned())
}
