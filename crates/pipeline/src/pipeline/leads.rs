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

#[cfg(test)]
mod tests {
    use reenact_scenario::{CallPath, Library, Scenario};
    use reenact_sim::demo::{self, Demo};

    use super::*;

    #[test]
    fn a_way_to_a_page_stops_short_only_for_a_crash_that_comes_on_leaving() {
        let planted = demo::crashes().iter().find(|it| it.name() == "menu-item").unwrap();
        let mut session = reenact_replay::Session::new(Demo::sound());
        let scenario = Scenario::new(session.script(planted.solution().to_vec()));
        let folder = tempfile::tempdir().unwrap();
        let mut library = Library::open(folder.path()).unwrap();
        let name = library.add(&scenario.capture(&mut session, &()).unwrap()).unwrap();
        let crash = reenact_crash::parse(planted.trace()).unwrap().remove(0);
        let frames = crash.app_frames(None).into_iter().map(|frame| format!("\n\tat {frame}"));
        let frames: String = frames.collect();

        for (caller, steps) in [("handleRelaunchActivity", 3), ("performDestroyActivity", 2)] {
            let trace = format!(
                "java.lang.Error: after onSaveInstanceState{frames}\n\tat android.app.ActivityThread.{caller}(A:1)"
            );
            let stack = Stack::of(&reenact_crash::parse(&trace).unwrap()[0], demo::PACKAGE);
            let ranking = library.rank(&stack, &CallPath::new(), 1);
            let expected = Lead::new(&name, planted.solution()[..steps].to_vec());
            assert_eq!(choose(&stack, &ranking.candidates, 3, false), [expected], "{caller}");
        }
    }
}
