//! How long the planner takes to decide, on a graph of 10,000 screens.
//!
//! An action on a phone takes about a second, so a decision should take under 10 ms.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use criterion::{Criterion, criterion_group, criterion_main};
use reenact::device::{App, Capability, Device, Error, Input, Observation};
use reenact::explore::{
    AppGraph, Budget, Choice, Config, Goal, Planner, Search, Strategy, Transition, Turn,
};
use reenact::replay::Session;
use reenact::ui::{Flag, Rect, Screen, View};

const SCREENS: usize = 10_000;
const BUTTONS: usize = 12;

/// A tree of screens. Buttons past its leaves lead anywhere, and none crashes.
struct Maze {
    app: App,
    here: usize,
}

impl Maze {
    fn session() -> Session {
        Session::new(Self { app: App::new("org.example.maze"), here: 0 })
    }
}

impl Device for Maze {
    fn name(&self) -> &str {
        "maze"
    }

    fn app(&self) -> &App {
        &self.app
    }

    fn supports(&self, _: Capability) -> bool {
        true
    }

    fn restart(&mut self) -> Result<Observation, Error> {
        self.here = 0;
        self.observe()
    }

    fn perform(&mut self, input: &Input) -> Result<Observation, Error> {
        if let Input::Tap(point) = input {
            self.here = (self.here * BUTTONS + 1 + point.y as usize / 100) % SCREENS;
        }
        self.observe()
    }

    fn observe(&mut self) -> Result<Observation, Error> {
        let buttons = (0..BUTTONS as i32).map(|row| {
            let button =
                View::new("android.widget.Button", Rect::new(0, row * 100, 1000, row * 100 + 100));
            button.resource_id(format!("door_{}_{row}", self.here)).flag(Flag::Clickable, true)
        });
        let window = View::new("android.widget.FrameLayout", Rect::new(0, 0, 1000, 2000));
        let screen = Screen::new([window.package(self.app.package()).children(buttons)]);
        Ok(Observation::new(
            screen.with_activity(format!("org.example.maze.Page{}", self.here % 50)),
        ))
    }
}

/// Walks to every screen from the start, one after another.
struct Tour {
    next: usize,
    way: Vec<usize>,
}

impl Strategy for Tour {
    fn choose(&mut self, turn: &mut Turn<'_>) -> Choice {
        if turn.is_fresh_start() {
            self.next += 1;
            let screens = std::iter::successors(Some(self.next), |&s| {
                (s > BUTTONS).then(|| (s - 1) / BUTTONS)
            });
            self.way = screens.map(|screen| (screen - 1) % BUTTONS).collect();
        }
        match self.way.pop() {
            Some(button) => Choice::Act(turn.screen().step(&turn.offers()[button])),
            None if self.next + 1 < SCREENS => Choice::Restart,
            None => Choice::Rest,
        }
    }
}

/// Notes how long each decision takes, with the learning that follows it.
struct Timed(Planner, Arc<Mutex<Vec<Duration>>>);

impl Strategy for Timed {
    fn choose(&mut self, turn: &mut Turn<'_>) -> Choice {
        let start = Instant::now();
        let choice = self.0.choose(turn);
        self.1.lock().unwrap().push(start.elapsed());
        choice
    }

    fn learn(&mut self, transition: &Transition<'_>) {
        let start = Instant::now();
        self.0.learn(transition);
        *self.1.lock().unwrap().last_mut().unwrap() += start.elapsed();
    }

    fn recall(&mut self, goal: &Goal, graph: &AppGraph) {
        self.0.recall(goal, graph);
    }
}

fn decisions(criterion: &mut Criterion) {
    let goal = Goal::coverage(Maze::session().device(), Config::new());
    let mut tour = Search::new(goal.clone(), Box::new(Tour { next: 0, way: Vec::new() }));
    tour.run(&mut [Maze::session()], &()).unwrap();
    let graph = tour.into_graph();
    assert_eq!(graph.screens().count(), SCREENS);

    criterion.bench_function("search/decision on 10,000 screens", |bencher| {
        bencher.iter_custom(|decisions| {
            let times = Arc::default();
            let strategy = Box::new(Timed(Planner::new(), Arc::clone(&times)));
            let search = Search::new(goal.clone(), strategy).with_graph(graph.clone());
            search
                .with_budget(Budget::default().with_actions(decisions))
                .run(&mut [Maze::session()], &())
                .unwrap();
            let times = times.lock().unwrap();
            times.iter().sum::<Duration>().mul_f64(decisions as f64 / times.len() as f64)
        });
    });
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(10);
    targets = decisions
}
criterion_main!(benches);
