//! From a crash to what the user did.

mod entries;
mod fit;
mod frames;
mod inputs;
mod messages;
mod moments;
mod ways;

use reenact_crash::{Clues, Crash};
use serde::Serialize;

pub use self::fit::{Fit, Mismatch};
use self::frames::Located;
use crate::code::distinct;
use crate::map::{Cause, What, best};
use crate::program::{ClassId, Role};
use crate::{Guess, Link, Map};

const MAX_TRIGGERS: usize = 8;
/// How many pages in a row may open each other with nothing done.
const MAX_OPENINGS: usize = 4;
/// Each such page, against the one that it opens.
const BY_ITSELF: f64 = 0.9;
/// Each step further from the launch, up to so many.
const FARTHER: f64 = 0.94;
const MOST_STEPS: f64 = 6.0;

/// What an app's code says about a crash. None of it is verified.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Explanation {
    /// What the user did last, the likeliest first.
    pub triggers: Vec<Guess>,
    /// Every activity in which the first trigger may be done, the likeliest first.
    pub activities: Vec<String>,
    /// The likeliest steps from the launch to the first trigger, as far as they are known.
    pub route: Vec<Guess>,
    /// Whether no page of the route lacks its way in. A dialog or a form may still be in the way.
    pub is_route_whole: bool,
    /// The fields whose text reaches the crash.
    pub fields: Vec<Guess>,
    /// The preferences whose values reach the crash, or decide whether its code runs.
    pub settings: Vec<Guess>,
    /// The links of every good route to a likely trigger or a setting.
    pub links: Vec<Link>,
    /// Whether the trace is of this build.
    pub fit: Fit,
    /// The app's frames that this build does not have.
    pub mismatches: Vec<Mismatch>,
    /// Why there are fewer hints than there could be.
    pub warnings: Vec<String>,
}

/// A crash, with its frames found in the code.
struct Trace<'c> {
    crash: &'c Crash,
    clues: Clues,
    /// Innermost first.
    frames: Vec<Located>,
    /// The pages that its frames and messages name, those inside an activity first.
    pages: Vec<ClassId>,
    /// Those that it names, and then those that may hold its other pages.
    activities: Vec<ClassId>,
}

impl Map<'_> {
    /// Explains a crash, which need not be retraced if the APK was read with its mapping.
    pub fn explain(&self, crash: &Crash) -> Explanation {
        self.code.refuel();
        let retraced = self.apk.mapping.as_ref().map(|mapping| mapping.retrace(crash));
        let trace = self.trace(retraced.as_ref().unwrap_or(crash));
        let inputs = self.inputs(&trace);
        let of_frames = best(self.causes_of_frames(&trace), 4 * MAX_TRIGGERS);
        let mut causes = self.acts_behind(of_frames.clone());
        self.favour_near(&mut causes, &trace);
        let moments = self.moments(&trace, &of_frames);
        causes.extend(self.acts_behind(self.causes_in_messages(&trace)));
        causes.extend(moments);
        causes.extend(inputs.triggers);
        let mut triggers = self.distinct_triggers(causes, &trace);
        let most = triggers.first().map_or(1.0, |first| first.odds.max(1.0));
        triggers.iter_mut().for_each(|trigger| trigger.odds /= most);

        let (route, is_route_whole) = self.route(triggers.first(), &inputs.fields, &trace);
        let guesses = |causes: &[Cause]| {
            causes.iter().filter_map(|cause| self.guess(cause, &trace.activities)).collect()
        };
        let (fit, mismatches) = self.fit(&trace);
        let mut warnings = self.apk.warnings.clone();
        if self.code.fuel.is_spent() || self.code.uses.is_cut_short {
            warnings.push("the code is too large or too tangled to be followed whole".to_owned());
        }
        Explanation {
            triggers: guesses(&triggers),
            activities: self.activities_of_first(&triggers, &trace),
            route,
            is_route_whole,
            fields: guesses(&inputs.fields),
            settings: guesses(&inputs.settings),
            links: self.links_to_all(&triggers, &inputs.settings, &trace),
            fit,
            mismatches,
            warnings,
        }
    }

    fn trace<'c>(&self, crash: &'c Crash) -> Trace<'c> {
        let clues = Clues::of(crash, Some(self.apk.package()), self.apk.activities());
        let frames = self.locate(&crash.path());
        let named = clues.pages().iter().filter_map(|page| self.program.class_named(page.class()));
        let mut pages: Vec<_> = named.filter(|&class| self.program[class].role.is_page()).collect();
        pages.extend(frames.iter().filter_map(|frame| self.own_page(frame.method?)));
        let mut pages = distinct(pages);
        let all = pages.clone();
        pages.retain(|&base| !all.iter().any(|&it| it != base && self.program.extends(it, base)));
        let (mut pages, named): (Vec<_>, Vec<_>) =
            pages.into_iter().partition(|&it| self.program[it].role != Role::Activity);
        let mut activities = self.activities_of(&named);
        activities.extend(self.activities_of(&pages));
        pages.extend(named);
        Trace { crash, clues, frames, pages, activities: distinct(activities) }
    }

    /// The causes, with each opening of a page replaced by what opens it.
    fn acts_behind(&self, mut causes: Vec<Cause>) -> Vec<Cause> {
        let mut acts = Vec::new();
        for _ in 0..MAX_OPENINGS {
            let mut before = Vec::new();
            for cause in causes {
                let What::Opening(page) = cause.what else {
                    acts.push(cause);
                    continue;
                };
                let openers = self.openers(page);
                let scale = openers.first().map_or(1.0, |first| first.odds.sqrt());
                let odds = cause.odds * BY_ITSELF / scale;
                before.extend(openers.iter().map(|opener| opener.behind(odds, &cause.evidence)));
            }
            causes = best(before, 4 * MAX_TRIGGERS);
        }
        acts
    }

    /// Of the widgets that run the same code, people mostly use the one that is nearest.
    fn favour_near(&self, causes: &mut [Cause], trace: &Trace<'_>) {
        let acts = causes.iter().filter_map(Cause::act);
        let pages = distinct(acts.flat_map(|act| act.pages.clone()).collect());
        let cost_of = self.routes(&pages, &trace.activities).costs();
        let cost = |cause: &Cause| {
            let steps = self.approach(cause);
            steps[0].act().map_or(0.0, |act| cost_of(&act.pages)) + steps.len() as f64
        };
        let costs: Vec<_> = causes.iter().map(cost).collect();
        let likeliest = causes.iter().zip(&costs).max_by(|a, b| a.0.odds.total_cmp(&b.0.odds));
        let usual = likeliest.map_or(0.0, |(_, cost)| *cost);
        for (cause, cost) in causes.iter_mut().zip(costs) {
            cause.odds *= FARTHER.powf((cost - usual).clamp(-MOST_STEPS, MOST_STEPS));
        }
    }

    fn activities_of_first(&self, triggers: &[Cause], trace: &Trace<'_>) -> Vec<String> {
        let pages = triggers.first().and_then(Cause::act).map_or(&[][..], |act| &act.pages);
        let mut activities = self.activities_of(pages);
        activities.sort_by_key(|activity| {
            trace.activities.iter().position(|it| it == activity).unwrap_or(usize::MAX)
        });
        activities.into_iter().map(|class| self.name(class).to_owned()).collect()
    }

    /// The likeliest triggers. One widget is one trigger, on however many pages it is.
    fn distinct_triggers(&self, mut causes: Vec<Cause>, trace: &Trace<'_>) -> Vec<Cause> {
        causes.sort_by(|one, other| other.odds.total_cmp(&one.odds));
        let mut seen = Vec::new();
        causes.retain(|cause| {
            let Some(guess) = self.guess(&Cause::new(cause.what.clone(), 1.0), &trace.activities)
            else {
                return false;
            };
            let is_named = guess.label.is_some() && guess.id.as_deref() != Some("button1");
            let key = (guess.action, guess.id, guess.label, guess.activity.filter(|_| !is_named));
            let is_new = seen.len() < MAX_TRIGGERS && !seen.contains(&key);
            seen.extend(is_new.then_some(key));
            is_new
        });
        causes
    }
}
