//! The pipeline with a scenario library, on the demo app's planted crashes.

use reenact::crash::Crash;
use reenact::eval::ranking::Task;
use reenact::explore::{Budget, Reproducer};
use reenact::replay::{Conclusion, Outcome, Session};
use reenact::scenario::{CallPath, Description, Library, Scenario};
use reenact::sim::demo::{self, Demo};
use reenact::{Graphs, Pipeline, Survey};

fn planted(name: &str) -> (Crash, &'static demo::PlantedCrash) {
    let planted = demo::crashes().iter().find(|it| it.name() == name).unwrap();
    (reenact::crash::parse(planted.trace()).unwrap().remove(0), planted)
}

fn pipeline(crash: &Crash) -> Pipeline {
    let reproducer =
        Reproducer::new(crash.clone()).with_budget(Budget::default().with_actions(300));
    Pipeline::new(reproducer.with_method_traces(), vec![Session::new(Demo::new())])
}

fn run_with<'a>(crash: &Crash, scenarios: impl Iterator<Item = &'a Scenario>) -> Outcome {
    let folder = tempfile::tempdir().unwrap();
    let mut library = Library::open(folder.path()).unwrap();
    scenarios.for_each(|scenario| drop(library.add(scenario).unwrap()));
    pipeline(crash).with_library(&folder).unwrap().run(&()).unwrap()
}

#[test]
fn the_default_scorer_needs_one_replay_and_beats_the_papers_best() {
    let task = Task::demo(0).unwrap();
    assert!(task.scenarios().len() >= 40 && task.queries().len() >= 15);
    let (ours, theirs) = (task.measure("default", &CallPath::new()), task.best_paper());
    assert_eq!(ours.median_replays, 1.0);
    assert!(ours.auc > theirs.auc && ours.mean_replays < theirs.mean_replays);
}

#[test]
fn a_recorded_crash_takes_one_replay_cut_after_its_step_and_in_its_own_words() {
    let (crash, planted) = planted("menu-item");
    let mut sound = Session::new(Demo::sound());
    let steps = [planted.solution(), &planted.solution()[1..2]].concat();
    let told = "I opened my history. I touched the three dots, chose “Sort by amount” and opened the menu.";
    let scenario =
        Scenario::new(sound.script(steps)).with_description(Description::parse(told).unwrap());
    let outcome = run_with(&crash, [scenario.unwrap().capture(&mut sound, &()).unwrap()].iter());
    let sentences: Vec<_> = outcome.steps().iter().map(|step| step.description()).collect();
    assert_eq!(
        sentences,
        [
            "I opened my history",
            "I touched the three dots (Tap “More options”)",
            "Chose “Sort by amount”"
        ]
    );
    assert_eq!((outcome.conclusion(), outcome.search_cost), (Conclusion::Reproduced, 3));
}

#[test]
fn crashes_that_scenarios_only_pass_near_cost_less_with_them() {
    let task = Task::demo(0).unwrap();
    let (mut cost_with, mut cost_without) = (0, 0);
    for name in ["dark-theme", "background", "combination"] {
        let (crash, _) = planted(name);
        let is_it = |it: &(&reenact::scenario::Stack, _)| it.0.crash().unwrap().is_same(&crash);
        let (_, raises) = task.queries().find(is_it).unwrap();
        let with =
            run_with(&crash, task.scenarios().iter().zip(raises).filter(|it| !it.1).map(|it| it.0));
        assert!(with.miss.is_none(), "{name}");
        cost_with += with.search_cost;
        cost_without += pipeline(&crash).run(&()).unwrap().search_cost;
    }
    assert!(cost_with < cost_without, "{cost_with} against {cost_without}");
}

#[test]
fn a_result_joins_the_library_once_and_is_found_by_the_next_run() {
    let (folder, (crash, planted)) = (tempfile::tempdir().unwrap(), planted("dark-theme"));
    let run = || pipeline(&crash).with_library(&folder).unwrap().run(&()).unwrap();
    let (first, second) = (run(), run());
    let library = Library::open(folder.path()).unwrap();
    assert_eq!((first.lead, library.entries().len()), (None, 1));
    assert_eq!(second.lead.as_deref(), Some(library.entries()[0].name()));
    assert_eq!(second.search_cost as usize, planted.solution().len());
}

#[test]
fn exploring_a_sound_build_fills_a_library_that_finds_a_later_crash() {
    let folder = tempfile::tempdir().unwrap();
    let survey = Survey::new().with_budget(Budget::default().with_actions(300));
    let fill = || survey.run(&folder, &mut [Session::new(Demo::sound())], &()).unwrap();
    let (first, second) = (fill(), fill());
    assert!(first.added.len() > 20 && second.added.len() < first.added.len() / 2);
    let outcome =
        pipeline(&planted("menu-item").0).with_library(&folder).unwrap().run(&()).unwrap();
    assert_eq!(outcome.search_cost, 3);
}

#[test]
fn two_searches_at_once_both_add_to_the_graph() {
    let folder = tempfile::tempdir().unwrap();
    let opened = ["click", "long-click"]
        .map(|name| pipeline(&planted(name).0).with_library(&folder).unwrap());
    opened.into_iter().for_each(|mut pipeline| drop(pipeline.run(&()).unwrap()));
    let graph = Graphs::new(folder.path()).load(demo::PACKAGE).unwrap();
    for page in ["AboutActivity", "FriendsActivity"] {
        assert!(graph.screens().any(|screen| screen.activity().unwrap().ends_with(page)), "{page}");
    }
}

#[test]
fn only_scenarios_of_another_version_or_with_no_calls_are_stale() {
    let folder = tempfile::tempdir().unwrap();
    let mut library = Library::open(folder.path()).unwrap();
    let mut sound = Session::new(Demo::sound());
    let [first, second] = ["click", "menu-item"]
        .map(|it| Scenario::new(sound.script(planted(it).1.solution().into())));
    library.add(&first.capture(&mut sound, &()).unwrap()).unwrap();
    let untraced = library.add(&second).unwrap();
    assert_eq!(library.stale(demo::PACKAGE, sound.device().app().version()), [untraced]);
    assert_eq!(library.stale(demo::PACKAGE, Some("next")).len(), 2);
    assert!(library.stale("org.example.other", None).is_empty());
}
