//! The fields whose text reaches a crash, and the settings that reach it or guard it.

use reenact_crash::Trigger;
use reenact_ui::Action;
use rustc_hash::FxHashSet;

use super::Trace;
use crate::Map;
use crate::code::{Site, Source};
use crate::map::{Act, Cause, Note, best, share};
use crate::program::ClassId;
use crate::resources::ResourceId;

const MAX_FRAMES: usize = 6;
const MAX_INPUTS: usize = 4;
/// A value that only decides on a branch, against one that the failing code is given.
const GUARDING: f64 = 0.5;
/// What a frame is given, against what the one inside it is.
const OUTER: f64 = 0.6;
/// Of the likeliest field's odds, or the likeliest setting's.
const LEAST_SHARE: f64 = 0.3;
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
        let mut ids = FxHashSet::default();
        let mut keys = FxHashSet::default();
        let given =
            |(depth, &site): (i32, &Site)| (self.code.inputs(site.into()), OUTER.powi(depth));
        let guarding =
            sites.iter().flat_map(|&site| self.code.conditions(site).into_iter().take(8));
        let mut all: Vec<_> = (0..).zip(&sites).map(given).collect();
        all.insert(all.len().min(2), (guarding.collect(), GUARDING));
        for (operands, odds) in all {
            let sources = self.code.sources(operands);
            let odds = odds * share(sources.len());
            for source in sources.into_iter().take(MAX_INPUTS) {
                match source {
                    Source::Text(id, site) if ids.insert(id) => {
                        inputs
                            .fields
                            .extend(self.field(id, site, trace).map(|it| it.behind(odds, &[])));
                    }
                    Source::Setting(key, site) if keys.insert(key.clone()) => {
                        self.add_setting(key, site, odds, trace, &mut inputs);
                    }
                    _ => {}
                }
            }
        }
        for found in [&mut inputs.fields, &mut inputs.settings] {
            *found = best(std::mem::take(found), MAX_INPUTS);
            let least = found.first().map_or(0.0, |first| first.odds * LEAST_SHARE);
            found.retain(|cause| cause.odds >= least);
        }
        inputs
    }

    fn field(&self, id: ResourceId, site: Site, trace: &Trace<'_>) -> Option<Cause> {
        let is_field =
            |tag: &str| ["Edit", "AutoComplete", "Search"].iter().any(|it| tag.contains(it));
        self.declared.with_id(id).iter().find(|widget| is_field(widget.tag()))?;
        let act = self.on_id(trace.typing(&self.pages_at(site.method)), id);
        Some(Cause::new(act, 1.0).noting(Note::at(site, "reads its text, which reaches the crash")))
    }

    fn add_setting(
        &self,
        key: String,
        site: Site,
        odds: f64,
        trace: &Trace<'_>,
        inputs: &mut Inputs,
    ) {
        let note = Note::at(site, "reads the setting, on which the crash depends");
        let Some(row) = self.preference(&key, &[]) else {
            let act = Act::new(Action::Tap, Trigger::Preference, &[]).named(Some(key), None);
            return inputs.settings.push(Cause::new(act, odds * GUARDING).noting(note));
        };
        let act = self.on_preference(row, &[]);
        let mut last = self.in_preference_dialog(row, &act).unwrap_or_else(|| act.clone());
        if row.tag().ends_with("EditTextPreference") {
            let typing =
                trace.typing(&act.pages).named(Some("edit".to_owned()), None).after(act.clone());
            inputs.fields.push(Cause::new(typing.clone(), odds).noting(note.clone()));
            last = last.after(typing);
        }
        if trace.clues.triggers().is_empty() {
            let leaving = Act::back(&act.pages).after(last.clone());
            for (act, share) in [(leaving, 1.0), (last, 0.9)] {
                inputs
                    .triggers
                    .push(Cause::new(act, odds * SETTING_IS_LAST * share).noting(note.clone()));
            }
        }
        inputs.settings.push(Cause::new(act, odds).noting(note));
    }
}

impl Trace<'_> {
    /// Typing the value that a message quotes, or else one that is not known.
    fn typing(&self, pages: &[ClassId]) -> Act {
        let is_quoted =
            |value: &&String| value.len() > 2 && self.messages().any(|it| it.contains(*value));
        let text = self.clues.inputs().first().filter(is_quoted);
        Act::new(Action::type_text(text.map_or("", String::as_str)), Trigger::TextChange, pages)
    }
}
