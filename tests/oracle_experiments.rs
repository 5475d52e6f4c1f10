//! The oracle's experiments. `--nocapture` shows their tables.

use std::path::Path;

use rayon::prelude::*;
use reenact::device::{Device, Input};
use reenact::oracle::{Learner, Method, Oracle, Verdict};
use reenact::patrol::{Finding, Patrol};
use reenact::replay::Session;
use reenact::sim::RecordedApp;
use reenact::sim::demo::{self, Demo, PlantedBug};
use reenact::ui::{Action, Detail, Flag, Key, Run, Screen, Step, View, Widget};

fn patrol(phone: Demo, seed: u64) -> impl Iterator<Item = Run> {
    let (mut patrol, mut session) = (Patrol::new().with_seed(seed), Session::new(phone));
    std::iter::repeat_with(move || patrol.walk(&mut session, &()).unwrap())
}

/// Whether the sound build answers the run's steps differently.
fn shows_a_bug(run: &Run) -> bool {
    let mut sound = Demo::sound();
    let first = sound.restart().unwrap();
    *first.screen() != run.entries()[0].1
        || run.transitions().any(|(_, step, screen)| {
            sound.perform(&Input::for_step(step).unwrap()).unwrap().screen() != screen
        })
}

fn faulty_runs(bug: &PlantedBug, count: usize) -> Vec<Run> {
    patrol(Demo::sound().with_bug(bug), 77).filter(shows_a_bug).take(count).collect()
}

fn learn(method: Method, runs: &[Run]) -> Oracle {
    let mut learner = Learner::for_method(method);
    runs.iter().for_each(|run| learner.add("", run));
    learner.oracle().unwrap()
}

/// The percentages of runs that fail and that pass.
fn rates(oracle: &Oracle, runs: &[Run]) -> (f64, f64) {
    let verdicts: Vec<_> = runs.par_iter().map(|run| oracle.check(run).verdict()).collect();
    let share = |wanted| verdicts.iter().filter(|&&verdict| verdict == wanted).count();
    let percent = |count: usize| 100.0 * count as f64 / runs.len() as f64;
    (percent(share(Verdict::Fail)), percent(share(Verdict::Pass)))
}

fn mean(figures: impl IntoIterator<Item = f64>) -> f64 {
    let figures: Vec<f64> = figures.into_iter().collect();
    figures.iter().sum::<f64>() / figures.len() as f64
}

/// Each training set is tried on 200 sound runs, and on 10 faulty runs for each bug.
#[expect(clippy::print_stdout, reason = "the table is the result")]
fn experiment(sets: u64, methods: &[Method], sizes: &[usize]) {
    let sound: Vec<Run> = patrol(Demo::sound(), 99).take(200).collect();
    let faulty: Vec<Vec<Run>> = demo::bugs().par_iter().map(|bug| faulty_runs(bug, 10)).collect();
    let sets: Vec<Vec<Run>> =
        (1..=sets).map(|s| patrol(Demo::sound(), s).take(50).collect()).collect();
    println!("method  training  faulty fail  sound fail  sound pass");
    for &method in methods {
        for &size in sizes {
            let oracles: Vec<Oracle> = sets.iter().map(|set| learn(method, &set[..size])).collect();
            let failing =
                |runs: &Vec<Run>| mean(oracles.iter().map(|oracle| rates(oracle, runs).0));
            let caught: Vec<f64> = faulty.iter().map(failing).collect();
            let on_sound: Vec<_> = oracles.iter().map(|oracle| rates(oracle, &sound)).collect();
            let (failed, passed) =
                (mean(on_sound.iter().map(|r| r.0)), mean(on_sound.iter().map(|r| r.1)));
            let all = mean(caught.iter().copied());
            println!(
                "{:7} {size:8} {all:11.1}% {failed:10.1}% {passed:10.1}%",
                format!("{method:?}")
            );
            if (method, size) == (Method::Default, 50) {
                for (bug, caught) in demo::bugs().iter().zip(caught) {
                    println!("  {:24} {caught:5.1}%", bug.name());
                }
                assert!(all >= 90.0 && failed <= 2.0 && passed >= 90.0);
            }
        }
    }
}

#[test]
#[ignore = "takes minutes without --release"]
fn experiment_at_fifty_runs() {
    experiment(1, &[Method::Default], &[50]);
}

#[test]
#[ignore = "takes minutes even with --release"]
fn experiment_in_full() {
    experiment(3, &[Method::Default, Method::Paper], &[50, 40, 30, 20, 10]);
}

#[test]
fn a_patrol_finds_a_wrong_total_and_cuts_its_steps_to_two() {
    let oracle = learn(Method::Default, &patrol(Demo::sound(), 1).take(25).collect::<Vec<_>>());
    let bug = demo::bugs().iter().find(|bug| bug.name() == "total-omits-tip").unwrap();
    let run = faulty_runs(bug, 1).remove(0);
    let mut session = Session::new(Demo::sound().with_bug(bug));
    let mut finding = Finding::new(oracle.check(&run).violations()[0].clone(), &run, &session);
    finding.minimise(&oracle, &mut session, &()).unwrap();
    assert_eq!(finding.violation().invariant().words(), "On SplitActivity, total = tip + amount.");
    assert_eq!((finding.script().steps().len(), finding.hits(), finding.tries()), (2, 3, 3));
}

#[test]
fn a_patrol_signs_in_with_the_configs_input_and_secret() {
    let config = reenact::explore::Config::new()
        .with_input("email", demo::EMAIL)
        .with_secret("password", demo::PASSWORD);
    let mut session = config.equip(Session::new(Demo::sound()));
    let mut patrol = Patrol::new().with_config(config);
    let signs_in = |run: &Run| {
        let mut activities = run.entries().iter().filter_map(|(_, screen)| screen.activity());
        activities.any(|activity| activity.ends_with("AccountActivity"))
    };
    let run = (0..50).map(|_| patrol.walk(&mut session, &()).unwrap()).find(signs_in).unwrap();
    assert!(!format!("{run:?}").contains(demo::PASSWORD));
}

/// Thirty steps, each any offer of the screen or Back.
fn random_walk(app: &mut RecordedApp, rng: &mut fastrand::Rng) -> Run {
    let mut screen = app.restart().unwrap().screen().clone();
    let mut run = Run::new();
    run.push(None, screen.clone());
    for _ in 0..30 {
        let step = match screen.offers().get(rng.usize(..=screen.offers().len())) {
            Some(offer) if matches!(offer.action(), Action::Type { .. }) => {
                screen.step(&offer.with_action(Action::type_text(format!("text {}", rng.u16(..)))))
            }
            Some(offer) => screen.step(offer),
            None => Step::new(Action::Key { key: Key::BACK }),
        };
        screen = app.perform(&Input::for_step(&step).unwrap()).unwrap().screen().clone();
        run.push(Some(step), screen.clone());
    }
    run
}

/// The screen with the widget at `victim` blanked, or removed.
fn damaged(screen: &Screen, victim: usize, remove: bool) -> Screen {
    fn copy(widget: Widget<'_>, victim: usize, remove: bool) -> View {
        use Flag::*;
        let flags =
            [Checkable, Checked, Clickable, Enabled, Scrollable, LongClickable, Password, Selected];
        let view = View::new(widget.class(), widget.bounds())
            .package(widget.package())
            .resource_id(widget.resource_id())
            .text(if widget.index() == victim { "" } else { widget.text() })
            .description(widget.description())
            .hint(widget.hint());
        let kept = widget.children().filter(|child| !remove || child.index() != victim);
        let view = flags.into_iter().fold(view, |view, flag| view.flag(flag, widget.is(flag)));
        view.children(kept.map(|child| copy(child, victim, remove)))
    }
    let windows = screen.windows().map(|window| copy(window, victim, remove));
    Screen::new(windows).with_activity(screen.activity().unwrap_or_default())
}

/// The run with one label blanked or one button removed, on a screen that ten training runs saw.
fn with_damage(run: &Run, training: &[Run], remove: bool, rng: &mut fastrand::Rng) -> Option<Run> {
    let (_, screen) = rng.choice(run.entries())?;
    let visits = training.iter().filter(|run| run.entries().iter().any(|(_, seen)| seen == screen));
    let fits = |widget: &Widget<'_>| match remove {
        true => widget.is(Flag::Clickable) && widget.class().ends_with("Button"),
        false => !widget.text().trim().is_empty() && !widget.is(Flag::Editable),
    };
    let victim = rng.choice(screen.widgets().filter(fits).collect::<Vec<_>>())?;
    let (state, broken) = (screen.state(Detail::Exact), damaged(screen, victim.index(), remove));
    let mut damaged = Run::new();
    for (step, seen) in run.entries() {
        let is_it = seen.state(Detail::Exact) == state;
        damaged.push(step.clone(), if is_it { broken.clone() } else { seen.clone() });
    }
    (visits.count() >= 10).then_some(damaged)
}

#[test]
#[ignore = "needs REENACT_RECORDINGS or ../shared"]
fn shared_recordings_raise_few_alarms_and_show_their_damage() {
    let shared = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/data/apps");
    let apps = std::env::var_os("REENACT_RECORDINGS").map_or(shared, Into::into);
    let mut apps: Vec<_> = apps.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    apps.retain(|path| path.is_dir());
    apps.sort();
    let (mut on_walks, mut caught, mut planted) = (Vec::new(), 0, 0);
    println!("app             invariants   fail    pass  damage caught");
    for path in apps {
        let (mut app, mut rng) = (RecordedApp::load(&path).unwrap(), fastrand::Rng::with_seed(5));
        let walks: Vec<Run> = (0..100).map(|_| random_walk(&mut app, &mut rng)).collect();
        let (training, others) = walks.split_at(50);
        let oracle = learn(Method::Default, training);
        let (failed, passed) = rates(&oracle, others);
        let sound = others.iter().filter(|run| oracle.check(run).verdict() != Verdict::Fail);
        let damaged = sound
            .enumerate()
            .filter_map(|(n, run)| with_damage(run, training, n % 2 == 0, &mut rng));
        let damaged: Vec<Run> = damaged.take(20).collect();
        let found =
            damaged.iter().filter(|run| oracle.check(run).verdict() == Verdict::Fail).count();
        let (name, invariants) = (path.file_name().unwrap().display(), oracle.invariants().len());
        println!(
            "{name:15} {invariants:10} {failed:5.0}% {passed:6.0}%  {found} of {}",
            damaged.len()
        );
        on_walks.push((failed, passed));
        (caught, planted) = (caught + found, planted + damaged.len());
    }
    let (failed, passed) = (mean(on_walks.iter().map(|r| r.0)), mean(on_walks.iter().map(|r| r.1)));
    println!("{:26} {failed:5.1}% {passed:6.1}%  {caught} of {planted}", "all");
    assert!(failed <= 5.0 && passed >= 80.0 && planted >= 50 && 10 * caught >= 9 * planted);
}
