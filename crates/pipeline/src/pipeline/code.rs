//! What the app's code says of the crash, as hints for the search.

use reenact_apk::{Apk, Explanation, Fit, Guess, Link, Map};
use reenact_crash::Trigger;
use reenact_explore::{ActionHint, Hints};
use reenact_replay::{Observer, Progress};
use reenact_ui::Action;

use super::Pipeline;

/// A trigger counts if it has this share of the first one's confidence.
const LIKELY: f64 = 0.3;
/// Enough to have the trace's values typed there first. Typing is seldom the last step.
const FIELD: f64 = 0.05;
/// Another activity that has the first trigger, against the likeliest.
const OTHER_HOST: f64 = 0.5;
/// A step that names no widget, against one that does.
const VAGUE: f64 = 0.05;
/// A page that has a widget with a written step's words, and the links to it.
const NAMED_PAGE: f64 = 0.15;
/// Words that are on more pages tell nothing.
const MOST_NAMED_PAGES: usize = 3;

impl Pipeline {
    /// Guides each search by what the app's code [says](Map::explain) of its crash, in addition to
    /// the trace. A search that never raises the crash reports the steps that the code suggests.
    #[must_use]
    pub fn with_apk(self, apk: Apk) -> Self {
        Self { apk: Some(apk), ..self }
    }

    /// Sets the hints of the next search, and gives the sentences of the predicted steps.
    pub(super) fn read_code(
        &mut self,
        names: &[ActionHint],
        observer: &dyn Observer,
    ) -> Vec<String> {
        let crash = self.reproducer.crash();
        let Some(apk) = &self.apk else {
            return Vec::new();
        };
        if crash.is_unknown() {
            self.reproducer.add_hints(toward_names(names, apk));
            return Vec::new();
        }
        let explanation = Map::new(apk).explain(crash);
        let misfit = explanation.mismatches.iter().find(|it| it.missing != "line");
        let misfit = misfit.filter(|_| explanation.fit == Fit::CodeDiffers).map(|it| {
            format!(
                "the trace is of another build: this one has no such {} as {}",
                it.missing, it.frame
            )
        });
        for warning in explanation.warnings.iter().chain(&misfit) {
            observer.progress(Progress::Warning(warning));
        }
        self.reproducer.add_hints(hints(&explanation));
        explanation.route.into_iter().map(|step| step.description).collect()
    }
}

fn hints(explanation: &Explanation) -> Hints {
    let mut hints = Hints::new();
    let most = explanation.triggers.first().map_or(1.0, |first| first.confidence);
    let triggers = || explanation.triggers.iter().filter(|it| it.confidence >= LIKELY * most);
    for trigger in triggers() {
        let confidence = trigger.confidence / most;
        hints = hints.with_trigger(hint(trigger), confidence);
        if let Some(activity) = &trigger.activity {
            hints = hints.with_page(activity, confidence);
        }
    }
    // A fragment or a base class runs the same code in each activity that has it.
    let is_named = explanation.triggers.first().is_some_and(|it| it.action.needs_widget());
    for activity in explanation.activities.iter().filter(|_| is_named) {
        hints = hints.with_page(activity, OTHER_HOST);
    }
    // What to type is for the forms to try, so the waypoints end there.
    let way = explanation.route.iter().take_while(|it| !matches!(it.action, Action::Type { .. }));
    for step in way.filter(|step| sharpness(step) > VAGUE) {
        hints = hints.with_waypoint(hint(step));
    }
    for field in &explanation.fields {
        hints = hints.with_trigger(hint(field), FIELD);
    }
    for setting in &explanation.settings {
        if let Some(to) = triggers().find_map(|trigger| trigger.activity.as_ref()) {
            hints = hints.with_link(hint(setting), to, setting.confidence);
        }
    }

    let sources = explanation.links.iter().map(|link| &link.from);
    let ends = triggers().chain(&explanation.settings).filter_map(|it| it.activity.as_ref());
    let activities: Vec<_> = sources.chain(ends).chain(&explanation.activities).collect();
    with_links(hints, &explanation.links, &activities, 1.0)
}

/// With no trace, the ways to the activities that have a widget which the report names.
fn toward_names(names: &[ActionHint], apk: &Apk) -> Hints {
    let (map, mut hints) = (Map::new(apk), Hints::new());
    let mut confidence = NAMED_PAGE;
    for name in names.iter().rev() {
        let pages = map.activities_showing(|label| name.is_named_by(label));
        if (1..=MOST_NAMED_PAGES).contains(&pages.len()) {
            hints = pages.iter().fold(hints, |all, page| all.with_page(page, confidence));
            confidence *= OTHER_HOST;
        }
    }
    with_links(hints, &map.links(), &apk.activities().iter().collect::<Vec<_>>(), NAMED_PAGE)
}

/// A screen tells its activity, so a page inside one counts as that activity.
fn with_links(mut hints: Hints, links: &[Link], activities: &[&String], scale: f64) -> Hints {
    for link in links {
        let to = if activities.contains(&&link.to) { &link.to } else { &link.from };
        let confidence = scale * link.confidence;
        hints = hints.with_link(ActionHint::new().with_page(&link.from), to, confidence);
        for step in &link.steps {
            hints =
                hints.with_link(hint(step).with_page(&link.from), to, confidence * sharpness(step));
        }
    }
    hints
}

/// A step with no name fits many widgets, of which one is right.
fn sharpness(step: &Guess) -> f64 {
    match step.kind {
        _ if step.label.is_some() || !step.action.needs_widget() => 1.0,
        Some(Trigger::ListRow | Trigger::LongClick) => 0.5,
        _ if step.id.is_some() => 1.0,
        _ => VAGUE,
    }
}

fn hint(guess: &Guess) -> ActionHint {
    let mut hint = match (&guess.label, &guess.id) {
        (Some(label), _) => ActionHint::new().with_label(label).literally(),
        // A screen does not show a preference's key, but its words are often the title's.
        (None, Some(key)) if guess.kind == Some(Trigger::Preference) => {
            ActionHint::new().with_label(key)
        }
        _ => ActionHint::new(),
    };
    // Every dialog has buttons with these ids.
    let is_common = |id: &str| ["button1", "button2", "button3"].contains(&id);
    if let Some(id) = guess.id.as_ref().filter(|id| guess.label.is_none() || !is_common(id)) {
        hint = hint.with_id(id);
    }
    let is_named = guess.id.is_some() || guess.label.is_some();
    if let Some(activity) = guess.activity.as_ref().filter(|_| guess.label.is_none()) {
        hint = hint.with_page(activity);
    }
    match guess.kind {
        // The app bar's button does what the Menu key does.
        Some(kind @ Trigger::MenuOpen) => hint.with_kind(kind),
        Some(kind) if !is_named && guess.action == Action::Tap => hint.with_kind(kind),
        _ => hint.with_action(guess.action.clone()),
    }
}
