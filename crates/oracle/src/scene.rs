//! The screens that show an invariant holding or broken.

use reenact_ui::{Run, Screen, Step};

use crate::facts::split;
use crate::invariant::Scope;
use crate::keys::keys;
use crate::trail::{Moment, target};
use crate::{Invariant, Method, precedents};

/// A screen at which an invariant applied, and for one about change, the screen to compare it with.
#[derive(Clone, Debug)]
pub struct Scene {
    index: usize,
    before: Option<Marked>,
    step: Option<Step>,
    after: Marked,
}

/// A screen and the widgets on it that an invariant is about.
#[derive(Clone, Debug)]
pub struct Marked {
    screen: Screen,
    widgets: Vec<usize>,
}

impl Scene {
    pub(crate) fn of(
        invariant: &Invariant,
        moment: &Moment<'_>,
        run: &Run,
        method: Method,
    ) -> Self {
        let law = &invariant.law;
        let variables = law.variables().into_iter().chain(law.when.iter().map(|when| &*when.of));
        let origins: Vec<_> = variables.filter_map(|variable| moment.origin(variable)).collect();
        let step = run.entries()[moment.at].0.as_ref();
        let marked = |at: usize| {
            let screen = run.entries()[at].1.clone();
            let named = |name: &str| origins.iter().any(|o| o.0 == at && split(o.1).0 == name);
            let keys = keys(&screen, method).into_iter().enumerate();
            let keys = keys.filter(|(_, key)| !key.name.is_empty() && named(&key.name));
            let mut widgets: Vec<usize> = keys.map(|(index, _)| index).collect();
            if matches!(invariant.scope, Scope::Page { .. }) && at == moment.at {
                let own = |(_, name): &(_, String)| name == split(law.relation.subject()).0;
                widgets = precedents::named(&screen)
                    .into_iter()
                    .filter(own)
                    .map(|it| it.0.index())
                    .collect();
            }
            if let Some(step) = step.filter(|_| at + 1 == moment.at) {
                widgets.extend(target(step, &screen).map(|widget| widget.index()));
                widgets.sort_unstable();
                widgets.dedup();
            }
            Marked { screen, widgets }
        };
        let earlier = origins.iter().map(|&(at, _)| at).find(|&at| at < moment.at);
        let is_of_change = !matches!(invariant.scope, Scope::State { .. });
        let before = earlier.or(moment.at.checked_sub(1)).filter(|_| is_of_change).map(marked);
        // A step given as pixels alone reads better with its widget's name.
        let step = step.map(|step| {
            let from = moment.at.checked_sub(1).map(|at| &run.entries()[at].1);
            let named = from.filter(|_| step.selector().is_none()).and_then(|from| {
                Some(from.step(&target(step, from)?.offer(step.action().clone())?))
            });
            named.unwrap_or_else(|| step.clone())
        });
        Self { index: moment.at, before, step, after: marked(moment.at) }
    }

    /// The place of [`after`](Self::after) in its run.
    pub fn index(&self) -> usize {
        self.index
    }

    /// The screen that the step was done on, or on which the value was last seen.
    pub fn before(&self) -> Option<&Marked> {
        self.before.as_ref()
    }

    /// The step that led to [`after`](Self::after), unless a launch did.
    pub fn step(&self) -> Option<&Step> {
        self.step.as_ref()
    }

    /// The screen at which the invariant applied.
    pub fn after(&self) -> &Marked {
        &self.after
    }
}

impl Marked {
    /// The screen.
    pub fn screen(&self) -> &Screen {
        &self.screen
    }

    /// The [indices](reenact_ui::Widget::index) of the widgets. A missing widget has none.
    pub fn widgets(&self) -> &[usize] {
        &self.widgets
    }
}
