//! One suite for every back end.

use reenact_device::appium::AppiumDevice;
use reenact_device::{App, Device, Error, Input, Observation, Status, conformance};
use reenact_sim::demo::{self, Demo};
use reenact_sim::phone::{Phone, RealAppium};

use crate::support::{Bench, Route, on_both_routes, options};

on_both_routes!(adb_conforms);

/// The checks that did not pass, each with whether it failed outright.
fn shortfalls(device: &mut dyn Device, with_steps: bool) -> Vec<(String, bool)> {
    let findings = conformance::run(device, with_steps.then(|| demo::crashes()[0].solution()));
    assert_eq!(findings.len(), 14, "{findings:#?}");
    let short = findings.iter().filter(|finding| finding.status() != Status::Works);
    short.map(|it| (it.name().to_owned(), it.status() == Status::Fails)).collect()
}

#[track_caller]
fn assert_lacks_only(device: &mut dyn Device, with_steps: bool, names: &[&str]) {
    let expected: Vec<_> = names.iter().map(|&name| (name.to_owned(), false)).collect();
    assert_eq!(shortfalls(device, with_steps), expected);
}

#[test]
fn sim_conforms() {
    assert_lacks_only(&mut Demo::new(), true, &["screenshot"]);
}

fn adb_conforms(route: Route) {
    assert_lacks_only(&mut Bench::demo(route).open(&options()), false, &["screenshot"]);
    let old = Bench::new(route, Phone::new(Demo::new()).with_api_level(24));
    assert_lacks_only(&mut old.open(&options()), true, &["dark mode", "go offline", "screenshot"]);
}

#[test]
fn webdriver_conforms() {
    let phone = Phone::new(Demo::new()).start();
    let url = format!("http://127.0.0.1:{}", phone.listen_as_appium(0).unwrap());
    assert_lacks_only(&mut AppiumDevice::open(&url, &options()).unwrap(), true, &["screenshot"]);
}

#[test]
#[ignore = "needs Appium"]
fn real_appium_conforms_without_its_shell() {
    let phone = Phone::new(Demo::new()).start();
    let appium = RealAppium::start(&[&phone], false).unwrap();
    let mut device = AppiumDevice::open(&appium.url(), &options()).unwrap();
    assert_lacks_only(&mut device, true, &["process death", "open a link", "screenshot"]);
}

/// Loses quotes from typed text, keeps crashes to itself, and claims no capability.
struct Careless(Demo);

impl Device for Careless {
    fn name(&self) -> &str {
        "careless"
    }

    fn app(&self) -> &App {
        self.0.app()
    }

    fn restart(&mut self) -> Result<Observation, Error> {
        self.0.restart()
    }

    fn perform(&mut self, input: &Input) -> Result<Observation, Error> {
        let seen = match input {
            Input::Type { at, text } => {
                self.0.perform(&Input::Type { at: *at, text: text.replace('"', "") })
            }
            input => self.0.perform(input),
        };
        Ok(seen?.with_log(""))
    }

    fn observe(&mut self) -> Result<Observation, Error> {
        self.0.observe()
    }
}

#[test]
fn a_careless_device_does_not_conform() {
    let found = shortfalls(&mut Careless(Demo::new()), true);
    for name in ["typing", "rotate", "crash"] {
        assert!(found.contains(&(name.to_owned(), true)), "{name} is not in {found:?}");
    }
}
