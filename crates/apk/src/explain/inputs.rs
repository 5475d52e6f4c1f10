//! The fields whose text reaches a crash, and the settings that reach it or guard it.

use reenact_crash::Trigger;
use reenact_ui::{Action, words};

use super::Trace;
use crate::Map;
use crate::code::{Site, Source};
use crate::map::{Act, Cause, Note, share};

const MAX_FRAMES: usize = 6;
const MAX_INPUTS: usize = 4;
/// A value that only decides on a branch, against one that the failing code is given.
const GUARDING: f64 = 0.5;
/// Changing a setting or leaving its page, where the crash reads it and shows no touch.
const SETTING_IS_LAST: f64 = 0.6;

#[derive(Default)]
pub(super) struct Inputs {
    pub(super) fields: Vec<Cause>,
    pub(super) settings: Vec<Cause>,
    pub(super) triggers: Vec<Cause>,
}

impl Map<'_> {
    pub(super) fn inputs(&self, trace: &Trace<'_>) -> Inputs {
        let mut sites: Vec<Site> = Vec::new();
        for (at, located) in trace.frames.iter().enumerate().filter(|(_, it)| !it.sites.is_empty())
        {
            let callee = at.checked_sub(1).map(|at| trace.frames[at].frame.method());
            sites.extend(self.sites(located, callee).first());
        }
        sites.truncate(MAX_FRAMES);
        let mut inputs = Inputs::default();
        let mut seen = Vec::new();
        let given = sites.first().map(|&site| self.code.inputs(site.into())).unwrap_or_default();
        let guarding =
            sites.iter().flat_map(|&site| self.code.conditions(site).into_iter().take(8));
        for (operands, odds) in [(given, 1.0), (guarding.collect(), GUARDING)] {
            let sources = self.code.sources(operands);
            let odds = odds * share(sources.len());
            for source in sources.into_iter().take(MAX_INPUTS) {
                self.add_input(source, odds, trace, &mut inputs, &mut seen);
            }
        }
        inputs
    }

    fn add_input(
        &self,
        source: Source,
        odds: f64,
        trace: &Trace<'_>,
        inputs: &mut Inputs,
        seen: &mut Vec<String>,
    ) {
        let mut is_new = |name: &str| {
            !seen.iter().any(|it| it == name) && {
                seen.push(name.to_owned());
                true
            }
        };
        match source {
            Source::Text(id, site) => {
                let is_field = |tag: &str| {
                    tag.contains("Edit") || tag.contains("AutoComplete") || tag.contains("Search")
                };
                let widgets = self.declared.with_id(id);
                if widgets.iter().any(|it| is_field(it.tag()))
                    && is_new(&self.id_name(id).unwrap_or_default())
                {
                    let act = Act::new(
                        Action::type_text(""),
                        Trigger::TextChange,
                        &self.pages_at(site.method),
                    );
                    let note = Note::at(site, "reads its text, which reaches the crash");
                    inputs.fields.push(Cause::new(self.on_id(act, id), odds).noting(note));
                }
            }
            Source::Setting(key, site) if is_new(&key) => {
                let note = Note::at(site, "reads the setting, on which the crash depends");
                let Some(row) = self.preference(&key, &[]) else {
                    let act = Act::new(Action::Tap, Trigger::Preference, &[]);
                    let label = Some(words(&key).join(" "));
                    return inputs.settings.push(
                        Cause::new(act.named(Some(key), label), odds * GUARDING).noting(note),
                    );
                };
                let act = self.on_preference(row, &[]);
                if trace.clues.triggers().is_empty() {
                    let last = self.in_preference_dialog(row, &act).unwrap_or_else(|| act.clone());
                    let leaving = Act::back(&act.pages).after(last.clone());
                    let acts = [(leaving, 1.0), (last, 0.9)];
                    inputs.triggers.extend(acts.map(|(act, share)| {
                        Cause::new(act, odds * SETTING_IS_LAST * share).noting(note.clone())
                    }));
                }
                inputs.settings.push(Cause::new(act, odds).noting(note));
            }
            Source::Setting(..) => {}
        }
    }
}
