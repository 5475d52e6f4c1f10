//! CrashDroid's experiment: fill a library without the trace, then rank it and search with it.

use std::fs;
use std::path::Path;

use reenact::apk::Apk;
use reenact::crash::Crash;
use reenact::eval::ranking::{Measures, Task};
use reenact::explore::strategies::Random;
use reenact::explore::{Budget, Config, Goal, Reproducer, Search};
use reenact::replay::Session;
use reenact::scenario::{CallPath, Library, Paper, Scenario, Stack};
use reenact::{Pipeline, Survey};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{CASES, apk, chosen, path, percent, phone};

const SEARCH_BUDGET: u64 = 300;

#[derive(Serialize, Deserialize)]
struct Explored {
    scenarios: usize,
    methods: usize,
    of: usize,
}

/// The result that is kept in the file, or else that of the work, which is then kept there.
fn kept<T: Serialize + DeserializeOwned>(file: &Path, work: impl FnOnce() -> T) -> T {
    if !file.exists() {
        reenact::files::write(file, serde_json::to_vec(&work()).unwrap()).unwrap();
    }
    serde_json::from_slice(&fs::read(file).unwrap()).unwrap()
}

fn explore(apk: &Path, library: &Path, actions: u64) -> Explored {
    let survey = Survey::new().with_budget(Budget::default().with_actions(actions));
    let surveyed = survey.run(library, &mut [Session::new(phone::open(apk))], &()).unwrap();
    let of = Apk::open(apk).unwrap().own_methods();
    Explored { scenarios: surveyed.added.len(), methods: surveyed.methods, of }
}

fn methods_of_random(apk: &Path, actions: u64) -> usize {
    let device = phone::open(apk);
    let mut search = Search::new(Goal::coverage(&device, Config::new()), Box::new(Random::new()))
        .with_budget(Budget::default().with_actions(actions))
        .with_method_traces();
    search.run(&mut [Session::new(device)], &()).unwrap();
    search.discoveries().iter().map(|discovery| discovery.methods.len()).sum()
}

/// The cost of a search whose result is verified. With a library, the result joins it.
fn search(apk: &Path, crash: &Crash, library: Option<&Path>) -> Option<u64> {
    let budget = Budget::default().with_actions(SEARCH_BUDGET);
    let reproducer = Reproducer::new(crash.clone()).with_budget(budget);
    let sessions = vec![Session::new(phone::open(apk))];
    let pipeline = match library {
        Some(library) => {
            Pipeline::new(reproducer.with_method_traces(), sessions).with_library(library).unwrap()
        }
        None => Pipeline::new(reproducer, sessions),
    };
    let outcome = pipeline.with_apk(Apk::open(apk).unwrap()).run(&()).unwrap();
    outcome.miss.is_none().then_some(outcome.search_cost)
}

fn copy(from: &Path, to: &Path) {
    let _ = fs::remove_dir_all(to);
    for entry in walkdir::WalkDir::new(from).into_iter().map(Result::unwrap) {
        if entry.file_type().is_file() {
            let target = to.join(entry.path().strip_prefix(from).unwrap());
            reenact::files::write(target, fs::read(entry.path()).unwrap()).unwrap();
        }
    }
}

/// For `default` and `paper`, or `None` where no scenario raises the crash. The scorers get the
/// calls alone: `default` would otherwise just recognise the crash that a scenario ended in.
fn rank(library: &Path, crash: &Crash) -> Option<[Measures; 2]> {
    let library = Library::open(library).unwrap();
    let scenarios: Vec<_> =
        library.entries().iter().map(|it| library.load(it.name()).unwrap()).collect();
    let raises = |&at: &usize| scenarios[at].script().crash().is_some_and(|it| it.is_same(crash));
    let right = (0..scenarios.len()).filter(raises).collect();
    let stack = Stack::of(crash, scenarios.first()?.script().package());
    let blind = scenarios.iter().map(|scenario| {
        Scenario::new(scenario.script().clone().without_crash())
            .with_profile(scenario.profile().clone())
    });
    let task = Task::new(blind.collect(), [(stack, right)]).ok()?;
    Some([task.measure("default", &CallPath::new()), task.measure("paper", &Paper::new())])
}

struct Row {
    explored: Explored,
    random: usize,
    without: Option<u64>,
    with: Option<u64>,
    /// The library as exploring left it, and once the search's result has joined it.
    rankings: [Option<[Measures; 2]>; 2],
}

fn row(apk: &Path, crash: &Crash, folder: &Path, actions: u64) -> Row {
    let (library, grown) = (folder.join("library"), folder.join("grown"));
    let explored = kept(&folder.join("explored.json"), || explore(apk, &library, actions));
    let random = kept(&folder.join("random.json"), || methods_of_random(apk, actions));
    let without = kept(&folder.join("without.json"), || search(apk, crash, None));
    let with = kept(&folder.join("with.json"), || {
        copy(&library, &grown);
        search(apk, crash, Some(&grown))
    });
    Row { explored, random, without, with, rankings: [rank(&library, crash), rank(&grown, crash)] }
}

fn mean_cost(costs: impl ExactSizeIterator<Item = Option<u64>>) -> f64 {
    let count = costs.len() as f64;
    let logs = costs.map(|cost| (cost.unwrap_or(SEARCH_BUDGET).max(1) as f64).ln());
    (logs.sum::<f64>() / count).exp()
}

fn print(name: &str, row: &Row) {
    let Explored { scenarios, methods, of } = row.explored;
    let cost = |cost: Option<u64>| cost.map_or("missed".to_owned(), |cost| cost.to_string());
    let ranked = row.rankings[1].iter().flatten();
    let ranked: String =
        ranked.map(|it| format!("  {:.3} {:4.1}", it.auc, it.mean_replays)).collect();
    println!(
        "{name:17} {scenarios:9} {methods:7} {:4.0}% {:6} {:>7} {:>6} {:5}{ranked}",
        percent(methods, of),
        row.random,
        cost(row.without),
        cost(row.with),
        row.rankings[0].is_some(),
    );
}

#[test]
#[ignore = "needs the real APKs and their crashes, and an hour"]
fn real_libraries_cut_the_cost_of_a_search() {
    println!(
        "case              scenarios methods share random without   with holds  default     paper"
    );
    let mut rows = Vec::new();
    for name in chosen(&CASES) {
        let text = fs::read_to_string(path("REENACT_CRASHES").join(format!("{name}.txt"))).unwrap();
        let crash = reenact::crash::parse(&text).unwrap().remove(0);
        let row = row(&apk(&name), &crash, &path("REENACT_WORK").join("library").join(&name), 500);
        print(&name, &row);
        rows.push(row);
    }
    for (stage, library) in ["as explored", "with the search's result"].into_iter().enumerate() {
        for scorer in 0..2 {
            let all: Vec<_> = rows
                .iter()
                .filter_map(|row| Some(&row.rankings[stage].as_ref()?[scorer]))
                .collect();
            let mean = |of: fn(&Measures) -> f64| {
                all.iter().map(|it| of(it)).sum::<f64>() / all.len() as f64
            };
            let (auc, replays) = (mean(|it| it.auc), mean(|it| it.mean_replays));
            let scorer = ["default", "paper"][scorer];
            println!(
                "{library}, {} cases, {scorer}: AUC {auc:.3}, {replays:.2} replays",
                all.len()
            );
        }
    }
    let without = mean_cost(rows.iter().map(|row| row.without));
    let with = mean_cost(rows.iter().map(|row| row.with));
    println!("a search costs {without:.1} without a library, and {with:.1} with one");
    assert!(with < without);
}

#[test]
#[ignore = "needs a JDK, Maven, bubblewrap and the tests' app"]
fn jvm_library_of_our_own_app_leads_to_its_crash() {
    let text = "java.lang.ArithmeticException: divide by zero
        at org.example.ledger.Book.average(Book.java)
        at org.example.ledger.SummaryActivity.showAverage(SummaryActivity.java)";
    let (crash, folder) =
        (reenact::crash::parse(text).unwrap().remove(0), tempfile::tempdir().unwrap());
    let row = row(&path("LEDGER_APK"), &crash, folder.path(), 60);
    print("our own app", &row);
    assert!(row.explored.methods >= row.random && row.explored.methods <= row.explored.of);
    assert_eq!(row.with, Some(2));
    assert_eq!(row.rankings[0].as_ref().unwrap()[0].mean_replays, 1.0);
}
