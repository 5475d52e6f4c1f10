//! A run as steps and features, and what had happened before each of its screens.

use std::sync::Arc;

use reenact_files::stable_hash;
use reenact_ui::{Action, Flag, Step, Widget};
use rustc_hash::FxHashMap;

use super::features::{Features, generalised, short};
use crate::changing::{has_digit, masked};
use crate::facts::Input;
use crate::keys::id_or_class;
use crate::trail::gerund;

/// A shorter text would be found inside too many others.
const SHORTEST_TYPED: usize = 3;
/// Each is looked for on every later screen.
const MOST_TYPED: usize = 100;
/// Earlier writes are forgotten, so that a long run does not take quadratic memory.
const MOST_WRITES: usize = 100;
/// How many steps after a progress indicator appears the work may still end.
const AWAITED_STEPS: usize = 3;
const LAUNCH: &str = "launching";

/// A step, and the screen that it led to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Visit {
    /// As in `tapping “Save” button1`.
    pub(super) step: Arc<str>,
    /// Stands for the bounds of the step's widget, which tell two of one name apart.
    pub(super) spot: u32,
    pub(super) screen: Arc<Features>,
}

/// Makes the visits of one run, in which typed text is the same whatever it was.
#[derive(Default)]
pub(crate) struct Visitor {
    /// The longest first.
    typed: Vec<String>,
    has_typed_number: bool,
}

impl Visitor {
    pub(crate) fn visit(
        &mut self,
        step: Option<(&Step, Option<Widget<'_>>)>,
        screen: &Arc<Features>,
    ) -> Visit {
        let Some((step, widget)) = step else {
            *self = Self::default();
            return Visit { step: LAUNCH.into(), spot: 0, screen: Arc::clone(screen) };
        };
        let mut name = gerund(step.action(), &widget.map_or(String::new(), |it| self.name(it)));
        let is_secret = widget.is_some_and(|widget| widget.is(Flag::Password));
        match step.action() {
            Action::Type { text, secret: None } if !is_secret => {
                name += &format!(" ({})", Input::of(text).kind);
                self.note_typed(text);
            }
            Action::Rotate { orientation } => name += &format!(" to {orientation:?}"),
            _ => {}
        }
        let corner = widget.map(Widget::bounds).map_or([0; 2], |bounds| [bounds.left, bounds.top]);
        let spot = stable_hash(corner.into_iter().flat_map(i32::to_le_bytes)) as u32;
        Visit {
            step: name.into(),
            spot,
            screen: screen.without_input(&self.typed, self.has_typed_number),
        }
    }

    fn name(&self, widget: Widget<'_>) -> String {
        let label = if widget.is(Flag::Editable) { widget.hint() } else { widget.label() };
        let label = masked(short(label));
        let label = generalised(&label, &self.typed).unwrap_or(label);
        ["“", &label, "” ", id_or_class(widget)].concat()
    }

    fn note_typed(&mut self, text: &str) {
        self.has_typed_number |= has_digit(text);
        let text = masked(short(text));
        if text.chars().filter(|c| c.is_alphabetic()).count() >= SHORTEST_TYPED {
            let place = self.typed.partition_point(|known| known.len() > text.len());
            self.typed.insert(place, text);
            self.typed.dedup();
            self.typed.truncate(MOST_TYPED);
        }
    }
}

/// A visit, with what came before it since the launch.
#[derive(Clone, Debug)]
pub(super) struct Case {
    pub(super) run: usize,
    /// Stands for the step and the page that it was done on.
    pub(super) step: u64,
    pub(super) spot: u32,
    /// Stands for the step that opened the page of `before`.
    pub(super) opener: u64,
    pub(super) before: Arc<Features>,
    pub(super) after: Arc<Features>,
    /// The page of `after`, as it last showed.
    pub(super) last: Option<Arc<Features>>,
    /// The earlier steps that may have changed the app's data, in order.
    pub(super) writes: Arc<[u64]>,
    /// The app began some work a moment ago, whose result may show now, whatever the step.
    pub(super) is_awaiting: bool,
    pub(super) goes_back: bool,
    /// This step is one that may have changed the app's data.
    pub(super) may_write: bool,
}

impl Case {
    /// Whether the feature was on the screen before, and on this page when it last showed.
    pub(super) fn past(&self, feature: &super::Feature) -> (bool, Option<bool>) {
        (self.before.has(feature), self.last.as_ref().map(|last| last.has(feature)))
    }
}

pub(super) fn cases(run: usize, visits: &[Visit]) -> Vec<Case> {
    let mut history = History::default();
    visits.iter().map(|visit| history.next(run, visit)).collect()
}

/// What has happened since the launch.
#[derive(Default)]
struct History<'a> {
    screen: Arc<Features>,
    writes: Arc<[u64]>,
    /// Each page as it last showed.
    pages: FxHashMap<&'a str, &'a Arc<Features>>,
    /// The open pages, each with the step that opened it.
    stack: Vec<(&'a str, u64)>,
    awaited_for: usize,
}

impl<'a> History<'a> {
    fn next(&mut self, run: usize, visit: &'a Visit) -> Case {
        if &*visit.step == LAUNCH {
            *self = Self::default();
        }
        let Visit { step: name, spot, screen } = visit;
        let before = std::mem::replace(&mut self.screen, Arc::clone(screen));
        let on = |page: &str| stable_hash(page.bytes().chain([0xff]).chain(name.bytes()));
        let mut last = self.pages.insert(screen.place(), screen).cloned();
        // All dialogs and menus of an activity are one page, so one is known only while it stays.
        if screen.is_popup() && !(before.place() == screen.place() && are_alike(&before, screen)) {
            last = None;
        }
        let mut case = Case {
            run,
            step: on(&before.page),
            spot: *spot,
            opener: self.stack.last().map_or(0, |(_, opener)| *opener),
            before: Arc::clone(&before),
            after: Arc::clone(screen),
            last,
            writes: Arc::clone(&self.writes),
            is_awaiting: self.awaited_for > 0,
            goes_back: &**name == "pressing back",
            may_write: false,
        };

        let begins_work = screen.is_busy() && !before.is_busy();
        self.awaited_for =
            if begins_work { AWAITED_STEPS } else { self.awaited_for.saturating_sub(1) };
        let Some(depth) = self.stack.iter().position(|(page, _)| *page == screen.place()) else {
            self.stack.push((screen.place(), on(before.place())));
            return case;
        };
        self.stack.truncate(depth + 1);
        let only_moves =
            ["scrolling", "rotating", "pressing"].iter().any(|it| name.starts_with(it));
        // A tap on Save may show nothing.
        case.may_write = !only_moves && (before.id != screen.id || name.starts_with("tapping"));
        if case.may_write {
            let kept = &self.writes[self.writes.len().saturating_sub(MOST_WRITES)..];
            self.writes = kept.iter().copied().chain([on(before.place())]).collect();
        }
        case
    }
}

fn are_alike(one: &Features, other: &Features) -> bool {
    let shared = one.all.iter().filter(|feature| other.has(feature)).count();
    2 * shared > one.all.len() + other.all.len() - shared
}
