//! What a search is looking for, and what it may use.

use reenact_crash::{Clues, Condition, Crash, Page};
use reenact_device::{App, Capability, Device};
use reenact_profile::Method;
use reenact_ui::{Action, Run, Screen, Step, Widget};

use crate::hints::shows;
use crate::{Config, Hints};

/// The share of a way's waypoints that a run must have met for its crash to be the described one.
const ON_THE_WAY: f64 = 0.4;

const CAPABILITIES: [Capability; 12] = [
    Capability::Rotate,
    Capability::DarkMode,
    Capability::Background,
    Capability::ProcessDeath,
    Capability::Offline,
    Capability::DenyPermissions,
    Capability::OpenLink,
    Capability::DoubleTap,
    Capability::Pick,
    Capability::DontKeepActivities,
    Capability::Relaunch,
    Capability::PutFile,
];

/// The crash to raise, what its trace gives away, and the app to raise it in.
#[derive(Clone, Debug)]
pub struct Goal {
    target: Option<(Crash, Clues)>,
    methods: Vec<Method>,
    hints: Hints,
    /// The hinted pages that the app declares as activities, by full name, the likeliest first.
    activities: Vec<(String, f64)>,
    app: App,
    capabilities: Vec<Capability>,
    config: Config,
}

impl Goal {
    /// Raising `crash` in the app of `device`. For [`Crash::unknown`] that is any crash on a way
    /// that the hints describe.
    pub fn new(crash: Crash, device: &dyn Device, config: Config) -> Self {
        let app = device.app();
        let clues = Clues::of(&crash, Some(app.package()), app.activities());
        let methods = reenact_replay::stack_methods(&crash, Some(app.package()));
        let hints = Hints::of_crash(&crash, app);
        Self { target: Some((crash, clues)), methods, ..Self::coverage(device, config) }
            .with_hints(hints)
    }

    /// Seeing as much of the app as possible, with no crash in mind.
    pub fn coverage(device: &dyn Device, config: Config) -> Self {
        let capabilities = CAPABILITIES.into_iter().filter(|&c| device.supports(c)).collect();
        let app = device.app().clone();
        Self {
            target: None,
            methods: Vec::new(),
            hints: Hints::new(),
            activities: Vec::new(),
            app,
            capabilities,
            config,
        }
    }

    /// Takes these in place of [the trace's](Hints::of_crash). [Merge](Hints::merge) to keep both.
    #[must_use]
    pub fn with_hints(mut self, mut hints: Hints) -> Self {
        hints.pages.sort_by(|(_, one), (_, other)| other.total_cmp(one));
        let declared = |(page, confidence): &(String, f64)| {
            Some((self.declared(page)?.to_owned(), *confidence))
        };
        self.activities = hints.pages.iter().filter_map(declared).collect();
        Self { hints, ..self }
    }

    /// The crash to raise.
    pub fn crash(&self) -> Option<&Crash> {
        self.target.as_ref().map(|(crash, _)| crash)
    }

    /// What its trace gives away.
    pub fn clues(&self) -> Option<&Clues> {
        self.target.as_ref().map(|(_, clues)| clues)
    }

    /// The app's methods on the crash's stack, outermost first.
    pub fn methods(&self) -> &[Method] {
        &self.methods
    }

    /// The app.
    pub fn app(&self) -> &App {
        &self.app
    }

    /// Whether the device can do this.
    pub fn supports(&self, capability: Capability) -> bool {
        self.capabilities.contains(&capability)
    }

    /// Whether the widget is one never to touch.
    pub fn forbids(&self, widget: Widget<'_>) -> bool {
        crate::guard::forbids(&self.config, widget)
    }

    /// Whether the screen shows an activity or fragment that the hints name.
    pub fn is_crash_page(&self, screen: &Screen) -> bool {
        self.hints.pages.iter().any(|(page, _)| shows(screen, page))
    }

    /// Whether the screen shows a hinted fragment.
    pub(crate) fn shows_part(&self, screen: &Screen) -> bool {
        self.parts().any(|(part, _)| shows(screen, part))
    }

    /// Whether the run has raised the goal's crash. With no trace, that is any on a described way.
    pub(crate) fn is_hit(&self, crash: &Crash, run: &Run) -> bool {
        match self.crash() {
            Some(wanted) if wanted.is_unknown() => {
                let is_launch = run.transitions().next().is_none();
                is_launch || self.hints.ways.is_empty() || self.hints.share_met(run) >= ON_THE_WAY
            }
            wanted => wanted.is_some_and(|wanted| wanted.is_same(crash)),
        }
    }

    pub(crate) fn hints(&self) -> &Hints {
        &self.hints
    }

    pub(crate) fn activities(&self) -> &[(String, f64)] {
        &self.activities
    }

    /// The likeliest of the hinted activities.
    pub(crate) fn activity(&self) -> Option<&str> {
        self.activities.first().map(|(activity, _)| activity.as_str())
    }

    /// The full name of the page, if it is one of the app's activities.
    fn declared(&self, page: &str) -> Option<&str> {
        let mut activities = self.app.activities().iter().map(String::as_str);
        activities.find(|activity| *activity == page || simple_name(activity) == page)
    }

    /// The pages that the trace names.
    pub(crate) fn pages(&self) -> &[Page] {
        self.clues().map_or(&[], Clues::pages)
    }

    /// The hinted pages within an activity: fragments, adapters and the like.
    pub(crate) fn parts(&self) -> impl Iterator<Item = &(String, f64)> {
        self.hints.pages.iter().filter(|(page, _)| self.declared(page).is_none())
    }

    pub(crate) fn expects(&self, condition: Condition) -> bool {
        self.hints.conditions.contains(&condition)
    }

    /// What a lead types is the first thing to type into the same fields, unless the user has said.
    pub(crate) fn adopt_inputs(&mut self, steps: &[Step], can_type: impl Fn(&Action) -> bool) {
        for step in steps.iter().rev().filter(|step| can_type(step.action())) {
            let names = step.selector().map(|field| [field.label(), field.id()]);
            let name = names.into_iter().flatten().find(|name| !name.is_empty());
            if let (Action::Type { .. }, Some(name)) = (step.action(), name) {
                self.config.inputs.entry(name.to_owned()).or_insert(step.action().clone());
            }
        }
    }

    pub(crate) fn config(&self) -> &Config {
        &self.config
    }
}

pub(crate) fn simple_name(class: &str) -> &str {
    class.rsplit('.').next().unwrap_or(class)
}
