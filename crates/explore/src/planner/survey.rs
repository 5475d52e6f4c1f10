//! The first guess about each action of a new screen.

use reenact_replay::Place;
use reenact_ui::{Action, Flag, Key, PageType, Screen, Widget};

use super::links::Links;
use super::notes::{Candidate, Kind, Notes, ScreenNotes, Tries};
use super::weights::Weights;
use super::{events, waypoints};
use crate::guard::Guard;
use crate::hints::Subject;
use crate::role::Role;
use crate::scorer::{sum, to_odds};
use crate::snapshot::{Snapshot, hash};
use crate::{Aim, Goal, Scorer};

/// Screens with fewer offers than this can have the same shape by chance.
const TELLING_SHAPE: usize = 5;
/// On a screen with this many offers, crowding changes nothing.
const USUAL_OFFERS: f64 = 10.0;

pub(super) struct Surveyor {
    pub(super) scorers: Vec<Box<dyn Scorer>>,
    guard: Guard,
}

impl Surveyor {
    pub(super) fn new(scorers: Vec<Box<dyn Scorer>>) -> Self {
        Self { scorers, guard: Guard::default() }
    }

    pub(super) fn add(
        &mut self,
        goal: &Goal,
        weights: &Weights,
        screen: &Screen,
        notes: &mut Notes,
    ) {
        let snapshot = self.guard.snapshot(goal, screen);
        let place = Place::of(screen, goal.app());
        let page_type = screen.page_type();
        let links = Links::to_crash(goal.hints());
        let candidate = |ids, action: &Action, widget| {
            let subject = Subject::new(screen, page_type, action, widget);
            Candidate {
                ids,
                event: None,
                kind: kind_of(screen, action, widget),
                position: None,
                hit: 1.0,
                open: 1.0,
                toward: 1.0,
                link: links.fit(&subject),
                waypoints: waypoints::fitting(goal.hints(), &subject),
                tries: Tries::default(),
            }
        };

        let mut candidates = Vec::new();
        if place != Place::Outside {
            let [open, toward, hit] = [Aim::Explore, Aim::Reach, Aim::Hit]
                .map(|aim| sum(&mut self.scorers, aim, goal, screen, &snapshot.offers));
            let crowd = (snapshot.offers.len() as f64 / USUAL_OFFERS).powf(-weights.crowding);
            // Where everything looks dull, the least dull is the way on.
            let lift = -weights.backdrop * open.iter().copied().fold(f64::MIN, f64::max).min(0.0);
            let shape = shape(&snapshot).filter(|_| page_type == PageType::General);
            for (index, offer) in snapshot.offers.iter().enumerate() {
                let plain = candidate(snapshot.ids[index], offer.action(), snapshot.widget(index));
                candidates.push(Candidate {
                    position: shape.map(|shape| hash((shape, index))),
                    hit: to_odds(hit[index]) * crowd,
                    open: to_odds(open[index] + lift) * crowd,
                    toward: to_odds(toward[index]),
                    ..plain
                });
            }
        }
        if place == Place::App {
            for events::Event { step, hit, open } in events::on(goal, weights, &snapshot) {
                let widget = step.target(screen).filter(|_| step.action().needs_widget());
                let plain = candidate(snapshot.ids_of(&step), step.action(), widget);
                candidates.push(Candidate { event: Some(Box::new(step)), hit, open, ..plain });
            }
        }
        let mut seen = rustc_hash::FxHashSet::default();
        candidates.retain(|candidate| seen.insert(candidate.ids.action));
        for candidate in &candidates {
            notes.actions.entry(candidate.ids.action).or_default();
            notes.families.entry(candidate.ids.family).or_default();
        }

        notes.found_page |= goal.is_crash_page(screen);
        notes.screens.push(ScreenNotes {
            candidates,
            activity: hash(screen.activity()),
            page: hash((screen.activity(), screen.fragments(), screen.title())),
            is_transient: page_type != PageType::General,
            is_crash_page: goal.is_crash_page(screen),
            is_prompt: place == Place::PermissionPrompt,
            fillings: notes.forms.fillings_for(goal, weights, &snapshot),
            odd_back: None,
        });
    }
}

fn kind_of(screen: &Screen, action: &Action, widget: Option<Widget<'_>>) -> Kind {
    match (action, widget) {
        (Action::Type { .. }, _) => Kind::Field,
        (Action::Scroll { .. } | Action::Swipe { .. }, _) => Kind::Scroll,
        (Action::Key { key: Key::BACK }, _) => Kind::Back,
        (Action::Key { key: Key::ENTER }, _) => Kind::Submit,
        (Action::Rotate { .. } | Action::DarkMode { .. } | Action::Relaunch { .. }, _) => {
            Kind::Device
        }
        (Action::Tap, Some(widget)) if widget.subtree().any(|it| it.is(Flag::Checkable)) => {
            Kind::Toggle
        }
        (Action::Tap, Some(widget)) => match Role::of(screen, widget) {
            Role::Submit | Role::Proceed => Kind::Submit,
            Role::Other if widget.class().ends_with(".Button") => Kind::Submit,
            _ => Kind::Other,
        },
        _ => Kind::Other,
    }
}

/// The screen's offers, without their labels.
fn shape(snapshot: &Snapshot) -> Option<u64> {
    let screen = &snapshot.screen;
    let widgets = (0..snapshot.offers.len()).filter_map(|offer| snapshot.widget(offer));
    let kinds: Vec<_> = widgets.map(|widget| (widget.class(), widget.id())).collect();
    (kinds.len() >= TELLING_SHAPE).then(|| hash((screen.activity(), screen.fragments(), kinds)))
}
