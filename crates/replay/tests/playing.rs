//! Playing, minimising and verifying, on the demo app.

use reenact_crash::Crash;
use reenact_replay::{Error, Minimiser, Script, Secrets, Session, Verdict};
use reenact_sim::Unreliable;
use reenact_sim::demo::{self, Demo, PlantedCrash};
use reenact_ui::{Action, Key, Selector, Step};

fn planted(name: &str) -> (&'static PlantedCrash, Crash) {
    let planted = demo::crashes().iter().find(|planted| planted.name() == name).unwrap();
    (planted, reenact_crash::parse(planted.trace()).unwrap().remove(0))
}

fn script(name: &str) -> Script {
    let (planted, crash) = planted(name);
    Script::new(demo::PACKAGE, planted.solution().to_vec()).with_crash(crash)
}

fn tap(label: &str) -> Step {
    Step::on(Action::Tap, Selector::by_label(label))
}

fn verdict(device: Demo, script: &Script) -> Verdict {
    Session::new(device).replay(script, &()).unwrap().verdict()
}

#[test]
fn the_four_verdicts_stay_apart() {
    let with = |steps| Script::new(demo::PACKAGE, steps).with_crash(planted("click").1);
    assert_eq!(verdict(Demo::new(), &script("click")), Verdict::SameCrash);
    assert_eq!(
        verdict(Demo::new(), &with(script("menu-item").steps().to_vec())),
        Verdict::OtherCrash
    );
    assert_eq!(verdict(Demo::sound(), &script("menu-item")), Verdict::NoCrash);

    let failed =
        Session::new(Demo::new()).replay(&with(vec![tap("History"), tap("Gone")]), &()).unwrap();
    assert_eq!(failed.verdict(), Verdict::StepFailed);
    assert_eq!(failed.failure(), Some((1, "“Gone” is not on the screen, or is disabled")));
}

#[test]
fn a_clean_run_that_ends_on_another_page_is_no_fix() {
    let elsewhere = script("rotation").with_activity("org.example.Elsewhere");
    assert_eq!(verdict(Demo::sound(), &elsewhere), Verdict::StepFailed);
}

#[test]
fn a_script_replays_on_other_displays_and_scrolls_where_it_must() {
    for (width, height) in [(480, 800), (720, 1000), (1600, 2560)] {
        for name in ["uneven-split", "list-row"] {
            assert_eq!(
                verdict(Demo::new().with_size(width, height), &script(name)),
                Verdict::SameCrash,
                "{name} {width}"
            );
        }
    }
}

#[test]
fn a_late_crash_is_waited_for() {
    assert_eq!(verdict(Demo::new(), &script("late")), Verdict::SameCrash);
}

#[test]
fn detours_are_cut_and_needless_conditions_dropped() {
    let (planted, crash) = planted("uneven-split");
    let back = Step::new(Action::Key { key: Key::BACK });
    let dark = Step::new(Action::DarkMode { on: true });
    let mut steps = vec![tap("Friends"), dark, back.clone(), tap("History"), back];
    steps.extend_from_slice(planted.solution());
    steps.insert(6, tap("More people"));
    let mut session = Session::new(Demo::new());
    let long = session.replay(&Script::new(demo::PACKAGE, steps), &()).unwrap();

    let mut minimiser = Minimiser::for_crash(long.run(), &crash);
    minimiser.run(&mut session, &()).unwrap();
    let sentences =
        |steps: &[Step]| steps.iter().map(|s| s.description().to_owned()).collect::<Vec<_>>();
    assert_eq!(sentences(minimiser.steps()), sentences(planted.solution()));
}

#[test]
fn verifying_counts_and_costs() {
    let tally = |name, device| {
        let ((planted, crash), mut session) = (planted(name), Session::new(device));
        let tally = session.verify(planted.solution(), &crash, 3, &()).unwrap().tally();
        (tally.hits, tally.tries, session.cost())
    };
    // Three steps three times, and two restarts: the first launch is free.
    assert_eq!(tally("click", Demo::new()), (3, 3, 15));
    assert!(matches!(tally("flaky", Demo::new()), (1..=9, 10, _)));
    assert!(matches!(tally("menu-item", Demo::sound()), (0, 10, _)));
}

#[test]
fn a_secret_is_typed_and_appears_nowhere() {
    let by_name = |step: &Step| match step.action() {
        Action::Type { text, .. } if text == demo::EMAIL => {
            Step::on(Action::type_secret("e-mail"), step.selector().unwrap().clone())
        }
        _ => step.clone(),
    };
    let (planted, crash) = planted("behind-login");
    let script = Script::new(demo::PACKAGE, planted.solution().iter().map(by_name).collect())
        .with_crash(crash);
    let missing = Session::new(Demo::new()).replay(&script, &()).unwrap_err();
    assert!(missing.to_string().ends_with("set REENACT_SECRET_E_MAIL"), "{missing}");

    let mut session =
        Session::new(Demo::new()).with_secrets(Secrets::new().with("e-mail", demo::EMAIL));
    let replay = session.replay(&script, &()).unwrap();
    assert_eq!(replay.verdict(), Verdict::SameCrash);
    let screens: String =
        replay.run().entries().iter().map(|(_, screen)| screen.to_xml()).collect();
    assert!(screens.contains("••••") && !screens.contains(demo::EMAIL));
    assert!(!format!("{replay:?} {:?}", session.secrets()).contains(demo::EMAIL));
}

#[test]
fn a_secret_is_taken_out_of_a_crash_message() {
    let secrets = Secrets::new().with("trip", "Ski trip");
    let mut session = Session::new(Demo::new()).with_secrets(secrets);
    let mut steps = script("list-row").steps().to_vec();
    *steps.last_mut().unwrap() = tap("••••");
    let replay = session.replay(&Script::new(demo::PACKAGE, steps), &()).unwrap();
    assert!(replay.crash().unwrap().to_string().contains("Bill '••••' has no date"));
}

#[test]
fn a_lost_device_is_an_error_and_no_verdict() {
    let lost = Session::new(Unreliable::new(Demo::new(), 0).with_loss_after(2))
        .replay(&script("click"), &());
    assert!(matches!(lost, Err(Error::Device(reenact_device::Error::Lost(_)))));
}

#[test]
fn a_crash_that_the_device_prints_is_retraced() {
    let mapping = b"real.Bills -> org.example.splitter.ui.BillListFragment:\n    void sort() -> sortByAmount\n";
    let mapping = reenact_crash::Mapping::parse(mapping).unwrap();
    let mut session = Session::new(Demo::new()).with_mapping(mapping.into());
    let replay = session.replay(&script("menu-item"), &()).unwrap();
    assert!(replay.crash().unwrap().to_string().contains("at real.Bills.sort("));
}
