//! The default scorer.

mod paths;

use self::paths::{Reach, Stage};
use super::hints::Hint;
use super::overlap::NEVER;
use super::stack::{bits, outer_class};
use super::{Evidence, Overlap, Scorer, Stack};
use crate::Scenario;

/// What a frame earns, of its weight, where it is not on the call path.
const SAME_STEP: f64 = 0.6;
const EARLIER_STEP: f64 = 0.3;
const CLASS_ONLY: f64 = 0.15;
/// The outermost frame weighs this much of the innermost, since dispatchers are shared.
const OUTERMOST: f64 = 0.5;

/// The parts of a score beside the frames', which is at most 1.
const SAME_CRASH: f64 = 3.0;
const RUNS_INNERMOST: f64 = 0.3;
const BY_THE_SAME_CALLERS: f64 = 1.0;
const HINTS: f64 = 0.2;
/// This only parts equals: a frame of the deepest stack is worth more.
const SOONEST: f64 = 0.001;

/// The default scorer. It finds the step of a scenario that comes closest to the crash.
///
/// Each frame weighs by how [rare](Overlap::rarity) its method is and how deep it lies. It earns all
/// of that where it was on one real chain of calls with the other frames, less where it merely ran
/// in the same step or an earlier one, and a little where only its class did. The step earns more
/// if it runs the innermost method, much more if it does so by the stack's own callers, and a little
/// if it meets what else the crash tells, such as a rotation. Of equals, the soonest wins. A
/// scenario that ended in the same crash comes before all others.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct CallPath;

impl CallPath {
    /// The scorer. It has no settings.
    pub fn new() -> Self {
        Self
    }
}

impl Scorer for CallPath {
    fn bound(&self, stack: &Stack, overlap: &Overlap<'_>) -> Option<f64> {
        let weights = weights(overlap);
        let at = |stage: u32| {
            let has_run = |frame: &usize| overlap.firsts[*frame][0] <= stage;
            let path = (0..weights.len()).filter(has_run).fold(0, |set, frame| set | 1 << frame);
            let hints = if stack.hints.is_empty() { 0.0 } else { HINTS };
            let reach = if has_run(&(weights.len() - 1)) { Reach::Alike } else { Reach::Never };
            total(frames_part(&weights, overlap, stage, path, 0) + reach_part(reach) + hints, stage)
        };
        let stages = overlap.firsts.iter().flatten().copied().filter(|&stage| stage != NEVER);
        let crash =
            (stack.crash().is_some() && overlap.entry().crash().is_some()).then_some(f64::INFINITY);
        crash.or(stages.map(at).reduce(f64::max))
    }

    fn score(&self, stack: &Stack, overlap: &Overlap<'_>, scenario: &Scenario) -> Option<Evidence> {
        let steps = scenario.script().steps();
        if stack.crash().zip(scenario.script().crash()).is_some_and(|(a, b)| a.is_same(b)) {
            let (score, last) = (total(SAME_CRASH, steps.len() as u32), steps.len().checked_sub(1));
            return Some(Evidence::new(score, "it ended in the same crash").at(last, last));
        }
        let weights = weights(overlap);
        let until = |stage: &Stage| &steps[..steps.len().min(stage.number as usize)];
        let merit = |stage: &Stage| {
            let met = stack.hints.iter().filter(|hint| hint.is_met(until(stage))).count();
            let hints = HINTS * (met as f64 / stack.hints.len().max(1) as f64);
            frames_part(&weights, overlap, stage.number, stage.path, stage.ran)
                + reach_part(stage.reach)
                + hints
        };
        let own: Vec<_> = weights.iter().map(|weight| weight[0]).collect();
        let stages = paths::stages(scenario.profile(), stack, &own);
        let scored: Vec<_> = stages.iter().map(|it| (total(merit(it), it.number), it)).collect();
        let &(score, best) = scored.iter().max_by(|a, b| a.0.total_cmp(&b.0))?;

        let is_unmet = |hint: &&Hint| !hint.is_met(until(best));
        let lacks_a_condition =
            stack.hints.iter().filter(is_unmet).any(|it| matches!(it, Hint::Needs(_)));
        // The same path with other data may be the one that crashes.
        let last = stages.iter().rfind(|it| {
            best.reach == Reach::Alike && it.path == best.path && merit(it) >= merit(best)
        });
        let step = |stage: &Stage| (stage.number as usize).checked_sub(1);
        let mut reason = reason(stack, best);
        for hint in &stack.hints {
            match (is_unmet(&hint), hint) {
                (false, _) => reason += &format!(", with {}", hint.words()),
                (true, Hint::Needs(_)) => reason += &format!(", but without {}", hint.words()),
                (true, Hint::Quotes(_)) => {}
            }
        }
        let evidence = Evidence::new(score, reason).at(step(best), step(last.unwrap_or(best)));
        Some(if best.reach != Reach::Alike || lacks_a_condition {
            evidence.near()
        } else {
            evidence
        })
    }
}

/// For each frame, the weight of its method and of its class. Those of the methods sum to 1.
fn weights(overlap: &Overlap<'_>) -> Vec<[f64; 2]> {
    let last = overlap.rarities.len().saturating_sub(1).max(1) as f64;
    let depth = |frame: usize| OUTERMOST + (1.0 - OUTERMOST) * frame as f64 / last;
    let frames = || overlap.rarities.iter().enumerate();
    let sum: f64 = frames().map(|(frame, rarity)| rarity[0] * depth(frame)).sum();
    frames().map(|(frame, rarity)| rarity.map(|it| it * depth(frame) / sum)).collect()
}

fn frames_part(
    weights: &[[f64; 2]],
    overlap: &Overlap<'_>,
    stage: u32,
    path: u64,
    ran: u64,
) -> f64 {
    let earned = |(frame, [own, class]): (usize, &[f64; 2])| match overlap.firsts[frame] {
        _ if path >> frame & 1 == 1 => *own,
        _ if ran >> frame & 1 == 1 => own * SAME_STEP,
        [first, _] if first <= stage => own * EARLIER_STEP,
        [_, first] if first <= stage => class * CLASS_ONLY,
        _ => 0.0,
    };
    weights.iter().enumerate().map(earned).sum()
}

fn reach_part(reach: Reach) -> f64 {
    match reach {
        Reach::Never => 0.0,
        Reach::Otherwise => RUNS_INNERMOST,
        Reach::Alike => RUNS_INNERMOST + BY_THE_SAME_CALLERS,
    }
}

fn total(merit: f64, stage: u32) -> f64 {
    merit + SOONEST / (1.0 + f64::from(stage))
}

fn reason(stack: &Stack, stage: &Stage) -> String {
    let short = |name: &str| name.rsplit('.').next().unwrap_or_default().to_owned();
    let method = |frame: usize| {
        let method = &stack.methods()[frame];
        format!("{}.{}", short(method.class()), method.name())
    };
    let (on_path, all) = (stage.path.count_ones() as usize, stack.methods().len());
    match bits(stage.path).last() {
        Some(deepest) if all == 1 => format!("it runs {}", method(deepest)),
        Some(deepest) if on_path == all => {
            format!("all {all} frames were one call path, down to {}", method(deepest))
        }
        Some(deepest) if on_path == 1 => format!("it runs {}, 1 of {all} frames", method(deepest)),
        Some(deepest) => {
            format!("{on_path} of {all} frames were one call path, down to {}", method(deepest))
        }
        None => {
            let frame = bits(stage.classes).last().unwrap_or_default();
            format!("it runs other methods of {}", short(outer_class(&stack.methods()[frame])))
        }
    }
}
