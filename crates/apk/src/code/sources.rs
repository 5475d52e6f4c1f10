//! The fields and the settings that a value is worked out from.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::{Analysis, Call, Operand, Origin, Run, Site, distinct};
use crate::dex::Op;
use crate::resources::ResourceId;

/// The most operands that are followed for one question.
const MAX_STEPS: usize = 120;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Source {
    /// The text of a view, which is read at the site.
    Text(ResourceId, Site),
    /// A stored preference by its key, which is read at the site.
    Setting(String, Site),
}

impl Analysis<'_> {
    /// The nearest first.
    pub(crate) fn sources(&self, operands: Vec<Operand>) -> Vec<Source> {
        let mut open = VecDeque::from(operands);
        let mut seen = FxHashSet::default();
        let mut sources = Vec::new();
        while let Some(operand) = open.pop_front().filter(|_| seen.len() < MAX_STEPS) {
            if !seen.insert(operand) {
                continue;
            }
            for origin in self.origins(operand) {
                match origin {
                    Origin::Computed(run) => open.extend(self.inputs(run)),
                    Origin::Array(run) => open.extend(self.elements(run)),
                    Origin::New(class, run) if !self.program[class].is_followed => {
                        open.extend(self.constructor(run).into_iter().flat_map(data));
                        let is_own = |it: &Call<'_>| {
                            it.receiver().is_some_and(|it| self.is_made_at(it, run.site))
                        };
                        let appends = self.calls_beside(run).filter(|it| it.name == "append");
                        open.extend(appends.filter(is_own).flat_map(data));
                    }
                    Origin::Call(run) => {
                        let call = self.call(run).filter(|it| !self.program.is_followed(it.callee));
                        open.extend(call.map(|it| self.read(it, &mut sources)).unwrap_or_default());
                    }
                    _ => {}
                }
            }
        }
        distinct(sources)
    }

    /// The operands of an instruction that may make it throw.
    pub(crate) fn inputs(&self, run: Run) -> Vec<Operand> {
        let registers = match self.op(run.site) {
            Op::Call { arguments, .. } => arguments.iter().collect(),
            Op::Compute { from, .. } => from.into_iter().flatten().collect(),
            Op::ArrayGet { array, index, .. } | Op::ArrayPut { array, index, .. } => {
                vec![array, index]
            }
            _ => Vec::new(),
        };
        registers.into_iter().map(|register| run.operand(register)).collect()
    }

    /// Notes what a library call reads, or else gives the operands that its result comes from.
    fn read(&self, call: Call<'_>, sources: &mut Vec<Source>) -> Vec<Operand> {
        let class = self.program[self.program[call.callee].class].simple_name();
        let keys = || self.texts(&self.origins(call.parameter(0)));
        match (class, call.name) {
            (_, "getText" | "getEditableText" | "getQuery") if call.parameter(0).is_none() => {
                let ids = self.view_ids(&self.origins(call.receiver()));
                sources.extend(ids.into_iter().map(|id| Source::Text(id, call.site())));
                Vec::new()
            }
            ("SharedPreferences", name) if name.starts_with("get") => {
                let keys = keys();
                sources.extend(keys.iter().map(|key| Source::Setting(key.clone(), call.site())));
                keys.iter().flat_map(|key| self.stored_under(key)).collect()
            }
            ("Bundle" | "BaseBundle" | "Intent", name) if name.starts_with("get") => {
                keys().iter().flat_map(|key| self.stored_under(key)).collect()
            }
            // These lead to the activity or to a view, and from there to everything.
            (_, "findViewById" | "getActivity" | "getContext" | "getResources" | "inflate") => {
                Vec::new()
            }
            _ => call.operands().collect(),
        }
    }

    /// The values of each `put…(key, value)`.
    fn stored_under(&self, key: &str) -> Vec<Operand> {
        let methods = distinct(self.uses.string(key).iter().map(|site| site.method).collect());
        let calls = methods
            .into_iter()
            .take(16)
            .flat_map(|method| self.calls_in(method).filter(|it| it.name.starts_with("put")));
        let is_under_key = |call: &Call<'_>| self.text(call.parameter(0)).as_deref() == Some(key);
        calls.filter(is_under_key).filter_map(|call| call.parameter(1)).collect()
    }
}

fn data(call: Call<'_>) -> impl Iterator<Item = Operand> {
    call.parameters().map(|(_, operand)| operand)
}
