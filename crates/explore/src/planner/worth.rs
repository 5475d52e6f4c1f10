//! What trying an action is worth now.

use super::conditions::Conditions;
use super::forms::Proposal;
use super::notes::{ActionNotes, Candidate, Context, FamilyNotes, Kind, Notes, ScreenNotes};
use super::waypoints::Progress;
use super::weights::Weights;
use crate::snapshot::hash;

/// An action is tried this often on one screen, since a crash may come only now and then.
const MOST_TRIES: u16 = 2;
/// The odds of a second try on the same screen.
const AGAIN: f64 = 0.005;
/// No weight takes an untried action's worth below this, so that in the end everything is tried.
const LEAST_WORTH: f64 = 1e-12;
/// An action with more odds than this is one that the hints single out.
const HINTED: f64 = 3.0;
/// A list that goes on after this many scrolls may have no end.
const SHORT_LIST: u32 = 8;
/// An event while a dialog's form is filled in and not sent, which mostly throws the text away.
const UNSENT: f64 = 0.05;
/// The most that the seed adds to a worth, as a share of it.
const TIE_BREAK: f64 = 0.1;

/// A context, with the odds that the crash needs it and that new screens open in it.
#[derive(Clone, Copy)]
pub(super) struct Belief<'a> {
    pub(super) context: Context,
    pub(super) hit: f64,
    pub(super) open: f64,
    /// Every action is tried in it on every screen. In other contexts, once is enough.
    pub(super) is_main: bool,
    pub(super) form: Option<&'a Proposal>,
}

impl Belief<'_> {
    /// Whether the described ways go on under it.
    fn keeps_to(&self, progress: Progress) -> bool {
        match progress.conditions {
            Conditions::NONE => self.is_main,
            own => self.form.is_none() && self.context.conditions == own,
        }
    }
}

/// What is the same for all the actions that one decision weighs.
pub(super) struct Scale<'a> {
    pub(super) notes: &'a Notes,
    pub(super) weights: &'a Weights,
    /// How sure it is that the crash is on its page. 0 where none is hinted, or none can be told.
    pub(super) page_confidence: f64,
    pub(super) crashes_on_entry: bool,
}

/// What the device will have done by the time it gets to the action.
#[derive(Clone, Copy, Default)]
pub(super) struct History {
    pub(super) changed_at: u32,
    pub(super) has_sent_value: bool,
    pub(super) progress: Progress,
}

/// An action on a screen, with everything that is known of it.
pub(super) struct Known<'a> {
    screen: &'a ScreenNotes,
    candidate: &'a Candidate,
    action: &'a ActionNotes,
    family: &'a FamilyNotes,
    has_idle_twin: bool,
}

impl<'a> Scale<'a> {
    pub(super) fn look_up(&self, screen: &'a ScreenNotes, candidate: &'a Candidate) -> Known<'a> {
        let (notes, ids) = (self.notes, candidate.ids);
        let action = &notes.actions[&ids.action];
        let has_idle_twin = !action.is_known && notes.idle_twins.contains(&ids.twin);
        Known { screen, candidate, action, family: &notes.families[&ids.family], has_idle_twin }
    }

    /// 0 where the try is spent.
    pub(super) fn worth(&self, known: &Known<'_>, belief: &Belief<'_>, history: History) -> f64 {
        let Known { candidate, action, .. } = known;
        let anywhere = action.tries.get(belief.context);
        let here = candidate.tries.get(belief.context);
        let under_test = belief.form.and_then(|form| form.filling.last()).map(|(field, _)| *field);
        let on_way = f64::from(belief.keeps_to(history.progress));
        let waypoint =
            on_way * self.weights.hinted_step * history.progress.odds(candidate, self.notes);
        if candidate.kind == Kind::Field && under_test.is_some_and(|it| it != candidate.ids.action)
            || anywhere > 0
                && !belief.is_main
                && !(belief.open > 0.0 && candidate.kind == Kind::Submit)
        {
            return waypoint;
        }
        let left = self.left(known, anywhere, here) / self.fatigue(known);
        let renewal = self.renewal(known, anywhere, history);
        let hit = belief.hit * self.hit(known, belief) * left.max(renewal);
        let open = belief.open * self.open(known, belief, anywhere, here);

        let spoiled = if action.is_spoiled { AGAIN } else { 1.0 };
        let noise = (hash((candidate.ids.action, self.notes.salt)) % 1024) as f64 / 1024.0;
        let leaving = history.has_sent_value && candidate.kind == Kind::Back && belief.is_main;
        let odds = (hit + open) * self.patience(known)
            + waypoint
            + if leaving { self.weights.leave_after_value } else { 0.0 };
        let worth = odds * spoiled * (1.0 + TIE_BREAK * noise);
        if here == 0 { worth.max(LEAST_WORTH) } else { worth }
    }

    /// The share of its odds that an action has left after its tries.
    fn left(&self, known: &Known<'_>, anywhere: u16, here: u16) -> f64 {
        let Known { screen, candidate, action, .. } = known;
        let weights = self.weights;
        if anywhere == 0 {
            let is_relabelled = !action.is_known
                && candidate.position.is_some_and(|it| self.notes.tried_positions.contains(&it));
            return if is_relabelled { weights.relabelled } else { 1.0 };
        }
        let elsewhere = match candidate.kind {
            Kind::Toggle if screen.is_crash_page => weights.combination,
            Kind::Scroll if !action.has_moved && candidate.event.is_none() => weights.idle_scroll,
            _ => weights.elsewhere,
        };
        let left =
            if here == 0 { elsewhere / f64::from(anywhere) } else { AGAIN / f64::from(anywhere) };
        let was_lost =
            if action.has_moved { 0.0 } else { self.notes.loss_rate().powi(anywhere.into()) };
        if here < MOST_TRIES { left.max(was_lost) } else { 0.0 }
    }

    /// The odds that it raises the crash, were it untried.
    fn hit(&self, known: &Known<'_>, belief: &Belief<'_>) -> f64 {
        let Known { screen, candidate, family, .. } = known;
        let weights = self.weights;
        let sends = belief.form.is_some() && candidate.kind == Kind::Submit;
        // A value does its harm when it is sent, whatever the trace shows of a touch.
        let mut odds = if sends { candidate.hit.max(1.0) } else { candidate.hit };
        if belief.form.is_some() && screen.is_transient && !sends && candidate.event.is_some() {
            odds *= UNSENT;
        }
        if self.page_confidence > 0.0 && !screen.is_crash_page {
            odds *= self.doubted(weights.off_page);
        }
        if family.enters_page && self.crashes_on_entry {
            odds += weights.entry;
        }
        let odds = odds + weights.ran_stack * family.depth.powi(2);
        odds * if sends { weights.submit } else { 1.0 }
    }

    /// The choices of a dialog run the same code, and so does an event on a page's screens.
    fn fatigue(&self, known: &Known<'_>) -> f64 {
        let is_alike = known.screen.is_transient || known.candidate.event.is_some();
        1.0 + self.weights.choice_fatigue * f64::from(known.family.tried) * f64::from(is_alike)
    }

    /// The share of its worth that is left to a scroll, so that a feed keeps nothing else waiting.
    fn patience(&self, known: &Known<'_>) -> f64 {
        let beyond = known.family.tried.saturating_sub(SHORT_LIST);
        if known.candidate.kind == Kind::Scroll {
            self.weights.long_list.powf(beyond.into())
        } else {
            1.0
        }
    }

    /// The share of its odds that a tried action gets back when the app's state has changed.
    fn renewal(&self, known: &Known<'_>, anywhere: u16, history: History) -> f64 {
        if anywhere == 0 || history.changed_at <= known.action.done_at {
            0.0
        } else if known.candidate.hit > HINTED {
            self.weights.hinted_after_change / known.candidate.hit / f64::from(anywhere).sqrt()
        } else {
            self.weights.after_change / f64::from(anywhere)
        }
    }

    /// The worth of what it may open.
    fn open(&self, known: &Known<'_>, belief: &Belief<'_>, anywhere: u16, here: u16) -> f64 {
        let Known { screen, candidate, action, family, .. } = known;
        let weights = self.weights;
        if belief.open == 0.0 || candidate.open + candidate.link == 0.0 {
            return 0.0;
        }
        let left = match candidate.kind {
            Kind::Submit if belief.form.is_some() => {
                weights.submit * self.left(known, anywhere, here)
            }
            Kind::Field if belief.form.is_some() => f64::from(!action.is_known),
            _ if belief.form.is_some() => weights.gated * f64::from(!action.has_opened),
            _ => self.left(known, anywhere.max(action.is_known.into()), here),
        };
        let is_looking = self.page_confidence > 0.0 && !self.notes.found_page || screen.is_prompt;
        let is_astray = self.page_confidence > 0.0 && !screen.is_crash_page && !is_looking;
        let toward =
            if is_astray { self.doubted(weights.new_screen_off_page) } else { candidate.toward };
        let twin = if known.has_idle_twin { weights.idle_twin } else { 1.0 };
        let widened = toward + weights.widening * self.notes.fruitless_tries;
        let by_link = weights.hinted_step * candidate.link * if is_astray { toward } else { 1.0 };
        (candidate.open * widened * twin + by_link * toward.max(1.0).sqrt()) * family.q * left
    }

    /// The odds off the crash's page, given that its hint may be wrong.
    fn doubted(&self, off_page: f64) -> f64 {
        off_page.max(1.0 - self.page_confidence)
    }
}
