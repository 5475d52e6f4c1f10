//! What a trace with no frame of the app still names: a page, a view, a text or a link.

use reenact_crash::Trigger;
use reenact_ui::Action;

use super::Trace;
use crate::Map;
use crate::map::{Act, Cause, Note, What, action_of, share};
use crate::resources::Attribute;

/// A shorter text of the code is in a message by chance.
const TELLING: usize = 12;
const MAX_TEXTS: usize = 4;
/// Only the kind of action is known.
const VAGUE: f64 = 0.05;

impl Map<'_> {
    pub(super) fn causes_in_messages(&self, trace: &Trace<'_>) -> Vec<Cause> {
        let unnamed = |&kind: &Trigger| {
            let act = Act::new(action_of(kind, ""), kind, &trace.pages);
            Cause::new(act, VAGUE).noting(Note::plain("Android's frames show the kind of action"))
        };
        if trace
            .frames
            .iter()
            .any(|frame| frame.method.is_some_and(|it| self.program[self.program[it].class].is_own))
        {
            return Vec::new();
        }
        let mut causes: Vec<_> = trace.clues.triggers().iter().map(unnamed).collect();
        let says = |text: &str| trace.messages().any(|message| message.contains(text));
        for intent in &self.declared.intents {
            let parts = [Attribute::Data, Attribute::TargetClass];
            let Some(named) =
                parts.into_iter().filter_map(|it| intent.text(it)).find(|it| says(it))
            else {
                continue;
            };
            let Some(row) = intent.ancestors().next() else { continue };
            let note =
                Note::plain(format!("{} starts {named}, which the message names", row.file_name()));
            causes.push(Cause::new(self.on_preference(row, &[]), 1.0).noting(note));
        }
        for name in trace.clues.names() {
            let Some(id) = self.declared.id_called(name) else { continue };
            let Some(widget) = self.declared.with_id(id).first() else { continue };
            let act = Act::new(Action::Tap, Trigger::Click, &self.pages_with(widget.file));
            let odds = if trace.clues.triggers().is_empty() { VAGUE } else { 1.0 };
            causes.push(
                Cause::new(self.on_id(act, id), odds)
                    .noting(Note::plain("The message names the view")),
            );
        }
        let mut texts: Vec<_> =
            self.code.uses.strings().filter(|it| it.0.len() >= TELLING && says(it.0)).collect();
        texts.retain(|(text, _)| {
            !text.starts_with("android.") && !text.starts_with(self.apk.package())
        });
        texts.sort_by_key(|&(text, _)| (std::cmp::Reverse(text.len()), text));
        for (_, sites) in texts.into_iter().take(MAX_TEXTS) {
            for &site in sites.iter().take(MAX_TEXTS) {
                let note = [Note::at(site, "has a text of the message")];
                causes.extend(
                    self.causes_of(site)
                        .iter()
                        .map(|it| it.behind(0.4 * share(sites.len()), &note)),
                );
            }
        }
        let opening = |&page| {
            Cause::new(What::Opening(page), 0.8).noting(Note::plain("The message names the page"))
        };
        causes.extend(trace.pages.last().map(opening));
        causes
    }
}
