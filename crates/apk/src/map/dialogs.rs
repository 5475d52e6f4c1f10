//! From a dialog's listener to its button or its choice.

use reenact_crash::Trigger;
use reenact_ui::Action;

use super::cause::share;
use super::{Act, Cause, Map, Note, Place};
use crate::code::{Call, Origin, Subject, ints};

/// By the number that a listener is given, the id, and a word in the names of their setters.
const BUTTONS: [(i32, &str, &str); 3] =
    [(-1, "button1", "ositive"), (-2, "button2", "egative"), (-3, "button3", "eutral")];
const MAX_CHOICES: usize = 8;

impl<'a> Map<'a> {
    pub(super) fn in_dialogs(&self, place: &Place) -> Vec<Cause> {
        let calls = self.registrations(place, |name| name.contains("DialogInterface$On"));
        let found: Vec<_> = calls.iter().filter_map(|&call| self.in_dialog(call, place)).collect();
        if found.is_empty() {
            return vec![self.confirming(place)];
        }
        let odds = share(found.iter().filter(|causes| !causes.is_empty()).count());
        found.iter().flatten().map(|cause| cause.behind(odds, &[])).collect()
    }

    /// The main button of a dialog that is not known any better.
    pub(super) fn confirming(&self, place: &Place) -> Cause {
        let act = Act::new(Action::Tap, Trigger::DialogButton, &self.pages_of(place));
        let act = act.named(Some("button1".to_owned()), None);
        match self.code.creations(self.code.class_of(place.site))[..] {
            [site] => Cause::new(act.made_at(site), 1.0),
            _ => Cause::new(act, 1.0),
        }
    }

    /// What is tapped to call the listener that `call` is given, if that builds a dialog.
    pub(super) fn in_dialog(&self, call: Call<'a>, place: &Place) -> Option<Vec<Cause>> {
        let site = call.run.caller().unwrap_or(call.run).site;
        let pages = self.near(&self.pages_at(site.method), place.page);
        let act = Act::new(Action::Tap, Trigger::DialogButton, &pages).made_at(site);
        let note = Note::at(site, format!("sets it with {}", call.name));
        let is_number = |it: &&crate::code::Guard| matches!(it.subject, Subject::Parameter(2 | 3));
        let which = place.guards.iter().find(is_number).map(|it| ints(&it.values));

        if let Some((number, id, word)) = self.button_of(call) {
            let is_other = which.is_some_and(|it| it.iter().all(|&it| it < 0 && it != number));
            let label = self.own_texts(call).into_iter().next().or_else(|| {
                let mut beside =
                    self.code.calls_beside(call.run).filter(|it| it.name.contains(word));
                beside.find_map(|it| self.own_texts(it).into_iter().next())
            });
            let cause = Cause::new(act.named(Some(id.to_owned()), label), 1.0).noting(note);
            return Some(if is_other { Vec::new() } else { vec![cause] });
        }
        let is_list = |name: &str| name.contains("Items") || name.starts_with("items");
        let class = self.name(self.program[call.callee].class);
        if !(is_list(call.name) || call.name == "setAdapter") || !class.contains("Dialog") {
            return None;
        }
        let lists = [call]
            .into_iter()
            .chain(self.code.calls_beside(call.run).filter(|it| it.name == "items"));
        let items =
            lists.map(|it| self.own_texts(it)).find(|it| !it.is_empty()).unwrap_or_default();
        let chosen = |at: &i32| items.get(usize::try_from(*at).ok()?).cloned();
        let labels = match which {
            Some(which) => which.iter().filter_map(chosen).collect(),
            None => self.guarded_texts(place).unwrap_or(items),
        };
        let row = Act { kind: Some(Trigger::ListRow), ..act };
        let mut rows: Vec<_> =
            labels.into_iter().map(|it| row.clone().named(None, Some(it))).collect();
        if rows.is_empty() {
            rows.push(row);
        }
        let odds = share(rows.len());
        Some(
            rows.into_iter()
                .take(MAX_CHOICES)
                .map(|it| Cause::new(it, odds).noting(note.clone()))
                .collect(),
        )
    }

    /// `act` on the button, if the view came from `dialog.getButton`.
    pub(super) fn on_dialog_button(&self, view: &[Origin], act: &Act) -> Option<Act> {
        let getter = self.code.calls_among(view).find(|call| call.name == "getButton")?;
        let numbers = self.code.ints(getter.parameter(0));
        let (_, id, word) = BUTTONS.into_iter().find(|button| numbers.contains(&button.0))?;
        let class = self.program.top_level(self.code.class_of(getter.site()));
        let methods = self.program[class].methods.iter();
        let calls = methods.flat_map(|&method| self.code.calls_in(method));
        let label =
            calls.filter(|it| it.name.contains(word)).find_map(|it| self.own_texts(it).pop());
        let act = Act { kind: Some(Trigger::DialogButton), ..act.clone() };
        Some(act.named(Some(id.to_owned()), label))
    }

    /// The texts that the branches around a place are for.
    pub(super) fn guarded_texts(&self, place: &Place) -> Option<Vec<String>> {
        place.guards.iter().map(|it| self.code.texts(&it.values)).find(|texts| !texts.is_empty())
    }

    fn button_of(&self, call: Call<'_>) -> Option<(i32, &'static str, &'static str)> {
        match call.name {
            "setButton2" => Some(BUTTONS[1]),
            "setButton3" => Some(BUTTONS[2]),
            "setButton" => {
                let numbers = self.code.ints(call.parameter(0));
                Some(BUTTONS.into_iter().find(|it| numbers.contains(&it.0)).unwrap_or(BUTTONS[0]))
            }
            name => BUTTONS.into_iter().find(|button| name.contains(button.2)),
        }
    }

    /// The texts of the first parameter that has any.
    fn own_texts(&self, call: Call<'_>) -> Vec<String> {
        let texts = call.parameters().map(|(_, it)| self.code.texts(&self.code.origins(it)));
        texts.into_iter().find(|texts| !texts.is_empty()).unwrap_or_default()
    }
}
