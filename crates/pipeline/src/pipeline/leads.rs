//! Which steps of the ranked scenarios are worth a device's time.

use reenact_crash::{Clues, Condition};
use reenact_explore::Lead;
use reenact_scenario::{Candidate, Stack};
use reenact_ui::Step;

/// The candidates to replay, and last the steps to search on from.
///
/// One that only passes near is never replayed for its own sake: the search is cheaper.
pub(super) fn choose(
    stack: &Stack,
    candidates: &[Candidate],
    most: usize,
    has_set_up: bool,
) -> Vec<Lead> {
    let Some(best) = candidates.first() else { return Vec::new() };
    let mut chosen: Vec<(&Candidate, &[Step])> = Vec::new();
    for candidate in candidates.iter().take_while(|it| !it.evidence.is_near()) {
        let steps = candidate.evidence.worth_replaying(candidate.scenario.script().steps());
        let is_covered = |(_, known): &(_, &[Step])| {
            known.get(..steps.len()).is_some_and(|it| are_alike(it, steps))
        };
        if chosen.len() < most && !chosen.iter().any(is_covered) {
            chosen.push((candidate, steps));
        }
    }
    let mut prefix = best.evidence.prefix(best.scenario.script().steps());
    // The step that ran the code of a closing page has closed it, and the search needs it open.
    if best.evidence.is_near() && best.evidence.step().is_some() && comes_on_leaving(stack) {
        prefix.split_off_last();
    }
    let end =
        |steps: &'_ [Step]| steps.last().map(|it| (it.action().clone(), it.selector().cloned()));
    if chosen.last().is_none_or(|(_, steps)| end(steps) != end(prefix)) {
        chosen.push((best, prefix));
    }
    let lead = |(candidate, steps): (&Candidate, &[Step])| {
        let set_up = if has_set_up { &[] } else { candidate.scenario.script().set_up() };
        Lead::new(&candidate.name, [set_up, steps].concat())
    };
    chosen.into_iter().map(lead).collect()
}

fn comes_on_leaving(stack: &Stack) -> bool {
    let clues = stack.crash().map(|crash| Clues::of(crash, None, &[]));
    clues.is_some_and(|clues| clues.conditions().contains(&Condition::Leave))
}

/// Whether they do the same, in whatever words.
pub(super) fn are_alike(a: &[Step], b: &[Step]) -> bool {
    let is_same = |(a, b): (&Step, &Step)| {
        a.is_same_move(b) && (a.selector().is_some() || a.point() == b.point())
    };
    a.len() == b.len() && a.iter().zip(b).all(is_same)
}
