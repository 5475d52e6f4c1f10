//! The two scorers, and the search for the best.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use reenact_replay::Session;
use reenact_scenario::{CallPath, Collection, Library, Paper, Scenario, Scorer, Stack};
use reenact_sim::demo::{self, Demo};

use crate::support::{scenario, stack, tap};

fn ranked(scorer: &dyn Scorer, chain: &str, scenarios: &[&[&str]]) -> Vec<(usize, f64)> {
    let all = Collection::new(scenarios.iter().map(|steps| scenario("", steps)).collect());
    all.rank(&stack(chain), scorer).into_iter().map(|(at, it)| (at, it.score())).collect()
}

fn order(chain: &str, scenarios: &[&[&str]]) -> Vec<usize> {
    ranked(&CallPath::new(), chain, scenarios).into_iter().map(|it| it.0).collect()
}

#[test]
fn the_paper_scores_length_over_span_outermost_first() {
    let scenarios: &[&[&str]] = &[&["A X B X C"], &["A>B>C"], &["C>B>A"], &["A>B"], &["X C"]];
    let paper = |scorer: Paper| ranked(&scorer, "A>B>C", scenarios);
    assert_eq!(paper(Paper::new()), [(1, 1.0), (2, 1.0), (4, 1.0), (0, 0.6)]);
    assert_eq!(paper(Paper::new().with_shared(2)), [(1, 1.0), (2, 1.0), (0, 0.6)]);
    assert_eq!(paper(Paper::new().with_threshold(0.61)).len(), 3);
    assert_eq!(paper(Paper::new().with_frames(2))[3], (0, 2.0 / 3.0));
}

#[test]
fn a_real_call_path_beats_the_same_calls_in_a_row() {
    assert_eq!(
        order("A>B>C", &[&["A", "B", "C"], &["A B C"], &["A>X>B>C"], &["A>B>C"], &["X"]]),
        [2, 3, 1, 0]
    );
}

#[test]
fn a_shared_helper_counts_only_with_the_stacks_callers() {
    // The trace of a thread that was already running lacks its outer frames.
    assert_eq!(order("A>B>C>D", &[&["A>B>C"], &["X>Y>D"], &["C>D"]]), [2, 0, 1]);
}

#[test]
fn a_rare_method_outweighs_a_common_one() {
    let common: &[&str] = &["Common"];
    assert_eq!(order("Rare>Common>Leaf", &[common, &["Rare"]]), [0, 1]);
    assert_eq!(
        order("Rare>Common>Leaf", &[common, &["Rare"], common, common, common, common])[0],
        1
    );
}

#[test]
fn of_equals_the_soonest_wins_and_later_matches_are_replayed_too() {
    let steps = ["X", "A>B", "Y", "A>B", "Z"];
    assert_eq!(order("A>B", &[&["X", "X", "A>B"], &steps]), [1, 0]);
    let found = Collection::new(vec![scenario("", &steps)]).rank(&stack("A>B"), &CallPath::new());
    assert_eq!(
        (found[0].1.prefix(&steps), found[0].1.worth_replaying(&steps)),
        (&steps[..2], &steps[..4])
    );
}

#[test]
fn recursion_is_matched_frame_for_frame() {
    assert_eq!(order("A>B>A>B", &[&["A>B A>B"], &["A>B>A>B"]]), [1, 0]);
}

#[test]
fn a_class_alone_is_only_near() {
    let found = Collection::new(vec![scenario("", &["X", "Page$1.onClick"])])
        .rank(&stack("Page.onStop"), &CallPath::new());
    let evidence = &found[0].1;
    assert_eq!(
        (evidence.is_near(), evidence.step(), evidence.reason()),
        (true, Some(1), "it runs other methods of Page")
    );
}

#[test]
fn the_condition_in_a_trace_picks_its_step() {
    let planted = demo::crashes().iter().find(|it| it.name() == "rotation").unwrap();
    let mut session = Session::new(Demo::sound());
    let scripts = [vec![tap("More options"), tap("Statistics")], planted.solution().to_vec()];
    let traced = scripts
        .map(|steps| Scenario::new(session.script(steps)).capture(&mut session, &()).unwrap());
    let crash = reenact_crash::parse(planted.trace()).unwrap().remove(0);
    let all = Collection::new(traced.into());
    let found = all.rank(&Stack::of(&crash, demo::PACKAGE), &CallPath::new());
    let summary: Vec<_> = found.iter().map(|(at, it)| (*at, it.step(), it.is_near())).collect();
    assert_eq!(summary, [(1, Some(2), false), (0, Some(1), true)]);
    assert!(all.rank(&Stack::of(&crash, "another.app"), &CallPath::new()).is_empty());
}

#[test]
fn the_row_that_a_message_quotes_picks_its_scenario() {
    let planted = demo::crashes().iter().find(|it| it.name() == "list-row").unwrap();
    let mut session = Session::new(Demo::sound());
    let scripts = [vec![tap("History"), tap("Brunch")], planted.solution().to_vec()];
    let traced = scripts
        .map(|steps| Scenario::new(session.script(steps)).capture(&mut session, &()).unwrap());
    let crash = reenact_crash::parse(planted.trace()).unwrap().remove(0);
    let (at, best) = Collection::new(traced.into())
        .rank(&Stack::of(&crash, demo::PACKAGE), &CallPath::new())
        .remove(0);
    assert!(at == 1 && best.reason().ends_with("with the message's “Ski trip”"), "{best:?}");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(8), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn skipping_by_bounds_changes_no_result(
        scenarios in prop::collection::vec(prop::collection::vec("[A-C]\\.[ab]([> ][A-C]\\.[ab]){0,4}", 1..4), 1..8),
        chains in prop::collection::vec("[A-D]\\.[ab](>[A-D]\\.[ab]){0,4}", 20),
    ) {
        let folder = tempfile::tempdir().unwrap();
        let mut library = Library::open(folder.path()).unwrap();
        for steps in &scenarios {
            library.add(&scenario("", &steps.iter().map(String::as_str).collect::<Vec<_>>())).unwrap();
        }
        let scorers: [&dyn Scorer; 2] = [&CallPath::new(), &Paper::new()];
        for (chain, scorer) in chains.iter().flat_map(|it| scorers.map(|scorer| (it, scorer))) {
            let best = |top| library.rank(&stack(chain), scorer, top).candidates.into_iter().take(2).map(|it| it.name).collect::<Vec<_>>();
            prop_assert_eq!(best(2), best(usize::MAX));
        }
    }
}
