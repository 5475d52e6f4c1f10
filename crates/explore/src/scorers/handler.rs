//! The widget that a trace's methods and messages name.

use reenact_ui::{Offer, Screen};

use super::each_widget;
use crate::lexicon::{Term, terms, widget_agreement, widget_terms};
use crate::scorer::from_odds;
use crate::{Aim, Goal, Scorer};

/// A method deep in the app's logic is shared by many controls, and named for none.
const DEEP: f64 = 0.3;
/// Where a handler has a name, a widget that does not fit it is this likely.
const UNLIKE: f64 = 0.3;
/// The score of a perfect match, above that.
const GAIN: f64 = 1.1;

/// The framework's names for a callback, which tell the kind of action but not the widget.
const CALLBACKS: [&str; 30] = [
    "onLongClick",
    "onItemLongClick",
    "onOptionsItemSelected",
    "onMenuItemClick",
    "onContextItemSelected",
    "onNavigationItemSelected",
    "onPreferenceClick",
    "onPreferenceChange",
    "onPreferenceTreeClick",
    "onCheckedChanged",
    "onTextChanged",
    "afterTextChanged",
    "onEditorAction",
    "onTouch",
    "onCreate",
    "onCreateView",
    "onViewCreated",
    "onStart",
    "onResume",
    "onPause",
    "onStop",
    "onDestroy",
    "onSaveInstanceState",
    "onActivityResult",
    "onChanged",
    "onBindViewHolder",
    "doInBackground",
    "onPostExecute",
    "invokeSuspend",
    "call",
];

/// Favours widgets whose label or id means what the trace's handler is called, or that a message
/// names.
#[derive(Clone, Debug, Default)]
pub struct HandlerWords {
    wanted: Option<Vec<(Vec<Term>, f64)>>,
}

impl Scorer for HandlerWords {
    fn name(&self) -> &str {
        "handler"
    }

    fn aim(&self) -> Aim {
        Aim::Hit
    }

    fn score(&mut self, goal: &Goal, screen: &Screen, offers: &[Offer]) -> Vec<f64> {
        let wanted = self.wanted.get_or_insert_with(|| names(goal));
        let has_handler = wanted.iter().any(|(_, weight)| *weight >= 1.0);
        let floor = if has_handler { from_odds(UNLIKE) } else { 0.0 };
        each_widget(screen, offers, |widget| {
            let said = widget_terms(widget);
            let fit = |(name, weight): &(Vec<Term>, f64)| weight * widget_agreement(name, &said);
            floor + GAIN * wanted.iter().map(fit).fold(0.0, f64::max)
        })
    }
}

/// The names to look for, each with how much a match counts.
fn names(goal: &Goal) -> Vec<(Vec<Term>, f64)> {
    let Some(clues) = goal.clues() else { return Vec::new() };
    let outer = |class: &'_ str| class.split('$').next().unwrap_or_default().to_owned();
    let in_page = |class: &str| goal.pages().iter().any(|page| page.class() == outer(class));
    let methods = clues.methods().iter().filter(|method| !CALLBACKS.contains(&method.name()));
    let mut names: Vec<_> = methods
        .map(|method| (terms(method.name()), if in_page(method.class()) { 1.0 } else { DEEP }))
        .collect();
    names.extend(clues.names().iter().map(|name| (terms(name), 0.9)));
    let exceptions = goal.crash().into_iter().flat_map(|crash| crash.exceptions());
    let messages = exceptions.filter_map(|exception| exception.message());
    let quoted = messages.flat_map(|message| message.split(['\'', '"']).skip(1).step_by(2));
    // The app's data, which may be on the screen; the runtime quotes signatures and classes.
    names.extend(quoted.filter(|text| !text.contains(['.', '('])).map(|text| (terms(text), 0.7)));
    names.retain(|(terms, _)| !terms.is_empty());
    names
}
