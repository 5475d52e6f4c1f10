//! The scenario library: what it saves the search, and how it scales.
//!
//! `cargo bench --bench scenario [-- near|scale]`

#![expect(clippy::print_stdout, reason = "the figures are the result")]

use std::path::Path;
use std::time::{Duration, Instant};

use reenact::Pipeline;
use reenact::crash::Crash;
use reenact::eval::ranking::Task;
use reenact::eval::statistics::{geometric_mean, median};
use reenact::explore::{Budget, Config, Reproducer};
use reenact::profile::{Format, Method, Profile, Reader, Writer};
use reenact::replay::{Script, Session};
use reenact::scenario::{CallPath, Collection, Library, Paper, Scenario, Scorer, Stack};
use reenact::sim::demo::{self, Demo};
use reenact::ui::{Action, Selector, Step};

const SEEDS: u64 = 5;
const BUDGET: u64 = 300;
const SCENARIOS: usize = 10_000;
const HANDLERS: usize = 400;

fn main() {
    let wanted = |part: &str| std::env::args().skip(1).all(|it| it.starts_with('-') || it == part);
    if wanted("near") {
        near();
    }
    if wanted("scale") {
        scale();
    }
}

/// Each planted crash with no library, with the scenarios that do not raise it, and with all.
fn near() {
    let task = Task::demo(0).unwrap();
    let mut columns = [const { Vec::new() }; 3];
    println!("{:52} {:>6} {:>6} {:>6}", "search cost", "none", "near", "all");
    for (stack, raises) in task.queries() {
        let crash = stack.crash().unwrap();
        let row = [None, Some(false), Some(true)].map(|keeps_right| {
            let costs = (0..SEEDS).map(|seed| {
                let kept = task
                    .scenarios()
                    .iter()
                    .zip(raises)
                    .filter(|it| keeps_right.is_some_and(|all| all || !it.1));
                search_cost(crash, kept.map(|it| it.0), seed)
            });
            geometric_mean(&costs.collect::<Vec<_>>()).unwrap()
        });
        println!("{:52.52} {:6.1} {:6.1} {:6.1}", crash.title(), row[0], row[1], row[2]);
        columns.iter_mut().zip(row).for_each(|(column, cost)| column.push(cost));
    }
    let [none, near, all] = columns.map(|column| geometric_mean(&column).unwrap());
    println!("{:52} {none:6.1} {near:6.1} {all:6.1}", "geometric mean");
}

fn search_cost<'a>(crash: &Crash, scenarios: impl Iterator<Item = &'a Scenario>, seed: u64) -> f64 {
    let folder = tempfile::tempdir().unwrap();
    let mut library = Library::open(folder.path()).unwrap();
    scenarios.for_each(|scenario| drop(library.add(scenario).unwrap()));
    let config = Config::new().with_deep_links(true);
    let config = config.with_input("Email", demo::EMAIL).with_input("Password", demo::PASSWORD);
    let reproducer =
        Reproducer::new(crash.clone()).with_budget(Budget::default().with_actions(BUDGET));
    let reproducer = reproducer.with_config(config).with_seed(seed).with_method_traces();
    let pipeline = Pipeline::new(reproducer, vec![Session::new(Demo::new().with_seed(seed))]);
    let outcome = pipeline.with_library(&folder).unwrap().run(&()).unwrap();
    outcome.miss.map_or(outcome.search_cost.max(1), |_| BUDGET) as f64
}

/// A made-up library, beside reading every scenario of it.
fn scale() {
    let (folder, mut random) = (tempfile::tempdir().unwrap(), fastrand::Rng::with_seed(1));
    let handlers: Vec<_> = (0..HANDLERS).map(|number| handler(number, &mut random)).collect();
    let mut library = Library::open(folder.path()).unwrap();
    for _ in 0..SCENARIOS {
        let (mut steps, mut profile) = (Vec::new(), Profile::default());
        for number in (0..8).map(|_| skewed(HANDLERS, &mut random)) {
            steps.push(Step::on(Action::Tap, Selector::by_label(format!("Button {number}"))));
            profile.push_step(&handlers[number]);
        }
        library.add(&Scenario::new(Script::new("org.app", steps)).with_profile(profile)).unwrap();
    }
    let open = |path: &Path| timed(|| Library::open(path).unwrap());
    let (cold, (library, warm)) = (open(folder.path()).1, open(folder.path()));
    println!(
        "{} scenarios: open {warm:.0} ms, or {cold:.0} ms with no index",
        library.entries().len()
    );

    let stack = |dropped: usize, random: &mut fastrand::Rng| {
        let profile = &handlers[skewed(HANDLERS, random)];
        let call = profile.call(random.usize(..profile.calls().len())).unwrap();
        let mut methods: Vec<Method> = call.stack().map(|it| it.method().clone()).collect();
        methods.drain(1..methods.len().min(1 + dropped));
        Stack::new(methods.into_iter().rev())
    };
    let scorers: [(_, &dyn Scorer, _); 3] = [
        ("default", &CallPath::new(), 0),
        ("default, a frame dropped", &CallPath::new(), 1),
        ("paper", &Paper::new(), 0),
    ];
    for (name, scorer, dropped) in scorers {
        let runs = (0..40)
            .map(|_| stack(dropped, &mut random))
            .map(|it| timed(|| library.rank(&it, scorer, 5).read as f64));
        let (read, times): (Vec<_>, Vec<_>) = runs.unzip();
        let most = |values: &[f64]| values.iter().copied().fold(0.0, f64::max);
        let (time, count) = (median(&times).unwrap(), median(&read).unwrap());
        println!(
            "best 5, {name}: {time:.0} ms (at most {:.0}), {count} read (at most {})",
            most(&times),
            most(&read)
        );
    }
    let (_, all) = timed(|| {
        let all = library.entries().iter().map(|entry| library.load(entry.name()).unwrap());
        Collection::new(all.collect()).rank(&stack(0, &mut random), &CallPath::new())
    });
    println!("reading and ranking every scenario: {all:.0} ms");
}

/// The calls of one step: 60 chains that begin in its own class and end in shared helpers.
fn handler(number: usize, random: &mut fastrand::Rng) -> Profile {
    let mut writer = Writer::new(Vec::new(), Format::V3_STREAMING, Duration::ZERO).unwrap();
    writer.thread(1, "main").unwrap();
    for _ in 0..60 {
        let own = [
            (format!("org.app.Page{number}"), 0),
            (format!("org.app.Page{number}"), random.usize(1..6)),
        ];
        let helpers = (0..random.usize(1..4))
            .map(|_| (format!("org.app.Helper{}", skewed(300, random)), random.usize(..4)));
        let declare = |(class, name): (String, usize)| {
            writer.method(&class, &format!("m{name}"), "()V", "").unwrap()
        };
        let chain: Vec<_> = own.into_iter().chain(helpers).map(declare).collect();
        chain.iter().for_each(|&id| writer.enter(1, id, Duration::ZERO).unwrap());
        chain.iter().rev().for_each(|&id| writer.exit(1, id, Duration::ZERO).unwrap());
    }
    Reader::new().read(&writer.finish().unwrap()[..]).unwrap()
}

/// A number below `end`, with the low ones the most frequent.
fn skewed(end: usize, random: &mut fastrand::Rng) -> usize {
    let share = f64::from(random.u32(..)) / f64::from(u32::MAX);
    ((end as f64).powf(share) as usize - 1).min(end - 1)
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let began = Instant::now();
    (work(), began.elapsed().as_secs_f64() * 1e3)
}
