//! From gestures and screens to steps.

use std::time::Duration;

use reenact_getevent::{Gesture, Kind};
use reenact_ui::{
    Action, Detail, Direction, Flag, Key, Orientation, Point, Rect, Run, Screen, Step, Zoom,
};

use super::capture::{Capture, Look};
use super::moment::Moment;
use super::privacy::{Passwords, identity};
use super::typing::Burst;
use super::{Recorded, events};
use crate::touch::hardware::android_key;
use crate::{Place, Script};

const DOUBLE_TAP_US: i64 = 300_000;

pub(super) fn lift(capture: &Capture) -> Recorded {
    let Lifter { passwords, done, ends, kept, doubts, .. } = Lifter::run(capture);
    let (mut run, mut steps) = (Run::new(), Vec::<Step>::new());
    for (screen, step) in done {
        run.push(steps.last().cloned(), screen);
        steps.push(step);
    }
    let last = capture.looks.last().map(|look| &look.screen);
    let last = last.filter(|it| Place::of(it, &capture.app) != Place::Outside);
    run.push(steps.last().cloned(), last.map(|it| passwords.hidden(it)).unwrap_or_default());

    let mut script =
        Script::new(capture.app.package(), steps).with_events(&events::log(capture, &kept), ends);
    if let Some(launcher) = capture.app.launcher() {
        script = script.with_launcher(launcher);
    }
    if let Some(crash) = reenact_crash::scan_log(&capture.log).into_iter().next() {
        script = script.with_crash(passwords.shown.hide_in(crash));
    }
    Recorded { script, run, doubts, cut_short: None }
}

pub(super) fn steps(capture: &Capture) -> Vec<Step> {
    Lifter::run(capture).done.into_iter().map(|(_, step)| step).collect()
}

struct Lifter<'a> {
    capture: &'a Capture,
    passwords: Passwords,
    /// Each step, with the screen that it was done on.
    done: Vec<(Screen, Step)>,
    /// Where in the raw events each of those steps ends.
    ends: Vec<Duration>,
    /// The gestures whose raw events give nothing away.
    kept: Vec<&'a Gesture>,
    doubts: Vec<String>,
    tapped_field: Option<String>,
    landscape: bool,
    /// The app's last screen, while the person is elsewhere.
    away_from: Option<&'a Screen>,
}

impl<'a> Lifter<'a> {
    fn run(capture: &'a Capture) -> Self {
        let (passwords, done, kept, doubts) = (Passwords::find(capture), vec![], vec![], vec![]);
        let mut lifter = Self {
            capture,
            passwords,
            done,
            ends: Vec::new(),
            kept,
            doubts,
            tapped_field: None,
            landscape: false,
            away_from: None,
        };
        let mut gestures: Vec<_> = capture.gestures.iter().collect();
        gestures.sort_by_key(|gesture| gesture.start_us());
        let mut moments: Vec<Moment<'a>> = Vec::new();
        for gesture in gestures {
            moments.push(Moment::of(gesture, moments.last(), capture, &lifter.passwords));
        }
        let mut next = 0;
        for group in moments.chunk_by(|a, b| a.is_typing && b.is_typing) {
            let previous = moments[..next].last();
            next += group.len();
            if !lifter.arrive(group[0].before) {
                continue;
            }
            if group[0].is_typing {
                lifter.typing(group, moments.get(next));
            } else {
                lifter.gesture(&group[0], previous);
            }
        }
        if let Some(look) = capture.looks.last() {
            lifter.arrive(&look.screen);
        }
        lifter
    }

    /// Adds what was done with no gesture in the app, and says whether `screen` is to be followed.
    fn arrive(&mut self, screen: &'a Screen) -> bool {
        if self.is_outside(screen) {
            return self.away_from.is_none();
        }
        if let Some(left) = self.away_from.take() {
            self.add(left, Step::new(Action::Background));
        }
        let landscape = screen.rotation() % 2 != self.capture.looks[0].screen.rotation() % 2;
        if screen.package().is_some()
            && std::mem::replace(&mut self.landscape, landscape) != landscape
        {
            let orientation =
                if landscape { Orientation::Landscape } else { Orientation::Portrait };
            let turned =
                self.capture.looks.windows(2).find(|it| std::ptr::eq(&it[1].screen, screen));
            let upright = turned.map_or(screen, |looks| &looks[0].screen);
            self.add(
                if self.is_outside(upright) { screen } else { upright },
                Step::new(Action::Rotate { orientation }),
            );
        }
        true
    }

    fn is_outside(&self, screen: &Screen) -> bool {
        Place::of(screen, &self.capture.app) == Place::Outside
    }

    fn gesture(&mut self, moment: &Moment<'a>, previous: Option<&Moment<'a>>) {
        let Moment { gesture, before, .. } = *moment;
        let is_on_widget =
            |at| before.receiver(&Action::Tap, at).is_some_and(|it| it.takes_touch());
        let key = match (gesture.kind(), moment.way) {
            (Kind::Key(code), _) => {
                let Some(key) = android_key(code) else {
                    self.kept.push(gesture);
                    return self.doubt(&format!(
                        "the key {code} has no step, and is only in the raw events"
                    ));
                };
                Some(key)
            }
            (Kind::Tap, Some([at, _])) if is_on_widget(at) && !moment.has_keyboard => None,
            _ => moment.system_key,
        };
        if let Some(key) = key {
            return self.key(moment, key);
        }
        let Some([from, to]) = moment.way else { return };
        // The look still holds if only typing came since, or the page has stayed the same.
        let same_page =
            |after: &Screen| after.state(Detail::Layout) == before.state(Detail::Layout);
        let repeats =
            previous.filter(|it| it.gesture.kind() == Kind::Tap && gesture.kind() == Kind::Tap);
        let is_second_tap = repeats.is_some_and(|it| {
            let receiver = |at| before.receiver(&Action::Tap, at);
            moment.span[0] - it.span[1] < DOUBLE_TAP_US
                && it.way.is_some_and(|it| receiver(it[0]) == receiver(from))
        });
        let after_typing = previous.is_some_and(|it| it.is_typing)
            && before.widgets().any(|it| it.is(Flag::Editable));
        let is_known =
            moment.is_fresh || after_typing || is_second_tap || moment.after.is_some_and(same_page);
        if !is_known && (moment.near_password || moment.for_password) {
            return self
                .doubt("a touch near a password came before its screen was read, and is left out");
        }
        self.kept.push(gesture);
        let way = Direction::between(from, to);
        let scroll = Action::Scroll { direction: way.opposite() };
        let scrolls = before.receiver(&scroll, from).is_some_and(|it| {
            before
                .offers()
                .iter()
                .any(|offer| offer.widget() == it.index() && *offer.action() == scroll)
        });
        let (action, loss) = match (gesture.kind(), gesture.strokes()) {
            (Kind::PinchOut, _) => (Action::Pinch { zoom: Zoom::In }, None),
            (Kind::PinchIn, _) => (Action::Pinch { zoom: Zoom::Out }, None),
            (Kind::Rotate, _) => {
                return self
                    .doubt("a turn of two fingers has no step, and is only in the raw events");
            }
            (Kind::LongPress, _) => (Action::LongPress, None),
            (Kind::Drag(_), _) => (Action::Swipe { direction: way }, Some("a drag")),
            (Kind::Swipe(_), _) if scrolls => (scroll, None),
            (Kind::Swipe(_), _) => (Action::Swipe { direction: way }, None),
            _ => (Action::Tap, is_second_tap.then_some("the second half of a double tap")),
        };
        let several = gesture.fingers() > 1 && !matches!(action, Action::Pinch { .. });
        if let Some(loss) = loss.or(several.then_some("made with several fingers")) {
            self.doubt(&format!("it was {loss}, which only the raw events keep"));
        }
        if is_known && action == Action::Tap && !before.bounds().contains(from) {
            // A tap beside a menu or a dialog closes it.
            return self.add(before, Step::new(Action::Key { key: Key::BACK }));
        }
        self.touch(before, action, [from, to], is_known);
    }

    fn touch(&mut self, screen: &Screen, action: Action, [from, to]: [Point; 2], is_known: bool) {
        // A swipe across a row is the row's, not its list's.
        let receiving = if matches!(action, Action::Swipe { .. }) { &Action::Tap } else { &action };
        let widget = screen.receiver(receiving, from).filter(|_| is_known);
        self.tapped_field =
            widget.filter(|it| it.is(Flag::Editable)).map(|it| identity(screen, it));
        let step = widget.and_then(|widget| self.step_on(screen, widget.index(), action.clone()));
        let step = step.unwrap_or_else(|| {
            let why = if is_known {
                "no widget was under it"
            } else {
                "it came before its screen was read"
            };
            self.doubt(&format!("{why}, so it is kept in pixels"));
            let (middle, reach) =
                (from.midpoint(to), from.x.abs_diff(to.x).max(from.y.abs_diff(to.y)));
            // A stroke covers seven tenths of its bounds.
            let reach = (reach * 5 / 7)
                .cast_signed()
                .max(if matches!(action, Action::Pinch { .. }) { 300 } else { 0 });
            Step::at(
                action,
                Rect::new(middle.x - reach, middle.y - reach, middle.x + reach, middle.y + reach),
            )
        });
        self.add(screen, step);
    }

    fn step_on(&self, screen: &Screen, widget: usize, action: Action) -> Option<Step> {
        let screen = self.passwords.hidden(screen);
        Some(screen.step(&screen.widget(widget)?.offer(action)?))
    }

    fn key(&mut self, moment: &Moment<'a>, key: Key) {
        self.kept.push(moment.gesture);
        let leaves = [Key::HOME, Key::APP_SWITCH, Key::POWER].contains(&key);
        let is_gone = moment.after.is_none_or(|after| self.is_outside(after));
        match moment.way {
            _ if leaves && is_gone && !self.is_outside(moment.before) => {
                self.away_from = Some(moment.before)
            }
            _ if leaves && self.is_outside(moment.before) => {
                self.away_from = Some(&self.capture.looks[0].screen)
            }
            // The app was left and reopened between two looks.
            None if leaves => self.add(moment.before, Step::new(Action::Background)),
            // That only closes the keyboard, which a replay never leaves open.
            _ if moment.has_keyboard && (key == Key::BACK || leaves) => {}
            // Some makers put Back on the right.
            Some(_) if leaves => {
                self.doubt(
                    "a touch on the navigation bar that stayed in the app is taken for Back",
                );
                self.add(moment.before, Step::new(Action::Key { key: Key::BACK }));
            }
            _ => {
                self.add(moment.before, Step::new(Action::Key { key }));
                if key == Key::BACK
                    && is_gone
                    && moment.after.is_some()
                    && !self.is_outside(moment.before)
                {
                    self.away_from = Some(moment.before);
                }
            }
        }
    }

    fn typing(&mut self, keys: &[Moment<'a>], next: Option<&Moment<'a>>) {
        let (first, last) = (&keys[0], &keys[keys.len() - 1]);
        let in_burst = |look: &&Look| {
            look.answered_us > first.span[0]
                && next.is_none_or(|next| look.answered_us <= next.span[0])
        };
        let looks: Vec<_> = self.capture.looks.iter().filter(in_burst).collect();
        let is_whole = looks.last().is_some_and(|look| look.shows_effect_of(last.span[1]));
        let during = looks.iter().map(|look| &look.screen).collect();
        let for_password = keys.iter().any(|key| key.for_password);
        let later = last.after.filter(|_| !is_whole);
        let burst = Burst {
            before: first.before,
            during,
            later,
            tapped: self.tapped_field.clone(),
            for_password,
        };
        let entries = burst.entries(&self.passwords);

        let has_secret =
            entries.iter().any(|it| matches!(it.action, Action::Type { secret: Some(_), .. }));
        let Some(entry) = entries.last() else {
            return self
                .doubt("keys were pressed, but no field was seen to change, so they are left out");
        };
        let is_gone = last.after.is_some_and(|after| !entry.is_on(after));
        // Beside a password, keys are harmless only if the form was seen after the last of them.
        let is_harmless = is_whole && !is_gone || keys.iter().all(|key| !key.near_password);
        if is_harmless && !has_secret && !for_password {
            self.kept.extend(keys.iter().map(|key| key.gesture));
        }
        // The keyboard's own action key sends the form.
        let submitted = is_gone && is_whole && last.has_keyboard && self.capture.log.is_empty();
        for entry in &entries {
            let Some(step) = self.step_on(entry.screen, entry.field.index(), entry.action.clone())
            else {
                continue;
            };
            // Typing takes the focus by itself.
            self.done
                .pop_if(|(_, it)| *it.action() == Action::Tap && it.selector() == step.selector());
            if is_gone && !(submitted && last.is_fresh) && !has_secret {
                self.doubt("the field was gone before its last keys were read; check the text");
            }
            self.add(entry.screen, step);
        }
        if submitted {
            self.add(last.before, Step::new(Action::Key { key: Key::ENTER }));
        }
    }

    fn add(&mut self, screen: &Screen, step: Step) {
        // Other apps' screens are their owner's business.
        let screen =
            if self.is_outside(screen) { Screen::default() } else { self.passwords.hidden(screen) };
        self.ends.truncate(self.done.len());
        let start = self.kept.first().and_then(|first| first.start_us()).unwrap_or(0);
        let end = self.kept.last().and_then(|last| last.end_us()).unwrap_or(0);
        self.ends.push(Duration::from_micros(end.saturating_sub(start)));
        self.done.push((screen, step));
    }

    /// About the next step.
    fn doubt(&mut self, doubt: &str) {
        let doubt = format!("at step {}: {doubt}", self.done.len() + 1);
        if self.doubts.last() != Some(&doubt) {
            self.doubts.push(doubt);
        }
    }
}
