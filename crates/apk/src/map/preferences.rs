//! From a preference's listener, or its key, to its row.

use reenact_crash::Trigger;
use reenact_ui::Action;

use super::cause::share;
use super::{Act, Cause, Map, Note, Place, Widget};
use crate::code::distinct;
use crate::program::ClassId;
use crate::resources::Attribute;

const MAX_PREFERENCES: usize = 24;
/// The row that opens a dialog, against the dialog's button, which changes the value.
const ROW_OF_DIALOG: f64 = 0.8;

impl<'a> Map<'a> {
    pub(super) fn on_preferences(&self, place: &Place, is_change: bool) -> Vec<Cause> {
        let pages = self.pages_of(place);
        let guarded = place.guards.iter().map(|guard| self.code.keys(&guard.values));
        let is_declared = |key: &String| !self.declared.with_key(key).is_empty();
        let mut keys =
            guarded.into_iter().find(|it| it.iter().any(is_declared)).unwrap_or_default();
        let mut note = Note::at(place.site, "is in the branch for this key");
        if keys.is_empty() {
            let interface = if is_change { "ChangeListener" } else { "ClickListener" };
            let is_wanted =
                |name: &str| name.contains("$OnPreference") && name.ends_with(interface);
            for call in self.registrations(place, is_wanted) {
                keys.extend(self.code.keys(&self.code.origins(call.receiver())));
                note = Note::at(call.site(), format!("sets it with {}", call.name));
            }
        }
        let keys = distinct(keys);
        let mut rows: Vec<_> = keys.iter().filter_map(|key| self.preference(key, &pages)).collect();
        if keys.is_empty() {
            for class in self.enclosing(self.code.class_of(place.site)) {
                rows.extend(self.declared.naming(class).iter().filter(|it| it.tag().contains('.')));
                note = Note::plain("The preference is of this class");
            }
        }
        if rows.is_empty() && keys.is_empty() {
            let files = self.files_of(&pages, "xml");
            rows.extend(files.iter().flat_map(|&file| self.declared.in_file(file)));
            rows.retain(|it| it.text(Attribute::Key).is_some() && !it.tag().ends_with("Category"));
            rows.retain(|it| {
                !is_change || !it.tag().ends_with("Screen") && it.tag() != "Preference"
            });
            note = Note::plain("The key is not known, so it may be any preference of the page");
        }
        let is_seen = |row: &Widget<'_>| place.is_toggle.is_none_or(|it| it == is_toggle(*row));
        if rows.iter().any(is_seen) {
            rows.retain(is_seen);
        }
        let odds = share(rows.len().max(keys.len()));
        let mut causes = Vec::new();
        for &row in rows.iter().take(MAX_PREFERENCES) {
            let act = self.on_preference(row, &pages);
            match self.in_preference_dialog(row, &act).filter(|_| is_change) {
                Some(last) => {
                    causes.extend([Cause::new(last, odds), Cause::new(act, odds * ROW_OF_DIALOG)])
                }
                None => causes.push(Cause::new(act, odds)),
            }
        }
        let plain = Act::new(Action::Tap, Trigger::Preference, &pages);
        if rows.is_empty() {
            causes.extend(
                keys.into_iter().map(|key| Cause::new(plain.clone().named(Some(key), None), odds)),
            );
        }
        if causes.is_empty() {
            causes.push(Cause::new(plain, 1.0));
        }
        causes.into_iter().map(|cause| cause.noting(note.clone())).collect()
    }

    /// The row with this key, on one of these pages if there is a choice.
    pub(crate) fn preference(&self, key: &str, pages: &[ClassId]) -> Option<Widget<'a>> {
        let rows = self.declared.with_key(key);
        rows.iter()
            .take(MAX_PREFERENCES)
            .find(|it| self.is_on(**it, pages))
            .or(rows.first())
            .copied()
    }

    /// A tap on the row, after those on the screens that it is nested in.
    pub(crate) fn on_preference(&self, row: Widget<'_>, pages: &[ClassId]) -> Act {
        let shown_by = self.pages_with(row.file);
        let pages =
            if shown_by.is_empty() || self.is_on(row, pages) { pages } else { &shown_by[..] };
        let id = row.text(Attribute::Key).or_else(|| self.id_name(row.id()?));
        let act =
            Act::new(Action::Tap, Trigger::Preference, pages).named(id, row.text(Attribute::Title));
        let is_nested =
            |it: &Widget<'_>| it.tag().ends_with("Screen") && it.ancestors().next().is_some();
        match row.ancestors().find(is_nested) {
            Some(screen) => act.after(self.on_preference(screen, pages)),
            None => act,
        }
    }

    /// The tap that sends the row's dialog, if it has one.
    pub(crate) fn in_preference_dialog(&self, row: Widget<'_>, opening: &Act) -> Option<Act> {
        let act =
            Act::new(Action::Tap, Trigger::DialogButton, &opening.pages).after(opening.clone());
        match row.tag() {
            _ if is_toggle(row) => None,
            tag if tag.ends_with("ListPreference") && !tag.contains("Multi") => {
                Some(Act { kind: Some(Trigger::ListRow), ..act })
            }
            tag if tag.ends_with("EditTextPreference")
                || tag.contains("Multi")
                || tag.contains("Dialog") =>
            {
                Some(act.named(Some("button1".to_owned()), Some("OK".to_owned())))
            }
            _ => None,
        }
    }
}

fn is_toggle(row: Widget<'_>) -> bool {
    row.tag().contains("Switch") || row.tag().contains("CheckBox")
}
